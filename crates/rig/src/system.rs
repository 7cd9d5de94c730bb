//! The places in a C64's memory that its KERNAL and BASIC give a meaning, for those who act on their behalf.

use std::ops::RangeInclusive;

use rasterline_sim::{Address, C64};

pub(crate) const BASIC_WORKSPACE: RangeInclusive<Address> = 0x0003..=0x008F;
pub(crate) const START_OF_BASIC: Address = 0x2B;
pub(crate) const START_OF_VARIABLES: Address = 0x2D;
pub(crate) const END_OF_BASIC: Address = 0x37;
pub(crate) const JIFFY: Address = 0xA2;
pub(crate) const END_OF_LOAD: Address = 0xAE;
pub(crate) const LAST_DEVICE: Address = 0xBA;
pub(crate) const KEY_COUNT: Address = 0xC6;
pub(crate) const KEY_BUFFER: Address = 0x0277;
pub(crate) const IS_PAL: Address = 0x02A6;
/// What the start-up of Commodore's ROMs sets, if only to zero.
pub(crate) const RESET_RAM: [RangeInclusive<Address>; 2] = [0x0002..=0x00FF, 0x0200..=0x03FF];
/// A reset clears this, and the system never uses it.
pub(crate) const SPARE_RAM: RangeInclusive<Address> = 0x02A7..=0x02FF;
/// Where `SYS` finds A, X, Y and the status.
pub(crate) const SYS_REGISTERS: Address = 0x030C;
pub(crate) const SCREEN: Address = 0x0400;
pub(crate) const CARTRIDGE_HEADER: Address = 0x8000;
const BASIC_ROM: RangeInclusive<Address> = 0xA000..=0xBFFF;
/// Where BASIC prints its prompt.
pub(crate) const READY: Address = 0xA474;
pub(crate) const COLOUR_RAM: Address = 0xD800;
/// Where BASIC goes on after `SYS`.
pub(crate) const AFTER_SYS: Address = 0xE147;
/// Where the reset vector leads.
pub(crate) const RESET: Address = 0xFCE2;
/// Where the KERNAL's vectors send a `brk`.
pub(crate) const BREAK_HANDLER: Address = 0xFE66;
pub(crate) const RESET_VECTOR: Address = 0xFFFC;

/// The stack pointer of a program that `SYS` has started.
pub(crate) const STACK_AT_START: u8 = 0xF6;

/// The routines that programs commonly call in the ROMs, apart from the KERNAL's jump table.
const WELL_KNOWN_ROUTINES: [Address; 28] = [
    READY, 0xAB1E, 0xBDCD, 0xE50A, 0xE518, 0xE536, 0xE544, 0xE566, 0xE56C, 0xE5A0, 0xE716, 0xE9FF, 0xEA31, 0xEA7E,
    0xEA81, 0xEA87, 0xF13E, 0xF1CA, 0xF49E, 0xF4A5, 0xF5DD, 0xF5ED, RESET, 0xFD15, 0xFD50, 0xFDA3, 0xFEBC, 0xFF5B,
];

pub(crate) fn is_under_rom(address: Address) -> bool {
    BASIC_ROM.contains(&address) || address >= 0xE000
}

pub(crate) fn is_rom_routine(address: Address) -> bool {
    (0xFF81..=0xFFF3).step_by(3).chain(WELL_KNOWN_ROUTINES).any(|entry| entry == address)
}

/// The user's ROMs have BASIC, and the built-in ones do not.
pub(crate) fn has_basic(machine: &C64) -> bool {
    BASIC_ROM.into_iter().all(|address| machine.roms().is_modelled(address))
}

/// Where a C64's chips are, unless they are banked out.
pub const IO_AREA: RangeInclusive<Address> = 0xD000..=0xDFFF;
