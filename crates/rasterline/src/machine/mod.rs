//! A C64's ROMs.

mod firmware;
mod font;
#[cfg(test)]
mod tests;

pub(crate) use firmware::RomChoice;
pub(crate) use font::character_rom;
