//! Numbers and strings as they are written.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rasterline_asm::functions::finite;
use rasterline_asm::syntax::{Computed, Expr, ExprId, Notation, Parser};
use rasterline_asm::{Assembler, Fallible, Value, Width};
use rasterline_source::{Diagnostic, Span};

use super::numbers::encode;
use super::object::{Object, bit_string, byte_of_bits, byte_string, error};
use super::show::Z85;
use super::state::notes;

/// Reading a number takes time with the square of its length.
const MOST_DIGITS: usize = 10_000;

/// The values of the digits that are next. `_` may stand between two of them.
fn digits(parser: &mut Parser<'_>, radix: u32) -> Vec<u8> {
    let mut digits = Vec::<u8>::new();
    loop {
        let spacers: usize =
            if digits.is_empty() { 0 } else { parser.rest().iter().take_while(|&&byte| byte == b'_').count() };
        let Some(digit) = char::from(parser.peek_at(spacers)).to_digit(radix) else { return digits };
        digits.push(digit as u8);
        parser.advance(spacers + 1);
    }
}

/// Moves over a number that is only a few digits, and gives it with their count.
fn short_integer(parser: &mut Parser<'_>, radix: u32) -> Option<(i64, usize)> {
    let digits = parser.rest().iter().take(12).map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count): (i64, usize) =
        digits.fold((0, 0), |(value, count), digit| (value * i64::from(radix) + i64::from(digit), count + 1));
    let next: u8 = parser.peek_at(count);
    let is_whole: bool = count > 0 && next != b'.' && !parser.syntax.word_rest.contains(next);
    is_whole.then(|| parser.advance(count)).map(|()| (value, count))
}

/// The parser stands on a digit, a point, `$` or `%`.
pub(super) fn number(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let radix: u32 = match parser.peek() {
        b'$' => 16,
        b'%' => 2,
        _ => 10,
    };
    parser.advance((radix != 10).into());
    if let Some((value, count)) = short_integer(parser, radix) {
        return match (radix, count * radix.ilog2() as usize) {
            (10, _) => parser.node(Expr::Integer(value, Width::Natural, Notation::Decimal), start),
            (_, 8) => parser.literal(byte_of_bits(value as u8), start),
            (_, length) => parser.literal(bit_string(value, length), start),
        };
    }
    let mut all: Vec<u8> = digits(parser, radix);
    let whole_digits: usize = all.len();
    let has_reals: bool = !notes(parser).settings.is_turbo_compatible;
    let has_point: bool = has_reals && parser.peek() == b'.' && parser.peek_at(1) != b'.';
    if has_point {
        parser.advance(1);
        all.extend(digits(parser, radix));
    }
    let exponent: Option<(u8, i32)> = exponent(parser);
    if all.len() > MOST_DIGITS {
        return Err(parser.error_from(start, format!("this number has more than the limit of {MOST_DIGITS} digits")));
    }
    if all.is_empty() && (radix != 16 || parser.syntax.word_rest.contains(parser.peek())) {
        return Err(parser.expected(if radix == 2 { "a binary digit" } else { "a hexadecimal digit" }));
    }
    let value = BigInt::from_radix_be(num_bigint::Sign::Plus, &all, radix).unwrap_or_default();
    let literal: Value = match value.to_i64() {
        _ if has_point || exponent.is_some() => {
            let places = (all.len() - whole_digits) as i32;
            finite(real(&value, radix, places, exponent)).map_err(|error| error.at(parser.span_from(start)))?
        }
        _ if radix != 10 => bit_string(value, all.len() * radix.ilog2() as usize),
        Some(value) => return parser.node(Expr::Integer(value, Width::Natural, Notation::Decimal), start),
        None => Object::Big(value).into(),
    };
    parser.literal(literal, start)
}

/// `e` for a power of ten or `p` for one of two, and the power.
fn exponent(parser: &mut Parser<'_>) -> Option<(u8, i32)> {
    let (letter, sign): (u8, u8) = (parser.peek() | 0x20, parser.peek_at(1));
    let length: usize = if matches!(sign, b'+' | b'-') { 2 } else { 1 };
    if !matches!(letter, b'e' | b'p') || !parser.peek_at(length).is_ascii_digit() {
        return None;
    }
    parser.advance(length);
    let power: i32 = digits(parser, 10).iter().fold(0, |power, &digit| (10 * power + i32::from(digit)).min(100_000));
    Some((letter, if sign == b'-' { -power } else { power }))
}

/// `digits`, of which the last `places` follow the point.
fn real(digits: &BigInt, radix: u32, places: i32, exponent: Option<(u8, i32)>) -> f64 {
    let (mut tens, mut twos): (i32, i32) = if radix == 10 { (-places, 0) } else { (0, -places * radix.ilog2() as i32) };
    match exponent {
        Some((b'e', power)) => tens += power,
        Some((_, power)) => twos += power,
        None => {}
    }
    format!("{digits}e{tens}").parse::<f64>().unwrap_or(f64::INFINITY) * f64::from(twos).exp2()
}

/// The parser stands on the opening quote. A doubled quote stands for one.
pub(super) fn quoted(parser: &mut Parser<'_>) -> Fallible<String> {
    let (start, quote) = (parser.position(), parser.peek());
    let mut bytes = Vec::<u8>::new();
    loop {
        parser.advance(1);
        bytes.extend(parser.take_while(|byte| byte != quote && byte != b'\n'));
        if parser.peek() != quote {
            return Err(parser.error_from(start, "this string has no closing quote"));
        }
        parser.advance(1);
        if parser.peek() != quote {
            break;
        }
        bytes.push(quote);
    }
    Ok(match str::from_utf8(&bytes) {
        Ok(text) if notes(parser).settings.is_unicode => text.to_owned(),
        _ => bytes.into_iter().map(char::from).collect(),
    })
}

/// What is done to the bytes of text before they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    None,
    /// The last byte gets its top bit set.
    Shift,
    /// All move left by a bit, and the last gets its lowest set.
    ShiftLeft,
    Null,
    /// The length goes in front.
    Counted,
}

impl Ending {
    pub(super) fn apply(self, cells: &mut Vec<Option<u8>>) -> Fallible {
        match self {
            Ending::None => {}
            Ending::Null => {
                let has_zero: bool = cells.contains(&Some(0));
                cells.push(Some(0));
                if has_zero {
                    return error("a zero in this text would end it early");
                }
            }
            Ending::Counted => {
                cells.insert(0, Some(cells.len() as u8));
                if cells.len() > 0x100 {
                    return error(format!("this text has {} bytes, but its length must fit in one", cells.len() - 1));
                }
            }
            Ending::Shift | Ending::ShiftLeft => {
                if cells.iter().flatten().any(|&byte| byte >= 0x80) {
                    return error("every byte here must be below $80");
                }
                if self == Ending::ShiftLeft {
                    cells.iter_mut().flatten().for_each(|byte| *byte <<= 1);
                }
                let Some(Some(last)) = cells.last_mut() else { return error("this needs a last byte to mark") };
                *last |= if self == Ending::Shift { 0x80 } else { 1 };
            }
        }
        Ok(())
    }
}

/// A byte string that is written as text, and so depends on the encoding.
struct Encoded(String, Ending);

impl Computed for Encoded {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        let mut cells: Vec<Option<u8>> = encode(assembler, &self.0)?.into_iter().map(Some).collect();
        self.1.apply(&mut cells)?;
        Ok(byte_string(cells.into_iter().flatten().collect()))
    }
}

/// The parser stands on the letter before a quote. `None` if that letter begins no byte string.
pub(super) fn prefixed_string(parser: &mut Parser<'_>) -> Option<Fallible<ExprId>> {
    let (start, letter) = (parser.position(), parser.peek() | 0x20);
    let ending: Ending = match letter {
        b'b' | b'x' | b'z' => Ending::None,
        b's' => Ending::Shift,
        b'l' => Ending::ShiftLeft,
        b'n' => Ending::Null,
        b'p' => Ending::Counted,
        _ => return None,
    };
    parser.advance(1);
    Some(quoted(parser).and_then(|text| {
        let (bytes, fault): (Option<Vec<u8>>, &str) = match letter {
            b'x' => (from_hexadecimal(&text), "this must hold pairs of hexadecimal digits"),
            b'z' => (from_z85(text.as_bytes()), "this is not valid Z85"),
            _ => return parser.computed(Encoded(text, ending), start),
        };
        parser.literal(byte_string(bytes.ok_or_else(|| Diagnostic::error(fault).at(parser.span_from(start)))?), start)
    }))
}

fn from_hexadecimal(text: &str) -> Option<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let pairs = text.split(' ').flat_map(|run| run.as_bytes().chunks(2));
    pairs.map(|pair| Some((digit(pair[0])? << 4 | digit(*pair.get(1)?)?) as u8)).collect()
}

fn from_z85(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::<u8>::new();
    for group in text.chunks(5) {
        let digit = |byte: &u8| Z85.iter().position(|other| other == byte);
        let number: u64 = group.iter().try_fold(0, |number, byte| Some(85 * number + digit(byte)? as u64))?;
        bytes.extend(&u32::try_from(number).ok().filter(|_| group.len() > 1)?.to_be_bytes()[5 - group.len()..]);
    }
    Some(bytes)
}
