//! Watching a run from outside.

use std::ops::ControlFlow;

use rasterline_isa::Opcode;

use crate::{Address, Cycle, Direction, Region, Registers, View};

/// Why the CPU made a bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opcode,
    /// A byte after the opcode, immediate values included.
    Operand,
    /// Half of an indirect address.
    Pointer,
    Data,
    Stack,
    /// Half of an interrupt vector.
    Vector,
    /// A read whose value is thrown away, or the first write of a read-modify-write.
    Dummy,
}

/// One bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub cycle: Cycle,
    pub address: Address,
    pub value: u8,
    pub direction: Direction,
    pub role: Role,
    pub region: Region,
}

/// A hardware interrupt. `brk` is seen as an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    Irq,
    Nmi,
}

/// Sees everything that the CPU does. `()` sees nothing and costs nothing, and a pair is both of its halves.
pub trait Observer {
    /// Whether the CPU runs a copy of itself for each opcode, into which [`Observer::executed`] folds. That is quicker,
    /// but it takes long to compile.
    const IS_UNROLLED: bool = false;

    /// Called before the opcode at `registers.pc` is fetched. `Break` ends the run with the instruction not begun,
    /// so the next run announces it again.
    #[inline(always)]
    fn instruction(&mut self, _registers: Registers, _now: Cycle, _view: &impl View) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether [`Observer::access`] has any use for such a cycle. If not, the CPU need not ask for its region.
    #[inline(always)]
    fn sees(_role: Role, _direction: Direction) -> bool {
        true
    }

    /// Called after each bus cycle.
    #[inline(always)]
    fn access(&mut self, _access: Access) {}

    /// Called after an instruction's last bus cycle, with the registers that it has left.
    #[inline(always)]
    fn executed(&mut self, _opcode: Opcode, _registers: Registers, _now: Cycle, _view: &impl View) {}

    /// Called before the seven cycles that enter a handler, with the interrupted program's registers.
    #[inline(always)]
    fn interrupt(&mut self, _interrupt: Interrupt, _registers: Registers, _now: Cycle, _view: &impl View) {}
}

impl Observer for () {
    #[inline(always)]
    fn sees(_: Role, _: Direction) -> bool {
        false
    }
}

impl<O: Observer> Observer for Option<O> {
    #[inline]
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.as_mut().map_or(ControlFlow::Continue(()), |observer| observer.instruction(registers, now, view))
    }

    #[inline]
    fn access(&mut self, access: Access) {
        if let Some(observer) = self {
            observer.access(access);
        }
    }

    #[inline]
    fn executed(&mut self, opcode: Opcode, registers: Registers, now: Cycle, view: &impl View) {
        if let Some(observer) = self {
            observer.executed(opcode, registers, now, view);
        }
    }

    #[inline]
    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        if let Some(observer) = self {
            observer.interrupt(interrupt, registers, now, view);
        }
    }
}

/// The second half does not hear of an instruction at which the first stops.
impl<First: Observer, Second: Observer> Observer for (First, Second) {
    #[inline]
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.0.instruction(registers, now, view)?;
        self.1.instruction(registers, now, view)
    }

    #[inline]
    fn access(&mut self, access: Access) {
        self.0.access(access);
        self.1.access(access);
    }

    #[inline]
    fn executed(&mut self, opcode: Opcode, registers: Registers, now: Cycle, view: &impl View) {
        self.0.executed(opcode, registers, now, view);
        self.1.executed(opcode, registers, now, view);
    }

    #[inline]
    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.0.interrupt(interrupt, registers, now, view);
        self.1.interrupt(interrupt, registers, now, view);
    }
}

/// Records every bus cycle.
impl Observer for Vec<Access> {
    fn access(&mut self, access: Access) {
        self.push(access);
    }
}
