//! Runs of two-bit dots as a pair of bit masks, and drawing them eight pixels at a time.

use crate::vic::lanes::EVERY_BYTE;
use crate::vic::painter::Ink;

/// Up to 64 dots, the first in the top bit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Planes {
    pub(super) high: u64,
    pub(super) low: u64,
}

impl Planes {
    /// Bits taken two at a time, where each bit of `bits` is already `width` pixels wide: 1 or 2.
    #[inline]
    pub(super) fn of_pairs(bits: u64, width: u32) -> Self {
        let first_of_pair: u64 = EVERY_BYTE * if width == 1 { 0b1010_1010 } else { 0b1100_1100 };
        let high: u64 = bits & first_of_pair;
        let low: u64 = bits & !first_of_pair;
        Self { high: high | high >> width, low: low | low << width }
    }

    /// These dots, after `count` pixels of `dot`.
    #[inline]
    pub(super) fn after(self, count: u32, dot: u8) -> Self {
        let lead = |is_set: bool| if is_set { !(u64::MAX >> count) } else { 0 };
        Self { high: self.high >> count | lead(dot & 2 != 0), low: self.low >> count | lead(dot & 1 != 0) }
    }

    #[inline]
    pub(super) fn skip(self, count: u32) -> Self {
        Self { high: self.high.unbounded_shl(count), low: self.low.unbounded_shl(count) }
    }

    #[inline]
    pub(super) fn first_dot(self) -> u8 {
        (self.high >> 63 << 1 | self.low >> 63) as u8
    }

    /// The inks of the first eight dots, as the bytes of a little-endian word.
    #[inline]
    pub(super) fn first_inks(self, inks: [Ink; 4]) -> u64 {
        let [zero, one, two, three] = inks.map(|ink| u64::from(ink.0) * EVERY_BYTE);
        let low: u64 = first_bytes(self.low);
        choose(first_bytes(self.high), choose(low, three, two), choose(low, one, zero))
    }
}

/// A byte of all ones for each of the top eight bits that is set, in little-endian order.
#[inline]
pub(super) fn first_bytes(bits: u64) -> u64 {
    static TABLE: [u64; 256] = {
        let mut table: [u64; 256] = [0; 256];
        let mut byte: usize = 1;
        while byte < 256 {
            table[byte] = table[byte & (byte - 1)] | 0xff << (56 - 8 * byte.trailing_zeros());
            byte += 1;
        }
        table
    };
    TABLE[(bits >> 56) as usize]
}

#[inline]
pub(super) fn choose(mask: u64, set: u64, clear: u64) -> u64 {
    clear ^ (clear ^ set) & mask
}

/// Each bit twice.
#[inline]
pub(super) fn doubled(bits: u32) -> u64 {
    let mut spread = u64::from(bits);
    for shift in [16, 8, 4, 2, 1] {
        spread = (spread | spread << shift) & (u64::MAX / ((1 << shift) + 1));
    }
    spread * 3
}
