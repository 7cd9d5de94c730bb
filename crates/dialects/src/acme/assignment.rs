//! `symbol = value` and `!set`.

use rasterline_asm::directives::Assign;
use rasterline_asm::syntax::{Expr, ExprId, Notation, Parser, Statement};
use rasterline_asm::{Binding, Fallible, Reference, Width};
use rasterline_object::BinaryOperator;
use rasterline_source::Span;

use super::names;

/// Parses the value after `=`, and makes it as wide as the symbol's postfix says.
pub(super) fn assigned_value(parser: &mut Parser<'_>, width: Width) -> Fallible<ExprId> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let value: ExprId = parser.expression()?;
    parser.end_statement()?;
    if width == Width::Natural {
        return Ok(value);
    }
    let zero: ExprId = parser.node(Expr::Integer(0, width, Notation::Other), start)?;
    parser.node(Expr::Binary(BinaryOperator::Add, value, zero), start)
}

/// Parses `!set`.
pub(super) fn set(parser: &mut Parser<'_>) -> Fallible<Statement> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let target: Reference = names::symbol(parser, "a symbol")?;
    let span: Span = parser.span_from(start);
    let width: Width = names::postfix(parser)?;
    parser.expect(b'=')?;
    let value: ExprId = assigned_value(parser, width)?;
    // Unlike a variable, a parameter does not inherit the width that the symbol had.
    let binding: Binding = if width == Width::Natural { Binding::Variable } else { Binding::Parameter };
    Ok(parser.directive(Assign { target, span, value, binding }))
}
