//! Writes DWARF line tables.

use gimli::write::{
    Address, AttributeValue, DebuggingInformationEntry, DwarfUnit, EndianVec, FileId, FileInfo, LineProgram, LineRow,
    LineString, RelocateWriter, Relocation, RelocationTarget, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};
use object::build::elf::{SectionId, SymbolId};
use rustc_hash::FxHashMap;

use super::builder::{ElfBuilder, relocation};
use super::extras::{FileName, Place};
use super::relocation::DATA_32;
use super::{ElfError, Result};

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 4 };

/// The bytes of one statement.
pub(super) struct Statement {
    /// In an object, the section symbol that `address` counts from.
    pub(super) base: Option<SymbolId>,
    pub(super) address: u32,
    pub(super) size: u32,
    pub(super) is_instruction: bool,
    pub(super) place: Place,
}

#[derive(Clone)]
struct DebugSection {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for DebugSection {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

/// Adds one compilation unit called `name`. Statements that follow each other in memory should do so in the list.
pub(super) fn add_lines(
    builder: &mut ElfBuilder,
    name: &str,
    files: &[FileName],
    statements: &[Statement],
) -> Result<()> {
    if statements.is_empty() {
        return Ok(());
    }
    let mut dwarf = DwarfUnit::new(ENCODING);
    let mut bases = Vec::<SymbolId>::new();
    dwarf.unit.line_program = line_program(name, files, statements, &mut bases);
    let root: &mut DebuggingInformationEntry = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_name, AttributeValue::String(dwarf_name(name)));
    root.set(gimli::DW_AT_producer, AttributeValue::String(b"rasterline".to_vec()));
    // DWARF's code for every assembly language.
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Mips_Assembler));
    let mut sections = Sections::new(DebugSection { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    dwarf.write(&mut sections).map_err(|error| ElfError::Unwritable(error.to_string()))?;

    let mut added = FxHashMap::<gimli::SectionId, SymbolId>::default();
    let mut pending = Vec::<(SectionId, Vec<Relocation>)>::new();
    sections.for_each_mut(|id, section| -> Result<()> {
        if !section.bytes.slice().is_empty() {
            let elf_section: SectionId = builder.add_bytes(id.name(), section.bytes.take()).id();
            // An executable has one unit, so its offsets into other sections are the zeros that are already there.
            if !bases.is_empty() {
                added.insert(id, builder.add_section_symbol(elf_section));
                pending.push((elf_section, std::mem::take(&mut section.relocations)));
            }
        }
        Ok(())
    })?;
    for (section, relocations) in pending {
        let converted = relocations.iter().map(|wanted| {
            let symbol: Option<&SymbolId> = match wanted.target {
                RelocationTarget::Symbol(index) => bases.get(index),
                RelocationTarget::Section(id) => added.get(&id),
            };
            relocation(wanted.offset as u32, DATA_32, symbol.copied(), wanted.addend)
        });
        builder.relocate(section, converted.collect());
    }
    Ok(())
}

/// DWARF's names end with a zero, and an empty one ends their list.
fn dwarf_name(name: &str) -> Vec<u8> {
    if name.is_empty() { b"-".to_vec() } else { name.replace('\0', "_").into_bytes() }
}

/// Relocated addresses refer to their symbols by position in `bases`.
fn line_program(name: &str, files: &[FileName], statements: &[Statement], bases: &mut Vec<SymbolId>) -> LineProgram {
    let text = |text: &str| LineString::String(dwarf_name(text));
    // No absolute folder is recorded, so that a build gives the same bytes anywhere.
    let mut program = LineProgram::new(ENCODING, LineEncoding::default(), text("."), None, text(name), None);
    let add_file = |file: &FileName| {
        let info = FileInfo { size: file.size, ..FileInfo::default() };
        program.add_file(text(&file.path), program.default_directory(), Some(info))
    };
    let files: Vec<FileId> = files.iter().map(add_file).collect();
    let follows =
        |first: &Statement, next: &Statement| first.base == next.base && first.address + first.size == next.address;
    for sequence in statements.chunk_by(follows) {
        let start: u32 = sequence[0].address;
        program.begin_sequence(Some(match sequence[0].base {
            Some(symbol) => {
                bases.push(symbol);
                Address::Symbol { symbol: bases.len() - 1, addend: start.into() }
            }
            None => Address::Constant(start.into()),
        }));
        for statement in sequence {
            let row: &mut LineRow = program.row();
            row.address_offset = (statement.address - start).into();
            row.file = files[statement.place.file];
            row.line = statement.place.line.into();
            row.column = statement.place.column.into();
            row.is_statement = statement.is_instruction;
            program.generate_row();
        }
        program.end_sequence(sequence.iter().map(|statement| u64::from(statement.size)).sum());
    }
    program
}
