//! A byte for each of the eight sprites, in one word, so that one sum compares them all.

pub(super) const EVERY_BYTE: u64 = u64::MAX / 0xff;
const TOP_BITS: u64 = EVERY_BYTE << 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Lanes(pub(super) u64);

impl Lanes {
    /// Whether any of the bytes is `value`.
    #[inline(always)]
    pub(super) fn contain(self, value: u8) -> bool {
        let differences: u64 = self.0 ^ (EVERY_BYTE * u64::from(value));
        // Only a zero byte borrows, and so gains a top bit that it did not have.
        differences.wrapping_sub(EVERY_BYTE) & !differences & TOP_BITS != 0
    }

    /// The mask of the bytes that are at least `first` and at most `last`. All of these must be below 128.
    #[inline(always)]
    pub(super) fn between(self, first: u8, last: u8) -> u8 {
        // A top bit that is set before a subtraction stays set unless the result is negative.
        let from_first: u64 = (self.0 | TOP_BITS) - EVERY_BYTE * u64::from(first);
        let up_to_last: u64 = ((EVERY_BYTE * u64::from(last)) | TOP_BITS) - self.0;
        // The product gathers the eight top bits in its top byte.
        ((from_first & up_to_last & TOP_BITS).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_compares_as_its_bytes_do() {
        let bytes = [0, 127, 12, 58, 11, 59, 1, 12];
        let lanes = Lanes(u64::from_le_bytes(bytes));
        for value in 0..=255 {
            assert_eq!(lanes.contain(value), bytes.contains(&value), "{value}");
        }
        for (first, last) in (0..128).flat_map(|first| (0..128).map(move |last| (first, last))) {
            let expected = crate::vic::sprites_where(|sprite| (first..=last).contains(&bytes[sprite]));
            assert_eq!(lanes.between(first, last), expected, "{first} to {last}");
        }
    }
}
