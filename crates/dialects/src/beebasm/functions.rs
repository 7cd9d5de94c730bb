//! BBC BASIC's operators and functions. Those on integers work in 32 bits.

use std::f64::consts::PI;
use std::fmt::Write as _;
use std::ops::RangeInclusive;

use chrono::{DateTime, FixedOffset};
use rasterline_asm::functions::{self, Body, Function, real, text};
use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Assembler, Fallible, Time, Value};
use rasterline_source::{Diagnostic, FileId, Span};

use super::number;
use super::state::state;

const LONGEST_STRING: i64 = 0xFFFF;
/// `EVAL` within `EVAL`.
const EVALUATION_DEPTH: u8 = 16;

fn error<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Diagnostic::error(message).into())
}

/// A number without its fraction. The upper half of the unsigned range is negative.
pub(super) fn integer(argument: &Value) -> Fallible<i32> {
    match real(argument)? {
        value if (i32::MIN.into()..=u32::MAX.into()).contains(&value) => Ok(value as i64 as i32),
        value => error(format!("{} does not fit in 32 bits", number::shown(value))),
    }
}

fn in_range(argument: &Value, range: RangeInclusive<i64>, what: &str) -> Fallible<usize> {
    match i64::from(integer(argument)?) {
        value if range.contains(&value) => Ok(value as usize),
        value => error(format!("{what} must be {} to {}, not {value}", range.start(), range.end())),
    }
}

fn finite(result: f64) -> Fallible<Value> {
    if result.is_finite() { Ok(number::value(result)) } else { error("the result is too large, or is not a number") }
}

fn on_integers(arguments: &[Value], operate: fn(i32, i32) -> i32) -> Fallible<Value> {
    Ok(Value::integer(operate(integer(&arguments[0])?, integer(&arguments[1])?).into()))
}

fn dividing(arguments: &[Value], operate: fn(i32, i32) -> i32) -> Fallible<Value> {
    if integer(&arguments[1])? == 0 { error("division by zero") } else { on_integers(arguments, operate) }
}

/// A negative count shifts right. Any of 32 or more leaves 0, even of a negative number.
fn shifted_left(value: i32, count: i32) -> i32 {
    if count < 0 { value.checked_shr(count.unsigned_abs()) } else { value.checked_shl(count as u32) }.unwrap_or(0)
}

pub(super) static OR: Function = Function::pure("OR", 2, |both| on_integers(both, |left, right| left | right));
pub(super) static EOR: Function = Function::pure("EOR", 2, |both| on_integers(both, |left, right| left ^ right));
pub(super) static AND: Function = Function::pure("AND", 2, |both| on_integers(both, |left, right| left & right));
pub(super) static DIV: Function = Function::pure("DIV", 2, |both| dividing(both, i32::wrapping_div));
pub(super) static MOD: Function = Function::pure("MOD", 2, |both| dividing(both, i32::wrapping_rem));
pub(super) static SHIFT_LEFT: Function = Function::pure("<<", 2, |both| on_integers(both, shifted_left));
pub(super) static SHIFT_RIGHT: Function =
    Function::pure(">>", 2, |both| on_integers(both, |value, count| shifted_left(value, count.saturating_neg())));
pub(super) static POWER: Function = Function::pure("^", 2, |both| finite(real(&both[0])?.powf(real(&both[1])?)));
pub(super) static DIVIDE: Function = Function::pure("/", 2, |both| match real(&both[1])? {
    0.0 => error("division by zero"),
    divisor => finite(real(&both[0])? / divisor),
});

pub(super) static TIME: Function = Function { name: "TIME$", arity: (0, 1), body: Body::Stateful(time) };

/// The functions that are called by name, but for `LO` and `HI`, which are operators of the core.
pub(super) static NAMED: &[Function] = &[
    Function::pure("INT", 1, |one| Ok(Value::integer(integer(&one[0])?.into()))),
    Function::pure("NOT", 1, |one| Ok(Value::integer((!integer(&one[0])?).into()))),
    Function { name: "ABS", ..functions::ABS },
    Function { name: "SGN", ..functions::SIGN },
    Function { name: "SQR", ..functions::SQRT },
    Function { name: "SIN", ..functions::SIN },
    Function { name: "COS", ..functions::COS },
    Function { name: "TAN", ..functions::TAN },
    Function { name: "ASN", ..functions::ASIN },
    Function { name: "ACS", ..functions::ACOS },
    Function { name: "ATN", ..functions::ATAN },
    Function { name: "LOG", ..functions::LOG10 },
    Function { name: "LN", ..functions::LN },
    Function { name: "EXP", ..functions::EXP },
    Function { name: "LEN", ..functions::LEN },
    Function::real("RAD", |degrees| degrees * PI / 180.0),
    Function::real("DEG", |radians| radians * 180.0 / PI),
    Function { name: "RND", arity: (1, 1), body: Body::Stateful(random) },
    Function { name: "EVAL", arity: (1, 1), body: Body::Stateful(evaluate_text) },
    Function { name: "STRING$", arity: (2, 2), body: Body::Stateful(repeated) },
    Function { name: "TIME$", arity: (1, 1), body: Body::Stateful(time) },
    Function::pure("VAL", 1, |one| finite(number::leading(text(&one[0])?))),
    Function::pure("STR$", 1, |one| Ok(Value::text(number::shown(real(&one[0])?)))),
    Function::pure("STR$~", 1, |one| Ok(Value::text(format!("{:X}", integer(&one[0])?)))),
    Function::pure("CHR$", 1, |one| Ok(Value::text([in_range(&one[0], 0..=255, "a character's code")? as u8]))),
    Function::pure("ASC", 1, |one| match text(&one[0])?.first() {
        Some(&first) => Ok(Value::integer(first.into())),
        None => error("an empty string has no first character"),
    }),
    Function::pure("UPPER$", 1, |one| Ok(Value::text(text(&one[0])?.to_ascii_uppercase()))),
    Function::pure("LOWER$", 1, |one| Ok(Value::text(text(&one[0])?.to_ascii_lowercase()))),
    Function::pure("LEFT$", 2, |both| {
        let whole: &[u8] = text(&both[0])?;
        Ok(Value::text(&whole[..in_range(&both[1], 0..=whole.len() as i64, "the length")?]))
    }),
    Function::pure("RIGHT$", 2, |both| {
        let whole: &[u8] = text(&both[0])?;
        Ok(Value::text(&whole[whole.len() - in_range(&both[1], 0..=whole.len() as i64, "the length")?..]))
    }),
    Function::pure("MID$", 3, |all| {
        let whole: &[u8] = text(&all[0])?;
        let tail: &[u8] = &whole[in_range(&all[1], 1..=whole.len() as i64 + 1, "the position")? - 1..];
        Ok(Value::text(&tail[..in_range(&all[2], 0..=i32::MAX.into(), "the length")?.min(tail.len())]))
    }),
];

fn random(assembler: &mut Assembler, arguments: &[Value]) -> Fallible<Value> {
    let limit: f64 = real(&arguments[0])?;
    if limit < 1.0 {
        return error(format!("`RND` needs at least 1, not {}", number::shown(limit)));
    }
    let fraction: f64 = state(assembler).pass.generator.fraction();
    Ok(if limit == 1.0 { Value::Real(fraction) } else { number::value((fraction * limit).floor()) })
}

fn repeated(assembler: &mut Assembler, arguments: &[Value]) -> Fallible<Value> {
    let part: &[u8] = text(&arguments[1])?;
    let count: usize = in_range(&arguments[0], 0..=LONGEST_STRING / part.len().max(1) as i64, "the count")?;
    assembler.allow_sequence(count * part.len(), 1)?;
    Ok(Value::text(part.repeat(count)))
}

/// Adds a string to the sources as a line that the running statement made, and gives its place.
pub(super) fn as_source(assembler: &mut Assembler, line: &[u8]) -> Fallible<Span> {
    if line.contains(&b'\n') {
        return error("this string has a line end in it");
    }
    assembler.spend(line.len());
    let file: FileId = assembler.generate(assembler.site().span, line.to_vec())?;
    Ok(assembler.sources().file(file).whole())
}

fn evaluate_text(assembler: &mut Assembler, arguments: &[Value]) -> Fallible<Value> {
    let depth: u8 = state(assembler).pass.evaluation_depth;
    if depth > 0 && assembler.has_errors() {
        // Strings that evaluate each other could otherwise go on for years after a limit has been reached.
        return Ok(Value::Unknown);
    }
    if depth >= EVALUATION_DEPTH {
        return error(format!("`EVAL` is nested more than {EVALUATION_DEPTH} deep"));
    }
    let span: Span = as_source(assembler, text(&arguments[0])?)?;
    let expression: ExprId = assembler.parse_at(span, |parser| parser.expression_to_statement_end())?;
    state(assembler).pass.evaluation_depth = depth + 1;
    let value: Value = assembler.evaluate(expression);
    state(assembler).pass.evaluation_depth = depth;
    Ok(value)
}

fn local_time(assembler: &Assembler) -> Fallible<DateTime<FixedOffset>> {
    let Time { seconds, utc_offset } = assembler.time()?;
    match DateTime::from_timestamp(seconds, 0).zip(FixedOffset::east_opt(utc_offset)) {
        Some((time, zone)) => Ok(time.with_timezone(&zone)),
        None => error(format!("the time of the build, {seconds} seconds after 1970, is beyond the calendar")),
    }
}

fn time(assembler: &mut Assembler, arguments: &[Value]) -> Fallible<Value> {
    let format: String = match arguments.first() {
        Some(format) => String::from_utf8_lossy(text(format)?).into_owned(),
        None => "%a,%d %b %Y.%H:%M:%S".to_owned(),
    };
    let mut shown = String::new();
    if write!(shown, "{}", local_time(assembler)?.format(&format)).is_err() {
        return error(format!("`{format}` is not a format that `strftime` takes"));
    }
    assembler.allow_sequence(shown.len(), 8)?;
    Ok(Value::text(shown))
}
