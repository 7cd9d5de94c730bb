//! The syntax of a configuration: `BLOCK { name: attribute = value, …; … }`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_while, take_while1};
use nom::character::complete::{char, digit1, hex_digit1, multispace1, one_of, satisfy};
use nom::combinator::{map_opt, opt, recognize, value};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use rasterline_object::BinaryOperator;
use rasterline_source::{Diagnostic, SourceFile, Span, describe_character};

use super::OUTPUT_MARK;

const DEEPEST_BRACKETS: u8 = 100;

#[derive(Clone, Debug)]
pub(super) enum Step {
    Number(i64),
    Symbol(String),
    StartAddress,
    Operator(BinaryOperator),
}

/// An expression in postfix order, so that no length of it can exhaust the stack.
#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub(super) steps: Vec<Step>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Setting {
    Text(String),
    /// A word such as `yes` is a formula of one symbol.
    Formula(Formula),
}

/// A name, with what belongs to it.
pub(super) struct Named<T> {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) content: T,
}

pub(super) type Attribute = Named<Setting>;
pub(super) type Entry = Named<Vec<Attribute>>;
pub(super) type Block = Named<Vec<Entry>>;

struct Fault<'a> {
    rest: &'a [u8],
    expected: &'static str,
}

impl<'a> ParseError<&'a [u8]> for Fault<'a> {
    fn from_error_kind(rest: &'a [u8], _: ErrorKind) -> Fault<'a> {
        Fault { rest, expected: "" }
    }

    fn append(_: &'a [u8], _: ErrorKind, other: Fault<'a>) -> Fault<'a> {
        other
    }
}

type Parsed<'a, T> = nom::IResult<&'a [u8], T, Fault<'a>>;

fn after_blanks(input: &[u8]) -> &[u8] {
    let comment = preceded(char('#'), take_till(|byte| byte == b'\n'));
    let skipped: Parsed<'_, usize> = many0_count(alt((multispace1, comment))).parse(input);
    skipped.map_or(input, |(rest, _)| rest)
}

/// After blanks and comments, `parser` must succeed. `expected` names what it takes.
fn required<'a, T>(
    input: &'a [u8],
    expected: &'static str,
    mut parser: impl Parser<&'a [u8], Output = T, Error = Fault<'a>>,
) -> Parsed<'a, T> {
    let rest: &[u8] = after_blanks(input);
    parser.parse(rest).map_err(|error| match error {
        nom::Err::Failure(inner) => nom::Err::Failure(inner),
        _ => nom::Err::Failure(Fault { rest, expected }),
    })
}

/// One of `marks` if it is next. The blanks before it are taken only with it.
fn optional_mark<'a>(input: &'a [u8], marks: &'static str) -> Parsed<'a, Option<char>> {
    opt(|input| one_of(marks).parse(after_blanks(input))).parse(input)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn word(input: &[u8]) -> Parsed<'_, String> {
    let first = satisfy(|letter| letter.is_ascii_alphabetic() || letter == '_');
    recognize((first, take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_'))).map(lossy).parse(input)
}

fn text(input: &[u8]) -> Parsed<'_, String> {
    let closing = |rest| required_here(rest, "a closing `\"`", b'"');
    let quoted = delimited(char('"'), take_till(|byte| byte == b'"' || byte == b'\n'), closing);
    alt((quoted, tag(OUTPUT_MARK))).map(lossy).parse(input)
}

fn required_here<'a>(rest: &'a [u8], expected: &'static str, byte: u8) -> Parsed<'a, ()> {
    rest.strip_prefix(&[byte]).map(|rest| (rest, ())).ok_or(nom::Err::Failure(Fault { rest, expected }))
}

fn number(input: &[u8]) -> Parsed<'_, i64> {
    let digits = alt((
        preceded(alt((tag("$"), tag_no_case("0x"))), hex_digit1).map(|digits| (digits, 16)),
        preceded(char('%'), take_while1(|byte| matches!(byte, b'0' | b'1'))).map(|digits| (digits, 2)),
        digit1.map(|digits| (digits, 10)),
    ));
    map_opt(digits, |(digits, radix)| u32::from_str_radix(&lossy(digits), radix).ok().map(i64::from)).parse(input)
}

fn factor(input: &[u8], depth: u8) -> Parsed<'_, Vec<Step>> {
    if depth == DEEPEST_BRACKETS {
        return Err(nom::Err::Failure(Fault { rest: input, expected: "an expression with fewer brackets and signs" }));
    }
    match optional_mark(input, "(+-")? {
        (rest, Some('(')) => {
            let (rest, steps): (&[u8], Vec<Step>) = sum(rest, depth + 1)?;
            required(rest, "`)`", char(')')).map(|(rest, _)| (rest, steps))
        }
        (rest, Some('+')) => factor(rest, depth + 1),
        (rest, Some(_)) => {
            let (rest, mut steps): (&[u8], Vec<Step>) = factor(rest, depth + 1)?;
            steps.extend([Step::Number(-1), Step::Operator(BinaryOperator::Multiply)]);
            Ok((rest, steps))
        }
        (rest, None) => {
            let step = alt((number.map(Step::Number), word.map(Step::Symbol), value(Step::StartAddress, tag("%S"))));
            required(rest, "a value (a name, or a number of up to 32 bits)", step.map(|step| vec![step]))
        }
    }
}

fn chain<'a>(
    input: &'a [u8],
    marks: &'static str,
    operand: impl Fn(&'a [u8]) -> Parsed<'a, Vec<Step>>,
) -> Parsed<'a, Vec<Step>> {
    let (mut rest, mut steps): (&[u8], Vec<Step>) = operand(input)?;
    while let (after, Some(mark)) = optional_mark(rest, marks)? {
        let (after, right): (&[u8], Vec<Step>) = operand(after)?;
        steps.extend(right);
        steps.push(Step::Operator(match mark {
            '+' => BinaryOperator::Add,
            '-' => BinaryOperator::Subtract,
            '*' => BinaryOperator::Multiply,
            _ => BinaryOperator::Divide,
        }));
        rest = after;
    }
    Ok((rest, steps))
}

fn sum(input: &[u8], depth: u8) -> Parsed<'_, Vec<Step>> {
    chain(input, "+-", |input| chain(input, "*/", |input| factor(input, depth)))
}

/// Turns the rest of the input into places in its file.
#[derive(Clone, Copy)]
struct Grammar<'a>(&'a SourceFile);

impl<'a> Grammar<'a> {
    fn span(self, from: &[u8], to: &[u8]) -> Span {
        let length: usize = self.0.text().len();
        self.0.span(length - from.len()..length - to.len())
    }

    /// A name, and then what `content` takes.
    fn named<T>(
        self,
        input: &'a [u8],
        expected: &'static str,
        content: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
    ) -> Parsed<'a, Named<T>> {
        let (rest, name): (&[u8], String) = required(input, expected, alt((word, text)))?;
        let span: Span = self.span(after_blanks(input), rest);
        content(rest).map(|(rest, content)| (rest, Named { name, span, content }))
    }

    /// Items up to the mark `end`.
    fn items<T>(mut rest: &'a [u8], end: &'static str, item: impl Fn(&'a [u8]) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
        let mut items = Vec::<T>::new();
        loop {
            if let (after, Some(_)) = optional_mark(rest, end)? {
                return Ok((after, items));
            }
            let (after, next): (&[u8], T) = item(rest)?;
            items.push(next);
            rest = after;
        }
    }

    /// The `=` before it and the `,` after it may be left out.
    fn setting(self, input: &'a [u8]) -> Parsed<'a, Setting> {
        if after_blanks(input).starts_with(b":") {
            return Err(nom::Err::Failure(Fault {
                rest: after_blanks(input),
                expected: "`=`, or a `;` before this entry",
            }));
        }
        let start: &[u8] = after_blanks(optional_mark(input, "=")?.0);
        let formula =
            |input| sum(input, 0).map(|(rest, steps)| (rest, Formula { steps, span: self.span(start, rest) }));
        let (rest, setting): (&[u8], Setting) =
            alt((text.map(Setting::Text), formula.map(Setting::Formula))).parse(start)?;
        Ok((optional_mark(rest, ",")?.0, setting))
    }

    fn entry(self, input: &'a [u8]) -> Parsed<'a, Entry> {
        let attribute = |input| self.named(input, "an attribute or `;`", |rest| self.setting(rest));
        self.named(input, "a name or `}`", |rest| Grammar::items(required(rest, "`:`", char(':'))?.0, ";", attribute))
    }

    fn block(self, input: &'a [u8]) -> Parsed<'a, Block> {
        let entries = |rest| Grammar::items(required(rest, "`{`", char('{'))?.0, "}", |input| self.entry(input));
        self.named(input, "a block such as `MEMORY`", entries)
    }

    fn explain(self, Fault { rest, expected }: Fault<'_>) -> Diagnostic {
        let length: usize =
            rest.iter().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte)).count();
        let (found, length): (String, usize) =
            if length == 0 { describe_character(rest) } else { (format!("`{}`", lossy(&rest[..length])), length) };
        Diagnostic::error(format!("expected {expected}, found {found}")).at(self.span(rest, &rest[length..]))
    }
}

pub(super) fn parse(file: &SourceFile) -> Result<Vec<Block>, Box<Diagnostic>> {
    let mut rest: &[u8] = file.text();
    let mut blocks = Vec::<Block>::new();
    while !after_blanks(rest).is_empty() {
        let (after, block): (&[u8], Block) = Grammar(file).block(rest).map_err(|error| match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) => Grammar(file).explain(fault),
            nom::Err::Incomplete(_) => Grammar(file).explain(Fault { rest, expected: "a whole block" }),
        })?;
        blocks.push(block);
        rest = after;
    }
    Ok(blocks)
}
