//! Labels, assignments, instructions and macro calls. As in BBC BASIC, a word may run straight into its operand.

use std::sync::LazyLock;

use rasterline_asm::directives::{Argument, CallMacro, OpenScope};
use rasterline_asm::syntax::{ExprId, Parser, Statement};
use rasterline_asm::{Fallible, Lookup, Reference, ScopeKind, Signature};
use rasterline_isa::{Cpu, Mnemonic};
use rasterline_source::{Diagnostic, Name, Span};

use super::directives::Assign;
use super::expression::{self, symbol};
use super::instruction::{instruction, spelled_instruction, starts_with_mnemonic};
use super::keywords::{self, BRACES, Keyword};
use super::listing;
use super::state::state;
use super::trace::{Kind, Traced};

/// Says for each mnemonic whether every CPU has it, so that no macro can have its name.
static IS_UNIVERSAL: LazyLock<[bool; Mnemonic::ALL.len()]> =
    LazyLock::new(|| std::array::from_fn(|index| Cpu::Nmos6502.has(Mnemonic::ALL[index])));

#[inline]
pub(super) fn statement(parser: &mut Parser<'_>, distinct_mnemonics: bool) -> Fallible<Statement> {
    let start: usize = parser.position();
    let word: &[u8] = symbol(parser);
    if word.is_empty() {
        return punctuated(parser);
    }
    if parser.skip_spaces() == b'=' {
        return assignment(parser, word, start);
    }
    match Mnemonic::from_name(word).filter(|&mnemonic| IS_UNIVERSAL[mnemonic as usize]) {
        Some(mnemonic) => instruction(parser, mnemonic),
        None => other_word(parser, word, start, distinct_mnemonics),
    }
}

fn punctuated(parser: &mut Parser<'_>) -> Fallible<Statement> {
    if parser.eat(b'.') {
        label(parser)
    } else if parser.eat(b'{') {
        Ok(parser.directive(OpenScope { bracket: &BRACES, kind: ScopeKind::Unnamed, is_label: false }))
    } else if parser.eat(b'}') {
        Ok(Statement::End(&BRACES, None))
    } else {
        let error: Box<Diagnostic> = parser.expected("a label, an instruction or a directive");
        Err(if parser.peek() == b'*' { error.help("set the origin with `ORG`").into() } else { error })
    }
}

fn label(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let lookup: Lookup = match parser.peek() {
        b'*' => Lookup::Global,
        b'^' => Lookup::Outer(1),
        _ => Lookup::Lexical,
    };
    parser.advance((lookup != Lookup::Lexical).into());
    let start: usize = parser.position();
    match symbol(parser) {
        [] => Err(parser.expected("a label's name")),
        b"P%" | b"CPU" => Err(parser.error_from(start, "this symbol is built in")),
        word => Ok(Statement::Label(Reference { name: parser.intern(word), lookup })),
    }
}

fn assignment(parser: &mut Parser<'_>, word: &[u8], start: usize) -> Fallible<Statement> {
    let span: Span = parser.span_from(start);
    match word {
        b"P%" => return Err(parser.error_from(start, "`P%` cannot be assigned").help("set it with `ORG`").into()),
        b"CPU" => return Err(parser.error_from(start, "`CPU` cannot be assigned").help("leave out the `=`").into()),
        listing::VERBOSE if parser.assembler().pass() == 1 => {
            state(parser.assembler()).sets_verbose = true;
            parser.assembler().wait_for_next_pass()?;
        }
        _ => {}
    }
    let is_default: bool = parser.peek_at(1) == b'?';
    parser.advance(1 + usize::from(is_default));
    let name: Name = parser.intern(word);
    let value: ExprId = parser.expression_to_statement_end()?;
    Ok(parser.directive(Assign { name, span, value, is_default }))
}

fn other_word(parser: &mut Parser<'_>, word: &[u8], start: usize, distinct_mnemonics: bool) -> Fallible<Statement> {
    let keyword: Option<&Keyword> = keywords::at_start_of(word);
    let is_whole_keyword: bool = keyword.is_some_and(|keyword| keyword.name.len() == word.len());
    if is_whole_keyword || !parser.names_a_macro(word) {
        if let Some(keyword) = keyword {
            parser.seek(start + keyword.name.len());
            return (keyword.parse)(parser);
        }
        if starts_with_mnemonic(word, parser.cpu()) && (word.len() == 3 || !distinct_mnemonics) {
            parser.seek(start);
            return spelled_instruction(parser);
        }
    }
    let name: Name = parser.intern(word);
    let span: Span = parser.span_from(start);
    let arguments: Fallible<Vec<Argument>> = arguments(parser);
    if arguments.is_err() {
        parser.skip_line();
    }
    Ok(parser.directive(CallMacro { name, span, signature: Signature::default(), arguments, other_words }))
}

fn arguments(parser: &mut Parser<'_>) -> Fallible<Vec<Argument>> {
    let mut arguments = Vec::<Argument>::new();
    while !parser.at_statement_end() {
        if !arguments.is_empty() {
            parser.expect(b',')?;
        }
        arguments.push(Argument::Value(parser.expression()?));
    }
    Ok(arguments)
}

fn other_words() -> Vec<&'static str> {
    let mnemonics = Mnemonic::ALL.iter().copied().filter(|&mnemonic| IS_UNIVERSAL[mnemonic as usize]);
    mnemonics.map(Mnemonic::name).chain(keywords::names()).collect()
}

/// Wraps a statement that has just been parsed from `start` on, if it adds to the listing or the label dump.
pub(super) fn traced(parser: &mut Parser<'_>, statement: Statement, start: usize) -> Statement {
    let end: usize = parser.position();
    parser.seek(start);
    let kind: Option<Kind> = kind(parser, statement);
    parser.seek(end);
    kind.map_or(statement, |kind| parser.directive(Traced { statement, kind }))
}

fn kind(parser: &mut Parser<'_>, statement: Statement) -> Option<Kind> {
    let text: &[u8] = parser.rest();
    let start: usize = parser.position();
    let word: &[u8] = symbol(parser);
    Some(match statement {
        Statement::Label(reference) => Kind::Label(reference),
        Statement::Instruction(_) => Kind::instruction(text)?,
        _ if word.is_empty() => Kind::Brace,
        _ if parser.skip_spaces() == b'=' => return None,
        _ if parser.names_a_macro(word) => Kind::Call(parser.intern(word)),
        _ => {
            let keyword: &str = keywords::at_start_of(word)?.name;
            parser.seek(start + keyword.len());
            match keyword {
                "SKIP" => Kind::Skip,
                "INCBIN" => Kind::Binary(parser.expression().ok()?),
                "ENDMACRO" => Kind::EndOfMacro,
                "FOR" => Kind::Loop(expression::name(parser, "a counter").ok()?),
                "NEXT" => Kind::Next,
                _ => return None,
            }
        }
    })
}
