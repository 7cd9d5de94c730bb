//! The sprites' pixels and collisions in a span, as bit masks.

use super::Span;
use super::graphics::Strip;
use super::planes::{Planes, choose, doubled, first_bytes};
use crate::vic::interrupts::Collisions;
use crate::vic::sprite_pixels::{Shifter, SpritePixels};
use crate::vic::sprites_in;
use crate::vic::timing::{LineCycle, Model};

/// The part of a sprite's row that lies in the span.
#[derive(Clone, Copy, Default)]
struct Row {
    /// The first pixel's place in the line.
    start: usize,
    planes: Planes,
    opaque: u64,
}

impl Row {
    /// The opaque pixels of `other`, lined up with this row's.
    #[inline]
    fn align(&self, other: &Self) -> u64 {
        let distance = self.start.abs_diff(other.start) as u32;
        if other.start >= self.start {
            other.opaque.unbounded_shr(distance)
        } else {
            other.opaque.unbounded_shl(distance)
        }
    }
}

/// A sprite, even an expanded one, has passed by the end of this many cycles, counted from the one in which it starts.
const PASSING_CYCLES: LineCycle = 8;

/// The sprites that have pixels to put out in a span.
#[inline(always)]
pub(super) fn moving_in(sprites: &SpritePixels, span: Span) -> u8 {
    sprites.shifting | sprites.armed & sprites.start_cycles.between(span.first, span.last)
}

/// Shifts the sprites through a span, draws them if there are `inks`, and finds the collisions that are not `known`.
#[inline(never)]
pub(super) fn put_out(
    sprites: &mut SpritePixels,
    model: Model,
    strip: &Strip,
    mut inks: Option<&mut [u8]>,
    known: Collisions,
) -> Collisions {
    let mut moving: u8 = moving_in(sprites, strip.span);
    if inks.is_none() && (moving & !known.sprites == 0 || moving.is_power_of_two()) {
        // Nothing can tell what a sprite shows that has no new collision to make. One that ends in the span is spent.
        let ending: u8 = sprites.start_cycles.between(strip.span.first, strip.span.last + 1 - PASSING_CYCLES);
        let unseen: u8 = moving & known.graphics & ending & !sprites.shifting;
        sprites_in(unseen).for_each(|sprite| sprites.shifters[sprite] = Shifter::default());
        moving &= !unseen;
        if moving == 0 {
            return Collisions::default();
        }
    }
    let mut rows: [Row; 8] = [Row::default(); 8];
    let mut present: u8 = 0;
    for sprite in sprites_in(moving) {
        if let Some(row) = shift_out(sprites, sprite, model, strip.span.pixels()) {
            rows[sprite] = row;
            present |= 1 << sprite;
        }
    }
    let mut found = Collisions::default();
    let compares_sprites: bool = inks.is_some() || present & !known.sprites != 0;
    for sprite in sprites_in(present) {
        let row: &Row = &rows[sprite];
        let bit: u8 = 1 << sprite;
        let mut visible: u64 = row.opaque;
        for in_front in sprites_in(if compares_sprites { present & (bit - 1) } else { 0 }) {
            let overlap: u64 = row.opaque & row.align(&rows[in_front]);
            found.sprites |= if overlap != 0 { bit | 1 << in_front } else { 0 };
            visible &= !overlap;
        }
        let is_behind: bool = inks.is_some() && sprites.behind & bit != 0;
        if is_behind || known.graphics & bit == 0 {
            let foreground: u64 = strip.foreground(row.start, 64 - row.opaque.trailing_zeros());
            found.graphics |= if row.opaque & foreground != 0 { bit } else { 0 };
            visible &= if is_behind { !foreground } else { u64::MAX };
        }
        if let Some(inks) = &mut inks {
            draw(sprite, row.planes, visible, &mut inks[row.start..]);
        }
    }
    found
}

/// Moves one sprite's shifter on to the end of `pixels`, and returns what it shows there.
#[inline]
fn shift_out(sprites: &mut SpritePixels, sprite: usize, model: Model, pixels: std::ops::Range<usize>) -> Option<Row> {
    let bit: u8 = 1 << sprite;
    let shifter: &mut Shifter = &mut sprites.shifters[sprite];
    let mut start: usize = pixels.start;
    if sprites.shifting & bit == 0 {
        start = model.pixel_at_x(sprites.x[sprite]);
        shifter.restart();
    }
    let multicolour: bool = sprites.multicolour & bit != 0;
    let expanded: bool = sprites.expanded & bit != 0;
    let planes: Planes = shifter.planes(multicolour, expanded);
    let count = (pixels.end - start) as u32;
    if count > 56 {
        *shifter = Shifter::default();
    } else {
        shifter.skip(count, multicolour, expanded);
        shifter.dot = planes.skip(count - 1).first_dot();
    }
    sprites.shifting = sprites.shifting & !bit | if shifter.is_spent() { 0 } else { bit };
    let opaque: u64 = (planes.high | planes.low) & !u64::MAX.unbounded_shr(count);
    (opaque != 0).then_some(Row { start, planes, opaque })
}

fn draw(sprite: usize, mut planes: Planes, mut visible: u64, inks: &mut [u8]) {
    for place in inks.as_chunks_mut::<8>().0 {
        if visible == 0 {
            break;
        }
        let own: u64 = planes.first_inks(SpritePixels::inks(sprite));
        *place = choose(first_bytes(visible), own, u64::from_le_bytes(*place)).to_le_bytes();
        (planes, visible) = (planes.skip(8), visible << 8);
    }
}

impl Shifter {
    /// Every dot still to come.
    #[inline]
    fn planes(&self, multicolour: bool, expanded: bool) -> Planes {
        let width: u32 = 1 + u32::from(expanded);
        let rest_of_pair = u32::from(multicolour && self.mid_pair);
        let bits: u32 = self.bits << rest_of_pair;
        let pixels: u64 = if expanded { doubled(bits) } else { u64::from(bits) << 32 };
        let planes: Planes =
            if multicolour { Planes::of_pairs(pixels, width) } else { Planes { high: pixels, low: 0 } };
        planes.after(u32::from(self.mid_stretch) + rest_of_pair * width, self.dot)
    }

    /// Does what `count` pixels do to everything but `dot`.
    #[inline]
    fn skip(&mut self, count: u32, multicolour: bool, expanded: bool) {
        let shifts: u32 = if expanded { (count + u32::from(!self.mid_stretch)) / 2 } else { count };
        self.bits = self.bits.unbounded_shl(shifts);
        self.mid_pair ^= multicolour && shifts & 1 != 0;
        self.mid_stretch ^= expanded && count & 1 != 0;
    }
}
