//! Text in columns. A listing has tens of thousands of lines, and `format!` would take longer than assembling them.

/// The digits of hexadecimal numbers.
pub type Digits = &'static [u8; 16];
pub const UPPER: Digits = b"0123456789ABCDEF";
pub const LOWER: Digits = b"0123456789abcdef";

/// Each method adds to the end of the text.
pub trait Columns {
    fn text(&mut self, text: impl AsRef<[u8]>);

    /// Source text as UTF-8. Bytes that are not UTF-8 already are read as Latin-1.
    fn readable(&mut self, source: &[u8]);

    /// Two digits.
    fn byte(&mut self, byte: u8, digits: Digits);

    /// With zeros in front, up to `width`.
    fn hexadecimal(&mut self, number: u64, width: usize, digits: Digits);

    /// With spaces in front, up to `width`.
    fn decimal(&mut self, number: usize, width: usize);

    /// Spaces, until the whole text has this length.
    fn pad_to(&mut self, length: usize);
}

impl Columns for Vec<u8> {
    #[inline]
    fn text(&mut self, text: impl AsRef<[u8]>) {
        self.extend_from_slice(text.as_ref());
    }

    #[inline]
    fn readable(&mut self, source: &[u8]) {
        if source.is_ascii() { self.text(source) } else { self.text(readable(source)) }
    }

    #[inline]
    fn byte(&mut self, byte: u8, digits: Digits) {
        self.text([digits[usize::from(byte >> 4)], digits[usize::from(byte & 15)]]);
    }

    #[inline]
    fn hexadecimal(&mut self, number: u64, width: usize, digits: Digits) {
        let digit = |place: usize| digits[(number.unbounded_shr(4 * place as u32) & 15) as usize];
        let needed: usize = (number | 1).ilog2() as usize / 4 + 1;
        match width.max(needed) {
            4 => self.text([digit(3), digit(2), digit(1), digit(0)]),
            count => self.extend((0..count).rev().map(digit)),
        }
    }

    #[inline]
    fn decimal(&mut self, mut number: usize, width: usize) {
        let count: usize = (number | 1).ilog10() as usize + 1;
        self.pad_to(self.len() + width.max(count));
        for place in self.iter_mut().rev().take(count) {
            *place = b'0' + (number % 10) as u8;
            number /= 10;
        }
    }

    #[inline]
    fn pad_to(&mut self, length: usize) {
        self.resize(length.max(self.len()), b' ');
    }
}

pub(crate) fn readable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_library_writes_them() {
        for number in (0..64).flat_map(|shift| [(1u64 << shift) - 1, 1 << shift]).chain([9, 10, 99, 100, u64::MAX]) {
            for width in [0, 2, 4, 7, 20] {
                let mut text = b"x".to_vec();
                text.hexadecimal(number, width, UPPER);
                text.decimal(number as usize, width);
                text.byte(number as u8, LOWER);
                assert_eq!(text, format!("x{number:0width$X}{number:width$}{:02x}", number as u8).as_bytes());
            }
        }
    }
}
