//! An allocator for a process that lives for a millisecond or two, as an assembler under `make` does.
//!
//! Such a process spends more on the first touch of each page than on its work. So one thread, the *owner*, cuts its
//! blocks from a fixed arena, which Linux can supply in huge pages, and keeps a list of the freed blocks of each size.
//! Everything else goes to the system's allocator: other threads, very large blocks, and whatever comes once the arena
//! is full. Freed blocks are never merged, so the arena's size also bounds what can be wasted.
//!
//! General allocators, such as mimalloc, take longer to start than a small source takes to assemble. `docs/speed.md`
//! has what this one gains.
//!
//! # Why it is sound
//!
//! A block of the arena is at any time in exactly one of four places: beyond the owner's `top`, lent to a caller, on
//! one of the owner's lists, or on one of the [`RETURNED`] lists. Only the owner takes blocks, and it has the first
//! and the third place to itself; a [`Deed`] moves both to another thread. It takes a returned list whole, in one atomic step. A block changes its class only
//! while it is lent and borders on `top`; a caller must give back the layout that it asked for, which names the class.
//! Every class's size is a multiple of 16, so every block is aligned to that and has room for a link.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

mod class;
#[cfg(test)]
mod tests;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use class::Class;

/// All of it counts against a limit on the process's data, such as `ulimit -d`, whether it is used or not.
const ARENA_SIZE: usize = 16 << 20;
const HUGE_PAGE_SIZE: usize = 2 << 20;

/// With room to start on a huge page's boundary. It takes no memory until it is touched.
struct Arena(UnsafeCell<[u8; ARENA_SIZE + HUGE_PAGE_SIZE]>);

// SAFETY: it is reached only through blocks, of which no two overlap.
unsafe impl Sync for Arena {}

static ARENA: Arena = Arena(UnsafeCell::new([0; _]));
static IS_CLAIMED: AtomicBool = AtomicBool::new(false);

/// For each class, the blocks that other threads than the owner have freed.
static RETURNED: [AtomicPtr<FreeBlock>; Class::COUNT] = [const { AtomicPtr::new(null_mut()) }; _];

struct FreeBlock {
    next: *mut FreeBlock,
}

/// What a thread has of the arena. All of it is null but in the owner.
struct Share {
    /// From here to `end`, no block has ever been cut, so the bytes are zeros.
    top: Cell<*mut u8>,
    end: Cell<*mut u8>,
    free: [Cell<*mut FreeBlock>; Class::COUNT],
}

thread_local! {
    // Being constant and without a destructor, it never allocates and is there for as long as its thread is.
    static SHARE: Share = const { Share::none() };
}

/// For `#[global_allocator]`. It is the system's allocator until a thread calls [`claim`].
pub struct Heap;

/// Makes this thread the owner of the arena, unless there is one.
pub fn claim() {
    if IS_CLAIMED.swap(true, Ordering::Relaxed) {
        return;
    }
    let start: *mut u8 = ARENA.0.get().cast::<u8>().map_addr(|address| address.next_multiple_of(HUGE_PAGE_SIZE));
    ask_for_huge_pages(start, ARENA_SIZE);
    SHARE.with(|share| {
        share.top.set(start);
        share.end.set(start.wrapping_add(ARENA_SIZE));
    });
}

/// The arena on its way from one owner to the next. It is empty if the thread that made it was no owner.
pub struct Deed(Share);

// SAFETY: the thread that made it has given up all that it points to.
unsafe impl Send for Deed {}

/// Gives up the arena, for a thread that is to do the work while this one waits.
pub fn hand_over() -> Deed {
    let deed = Deed(Share::none());
    SHARE.with(|share| share.swap(&deed.0));
    deed
}

impl Deed {
    /// Makes this thread the owner.
    pub fn accept(self) {
        SHARE.with(|share| share.swap(&self.0));
    }
}

/// Advises the system on the `size` bytes at `block`, which it may ignore, and returns `block`.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    const PAGE_SIZE: usize = 4 << 10;
    if size > HUGE_PAGE_SIZE && !block.is_null() {
        let offset: usize = block.addr() % PAGE_SIZE;
        // SAFETY: the advice changes no byte, and is refused for memory that is not there.
        unsafe { libc::madvise(block.wrapping_sub(offset).cast(), offset + size, libc::MADV_HUGEPAGE) };
    }
    block
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(block: *mut u8, _: usize) -> *mut u8 {
    block
}

#[inline(always)]
fn is_in_arena(block: *mut u8) -> bool {
    block.addr().wrapping_sub(ARENA.0.get().addr()) < size_of::<Arena>()
}

impl Share {
    const fn none() -> Share {
        Share { top: Cell::new(null_mut()), end: Cell::new(null_mut()), free: [const { Cell::new(null_mut()) }; _] }
    }

    fn swap(&self, other: &Share) {
        self.top.swap(&other.top);
        self.end.swap(&other.end);
        self.free.iter().zip(&other.free).for_each(|(list, other)| list.swap(other));
    }

    #[inline(always)]
    fn is_owner(&self) -> bool {
        !self.end.get().is_null()
    }

    #[inline(always)]
    fn reuse(&self, class: Class) -> Option<*mut u8> {
        let list: &Cell<*mut FreeBlock> = &self.free[class.index()];
        // SAFETY: a block on this list is ours alone, and begins with the link that `give_back` wrote.
        let next: *mut FreeBlock = unsafe { list.get().as_ref() }?.next;
        Some(list.replace(next).cast())
    }

    fn reuse_returned(&self, class: Class) -> Option<*mut u8> {
        let returned: &AtomicPtr<FreeBlock> = &RETURNED[class.index()];
        if returned.load(Ordering::Relaxed).is_null() || !self.is_owner() {
            return None;
        }
        self.free[class.index()].set(returned.swap(null_mut(), Ordering::Acquire));
        self.reuse(class)
    }

    /// The next `size` bytes that have never been used.
    fn cut(&self, size: usize) -> Option<*mut u8> {
        let top: *mut u8 = self.top.get();
        (size <= self.end.get().addr() - top.addr()).then(|| self.top.replace(top.wrapping_add(size)))
    }

    /// # Safety
    /// `block` is a lent block of `class`, which its caller has done with.
    #[inline(always)]
    unsafe fn give_back(&self, block: *mut FreeBlock, class: Class) {
        if self.is_owner() {
            // SAFETY: the block is ours again, and is large and aligned enough for a link.
            unsafe { (*block).next = self.free[class.index()].replace(block) };
        } else {
            // SAFETY: the caller's promise.
            unsafe { return_to_owner(block, class) };
        }
    }
}

/// # Safety
/// As for [`Share::give_back`].
#[cold]
unsafe fn return_to_owner(block: *mut FreeBlock, class: Class) {
    let _ = RETURNED[class.index()].fetch_update(Ordering::Release, Ordering::Relaxed, |next| {
        // SAFETY: no other thread can reach the block until this update succeeds.
        unsafe { (*block).next = next };
        Some(block)
    });
}

/// # Safety
/// As for [`GlobalAlloc::alloc`].
#[inline(never)]
unsafe fn allocate_anew(layout: Layout) -> *mut u8 {
    let from_arena = |class: Class| SHARE.with(|share| share.reuse_returned(class).or_else(|| share.cut(class.size())));
    // SAFETY: the caller's promise.
    Class::of(layout)
        .and_then(from_arena)
        .unwrap_or_else(|| ask_for_huge_pages(unsafe { System.alloc(layout) }, layout.size()))
}

// SAFETY: see the top of this file. Whatever does not lie in the arena came from `System` with the same layout.
// The methods are not inlined, since tens of thousands of copies would cost more page faults than calls cost time.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let reused: Option<*mut u8> = Class::of(layout).and_then(|class| SHARE.with(|share| share.reuse(class)));
        reused.unwrap_or_else(|| unsafe { allocate_anew(layout) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let from_arena = |class: Class| {
            SHARE.with(|share| {
                let used: Option<*mut u8> = share.reuse(class).or_else(|| share.reuse_returned(class));
                used.inspect(|block| unsafe { block.write_bytes(0, layout.size()) }).or_else(|| share.cut(class.size()))
            })
        };
        Class::of(layout).and_then(from_arena).unwrap_or_else(|| unsafe { System.alloc_zeroed(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_in_arena(block) {
            SHARE.with(|share| unsafe { share.give_back(block.cast(), Class::holding(layout.size())) });
        } else {
            unsafe { System.dealloc(block, layout) };
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_arena(block) {
            return unsafe { System.realloc(block, layout, size) };
        }
        let wanted: Layout = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        let room: usize = Class::holding(layout.size()).size();
        let grows_in_place = |more: usize| {
            more == 0 || SHARE.with(|share| share.top.get() == block.wrapping_add(room) && share.cut(more).is_some())
        };
        if Class::of(wanted).and_then(|class| class.size().checked_sub(room)).is_some_and(grows_in_place) {
            return block;
        }
        let moved: *mut u8 = unsafe { self.alloc(wanted) };
        if !moved.is_null() {
            unsafe {
                ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                self.dealloc(block, layout);
            }
        }
        moved
    }
}
