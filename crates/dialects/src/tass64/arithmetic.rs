//! Operators on numbers: integers of any size, bit strings and reals.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rasterline_asm::functions::finite;
use rasterline_asm::{Assembler, Fallible, Value, limits};

use super::numbers::{as_bits, big, integer, real, significant_bits, small};
use super::object::{Bits, Object, bit_string, boolean, error, object, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

use Arithmetic::*;

/// Bitwise operators take a real for a number with this many steps between two integers.
pub(super) const FIXED_POINT: f64 = 4_294_967_296.0;

/// Checks the length of a number that is about to be made, and counts the work.
pub(super) fn allow_bits(assembler: &mut Assembler, bits: usize) -> Fallible {
    if bits > limits::SEQUENCE_LENGTH {
        return error(format!("this would be longer than the limit of {} bits", limits::SEQUENCE_LENGTH));
    }
    assembler.spend(bits / 32);
    Ok(())
}

pub(super) fn is_real(value: &Value) -> bool {
    matches!(value, Value::Real(_))
}

/// Reals count as equal if they differ only by rounding.
pub(super) fn compare(assembler: &mut Assembler, left: &Value, right: &Value) -> Fallible<Ordering> {
    if let Some((left, right)) = small(left).zip(small(right)) {
        return Ok(left.cmp(&right));
    }
    if !is_real(left) && !is_real(right) {
        return Ok(big(assembler, left)?.cmp(&big(assembler, right)?));
    }
    let (left, right) = (real(assembler, left)?, real(assembler, right)?);
    let is_close: bool = (left - right).abs() <= left.abs().max(right.abs()) * 5e-10;
    Ok(if is_close { Ordering::Equal } else { left.total_cmp(&right) })
}

pub(super) fn calculate(
    assembler: &mut Assembler,
    operator: Arithmetic,
    left: &Value,
    right: &Value,
) -> Fallible<Value> {
    let keeps_bits: bool = matches!(operator, And | Or | Xor | ShiftLeft | ShiftRight) && left.as_integer().is_none();
    if !keeps_bits && let Some(result) = small(left).zip(small(right)).and_then(|both| of_small(operator, both)) {
        return Ok(Value::integer(result));
    }
    if is_real(left) || is_real(right) {
        return of_reals(operator, real(assembler, left)?, real(assembler, right)?);
    }
    if keeps_bits && let Some(bits) = as_bits(assembler, left)? {
        if let ShiftLeft | ShiftRight = operator {
            let distance: i64 = distance(assembler, operator, right)?;
            let length: usize = bits.length.saturating_add_signed(distance as isize);
            return Ok(bit_string(shifted(assembler, bits.value, distance, length)?, length));
        }
        if let Some(other) = as_bits(assembler, right)? {
            let result: Bits = of_bits(operator, bits, other);
            let is_bytes =
                |value: &Value| matches!((value, object(value)), (Value::Text(_), _) | (_, Some(Object::Bytes(_))));
            return Ok(match (object(left), object(right)) {
                (Some(Object::Bool(_)), Some(Object::Bool(_))) => boolean(!result.value.is_zero()),
                _ if is_bytes(left) && is_bytes(right) => Object::Bytes(result.to_bytes()).into(),
                _ => Object::Bits(result).into(),
            });
        }
    }
    of_integers(assembler, operator, left, right)
}

/// `None` where the result needs more care.
#[inline(always)]
pub(super) fn of_small(operator: Arithmetic, (left, right): (i64, i64)) -> Option<i64> {
    match operator {
        Add => left.checked_add(right),
        Subtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide if right > 0 => Some(left.div_euclid(right)),
        Remainder if right > 0 => Some(left.rem_euclid(right)),
        And => Some(left & right),
        Or => Some(left | right),
        Xor => Some(left ^ right),
        ShiftLeft if (0..63).contains(&right) => left.checked_mul(1 << right),
        ShiftRight if (0..63).contains(&right) => Some(left >> right),
        _ => None,
    }
}

/// How far a shift goes to the left.
fn distance(assembler: &mut Assembler, operator: Arithmetic, count: &Value) -> Fallible<i64> {
    let count: i64 = integer(assembler, count)?.clamp(i32::MIN.into(), i32::MAX.into());
    Ok(if operator == ShiftLeft { count } else { -count })
}

fn shifted(assembler: &mut Assembler, value: BigInt, distance: i64, length: usize) -> Fallible<BigInt> {
    allow_bits(assembler, length)?;
    Ok(if distance >= 0 { value << distance } else { value >> -distance })
}

/// The result is as long as it has to be, given the bits with which each operand goes on.
fn of_bits(operator: Arithmetic, left: Bits, right: Bits) -> Bits {
    let decides = |bits: &&Bits| operator != Xor && bits.value.is_negative() == (operator == Or);
    let shortest: Option<usize> = [&left, &right].into_iter().filter(decides).map(|bits| bits.length).min();
    let length: usize = shortest.unwrap_or(left.length.max(right.length));
    let value: BigInt = match operator {
        And => left.value & right.value,
        Or => left.value | right.value,
        _ => left.value ^ right.value,
    };
    Bits { value, length }
}

fn of_integers(assembler: &mut Assembler, operator: Arithmetic, first: &Value, second: &Value) -> Fallible<Value> {
    let (left, right) = (big(assembler, first)?, big(assembler, second)?);
    let (left_bits, right_bits) = (significant_bits(&left), significant_bits(&right));
    allow_bits(assembler, if operator == Multiply { left_bits + right_bits } else { left_bits.max(right_bits) })?;
    assembler.spend((left_bits / 256) * (right_bits / 256));
    assembler.go_on()?;
    Ok(whole(match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide | Remainder if right.is_zero() => return error("division by zero"),
        Divide | Remainder => {
            // The quotient is rounded down, so the remainder has the divisor's sign.
            let mut remainder: BigInt = &left % &right;
            if !remainder.is_zero() && remainder.is_negative() != right.is_negative() {
                remainder += &right;
            }
            if operator == Remainder { remainder } else { (left - remainder) / right }
        }
        Power if right.is_negative() => return of_reals(Power, real(assembler, first)?, real(assembler, second)?),
        Power => {
            let exponent: u32 = right.to_u32().unwrap_or(u32::MAX - u32::from(!right.bit(0)));
            let bits: usize =
                (left.bits() as usize).saturating_mul(if left.bits() > 1 { exponent as usize } else { 1 });
            allow_bits(assembler, bits)?;
            assembler.spend((bits / 256).pow(2));
            left.pow(exponent)
        }
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft | ShiftRight => {
            let distance: i64 = distance(assembler, operator, second)?;
            shifted(assembler, left, distance, left_bits.saturating_add_signed(distance as isize))?
        }
    }))
}

fn of_reals(operator: Arithmetic, left: f64, right: f64) -> Fallible<Value> {
    let fixed = |real: f64| BigInt::from_f64((real * FIXED_POINT).floor()).unwrap_or_default();
    let unfixed = |number: BigInt| number.to_f64().unwrap_or(f64::INFINITY) / FIXED_POINT;
    finite(match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide | Remainder if right == 0.0 => return error("division by zero"),
        Divide => left / right,
        Remainder => match left % right {
            remainder if remainder != 0.0 && (remainder < 0.0) != (right < 0.0) => remainder + right,
            remainder => remainder,
        },
        Power => left.powf(right),
        And => unfixed(fixed(left) & fixed(right)),
        Or => unfixed(fixed(left) | fixed(right)),
        Xor => unfixed(fixed(left) ^ fixed(right)),
        ShiftLeft => left * right.exp2(),
        ShiftRight => left * (-right).exp2(),
    })
}
