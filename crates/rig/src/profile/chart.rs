//! The frame in which a program had the least time to spare, cycle by cycle.

use std::ops::Range;

use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Interrupt, Model, Region, Role};

use super::{IDLE_NAME, routine_name};
use crate::banks::Located;
use crate::clock::Clock;
use crate::program::Programs;
use crate::trail::{Fold, Footprint, Laps};
use crate::watcher::record::StepKind;

const VIC_REGISTERS: Range<Address> = 0xD000..0xD400;

/// Who had the CPU when, over one frame.
#[derive(Clone, Debug)]
pub struct RasterChart {
    pub model: Model,
    pub frame: u64,
    /// How many frames it is the worst of.
    pub frames: u64,
    pub spans: Vec<ChartSpan>,
    pub interrupts: Vec<(Cycle, Interrupt)>,
    /// To the VIC-II's registers.
    pub writes: Vec<ChipWrite>,
}

#[derive(Clone, Debug)]
pub struct ChartSpan {
    pub cycles: Range<Cycle>,
    pub routine: String,
    /// Whether it only waited, for the beam or for an interrupt.
    pub is_idle: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ChipWrite {
    pub cycle: Cycle,
    pub address: Address,
    pub value: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Holder {
    routine: Located,
    is_idle: bool,
    is_in_interrupt: bool,
}

#[derive(Clone, Debug, Default)]
struct Frame {
    start: Cycle,
    /// Whether the program had waited or taken an interrupt before it, and so had finished starting up.
    is_after_start_up: bool,
    /// From which cycle each had the CPU.
    holders: Vec<(Cycle, Holder)>,
    interrupts: Vec<(Cycle, Interrupt)>,
    writes: Vec<ChipWrite>,
}

/// Orders frames from the easiest to the worst: by start-up, by busy cycles, and by cycles in interrupts.
type Load = (bool, Cycle, Cycle);

#[derive(Clone)]
pub(super) struct Charter {
    model: Model,
    clock: Clock,
    laps: Laps,
    /// The instructions of the last loop that waited. An interrupt returns to it in mid-lap.
    waiting: Vec<Address>,
    has_started_up: bool,
    /// `None` until the first whole frame begins.
    current: Option<Frame>,
    /// The cycle at which the next frame begins.
    next: Cycle,
    holder: Option<Holder>,
    /// The worst so far of the frames after start-up, or else of the others, with how many it was chosen from.
    worst: Option<(Load, Frame, u64)>,
}

impl Frame {
    fn spans(&self, length: Cycle) -> impl Iterator<Item = (Range<Cycle>, Holder)> {
        let ends = self.holders.iter().skip(1).map(|&(next, _)| next).chain([self.start + length]);
        self.holders.iter().zip(ends).map(|(&(from, holder), to)| (from..to, holder))
    }

    fn load(&self, length: Cycle) -> Load {
        let sum = |counts: fn(Holder) -> bool| {
            self.spans(length).filter(|&(_, holder)| counts(holder)).map(|(cycles, _)| cycles.end - cycles.start).sum()
        };
        (self.is_after_start_up, sum(|holder| !holder.is_idle), sum(|holder| holder.is_in_interrupt))
    }
}

impl Charter {
    pub(super) fn new(model: Model, clock: Clock, now: Cycle, has_started_up: bool) -> Charter {
        let length: Cycle = model.cycles_per_frame();
        // A run ends, and the next begins, a few cycles into a frame's first line.
        let next: Cycle = now.saturating_sub(model.cycles_per_line().into()).div_ceil(length) * length;
        let laps = Laps::new(Fold::Waits);
        Charter {
            model,
            clock,
            laps,
            waiting: Vec::new(),
            has_started_up,
            current: None,
            next,
            holder: None,
            worst: None,
        }
    }

    pub(super) fn begin_step(&mut self, footprint: Footprint, routine: Located, is_in_interrupt: bool) {
        let now: Cycle = footprint.step.start;
        self.laps.push(footprint, &mut drop);
        let mut is_idle: bool = self.waiting.contains(&footprint.step.registers.pc);
        if let Some(lap) = self.laps.in_progress().filter(|_| !is_idle) {
            (self.waiting, is_idle) = (lap.collect(), true);
        }
        let holder = Holder { routine, is_idle, is_in_interrupt };
        self.holder.get_or_insert(holder);
        self.advance(now);
        self.has_started_up |= is_idle || is_in_interrupt;
        let has_changed: bool = self.holder.replace(holder) != Some(holder);
        let Some(frame) = &mut self.current else { return };
        if has_changed {
            frame.holders.push((now, holder));
        }
        if let StepKind::Interrupt(kind) = footprint.step.kind {
            frame.interrupts.push((now, kind));
        }
    }

    pub(super) fn note_write(&mut self, Access { cycle, address, value, role, region, .. }: Access) {
        if role != Role::Data {
            return;
        }
        self.laps.note_store(&mut drop);
        self.advance(cycle);
        if let Some(frame) = self.current.as_mut().filter(|_| region == Region::Io && VIC_REGISTERS.contains(&address))
        {
            frame.writes.push(ChipWrite { cycle, address, value });
        }
    }

    /// Closes the frames that have ended by `now`.
    fn advance(&mut self, now: Cycle) {
        let length: Cycle = self.model.cycles_per_frame();
        while now >= self.next {
            let holders: Vec<(Cycle, Holder)> = self.holder.map(|holder| (self.next, holder)).into_iter().collect();
            let fresh = Frame { start: self.next, is_after_start_up: self.has_started_up, holders, ..Frame::default() };
            self.next += length;
            let Some(done) = self.current.replace(fresh) else { continue };
            let load: Load = done.load(length);
            self.worst = Some(match self.worst.take() {
                Some((known, frame, count)) if known >= load => (known, frame, count + 1),
                Some((known, _, count)) if known.0 == load.0 => (load, done, count + 1),
                _ => (load, done, 1),
            });
        }
    }

    pub(super) fn finish(mut self, now: Cycle, programs: &Programs) -> Option<RasterChart> {
        self.advance(now);
        let (_, frame, frames): (Load, Frame, u64) = self.worst.filter(|(_, frame, _)| !frame.holders.is_empty())?;
        let span = |(cycles, holder): (Range<Cycle>, Holder)| {
            let routine: String = routine_name(holder.routine, programs);
            ChartSpan { cycles, is_idle: holder.is_idle || routine == IDLE_NAME, routine }
        };
        let spans = frame.spans(self.model.cycles_per_frame()).filter(|(cycles, _)| !cycles.is_empty());
        Some(RasterChart {
            model: self.model,
            frame: self.clock.moment(frame.start)?.frame,
            frames,
            spans: spans.map(span).collect(),
            interrupts: frame.interrupts,
            writes: frame.writes,
        })
    }
}
