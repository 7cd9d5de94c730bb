//! The functions and variables that give a number.

use std::mem::discriminant;

use rasterline_asm::syntax::{Expr, ExprId, Keywords, Parser};
use rasterline_asm::tokens::{Token, TokenKind};
use rasterline_asm::{Fallible, Operation, SymbolId, Value};
use rasterline_object::{AddressSize, BinaryOperator, UnaryOperator};
use rasterline_source::{Diagnostic, Name, closest};

use super::names::{path, plain_name};
use super::processor::{CAPABILITIES, Processor};
use super::settings::Features;
use super::steps::{constant_in, integer};
use super::symbols::Path;
use super::{expand, instruction, linkage, scan, scopes};

/// The major version is in the high byte.
const VERSION: i64 = 2 << 8 | 19;

#[derive(Clone, Copy)]
enum Kind {
    Variable(fn(&mut Parser<'_>) -> Fallible<i64>),
    /// Reads its arguments and answers at once.
    Number(fn(&mut Parser<'_>) -> Fallible<i64>),
    Question(fn(&mut Parser<'_>) -> Fallible<bool>),
    /// An operator on one expression, or on two.
    Operator(Operation),
    /// Sixteen bits of an expression, from this one up.
    Word(i64),
}

static FUNCTIONS: Keywords<Kind> = Keywords::new(&[
    (".addrsize", Kind::Number(address_size)),
    (".asize", Kind::Variable(|_| Ok(8))),
    (".bank", Kind::Operator(Operation::Call(&linkage::BANK))),
    (".bankbyte", Kind::Operator(Operation::Unary(UnaryOperator::BankByte))),
    (".blank", Kind::Question(|parser| Ok(token_list(parser, b')')?.is_empty()))),
    (".capability", Kind::Question(has_capabilities)),
    (".const", Kind::Question(is_constant)),
    (".cpu", Kind::Variable(|parser| Ok(Processor::current(parser.assembler()).instruction_sets()))),
    (".defined", Kind::Question(is_defined)),
    (".definedmacro", Kind::Question(is_macro)),
    (".hibyte", Kind::Operator(Operation::Unary(UnaryOperator::HighByte))),
    (".hiword", Kind::Word(16)),
    (".isize", Kind::Variable(|_| Ok(8))),
    (".ismnemonic", Kind::Question(is_mnemonic)),
    (".lobyte", Kind::Operator(Operation::Unary(UnaryOperator::LowByte))),
    (".loword", Kind::Word(0)),
    (".match", Kind::Question(|parser| lists_agree(parser, are_alike))),
    (".max", Kind::Operator(Operation::Binary(BinaryOperator::Max))),
    (".min", Kind::Operator(Operation::Binary(BinaryOperator::Min))),
    (".referenced", Kind::Question(is_referenced)),
    (".sizeof", Kind::Number(scopes::size_of)),
    (".strat", Kind::Number(character_at)),
    (".strlen", Kind::Number(|parser| Ok(scan::string(parser)?.len() as i64))),
    (".tcount", Kind::Number(|parser| Ok(token_list(parser, b')')?.len() as i64))),
    (".time", Kind::Variable(|parser| Ok(parser.assembler().time()?.seconds))),
    (".version", Kind::Variable(|_| Ok(VERSION))),
    (".xmatch", Kind::Question(|parser| lists_agree(parser, are_same))),
]);

/// Every reserved word that is no directive.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let others: [&str; 4] = [".mod", ".paramcount", ".set", ".xor"];
    FUNCTIONS.words().chain(expand::FUNCTIONS.iter().map(|&(name, _)| name)).chain(others)
}

/// The parser stands on the dot.
pub(super) fn function(parser: &mut Parser<'_>, features: Features) -> Fallible<ExprId> {
    let start: usize = parser.position();
    let word: &[u8] = scan::keyword(scan::word(parser, features));
    let Some(&kind) = FUNCTIONS.get(word) else {
        let written: String = word.escape_ascii().to_string();
        let error: Box<Diagnostic> = parser.error_from(start, format!("expected a value, found `{written}`"));
        return Err(error.suggest(closest(&written, names())).into());
    };
    let value: i64 = match kind {
        Kind::Variable(read) => read(parser)?,
        Kind::Number(answer) => bracketed(parser, answer)?,
        Kind::Question(answer) => bracketed(parser, answer)?.into(),
        Kind::Operator(operation @ Operation::Binary(_)) => {
            let both = |parser: &mut Parser<'_>| {
                Ok([parser.expression()?, parser.expect(b',').and_then(|()| parser.expression())?])
            };
            let operands: [ExprId; 2] = bracketed(parser, both)?;
            return parser.operation(operation, &operands, start);
        }
        Kind::Operator(operation) => {
            let operand: ExprId = bracketed(parser, |parser| parser.expression())?;
            return parser.operation(operation, &[operand], start);
        }
        Kind::Word(lowest_bit) => {
            let operand: ExprId = bracketed(parser, |parser| parser.expression())?;
            let shift: ExprId = integer(parser, lowest_bit, start)?;
            let mask: ExprId = integer(parser, 0xFFFF, start)?;
            let shifted: ExprId = parser.node(Expr::Binary(BinaryOperator::ShiftRight, operand, shift), start)?;
            return parser.node(Expr::Binary(BinaryOperator::And, shifted, mask), start);
        }
    };
    integer(parser, value, start)
}

fn bracketed<T>(parser: &mut Parser<'_>, inside: impl FnOnce(&mut Parser<'_>) -> Fallible<T>) -> Fallible<T> {
    parser.expect(b'(')?;
    let result: T = inside(parser)?;
    parser.expect(b')').map(|()| result)
}

/// The symbol that the next name means so far. Once a scope has used an outer symbol, ca65 finds that use instead.
fn mentioned(parser: &mut Parser<'_>) -> Fallible<Option<SymbolId>> {
    let features: Features = scan::features(parser);
    let Path { scope, reference, span } = path(parser, features)?;
    parser.assembler().record_reference(scope, reference, span);
    Ok(parser.assembler().mentioned(reference, scope))
}

pub(super) fn is_defined(parser: &mut Parser<'_>) -> Fallible<bool> {
    Ok(mentioned(parser)?.is_some_and(|symbol| parser.assembler().has_definition(symbol)))
}

pub(super) fn is_referenced(parser: &mut Parser<'_>) -> Fallible<bool> {
    Ok(mentioned(parser)?.is_some_and(|symbol| parser.assembler().has_been_read(symbol)))
}

pub(super) fn is_constant(parser: &mut Parser<'_>) -> Fallible<bool> {
    let expression: ExprId = parser.expression()?;
    Ok(matches!(parser.assembler().evaluate(expression), Value::Integer(..)))
}

fn address_size(parser: &mut Parser<'_>) -> Fallible<i64> {
    Ok(match mentioned(parser)?.and_then(|symbol| parser.assembler().symbol_size(symbol)) {
        None => 0,
        Some(AddressSize::ZeroPage) => 1,
        Some(AddressSize::Absolute) => 2,
    })
}

fn has_capabilities(parser: &mut Parser<'_>) -> Fallible<bool> {
    loop {
        let Path { reference, span, .. }: Path = plain_name(parser)?;
        let name: String = parser.names().text(reference.name).to_ascii_uppercase();
        if !CAPABILITIES.contains(&name.as_str()) {
            let error = Diagnostic::error(format!("unknown capability `{name}`")).at(span);
            return Err(error.suggest(closest(&name, CAPABILITIES)).into());
        }
        if !parser.eat(b',') {
            return Ok(matches!(Processor::current(parser.assembler()), Processor::Chip(cpu) if cpu.is_cmos()));
        }
    }
}

fn is_macro(parser: &mut Parser<'_>) -> Fallible<bool> {
    let name: Name = scan::identifier(parser, "a macro's name")?;
    Ok(parser.assembler().token_macros().get(name).is_some_and(|definition| !definition.is_inline))
}

fn is_mnemonic(parser: &mut Parser<'_>) -> Fallible<bool> {
    let name: Name = scan::identifier(parser, "a word")?;
    let word: Vec<u8> = parser.names().bytes(name).to_vec();
    Ok(instruction::mnemonic(parser.assembler(), &word).is_some()
        && parser.assembler().token_macros().get(name).is_none())
}

fn character_at(parser: &mut Parser<'_>) -> Fallible<i64> {
    let text: Vec<u8> = scan::string(parser)?;
    parser.expect(b',')?;
    let index: i64 = constant_in(parser, 0..=text.len() as i64 - 1, "an index into this string")?;
    Ok(parser.assembler().encoding().encode(text[index as usize]).into())
}

/// The tokens in braces, or else those before the next `end`.
fn token_list(parser: &mut Parser<'_>, end: u8) -> Fallible<Vec<Token>> {
    let is_braced: bool = parser.eat(b'{');
    let end: u8 = if is_braced { b'}' } else { end };
    let mut tokens = Vec::<Token>::new();
    while parser.skip_spaces() != end {
        tokens.push(scan::token(parser)?.ok_or_else(|| parser.expected(&format!("`{}`", char::from(end))))?);
        parser.assembler().allow_tokens(tokens.len())?;
    }
    parser.advance(is_braced.into());
    Ok(tokens)
}

fn lists_agree(parser: &mut Parser<'_>, agree: fn(Token, Token) -> bool) -> Fallible<bool> {
    let first: Vec<Token> = token_list(parser, b',')?;
    parser.expect(b',')?;
    let second: Vec<Token> = token_list(parser, b')')?;
    Ok(first.len() == second.len() && first.into_iter().zip(second).all(|(one, other)| agree(one, other)))
}

/// Any two names are alike, as are any two numbers; but each reserved word and mark is a kind of its own.
fn are_alike(one: Token, other: Token) -> bool {
    match one.kind {
        TokenKind::Mark(_) | TokenKind::Keyword(_) => one.kind == other.kind,
        _ => discriminant(&one.kind) == discriminant(&other.kind),
    }
}

fn are_same(one: Token, other: Token) -> bool {
    one.kind == other.kind
        && (one.spelling == other.spelling || !matches!(one.kind, TokenKind::Word | TokenKind::RegionalWord))
}
