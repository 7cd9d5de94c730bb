//! The eight sprite shifters: from fetched rows to pixels.

use super::lanes::Lanes;
use super::painter::Ink;
use super::registers::{
    Registers, SPRITE_BEHIND, SPRITE_COLOUR, SPRITE_EXPAND_X, SPRITE_MULTICOLOUR, SPRITE_SHARED_COLOUR,
};
use super::sprite_dma::SpriteDma;
use super::timing::Model;
use super::{sprites_in, sprites_where};

/// Where the beam is when the first sprite's fetch can reach its shifter.
const FIRST_MARGIN_X: u16 = 0x160;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shifter {
    /// The bits still to show, from the top.
    pub(super) bits: u32,
    /// The value on show: 0 is transparent, 2 the sprite's own colour, 1 and 3 the shared ones.
    pub(super) dot: u8,
    /// The next pixel is the second half of an expanded one.
    pub(super) mid_stretch: bool,
    /// The next shift is the second of a multicolour pair.
    pub(super) mid_pair: bool,
}

impl Shifter {
    pub(super) fn is_spent(&self) -> bool {
        self.bits == 0 && self.dot == 0
    }

    pub(super) fn restart(&mut self) {
        self.mid_stretch = false;
        self.mid_pair = false;
    }

    fn advance(&mut self, multicolour: bool, expanded: bool) {
        if !self.mid_stretch {
            if !multicolour {
                self.dot = (self.bits >> 31) as u8 * 2;
            } else if !self.mid_pair {
                self.dot = (self.bits >> 30) as u8;
            }
            self.mid_pair ^= multicolour;
            self.bits <<= 1;
        }
        self.mid_stretch = expanded && !self.mid_stretch;
    }
}

/// The masks have one bit for each sprite. The settings follow their registers by some pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct SpritePixels {
    pub(super) shifters: [Shifter; 8],
    /// Start shifting when the beam reaches their X coordinate.
    pub(super) armed: u8,
    pub(super) shifting: u8,
    /// Frozen while their next row is fetched.
    pub(super) halted: u8,
    pub(super) x: [u16; 8],
    /// The cycle in which the beam reaches each `x`.
    pub(super) start_cycles: Lanes,
    /// Whether `x` is as the registers are. A write to them takes a cycle to arrive.
    pub(super) has_coordinates: bool,
    /// Their X coordinate may lie in the part of the line in which sprites are fetched.
    pub(super) in_margins: u8,
    pub(super) behind: u8,
    pub(super) multicolour: u8,
    pub(super) expanded: u8,
}

impl SpritePixels {
    /// The ink for each value of a sprite's dot.
    pub(super) fn inks(sprite: usize) -> [Ink; 4] {
        let own = Ink::register(SPRITE_COLOUR + sprite as u8);
        [own, Ink::register(SPRITE_SHARED_COLOUR), own, Ink::register(SPRITE_SHARED_COLOUR + 1)]
    }

    /// What the fetches do at pixel `index` of the cycle after fetch slot `slot`.
    pub(super) fn follow_fetch(&mut self, index: u8, slot: u8, dma: &mut SpriteDma) {
        let sprite = usize::from(slot / 2 % 8);
        let bit: u8 = 1 << sprite;
        match (slot & 1, index) {
            (0, 3) => self.halted |= bit,
            (0, 4) if sprite == 0 => self.armed = dma.displayed,
            (1, 2) => self.shifting &= !bit,
            (1, 4) => self.load(sprite, dma.take_row(sprite)),
            (1, 7) => self.halted &= !bit,
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, sprite: usize, row: u32) {
        self.shifters[sprite] = Shifter { bits: row, ..Shifter::default() };
    }

    /// What register writes do at pixel `index` of the cycle after them.
    pub(super) fn follow_registers(&mut self, model: Model, index: u8, registers: &Registers) {
        if index == 6 {
            self.behind = registers[SPRITE_BEHIND];
            self.expanded = registers[SPRITE_EXPAND_X];
        }
        if index == if model.is_c64c() { 6 } else { 7 } {
            for sprite in sprites_in(self.multicolour ^ registers[SPRITE_MULTICOLOUR]) {
                let shifter: &mut Shifter = &mut self.shifters[sprite];
                // The change holds a 6569's dot for a shift. On a C64C it counts as one, within an expanded pixel.
                shifter.mid_pair = !model.is_c64c() || shifter.mid_pair ^ shifter.mid_stretch;
            }
            self.multicolour = registers[SPRITE_MULTICOLOUR];
        }
    }

    /// Ends a cycle.
    #[inline(always)]
    pub(super) fn follow_coordinates(&mut self, model: Model, registers: &Registers) {
        if !self.has_coordinates {
            self.take_coordinates(model, registers);
        }
    }

    #[inline(never)]
    fn take_coordinates(&mut self, model: Model, registers: &Registers) {
        self.has_coordinates = true;
        self.x = std::array::from_fn(|sprite| registers.sprite_x(sprite));
        self.start_cycles = Lanes(u64::from_le_bytes(self.x.map(|x| (model.pixel_at_x(x) / 8) as u8)));
        self.in_margins = sprites_where(|sprite| self.x[sprite] >= FIRST_MARGIN_X);
    }

    /// The armed sprites whose X coordinate is among the eight from `beam_x`.
    pub(super) fn due_at(&self, beam_x: u16) -> u8 {
        if self.armed == 0 {
            return 0;
        }
        self.armed & sprites_where(|sprite| self.x[sprite] & !7 == beam_x)
    }

    /// Puts out pixel `index` of a cycle in which the sprites `due` may start. Returns those that are opaque there.
    pub(super) fn pixel(&mut self, index: u8, due: u8) -> u8 {
        for sprite in sprites_in(due & !self.shifting & !self.halted) {
            if self.x[sprite] as u8 & 7 == index {
                self.shifters[sprite].restart();
                self.shifting |= 1 << sprite;
            }
        }
        let mut opaque: u8 = 0;
        for sprite in sprites_in(self.shifting) {
            let bit: u8 = 1 << sprite;
            let shifter: &mut Shifter = &mut self.shifters[sprite];
            if self.halted & bit == 0 {
                shifter.advance(self.multicolour & bit != 0, self.expanded & bit != 0);
            }
            if shifter.dot != 0 {
                opaque |= bit;
            } else if shifter.is_spent() {
                self.shifting &= !bit;
            }
        }
        opaque
    }
}
