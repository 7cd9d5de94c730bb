//! The text or bitmap pixels of a span, worked out only where something needs them.

use super::planes::Planes;
use super::{GRAPHICS_FETCHES, MIDDLE, Span};
use crate::vic::display::{COLUMNS, Display};
use crate::vic::graphics::{Attributes, Cell, Mode, Sequencer};
use crate::vic::memory::VideoMemory;
use crate::vic::painter::first_pixel;
use crate::vic::registers::Registers;
use crate::vic::timing::LineCycle;

/// The cells that pass through the sequencer in a span. Each shows `x_scroll` pixels into its cycle.
pub(super) struct Strip<'a> {
    pub(super) span: Span,
    fetches: Span,
    /// Whether the vertical border keeps the fetched cells from the sequencer.
    is_blanked: bool,
    /// These two as they were when the span began.
    sequencer: &'a Sequencer,
    display: &'a Display,
    registers: &'a Registers,
    memory: &'a VideoMemory<'a>,
}

impl<'a> Strip<'a> {
    #[inline]
    pub(super) fn new(
        span: Span,
        sequencer: &'a Sequencer,
        display: &'a Display,
        registers: &'a Registers,
        memory: &'a VideoMemory<'a>,
        is_blanked: bool,
    ) -> Self {
        Self { span, fetches: span.within(GRAPHICS_FETCHES), is_blanked, sequencer, display, registers, memory }
    }

    /// The g-access of a cycle of the span.
    #[inline(always)]
    pub(super) fn fetch(&self, cycle: LineCycle) -> Cell {
        if self.display.idle {
            let bits: u8 = self.memory.read(Display::idle_address(self.sequencer.mode));
            return Cell { bits, attributes: Attributes::default() };
        }
        let earlier: u8 = cycle - self.fetches.first;
        let attributes: Attributes =
            self.display.attributes[usize::from(self.display.column + earlier).min(COLUMNS - 1)];
        let counter: u16 = self.display.counter + u16::from(earlier);
        let address: u16 = self.display.graphics_address(self.registers, self.sequencer.mode, counter, attributes.code);
        Cell { bits: self.memory.read(address), attributes }
    }

    /// The cell that the shifter takes in a cycle of the span, or in one of the two after it.
    #[inline(always)]
    fn cell(&self, cycle: LineCycle) -> Cell {
        let fetched_in: LineCycle = cycle - 2;
        if fetched_in < self.span.first {
            self.sequencer.queue[usize::from(cycle != self.span.first)]
        } else if self.is_blanked || fetched_in < self.fetches.first || self.fetches.len() == 0 {
            self.sequencer.queue[1].blank()
        } else if fetched_in > self.fetches.last {
            self.fetch(self.fetches.last).blank()
        } else {
            self.fetch(fetched_in)
        }
    }

    #[inline(always)]
    fn planes(&self, cell: Cell) -> Planes {
        planes(cell, self.sequencer.mode)
    }

    /// What is left in the shifter when the span begins.
    fn leftover(&self) -> Planes {
        let cell: Cell = self.sequencer.shifter;
        if self.sequencer.mode.has_pairs(cell.attributes) && self.sequencer.mid_pair {
            self.planes(Cell { bits: cell.bits << 1, ..cell }).after(1, self.sequencer.dot)
        } else {
            self.planes(cell)
        }
    }

    /// Draws up to seven pixels past the span, which the next span draws over.
    #[inline(never)]
    pub(super) fn draw(&self, inks: &mut [u8]) {
        let put = |place: &mut [u8], planes: Planes, attributes: Attributes| {
            place.copy_from_slice(&planes.first_inks(self.sequencer.mode.inks(attributes)).to_le_bytes());
        };
        let inks: &mut [u8] = &mut inks[first_pixel(self.span.first)..];
        put(&mut inks[..8], self.leftover(), self.sequencer.shifter.attributes);
        let places: &mut [[u8; 8]] = inks[usize::from(self.sequencer.x_scroll)..].as_chunks_mut().0;
        let mut cycle: LineCycle = self.span.first;
        while cycle <= self.span.last {
            let places: &mut [[u8; 8]] = &mut places[usize::from(cycle - self.span.first)..];
            if cycle == self.fetches.first + 2 && self.shows_fetches() {
                let count: u8 = self.fetches.len().min(self.span.last + 1 - cycle);
                self.draw_fetched(&mut places[..count.into()]);
                cycle += count;
            } else {
                let cell: Cell = self.cell(cycle);
                put(&mut places[0], self.planes(cell), cell.attributes);
                cycle += 1;
            }
        }
    }

    /// Draws the cells that the span itself fetches, which is most of a picture, with a loop for each common mode.
    fn draw_fetched(&self, places: &mut [[u8; 8]]) {
        match self.sequencer.mode {
            Mode::TEXT => self.draw_fetched_in(Mode::TEXT, places),
            Mode::MULTICOLOUR_TEXT => self.draw_fetched_in(Mode::MULTICOLOUR_TEXT, places),
            Mode::MULTICOLOUR_BITMAP => self.draw_fetched_in(Mode::MULTICOLOUR_BITMAP, places),
            mode => self.draw_fetched_in(mode, places),
        }
    }

    #[inline(always)]
    fn draw_fetched_in(&self, mode: Mode, places: &mut [[u8; 8]]) {
        let columns = self.display.attributes.iter().skip(self.display.column.into());
        for ((place, &attributes), counter) in places.iter_mut().zip(columns).zip(self.display.counter..) {
            let bits: u8 =
                self.memory.read(self.display.graphics_address(self.registers, mode, counter, attributes.code));
            *place = planes(Cell { bits, attributes }, mode).first_inks(mode.inks(attributes)).to_le_bytes();
        }
    }

    /// Whether each of `count` pixels of the span, at most 56 from `start` on, is foreground; the first is the top bit.
    pub(super) fn foreground(&self, start: usize, count: u32) -> u64 {
        let x_scroll: u8 = self.sequencer.x_scroll;
        let unscrolled: usize = start - usize::from(x_scroll);
        let first = (unscrolled / 8) as LineCycle;
        let offset: u32 = unscrolled as u32 % 8;
        let cells = (offset + count).div_ceil(8) as u8;
        if self.shows_fetches() && first >= self.fetches.first + 2 && first + cells <= self.fetches.last + 3 {
            return self.fetched_foreground(first - 2 - self.fetches.first, cells) << offset;
        }
        let mut bits: u64 = 0;
        for index in 0..cells {
            let cycle: LineCycle = first + index;
            let high: u64 = match cycle < self.span.first {
                true => self.leftover().high >> (8 - x_scroll) & 0xff << 56,
                false => self.planes(self.cell(cycle)).high,
            };
            bits |= high >> (8 * index);
        }
        bits << offset
    }

    /// The same for `count` whole cells of those that the span itself fetches, after the first `skipped`.
    #[inline(always)]
    fn fetched_foreground(&self, skipped: u8, count: u8) -> u64 {
        let mode: Mode = self.sequencer.mode;
        let mut bits: u64 = 0;
        for index in 0..count {
            let attributes: Attributes =
                self.display.attributes[usize::from(self.display.column + skipped + index).min(COLUMNS - 1)];
            let counter: u16 = self.display.counter + u16::from(skipped + index);
            let byte: u8 =
                self.memory.read(self.display.graphics_address(self.registers, mode, counter, attributes.code));
            bits =
                bits << 8 | u64::from(if mode.has_pairs(attributes) { byte & 0xaa | (byte & 0xaa) >> 1 } else { byte });
        }
        bits.unbounded_shl(64 - 8 * u32::from(count))
    }

    /// Whether the cells that the span fetches come from the video matrix, and reach the sequencer.
    #[inline(always)]
    fn shows_fetches(&self) -> bool {
        !self.is_blanked && !self.display.idle && self.fetches.len() > 0
    }

    #[inline(always)]
    pub(super) fn sequencer_at_end(&self) -> Sequencer {
        if self.span.last == MIDDLE.last || self.span.last < GRAPHICS_FETCHES.first {
            let blank: Cell = self.cell(self.span.last).blank();
            return Sequencer { queue: [blank; 2], shifter: blank, dot: 0, ..*self.sequencer };
        }
        let cell: Cell = self.cell(self.span.last);
        let shown: u32 = 8 - u32::from(self.sequencer.x_scroll);
        Sequencer {
            queue: [self.cell(self.span.last + 1), self.cell(self.span.last + 2)],
            shifter: Cell { bits: cell.bits.unbounded_shl(shown), ..cell },
            dot: self.planes(cell).skip(shown - 1).first_dot(),
            mid_pair: shown & 1 != 0,
            ..*self.sequencer
        }
    }
}

#[inline(always)]
fn planes(cell: Cell, mode: Mode) -> Planes {
    let bits = u64::from(cell.bits) << 56;
    if mode.has_pairs(cell.attributes) { Planes::of_pairs(bits, 1) } else { Planes { high: bits, low: bits } }
}
