//! Functions, and the operators whose meaning is ACME's own.

use rasterline_asm::functions::{self, Body, Function, real, whole};
use rasterline_asm::{Assembler, Fallible, Value, Width};
use rasterline_source::Diagnostic;

pub(super) static ALL: [&Function; 14] = [
    &functions::SIN,
    &functions::COS,
    &functions::TAN,
    &Function { name: "arcsin", ..functions::ASIN },
    &Function { name: "arccos", ..functions::ACOS },
    &Function { name: "arctan", ..functions::ATAN },
    &Function { name: "int", ..functions::TRUNC },
    &functions::FLOAT,
    &functions::LEN,
    &Function::pure("address", 1, marked_as_address),
    &Function::pure("addr", 1, marked_as_address),
    &type_test("is_number", |_, arguments| Ok(truth(!matches!(arguments[0], Value::Text(_) | Value::List(_))))),
    &type_test("is_list", |_, arguments| Ok(truth(matches!(arguments[0], Value::List(_))))),
    &type_test("is_string", |_, arguments| Ok(truth(matches!(arguments[0], Value::Text(_))))),
];

/// The mark matters only to ACME's optional type warnings.
fn marked_as_address(arguments: &[Value]) -> Fallible<Value> {
    real(&arguments[0]).map(|_| arguments[0].clone())
}

/// What is not defined yet counts as a number.
const fn type_test(name: &'static str, body: fn(&mut Assembler, &[Value]) -> Fallible<Value>) -> Function {
    Function { name, arity: (1, 1), body: Body::Lenient(body) }
}

fn truth(holds: bool) -> Value {
    Value::integer(holds.into())
}

fn integer(value: &Value) -> Fallible<i64> {
    value.as_integer().map_or_else(|| whole(real(value)?), Ok)
}

/// A result that is as wide as the wider operand.
fn as_wide_as(operands: &[Value], result: i64) -> Value {
    Value::Integer(result, operands.iter().map(Value::width).fold(Width::Natural, Width::combined))
}

/// A real is scaled, and keeps its fraction.
fn shift(operands: &[Value], of_integer: fn(i64, u32) -> i64, direction: f64) -> Fallible<Value> {
    let count: i64 = integer(&operands[1])?;
    match operands[0] {
        Value::Real(value) => functions::finite(value * (direction * count as f64).exp2()),
        _ => Ok(as_wide_as(operands, of_integer(integer(&operands[0])?, count as u32))),
    }
}

pub(super) static SHIFT_LEFT: Function = Function::pure("<<", 2, |operands| shift(operands, i64::wrapping_shl, 1.0));
pub(super) static SHIFT_RIGHT: Function = Function::pure(">>", 2, |operands| shift(operands, i64::wrapping_shr, -1.0));

pub(super) static LOGICAL_SHIFT_RIGHT: Function = Function::pure(">>>", 2, |operands| {
    let shifted: u64 = (integer(&operands[0])? as u64).wrapping_shr(integer(&operands[1])? as u32);
    Ok(as_wide_as(operands, shifted as i64))
});

pub(super) static INTEGER_DIVIDE: Function = Function::pure("div", 2, |operands| {
    let quotient: i64 = match *operands {
        _ if real(&operands[1])? == 0.0 => return Err(Diagnostic::error("division by zero").into()),
        [Value::Integer(dividend, _), Value::Integer(divisor, _)] => dividend.wrapping_div(divisor),
        _ => whole(real(&operands[0])? / real(&operands[1])?)?,
    };
    Ok(as_wide_as(operands, quotient))
});

pub(super) static POWER: Function = Function::pure("^", 2, |operands| match *operands {
    [Value::Integer(base, _), Value::Integer(exponent, _)] => match u32::try_from(exponent) {
        Ok(exponent) => Ok(as_wide_as(operands, base.wrapping_pow(exponent))),
        Err(_) => Err(Diagnostic::error(format!("an integer cannot be raised to the power of {exponent}"))
            .help("`^` is the power operator and `xor` is exclusive or; for a fraction, make the base a real")
            .into()),
    },
    _ => functions::finite(real(&operands[0])?.powf(real(&operands[1])?)),
});

pub(super) static INDEX: Function = Function { name: "[]", arity: (2, 2), body: Body::Stateful(index) };

/// A negative index counts from the end.
fn index(assembler: &mut Assembler, operands: &[Value]) -> Fallible<Value> {
    let wanted: i64 = integer(&operands[1])?;
    let length: usize = length(&operands[0])?;
    let position: i64 = if wanted < 0 { wanted + length as i64 } else { wanted };
    let found: Option<Value> = usize::try_from(position).ok().and_then(|at| item(assembler, &operands[0], at));
    Ok(found.ok_or_else(|| Diagnostic::error(format!("there is no item {wanted}: the length is {length}")))?)
}

pub(super) fn length(sequence: &Value) -> Fallible<usize> {
    match sequence {
        Value::Text(text) => Ok(text.len()),
        Value::List(items) => Ok(items.len()),
        _ => Err(Diagnostic::error(format!("expected a string or a list, found {}", sequence.kind())).into()),
    }
}

/// A list's item, or the code of a string's character.
pub(super) fn item(assembler: &Assembler, sequence: &Value, index: usize) -> Option<Value> {
    match sequence {
        Value::Text(text) => Some(assembler.character(*text.get(index)?)),
        Value::List(items) => items.get(index).cloned(),
        _ => None,
    }
}
