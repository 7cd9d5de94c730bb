//! Giving values to constants and variables.

use std::cmp::Ordering;

use rasterline_asm::syntax::{ExprId, Parser};
use rasterline_asm::{Assembler, Binding, Fallible, ScopeId, SymbolId, Value};
use rasterline_source::Diagnostic;

use super::arguments::{Action, action, one_value};
use super::arithmetic::Arithmetic::*;
use super::expression::node;
use super::memory::star;
use super::names::{Label, Slot, define_constant, find, is_set, read_in, read_missing, set_in, set_variable};
use super::object::{Object, error, items};
use super::operators::{Binary, append, binary, member_of};
use super::state::state;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Constant,
    Variable,
    /// A variable that keeps the value that it has, if it has one.
    Default,
    /// This and the next two change the nearest variable of the name.
    Outer,
    Compound(Binary),
    Member,
}

pub(super) const TIMES: Kind = Kind::Compound(Binary::Number(Multiply));

const OPERATORS: [(&str, Kind); 22] = [
    ("=", Kind::Constant),
    (":=", Kind::Variable),
    (":?=", Kind::Default),
    ("::=", Kind::Outer),
    (".=", Kind::Member),
    ("+=", Kind::Compound(Binary::Number(Add))),
    ("-=", Kind::Compound(Binary::Number(Subtract))),
    ("*=", TIMES),
    ("/=", Kind::Compound(Binary::Number(Divide))),
    ("%=", Kind::Compound(Binary::Number(Remainder))),
    ("**=", Kind::Compound(Binary::Number(Power))),
    ("|=", Kind::Compound(Binary::Number(Or))),
    ("^=", Kind::Compound(Binary::Number(Xor))),
    ("&=", Kind::Compound(Binary::Number(And))),
    ("<<=", Kind::Compound(Binary::Number(ShiftLeft))),
    (">>=", Kind::Compound(Binary::Number(ShiftRight))),
    ("||=", Kind::Compound(Binary::Or)),
    ("&&=", Kind::Compound(Binary::And)),
    ("..=", Kind::Compound(Binary::Join)),
    ("<?=", Kind::Compound(Binary::Pick(Ordering::Less))),
    (">?=", Kind::Compound(Binary::Pick(Ordering::Greater))),
    ("x=", Kind::Compound(Binary::Repeat)),
];

/// Moves over the assignment operator that is next, if one is.
pub(super) fn operator(parser: &mut Parser<'_>) -> Option<Kind> {
    let first: u8 = parser.skip_spaces();
    if (first.is_ascii_alphanumeric() && first | 0x20 != b'x') || matches!(first, b'\n' | b';') {
        return None;
    }
    let &(text, kind): &(&str, Kind) = OPERATORS.iter().find(|(text, _)| parser.at_text(text))?;
    parser.advance(text.len());
    Some(kind)
}

/// What follows the `*` at `start`: `= address`, or a change such as `+= 4`.
pub(super) fn new_counter(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    match operator(parser) {
        Some(Kind::Constant | Kind::Variable | Kind::Outer) => parser.expression(),
        Some(Kind::Compound(operator)) => {
            let change: ExprId = parser.expression()?;
            node(parser, start, move |assembler, _| {
                let (old, change) = (star(assembler), assembler.evaluate(change));
                binary(assembler, operator, &old, &change)
            })
        }
        Some(Kind::Default | Kind::Member) => Err(parser.error_from(start, "the program counter cannot be set so")),
        None => Err(parser.expected("`=`")),
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    pub(super) label: Label,
    pub(super) kind: Kind,
    pub(super) value: ExprId,
}

/// The nearest symbol of this name, if that is a variable.
pub(super) fn variable(assembler: &mut Assembler, label: &Label) -> Option<(ScopeId, SymbolId)> {
    find(assembler, label).filter(|&(_, id)| state(assembler).symbol(id).is_variable)
}

impl Assignment {
    pub(super) fn run(&self, assembler: &mut Assembler) -> Fallible {
        let label: &Label = &self.label;
        match self.kind {
            Kind::Constant => define_constant(assembler, label, self.value),
            Kind::Default if is_set(assembler, label) => {}
            Kind::Variable | Kind::Default => {
                let value: Value = assembler.evaluate(self.value);
                set_variable(assembler, label, value)?;
            }
            _ => self.change(assembler)?,
        }
        Ok(())
    }

    fn change(&self, assembler: &mut Assembler) -> Fallible {
        let label: &Label = &self.label;
        let Some((scope, _)) = variable(assembler, label) else {
            if find(assembler, label).is_none() {
                read_missing(assembler, label);
                return Ok(());
            }
            let fault = Diagnostic::error(format!("`{}` is not a variable", assembler.sources().snippet(label.span)));
            return Err(fault.at(label.span).help("define it with `:=`").into());
        };
        let old: Value = if self.kind == Kind::Outer {
            Value::Unknown
        } else {
            read_in(assembler, scope, label.reference, label.span)
        };
        let value: Value = assembler.evaluate(self.value);
        let new: Fallible<Value> = match self.kind {
            Kind::Compound(Binary::Join) if items(&old).is_some() && items(&value).is_some() => {
                // Once the variable lets go, the list grows in place.
                set_in(assembler, scope, label, Value::Unknown).and_then(|_| append(assembler, old, &value))
            }
            Kind::Compound(operator) => binary(assembler, operator, &old, &value),
            Kind::Member => member_of(assembler, &old, &value, label.span),
            _ => Ok(value),
        };
        set_in(assembler, scope, label, new.clone().unwrap_or_default()).and(new.map(drop))
    }
}

pub(super) fn required(label: Option<&Label>) -> Fallible<&Label> {
    label.map_or_else(|| error("this directive needs a label before it"), Ok)
}

pub(super) fn var(parser: &mut Parser<'_>) -> Fallible<Action> {
    let value: ExprId = one_value(parser)?;
    action(move |assembler, label| Assignment { label: *required(label)?, kind: Kind::Variable, value }.run(assembler))
}

/// `name .from scope` is `name = scope.name`.
pub(super) fn from(parser: &mut Parser<'_>) -> Fallible<Action> {
    let scope: ExprId = one_value(parser)?;
    action(move |assembler, label| {
        let label: &Label = required(label)?;
        let Some(slot) = Slot::of(assembler, label) else { return Ok(()) };
        let (scope, name) = (assembler.evaluate(scope), Value::from(Object::Symbol(label.reference.name)));
        let value: Fallible<Value> = member_of(assembler, &scope, &name, label.span);
        slot.define(assembler, value.clone().unwrap_or_default(), Binding::Constant);
        value.map(drop)
    })
}
