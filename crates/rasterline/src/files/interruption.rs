//! Makes Ctrl-C wait while there are temporary files.

use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

static WRITING: Mutex<()> = Mutex::new(());

static SET_HANDLER: OnceLock<fn()> = OnceLock::new();
static HAS_HANDLER: Once = Once::new();

/// Waits until there are no temporary files. None is made while the result is held.
#[cfg(feature = "cli")]
pub(crate) fn between_writes() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `set_handler` called once, before the first temporary file is made, unless the signals can simply be blocked.
#[cfg(feature = "cli")]
pub(crate) fn before_first_write(set_handler: fn()) {
    let _ = SET_HANDLER.set(set_handler);
}

/// Held for as long as there are temporary files.
pub(super) struct Postponement {
    _writing: MutexGuard<'static, ()>,
    /// The signals that were blocked before.
    #[cfg(unix)]
    mask: Option<SigSet>,
}

impl Postponement {
    /// A handler takes a thread, which costs a tenth of assembling a small source. A process with one thread needs none.
    pub(super) fn begin(has_one_thread: bool) -> Postponement {
        let blocks_signals: bool = cfg!(unix) && has_one_thread;
        if let Some(&set_handler) = SET_HANDLER.get().filter(|_| !blocks_signals) {
            HAS_HANDLER.call_once(set_handler);
        }
        Postponement {
            _writing: WRITING.lock().unwrap_or_else(PoisonError::into_inner),
            #[cfg(unix)]
            mask: blocks_signals.then(block_signals).flatten(),
        }
    }
}

#[cfg(unix)]
fn block_signals() -> Option<SigSet> {
    SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]).thread_swap_mask(SigmaskHow::SIG_BLOCK).ok()
}

#[cfg(unix)]
impl Drop for Postponement {
    fn drop(&mut self) {
        let _ = self.mask.map(|mask| mask.thread_set_mask());
    }
}
