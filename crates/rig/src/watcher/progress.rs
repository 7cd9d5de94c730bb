//! A call or a run as the watcher sees it: where it is going, what it may do, and how far it has come.

use rasterline_object::Address;
use rasterline_sim::Cycle;

use crate::fault::Fault;
use crate::words::Check;

/// What the watcher is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Return,
    Address(Address),
    Time,
}

/// The checks that are turned off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowed(u64);

impl Allowed {
    pub(crate) const ALL: Allowed = Allowed(u64::MAX);

    pub(crate) fn insert(&mut self, check: Check) {
        self.0 |= 1 << check as u8;
    }

    pub(crate) fn contains(self, check: Check) -> bool {
        self.0 & 1 << check as u8 != 0
    }

    pub(crate) fn excuses(self, fault: &Fault) -> bool {
        fault.check().is_some_and(|check| self.contains(check))
    }
}

/// What one call or run has come to so far.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub goal: Goal,
    pub has_moved: bool,
    pub fault: Option<Fault>,
    /// The clock and the stolen cycles after the test's `call` returned.
    pub returned: Option<(Cycle, Cycle)>,
    /// The CPU's own cycles in interrupt handlers.
    pub handler_cycles: Cycle,
    /// Whether an `sei` is still in force.
    pub has_masked_interrupts: bool,
    /// A return to an address that was pushed by hand is a common trick. This is the fault to report if there proves to
    /// be no code at that address.
    pub(super) doubt: Option<Fault>,
    pub(super) came_by_backward_branch: bool,
}

impl Progress {
    pub(crate) fn new(goal: Goal) -> Progress {
        Progress {
            goal,
            has_moved: false,
            fault: None,
            returned: None,
            handler_cycles: 0,
            has_masked_interrupts: false,
            doubt: None,
            came_by_backward_branch: false,
        }
    }
}
