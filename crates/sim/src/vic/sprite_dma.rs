//! Which sprites are fetched on a line, and the counters that address their data.

use super::display::IDLE_ADDRESS;
use super::lanes::Lanes;
use super::memory::VideoMemory;
use super::registers::{Registers, SPRITE_EXPAND_Y};
use super::sprites_in;
use super::timing::SPRITE_SLOTS;

/// A row read from the VIC-II's own data bus when nothing drives it.
const UNDRIVEN: u32 = 0xffff_ff00;

/// The masks have one bit for each sprite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SpriteDma {
    pub(super) fetching: u8,
    pub(super) displayed: u8,
    /// Their fetches have begun since the log of sprites last looked.
    pub(super) started: u8,
    /// The Y expansion flip-flops: these sprites move on to their next row.
    advancing: u8,
    /// MC.
    counters: [u8; 8],
    /// MCBASE.
    bases: [u8; 8],
    pub(super) pointers: [u8; 8],
    /// The row being fetched, in the top three bytes. The outer two arrive in the CPU's half of a cycle.
    rows: [u32; 8],
}

impl Default for SpriteDma {
    fn default() -> Self {
        Self {
            fetching: 0,
            displayed: 0,
            started: 0,
            advancing: 0xff,
            counters: [0; 8],
            bases: [0; 8],
            pointers: [0; 8],
            rows: [UNDRIVEN; 8],
        }
    }
}

impl SpriteDma {
    #[inline]
    pub(super) fn advance_rows(&mut self) {
        for sprite in sprites_in(self.advancing & self.fetching) {
            self.bases[sprite] = self.counters[sprite];
            if self.bases[sprite] == 63 {
                self.fetching &= !(1 << sprite);
            }
        }
    }

    /// The sprites that are too far from their last row to finish in this line.
    #[inline]
    pub(super) fn surely_fetching(&self) -> u8 {
        self.fetching & Lanes(u64::from_le_bytes(self.counters)).between(0, 59)
    }

    pub(super) fn start(&mut self, starting: u8) {
        for sprite in sprites_in(starting & !self.fetching) {
            self.bases[sprite] = 0;
            self.advancing |= 1 << sprite;
            self.started |= 1 << sprite;
        }
        self.fetching |= starting;
    }

    pub(super) fn toggle_expansion(&mut self, registers: &Registers) {
        self.advancing ^= self.fetching & registers[SPRITE_EXPAND_Y];
    }

    pub(super) fn begin_fetches(&mut self, starting: u8) {
        self.counters = self.bases;
        self.displayed = (self.displayed | starting) & self.fetching;
    }

    /// A write to `$D017`. In the cycle before the rows advance, it mixes the bits of both counters: sprite crunch.
    pub(super) fn set_expansion(&mut self, expanded: u8, crunch: bool) {
        if crunch {
            for sprite in sprites_in(!expanded & !self.advancing) {
                let base: u8 = self.bases[sprite];
                let counter: u8 = self.counters[sprite];
                self.counters[sprite] = 0b10_1010 & base & counter | 0b01_0101 & (base | counter);
            }
        }
        self.advancing |= !expanded;
    }

    /// The first of a sprite's two cycles. Its byte is lost if the CPU still has the bus.
    #[inline(always)]
    pub(super) fn fetch_first(&mut self, sprite: usize, registers: &Registers, memory: &VideoMemory, owns_bus: bool) {
        if self.fetching >> sprite & 1 != 0 {
            self.pointers[sprite] = memory.read(Self::pointer_address(sprite, registers));
            let byte: u8 = self.next_byte(sprite, memory);
            if owns_bus {
                self.set_byte(sprite, 0, byte);
            }
        }
    }

    /// The second cycle. Without DMA, the middle byte is an idle access.
    #[inline(always)]
    pub(super) fn fetch_second(&mut self, sprite: usize, memory: &VideoMemory) {
        if self.fetching >> sprite & 1 == 0 {
            return self.set_byte(sprite, 1, memory.read(IDLE_ADDRESS));
        }
        let [middle, last]: [u8; 2] = [self.next_byte(sprite, memory), self.next_byte(sprite, memory)];
        self.rows[sprite] = self.rows[sprite] & 0xff00_0000 | u32::from_be_bytes([0, middle, last, 0]);
    }

    /// Both cycles at once, while the chip has the bus, and then [`SpriteDma::take_row`].
    #[inline(always)]
    pub(super) fn fetch_row(&mut self, sprite: usize, registers: &Registers, memory: &VideoMemory) -> u32 {
        let undriven: u32 = self.take_row(sprite);
        if self.fetching >> sprite & 1 == 0 {
            return undriven & 0xff00_ff00 | u32::from(memory.read(IDLE_ADDRESS)) << 16;
        }
        self.pointers[sprite] = memory.read(Self::pointer_address(sprite, registers));
        let block: &[u8; 64] = memory.sprite_block(self.pointers[sprite]);
        let counter = usize::from(self.counters[sprite]);
        self.counters[sprite] = (counter as u8 + 3) & 63;
        u32::from_be_bytes([block[counter & 63], block[(counter + 1) & 63], block[(counter + 2) & 63], 0])
    }

    pub(super) fn pointer_address(sprite: usize, registers: &Registers) -> u16 {
        registers.matrix_base() | 0x3f8 | sprite as u16
    }

    #[inline(always)]
    fn next_byte(&mut self, sprite: usize, memory: &VideoMemory) -> u8 {
        let counter: u8 = self.counters[sprite];
        self.counters[sprite] = (counter + 1) & 63;
        memory.sprite_block(self.pointers[sprite])[usize::from(counter & 63)]
    }

    #[inline]
    fn set_byte(&mut self, sprite: usize, place: u8, byte: u8) {
        let shift: u8 = 24 - 8 * place;
        self.rows[sprite] = self.rows[sprite] & !(0xff << shift) | u32::from(byte) << shift;
    }

    pub(super) fn middle_byte(&self, sprite: usize) -> u8 {
        (self.rows[sprite] >> 16) as u8
    }

    /// The CPU reads or writes a register in fetch slot `slot`, and that slot's sprite takes the value as data.
    pub(super) fn overhear(&mut self, slot: u8, value: u8) {
        if slot < SPRITE_SLOTS {
            self.set_byte(usize::from(slot / 2), slot % 2 * 2, value);
        }
    }

    /// Hands the fetched row to the shifter.
    pub(super) fn take_row(&mut self, sprite: usize) -> u32 {
        std::mem::replace(&mut self.rows[sprite], UNDRIVEN)
    }
}
