//! Opening a `.struct`, a `.union` or an `.enum`, adding up its size, and closing it.

use rasterline_asm::syntax::{Parser, Statement};
use rasterline_asm::{Assembler, Bracket, Fallible, ScopeId, SymbolId, Value};
use rasterline_object::BinaryOperator;
use rasterline_source::{Site, Span};

use super::state::{Record, Sized, state};
use super::steps::done;
use super::symbols::Path;
use super::{names, scopes};

pub(super) static STRUCT: Bracket = Bracket { open: ".struct", close: ".endstruct" };
pub(super) static UNION: Bracket = Bracket { open: ".union", close: ".endunion" };
pub(super) static ENUM: Bracket = Bracket { open: ".enum", close: ".endenum" };

/// Parses what follows the opening word, which is written at `span`.
pub(super) fn open(
    parser: &mut Parser<'_>,
    bracket: &'static Bracket,
    span: Span,
    member: Option<SymbolId>,
) -> Fallible<Statement> {
    let name: Option<Path> = names::optional_name(parser)?;
    let assembler: &mut Assembler = parser.assembler();
    let depth: usize = state(assembler).records.len();
    scopes::allow_depth(assembler, depth, span)?;
    let around: Option<Value> = state(assembler).records.last().map(|record| record.next.clone());
    let next: Value = around.filter(|_| name.is_none()).unwrap_or(Value::integer(0));
    let site: Site = assembler.site_of(span);
    let outer: Option<ScopeId> = name.map(|_| assembler.scope());
    state(assembler).records.push(Record { bracket, site, outer, member, next, size: 0 });
    if name.is_some() {
        scopes::enter(assembler, name)?;
    }
    done(parser)
}

pub(super) fn report_open(assembler: &mut Assembler) {
    for record in std::mem::take(&mut state(assembler).records) {
        assembler.report(record.bracket.never_closed(record.site));
    }
}

pub(super) fn set_next(assembler: &mut Assembler, next: Value) {
    if let Some(record) = state(assembler).records.last_mut() {
        record.next = next;
    }
}

/// Gives the innermost record, if there is one, a member of this size.
pub(super) fn add(assembler: &mut Assembler, member: Option<SymbolId>, size: i64) -> Fallible {
    state(assembler).scopes.sizes.extend(member.map(|symbol| (Sized::Symbol(symbol), size)));
    let Some(record) = state(assembler).records.last_mut() else { return Ok(()) };
    if *record.bracket == UNION {
        record.size = record.size.max(size);
        return Ok(());
    }
    record.size = record.size.saturating_add(size);
    let offset: Value = record.next.clone();
    assembler.binary(BinaryOperator::Add, offset, Value::integer(size)).map(|next| set_next(assembler, next))
}

pub(super) fn end(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let assembler: &mut Assembler = parser.assembler();
    let Some(record) = state(assembler).records.pop() else { return done(parser) };
    if let Some(outer) = record.outer {
        let own = Sized::Scope(assembler.scope());
        state(assembler).scopes.sizes.extend((*record.bracket != ENUM).then_some((own, record.size)));
        assembler.return_to_scope(outer);
    }
    add(assembler, record.member, record.size)?;
    done(parser)
}
