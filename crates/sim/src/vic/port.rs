//! The chip's side of the CPU's accesses: register reads and writes, the light pen, and the open bus.

use super::Vic;
use super::display::IDLE_ADDRESS;
use super::interrupts::Clearing;
use super::memory::VideoMemory;
use super::registers::{
    BORDER_COLOUR, CONTROL_1, CONTROL_2, GRAPHICS_COLLISIONS, INTERRUPT_FLAGS, INTERRUPT_MASK, LAST_COLOUR,
    LIGHT_PEN_X, LIGHT_PEN_Y, MEMORY_POINTERS, RASTER, Register, SPRITE_COLLISIONS, SPRITE_ENABLE, SPRITE_EXPAND_Y,
    SPRITE_X_HIGH,
};
use super::sprite_dma::SpriteDma;
use super::timing::{FIRST_GRAPHICS_FETCH, FIRST_REFRESH, LAST_GRAPHICS_FETCH, LineCycle, SPRITE_CRUNCH, SPRITE_SLOTS};
use crate::{Address, Cycle};

impl Vic {
    /// Whether a register changes by itself, in mid-line.
    pub(crate) fn is_volatile(register: Register) -> bool {
        matches!(register, INTERRUPT_FLAGS | SPRITE_COLLISIONS | GRAPHICS_COLLISIONS | LIGHT_PEN_X | LIGHT_PEN_Y)
    }

    /// Whether a write to a register can wait for the chip, instead of the other way round.
    pub(crate) fn is_colour(register: Register) -> bool {
        register >= BORDER_COLOUR
    }

    /// Whether a write to a register may change [`Vic::graphics_memory`].
    pub(crate) fn moves_graphics(register: Register) -> bool {
        matches!(register, CONTROL_1 | MEMORY_POINTERS)
    }

    /// What a read of `register` gives now. A volatile one needs the chip to have caught up.
    pub(crate) fn peek(&self, register: Register) -> u8 {
        let stored: u8 = self.registers[register];
        match register {
            CONTROL_1 => stored & 0x7f | (self.raster >> 1) as u8 & 0x80,
            RASTER => self.raster as u8,
            LIGHT_PEN_X => self.light_pen.x,
            LIGHT_PEN_Y => self.light_pen.y,
            CONTROL_2 => stored | 0xc0,
            MEMORY_POINTERS => stored | 0x01,
            INTERRUPT_FLAGS => self.interrupts.flags | 0x70 | u8::from(self.interrupts.is_asserted()) << 7,
            SPRITE_COLLISIONS => self.collisions.sprites,
            GRAPHICS_COLLISIONS => self.collisions.graphics,
            INTERRUPT_MASK | BORDER_COLOUR..=LAST_COLOUR => stored | 0xf0,
            ..BORDER_COLOUR => stored,
            _ => 0xff,
        }
    }

    pub(crate) fn last_written(&self, register: Register) -> u8 {
        self.registers[register]
    }

    pub(crate) fn read(&mut self, register: Register, end: Cycle, memory: &VideoMemory) -> u8 {
        if Self::is_volatile(register) {
            self.catch_up(end, memory);
        }
        let value: u8 = self.peek(register);
        if register == SPRITE_COLLISIONS {
            (self.collisions.sprites, self.clearing.sprites) = (0, Clearing::PIXELS);
            self.unsettle();
        } else if register == GRAPHICS_COLLISIONS {
            (self.collisions.graphics, self.clearing.graphics) = (0, Clearing::PIXELS);
            self.unsettle();
        }
        self.drive_data_bus(value, end, memory);
        value
    }

    pub(crate) fn write(&mut self, register: Register, value: u8, end: Cycle, memory: &VideoMemory) {
        self.drive_data_bus(value, end, memory);
        if Self::is_colour(register) {
            self.registers[register] = value;
            if register <= LAST_COLOUR {
                self.painter.write_colour(self.model, (end - self.line_start) as LineCycle, register, value);
            }
            return;
        }
        self.catch_up(end, memory);
        let previous: u8 = std::mem::replace(&mut self.registers[register], value);
        match register {
            INTERRUPT_FLAGS => self.interrupts.flags &= !value,
            INTERRUPT_MASK => self.interrupts.mask = value & 0x0f,
            SPRITE_EXPAND_Y => self.sprite_dma.set_expansion(value, self.cycle == SPRITE_CRUNCH),
            ..=SPRITE_X_HIGH if register.is_multiple_of(2) => self.sprites.has_coordinates &= value == previous,
            _ if value != previous && self.is_felt_late(register) => self.unsettle(),
            _ => {}
        }
    }

    /// Whether a write needs a plain step after it. The other registers are read afresh whenever they are used.
    fn is_felt_late(&self, register: Register) -> bool {
        let can_start_sprite: bool = register == SPRITE_ENABLE || register < SPRITE_X_HIGH && register % 2 == 1;
        // Between the two chances to start, a sprite asks for the bus too late.
        if can_start_sprite { self.cycle == self.model.sprite_start() } else { register != MEMORY_POINTERS }
    }

    fn drive_data_bus(&mut self, value: u8, end: Cycle, memory: &VideoMemory) {
        let cycle = (end - self.line_start) as LineCycle;
        // With 65 cycles, sprite 3's fetch begins in a line's last cycle, and its row from the line's start must go first.
        if cycle == self.model.cycles_per_line() {
            self.catch_up(end, memory);
        }
        self.sprite_dma.overhear(self.model.sprite_slot(cycle), value);
    }

    /// Makes the next cycle fetch from `bank`, once the chip has caught up.
    pub(crate) fn pass_through_bank(&mut self, bank: Address) {
        self.passing_bank = Some(bank);
        self.unsettle();
    }

    /// Sets the light pen input, once the chip has caught up.
    pub(crate) fn set_light_pen(&mut self, low: bool) {
        if low && !self.light_pen.held {
            self.light_pen.fell = true;
            self.unsettle();
        }
        self.light_pen.held = low;
    }

    pub(crate) fn light_pen_is_low(&self) -> bool {
        self.light_pen.held
    }

    /// What the chip fetched in the first half of the last cycle: the CPU reads it where nothing else answers.
    pub(crate) fn open_bus(&self, memory: &VideoMemory) -> u8 {
        let slot: u8 = self.model.sprite_slot(self.cycle);
        let sprite = usize::from(slot / 2);
        match self.cycle {
            FIRST_REFRESH..FIRST_GRAPHICS_FETCH => {
                let refreshes: u16 = self.line * 5 + u16::from(self.cycle - FIRST_REFRESH);
                memory.read(IDLE_ADDRESS - (refreshes & 0xff))
            }
            FIRST_GRAPHICS_FETCH..=LAST_GRAPHICS_FETCH => self.display.last_fetch,
            _ if slot >= SPRITE_SLOTS => memory.read(IDLE_ADDRESS),
            _ if slot & 1 == 0 => memory.read(SpriteDma::pointer_address(sprite, &self.registers)),
            _ => self.sprite_dma.middle_byte(sprite),
        }
    }
}
