//! The time of a build, which the host supplies.

use std::cell::LazyCell;
use std::fmt;
use std::rc::Rc;

use rasterline_source::Diagnostic;

use crate::{Assembler, Fallible};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// Seconds since the start of 1970 in UTC.
    pub seconds: i64,
    /// How many seconds local time is ahead of UTC.
    pub utc_offset: i32,
}

/// The time, or a message that says why the host has none.
type Reading = Result<Time, String>;

/// Asks the host for the time when a source first wants it, since finding the time zone is slow. Clones share the
/// answer, so every pass and every source of a build sees the same time. The default stands at the start of 1970.
#[derive(Clone)]
pub struct Clock(Rc<LazyCell<Reading, Box<dyn FnOnce() -> Reading>>>);

impl Clock {
    pub fn new(read: impl FnOnce() -> Result<Time, String> + 'static) -> Clock {
        Clock(Rc::new(LazyCell::new(Box::new(read))))
    }
}

impl Default for Clock {
    fn default() -> Clock {
        Clock::new(|| Ok(Time::default()))
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Clock").field(&self.0).finish()
    }
}

impl Assembler {
    /// The time of the build.
    pub fn time(&self) -> Fallible<Time> {
        Reading::clone(&self.options.clock.0).map_err(|cause| Diagnostic::error(cause).into())
    }
}
