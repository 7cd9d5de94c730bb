//! From the characters of a string to the bytes that a machine wants.

use std::rc::Rc;

/// A byte for each source byte. Clones share the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<Rc<[u8; 256]>>);

impl Encoding {
    /// Leaves every byte as it is.
    pub const UNCHANGED: Encoding = Encoding(None);

    pub fn from_fn(encode: impl Fn(u8) -> u8) -> Encoding {
        Encoding(Some(Rc::new(std::array::from_fn(|byte| encode(byte as u8)))))
    }

    /// Lower case gives the unshifted letters, which a C64 shows as capitals after power-on.
    pub fn petscii() -> Encoding {
        Encoding::from_fn(|byte| match byte {
            b'a'..=b'z' => byte - 0x20,
            b'A'..=b'Z' => byte + 0x80,
            _ => byte,
        })
    }

    /// Lower case gives codes 1 to 26.
    pub fn screen_codes() -> Encoding {
        Encoding::from_fn(|byte| match byte {
            b'a'..=b'z' => byte - 0x60,
            b'@' | b'['..=b'_' => byte - 0x40,
            b'`' => 0x40,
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
