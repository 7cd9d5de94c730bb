//! Operators on values. Errors here have no place yet; the caller knows the expression.

use std::cmp::Ordering;

use rasterline_object::{ArithmeticError, BinaryOperator, UnaryOperator};
use rasterline_source::Diagnostic;

use crate::functions::{Body, Function};
use crate::{Assembler, Base, Fallible, Operation, Value, Width};

fn error<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Diagnostic::error(message).into())
}

/// For an operator that compares: whether it holds for each ordering.
fn comparison(operator: BinaryOperator) -> Option<fn(Ordering) -> bool> {
    Some(match operator {
        BinaryOperator::Equal => Ordering::is_eq,
        BinaryOperator::NotEqual => Ordering::is_ne,
        BinaryOperator::Less => Ordering::is_lt,
        BinaryOperator::LessOrEqual => Ordering::is_le,
        BinaryOperator::Greater => Ordering::is_gt,
        BinaryOperator::GreaterOrEqual => Ordering::is_ge,
        _ => return None,
    })
}

fn not_a_character(message: String) -> Box<Diagnostic> {
    Diagnostic::error(message).help("for a character's code, use single quotes").into()
}

/// The low 64 bits of a result that has more.
#[cold]
fn wrapped(operator: BinaryOperator, left: i64, right: i64) -> i64 {
    match operator {
        BinaryOperator::Add => left.wrapping_add(right),
        BinaryOperator::Subtract => left.wrapping_sub(right),
        BinaryOperator::Multiply => left.wrapping_mul(right),
        BinaryOperator::Divide => left.wrapping_div(right),
        _ => left.wrapping_shl(right as u32),
    }
}

/// A real that arithmetic gave, unless it is infinite or no number.
pub fn finite(value: f64) -> Fallible<Value> {
    if value.is_finite() { Ok(Value::Real(value)) } else { error("the result is too large, or is not a number") }
}

impl Assembler {
    /// Applies an operator or a function to as many operands as it takes.
    pub(crate) fn apply(&mut self, operation: Operation, operands: &[Value]) -> Fallible<Value> {
        match (operation, operands) {
            (Operation::Unary(operator), [operand]) => self.unary(operator, operand.clone()),
            (Operation::Binary(operator), [left, right]) => self.binary(operator, left.clone(), right.clone()),
            (Operation::Call(function), _) => self.call(function, operands),
            _ => error("this operator has the wrong number of operands"),
        }
    }

    #[inline]
    pub(crate) fn unary(&mut self, operator: UnaryOperator, operand: Value) -> Fallible<Value> {
        let (value, width): (i64, Width) = match operand {
            Value::Integer(value, width) => (value, width),
            Value::Real(value) if operator == UnaryOperator::Negate => return Ok(Value::Real(-value)),
            Value::Unknown => return Ok(Value::Unknown),
            Value::Relative(..) | Value::Deferred(_) => return self.defer(Operation::Unary(operator), vec![operand]),
            Value::Text(_) if !self.rules.operators_take_characters => {
                return Err(not_a_character("this operator cannot take a string".to_owned()));
            }
            _ => (self.to_integer(&operand)?, Width::Natural),
        };
        Ok(match operator {
            UnaryOperator::Negate | UnaryOperator::Complement => {
                Value::Integer(operator.apply(value), width.combined(Width::Natural))
            }
            UnaryOperator::Not => self.boolean(value == 0),
            _ => Value::Integer(operator.apply(value), width.narrowed()),
        })
    }

    #[inline]
    pub fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Fallible<Value> {
        let shifted = |base: Base, offset: i32, by: Option<i64>| {
            Some(Value::Relative(base, offset.checked_add(i32::try_from(by?).ok()?)?))
        };
        let folded: Option<Value> = match (operator, &left, &right) {
            (_, &Value::Integer(left, left_width), &Value::Integer(right, right_width)) => {
                return self.integer_binary(operator, left, right, left_width.combined(right_width));
            }
            (BinaryOperator::Add, &Value::Relative(base, offset), &Value::Integer(by, Width::Natural))
            | (BinaryOperator::Add, &Value::Integer(by, Width::Natural), &Value::Relative(base, offset)) => {
                shifted(base, offset, Some(by))
            }
            (BinaryOperator::Subtract, &Value::Relative(base, offset), &Value::Integer(by, Width::Natural)) => {
                shifted(base, offset, by.checked_neg())
            }
            _ => None,
        };
        folded.map_or_else(|| self.mixed_binary(operator, left, right), Ok)
    }

    #[inline]
    fn integer_binary(&self, operator: BinaryOperator, left: i64, right: i64, width: Width) -> Fallible<Value> {
        let is_shift: bool = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        match operator.apply(left, right) {
            _ if is_shift && self.rules.arithmetic_is_unchecked => {
                let shift = if operator == BinaryOperator::ShiftLeft { u64::unbounded_shl } else { u64::unbounded_shr };
                Ok(Value::Integer(shift(left as u64, u32::try_from(right).unwrap_or(u32::MAX)) as i64, width))
            }
            Ok(result) if comparison(operator).is_some() => {
                Ok(Value::Integer(result * self.rules.truth, width.narrowed()))
            }
            Ok(result) => Ok(Value::Integer(result, width)),
            Err(ArithmeticError::Overflow) if self.rules.numbers_wrap || self.rules.arithmetic_is_unchecked => {
                Ok(Value::Integer(wrapped(operator, left, right), width))
            }
            Err(cause) => error(cause.to_string()),
        }
    }

    fn mixed_binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Fallible<Value> {
        use BinaryOperator::{Add, Divide, Equal, Max, Min, Multiply, NotEqual, Remainder, Subtract};
        if (matches!(left, Value::Object(_)) || matches!(right, Value::Object(_)))
            && let Some(outcome) = self.operand_binary(operator, &left, &right)
        {
            return outcome;
        }
        if self.rules.addresses_cancel
            && matches!(operator, Add | Subtract)
            && !left.is_long()
            && !right.is_long()
            && let Some(value) =
                crate::values::linear::cancel(Operation::Binary(operator), &[left.clone(), right.clone()])
        {
            return Ok(value);
        }
        if comparison(operator).is_some() {
            self.spend(left.weight() + right.weight());
        }
        let is_character =
            |text: &[u8]| text.len() == 1 && self.rules.short_text_is_character && self.rules.operators_take_characters;
        match (&left, &right) {
            (Value::Unknown, _) | (_, Value::Unknown) => Ok(Value::Unknown),
            // Two places in one section are a known distance apart, wherever it goes.
            (&Value::Relative(base @ Base::Section(..), from), &Value::Relative(other, to))
                if base == other && (operator == Subtract || comparison(operator).is_some()) =>
            {
                self.integer_binary(operator, from.into(), to.into(), Width::Natural)
            }
            _ if !left.is_settled() || !right.is_settled() => {
                self.defer(Operation::Binary(operator), vec![left, right])
            }
            (Value::Text(_), Value::Text(_)) | (Value::List(_), Value::List(_)) if operator == Add => {
                self.join(left, right)
            }
            (Value::List(_), Value::List(_)) if !left.is_complete() || !right.is_complete() => {
                self.wait_for_next_pass()
            }
            (Value::List(_), Value::List(_)) if matches!(operator, Equal | NotEqual) => {
                Ok(self.boolean(left.amounts_to(&right) == (operator == Equal)))
            }
            (Value::Text(first), Value::Text(second)) if comparison(operator).is_some() => {
                Ok(self.boolean(comparison(operator).is_some_and(|holds| holds(first.cmp(second)))))
            }
            (Value::Text(text), _) if is_character(text) => self.binary(operator, self.character(text[0]), right),
            (_, Value::Text(text)) if is_character(text) => self.binary(operator, left, self.character(text[0])),
            _ => {
                let (Some(first), Some(second)) = (left.as_real(), right.as_real()) else {
                    let message: String = format!("this operator cannot take {} and {}", left.kind(), right.kind());
                    let is_short_text = |value: &Value| matches!(value, Value::Text(text) if text.len() == 1);
                    let has_character: bool =
                        self.rules.short_text_is_character && [left, right].iter().any(is_short_text);
                    return if has_character { Err(not_a_character(message)) } else { error(message) };
                };
                match (operator, comparison(operator)) {
                    (_, Some(holds)) => Ok(self.boolean(first.partial_cmp(&second).is_some_and(holds))),
                    (Add, _) => finite(first + second),
                    (Subtract, _) => finite(first - second),
                    (Multiply, _) => finite(first * second),
                    (Divide, _) if second == 0.0 => error("division by zero"),
                    (Divide, _) => finite(first / second),
                    // A dialect in which reals serve as integers takes the remainder of their whole parts.
                    (Remainder, _) if !self.rules.reals_truncate => {
                        if second == 0.0 {
                            error("division by zero")
                        } else {
                            finite(first % second)
                        }
                    }
                    (Min, _) => Ok(Value::Real(first.min(second))),
                    (Max, _) => Ok(Value::Real(first.max(second))),
                    _ => {
                        self.integer_binary(operator, self.to_integer(&left)?, self.to_integer(&right)?, Width::Natural)
                    }
                }
            }
        }
    }

    #[inline]
    pub(crate) fn call(&mut self, function: &'static Function, arguments: &[Value]) -> Fallible<Value> {
        match function.body {
            Body::Lenient(body) => body(self, arguments),
            _ => self.call_strict(function, arguments),
        }
    }

    fn call_strict(&mut self, function: &'static Function, arguments: &[Value]) -> Fallible<Value> {
        if arguments.iter().all(Value::is_settled) {
            return match function.body {
                Body::Pure(body) => body(arguments),
                Body::Real(body) => finite(body(crate::functions::real(&arguments[0])?)),
                Body::Stateful(body) | Body::Lenient(body) => body(self, arguments),
            };
        }
        let looks_ahead: bool = arguments.iter().any(Value::looks_ahead);
        match function.body {
            _ if arguments.contains(&Value::Unknown) => Ok(Value::Unknown),
            Body::Pure(_) | Body::Real(_) if looks_ahead => self.defer(Operation::Call(function), arguments.to_vec()),
            _ if looks_ahead => self.wait_for_next_pass(),
            _ => Err(crate::values::evaluate::only_the_linker_knows(&format!("`{}`", function.name)).into()),
        }
    }

    /// The dialect's true or false.
    pub fn boolean(&self, holds: bool) -> Value {
        Value::integer(if holds { self.rules.truth } else { 0 })
    }

    /// A character's code in the current encoding.
    pub fn character(&self, byte: u8) -> Value {
        Value::integer(self.encoding.encode(byte).into())
    }

    /// A settled value as an integer, as far as the rules allow.
    pub fn to_integer(&self, value: &Value) -> Fallible<i64> {
        match value {
            Value::Integer(value, _) => Ok(*value),
            Value::Real(real) if self.rules.reals_truncate => crate::functions::whole(*real),
            Value::Real(real) => Err(Diagnostic::error(format!("expected an integer, found the real number {real:?}"))
                .help("write `round(…)` around it, or `floor(…)` or `ceil(…)`")
                .into()),
            Value::Text(text) if text.len() == 1 && self.rules.short_text_is_character => {
                Ok(self.encoding.encode(text[0]).into())
            }
            _ => error(format!("expected a number, found {}", value.kind())),
        }
    }
}
