//! The memory of each machine that the linker knows.

use crate::region::Region;

const VIC_BANK_SIZE: u32 = 0x4000;
const INPUT_OUTPUT: Region = Region::inclusive(0xD000, 0xDFFF);
const BASIC_RAM: Region = Region::inclusive(rasterline_object::BASIC_START as u32, 0x9FFF);
const UPPER_RAM: Region = Region::inclusive(0xC000, 0xCFFF);
const VECTORS: u32 = 0xFFFA;

/// Where the VIC-II sees no RAM, or the CPU cannot simply write what it would see.
const NOT_FOR_GRAPHICS: [(Region, &str); 3] = [
    (Region::inclusive(0x1000, 0x1FFF), "the VIC-II sees the character ROM"),
    (Region::inclusive(0x9000, 0x9FFF), "the VIC-II sees the character ROM"),
    (INPUT_OUTPUT, "the CPU sees I/O"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Machine {
    /// A program in RAM, beside the KERNAL and BASIC.
    #[default]
    C64,
    /// A program in an 8 KB or 16 KB cartridge at `$8000`.
    C64Cartridge,
    /// A cartridge that replaces the KERNAL, and leaves 4 KB of RAM.
    C64Ultimax,
    /// 64 KB of RAM.
    Bare,
}

impl Machine {
    pub const ALL: [Machine; 4] = [Machine::C64, Machine::C64Cartridge, Machine::C64Ultimax, Machine::Bare];

    pub fn name(self) -> &'static str {
        match self {
            Machine::C64 => "c64",
            Machine::C64Cartridge => "c64-cartridge",
            Machine::C64Ultimax => "c64-ultimax",
            Machine::Bare => "bare",
        }
    }

    /// Where code and data go, in order of preference.
    pub(crate) fn memory(self) -> &'static [Region] {
        match self {
            Machine::C64 => &[BASIC_RAM, UPPER_RAM],
            Machine::C64Cartridge => const { &[Region::inclusive(0x8000, 0xBFFF)] },
            Machine::C64Ultimax => {
                const { &[Region { start: 0xE000, end: VECTORS }, Region::inclusive(0x8000, 0x9FFF)] }
            }
            Machine::Bare => &[Region { start: 0x0200, end: VECTORS }],
        }
    }

    /// Where variables go, if the program's own memory is ROM.
    pub(crate) fn separate_ram(self) -> Option<&'static [Region]> {
        match self {
            Machine::C64 | Machine::Bare => None,
            Machine::C64Cartridge => Some(const { &[Region::inclusive(0x0800, 0x7FFF), UPPER_RAM] }),
            Machine::C64Ultimax => {
                Some(const { &[Region::inclusive(0x0200, 0x03FF), Region::inclusive(0x0800, 0x0FFF)] })
            }
        }
    }

    /// Further room that only graphics get, since the VIC-II reads the RAM under the ROMs. A file cannot load across
    /// I/O, so the top of memory is only for what is not loaded there.
    pub(crate) fn ram_under_roms(self, is_loaded: bool) -> &'static [Region] {
        const UNDER_ROMS: [Region; 2] = [Region::inclusive(0xA000, 0xBFFF), Region { start: 0xE000, end: VECTORS }];
        match (self, is_loaded) {
            (Machine::C64, true) => &UNDER_ROMS[..1],
            (Machine::C64 | Machine::C64Cartridge, false) => &UNDER_ROMS,
            _ => &[],
        }
    }

    /// The zero page that a program gets without asking, in order of preference.
    pub(crate) fn free_zero_page(self) -> &'static [Region] {
        // Nothing uses $02 and $fb-$fe. Only RS-232 uses $f7-$fa, and BASIC sets $03-$06 but never reads them.
        const LEFT_BY_ROMS: [Region; 4] = [
            Region::inclusive(0xFB, 0xFE),
            Region::inclusive(0x02, 0x02),
            Region::inclusive(0xF7, 0xFE),
            Region::inclusive(0x02, 0x06),
        ];
        match self {
            Machine::C64 => &LEFT_BY_ROMS,
            Machine::C64Cartridge => Machine::ZERO_PAGE_WITHOUT_BASIC,
            Machine::C64Ultimax | Machine::Bare => self.whole_zero_page(),
        }
    }

    /// What is free on a C64 whose program keeps the KERNAL but never returns to BASIC.
    pub(crate) const ZERO_PAGE_WITHOUT_BASIC: &[Region] =
        &[Region::inclusive(0x02, 0x8F), Region::inclusive(0xF7, 0xFF)];

    /// All of zero page that is RAM.
    pub(crate) fn whole_zero_page(self) -> &'static [Region] {
        match self {
            Machine::Bare => &[Region::ZERO_PAGE],
            _ => const { &[Region::inclusive(0x02, 0xFF)] },
        }
    }

    /// What else is in the address space, for a map.
    pub(crate) fn landmarks(self) -> &'static [(Region, &'static str)] {
        const C64: [(Region, &str); 6] = [
            (Region::inclusive(0x0100, 0x01FF), "stack"),
            (INPUT_OUTPUT, "I/O"),
            (Region::inclusive(0x0400, 0x07FF), "screen"),
            (Region::inclusive(0x0200, 0x03FF), "system variables"),
            (Region::inclusive(0xE000, 0xFFFF), "KERNAL ROM"),
            (Region::inclusive(0xA000, 0xBFFF), "BASIC ROM"),
        ];
        match self {
            Machine::C64 => &C64,
            Machine::C64Cartridge => &C64[..5],
            Machine::C64Ultimax => &C64[..3],
            Machine::Bare => &C64[..1],
        }
    }
}

pub(crate) fn vic_bank_region(bank: u8) -> Region {
    Region::sized(u32::from(bank) * VIC_BANK_SIZE, VIC_BANK_SIZE)
}

/// The part of a bank that is no use for graphics, with the reason.
pub(crate) fn hidden_from_vic(bank: u8) -> Option<(Region, &'static str)> {
    NOT_FOR_GRAPHICS.into_iter().find(|&(region, _)| vic_bank_region(bank).contains(region))
}
