//! `.struct`, `.union` and `.enum`, whose lines define members instead of labels.

use rasterline_asm::syntax::{ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Binding, Bracket, Outcome, ScopeId, SymbolId, Value};
use rasterline_object::BinaryOperator;
use rasterline_source::{Site, Span};

use super::expression::{Path, constant_in};
use super::scopes::{self, Sized};
use super::{Features, directives, done, macros, scan, state, statement};

pub(super) static STRUCT: Bracket = Bracket { open: ".struct", close: ".endstruct" };
pub(super) static UNION: Bracket = Bracket { open: ".union", close: ".endunion" };
pub(super) static ENUM: Bracket = Bracket { open: ".enum", close: ".endenum" };

/// The greatest size or offset of a member.
const LARGEST: i64 = 0xFF_FFFF;

pub(super) struct Record {
    bracket: &'static Bracket,
    site: Site,
    /// Set if it has a name, and so a scope of its own.
    outer: Option<ScopeId>,
    /// The member of the record around it that it is.
    member: Option<SymbolId>,
    /// The value of its next member.
    next: Value,
    size: i64,
}

/// After the opening word, which is written at `span`.
pub(super) fn open(
    parser: &mut Parser<'_>,
    bracket: &'static Bracket,
    span: Span,
    member: Option<SymbolId>,
) -> Outcome<Statement> {
    let name: Option<Path> = scopes::optional_name(parser)?;
    let assembler: &mut Assembler = parser.assembler();
    let depth: usize = state(assembler).records.len();
    scopes::allow_depth(assembler, depth, span)?;
    let around: Option<Value> = state(assembler).records.last().map(|record| record.next.clone());
    let next: Value = around.filter(|_| name.is_none()).unwrap_or(Value::integer(0));
    let (site, outer): (Site, Option<ScopeId>) = (assembler.site_of(span), name.map(|_| assembler.scope()));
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

/// A line inside a record.
pub(super) fn member(parser: &mut Parser<'_>, features: Features) -> Outcome<Statement> {
    let Some(Record { bracket, next, .. }) = state(parser.assembler()).records.last() else { return done(parser) };
    let (bracket, next): (&'static Bracket, Value) = (bracket, next.clone());
    let mut symbol: Option<SymbolId> = None;
    if scan::at_identifier(parser, features) {
        let start: usize = parser.position();
        let word: &[u8] = scan::word(parser, features);
        if let Some(definition) = statement::called_macro(parser, word, features) {
            return macros::call(parser, &definition);
        }
        parser.seek(start);
        let name: Path = scopes::plain_name(parser)?;
        if *bracket == ENUM {
            return enumerator(parser, name, next);
        }
        symbol = Some(statement::define(parser.assembler(), name, next, Binding::Constant)?);
    }
    if parser.at_statement_end() {
        return Ok(Statement::Nothing);
    }
    let start: usize = parser.position();
    let word: Vec<u8> = scan::keyword(scan::word(parser, features)).to_ascii_lowercase();
    let size: i64 = match word.as_slice() {
        close if close == bracket.close.as_bytes() => return end(parser),
        word if word.starts_with(b".if") || word.starts_with(b".else") || word == b".endif" => {
            parser.seek(start);
            return directives::directive(parser, features);
        }
        _ if *bracket == ENUM => return Err(parser.error_from(start, "expected a name, or `.endenum`")),
        b".struct" => return open(parser, &STRUCT, parser.span_from(start), symbol),
        b".union" => return open(parser, &UNION, parser.span_from(start), symbol),
        b".org" => {
            let offset: i64 = constant_in(parser, 0..=LARGEST, "an offset")?;
            set_next(parser.assembler(), Value::integer(offset));
            0
        }
        b".byte" => count(parser)?,
        b".word" | b".addr" | b".dbyt" => 2 * count(parser)?,
        b".faraddr" => 3 * count(parser)?,
        b".dword" => 4 * count(parser)?,
        b".res" => constant_in(parser, 0..=LARGEST, "a size")?,
        b".tag" => scopes::size_of(parser)?,
        _ => {
            let error = parser.error_from(start, format!("expected a member's type, or `{}`", bracket.close));
            return Err(error
                .help("a member is written `name .byte`, `name .word 4` or `name .res 16`, with no colon")
                .into());
        }
    };
    add(parser.assembler(), symbol, size)?;
    done(parser)
}

fn count(parser: &mut Parser<'_>) -> Outcome<i64> {
    if parser.at_statement_end() { Ok(1) } else { constant_in(parser, 1..=LARGEST, "a count") }
}

fn set_next(assembler: &mut Assembler, next: Value) {
    if let Some(record) = state(assembler).records.last_mut() {
        record.next = next;
    }
}

fn enumerator(parser: &mut Parser<'_>, name: Path, mut value: Value) -> Outcome<Statement> {
    if parser.eat(b'=') {
        let expression: ExprId = parser.expression_to_statement_end()?;
        value = parser.assembler().evaluate(expression);
    }
    let next: Value = parser.assembler().binary(BinaryOperator::Add, value.clone(), Value::integer(1))?;
    set_next(parser.assembler(), next);
    statement::define(parser.assembler(), name, value, Binding::Constant)?;
    done(parser)
}

/// Gives the innermost record, if there is one, a member of this size.
fn add(assembler: &mut Assembler, member: Option<SymbolId>, size: i64) -> Outcome {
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

fn end(parser: &mut Parser<'_>) -> Outcome<Statement> {
    let assembler: &mut Assembler = parser.assembler();
    let Some(record) = state(assembler).records.pop() else { return done(parser) };
    if let Some(outer) = record.outer {
        let own: Sized = Sized::Scope(assembler.scope());
        state(assembler).scopes.sizes.extend((*record.bracket != ENUM).then_some((own, record.size)));
        assembler.return_to_scope(outer);
    }
    add(assembler, record.member, record.size)?;
    done(parser)
}
