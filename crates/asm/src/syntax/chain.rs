//! Long runs of operators, such as a generated checksum. As nodes inside one another they would be as deep as they are
//! long, so they are parsed and evaluated in a loop.

use rasterline_source::Span;

use super::expression::TALLEST_TREE;
use super::{Computed, ExprId, Infix, Parser};
use crate::{Assembler, Fallible, Operation, Value};

/// An operator with one of its operands. The other is the result of the links that have been applied before it.
struct Link {
    operation: Operation,
    operand: ExprId,
    /// The operator and all that it applies to.
    span: Span,
}

/// Operators that group from the left: `first + a - b`.
struct Chain {
    first: ExprId,
    links: Vec<Link>,
}

impl Computed for Chain {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        let first: Value = assembler.evaluate(self.first);
        Ok(self.links.iter().fold(first, |left, link| {
            let result: Fallible<Value> = match link.operation {
                Operation::Binary(operator) => assembler.apply_to_next(operator, left, link.operand),
                call => {
                    let right: Value = assembler.evaluate(link.operand);
                    assembler.apply(call, &[left, right])
                }
            };
            assembler.value_or_report(result, link.span)
        }))
    }
}

/// Operators that group from the right: `a ^ b ^ last`.
struct Tower {
    links: Vec<Link>,
    last: ExprId,
}

impl Computed for Tower {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        let lefts: Vec<Value> = self.links.iter().map(|link| assembler.evaluate(link.operand)).collect();
        let last: Value = assembler.evaluate(self.last);
        Ok(self.links.iter().zip(lefts).rfold(last, |right, (link, left)| {
            let result: Fallible<Value> = assembler.apply(link.operation, &[left, right]);
            assembler.value_or_report(result, link.span)
        }))
    }
}

impl Parser<'_> {
    /// The rest of an expression that began at `start` with `first`, after the operator `infix`.
    #[cold]
    pub(super) fn chain(&mut self, first: ExprId, infix: &'static Infix, start: usize, floor: u8) -> Fallible<ExprId> {
        let mut links = Vec::<Link>::new();
        let mut next: Option<&Infix> = Some(infix);
        while let Some(infix) = next {
            let operand: ExprId = self.right_operand(infix)?;
            links.push(Link { operation: infix.operation, operand, span: self.span_from(start) });
            next = self.infix_above(floor);
        }
        let depth: u16 = self.depth_over(first, &links, start)?;
        self.computed_with_depth(Chain { first, links }, depth, start)
    }

    /// The right operand of an operator that groups from the right, which takes in the others of its precedence.
    pub(super) fn tower(&mut self, precedence: u8) -> Fallible<ExprId> {
        self.skip_spaces();
        let start: usize = self.position();
        let mut links = Vec::<Link>::new();
        let mut last: ExprId = self.expression_above(precedence)?;
        while let Some(infix) = self.infix_above(precedence - 1) {
            links.push(Link { operation: infix.operation, operand: last, span: self.assembler.span_of(last) });
            last = self.expression_above(precedence)?;
        }
        if links.is_empty() {
            return Ok(last);
        }
        let end: u32 = self.span_from(start).end;
        links.iter_mut().for_each(|link| link.span.end = end);
        let depth: u16 = self.depth_over(last, &links, start)?;
        self.computed_with_depth(Tower { links, last }, depth, start)
    }

    /// The height of a node with these operands.
    fn depth_over(&self, one: ExprId, links: &[Link], start: usize) -> Fallible<u16> {
        let depth_of = |id: ExprId| self.assembler.tree.expressions[id.index()].depth;
        let depth: u16 = 1 + links.iter().map(|link| depth_of(link.operand)).fold(depth_of(one), u16::max);
        if depth > TALLEST_TREE { Err(self.too_deep(start)) } else { Ok(depth) }
    }

    fn computed_with_depth(&mut self, computed: impl Computed + 'static, depth: u16, start: usize) -> Fallible<ExprId> {
        let id: ExprId = self.computed(computed, start)?;
        self.assembler.tree.expressions[id.index()].depth = depth;
        Ok(id)
    }
}
