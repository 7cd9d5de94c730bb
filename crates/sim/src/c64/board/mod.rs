//! The bus: it routes each access, lets the chips catch up when it must, and stalls the CPU.

mod view;

use std::sync::Arc;

use super::banking::{Area, Blocks, MemoryMap};
use super::cable::{Cable, is_serial_port};
use super::expansion::Select;
use super::memory::Memory;
use super::port::ProcessorPort;
use super::stand_in::RomRead;
use crate::vic::{Register, Vic, VideoMemory};
use crate::{Address, Bus, Cycle, Direction, InterruptSource, Model, Peripherals, RomByte, Roms, Signals, Stop};

const DEBUG_CART: Address = 0xd7ff;
/// Reads and writes below this reach the processor port.
const PORT_END: Address = 2;

#[derive(Clone)]
pub(super) struct Board {
    pub(super) memory: Memory,
    pub(super) chips: Chips,
}

/// Everything but memory: small, and copied whole to restore a machine.
#[derive(Clone)]
pub(super) struct Chips {
    next_event: Cycle,
    map: MemoryMap,
    /// Where a write is more than a store to RAM: I/O, and the graphics that the VIC-II shows.
    watched_writes: Blocks,
    signals: Signals,
    stolen_cycles: Cycle,
    port: ProcessorPort,
    pub(super) has_debug_cart: bool,
    pub(super) rom_read: Option<RomRead>,
    pub(super) vic: Vic,
    pub(super) peripherals: Peripherals,
    pub(super) cable: Option<Box<Cable>>,
}

impl Board {
    pub(super) fn new(model: Model, roms: Arc<Roms>) -> Self {
        let chips = Chips {
            next_event: 0,
            map: MemoryMap::of(0, None),
            watched_writes: Blocks::default(),
            signals: Signals::default(),
            stolen_cycles: 0,
            port: ProcessorPort::default(),
            has_debug_cart: false,
            rom_read: None,
            vic: Vic::new(model),
            peripherals: Peripherals::new(model),
            cable: None,
        };
        let mut board = Self { memory: Memory::new(roms), chips };
        board.remap();
        board
    }

    /// Follows a change of the banking lines, the cartridge, or where the VIC-II finds its graphics.
    pub(super) fn remap(&mut self) {
        let bank: Address = self.memory.video_bank;
        let graphics: std::ops::Range<Address> = self.chips.vic.graphics_memory();
        self.chips.map = MemoryMap::of(self.chips.port.banking_lines(), self.memory.expansion.mode());
        self.chips.watched_writes = Blocks::spanning(bank | graphics.start, bank | (graphics.end - 1))
            .union(Blocks::spanning(bank | 0x3800, bank | 0x3fff))
            .union(self.chips.map.writes_outside_ram);
    }

    pub(super) fn catch_up_vic(&mut self, end: Cycle) {
        self.chips.vic.catch_up(end, &self.memory.video());
    }

    /// Follows anything that may have changed the VIC-II's interrupt line or either side's next event.
    fn reschedule(&mut self, now: Cycle) {
        self.signal_vic(now);
        self.chips.next_event = self.chips.vic.next_event().min(self.chips.peripherals.next_event());
        if let Some(cable) = &self.chips.cable {
            self.chips.next_event = self.chips.next_event.min(cable.next_visit);
        }
    }

    fn signal_vic(&mut self, now: Cycle) {
        if self.chips.vic.is_interrupting() {
            self.chips.signals.pull_low(InterruptSource::Vic, now);
        } else {
            self.chips.signals.release(InterruptSource::Vic, now);
        }
    }

    /// Follows the CIAs' lines to the VIC-II: its bank and the light pen.
    pub(super) fn follow_peripherals(&mut self, end: Cycle) {
        let bank: Address = self.chips.peripherals.vic_bank();
        let light_pen: bool = self.chips.peripherals.light_pen_is_low();
        if (bank, light_pen) != (self.memory.video_bank, self.chips.vic.light_pen_is_low()) {
            self.catch_up_vic(end);
            self.memory.video_bank = bank;
            self.chips.vic.set_light_pen(light_pen);
            self.remap();
        }
        self.reschedule(end.saturating_sub(1));
    }

    /// A C64C's logic chip sees one of the bank's two lines rise a cycle late, if the other falls meanwhile or if only
    /// the pull-up raises it. So a switch between banks 1 and 2 shows bank 3 on the way.
    #[cold]
    fn delay_bank_line(&mut self, old_bank: Address, is_by_direction: bool, now: Cycle) {
        let bank: Address = self.memory.video_bank;
        if (old_bank & !bank).count_ones() == 1 && (is_by_direction || bank & !old_bank != 0) {
            self.chips.vic.pass_through_bank(old_bank | bank);
            self.reschedule(now);
        }
    }

    /// The byte at `address` if reading it involves no chip.
    #[inline]
    pub(super) fn memory_byte(&self, address: Address) -> Option<u8> {
        let offset = usize::from(address & 0x1fff);
        match self.chips.map.area(address) {
            Area::Ram => (address >= PORT_END).then(|| self.memory.ram.read(address)),
            Area::Kernal => Some(self.memory.roms.kernal[offset]),
            Area::Basic => Some(self.memory.roms.basic[offset]),
            Area::Characters => Some(self.memory.roms.characters[offset & 0xfff]),
            Area::CartridgeLow => self.memory.expansion.rom(Select::Low).map(|rom| rom[offset]),
            Area::CartridgeHigh => self.memory.expansion.rom(Select::High).map(|rom| rom[offset]),
            Area::Io | Area::Open => None,
        }
    }

    /// The port has a call of its own, or the compiler would work out both conditions before it branches on either.
    #[inline(always)]
    fn read_ram_or(&mut self, address: Address, now: Cycle, outside: impl FnOnce(&mut Self) -> u8) -> u8 {
        if address < PORT_END {
            self.read_port(address, now)
        } else if self.chips.map.area(address) == Area::Ram {
            self.memory.ram.read(address)
        } else {
            outside(self)
        }
    }

    #[inline(never)]
    fn read_outside_ram(&mut self, address: Address, now: Cycle) -> u8 {
        self.memory_byte(address).unwrap_or_else(|| self.read_chip(address, now))
    }

    /// Every indexed store to colour RAM makes such a read, and its top bits would cost the VIC-II a span.
    #[inline(never)]
    fn read_dummy_outside_ram(&mut self, address: Address, now: Cycle) -> u8 {
        self.memory_byte(address).unwrap_or_else(|| match Device::at(address) {
            Device::Colour(index) => self.memory.colours[index],
            _ => self.read_chip(address, now),
        })
    }

    /// What the CPU finds at `address`, if BASIC or the KERNAL is there.
    #[inline]
    pub(super) fn rom_byte(&self, address: Address) -> Option<RomByte> {
        matches!(self.chips.map.area(address), Area::Basic | Area::Kernal).then(|| self.memory.roms.kind(address))
    }

    #[inline(never)]
    fn read_opcode_outside_ram(&mut self, address: Address, now: Cycle, last_jump: Address, sp: u8) -> u8 {
        if self.rom_byte(address) == Some(RomByte::Inner) && self.is_stray_jump(last_jump, address, sp) {
            return Roms::UNMODELLED;
        }
        self.memory_byte(address).unwrap_or_else(|| self.read_chip(address, now))
    }

    #[inline(never)]
    fn read_data_outside_ram(&mut self, address: Address, now: Cycle, next_pc: Address) -> u8 {
        let Some(value) = self.memory_byte(address) else { return self.read_chip(address, now) };
        if self.rom_byte(address).is_some_and(|kind| kind != RomByte::Original) {
            self.note_rom_read(address, value, next_pc);
        }
        value
    }

    #[inline(never)]
    fn read_chip(&mut self, address: Address, now: Cycle) -> u8 {
        match Device::at(address) {
            Device::Port => self.read_port(address, now),
            Device::Vic(register) => {
                let value: u8 = self.chips.vic.read(register, now + 1, &self.memory.video());
                if Vic::is_volatile(register) {
                    self.reschedule(now);
                }
                value
            }
            Device::Peripheral => {
                let value: u8 = self.chips.peripherals.read(address, now, &mut self.chips.signals);
                self.chips.next_event = self.chips.next_event.min(self.chips.peripherals.next_event());
                match &mut self.chips.cable {
                    Some(cable) if is_serial_port(address) => cable.read(value, now, &mut self.chips.signals),
                    _ => value,
                }
            }
            Device::Colour(index) => self.open_bus(now + 1) & 0xf0 | self.memory.colours[index],
            Device::Expansion => {
                let open: u8 = self.open_bus(now + 1);
                self.memory.expansion.read_register(address, now, || open)
            }
            Device::Other => (self.selected(address))
                .and_then(|select| self.memory.expansion.read_flash(select, address, now))
                .unwrap_or_else(|| self.open_bus(now + 1)),
        }
    }

    /// The line by which the PLA selects the cartridge at `address` now.
    fn selected(&self, address: Address) -> Option<Select> {
        Select::at(address).filter(|_| matches!(self.chips.map.area(address), Area::CartridgeLow | Area::CartridgeHigh))
    }

    #[cold]
    #[inline(never)]
    fn read_port(&self, address: Address, now: Cycle) -> u8 {
        if address == 0 { self.chips.port.direction } else { self.chips.port.levels(now) }
    }

    fn open_bus(&mut self, end: Cycle) -> u8 {
        self.catch_up_vic(end);
        self.chips.vic.open_bus(&self.memory.video())
    }

    /// A write that comes when `end` cycles have begun.
    #[inline(never)]
    pub(super) fn write_watched(&mut self, address: Address, value: u8, end: Cycle) {
        if address >= PORT_END && !self.chips.map.writes_outside_ram.contain(address) {
            if address & 0xc000 == self.memory.video_bank && self.chips.vic.watches(address & 0x3fff) {
                self.catch_up_vic(end);
            }
            return self.memory.ram.write(address, value);
        }
        let now: Cycle = end.saturating_sub(1);
        match Device::at(address) {
            Device::Colour(index) => self.memory.colours[index] = value & 0x0f,
            Device::Vic(register) => {
                self.chips.vic.write(register, value, end, &self.memory.video());
                if Vic::moves_graphics(register) {
                    self.remap();
                }
                if !Vic::is_colour(register) {
                    self.reschedule(now);
                }
            }
            Device::Port => {
                // The CPU does not drive the bus, so the RAM underneath takes what the VIC-II left there.
                let left_over: u8 = self.open_bus(end);
                self.memory.ram.write(address, left_over);
                self.chips.port.write(address == 1, value, now);
                self.remap();
            }
            Device::Peripheral => {
                if address == DEBUG_CART && self.chips.has_debug_cart {
                    self.chips.signals.request_stop(Stop::DebugCart(value));
                }
                self.chips.peripherals.write(address, value, now, &mut self.chips.signals);
                if let Some(cable) = &mut self.chips.cable {
                    cable.write(self.chips.peripherals.serial_port(), now, &mut self.chips.signals);
                }
                let old_bank: Address = self.memory.video_bank;
                self.follow_peripherals(end);
                if old_bank != self.memory.video_bank && self.chips.vic.model().is_c64c() {
                    self.delay_bank_line(old_bank, address & 2 != 0, now);
                }
            }
            Device::Expansion if self.memory.expansion.has_register(address) => {
                // In Ultimax mode the VIC-II reads the cartridge too, so it must finish with the old bank first.
                self.catch_up_vic(end);
                self.memory.expansion.write_register(address, value, now);
                self.remap();
            }
            Device::Expansion => {}
            Device::Other => {
                if let Some(select) = self.selected(address) {
                    self.catch_up_vic(end);
                    self.memory.expansion.write_flash(select, address, value, now);
                }
            }
        }
    }
}

/// What answers at an address that is not memory.
enum Device {
    Port,
    Vic(Register),
    /// The SID or a CIA.
    Peripheral,
    Colour(usize),
    Expansion,
    /// A cartridge's flash, or nothing.
    Other,
}

impl Device {
    #[inline]
    fn at(address: Address) -> Self {
        match address {
            ..PORT_END => Self::Port,
            0xd000..0xd400 => Self::Vic(address as u8 & 0x3f),
            0xd400..0xd800 | 0xdc00..0xde00 => Self::Peripheral,
            0xd800..0xdc00 => Self::Colour(usize::from(address & 0x3ff)),
            0xde00..0xe000 => Self::Expansion,
            _ => Self::Other,
        }
    }
}

impl Bus for Board {
    const ANE_CONSTANT: u8 = 0xEF;

    #[inline(always)]
    fn next_event(&self) -> Cycle {
        self.chips.next_event
    }

    #[inline(never)]
    fn wait(&mut self, due: Cycle, address: Address, direction: Direction) -> Cycle {
        let cpu_data: u8 = self.memory_byte(address).unwrap_or(0xff);
        let mut now: Cycle = if direction == Direction::Read { self.chips.vic.earliest_read(due) } else { due };
        loop {
            self.chips.vic.catch_up(now + 1, &VideoMemory { cpu_data, ..self.memory.video() });
            if direction == Direction::Write || !self.chips.vic.is_stalling() {
                break;
            }
            self.signal_vic(now);
            now = self.chips.vic.next_event_in_stall();
        }
        self.chips.stolen_cycles += now - due;
        if now >= self.chips.peripherals.next_event() {
            self.chips.peripherals.catch_up(now, &mut self.chips.signals);
        }
        if let Some(cable) = self.chips.cable.as_mut().filter(|cable| now >= cable.next_visit) {
            cable.visit(now, &mut self.chips.signals);
        }
        self.reschedule(now);
        now
    }

    #[inline(always)]
    fn read(&mut self, address: Address, now: Cycle) -> u8 {
        self.read_ram_or(address, now, |board| board.read_outside_ram(address, now))
    }

    #[inline(always)]
    fn read_opcode(&mut self, address: Address, now: Cycle, last_jump: Address, sp: u8) -> u8 {
        self.read_ram_or(address, now, |board| board.read_opcode_outside_ram(address, now, last_jump, sp))
    }

    #[inline(always)]
    fn read_data(&mut self, address: Address, now: Cycle, next_pc: Address) -> u8 {
        self.read_ram_or(address, now, |board| board.read_data_outside_ram(address, now, next_pc))
    }

    #[inline(always)]
    fn read_dummy(&mut self, address: Address, now: Cycle) -> u8 {
        self.read_ram_or(address, now, |board| board.read_dummy_outside_ram(address, now))
    }

    #[inline(always)]
    fn write(&mut self, address: Address, value: u8, now: Cycle) {
        if address < PORT_END || self.chips.watched_writes.contain(address) {
            self.write_watched(address, value, now + 1);
        } else {
            self.memory.ram.write(address, value);
        }
    }

    #[inline(always)]
    fn signals(&mut self) -> &mut Signals {
        &mut self.chips.signals
    }
}
