//! Whether what the VIC-II shows can be trusted. It cannot if the program has put an unset value where it is seen.
//! Memory that nothing wrote is left to the eye: it is the same in every run, and a test of one routine rarely fills
//! the whole screen.

use std::ops::Range;

use rasterline_object::Address;
use rasterline_sim::{C64, Machine, VicState};

use super::{Fault, Place, Rig};
use crate::watcher::chips::SHOWN_COLOURS;
use crate::watcher::shadow::Cell;
use crate::watcher::taint::Writer;

const SPRITE_POINTERS: Address = 0x3F8;
const COLUMNS: Address = 40;

impl Rig {
    /// Fails if any of the bytes of RAM was made from something unset.
    pub fn check_shown(&self, start: Address, length: usize) -> Result<(), Fault> {
        (start..=Address::MAX).take(length).try_for_each(|address| {
            let &Cell { taint, writer, .. } = self.watcher.shadow.get(address);
            let is_as_found = || writer == Writer::Nothing || self.copied_from(address) == Some(address);
            self.require_set(Place::Memory(address), taint, if !taint.is_unset() || is_as_found() { 0 } else { 0xFF })
        })
    }

    /// Fails if a sprite that is on has an unset pointer or setting.
    pub fn check_sprite_pointers(&self, state: &VicState) -> Result<(), Fault> {
        // The program would have failed on switching such a sprite on, but the test may have done that.
        if let Some((register @ ..0xD400, _)) = self.watcher.chips.live_and_unset() {
            self.check_setting(register, 0xFF)?;
        }
        let mut pointers =
            (state.matrix + SPRITE_POINTERS..=Address::MAX).zip(&state.sprites).filter(|(_, sprite)| sprite.enabled);
        pointers.try_for_each(|(address, _)| self.check_shown(address, 1))
    }

    /// Fails if any of the nine bits is unset.
    pub fn check_sprite_x(&self, sprite: u8) -> Result<(), Fault> {
        self.check_setting(0xD000 + 2 * Address::from(sprite), 0xFF)?;
        self.check_setting(0xD010, 1 << sprite)
    }

    /// Fails if a background colour or one of the sprites' shared colours is unset, in use or not.
    pub fn check_shared_colours(&self) -> Result<(), Fault> {
        (0xD020..=0xD026).try_for_each(|register| self.check_setting(register, 0xFF))
    }

    /// Fails if anything that the VIC-II is set to show was made from something unset.
    pub(super) fn check_graphics(&self, machine: &C64) -> Result<(), Fault> {
        let state: VicState = machine.vic_state();
        self.check_sprite_pointers(&state)?;
        for sprite in state.sprites.iter().filter(|sprite| sprite.visible_width > 0) {
            self.check_shown(state.bank + Address::from(sprite.pointer) * 64, 63)?;
        }
        let [control_1, control_2]: [u8; 2] = [state.registers[0x11], state.registers[0x16]];
        if control_1 & 0x10 == 0 {
            return Ok(());
        }
        // A scrolling screen keeps its edges behind the border, where they may hold anything.
        let rows: Range<Address> = if control_1 & 0x08 != 0 { 0..25 } else { 1..24 };
        let columns: Range<Address> = if control_2 & 0x08 != 0 { 0..COLUMNS } else { 1..COLUMNS - 2 };
        let codes: [u8; 1000] = machine.screen_codes();
        for cell in rows.flat_map(|row| columns.clone().map(move |column| row * COLUMNS + column)) {
            self.check_shown(state.matrix + cell, 1)?;
            if self.check_cell(machine, &state, cell, codes[usize::from(cell)])? {
                self.check_setting(SHOWN_COLOURS.start + cell, 0xFF)?;
            }
        }
        Ok(())
    }

    /// Checks the pixels of one cell of the screen, and tells whether any may have the colour from colour RAM.
    fn check_cell(&self, machine: &C64, state: &VicState, cell: Address, code: u8) -> Result<bool, Fault> {
        let is_bitmap: bool = state.registers[0x11] & 0x20 != 0;
        let code: u8 = if state.registers[0x11] & 0x40 != 0 { code & 0x3F } else { code };
        let start: Address = if is_bitmap { state.bitmap + cell * 8 } else { state.font + Address::from(code) * 8 };
        let pixels: &[u8] = if start & 0x7000 == 0x1000 {
            &machine.roms().characters[usize::from(start & 0xFFF)..][..8]
        } else {
            self.check_shown(start, 8)?;
            &machine.ram().bytes()[usize::from(start)..][..8]
        };
        let is_multicolour: bool = state.registers[0x16] & 0x10 != 0;
        Ok(pixels.iter().any(|&row| if is_bitmap { is_multicolour && row & row >> 1 & 0x55 != 0 } else { row != 0 }))
    }
}
