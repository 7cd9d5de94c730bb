//! The listing of `-v`, which is printed among what `PRINT` says.
//!
//! Each line is written as its statement runs. One whose bytes wait for a later symbol is written again at the end, so
//! a listing needs no second pass.

use rasterline_asm::{Assembler, Reference, SymbolId};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::{Offset, Section, SectionId};
use rasterline_source::Name;
use rasterline_source::columns::{Columns, UPPER};

use super::state::{Unfinished, settings, state};

pub(super) const VERBOSE: &[u8] = b"VERBOSE";

/// Where the statement's own text begins.
const TEXT_COLUMN: usize = 23;

pub(super) fn is_verbose(assembler: &mut Assembler) -> bool {
    settings(assembler).verbose.unwrap_or_else(|| {
        let symbol: Option<SymbolId> =
            assembler.names().find(VERBOSE).and_then(|name| assembler.find_symbol(Reference::lexical(name)));
        symbol.and_then(|symbol| assembler.symbol_value(symbol).as_real()).is_some_and(|value| value != 0.0)
    })
}

/// Where a statement's bytes begin.
#[derive(Clone, Copy)]
pub(super) struct Start {
    section: SectionId,
    offset: Offset,
    pub(super) address: i64,
}

impl Start {
    #[inline]
    pub(super) fn here(assembler: &mut Assembler) -> Start {
        let address: i64 = assembler.here().as_integer().unwrap_or(0);
        Start { section: assembler.current_section(), offset: assembler.offset(), address }
    }

    fn moved(self, by: i64) -> Start {
        Start { offset: self.offset.saturating_add_signed(by as i32), address: self.address + by, ..self }
    }

    #[inline]
    fn bytes(self, sections: &[Section]) -> &[u8] {
        sections[self.section.index()].bytes.get(self.offset as usize..).unwrap_or_default()
    }
}

/// How the bytes of a line are shown.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// With the mnemonic as it was spelled.
    Instruction([u8; 3], Cpu),
    Number,
    String,
    Skip,
    /// With the file's name.
    Binary(&'a [u8]),
}

#[inline]
fn write_line(text: &mut Vec<u8>, form: Form<'_>, address: i64, bytes: &[u8]) {
    let start: usize = text.len();
    let shown: usize = if let Form::Number = form { bytes.len() } else { bytes.len().min(3) };
    text.text("     ");
    text.hexadecimal(address as u64, 4, UPPER);
    if !matches!(form, Form::Skip) {
        text.text("   ");
        for &byte in &bytes[..shown] {
            text.byte(byte, UPPER);
            text.push(b' ');
        }
        if bytes.len() > shown {
            text.text("...");
        }
    }
    match form {
        Form::Instruction(spelling, cpu) => {
            text.pad_to(start + TEXT_COLUMN);
            text.text(spelling);
            write_operand(text, spelling, cpu.decode(bytes[0]).mode, address, &bytes[1..]);
        }
        Form::Number if shown > 0 => _ = text.pop(),
        Form::Binary(name) => {
            text.pad_to(start + TEXT_COLUMN - 1);
            text.text(format!(" INCBIN \"{}\"", String::from_utf8_lossy(name)));
        }
        _ => {}
    }
    text.push(b'\n');
}

#[inline]
fn write_operand(text: &mut Vec<u8>, spelling: [u8; 3], mode: Mode, address: i64, operand: &[u8]) {
    let (before, after): (&str, &str) = match (mode, operand) {
        (Mode::Accumulator, _) if !matches!(&spelling, b"INA" | b"DEA") => return text.text(" A"),
        (Mode::Implied | Mode::Accumulator, _) | (_, []) => return,
        (Mode::Relative, &[distance, ..]) => {
            text.text(" &");
            return text.hexadecimal((address + 2 + i64::from(distance as i8)) as u64, 4, UPPER);
        }
        (Mode::Immediate, _) => (" #&", ""),
        (Mode::ZeroPageX | Mode::AbsoluteX, _) => (" &", ",X"),
        (Mode::ZeroPageY | Mode::AbsoluteY, _) => (" &", ",Y"),
        (Mode::Indirect | Mode::ZeroPageIndirect, _) => (" (&", ")"),
        (Mode::IndirectX | Mode::AbsoluteIndirectX, _) => (" (&", ",X)"),
        (Mode::IndirectY, _) => (" (&", "),Y"),
        (Mode::ZeroPage | Mode::Absolute | Mode::ZeroPageRelative, _) => (" &", ""),
    };
    before.bytes().for_each(|byte| text.push(byte));
    operand.iter().rev().for_each(|&byte| text.byte(byte, UPPER));
    after.bytes().for_each(|byte| text.push(byte));
}

/// Lists the bytes from `start` to here.
pub(super) fn list(assembler: &mut Assembler, start: Start, form: Form<'_>) {
    let (sections, text): (&[Section], &mut Vec<u8>) = assembler.sections_and_printed();
    let (bytes, first): (&[u8], usize) = (start.bytes(sections), text.len());
    let instruction: Option<([u8; 3], Cpu)> =
        if let Form::Instruction(spelling, cpu) = form { Some((spelling, cpu)) } else { None };
    if instruction.is_some() && bytes.is_empty() {
        return;
    }
    write_line(text, form, start.address, bytes);
    let line = Unfinished {
        printed: first..text.len(),
        section: start.section,
        offsets: start.offset..start.offset + bytes.len() as Offset,
        address: start.address,
        instruction,
    };
    assembler.spend(line.printed.len() / 8);
    if assembler.has_waiting_bytes(start.section, start.offset) {
        state(assembler).pass.unfinished.push(line);
    }
}

/// Lists a line of words, of which the last is a name.
pub(super) fn list_name(assembler: &mut Assembler, before: &str, name: Name, after: &str) {
    let line: Vec<u8> = [before.as_bytes(), assembler.names().bytes(name), after.as_bytes(), b"\n"].concat();
    assembler.spend(line.len() / 8);
    assembler.sections_and_printed().1.text(line);
}

/// Lists the `size` bytes that a plain line has just made.
pub(super) fn list_plain_line(assembler: &mut Assembler, mnemonic: Option<Mnemonic>, size: usize) {
    if size == 0 || !is_verbose(assembler) {
        return;
    }
    let start = Start::here(assembler).moved(-(size as i64));
    if let Some(spelling) = mnemonic.and_then(|mnemonic| spelling(mnemonic.name().as_bytes())) {
        return list(assembler, start, Form::Instruction(spelling, assembler.cpu()));
    }
    let (sections, text): (&[Section], &mut Vec<u8>) = assembler.sections_and_printed();
    for (address, &byte) in (start.address..).zip(start.bytes(sections)) {
        write_line(text, Form::Number, address, &[byte]);
    }
    assembler.spend(size);
}

/// The mnemonic that `text` starts with, as the listing shows it.
pub(super) fn spelling(text: &[u8]) -> Option<[u8; 3]> {
    Some(text.first_chunk()?.map(|byte| byte.to_ascii_uppercase()))
}

/// Puts the final bytes into `lines`. They are in `sections`, unless the assembler still has them.
pub(super) fn finish(assembler: &mut Assembler, lines: &[Unfinished], sections: Option<&[Section]>) {
    let (own_sections, text): (&[Section], &mut Vec<u8>) = assembler.sections_and_printed();
    let mut again = Vec::<u8>::new();
    for Unfinished { printed, section, offsets, address, instruction } in lines.iter().rev() {
        let section: Option<&Section> = sections.unwrap_or(own_sections).get(section.index());
        let offsets = offsets.start as usize..offsets.end as usize;
        let Some(bytes) = section.and_then(|section| section.bytes.get(offsets)) else { continue };
        let form: Form<'_> = instruction.map_or(Form::Number, |(spelling, cpu)| Form::Instruction(spelling, cpu));
        again.clear();
        write_line(&mut again, form, *address, bytes);
        if again.len() == printed.len() {
            text[printed.clone()].copy_from_slice(&again);
        } else {
            text.splice(printed.clone(), again.iter().copied());
        }
    }
}
