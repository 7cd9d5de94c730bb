//! What the last pass leaves: the object's symbols, and all that 64tass's own files are made of.

use std::ops::Range;

use rasterline_asm::{Assembler, ScopeId, Value};
use rasterline_object::{Expression, Object as Assembled, RowKind, SectionId, Symbol, SymbolKind};
use rasterline_source::Site;
use rasterline_source::columns::{Columns, LOWER};
use rustc_hash::FxHashMap;

use super::names::members_of;
use super::numbers::{integer, is_number};
use super::object::{Entity, Object, Shared, is_unknown, items, object};
use super::settings::Query;
use super::show::representation;
use super::state::{Chunk, Defined, State, state};

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// In the order in which they are laid over one another.
    pub(super) pieces: Vec<Piece>,
    /// The first is the whole output.
    pub(super) sections: Vec<Section>,
    pub(super) lines: Vec<Listed>,
    /// The bytes of all the lines.
    pub(super) listed_bytes: Vec<u8>,
    pub(super) named: Vec<Named>,
    pub(super) answers: Vec<(Query, Answer)>,
    pub passes: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) address: u32,
    pub(super) bytes: Vec<u8>,
    pub(super) section: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Section {
    pub(super) name: String,
    pub(super) parent: usize,
    pub(super) counter: i64,
}

/// What one statement made.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) offset: u32,
    pub(super) counter: u16,
    /// In [`Findings::listed_bytes`].
    pub(super) bytes: Range<u32>,
    pub(super) kind: RowKind,
    pub(super) site: Site,
    pub(super) row: usize,
}

/// A label or a constant, for the listing.
#[derive(Clone, Debug)]
pub(super) struct Named {
    /// `.1000` for a label, `=5` for a constant.
    pub(super) value: Vec<u8>,
    pub(super) site: Site,
    /// The row that follows it.
    pub(super) row: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Answer {
    Address(u32),
    Labels(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// The names of its scopes, from the one that was asked for, and its own.
    pub(super) path: Vec<String>,
    /// Its value as source, unless it is a macro or the like.
    pub(super) text: Option<String>,
    pub(super) number: Option<i64>,
    /// For an address, the size of what lies there.
    pub(super) size: Option<i64>,
    pub(super) is_variable: bool,
    pub(super) is_left_out: bool,
    /// It is an offset in a structure.
    pub(super) is_field: bool,
    pub(super) section: usize,
    pub(super) site: Site,
}

impl Findings {
    /// Also puts the object's sections in their order, and gives it its symbols.
    pub(super) fn new(assembler: &mut Assembler, assembled: &mut Assembled) -> Findings {
        let definitions: Vec<Defined> = std::mem::take(&mut state(assembler).now.definitions);
        let (lines, listed_bytes): (Vec<Listed>, Vec<u8>) = lines(state(assembler), assembled);
        let (pieces, ids): (Vec<Piece>, Vec<SectionId>) = arrange(state(assembler), assembled);
        let named: Vec<Named> = definitions.iter().filter_map(|defined| named(assembler, defined)).collect();
        assembled.symbols = symbols(assembler, &definitions, &ids);
        let State { settings, now, sections, .. } = state(assembler);
        let describe = |section: &super::state::Section| Section {
            name: section.name.clone(),
            parent: section.parent,
            counter: section.start.counter,
        };
        let sections: Vec<Section> = sections.iter().map(describe).collect();
        let queries: Vec<(Query, Value)> = settings.queries.iter().cloned().zip(now.answers.clone()).collect();
        let answer = |(query, value): (Query, Value)| {
            let answer: Answer = match query {
                Query::Address(_) => Answer::Address(integer(assembler, &value).ok()? as u32),
                Query::Scope { .. } => {
                    let scope: ScopeId = members_of(assembler, &value).ok()?;
                    Answer::Labels(entries(assembler, &definitions, scope))
                }
            };
            Some((query, answer))
        };
        let answers: Vec<(Query, Answer)> = queries.into_iter().filter_map(answer).collect();
        Findings { pieces, sections, lines, listed_bytes, named, answers, passes: assembler.pass() }
    }

    pub(super) fn answer(&self, query: &Query) -> Option<&Answer> {
        self.answers.iter().find(|(asked, _)| asked == query).map(|(_, answer)| answer)
    }

    /// The section that a path such as `bank.code` names, from the outermost.
    pub(super) fn section_named(&self, path: &str) -> Result<usize, String> {
        let child = |parent: usize, name: &str| {
            (1..self.sections.len())
                .find(|&id| self.sections[id].parent == parent && self.sections[id].name.eq_ignore_ascii_case(name))
        };
        path.split('.').try_fold(0, child).ok_or_else(|| format!("the source has no section `{path}`"))
    }

    pub(super) fn lies_in(&self, section: usize, outer: usize) -> bool {
        std::iter::successors(Some(section), |&id| (id != 0).then(|| self.sections[id].parent)).any(|id| id == outer)
    }
}

fn lines(state: &State, assembled: &Assembled) -> (Vec<Listed>, Vec<u8>) {
    let mut switches = state.now.listing.iter().peekable();
    let mut silence: usize = 0;
    let mut lines = Vec::<Listed>::with_capacity(assembled.rows.len());
    let mut bytes = Vec::<u8>::new();
    for (index, row) in assembled.rows.iter().enumerate() {
        while let Some(&(_, is_on)) = switches.next_if(|&&(from, _)| from <= index) {
            silence = if is_on { silence.saturating_sub(1) } else { silence + 1 };
        }
        let offset = (state.now.chunks[row.section.index()].start + i64::from(row.offset)) as u32;
        if silence == 0 {
            let made: &[u8] =
                assembled.sections[row.section.index()].bytes.get(row.offset as usize..).unwrap_or_default();
            let start = bytes.len() as u32;
            bytes.extend_from_slice(&made[..made.len().min(row.size as usize)]);
            let counter: u16 = row.run_address.unwrap_or(offset as u16);
            let bytes: Range<u32> = start..bytes.len() as u32;
            lines.push(Listed { offset, counter, bytes, kind: row.kind, site: row.site, row: index });
        }
    }
    (lines, bytes)
}

fn named(assembler: &mut Assembler, defined: &Defined) -> Option<Named> {
    let value: Value = assembler.symbol_value(defined.id).clone();
    let is_left_out: bool = entity_of(assembler, defined).is_some_and(|entity| entity.is_left_out.get());
    if defined.is_variable || is_left_out || !is_number(&value) {
        return None;
    }
    let mut text = Vec::<u8>::with_capacity(8);
    text.push(if defined.is_label { b'.' } else { b'=' });
    match defined.is_label {
        true => text.hexadecimal(defined.counter as u64, 4, LOWER),
        false => text.text(representation(assembler, &value)),
    }
    Some(Named { value: text, site: defined.site, row: defined.row })
}

/// A section's bytes count as made where its `.dsection` stands, which decides what overwrites what. Besides the
/// pieces, this gives the new id of each chunk.
fn arrange(state: &State, assembled: &mut Assembled) -> (Vec<Piece>, Vec<SectionId>) {
    let rank = |chunk: &Chunk| {
        let outwards =
            std::iter::successors(Some(chunk.section), |&id| Some(state.sections[id].parent)).take_while(|&id| id != 0);
        let mut rank: Vec<u32> =
            std::iter::once(chunk.order).chain(outwards.map(|id| state.sections[id].order)).collect();
        rank.reverse();
        rank
    };
    let mut all: Vec<(usize, rasterline_object::Section)> = assembled.sections.drain(..).enumerate().collect();
    all.sort_by_cached_key(|(old, _)| rank(&state.now.chunks[*old]));
    let mut ids: Vec<SectionId> = vec![SectionId::new(0); all.len()];
    let mut pieces = Vec::<Piece>::new();
    for (old, section) in all {
        let chunk: Chunk = state.now.chunks[old];
        ids[old] = SectionId::new(assembled.sections.len());
        pieces.extend((!chunk.is_room).then(|| Piece {
            address: chunk.start as u32,
            bytes: section.bytes.clone(),
            section: chunk.section,
        }));
        assembled.sections.push(section);
    }
    assembled.rows.iter_mut().for_each(|row| row.section = ids[row.section.index()]);
    (pieces, ids)
}

fn entity_of(assembler: &mut Assembler, defined: &Defined) -> Option<Shared<Entity>> {
    state(assembler).symbol(defined.id).entity.clone()
}

/// The value, if it is a number and not text.
fn number_of(assembler: &mut Assembler, value: &Value) -> Option<i64> {
    let is_whole: bool =
        !matches!((value, object(value)), (Value::Text(_) | Value::Real(_), _) | (_, Some(Object::Bytes(_))));
    (is_whole && is_number(value)).then(|| integer(assembler, value).ok()).flatten()
}

fn symbols(assembler: &mut Assembler, definitions: &[Defined], ids: &[SectionId]) -> Vec<Symbol> {
    // Each scope that a symbol owns, with that symbol's name and scope, and whether it is a structure.
    let mut owners = FxHashMap::<ScopeId, (String, ScopeId, bool)>::default();
    for defined in definitions {
        if let Some(scope) = entity_of(assembler, defined).and_then(|entity| entity.scope.get()) {
            let is_structure: bool = matches!(object(assembler.symbol_value(defined.id)), Some(Object::Template(_)));
            owners.insert(scope, (assembler.sources().snippet(defined.site.span), defined.scope, is_structure));
        }
    }
    let mut symbols = Vec::<Symbol>::new();
    for defined in definitions {
        // Each call of a function has variables, which name nothing in the program.
        if defined.is_variable && defined.scope != ScopeId::ROOT && !owners.contains_key(&defined.scope) {
            continue;
        }
        let value: Value = assembler.symbol_value(defined.id).clone();
        let is_left_out: bool = entity_of(assembler, defined).is_some_and(|entity| entity.is_left_out.get());
        let Some(number) = number_of(assembler, &value).filter(|_| !is_left_out) else { continue };
        let mut name: String = assembler.sources().snippet(defined.site.span);
        let (mut scope, mut in_unnamed_scope, mut is_label) = (defined.scope, false, defined.is_label);
        while scope != ScopeId::ROOT {
            match owners.get(&scope) {
                Some((owner, outer, is_structure)) => {
                    (name, scope, is_label) = (format!("{owner}.{name}"), *outer, is_label && !is_structure)
                }
                None => (scope, in_unnamed_scope) = (assembler.parent_scope(scope).unwrap_or(ScopeId::ROOT), true),
            }
        }
        if defined.is_variable && in_unnamed_scope {
            continue;
        }
        symbols.push(Symbol {
            name,
            value: Expression::Constant(number),
            kind: if is_label { SymbolKind::Label } else { SymbolKind::Constant },
            address_size: Value::integer(number).address_size(),
            exported: false,
            in_unnamed_scope,
            defined_at: defined.place.map(|(chunk, offset)| (ids[chunk], offset)),
            site: Some(defined.site),
        });
    }
    symbols
}

/// Whether a value can be written as source.
fn has_text(value: &Value) -> bool {
    let is_code: bool = matches!(
        object(value),
        Some(Object::Template(_) | Object::Function(_) | Object::Namespace(_) | Object::Encoding(_) | Object::Jump(_))
    );
    !is_code && !is_unknown(value) && items(value).unwrap_or_default().iter().all(has_text)
}

/// The symbols of `root`, each followed by its members.
fn entries(assembler: &mut Assembler, definitions: &[Defined], root: ScopeId) -> Vec<Entry> {
    let mut by_scope = FxHashMap::<ScopeId, Vec<&Defined>>::default();
    definitions.iter().for_each(|defined| by_scope.entry(defined.scope).or_default().push(defined));
    let mut members = |scope: ScopeId| by_scope.remove(&scope).unwrap_or_default().into_iter().rev();
    let mut waiting: Vec<(&Defined, Vec<String>, bool)> =
        members(root).map(|defined| (defined, Vec::new(), false)).collect();
    let mut entries = Vec::<Entry>::new();
    while let Some((defined, mut path, is_field)) = waiting.pop() {
        path.push(assembler.sources().snippet(defined.site.span));
        let (value, entity) = (assembler.symbol_value(defined.id).clone(), entity_of(assembler, defined));
        let holds_fields: bool = is_field || matches!(object(&value), Some(Object::Template(_)));
        let inner = entity.as_ref().and_then(|entity| entity.scope.get()).into_iter().flat_map(&mut members);
        waiting.extend(inner.map(|member| (member, path.clone(), holds_fields)));
        let size: Option<i64> = match object(&value) {
            Some(Object::Code(code)) => Some(code.entity().map_or(0, |entity| entity.extent.borrow().size)),
            Some(Object::Address(..)) => Some(0),
            _ => None,
        };
        entries.push(Entry {
            path,
            text: has_text(&value).then(|| representation(assembler, &value)),
            number: number_of(assembler, &value).filter(|_| !matches!(object(&value), Some(Object::Bool(_)))),
            size,
            is_variable: defined.is_variable,
            is_left_out: entity.is_some_and(|entity| entity.is_left_out.get()),
            is_field,
            section: defined.section,
            site: defined.site,
        });
    }
    entries
}
