//! From expressions to values. An error is reported where it arises and leaves an unknown behind.

use std::rc::Rc;

use rasterline_object::BinaryOperator;
use rasterline_source::{Diagnostic, Site, Span};

use crate::syntax::{Computed, Directive, Expr, ExprId, ExprList};
use crate::{Assembler, Base, Fallible, SymbolId, Value};

pub(crate) fn only_the_linker_knows(what: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} needs a value now, but this depends on an address that the linker chooses"))
        .help("give that code or data a fixed origin")
}

/// A fault that the parser found stands in for its expression or statement, and is reported if that ever runs.
impl Computed for Diagnostic {
    fn evaluate(&self, _: &mut Assembler, _: Span) -> Fallible<Value> {
        Err(Box::new(self.clone()))
    }
}

impl Directive for Diagnostic {
    fn run(&self, _: &mut Assembler) -> Fallible {
        Err(Box::new(self.clone()))
    }
}

impl Assembler {
    #[inline]
    pub fn evaluate(&mut self, id: ExprId) -> Value {
        match self.expr(id) {
            Expr::Integer(value, width, _) => Value::Integer(value, width),
            Expr::Symbol(reference) => self.read_symbol(reference, self.span_of(id)),
            Expr::Literal(literal) => self.tree.literals[literal.index()].clone(),
            expr => {
                self.flow.expression_depth += 1;
                let outcome: Fallible<Value> = match expr {
                    Expr::Computed(computed) => {
                        Rc::clone(&self.tree.computed[computed.index()]).evaluate(self, self.span_of(id))
                    }
                    _ => self.evaluate_compound(id),
                };
                self.flow.expression_depth -= 1;
                self.value_or_report(outcome, self.span_of(id))
            }
        }
    }

    #[inline]
    pub(crate) fn value_or_report(&mut self, outcome: Fallible<Value>, span: Span) -> Value {
        outcome.unwrap_or_else(|error| {
            self.report_at(*error, span);
            Value::Unknown
        })
    }

    fn evaluate_compound(&mut self, id: ExprId) -> Fallible<Value> {
        match self.expr(id) {
            Expr::Integer(..) | Expr::Symbol(_) | Expr::Literal(_) | Expr::Computed(_) => Ok(self.evaluate(id)),
            Expr::Character(byte) => Ok(self.character(byte)),
            Expr::Here => Ok(self.here()),
            Expr::Unary(operator, operand) => {
                let operand: Value = self.evaluate(operand);
                self.unary(operator, operand)
            }
            Expr::Binary(operator, left, right) => {
                let left: Value = self.evaluate(left);
                self.apply_to_next(operator, left, right)
            }
            Expr::Call(function, arguments) => {
                let Expr::List(arguments) = self.expr(arguments) else { return Ok(Value::Unknown) };
                // Many operators are functions, so one or two arguments get by without an allocation.
                let arguments: &[Value] = match *self.tree.items(arguments) {
                    [only] => &[self.evaluate(only)],
                    [left, right] => &[self.evaluate(left), self.evaluate(right)],
                    _ => &self.evaluate_all(arguments),
                };
                self.call(function, arguments)
            }
            Expr::List(items) => {
                let items: Vec<Value> = self.evaluate_all(items);
                if !self.lists_may_look_ahead() && items.iter().any(Value::looks_ahead) {
                    return self.wait_for_next_pass();
                }
                self.new_list(items)
            }
        }
    }

    /// Applies an operator whose right operand has yet to be evaluated, and need not be if the left one decides.
    #[inline(always)]
    pub(crate) fn apply_to_next(&mut self, operator: BinaryOperator, left: Value, right: ExprId) -> Fallible<Value> {
        match (operator, left.as_integer()) {
            (BinaryOperator::LogicalAnd, Some(0)) => return Ok(self.boolean(false)),
            (BinaryOperator::LogicalOr, Some(value)) if value != 0 => return Ok(self.boolean(true)),
            _ => {}
        }
        let right: Value = self.evaluate(right);
        self.binary(operator, left, right)
    }

    /// Evaluates an expression that a name stands for, as part of the one that holds the name.
    pub fn evaluate_within(&mut self, id: ExprId) -> Fallible<Value> {
        self.spend(1 + self.span_of(id).len() / 4);
        if self.flow.expression_depth > crate::limits::EXPRESSION_DEPTH {
            let limit: u16 = crate::limits::EXPRESSION_DEPTH;
            let error =
                Diagnostic::error(format!("names that stand for expressions are nested more than {limit} deep"));
            return Err(self.stop(error.help("one of them probably refers to itself")));
        }
        Ok(if self.progress.stopped { Value::Unknown } else { self.evaluate(id) })
    }

    /// For a value that may never be needed: a fault leaves it unknown, and is not reported.
    pub fn evaluate_quietly(&mut self, id: ExprId) -> Value {
        let was_quiet: bool = std::mem::replace(&mut self.reports.is_quiet, true);
        let first_unknown: Option<(SymbolId, Site)> = self.progress.first_unknown;
        let value: Value = self.evaluate(id);
        (self.reports.is_quiet, self.progress.first_unknown) = (was_quiet, first_unknown);
        value
    }

    pub fn evaluate_all(&mut self, list: ExprList) -> Vec<Value> {
        (0..list.len()).map(|index| self.evaluate(self.item(list, index))).collect()
    }

    /// A value on which the layout depends, so that it is needed now. `None` if it is not to be had in this pass; any
    /// error has been reported.
    pub fn known(&mut self, id: ExprId) -> Option<Value> {
        let value: Value = self.evaluate(id);
        self.settle(value, self.span_of(id))
    }

    /// As [`Assembler::known`], for a value that has been evaluated from the text at `span`.
    pub fn settle(&mut self, value: Value, span: Span) -> Option<Value> {
        match first_forward_reference(&value) {
            _ if value.is_settled() => return Some(value),
            Some(symbol) if self.rules.layout_may_look_ahead => self.layout_waits(symbol, span),
            Some(symbol) => {
                self.excuse_by_lost_text(span);
                self.report_for_good(self.explain_too_early(symbol).at(span));
            }
            // Its cause has been reported, or excused.
            None if value == Value::Unknown => self.excuse_by_lost_text(span),
            None => {
                // The lost text may have given the origin.
                self.excuse_by_lost_text(span);
                self.report(only_the_linker_knows("this statement").at(span));
            }
        }
        self.doubt_function();
        None
    }

    pub fn known_integer(&mut self, id: ExprId) -> Option<i64> {
        let value: Value = self.known(id)?;
        self.to_integer(&value).map_err(|error| self.report_at(*error, self.span_of(id))).ok()
    }

    /// An integer that must lie in `range`. `what` names it for the error: "a count".
    pub fn known_in_range(&mut self, id: ExprId, range: std::ops::RangeInclusive<i64>, what: &str) -> Option<i64> {
        let value: i64 = self.known_integer(id)?;
        if !range.contains(&value) {
            let least = Value::integer(*range.start());
            let greatest = Value::integer(*range.end());
            let message: String = format!("{what} must be {least} to {greatest}, not {}", Value::integer(value));
            self.report(Diagnostic::error(message).at(self.span_of(id)));
            return None;
        }
        Some(value)
    }

    pub fn known_text(&mut self, id: ExprId) -> Option<Vec<u8>> {
        let value: Value = self.known(id)?;
        crate::functions::text(&value)
            .map(<[u8]>::to_vec)
            .map_err(|error| self.report_at(*error, self.span_of(id)))
            .ok()
    }

    /// Whether a condition holds, if that is known.
    pub fn condition(&mut self, id: ExprId) -> Option<bool> {
        self.known_integer(id).map(|value| value != 0)
    }

    /// A value to show to the user. Unlike one that the layout depends on, it may always wait for the next pass.
    pub fn for_display(&mut self, id: ExprId) -> Value {
        let value: Value = self.evaluate(id);
        if value.looks_ahead() {
            self.ask_for_pass();
            return Value::Unknown;
        }
        value
    }
}

pub(crate) fn first_forward_reference(value: &Value) -> Option<SymbolId> {
    match value {
        Value::Relative(Base::Forward(symbol, _), _) => Some(*symbol),
        Value::Deferred(deferred) if deferred.looks_ahead => deferred.operands.iter().find_map(first_forward_reference),
        _ => None,
    }
}
