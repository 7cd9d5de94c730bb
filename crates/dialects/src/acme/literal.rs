//! Numbers, characters and strings.

use rasterline_asm::syntax::{Expr, ExprId, Notation, Parser};
use rasterline_asm::{Fallible, Value, Width};
use rasterline_source::Diagnostic;

use super::settings::Version;
use super::state::{notes, version};

/// A number in base 2, 8 or 16, after a prefix of `prefix` bytes. Leading zeros make it wide.
#[inline]
pub(super) fn based(parser: &mut Parser<'_>, prefix: usize, radix: u32) -> Fallible<ExprId> {
    let start: usize = parser.position();
    parser.advance(prefix);
    let (value, notation): (i64, Notation) =
        if radix == 2 { (bits(parser)?, Notation::Binary) } else { (wrapping_digits(parser, radix)?, Notation::Other) };
    let digits: usize = parser.position() - start - prefix;
    let (in_byte, in_word): (usize, usize) = match radix {
        2 => (8, 16),
        8 => (3, 6),
        _ => (2, 4),
    };
    let width: Width = match value {
        0..=0xFFFF if digits > in_word => Width::Long,
        0..=0xFF if digits > in_byte => Width::Word,
        _ => Width::Natural,
    };
    let is_ignored: bool = width != Width::Natural && notes(parser).settings.ignores_leading_zeros;
    parser.node(Expr::Integer(value, if is_ignored { Width::Natural } else { width }, notation), start)
}

/// `#` and `.` may stand for 1 and 0, to draw with.
fn bits(parser: &mut Parser<'_>) -> Fallible<i64> {
    match parser.take_while(|byte| matches!(byte, b'0' | b'1' | b'.' | b'#')) {
        [] => Err(parser.expected("a binary digit")),
        digits => Ok(digits.iter().fold(0, |value, digit| value << 1 | i64::from(matches!(digit, b'1' | b'#')))),
    }
}

/// As in ACME's arithmetic, what does not fit in 64 bits wraps.
#[inline]
fn wrapping_digits(parser: &mut Parser<'_>, radix: u32) -> Fallible<i64> {
    let mut value: i64 = 0;
    let mut count: usize = 0;
    while let Some(digit) = char::from(parser.peek_at(count)).to_digit(radix) {
        value = value.wrapping_mul(radix.into()).wrapping_add(digit.into());
        count += 1;
    }
    if count == 0 {
        return Err(parser.expected("a hexadecimal digit"));
    }
    parser.advance(count);
    Ok(value)
}

/// An integer, or a real such as `1.5`, `1.` or `.5`.
#[inline]
pub(super) fn decimal(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let whole: i64 = if parser.peek() == b'.' { 0 } else { wrapping_digits(parser, 10)? };
    if parser.peek() != b'.' {
        return parser.node(Expr::Integer(whole, Width::Natural, Notation::Decimal), start);
    }
    parser.advance(1);
    // All the digits over a power of ten: it rounds as ACME does, which a correct conversion would not always.
    let mut digits = whole as f64;
    let mut scale: f64 = 1.0;
    for digit in parser.take_while(|byte| byte.is_ascii_digit()).iter().take(100) {
        (digits, scale) = (10.0 * digits + f64::from(digit - b'0'), 10.0 * scale);
    }
    parser.literal(Value::Real(digits / scale), start)
}

/// Text in either kind of quotes, as an operand.
pub(super) fn character_or_string(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let is_double: bool = parser.peek() == b'"';
    let is_string: bool = is_double && version(parser).has_strings();
    match quoted(parser)?.as_slice() {
        text if is_string => {
            notes(parser).may_be_older |= text.len() == 1;
            parser.literal(Value::text(text), start)
        }
        &[character] => parser.node(Expr::Character(character), start),
        text => {
            let help: &str = match text {
                [] => "a single quote is written `\"'\"`",
                _ if !text.is_ascii() => "write the character's code as a number",
                _ if is_double => "before ACME 0.97, only `!text` and its like take strings",
                _ => "a string goes in double quotes",
            };
            let message: String = format!("expected one character between these quotes, found {} bytes", text.len());
            Err(parser.error_from(start, message).help(help).into())
        }
    }
}

/// The bytes between the quote here and its twin.
pub(super) fn quoted(parser: &mut Parser<'_>) -> Fallible<Vec<u8>> {
    let start: usize = parser.position();
    let quote: u8 = parser.peek();
    let escapes: bool = version(parser).has_strings();
    let old_advice = || format!("a backslash is written `\\\\`; {}", Version::V0_94_12.advice());
    parser.advance(1);
    let mut text = Vec::<u8>::new();
    loop {
        text.extend_from_slice(parser.take_while(|byte| byte != quote && byte != b'\n' && !(escapes && byte == b'\\')));
        let escape: usize = parser.position();
        match (parser.peek(), parser.peek_at(1)) {
            (b'\n', _) => {
                let error: Box<Diagnostic> = parser.error_from(start, "these quotes are never closed");
                let mut inside = parser.text()[start..escape].utf8_chunks().flat_map(|chunk| chunk.valid().chars());
                if inside.any(|character| ('\u{2018}'..='\u{201F}').contains(&character)) {
                    return Err(error.help("a curly quote does not close them; type it again in plain ASCII").into());
                }
                let has_escape: bool = escapes && parser.text()[start..escape].contains(&b'\\');
                return Err(if has_escape { error.help(old_advice()).into() } else { error });
            }
            (b'\\', letter) => {
                notes(parser).may_be_older = true;
                parser.advance(if letter == b'\n' { 1 } else { 2 });
                text.push(match letter {
                    b'\\' | b'"' | b'\'' => letter,
                    b'0' => 0,
                    b't' => 9,
                    b'n' => 10,
                    b'r' => 13,
                    _ => return Err(parser.error_from(escape, "unknown escape").help(old_advice()).into()),
                });
            }
            _ => {
                parser.advance(1);
                return Ok(text);
            }
        }
    }
}
