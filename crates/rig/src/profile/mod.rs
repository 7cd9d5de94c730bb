//! Where the cycles go: by routine, and over the raster lines of a frame.

mod chart;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Direction, Interrupt, Observer, Region, Registers, View};
use rustc_hash::FxHashMap;

use crate::banks::{Located, Memory, Occupant};
use crate::clock::Clock;
use crate::program::Programs;
use crate::trail::Footprint;
use crate::watcher::record::StepKind;
use crate::wording::{grouped, table};
use chart::Charter;
pub use chart::{ChartSpan, ChipWrite, RasterChart};

const JSR: u8 = 0x20;
const BRK: u8 = 0x00;
const JMP: u8 = 0x4C;
const JMP_INDIRECT: u8 = 0x6C;

/// More routines than the stack has room for: it has wrapped round.
const MAX_DEPTH: usize = 0x100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cost {
    pub calls: u64,
    /// Cycles in the routine's own instructions.
    pub own: Cycle,
    /// The same, with the routines that it called but without interrupts.
    pub total: Cycle,
    /// The most that one call took, counted as `total` is.
    pub worst: Cycle,
}

impl Cost {
    fn add(&mut self, other: Cost) {
        *self = Cost {
            calls: self.calls + other.calls,
            own: self.own + other.own,
            total: self.total + other.total,
            worst: self.worst.max(other.worst),
        };
    }
}

#[derive(Clone, Copy, Debug)]
struct Activation {
    entry: Located,
    /// It has returned once the stack pointer is above this.
    ceiling: u16,
    is_interrupt: bool,
    own: Cycle,
    below: Cycle,
}

/// How the next instruction is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Arrival {
    #[default]
    Start,
    Call,
    Interrupt,
    Jump {
        is_indirect: bool,
        from_ram: bool,
    },
    Onward,
}

/// An observer that charges each cycle to a routine. One begins at the target of a `jsr` or an interrupt, or of a jump
/// through a vector or between RAM and ROM. Cycles that the VIC-II steals are left out.
#[derive(Clone, Default)]
pub struct Profiler {
    programs: Arc<Programs>,
    costs: FxHashMap<Located, Cost>,
    stack: Vec<Activation>,
    arrival: Arrival,
    /// The CPU's own clock at the start of the instruction in progress.
    clock: Option<Cycle>,
    charter: Option<Box<Charter>>,
}

impl Profiler {
    pub fn new(programs: Arc<Programs>) -> Profiler {
        Profiler { programs, ..Profiler::default() }
    }

    /// The next instruction starts a new program or call.
    pub fn begin(&mut self) {
        self.leave_above(u16::MAX);
        (self.arrival, self.clock) = (Arrival::Start, None);
    }

    /// After [`Profiler::begin`], takes over the routines that are already in progress: each one's entry, the stack
    /// pointer below its return address, and whether an interrupt began it.
    pub fn adopt(&mut self, routines: impl Iterator<Item = (Located, u8, bool)>) {
        if self.arrival == Arrival::Start {
            self.stack.extend(routines.map(|(entry, sp, is_interrupt)| Activation {
                entry,
                ceiling: u16::from(sp) + 1,
                is_interrupt,
                own: 0,
                below: 0,
            }));
            self.arrival = Arrival::Onward;
        }
    }

    /// Charges the last instruction. Call this when a run has ended.
    pub fn pause(&mut self, now: Cycle, stolen: Cycle) {
        self.charge(now, stolen);
        self.clock = None;
    }

    fn charge(&mut self, now: Cycle, stolen: Cycle) {
        if let (Some(start), Some(top)) = (self.clock.replace(now - stolen), self.stack.last_mut()) {
            top.own += (now - stolen).saturating_sub(start);
        }
    }

    fn leave_above(&mut self, sp: u16) {
        while self.stack.last().is_some_and(|top| sp > top.ceiling) {
            self.leave();
        }
    }

    fn leave(&mut self) -> Option<Activation> {
        let done: Activation = self.stack.pop()?;
        let total: Cycle = done.own + done.below;
        // A routine that calls itself is charged once for the whole.
        let is_outermost: bool = self.stack.iter().all(|outer| outer.entry != done.entry);
        let cost = Cost { calls: 1, own: done.own, total: if is_outermost { total } else { 0 }, worst: total };
        self.costs.entry(done.entry).or_default().add(cost);
        if let Some(caller) = self.stack.last_mut().filter(|_| !done.is_interrupt) {
            caller.below += total;
        }
        Some(done)
    }

    #[inline(always)]
    fn arrive(&mut self, registers: Registers, now: Cycle, view: &impl View, memory: &Memory<'_>) {
        self.charge(now, view.stolen_cycles());
        let stays_in_routine: bool = self.arrival == Arrival::Onward
            && self.stack.len() <= MAX_DEPTH
            && self.stack.last().is_some_and(|top| u16::from(registers.sp) <= top.ceiling);
        if !stays_in_routine {
            self.follow_routines(registers, view, memory);
        }
    }

    /// Enters or leaves routines, as the way to this instruction demands.
    #[inline(never)]
    fn follow_routines(&mut self, registers: Registers, view: &impl View, memory: &Memory<'_>) {
        let sp: u16 = registers.sp.into();
        let activation = |programs: &Programs, ceiling: u16, is_interrupt: bool| Activation {
            entry: programs.locate(registers.pc, memory),
            ceiling,
            is_interrupt,
            own: 0,
            below: 0,
        };
        if self.stack.len() > MAX_DEPTH {
            self.leave_above(u16::MAX);
        }
        match std::mem::replace(&mut self.arrival, Arrival::Onward) {
            Arrival::Start | Arrival::Call => self.stack.push(activation(&self.programs, sp + 1, false)),
            Arrival::Interrupt => self.stack.push(activation(&self.programs, sp + 2, true)),
            Arrival::Jump { is_indirect, from_ram } if is_indirect || from_ram != is_ram(registers.pc, view) => {
                if let Some(Activation { ceiling, is_interrupt, .. }) = self.leave() {
                    self.stack.push(activation(&self.programs, ceiling, is_interrupt));
                }
            }
            Arrival::Jump { .. } | Arrival::Onward => self.leave_above(sp),
        }
        if self.stack.is_empty() {
            self.stack.push(activation(&self.programs, 0x100, false));
        }
    }

    pub(crate) fn begin_step(
        &mut self,
        kind: StepKind,
        registers: Registers,
        now: Cycle,
        view: &impl View,
        memory: &Memory<'_>,
    ) {
        self.arrive(registers, now, view, memory);
        self.arrival = match kind {
            StepKind::Interrupt(_) => Arrival::Interrupt,
            StepKind::Stub => Arrival::Onward,
            StepKind::Instruction => match view.peek(registers.pc, now) {
                JSR => Arrival::Call,
                BRK => Arrival::Interrupt,
                opcode @ (JMP | JMP_INDIRECT) => {
                    Arrival::Jump { is_indirect: opcode == JMP_INDIRECT, from_ram: is_ram(registers.pc, view) }
                }
                _ => Arrival::Onward,
            },
        };
        if let (Some(charter), Some(top)) = (&mut self.charter, self.stack.last()) {
            let is_in_interrupt: bool = self.stack.iter().any(|activation| activation.is_interrupt);
            charter.begin_step(
                Footprint::new(kind, registers, now, view, Occupant::Unknown),
                top.entry,
                is_in_interrupt,
            );
        }
    }

    pub(crate) fn note_write(&mut self, access: Access) {
        self.charter.iter_mut().for_each(|charter| charter.note_write(access));
    }

    pub(crate) fn start_chart(&mut self, clock: Clock, now: Cycle, has_started_up: bool) {
        self.charter = clock.model.map(|model| Box::new(Charter::new(model, clock, now, has_started_up)));
    }

    pub(crate) fn take_chart(&mut self, now: Cycle) -> Option<RasterChart> {
        self.charter.take()?.finish(now, &self.programs)
    }

    /// Takes the costs so far, those of the routines in progress included.
    pub fn take_profile(&mut self) -> Profile {
        self.begin();
        let mut profile = Profile::default();
        self.costs
            .drain()
            .for_each(|(entry, cost)| profile.0.entry(routine_name(entry, &self.programs)).or_default().add(cost));
        profile
    }
}

fn is_ram(address: Address, view: &impl View) -> bool {
    view.region(address, Direction::Read) == Region::Ram
}

fn routine_name(entry: Located, programs: &Programs) -> String {
    if entry.address == crate::rig::IDLE_LOOP { IDLE_NAME.to_owned() } else { programs.routine_name(entry) }
}

const IDLE_NAME: &str = "(idle)";

impl Observer for Profiler {
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.begin_step(StepKind::Instruction, registers, now, view, &Memory::new(view, now));
        ControlFlow::Continue(())
    }

    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.begin_step(StepKind::Interrupt(interrupt), registers, now, view, &Memory::new(view, now));
    }
}

/// The cost of each routine, by name.
#[derive(Clone, Debug, Default)]
pub struct Profile(BTreeMap<String, Cost>);

impl Profile {
    pub fn merge(&mut self, other: Profile) {
        other.0.into_iter().for_each(|(name, cost)| self.0.entry(name).or_default().add(cost));
    }

    /// A heading, then a row for each routine, the dearest first.
    pub fn rows(&self) -> Vec<[String; 7]> {
        let all: Cycle = self.0.values().map(|cost| cost.own).sum();
        let mut routines: Vec<(&String, &Cost)> = self.0.iter().collect();
        routines.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.own));
        let rows = routines.into_iter().map(|(name, cost)| {
            let share: String = format!("{:.1}%", 100.0 * cost.own as f64 / all.max(1) as f64);
            [
                name.clone(),
                grouped(cost.calls),
                grouped(cost.own),
                share,
                grouped(cost.total),
                grouped(cost.total / cost.calls.max(1)),
                grouped(cost.worst),
            ]
        });
        let heading: [String; 7] =
            ["routine", "calls", "own cycles", "share", "with callees", "per call", "worst call"].map(str::to_owned);
        std::iter::once(heading).chain(rows).collect()
    }

    /// The profile as a table.
    pub fn text(&self) -> String {
        let rows: Vec<[String; 7]> = self.rows();
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let widths: [usize; 7] = std::array::from_fn(|column| if column == 0 { 0 } else { width(column) });
        let aligned =
            |row: &[String; 7]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        table(&rows.iter().map(aligned).collect::<Vec<Vec<String>>>(), "")
    }
}
