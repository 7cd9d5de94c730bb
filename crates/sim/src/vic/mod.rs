//! The VIC-II, after Christian Bauer's article and measurements of the five chips in [`Model`].
//!
//! The chip runs behind the CPU, by at most the current line. `schedule` predicts the next cycle in which it may
//! stall or interrupt the CPU; it catches up then, and when the CPU touches it or the graphics that it shows. `step`
//! is the plain chip, a cycle and a pixel at a time. `span` does the same to many cycles at once.
//!
//! Times called `end` count the cycles that have begun: the CPU's access in cycle `now` comes at `end = now + 1`.
//!
//! # An example of catching up
//!
//! Take a PAL line that is no bad line and has no sprites, and count its cycles from 1 to 63. The program switches fonts
//! by a store to `$D018` in cycle 30.
//!
//! 1. Every line may raise an interrupt or begin a bad line, so its first cycle is an event. The bus calls
//!    [`Vic::catch_up`], and the chip finishes the line before and runs cycle 1. [`Vic::next_event`] then finds no
//!    request for the bus in this line, and names the first cycle of the next.
//! 2. The CPU runs cycles 2 to 29 and the chip does nothing. Nobody can tell, because whatever could see or change
//!    the chip's work makes it catch up first, be that a register, the open bus or a write to the font on show.
//! 3. The store is such an access. The chip makes up the cycles that it has missed, with the old font, in two spans:
//!    one for the left margin and one for the middle of the line. Only then does the register change.
//! 4. The rest of the line waits for the next event, and is drawn then, with the new font.
//!
//! A store to a colour register is cheaper still: the painter only notes its cycle, and the chip stays behind.
//!
//! Had it been a bad line, step 1 would have named cycle 12, in which BA goes low. The first read from then on waits
//! in `Bus::wait`, which lets the chip run ahead to the end of its fetches and adds the difference to the CPU's clock.

mod border;
mod display;
mod drawn;
mod graphics;
mod interrupts;
mod lanes;
mod memory;
mod painter;
mod port;
mod registers;
mod schedule;
mod span;
mod sprite_dma;
mod sprite_pixels;
mod state;
mod step;
mod timing;

use std::num::NonZero;
use std::sync::Arc;

use crate::{Address, Cycle, FrameBuffer};
use border::Border;
use display::Display;
pub use drawn::DrawnSprite;
use drawn::SpriteLog;
use graphics::Sequencer;
use interrupts::{Clearing, Collisions, Interrupts, LightPen};
pub(crate) use memory::VideoMemory;
use painter::Painter;
pub(crate) use registers::Register;
use registers::Registers;
use sprite_dma::SpriteDma;
use sprite_pixels::SpritePixels;
pub use state::{SpriteState, VicState};
use timing::LineCycle;
pub use timing::Model;

#[derive(Clone, Debug)]
pub(crate) struct Vic {
    model: Model,
    /// The time of the current line's first cycle.
    line_start: Cycle,
    line: u16,
    /// The last cycle of the line that has run; 0 only at power-on.
    cycle: LineCycle,
    /// The raster counter, which differs from `line` in the first cycle of a frame.
    raster: u16,
    /// The next cycle may still feel a register access.
    is_unsettled: bool,
    /// Every cycle is a step and an event, as a yardstick for spans and the schedule.
    pub(crate) is_plain: bool,
    /// For how many cycles BA has been low, counted until the chip owns the bus.
    bus_requested_for: u8,
    /// The bank that the next cycle sees, on the way from one to another.
    passing_bank: Option<Address>,
    registers: Registers,
    display: Display,
    sequencer: Sequencer,
    border: Border,
    sprite_dma: SpriteDma,
    sprites: SpritePixels,
    collisions: Collisions,
    clearing: Clearing,
    interrupts: Interrupts,
    light_pen: LightPen,
    painter: Painter,
    /// Kept only on request.
    sprite_log: Option<Box<SpriteLog>>,
}

impl Vic {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            line_start: 0,
            line: model.power_on_line(),
            cycle: 0,
            raster: model.power_on_line(),
            is_unsettled: true,
            is_plain: false,
            bus_requested_for: 0,
            passing_bank: None,
            registers: Registers::default(),
            display: Display::default(),
            sequencer: Sequencer::default(),
            border: Border::default(),
            sprite_dma: SpriteDma::default(),
            sprites: SpritePixels::default(),
            collisions: Collisions::default(),
            clearing: Clearing::default(),
            interrupts: Interrupts::default(),
            light_pen: LightPen::default(),
            painter: Painter::default(),
            sprite_log: None,
        }
    }

    pub(crate) fn model(&self) -> Model {
        self.model
    }

    /// How many cycles have run.
    fn end(&self) -> Cycle {
        self.line_start + Cycle::from(self.cycle)
    }

    /// Runs until `end` cycles have begun.
    #[inline(never)]
    pub(crate) fn catch_up(&mut self, end: Cycle, memory: &VideoMemory) {
        while self.end() < end {
            if self.cycle == self.model.cycles_per_line() {
                if self.sprite_log.is_some() {
                    self.log_line(memory);
                }
                self.next_line();
            }
            self.advance((end - self.line_start).min(self.model.cycles_per_line().into()) as LineCycle, memory);
        }
    }

    /// Makes the next cycle a plain step, and an event.
    fn unsettle(&mut self) {
        self.is_unsettled = true;
    }

    fn next_line(&mut self) {
        self.line_start = self.end();
        self.line = if self.line + 1 == self.model.lines() { 0 } else { self.line + 1 };
        self.cycle = 0;
        self.painter.next_line(self.model, self.line, self.line_start);
    }

    pub(crate) fn is_interrupting(&self) -> bool {
        self.interrupts.is_asserted()
    }

    /// The last complete picture, unless it was not drawn.
    pub(crate) fn frame(&self) -> Option<&Arc<FrameBuffer>> {
        self.painter.finished()
    }

    /// The last complete picture, with the lines that the beam has drawn since.
    pub(crate) fn screen(&self) -> Option<FrameBuffer> {
        self.painter.screen()
    }

    /// Leaves out the pictures that a later one replaces before cycle `first_look`.
    pub(crate) fn draw_frames_from(&mut self, first_look: Cycle) {
        self.painter.first_look = first_look;
        if first_look > self.end() + 2 * self.model.cycles_per_frame() {
            self.painter.discard_pictures();
        }
    }

    /// A copy that has caught up, for looking at without disturbing this one.
    pub(crate) fn preview(&self, end: Cycle, memory: &VideoMemory) -> Self {
        let mut copy: Self = self.clone();
        copy.draw_frames_from(crate::NEVER);
        copy.catch_up(end, memory);
        copy
    }
}

/// The numbers of the sprites in a mask, from the lowest.
#[inline(always)]
fn sprites_in(mask: u8) -> impl Iterator<Item = usize> {
    let mut left = u32::from(mask);
    std::iter::from_fn(move || {
        let sprite: u32 = NonZero::new(left)?.trailing_zeros();
        left &= left - 1;
        Some(sprite as usize & 7)
    })
}

/// The mask of the sprites that pass a test.
#[inline]
fn sprites_where(test: impl Fn(usize) -> bool) -> u8 {
    (0..8).fold(0, |mask, sprite| mask | u8::from(test(sprite)) << sprite)
}
