//! What the CPU must know in advance: when the chip may stall or interrupt it, and which memory it shows.

use super::Vic;
use super::display::Display;
use super::graphics::Mode;
use super::timing::{BAD_LINE_REQUEST, Cycles, LAST_MATRIX_FETCH, LineCycle};
use crate::{Address, Cycle};

impl Vic {
    /// The cycles of this line in which BA is low, if `sprites` are fetched.
    #[inline(always)]
    pub(super) fn bus_requests(&self, sprites: u8) -> Cycles {
        let bad_line: Cycles =
            if self.display.bad_line { Cycles::between(BAD_LINE_REQUEST, LAST_MATRIX_FETCH) } else { Cycles::NONE };
        bad_line.union(Cycles::of_sprites(self.model, sprites))
    }

    /// Whether a read by the CPU must wait in the cycle that has just run.
    pub(crate) fn is_stalling(&self) -> bool {
        self.bus_requested_for > 0
    }

    /// The first cycle to come in which the chip may stall or interrupt the CPU, if no register is touched.
    pub(crate) fn next_event(&self) -> Cycle {
        let mut sprites: u8 = self.sprite_dma.fetching;
        if self.cycle <= self.model.sprite_start() {
            sprites |= self.registers.sprites_starting_on(self.raster);
        }
        self.time_of(self.bus_requests(sprites).first_after(self.cycle).min(self.next_check()))
    }

    /// During a stall, the first cycle in which it may be over or an interrupt may come.
    pub(crate) fn next_event_in_stall(&self) -> Cycle {
        // Sprites may finish in mid-line, so the requests for them are known only once a bad line is over.
        let is_bad_line: bool = (BAD_LINE_REQUEST..=LAST_MATRIX_FETCH).contains(&self.cycle);
        let requests: Cycles = self.bus_requests(if is_bad_line { 0 } else { self.sprite_dma.fetching });
        self.time_of((self.cycle + requests.run_from(self.cycle)).min(self.next_check()))
    }

    /// The same for a read at `due`, before the chip has caught up, which then takes one span less. It is `due` itself
    /// unless a stall is certain.
    #[inline]
    pub(crate) fn earliest_read(&self, due: Cycle) -> Cycle {
        let last: LineCycle = self.next_check();
        if due >= self.time_of(last) {
            return due;
        }
        let cycle = (due + 1 - self.line_start) as LineCycle;
        let requests: Cycles = self.bus_requests(self.sprite_dma.surely_fetching());
        self.time_of((cycle + requests.run_from(cycle)).min(last))
    }

    /// The first cycle to come that may raise an interrupt or begin a bad line. The next line always may.
    fn next_check(&self) -> LineCycle {
        if self.is_unsettled || self.raster != self.line {
            return self.cycle + 1;
        }
        let next_line: LineCycle = self.model.cycles_per_line() + 1;
        let awaited: u8 = self.interrupts.mask & self.collisions.empty_sources();
        if awaited == 0 || self.interrupts.is_asserted() {
            next_line
        } else if !self.sprites.has_coordinates {
            self.cycle + 1
        } else {
            self.next_sprite_pixel(0xff).min(next_line)
        }
    }

    /// The first cycle to come in which a sprite goes on or one of `sprites` may start; else past the line's end.
    #[inline]
    pub(super) fn next_sprite_pixel(&self, sprites: u8) -> LineCycle {
        if self.sprites.shifting != 0 {
            return self.cycle + 1;
        }
        let shown: u8 = sprites & (self.sprites.armed | self.sprite_dma.displayed | self.sprite_dma.fetching);
        if shown == 0 {
            return LineCycle::MAX;
        }
        super::sprites_in(shown)
            .map(|sprite| self.model.cycles_at_x(self.sprites.x[sprite]))
            .fold(Cycles::NONE, Cycles::union)
            .first_after(self.cycle)
    }

    fn time_of(&self, cycle: LineCycle) -> Cycle {
        self.line_start + Cycle::from(cycle) - 1
    }

    /// The addresses in the bank that the chip may read while the CPU runs. It reads the video matrix, colour RAM
    /// and sprites only during stalls, when it has always caught up.
    pub(crate) fn graphics_memory(&self) -> std::ops::Range<Address> {
        if self.registers.mode().has(Mode::BITMAP) {
            self.registers.bitmap_base()..self.registers.bitmap_base() + 0x2000
        } else {
            self.registers.font_base()..self.registers.font_base() + 0x800
        }
    }

    /// Whether the chip must catch up before the CPU writes to `address` of the bank.
    pub(crate) fn watches(&self, address: Address) -> bool {
        self.graphics_memory().contains(&address) || Display::is_idle_address(address)
    }
}
