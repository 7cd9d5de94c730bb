//! The grammar of expressions.

use std::cmp::Ordering;

use rasterline_asm::functions::{Body, Function};
use rasterline_asm::syntax::{ByteSet, Computed, ExprId, Infix, Operators, Parser, Postfix, Prefix, Syntax};
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, Value};
use rasterline_source::{Diagnostic, Name, Span};

use super::arguments::{Arguments, Marked, Sequence};
use super::arithmetic::Arithmetic::{self, *};
use super::builtins::builtin;
use super::calls::call_value;
use super::literal::{number, prefixed_string, quoted};
use super::memory::star;
use super::names::{Label, parse_label, read_found, read_missing, resolve};
use super::numbers::{integer, truth};
use super::object::{Modes, Object, is_unknown, items, object};
use super::operators::{Binary, EQUAL, UNEQUAL, Unary, binary, member_of, unary};
use super::sequences::{Subscript, broadcast, dictionary, index, pair};
use super::state::notes;

const CHOICE: u8 = 2;
/// Of `,x`, and of `<` and the other prefixes that take all that follows them.
const INDEX: u8 = 3;
const OR: u8 = 6;
const AND: u8 = 8;
const COMPARISON: u8 = 9;
const SIGN: u8 = 17;
const TIGHTEST: u8 = 30;

macro_rules! operator {
    ($table:ident, $text:literal, $precedence:expr, $arity:literal, $body:expr) => {
        $table::calling(
            $text,
            $precedence,
            &Function { name: $text, arity: ($arity, $arity), body: Body::Lenient($body) },
        )
    };
}

macro_rules! prefix {
    ($text:literal, $precedence:expr, $operator:expr) => {
        operator!(Prefix, $text, $precedence, 1, |assembler, only| unary(assembler, $operator, &only[0]))
    };
}

macro_rules! infix {
    ($text:literal, $precedence:expr, $operator:expr) => {
        operator!(Infix, $text, $precedence, 2, |assembler, both| binary(assembler, $operator, &both[0], &both[1]))
    };
}

macro_rules! turbo {
    ($text:literal, $operator:expr) => {
        operator!(Infix, $text, OR, 2, |assembler, both| in_sixteen_bits(assembler, $operator, both))
    };
}

const PREFIX: &[Prefix] = &[
    prefix!("!", SIGN, Unary::Not),
    prefix!("~", SIGN, Unary::Invert),
    prefix!("<", INDEX, Unary::Part { from: 0, length: 8 }),
    prefix!("<>", INDEX, Unary::Part { from: 0, length: 16 }),
    prefix!(">", INDEX, Unary::Part { from: 8, length: 8 }),
    prefix!(">`", INDEX, Unary::Part { from: 8, length: 16 }),
    prefix!("><", INDEX, Unary::SwappedWord),
    prefix!("`", INDEX, Unary::Part { from: 16, length: 8 }),
    prefix!("^", INDEX, Unary::Decimal),
];

const INFIX: &[Infix] = &[
    infix!("=", COMPARISON, EQUAL),
    infix!("==", COMPARISON, EQUAL),
    infix!("===", COMPARISON, Binary::Identical(true)),
    infix!("!=", COMPARISON, UNEQUAL),
    infix!("!==", COMPARISON, Binary::Identical(false)),
    infix!("!in", COMPARISON, Binary::Contains(false)),
    infix!("in", COMPARISON, Binary::Contains(true)),
    infix!("<", COMPARISON, Binary::Compare([true, false, false])),
    infix!("<=", COMPARISON, Binary::Compare([true, true, false])),
    infix!("<=>", COMPARISON, Binary::Order),
    infix!("<>", COMPARISON, UNEQUAL),
    infix!("<?", 10, Binary::Pick(Ordering::Less)),
    infix!("<<", 14, Binary::Number(ShiftLeft)),
    infix!(">", COMPARISON, Binary::Compare([false, false, true])),
    infix!(">=", COMPARISON, Binary::Compare([false, true, true])),
    infix!("><", COMPARISON, UNEQUAL),
    infix!(">?", 10, Binary::Pick(Ordering::Greater)),
    infix!(">>", 14, Binary::Number(ShiftRight)),
    infix!("|", 11, Binary::Number(Or)),
    infix!("^", 12, Binary::Number(Xor)),
    infix!("^^", 7, Binary::Xor),
    infix!("&", 13, Binary::Number(And)),
    infix!("+", 15, Binary::Number(Add)),
    infix!("-", 15, Binary::Number(Subtract)),
    infix!("*", 16, Binary::Number(Multiply)),
    infix!("/", 16, Binary::Number(Divide)),
    infix!("//", 16, Binary::Number(Remainder)),
    infix!("%", 16, Binary::Number(Remainder)),
    infix!("..", 19, Binary::Join),
    infix!("x", 20, Binary::Repeat),
];

const INDEXED: Postfix = Postfix { text: ",", precedence: INDEX, parse: indexed };

/// Those that may follow a macro's name in its call.
const SELECTORS: [Postfix; 3] = [
    Postfix { text: ".", precedence: TIGHTEST, parse: selected_member },
    Postfix { text: "[", precedence: TIGHTEST, parse: subscripted },
    Postfix { text: "(", precedence: TIGHTEST, parse: called },
];

const POSTFIX: &[Postfix] = &[
    INDEXED,
    SELECTORS[0],
    SELECTORS[1],
    SELECTORS[2],
    // It binds tighter than anything on its left, but takes `..` and `x` in on its right.
    Postfix {
        text: "**",
        precedence: TIGHTEST,
        parse: |parser, left, start| pairing(parser, Binary::Number(Power), SIGN, left, start),
    },
    Postfix {
        text: "&&",
        precedence: AND,
        parse: |parser, left, start| pairing(parser, Binary::And, AND, left, start),
    },
    Postfix { text: "||", precedence: OR, parse: |parser, left, start| pairing(parser, Binary::Or, OR, left, start) },
    Postfix { text: "??", precedence: CHOICE, parse: |parser, left, start| choice(parser, true, left, start) },
    Postfix { text: "?", precedence: CHOICE, parse: |parser, left, start| choice(parser, false, left, start) },
];

const TURBO_INFIX: &[Infix] = &[
    turbo!("+", Add),
    turbo!("-", Subtract),
    turbo!("*", Multiply),
    turbo!("/", Divide),
    turbo!("&", And),
    turbo!(".", Or),
    turbo!(":", Xor),
    infix!("=", OR, EQUAL),
    infix!("<", OR, Binary::Compare([true, false, false])),
    infix!(">", OR, Binary::Compare([false, false, true])),
];

const fn syntax(operators: Operators) -> Syntax {
    Syntax {
        word_start: ByteSet::LETTERS.and_range(0x80, 0xFF),
        word_rest: ByteSet::LETTERS_AND_DIGITS.and_range(0x80, 0xFF),
        comments: ByteSet::of(b";"),
        slash_comments: false,
        separators: ByteSet::EMPTY,
        statement_ends: ByteSet::of(b"\n;"),
        operators,
        crunched_words: false,
        names_accumulator: false,
        primary,
    }
}

pub(super) static SYNTAX: Syntax = syntax(Operators::new(PREFIX, INFIX).with_postfix(POSTFIX));
pub(super) static TURBO_SYNTAX: Syntax = syntax(Operators::new(PREFIX, TURBO_INFIX).with_postfix(&[INDEXED]));

fn in_sixteen_bits(assembler: &mut Assembler, operator: Arithmetic, both: &[Value]) -> Fallible<Value> {
    match binary(assembler, Binary::Number(operator), &both[0], &both[1])? {
        Value::Unknown => Ok(Value::Unknown),
        result => Ok(Value::integer(integer(assembler, &result)? & 0xFFFF)),
    }
}

/// An expression that is a closure.
struct Node<F>(F);

impl<F: Fn(&mut Assembler, Span) -> Fallible<Value>> Computed for Node<F> {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        (self.0)(assembler, span)
    }
}

pub(super) fn node(
    parser: &mut Parser<'_>,
    start: usize,
    evaluate: impl Fn(&mut Assembler, Span) -> Fallible<Value> + 'static,
) -> Fallible<ExprId> {
    parser.computed(Node(evaluate), start)
}

/// Reads a name, which means something built in unless a symbol has it.
pub(super) fn read(assembler: &mut Assembler, label: &Label) -> Value {
    match resolve(assembler, label) {
        Some(found) => read_found(assembler, found, label.span),
        None => builtin(assembler, label.reference.name).unwrap_or_else(|| read_missing(assembler, label)),
    }
}

pub(super) fn symbol(parser: &mut Parser<'_>, label: Label, start: usize) -> Fallible<ExprId> {
    node(parser, start, move |assembler, _| Ok(read(assembler, &label)))
}

fn primary(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let constant = |parser: &mut Parser<'_>, length: usize, object: Object| {
        parser.advance(length);
        parser.literal(object.into(), start)
    };
    match (parser.peek(), parser.peek_at(1)) {
        (b'0'..=b'9' | b'$' | b'%', _) | (b'.', b'0'..=b'9') => number(parser),
        (b'"' | b'\'', _) => quoted(parser).and_then(|text| parser.literal(Value::text(text), start)),
        (b'.', b'.') if parser.peek_at(2) == b'.' => constant(parser, 3, Object::Fold),
        (b'?', _) => constant(parser, 1, Object::Gap),
        (b'+' | b'-', _) => signed_or_anonymous(parser),
        (first @ (b'.' | b'*' | b'#' | b'(' | b'[' | b'{'), next) => {
            parser.advance(1);
            match first {
                b'.' => names(parser, start),
                b'*' => node(parser, start, |assembler, _| Ok(star(assembler))),
                b'#' => {
                    let mark: u8 = if matches!(next, b'+' | b'-') { Modes::SIGNED } else { Modes::IMMEDIATE };
                    parser.expression().and_then(|value| parser.computed(Marked(value, mark), start))
                }
                b'{' => braces(parser, start),
                _ => match Arguments::bracketed(parser, if first == b'(' { b')' } else { b']' })? {
                    (_, Some(only)) if first == b'(' => Ok(only),
                    (items, _) => parser.computed(Sequence { items, is_tuple: first == b'(' }, start),
                },
            }
        }
        (b'\\', _) => Err(missing_argument(parser)),
        (_, next) => matches!(next, b'"' | b'\'').then(|| prefixed_string(parser)).flatten().unwrap_or_else(|| {
            let label: Label = parse_label(parser, "a value")?;
            symbol(parser, label, start)
        }),
    }
}

/// The parser stands on the `\` of a parameter that nothing has replaced.
pub(super) fn missing_argument(parser: &mut Parser<'_>) -> Box<Diagnostic> {
    let start: usize = parser.position();
    parser.advance(1);
    parser.take_while(|byte| byte.is_ascii_alphanumeric() || b"_{}@".contains(&byte));
    match parser.is_in_generated_text() {
        true => parser.error_from(start, "the call gives no argument for this"),
        false => parser.error_from(start, "a parameter can only stand in a macro"),
    }
}

/// A run of one sign is an anonymous label, unless an operand follows it.
fn signed_or_anonymous(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let (start, sign) = (parser.position(), parser.peek());
    let count: usize = parser.take_while(|byte| byte == sign).len();
    let span: Span = parser.span_from(start);
    if b",)]}:;\n/&|=?".contains(&parser.skip_spaces()) || parser.at_text("!=") {
        let nth = u8::try_from(count).map_err(|_| parser.error_from(start, "this reaches over too many labels"))?;
        let lookup: Lookup = if sign == b'+' { Lookup::Forward(nth) } else { Lookup::Backward(nth) };
        let reference = Reference { name: parser.intern(&[sign]), lookup };
        return symbol(parser, Label { reference, is_local: false, within: None, span }, start);
    }
    parser.seek(start + 1);
    let operand: ExprId = parser.expression_above(SIGN)?;
    let operator: Unary = if sign == b'+' { Unary::Plus } else { Unary::Negate };
    node(parser, start, move |assembler, _| {
        let value: Value = assembler.evaluate(operand);
        unary(assembler, operator, &value)
    })
}

/// After a dot: a symbol's name as a value, or several in brackets.
fn names(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    let one = |parser: &mut Parser<'_>| {
        let start: usize = parser.position();
        let name: Name = parse_label(parser, "a name")?.reference.name;
        parser.literal(Object::Symbol(name).into(), start)
    };
    let close: u8 = match parser.skip_spaces() {
        b'(' => b')',
        b'[' => b']',
        _ => return one(parser),
    };
    parser.advance(1);
    let mut all = Vec::<ExprId>::new();
    while !parser.eat(close) {
        parser.eat(b'.');
        all.push(one(parser)?);
        if !parser.eat(b',') {
            parser.expect(close)?;
            if let ([only], b')') = (&all[..], close) {
                return Ok(*only);
            }
            break;
        }
    }
    parser.computed(Sequence { items: Arguments::of(all), is_tuple: close == b')' }, start)
}

/// After `{`: keys with or without values, and a value without a key for the default.
fn braces(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    let mut entries = Vec::<(ExprId, Option<ExprId>)>::new();
    let mut default: Option<ExprId> = None;
    while !parser.eat(b'}') {
        if parser.eat(b':') {
            default = Some(parser.expression()?);
        } else {
            let key: ExprId = parser.expression()?;
            entries.push((key, parser.eat(b':').then(|| parser.expression()).transpose()?));
        }
        if !parser.eat(b',') {
            parser.expect(b'}')?;
            break;
        }
    }
    node(parser, start, move |assembler, _| {
        let mut all = Vec::<Value>::with_capacity(entries.len());
        for &(key, value) in &entries {
            let (key, value) = (assembler.evaluate(key), value.map(|value| assembler.evaluate(value)));
            all.push(if let Some(value) = value { pair(assembler, key, value)? } else { key });
        }
        let default: Option<Value> = default.map(|default| assembler.evaluate(default));
        dictionary(assembler, &all, default)
    })
}

type Parsed = Fallible<Option<ExprId>>;

/// A comma is an operator only if a register's letter follows at once.
fn indexed(parser: &mut Parser<'_>, left: ExprId, start: usize) -> Parsed {
    let letter: u8 =
        if notes(parser).settings.is_case_sensitive { parser.peek() } else { parser.peek().to_ascii_lowercase() };
    let next: u8 = parser.peek_at(1);
    if !b"xyzsrdbk".contains(&letter) || parser.syntax.word_rest.contains(next) || matches!(next, b'"' | b'\'') {
        return Ok(None);
    }
    parser.advance(1);
    parser.computed(Marked(left, letter), start).map(Some)
}

fn selected_member(parser: &mut Parser<'_>, left: ExprId, start: usize) -> Parsed {
    if parser.peek() == b'.' {
        return Ok(None);
    }
    let names: ExprId = names(parser, parser.position())?;
    member(parser, left, names, start).map(Some)
}

fn member(parser: &mut Parser<'_>, left: ExprId, names: ExprId, start: usize) -> Fallible<ExprId> {
    node(parser, start, move |assembler, _| {
        let (value, wanted) = (assembler.evaluate(left), assembler.evaluate(names));
        member_of(assembler, &value, &wanted, assembler.span_of(names))
    })
}

/// The member `label` of `left`.
pub(super) fn named_member(parser: &mut Parser<'_>, left: ExprId, label: &Label, start: usize) -> Fallible<ExprId> {
    let name: ExprId = parser.literal(Object::Symbol(label.reference.name).into(), parser.start_of(label.span))?;
    member(parser, left, name, start)
}

fn subscripted(parser: &mut Parser<'_>, left: ExprId, start: usize) -> Parsed {
    // An index is one part, and a slice two or three.
    let mut subscripts = Vec::<Vec<Option<ExprId>>>::new();
    while subscripts.is_empty() || parser.eat(b',') {
        let mut parts = Vec::<Option<ExprId>>::new();
        while parts.is_empty() || (parts.len() < 3 && parser.eat(b':')) {
            let is_absent: bool =
                parser.skip_spaces() == b':' || (!parts.is_empty() && matches!(parser.peek(), b',' | b']'));
            parts.push(if is_absent { None } else { Some(parser.expression()?) });
        }
        subscripts.push(parts);
    }
    parser.expect(b']')?;
    let evaluate = move |assembler: &mut Assembler, _| {
        let value: Value = assembler.evaluate(left);
        let subscript = |parts: &Vec<Option<ExprId>>| match parts[..] {
            [Some(only)] => Subscript::Index(assembler.evaluate(only)),
            _ => Subscript::Slice(std::array::from_fn(|place| Some(assembler.evaluate((*parts.get(place)?)?)))),
        };
        let subscripts: Vec<Subscript> = subscripts.iter().map(subscript).collect();
        index(assembler, &value, &subscripts)
    };
    node(parser, start, evaluate).map(Some)
}

fn called(parser: &mut Parser<'_>, left: ExprId, start: usize) -> Parsed {
    let (arguments, _): (Arguments, Option<ExprId>) = Arguments::bracketed(parser, b')')?;
    let evaluate = move |assembler: &mut Assembler, span: Span| {
        let (callee, arguments) = (assembler.evaluate(left), arguments.values(assembler));
        call_value(assembler, &callee, arguments, span)
    };
    node(parser, start, evaluate).map(Some)
}

/// Both sides of `&&` and `||` are worked out, but a fault in the one that does not count is no error.
fn pairing(parser: &mut Parser<'_>, operator: Binary, floor: u8, left: ExprId, start: usize) -> Parsed {
    let right: ExprId = parser.expression_above(floor)?;
    let evaluate = move |assembler: &mut Assembler, _| {
        let left: Value = assembler.evaluate(left);
        let is_single: bool = items(&left).is_none() && !is_unknown(&left) && object(&left) != Some(&Object::Fold);
        if matches!(operator, Binary::And | Binary::Or)
            && is_single
            && truth(assembler, &left)? == (operator == Binary::Or)
        {
            let right: Value = assembler.evaluate_quietly(right);
            return if items(&right).is_some() { binary(assembler, operator, &left, &right) } else { Ok(left) };
        }
        let right: Value = assembler.evaluate(right);
        binary(assembler, operator, &left, &right)
    };
    node(parser, start, evaluate).map(Some)
}

/// `condition ? one : other`, or with `??` the same item by item.
fn choice(parser: &mut Parser<'_>, is_broadcast: bool, condition: ExprId, start: usize) -> Parsed {
    let one: ExprId = parser.expression()?;
    parser.expect(b':')?;
    let other: ExprId = parser.expression_above(CHOICE - 1)?;
    let evaluate = move |assembler: &mut Assembler, _| {
        let condition: Value = assembler.evaluate(condition);
        if is_broadcast {
            let all: [&Value; 3] = [&condition, &assembler.evaluate(one), &assembler.evaluate(other)];
            return broadcast(assembler, &all, &|assembler, row| {
                Ok(row[if truth(assembler, row[0])? { 1 } else { 2 }].clone())
            });
        }
        let holds: Option<bool> = if is_unknown(&condition) { None } else { Some(truth(assembler, &condition)?) };
        let [one, other]: [Value; 2] = [(one, true), (other, false)].map(|(side, when)| match holds == Some(when) {
            true => assembler.evaluate(side),
            false => assembler.evaluate_quietly(side),
        });
        Ok(holds.map_or(Value::Unknown, |holds| if holds { one } else { other }))
    };
    node(parser, start, evaluate).map(Some)
}

/// What a call names. It ends at the first blank, since the arguments follow.
pub(super) fn callee(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    const MOST_SELECTORS: usize = 64;
    let start: usize = parser.position();
    let mut callee: ExprId = primary(parser)?;
    for _ in 0..MOST_SELECTORS {
        let Some(selector) = SELECTORS.iter().find(|selector| parser.at_text(selector.text)) else { break };
        parser.advance(1);
        callee = (selector.parse)(parser, callee, start)?.ok_or_else(|| parser.expected("a member's name"))?;
    }
    Ok(callee)
}
