//! Operators and operands.

use rasterline_asm::syntax::{ByteSet, Expr, ExprId, ExprList, Infix, Operators, Parser, Prefix, Syntax};
use rasterline_asm::{Fallible, Lookup, Operation, Reference};
use rasterline_object::{BinaryOperator as Binary, UnaryOperator as Unary};

use super::functions::{self, INDEX, INTEGER_DIVIDE, LOGICAL_SHIFT_RIGHT, POWER, SHIFT_LEFT, SHIFT_RIGHT};
use super::segments::LoadAddress;
use super::state::suggestion;
use super::{literal, names};

const NEGATION: u8 = 11;

static PREFIX: [Prefix; 5] = [
    Prefix::new("<", 7, Unary::LowByte),
    Prefix::new(">", 7, Unary::HighByte),
    Prefix::new("^", 7, Unary::BankByte),
    Prefix::new("!", 13, Unary::Complement),
    Prefix::new("not", 13, Unary::Complement),
];

const fn infix(power_groups_from_right: bool) -> [Infix; 30] {
    [
        Infix::new("+", 9, Binary::Add),
        Infix::new("-", 9, Binary::Subtract),
        Infix::new("|", 1, Binary::Or),
        Infix::new("or", 1, Binary::Or),
        Infix::new("xor", 2, Binary::Xor),
        Infix::new("eor", 2, Binary::Xor),
        Infix::new("&", 3, Binary::And),
        Infix::new("and", 3, Binary::And),
        Infix::new("=", 4, Binary::Equal),
        Infix::new("==", 4, Binary::Equal),
        Infix::new("!=", 5, Binary::NotEqual),
        Infix::new("<>", 5, Binary::NotEqual),
        Infix::new("><", 5, Binary::NotEqual),
        Infix::new("<", 6, Binary::Less),
        Infix::new("<=", 6, Binary::LessOrEqual),
        Infix::new(">", 6, Binary::Greater),
        Infix::new(">=", 6, Binary::GreaterOrEqual),
        Infix::calling("<<", 8, &SHIFT_LEFT),
        Infix::calling("asl", 8, &SHIFT_LEFT),
        Infix::calling("lsl", 8, &SHIFT_LEFT),
        Infix::calling(">>", 8, &SHIFT_RIGHT),
        Infix::calling("asr", 8, &SHIFT_RIGHT),
        Infix::calling(">>>", 8, &LOGICAL_SHIFT_RIGHT),
        Infix::calling("lsr", 8, &LOGICAL_SHIFT_RIGHT),
        Infix::new("*", 10, Binary::Multiply),
        Infix::new("/", 10, Binary::Divide),
        Infix::calling("div", 10, &INTEGER_DIVIDE),
        Infix::new("%", 10, Binary::Remainder),
        Infix::new("mod", 10, Binary::Remainder),
        Infix { groups_from_right: power_groups_from_right, ..Infix::calling("^", 12, &POWER) },
    ]
}

static INFIX: [Infix; 30] = infix(true);
static OLD_INFIX: [Infix; 30] = infix(false);

pub(super) static SYNTAX: Syntax = syntax(&INFIX);
pub(super) static OLD_SYNTAX: Syntax = syntax(&OLD_INFIX);

const fn syntax(infix: &'static [Infix]) -> Syntax {
    Syntax {
        word_start: ByteSet::LETTERS,
        word_rest: ByteSet::LETTERS_AND_DIGITS,
        comments: ByteSet::of(b";"),
        slash_comments: true,
        separators: ByteSet::of(b":"),
        statement_ends: ByteSet::of(b"\n;:}"),
        operators: Operators::new(&PREFIX, infix),
        crunched_words: false,
        names_accumulator: false,
        primary,
    }
}

fn primary(parser: &mut Parser<'_>) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let mut operand: ExprId = operand(parser, start)?;
    while parser.eat(b'[') {
        let index: ExprId = parser.group(b']')?;
        operand = parser.operation(Operation::Call(&INDEX), &[operand, index], start)?;
    }
    Ok(operand)
}

#[inline]
fn operand(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    match (parser.peek(), parser.peek_at(1)) {
        (b'$', _) => literal::based(parser, 1, 16),
        (b'%', _) => literal::based(parser, 1, 2),
        (b'&', b'0'..=b'7') => literal::based(parser, 1, 8),
        (b'0', b'x') => literal::based(parser, 2, 16),
        (b'0', b'b') => literal::based(parser, 2, 2),
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => literal::decimal(parser),
        (b'"' | b'\'', _) => literal::character_or_string(parser),
        (b'(', _) => {
            parser.advance(1);
            parser.group(b')')
        }
        (b'[', _) => {
            parser.advance(1);
            let items: ExprList =
                if parser.skip_spaces() == b']' { ExprList::default() } else { parser.expression_list()? };
            parser.expect(b']')?;
            parser.node(Expr::List(items), start)
        }
        (b'*', _) => {
            parser.advance(1);
            parser.node(Expr::Here, start)
        }
        (b'&', _) => load_address(parser, start),
        (b'+', _) => {
            let label: Reference = names::anonymous(parser);
            parser.node(Expr::Symbol(label), start)
        }
        (b'-', _) => negation_or_anonymous_label(parser, start),
        _ => {
            let reference: Reference = names::symbol(parser, "a value")?;
            if parser.peek() == b'(' && reference.lookup == Lookup::Global {
                return call(parser, start);
            }
            parser.node(Expr::Symbol(reference), start)
        }
    }
}

fn negation_or_anonymous_label(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    parser.take_while(|byte| byte == b'-');
    let is_label: bool = parser.at_statement_end() || matches!(parser.peek(), b',' | b')' | b']');
    parser.seek(start);
    if is_label {
        let label: Reference = names::anonymous(parser);
        return parser.node(Expr::Symbol(label), start);
    }
    parser.advance(1);
    let operand: ExprId = parser.expression_above(NEGATION)?;
    parser.node(Expr::Unary(Unary::Negate, operand), start)
}

/// `&label` or `&*`, with one `&` for each `!pseudopc` to undo.
fn load_address(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    let levels: usize = parser.take_while(|byte| byte == b'&').len();
    if parser.peek().is_ascii_digit() {
        return Err(parser.expected("an octal digit").help("hexadecimal numbers start with `$`").into());
    }
    let label: Option<Reference> = if parser.eat(b'*') { None } else { Some(names::symbol(parser, "a label")?) };
    parser.computed(LoadAddress { label, levels }, start)
}

fn call(parser: &mut Parser<'_>, start: usize) -> Fallible<ExprId> {
    let name: &[u8] = &parser.text()[start..parser.position()];
    match functions::ALL.iter().find(|function| function.name.as_bytes().eq_ignore_ascii_case(name)) {
        Some(function) => parser.call(function, start),
        None => {
            let candidate: Option<&str> = suggestion(parser, name, functions::ALL.iter().map(|function| function.name));
            let name = String::from_utf8_lossy(name).into_owned();
            Err(parser.error_from(start, format!("unknown function `{name}`")).suggest(candidate).into())
        }
    }
}
