//! Operators that follow their operand and parse the rest of themselves: an index, a call, a member, a choice.

use super::expression::TALLEST_TREE;
use super::{ExprId, Operators, Parser, Postfix};
use crate::Fallible;

impl Parser<'_> {
    /// The postfix operator that is next, whatever its precedence.
    #[inline]
    pub(super) fn postfix_here(&self) -> Option<&'static Postfix> {
        let operators: &'static Operators = &self.syntax.operators;
        let candidates: &[Postfix] = &operators.postfix[operators.postfix_starts.stretch(self.peek())];
        candidates.iter().find(|postfix| self.at_text(postfix.text))
    }

    /// Applies postfix operators to `left`, which began at `start`, and goes on with the infix ones after each.
    #[inline(never)]
    pub(super) fn postfixed(&mut self, mut left: ExprId, start: usize, floor: u8) -> Fallible<ExprId> {
        loop {
            self.skip_spaces();
            let before: usize = self.position();
            let Some(postfix) = self.postfix_here().filter(|postfix| postfix.precedence > floor) else {
                return Ok(left);
            };
            self.advance(postfix.text.len());
            let Some(whole) = (postfix.parse)(self, left, start)? else {
                self.seek(before);
                return Ok(left);
            };
            let depth: u16 = self.assembler.tree.expressions[left.index()].depth + 1;
            if depth > TALLEST_TREE {
                return Err(self.too_deep(start));
            }
            let own: &mut u16 = &mut self.assembler.tree.expressions[whole.index()].depth;
            *own = depth.max(*own);
            left = self.infixed(whole, start, floor)?;
        }
    }
}
