//! What is remembered of a case that is known to fail, so that the failure can tell how it came about.

use std::collections::VecDeque;

use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Direction, Interrupt, Region, Role, View};
use rustc_hash::FxHashMap;

use super::origins::{Deed, Origins};
use super::{Fold, Footprint, Laps, Row};
use crate::watcher::raster::enabled_line;
use crate::watcher::record::StepKind;
use crate::watcher::stack::{Call, CallKind};

/// More than a folded loop's first lap, which gives way to its count, and all that is shown before it.
const ROWS_KEPT: usize = 64;
const STEPS_TO_A_STORE: usize = 6;
const VISITS_KEPT: usize = 64;
/// Longer than two frames, so that the settings behind the last whole picture are all there.
const SETTINGS_KEPT_FOR: Cycle = 40_000;

const VIC_RASTER: Address = 0xD012;
const VIC_INTERRUPTS: Address = 0xD019;

/// Who stored what, and when.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp {
    pub cycle: Cycle,
    pub value: u8,
    pub writer: Address,
}

/// The last store to an address.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub stamp: Stamp,
    /// The steps that led to it, itself last.
    pub steps: Vec<Footprint>,
    /// The `jsr` that called its routine.
    pub caller: Option<Address>,
}

/// One interrupt, from its first cycle to its return.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub kind: Interrupt,
    pub start: Cycle,
    pub end: Option<Cycle>,
    /// The call that it made on the stack, once it has.
    pub call: Option<Call>,
    /// Its last store to the raster interrupt's line.
    pub next_line: Option<Stamp>,
    /// The line that the raster interrupt was set for when it returned, if that was enabled.
    pub awaited_line: Option<u16>,
    /// Whether it has returned with the VIC-II's interrupt raised, and never stored to the register that clears it.
    pub is_unacknowledged: bool,
    has_acknowledged: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    /// The cycle at which the picture will be wanted.
    pub first_look: Cycle,
    pub origins: Origins,
    laps: Laps,
    rows: VecDeque<Row>,
    latest: VecDeque<Footprint>,
    /// By address, and by whether it went to a chip rather than to the RAM under it.
    stores: FxHashMap<(Address, bool), Store>,
    /// The recent stores to the registers of the VIC-II and to its bank, and the one before those.
    settings: FxHashMap<Address, VecDeque<Stamp>>,
    visits: VecDeque<Visit>,
    waits: Laps,
    last_wait: Option<Footprint>,
    caller: Option<Address>,
}

fn push_within<T>(queue: &mut VecDeque<T>, item: T, room: usize) {
    if queue.len() == room {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// A loop's first lap says no more than its last, so only the last is kept.
fn add_row(rows: &mut VecDeque<Row>, mut row: Row) {
    if let Row::Repeat { length, laps } = &mut row {
        rows.truncate(rows.len().saturating_sub(*length));
        *laps += 1;
    }
    push_within(rows, row, ROWS_KEPT);
}

impl Recorder {
    pub(crate) fn new(first_look: Cycle) -> Recorder {
        Recorder {
            first_look,
            origins: Origins::default(),
            laps: Laps::new(Fold::Loops),
            rows: VecDeque::new(),
            latest: VecDeque::new(),
            stores: FxHashMap::default(),
            settings: FxHashMap::default(),
            visits: VecDeque::new(),
            waits: Laps::new(Fold::Waits),
            last_wait: None,
            caller: None,
        }
    }

    /// The test calls a routine, which has nothing to do with the steps so far.
    pub(crate) fn begin_call(&mut self) {
        self.laps = Laps::new(Fold::Loops);
        self.rows.clear();
        self.latest.clear();
    }

    /// `calls` are those in progress.
    pub(crate) fn begin_step(&mut self, footprint: Footprint, calls: &[Call], view: &impl View) {
        let now: Cycle = footprint.step.start;
        for visit in self.visits.iter_mut().rev().take(calls.len() + 2).filter(|visit| visit.end.is_none()) {
            let is_its_own = |call: &&Call| {
                call.kind == CallKind::Interrupt && visit.call.is_none_or(|known| known.serial == call.serial)
            };
            match calls.iter().rfind(is_its_own) {
                Some(&call) => visit.call = Some(call),
                None => {
                    visit.end = Some(now);
                    visit.awaited_line = enabled_line(view);
                    visit.is_unacknowledged = visit.kind == Interrupt::Irq
                        && !visit.has_acknowledged
                        && view.region(VIC_INTERRUPTS, Direction::Read) == Region::Io
                        && view.peek(VIC_INTERRUPTS, now) & 0x80 != 0;
                }
            }
        }
        if let StepKind::Interrupt(kind) = footprint.step.kind {
            // Finished interrupts go before one that is still in progress, so the open ones are always the last.
            self.visits.make_contiguous().sort_by_key(|visit| visit.end.is_none());
            let visit = Visit {
                kind,
                start: now,
                end: None,
                call: None,
                next_line: None,
                awaited_line: None,
                is_unacknowledged: false,
                has_acknowledged: false,
            };
            push_within(&mut self.visits, visit, VISITS_KEPT);
        }
        self.caller = calls.last().and_then(|call| call.site(|address| view.peek(address, now)));
        self.waits.push(footprint, &mut drop);
        if self.waits.in_progress().is_some() {
            self.last_wait = Some(footprint);
        }
        push_within(&mut self.latest, footprint, STEPS_TO_A_STORE);
        self.laps.push(footprint, &mut |row| add_row(&mut self.rows, row));
    }

    pub(crate) fn finish_step(&mut self, deed: &Deed<'_>) {
        self.latest.back().into_iter().for_each(|&footprint| self.origins.follow(footprint, deed));
    }

    pub(crate) fn note_write(&mut self, Access { cycle, address, value, role, region, .. }: Access) {
        let Some(last) = self.latest.back().filter(|_| role == Role::Data) else { return };
        let stamp = Stamp { cycle, value, writer: last.step.registers.pc };
        self.waits.note_store(&mut drop);
        let blank = || Store { stamp, steps: Vec::new(), caller: None };
        let store: &mut Store = self.stores.entry((address, region == Region::Io)).or_insert_with(blank);
        (store.stamp, store.caller) = (stamp, self.caller);
        store.steps.clear();
        store.steps.extend(&self.latest);
        if region == Region::Io && matches!(address, 0xD000..=0xD02E | 0xDD00) {
            self.note_setting(address, stamp);
        }
    }

    fn note_setting(&mut self, address: Address, stamp: Stamp) {
        let stamps: &mut VecDeque<Stamp> = self.settings.entry(address).or_default();
        stamps.push_back(stamp);
        while stamps.get(1).is_some_and(|second| second.cycle + SETTINGS_KEPT_FOR < stamp.cycle) {
            stamps.pop_front();
        }
        match (address, self.visits.iter_mut().rfind(|visit| visit.end.is_none())) {
            (VIC_RASTER, Some(visit)) => visit.next_line = Some(stamp),
            (VIC_INTERRUPTS, Some(visit)) => visit.has_acknowledged = true,
            _ => {}
        }
    }

    /// The store that was in force in a register of the VIC-II at `cycle`, which is in this frame or the last.
    pub(crate) fn setting_at(&self, address: Address, cycle: Cycle) -> Option<Stamp> {
        self.settings.get(&address)?.iter().rfind(|stamp| stamp.cycle <= cycle).copied()
    }

    /// The last step of the last loop that waited.
    pub(crate) fn last_wait(&self) -> Option<Footprint> {
        self.last_wait
    }

    /// The last steps, oldest first. Here a [`Row::Repeat`] counts the laps before the one that follows it.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let mut rows: VecDeque<Row> = self.rows.clone();
        self.laps.clone().flush(&mut |row| add_row(&mut rows, row));
        rows.into()
    }

    pub(crate) fn last_store(&self, address: Address, region: Region) -> Option<&Store> {
        self.stores.get(&(address, region == Region::Io))
    }

    /// The last interrupts, oldest first.
    pub(crate) fn visits(&self) -> Vec<Visit> {
        let mut visits: Vec<Visit> = self.visits.iter().copied().collect();
        visits.sort_by_key(|visit| visit.start);
        visits
    }
}
