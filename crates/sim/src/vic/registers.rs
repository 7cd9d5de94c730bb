//! The registers as the CPU last wrote them, by name.

use super::graphics::Mode;
use super::lanes::Lanes;

/// A register's offset from `$D000`, below `$40`.
pub(crate) type Register = u8;

pub(super) const SPRITE_X_HIGH: Register = 0x10;
pub(super) const CONTROL_1: Register = 0x11;
pub(super) const RASTER: Register = 0x12;
pub(super) const LIGHT_PEN_X: Register = 0x13;
pub(super) const LIGHT_PEN_Y: Register = 0x14;
pub(super) const SPRITE_ENABLE: Register = 0x15;
pub(super) const CONTROL_2: Register = 0x16;
pub(super) const SPRITE_EXPAND_Y: Register = 0x17;
pub(super) const MEMORY_POINTERS: Register = 0x18;
pub(super) const INTERRUPT_FLAGS: Register = 0x19;
pub(super) const INTERRUPT_MASK: Register = 0x1a;
pub(super) const SPRITE_BEHIND: Register = 0x1b;
pub(super) const SPRITE_MULTICOLOUR: Register = 0x1c;
pub(super) const SPRITE_EXPAND_X: Register = 0x1d;
pub(super) const SPRITE_COLLISIONS: Register = 0x1e;
pub(super) const GRAPHICS_COLLISIONS: Register = 0x1f;
pub(super) const BORDER_COLOUR: Register = 0x20;
pub(super) const BACKGROUND_COLOUR: Register = 0x21;
pub(super) const SPRITE_SHARED_COLOUR: Register = 0x25;
pub(super) const SPRITE_COLOUR: Register = 0x27;
pub(super) const LAST_COLOUR: Register = 0x2e;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Registers([u8; 0x40]);

impl Default for Registers {
    fn default() -> Self {
        Self([0; 0x40])
    }
}

impl std::ops::Index<Register> for Registers {
    type Output = u8;

    fn index(&self, register: Register) -> &u8 {
        &self.0[usize::from(register & 0x3f)]
    }
}

impl std::ops::IndexMut<Register> for Registers {
    fn index_mut(&mut self, register: Register) -> &mut u8 {
        &mut self.0[usize::from(register & 0x3f)]
    }
}

impl Registers {
    pub(super) fn sprite_x(&self, sprite: usize) -> u16 {
        u16::from(self.0[sprite * 2]) | u16::from(self[SPRITE_X_HIGH] >> sprite & 1) << 8
    }

    pub(super) fn sprite_y(&self, sprite: usize) -> u8 {
        self.0[sprite * 2 + 1]
    }

    /// The enabled sprites whose Y coordinate is the low byte of `raster`.
    #[inline(always)]
    pub(super) fn sprites_starting_on(&self, raster: u16) -> u8 {
        const ODD_BYTES: u64 = 0xff00_ff00_ff00_ff00;
        let words: &[[u8; 8]] = self.0.as_chunks().0;
        let [low, high]: [u64; 2] = [words[0], words[1]].map(|word| u64::from_le_bytes(word) & ODD_BYTES);
        if self[SPRITE_ENABLE] == 0 || !Lanes(low >> 8 | high).contain(raster as u8) {
            return 0;
        }
        self[SPRITE_ENABLE] & self.sprites_at_y(raster as u8)
    }

    #[inline(never)]
    fn sprites_at_y(&self, y: u8) -> u8 {
        super::sprites_where(|sprite| self.sprite_y(sprite) == y)
    }

    pub(super) fn raster_compare(&self) -> u16 {
        u16::from(self[RASTER]) | u16::from(self[CONTROL_1] & 0x80) << 1
    }

    pub(super) fn mode(&self) -> Mode {
        Mode::from_controls(self[CONTROL_1], self[CONTROL_2])
    }

    pub(super) fn display_enabled(&self) -> bool {
        self[CONTROL_1] & 0x10 != 0
    }

    pub(super) fn has_25_rows(&self) -> bool {
        self[CONTROL_1] & 0x08 != 0
    }

    pub(super) fn has_40_columns(&self) -> bool {
        self[CONTROL_2] & 0x08 != 0
    }

    pub(super) fn y_scroll(&self) -> u8 {
        self[CONTROL_1] & 7
    }

    pub(super) fn x_scroll(&self) -> u8 {
        self[CONTROL_2] & 7
    }

    pub(super) fn matrix_base(&self) -> u16 {
        u16::from(self[MEMORY_POINTERS] & 0xf0) << 6
    }

    pub(super) fn font_base(&self) -> u16 {
        u16::from(self[MEMORY_POINTERS] & 0x0e) << 10
    }

    pub(super) fn bitmap_base(&self) -> u16 {
        self.font_base() & 0x2000
    }
}
