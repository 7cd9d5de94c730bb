//! The names that mean something where no symbol has them: functions, types, registers and a few constants.

use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, Zero};
use rasterline_asm::functions::finite;
use rasterline_asm::syntax::Keywords;
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_source::{Name, Span};

use super::arithmetic::{Arithmetic, allow_bits, calculate};
use super::format::format;
use super::names::{members_of, name_of_text};
use super::numbers::{as_bits, as_bytes, big, count, fitted, integer, ones, real, significant_bits, truth};
use super::object::{
    Bits, Modes, Object, boolean, byte_string, error, expected, is_unknown, items, object, string, type_name, whole,
};
use super::operators::{order, split_modes};
use super::random;
use super::sequences::{broadcast, dictionary, elements, extent_of, iterate, length, like, pair, size_of_code, tuple};
use super::show::{plain_text, representation};
use super::state::state;

type Real = fn(f64) -> f64;

#[derive(Clone, Copy)]
enum Builtin {
    OfReal(Real),
    /// It leaves an integer as it is.
    Rounding(Real),
    /// A way to store a number, with its size in bytes, which is negative if it is signed.
    Field(i8),
    /// With the least and the most arguments.
    Function(usize, usize),
    /// With the most arguments.
    Type(usize),
    Register,
    Constant(fn() -> Value),
}

#[rustfmt::skip]
static BUILTINS: Keywords<Builtin> = {
    use Builtin::*;
    use std::f64::consts::PI;
    Keywords::new(&[
        ("sqrt", OfReal(f64::sqrt)), ("cbrt", OfReal(f64::cbrt)), ("log10", OfReal(f64::log10)),
        ("exp", OfReal(f64::exp)), ("frac", OfReal(f64::fract)),
        ("sin", OfReal(f64::sin)), ("asin", OfReal(f64::asin)), ("sinh", OfReal(f64::sinh)),
        ("cos", OfReal(f64::cos)), ("acos", OfReal(f64::acos)), ("cosh", OfReal(f64::cosh)),
        ("tan", OfReal(f64::tan)), ("atan", OfReal(f64::atan)), ("tanh", OfReal(f64::tanh)),
        ("rad", OfReal(|degrees| degrees * PI / 180.0)), ("deg", OfReal(|radians| radians * 180.0 / PI)),
        ("floor", Rounding(f64::floor)), ("round", Rounding(f64::round)), ("ceil", Rounding(f64::ceil)),
        ("trunc", Rounding(f64::trunc)),
        ("byte", Field(1)), ("char", Field(-1)), ("word", Field(2)), ("sint", Field(-2)), ("addr", Field(2)),
        ("rta", Field(2)), ("long", Field(3)), ("lint", Field(-3)), ("dword", Field(4)), ("dint", Field(-4)),
        ("abs", Function(1, 1)), ("sign", Function(1, 1)), ("log", Function(1, 2)), ("pow", Function(2, 2)),
        ("atan2", Function(2, 2)), ("hypot", Function(0, usize::MAX)), ("all", Function(1, 1)),
        ("any", Function(1, 1)), ("binary", Function(1, 3)), ("format", Function(1, usize::MAX)),
        ("len", Function(1, 1)), ("random", Function(0, 3)), ("range", Function(1, 3)), ("repr", Function(1, 1)),
        ("size", Function(1, 1)), ("sort", Function(1, 1)),
        ("address", Type(1)), ("bits", Type(2)), ("bool", Type(1)), ("bytes", Type(2)), ("code", Type(1)),
        ("dict", Type(2)), ("float", Type(1)), ("gap", Type(1)), ("int", Type(1)), ("list", Type(1)),
        ("namespace", Type(1)), ("register", Type(1)), ("str", Type(1)), ("symbol", Type(1)), ("tuple", Type(1)),
        ("type", Type(1)),
        ("a", Register), ("x", Register), ("y", Register), ("s", Register), ("p", Register), ("z", Register),
        ("true", Constant(|| boolean(true))), ("false", Constant(|| boolean(false))),
        ("pi", Constant(|| Value::Real(PI))),
    ])
};

/// The way to store a number that `word` names, and its size.
pub(super) fn field(word: &[u8]) -> Option<(&'static str, i8)> {
    if let &(name, Builtin::Field(size)) = BUILTINS.entry(word)? { Some((name, size)) } else { None }
}

pub(super) fn fields() -> impl Iterator<Item = &'static str> {
    BUILTINS.words().filter(|word| field(word.as_bytes()).is_some())
}

pub(super) fn builtin(assembler: &mut Assembler, name: Name) -> Option<Value> {
    if let Some(known) = state(assembler).builtins.get(&name) {
        return Some(known.clone());
    }
    let written: &[u8] = assembler.names().bytes(name);
    let &(word, builtin): &(&str, Builtin) = BUILTINS.entry(written)?;
    if written.iter().any(u8::is_ascii_uppercase) && state(assembler).settings.is_case_sensitive {
        return None;
    }
    Some(match builtin {
        Builtin::Register if word == "z" && !assembler.cpu().is_cmos() => return None,
        Builtin::Register => Object::Register(word.as_bytes()[0]).into(),
        Builtin::Constant(value) => value(),
        Builtin::Type(_) => Object::Type(word).into(),
        _ => state(assembler).builtins.entry(name).or_insert(Object::Builtin(word).into()).clone(),
    })
}

#[inline]
pub(super) fn check_count(given: usize, least: usize, most: usize) -> Fallible {
    let (bound, wanted): (&str, usize) = match given {
        _ if (least..=most).contains(&given) => return Ok(()),
        _ if least == most => ("", least),
        _ if given < least => ("at least ", least),
        _ => ("at most ", most),
    };
    error(format!("this takes {bound}{wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" }))
}

/// Gives `take` the bytes that the directive or function `name` makes of a number.
#[inline]
pub(super) fn stored<T>(
    assembler: &mut Assembler,
    (name, size): (&str, i8),
    value: &Value,
    take: impl FnOnce(&[u8]) -> T,
) -> Fallible<T> {
    let number: i64 =
        fitted(assembler, value, 8 * u32::from(size.unsigned_abs()), size < 0)? - i64::from(name == "rta");
    Ok(take(&number.to_le_bytes()[..size.unsigned_abs().into()]))
}

/// Calls the built-in function or type `name`. Most go through a list item by item.
pub(super) fn call(assembler: &mut Assembler, name: &'static str, arguments: &[&Value], span: Span) -> Fallible<Value> {
    let builtin: Builtin = BUILTINS.get(name.as_bytes()).copied().unwrap_or(Builtin::Type(1));
    let (least, most): (usize, usize) = match builtin {
        Builtin::Function(least, most) => (least, most),
        Builtin::Type(most) => (1, most),
        _ => (1, 1),
    };
    check_count(arguments.len(), least, most)?;
    if arguments.iter().copied().any(is_unknown) {
        return Ok(Value::Unknown);
    }
    match (name, arguments) {
        (_, [Value::Real(_) | Value::Integer(..)]) if matches!(builtin, Builtin::OfReal(_) | Builtin::Rounding(_)) => {
            scalar(assembler, (name, builtin), arguments, span)
        }
        ("len", [value]) => Ok(Value::integer(length(assembler, value)? as i64)),
        ("type", [value]) => Ok(Object::Type(type_name(value)).into()),
        ("all" | "any", [value]) => Ok(quantify(assembler, value, name == "all")?.map_or(Value::Unknown, boolean)),
        ("sort", [value]) => sort(assembler, value),
        ("dict", _) => dict(assembler, arguments),
        ("list" | "tuple", [value]) => match iterate(assembler, value)? {
            Some(all) if name == "list" => assembler.list_of(all),
            Some(all) => tuple(assembler, all),
            None => Ok(Value::Unknown),
        },
        _ => broadcast(assembler, arguments, &|assembler, row| scalar(assembler, (name, builtin), row, span)),
    }
}

fn scalar(
    assembler: &mut Assembler,
    (name, builtin): (&'static str, Builtin),
    arguments: &[&Value],
    span: Span,
) -> Fallible<Value> {
    let reals = |assembler: &mut Assembler| {
        arguments.iter().map(|value| real(assembler, value)).collect::<Fallible<Vec<f64>>>()
    };
    match (builtin, arguments) {
        (Builtin::OfReal(function), [value]) => return finite(function(real(assembler, value)?)),
        (Builtin::Rounding(round), [Value::Real(value)]) => return Ok(Value::Real(round(*value))),
        (Builtin::Field(size), [value]) => {
            return stored(assembler, (name, size), value, |bytes| byte_string(bytes.to_vec()));
        }
        _ => {}
    }
    match (name, arguments) {
        ("hypot", _) => finite(reals(assembler)?.into_iter().fold(0.0, f64::hypot)),
        ("random", _) => random::draw(assembler, arguments),
        ("range", _) => range(assembler, arguments),
        ("format", _) => format(assembler, arguments),
        ("binary", _) => binary(assembler, arguments, span).map(byte_string),
        ("bits" | "bytes", [value, size @ ..]) => sized(assembler, value, size.first().copied(), name == "bytes"),
        ("pow", [base, exponent]) => calculate(assembler, Arithmetic::Power, base, exponent),
        ("atan2", [y, x]) => finite(real(assembler, y)?.atan2(real(assembler, x)?)),
        ("log", _) => {
            finite(reals(assembler)?.into_iter().map(f64::ln).reduce(|value, base| value / base).unwrap_or(0.0))
        }
        ("abs", [Value::Real(value)]) => Ok(Value::Real(value.abs())),
        ("abs", [value]) => Ok(whole(big(assembler, value)?.abs())),
        ("sign", [Value::Real(value)]) => Ok(Value::integer(i64::from(*value > 0.0) - i64::from(*value < 0.0))),
        ("sign", [value]) => Ok(whole(big(assembler, value)?.signum())),
        ("int", [Value::Real(value)]) => Ok(whole(BigInt::from_f64(value.trunc()).unwrap_or_default())),
        ("int" | "floor" | "round" | "ceil" | "trunc", [value]) => Ok(whole(big(assembler, value)?)),
        ("float", [value]) => Ok(Value::Real(real(assembler, value)?)),
        ("bool", [value]) => Ok(boolean(truth(assembler, value)?)),
        ("repr" | "str", [value]) => {
            let text: String =
                if name == "str" { plain_text(assembler, value) } else { representation(assembler, value) };
            assembler.allow_sequence(text.len(), 1).map(|()| Value::text(text))
        }
        ("size", [value]) => match object(value) {
            Some(Object::Code(code)) => size_of_code(assembler, code).map(Value::integer),
            Some(Object::Template(template)) => Ok(Value::integer(extent_of(assembler, &template.entity).size)),
            _ => expected("a label or a structure", value),
        },
        ("namespace", [value]) => Ok(Object::Namespace(members_of(assembler, value)?).into()),
        (_, [value]) if type_name(value) == name => Ok(Value::clone(value)),
        ("address", [value]) if elements(value).is_none() => {
            let (modes, inner) = split_modes(value).unwrap_or_else(|| (Modes::default(), Value::clone(value)));
            Ok(Object::Address(modes, inner).into())
        }
        ("symbol", [Value::Text(text)]) => Ok(Object::Symbol(name_of_text(assembler, text)).into()),
        ("register", [Value::Text(text)]) if text.len() == 1 => {
            Ok(Object::Register(text[0].to_ascii_lowercase()).into())
        }
        _ => error(format!("{} cannot be made into the type `{name}`", arguments[0].kind())),
    }
}

/// `all` or `any`. `None` if an item is unknown.
fn quantify(assembler: &mut Assembler, value: &Value, is_all: bool) -> Fallible<Option<bool>> {
    let verdict = |mut truths: std::vec::IntoIter<bool>| {
        if is_all { truths.all(|holds| holds) } else { truths.any(|holds| holds) }
    };
    Ok(match (items(value), object(value), as_bytes(assembler, value)?) {
        _ if is_unknown(value) => None,
        (Some(all), ..) => {
            assembler.spend(all.len());
            let truths = all.iter().map(|item| match items(item).is_some() || is_unknown(item) {
                true => quantify(assembler, item, is_all),
                false => truth(assembler, item).map(Some),
            });
            truths.collect::<Fallible<Option<Vec<bool>>>>()?.map(|truths| verdict(truths.into_iter()))
        }
        // An inverted string goes on with ones, which `any` counts.
        (_, Some(Object::Bits(Bits { value, length })), _) => {
            Some(if is_all { value & ones(*length) == ones(*length) } else { *length > 0 && !value.is_zero() })
        }
        (.., Some(bytes)) if bytes.is_negative && !is_all => Some(!bytes.data.is_empty()),
        (.., Some(bytes)) => Some(verdict(bytes.data.iter().map(|&byte| byte != 0).collect::<Vec<bool>>().into_iter())),
        _ => Some(truth(assembler, value)?),
    })
}

/// Lists are ordered by their first items that differ. `None` if one is unknown.
fn rank(assembler: &mut Assembler, left: &Value, right: &Value) -> Fallible<Option<Ordering>> {
    assembler.spend(1);
    assembler.go_on()?;
    let Some((first, second)) = items(left).zip(items(right)) else {
        if is_unknown(left) || is_unknown(right) {
            return Ok(None);
        }
        return Ok(Some(order(assembler, left, right)?.unwrap_or_else(|| type_name(left).cmp(type_name(right)))));
    };
    for (left, right) in first.iter().zip(second) {
        match rank(assembler, left, right)? {
            Some(Ordering::Equal) => {}
            decided => return Ok(decided),
        }
    }
    Ok(Some(first.len().cmp(&second.len())))
}

/// A stable merge. The library's sort may panic, since comparing can fail and close reals make the order partial.
fn merge_sorted(assembler: &mut Assembler, all: &[Value]) -> Fallible<Option<Vec<Value>>> {
    if all.len() < 2 {
        return Ok(Some(all.to_vec()));
    }
    let (front, back): (&[Value], &[Value]) = all.split_at(all.len() / 2);
    let Some((front, back)) = merge_sorted(assembler, front)?.zip(merge_sorted(assembler, back)?) else {
        return Ok(None);
    };
    let (mut front, mut back) = (front.into_iter().peekable(), back.into_iter().peekable());
    let mut merged = Vec::<Value>::with_capacity(all.len());
    while let Some((left, right)) = front.peek().zip(back.peek()) {
        let Some(order) = rank(assembler, left, right)? else { return Ok(None) };
        merged.extend(if order.is_le() { front.next() } else { back.next() });
    }
    merged.extend(front.chain(back));
    Ok(Some(merged))
}

fn sort(assembler: &mut Assembler, value: &Value) -> Fallible<Value> {
    let Some(all) = items(value) else { return Ok(value.clone()) };
    merge_sorted(assembler, all)?.map_or(Ok(Value::Unknown), |sorted| like(assembler, value, sorted))
}

fn dict(assembler: &mut Assembler, arguments: &[&Value]) -> Fallible<Value> {
    let lists: Option<Vec<Vec<Value>>> =
        arguments.iter().map(|list| iterate(assembler, list)).collect::<Fallible<_>>()?;
    let entries: Vec<Value> = match lists.as_deref() {
        Some([keys, values]) if keys.len() == values.len() => keys
            .iter()
            .zip(values)
            .map(|(key, value)| pair(assembler, key.clone(), value.clone()))
            .collect::<Fallible<_>>()?,
        Some([entries]) => entries.clone(),
        Some(_) => return error("there must be as many values as keys"),
        None => return Ok(Value::Unknown),
    };
    dictionary(assembler, &entries, None)
}

fn range(assembler: &mut Assembler, arguments: &[&Value]) -> Fallible<Value> {
    let (start, step, count): (i64, i64, u64) = random::progression(assembler, arguments)?;
    assembler.allow_sequence(usize::try_from(count).unwrap_or(usize::MAX), 0)?;
    assembler.list_of((0..count as i64).map(|place| Value::integer(start + place * step)).collect())
}

/// `bits` and `bytes`. A negative size stands for a signed number.
fn sized(assembler: &mut Assembler, value: &Value, size: Option<&Value>, is_bytes: bool) -> Fallible<Value> {
    let pattern: Option<Bits> = as_bits(assembler, value)?;
    let own_length: Option<usize> = pattern.as_ref().map(|bits| bits.length);
    let value: BigInt = pattern.map_or_else(|| big(assembler, value), |bits| Ok(bits.value))?;
    let mut length: usize = own_length.unwrap_or(significant_bits(&value));
    if let Some(size) = size {
        let size: i64 = integer(assembler, size)?;
        let wanted: usize = (size.unsigned_abs() as usize).saturating_mul(if is_bytes { 8 } else { 1 });
        allow_bits(assembler, wanted)?;
        let lacks_sign: bool =
            if size < 0 { significant_bits(&value) >= wanted } else { value.is_negative() && own_length.is_none() };
        if length > wanted || lacks_sign {
            return error(format!(
                "this does not fit in {wanted} bits, {}",
                if size < 0 { "signed" } else { "unsigned" }
            ));
        }
        length = wanted;
    }
    let bits = Bits { value, length };
    Ok(if is_bytes { Object::Bytes(bits.to_bytes()) } else { Object::Bits(bits) }.into())
}

/// The bytes of a string as the source has them.
pub(super) fn as_written(assembler: &mut Assembler, text: &str) -> Vec<u8> {
    let raw: Option<Vec<u8>> = text.chars().map(|character| u8::try_from(character).ok()).collect();
    raw.filter(|_| !state(assembler).settings.is_unicode).unwrap_or_else(|| text.into())
}

pub(super) fn file_name(assembler: &mut Assembler, value: &Value) -> Fallible<Vec<u8>> {
    string(value).map_or_else(|| expected("a file's name in quotes", value), |name| Ok(as_written(assembler, name)))
}

/// The bytes of a file, given its name and perhaps an offset and a length. A negative offset counts from the end.
pub(super) fn binary(assembler: &mut Assembler, arguments: &[&Value], span: Span) -> Fallible<Vec<u8>> {
    let name: Vec<u8> = file_name(assembler, arguments[0])?;
    let file: Rc<Vec<u8>> = assembler.load_binary(&name, span)?;
    let offset: i64 = arguments.get(1).map_or(Ok(0), |offset| integer(assembler, offset))?;
    let length: usize = arguments.get(2).map_or(Ok(usize::MAX), |length| count(assembler, length))?;
    let start: i64 = if offset < 0 { offset + file.len() as i64 } else { offset };
    let rest: &[u8] = &file[start.clamp(0, file.len() as i64) as usize..];
    let bytes: &[u8] = &rest[..length.min(rest.len())];
    assembler.spend(bytes.len() / 16);
    Ok(bytes.to_vec())
}
