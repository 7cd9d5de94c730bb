//! Defining and calling macros whose arguments are values, and returning from one that was called as a function.

use std::rc::Rc;

use rasterline_source::{Name, Span};

use crate::syntax::{Directive, ExprId};
use crate::{Assembler, Binding, Bracket, Fallible, Macro, Parameter, Reference, Signature, SymbolId, Value};

pub struct DefineMacro {
    pub bracket: &'static Bracket,
    pub name: Name,
    pub signature: Signature,
    pub parameters: Rc<[Parameter]>,
}

impl Directive for DefineMacro {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        assembler.define_macro(self.bracket, self.name, self.signature, Rc::clone(&self.parameters))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Value(ExprId),
    Symbol(Reference),
}

pub struct CallMacro {
    pub name: Name,
    pub span: Span,
    pub signature: Signature,
    /// A fault in them is reported only if the macro exists: otherwise the word was more likely a mistyped mnemonic.
    pub arguments: Fallible<Vec<Argument>>,
    /// What else an unknown name might be a slip for.
    pub other_words: fn() -> Vec<&'static str>,
}

enum Bound {
    Value(Value),
    Symbol(SymbolId),
}

impl Directive for CallMacro {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let definition: Rc<Macro> = assembler.find_macro(self.name, self.signature, self.span, self.other_words)?;
        let arguments: &[Argument] = self.arguments.as_ref().map_err(Clone::clone)?;
        assembler.check_argument_count(&definition, arguments.len())?;
        let bind = |argument: &Argument| match *argument {
            Argument::Value(expression) => Bound::Value(assembler.evaluate(expression)),
            Argument::Symbol(reference) => {
                assembler.record_reference(assembler.symbols.scope, reference, assembler.flow.span);
                Bound::Symbol(assembler.declare(reference))
            }
        };
        let bound: Vec<Bound> = arguments.iter().map(bind).collect();
        assembler.spend(4 * arguments.len());
        assembler.enter_macro(&definition)?;
        for (parameter, bound) in definition.parameters.iter().zip(bound) {
            match bound {
                Bound::Value(value) => {
                    assembler.define(parameter.reference, value, Binding::Parameter, definition.site.span)?;
                }
                Bound::Symbol(symbol) => assembler.define_alias(parameter.reference, symbol, definition.site.span),
            }
        }
        Ok(())
    }
}

/// Ends the function that is running, and gives its caller a value.
pub struct Return {
    pub value: ExprId,
}

impl Directive for Return {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let value: Value = assembler.evaluate(self.value);
        assembler.return_from_function(value)
    }
}
