//! Tells lines apart. Columns mean nothing: a first word that is no instruction and no macro is a label.

use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, SymbolId};
use rasterline_isa::{Cpu, Mnemonic};
use rasterline_source::{Diagnostic, Lint, closest};

use super::arguments::{Action, action, one_value, plain};
use super::assignment::{self, Assignment, Kind, TIMES};
use super::calls::Call;
use super::expression::{callee, missing_argument, named_member, symbol};
use super::layout::set_origin;
use super::memory::{Measuring, begin_line, slot_of};
use super::names::{Label, Slot, find, parse_label};
use super::object::{FunctionCode, Object, Owner, TemplateKind, object};
use super::skip::{closed_by, is_branch, opened_by};
use super::state::{notes, now};
use super::{definitions, directives, instruction, plain};

/// A label can stand inside so many scopes.
const MOST_DOTS: usize = 64;

struct Line {
    label: Option<Label>,
    action: Action,
}

impl Directive for Line {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        begin_line(assembler);
        (self.action)(assembler, self.label.as_ref())
    }
}

/// A line whose first word calls a macro if one of that name has been defined above, and otherwise is a label.
struct CallOrLine {
    word: Label,
    call: Call,
    line: Line,
}

impl Directive for CallOrLine {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let found: Option<SymbolId> =
            find(assembler, &self.word).map(|(_, id)| id).filter(|&id| assembler.has_definition(id));
        let is_call: bool = match found.and_then(|id| object(assembler.symbol_value(id))) {
            Some(Object::Template(template)) => matches!(template.kind, TemplateKind::Macro | TemplateKind::Segment),
            Some(Object::Function(function)) => matches!(function.definition.code, FunctionCode::Statements(_)),
            _ => false,
        };
        if !is_call {
            return self.line.run(assembler);
        }
        begin_line(assembler);
        self.call.run(assembler, None, false)
    }
}

pub(super) fn statement(parser: &mut Parser<'_>) -> Fallible<Statement> {
    if let Some(instruction) = plain::instruction(parser) {
        return Ok(parser.directive(instruction));
    }
    let start: usize = parser.position();
    match (parser.peek(), parser.peek_at(1)) {
        (sign @ (b'+' | b'-'), b' ' | b'\t' | b'\n' | b';') => {
            parser.advance(1);
            let reference = Reference { name: parser.intern(&[sign]), lookup: Lookup::Forward(1) };
            let label = Label { reference, is_local: false, within: None, span: parser.span_from(start) };
            let line: Line = labelled(parser, label)?;
            Ok(parser.directive(line))
        }
        (first, _) if parser.syntax.word_start.contains(first) && !at_instruction(parser) => after_word(parser),
        _ => {
            let word: &[u8] = directive_word(parser);
            if let Some(kind) = closed_by(word).filter(|_| !ends_a_copy(parser)) {
                parser.advance(1 + word.len());
                if kind.bracket.open == ".section" && !parser.at_statement_end() {
                    parse_label(parser, "the section's name")?;
                }
                if let Err(error) = parser.end_statement() {
                    parser.skip_line();
                    let action = plain(move |assembler| {
                        assembler.execute(Statement::End(kind.bracket, None));
                        Err(error.clone())
                    });
                    return Ok(parser.directive(Line { label: None, action: action? }));
                }
                return Ok(Statement::End(kind.bracket, None));
            }
            let action: Action = command(parser, None)?;
            Ok(parser.directive(Line { label: None, action }))
        }
    }
}

/// The word after the dot that is next, if it is written as a directive is. The parser does not move.
fn directive_word<'a>(parser: &mut Parser<'a>) -> &'a [u8] {
    let start: usize = parser.position();
    let word: &[u8] = if parser.eat(b'.') { parser.word() } else { &[] };
    parser.seek(start);
    if notes(parser).settings.is_case_sensitive && word.iter().any(u8::is_ascii_uppercase) { &[] } else { word }
}

/// Whether this is the last line of the copy of a body that a call runs.
fn ends_a_copy(parser: &Parser<'_>) -> bool {
    let rest: &[u8] = parser.rest();
    memchr::memchr(b'\n', rest).is_none_or(|end| end + 1 == rest.len()) && parser.is_in_generated_text()
}

fn at_instruction(parser: &mut Parser<'_>) -> bool {
    let start: usize = parser.position();
    let word: &[u8] = parser.word();
    let has_colon: bool = parser.peek() == b':';
    parser.seek(start);
    !has_colon
        && instruction::letters(parser, word).is_some_and(|word| instruction::operation(word, parser.cpu()).is_some())
}

fn after_word(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let (start, is_indented) = (parser.position(), !parser.in_first_column());
    let mut label: Label = parse_label(parser, "a label")?;
    for _ in 0..MOST_DOTS {
        if parser.peek() != b'.' || !parser.syntax.word_start.contains(parser.peek_at(1)) {
            break;
        }
        let scope: ExprId = match label.within {
            Some(outer) => named_member(parser, outer, &label, start)?,
            None => symbol(parser, label, start)?,
        };
        parser.advance(1);
        label = Label { within: Some(scope), ..parse_label(parser, "a name")? };
    }
    let has_colon: bool = parser.peek() == b':' && parser.peek_at(1) != b'=';
    parser.advance(has_colon.into());
    let end: usize = parser.position();
    let is_assignment: bool = assignment::operator(parser).is_some();
    parser.seek(end);
    let word: &[u8] = directive_word(parser);
    let is_directive: bool = closed_by(word).is_some() || directives::exists(word);
    if has_colon || is_assignment || is_directive || label.within.is_some() {
        let line: Line = labelled(parser, label)?;
        return Ok(parser.directive(line));
    }
    let name: ExprId = symbol(parser, label, start)?;
    let call = Call::parse(parser, name);
    let end_of_call: usize = parser.position();
    parser.seek(end);
    let written: &[u8] = &parser.text()[start..end];
    let line: Line = match parser.skip_spaces() {
        b'\n' | b';' if is_indented && is_foreign_mnemonic(parser, written) => lone_mnemonic(label, written)?,
        b'\n' | b';' | b'.' | b'*' => labelled(parser, label)?,
        b'#' if !matches!(parser.peek_at(1), b'0'..=b'9' | b'$' | b'%' | b'<' | b'>' | b'-' | b'"' | b'\'') => {
            labelled(parser, label)?
        }
        next if at_instruction(parser)
            || (parser.syntax.word_start.contains(next) && !is_foreign_mnemonic(parser, written)) =>
        {
            labelled(parser, label)?
        }
        _ => {
            let error: Diagnostic = unknown_word(parser, written).at(label.span);
            Line { label: None, action: plain(move |_| Err(error.clone().into()))? }
        }
    };
    parser.seek(end_of_call.max(parser.position()));
    Ok(parser.directive(CallOrLine { word: label, call, line }))
}

fn cpu_with(parser: &mut Parser<'_>, word: &[u8]) -> Option<Cpu> {
    let letters: [u8; 3] = instruction::letters(parser, word)?;
    Cpu::ALL.into_iter().find(|&cpu| instruction::operation(letters, cpu).is_some())
}

fn is_foreign_mnemonic(parser: &mut Parser<'_>, word: &[u8]) -> bool {
    cpu_with(parser, word).is_some()
}

fn unknown_word(parser: &mut Parser<'_>, word: &[u8]) -> Diagnostic {
    let text = String::from_utf8_lossy(word).into_owned();
    let Some(cpu) = cpu_with(parser, word) else {
        let mnemonics = Mnemonic::ALL.iter().map(|mnemonic| mnemonic.name());
        return Diagnostic::error(format!("unknown instruction or macro `{text}`")).suggest(closest(&text, mnemonics));
    };
    let name: &str = if cpu == Cpu::Nmos6510 { "6502i" } else { cpu.name() };
    Diagnostic::error(format!("the {} has no `{text}`", parser.cpu()))
        .help(format!("choose a CPU that has it: `.cpu \"{name}\"`"))
}

fn lone_mnemonic(label: Label, word: &[u8]) -> Fallible<Line> {
    let message: String = format!("this CPU has no `{}`, so it is a label here", word.escape_ascii());
    let inner: Action = code_label(plain(|_| Ok(()))?)?;
    let action = action(move |assembler, label| {
        assembler.report(Diagnostic::warning(Lint::IndentedLabel, message.clone()).help("choose the CPU with `.cpu`"));
        inner(assembler, label)
    });
    Ok(Line { label: Some(label), action: action? })
}

/// The rest of a line after its label. A faulty line still defines the label.
fn labelled(parser: &mut Parser<'_>, label: Label) -> Fallible<Line> {
    let action: Fallible<Action> = match assignment::operator(parser) {
        Some(kind) => assigned(parser, label, kind),
        None => {
            // What ends a block or a branch is a statement of its own.
            let word: &[u8] = directive_word(parser);
            match parser.at_statement_end() {
                true => code_label(plain(|_| Ok(()))?),
                false if closed_by(word).is_some() || is_branch(word) => plain(|_| Ok(())),
                false => command(parser, Some(&label)),
            }
        }
    };
    let action: Fallible<Action> = action.or_else(|error| {
        parser.skip_line();
        plain(move |_| Err(error.clone()))
    });
    Ok(Line { label: Some(label), action: action? })
}

fn assigned(parser: &mut Parser<'_>, label: Label, kind: Kind) -> Fallible<Action> {
    let assignment = Assignment { label, kind, value: one_value(parser)? };
    parser.end_statement()?;
    // Old sources reserve room with `label *=*+1`.
    action(move |assembler, _| match kind == TIMES && assignment::variable(assembler, &label).is_none() {
        true => set_origin(assembler, Some(&label), assignment.value),
        false => assignment.run(assembler),
    })
}

/// For a label that stands alone or before an instruction. The local names below it are its members.
fn code_label(inner: Action) -> Fallible<Action> {
    action(move |assembler, label| {
        let slot: Option<Slot> = slot_of(assembler, label);
        let measuring = Measuring::at(assembler, slot.as_ref());
        if let Some(slot) = slot.filter(|_| label.is_some_and(|label| !label.is_local && !label.is_anonymous())) {
            now(assembler).context.locals = Owner::Label(slot.entity(assembler));
        }
        let outcome: Fallible = inner(assembler, None);
        measuring.end(assembler);
        outcome
    })
}

/// An instruction, a directive, a call or an origin.
fn command(parser: &mut Parser<'_>, label: Option<&Label>) -> Fallible<Action> {
    let start: usize = parser.position();
    let action: Action = match parser.peek() {
        b'*' => {
            parser.advance(1);
            let address: ExprId = assignment::new_counter(parser, start)?;
            action(move |assembler, label| set_origin(assembler, label, address))?
        }
        b'.' => return directive(parser),
        b'#' => {
            parser.advance(1);
            call(parser)?
        }
        b'\\' => return Err(missing_argument(parser)),
        _ => {
            if let Some(instruction) = plain::instruction(parser) {
                return code_label(action(move |assembler, _| instruction.assemble(assembler))?);
            }
            let word: &[u8] = parser.word();
            match instruction::letters(parser, word).and_then(|word| instruction::operation(word, parser.cpu())) {
                Some(operation) if label.is_some() => code_label(instruction::parse(parser, operation)?)?,
                Some(operation) => instruction::parse(parser, operation)?,
                None if word.is_empty() => return Err(parser.expected("an instruction, a directive or a macro")),
                None => {
                    parser.seek(start);
                    call(parser)?
                }
            }
        }
    };
    parser.end_statement().map(|()| action)
}

fn call(parser: &mut Parser<'_>) -> Fallible<Action> {
    let name: ExprId = callee(parser)?;
    let call = Call::parse(parser, name);
    action(move |assembler, label| call.run(assembler, label, false))
}

fn directive(parser: &mut Parser<'_>) -> Fallible<Action> {
    let (start, word) = (parser.position(), directive_word(parser));
    if !word.is_empty()
        && let Some(bytes) = plain::bytes(parser)
    {
        return bytes;
    }
    parser.advance(1 + word.len());
    let parsed: Option<Fallible<Action>> = match closed_by(word) {
        Some(_) => Some(definitions::result(parser)),
        None => directives::parse(parser, word),
    };
    let Some(parsed) = parsed else {
        parser.seek(start + 1);
        return dotted_call(parser, start);
    };
    match (parsed.and_then(|action| parser.end_statement().map(|()| action)), opened_by(word)) {
        // The body of a faulty block is skipped, so that its end causes no second error.
        (Err(error), Some(kind)) => {
            parser.skip_line();
            plain(move |assembler| {
                assembler.report((*error).clone());
                if kind.is_set_aside {
                    assembler.skip_body(kind.bracket)
                } else {
                    assembler.open_skipped_block(kind.bracket)
                }
                .map(drop)
            })
        }
        (parsed, _) => parsed,
    }
}

/// `.name` calls a macro. If nothing has that name, it is more likely a slip for a directive.
fn dotted_call(parser: &mut Parser<'_>, start: usize) -> Fallible<Action> {
    let name: Label = parse_label(parser, "a directive")?;
    let span = parser.span_from(start);
    parser.seek(start + 1);
    let call: Action = call(parser)?;
    action(move |assembler, label| {
        if assembler.pass() == 1 || find(assembler, &name).is_some() {
            return call(assembler, label);
        }
        Measuring::label(assembler, label).end(assembler);
        assembler.excuse_by_lost_text(span);
        let text: String = assembler.sources().snippet(span);
        let known = directives::names().map(|name| format!(".{name}")).filter(|_| assembler.wants_more_errors());
        Err(Diagnostic::error(format!("unknown directive or macro `{text}`"))
            .at(span)
            .suggest(closest(&text, known))
            .into())
    })
}
