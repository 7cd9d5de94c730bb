//! An ELF executable, ours or llvm-mos's, as an [`Image`].

use goblin::elf::ProgramHeader;
use goblin::elf::program_header::PT_LOAD;
use goblin::elf::section_header::{SHN_UNDEF, SHT_NOBITS};
use rasterline_object::{Address, BankId, Block, Image, ImageRow, ImageSymbol, MEMORY_SIZE, Reservation};

use super::banks::{self, BankedStatements};
use super::extras::Extras;
use super::lines_in::read_lines;
use super::parse::{self, ElfFile};
use super::places::SourceFinder;
use super::{ElfError, Result};

/// The address of `size` bytes that lie within 64 KB.
fn address_of(start: u64, size: u64) -> Option<Address> {
    Address::try_from(start).ok().filter(|_| start + size <= MEMORY_SIZE.into())
}

pub fn read_executable(bytes: &[u8], finder: &mut SourceFinder<'_>) -> Result<Image> {
    let file = ElfFile::parse(bytes)?;
    let is_loaded = |segment: &&ProgramHeader| segment.p_type == PT_LOAD && segment.p_filesz > 0;
    let mut segments: Vec<&ProgramHeader> = file.elf.program_headers.iter().filter(is_loaded).collect();
    segments.sort_by_key(|segment| segment.p_paddr);
    let extras: Extras = file.extras()?.map(|(_, extras)| extras).unwrap_or_default();
    let mut image = Image {
        blocks: blocks(&file, &segments)?,
        entry: Address::try_from(file.elf.entry).ok().filter(|&entry| entry != 0),
        gap_fill: extras.gap_fill,
        instruction_sets: file.instruction_sets(),
        ..Image::default()
    };
    for (_, header) in
        file.allocated_sections().filter(|(_, header)| header.sh_type == SHT_NOBITS && header.sh_size > 0)
    {
        let name: String = file.section_name(header)?.to_owned();
        let address: Option<Address> = address_of(header.sh_addr, header.sh_size);
        image.reservations.extend(address.map(|address| Reservation { name, address, size: header.sh_size as u32 }));
    }
    for symbol in file.elf.syms.iter().filter(|symbol| parse::is_named(symbol) && symbol.st_shndx != SHN_UNDEF as usize)
    {
        image.symbols.push(ImageSymbol {
            name: file.symbol_name(&symbol)?.to_owned(),
            value: parse::value_of(&symbol),
            kind: parse::kind_of(&symbol),
            in_unnamed_scope: parse::is_in_unnamed_scope(&symbol),
            bank: None,
            site: None,
        });
    }
    let banked: BankedStatements = banks::restore(extras.banks, &mut image)?;
    image.rows = rows(&file, &segments, &image, &banked, finder)?;
    Ok(image)
}

fn blocks(file: &ElfFile<'_>, segments: &[&ProgramHeader]) -> Result<Vec<Block>> {
    let mut blocks = Vec::<Block>::new();
    for segment in segments {
        let bytes: &[u8] = file.slice(segment.p_offset, segment.p_filesz)?;
        let address: Address = address_of(segment.p_paddr, segment.p_filesz).ok_or_else(|| {
            ElfError::Unsupported(format!("memory past $ffff (a segment loads at ${:04x})", segment.p_paddr))
        })?;
        match blocks.last_mut() {
            Some(block) if block.end() > address.into() => {
                return Err(ElfError::corrupt(format!("two segments load at ${address:04x}")));
            }
            Some(block) if block.end() == address.into() => block.bytes.extend_from_slice(bytes),
            _ => blocks.push(Block::new(address, bytes.to_vec())),
        }
    }
    Ok(blocks)
}

fn rows(
    file: &ElfFile<'_>,
    segments: &[&ProgramHeader],
    image: &Image,
    banked: &BankedStatements,
    finder: &mut SourceFinder<'_>,
) -> Result<Vec<ImageRow>> {
    let mut rows = Vec::<ImageRow>::new();
    let mut is_taken: Vec<bool> = vec![false; MEMORY_SIZE as usize];
    let mut latest: usize = 0;
    for line in read_lines(file, |_| 0, finder)? {
        let start: u64 = line.addresses.start.into();
        let size = line.addresses.len() as u64;
        let mut add = |bytes: &[u8], load: usize, bank: Option<BankId>| {
            rows.extend(line.rows(file, bytes).into_iter().map(|(part, kind)| ImageRow {
                run_address: (start as usize + part.start) as Address,
                load_address: (load + part.start) as Address,
                size: part.len() as u32,
                bytes: bytes[part].to_vec(),
                kind,
                bank,
                site: line.site,
            }));
        };
        if let Some(&(bank, load)) = banked.get(&line.position) {
            add(banks::bytes(image, bank, start as usize, size as usize).unwrap_or_default(), load.into(), Some(bank));
            continue;
        }
        // A file that names no banks may still have overlays. Their lines come in the order of their bytes, so each
        // gets its own.
        let holds = |&index: &usize| {
            let segment: &ProgramHeader = segments[index];
            let offset: Option<u64> =
                start.checked_sub(segment.p_vaddr).filter(|offset| offset + size <= segment.p_filesz);
            offset.is_some_and(|offset| !is_taken[(segment.p_paddr + offset) as usize])
        };
        let Some(index) = (latest..segments.len()).chain(0..latest).find(holds) else { continue };
        latest = index;
        let offset: u64 = start - segments[index].p_vaddr;
        let load = (segments[index].p_paddr + offset) as usize;
        is_taken[load] = true;
        add(file.slice(segments[index].p_offset + offset, size)?, load, None);
    }
    Ok(rows)
}
