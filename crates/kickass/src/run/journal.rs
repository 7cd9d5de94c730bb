//! The slots of the root and of macros, and the record from which a later pass brings them back.
//!
//! The record lists the statements that wait, and before each the slots that finished statements have changed since
//! the last. So a loop costs no room unless something in it waits. What a waiting statement changes is left out,
//! because it will change that again itself. The fields of structs are brought back in the same way, but no other
//! collection's items are.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::Statement;
use crate::values::{Collection, Encoding, Value};

pub(super) enum Event {
    Set(u32, Value),
    Field(Box<FieldChange>),
    Encoding(Encoding),
    Waiting(Box<Statement>),
}

pub(super) struct FieldChange {
    /// The record does not keep a struct alive.
    record: Weak<Collection>,
    place: usize,
    value: Value,
}

/// The last change to each field.
#[derive(Default)]
struct FieldChanges(FxHashMap<(*const Collection, usize), FieldChange>);

impl FieldChanges {
    fn add(&mut self, change: FieldChange) {
        // A script that makes many structs leaves most of them behind.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, change| change.record.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.insert((change.record.as_ptr(), change.place), change);
    }

    fn take(&mut self) -> impl Iterator<Item = FieldChange> + use<> {
        std::mem::take(&mut self.0).into_values()
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    is_changed_now: bool,
    is_unrecorded: bool,
    is_variable: bool,
}

#[derive(Default)]
pub(super) struct Journal {
    slots: Vec<Value>,
    marks: Vec<Mark>,
    /// What the running statement has overwritten.
    overwritten: Vec<(u32, Value)>,
    unrecorded: Vec<u32>,
    /// What the running statement has put into structs.
    changed_fields: FieldChanges,
    /// What finished statements have put there.
    unrecorded_fields: FieldChanges,
    pub(super) events: Vec<Event>,
}

impl Journal {
    #[inline]
    pub(super) fn get(&self, slot: u32) -> &Value {
        self.slots.get(slot as usize).unwrap_or(&Value::Unset)
    }

    /// Gives a slot a new use. Only that of a variable loses its collection between passes.
    pub(super) fn initialise(&mut self, slot: u32, value: Value, is_variable: bool) {
        self.set(slot, value);
        self.marks[slot as usize].is_variable = is_variable;
    }

    #[inline]
    pub(super) fn set(&mut self, slot: u32, value: Value) {
        let at = slot as usize;
        if at >= self.slots.len() {
            self.slots.resize(at + 1, Value::Unset);
            self.marks.resize(at + 1, Mark::default());
        }
        let old: Value = std::mem::replace(&mut self.slots[at], value);
        if !std::mem::replace(&mut self.marks[at].is_changed_now, true) {
            self.overwritten.push((slot, old));
        }
    }

    /// Notes a value that has been put into a struct.
    pub(super) fn note_field(&mut self, record: &Rc<Collection>, place: usize, value: Value) {
        self.changed_fields.add(FieldChange { record: Rc::downgrade(record), place, value });
    }

    /// Makes a change of an earlier pass again.
    pub(super) fn restore_field(&mut self, change: FieldChange) {
        if let Some(record) = change.record.upgrade() {
            record.items.borrow_mut()[change.place] = change.value.clone();
            self.unrecorded_fields.add(change);
        }
    }

    #[cold]
    fn commit_fields(&mut self) {
        self.changed_fields.take().for_each(|change| self.unrecorded_fields.add(change));
    }

    /// This also ends a pass, since the next begins with each struct as the last left it.
    pub(super) fn record_fields(&mut self) {
        self.events.extend(self.unrecorded_fields.take().map(|change| Event::Field(Box::new(change))));
    }

    /// Accepts the changes since the last call as final.
    #[inline]
    pub(super) fn commit(&mut self) {
        if !self.changed_fields.0.is_empty() {
            self.commit_fields();
        }
        while let Some((slot, _)) = self.overwritten.pop() {
            let mark: &mut Mark = &mut self.marks[slot as usize];
            mark.is_changed_now = false;
            if !std::mem::replace(&mut mark.is_unrecorded, true) {
                self.unrecorded.push(slot);
            }
        }
    }

    /// Records a statement that waits, after the slots as it found them.
    pub(super) fn postpone(&mut self, statement: Statement, is_first_pass: bool) {
        self.changed_fields = FieldChanges::default();
        self.record_fields();
        self.swap_overwritten();
        for slot in self.unrecorded.drain(..) {
            let mark: &mut Mark = &mut self.marks[slot as usize];
            mark.is_unrecorded = false;
            let value: Value = match &self.slots[slot as usize] {
                Value::Collection(held) if is_first_pass && mark.is_variable && !held.is_locked.get() => Value::Stale,
                value => value.clone(),
            };
            self.events.push(Event::Set(slot, value));
        }
        self.swap_overwritten();
        self.overwritten.drain(..).for_each(|(slot, _)| self.marks[slot as usize].is_changed_now = false);
        self.events.push(Event::Waiting(Box::new(statement)));
    }

    fn swap_overwritten(&mut self) {
        for (slot, other) in &mut self.overwritten {
            std::mem::swap(&mut self.slots[*slot as usize], other);
        }
    }
}
