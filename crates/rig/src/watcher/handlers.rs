//! What an interrupt handler owes to the code that it interrupts.

use rasterline_object::Address;
use rasterline_sim::Registers;

use super::Watcher;
use super::taint::Writer;
use crate::doubt::Doubt;
use crate::words::{Check, Register};

/// An interrupt whose handler has not returned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interruption {
    /// Those of the code that was interrupted.
    registers: Registers,
    handler: Address,
}

/// A register that a handler did not put back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub register: Register,
    pub found: u8,
    pub left: u8,
    pub writer: Writer,
}

impl Watcher {
    #[inline(never)]
    pub(super) fn begin_interruption(&mut self, before: &Registers, after: &Registers) {
        self.interruptions.retain(|outer| outer.registers.sp > before.sp);
        self.interruptions.push(Interruption { registers: *before, handler: after.pc });
    }

    /// An `rti` that leads anywhere else than to the interrupted code is a switch of tasks or a jump, and owes nothing.
    #[inline(never)]
    pub(super) fn end_interruption(&mut self, after: &Registers) {
        while let Some(Interruption { registers, handler }) =
            self.interruptions.pop_if(|interruption| interruption.registers.sp <= after.sp)
        {
            let change = |register: Register| Change {
                register,
                found: register.read(&registers) as u8,
                left: register.read(after) as u8,
                writer: self.registers.writer(register),
            };
            let changes: [Change; 3] = [Register::A, Register::X, Register::Y].map(change);
            let changes = changes.into_iter().filter(|change| change.found != change.left);
            if (registers.sp, registers.pc) == (after.sp, after.pc) && changes.clone().next().is_some() {
                self.warn(Check::HandlerRegisters, handler, |_| Doubt::ChangedRegisters(changes.collect()));
            }
        }
    }
}
