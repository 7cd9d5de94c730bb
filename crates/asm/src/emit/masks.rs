//! What is done to bytes once all are known: flipping their bits, and letting earlier ones show through room.

use rasterline_object::{MEMORY_SIZE, Object, Offset, RowKind, Section, SectionId};

use crate::Assembler;

#[derive(Debug, Default)]
pub(crate) struct Masks {
    /// The places from which each mask holds, in the order of the output.
    flips: Vec<(SectionId, Offset, u8)>,
    has_untouched_room: bool,
}

impl Assembler {
    /// The mask of [`Assembler::flip_bits`].
    pub fn flipped_bits(&self) -> u8 {
        self.output.masks.flips.last().map_or(0, |&(_, _, mask)| mask)
    }

    /// Flips the bits of `mask` in all further bytes. For dialects that never return to an earlier section.
    pub fn flip_bits(&mut self, mask: u8) {
        let section: SectionId = self.current_section();
        let offset: Offset = self.offset();
        self.output.masks.flips.push((section, offset, mask));
    }

    /// Adds room that is part of the file, and holds what an earlier section put there, or else what fills gaps.
    pub fn emit_untouched(&mut self, count: usize) {
        let id: SectionId = self.current_section();
        self.emit_fill(count, None, RowKind::Space);
        if count > 0 {
            self.note_content(id);
            self.output.masks.has_untouched_room = true;
        }
    }
}

impl Masks {
    pub(crate) fn apply(&self, object: &mut Object) {
        for (index, &(first, from, mask)) in self.flips.iter().enumerate().filter(|(_, flip)| flip.2 != 0) {
            let (last, until): (usize, Offset) = match self.flips.get(index + 1) {
                Some(&(section, offset, _)) => (section.index(), offset),
                None => (object.sections.len() - 1, MEMORY_SIZE),
            };
            for id in first.index()..=last {
                let start: Offset = if id == first.index() { from } else { 0 };
                let end: Offset = if id == last { until } else { MEMORY_SIZE };
                let bytes = object.sections[id].bytes.iter_mut().take(end as usize).skip(start as usize);
                bytes.for_each(|byte| *byte ^= mask);
            }
        }
        if self.has_untouched_room {
            let mut memory: Vec<u8> = vec![object.gap_fill; MEMORY_SIZE as usize];
            object.sections.iter_mut().for_each(|section| show_through(section, &mut memory));
        }
    }
}

/// Fills the section's room from `memory`, and then stores the section there.
fn show_through(section: &mut Section, memory: &mut [u8]) {
    let Some(address) = section.address else { return };
    let beneath: &mut [u8] = &mut memory[address.into()..][..section.bytes.len()];
    for room in std::mem::take(&mut section.room) {
        let room: std::ops::Range<usize> = room.start as usize..room.end as usize;
        section.bytes[room.clone()].copy_from_slice(&beneath[room]);
    }
    beneath.copy_from_slice(&section.bytes);
}
