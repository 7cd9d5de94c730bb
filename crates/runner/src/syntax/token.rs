//! The smallest pieces of the grammar: blanks, words, numbers and strings, and the errors that parsing gives.

use std::cell::{Cell, RefCell};

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_while, take_while1};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{not, opt, recognize, value};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use rasterline_rig::Vocabulary;
use rasterline_source::{Diagnostic, Span, describe_character};

use super::Word;
use crate::value::Value;

/// How deep brackets, blocks and operators may nest.
const MAX_NESTING: usize = 64;

pub(super) type Input<'text> = &'text [u8];
pub(super) type Parsed<'text, Output> = IResult<Input<'text>, Output, Problem>;

/// Empty while another alternative may still match; a [`nom::Err::Failure`] says what is wrong.
#[derive(Debug)]
pub(super) struct Problem(pub Option<Box<Diagnostic>>);

impl ParseError<Input<'_>> for Problem {
    fn from_error_kind(_: Input<'_>, _: ErrorKind) -> Problem {
        Problem(None)
    }

    fn append(_: Input<'_>, _: ErrorKind, other: Problem) -> Problem {
        other
    }
}

pub(super) fn failure(diagnostic: Diagnostic) -> nom::Err<Problem> {
    nom::Err::Failure(Problem(Some(Box::new(diagnostic))))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn comment(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    preceded(char(';'), take_till(|byte| byte == b'\n')).parse(input)
}

fn spaces(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    alt((take_while1(|byte| matches!(byte, b' ' | b'\t' | 0x0C)), tag("\u{a0}"), comment)).parse(input)
}

/// Skips blanks, comments and line ends.
pub(super) fn skip_lines(input: Input<'_>) -> Input<'_> {
    many0_count(alt((spaces, tag("\n")))).parse(input).map_or(input, |(rest, _)| rest)
}

pub(super) fn identifier(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    recognize((satisfy(|first| first.is_ascii_alphabetic() || first == '_'), take_while(is_word_byte))).parse(input)
}

/// A name with its scopes: `main.loop`, `main::loop`, `main.@again`, `main@again`.
pub(super) fn scoped_name(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    let separator = alt((tag(".@"), tag("::@"), tag("::"), tag("."), tag("@")));
    recognize((opt(char('@')), identifier, many0_count((separator, identifier)))).parse(input)
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect())
}

/// The state that the grammar's rules share.
pub(super) struct Grammar {
    /// The position of the end of the text, from which that of any input follows.
    end: u32,
    nesting: Cell<usize>,
    /// Inside brackets a line end is a blank.
    in_brackets: Cell<bool>,
    pub warnings: RefCell<Vec<Diagnostic>>,
}

impl Grammar {
    pub(super) fn new(whole: Span) -> Grammar {
        Grammar { end: whole.end, nesting: Cell::new(0), in_brackets: Cell::new(false), warnings: RefCell::default() }
    }

    /// From the start of `from` to the start of `rest`.
    pub(super) fn span(&self, from: Input<'_>, rest: Input<'_>) -> Span {
        Span { start: self.end - from.len() as u32, end: self.end - rest.len() as u32 }
    }

    pub(super) fn skip<'text>(&self, input: Input<'text>) -> Input<'text> {
        if self.in_brackets.get() {
            return skip_lines(input);
        }
        many0_count(spaces).parse(input).map_or(input, |(rest, _)| rest)
    }

    /// Parses the inside of a block.
    pub(super) fn nested<'text, Output>(
        &self,
        input: Input<'text>,
        rule: impl FnOnce(Input<'text>) -> Parsed<'text, Output>,
    ) -> Parsed<'text, Output> {
        self.deeper(MAX_NESTING, input, rule)
    }

    /// Parses an operand, which is a level of nesting only if another lies inside it.
    pub(super) fn innermost<'text, Output>(
        &self,
        input: Input<'text>,
        rule: impl FnOnce(Input<'text>) -> Parsed<'text, Output>,
    ) -> Parsed<'text, Output> {
        self.deeper(MAX_NESTING + 1, input, rule)
    }

    fn deeper<'text, Output>(
        &self,
        most: usize,
        input: Input<'text>,
        rule: impl FnOnce(Input<'text>) -> Parsed<'text, Output>,
    ) -> Parsed<'text, Output> {
        if self.nesting.get() >= most {
            let message: String = format!("this is nested more than {MAX_NESTING} deep");
            return Err(failure(Diagnostic::error(message).at(self.span(input, input))));
        }
        self.nesting.set(self.nesting.get() + 1);
        let parsed: Parsed<'text, Output> = rule(input);
        self.nesting.set(self.nesting.get() - 1);
        parsed
    }

    /// Parses `rule` and then `closer`, over as many lines as it takes.
    pub(super) fn bracketed<'text, Output>(
        &self,
        input: Input<'text>,
        closer: &'static str,
        rule: impl FnOnce(Input<'text>) -> Parsed<'text, Output>,
    ) -> Parsed<'text, Output> {
        let outer: bool = self.in_brackets.replace(true);
        let parsed: Parsed<'text, Output> =
            rule(input).and_then(|(rest, output)| Ok((self.require(rest, closer)?, output)));
        self.in_brackets.set(outer);
        parsed
    }

    /// Matches a word or a sign. A word must end there, and `=` is not the start of `==`.
    pub(super) fn token<'text>(&self, text: &'static str) -> impl Fn(Input<'text>) -> Parsed<'text, ()> {
        let is_word: bool = text.bytes().all(is_word_byte);
        move |input| {
            let goes_on = satisfy(|next| if is_word { is_word_byte(next as u8) } else { text == "=" && next == '=' });
            value((), terminated(tag(text), not(goes_on))).parse(self.skip(input))
        }
    }

    /// What follows `text`, if that comes next.
    pub(super) fn after<'text>(&self, input: Input<'text>, text: &'static str) -> Option<Input<'text>> {
        self.token(text)(input).ok().map(|(rest, ())| rest)
    }

    pub(super) fn require<'text>(
        &self,
        input: Input<'text>,
        text: &'static str,
    ) -> Result<Input<'text>, nom::Err<Problem>> {
        self.after(input, text).ok_or_else(|| failure(self.expected(input, &format!("`{text}`"))))
    }

    pub(super) fn expected(&self, input: Input<'_>, wanted: &str) -> Diagnostic {
        let input: Input<'_> = self.skip(input);
        let word: usize = input.iter().take_while(|&&byte| is_word_byte(byte)).count();
        let (found, length): (String, usize) = match input.first() {
            None => ("the end of the file".to_owned(), 0),
            Some(b'\n') => ("the end of the line".to_owned(), 0),
            Some(_) if word > 0 => (format!("`{}`", text_of(&input[..word.min(40)])), word),
            Some(_) => describe_character(input),
        };
        Diagnostic::error(format!("expected {wanted}, found {found}")).at(self.span(input, &input[length..]))
    }

    /// One or more of `rule`, between commas. A line may end after a comma.
    pub(super) fn list<'text, Output>(
        &self,
        input: Input<'text>,
        rule: impl Fn(Input<'text>) -> Parsed<'text, Output>,
    ) -> Parsed<'text, Vec<Output>> {
        let comma = |input| self.token(",")(input).map(|(rest, ())| (skip_lines(rest), ()));
        nom::multi::separated_list1(comma, rule).parse(input)
    }

    fn spelled<'text>(
        &self,
        input: Input<'text>,
        wanted: &str,
        mut rule: impl Parser<Input<'text>, Output = Input<'text>, Error = Problem>,
    ) -> Parsed<'text, Word> {
        let input: Input<'text> = self.skip(input);
        let (rest, text) = rule.parse(input).map_err(|_| failure(self.expected(input, wanted)))?;
        Ok((rest, Word { text: text_of(text), span: self.span(input, rest) }))
    }

    pub(super) fn name<'text>(&self, input: Input<'text>, wanted: &str) -> Parsed<'text, Word> {
        self.spelled(input, wanted, identifier)
    }

    /// A word that may start with a digit and hold hyphens: `65c02`, `unset-memory`.
    pub(super) fn loose_name<'text>(&self, input: Input<'text>, wanted: &str) -> Parsed<'text, Word> {
        self.spelled(input, wanted, take_while1(|byte| is_word_byte(byte) || byte == b'-'))
    }

    pub(super) fn one_of<'text, Meaning: Vocabulary>(&self, input: Input<'text>) -> Parsed<'text, (Meaning, Span)> {
        let (rest, word) = self.name(input, &format!("a {}", Meaning::NOUN))?;
        Ok((rest, (meaning_of(&word)?, word.span)))
    }

    pub(super) fn number<'text>(&self, input: Input<'text>) -> Parsed<'text, Value> {
        if let Ok((rest, text)) = recognize((digit1::<_, Problem>, char('.'), digit1)).parse(input) {
            let real: Option<f64> = text_of(text).parse().ok().filter(|real: &f64| real.is_finite());
            let too_large = || failure(Diagnostic::error("this number is too large").at(self.span(input, rest)));
            return Ok((rest, Value::Real(real.ok_or_else(too_large)?)));
        }
        let (rest, (radix, digits)): (Input<'text>, (u32, Input<'text>)) = (
            alt((
                value(16, alt((tag("$"), tag_no_case("0x")))),
                value(2, alt((tag("%"), tag_no_case("0b")))),
                value(10, nom::combinator::peek(digit1)),
            )),
            take_while(is_word_byte),
        )
            .parse(input)?;
        let number = i64::from_str_radix(&text_of(digits).replace('_', ""), radix).map_err(|error| {
            let message: String = match (error.kind(), radix) {
                (std::num::IntErrorKind::PosOverflow, _) => "this number is too large".to_owned(),
                (_, 2) => "this is not a binary number".to_owned(),
                (_, 16) => "this is not a hexadecimal number".to_owned(),
                _ => "this is not a decimal number".to_owned(),
            };
            failure(Diagnostic::error(message).at(self.span(input, rest)))
        })?;
        Ok((rest, Value::Integer(number)))
    }

    /// Text between two `quote`s on one line, as it stands.
    pub(super) fn verbatim<'text>(&self, input: Input<'text>, quote: u8) -> Parsed<'text, Word> {
        let (rest, text) =
            preceded(char(quote.into()), take_till(|byte| byte == quote || byte == b'\n')).parse(input)?;
        self.close_quote(input, rest, quote, text)
    }

    /// Text between two `quote`s on one line, with its backslash escapes worked out.
    pub(super) fn quoted<'text>(&self, input: Input<'text>, quote: u8) -> Parsed<'text, Word> {
        let (mut rest, _) = char(quote.into()).parse(input)?;
        let mut text = Vec::<u8>::new();
        loop {
            let (after, plain) = take_till(|byte| byte == quote || byte == b'\n' || byte == b'\\').parse(rest)?;
            text.extend_from_slice(plain);
            let [b'\\', escape, following @ ..] = after else { return self.close_quote(input, after, quote, &text) };
            text.push(match escape {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'0' => 0,
                b'\\' | b'"' | b'\'' => *escape,
                _ => {
                    let diagnostic = Diagnostic::error("unknown escape").at(self.span(after, &after[1..]));
                    return Err(failure(diagnostic.help(r#"the escapes are \n, \r, \t, \0, \\, \" and \'"#)));
                }
            });
            rest = following;
        }
    }

    fn close_quote<'text>(
        &self,
        start: Input<'text>,
        rest: Input<'text>,
        quote: u8,
        text: &[u8],
    ) -> Parsed<'text, Word> {
        match rest.strip_prefix(&[quote]) {
            Some(rest) => Ok((rest, Word { text: text_of(text), span: self.span(start, rest) })),
            None => {
                let message: String = format!("the closing {} is missing", char::from(quote));
                Err(failure(Diagnostic::error(message).at(self.span(start, rest))))
            }
        }
    }

    pub(super) fn string<'text>(&self, input: Input<'text>, wanted: &str) -> Parsed<'text, Word> {
        self.quoted(self.opening_quote(input, wanted)?, b'"')
    }

    /// A string in which a backslash separates folders.
    pub(super) fn path<'text>(&self, input: Input<'text>) -> Parsed<'text, Word> {
        self.verbatim(self.opening_quote(input, "a file name")?, b'"')
    }

    fn opening_quote<'text>(&self, input: Input<'text>, wanted: &str) -> Result<Input<'text>, nom::Err<Problem>> {
        let input: Input<'text> = self.skip(input);
        if input.starts_with(b"\"") {
            Ok(input)
        } else {
            Err(failure(self.expected(input, &format!("{wanted} in quotes"))))
        }
    }
}

pub(super) fn meaning_of<Meaning: Vocabulary>(word: &Word) -> Result<Meaning, nom::Err<Problem>> {
    Meaning::from_word(&word.text).ok_or_else(|| failure(Meaning::unknown(&word.text, word.span)))
}
