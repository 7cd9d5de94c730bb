//! An [`Image`] as an ELF executable, with its symbols and lines.

use object::build::elf::{Section, SectionId, Segment, Symbol};
use object::elf;
use rasterline_object::{Address, Image, ImageRow, RowKind, SymbolKind};
use rasterline_source::SourceMap;

use super::banks;
use super::builder::{ElfBuilder, describe_symbol};
use super::extras::{self, Extras};
use super::lines_out::{Statement, add_lines};
use super::places::PlaceTable;
use super::{Result, ZERO_PAGE_SECTION};
use crate::flat::start_address;

/// Bytes that load in a row and run in a row.
struct Piece<'a> {
    load: Address,
    run: Address,
    bytes: &'a [u8],
}

/// Cuts the blocks wherever the distance between load and run address changes.
fn pieces(image: &Image) -> Vec<Piece<'_>> {
    let mut distances: Vec<u16> = vec![0; 1 << 16];
    for row in &image.rows {
        let covered = distances.iter_mut().skip(row.load_address.into()).take(row.bytes.len());
        covered.for_each(|distance| *distance = row.run_address.wrapping_sub(row.load_address));
    }
    let mut pieces = Vec::<Piece<'_>>::new();
    for block in &image.blocks {
        let mut offset: usize = 0;
        for same in distances[block.address.into()..block.end() as usize].chunk_by(u16::eq) {
            let load = block.address + offset as Address;
            pieces.push(Piece {
                load,
                run: load.wrapping_add(same[0]),
                bytes: &block.bytes[offset..offset + same.len()],
            });
            offset += same.len();
        }
    }
    pieces
}

pub fn write_executable(name: &str, image: &Image, sources: &SourceMap) -> Result<Vec<u8>> {
    let mut builder = ElfBuilder::new(elf::ET_EXEC, image.instruction_sets);
    builder.elf.header.e_entry = start_address(image).unwrap_or(0).into();
    let mut sections: Vec<(i64, i64, SectionId)> = add_segments(&mut builder, image);
    sections.sort_by_key(|&(start, ..)| start);
    for symbol in &image.symbols {
        let Ok(value) = i32::try_from(symbol.value) else { continue };
        let below: Option<&(i64, i64, SectionId)> =
            sections[..sections.partition_point(|&(start, ..)| start <= symbol.value)].last();
        let holder = below.filter(|&&(_, end, _)| symbol.value < end && symbol.kind == SymbolKind::Label);
        let added: &mut Symbol<'_> = builder.add_symbol(&symbol.name, holder.map(|&(.., id)| id), value);
        describe_symbol(added, symbol.kind, false, symbol.in_unnamed_scope);
    }
    let mut places = PlaceTable::new(sources);
    let statement = |row: &ImageRow| Statement {
        base: None,
        address: row.run_address.into(),
        size: row.size,
        is_instruction: matches!(row.kind, RowKind::Instruction { .. }),
        place: places.place(row.site),
    };
    let rows = image.rows.iter().filter(|row| !row.bytes.is_empty());
    let statements: Vec<Statement> = rows.clone().map(statement).collect();
    add_lines(&mut builder, name, &places.files, &statements)?;
    let extras = Extras { gap_fill: image.gap_fill, banks: banks::records(image, rows), ..Extras::default() };
    builder.add_bytes(extras::SECTION_NAME, extras::encode(&Vec::new(), &extras));
    builder.finish()
}

/// Adds a section and a segment for each piece and reservation, and gives the sections with their run addresses.
fn add_segments(builder: &mut ElfBuilder, image: &Image) -> Vec<(i64, i64, SectionId)> {
    let mut added = Vec::<(SectionId, Address, u64, u64)>::new();
    for Piece { load, run, bytes } in pieces(image) {
        let name: String = if added.is_empty() { ".text".to_owned() } else { format!(".text.{load:04x}") };
        let section: &mut Section<'_> = builder.add_bytes(&name, bytes.to_vec());
        section.sh_flags = elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR;
        section.sh_addr = run.into();
        added.push((section.id(), load, bytes.len() as u64, bytes.len() as u64));
    }
    for reservation in &image.reservations {
        let section: &mut Section<'_> = builder.add_room(&reservation.name, reservation.size);
        let zero_page: u64 = if reservation.address < 0x100 { ZERO_PAGE_SECTION } else { 0 };
        section.sh_flags = elf::SHF_ALLOC | elf::SHF_WRITE | elf::SectionFlags(zero_page);
        section.sh_addr = reservation.address.into();
        added.push((section.id(), reservation.address, 0, reservation.size.into()));
    }
    // ELF wants its segments in order of run address.
    added.sort_by_key(|&(id, ..)| builder.elf.sections.get(id).sh_addr);
    builder.elf.header.e_phoff = builder.elf.file_header_size();
    let mut offset: u64 = builder.elf.header.e_phoff + added.len() as u64 * builder.elf.encoder().program_header_size();
    let mut ranges = Vec::<(i64, i64, SectionId)>::new();
    for (id, load, file_size, size) in added {
        let section: &mut Section<'_> = builder.elf.sections.get_mut(id);
        (section.sh_offset, section.sh_size) = (offset, size);
        let run: u64 = section.sh_addr;
        let flags: elf::ProgramFlags = section.p_flags();
        let segment: &mut Segment<'_> = builder.elf.segments.add();
        (segment.p_type, segment.p_flags, segment.p_align) = (elf::PT_LOAD, flags, 1);
        (segment.p_offset, segment.p_vaddr, segment.p_paddr) = (offset, run, load.into());
        (segment.p_filesz, segment.p_memsz) = (file_size, size);
        segment.sections.push(id);
        ranges.push((run as i64, (run + size) as i64, id));
        offset += file_size;
    }
    ranges
}
