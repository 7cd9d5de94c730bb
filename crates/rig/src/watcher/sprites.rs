//! A multiplexed sprite that is moved to a line which the beam has passed, and so is missing from the frame.
//!
//! A game also sets its sprites for the next frame when their lines have gone by. So a move counts only if it is by a
//! sprite's whole height, and the sprite is used for something else before the beam comes round again.

use rasterline_object::Address;
use rasterline_sim::{Cycle, Model, View};

use super::raster::next_start_of;
use super::{Goal, Watcher};
use crate::doubt::Doubt;
use crate::words::Check;

const ENABLE: u8 = 0x15;
const HEIGHT: u8 = 21;
/// A sprite above this is hidden by the border, which is how games put one aside.
const FIRST_VISIBLE_Y: u8 = 30;
/// A move up the screen is taken to be for the next frame unless it missed its line by less than this.
const NEAR_MISS: u16 = 40;
const LAST_DISPLAY_LINE: u16 = 250;
/// The cycle of a line, counted from 0, by which the chip has compared the sprites' Y with it on every model.
const COMPARED_BY: u8 = 57;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpriteWatch {
    /// Each sprite's Y, as the program last stored it.
    ys: [Option<u8>; 8],
    late: [Option<LateMove>; 8],
    /// The store that last lost a sprite outside a handler, and when.
    last_lost: Option<(Address, Cycle)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LateMove {
    pub sprite: u8,
    pub y: u8,
    pub store: Address,
    pub cycle: Cycle,
    is_in_handler: bool,
}

impl Watcher {
    pub(super) fn follow_sprite_move(&mut self, sprite: u8, now: Cycle, model: Model, view: &impl View) {
        let (index, y): (usize, u8) = (sprite.into(), view.vic_register(2 * sprite + 1));
        let Some(old) = self.sprites.ys[index].replace(y).filter(|old| old.abs_diff(y) >= HEIGHT) else { return };
        if let Some(late) = self.sprites.late[index].take()
            && now < next_start_of(late.y.into(), late.cycle, model)
            && now > late.cycle + Cycle::from(model.cycles_per_line())
        {
            // Outside a handler, it may be a new screen that is being set up. A multiplexer does it frame after frame.
            let last: Option<(Address, Cycle)> = self.sprites.last_lost.replace((late.store, late.cycle));
            let frames_since = |cycle: Cycle| model.frames_at(late.cycle).abs_diff(model.frames_at(cycle));
            if late.is_in_handler || last.is_some_and(|(store, cycle)| store == late.store && frames_since(cycle) == 1)
            {
                self.warn(Check::LateSprite, late.store, |_| Doubt::LateSprite(late));
            }
        }
        let beam: (u16, u8) = model.beam(now);
        let is_in_handler: bool = self.stack.is_in_interrupt();
        let is_for_this_frame: bool = y >= FIRST_VISIBLE_Y && (y > old || beam.0 < u16::from(y) + NEAR_MISS);
        let is_late: bool = is_for_this_frame && beam >= (y.into(), COMPARED_BY) && beam.0 <= LAST_DISPLAY_LINE;
        // A test's call comes wherever the beam happens to be.
        let is_timed: bool = is_in_handler || self.progress.goal != Goal::Return;
        if is_late && is_timed && view.vic_register(ENABLE) >> sprite & 1 != 0 {
            let store: Address = self.history.newest().registers.pc;
            self.sprites.late[index] = Some(LateMove { sprite, y, store, cycle: now, is_in_handler });
        }
    }
}
