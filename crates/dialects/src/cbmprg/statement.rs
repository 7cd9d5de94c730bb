//! Labels, assignments, instructions and macro calls. A label starts in the first column.

use rasterline_asm::directives::Assign;
use rasterline_asm::syntax::{ExprId, Instruction, Parser, Shape, Statement};
use rasterline_asm::{Binding, Fallible, Lookup, Reference};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::AddressSize;
use rasterline_source::{Name, Span};

use super::expression::{self, word};
use super::macros::{CallMacro, arguments};
use super::state::{Modes, notes};
use super::{keywords, names};

pub(super) fn statement(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let start: usize = parser.position();
    let in_first_column: bool = parser.in_first_column();
    let word: &[u8] = word(parser);
    if word.is_empty() {
        return punctuated(parser);
    }
    let span: Span = parser.span_from(start);
    let has_colon: bool = parser.peek() == b':';
    parser.advance(has_colon.into());
    if parser.eat(b'=') || (parser.peek() | 0x20 == b'e' && parser.eat_word("equ")) {
        return assignment(parser, word, span);
    }
    if has_colon || (in_first_column && names_a_label(parser, word)) || word[0] == b'@' {
        return Ok(Statement::Label(defined(parser, word)));
    }
    // In `sta$d020` the operand has run into the word.
    let bare: &[u8] = if word.get(3) == Some(&b'$') { &word[..3] } else { word };
    if let Some(mnemonic) = Mnemonic::from_name(bare).filter(|&mnemonic| Cpu::Nmos6502.has(mnemonic)) {
        parser.seek(start + bare.len());
        return instruction(parser, mnemonic);
    }
    if let Some(parse) = keywords::find(word) {
        return parse(parser);
    }
    let name: Name = names::macro_name(parser, word);
    match unusual_mnemonic(parser, word) {
        Some(mnemonic) if !parser.is_macro(name) => instruction(parser, mnemonic),
        _ => {
            let arguments: Vec<Span> = arguments(parser);
            Ok(parser.directive(CallMacro { name, span, arguments }))
        }
    }
}

fn assignment(parser: &mut Parser<'_>, word: &[u8], span: Span) -> Fallible<Statement> {
    if parser.skip_spaces() == b'#' {
        let is_late: bool = names::is_mentioned(parser, word);
        let name: Name = names::symbol(parser, word);
        if notes(parser).immediates.insert(name) && is_late {
            notes(parser).has_late_immediate = true;
            parser.assembler().wait_for_next_pass()?;
        }
    }
    let target: Reference = defined(parser, word);
    let value: ExprId = parser.expression_to_statement_end()?;
    Ok(parser.directive(Assign { target, span, value, binding: Binding::Constant }))
}

fn punctuated(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let start: usize = parser.position();
    // A ruled line is a label that nothing can refer to.
    if parser.in_first_column() && !parser.at_text("/*") {
        let rule: &[u8] = parser.take_while(|byte| byte.is_ascii_punctuation() && byte != b';');
        if rule.len() > 3 && parser.at_statement_end() {
            return Ok(Statement::Nothing);
        }
        parser.seek(start);
    }
    if parser.eat(b'*') {
        parser.expect(b'=')?;
        return keywords::origin(parser);
    }
    if parser.at_text("/*") {
        let length: Option<usize> = memchr::memmem::find(parser.rest(), b"*/");
        parser.advance(length.map_or(2, |length| length + 2));
        return length
            .map(|_| Statement::Nothing)
            .ok_or_else(|| parser.error_from(start, "this comment is never closed"));
    }
    // The editor folds the text between these.
    if parser.eat(b'#') && (parser.eat_word("region") || parser.eat_word("endregion")) {
        parser.skip_line();
        return Ok(Statement::Nothing);
    }
    parser.seek(start);
    Err(parser.expected("a label, an instruction or a directive"))
}

/// Whether the word in the first column is a label. Directives, instructions and macro calls may stand there too.
fn names_a_label(parser: &mut Parser<'_>, first: &[u8]) -> bool {
    let is_instruction = |word: &[u8]| Mnemonic::from_name(word).is_some_and(|mnemonic| Cpu::Nmos6502.has(mnemonic));
    let position: usize = parser.position();
    let is_alone: bool = parser.at_statement_end();
    let second: &[u8] = word(parser);
    parser.seek(position);
    if is_instruction(second) || keywords::is_data(second) {
        return true;
    }
    if is_instruction(first) || keywords::find(first).is_some() {
        // Without the operand that it would need, such a word can only be a label.
        return is_alone && !is_instruction(first) && !keywords::stands_alone(first);
    }
    let name: Name = names::macro_name(parser, first);
    is_alone || (!parser.is_macro(name) && (!second.is_empty() || parser.peek() == b'*'))
}

/// Every name but a local one is global, wherever it is defined.
fn defined(parser: &mut Parser<'_>, word: &[u8]) -> Reference {
    match expression::reference(parser, word) {
        Reference { name, lookup: Lookup::Lexical } => Reference { name, lookup: Lookup::Global },
        local => local,
    }
}

/// An undocumented or 65C02 operation, by any of its common names.
fn unusual_mnemonic(parser: &mut Parser<'_>, word: &[u8]) -> Option<Mnemonic> {
    if word.eq_ignore_ascii_case(b"axs") && parser.skip_spaces() != b'#' {
        return Some(Mnemonic::Sax);
    }
    Mnemonic::from_name(word).or_else(|| Mnemonic::from_other_spelling(word))
}

fn starts_with_immediate(parser: &mut Parser<'_>) -> bool {
    parser.skip_spaces();
    if notes(parser).immediates.is_empty() {
        return false;
    }
    let start: usize = parser.position();
    let word: &[u8] = parser.word();
    parser.seek(start);
    let name: Name = names::symbol(parser, word);
    notes(parser).immediates.contains(&name)
}

/// `table,x - 1` from `start` on, which means `table-1,x`.
fn offset_after_index(parser: &mut Parser<'_>, mnemonic: Mnemonic, start: usize) -> Fallible<Instruction> {
    parser.seek(start);
    if parser.peek() == b'(' {
        return Err(parser.expected("an address"));
    }
    let base: ExprId = parser.expression()?;
    parser.expect(b',')?;
    let shape: Shape = match () {
        () if parser.eat_word("x") => Shape::IndexedX,
        () if parser.eat_word("y") => Shape::IndexedY,
        () => return Err(parser.expected("`x` or `y`")),
    };
    let operand: ExprId = parser.expression_after(base, start, 0)?;
    parser.end_statement().map(|()| Instruction { mnemonic, shape, size: None, operand: Some(operand) })
}

fn instruction(parser: &mut Parser<'_>, mnemonic: Mnemonic) -> Fallible<Statement> {
    let is_immediate: bool = starts_with_immediate(parser) && parser.cpu().encode(mnemonic, Mode::Immediate).is_some();
    let start: usize = parser.position();
    let mut instruction: Instruction = parser.instruction(mnemonic).or_else(|error| match parser.peek() {
        b'+' | b'-' => offset_after_index(parser, mnemonic, start).map_err(|_| error),
        _ => Err(error),
    })?;
    if is_immediate && instruction.shape == Shape::Plain {
        instruction.shape = Shape::Immediate;
    }
    let long_mode: Option<Mode> = match instruction.shape {
        Shape::Plain => Some(Mode::Absolute),
        Shape::IndexedX => Some(Mode::AbsoluteX),
        Shape::IndexedY => Some(Mode::AbsoluteY),
        _ => None,
    };
    if Modes::of(parser.reading_mode()).avoids_zero_page
        && long_mode.is_some_and(|mode| parser.cpu().encode(mnemonic, mode).is_some())
    {
        instruction.size = Some(AddressSize::Absolute);
    }
    Ok(Statement::Instruction(instruction))
}
