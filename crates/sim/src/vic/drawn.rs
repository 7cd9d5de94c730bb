//! The list of the sprites that each frame showed, in which a sprite that is used again is there each time.
//!
//! Everything happens between two lines, where the fast and the plain chip are in the same state.

use std::sync::Arc;

use super::{SpriteState, Vic, VideoMemory, sprites_in};

/// One use of a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawnSprite {
    pub number: u8,
    /// The raster line that matched its Y coordinate. Its first row is on the next.
    pub line: u16,
    /// Its registers at the end of its first row, with the pointer that the chip fetched.
    pub state: SpriteState,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SpriteLog {
    /// The sprites whose first row is on the current line, and the line that started them.
    beginning: (u8, u16),
    current: Vec<DrawnSprite>,
    finished: Arc<[DrawnSprite]>,
}

impl Vic {
    pub(crate) fn log_sprites(&mut self) {
        self.sprite_dma.started = 0;
        self.sprite_log.get_or_insert_default();
    }

    /// The sprites of the last whole frame, from the top down.
    pub(crate) fn drawn_sprites(&self) -> Option<Arc<[DrawnSprite]>> {
        self.sprite_log.as_ref().map(|log| Arc::clone(&log.finished))
    }

    /// Called when a line has run to its end.
    #[cold]
    pub(super) fn log_line(&mut self, memory: &VideoMemory) {
        let Some(mut log) = self.sprite_log.take() else { return };
        let started: u8 = std::mem::take(&mut self.sprite_dma.started) & self.sprite_dma.displayed;
        let (beginning, line): (u8, u16) = std::mem::replace(&mut log.beginning, (started, self.line));
        // A small Y coordinate matches again 256 lines later. That echo shows only in a border that has been opened.
        let is_in_picture: bool = line < self.model.first_visible_line() + self.model.visible_lines();
        if line < 256 || is_in_picture && !self.border.vertical {
            log.current.extend(sprites_in(beginning).map(|sprite| {
                let state: SpriteState = self.state_if_enabled(sprite, true, memory);
                let state = SpriteState { y: line as u8, pointer: self.sprite_dma.pointers[sprite], ..state };
                DrawnSprite { number: sprite as u8, line, state }
            }));
        }
        if (self.line + 1) % self.model.lines() == self.model.power_on_line() {
            log.current.sort_by_key(|sprite| sprite.line);
            log.finished = log.current.drain(..).collect();
        }
        self.sprite_log = Some(log);
    }
}
