//! The private section, for all that ELF cannot say. These declarations are its stored format: any change to them
//! needs a new version, and the old ones must stay readable.

use std::ops::Range;

use rasterline_object::{
    Address, AddressSize, Expression, Field, Offset, OutputFormat, Overlap, SectionId, SectionKind, SymbolKind,
    ZeroPageSet,
};
use rasterline_source::Severity;
use rustc_hash::FxHashMap;

use super::wire::{Input, Wire, record};
use super::{ElfError, Result};

pub(super) const SECTION_NAME: &str = ".rasterline";
const VERSION: u64 = 2;

record! {
    /// A source file. Its size tells whether it has changed since; 0 is unknown.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    struct FileName {
        path: String,
        size: u64,
    }
}

record! {
    #[derive(Clone, Copy, Debug)]
    struct Place {
        /// An index into a list of file names.
        file: usize,
        line: u32,
        column: u32,
    }
}

record! {
    struct SectionRecord {
        name: String,
        kind: SectionKind,
        address: Option<Address>,
        alignment: u32,
        room: Vec<Range<Offset>>,
        same_page: Vec<(Range<Offset>, Option<Place>)>,
        vic_bank: Option<u8>,
        overlap: Overlap,
        place: Option<Place>,
    }
}

record! {
    /// A symbol whose value the symbol table cannot hold.
    struct SymbolRecord {
        name: String,
        value: Expression,
        kind: SymbolKind,
        address_size: AddressSize,
        exported: bool,
        in_unnamed_scope: bool,
    }
}

record! {
    struct AssertionRecord {
        condition: Expression,
        severity: Severity,
        message: String,
        place: Option<Place>,
    }
}

record! {
    struct SavedFileRecord {
        name: Option<String>,
        bytes: Vec<u8>,
        load_address: u32,
        execution_address: u32,
        disc_only: bool,
    }
}

/// A symbol's name and value. Tools may reorder the symbol table, so a position in it would not do.
pub(super) type SymbolKey = (String, i64);

record! {
    struct BankRecord {
        name: String,
        number: Option<u32>,
        is_copied: bool,
        /// With the addresses at which they run. Segments cannot hold them, since banks may load over each other.
        blocks: Vec<(Address, Vec<u8>)>,
        labels: Vec<SymbolKey>,
        /// For each of its statements: the position in the line table, and the load address.
        statements: Vec<(usize, Address)>,
    }
}

record! {
    /// Sections are numbered as the file's allocated sections are.
    #[derive(Default)]
    struct Extras {
        files: Vec<FileName>,
        sections: Vec<SectionRecord>,
        /// The addend of a private relocation is an index into these.
        fixups: Vec<(Field, Expression)>,
        symbols: Vec<SymbolRecord>,
        export_places: Vec<(String, Place)>,
        assertions: Vec<AssertionRecord>,
        /// The run address of each statement that has one of its own.
        relocated_rows: Vec<((SectionId, Offset), Address)>,
        entry: Option<Expression>,
        gap_fill: u8,
        output: Option<(String, OutputFormat)>,
        saved_files: Vec<SavedFileRecord>,
        zero_page_offered: ZeroPageSet,
        zero_page_in_use: ZeroPageSet,
    }
    since 2 {
        /// In an object, where each label with a fixed address stands among the bytes.
        definitions: Vec<(SymbolKey, (SectionId, Offset))>,
        /// In an executable.
        banks: Vec<BankRecord>,
        /// In an object. Version 1 does not say.
        is_for_ld65: Option<bool>,
    }
}

/// Stored facts about symbols. Where several symbols have one key, each takes the next fact.
pub(super) struct BySymbol<T>(FxHashMap<SymbolKey, Vec<T>>);

impl<T> BySymbol<T> {
    pub(super) fn new(facts: impl DoubleEndedIterator<Item = (SymbolKey, T)>) -> BySymbol<T> {
        let mut stacks = FxHashMap::<SymbolKey, Vec<T>>::default();
        facts.rev().for_each(|(key, fact)| stacks.entry(key).or_default().push(fact));
        BySymbol(stacks)
    }

    pub(super) fn take(&mut self, name: &str, value: i64) -> Option<T> {
        if self.0.is_empty() { None } else { self.0.get_mut(&(name.to_owned(), value))?.pop() }
    }
}

/// The imports that expressions count in. They have their own list since tools may reorder the symbol table.
pub(super) type ImportRecords = Vec<(String, Option<Place>)>;

pub(super) fn encode(imports: &ImportRecords, extras: &Extras) -> Vec<u8> {
    let mut bytes = Vec::<u8>::new();
    VERSION.put(&mut bytes);
    imports.put(&mut bytes);
    extras.put(&mut bytes);
    bytes
}

pub(super) fn decode(bytes: &[u8], section_count: usize) -> Result<(ImportRecords, Extras)> {
    let mut input = Input::new(bytes, section_count)?;
    match input.version {
        1..=VERSION => {}
        0 => return Err(super::wire::damaged()),
        version => return Err(ElfError::LaterVersion(version)),
    }
    let imports: ImportRecords = input.take()?;
    input.allow_imports(imports.len());
    Ok((imports, input.take()?))
}
