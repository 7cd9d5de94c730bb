//! Expressions and ranges.

use nom::Parser;
use nom::combinator::opt;
use rasterline_source::{Diagnostic, Span};

use super::token::{Grammar, Input, Parsed, Problem, failure, identifier, scoped_name, skip_lines, text_of};
use super::{Binary, Expression, ExpressionKind, Field, Layer, Range, Unary, Word, is_comparison, precedence};
use crate::value::Value;

/// The most operators in a row, which nest without brackets.
const MAX_OPERATORS: usize = 256;

/// Longer signs come before those that they start with.
const BINARY: [(&str, Binary); 18] = [
    ("<<", Binary::ShiftLeft),
    (">>", Binary::ShiftRight),
    ("<=", Binary::LessOrEqual),
    (">=", Binary::GreaterOrEqual),
    ("==", Binary::Equal),
    ("!=", Binary::NotEqual),
    ("&&", Binary::LogicalAnd),
    ("||", Binary::LogicalOr),
    ("*", Binary::Multiply),
    ("/", Binary::Divide),
    ("%", Binary::Remainder),
    ("+", Binary::Add),
    ("-", Binary::Subtract),
    ("&", Binary::And),
    ("^", Binary::Xor),
    ("|", Binary::Or),
    ("<", Binary::Less),
    (">", Binary::Greater),
];

impl Grammar {
    pub(super) fn expression<'text>(&self, input: Input<'text>) -> Parsed<'text, Expression> {
        self.operations(input, 0)
    }

    pub(super) fn range<'text>(&self, input: Input<'text>) -> Parsed<'text, Range> {
        let (rest, start) = self.expression(input)?;
        let Some(rest) = self.after(rest, "..") else {
            return Ok((rest, Range { start, end: None, inclusive: false }));
        };
        let (rest, equals) = opt(nom::character::complete::char('=')).parse(rest)?;
        let (rest, end) = self.expression(rest)?;
        Ok((rest, Range { start, end: Some(end), inclusive: equals.is_some() }))
    }

    /// An expression whose operators all have at least the precedence `least`.
    pub(super) fn operations<'text>(&self, input: Input<'text>, least: u8) -> Parsed<'text, Expression> {
        let start: Input<'text> = self.skip(input);
        let (mut rest, mut left) = self.innermost(start, |input| self.prefixed(input))?;
        let mut compared: bool = false;
        loop {
            let next: Input<'text> = self.skip(rest);
            let found: Option<&(&str, Binary)> = BINARY.iter().find(|(sign, _)| next.starts_with(sign.as_bytes()));
            let Some(&(sign, operator)) = found.filter(|(_, operator)| precedence(*operator) >= least) else {
                return Ok((rest, left));
            };
            let after: Input<'text> = &next[sign.len()..];
            if compared && is_comparison(operator) {
                let diagnostic = Diagnostic::error("comparisons cannot be chained").at(self.span(next, after));
                return Err(failure(diagnostic.help("join them with `&&`, or put one in parentheses")));
            }
            compared = is_comparison(operator);
            let (after, right) = self.operations(skip_lines(after), precedence(operator) + 1)?;
            left = self.node(ExpressionKind::Binary(operator, Box::new([left, right])), start, after)?;
            rest = after;
        }
    }

    fn node(&self, kind: ExpressionKind, start: Input<'_>, rest: Input<'_>) -> Result<Expression, nom::Err<Problem>> {
        let expression = Expression::new(kind, self.span(start, rest));
        if expression.height - 1 > MAX_OPERATORS {
            let message: String = format!("this expression is more than {MAX_OPERATORS} operations deep");
            return Err(failure(Diagnostic::error(message).at(self.span(rest, rest))));
        }
        Ok(expression)
    }

    fn prefixed<'text>(&self, input: Input<'text>) -> Parsed<'text, Expression> {
        // `<` and `>` take all the arithmetic after them, but stop at a comparison, whose low byte nobody wants.
        let (operator, least): (Unary, u8) = match input.first() {
            Some(b'-') => (Unary::Negate, u8::MAX),
            Some(b'!') => (Unary::Not, u8::MAX),
            Some(b'~') => (Unary::Complement, u8::MAX),
            Some(b'<') => (Unary::LowByte, precedence(Binary::Or)),
            Some(b'>') => (Unary::HighByte, precedence(Binary::Or)),
            Some(b'+') => return self.operations(&input[1..], u8::MAX),
            _ => return self.postfixed(input),
        };
        let (rest, operand) = self.operations(&input[1..], least)?;
        Ok((rest, self.node(ExpressionKind::Unary(operator, Box::new(operand)), input, rest)?))
    }

    fn postfixed<'text>(&self, input: Input<'text>) -> Parsed<'text, Expression> {
        let (mut rest, mut subject) = self.primary(input)?;
        loop {
            let (after, kind): (Input<'text>, ExpressionKind) = match rest {
                [b'[', inside @ ..] => {
                    let (after, index) = self.bracketed(inside, "]", |input| self.expression(input))?;
                    (after, ExpressionKind::Index(Box::new([subject, index])))
                }
                [b'.', name @ ..] if identifier(name).is_ok() => {
                    let (after, (field, _)) = self.one_of::<Field>(name)?;
                    (after, ExpressionKind::Field(Box::new(subject), field))
                }
                _ => return Ok((rest, subject)),
            };
            subject = self.node(kind, input, after)?;
            rest = after;
        }
    }

    fn primary<'text>(&self, input: Input<'text>) -> Parsed<'text, Expression> {
        let (rest, kind): (Input<'text>, ExpressionKind) = match input {
            [b'(', inside @ ..] => {
                let (rest, (mut items, has_comma)) = self.items(inside)?;
                match items.pop_if(|_| !has_comma) {
                    Some(only) => (rest, only.kind),
                    None => (rest, ExpressionKind::List(items)),
                }
            }
            [b'[', inside @ ..] => self.subscript(inside, |address| ExpressionKind::Byte(Layer::Mapped, address))?,
            [b'"', ..] => {
                let (rest, word) = self.quoted(input, b'"')?;
                let codes: Vec<Value> = word.text.chars().map(|character| Value::Integer(character as i64)).collect();
                let list = Value::list(codes).map_err(|cause| failure(Diagnostic::error(cause).at(word.span)))?;
                (rest, ExpressionKind::Constant(list))
            }
            [b'\'', ..] => self.character(input)?,
            [b'`', ..] => {
                let (rest, word) = self.verbatim(input, b'`')?;
                (rest, ExpressionKind::Name { text: word.text, quoted: true })
            }
            [b'$' | b'%' | b'0'..=b'9', ..] => {
                let (rest, number) = self.number(input)?;
                (rest, ExpressionKind::Constant(number))
            }
            [b'#', rest @ ..] => {
                let diagnostic = Diagnostic::error("a number needs no `#` in a test");
                return Err(failure(diagnostic.at(self.span(input, rest))));
            }
            _ => self.named(input)?,
        };
        Ok((rest, self.node(kind, input, rest)?))
    }

    fn character<'text>(&self, input: Input<'text>) -> Parsed<'text, ExpressionKind> {
        let (rest, word) = self.quoted(input, b'\'')?;
        match word.text.chars().collect::<Vec<char>>()[..] {
            [only] => Ok((rest, ExpressionKind::Constant(Value::Integer(only as i64)))),
            _ => Err(failure(Diagnostic::error("single quotes hold one character").at(word.span))),
        }
    }

    fn named<'text>(&self, input: Input<'text>) -> Parsed<'text, ExpressionKind> {
        let (rest, name) = scoped_name(input).map_err(|_| failure(self.expected(input, "a value")))?;
        let span: Span = self.span(input, rest);
        match (name, self.after(rest, "["), self.after(rest, "(")) {
            (b"if", _, _) => self.choice(rest),
            (b"word", Some(inside), _) => self.subscript(inside, ExpressionKind::Word),
            (b"sprite", Some(inside), _) => self.subscript(inside, ExpressionKind::Sprite),
            (b"bytes", Some(inside), _) => self.bracketed(inside, "]", |input| {
                let (rest, address) = self.expression(input)?;
                let (rest, count) = self.expression(self.require(rest, ",")?)?;
                Ok((rest, ExpressionKind::Bytes(Layer::Mapped, Box::new([address, count]))))
            }),
            // With no count it may be an item of a variable named `ram`, which only the checker can tell.
            (b"ram", Some(inside), _) => self.bracketed(inside, "]", |input| {
                let (rest, address) = self.expression(input)?;
                let Some(rest) = self.after(rest, ",") else {
                    let list = Expression::new(ExpressionKind::Name { text: text_of(name), quoted: false }, span);
                    return Ok((rest, ExpressionKind::Index(Box::new([list, address]))));
                };
                let (rest, count) = self.expression(rest)?;
                Ok((rest, ExpressionKind::Bytes(Layer::Ram, Box::new([address, count]))))
            }),
            (_, _, Some(inside)) => {
                let (rest, (arguments, _)) = self.items(inside)?;
                Ok((rest, ExpressionKind::Apply(Word { text: text_of(name), span }, arguments)))
            }
            _ => Ok((rest, ExpressionKind::Name { text: text_of(name).replace("::", "."), quoted: false })),
        }
    }

    fn subscript<'text>(
        &self,
        inside: Input<'text>,
        kind: fn(Box<Expression>) -> ExpressionKind,
    ) -> Parsed<'text, ExpressionKind> {
        let (rest, operand) = self.bracketed(inside, "]", |input| self.expression(input))?;
        Ok((rest, kind(Box::new(operand))))
    }

    /// What follows `(`: the expressions, and whether there was a comma.
    fn items<'text>(&self, inside: Input<'text>) -> Parsed<'text, (Vec<Expression>, bool)> {
        self.bracketed(inside, ")", |mut rest| {
            let mut items = Vec::<Expression>::new();
            while self.after(rest, ")").is_none() {
                let (after, item) = self.expression(rest)?;
                items.push(item);
                match self.after(after, ",") {
                    Some(after) => rest = after,
                    None => {
                        let has_comma: bool = items.len() > 1;
                        return Ok((after, (items, has_comma)));
                    }
                }
            }
            Ok((rest, (items, true)))
        })
    }

    /// What follows `if` in `if condition { value } else { value }`.
    fn choice<'text>(&self, input: Input<'text>) -> Parsed<'text, ExpressionKind> {
        let braced = |input| self.bracketed(self.require(input, "{")?, "}", |input| self.expression(input));
        let (rest, condition) = self.expression(input)?;
        let (rest, then) = braced(rest)?;
        let rest: Input<'text> = self.require(skip_lines(rest), "else")?;
        let (rest, otherwise) =
            if self.after(rest, "if").is_some() { self.operations(rest, u8::MAX)? } else { braced(rest)? };
        Ok((rest, ExpressionKind::If(Box::new([condition, then, otherwise]))))
    }
}
