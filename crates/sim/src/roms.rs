//! The contents of the C64's three ROMs.

use std::ops::RangeInclusive;

use crate::Address;

/// The RAM to which a started KERNAL has given a value, built in or not: its variables, its vectors and the screen.
pub const KERNAL_RAM: [RangeInclusive<Address>; 3] = [0x0090..=0x00F6, 0x0200..=0x0333, 0x0400..=0x07E7];

/// BASIC, the KERNAL and the font, of which a stand-in may fill only parts.
#[derive(Clone)]
pub struct Roms {
    pub basic: [u8; 0x2000],
    pub kernal: [u8; 0x2000],
    pub characters: [u8; 0x1000],
    /// For BASIC, then the KERNAL.
    is_missing: [[bool; 0x2000]; 2],
}

impl Roms {
    /// What unmodelled ROM holds: a `jam`, so that running it stops the CPU at no cost to other code.
    const UNMODELLED: u8 = 0x02;

    pub fn new(basic: [u8; 0x2000], kernal: [u8; 0x2000], characters: [u8; 0x1000]) -> Roms {
        Roms { basic, kernal, characters, is_missing: [[false; 0x2000]; 2] }
    }

    /// A font, and no BASIC or KERNAL until [`Roms::model`] adds parts of them.
    pub fn unmodelled(characters: [u8; 0x1000]) -> Roms {
        let blank: [u8; 0x2000] = [Roms::UNMODELLED; 0x2000];
        Roms { basic: blank, kernal: blank, characters, is_missing: [[true; 0x2000]; 2] }
    }

    /// Puts `bytes` at `start`. Those outside BASIC and the KERNAL are dropped.
    pub fn model(&mut self, start: Address, bytes: &[u8]) {
        for (address, &value) in (start..=Address::MAX).zip(bytes) {
            if let Some((rom, offset)) = locate(address) {
                [&mut self.basic, &mut self.kernal][rom][offset] = value;
                self.is_missing[rom][offset] = false;
            }
        }
    }

    #[inline]
    pub fn is_modelled(&self, address: Address) -> bool {
        locate(address).is_none_or(|(rom, offset)| !self.is_missing[rom][offset])
    }
}

#[inline]
fn locate(address: Address) -> Option<(usize, usize)> {
    let offset = usize::from(address & 0x1FFF);
    match address {
        0xA000..=0xBFFF => Some((0, offset)),
        0xE000.. => Some((1, offset)),
        _ => None,
    }
}
