//! An ELF file whose header has been checked, with bounds-checked access to its parts.

use goblin::elf::section_header::{SHF_ALLOC, SHN_ABS, SHT_NOBITS};
use goblin::elf::sym::{STB_LOCAL, STT_FILE, STT_NOTYPE, STT_SECTION, STV_INTERNAL};
use goblin::elf::{Elf, Header, Reloc, SectionHeader, Sym};
use rasterline_object::{InstructionSets, SymbolKind};

use super::extras::{self, Extras, ImportRecords};
use super::{ElfError, MACHINE, Result, cpu_flag};

pub(super) struct ElfFile<'a> {
    pub(super) elf: Elf<'a>,
    bytes: &'a [u8],
}

impl<'a> ElfFile<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<ElfFile<'a>> {
        let header: Header = Elf::parse_header(bytes).map_err(ElfError::corrupt)?;
        if header.e_machine != MACHINE {
            return Err(ElfError::OtherMachine(header.e_machine));
        }
        let table_end: u64 = header.e_shoff.saturating_add(u64::from(header.e_shnum) * u64::from(header.e_shentsize));
        if table_end > bytes.len() as u64 {
            return Err(ElfError::corrupt(format!(
                "it has {} bytes, but its section table ends at {table_end}",
                bytes.len()
            )));
        }
        let elf = Elf::parse(bytes).map_err(ElfError::corrupt)?;
        if elf.is_64 || !elf.little_endian {
            return Err(ElfError::Unsupported("an ELF class other than 32-bit little-endian".to_owned()));
        }
        Ok(ElfFile { elf, bytes })
    }

    pub(super) fn instruction_sets(&self) -> InstructionSets {
        let flags: u32 = self.elf.header.e_flags;
        InstructionSets { undocumented: flags & cpu_flag::UNDOCUMENTED != 0, cmos: flags & cpu_flag::CMOS != 0 }
    }

    /// The sections that take room in the program, with their indices.
    pub(super) fn allocated_sections(&self) -> impl Iterator<Item = (usize, &SectionHeader)> {
        self.elf.section_headers.iter().enumerate().filter(|(_, header)| header.sh_flags & u64::from(SHF_ALLOC) != 0)
    }

    pub(super) fn section_name(&self, header: &SectionHeader) -> Result<&'a str> {
        self.elf.shdr_strtab.get_at(header.sh_name).ok_or_else(|| ElfError::corrupt("a section has no name"))
    }

    pub(super) fn find_section(&self, name: &str) -> Option<usize> {
        self.elf.section_headers.iter().position(|header| self.section_name(header) == Ok(name))
    }

    /// The bytes of a section; none for mere room.
    pub(super) fn contents(&self, index: usize) -> Result<&'a [u8]> {
        match &self.elf.section_headers[index] {
            header if header.sh_type == SHT_NOBITS => Ok(&[]),
            header => self.slice(header.sh_offset, header.sh_size),
        }
    }

    pub(super) fn slice(&self, offset: u64, size: u64) -> Result<&'a [u8]> {
        let bytes: Option<&'a [u8]> = self.bytes.get(offset as usize..).and_then(|rest| rest.get(..size as usize));
        bytes.ok_or_else(|| ElfError::corrupt("some of its contents lie past its end"))
    }

    /// Every relocation, with the index of the section that it applies to.
    pub(super) fn relocations(&self) -> impl Iterator<Item = (usize, Reloc)> {
        self.elf.shdr_relocs.iter().flat_map(|(index, relocations)| {
            let target = self.elf.section_headers[*index].sh_info as usize;
            relocations.iter().map(move |relocation| (target, relocation))
        })
    }

    pub(super) fn symbol_name(&self, symbol: &Sym) -> Result<&'a str> {
        self.elf.strtab.get_at(symbol.st_name).ok_or_else(|| ElfError::corrupt("a symbol has no name"))
    }

    /// The private section, if rasterline wrote the file.
    pub(super) fn extras(&self) -> Result<Option<(ImportRecords, Extras)>> {
        let index: Option<usize> = self.find_section(extras::SECTION_NAME);
        index.map(|index| extras::decode(self.contents(index)?, self.allocated_sections().count())).transpose()
    }
}

/// Whether a person gave it its name, as against a file's or a section's symbol.
pub(super) fn is_named(symbol: &Sym) -> bool {
    symbol.st_name != 0 && !matches!(symbol.st_type(), STT_FILE | STT_SECTION)
}

pub(super) fn is_absolute(symbol: &Sym) -> bool {
    symbol.st_shndx == SHN_ABS as usize
}

pub(super) fn value_of(symbol: &Sym) -> i64 {
    (symbol.st_value as i32).into()
}

/// The inverse of [`describe_symbol`](super::builder::describe_symbol).
pub(super) fn kind_of(symbol: &Sym) -> SymbolKind {
    if is_absolute(symbol) && symbol.st_type() == STT_NOTYPE { SymbolKind::Constant } else { SymbolKind::Label }
}

pub(super) fn is_in_unnamed_scope(symbol: &Sym) -> bool {
    symbol.st_bind() == STB_LOCAL && symbol.st_visibility() == STV_INTERNAL
}
