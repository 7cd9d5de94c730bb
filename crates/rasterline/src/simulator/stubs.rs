//! Routines that a [`Simulator`] replaces, and the closures that run in their place.

use std::panic::{self, AssertUnwindSafe, RefUnwindSafe, UnwindSafe};

use rasterline_rig::Target;

use super::{Location, Simulator};
use crate::{Error, Result};

/// A stub's closure. Each clone of a simulator gets a copy of it, with whatever it has captured.
pub(super) trait StubBody: Send + Sync {
    fn run(&mut self, machine: &mut Simulator) -> Result<()>;

    fn copy(&self) -> Box<dyn StubBody>;
}

impl<Body: FnMut(&mut Simulator) -> Result<()> + Clone + Send + Sync + 'static> StubBody for Body {
    fn run(&mut self, machine: &mut Simulator) -> Result<()> {
        self(machine)
    }

    fn copy(&self) -> Box<dyn StubBody> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn StubBody> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

// A boxed closure would take these two away. Nothing calls one through a shared reference, and a panic in one ends
// the call or run as an error does.
impl UnwindSafe for Simulator {}
impl RefUnwindSafe for Simulator {}

impl Simulator {
    /// Makes a routine return at once. Its entries are listed in each [`Outcome`](crate::Outcome).
    pub fn stub<'name>(&mut self, routine: impl Into<Location<'name>>) -> Result<()> {
        self.stub_with(routine, |_| Ok(()))
    }

    /// The same, but `body` runs first, in no time. It finds the machine as the routine would, and may read and set
    /// registers and memory, but not call or run. Its error ends the call or run. A clone of this simulator gets a
    /// clone of `body`, so share what the caller wants to see afterwards in an `Arc<Mutex<_>>`.
    ///
    /// ```no_run
    /// # use rasterline::{Model, Program, Register, Simulator};
    /// # let mut machine = Simulator::new(Model::C64Pal, &Program::load("game.asm")?)?;
    /// let mut rolls = [6, 1, 3].into_iter().cycle();
    /// machine.stub_with("roll_die", move |machine| machine.set_register(Register::A, rolls.next().unwrap()))?;
    /// # Ok::<(), rasterline::Error>(())
    /// ```
    pub fn stub_with<'name>(
        &mut self,
        routine: impl Into<Location<'name>>,
        body: impl FnMut(&mut Simulator) -> Result<()> + Clone + Send + Sync + 'static,
    ) -> Result<()> {
        let target: Target = self.target(routine.into())?;
        self.rig.stub(target);
        self.stubs.insert(target, Box::new(body));
        Ok(())
    }

    pub(super) fn run_stub(&mut self) -> Result<()> {
        let Some((target, mut body)) = self.rig.current_stub().and_then(|target| self.stubs.remove_entry(&target))
        else {
            return Ok(());
        };
        // An `assert!` that fails in the closure must not leave the simulator stuck in the stub.
        let ending: std::thread::Result<Result<()>> = panic::catch_unwind(AssertUnwindSafe(|| body.run(self)));
        // The closure may have given its own routine a new stub, which then stays.
        self.stubs.entry(target).or_insert(body);
        if !matches!(ending, Ok(Ok(()))) {
            self.rig.abandon();
        }
        ending.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    pub(super) fn require_rest(&self) -> Result<()> {
        if self.rig.is_busy() { Err(Error::input("a stub's closure cannot call, start or run")) } else { Ok(()) }
    }
}
