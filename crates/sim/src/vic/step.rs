//! The plain VIC-II: one cycle, and one pixel, at a time.

use super::Vic;
use super::border::Edges;
use super::graphics::{Cell, Mode, Pixel};
use super::interrupts::{Clearing, Collisions};
use super::memory::VideoMemory;
use super::painter::{Ink, first_pixel};
use super::sprite_pixels::SpritePixels;
use super::timing::{
    ADVANCE_ROW_COUNTER, ADVANCE_SPRITE_ROW, BUS_WARNING, FIRST_GRAPHICS_FETCH, FIRST_MATRIX_FETCH,
    LAST_GRAPHICS_FETCH, LAST_MATRIX_FETCH, LOAD_VIDEO_COUNTER, LineCycle, SPRITE_SLOTS, TOGGLE_SPRITE_EXPANSION,
};

impl Vic {
    /// Runs the next cycle of the line, up to the moment of the CPU's access.
    #[inline(never)]
    pub(super) fn step(&mut self, memory: &VideoMemory) {
        self.cycle += 1;
        self.is_unsettled = self.is_plain;
        let cycle: LineCycle = self.cycle;
        let memory: &VideoMemory = &self.passing_bank.take().map_or(*memory, |bank| memory.in_bank(bank));
        let cell: Option<Cell> = (FIRST_GRAPHICS_FETCH..=LAST_GRAPHICS_FETCH)
            .contains(&cycle)
            .then(|| self.display.fetch_graphics(self.model, self.raster, &self.registers, memory));
        self.put_out_pixels();
        self.queue_cell(cell);

        if cycle <= 2 {
            self.count_raster(cycle);
        }
        self.compare_raster();
        if cycle == 1 {
            self.border.vertical = self.border.next_vertical;
        }
        self.step_counters(cycle);
        self.step_bus(cycle, memory);

        if self.light_pen.fell {
            self.light_pen.trigger(self.model, self.raster, cycle, &mut self.interrupts);
        }
        self.display.previous_mode = self.registers.mode();
    }

    fn queue_cell(&mut self, cell: Option<Cell>) {
        let cell: Option<Cell> = cell.filter(|_| !self.border.vertical);
        if cell.is_some() {
            self.sequencer.x_scroll = self.registers.x_scroll();
        }
        self.sequencer.push(cell);
    }

    /// The counter moves in a line's first cycle, but returns to 0 only in the second.
    pub(super) fn count_raster(&mut self, cycle: LineCycle) {
        if cycle == 1 && self.line != 0 {
            self.display.end_line(self.raster, &self.registers);
            self.raster = self.line;
        } else if cycle == 2 && self.line == 0 {
            self.raster = 0;
            self.display.start_frame();
            self.light_pen.start_frame(self.model, &mut self.interrupts);
        }
    }

    /// The comparisons with the raster counter, which the chip makes in every cycle.
    pub(super) fn compare_raster(&mut self) {
        self.interrupts.compare_raster(self.raster == self.registers.raster_compare());
        self.border.compare_line(self.raster, &self.registers);
        self.display.check_bad_line(self.raster, &self.registers);
    }

    fn step_counters(&mut self, cycle: LineCycle) {
        let sprite_start: LineCycle = self.model.sprite_start();
        if cycle == sprite_start || cycle == sprite_start + 1 {
            self.sprite_dma.start(self.registers.sprites_starting_on(self.raster));
        }
        if cycle == self.model.sprite_display_check() {
            self.sprite_dma.begin_fetches(self.registers.sprites_starting_on(self.raster));
        }
        match cycle {
            LOAD_VIDEO_COUNTER => self.display.load_counter(),
            ADVANCE_SPRITE_ROW => self.sprite_dma.advance_rows(),
            TOGGLE_SPRITE_EXPANSION => self.sprite_dma.toggle_expansion(&self.registers),
            ADVANCE_ROW_COUNTER => self.display.advance_row(),
            _ => {}
        }
    }

    /// Requests the bus, and makes the fetches that need the CPU's half of the cycle.
    fn step_bus(&mut self, cycle: LineCycle, memory: &VideoMemory) {
        let requested: bool = self.bus_requests(self.sprite_dma.fetching).contains(cycle);
        self.bus_requested_for = if requested { (self.bus_requested_for + 1).min(BUS_WARNING + 1) } else { 0 };
        let owns_bus: bool = self.bus_requested_for > BUS_WARNING;
        if requested && !owns_bus {
            // A request that a register write began may be too late for its fetches, which only a step can tell.
            self.unsettle();
        }
        if self.display.bad_line && (FIRST_MATRIX_FETCH..=LAST_MATRIX_FETCH).contains(&cycle) {
            self.display.fetch_attributes(&self.registers, memory, owns_bus);
        }
        let slot: u8 = self.model.sprite_slot(cycle);
        match (usize::from(slot / 2), slot % 2) {
            (8.., _) => {}
            (sprite, 0) => self.sprite_dma.fetch_first(sprite, &self.registers, memory, owns_bus),
            (sprite, _) => self.sprite_dma.fetch_second(sprite, memory),
        }
    }

    fn put_out_pixels(&mut self) {
        let edges = Edges::of(&self.registers);
        let border_before: bool = self.border.main;
        if self.cycle == edges.left {
            self.border.reach_left_edge(self.raster, &self.registers);
        }
        self.border.main |= self.cycle == edges.right;

        let mode: Mode = self.registers.mode();
        let previous_slot: u8 = self.model.sprite_slot(self.cycle).wrapping_sub(1);
        let beam_x: u16 = self.model.beam_x(self.cycle);
        let mut due: u8 = self.sprites.due_at(beam_x);
        let mut found = Collisions::default();
        for index in 0..8 {
            let graphics: Pixel = self.sequencer.pixel(self.model, index, [self.display.previous_mode, mode]);
            if previous_slot < SPRITE_SLOTS {
                self.sprites.follow_fetch(index, previous_slot, &mut self.sprite_dma);
                due = self.sprites.due_at(beam_x);
            }
            self.sprites.follow_registers(self.model, index, &self.registers);
            let opaque: u8 = self.sprites.pixel(index, due);
            let clearing: Clearing = self.clearing;
            if opaque & opaque.wrapping_sub(1) != 0 && index >= clearing.sprites {
                found.sprites |= opaque;
            }
            if graphics.foreground && index >= clearing.graphics {
                found.graphics |= opaque;
            }
            if self.painter.is_drawing() {
                let in_border: bool = if index < edges.delay { border_before } else { self.border.main };
                let ink: Ink = if in_border { Ink::BORDER } else { self.frontmost(graphics, opaque) };
                self.painter.inks[first_pixel(self.cycle) + usize::from(index)] = ink.0;
            }
        }
        self.sprites.follow_coordinates(self.model, &self.registers);
        self.collisions.add(found, &mut self.interrupts);
        if self.clearing.count_down() || self.sequencer.mode != mode {
            self.unsettle();
        }
    }

    /// The lowest sprite wins among sprites, and only then meets the graphics.
    fn frontmost(&self, graphics: Pixel, opaque: u8) -> Ink {
        let sprite = opaque.trailing_zeros() as usize;
        if opaque == 0 || graphics.foreground && self.sprites.behind >> sprite & 1 != 0 {
            return graphics.ink;
        }
        SpritePixels::inks(sprite)[usize::from(self.sprites.shifters[sprite].dot)]
    }
}
