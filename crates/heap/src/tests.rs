use std::sync::mpsc;
use std::thread;

use super::*;

/// A block in which every byte is `mark`, so that an overlap shows.
struct Lent {
    block: *mut u8,
    layout: Layout,
    mark: u8,
}

unsafe impl Send for Lent {}

fn any_size(rng: &mut fastrand::Rng) -> usize {
    let bits = if rng.u8(..100) == 0 { 22 } else { rng.u32(1..14) };
    rng.usize(1..=1 << bits)
}

impl Lent {
    fn new(rng: &mut fastrand::Rng) -> Lent {
        let layout = Layout::from_size_align(any_size(rng), 1 << rng.u32(..7)).unwrap();
        let zeroed = rng.bool();
        let block = unsafe { if zeroed { Heap.alloc_zeroed(layout) } else { Heap.alloc(layout) } };
        let mut lent = Lent { block, layout, mark: 0 };
        lent.check(if zeroed { layout.size() } else { 0 });
        lent.fill(rng);
        lent
    }

    fn fill(&mut self, rng: &mut fastrand::Rng) {
        self.mark = rng.u8(1..);
        unsafe { self.block.write_bytes(self.mark, self.layout.size()) };
    }

    fn check(&self, length: usize) {
        assert!(!self.block.is_null() && self.block.addr().is_multiple_of(self.layout.align()));
        assert!(unsafe { std::slice::from_raw_parts(self.block, length) } == vec![self.mark; length]);
    }

    fn resize(&mut self, rng: &mut fastrand::Rng) {
        let (old, new) = (self.layout.size(), any_size(rng));
        self.block = unsafe { Heap.realloc(self.block, self.layout, new) };
        self.layout = Layout::from_size_align(new, self.layout.align()).unwrap();
        self.check(old.min(new));
        self.fill(rng);
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.check(self.layout.size());
        unsafe { Heap.dealloc(self.block, self.layout) };
    }
}

/// One test, since the arena has one owner.
#[test]
fn blocks_keep_their_bytes_among_threads_and_past_the_arenas_end() {
    claim();
    let small = Layout::new::<[u64; 5]>();
    let first = Lent { block: unsafe { Heap.alloc_zeroed(small) }, layout: small, mark: 0 };
    let place = first.block;
    assert!(is_in_arena(place));
    thread::spawn(move || drop(first)).join().unwrap();
    assert_eq!(unsafe { Heap.alloc(small) }, place, "a block that another thread freed is used again");

    let (sender, receiver) = mpsc::channel::<Lent>();
    let other = thread::spawn(move || {
        claim();
        let mut rng = fastrand::Rng::with_seed(2);
        for mut lent in receiver {
            assert!(!is_in_arena(Lent::new(&mut rng).block));
            if rng.bool() {
                lent.resize(&mut rng);
            }
        }
    });
    let mut rng = fastrand::Rng::with_seed(1);
    let mut held = Vec::new();
    for _ in 0..30_000 {
        held.push(Lent::new(&mut rng));
        let index = if rng.bool() { held.len() - 1 } else { rng.usize(..held.len()) };
        match rng.u8(..8) {
            0..3 => drop(held.swap_remove(index)),
            3..6 => sender.send(held.swap_remove(index)).unwrap(),
            _ => held[index].resize(&mut rng),
        }
    }
    drop(sender);
    other.join().unwrap();
    let overflowed = held.iter().filter(|lent| Class::of(lent.layout).is_some() && !is_in_arena(lent.block));
    assert!(overflowed.count() > 0);

    let deed = hand_over();
    let is_owner = || SHARE.with(Share::is_owner);
    assert!(!is_owner());
    let heir = thread::spawn(move || {
        deed.accept();
        held.iter_mut().step_by(10).for_each(|lent| lent.resize(&mut rng));
        is_owner()
    });
    assert!(heir.join().unwrap());
}
