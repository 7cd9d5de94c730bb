//! From any value to the number, the bytes or the truth that it stands for.

use num_bigint::{BigInt, Sign};
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Assembler, Fallible, Value, limits};
use rasterline_source::{Diagnostic, Span};

use super::encodings::Table;
use super::object::{Bits, Bytes, Code, Object, Shared, bit_string, error, expected, object, string};
use super::state::{needed, now};

pub(super) fn encode_with(assembler: &mut Assembler, table: &Table, text: &str) -> Fallible<Vec<u8>> {
    assembler.spend(text.len() * (8 + table.breadth()) / 64);
    let bytes: Vec<u8> = table.encode(text, limits::SEQUENCE_LENGTH).map_err(|character| {
        Diagnostic::error(format!("the encoding has no code for {character:?} (U+{:04X})", u32::from(character)))
            .help("give it one with `.cdef`, `.tdef` or `.edef`")
    })?;
    assembler.allow_sequence(bytes.len(), 0).map(|()| bytes)
}

pub(super) fn encode(assembler: &mut Assembler, text: &str) -> Fallible<Vec<u8>> {
    let table: Shared<Table> = now(assembler).encoding.clone();
    encode_with(assembler, &table, text)
}

/// A byte string, or a string in the current encoding.
pub(super) fn as_bytes(assembler: &mut Assembler, value: &Value) -> Fallible<Option<Bytes>> {
    if let Some(Object::Bytes(bytes)) = object(value) {
        assembler.spend(bytes.data.len() / 64);
        return Ok(Some(bytes.clone()));
    }
    string(value).map(|text| Ok(Bytes { data: encode(assembler, text)?, is_negative: false })).transpose()
}

pub(super) fn ones(length: usize) -> BigInt {
    (BigInt::from(1) << length) - 1
}

/// How many bits a number has, beside those that only repeat its sign.
pub(super) fn significant_bits(value: &BigInt) -> usize {
    (if value.is_negative() { (!value).bits() } else { value.bits() }) as usize
}

impl Bits {
    pub(super) fn of_bytes(bytes: &Bytes) -> Bits {
        let length: usize = 8 * bytes.data.len();
        let value = BigInt::from_bytes_le(Sign::Plus, &bytes.data);
        Bits { value: if bytes.is_negative { value - (BigInt::from(1) << length) } else { value }, length }
    }

    pub(super) fn to_bytes(&self) -> Bytes {
        let is_negative: bool = self.value.is_negative();
        let mut data: Vec<u8> = self.value.to_signed_bytes_le();
        data.resize(self.length.div_ceil(8), if is_negative { 0xFF } else { 0 });
        Bytes { data, is_negative }
    }
}

/// A label's address, without its members and its addressing mode.
pub(super) fn address_of(code: &Code) -> Value {
    let address: i64 = code.address();
    let needed_bits = (i64::BITS - address.leading_zeros()) as usize;
    // An address that has outgrown the digits of its origin takes whole bytes.
    let length = |width: usize| if needed_bits > width { needed_bits.next_multiple_of(8) } else { width };
    code.width.map_or(Value::integer(address), |width| bit_string(address, length(width)))
}

/// The value as a bit string, if it is of a type that has a length in bits.
pub(super) fn as_bits(assembler: &mut Assembler, value: &Value) -> Fallible<Option<Bits>> {
    Ok(match object(value) {
        Some(Object::Bits(bits)) => {
            assembler.spend(bits.length / 512);
            Some(bits.clone())
        }
        Some(Object::Bool(holds)) => Some(Bits { value: u8::from(*holds).into(), length: 1 }),
        Some(Object::Code(code)) if code.modes.is_plain() => as_bits(assembler, &address_of(code))?,
        Some(Object::Address(modes, inner)) if modes.is_plain() => as_bits(assembler, inner)?,
        _ => as_bytes(assembler, value)?.as_ref().map(Bits::of_bytes),
    })
}

/// The commonest integers, without an allocation.
#[inline]
pub(super) fn small(value: &Value) -> Option<i64> {
    if let Value::Integer(value, _) = value {
        return Some(*value);
    }
    match object(value)? {
        Object::Bits(bits) => bits.value.to_i64(),
        Object::Code(code) if code.modes.is_plain() => Some(code.address()),
        Object::Bool(holds) => Some((*holds).into()),
        _ => None,
    }
}

pub(super) fn is_number(value: &Value) -> bool {
    match object(value) {
        Some(Object::Big(_) | Object::Bool(_) | Object::Bits(_) | Object::Bytes(_)) => true,
        Some(Object::Code(Code { modes, .. }) | Object::Address(modes, _)) => modes.is_plain(),
        _ => matches!(value, Value::Integer(..) | Value::Real(_) | Value::Text(_)),
    }
}

/// A real is rounded down.
pub(super) fn big(assembler: &mut Assembler, value: &Value) -> Fallible<BigInt> {
    match (value, object(value)) {
        (Value::Integer(value, _), _) => Ok((*value).into()),
        (Value::Real(real), _) => Ok(BigInt::from_f64(real.floor()).unwrap_or_default()),
        (_, Some(Object::Big(value))) => Ok(value.clone()),
        (_, Some(Object::Code(code))) if code.modes.is_plain() => Ok(code.address().into()),
        (_, Some(Object::Address(modes, inner))) if modes.is_plain() => big(assembler, inner),
        _ => as_bits(assembler, value)?.map_or_else(|| expected("a number", value), |bits| Ok(bits.value)),
    }
}

#[inline]
pub(super) fn integer(assembler: &mut Assembler, value: &Value) -> Fallible<i64> {
    match (small(value), value) {
        (Some(value), _) => Ok(value),
        (_, Value::Real(real)) if real.abs() < 1e18 => Ok(real.floor() as i64),
        _ => big(assembler, value)?.to_i64().map_or_else(|| error("this number is too large here"), Ok),
    }
}

pub(super) fn count(assembler: &mut Assembler, value: &Value) -> Fallible<usize> {
    let count: i64 = integer(assembler, value)?;
    usize::try_from(count).or_else(|_| error(format!("a count cannot be negative, but this is {count}")))
}

#[inline]
pub(super) fn real(assembler: &mut Assembler, value: &Value) -> Fallible<f64> {
    match value {
        Value::Real(real) => Ok(*real),
        Value::Integer(number, _) => Ok(*number as f64),
        _ => match big(assembler, value)?.to_f64() {
            Some(real) if real.is_finite() => Ok(real),
            _ => error("this number is too large for a real"),
        },
    }
}

pub(super) fn truth(assembler: &mut Assembler, value: &Value) -> Fallible<bool> {
    match (value, small(value), object(value)) {
        (Value::Real(real), ..) => Ok(*real != 0.0),
        (_, Some(number), _) => Ok(number != 0),
        (.., Some(Object::Address(_, inner))) => truth(assembler, inner),
        _ if is_number(value) => Ok(!big(assembler, value)?.is_zero()),
        _ => expected("something that is true or false", value),
    }
}

/// The low `bits` of a value that must fit in them. A bit string fits whether it is signed or not.
pub(super) fn fitted(assembler: &mut Assembler, value: &Value, bits: u32, is_signed: bool) -> Fallible<i64> {
    let number: i64 = integer(assembler, value)?;
    let range: i64 = 1 << bits;
    if (0..if is_signed { range / 2 } else { range }).contains(&number) {
        return Ok(number);
    }
    let is_pattern: bool = as_bits(assembler, value)?.is_some();
    let (least, end): (i64, i64) = match is_signed {
        _ if is_pattern => (-range, range),
        true => (-range / 2, range / 2),
        false => (0, range),
    };
    if (least..end).contains(&number) {
        return Ok(number & (range - 1));
    }
    let sign: &str = if is_signed { "a signed" } else { "an unsigned" };
    let unit: String = if bits == 8 { "byte".to_owned() } else { format!("number of {bits} bits") };
    let shown: String = string(value).map_or_else(|| Value::integer(number).to_string(), |text| format!("{text:?}"));
    let error = Diagnostic::error(format!("{shown} does not fit in {sign} {unit}"));
    Err(Box::new(match value {
        Value::Text(_) => error.help("`.text` stores a string of any length"),
        _ if number < 0 && !is_signed => error.help("for a signed value, write `#+`, `.char` or `.sint`"),
        _ if bits == 8 && number > 0xFF => error.help("take its low byte with `<` or its high byte with `>`"),
        _ => error,
    }))
}

/// Converts a value that a statement needs. `None` if it is unknown, or if a fault has been reported at `span`.
#[inline]
pub(super) fn converted<T>(
    assembler: &mut Assembler,
    value: Value,
    span: Span,
    convert: impl FnOnce(&mut Assembler, &Value) -> Fallible<T>,
) -> Option<T> {
    let value: Value = needed(assembler, value)?;
    convert(assembler, &value).map_err(|error| assembler.report_at(*error, span)).ok()
}

/// The same, for an expression.
pub(super) fn evaluated<T>(
    assembler: &mut Assembler,
    expression: ExprId,
    convert: impl FnOnce(&mut Assembler, &Value) -> Fallible<T>,
) -> Option<T> {
    let value: Value = assembler.evaluate(expression);
    converted(assembler, value, assembler.span_of(expression), convert)
}
