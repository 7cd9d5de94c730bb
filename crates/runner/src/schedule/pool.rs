//! Numbered jobs on several threads, with their results handed over in order, so that nothing depends on timing.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Builder};

use rasterline_source::Diagnostic;

use crate::eval::STACK_SIZE;

thread_local! {
    static HAS_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `job` on a thread with room for the deepest test. That is this one, if it was made here.
pub fn with_large_stack<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T, Box<Diagnostic>> {
    if HAS_LARGE_STACK.get() {
        return Ok(job());
    }
    let job = || {
        HAS_LARGE_STACK.set(true);
        job()
    };
    thread::scope(|scope| match Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, job) {
        Ok(started) => Ok(started.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        Err(error) => Err(Diagnostic::error(format!("cannot start a thread: {error}"))
            .help(format!("its stack needs {} MB of memory", STACK_SIZE >> 20))
            .into()),
    })
}

/// Calls `work` for each of `0..count` with its thread's own state, and `deliver` with each result in turn. The calling
/// thread works too, so a single job starts no other.
pub(super) fn in_order<State: Default, Output: Send>(
    count: usize,
    threads: impl FnOnce() -> NonZeroUsize,
    work: impl Fn(&mut State, usize) -> Output + Sync,
    deliver: impl FnMut(Output) + Send,
) {
    let next_job = AtomicUsize::new(0);
    let outlet = Mutex::<(usize, BTreeMap<usize, Output>, _)>::new((0, BTreeMap::new(), deliver));
    let worker = || {
        let mut state = State::default();
        loop {
            let job: usize = next_job.fetch_add(1, Ordering::Relaxed);
            if job >= count {
                return;
            }
            let output: Output = work(&mut state, job);
            let (next_due, waiting, deliver) = &mut *outlet.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(job, output);
            while let Some(output) = waiting.remove(next_due) {
                deliver(output);
                *next_due += 1;
            }
        }
    };
    let helpers: usize = if count > 1 { threads().get().min(count) - 1 } else { 0 };
    thread::scope(|scope| {
        // A thread that cannot be started only leaves more for the others.
        (0..helpers).for_each(|_| _ = Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker));
        worker();
    });
}
