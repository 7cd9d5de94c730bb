//! Tells statements apart, and parses those that begin with a label.

use rasterline_asm::directives::Assign;
use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Binding, Fallible, Lookup, Reference, Value, Width};
use rasterline_object::BinaryOperator;
use rasterline_source::{Diagnostic, Span};

use super::assignment::assigned_value;
use super::settings::Settings;
use super::steps::BLOCK;
use super::{flow, instruction, macros, names, pseudo_opcodes, segments, skip};

/// A statement with a fault. If it opens a block, that is skipped, so that its `}` causes no second error.
struct Faulty {
    error: Diagnostic,
    opens_block: bool,
}

impl Directive for Faulty {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        assembler.report(self.error.clone());
        if self.opens_block {
            assembler.open_skipped_block(&BLOCK)?;
        }
        Ok(())
    }
}

#[inline]
pub(super) fn statement(parser: &mut Parser<'_>, settings: &Settings) -> Statement {
    let start: usize = parser.position();
    let parsed: Fallible<Statement> = match parser.peek() {
        prefix if prefix == settings.pseudo_opcode_prefix() => pseudo_opcodes::pseudo_opcode(parser),
        b'}' => Ok(flow::closing_brace(parser)),
        b'*' => segments::origin(parser),
        b'+' if at_macro_call(parser) => macros::call(parser),
        b'+' | b'-' => anonymous_label(parser, settings),
        b'.' | b'@' => {
            names::symbol(parser, "a name").and_then(|reference| definition(parser, reference, start, settings))
        }
        _ => after_word(parser, start, settings),
    };
    parsed.unwrap_or_else(|error| recover(parser, *error, start, settings))
}

/// The rest of the line may hold braces that matter, so only the statement is given up.
#[cold]
fn recover(parser: &mut Parser<'_>, error: Diagnostic, start: usize, settings: &Settings) -> Statement {
    parser.seek(start);
    skip::statement(parser, settings.version.has_strings());
    let opens_block: bool = parser.eat(b'{');
    parser.directive(Faulty { error, opens_block })
}

fn at_macro_call(parser: &Parser<'_>) -> bool {
    matches!(parser.peek_at(1), b'.' | 0x80..) || parser.syntax.word_rest.contains(parser.peek_at(1))
}

#[inline]
fn after_word(parser: &mut Parser<'_>, start: usize, settings: &Settings) -> Fallible<Statement> {
    let word: &[u8] = if parser.peek().is_ascii_digit() { &[] } else { names::word(parser) };
    if word.is_empty() {
        return Err(parser.expected("a label, an instruction or a pseudo opcode"));
    }
    if let Some(statement) = instruction::after_word(parser, word) {
        return statement;
    }
    let reference = Reference { name: parser.intern(word), lookup: Lookup::Global };
    let has_colon: bool = parser.peek() == b':';
    let is_indented: bool = start > 0 && matches!(parser.text()[start - 1], b' ' | b'\t');
    match definition(parser, reference, start, settings)? {
        Statement::Label(label) if word.len() <= 4 && parser.at_statement_end() => {
            Ok(instruction::lone_word(parser, word, label, is_indented && !has_colon))
        }
        statement => Ok(statement),
    }
}

/// Parses what follows a name, which makes it a label or the target of an assignment.
#[inline]
fn definition(parser: &mut Parser<'_>, target: Reference, start: usize, settings: &Settings) -> Fallible<Statement> {
    let span: Span = parser.span_from(start);
    let width: Width = names::postfix(parser)?;
    if parser.eat(b'=') {
        let value: ExprId = assigned_value(parser, width)?;
        return Ok(parser.directive(Assign { target, span, value, binding: Binding::Constant }));
    }
    if !may_follow_label(parser, settings) {
        return instruction::not_a_label(parser, span, settings);
    }
    if width == Width::Natural {
        return Ok(Statement::Label(target));
    }
    Ok(parser.directive(SizedLabel { label: target, span, width }))
}

/// Whether a command or nothing comes next. Anything else is more likely the operand of a mistyped mnemonic.
#[inline]
fn may_follow_label(parser: &mut Parser<'_>, settings: &Settings) -> bool {
    if parser.at_statement_end() || parser.peek() == settings.pseudo_opcode_prefix() {
        return true;
    }
    let start: usize = parser.position();
    let is_command: bool = match parser.peek() {
        b'+' => at_macro_call(parser),
        b'*' => parser.rest()[1..].trim_ascii_start().starts_with(b"="),
        _ => instruction::is_mnemonic(names::word(parser)),
    };
    parser.seek(start);
    is_command
}

fn anonymous_label(parser: &mut Parser<'_>, settings: &Settings) -> Fallible<Statement> {
    let label: Reference = names::anonymous(parser);
    if !may_follow_label(parser, settings) {
        return Err(parser.expected("an instruction, a pseudo opcode or a macro call after the label"));
    }
    Ok(if label.lookup == Lookup::Current { parser.directive(BackwardLabel(label)) } else { Statement::Label(label) })
}

struct BackwardLabel(Reference);

impl Directive for BackwardLabel {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let here: Value = assembler.here();
        assembler.define(self.0, here, Binding::Variable, assembler.site().span).map(drop)
    }
}

/// A label with a postfix.
struct SizedLabel {
    label: Reference,
    span: Span,
    width: Width,
}

impl Directive for SizedLabel {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        assembler.define_label(self.label)?;
        let here: Value = assembler.here();
        let sized: Value = assembler.binary(BinaryOperator::Add, here, Value::Integer(0, self.width))?;
        assembler.define(self.label, sized, Binding::Label, self.span).map(drop)
    }
}
