//! The label dump of `-d` and `-dd`, in the notation of the Swift editor.

use rasterline_asm::ScopeId;
use rasterline_source::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelDump {
    Global,
    /// Local labels too, each named by the scopes around it.
    All,
}

#[derive(Clone, Debug, Default)]
struct Place {
    path: String,
    address: i64,
    /// How many scopes had been opened before it.
    ordinal: usize,
}

#[derive(Debug, Default)]
pub(super) struct Labels {
    global: Vec<(i64, String)>,
    all: Vec<(i64, String)>,
    /// The open scopes, with the counter of each that is a round of a loop.
    open: Vec<(ScopeId, Place, Option<Name>)>,
    /// The last label, or the last scope to open or close.
    last: Place,
    opened: usize,
}

impl Labels {
    fn path(&self, part: &str) -> String {
        format!("{}.{part}", self.open.last().map_or("", |(_, place, _)| &place.path))
    }

    /// Gives the length of what it keeps.
    pub(super) fn add(&mut self, name: &str, address: i64, is_global: bool) -> usize {
        let path: String = self.path(name);
        self.global.extend(is_global.then(|| (address, name.to_owned())));
        self.all.push((address, path.clone()));
        self.last = Place { path, address, ..self.last };
        self.last.path.len()
    }

    pub(super) fn innermost(&self) -> ScopeId {
        self.open.last().map_or(ScopeId::ROOT, |(scope, ..)| *scope)
    }

    /// A round of a loop adds its counter to the last name. Any other scope takes the name of a label right before it,
    /// or else a number. Gives the name's length.
    pub(super) fn enter(&mut self, scope: ScopeId, address: i64, round: Option<(Name, String)>) -> usize {
        let path: String = match &round {
            Some((_, round)) => format!("{}._{round}", self.last.path),
            None if self.last.address == address => self.last.path.clone(),
            None => self.path(&format!("_{}", self.opened - self.last.ordinal)),
        };
        self.last = Place { path, address, ordinal: self.opened };
        self.opened += 1;
        self.open.push((scope, self.last.clone(), round.map(|(counter, _)| counter)));
        self.last.path.len()
    }

    /// Gives the counter, if the scope was a round of a loop.
    pub(super) fn leave(&mut self) -> Option<Name> {
        let (_, _, counter): (ScopeId, Place, Option<Name>) = self.open.pop()?;
        self.last = self.open.last().map(|(_, place, _)| place.clone()).unwrap_or_default();
        counter
    }

    pub(super) fn dump(mut self, which: LabelDump) -> String {
        self.global.sort();
        let labels: &[(i64, String)] = if which == LabelDump::All { &self.all } else { &self.global };
        let entries: Vec<String> = labels.iter().map(|(address, name)| format!("'{name}':{address}L")).collect();
        format!("[{{{}}}]\n", entries.join(","))
    }
}

/// What `-d` or `-dd` prints.
#[derive(Debug)]
pub struct DumpedLabels(pub String);
