//! The expansion port, and what is plugged into it.
//!
//! A cartridge drives EXROM and GAME, answers when the PLA selects ROML or ROMH, and may have registers at
//! `$DE00-$DFFF`. Each type is a variant of [`Expansion`] that holds its registers by value and its large memories as
//! [`Pages`], so that a clone goes its own way and still costs only a few words.

use std::sync::Arc;

use super::banking::CartridgeMode;
use crate::Address;

/// An 8 KB cartridge ROM.
pub type CartridgeRom = [u8; 0x2000];

/// A cartridge without bank switching.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    pub mode: CartridgeMode,
    /// ROML, at `$8000`.
    pub low: CartridgeRom,
    /// ROMH, at `$A000`, or at `$E000` in Ultimax mode.
    pub high: CartridgeRom,
}

/// The two lines by which the PLA selects a cartridge's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Select {
    Low,
    High,
}

/// A large memory that clones share. Each page is shared by itself too, so that changing one need not copy the others.
#[derive(Clone)]
pub(super) struct Pages(Arc<[Arc<CartridgeRom>]>);

impl Pages {
    fn new(pages: impl IntoIterator<Item = CartridgeRom>) -> Self {
        Self(pages.into_iter().map(Arc::new).collect())
    }

    #[inline]
    fn page(&self, number: usize) -> Option<&CartridgeRom> {
        self.0.get(number).map(Arc::as_ref)
    }
}

/// Equal only if they are the very same memory, which is quick to tell.
impl PartialEq for Pages {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Expansion {
    #[default]
    Empty,
    /// One bank, with EXROM and GAME wired, and no registers.
    Plain { mode: CartridgeMode, rom: Pages },
}

impl From<&Cartridge> for Expansion {
    fn from(cartridge: &Cartridge) -> Self {
        Self::Plain { mode: cartridge.mode, rom: Pages::new([cartridge.low, cartridge.high]) }
    }
}

impl Expansion {
    /// The levels on EXROM and GAME; `None` while both are high.
    #[inline]
    pub(super) fn mode(&self) -> Option<CartridgeMode> {
        match self {
            Self::Empty => None,
            Self::Plain { mode, .. } => Some(*mode),
        }
    }

    /// The number of the bank that ROML and ROMH show.
    pub(super) fn bank(&self) -> u16 {
        match self {
            Self::Empty | Self::Plain { .. } => 0,
        }
    }

    /// What answers when the PLA selects ROML or ROMH.
    #[inline]
    pub(super) fn rom(&self, select: Select) -> Option<&CartridgeRom> {
        match self {
            Self::Empty => None,
            Self::Plain { rom, .. } => rom.page(select as usize),
        }
    }

    /// What it puts on the bus for a read in `$DE00-$DFFF`; `None` leaves the bus open.
    #[inline]
    pub(super) fn read_register(&self, _address: Address) -> Option<u8> {
        match self {
            Self::Empty | Self::Plain { .. } => None,
        }
    }

    /// Takes a write to `$DE00-$DFFF`, which may change its mode and its bank.
    pub(super) fn write_register(&mut self, _address: Address, _value: u8) {
        match self {
            Self::Empty | Self::Plain { .. } => {}
        }
    }

    /// Whether anything in it listens or answers at `address` of `$DE00-$DFFF`.
    #[inline]
    pub(super) fn has_register(&self, _address: Address) -> bool {
        match self {
            Self::Empty | Self::Plain { .. } => false,
        }
    }

    /// Becomes `original` again. Threads that sweep at once would contend for a shared count, so an unchanged
    /// cartridge is left alone.
    pub(super) fn restore(&mut self, original: &Self) {
        if self != original {
            self.clone_from(original);
        }
    }
}
