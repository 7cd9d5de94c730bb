//! Whether `run until` is given an address or a condition.

use rasterline_rig::Register;

use crate::syntax::{Binary, Expression, ExpressionKind, Field, Unary, is_comparison};

/// Whether a checked expression is true or false, rather than an address. `conditions` says so for each `fn`. A byte
/// counts as true unless it is 0, since as an address it could only mean zero page.
pub(super) fn is_condition(expression: &Expression, conditions: &[bool]) -> bool {
    let any = |operands: &[Expression]| operands.iter().any(|operand| is_condition(operand, conditions));
    match &expression.kind {
        ExpressionKind::Unary(Unary::Not, _)
        | ExpressionKind::Binary(Binary::LogicalAnd | Binary::LogicalOr, _)
        | ExpressionKind::Byte(..) => true,
        ExpressionKind::Binary(Binary::And, operands) => any(operands.as_slice()),
        ExpressionKind::Binary(operator, _) => is_comparison(*operator),
        ExpressionKind::Register(register) => *register != Register::Pc,
        ExpressionKind::Field(_, field) => {
            matches!(field, Field::Enabled | Field::Multicolour | Field::Wide | Field::Tall | Field::Behind)
        }
        ExpressionKind::If(operands) => any(&operands[1..]),
        ExpressionKind::Function(index, _) => conditions.get(*index) == Some(&true),
        _ => false,
    }
}

/// For the result of each `fn`, whether it is a condition. One may depend on another that comes later.
pub(super) fn conditions_among(results: &[&Expression]) -> Vec<bool> {
    let mut conditions: Vec<bool> = vec![false; results.len()];
    loop {
        let next: Vec<bool> = results.iter().map(|result| is_condition(result, &conditions)).collect();
        if next == conditions {
            return conditions;
        }
        conditions = next;
    }
}
