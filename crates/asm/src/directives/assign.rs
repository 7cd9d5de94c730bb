//! Giving names to values.

use rasterline_source::Span;

use crate::syntax::{Directive, ExprId, Instruction};
use crate::{Assembler, Binding, Fallible, Reference, Value};

pub struct Assign {
    pub target: Reference,
    pub span: Span,
    pub value: ExprId,
    pub binding: Binding,
}

impl Directive for Assign {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let value: Value = match self.binding {
            Binding::Variable => assembler.evaluate_replacing(self.target, self.value),
            _ => assembler.evaluate(self.value),
        };
        assembler.define(self.target, value, self.binding, self.span).map(drop)
    }
}

/// An instruction whose operand has a name, for code that modifies it. Unlike other labels it begins no region.
pub struct LabelledOperand {
    pub label: Reference,
    pub span: Span,
    pub instruction: Instruction,
}

impl Directive for LabelledOperand {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let address: Value = assembler.ahead(1);
        let defined: Fallible = assembler.define(self.label, address, Binding::Label, self.span).map(drop);
        assembler.assemble_instruction(self.instruction).and(defined)
    }
}
