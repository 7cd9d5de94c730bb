//! A C64 that is ready for a program: its ROMs, its start-up, and the program's own start.

mod boot;
mod firmware;
mod font;
#[cfg(test)]
mod tests;

pub(crate) use boot::{boot_c64, boot_cartridge, end_of_frame, start_program};
pub(crate) use firmware::{Firmware, RomChoice};
pub(crate) use font::character_rom;
