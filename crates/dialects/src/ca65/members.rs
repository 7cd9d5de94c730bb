//! The lines inside a `.struct`, a `.union` or an `.enum`, which define members instead of labels.

use rasterline_asm::syntax::{ExprId, Parser, Statement};
use rasterline_asm::{Binding, Bracket, Fallible, SymbolId, Value};
use rasterline_object::BinaryOperator;

use super::records::{ENUM, STRUCT, UNION, add, end, open, set_next};
use super::settings::Features;
use super::state::{Record, state};
use super::steps::{constant_in, done};
use super::symbols::{self, Path};
use super::{directives, macros, names, scan, scopes};

/// The greatest size or offset of a member.
const LARGEST: i64 = 0xFF_FFFF;

/// A line inside a record.
pub(super) fn member(parser: &mut Parser<'_>, features: Features) -> Fallible<Statement> {
    let Some(Record { bracket, next, .. }) = state(parser.assembler()).records.last() else { return done(parser) };
    let bracket: &'static Bracket = bracket;
    let next: Value = next.clone();
    let mut symbol: Option<SymbolId> = None;
    if scan::at_identifier(parser, features) {
        let start: usize = parser.position();
        let word: &[u8] = scan::word(parser, features);
        if let Some(definition) = macros::called_macro(parser, word, features) {
            return macros::call(parser, &definition, start);
        }
        parser.seek(start);
        let name: Path = names::plain_name(parser)?;
        if *bracket == ENUM {
            return enumerator(parser, name, next);
        }
        symbol = Some(symbols::define(parser.assembler(), name, next, Binding::Constant)?);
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

fn count(parser: &mut Parser<'_>) -> Fallible<i64> {
    if parser.at_statement_end() { Ok(1) } else { constant_in(parser, 1..=LARGEST, "a count") }
}

fn enumerator(parser: &mut Parser<'_>, name: Path, mut value: Value) -> Fallible<Statement> {
    if parser.eat(b'=') {
        let expression: ExprId = parser.expression_to_statement_end()?;
        value = parser.assembler().evaluate(expression);
    }
    let next: Value = parser.assembler().binary(BinaryOperator::Add, value.clone(), Value::integer(1))?;
    set_next(parser.assembler(), next);
    symbols::define(parser.assembler(), name, value, Binding::Constant)?;
    done(parser)
}
