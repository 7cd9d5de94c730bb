//! Raster budgets: limits on where in the frame, or for how long, a stretch of code may run.

use std::ops::{Range, RangeInclusive};

use rasterline_object::Address;
use rasterline_sim::{C64, Cycle, Machine, View};
use rasterline_source::Span;

use crate::fault::Fault;

#[derive(Clone, Debug)]
pub enum Limit {
    /// With its end before its start, it wraps round the bottom of the frame.
    Lines(RangeInclusive<u16>),
    Cycles(Cycle),
}

/// A pass begins in `code`. It lasts, through whatever that calls, until it reaches the end of `code`, returns, or
/// jumps into ROM.
#[derive(Clone, Debug)]
pub struct Budget {
    pub statement: Span,
    code: Range<u32>,
    limit: Limit,
    cycles_per_frame: Cycle,
    /// The frame in which it was declared, which messages call the first.
    first_frame: u64,
    /// Where the pass in progress began.
    pass: Option<Position>,
    pub has_run: bool,
}

/// Where the CPU is, between two instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub pc: Address,
    pub sp: u8,
    /// How many routines are in progress.
    pub depth: usize,
    pub now: Cycle,
}

/// How an instruction left the routine that it was in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Return,
    JumpIntoRom,
}

impl Budget {
    pub fn new(statement: Span, code: Range<u32>, limit: Limit, machine: &C64) -> Budget {
        let cycles_per_frame: Cycle = machine.model().cycles_per_frame();
        Budget {
            statement,
            code,
            limit,
            cycles_per_frame,
            first_frame: machine.cycle() / cycles_per_frame,
            pass: None,
            has_run: false,
        }
    }

    /// Call this before each instruction.
    pub(crate) fn enter(&mut self, position: Position, view: &impl View) -> Result<(), Fault> {
        let pc: u32 = position.pc.into();
        if self.pass.is_none() && (pc == self.code.start || self.code.contains(&pc)) {
            (self.pass, self.has_run) = (Some(position), true);
            return self.hold(position.now, view);
        }
        // The end of the code is often the start of a routine that it calls.
        self.pass.take_if(|start| pc == self.code.end && position.depth <= start.depth);
        Ok(())
    }

    /// Call this after each instruction.
    pub(crate) fn leave(&mut self, exit: Option<Exit>, position: Position, view: &impl View) -> Result<(), Fault> {
        if self.pass.is_some() {
            self.hold(position.now - 1, view)?;
        }
        self.pass.take_if(|start| match exit {
            Some(Exit::Return) => position.sp > start.sp,
            Some(Exit::JumpIntoRom) => position.depth <= start.depth,
            None => false,
        });
        Ok(())
    }

    /// The program has been started afresh, or the test has taken time of its own.
    pub(crate) fn abandon_pass(&mut self) {
        self.pass = None;
    }

    /// Checks that the pass may use `cycle`.
    fn hold(&self, cycle: Cycle, view: &impl View) -> Result<(), Fault> {
        let budget: Span = self.statement;
        let frame = || cycle / self.cycles_per_frame - self.first_frame + 1;
        match (&self.limit, self.pass) {
            (Limit::Cycles(cycles), Some(pass)) if cycle - pass.now >= *cycles => {
                Err(Fault::OverCycles { budget, cycles: *cycles, frame: frame() })
            }
            (Limit::Lines(lines), _) => {
                let line: u16 = view.beam(cycle).map_or(0, |(line, _)| line);
                let wraps_to_it: bool = lines.is_empty() && (line >= *lines.start() || line <= *lines.end());
                if lines.contains(&line) || wraps_to_it {
                    return Ok(());
                }
                Err(Fault::OutsideLines { budget, line, lines: lines.clone(), frame: frame() })
            }
            _ => Ok(()),
        }
    }
}
