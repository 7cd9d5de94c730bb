//! What the directives do, where the core has none that does the same.

use rasterline_asm::functions::{real, text};
use rasterline_asm::syntax::{Directive, ExprId, ExprList, Statement};
use rasterline_asm::{Assembler, Binding, Fallible, Lookup, Reference, Value};
use rasterline_isa::Cpu;
use rasterline_object::{Field, MEMORY_SIZE, RowKind};
use rasterline_source::{Diagnostic, Name, Severity, Site, Span};

use super::functions::{as_source, integer};
use super::instruction::spelled_instruction;
use super::listing::{self, Form, Start};
use super::number;
use super::random::Generator;
use super::state::state;
use super::trace::{Kind, Traced};

/// `name = value`, whose value must be known at once. With `is_default` it is `name =? value`.
pub(super) struct Assign {
    pub(super) name: Name,
    pub(super) span: Span,
    pub(super) value: ExprId,
    pub(super) is_default: bool,
}

impl Directive for Assign {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let mut value: Value = assembler.known(self.value).unwrap_or_default();
        let own = Reference { name: self.name, lookup: Lookup::Current };
        if self.is_default && assembler.is_defined(own) {
            return Ok(());
        }
        // The first pass's value stays, even if a name in it has since come to mean a nearer symbol.
        if assembler.pass() > 1
            && let Some(earlier) = assembler.find_symbol(own)
            && assembler.symbol_value(earlier).is_settled()
        {
            value = assembler.symbol_value(earlier).clone();
        }
        assembler.define(Reference::lexical(self.name), value, Binding::Constant, self.span).map(drop)
    }
}

/// `EQUB`, `EQUS`, `EQUW` and `EQUD`.
pub(super) struct Equate {
    pub(super) items: ExprList,
    pub(super) field: Field,
}

impl Directive for Equate {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let is_listed: bool = listing::is_verbose(assembler);
        for index in 0..self.items.len() {
            let item: ExprId = assembler.item(self.items, index);
            let value: Value = assembler.evaluate(item);
            let start: Option<Start> = is_listed.then(|| Start::here(assembler));
            let is_string: bool = matches!(value, Value::Text(_));
            match value {
                Value::Text(text) if self.field.size == 1 => {
                    let encoded: Vec<u8> = text.iter().map(|&byte| assembler.encoding().encode(byte)).collect();
                    assembler.emit_bytes(&encoded);
                }
                // `&FFFF1900`, an address in the I/O processor, is a negative number and so fits anywhere.
                Value::Integer(high @ 0x8000_0000..=0xFFFF_FFFF, _) => {
                    assembler.emit_value(Value::integer((high as i32).into()), self.field, assembler.span_of(item));
                }
                value => assembler.emit_value(value, self.field, assembler.span_of(item)),
            }
            if let Some(start) = start {
                listing::list(assembler, start, if is_string { Form::String } else { Form::Number });
            }
        }
        Ok(())
    }
}

pub(super) enum Printed {
    Value(ExprId),
    Hexadecimal(ExprId),
    Line,
    CallStack,
}

pub(super) struct Print {
    pub(super) items: Vec<Printed>,
}

fn file_and_line(assembler: &Assembler, span: Span) -> String {
    let (file, line): (String, usize) = assembler.sources().claimed_line(span);
    format!("{file}:{line}")
}

impl Printed {
    fn show(&self, assembler: &mut Assembler) -> Fallible<Vec<u8>> {
        let site: Site = assembler.site();
        let shown: String = match *self {
            Printed::Line => file_and_line(assembler, site.span),
            Printed::CallStack => {
                let calls = assembler.sources().chain(site).map(|link| link.call.span);
                let lines = std::iter::once(site.span).chain(calls).map(|span| file_and_line(assembler, span));
                lines.collect::<Vec<String>>().join("\n")
            }
            Printed::Value(item) => match assembler.for_display(item) {
                Value::Unknown => String::new(),
                Value::Text(text) => return Ok(text.to_vec()),
                value => number::shown(real(&value)?) + " ",
            },
            Printed::Hexadecimal(item) => match assembler.for_display(item) {
                Value::Unknown => String::new(),
                value => format!("&{:X} ", integer(&value).map_err(|error| error.at(assembler.span_of(item)))?),
            },
        };
        Ok(shown.into_bytes())
    }
}

impl Directive for Print {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        for item in &self.items {
            let shown: Vec<u8> = item.show(assembler)?;
            assembler.spend(shown.len() / 2);
            assembler.print(shown);
        }
        assembler.print([b'\n']);
        Ok(())
    }
}

pub(super) fn skip_to(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let target: Option<i64> = assembler.known_in_range(operands[0], 0..=MEMORY_SIZE.into(), "an address");
    let (Some(target), Some(here)) = (target, assembler.here().as_integer()) else { return Ok(()) };
    let behind = |_| Diagnostic::error(format!("cannot skip back from ${here:04x} to ${target:04x}"));
    assembler.emit_fill(usize::try_from(target - here).map_err(behind)?, None, RowKind::Space);
    Ok(())
}

pub(super) fn align(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    match assembler.known_in_range(operands[0], 1..=MEMORY_SIZE.into(), "an alignment").map(|boundary| boundary as u32)
    {
        Some(boundary) if boundary.is_power_of_two() => assembler.align(boundary, 0, None),
        Some(boundary) => Err(Diagnostic::error(format!("an alignment must be a power of two, not {boundary}")).into()),
        None => Ok(()),
    }
}

pub(super) fn assert(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    for &operand in operands {
        let condition: Value = assembler.evaluate(operand);
        assembler.assert(condition, Severity::Error, "assertion failed".to_owned(), assembler.span_of(operand));
    }
    Ok(())
}

pub(super) fn error(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    match assembler.for_display(operands[0]) {
        Value::Unknown => Ok(()),
        message => Err(assembler.stop(Diagnostic::error(String::from_utf8_lossy(text(&message)?)))),
    }
}

pub(super) fn cpu(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    match assembler.known_integer(operands[0]) {
        None => {}
        Some(0) => assembler.set_cpu(Cpu::Nmos6502),
        Some(1) => assembler.set_cpu(Cpu::Cmos65c02),
        Some(other) => {
            let error = Diagnostic::error(format!("there is no CPU {other}"));
            return Err(error.note("0 is the 6502 and 1 is the 65C02").into());
        }
    }
    Ok(())
}

pub(super) fn map_characters(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    const PRINTABLE_END: i64 = b'~' as i64;
    let Some(first) = assembler.known_in_range(operands[0], 32..=PRINTABLE_END, "a character") else { return Ok(()) };
    let last: Option<i64> = match *operands {
        [_, last, _] => assembler.known_in_range(last, first..=PRINTABLE_END, "the last character"),
        _ => Some(first),
    };
    let Some(last) = last else { return Ok(()) };
    if let Some(code) = assembler.known_in_range(operands[operands.len() - 1], 0..=255, "a code") {
        (first..=last).for_each(|from| assembler.map_character(from as u8, (code + from - first) as u8));
    }
    Ok(())
}

pub(super) fn randomize(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let seed: u32 = match assembler.for_display(operands[0]) {
        Value::Unknown => 0,
        seed => integer(&seed)? as u32,
    };
    state(assembler).pass.generator = Generator::new(seed);
    Ok(())
}

/// Runs `ASM`, which assembles a string as one instruction.
pub(super) fn assemble_text(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let Some(line) = assembler.known_text(operands[0]) else { return Ok(()) };
    let span: Span = as_source(assembler, &line)?;
    let instruction: Statement = assembler.parse_at(span, |parser| -> Fallible<Statement> {
        let statement: Statement = spelled_instruction(parser)?;
        parser.skip_to_statement();
        if !parser.at_end_of_file() {
            return Err(parser.expected("the end of the string").note("`ASM` takes one instruction").into());
        }
        let kind: Option<Kind> = Kind::instruction(&line);
        Ok(kind.map_or(statement, |kind| parser.directive(Traced { statement, kind })))
    })?;
    assembler.execute(instruction);
    Ok(())
}

pub(super) fn source_line(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let Some(line) = assembler.known_in_range(operands[0], 0..=i32::MAX.into(), "a line number") else { return Ok(()) };
    let here: Span = assembler.site().span;
    let file: String = match operands.get(1).and_then(|&file| assembler.known_text(file)) {
        Some(file) => String::from_utf8_lossy(&file).into_owned(),
        None => assembler.sources().claimed_line(here).0,
    };
    assembler.renumber_after(here, file, line as usize);
    Ok(())
}
