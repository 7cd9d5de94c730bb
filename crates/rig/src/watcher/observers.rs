//! The watcher and a caller's own observer, as one.

use std::ops::ControlFlow;

use rasterline_sim::{Access, Cycle, Interrupt, Observer, Registers, View};

use super::Watcher;

/// A plain pair would not do. `extra` has to be asked after the watcher has finished with the last instruction, but
/// before it has begun the next, or else an instruction at a breakpoint would be counted twice.
pub(crate) struct Observers<'run, Extra> {
    pub watcher: &'run mut Watcher,
    pub extra: &'run mut Extra,
    /// Whether `extra` has asked for the run to end.
    pub extra_has_asked: bool,
}

impl<Extra: Observer> Observer for Observers<'_, Extra> {
    #[inline]
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.watcher.look_back(registers, now, view)?;
        if self.extra.instruction(registers, now, view).is_break() {
            self.extra_has_asked = true;
            return ControlFlow::Break(());
        }
        self.watcher.look_ahead(registers.pc, view)
    }

    #[inline]
    fn access(&mut self, access: Access) {
        self.watcher.access(access);
        self.extra.access(access);
    }

    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.watcher.interrupt(interrupt, registers, now, view);
        self.extra.interrupt(interrupt, registers, now, view);
    }
}
