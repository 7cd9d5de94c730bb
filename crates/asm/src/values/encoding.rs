//! From the characters of a string to the bytes that a machine wants.

use std::rc::Rc;
use std::sync::LazyLock;

use rasterline_object::petscii;

/// A byte for each source byte. Clones share the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<Rc<[u8; 256]>>);

fn table(encode: impl Fn(u8) -> u8) -> [u8; 256] {
    std::array::from_fn(|byte| encode(byte as u8))
}

impl Encoding {
    /// Leaves every byte as it is.
    pub const UNCHANGED: Encoding = Encoding(None);

    pub fn from_fn(encode: impl Fn(u8) -> u8) -> Encoding {
        Encoding(Some(Rc::new(table(encode))))
    }

    pub fn petscii() -> Encoding {
        static TABLE: LazyLock<[u8; 256]> = LazyLock::new(|| table(petscii::from_ascii));
        Encoding(Some(Rc::new(*TABLE)))
    }

    /// Lower case gives codes 1 to 26. A byte that has no screen code stays as it is.
    pub fn screen_codes() -> Encoding {
        static TABLE: LazyLock<[u8; 256]> = LazyLock::new(|| {
            table(
                |byte| if matches!(byte, b'@'..=b'z') { petscii::screen_code(petscii::from_ascii(byte)) } else { byte },
            )
        });
        Encoding(Some(Rc::new(*TABLE)))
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
