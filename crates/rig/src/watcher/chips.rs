//! Unset bits in a C64's chips. A chip drops some bits of a register, and keeps others without acting on them, as it
//! does the place of a sprite that is off. Only the rest are *live*, and only there is an unset bit a fault.

use std::ops::Range;

use rasterline_object::Address;
use rustc_hash::FxHashMap;

use super::taint::Taint;
use crate::system::COLOUR_RAM;
use crate::system::SERIAL_PORT;

/// The cells of colour RAM that belong to a place on the screen. The last 24 are never shown.
pub(crate) const SHOWN_COLOURS: Range<Address> = COLOUR_RAM..COLOUR_RAM + 1000;
pub(super) const COLOURS: Range<Address> = COLOUR_RAM..COLOUR_RAM + 0x400;
const SPRITE_ENABLE: Address = 0xD015;
const VOICE_LENGTH: Address = 7;

/// The first of the addresses at which the same register answers.
#[inline]
pub fn register_at(address: Address) -> Address {
    match address {
        0xD000..0xD400 => address & 0xD03F,
        0xD400..0xD800 => address & 0xD41F,
        0xDC00..0xDE00 => address & 0xFF0F,
        _ => address,
    }
}

/// The bits that a register has.
#[inline(always)]
pub(super) fn wired_bits(address: Address) -> u8 {
    match register_at(address) {
        0xD013 | 0xD014 | 0xD01E | 0xD01F | 0xD02F..=0xD03F | 0xD419..=0xD41F => 0,
        0xD415 => 0x07,
        0xD019 | 0xD01A | 0xD020..=0xD02E | 0xD403 | 0xD40A | 0xD411 | 0xD800..0xDC00 | 0xDC08 | 0xDD08 => 0x0F,
        0xD016 => 0x1F,
        0x0000 | 0x0001 => 0x3F,
        0xDC09 | 0xDC0A | 0xDD09 | 0xDD0A => 0x7F,
        0xDC0B | 0xDC0D | 0xDD0B | 0xDD0D => 0x9F,
        0xD018 => 0xFE,
        _ => 0xFF,
    }
}

/// Whether storing to one register may bring another to life.
#[inline]
pub(super) fn is_switch(address: Address) -> bool {
    matches!(
        register_at(address),
        0xD011 | 0xD015 | 0xD016 | 0xD01C | 0xD404 | 0xD40B | 0xD412 | 0xD417 | 0xDC03 | 0xDD02 | 0xDD03
    )
}

#[derive(Clone, Debug)]
pub(crate) struct ChipShadow {
    /// What was last stored in each register of the VIC-II, the SID and the CIAs. Many cannot be read back.
    values: [u8; 0x80],
    /// The registers that have unset bits. Nearly always there are none.
    unset: FxHashMap<Address, Taint>,
    /// The taints of colour RAM, or nothing while no unset value has been stored there.
    colours: Vec<Taint>,
}

impl ChipShadow {
    pub(crate) fn new() -> ChipShadow {
        ChipShadow { values: [0; _], unset: FxHashMap::default(), colours: Vec::new() }
    }

    #[inline]
    pub(crate) fn restore(&mut self, original: &ChipShadow) {
        self.values = original.values;
        if !(self.is_all_set() && original.is_all_set()) {
            self.unset.clone_from(&original.unset);
            self.colours.clone_from(&original.colours);
        }
    }

    #[inline]
    pub(crate) fn is_all_set(&self) -> bool {
        self.unset.is_empty() && self.colours.is_empty()
    }

    #[inline]
    fn slot(address: Address) -> Option<usize> {
        let slot: Address = match address {
            0xD000..0xD400 => address & 0x3F,
            0xD400..0xD800 => 0x40 | address & 0x1F,
            0xDC00..0xDE00 => 0x60 | address >> 4 & 0x10 | address & 0x0F,
            _ => return None,
        };
        Some(slot.into())
    }

    fn value(&self, register: Address) -> u8 {
        ChipShadow::slot(register).map_or(0, |slot| self.values[slot])
    }

    #[inline]
    pub(crate) fn write(&mut self, address: Address, value: u8, taint: Taint) {
        if let Some(slot) = ChipShadow::slot(address) {
            self.values[slot] = value;
        }
        if COLOURS.contains(&address) {
            self.hold_colour(usize::from(address - COLOUR_RAM), taint);
        } else if taint.is_unset() || !self.unset.is_empty() {
            self.hold(register_at(address), taint);
        }
    }

    fn hold(&mut self, register: Address, taint: Taint) {
        match taint.bits() & wired_bits(register) {
            0 => self.unset.remove(&register),
            bits => self.unset.insert(register, taint.with_bits(bits)),
        };
    }

    #[inline]
    fn hold_colour(&mut self, index: usize, taint: Taint) {
        let bits: u8 = taint.bits() & wired_bits(COLOUR_RAM);
        if bits != 0 && self.colours.is_empty() {
            self.colours = vec![Taint::CLEAN; COLOURS.len()];
        }
        if let Some(colour) = self.colours.get_mut(index) {
            *colour = if bits == 0 { Taint::CLEAN } else { taint.with_bits(bits) };
        }
    }

    /// The taint of what a read of `address` gives. The SID gives nothing back.
    pub(crate) fn taint(&self, address: Address) -> Taint {
        if register_at(address) == SERIAL_PORT {
            // What comes from a drive is set, whatever was stored over the inputs.
            return self.live_taint(address);
        }
        if COLOURS.contains(&address) {
            return self.colours.get(usize::from(address - COLOUR_RAM)).copied().unwrap_or(Taint::CLEAN);
        }
        let held: Option<&Taint> = self.unset.get(&register_at(address));
        held.copied().filter(|_| !(0xD400..0xD800).contains(&address)).unwrap_or(Taint::CLEAN)
    }

    /// The taint of the bits at `address` that the chip acts on now. Colour RAM has none, since it is judged with the
    /// picture, like the rest of what is shown.
    pub(super) fn live_taint(&self, address: Address) -> Taint {
        let register: Address = register_at(address);
        self.unset.get(&register).map_or(Taint::CLEAN, |taint| taint.with_bits(taint.bits() & self.live_bits(register)))
    }

    /// The lowest register that has a live bit unset.
    pub(crate) fn live_and_unset(&self) -> Option<(Address, Taint)> {
        let live = self.unset.keys().map(|&register| (register, self.live_taint(register)));
        live.filter(|(_, taint)| taint.is_unset()).min_by_key(|&(register, _)| register)
    }

    fn live_bits(&self, register: Address) -> u8 {
        let all_if = |is_live: bool| if is_live { 0xFF } else { 0 };
        let sprites: u8 = self.value(SPRITE_ENABLE);
        let is_extended_colour: bool = self.value(0xD011) & 0x40 != 0;
        match register {
            // The other lines of the processor port go to the tape recorder.
            0x0000 | 0x0001 => 0x07,
            0xD000..=0xD00F => all_if(sprites >> ((register - 0xD000) / 2) & 1 != 0),
            0xD010 | 0xD017 | 0xD01B..=0xD01D => sprites,
            0xD022 | 0xD023 => all_if(is_extended_colour || self.value(0xD016) & 0x10 != 0),
            0xD024 => all_if(is_extended_colour),
            0xD025 | 0xD026 => all_if(sprites & self.value(0xD01C) != 0),
            0xD027..=0xD02E => all_if(sprites >> (register - 0xD027) & 1 != 0),
            0xD400..=0xD414 => all_if(self.is_heard(register)),
            0xD415 | 0xD416 => all_if(self.value(0xD417) & 0x0F != 0),
            // A port's inputs ignore what is stored. The system leaves the low six lines of `$DD00` as outputs.
            0xDC01 | 0xDD01 => self.value(register + 2),
            0xDD00 => self.value(0xDD02) | 0x3F,
            _ => 0xFF,
        }
    }

    /// Whether a register of one of the SID's voices shapes its sound.
    fn is_heard(&self, register: Address) -> bool {
        let offset: Address = (register - 0xD400) % VOICE_LENGTH;
        let control: u8 = self.value(register - offset + 4);
        match offset {
            0 | 1 => control & 0xF0 != 0,
            2 | 3 => control & 0x40 != 0,
            4 => true,
            _ => control & 0x01 != 0,
        }
    }
}
