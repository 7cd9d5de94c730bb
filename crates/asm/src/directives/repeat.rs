//! Counted loops.

use rasterline_object::BinaryOperator;
use rasterline_source::{Diagnostic, Span};

use crate::syntax::{Directive, ExprId};
use crate::{Assembler, Binding, Bracket, Fallible, Reference, Value};

/// Counts from `first` to `last`, both included, by `step` or 1. Each round has its own labels.
pub struct For {
    pub bracket: &'static Bracket,
    pub counter: Reference,
    pub span: Span,
    pub first: ExprId,
    pub last: ExprId,
    pub step: Option<ExprId>,
    /// The body runs once even if `first` is already past `last`.
    pub at_least_once: bool,
}

impl For {
    /// The first value, the last, and the step.
    fn bounds(&self, assembler: &mut Assembler) -> Option<(Value, f64, Value)> {
        let mut number = |expression: ExprId| {
            let value: Value = assembler.known(expression)?;
            let real: Option<f64> = crate::functions::real(&value)
                .map_err(|error| assembler.report_at(*error, assembler.span_of(expression)))
                .ok();
            Some((value, real?))
        };
        let [first, last]: [Option<(Value, f64)>; 2] = [self.first, self.last].map(&mut number);
        let (step, size): (Value, f64) = self.step.map_or(Some((Value::integer(1), 1.0)), number)?;
        if size == 0.0 {
            assembler.report(Diagnostic::error("with a step of 0 this loop would never end"));
            return None;
        }
        Some((first?.0, last?.1, step))
    }
}

impl Directive for For {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let Some((mut value, last, step)) = self.bounds(assembler) else {
            return assembler.open_skipped_block(self.bracket).map(drop);
        };
        let counter: Reference = self.counter;
        let span: Span = self.span;
        let mut must_run: bool = self.at_least_once;
        let descends: bool = step.as_real() < Some(0.0);
        let next = move |assembler: &mut Assembler| {
            let is_past: bool = value.as_real().is_none_or(|value| if descends { value < last } else { value > last });
            if is_past && !must_run {
                return Ok(false);
            }
            must_run = false;
            assembler.define(counter, value.clone(), Binding::Parameter, span)?;
            value = assembler.binary(BinaryOperator::Add, value.clone(), step.clone())?;
            Ok(true)
        };
        assembler.open_loop(self.bracket, true, Box::new(next))
    }
}
