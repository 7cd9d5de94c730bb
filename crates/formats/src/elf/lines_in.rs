//! Reads DWARF line tables.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use gimli::{
    AttributeValue, ColumnType, Dwarf, DwarfSections, EndianSlice, FileEntry, LineProgramHeader, LittleEndian, Unit,
};
use goblin::elf::section_header::SHF_COMPRESSED;
use rasterline_isa::Cpu;
use rasterline_object::RowKind;
use rasterline_source::Site;
use rustc_hash::FxHashMap;

use super::extras::{FileName, Place};
use super::parse::ElfFile;
use super::places::SourceFinder;
use super::relocation::DATA_32;
use super::{ElfError, Result, cpu_flag};

type Slice<'a> = EndianSlice<'a, LittleEndian>;

/// The addresses that one place in a source made.
pub(super) struct Line {
    pub(super) addresses: Range<u32>,
    /// How many come before it in the table.
    pub(super) position: usize,
    is_code: bool,
    pub(super) site: Site,
}

impl Line {
    /// Its rows, given its bytes, each with its distance from the line's start. A compiler's line is many instructions.
    pub(super) fn rows(&self, file: &ElfFile<'_>, bytes: &[u8]) -> Vec<(Range<usize>, RowKind)> {
        let cmos: bool = file.elf.header.e_flags & cpu_flag::CMOS != 0;
        let cpu: Cpu = if cmos { Cpu::Wdc65c02 } else { Cpu::Nmos6510 };
        let mut rows = Vec::<(Range<usize>, RowKind)>::new();
        let mut start: usize = 0;
        while let Some(&opcode) = bytes.get(start) {
            let end: usize = start + usize::from(cpu.decode(opcode).size());
            let is_instruction: bool = self.is_code && end <= bytes.len();
            rows.push(if is_instruction {
                (start..end, RowKind::Instruction { cmos })
            } else {
                (start..bytes.len(), RowKind::Data)
            });
            start = if is_instruction { end } else { bytes.len() };
        }
        rows
    }
}

/// The lines of `file`. `base_of` gives the address that stands for the start of each section of an object.
pub(super) fn read_lines(
    file: &ElfFile<'_>,
    base_of: impl Fn(usize) -> u32,
    finder: &mut SourceFinder<'_>,
) -> Result<Vec<Line>> {
    // Lines only improve messages, so a program with compressed ones goes without.
    if file.elf.section_headers.iter().any(|header| header.sh_flags & u64::from(SHF_COMPRESSED) != 0) {
        return Ok(Vec::new());
    }
    let sections = DwarfSections::<Cow<'_, [u8]>>::load(|id| relocated_section(file, id.name(), &base_of))?;
    let mut table = Table::default();
    let dwarf: Dwarf<Slice<'_>> = sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian));
    table.read(&dwarf).map_err(|error| ElfError::corrupt(format!("its line table is damaged ({error})")))?;
    // Asking for each file's last line first makes a missing file's stand-in long enough at once.
    let mut last_places: Vec<Place> = table.spans.iter().map(|&(_, _, place)| place).collect();
    last_places.sort_by_key(|place| (place.file, std::cmp::Reverse(place.line)));
    last_places.dedup_by_key(|place| place.file);
    for place in last_places {
        finder.site(&table.files, place);
    }
    let lines = table.spans.into_iter().enumerate().filter_map(|(position, (addresses, is_code, place))| {
        Some(Line { addresses, position, is_code, site: finder.site(&table.files, place)? })
    });
    Ok(lines.collect())
}

fn relocated_section<'a>(file: &ElfFile<'a>, name: &str, base_of: impl Fn(usize) -> u32) -> Result<Cow<'a, [u8]>> {
    let Some(index) = file.find_section(name) else { return Ok(Cow::Borrowed(&[])) };
    let mut bytes = Cow::<'a, [u8]>::Borrowed(file.contents(index)?);
    let relocations = file.relocations().filter(|&(target, _)| target == index && file.elf.is_object_file());
    for (_, relocation) in relocations.filter(|(_, relocation)| relocation.r_type == DATA_32) {
        let symbol =
            file.elf.syms.get(relocation.r_sym).ok_or_else(|| ElfError::corrupt("a relocation has no symbol"))?;
        let offset: u32 = (symbol.st_value as u32).wrapping_add(relocation.r_addend.unwrap_or(0) as u32);
        let room: Option<&mut [u8; 4]> =
            bytes.to_mut().get_mut(relocation.r_offset as usize..).and_then(<[u8]>::first_chunk_mut);
        *room.ok_or_else(|| ElfError::corrupt(format!("a relocation lies outside {name}")))? =
            base_of(symbol.st_shndx).wrapping_add(offset).to_le_bytes();
    }
    Ok(bytes)
}

#[derive(Default)]
struct Table {
    files: Vec<FileName>,
    spans: Vec<(Range<u32>, bool, Place)>,
}

impl Table {
    fn read(&mut self, dwarf: &Dwarf<Slice<'_>>) -> gimli::Result<()> {
        let mut headers = dwarf.units();
        while let Some(header) = headers.next()? {
            self.read_unit(dwarf, &dwarf.unit(header)?)?;
        }
        Ok(())
    }

    fn read_unit(&mut self, dwarf: &Dwarf<Slice<'_>>, unit: &Unit<Slice<'_>>) -> gimli::Result<()> {
        let Some(program) = unit.line_program.clone() else { return Ok(()) };
        // Only our own tables clear `is_stmt` to mean data.
        let mut entries = unit.entries();
        let producer: Option<AttributeValue<Slice<'_>>> =
            entries.next_dfs()?.and_then(|root| root.attr_value(gimli::DW_AT_producer));
        let is_ours: bool =
            producer.is_some_and(|name| dwarf.attr_string(unit, name).is_ok_and(|name| *name == *b"rasterline"));
        let mut numbers = FxHashMap::<u64, usize>::default();
        let mut open: Option<(u64, bool, Place)> = None;
        let mut rows = program.rows();
        while let Some((header, row)) = rows.next_row()? {
            if let Some((start, is_code, place)) = open.take()
                && let (Ok(start), Ok(end)) = (u32::try_from(start), u32::try_from(row.address()))
                && start < end
            {
                self.spans.push((start..end, is_code, place));
            }
            let (false, Some(line), Some(entry)) = (row.end_sequence(), row.line(), row.file(header)) else { continue };
            let file: usize = *numbers.entry(row.file_index()).or_insert(self.files.len());
            if file == self.files.len() {
                self.files.push(file_name(dwarf, unit, header, entry)?);
            }
            let column: u64 = if let ColumnType::Column(column) = row.column() { column.get() } else { 1 };
            let place = Place { file, line: line.get().try_into().unwrap_or(0), column: column as u32 };
            open = Some((row.address(), row.is_stmt() || !is_ours, place));
        }
        Ok(())
    }
}

fn file_name<'a>(
    dwarf: &Dwarf<Slice<'a>>,
    unit: &Unit<Slice<'a>>,
    header: &LineProgramHeader<Slice<'a>>,
    entry: &FileEntry<Slice<'a>>,
) -> gimli::Result<FileName> {
    let mut path = PathBuf::new();
    for part in entry.directory(header).into_iter().chain([entry.path_name()]) {
        path.push(&*dwarf.attr_string(unit, part)?.to_string_lossy());
    }
    Ok(FileName { path: path.display().to_string(), size: entry.size() })
}
