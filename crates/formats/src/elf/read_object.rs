//! A relocatable ELF file, ours or llvm-mos's, as an [`Object`].

use goblin::elf::header::ET_REL;
use goblin::elf::section_header::{SHN_COMMON, SHN_UNDEF, SHT_GROUP, SHT_NOBITS};
use goblin::elf::sym::{STB_LOCAL, STB_WEAK};
use goblin::elf::{Reloc, SectionHeader, Sym};
use rasterline_object::{
    Address, AddressSize, Assertion, Expression, Field, Fixup, Import, ImportId, NamedOutput, Object, Offset, Row,
    SavedFile, Section, SectionId, SectionKind, Symbol, SymbolKind, TableEntry,
};
use rasterline_source::Site;
use rustc_hash::{FxHashMap, FxHashSet};

use super::extras::{BySymbol, Extras, FileName, ImportRecords, Place, SavedFileRecord, SectionRecord, SymbolRecord};
use super::lines_in::read_lines;
use super::parse::{self, ElfFile};
use super::places::SourceFinder;
use super::wire::damaged;
use super::{ElfError, Result, ZERO_PAGE_SECTION, ZERO_PAGE_SYMBOL, relocation};

/// Far above any real section; it bounds the sums that follow.
const LARGEST_SECTION: u64 = 1 << 24;

/// An object, with what only matters until the set of objects is settled.
pub(super) struct Relocatable {
    pub(super) object: Object,
    /// Exports that give way to another of their name, and imports that may stay undefined.
    pub(super) weak_names: FxHashSet<String>,
    /// Sets of sections of which a program needs only the first with each signature.
    pub(super) groups: Vec<(String, Vec<SectionId>)>,
}

/// The names that an object exports, without the work of reading it.
pub(super) fn exported_names(bytes: &[u8]) -> Result<Vec<String>> {
    let file = ElfFile::parse(bytes)?;
    let exports =
        file.elf.syms.iter().filter(|symbol| symbol.st_bind() != STB_LOCAL && symbol.st_shndx != SHN_UNDEF as usize);
    let private = file.extras()?.into_iter().flat_map(|(_, extras)| extras.symbols).filter(|symbol| symbol.exported);
    exports
        .map(|symbol| file.symbol_name(&symbol).map(str::to_owned))
        .chain(private.map(|symbol| Ok(symbol.name)))
        .collect()
}

pub(super) fn read_object(name: &str, bytes: &[u8], finder: &mut SourceFinder<'_>) -> Result<Relocatable> {
    let file = ElfFile::parse(bytes)?;
    if file.elf.header.e_type != ET_REL {
        return Err(ElfError::Unsupported(format!("ELF file type {}", file.elf.header.e_type)));
    }
    if file.elf.section_headers.is_empty() {
        return Err(ElfError::corrupt("it has no sections"));
    }
    let private: Option<(ImportRecords, Extras)> = file.extras()?;
    let is_ours: bool = private.is_some();
    let (imports, mut extras): (ImportRecords, Extras) = private.unwrap_or_default();
    let mut reader = Reader {
        file: &file,
        finder,
        files: std::mem::take(&mut extras.files),
        object: Object { name: name.to_owned(), instruction_sets: file.instruction_sets(), ..Object::default() },
        weak_names: FxHashSet::default(),
        section_ids: vec![None; file.elf.section_headers.len()],
        import_ids: FxHashMap::default(),
    };
    reader.read_sections()?;
    if is_ours {
        reader.constrain_sections(&extras)?;
        reader.object.is_for_ld65 = extras.is_for_ld65.unwrap_or_else(|| has_shape_of_ca65(&extras));
        reader.object.source = reader.site(reader.object.is_for_ld65.then_some(Place { file: 0, line: 1, column: 1 }));
    }
    for (name, place) in imports {
        let site: Option<Site> = reader.site(place);
        reader.import_ids.insert(name.clone(), ImportId::new(reader.object.imports.len()));
        reader.object.imports.push(Import { name, address_size: AddressSize::Absolute, site });
    }
    let groups: Vec<(String, Vec<SectionId>)> = reader.read_groups()?;
    let operands: Vec<Option<Expression>> = reader.read_symbols(&groups)?;
    if reader.finder.wants_statements {
        reader.read_rows(&extras)?;
    }
    for (target, relocation) in file.relocations() {
        reader.read_relocation(target, &relocation, &operands, is_ours.then_some(&extras))?;
    }
    reader.read_the_rest(extras);
    Ok(Relocatable { object: reader.object, weak_names: reader.weak_names, groups })
}

struct Reader<'a, 'f> {
    file: &'a ElfFile<'a>,
    finder: &'a mut SourceFinder<'f>,
    files: Vec<FileName>,
    object: Object,
    weak_names: FxHashSet<String>,
    /// By ELF section index.
    section_ids: Vec<Option<SectionId>>,
    import_ids: FxHashMap<String, ImportId>,
}

fn is_zero_page(name: &str, header: &SectionHeader) -> bool {
    let is_named = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    header.sh_flags & ZERO_PAGE_SECTION != 0 || [".zp", ".zeropage", ".directpage"].into_iter().any(is_named)
}

/// Tells whether ca65's dialect made an object that is too old to say. That dialect always opens `CODE` first, and has
/// one section for each segment, since `.org` begins none. It has no variables, entry point or constraints.
fn has_shape_of_ca65(extras: &Extras) -> bool {
    let mut names = FxHashSet::<&str>::default();
    let mut segments = extras.sections.iter().filter(|section| TableEntry::of_section(&section.name).is_none());
    let is_plain = |section: &SectionRecord| {
        !section.name.contains('.') && section.same_page.is_empty() && section.vic_bank.is_none()
    };
    extras.sections.first().is_none_or(|first| first.name == "CODE")
        && segments.all(|section| is_plain(section) && names.insert(&section.name))
        && extras.entry.is_none()
}

impl Reader<'_, '_> {
    fn site(&mut self, place: Option<Place>) -> Option<Site> {
        self.finder.site(&self.files, place?)
    }

    fn section_id(&self, index: usize) -> Result<Option<SectionId>> {
        self.section_ids.get(index).copied().ok_or_else(|| ElfError::corrupt(format!("it has no section {index}")))
    }

    fn read_sections(&mut self) -> Result<()> {
        for (index, header) in self.file.allocated_sections() {
            let name: &str = self.file.section_name(header)?;
            if header.sh_size > LARGEST_SECTION || header.sh_addralign > LARGEST_SECTION {
                return Err(ElfError::corrupt(format!("section `{name}` has an impossible size or alignment")));
            }
            let kind: SectionKind = match header.sh_type {
                _ if is_zero_page(name, header) => SectionKind::ZeroPage,
                SHT_NOBITS => SectionKind::Reserved,
                _ => SectionKind::Bytes,
            };
            self.section_ids[index] = Some(SectionId::new(self.object.sections.len()));
            self.object.sections.push(Section {
                alignment: header.sh_addralign.max(1) as u32,
                size: header.sh_size as u32,
                bytes: self.file.contents(index)?.to_vec(),
                ..Section::new(name, kind)
            });
        }
        Ok(())
    }

    fn constrain_sections(&mut self, extras: &Extras) -> Result<()> {
        if extras.sections.len() != self.object.sections.len() {
            return Err(ElfError::corrupt("its sections are not those that its .rasterline section describes"));
        }
        for (index, record) in extras.sections.iter().enumerate() {
            let size: u32 = self.object.sections[index].size;
            let blocks_fit: bool = record
                .same_page
                .iter()
                .map(|(block, _)| block)
                .chain(&record.room)
                .all(|block| block.start <= block.end && block.end <= size);
            if record.alignment == 0 || record.vic_bank > Some(3) || !blocks_fit {
                return Err(damaged());
            }
            self.object.sections[index] = Section {
                address: record.address,
                alignment: record.alignment,
                size,
                room: record.room.clone(),
                same_page: record.same_page.iter().map(|(block, place)| (block.clone(), self.site(*place))).collect(),
                vic_bank: record.vic_bank,
                overlap: record.overlap,
                site: self.site(record.place),
                bytes: std::mem::take(&mut self.object.sections[index].bytes),
                ..Section::new(&record.name, record.kind)
            };
        }
        Ok(())
    }

    fn read_groups(&self) -> Result<Vec<(String, Vec<SectionId>)>> {
        const KEEP_ONE: u32 = 1;
        let mut groups = Vec::<(String, Vec<SectionId>)>::new();
        for (index, header) in
            self.file.elf.section_headers.iter().enumerate().filter(|(_, header)| header.sh_type == SHT_GROUP)
        {
            let mut words = self.file.contents(index)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            let signature: Option<Sym> = self.file.elf.syms.get(header.sh_info as usize);
            let signature: Sym = signature.ok_or_else(|| ElfError::corrupt("a section group has no signature"))?;
            let name: &str = match self.file.elf.section_headers.get(signature.st_shndx) {
                Some(section) if !parse::is_named(&signature) => self.file.section_name(section)?,
                _ => self.file.symbol_name(&signature)?,
            };
            if words.next().is_some_and(|flags| flags & KEEP_ONE != 0) {
                let members = words.filter_map(|index| self.section_id(index as usize).transpose());
                groups.push((name.to_owned(), members.collect::<Result<_>>()?));
            }
        }
        Ok(groups)
    }

    fn import(&mut self, name: &str, address_size: AddressSize) -> Expression {
        let imports: &mut Vec<Import> = &mut self.object.imports;
        let id: ImportId = *self.import_ids.entry(name.to_owned()).or_insert_with(|| {
            imports.push(Import { name: name.to_owned(), address_size, site: None });
            ImportId::new(imports.len() - 1)
        });
        imports[id.index()].address_size = address_size;
        Expression::Import(id, 0)
    }

    /// Gives what each symbol stands for in a relocation; `None` for those of debug sections.
    fn read_symbols(&mut self, groups: &[(String, Vec<SectionId>)]) -> Result<Vec<Option<Expression>>> {
        let grouped: FxHashSet<SectionId> = groups.iter().flat_map(|(_, members)| members.iter().copied()).collect();
        let mut operands: Vec<Option<Expression>> = vec![Some(Expression::Constant(0))];
        for symbol in self.file.elf.syms.iter().skip(1) {
            let name: &str = self.file.symbol_name(&symbol)?;
            let is_short: bool = symbol.st_other & ZERO_PAGE_SYMBOL != 0;
            let address_size: AddressSize = if is_short { AddressSize::ZeroPage } else { AddressSize::Absolute };
            let value: Option<Expression> = match symbol.st_shndx as u32 {
                SHN_UNDEF => None,
                SHN_COMMON => {
                    return Err(ElfError::Unsupported(format!("the common symbol `{name}` (see -fno-common)")));
                }
                _ if parse::is_absolute(&symbol) => Some(Expression::Constant(parse::value_of(&symbol))),
                _ => match self.section_id(symbol.st_shndx)? {
                    Some(section) => Some(Expression::Section(section, parse::value_of(&symbol))),
                    None => {
                        operands.push(None);
                        continue;
                    }
                },
            };
            let exported: bool = symbol.st_bind() != STB_LOCAL;
            let is_grouped: bool = matches!(value, Some(Expression::Section(section, _)) if grouped.contains(&section));
            let is_weak: bool = symbol.st_bind() == STB_WEAK || (exported && is_grouped);
            if is_weak {
                self.weak_names.insert(name.to_owned());
            }
            // Another object's definition may win over a weak one, so even this object's own uses go by name.
            operands.push(value.clone().filter(|_| !is_weak).or_else(|| Some(self.import(name, address_size))));
            if let Some(value) = value.filter(|_| parse::is_named(&symbol)) {
                self.object.symbols.push(Symbol {
                    name: name.to_owned(),
                    value,
                    kind: parse::kind_of(&symbol),
                    address_size,
                    exported,
                    in_unnamed_scope: parse::is_in_unnamed_scope(&symbol),
                    defined_at: None,
                    site: None,
                });
            }
        }
        Ok(operands)
    }

    /// Leaves the rows in order of section and offset.
    fn read_rows(&mut self, extras: &Extras) -> Result<()> {
        // The line table has one address space, so the sections are laid end to end in it, with a byte between them.
        let mut next: u32 = 1;
        let after = |section: &Section| {
            let base: u32 = next;
            next = next.saturating_add(section.size + 1);
            base
        };
        let bases: Vec<u32> = self.object.sections.iter().map(after).collect();
        let base_of = |index: usize| self.section_ids.get(index).copied().flatten().map_or(0, |id| bases[id.index()]);
        let run_addresses: FxHashMap<(SectionId, Offset), Address> = extras.relocated_rows.iter().copied().collect();
        for line in read_lines(self.file, base_of, self.finder)? {
            let Some(index) = bases.partition_point(|&base| base <= line.addresses.start).checked_sub(1) else {
                continue;
            };
            let section = SectionId::new(index);
            let start = (line.addresses.start - bases[index]) as usize;
            let Some(bytes) = self.object.sections[index].bytes.get(start..start + line.addresses.len()) else {
                continue;
            };
            for (part, kind) in line.rows(self.file, bytes) {
                let offset = (start + part.start) as Offset;
                let run_address: Option<Address> = run_addresses.get(&(section, offset)).copied();
                self.object.rows.push(Row {
                    section,
                    offset,
                    size: part.len() as u32,
                    run_address,
                    kind,
                    site: line.site,
                });
            }
        }
        self.object.rows.sort_by_key(|row| (row.section, row.offset));
        Ok(())
    }

    fn read_relocation(
        &mut self,
        target: usize,
        entry: &Reloc,
        operands: &[Option<Expression>],
        extras: Option<&Extras>,
    ) -> Result<()> {
        let Some(id) = self.section_id(target)? else { return Ok(()) };
        let section: &mut Section = &mut self.object.sections[id.index()];
        let addend: i64 =
            entry.r_addend.ok_or_else(|| ElfError::Unsupported("relocations without addends".to_owned()))?;
        let offset = entry.r_offset as Offset;
        let bytes: &[u8] = section.bytes.get(offset as usize..).unwrap_or_default();
        let (field, value): (Field, Expression) = match (entry.r_type, extras) {
            (relocation::NONE, _) | (relocation::CONSTRAINED, Some(_)) => return Ok(()),
            (relocation::EXPRESSION, Some(extras)) => {
                extras.fixups.get(addend as usize).cloned().ok_or_else(damaged)?
            }
            (relocation::CONSTRAINED | relocation::EXPRESSION, None) => {
                return Err(ElfError::corrupt("its .rasterline section is missing"));
            }
            (kind, _) => {
                let operand: Expression = match operands.get(entry.r_sym) {
                    Some(&Some(Expression::Constant(value))) => Expression::Constant(value + addend),
                    Some(&Some(Expression::Section(id, value))) => Expression::Section(id, value + addend),
                    Some(&Some(Expression::Import(id, value))) => Expression::Import(id, value + addend),
                    _ => return Err(ElfError::corrupt(format!("a relocation of `{}` has no symbol", section.name))),
                };
                let kind: u32 = if extras.is_some() { kind } else { relocation::as_llvm_mos_checks(kind, &operand) };
                relocation::meaning(kind, operand, (id, offset), bytes).ok_or_else(|| {
                    ElfError::Unsupported(format!("relocation type {kind} in section `{}`", section.name))
                })?
            }
        };
        if bytes.len() < field.size.into() {
            return Err(ElfError::corrupt(format!("a relocation lies outside section `{}`", section.name)));
        }
        let earlier: &[Row] =
            &self.object.rows[..self.object.rows.partition_point(|row| (row.section, row.offset) <= (id, offset))];
        let row: Option<&Row> = earlier.last().filter(|row| row.section == id && offset - row.offset < row.size);
        section.fixups.push(Fixup { offset, field, value, site: row.map(|row| row.site) });
        Ok(())
    }

    fn read_the_rest(&mut self, extras: Extras) {
        for SymbolRecord { name, value, kind, address_size, exported, in_unnamed_scope } in extras.symbols {
            self.object.symbols.push(Symbol {
                name,
                value,
                kind,
                address_size,
                exported,
                in_unnamed_scope,
                defined_at: None,
                site: None,
            });
        }
        // Only statements in banks make it matter where a label stands.
        let wants_statements: bool = self.finder.wants_statements;
        let mut definitions = BySymbol::new(extras.definitions.into_iter().filter(|_| wants_statements));
        for index in 0..self.object.symbols.len() {
            let symbol: &Symbol = &self.object.symbols[index];
            let address: Option<i64> = self.object.fixed_value(symbol).filter(|_| symbol.kind == SymbolKind::Label);
            self.object.symbols[index].defined_at = address.and_then(|address| definitions.take(&symbol.name, address));
        }
        let places: FxHashMap<String, Place> = extras.export_places.into_iter().filter(|_| wants_statements).collect();
        for symbol in self.object.symbols.iter_mut().filter(|symbol| symbol.exported) {
            symbol.site = places.get(&symbol.name).and_then(|&place| self.finder.site(&self.files, place));
        }
        for record in extras.assertions {
            let site: Option<Site> = self.site(record.place);
            let (condition, severity, message) = (record.condition, record.severity, record.message);
            self.object.assertions.push(Assertion { condition, severity, message, site });
        }
        for SavedFileRecord { name, bytes, load_address, execution_address, disc_only } in extras.saved_files {
            self.object.saved_files.push(SavedFile {
                name,
                bytes,
                load_address,
                execution_address,
                disc_only,
                site: None,
            });
        }
        self.object.entry = extras.entry;
        self.object.gap_fill = extras.gap_fill;
        self.object.output = extras.output.map(|(path, format)| NamedOutput { path, format, site: None });
        self.object.zero_page_offered = extras.zero_page_offered;
        self.object.zero_page_in_use = extras.zero_page_in_use;
    }
}
