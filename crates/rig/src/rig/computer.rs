//! Either kind of simulated machine, behind one type.

use rasterline_object::Address;
use rasterline_sim::{BareMachine, C64, Cycle, Direction, Machine, Observer, Region, Registers, Stop};

use crate::watcher::Watcher;
use crate::watcher::observers::Observers;

#[derive(Clone)]
pub(super) enum Computer {
    Bare(BareMachine),
    C64(C64),
}

/// Evaluates `$body` with `$machine` bound to whichever machine it is.
macro_rules! on_machine {
    ($computer:expr, $machine:ident => $body:expr) => {
        match $computer {
            Computer::Bare($machine) => $body,
            Computer::C64($machine) => $body,
        }
    };
}
pub(super) use on_machine;

impl Computer {
    /// Runs in view of `watcher`, and leaves it with no step half done. Without one, nothing slows the machine down.
    pub(super) fn run(&mut self, until: Cycle, watcher: Option<&mut Watcher>) -> Stop {
        let Some(watcher) = watcher else { return on_machine!(self, machine => machine.run(until)) };
        watcher.resume();
        let stop: Stop = on_machine!(self, machine => machine.run_observed(until, watcher));
        self.finish_step(watcher);
        stop
    }

    /// The same, in view of `extra` too. The result is `None` if it was `extra` that ended the run.
    pub(super) fn run_observed(
        &mut self,
        until: Cycle,
        watcher: Option<&mut Watcher>,
        extra: &mut impl Observer,
    ) -> Option<Stop> {
        let Some(watcher) = watcher else {
            // Even an absent watcher would make every bus cycle dearer, so `extra` goes alone.
            let stop: Stop = on_machine!(self, machine => machine.run_observed(until, extra));
            return (stop != Stop::Observer).then_some(stop);
        };
        watcher.resume();
        let mut both = Observers { watcher, extra, extra_has_asked: false };
        let stop: Stop = on_machine!(self, machine => machine.run_observed(until, &mut both));
        self.finish_step(both.watcher);
        (!both.extra_has_asked).then_some(stop)
    }

    fn finish_step(&self, watcher: &mut Watcher) {
        on_machine!(self, machine => watcher.finish_step(machine.registers(), machine.cycle(), machine.view()));
    }

    pub(super) fn restore(&mut self, original: &Computer) {
        match (self, original) {
            (Computer::Bare(machine), Computer::Bare(original)) => machine.restore(original),
            (Computer::C64(machine), Computer::C64(original)) => machine.restore(original),
            (this, _) => *this = original.clone(),
        }
    }

    pub(super) fn cycle(&self) -> Cycle {
        on_machine!(self, machine => machine.cycle())
    }

    pub(super) fn stolen_cycles(&self) -> Cycle {
        on_machine!(self, machine => machine.stolen_cycles())
    }

    pub(super) fn registers(&self) -> Registers {
        on_machine!(self, machine => machine.registers())
    }

    pub(super) fn set_registers(&mut self, registers: Registers) {
        on_machine!(self, machine => machine.set_registers(registers));
    }

    pub(super) fn peek(&self, address: Address) -> u8 {
        on_machine!(self, machine => machine.peek(address))
    }

    pub(super) fn poke(&mut self, address: Address, value: u8) {
        on_machine!(self, machine => machine.poke(address, value));
    }

    pub(super) fn load(&mut self, start: Address, bytes: &[u8]) {
        on_machine!(self, machine => machine.load(start, bytes));
    }

    pub(super) fn region(&self, address: Address, direction: Direction) -> Region {
        on_machine!(self, machine => machine.region(address, direction))
    }
}
