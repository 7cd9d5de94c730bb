//! Looking at the bus without touching it.

use super::{Board, Device, PORT_END};
use crate::c64::banking::Area;
use crate::c64::cable::is_serial_port;
use crate::vic::VideoMemory;
use crate::{Address, Cycle, Direction, InterruptSource, Mapped, Model, Region, RomByte, View};

impl Board {
    #[inline(never)]
    fn peek_outside_ram(&self, address: Address, now: Cycle) -> u8 {
        self.memory_byte(address).unwrap_or_else(|| self.peek_chip(address, now))
    }

    #[cold]
    fn peek_chip(&self, address: Address, now: Cycle) -> u8 {
        let memory: VideoMemory = self.memory.video();
        let vic = || self.chips.vic.preview(now + 1, &memory);
        match Device::at(address) {
            Device::Port => self.read_port(address, now),
            Device::Vic(register) => vic().peek(register),
            Device::Peripheral => match (&self.chips.cable, self.chips.peripherals.peek(address, now)) {
                (Some(cable), port) if is_serial_port(address) => cable.peek(port, now),
                (_, value) => value,
            },
            // The top bits are noise from the open bus, which nobody looking on wants.
            Device::Colour(index) => self.memory.colours[index],
            Device::Expansion => self.memory.expansion.read_register(address, now, || vic().open_bus(&memory)),
            Device::Other => (self.selected(address))
                .and_then(|select| self.memory.expansion.clone().read_flash(select, address, now))
                .unwrap_or_else(|| vic().open_bus(&memory)),
        }
    }

    #[inline(always)]
    fn reads_ram(&self, address: Address) -> bool {
        address >= PORT_END && self.chips.map.area(address) == Area::Ram
    }

    /// The region of the processor port, or of an address at which there is no RAM.
    #[inline(never)]
    fn region_outside_ram(&self, address: Address) -> Region {
        match self.chips.map.area(address) {
            Area::Ram => Region::Io,
            Area::Io if address < 0xde00 || self.memory.expansion.has_register(address) => Region::Io,
            Area::Io | Area::Open => Region::UnmodelledIo,
            Area::Basic | Area::Kernal => match self.memory.roms.kind(address) {
                RomByte::Original => Region::Rom,
                RomByte::Entry | RomByte::Inner => Region::StandInRom,
                RomByte::Missing => Region::UnmodelledRom,
            },
            _ => Region::Rom,
        }
    }
}

impl View for Board {
    #[inline(always)]
    fn peek(&self, address: Address, now: Cycle) -> u8 {
        if self.reads_ram(address) {
            return self.memory.ram.read(address);
        }
        self.peek_outside_ram(address, now)
    }

    #[inline(always)]
    fn peek_ram(&self, address: Address) -> Option<[u8; 3]> {
        let is_in_one_area: bool = address & 0xfff < 0xffe;
        let bytes: &[u8] = &self.memory.ram.bytes()[usize::from(address)..];
        bytes.first_chunk().copied().filter(|_| is_in_one_area && self.reads_ram(address))
    }

    #[inline(always)]
    fn region(&self, address: Address, direction: Direction) -> Region {
        let is_ram: bool = match direction {
            Direction::Read => self.reads_ram(address),
            Direction::Write => address >= PORT_END && !self.chips.map.writes_outside_ram.contain(address),
        };
        if is_ram { Region::Ram } else { self.region_outside_ram(address) }
    }

    fn mapped(&self, address: Address) -> Mapped {
        match self.chips.map.area(address) {
            Area::Ram if address >= PORT_END => Mapped::Ram,
            Area::Ram | Area::Io => Mapped::Io,
            Area::Basic => Mapped::Basic,
            Area::Kernal => Mapped::Kernal,
            Area::Characters => Mapped::Characters,
            Area::CartridgeLow | Area::CartridgeHigh => Mapped::Cartridge { bank: self.memory.expansion.bank() },
            Area::Open => Mapped::Nothing,
        }
    }

    #[inline]
    fn stolen_cycles(&self) -> Cycle {
        self.chips.stolen_cycles
    }

    fn beam(&self, now: Cycle) -> Option<(u16, u8)> {
        Some(self.chips.vic.model().beam(now))
    }

    fn video_model(&self) -> Option<Model> {
        Some(self.chips.vic.model())
    }

    fn vic_register(&self, register: u8) -> u8 {
        self.chips.vic.last_written(register)
    }

    fn interrupting_since(&self, source: InterruptSource, now: Cycle) -> Option<Cycle> {
        self.chips.signals.held_since(source, now)
    }
}
