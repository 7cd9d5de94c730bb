//! Steps that the parsers of several dialects take alike.

use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Bracket, Fallible};

/// Ends the statement of a directive whose operands have been parsed.
pub(crate) fn ended(parser: &mut Parser<'_>, directive: impl Directive + 'static) -> Fallible<Statement> {
    parser.end_statement()?;
    Ok(parser.directive(directive))
}

/// A directive whose operands are all of its statement.
pub(crate) fn simple<D: Directive + 'static>(
    parser: &mut Parser<'_>,
    parse: impl FnOnce(&mut Parser<'_>) -> Fallible<D>,
) -> Fallible<Statement> {
    let directive: D = parse(parser)?;
    ended(parser, directive)
}

/// A directive that opens a block. If it is faulty, the block is skipped.
pub(crate) fn block<D: Directive + 'static>(
    parser: &mut Parser<'_>,
    bracket: &'static Bracket,
    parse: impl FnOnce(&mut Parser<'_>) -> Fallible<D>,
) -> Fallible<Statement> {
    Ok(simple(parser, parse).unwrap_or_else(|error| parser.faulty_block(bracket, *error)))
}

/// A statement that takes no operand.
pub(crate) fn alone(parser: &mut Parser<'_>, statement: Statement) -> Fallible<Statement> {
    parser.end_statement().map(|()| statement)
}

/// `, expression`, if there is a comma.
pub(crate) fn optional(parser: &mut Parser<'_>) -> Fallible<Option<ExprId>> {
    parser.eat(b',').then(|| parser.expression()).transpose()
}

/// `, expression`
pub(crate) fn required(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    parser.expect(b',')?;
    parser.expression()
}
