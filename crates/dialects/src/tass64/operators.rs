//! What each operator does with each type. Numbers are left to `arithmetic`.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, ScopeId, Value};
use rasterline_object::BinaryOperator;
use rasterline_source::Span;

use super::arithmetic::{Arithmetic, FIXED_POINT, allow_bits, calculate, compare, of_small};
use super::names::{members_of, read_in};
use super::numbers::{
    address_of, as_bits, as_bytes, big, count, integer, is_number, ones, significant_bits, small, truth,
};
use super::object::{
    Bits, Bytes, Code, Modes, Object, bit_string, boolean, byte_of_bits, error, expected, is_unknown, items, object,
    string, whole,
};
use super::sequences::{broadcast, dictionary, elements, iterate, like};
use super::show::decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Number(Arithmetic),
    /// Whether it holds for less, for equal and for greater.
    Compare([bool; 3]),
    Order,
    /// The operand that is this much of the other, or else the right one.
    Pick(Ordering),
    Identical(bool),
    Contains(bool),
    Join,
    Repeat,
    And,
    Or,
    Xor,
}

pub(super) const EQUAL: Binary = Binary::Compare([false, true, false]);
pub(super) const UNEQUAL: Binary = Binary::Compare([true, false, true]);

fn mismatch<T>(left: &Value, right: &Value) -> Fallible<T> {
    error(format!("this operator cannot take {} and {}", left.kind(), right.kind()))
}

/// It is inlined so that each operator of the grammar has its own code for two bare numbers.
#[inline(always)]
pub(super) fn binary(assembler: &mut Assembler, operator: Binary, left: &Value, right: &Value) -> Fallible<Value> {
    let is_bare = |value: &Value| matches!(value, Value::Integer(..) | Value::Real(_));
    if let (Binary::Number(operator), Some(both)) = (operator, left.as_integer().zip(right.as_integer()))
        && let Some(result) = of_small(operator, both)
    {
        return Ok(Value::integer(result));
    }
    match operator {
        Binary::Number(operator) if is_bare(left) && is_bare(right) => calculate(assembler, operator, left, right),
        Binary::Compare(holds) if is_bare(left) && is_bare(right) => {
            compare(assembler, left, right).map(|order| boolean(holds[(order as i8 + 1) as usize]))
        }
        _ => of_any(assembler, operator, left, right),
    }
}

fn of_any(assembler: &mut Assembler, operator: Binary, left: &Value, right: &Value) -> Fallible<Value> {
    let is_single = |value: &Value, object: Option<&Object>| match object {
        Some(object) => matches!(object, Object::Bits(_) | Object::Bool(_) | Object::Code(_)),
        None => matches!(value, Value::Integer(..) | Value::Real(_)),
    };
    match (operator, object(left), object(right)) {
        (Binary::Number(_) | Binary::Compare(_), first, second)
            if is_single(left, first) && is_single(right, second) =>
        {
            scalar(assembler, operator, left, right)
        }
        (_, Some(Object::Fold), _) => fold(assembler, operator, right, false),
        (_, _, Some(Object::Fold)) => fold(assembler, operator, left, true),
        (Binary::Identical(_) | Binary::Contains(_) | Binary::Join | Binary::Repeat, ..)
            if is_unknown(left) || is_unknown(right) =>
        {
            Ok(Value::Unknown)
        }
        (Binary::Identical(wanted), ..) => {
            assembler.spend(elements(left).map_or(0, <[Value]>::len));
            Ok(boolean((left == right) == wanted))
        }
        (Binary::Contains(true), ..) => contains(assembler, left, right),
        (Binary::Contains(false), ..) => {
            contains(assembler, left, right).and_then(|found| unary(assembler, Unary::Not, &found))
        }
        (Binary::Repeat, ..) => repeat(assembler, left, right),
        (Binary::Join, ..) if items(left).is_some() && items(right).is_some() => append(assembler, left.clone(), right),
        _ => broadcast(assembler, &[left, right], &|assembler, both| scalar(assembler, operator, both[0], both[1])),
    }
}

/// Joins two lists or tuples, in place if nothing else holds the first.
pub(super) fn append(assembler: &mut Assembler, left: Value, right: &Value) -> Fallible<Value> {
    let list = |value: &Value| if let Some(Object::Tuple(list)) = object(value) { list.clone() } else { value.clone() };
    let (is_tuple, first): (bool, Value) = (object(&left).is_some(), list(&left));
    drop(left);
    let joined: Value = assembler.binary(BinaryOperator::Add, first, list(right))?;
    Ok(if is_tuple { Object::Tuple(joined).into() } else { joined })
}

fn fold(assembler: &mut Assembler, operator: Binary, list: &Value, is_from_right: bool) -> Fallible<Value> {
    let Some(all) = items(list) else {
        return if is_unknown(list) { Ok(Value::Unknown) } else { expected("a list", list) };
    };
    let mut all: Vec<&Value> = all.iter().collect();
    if is_from_right {
        all.reverse();
    }
    let Some((&first, rest)) = all.split_first() else { return error("an empty list cannot be folded") };
    rest.iter().try_fold(first.clone(), |result, item| {
        assembler.spend(1);
        assembler.go_on()?;
        match object(item) {
            Some(Object::Fold) => error("`...` cannot be an item here"),
            _ if is_from_right => binary(assembler, operator, item, &result),
            _ => binary(assembler, operator, &result, item),
        }
    })
}

/// A value without its addressing mode, and that mode. `None` if it has none.
pub(super) fn split_modes(value: &Value) -> Option<(Modes, Value)> {
    match object(value)? {
        Object::Address(modes, inner) => Some((*modes, inner.clone())),
        Object::Code(code) if !code.modes.is_plain() => {
            Some((code.modes, Object::Code(Code { modes: Modes::default(), ..code.clone() }).into()))
        }
        _ => None,
    }
}

/// Adds the mark of an addressing mode.
pub(super) fn marked(assembler: &mut Assembler, value: &Value, mark: u8) -> Fallible<Value> {
    if items(value).is_some() {
        return broadcast(assembler, &[value], &|assembler, item| marked(assembler, item[0], mark));
    }
    // Even while its value is unknown, an operand's mode tells the size of its instruction.
    let (modes, inner): (Modes, Value) = split_modes(value).unwrap_or_else(|| (Modes::default(), value.clone()));
    if elements(&inner).is_some() || matches!(object(&inner), Some(Object::Pair(_))) {
        return expected("an address", &inner);
    }
    Ok(Object::Address(modes.with(mark)?, inner).into())
}

fn scalar(assembler: &mut Assembler, operator: Binary, left: &Value, right: &Value) -> Fallible<Value> {
    match (operator, object(left), object(right)) {
        _ if is_unknown(left) || is_unknown(right) => Ok(Value::Unknown),
        (Binary::And | Binary::Or, ..) => {
            Ok(if truth(assembler, left)? == (operator == Binary::Or) { left } else { right }.clone())
        }
        (Binary::Xor, ..) => Ok(match (truth(assembler, left)?, truth(assembler, right)?) {
            (true, false) => left.clone(),
            (false, true) => right.clone(),
            _ => boolean(false),
        }),
        (Binary::Number(Arithmetic::Add | Arithmetic::Subtract), Some(Object::Code(code)), other)
            if is_offset(right, other) =>
        {
            displaced(assembler, code, right, operator == Binary::Number(Arithmetic::Subtract))
        }
        (Binary::Number(Arithmetic::Add), other, Some(Object::Code(code))) if is_offset(left, other) => {
            displaced(assembler, code, left, false)
        }
        (Binary::Number(_), Some(Object::Gap), _) | (Binary::Number(_), _, Some(Object::Gap)) => Ok(Object::Gap.into()),
        (Binary::Number(arithmetic), ..) => match (split_modes(left), split_modes(right)) {
            (None, None) if is_number(left) && is_number(right) => calculate(assembler, arithmetic, left, right),
            (None, None) => mismatch(left, right),
            _ => of_addresses(assembler, arithmetic, left, right),
        },
        (Binary::Join, ..) => join(assembler, left, right),
        _ => Ok(match (operator, order(assembler, left, right)?) {
            (Binary::Compare(holds), Some(order)) => boolean(holds[(order as i8 + 1) as usize]),
            (EQUAL | UNEQUAL, None) => boolean((left == right) == (operator == EQUAL)),
            (Binary::Pick(wanted), Some(order)) => if order == wanted { left } else { right }.clone(),
            (_, Some(order)) => Value::integer(order as i64),
            (_, None) => return mismatch(left, right),
        }),
    }
}

fn is_offset(value: &Value, object: Option<&Object>) -> bool {
    is_number(value) && !matches!(object, Some(Object::Code(_) | Object::Address(..)))
}

/// A label with something added is still that label, with its members and its size.
fn displaced(assembler: &mut Assembler, code: &Code, by: &Value, is_down: bool) -> Fallible<Value> {
    let by: i64 = integer(assembler, by)?;
    let offset: Option<i64> = if is_down { code.offset.checked_sub(by) } else { code.offset.checked_add(by) };
    match offset.filter(|offset| offset.unsigned_abs() <= u32::MAX.into()) {
        Some(offset) => Ok(Object::Code(Code { offset, ..code.clone() }).into()),
        None => error("this is too far from its label"),
    }
}

/// An operator works on the value inside an addressing mode. The distance between two of one mode is a plain number.
fn of_addresses(assembler: &mut Assembler, operator: Arithmetic, left: &Value, right: &Value) -> Fallible<Value> {
    let (first, second) = (split_modes(left), split_modes(right));
    let inner =
        |split: &Option<(Modes, Value)>, whole: &Value| split.as_ref().map_or(whole, |(_, inner)| inner).clone();
    let result: Value = scalar(assembler, Binary::Number(operator), &inner(&first, left), &inner(&second, right))?;
    let modes: Modes = match (first, second) {
        (Some((modes, _)), Some((other, _))) if modes == other && operator == Arithmetic::Subtract => {
            return Ok(result);
        }
        (Some((modes, _)), Some((other, _))) => {
            other.marks().iter().try_fold(modes, |modes, &mark| modes.with(mark))?
        }
        (Some((modes, _)), None) | (None, Some((modes, _))) => modes,
        (None, None) => return Ok(result),
    };
    let stays_address: bool = !modes.is_plain() || matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
    Ok(if stays_address { Object::Address(modes, result).into() } else { result })
}

/// `None` if there is no order between the two.
pub(super) fn order(assembler: &mut Assembler, left: &Value, right: &Value) -> Fallible<Option<Ordering>> {
    let is_text = |value: &Value| matches!((value, object(value)), (Value::Text(_), _) | (_, Some(Object::Bytes(_))));
    Ok(match (left, right, object(left), object(right)) {
        (Value::Text(left), Value::Text(right), ..) => {
            assembler.spend(left.len() / 256);
            Some(left.cmp(right))
        }
        _ if is_text(left) && is_text(right) => {
            let both: Option<(Bytes, Bytes)> = as_bytes(assembler, left)?.zip(as_bytes(assembler, right)?);
            both.map(|(left, right)| (!left.is_negative, left.data).cmp(&(!right.is_negative, right.data)))
        }
        _ if is_number(left) && is_number(right) => Some(compare(assembler, left, right)?),
        (.., Some(Object::Symbol(left)), Some(Object::Symbol(right))) => {
            Some(assembler.names().bytes(*left).cmp(assembler.names().bytes(*right)))
        }
        _ => match split_modes(left).zip(split_modes(right)) {
            Some(((modes, left), (other, right))) if modes == other => order(assembler, &left, &right)?,
            _ => None,
        },
    })
}

fn join(assembler: &mut Assembler, left: &Value, right: &Value) -> Fallible<Value> {
    if let (Value::Text(_), Value::Text(_)) = (left, right) {
        return assembler.binary(BinaryOperator::Add, left.clone(), right.clone());
    }
    if let (Some(Object::Dict(first)), Some(Object::Dict(second))) = (object(left), object(right)) {
        let entries: Vec<Value> = [left, right].map(|dict| elements(dict).unwrap_or_default()).concat();
        return dictionary(assembler, &entries, second.default_value().or(first.default_value()).cloned());
    }
    if let Some((mut first, second)) = as_bytes(assembler, left)?.zip(as_bytes(assembler, right)?) {
        assembler.allow_sequence(first.data.len() + second.data.len(), 0)?;
        assembler.spend((first.data.len() + second.data.len()) / 16);
        first.data.extend(second.data);
        return Ok(Object::Bytes(Bytes { is_negative: second.is_negative && first.is_negative, ..first }).into());
    }
    let Some((high, low)) = as_bits(assembler, left)?.zip(as_bits(assembler, right)?) else {
        return mismatch(left, right);
    };
    allow_bits(assembler, high.length + low.length)?;
    Ok(bit_string(high.value << low.length | low.value & ones(low.length), high.length + low.length))
}

fn repeat(assembler: &mut Assembler, value: &Value, times: &Value) -> Fallible<Value> {
    let times: usize = count(assembler, times)?;
    let mut allow = |length: usize, size: usize| assembler.allow_sequence(length.saturating_mul(times), size);
    match (value, items(value), object(value)) {
        (Value::Text(text), ..) => allow(text.len(), 1).map(|()| Value::text(text.repeat(times))),
        (_, Some(all), _) => {
            allow(all.len(), 0)?;
            like(assembler, value, all.iter().cycle().take(all.len() * times).cloned().collect())
        }
        (.., Some(Object::Bytes(bytes))) => allow(bytes.data.len(), 1)
            .map(|()| Object::Bytes(Bytes { data: bytes.data.repeat(times), ..*bytes }).into()),
        (.., Some(Object::Bits(Bits { length: 0, .. }))) => Ok(value.clone()),
        (.., Some(Object::Bits(Bits { value, length }))) => {
            allow(*length, 1)?;
            let total: usize = length * times;
            let mut all: BigInt = value & ones(*length);
            let mut done: usize = *length;
            while done < total {
                (all, done) = (&all << done | all, 2 * done);
            }
            Ok(bit_string(value >> *length << total | all & ones(total), total))
        }
        _ => expected("a string or a list to repeat", value),
    }
}

fn contains(assembler: &mut Assembler, part: &Value, whole: &Value) -> Fallible<Value> {
    if let Some((part, whole)) = string(part).zip(string(whole)) {
        assembler.spend(whole.len() / 64);
        return Ok(boolean(whole.contains(part)));
    }
    match (object(part), object(whole)) {
        (_, Some(Object::Dict(dict))) => Ok(boolean(dict.has(assembler, part))),
        (_, Some(Object::Bytes(bytes))) => {
            let Some(wanted) = as_bytes(assembler, part)? else { return mismatch(part, whole) };
            assembler.spend(bytes.data.len() / 64);
            Ok(boolean(memchr::memmem::find(&bytes.data, &wanted.data).is_some()))
        }
        (Some(Object::Symbol(name)), _) if items(whole).is_none() => {
            let scope: ScopeId = members_of(assembler, whole)?;
            let found = assembler.find_symbol_in(scope, Reference { name: *name, lookup: Lookup::Current });
            Ok(boolean(found.is_some()))
        }
        (_, other) if items(whole).is_some() || matches!(other, Some(Object::Code(_))) => {
            let Some(all) = iterate(assembler, whole)? else { return Ok(Value::Unknown) };
            // An item that is a list compares item by item, and then the last comparison is the result.
            let mut last: Value = boolean(false);
            for item in &all {
                last = binary(assembler, EQUAL, part, item)?;
                if is_unknown(&last) || object(&last) == Some(&Object::Bool(true)) {
                    break;
                }
                assembler.go_on()?;
            }
            Ok(last)
        }
        _ => mismatch(part, whole),
    }
}

/// `value.name`, where either may be a list.
pub(super) fn member_of(assembler: &mut Assembler, value: &Value, names: &Value, span: Span) -> Fallible<Value> {
    broadcast(assembler, &[value, names], &|assembler, both| match (object(both[0]), object(both[1])) {
        (Some(Object::Dict(dict)), Some(Object::Symbol(_))) => dict.get(assembler, both[1]),
        (_, Some(&Object::Symbol(name))) => {
            let scope: ScopeId = members_of(assembler, both[0])?;
            Ok(read_in(assembler, scope, Reference { name, lookup: Lookup::Current }, span))
        }
        _ => expected("a member's name", both[1]),
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Plus,
    Invert,
    Not,
    /// So many bits, from this one up.
    Part {
        from: u8,
        length: u8,
    },
    SwappedWord,
    Decimal,
}

pub(super) fn unary(assembler: &mut Assembler, operator: Unary, operand: &Value) -> Fallible<Value> {
    if let (Unary::Part { from, length: 8 }, Some(number)) = (operator, small(operand)) {
        return Ok(byte_of_bits((number >> from) as u8));
    }
    if items(operand).is_some() {
        return broadcast(assembler, &[operand], &|assembler, item| unary(assembler, operator, item[0]));
    }
    if let Some((modes, inner)) = split_modes(operand) {
        let result: Value = unary(assembler, operator, &inner)?;
        return Ok(if modes.is_plain() { result } else { Object::Address(modes, result).into() });
    }
    let low_bits = |assembler: &mut Assembler| match small(operand) {
        Some(number) => Ok(number),
        None => big(assembler, operand).map(|number| (number & ones(32)).to_i64().unwrap_or(0)),
    };
    Ok(match (operator, operand, object(operand)) {
        (_, Value::Unknown, _) => Value::Unknown,
        (Unary::Not, ..) => boolean(!truth(assembler, operand)?),
        (.., Some(Object::Gap)) => operand.clone(),
        (Unary::Part { from, length }, ..) => {
            bit_string(low_bits(assembler)? >> from & ((1 << length) - 1), length.into())
        }
        (Unary::SwappedWord, ..) => bit_string((low_bits(assembler)? as u16).swap_bytes(), 16),
        (Unary::Decimal, ..) => {
            let number: BigInt = big(assembler, operand)?;
            Value::text(decimal(assembler, &number))
        }
        (Unary::Negate, Value::Real(real), _) => Value::Real(-real),
        (Unary::Invert, Value::Real(real), _) => Value::Real(-real - 1.0 / FIXED_POINT),
        (_, Value::Real(_), _) => operand.clone(),
        (.., Some(Object::Code(code))) => return unary(assembler, operator, &address_of(code)),
        (.., other) => {
            let number: BigInt = big(assembler, operand)?;
            let value: BigInt = match operator {
                Unary::Negate => -number,
                Unary::Invert => !number,
                _ => number,
            };
            match as_bits(assembler, operand)?.filter(|bits| significant_bits(&value) <= bits.length) {
                Some(bits) if matches!(other, None | Some(Object::Bytes(_))) => {
                    Object::Bytes(Bits { value, ..bits }.to_bytes()).into()
                }
                Some(bits) => bit_string(value, bits.length),
                None => whole(value),
            }
        }
    })
}
