//! What is remembered of a case that is known to fail, so that the failure can tell how it came about.

use std::collections::VecDeque;

use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Interrupt, Region, Role};
use rustc_hash::FxHashMap;

use super::{Fold, Footprint, Laps, Row};
use crate::watcher::record::StepKind;
use crate::watcher::stack::{Call, CallKind};

/// More than a folded loop's first lap, which gives way to its count, and all that is shown before it.
const ROWS_KEPT: usize = 64;
const STEPS_TO_A_STORE: usize = 6;
const VISITS_KEPT: usize = 64;

/// The last store to an address.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub cycle: Cycle,
    pub value: u8,
    /// The steps that led to it, itself last.
    pub steps: Vec<Footprint>,
}

/// One interrupt, from its first cycle to its return.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub kind: Interrupt,
    pub start: Cycle,
    pub end: Option<Cycle>,
    /// The call that it made on the stack, once it has.
    pub call: Option<Call>,
}

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    /// The cycle at which the picture will be wanted.
    pub first_look: Cycle,
    laps: Laps,
    rows: VecDeque<Row>,
    latest: VecDeque<Footprint>,
    /// By address, and by whether it went to a chip rather than to the RAM under it.
    stores: FxHashMap<(Address, bool), Store>,
    visits: VecDeque<Visit>,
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
            laps: Laps::new(Fold::Loops),
            rows: VecDeque::new(),
            latest: VecDeque::new(),
            stores: FxHashMap::default(),
            visits: VecDeque::new(),
        }
    }

    /// The test calls a routine, which has nothing to do with the steps so far.
    pub(crate) fn begin_call(&mut self) {
        self.laps = Laps::new(Fold::Loops);
        self.rows.clear();
        self.latest.clear();
    }

    /// `calls` are those in progress.
    pub(crate) fn begin_step(&mut self, footprint: Footprint, calls: &[Call]) {
        let now: Cycle = footprint.step.start;
        for visit in self.visits.iter_mut().rev().take(calls.len() + 2).filter(|visit| visit.end.is_none()) {
            let is_its_own = |call: &&Call| {
                call.kind == CallKind::Interrupt && visit.call.is_none_or(|known| known.serial == call.serial)
            };
            match calls.iter().rfind(is_its_own) {
                Some(&call) => visit.call = Some(call),
                None => visit.end = Some(now),
            }
        }
        if let StepKind::Interrupt(kind) = footprint.step.kind {
            // Finished interrupts go before one that is still in progress, so the open ones are always the last.
            self.visits.make_contiguous().sort_by_key(|visit| visit.end.is_none());
            push_within(&mut self.visits, Visit { kind, start: now, end: None, call: None }, VISITS_KEPT);
        }
        push_within(&mut self.latest, footprint, STEPS_TO_A_STORE);
        self.laps.push(footprint, &mut |row| add_row(&mut self.rows, row));
    }

    pub(crate) fn note_write(&mut self, Access { cycle, address, value, role, region, .. }: Access) {
        if role == Role::Data {
            let blank = || Store { cycle, value, steps: Vec::new() };
            let store: &mut Store = self.stores.entry((address, region == Region::Io)).or_insert_with(blank);
            (store.cycle, store.value) = (cycle, value);
            store.steps.clear();
            store.steps.extend(&self.latest);
        }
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
