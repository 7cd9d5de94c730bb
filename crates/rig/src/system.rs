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

/// The user's ROMs have BASIC, and the built-in ones do not.
pub(crate) fn has_basic(machine: &C64) -> bool {
    BASIC_ROM.into_iter().all(|address| machine.roms().is_modelled(address))
}
