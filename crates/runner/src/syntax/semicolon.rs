//! A `;` that was meant to separate statements, and so has made a comment of the rest of its line.

use rasterline_rig::Check;
use rasterline_source::Span;

use super::token::{Grammar, Input};
use super::{Binary, Expression, ExpressionKind, StatementKind, Unary, is_comparison};

/// Prose such as "expect zero" parses too, but is no condition.
fn is_condition(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Binary(Binary::LogicalAnd | Binary::LogicalOr | Binary::And, _) => true,
        ExpressionKind::Binary(operator, _) => is_comparison(*operator),
        ExpressionKind::Name { text, .. } => text.starts_with("cpu."),
        ExpressionKind::Unary(Unary::Not, _) | ExpressionKind::Field(..) | ExpressionKind::Apply(..) => true,
        _ => false,
    }
}

fn is_check(kind: &StatementKind) -> bool {
    match kind {
        StatementKind::Expect(conditions) => conditions.iter().any(is_condition),
        StatementKind::ExpectPreserves(_)
        | StatementKind::ExpectWritesOnly(_)
        | StatementKind::Budget { .. }
        | StatementKind::Snapshot { .. } => true,
        kind => kind.blocks().flatten().any(|statement| is_check(&statement.kind)),
    }
}

/// Whether `text` holds a check or, if it `is_close` to the statement before, anything that could go on from that.
fn is_code(mut text: Input<'_>, is_close: bool) -> bool {
    let grammar = Grammar::new(Span { start: 0, end: text.len() as u32 });
    if let Ok((rest, expression)) = grammar.expression(text)
        && matches!(expression.kind, ExpressionKind::Binary(operator, _) if is_comparison(operator))
    {
        return is_close && grammar.end_of_statement(rest).is_ok();
    }
    while let Ok((rest, statement)) = grammar.statement(grammar.skip(text))
        && let Ok(rest) = grammar.end_of_statement(rest)
    {
        if is_close || is_check(&statement.kind) {
            return true;
        }
        text = rest;
    }
    false
}

impl Grammar {
    /// Looks at what follows a statement on its line. A line that is all comment was meant to be one.
    pub(super) fn doubt_comment(&self, after_statement: Input<'_>) {
        let blanks: usize = after_statement.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let from: Input<'_> = &after_statement[blanks..];
        let Some(comment) = from.strip_prefix(b";").and_then(|text| text.split(|&byte| byte == b'\n').next()) else {
            return;
        };
        if comment.split(|&byte| byte == b';').enumerate().any(|(index, text)| is_code(text, index + blanks == 0)) {
            let warning = Check::NeverRuns.warning("this never runs: `;` starts a comment");
            let span: Span = self.span(from, &from[1 + comment.len()..]);
            self.warnings.borrow_mut().push(warning.at(span).help("`:` separates statements"));
        }
    }
}
