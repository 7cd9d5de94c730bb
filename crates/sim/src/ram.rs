//! 64 KB of RAM that can be put back at the cost of what changed.

use crate::Address;

const PAGE_SIZE: usize = 0x100;
const PAGES: usize = 0x100;

/// The bytes, and which pages were written since the last clone or restore.
pub struct Ram {
    bytes: [u8; PAGES * PAGE_SIZE],
    written_pages: [bool; PAGES],
}

impl Default for Ram {
    fn default() -> Ram {
        Ram { bytes: [0; PAGES * PAGE_SIZE], written_pages: [false; PAGES] }
    }
}

impl Clone for Ram {
    fn clone(&self) -> Ram {
        Ram { bytes: self.bytes, written_pages: [false; PAGES] }
    }
}

impl Ram {
    #[inline(always)]
    pub fn read(&self, address: Address) -> u8 {
        self.bytes[usize::from(address)]
    }

    #[inline(always)]
    pub fn write(&mut self, address: Address, value: u8) {
        self.bytes[usize::from(address)] = value;
        self.written_pages[usize::from(address >> 8)] = true;
    }

    /// Writes `bytes` from `start` up, wrapping after `$ffff`.
    pub fn load(&mut self, start: Address, bytes: &[u8]) {
        let (mut place, mut rest): (usize, &[u8]) = (start.into(), bytes);
        while !rest.is_empty() {
            let part: &[u8];
            (part, rest) = rest.split_at(rest.len().min(self.bytes.len() - place));
            self.bytes[place..][..part.len()].copy_from_slice(part);
            self.written_pages[place / PAGE_SIZE..(place + part.len()).div_ceil(PAGE_SIZE)].fill(true);
            place = 0;
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8; PAGES * PAGE_SIZE] {
        &self.bytes
    }

    /// Undoes every write since this was cloned from `original`, which must not have changed since.
    pub fn restore(&mut self, original: &Ram) {
        const GROUP: usize = 16;
        for (group, written) in self.written_pages.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            if *written == [false; GROUP] {
                continue;
            }
            for page in (0..GROUP).filter(|&page| written[page]) {
                let start: usize = (group * GROUP + page) * PAGE_SIZE;
                self.bytes[start..][..PAGE_SIZE].copy_from_slice(&original.bytes[start..][..PAGE_SIZE]);
            }
            *written = [false; GROUP];
        }
    }
}
