//! The PLA: what answers where, for each setting of the processor port and the cartridge's two lines.

use crate::Address;

/// The levels that a cartridge puts on EXROM and GAME.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CartridgeMode {
    /// EXROM low.
    Normal8K,
    /// Both low.
    Normal16K,
    /// GAME low.
    Ultimax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Area {
    Ram,
    Basic,
    Kernal,
    Characters,
    Io,
    CartridgeLow,
    CartridgeHigh,
    /// Nothing answers, in Ultimax mode.
    Open,
}

/// A set of the 2 KB blocks of the address space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blocks(u32);

impl Blocks {
    /// The blocks from the one that holds `first` to the one that holds `last`.
    pub(super) const fn spanning(first: Address, last: Address) -> Self {
        Self(u32::MAX << (first >> 11) & u32::MAX >> (31 - (last >> 11)))
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) fn contain(self, address: Address) -> bool {
        self.0 >> (address >> 11) & 1 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MemoryMap {
    /// What a read finds in each 4 KB.
    areas: [Area; 16],
    /// A write to ROM reaches the RAM under it, except in Ultimax mode.
    pub(super) writes_outside_ram: Blocks,
}

impl MemoryMap {
    pub(super) fn of(banking_lines: u8, cartridge: Option<CartridgeMode>) -> Self {
        static MAPS: [[MemoryMap; 8]; 4] = [
            MemoryMap::all(None),
            MemoryMap::all(Some(CartridgeMode::Normal8K)),
            MemoryMap::all(Some(CartridgeMode::Normal16K)),
            MemoryMap::all(Some(CartridgeMode::Ultimax)),
        ];
        MAPS[cartridge.map_or(0, |mode| mode as usize + 1)][usize::from(banking_lines & 7)]
    }

    #[inline(always)]
    pub(super) fn area(&self, address: Address) -> Area {
        self.areas[usize::from(address >> 12)]
    }

    const fn all(cartridge: Option<CartridgeMode>) -> [Self; 8] {
        let only_ram = Self { areas: [Area::Ram; 16], writes_outside_ram: Blocks(0) };
        let mut maps: [Self; 8] = [only_ram; 8];
        let mut index: usize = 0;
        while index < 8 * 16 {
            let map: &mut Self = &mut maps[index / 16];
            let start: Address = (index as Address % 16) << 12;
            let area: Area = decode(start, index as u8 / 16, cartridge);
            let blocks = Blocks::spanning(start, start | 0xfff);
            map.areas[index % 16] = area;
            if matches!(area, Area::Io)
                || !matches!(area, Area::Ram) && matches!(cartridge, Some(CartridgeMode::Ultimax))
            {
                map.writes_outside_ram = map.writes_outside_ram.union(blocks);
            }
            index += 1;
        }
        maps
    }
}

const fn decode(address: Address, banking_lines: u8, cartridge: Option<CartridgeMode>) -> Area {
    if matches!(cartridge, Some(CartridgeMode::Ultimax)) {
        return match address {
            ..0x1000 => Area::Ram,
            0x8000..0xa000 => Area::CartridgeLow,
            0xd000..0xe000 => Area::Io,
            0xe000.. => Area::CartridgeHigh,
            _ => Area::Open,
        };
    }
    let loram: bool = banking_lines & 1 != 0;
    let hiram: bool = banking_lines & 2 != 0;
    let charen: bool = banking_lines & 4 != 0;
    let is_16k: bool = matches!(cartridge, Some(CartridgeMode::Normal16K));
    match address {
        0x8000..0xa000 if loram && hiram && cartridge.is_some() => Area::CartridgeLow,
        0xa000..0xc000 if hiram && is_16k => Area::CartridgeHigh,
        0xa000..0xc000 if hiram && loram => Area::Basic,
        0xd000..0xe000 if charen && (hiram || loram) => Area::Io,
        0xd000..0xe000 if hiram || loram && !is_16k => Area::Characters,
        0xe000.. if hiram => Area::Kernal,
        _ => Area::Ram,
    }
}
