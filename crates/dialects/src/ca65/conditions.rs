//! `.if` and its kin.

use rasterline_asm::syntax::{Computed, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Bracket, Fallible, Value};
use rasterline_source::Span;

use super::steps::{act, constant};
use super::{expand, scan};

pub(super) static IF: Bracket = Bracket { open: ".if", close: ".endif" };

/// Opens a block that runs if `test` gives `wanted`.
pub(super) fn when(
    parser: &mut Parser<'_>,
    wanted: bool,
    test: impl FnOnce(&mut Parser<'_>) -> Fallible<bool>,
) -> Fallible<Statement> {
    let holds: Fallible<bool> = test(parser).and_then(|answer| parser.end_statement().map(|()| answer == wanted));
    open(parser, holds)
}

/// After a faulty condition no branch runs, and the block's end causes no second error.
pub(super) fn open(parser: &mut Parser<'_>, holds: Fallible<bool>) -> Fallible<Statement> {
    parser.skip_line();
    act(parser, move |assembler| {
        let holds: Option<bool> = holds.clone().map_err(|error| assembler.report(*error)).ok();
        assembler.open_conditional(&IF, holds)
    })
}

pub(super) fn is_true(parser: &mut Parser<'_>) -> Fallible<bool> {
    constant(parser).map(|value| value != 0)
}

pub(super) fn is_blank(parser: &mut Parser<'_>) -> Fallible<bool> {
    scan::rest_of_line(parser).map(|tokens| tokens.is_empty())
}

/// A condition that is parsed only if no branch before it has run, since parsing it already has effects.
struct Later;

impl Computed for Later {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        let condition = |parser: &mut Parser<'_>| parser.expression_to_statement_end();
        let condition: ExprId = assembler.parse_at(span, |parser| expand::rewritten(parser, condition))?;
        Ok(assembler.evaluate(condition))
    }
}

pub(super) fn else_if(parser: &mut Parser<'_>) -> Fallible<Statement> {
    parser.skip_spaces();
    let start: usize = parser.position();
    // The line may be continued. A fault in it is found again if it matters.
    if scan::rest_of_line(parser).is_err() {
        parser.skip_line();
    }
    Ok(Statement::Else(Some(parser.computed(Later, start)?)))
}

/// `.else` or `.endif`, which does its work even with something after it.
pub(super) fn alone(parser: &mut Parser<'_>, statement: Statement) -> Fallible<Statement> {
    if let Err(error) = parser.end_statement() {
        parser.assembler().report(*error);
        parser.skip_line();
    }
    Ok(statement)
}
