//! Labels, assignments, instructions and macro calls.

use rasterline_asm::directives::{Argument, Assign, CallMacro, LabelledOperand, Origin};
use rasterline_asm::syntax::{ExprId, Instruction, Parser, Shape, Statement};
use rasterline_asm::{Binding, Fallible, Reference, Signature};
use rasterline_isa::{Cpu, Mnemonic};
use rasterline_object::AddressSize;
use rasterline_source::{Diagnostic, Name, Span};

use super::directives::{self, directive};
use super::expression::{anonymous, regional};

pub(super) fn statement(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let start: usize = parser.position();
    match parser.peek() {
        b'.' => {
            parser.advance(1);
            let word: &[u8] = parser.word();
            directive(parser, word, start)
        }
        b'*' => {
            parser.advance(1);
            parser.expect(b'=')?;
            let address: ExprId = parser.expression_to_statement_end()?;
            Ok(parser.directive(Origin { address }))
        }
        b'+' | b'-' => {
            let label: Reference = anonymous(parser);
            if !matches!(parser.peek(), b' ' | b'\t' | b'\n' | b';' | b':') {
                return Err(parser.expected("a space after the anonymous label"));
            }
            parser.advance((parser.peek() == b':').into());
            Ok(Statement::Label(label))
        }
        b'@' => {
            let reference: Reference = regional(parser)?;
            definition(parser, reference, start)
        }
        _ => after_word(parser, start),
    }
}

#[inline]
fn after_word(parser: &mut Parser<'_>, start: usize) -> Fallible<Statement> {
    let in_first_column: bool = parser.in_first_column();
    let word: &[u8] = parser.word();
    if word.is_empty() {
        return Err(parser.expected("a label, an instruction or a directive"));
    }
    let end: usize = parser.position();
    let is_definition: bool = parser.peek() == b':' || parser.skip_spaces() == b'=';
    parser.seek(end);
    if !is_definition && let Some(mnemonic) = Mnemonic::from_name(word) {
        return instruction(parser, mnemonic, None);
    }
    let name: Name = parser.intern(word);
    if is_definition {
        return definition(parser, Reference::lexical(name), start);
    }
    if parser.is_macro(name) {
        return Ok(macro_call(parser, name, start));
    }
    if let Some(mnemonic) = Mnemonic::from_other_spelling(word)
        && !(in_first_column && lacks_its_operand(parser, mnemonic))
    {
        return other_spelling(parser, word, mnemonic);
    }
    if word.eq_ignore_ascii_case(b"dcb") || (word.eq_ignore_ascii_case(b"org") && !in_first_column) {
        return directive(parser, word, start);
    }
    if in_first_column || at_equate(parser) {
        return definition(parser, Reference::lexical(name), start);
    }
    Ok(macro_call(parser, name, start))
}

/// Moves over `equ` or `.equ` if it is next, and says so; `at_equate` only looks.
fn eat_equate(parser: &mut Parser<'_>) -> bool {
    matches!(parser.skip_spaces(), b'e' | b'E' | b'.') && (parser.eat_word("equ") || parser.eat_word(".equ"))
}

fn at_equate(parser: &mut Parser<'_>) -> bool {
    let start: usize = parser.position();
    let found: bool = eat_equate(parser);
    parser.seek(start);
    found
}

/// Parses what follows a name, which makes it a label or the target of an assignment.
fn definition(parser: &mut Parser<'_>, target: Reference, start: usize) -> Fallible<Statement> {
    let span: Span = parser.span_from(start);
    if parser.peek() == b':' && parser.peek_at(1) != b'=' {
        parser.advance(1);
    } else if parser.eat(b'=') || eat_equate(parser) {
        let value: ExprId = parser.expression_to_statement_end()?;
        return Ok(parser.directive(Assign { target, span, value, binding: Binding::Constant }));
    } else if !parser.eat(b':') && matches!(parser.peek(), b'#' | b'$' | b'(' | b'0'..=b'9' | b'"') {
        // An operand cannot follow a label, so this was meant as an instruction.
        return Ok(macro_call(parser, target.name, start));
    }
    Ok(Statement::Label(target))
}

/// Words like `top`, `say` and `ins` are undocumented operations only when an operand follows.
fn lacks_its_operand(parser: &mut Parser<'_>, mnemonic: Mnemonic) -> bool {
    let start: usize = parser.position();
    let is_alone: bool = parser.at_statement_end();
    let first: u8 = parser.peek();
    let word: &[u8] = parser.word();
    let is_macro: bool = !word.is_empty() && parser.names_a_macro(word);
    parser.seek(start);
    (is_alone && mnemonic != Mnemonic::Jam)
        || first == b'.'
        || is_macro
        || Mnemonic::from_name(word).is_some()
        || at_equate(parser)
}

/// Some other names of undocumented operations also choose the operand's size, or mean two things.
fn other_spelling(parser: &mut Parser<'_>, word: &[u8], mnemonic: Mnemonic) -> Fallible<Statement> {
    let is = |name: &[u8]| word.eq_ignore_ascii_case(name);
    let size: Option<AddressSize> = (is(b"top") || is(b"skw")).then_some(AddressSize::Absolute);
    if mnemonic == Mnemonic::Nop && parser.at_statement_end() {
        let message: String = format!("`{}` needs an operand", word.escape_ascii());
        return Err(Diagnostic::error(message).help("if it is meant as a label, put a colon after it").into());
    }
    let mnemonic: Mnemonic = if is(b"axs") && parser.skip_spaces() != b'#' { Mnemonic::Sax } else { mnemonic };
    instruction(parser, mnemonic, size)
}

#[inline]
fn instruction(parser: &mut Parser<'_>, mnemonic: Mnemonic, mut size: Option<AddressSize>) -> Fallible<Statement> {
    if parser.peek() == b'.' {
        parser.advance(1);
        size = Some(match () {
            () if parser.eat_word("abs") => AddressSize::Absolute,
            () if parser.eat_word("zp") => AddressSize::ZeroPage,
            () => return Err(parser.expected("`abs` or `zp`")),
        });
    }
    let label: Option<(Reference, Span)> = operand_label(parser)?;
    let instruction = Instruction { size, ..parser.instruction(mnemonic)? };
    Ok(match label {
        None => Statement::Instruction(instruction),
        Some((_, span)) if matches!(instruction.shape, Shape::None | Shape::Accumulator) => {
            return Err(Diagnostic::error("there is no operand for this label to name").at(span).into());
        }
        Some((label, span)) => parser.directive(LabelledOperand { label, span, instruction }),
    })
}

/// `name:` before an operand.
#[inline]
fn operand_label(parser: &mut Parser<'_>) -> Fallible<Option<(Reference, Span)>> {
    let first: u8 = parser.skip_spaces();
    let start: usize = parser.position();
    parser.advance((first == b'@').into());
    let word: &[u8] = parser.word();
    let is_label: bool = !word.is_empty() && parser.peek() == b':';
    parser.seek(start);
    if !is_label {
        return Ok(None);
    }
    let label: Reference = if first == b'@' { regional(parser)? } else { Reference::lexical(parser.name("a label")?) };
    let span: Span = parser.span_from(start);
    parser.advance(1);
    Ok(Some((label, span)))
}

fn macro_call(parser: &mut Parser<'_>, name: Name, start: usize) -> Statement {
    let span: Span = parser.span_from(start);
    let arguments: Fallible<Vec<Argument>> = arguments(parser);
    if arguments.is_err() {
        parser.skip_line();
    }
    parser.directive(CallMacro { name, span, signature: Signature::default(), arguments, other_words })
}

/// Parses a call's arguments, with or without brackets around them all.
fn arguments(parser: &mut Parser<'_>) -> Fallible<Vec<Argument>> {
    let start: usize = parser.position();
    let list = |parser: &mut Parser<'_>, close: Option<u8>| -> Fallible<Vec<Argument>> {
        let mut arguments = Vec::<Argument>::new();
        while !parser.at_statement_end() && Some(parser.peek()) != close {
            if !arguments.is_empty() {
                parser.expect(b',')?;
            }
            if parser.skip_spaces() == b'#' {
                return Err(parser
                    .expected("a value")
                    .help("arguments are values: write the `#` in the macro's body")
                    .into());
            }
            arguments.push(Argument::Value(parser.expression()?));
        }
        close.map_or(Ok(()), |close| parser.expect(close))?;
        parser.end_statement().map(|()| arguments)
    };
    if parser.eat(b'(')
        && let Ok(arguments) = list(parser, Some(b')'))
    {
        return Ok(arguments);
    }
    parser.seek(start);
    list(parser, None)
}

fn other_words() -> Vec<&'static str> {
    let mut mnemonics: Vec<Mnemonic> = Mnemonic::ALL.to_vec();
    mnemonics.retain(|&mnemonic| Cpu::Nmos6502.has(mnemonic));
    mnemonics.into_iter().map(Mnemonic::name).chain(directives::names()).collect()
}
