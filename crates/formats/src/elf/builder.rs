//! What writing an object and writing an executable share.

use object::Endianness;
use object::build::elf::{Builder, Relocation, Section, SectionData, SectionId, Symbol, SymbolId};
use object::build::{ByteString, Bytes};
use object::elf;
use rasterline_object::{InstructionSets, SymbolKind};

use super::{ElfError, MACHINE, Result, cpu_flag};

const RELOCATION_SIZE: u64 = 12;

pub(super) struct ElfBuilder {
    pub(super) elf: Builder<'static>,
    /// They are added last, after the sections that they name.
    relocations: Vec<(SectionId, Vec<Relocation>)>,
}

/// ELF ends its names with a zero, so they cannot hold one.
fn elf_name(name: &str) -> ByteString<'static> {
    name.bytes().map(|byte| if byte == 0 { b'_' } else { byte }).collect::<Vec<u8>>().into()
}

impl ElfBuilder {
    pub(super) fn new(file_type: elf::FileType, instruction_sets: InstructionSets) -> ElfBuilder {
        let mut elf = Builder::new(Endianness::Little, false);
        elf.header.e_type = file_type;
        elf.header.e_machine = elf::Machine(MACHINE);
        let undocumented: u32 = if instruction_sets.undocumented { cpu_flag::UNDOCUMENTED } else { 0 };
        let cmos: u32 = if instruction_sets.cmos { cpu_flag::CMOS } else { 0 };
        elf.header.e_flags = elf::FileFlags(cpu_flag::NMOS | cpu_flag::DECIMAL_MODE | undocumented | cmos);
        ElfBuilder { elf, relocations: Vec::new() }
    }

    fn add(&mut self, name: &str, kind: elf::SectionType, data: SectionData<'static>) -> &mut Section<'static> {
        let section: &mut Section<'static> = self.elf.sections.add();
        section.name = elf_name(name);
        section.sh_type = kind;
        section.sh_addralign = 1;
        section.data = data;
        section
    }

    pub(super) fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) -> &mut Section<'static> {
        self.add(name, elf::SHT_PROGBITS, SectionData::Data(Bytes::from(bytes)))
    }

    pub(super) fn add_room(&mut self, name: &str, size: u32) -> &mut Section<'static> {
        self.add(name, elf::SHT_NOBITS, SectionData::UninitializedData(size.into()))
    }

    /// A local symbol, absolute if it has no section.
    pub(super) fn add_symbol(&mut self, name: &str, section: Option<SectionId>, value: i32) -> &mut Symbol<'static> {
        let symbol: &mut Symbol<'static> = self.elf.symbols.add();
        symbol.name = elf_name(name);
        symbol.section = section;
        symbol.st_shndx = if section.is_some() { elf::SHN_UNDEF } else { elf::SHN_ABS };
        symbol.st_value = value.cast_unsigned().into();
        symbol
    }

    pub(super) fn add_section_symbol(&mut self, section: SectionId) -> SymbolId {
        let symbol: &mut Symbol<'static> = self.add_symbol("", Some(section), 0);
        symbol.set_st_info(elf::STB_LOCAL, elf::STT_SECTION);
        symbol.id()
    }

    pub(super) fn relocate(&mut self, section: SectionId, relocations: Vec<Relocation>) {
        if !relocations.is_empty() {
            self.relocations.push((section, relocations));
        }
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>> {
        let symbol_table: &mut Section<'static> = self.add(".symtab", elf::SHT_SYMTAB, SectionData::Symbol);
        symbol_table.sh_addralign = 4;
        let symbol_table: SectionId = symbol_table.id();
        for (target, relocations) in std::mem::take(&mut self.relocations) {
            let name: String = format!(".rela{}", self.elf.sections.get(target).name);
            let section: &mut Section<'static> = self.add(&name, elf::SHT_RELA, SectionData::Relocation(relocations));
            section.sh_flags = elf::SHF_INFO_LINK;
            section.sh_addralign = 4;
            section.sh_entsize = RELOCATION_SIZE;
            section.sh_link_section = Some(symbol_table);
            section.sh_info_section = Some(target);
        }
        self.add(".strtab", elf::SHT_STRTAB, SectionData::String);
        self.add(".shstrtab", elf::SHT_STRTAB, SectionData::SectionString);
        if self.elf.sections.count() >= usize::from(elf::SHN_LORESERVE) {
            return Err(ElfError::Unwritable(format!("it would have {} sections", self.elf.sections.count())));
        }
        let mut bytes = Vec::<u8>::new();
        self.elf.write(&mut bytes).map_err(|error| ElfError::Unwritable(error.to_string()))?;
        Ok(bytes)
    }
}

pub(super) fn relocation(offset: u32, kind: u32, symbol: Option<SymbolId>, addend: i64) -> Relocation {
    Relocation { r_offset: offset.into(), symbol, r_type: elf::RelocationType(kind), r_addend: addend }
}

/// Stores what ELF has no word for in the nearest that it has: an absolute label has a type, which a constant lacks,
/// and a symbol of an unnamed scope is "internal".
pub(super) fn describe_symbol(symbol: &mut Symbol<'_>, kind: SymbolKind, is_global: bool, in_unnamed_scope: bool) {
    let is_absolute_label: bool = kind == SymbolKind::Label && symbol.section.is_none();
    symbol.set_st_info(
        if is_global { elf::STB_GLOBAL } else { elf::STB_LOCAL },
        if is_absolute_label { elf::STT_OBJECT } else { elf::STT_NOTYPE },
    );
    if in_unnamed_scope && !is_global {
        symbol.st_other = elf::SymbolOther(elf::STV_INTERNAL.0);
    }
}
