//! Operators, literals and symbols.

use rasterline_asm::syntax::{ByteSet, Computed, Expr, ExprId, Infix, Notation, Operators, Parser, Prefix, Syntax};
use rasterline_asm::{Assembler, Fallible, Operation, Reference, Value, Width};
use rasterline_object::BinaryOperator::{self as Binary};
use rasterline_object::UnaryOperator::{self as Unary};
use rasterline_source::{Name, Span, closest};

use super::{functions, number};

const TIGHTEST: u8 = 7;

pub(super) static SYNTAX: Syntax = Syntax {
    word_start: ByteSet::LETTERS,
    word_rest: ByteSet::LETTERS_AND_DIGITS,
    comments: ByteSet::of(b";\\"),
    slash_comments: false,
    separators: ByteSet::of(b":"),
    statement_ends: ByteSet::of(b"\n;\\:{}"),
    operators: Operators::new(
        &[
            Prefix::new("<", TIGHTEST, Unary::LowByte),
            Prefix::new(">", TIGHTEST, Unary::HighByte),
            Prefix::new("-", TIGHTEST, Unary::Negate),
            Prefix::ignored("+", TIGHTEST),
        ],
        &[
            Infix::calling("OR", 1, &functions::OR),
            Infix::calling("EOR", 1, &functions::EOR),
            Infix::calling("AND", 2, &functions::AND),
            Infix::new("=", 3, Binary::Equal),
            Infix::new("==", 3, Binary::Equal),
            Infix::new("<>", 3, Binary::NotEqual),
            Infix::new("!=", 3, Binary::NotEqual),
            Infix::new("<", 3, Binary::Less),
            Infix::new("<=", 3, Binary::LessOrEqual),
            Infix::new(">", 3, Binary::Greater),
            Infix::new(">=", 3, Binary::GreaterOrEqual),
            Infix::new("+", 4, Binary::Add),
            Infix::new("-", 4, Binary::Subtract),
            Infix::new("*", 5, Binary::Multiply),
            Infix::calling("/", 5, &functions::DIVIDE),
            Infix::calling("DIV", 5, &functions::DIV),
            Infix::calling("MOD", 5, &functions::MOD),
            Infix::calling("<<", 5, &functions::SHIFT_LEFT),
            Infix::calling(">>", 5, &functions::SHIFT_RIGHT),
            Infix::calling("^", 6, &functions::POWER),
        ],
    ),
    crunched_words: true,
    names_accumulator: true,
    primary,
};

/// The symbol's name that starts right here, with its `%` or `$`; empty if none does.
#[inline]
pub(super) fn symbol<'a>(parser: &mut Parser<'a>) -> &'a [u8] {
    let rest: &'a [u8] = parser.rest();
    let length: usize = parser.word().len();
    let has_suffix: bool = length > 0 && matches!(parser.peek(), b'%' | b'$');
    parser.advance(has_suffix.into());
    &rest[..length + usize::from(has_suffix)]
}

/// Moves over blanks and interns the name after them. `what` names it for the error.
pub(super) fn name(parser: &mut Parser<'_>, what: &str) -> Fallible<Name> {
    parser.skip_spaces();
    match symbol(parser) {
        [] => Err(parser.expected(what)),
        word => Ok(parser.intern(word)),
    }
}

fn primary(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    match parser.peek() {
        b'&' | b'$' => prefixed_integer(parser, 16, Notation::Other),
        b'%' => prefixed_integer(parser, 2, Notation::Binary),
        b'0'..=b'9' | b'.' => decimal(parser),
        b'"' => string(parser),
        b'\'' => {
            let [_, character, b'\'', ..] = *parser.rest() else {
                return Err(parser.expected("a value").help("write one character between single quotes").into());
            };
            parser.advance(3);
            parser.node(Expr::Integer(untabbed(character).into(), Width::Natural, Notation::Other), start)
        }
        bracket @ (b'(' | b'[') => {
            parser.advance(1);
            parser.group(if bracket == b'(' { b')' } else { b']' })
        }
        b'*' => {
            parser.advance(1);
            parser.node(Expr::Here, start)
        }
        _ => named(parser),
    }
}

#[inline]
fn prefixed_integer(parser: &mut Parser<'_>, radix: u32, notation: Notation) -> Fallible<ExprId> {
    let start: usize = parser.position();
    parser.advance(1);
    let mut value: i64 = parser.digits(radix, false)?;
    while parser.peek() == b'_' && value <= u32::MAX.into() {
        parser.advance(1);
        let group: usize = parser.position();
        let low: i64 = parser.digits(radix, false)?;
        let scale = i64::from(radix).saturating_pow((parser.position() - group) as u32);
        value = value.saturating_mul(scale).saturating_add(low);
    }
    if value > u32::MAX.into() {
        return Err(parser.error_from(start, "this number does not fit in 32 bits"));
    }
    parser.node(Expr::Integer(value, Width::Natural, notation), start)
}

#[inline]
fn decimal(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let rest: &[u8] = parser.rest();
    let digits: &[u8] = parser.take_while(|byte| byte.is_ascii_digit());
    let value: Value = if digits.len() < 10 && !matches!(parser.peek(), b'.' | b'_' | b'e' | b'E') {
        Value::integer(digits.iter().fold(0, |value: i64, digit: &u8| value * 10 + i64::from(digit - b'0')))
    } else {
        parser.seek(start);
        let (real, length): (f64, usize) = number::decimal(rest).ok_or_else(|| parser.expected("a value"))?;
        parser.advance(length);
        number::value(real)
    };
    match value {
        Value::Integer(whole, width) => parser.node(Expr::Integer(whole, width, Notation::Decimal), start),
        real => parser.literal(real, start),
    }
}

/// BeebAsm reads every tab as a space.
fn untabbed(byte: u8) -> u8 {
    if byte == b'\t' { b' ' } else { byte }
}

fn string(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let mut text = Vec::<u8>::new();
    loop {
        parser.advance(1);
        text.extend(parser.take_while(|byte| byte != b'"' && byte != b'\n').iter().map(|&byte| untabbed(byte)));
        if parser.peek() != b'"' {
            return Err(parser.error_from(start, "this string is never closed"));
        }
        parser.advance(1);
        if parser.peek() != b'"' {
            return parser.literal(Value::text(text), start);
        }
        text.push(b'"');
    }
}

/// The symbol `CPU`.
struct CurrentCpu;

impl Computed for CurrentCpu {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        Ok(Value::integer(assembler.cpu().is_cmos().into()))
    }
}

#[inline]
fn named(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    match symbol(parser) {
        [] => Err(parser.expected("a value")),
        _ if matches!(parser.peek(), b'(' | b'~') => call(parser, start),
        b"P%" => parser.node(Expr::Here, start),
        b"CPU" => parser.computed(CurrentCpu, start),
        word @ [.., b'$'] if word.eq_ignore_ascii_case(b"TIME$") => {
            parser.operation(Operation::Call(&functions::TIME), &[], start)
        }
        word => {
            let name: Name = parser.intern(word);
            parser.node(Expr::Symbol(Reference::lexical(name)), start)
        }
    }
}

/// Parses a function's call. The name is not a symbol's, since a bracket follows it at once.
fn call(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    parser.advance((parser.peek() == b'~').into());
    let word: &[u8] = &parser.text()[start..parser.position()];
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    if is("LO") || is("HI") {
        parser.expect(b'(')?;
        let operand: ExprId = parser.group(b')')?;
        return parser.node(Expr::Unary(if is("LO") { Unary::LowByte } else { Unary::HighByte }, operand), start);
    }
    if let Some(function) = functions::NAMED.iter().find(|function| is(function.name)) {
        return parser.call(function, start);
    }
    let written: String = word.escape_ascii().to_string();
    let names = functions::NAMED.iter().map(|function| function.name).chain(["LO", "HI"]);
    Err(parser.error_from(start, format!("unknown function `{written}`")).suggest(closest(&written, names)).into())
}
