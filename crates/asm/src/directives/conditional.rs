//! Conditional assembly. Further branches and the end are statements of the core.

use rasterline_source::Span;

use crate::syntax::{Computed, Directive, ExprId};
use crate::{Assembler, Bracket, Fallible, Reference, Value};

pub struct If {
    pub bracket: &'static Bracket,
    pub condition: ExprId,
}

impl Directive for If {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let holds: Option<bool> = assembler.condition(self.condition);
        assembler.open_conditional(self.bracket, holds)
    }
}

/// True when [`Assembler::is_defined`] gives `wanted`.
pub struct IsDefined {
    pub reference: Reference,
    pub wanted: bool,
}

impl Computed for IsDefined {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        assembler.record_reference(assembler.symbols.scope, self.reference, span);
        let defined: bool = assembler.is_defined(self.reference);
        Ok(assembler.boolean(defined == self.wanted))
    }
}
