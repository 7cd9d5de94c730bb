//! What is known about each byte of RAM, kept so that undoing a case costs what the case changed.

use rasterline_object::Address;
use rustc_hash::FxHashMap;

use super::taint::{Taint, Writer};

const PAGE_SIZE: usize = 0x100;
/// The bits of [`Cell::listed`].
pub(super) const LISTED_IN_RAM: u8 = 1;
pub(super) const LISTED_IN_IO: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub taint: Taint,
    pub writer: Writer,
    pub is_stub: bool,
    /// Whether the current call's list of writes has it: a bit for the RAM, and one for what covers that.
    pub listed: u8,
    is_changed: bool,
}

impl Cell {
    /// Whether something has given it a value that owes nothing to luck.
    #[inline(always)]
    pub(super) fn is_clean(&self) -> bool {
        self.writer != Writer::Nothing && self.taint == Taint::CLEAN
    }

    /// Whether it lies between two blocks of a program, where the program's file has a byte that no line made.
    pub(crate) fn is_filler(&self) -> bool {
        self.writer == Writer::Nothing && !self.taint.is_unset()
    }
}

/// The first read of a byte that nothing had set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstRead {
    pub address: Address,
    pub reader: Address,
    pub value: u8,
    /// Whether it was no RAM that was read, but ROM that is not modelled.
    pub is_rom: bool,
}

/// Where nothing has written, the taint names no address. Whatever reads the byte puts that in.
const UNTOUCHED: Cell =
    Cell { taint: Taint::unset_memory(0), writer: Writer::Nothing, is_stub: false, listed: 0, is_changed: false };

/// Pages exist only once they are written, so that a small program starts quickly.
#[derive(Clone)]
pub(crate) struct Shadow {
    pages: Box<[Option<Box<[Cell; PAGE_SIZE]>>; 0x100]>,
    changed: Vec<Address>,
    first_reads: FxHashMap<Address, FirstRead>,
    newly_read: Vec<Address>,
}

impl Shadow {
    pub(crate) fn new() -> Shadow {
        Shadow {
            pages: Box::new([const { None }; 0x100]),
            changed: Vec::new(),
            first_reads: FxHashMap::default(),
            newly_read: Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, address: Address) -> &Cell {
        let [offset, page]: [u8; 2] = address.to_le_bytes();
        self.pages[usize::from(page)].as_ref().map_or(&UNTOUCHED, |cells| &cells[usize::from(offset)])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, address: Address) -> &mut Cell {
        if !self.get(address).is_changed {
            self.changed.push(address);
        }
        let cell: &mut Cell = self.slot(address);
        cell.is_changed = true;
        cell
    }

    /// The cells of the longest instruction at `address`, unless they lie in two pages or in one that is untouched.
    #[inline(always)]
    pub(super) fn instruction(&self, address: Address) -> Option<&[Cell; 3]> {
        let [offset, page]: [u8; 2] = address.to_le_bytes();
        self.pages[usize::from(page)].as_ref()?[usize::from(offset)..].first_chunk()
    }

    /// The cell, if a change to it needs no record, since it has changed before.
    #[inline(always)]
    pub(super) fn changed_cell(&mut self, address: Address) -> Option<&mut Cell> {
        let [offset, page]: [u8; 2] = address.to_le_bytes();
        Some(&mut self.pages[usize::from(page)].as_mut()?[usize::from(offset)]).filter(|cell| cell.is_changed)
    }

    #[inline]
    fn slot(&mut self, address: Address) -> &mut Cell {
        let [offset, page]: [u8; 2] = address.to_le_bytes();
        &mut self.pages[usize::from(page)].get_or_insert_with(blank_page)[usize::from(offset)]
    }

    #[inline]
    pub(crate) fn write(&mut self, address: Address, taint: Taint, writer: Writer) -> &mut Cell {
        let cell: &mut Cell = self.get_mut(address);
        (cell.taint, cell.writer) = (taint, writer);
        cell
    }

    pub(crate) fn note_read(&mut self, read: FirstRead) {
        if self.first_read(read.address).is_none_or(|first| first.is_rom != read.is_rom) {
            let is_new: bool = self.first_reads.insert(read.address, read).is_none();
            if is_new || !self.newly_read.contains(&read.address) {
                self.newly_read.push(read.address);
            }
        }
    }

    pub(crate) fn first_read(&self, address: Address) -> Option<FirstRead> {
        self.first_reads.get(&address).copied()
    }

    #[inline]
    pub(crate) fn has_unset_reads(&self) -> bool {
        !self.first_reads.is_empty()
    }

    /// Makes the present state the one that clones are restored to.
    pub(crate) fn settle(&mut self) {
        self.newly_read.clear();
        for address in std::mem::take(&mut self.changed) {
            self.slot(address).is_changed = false;
        }
    }

    /// Undoes every change since this was cloned from `original`, which was settled.
    pub(crate) fn restore(&mut self, original: &Shadow) {
        while let Some(address) = self.changed.pop() {
            *self.slot(address) = *original.get(address);
        }
        while let Some(address) = self.newly_read.pop() {
            self.first_reads.remove(&address);
            self.first_reads.extend(original.first_read(address).map(|read| (address, read)));
        }
    }
}

#[cold]
fn blank_page() -> Box<[Cell; PAGE_SIZE]> {
    Box::new([UNTOUCHED; PAGE_SIZE])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restoring_visits_only_the_bytes_that_changed() {
        let mut original = Shadow::new();
        (0x1000..0x9000).for_each(|address| _ = original.write(address, Taint::CLEAN, Writer::Load));
        original.settle();
        let mut shadow = original.clone();
        for address in [0x1000, 0xC000, 0x1000] {
            shadow.write(address, Taint::CLEAN, Writer::Test);
        }
        assert_eq!(shadow.changed, [0x1000, 0xC000]);
        shadow.restore(&original);
        assert_eq!((shadow.get(0x1000).writer, shadow.get(0xC000).writer), (Writer::Load, Writer::Nothing));
    }
}
