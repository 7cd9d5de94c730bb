//! What the dialect keeps while a source runs.

use std::rc::Rc;

use rasterline_asm::syntax::Parser;
use rasterline_asm::{Assembler, ScopeId, SymbolId, Value};
use rasterline_source::{Diagnostic, Name, Severity, Site, Span};
use rustc_hash::FxHashMap;

use super::encodings::Table;
use super::object::{Body, Entity, Extent, Modes, Owner, Path, Shared};
use super::settings::{Settings, Verdict};

/// What the parser keeps.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) settings: Settings,
    /// For each spelling so far, and for its form in lower case, the first spelling, which stands for all. Letter case
    /// may also matter, and then each stands for itself.
    pub(super) usual_spellings: Vec<Option<Name>>,
}

#[inline]
pub(super) fn notes<'a>(parser: &'a mut Parser<'_>) -> &'a mut Notes {
    parser.notes()
}

/// What lasts through all passes.
#[derive(Default)]
pub(super) struct State {
    /// The built-in functions that have been named, so that a loop need not make their values again.
    pub(super) builtins: FxHashMap<Name, Value>,
    pub(super) settings: Rc<Settings>,
    pub(super) symbols: Vec<SymbolNotes>,
    /// For each variable that takes over from a weak constant, the name that the constant goes by.
    pub(super) behind_variables: FxHashMap<(ScopeId, Name), Name>,
    /// For each statement in each scope, what is known of each of its runs.
    pub(super) runs: FxHashMap<(ScopeId, u32), Runs<Shared<Entity>>>,
    /// The same for each call of a function, of which only the scope is known.
    pub(super) calls: FxHashMap<(ScopeId, u32), Runs<ScopeId>>,
    /// The first is the whole output.
    pub(super) sections: Vec<Section>,
    pub(super) section_names: FxHashMap<(usize, Name), usize>,
    pub(super) encodings: FxHashMap<String, Shared<Table>>,
    /// How many `+` and `-` labels each stretch of skipped text has.
    pub(super) skipped_labels: FxHashMap<Span, [u32; 2]>,
    /// The text `?`, which a structure gets for a missing argument.
    pub(super) gap: Option<Span>,
    pub(super) bodies: FxHashMap<Span, Shared<Body>>,
    pub(super) now: Pass,
}

#[derive(Clone, Default)]
pub(super) struct SymbolNotes {
    pub(super) entity: Option<Shared<Entity>>,
    /// How many `.weak` blocks its definition is in.
    pub(super) weakness: u16,
    pub(super) defined_in: u16,
    pub(super) is_variable: bool,
    /// The last pass that used it, and whether that was after its last definition.
    pub(super) used_in: u16,
    pub(super) is_used: bool,
    /// Nothing had used it, so a fault in its value went unreported.
    pub(super) was_quiet: bool,
}

pub(super) struct Runs<T> {
    /// Most things run once in a scope, and then need no list.
    first: Option<T>,
    later: Vec<T>,
    pass: u16,
    count: u32,
}

impl<T> Default for Runs<T> {
    fn default() -> Runs<T> {
        Runs { first: None, later: Vec::new(), pass: 0, count: 0 }
    }
}

impl<T: Clone> Runs<T> {
    /// Counts a run, and gives what the same run has left in an earlier pass.
    #[inline]
    pub(super) fn next(&mut self, pass: u16) -> Option<T> {
        (self.count, self.pass) = (if self.pass == pass { self.count + 1 } else { 0 }, pass);
        self.count.checked_sub(1).map_or(self.first.as_ref(), |index| self.later.get(index as usize)).cloned()
    }

    /// Keeps `value` for the run for which [`Runs::next`] had nothing.
    pub(super) fn keep(&mut self, value: T) {
        match self.first {
            None => self.first = Some(value),
            Some(_) => self.later.push(value),
        }
    }
}

/// What each pass starts afresh.
#[derive(Default)]
pub(super) struct Pass {
    pub(super) context: Context,
    pub(super) weakness: u16,
    /// A constant is being worked out that nothing uses, so what it reads does not count as used either.
    pub(super) is_idle: bool,
    /// The constants that were taken to be used, and could not be worked out.
    pub(super) failed: Vec<SymbolId>,
    /// The first statement that had to do without a value.
    pub(super) first_unknown: Option<Site>,
    /// Empty unless debug information was asked for.
    pub(super) definitions: Vec<Defined>,
    /// The labels among them that no byte has followed yet.
    pub(super) unplaced: Vec<usize>,
    /// The open section, if it has no `.dsection` yet, and the labels of all such sections.
    pub(super) homeless_section: Option<Name>,
    pub(super) homeless_labels: FxHashMap<Name, Vec<SymbolId>>,
    pub(super) at: Position,
    pub(super) section: usize,
    /// The labels whose statements are under way.
    pub(super) measures: Vec<Measure>,
    /// One for each of the core's sections.
    pub(super) chunks: Vec<Chunk>,
    pub(super) order: u32,
    /// The jump that a long branch has left for others, by its section, its target and how far that is from a label.
    pub(super) jumps: FxHashMap<(usize, i64, i64), i64>,
    /// The labels of return instructions, each with its section and offset.
    pub(super) returns: Vec<(usize, i64, Shared<Entity>)>,
    pub(super) encoding: Shared<Table>,
    pub(super) has_doubted_text: bool,
    pub(super) flipped_bits: u8,
    /// The start of the direct page, unless it is turned off.
    pub(super) direct_page: Option<i64>,
    pub(super) forbids_page_crossing: bool,
    /// The rows from which the listing is turned on or off.
    pub(super) listing: Vec<(usize, bool)>,
    pub(super) switch: Value,
    pub(super) is_breaking: bool,
    /// What the line that ends a macro or a function has given.
    pub(super) result: Option<Value>,
    pub(super) random: [u64; 2],
    /// The values of the settings' queries.
    pub(super) answers: Vec<Value>,
}

/// Where names are looked for and defined.
#[derive(Clone)]
pub(super) struct Context {
    pub(super) path: Rc<Path>,
    /// Whose members the names with a `_` are.
    pub(super) locals: Owner,
}

impl Default for Context {
    fn default() -> Context {
        let path = Rc::new(Path { scope: ScopeId::ROOT, outer: None, depth: 0 });
        Context { path, locals: Owner::Star(ScopeId::ROOT) }
    }
}

pub(super) struct Defined {
    pub(super) id: SymbolId,
    pub(super) scope: ScopeId,
    pub(super) site: Site,
    pub(super) is_variable: bool,
    pub(super) is_label: bool,
    pub(super) section: usize,
    /// The program counter at its statement, and the chunk and offset of the bytes that followed there.
    pub(super) counter: i64,
    pub(super) place: Option<(usize, u32)>,
    /// How many rows came before it.
    pub(super) row: usize,
}

/// Where bytes go. Neither number wraps until it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Position {
    /// In the output.
    pub(super) offset: i64,
    /// The program counter, and what a label takes from the value that set it.
    pub(super) counter: i64,
    pub(super) width: Option<usize>,
    pub(super) modes: Modes,
    /// Alignment counts from here.
    pub(super) anchor: i64,
    /// The least offset allowed, in a section, and the greatest reached.
    pub(super) floor: Option<i64>,
    pub(super) end: i64,
    pub(super) is_virtual: bool,
    /// In a union, the offset and the counter at which every line starts.
    pub(super) union: Option<(i64, i64)>,
}

#[derive(Default)]
pub(super) struct Section {
    pub(super) name: String,
    pub(super) parent: usize,
    pub(super) start: Position,
    /// Where it goes on, while it is not the current one.
    pub(super) at: Position,
    /// The room that its `.dsection` leaves, which is what the pass before needed.
    pub(super) size: i64,
    pub(super) declared_in: u16,
    pub(super) entered_in: u16,
    /// Its place among its parent's chunks.
    pub(super) order: u32,
}

/// Bytes, or room, in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    pub(super) section: usize,
    pub(super) order: u32,
    pub(super) start: i64,
    pub(super) end: i64,
    pub(super) is_room: bool,
    /// How far the program counter was from the offset at its last byte.
    pub(super) shift: i64,
}

pub(super) struct Measure {
    pub(super) entity: Shared<Entity>,
    pub(super) start: i64,
    pub(super) extent: Extent,
}

#[inline]
pub(super) fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}

#[inline]
pub(super) fn now(assembler: &mut Assembler) -> &mut Pass {
    &mut state(assembler).now
}

impl State {
    #[inline]
    pub(super) fn symbol(&mut self, id: SymbolId) -> &mut SymbolNotes {
        if id.index() >= self.symbols.len() {
            self.make_room_for(id);
        }
        &mut self.symbols[id.index()]
    }

    #[cold]
    fn make_room_for(&mut self, id: SymbolId) {
        self.symbols.resize((id.index() + 1).next_multiple_of(64), SymbolNotes::default());
    }

    /// The encoding that `.enc` calls `name`. One that is not built in starts empty.
    pub(super) fn encoding_named(&mut self, name: &str) -> Shared<Table> {
        let name: String = if self.settings.is_case_sensitive { name.to_owned() } else { name.to_lowercase() };
        let new = |name: &String| match name.as_str() {
            "none" | "screen" => Shared::new(Table::built_in(self.settings.is_unicode, name == "screen")),
            _ => Shared::default(),
        };
        self.encodings.entry(name).or_insert_with_key(new).clone()
    }
}

/// Reports what one of 64tass's named checks has found, as its flags say.
#[cold]
pub(super) fn complain(assembler: &mut Assembler, check: &str, usual: Verdict, message: String) {
    let severity: Severity = match state(assembler).settings.verdict(check, usual) {
        Verdict::Silent => return,
        Verdict::Warning => Severity::Warning,
        Verdict::Error => Severity::Error,
    };
    assembler.report(Diagnostic::new(severity, message).note(format!("64tass calls this check `-W{check}`")));
}

/// `value`, unless it is unknown. If the last pass still meets one and no error says why, that is an error itself.
#[inline]
pub(super) fn needed(assembler: &mut Assembler, value: Value) -> Option<Value> {
    if matches!(value, Value::Unknown) {
        let site: Site = assembler.site();
        now(assembler).first_unknown.get_or_insert(site);
        return None;
    }
    Some(value)
}
