//! The shortcut for plain lines. Most operands are a number or a label, and need neither a tree nor a value with the
//! marks of an addressing mode. A line whose symbol turns out to be anything else is parsed in full after all.

use std::cell::OnceCell;

use rasterline_asm::syntax::{Directive, Parser, PlainLine, PlainLines, Shape};
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, Value};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::{RowKind, UnaryOperator};
use rasterline_source::Span;

use super::arguments::{Action, action};
use super::branches::{Branch, Reach, emit_instruction};
use super::builtins::builtin;
use super::instruction::{self, Operand, Operation};
use super::memory::{Measuring, begin_line, emit};
use super::names::{Found, Label, member, name_of, read_found, read_missing, resolve};
use super::object::{Object, object};
use super::settings::Settings;
use super::state::{needed, notes};

static PLAIN: PlainLines = PlainLines {
    byte_directive: ".byte",
    hexadecimal_prefixes: *b"$$",
    lookup: Lookup::Current,
    marks: &[(b'+', Lookup::Forward(1)), (b'-', Lookup::Backward(1))],
    reserved_words: &[],
    after_each: None,
};

pub(super) struct PlainInstruction {
    mnemonic: Mnemonic,
    shape: Shape,
    /// The opcode, if it is a branch or has no operand.
    opcode: Option<u8>,
    symbol: Option<Label>,
    /// The operand, or what is added to its symbol.
    number: i32,
    part: Option<UnaryOperator>,
    whole: Span,
    operand: Span,
    in_full: OnceCell<Box<Fallible<Action>>>,
}

/// The plain instruction that starts here, if there is one.
#[inline]
pub(super) fn instruction(parser: &mut Parser<'_>) -> Option<PlainInstruction> {
    let start: usize = parser.position();
    let line: PlainLine<'_> = parser.plain_line(&PLAIN)?;
    let Settings { is_turbo_compatible, is_case_sensitive, has_long_branches, .. } = notes(parser).settings;
    let (text, cpu): (&[u8], Cpu) = (parser.text(), parser.cpu());
    let opcode: Option<u8> = match line.shape {
        Shape::None => Some(cpu.encode(line.mnemonic, Mode::Implied)?),
        _ => cpu.encode(line.mnemonic, Mode::Relative),
    };
    let may_grow: bool = has_long_branches && opcode.is_some() && line.shape != Shape::None;
    let has_capitals =
        || text[start..start + 3].iter().chain(&text[line.operand_end..line.end]).any(u8::is_ascii_uppercase);
    if is_turbo_compatible || may_grow || (is_case_sensitive && has_capitals()) {
        return None;
    }
    let base: u32 = parser.span_from(start).start - start as u32;
    let span = |start: usize, end: usize| Span { start: base + start as u32, end: base + end as u32 };
    let written: Span = span(line.symbol_start, line.symbol_start + line.symbol.len());
    let reference: Option<Reference> = match (line.symbol, u8::try_from(line.symbol.len()).ok()?) {
        ([], _) => None,
        ([b'+', ..], count) => Some(Reference { name: parser.intern(b"+"), lookup: Lookup::Forward(count) }),
        ([b'-', ..], count) => Some(Reference { name: parser.intern(b"-"), lookup: Lookup::Backward(count) }),
        (word, _) => Some(member(name_of(parser, word))),
    };
    let is_local: bool = line.symbol.first() == Some(&b'_');
    let marks = usize::from(matches!(line.shape, Shape::Immediate | Shape::IndirectY));
    parser.seek(line.end);
    Some(PlainInstruction {
        mnemonic: line.mnemonic,
        shape: line.shape,
        opcode,
        symbol: reference.map(|reference| Label { reference, is_local, within: None, span: written }),
        number: line.number,
        part: line.part,
        whole: span(start, line.end),
        operand: span(line.symbol_start - marks - usize::from(line.part.is_some()), line.end),
        in_full: OnceCell::new(),
    })
}

impl PlainInstruction {
    /// The operand, if its symbol has `value`. `None` unless that is a number which fits, or is not known.
    #[inline]
    fn operand_with(&self, value: &Value) -> Option<Operand> {
        let added: i64 = self.number.into();
        let (number, label): (i64, Option<i64>) = match (value, object(value)) {
            (Value::Unknown, _) => return Some(Operand { shape: self.shape, number: None, label: None }),
            (Value::Integer(number, _), _) => (number.checked_add(added)?, None),
            (_, Some(Object::Bits(bits))) => (i64::try_from(&bits.value).ok()?.checked_add(added)?, None),
            (_, Some(Object::Code(code))) if code.modes.is_plain() && code.offset == 0 => {
                ((code.base + added) & 0xFFFF, Some(code.base))
            }
            _ => return None,
        };
        let number: i64 = match self.part {
            None => number,
            Some(UnaryOperator::LowByte) => number & 0xFF,
            Some(_) => number >> 8 & 0xFF,
        };
        let greatest: i64 = if self.shape == Shape::Immediate { 0xFF } else { 0xFFFF };
        (0..=greatest).contains(&number).then_some(Operand { shape: self.shape, number: Some(number), label })
    }

    /// Reads the symbol only if the shortcut will do, since the full way reads it itself.
    #[inline]
    fn read_operand(&self, assembler: &mut Assembler) -> Option<Operand> {
        let Some(label) = &self.symbol else { return self.operand_with(&Value::integer(0)) };
        let found: Option<Found> = resolve(assembler, label);
        let operand: Operand = match found {
            Some(found) => self.operand_with(assembler.symbol_value(found.id))?,
            None if builtin(assembler, label.reference.name).is_some() => return None,
            None => self.operand_with(&Value::Unknown)?,
        };
        let value: Value = match found {
            Some(found) => read_found(assembler, found, label.span),
            None => read_missing(assembler, label),
        };
        needed(assembler, value);
        Some(operand)
    }

    pub(super) fn assemble(&self, assembler: &mut Assembler) -> Fallible {
        if let (Shape::None, Some(opcode)) = (self.shape, self.opcode) {
            emit_instruction(assembler, &[opcode], None, assembler.site().span);
            return Ok(());
        }
        match (self.read_operand(assembler), self.opcode) {
            (Some(Operand { number, .. }), Some(opcode)) => {
                Branch { opcode, tested: None, reach: Reach::Usual }.short(assembler, number, self.operand)
            }
            (Some(operand), None) => {
                instruction::encode(assembler, self.mnemonic, operand, None, self.operand).map(drop)
            }
            (None, _) => self.assemble_in_full(assembler),
        }
    }

    #[cold]
    fn assemble_in_full(&self, assembler: &mut Assembler) -> Fallible {
        let parse = |parser: &mut Parser<'_>| {
            parser.advance(3);
            Box::new(instruction::parse(parser, Operation::Plain(self.mnemonic)))
        };
        let parsed: &Fallible<Action> = self.in_full.get_or_init(|| assembler.parse_at(self.whole, parse));
        parsed.as_ref().map_err(Clone::clone)?(assembler, None)
    }
}

impl Directive for PlainInstruction {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        begin_line(assembler);
        self.assemble(assembler)
    }
}

/// The plain list of bytes that starts here, if there is one.
pub(super) fn bytes(parser: &mut Parser<'_>) -> Option<Fallible<Action>> {
    let bytes: Vec<u8> = parser.plain_bytes(&PLAIN)?;
    Some(action(move |assembler, label| {
        let measuring = Measuring::label(assembler, label);
        emit(assembler, &bytes, RowKind::Data);
        measuring.end_with_elements(assembler, 1);
        Ok(())
    }))
}
