//! Looking names up and defining them.
//!
//! Scopes are values here, and a function or `.with` chooses which of them are in sight. So the dialect keeps the path
//! of scopes itself, and asks the core's table about one scope at a time.

use std::cmp::Ordering;
use std::rc::Rc;

use rasterline_asm::syntax::{ExprId, Parser};
use rasterline_asm::{Assembler, Binding, Fallible, Lookup, Reference, ScopeId, ScopeKind, SymbolId, Value, limits};
use rasterline_source::{Name, Span};

use super::numbers::evaluated;
use super::object::{Entity, Object, Owner, Path, Shared, error, expected, is_unknown, object};
use super::state::{Context, Defined, Notes, Runs, State, SymbolNotes, now, state};

/// A name as it is written where it is read or defined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub(super) reference: Reference,
    /// It begins with `_`, and so belongs to the label of the code above it.
    pub(super) is_local: bool,
    /// The scope before its dot, in a definition such as `sprite.x = 3`.
    pub(super) within: Option<ExprId>,
    pub(super) span: Span,
}

impl Label {
    pub(super) fn is_anonymous(&self) -> bool {
        self.reference.lookup != Lookup::Current
    }
}

pub(super) fn member(name: Name) -> Reference {
    Reference { name, lookup: Lookup::Current }
}

/// What all spellings of `word` have in common, unless that is `word` itself.
fn folded(notes: &Notes, word: &[u8]) -> Option<Vec<u8>> {
    match word {
        _ if notes.settings.is_case_sensitive => None,
        _ if word.is_ascii() => word.iter().any(u8::is_ascii_uppercase).then(|| word.to_ascii_lowercase()),
        _ => Some(String::from_utf8_lossy(word).to_lowercase().into_bytes()),
    }
}

impl Notes {
    #[inline]
    fn usual_spelling(&self, written: Name) -> Option<Name> {
        self.usual_spellings.get(written.index()).copied().flatten()
    }

    /// Gives the spelling that stands for a new one, whose form in lower case is `common`.
    fn add_spelling(&mut self, written: Name, common: Name) -> Name {
        let usual: Name = self.usual_spelling(common).unwrap_or(written);
        self.usual_spellings.resize(self.usual_spellings.len().max(written.index().max(common.index()) + 1), None);
        (self.usual_spellings[written.index()], self.usual_spellings[common.index()]) = (Some(usual), Some(usual));
        usual
    }
}

pub(super) fn name_of(parser: &mut Parser<'_>, word: &[u8]) -> Name {
    let written: Name = parser.intern(word);
    parser.notes::<Notes>().usual_spelling(written).unwrap_or_else(|| {
        let common: Name = folded(parser.notes(), word).map_or(written, |common| parser.intern(&common));
        parser.notes::<Notes>().add_spelling(written, common)
    })
}

pub(super) fn name_of_text(assembler: &mut Assembler, word: &[u8]) -> Name {
    let written: Name = assembler.names_mut().intern(word);
    assembler.parser_notes::<Notes>().usual_spelling(written).unwrap_or_else(|| {
        let common: Option<Vec<u8>> = folded(assembler.parser_notes(), word);
        let common: Name = common.map_or(written, |common| assembler.names_mut().intern(&common));
        assembler.parser_notes::<Notes>().add_spelling(written, common)
    })
}

/// The name that is next, after any blanks. `what` names it for the error.
pub(super) fn parse_label(parser: &mut Parser<'_>, what: &str) -> Fallible<Label> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let word: &[u8] = parser.word();
    if word.is_empty() {
        return Err(parser.expected(what));
    }
    let reference: Reference = member(name_of(parser, word));
    Ok(Label { reference, is_local: word[0] == b'_', within: None, span: parser.span_from(start) })
}

pub(super) fn scope_of(assembler: &mut Assembler, entity: &Entity) -> ScopeId {
    entity.scope.get().unwrap_or_else(|| {
        let (parent, kind): (ScopeId, ScopeKind) = entity
            .home
            .map_or((assembler.scope(), ScopeKind::Unnamed), |(scope, name)| (scope, ScopeKind::Named(name)));
        let scope: ScopeId = assembler.add_scope(parent, kind);
        entity.scope.set(Some(scope));
        scope
    })
}

fn scope_of_owner(assembler: &mut Assembler, owner: &Owner) -> ScopeId {
    match owner {
        Owner::Label(entity) => scope_of(assembler, entity),
        Owner::Star(scope) => *scope,
    }
}

/// The scope that holds a value's members.
pub(super) fn members_of(assembler: &mut Assembler, value: &Value) -> Fallible<ScopeId> {
    match object(value) {
        Some(Object::Namespace(scope)) => Ok(*scope),
        Some(Object::Code(code)) => Ok(scope_of_owner(assembler, &code.owner)),
        Some(Object::Template(template)) => Ok(scope_of(assembler, &template.entity)),
        _ => expected("something with members, such as a block or a namespace", value),
    }
}

fn scope_of_locals(assembler: &mut Assembler) -> ScopeId {
    let owner: Owner = now(assembler).context.locals.clone();
    scope_of_owner(assembler, &owner)
}

/// What is known of this run of the statement at `position`, from the same run in the passes before.
pub(super) fn this_run(assembler: &mut Assembler, position: u32) -> Shared<Entity> {
    let (scope, pass) = (assembler.scope(), assembler.pass());
    let runs: &mut Runs<Shared<Entity>> = state(assembler).runs.entry((scope, position)).or_default();
    if let Some(entity) = runs.next(pass) {
        return entity;
    }
    let entity = Shared::<Entity>::default();
    runs.keep(entity.clone());
    assembler.spend(32);
    entity
}

/// The scope of this run of the call at `position`, which is the same in every pass.
pub(super) fn scope_of_call(assembler: &mut Assembler, position: u32) -> ScopeId {
    let (outer, pass) = (assembler.scope(), assembler.pass());
    state(assembler).calls.entry((outer, position)).or_default().next(pass).unwrap_or_else(|| {
        let scope: ScopeId = assembler.add_scope(outer, ScopeKind::Unnamed);
        state(assembler).calls.entry((outer, position)).or_default().keep(scope);
        assembler.spend(32);
        scope
    })
}

/// Gives back the context that was in force.
pub(super) fn switch_context(assembler: &mut Assembler, context: Context) -> Context {
    assembler.return_to_scope(context.path.scope);
    std::mem::replace(&mut now(assembler).context, context)
}

pub(super) fn inside(outer: Option<Rc<Path>>, scope: ScopeId) -> Rc<Path> {
    Rc::new(Path { scope, depth: outer.as_ref().map_or(0, |outer| outer.depth + 1), outer })
}

/// Makes `scope` the innermost, and gives the context to go back to.
pub(super) fn enter(assembler: &mut Assembler, scope: ScopeId) -> Context {
    let outer = Rc::clone(&now(assembler).context.path);
    enter_from(assembler, outer, scope)
}

pub(super) fn enter_from(assembler: &mut Assembler, outer: Rc<Path>, scope: ScopeId) -> Context {
    if outer.depth >= limits::CALL_DEPTH {
        let message: String = format!("scopes and macro calls are nested more than {} deep", limits::CALL_DEPTH);
        assembler.stop(rasterline_source::Diagnostic::error(message));
    }
    switch_context(assembler, Context { path: inside(Some(outer), scope), locals: Owner::Star(scope) })
}

/// A symbol that a name means.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) scope: ScopeId,
    /// What the core calls it.
    known_as: Reference,
    pub(super) id: SymbolId,
}

/// The symbol of `scope` that a name means now. Until a variable has been set, that is the weak constant that it takes
/// over from.
#[inline(always)]
fn find_in(assembler: &mut Assembler, scope: ScopeId, reference: Reference, may_be_weak: bool) -> Option<Found> {
    match assembler.find_symbol_in(scope, reference) {
        Some(id) => Some(Found { scope, known_as: reference, id }),
        None if may_be_weak => find_weak(assembler, scope, reference.name),
        None => None,
    }
}

#[inline(never)]
fn find_weak(assembler: &mut Assembler, scope: ScopeId, name: Name) -> Option<Found> {
    let known_as: Reference = member(*state(assembler).behind_variables.get(&(scope, name))?);
    Some(Found { scope, known_as, id: assembler.find_symbol_in(scope, known_as)? })
}

/// The nearest symbol of this name. Asking does not count as using it.
#[inline(always)]
pub(super) fn resolve(assembler: &mut Assembler, label: &Label) -> Option<Found> {
    let scope: ScopeId = home_of(assembler, label)?;
    match assembler.find_symbol_in(scope, label.reference) {
        Some(id) => Some(Found { scope, known_as: label.reference, id }),
        None if label.is_local || label.within.is_some() => find_weak(assembler, scope, label.reference.name),
        None => resolve_outwards(assembler, label.reference),
    }
}

#[inline(never)]
fn resolve_outwards(assembler: &mut Assembler, reference: Reference) -> Option<Found> {
    let State { now, behind_variables, .. } = state(assembler);
    let (path, may_be_weak): (Rc<Path>, bool) = (Rc::clone(&now.context.path), !behind_variables.is_empty());
    assembler.spend(path.depth / 4);
    let mut paths = std::iter::successors(Some(&*path), |path| path.outer.as_deref()).skip(usize::from(!may_be_weak));
    paths.find_map(|path| find_in(assembler, path.scope, reference, may_be_weak))
}

/// The same, as its scope and its id.
pub(super) fn find(assembler: &mut Assembler, label: &Label) -> Option<(ScopeId, SymbolId)> {
    resolve(assembler, label).map(|found| (found.scope, found.id))
}

#[inline(always)]
pub(super) fn read_found(assembler: &mut Assembler, Found { scope, known_as, id }: Found, span: Span) -> Value {
    let value: Value = assembler.read_found_symbol(scope, known_as, id, span);
    note_use(assembler, id);
    value
}

/// Reads a symbol of `scope`, or reports that it is not there.
pub(super) fn read_in(assembler: &mut Assembler, scope: ScopeId, reference: Reference, span: Span) -> Value {
    if let Some(found) = find_in(assembler, scope, reference, true) {
        return read_found(assembler, found, span);
    }
    assembler.read_symbol_in(scope, reference, span);
    Value::Unknown
}

pub(super) fn read_missing(assembler: &mut Assembler, label: &Label) -> Value {
    let scope: ScopeId = home_of(assembler, label).unwrap_or(ScopeId::ROOT);
    read_in(assembler, scope, label.reference, label.span)
}

#[inline(always)]
pub(super) fn note_use(assembler: &mut Assembler, id: SymbolId) {
    let pass: u16 = assembler.pass();
    let state: &mut State = state(assembler);
    if state.now.is_idle {
        return;
    }
    let notes: &mut SymbolNotes = state.symbol(id);
    let is_first_use: bool = notes.used_in == 0;
    (notes.is_used, notes.used_in) = (true, pass);
    let needs_code = |entity: &Shared<Entity>| entity.is_procedure.get() && (entity.is_left_out.get() || is_first_use);
    if notes.entity.as_ref().is_some_and(needs_code) || (notes.was_quiet && is_unknown(assembler.symbol_value(id))) {
        assembler.note_unsettled();
    }
}

/// The scope in which `label` is defined. `None` if this pass cannot tell.
#[inline(always)]
fn home_of(assembler: &mut Assembler, label: &Label) -> Option<ScopeId> {
    if label.within.is_none() && !label.is_local { Some(assembler.scope()) } else { other_home_of(assembler, label) }
}

#[inline(never)]
fn other_home_of(assembler: &mut Assembler, label: &Label) -> Option<ScopeId> {
    match label.within {
        Some(within) => evaluated(assembler, within, members_of),
        None => Some(scope_of_locals(assembler)),
    }
}

#[inline(always)]
fn in_scope<T>(assembler: &mut Assembler, scope: ScopeId, action: impl FnOnce(&mut Assembler) -> T) -> T {
    let current: ScopeId = assembler.scope();
    assembler.return_to_scope(scope);
    let result: T = action(assembler);
    assembler.return_to_scope(current);
    result
}

/// A constant or a label that is about to be given its value.
pub(super) struct Slot {
    scope: ScopeId,
    reference: Reference,
    span: Span,
    pub(super) id: SymbolId,
    /// It is new, or has been used since the pass before defined it.
    pub(super) is_wanted: bool,
    /// A stronger symbol has its name, so nothing can see it.
    is_hidden: bool,
}

impl Slot {
    /// `None` if this pass cannot tell its scope.
    pub(super) fn of(assembler: &mut Assembler, label: &Label) -> Option<Slot> {
        let scope: ScopeId = home_of(assembler, label)?;
        let mut reference: Reference = label.reference;
        let mut id: SymbolId = in_scope(assembler, scope, |assembler| assembler.declare(reference));
        let weakness: u16 = if label.is_anonymous() { 0 } else { now(assembler).weakness };
        let &mut SymbolNotes { weakness: rival, is_variable, .. } = state(assembler).symbol(id);
        let is_hidden: bool = rival < weakness && (is_variable || assembler.find_symbol_in(scope, reference).is_some());
        if is_hidden {
            let unspellable: String = format!("{} (weak {weakness})", assembler.names().text(reference.name));
            reference.name = assembler.names_mut().intern(unspellable.as_bytes());
            id = in_scope(assembler, scope, |assembler| assembler.declare(reference));
            if is_variable {
                state(assembler).behind_variables.insert((scope, label.reference.name), reference.name);
            }
        } else if rival > weakness && assembler.has_definition(id) {
            assembler.withdraw(id);
        }
        let notes: &mut SymbolNotes = state(assembler).symbol(id);
        let is_wanted: bool = std::mem::take(&mut notes.is_used) || notes.defined_in == 0;
        notes.weakness = weakness;
        Some(Slot { scope, reference, span: label.span, id, is_wanted, is_hidden })
    }

    pub(super) fn entity(&self, assembler: &mut Assembler) -> Shared<Entity> {
        let new = || Shared::new(Entity { home: Some((self.scope, self.reference.name)), ..Entity::default() });
        state(assembler).symbol(self.id).entity.get_or_insert_with(new).clone()
    }

    pub(super) fn define(&self, assembler: &mut Assembler, value: Value, binding: Binding) {
        // A new name may hide one that has been read already.
        if assembler.find_symbol_in(self.scope, self.reference).is_none() {
            assembler.note_unsettled();
        }
        let defined = |assembler: &mut Assembler| assembler.define(self.reference, value, binding, self.span);
        match in_scope(assembler, self.scope, defined) {
            Ok(id) => note_definition(assembler, id, self.scope, self.span, binding, self.is_listed()),
            Err(error) => assembler.report(*error),
        }
    }

    fn is_listed(&self) -> bool {
        !self.is_hidden && self.reference.lookup == Lookup::Current
    }
}

#[inline]
fn note_definition(
    assembler: &mut Assembler,
    id: SymbolId,
    scope: ScopeId,
    span: Span,
    binding: Binding,
    is_listed: bool,
) {
    let pass: u16 = assembler.pass();
    let (is_variable, is_label) = (binding == Binding::Variable, binding == Binding::Label);
    let notes: &mut SymbolNotes = state(assembler).symbol(id);
    notes.is_variable = is_variable;
    let is_first: bool = std::mem::replace(&mut notes.defined_in, pass) != pass;
    if is_label && let Some(section) = now(assembler).homeless_section {
        now(assembler).homeless_labels.entry(section).or_default().push(id);
    }
    if is_first && is_listed && assembler.options().debug_information {
        let (site, row) = (assembler.site_of(span), assembler.rows().len());
        let now = now(assembler);
        now.unplaced.extend(is_label.then_some(now.definitions.len()));
        let (section, counter) = (now.section, now.at.counter);
        now.definitions.push(Defined { id, scope, site, is_variable, is_label, section, counter, place: None, row });
    }
}

/// `label = expression`. While nothing uses it, its faults are no errors and what it names is not used either.
pub(super) fn define_constant(assembler: &mut Assembler, label: &Label, expression: ExprId) {
    let Some(slot) = Slot::of(assembler, label) else { return };
    let was_idle: bool = now(assembler).is_idle;
    now(assembler).is_idle |= !slot.is_wanted;
    let value: Value =
        if slot.is_wanted { assembler.evaluate(expression) } else { assembler.evaluate_quietly(expression) };
    now(assembler).is_idle = was_idle;
    state(assembler).symbol(slot.id).was_quiet = !slot.is_wanted;
    now(assembler).failed.extend((slot.is_wanted && is_unknown(&value)).then_some(slot.id));
    slot.define(assembler, value, Binding::Constant);
}

pub(super) fn set_in(assembler: &mut Assembler, scope: ScopeId, label: &Label, value: Value) -> Fallible<SymbolId> {
    let found: Option<SymbolId> = assembler.find_symbol_in(scope, label.reference);
    set_found(assembler, scope, found, label, value)
}

/// The same, where the symbol that the name means in `scope` has been looked up.
#[inline(always)]
fn set_found(
    assembler: &mut Assembler,
    scope: ScopeId,
    found: Option<SymbolId>,
    label: &Label,
    value: Value,
) -> Fallible<SymbolId> {
    if label.is_anonymous() {
        return error("an anonymous label cannot be a variable");
    }
    if let Some(id) = found.filter(|&id| assembler.has_definition(id))
        && state(assembler).symbol(id).is_variable
    {
        in_scope(assembler, scope, |assembler| assembler.set_variable_again(label.reference, id, value, label.span));
        return Ok(id);
    }
    let defined = |assembler: &mut Assembler| assembler.define(label.reference, value, Binding::Variable, label.span);
    let id: SymbolId = in_scope(assembler, scope, defined)?;
    note_definition(assembler, id, scope, label.span, Binding::Variable, true);
    Ok(id)
}

/// `label := value`. It takes over from a weaker symbol of its name, and gives way to a stronger one.
pub(super) fn set_variable(assembler: &mut Assembler, label: &Label, value: Value) -> Fallible {
    let Some(scope) = home_of(assembler, label) else { return Ok(()) };
    let weakness: u16 = now(assembler).weakness;
    let found: Option<SymbolId> = assembler.find_symbol_in(scope, label.reference);
    if let Some(rival) = found {
        match state(assembler).symbol(rival).weakness.cmp(&weakness) {
            Ordering::Less => return Ok(()),
            Ordering::Equal => {}
            Ordering::Greater => assembler.withdraw(rival),
        }
    }
    let id: SymbolId = set_found(assembler, scope, found, label, value)?;
    state(assembler).symbol(id).weakness = weakness;
    Ok(())
}

/// Sets a variable in the scope of a call that has just begun. No list of labels shows it.
pub(super) fn set_parameter(assembler: &mut Assembler, name: Name, value: Value, span: Span) -> Fallible {
    let id: SymbolId = assembler.define(member(name), value, Binding::Variable, span)?;
    let pass: u16 = assembler.pass();
    let state: &mut State = state(assembler);
    let weakness: u16 = state.now.weakness;
    let notes: &mut SymbolNotes = state.symbol(id);
    (notes.is_variable, notes.defined_in, notes.weakness) = (true, pass, weakness);
    Ok(())
}

/// Whether the scope that would hold `label` has defined it in this pass, and not more weakly than it would be now.
pub(super) fn is_set(assembler: &mut Assembler, label: &Label) -> bool {
    let found: Option<SymbolId> =
        home_of(assembler, label).and_then(|scope| assembler.find_symbol_in(scope, label.reference));
    let weakness: u16 = now(assembler).weakness;
    found.is_some_and(|id| assembler.has_definition(id) && state(assembler).symbol(id).weakness <= weakness)
}
