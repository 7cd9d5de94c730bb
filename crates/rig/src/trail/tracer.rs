//! The trace of `run` and `test`: a row for each instruction, or for each store to some addresses.

use std::fmt::Write;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use rasterline_isa::Cpu;
use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Direction, Interrupt, Observer, Registers, Role, View};

use super::{Fold, Footprint, Laps, Row};
use crate::banks::{Memory, Occupant};
use crate::clock::{Clock, Moment};
use crate::program::Programs;
use crate::watcher::record::StepKind;
use crate::wording::counted;

/// The sink is given about this many bytes at a time.
const PIECE_LENGTH: usize = 1 << 16;

/// Takes a piece of a trace, and says whether it wants more.
pub type TraceSink = Arc<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub struct TraceOptions {
    pub has_instructions: bool,
    /// The addresses whose stores get rows.
    pub writes: Vec<RangeInclusive<Address>>,
    /// Nothing outside these frames gets a row.
    pub frames: Option<Range<u64>>,
    /// A loop that only waits is counted, not listed.
    pub folds_waits: bool,
    /// Leaves out the frame and the source line, for the scripts that read the columns of `run --trace`.
    pub is_narrow: bool,
}

#[derive(Clone)]
pub struct Tracer {
    page: Page,
    laps: Laps,
    /// The step in progress, if it is in the frames that are wanted.
    current: Option<Footprint>,
    /// Its stores. They wait for the next step, when memory can be asked for their labels.
    stores: Vec<Access>,
}

/// The rows that the sink has not yet had.
#[derive(Clone)]
struct Page {
    options: TraceOptions,
    programs: Arc<Programs>,
    cpu: Cpu,
    clock: Clock,
    text: String,
    has_heading: bool,
    /// `None` once it wants no more.
    sink: Option<TraceSink>,
}

impl Tracer {
    pub(crate) fn new(options: TraceOptions, sink: TraceSink, programs: Arc<Programs>, cpu: Cpu, clock: Clock) -> Self {
        let laps = Laps::new(if options.folds_waits { Fold::Waits } else { Fold::Nothing });
        let page = Page { options, programs, cpu, clock, text: String::new(), has_heading: false, sink: Some(sink) };
        Tracer { page, laps, current: None, stores: Vec::new() }
    }

    /// Whether anything from `now` on can get a row.
    pub fn has_more_to_show(&self, now: Cycle) -> bool {
        self.page.sink.is_some() && self.page.options.frames.as_ref().is_none_or(|frames| self.frame(now) < frames.end)
    }

    fn frame(&self, now: Cycle) -> u64 {
        self.page.clock.moment(now).map_or(0, |moment| moment.frame)
    }

    pub(crate) fn begin_step(
        &mut self,
        kind: StepKind,
        registers: Registers,
        now: Cycle,
        view: &impl View,
        memory: &Memory<'_>,
    ) {
        self.end_step(memory);
        if self.page.sink.is_none()
            || self.page.options.frames.as_ref().is_some_and(|all| !all.contains(&self.frame(now)))
        {
            return;
        }
        let occupant: Occupant = self.page.programs.locate_instruction(registers.pc, memory).occupant;
        let footprint: Footprint = *self.current.insert(Footprint::new(kind, registers, now, view, occupant));
        if self.page.options.has_instructions {
            self.laps.push(footprint, &mut |row| self.page.add_row(row, memory));
        }
    }

    pub(crate) fn note_write(&mut self, access: Access) {
        if access.role != Role::Dummy && self.current.is_some() {
            self.stores.push(access);
        }
    }

    fn end_step(&mut self, memory: &Memory<'_>) {
        let Some(footprint) = self.current.take() else { return };
        for store in self.stores.drain(..) {
            let is_wanted: bool = self.page.options.writes.iter().any(|range| range.contains(&store.address));
            if is_wanted || store.role == Role::Data {
                self.laps.note_store(&mut |row| self.page.add_row(row, memory));
            }
            if is_wanted {
                self.page.add_step(&footprint, Some(store), memory);
            }
        }
    }

    /// Gives the sink the rest.
    pub(crate) fn finish(mut self, memory: &Memory<'_>) {
        self.end_step(memory);
        self.laps.flush(&mut |row| self.page.add_row(row, memory));
        if !self.page.has_heading {
            let subject: &str = if self.page.options.has_instructions { "ran" } else { "stored to those addresses" };
            let when: &str = if self.page.options.frames.is_some() { " in those frames" } else { "" };
            self.page.text = format!("the trace is empty: nothing {subject}{when}\n");
        }
        self.page.send();
    }
}

impl Page {
    fn add_row(&mut self, row: Row, memory: &Memory<'_>) {
        match row {
            Row::Step(footprint) => self.add_step(&footprint, None, memory),
            Row::Repeat { length, laps } => {
                let length: String = counted(length as u64, "instruction");
                _ = writeln!(self.text, "      ... {} of this loop of {length}", counted(laps, "more lap"));
            }
        }
    }

    /// The row of an instruction, or of a store that it made.
    fn add_step(&mut self, footprint: &Footprint, store: Option<Access>, memory: &Memory<'_>) {
        let is_narrow: bool = self.options.is_narrow;
        let has_frame: bool = self.clock.model.is_some() && !is_narrow;
        if !std::mem::replace(&mut self.has_heading, true) {
            let frame: &str = if has_frame { "frame" } else { "" };
            let beam: &str = if self.clock.model.is_some() { " line:cy" } else { "" };
            _ = writeln!(self.text, "{frame}    cycle{beam}  a  x  y  sp flags     pc    {:20} instruction", "label");
        }
        let now: Cycle = store.map_or(footprint.step.start, |store| store.cycle);
        let moment: Option<Moment> = self.clock.moment(now);
        if let Some(Moment { frame, .. }) = moment.filter(|_| has_frame) {
            _ = write!(self.text, "{frame:5}");
        }
        _ = write!(self.text, "{:9}", now.saturating_sub(self.clock.start));
        if let Some(Moment { line, cycle, .. }) = moment {
            _ = write!(self.text, "  {line:3}:{cycle:02}");
        }
        let Registers { pc, a, x, y, sp, .. } = footprint.step.registers;
        let flags: String = footprint.step.registers.flags_text();
        let (label, mut action): (String, String) = match footprint.step.kind {
            StepKind::Interrupt(Interrupt::Irq) => (String::new(), "IRQ".to_owned()),
            StepKind::Interrupt(Interrupt::Nmi) => (String::new(), "NMI".to_owned()),
            StepKind::Instruction | StepKind::Stub => {
                let label: Option<String> = match store {
                    Some(_) => self.programs.label_of_code(footprint.place()),
                    None => self.programs.label_at(footprint.place()).map(str::to_owned),
                };
                (label.unwrap_or_default(), footprint.action(self.cpu, &self.programs, memory))
            }
        };
        if let Some(Access { address, value, region, .. }) = store {
            let place: String = self.programs.describe(self.programs.locate_store(address, region, memory));
            action = format!("{action:24} {place} = ${value:02x}");
        }
        let source: String = if is_narrow { String::new() } else { footprint.source(&self.programs) };
        _ = write!(self.text, "  {a:02x} {x:02x} {y:02x} {sp:02x} {flags}  {pc:04x}  {label:20} {action:24}  {source}");
        self.text.truncate(self.text.trim_end().len());
        self.text.push('\n');
        if self.text.len() >= PIECE_LENGTH {
            self.send();
        }
    }

    fn send(&mut self) {
        self.sink.take_if(|sink| !sink(&self.text));
        self.text.clear();
    }
}

/// For a machine that runs without a watcher.
impl Observer for Tracer {
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.begin_step(StepKind::Instruction, registers, now, view, &Memory::new(view, now));
        ControlFlow::Continue(())
    }

    #[inline]
    fn access(&mut self, access: Access) {
        if access.direction == Direction::Write {
            self.note_write(access);
        }
    }

    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.begin_step(StepKind::Interrupt(interrupt), registers, now, view, &Memory::new(view, now));
    }
}
