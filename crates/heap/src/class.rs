//! The sizes that blocks come in: each multiple of 16 up to 128, and then four to each doubling.

use std::alloc::Layout;

/// Every size is a multiple of this, and no greater alignment is served.
const GRAIN: usize = 16;
const LARGEST_FINE: usize = 8 * GRAIN;
/// Above this the system can grow a block without copying it, and takes it back when it is freed.
const LARGEST: usize = 2 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Class(u8);

impl Class {
    /// The largest has the index 63, and a power of two spares the check of an index.
    pub(crate) const COUNT: usize = 64;

    #[inline(always)]
    pub(crate) fn of(layout: Layout) -> Option<Class> {
        (layout.size() <= LARGEST && layout.align() <= GRAIN).then(|| Class::holding(layout.size()))
    }

    /// The smallest that holds `size` bytes, which must be from 1 to [`LARGEST`].
    #[inline(always)]
    pub(crate) fn holding(size: usize) -> Class {
        let last: usize = size.wrapping_sub(1);
        if last < LARGEST_FINE {
            return Class((last / GRAIN) as u8);
        }
        // The three leading bits, from 4 to 7, say in which quarter of its doubling the size lies.
        let shift: u32 = last.ilog2() - 2;
        Class((4 * (shift - GRAIN.ilog2())) as u8 + (last >> shift) as u8)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Class::COUNT
    }

    pub(crate) fn size(self) -> usize {
        match self.index() {
            index @ ..8 => (index + 1) * GRAIN,
            index => ((index % 4 + 5) * GRAIN) << (index / 4 - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_gets_the_smallest_class_that_holds_it() {
        for size in 1..=LARGEST {
            let class = Class::holding(size);
            assert!(usize::from(class.0) < Class::COUNT && class.size() >= size, "{size}");
            assert!(class.size().is_multiple_of(GRAIN), "{size}");
            assert!(class.0 == 0 || Class(class.0 - 1).size() < size, "{size}");
        }
    }
}
