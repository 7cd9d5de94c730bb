//! Rows of expressions, and what a line does once it has been parsed.

use rasterline_asm::syntax::{Computed, ExprId, Parser};
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_source::Span;

use super::builtins::check_count;
use super::memory::measured;
use super::names::Label;
use super::object::{Modes, Object, items, object};
use super::operators::marked;
use super::sequences::{elements, tuple};

/// Runs a line. It defines the label itself, since what a label means depends on the statement.
pub(super) type Action = Box<dyn Fn(&mut Assembler, Option<&Label>) -> Fallible>;

pub(super) fn action(run: impl Fn(&mut Assembler, Option<&Label>) -> Fallible + 'static) -> Fallible<Action> {
    Ok(Box::new(run))
}

/// For a statement whose label stands for its address and its bytes.
pub(super) fn plain(run: impl Fn(&mut Assembler) -> Fallible + 'static) -> Fallible<Action> {
    action(move |assembler, label| measured(assembler, label, &run))
}

/// Each with whether a `*` before it spreads its items into the row.
#[derive(Debug, Default)]
pub(super) struct Arguments(Vec<(ExprId, bool)>);

impl Arguments {
    /// Up to the end of the line.
    pub(super) fn parse(parser: &mut Parser<'_>) -> Fallible<Arguments> {
        Arguments::parse_with(parser, |parser| parser.expression())
    }

    /// The same, where brackets around an address mean indirection.
    pub(super) fn operands(parser: &mut Parser<'_>) -> Fallible<Arguments> {
        Arguments::parse_with(parser, operand)
    }

    pub(super) fn between(parser: &mut Parser<'_>, least: usize, most: usize) -> Fallible<Arguments> {
        let arguments = Arguments::parse(parser)?;
        parser.end_statement()?;
        check_count(arguments.0.len(), least, most).map(|()| arguments)
    }

    fn parse_with(parser: &mut Parser<'_>, item: fn(&mut Parser<'_>) -> Fallible<ExprId>) -> Fallible<Arguments> {
        let mut all = Vec::<(ExprId, bool)>::new();
        while if all.is_empty() { !parser.at_statement_end() } else { parser.eat(b',') } {
            let is_spread: bool = eat_spread(parser);
            all.push((item(parser)?, is_spread));
        }
        Ok(Arguments(all))
    }

    /// After an opening bracket, up to `close`. It also gives the expression, if there is one and no comma.
    pub(super) fn bracketed(parser: &mut Parser<'_>, close: u8) -> Fallible<(Arguments, Option<ExprId>)> {
        let mut all = Vec::<(ExprId, bool)>::new();
        while !parser.eat(close) {
            let is_spread: bool = eat_spread(parser);
            all.push((parser.expression()?, is_spread));
            if !parser.eat(b',') {
                parser.expect(close)?;
                let only: Option<ExprId> = if let [(only, false)] = all[..] { Some(only) } else { None };
                return Ok((Arguments(all), only));
            }
        }
        Ok((Arguments(all), None))
    }

    pub(super) fn of(all: Vec<ExprId>) -> Arguments {
        Arguments(all.into_iter().map(|expression| (expression, false)).collect())
    }

    pub(super) fn get(&self, index: usize) -> Option<ExprId> {
        self.0.get(index).map(|&(expression, _)| expression)
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = ExprId> {
        self.0.iter().map(|&(expression, _)| expression)
    }

    /// Each with the place where it is written.
    pub(super) fn evaluate(&self, assembler: &mut Assembler) -> Vec<(Value, Span)> {
        let mut values = Vec::<(Value, Span)>::with_capacity(self.0.len());
        for &(expression, is_spread) in &self.0 {
            let (value, span) = (assembler.evaluate(expression), assembler.span_of(expression));
            match is_spread.then(|| elements(&value)).flatten() {
                Some(all) if assembler.allow_sequence(values.len() + all.len(), 4).is_ok() => {
                    values.extend(all.iter().map(|item| (item.clone(), span)));
                }
                _ => values.push((value, span)),
            }
        }
        values
    }

    pub(super) fn values(&self, assembler: &mut Assembler) -> Vec<Value> {
        if self.0.iter().any(|&(_, is_spread)| is_spread) {
            return self.evaluate(assembler).into_iter().map(|(value, _)| value).collect();
        }
        self.0.iter().map(|&(expression, _)| assembler.evaluate(expression)).collect()
    }
}

/// A `*` spreads what follows it, unless that is an operator and the `*` is the program counter.
fn eat_spread(parser: &mut Parser<'_>) -> bool {
    let is_operand = |rest: &[u8]| {
        let is_operator: bool = [&b"x "[..], b"in "].iter().any(|word| rest.starts_with(word));
        !is_operator && rest.first().is_some_and(|&byte| starts_name(byte) || b"([{\"'$0123456789".contains(&byte))
    };
    let is_spread: bool = parser.skip_spaces() == b'*' && {
        let rest: &[u8] = &parser.rest()[1..];
        is_operand(&rest[rest.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count()..])
    };
    parser.advance(is_spread.into());
    is_spread
}

fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || !byte.is_ascii()
}

pub(super) struct Sequence {
    pub(super) items: Arguments,
    pub(super) is_tuple: bool,
}

impl Computed for Sequence {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        let all: Vec<Value> = self.items.values(assembler);
        if self.is_tuple { tuple(assembler, all) } else { assembler.list_of(all) }
    }
}

/// The rest of the line as one value, which is a tuple if there are several.
pub(super) fn one_value(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let items = Arguments::parse(parser)?;
    match items.0[..] {
        [] => Err(parser.expected("a value")),
        [(only, false)] => Ok(only),
        _ => parser.computed(Sequence { items, is_tuple: true }, start),
    }
}

pub(super) struct Marked(pub(super) ExprId, pub(super) u8);

impl Computed for Marked {
    fn evaluate(&self, assembler: &mut Assembler, _: Span) -> Fallible<Value> {
        let value: Value = assembler.evaluate(self.0);
        marked(assembler, &value, self.1)
    }
}

/// A tuple as an operand. `(address, x)` is indirect, and any other repeats its instruction.
struct OperandTuple(Sequence);

impl Computed for OperandTuple {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        let all: Value = self.0.evaluate(assembler, span)?;
        let Some([address, index]) = items(&all) else { return Ok(all) };
        match (object(address), object(index)) {
            (Some(Object::Register(_)), _) => Ok(all),
            (_, Some(&Object::Register(letter))) => {
                let indexed: Value = marked(assembler, address, letter)?;
                marked(assembler, &indexed, Modes::INDIRECT)
            }
            _ => Ok(all),
        }
    }
}

/// Brackets mean indirection only when they hold the whole address.
fn operand(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let (close, mark): (u8, u8) = match parser.skip_spaces() {
        b'(' => (b')', Modes::INDIRECT),
        b'[' => (b']', Modes::LONG_INDIRECT),
        _ => return parser.expression(),
    };
    let start: usize = parser.position();
    parser.advance(1);
    let (items, only): (Arguments, Option<ExprId>) = Arguments::bracketed(parser, close)?;
    let is_whole: bool = parser.at_statement_end() || parser.peek() == b',';
    let sequence = Sequence { items, is_tuple: close == b')' };
    let first: ExprId = match only {
        Some(only) if is_whole => parser.computed(Marked(only, mark), start)?,
        Some(only) if sequence.is_tuple => only,
        None if is_whole && sequence.is_tuple => parser.computed(OperandTuple(sequence), start)?,
        _ => parser.computed(sequence, start)?,
    };
    parser.expression_after(first, start, 0)
}

/// Passes over the rest of the statement, and gives the text between each two commas that no bracket or quote holds.
pub(super) fn texts(parser: &mut Parser<'_>) -> Vec<Span> {
    let mut all = Vec::<Span>::new();
    while if all.is_empty() { !parser.at_statement_end() } else { parser.eat(b',') } {
        parser.skip_spaces();
        let start: usize = parser.position();
        let (mut depth, mut quote): (usize, Option<u8>) = (0, None);
        loop {
            match parser.peek() {
                b'\n' => break,
                byte if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
                byte @ (b'"' | b'\'') => quote = Some(byte),
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b',' if depth == 0 => break,
                b';' => break,
                _ => {}
            }
            parser.advance(1);
        }
        all.push(parser.span_from(start));
    }
    all
}
