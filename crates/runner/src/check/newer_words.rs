//! The words that came after the first release. Each means what the test or the program has so named, if anything.

use rasterline_rig::Vocabulary;

use super::Checker;
use crate::syntax::{Expression, ExpressionKind, Layer, Range, RunEnd, StatementKind, Verb};

fn is_name(expression: &Expression, name: &str) -> bool {
    matches!(&expression.kind, ExpressionKind::Name { text, quoted: false } if text == name)
}

impl Checker<'_> {
    pub(super) fn has_function(&self, name: &str) -> bool {
        self.functions.iter().any(|function| function.name.text == name)
    }

    /// `print(1)` and `watch(a)` parse as uses of a `proc`.
    pub(super) fn claim_statement(&self, kind: &mut StatementKind) {
        let StatementKind::Perform { name, arguments, .. } = kind else { return };
        if arguments.is_empty() || self.procedures.iter().any(|procedure| procedure.name.text == name.text) {
            return;
        }
        let single = |start: Expression| Range { start, end: None, inclusive: false };
        match Verb::from_word(&name.text) {
            Some(Verb::Print) => *kind = StatementKind::Print(std::mem::take(arguments)),
            Some(Verb::Watch) => *kind = StatementKind::Watch(arguments.drain(..).map(single).collect()),
            _ => {}
        }
    }

    /// `run until line (a + 1)` parses as a use of a `fn`.
    pub(super) fn claim_line(&self, end: &mut RunEnd) {
        if let RunEnd::Until(Expression { kind: ExpressionKind::Apply(name, arguments), .. }) = end
            && let [line] = arguments.as_mut_slice()
            && name.text == "line"
            && !self.has_function("line")
        {
            *end = RunEnd::UntilLine(line.take());
        }
    }

    /// `ram[a]` and `drawn[0]` parse as items of lists.
    pub(super) fn claim_item(&mut self, kind: &mut ExpressionKind) {
        let ExpressionKind::Index(operands) = kind else { return };
        self.claim_list(&mut operands[0]);
        if is_name(&operands[0], "ram") && self.variable("ram").is_none() {
            *kind = ExpressionKind::Byte(Layer::Ram, Box::new(operands[1].take()));
        }
    }

    /// Where only a list will do, `drawn` is the sprites even if the program has such a label.
    pub(super) fn claim_list(&mut self, list: &mut Expression) {
        if is_name(list, "drawn") && self.variable("drawn").is_none() {
            list.kind = ExpressionKind::Drawn;
        }
    }
}
