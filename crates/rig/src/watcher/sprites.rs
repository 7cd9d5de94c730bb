//! Sprites that are moved too late for the beam, and so are missing from a frame or torn.
//!
//! A game also sets its sprites for the next frame when their lines have gone by. So a multiplexer's move counts only
//! if it is by a sprite's whole height, and the sprite is used for something else before the beam comes round again.
//! A small step counts only if it is up and across the beam, which then meets the sprite on neither line.
//!
//! A move sideways under the beam counts only if it is the sprite's one move in its frame, frame after frame, and is
//! wide enough to be seen. Effects that bend a sprite, and multiplexers, make several.

use std::ops::RangeInclusive;

use rasterline_object::Address;
use rasterline_sim::{Cycle, Model, View};

use super::raster::{next_start_of, vic_register};
use super::{Goal, Watcher};
use crate::doubt::Doubt;
use crate::words::Check;

const X_HIGH_BITS: u8 = 0x10;
const CONTROL: u8 = 0x11;
const ENABLE: u8 = 0x15;
const EXPAND_Y: u8 = 0x17;
const HEIGHT: u8 = 21;
/// A sprite above this is hidden by the border, which is how games put one aside.
const FIRST_VISIBLE_Y: u8 = 30;
/// A move up the screen is taken to be for the next frame unless it missed its line by less than this.
const NEAR_MISS: u16 = 40;
const LAST_DISPLAY_LINE: u16 = 250;
/// The cycle of a line, counted from 0, by which the chip has compared the sprites' Y with it on every model.
const COMPARED_BY: u8 = 57;
/// It may have done so from this cycle on.
const COMPARED_FROM: u8 = 54;
/// Where at least half of a sprite is between the borders.
const VISIBLE_X: RangeInclusive<u16> = 12..=332;
const VISIBLE_Y: RangeInclusive<u8> = 40..=240;
/// A narrower step is hardly seen as a tear, and a wider one is no movement.
const TEARING_STEPS: RangeInclusive<u8> = 4..=32;
/// The rows at a sprite's top and bottom, which are often blank.
const MARGIN: u16 = 4;
const TEARS_IN_A_HABIT: u8 = 3;
/// A sprite that rests for longer than this many frames is not in motion.
const LONGEST_REST: Cycle = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpriteWatch {
    /// Each sprite's Y, as the program last stored it.
    ys: [Option<u8>; 8],
    late: [Option<LateMove>; 8],
    tracks: [Track; 8],
    /// The store that last lost a sprite outside a handler, and when.
    last_lost: Option<(Address, Cycle)>,
}

/// A sprite's moves sideways.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    x: Option<u8>,
    moved_at: Cycle,
    /// How many moves in a row have torn it.
    tears: u8,
}

/// What a late move did to the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Harm {
    /// One use of a multiplexed sprite is missing.
    Skipped,
    /// It stepped up across the beam, from this line.
    Vanished(u8),
    /// Its lower part was drawn this many pixels aside.
    Torn(u8),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LateMove {
    pub harm: Harm,
    pub sprite: u8,
    pub y: u8,
    pub store: Address,
    pub cycle: Cycle,
    is_in_handler: bool,
}

impl SpriteWatch {
    /// The test has stored to `address`, so the program's last store there no longer tells where the sprite is.
    pub(super) fn forget(&mut self, address: Address) {
        if let Some(register @ ..=0x0F) = vic_register(address) {
            let index = usize::from(register / 2);
            (self.ys[index], self.late[index], self.tracks[index]) = (None, None, Track::default());
        }
    }
}

fn has_bit(register: u8, sprite: u8, view: &impl View) -> bool {
    view.vic_register(register) >> sprite & 1 != 0
}

/// Whether the sprite and the screen are on, and the one is well within the other.
fn is_in_sight(sprite: u8, view: &impl View) -> bool {
    let x = u16::from_le_bytes([view.vic_register(2 * sprite), has_bit(X_HIGH_BITS, sprite, view).into()]);
    let is_on: bool = has_bit(ENABLE, sprite, view) && view.vic_register(CONTROL) & 0x10 != 0;
    is_on && VISIBLE_X.contains(&x) && VISIBLE_Y.contains(&view.vic_register(2 * sprite + 1))
}

impl Watcher {
    /// A test's call comes wherever the beam happens to be.
    fn is_timed(&self) -> bool {
        self.stack.is_in_interrupt() || self.progress.goal != Goal::Return
    }

    /// The store in progress, as the cause of `harm`.
    fn late_move(&mut self, harm: Harm, sprite: u8, y: u8, cycle: Cycle) -> LateMove {
        let store: Address = self.history.newest().registers.pc;
        LateMove { harm, sprite, y, store, cycle, is_in_handler: self.stack.is_in_interrupt() }
    }

    pub(super) fn follow_sideways_move(&mut self, sprite: u8, now: Cycle, model: Model, view: &impl View) {
        let (x, y): (u8, u8) = (view.vic_register(2 * sprite), view.vic_register(2 * sprite + 1));
        let is_timed: bool = self.is_timed();
        let track: &mut Track = &mut self.sprites.tracks[usize::from(sprite)];
        let Some(old) = track.x.replace(x).filter(|&old| old != x) else { return };
        let step: u8 = x.wrapping_sub(old).min(old.wrapping_sub(x));
        let (rest, frame): (Cycle, Cycle) =
            (now.saturating_sub(std::mem::replace(&mut track.moved_at, now)), model.cycles_per_frame());
        let height = u16::from(HEIGHT) << u8::from(has_bit(EXPAND_Y, sprite, view));
        let is_torn: bool = is_timed
            && TEARING_STEPS.contains(&step)
            && (frame * 3 / 4..frame * LONGEST_REST).contains(&rest)
            && (u16::from(y) + MARGIN..=u16::from(y) + height - MARGIN).contains(&model.beam(now).0)
            && is_in_sight(sprite, view);
        track.tears = if is_torn { track.tears.saturating_add(1) } else { 0 };
        if track.tears == TEARS_IN_A_HABIT {
            let late: LateMove = self.late_move(Harm::Torn(step), sprite, y, now);
            self.warn(Check::LateSprite, late.store, |_| Doubt::LateSprite(late));
        }
    }

    /// Follows a store that has moved a sprite from `old` to `y`, by less than its height, or not at all.
    fn follow_step_of_sprite(&mut self, sprite: u8, [old, y]: [u8; 2], now: Cycle, model: Model, view: &impl View) {
        let index = usize::from(sprite);
        // The sprite's next store shows that it is in motion, and was neither put right in time nor put away.
        let frame: Cycle = model.cycles_per_frame();
        let is_due = |late: &mut LateMove| late.harm != Harm::Skipped && (y != old || now >= late.cycle + frame / 2);
        if let Some(late) = self.sprites.late[index].take_if(is_due) {
            let is_in_motion: bool = (frame / 2..frame * LONGEST_REST).contains(&now.saturating_sub(late.cycle));
            if is_in_motion && is_in_sight(sprite, view) {
                self.warn(Check::LateSprite, late.store, |_| Doubt::LateSprite(late));
            }
        }
        let crosses_beam: bool =
            ((u16::from(y), COMPARED_BY)..(u16::from(old), COMPARED_FROM)).contains(&model.beam(now));
        if crosses_beam && self.is_timed() && is_in_sight(sprite, view) && self.sprites.late[index].is_none() {
            self.sprites.late[index] = Some(self.late_move(Harm::Vanished(old), sprite, y, now));
        }
    }

    pub(super) fn follow_sprite_move(&mut self, sprite: u8, now: Cycle, model: Model, view: &impl View) {
        let (index, y): (usize, u8) = (sprite.into(), view.vic_register(2 * sprite + 1));
        let Some(old) = self.sprites.ys[index].replace(y) else { return };
        if old.abs_diff(y) < HEIGHT {
            return self.follow_step_of_sprite(sprite, [old, y], now, model, view);
        }
        self.sprites.tracks[index].tears = 0;
        if let Some(late) = self.sprites.late[index].take()
            && late.harm == Harm::Skipped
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
        let is_for_this_frame: bool = y >= FIRST_VISIBLE_Y && (y > old || beam.0 < u16::from(y) + NEAR_MISS);
        let is_late: bool = is_for_this_frame && beam >= (y.into(), COMPARED_BY) && beam.0 <= LAST_DISPLAY_LINE;
        if is_late && self.is_timed() && has_bit(ENABLE, sprite, view) {
            self.sprites.late[index] = Some(self.late_move(Harm::Skipped, sprite, y, now));
        }
    }
}
