//! What is in memory before a test begins, and so may be read.

use std::ops::RangeInclusive;

use rasterline_object::{Address, Image};
use rasterline_sim::KERNAL_RAM;

use super::Rig;
use crate::watcher::taint::{Taint, Writer};

const BASIC_ROM: RangeInclusive<Address> = 0xA000..=0xBFFF;
const BASIC_START: Address = 0x0801;
const BASIC_WORKSPACE: RangeInclusive<Address> = 0x0003..=0x008F;

/// The pointers to the start and the top of BASIC's memory, which the built-in start-up sets too.
const BASIC_BOUNDS: [RangeInclusive<Address>; 2] = [0x002B..=0x002C, 0x0037..=0x0038];

/// Where `LOAD` leaves the address after the last byte.
const END_POINTERS: [Address; 2] = [0x002D, 0x00AE];

impl Rig {
    pub(super) fn mark_loaded(&mut self, address: Address) {
        self.watcher.shadow.write(address, Taint::CLEAN, Writer::Load);
    }

    /// Puts bytes into RAM on behalf of the system.
    pub(super) fn place(&mut self, start: Address, bytes: &[u8]) {
        self.computer.load(start, bytes);
        (start..=Address::MAX).take(bytes.len()).for_each(|address| self.mark_loaded(address));
    }

    pub(super) fn mark_system_memory(&mut self) {
        let Some(machine) = self.as_c64() else { return };
        let has_basic: bool = BASIC_ROM.into_iter().all(|address| machine.roms().is_modelled(address));
        let basic: Option<RangeInclusive<Address>> = has_basic.then_some(BASIC_WORKSPACE);
        KERNAL_RAM.into_iter().chain(BASIC_BOUNDS).chain(basic).flatten().for_each(|address| self.mark_loaded(address));
    }

    pub(super) fn load(&mut self, image: &Image) {
        if let Some(last) = image.blocks.last().filter(|_| self.as_c64().is_some()) {
            END_POINTERS.into_iter().for_each(|pointer| self.place(pointer, &(last.end() as Address).to_le_bytes()));
        }
        // A program that takes the system's zero page for its variables must set them like any others.
        for variable in image.reservations.iter().filter(|room| u32::from(room.address) + room.size <= 0x100) {
            for address in (variable.address..).take(variable.size as usize) {
                self.watcher.shadow.write(address, Taint::MEMORY, Writer::Nothing);
            }
        }
        // A file has filler between the blocks. It shows on the screen, but a program that reads it has gone astray.
        for (before, after) in image.blocks.iter().zip(image.blocks.iter().skip(1)) {
            for address in (before.end() as Address).max(BASIC_START)..after.address {
                if self.watcher.shadow.get(address).writer == Writer::Nothing {
                    self.computer.load(address, &[image.gap_fill]);
                }
            }
        }
        image.blocks.iter().for_each(|block| self.place(block.address, &block.bytes));
    }
}
