//! Following a run step by step, for a person to read: a trace, a film, or the story of a failure.
//!
//! All of it is too slow for every test. The runner attaches it when it plays one case a second time.

mod laps;
pub(crate) mod origins;
mod recorder;
mod tracer;

use std::sync::Arc;

use rasterline_sim::{Cycle, FrameBuffer, Interrupt, Model, Registers, View};

use crate::banks::{Located, Memory, Occupant};
use crate::program::Programs;
use crate::rig::IDLE_LOOP;
use crate::watcher::record::{Step, StepKind};
pub(crate) use laps::{Fold, Laps, Row};
pub(crate) use recorder::{Recorder, Stamp, Store, Visit};
pub use tracer::{TraceOptions, TraceSink, Tracer};

/// Is given each frame as it ends.
pub type Camera = Arc<dyn Fn(Model, &Arc<FrameBuffer>) + Send + Sync>;

/// A step, with whose code it was.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub step: Step,
    pub occupant: Occupant,
}

impl Footprint {
    /// The step that is about to begin.
    pub(crate) fn new(
        kind: StepKind,
        registers: Registers,
        now: Cycle,
        view: &impl View,
        occupant: Occupant,
    ) -> Footprint {
        let bytes: [u8; 3] = [0, 1, 2].map(|offset| view.peek(registers.pc.wrapping_add(offset), now));
        Footprint { step: Step { kind, registers, bytes, start: now }, occupant }
    }

    pub(crate) fn place(&self) -> Located {
        Located { address: self.step.registers.pc, occupant: self.occupant }
    }

    /// The instruction, with labels in its operand, or what happened in place of one.
    pub(crate) fn action(&self, cpu: rasterline_isa::Cpu, programs: &Programs, memory: &Memory<'_>) -> String {
        match (self.step.kind, self.step.instruction(cpu)) {
            (StepKind::Interrupt(Interrupt::Irq), _) => "(IRQ)".to_owned(),
            (StepKind::Interrupt(Interrupt::Nmi), _) => "(NMI)".to_owned(),
            (_, Some(_)) if self.step.registers.pc == IDLE_LOOP => "(idle)".to_owned(),
            (_, Some(instruction)) => programs.disassemble(instruction, self.occupant, memory),
            (_, None) => "(stub)".to_owned(),
        }
    }

    /// `file:line`, or nothing.
    pub(crate) fn source(&self, programs: &Programs) -> String {
        let line: Option<(String, String)> =
            programs.source_line(self.place(), self.step.bytes[0]).filter(|_| self.step.kind == StepKind::Instruction);
        line.map(|(place, _)| place).unwrap_or_default()
    }
}
