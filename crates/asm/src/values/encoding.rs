//! From the characters of a string to the bytes that a machine wants.

use std::rc::Rc;

use rasterline_object::petscii;

/// A byte for each source byte. Clones share the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<Rc<[u8; 256]>>);

impl Encoding {
    /// Leaves every byte as it is.
    pub const UNCHANGED: Encoding = Encoding(None);

    pub fn from_fn(encode: impl Fn(u8) -> u8) -> Encoding {
        Encoding(Some(Rc::new(std::array::from_fn(|byte| encode(byte as u8)))))
    }

    pub fn petscii() -> Encoding {
        Encoding::from_fn(petscii::from_ascii)
    }

    /// Lower case gives codes 1 to 26. A byte that has no screen code stays as it is.
    pub fn screen_codes() -> Encoding {
        Encoding::from_fn(|byte| match byte {
            b'@'..=b'z' => petscii::screen_code(petscii::from_ascii(byte)),
            _ => byte,
        })
    }

    #[inline]
    pub fn encode(&self, byte: u8) -> u8 {
        self.0.as_ref().map_or(byte, |table| table[usize::from(byte)])
    }

    pub fn set(&mut self, from: u8, to: u8) {
        let table: &mut Rc<[u8; 256]> = self.0.get_or_insert_with(|| Rc::new(std::array::from_fn(|byte| byte as u8)));
        Rc::make_mut(table)[usize::from(from)] = to;
    }
}
