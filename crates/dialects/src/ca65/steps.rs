//! The steps that the parsers of the directives share.

use rasterline_asm::syntax::{Directive, Expr, ExprId, Notation, Parser, Statement};
use rasterline_asm::{Assembler, Fallible, Width};
use rasterline_source::{Diagnostic, Span};

use crate::parsing::ended;

struct Action<F>(F);

impl<F: Fn(&mut Assembler) -> Fallible> Directive for Action<F> {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        self.0(assembler)
    }
}

/// Ends a statement whose work needs its place in the run: it emits bytes, or opens a block or a file.
pub(super) fn act(
    parser: &mut Parser<'_>,
    action: impl Fn(&mut Assembler) -> Fallible + 'static,
) -> Fallible<Statement> {
    ended(parser, Action(action))
}

/// Ends a statement whose work is done.
pub(super) fn done(parser: &mut Parser<'_>) -> Fallible<Statement> {
    parser.end_statement().map(|()| Statement::Nothing)
}

pub(super) fn integer(parser: &mut Parser<'_>, value: i64, start: usize) -> Fallible<ExprId> {
    parser.node(Expr::Integer(value, Width::Natural, Notation::Other), start)
}

/// An expression whose value is needed at once.
pub(super) fn constant(parser: &mut Parser<'_>) -> Fallible<i64> {
    let expression: ExprId = parser.expression()?;
    // A place is blamed once, so this error shows only if the true cause lies elsewhere.
    let unknown: Span = parser.span_of(expression);
    parser
        .assembler()
        .known_integer(expression)
        .ok_or_else(|| Diagnostic::error("this has no value").at(unknown).into())
}

/// A [`constant`] that must lie in `range`. `what` names it for the error: "a count".
pub(super) fn constant_in(parser: &mut Parser<'_>, range: std::ops::RangeInclusive<i64>, what: &str) -> Fallible<i64> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let value: i64 = constant(parser)?;
    if !range.contains(&value) {
        return Err(
            parser.error_from(start, format!("{what} must be {} to {}, not {value}", range.start(), range.end()))
        );
    }
    Ok(value)
}
