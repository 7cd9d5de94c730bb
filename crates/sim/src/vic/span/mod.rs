//! The fast VIC-II: many cycles at once, while no register and no watched memory changes.
//!
//! A span lies within one of the line's three parts. The middle has the graphics; the margins on either side have
//! the sprites' fetches. Whatever a span cannot do is left to `step`, which works on the same state: the cycle after
//! a register access, a late request for the bus, and sprites that show during the sprites' fetches.

mod graphics;
mod planes;
mod sprites;

use super::Vic;
use super::border::Edges;
use super::graphics::Attributes;
use super::memory::VideoMemory;
use super::painter::{Ink, first_pixel};
use super::sprite_dma::SpriteDma;
use super::sprite_pixels::SpritePixels;
use super::timing::{
    ADVANCE_ROW_COUNTER, ADVANCE_SPRITE_ROW, BAD_LINE_REQUEST, BUS_WARNING, FIRST_GRAPHICS_FETCH, FIRST_MATRIX_FETCH,
    LAST_GRAPHICS_FETCH, LAST_MATRIX_FETCH, LOAD_VIDEO_COUNTER, LineCycle, SPRITE_SLOTS, TOGGLE_SPRITE_EXPANSION,
};
use graphics::Strip;

/// From the cycle after the last sprite has its row, to the one in which the last graphics leave the shifter.
const MIDDLE: Span = Span { first: BAD_LINE_REQUEST, last: ADVANCE_ROW_COUNTER };
/// The first cycle is always an event, so the left margin goes on after it.
const FIRST_CYCLE: Span = Span { first: 1, last: 1 };
const LEFT_MARGIN: Span = Span { first: 2, last: MIDDLE.first - 1 };
const GRAPHICS_FETCHES: Span = Span { first: FIRST_GRAPHICS_FETCH, last: LAST_GRAPHICS_FETCH };
const MATRIX_FETCHES: Span = Span { first: FIRST_MATRIX_FETCH, last: LAST_MATRIX_FETCH };

/// Consecutive cycles of one line; none if `last` is before `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    first: LineCycle,
    last: LineCycle,
}

impl Span {
    fn contains(self, cycle: LineCycle) -> bool {
        self.first <= cycle && cycle <= self.last
    }

    fn within(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    fn len(self) -> u8 {
        (self.last + 1).saturating_sub(self.first)
    }

    fn pixels(self) -> std::ops::Range<usize> {
        first_pixel(self.first)..first_pixel(self.last + 1)
    }
}

impl Vic {
    /// Runs at least one cycle, and none after `last`.
    #[inline(always)]
    pub(super) fn advance(&mut self, last: LineCycle, memory: &VideoMemory) {
        let first: LineCycle = self.cycle + 1;
        if self.is_unsettled || self.line == 0 && first <= 2 {
            return self.step(memory);
        }
        let is_middle: bool = MIDDLE.contains(first);
        let last_quiet: LineCycle = if is_middle { self.last_quiet_in_middle() } else { self.last_quiet_in_margin() };
        let last: LineCycle = last_quiet.min(if self.sprites.has_coordinates { last } else { first });
        // The commonest spans have copies of their own, in which the compiler knows what each cycle brings.
        match (Span { first, last }) {
            _ if last < first => self.step(memory),
            MIDDLE => self.run_middle(MIDDLE, memory),
            FIRST_CYCLE => self.run_margin(FIRST_CYCLE, memory),
            LEFT_MARGIN => self.run_margin(LEFT_MARGIN, memory),
            span if is_middle => self.run_middle(span, memory),
            span => self.run_margin(span, memory),
        }
    }

    #[inline(always)]
    fn end_span(&mut self, span: Span) {
        self.bus_requested_for = self.bus_requested_after(span);
        self.cycle = span.last;
        self.sprites.follow_coordinates(self.model, &self.registers);
    }

    #[inline(always)]
    fn bus_requested_after(&self, span: Span) -> u8 {
        if self.sprite_dma.fetching == 0 && !self.display.bad_line {
            return 0;
        }
        let run: u8 = self.bus_requests(self.sprite_dma.fetching).run_up_to(span.last);
        if run < span.len() { run } else { self.bus_requested_for + span.len() }.min(BUS_WARNING + 1)
    }

    #[inline]
    fn last_quiet_in_margin(&self) -> LineCycle {
        let before_sprites: LineCycle = self.next_sprite_pixel(self.sprites.in_margins) - 1;
        if self.cycle < MIDDLE.first { before_sprites.min(MIDDLE.first - 1) } else { before_sprites }
    }

    /// The vertical border and the scroll latch must hold still in a span.
    #[inline]
    fn last_quiet_in_middle(&self) -> LineCycle {
        let left_edge: LineCycle = Edges::of(&self.registers).left;
        let will_scroll: bool = self.sequencer.x_scroll != self.registers.x_scroll() && !self.border.vertical;
        if will_scroll && self.cycle < LAST_GRAPHICS_FETCH {
            FIRST_GRAPHICS_FETCH - 1
        } else if self.border.vertical != self.border.next_vertical && self.cycle < left_edge {
            left_edge - 1
        } else {
            MIDDLE.last
        }
    }

    #[inline(always)]
    fn run_margin(&mut self, span: Span, memory: &VideoMemory) {
        if span.first == 1 {
            self.count_raster(1);
            self.compare_raster();
            self.border.vertical = self.border.next_vertical;
        }
        if span.first > MIDDLE.last && span.contains(self.model.sprite_display_check()) {
            self.sprite_dma.begin_fetches(self.registers.sprites_starting_on(self.raster));
        }
        self.fetch_sprites(span, memory);
        if span.first > MIDDLE.last && self.painter.is_drawing() {
            let background: Ink = self.sequencer.mode.inks(self.sequencer.shifter.attributes)[0];
            self.painter.inks[span.pixels()].fill(if self.border.main { Ink::BORDER } else { background }.0);
        }
        self.end_span(span);
    }

    #[inline(always)]
    fn run_middle(&mut self, span: Span, memory: &VideoMemory) {
        if span.contains(LOAD_VIDEO_COUNTER) {
            self.display.load_counter();
        }
        if self.display.bad_line {
            self.fetch_matrix(span, memory);
        }
        self.put_out_span(span, memory);
        if !self.display.idle {
            self.display.advance_columns(span.within(GRAPHICS_FETCHES).len());
        }
        if span.contains(ADVANCE_SPRITE_ROW) {
            self.sprite_dma.advance_rows();
        }
        if span.last >= self.model.sprite_start() {
            self.end_middle(span, memory);
        }
        self.end_span(span);
    }

    /// The last cycles of the middle, in which the sprites of the next line are chosen.
    #[inline(always)]
    fn end_middle(&mut self, span: Span, memory: &VideoMemory) {
        let starting: u8 = self.registers.sprites_starting_on(self.raster);
        if span.first <= self.model.sprite_start() + 1 {
            self.sprite_dma.start(starting);
        }
        if span.contains(TOGGLE_SPRITE_EXPANSION) {
            self.sprite_dma.toggle_expansion(&self.registers);
        }
        if span.contains(ADVANCE_ROW_COUNTER) {
            self.display.advance_row();
        }
        if span.contains(self.model.sprite_display_check()) {
            self.sprite_dma.begin_fetches(starting);
        }
        if span.contains(self.model.first_sprite_fetch()) {
            self.sprite_dma.fetch_first(0, &self.registers, memory, true);
        }
    }

    /// All of a span's c-accesses. Each is for the column after the one that its cycle's g-access takes.
    #[inline(never)]
    fn fetch_matrix(&mut self, span: Span, memory: &VideoMemory) {
        let fetches: Span = span.within(MATRIX_FETCHES);
        let skipped = u8::from(fetches.first >= FIRST_GRAPHICS_FETCH);
        let columns = self.display.attributes.iter_mut().skip(usize::from(self.display.column + skipped));
        let counters = self.display.counter + u16::from(skipped)..;
        for (attributes, counter) in columns.take(fetches.len().into()).zip(counters) {
            *attributes = Attributes::fetch(counter, &self.registers, memory);
        }
    }

    #[inline(always)]
    fn put_out_span(&mut self, span: Span, memory: &VideoMemory) {
        let strip = Strip::new(span, &self.sequencer, &self.display, &self.registers, memory, self.border.vertical);
        let is_drawn: bool = self.painter.is_drawing();
        let is_seen: bool = is_drawn && !(self.border.main && self.border.vertical);
        if is_seen {
            strip.draw(&mut self.painter.inks);
        }
        if self.sprites.armed | self.sprites.shifting != 0 && sprites::moving_in(&self.sprites, span) != 0 {
            let inks: Option<&mut [u8]> = is_seen.then_some(&mut self.painter.inks);
            let found = sprites::put_out(&mut self.sprites, self.model, &strip, inks, self.collisions);
            self.collisions.add(found, &mut self.interrupts);
        }
        let last_fetch: Option<u8> = GRAPHICS_FETCHES.contains(span.last).then(|| strip.fetch(span.last).bits);
        self.sequencer = strip.sequencer_at_end();
        self.display.last_fetch = last_fetch.unwrap_or(self.display.last_fetch);

        let edges = Edges::of(&self.registers);
        let mut covered_from: usize = span.pixels().start;
        for (edge, is_set) in [(edges.left, self.border.main && self.border.vertical), (edges.right, true)] {
            if span.contains(edge) {
                let pixel: usize = first_pixel(edge) + usize::from(edges.delay);
                self.cover_with_border(covered_from..pixel);
                (self.border.main, covered_from) = (is_set, pixel);
            }
        }
        self.cover_with_border(covered_from..span.pixels().end);
    }

    #[inline]
    fn cover_with_border(&mut self, pixels: std::ops::Range<usize>) {
        if self.border.main && self.painter.is_drawing() {
            self.painter.inks[pixels].fill(Ink::BORDER.0);
        }
    }

    /// The sprites' fetches in a margin, where none of them shows. A row reaches its shifter in the slot after.
    #[inline(always)]
    fn fetch_sprites(&mut self, span: Span, memory: &VideoMemory) {
        let first: u8 = self.model.sprite_slot(span.first);
        let last: u8 = first + (span.last - span.first);
        if first <= 1 && 1 <= last {
            self.sprites.armed = self.sprite_dma.displayed;
        }
        let (sprites, dma): (&mut SpritePixels, &mut SpriteDma) = (&mut self.sprites, &mut self.sprite_dma);
        // One sprite may have begun its fetches before the span, and one may end them after it.
        if first > 0 && first <= SPRITE_SLOTS {
            let begun = usize::from((first - 1) / 2);
            if first % 2 == 1 {
                dma.fetch_second(begun, memory);
            }
            if first.is_multiple_of(2) || last > first {
                sprites.load(begun, dma.take_row(begun));
            }
        }
        for sprite in usize::from(first.div_ceil(2))..usize::from(last / 2).min(8) {
            sprites.load(sprite, dma.fetch_row(sprite, &self.registers, memory));
        }
        if last < SPRITE_SLOTS && first <= last & !1 {
            dma.fetch_first(usize::from(last / 2), &self.registers, memory, true);
            if last % 2 == 1 {
                dma.fetch_second(usize::from(last / 2), memory);
            }
        }
        sprites.halted = (last & 1).unbounded_shl(u32::from(last / 2));
    }
}
