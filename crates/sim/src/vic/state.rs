//! The registers as a test or a report sees them.

use super::Vic;
use super::registers::{
    LAST_COLOUR, SPRITE_BEHIND, SPRITE_COLOUR, SPRITE_ENABLE, SPRITE_EXPAND_X, SPRITE_EXPAND_Y, SPRITE_MULTICOLOUR,
};
use super::sprite_dma::SpriteDma;
use super::{VideoMemory, border::Edges};
use crate::Address;

/// The VIC-II at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VicState {
    /// What the CPU would read at `$D000` to `$D02E`.
    pub registers: [u8; LAST_COLOUR as usize + 1],
    /// The line of the raster interrupt, which cannot be read back.
    pub raster_compare: u16,
    /// The CPU's addresses of the bank, and of the video matrix, font and bitmap in it.
    pub bank: Address,
    pub matrix: Address,
    pub font: Address,
    pub bitmap: Address,
    pub sprites: [SpriteState; 8],
}

/// One sprite's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpriteState {
    pub enabled: bool,
    /// All nine bits.
    pub x: u16,
    pub y: u8,
    pub colour: u8,
    pub multicolour: bool,
    pub expand_x: bool,
    pub expand_y: bool,
    pub behind_graphics: bool,
    pub pointer: u8,
    /// How many of its 24 or 48 columns lie between the side borders; 0 when it is not enabled.
    pub visible_width: u8,
}

impl Vic {
    pub(crate) fn state(&self, memory: &VideoMemory) -> VicState {
        VicState {
            registers: std::array::from_fn(|register| self.peek(register as u8)),
            raster_compare: self.registers.raster_compare(),
            bank: memory.bank,
            matrix: memory.bank | self.registers.matrix_base(),
            font: memory.bank | self.registers.font_base(),
            bitmap: memory.bank | self.registers.bitmap_base(),
            sprites: std::array::from_fn(|sprite| self.sprite_state(sprite, memory)),
        }
    }

    pub(crate) fn sprite_state(&self, sprite: usize, memory: &VideoMemory) -> SpriteState {
        self.state_if_enabled(sprite, self.registers[SPRITE_ENABLE] >> sprite & 1 != 0, memory)
    }

    /// A sprite that has begun is drawn to its end, whatever becomes of its bit in `$D015`.
    pub(super) fn state_if_enabled(&self, sprite: usize, enabled: bool, memory: &VideoMemory) -> SpriteState {
        let flag = |register: u8| self.registers[register] >> sprite & 1 != 0;
        let x: u16 = self.registers.sprite_x(sprite);
        let width: u16 = if flag(SPRITE_EXPAND_X) { 48 } else { 24 };
        let wrap: u16 = self.model.x_coordinates();
        let edges = Edges::of(&self.registers);
        let edge_x = |cycle: u8| self.model.beam_x(cycle) + u16::from(edges.delay);
        let is_visible = |column: &u16| (edge_x(edges.left)..edge_x(edges.right)).contains(&(column % wrap));
        let is_shown: bool = enabled && x < wrap;
        SpriteState {
            enabled,
            x,
            y: self.registers.sprite_y(sprite),
            colour: self.registers[SPRITE_COLOUR + sprite as u8] & 0x0f,
            multicolour: flag(SPRITE_MULTICOLOUR),
            expand_x: flag(SPRITE_EXPAND_X),
            expand_y: flag(SPRITE_EXPAND_Y),
            behind_graphics: flag(SPRITE_BEHIND),
            pointer: memory.read(SpriteDma::pointer_address(sprite, &self.registers)),
            visible_width: if is_shown { (x..x + width).filter(is_visible).count() as u8 } else { 0 },
        }
    }

    /// The 25 rows of 40 codes in the video matrix.
    pub(crate) fn screen_codes(&self, memory: &VideoMemory) -> [u8; 1000] {
        std::array::from_fn(|index| memory.read(self.registers.matrix_base() + index as u16))
    }
}
