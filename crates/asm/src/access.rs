//! What a dialect may see of the assembler's state, and each change that it may ask for.

use std::path::PathBuf;

use rasterline_isa::Cpu;
use rasterline_object::{Accepts, Address, ImportId, NamedOutput, Offset, Overlap, Section, SectionId};
use rasterline_source::{FileId, Interner, Level, Lint, Name, SourceMap, Span};

use crate::tokens::TokenMacros;
use crate::{Assembler, DefaultOrigin, Encoding, Options, Rules};

impl Assembler {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Chooses the values that `#operand` takes from here on.
    pub fn set_immediate_range(&mut self, accepts: Accepts) {
        self.rules.immediate = accepts;
    }

    /// Chooses whether a string of one character serves as that character's code from here on.
    pub fn take_short_text_as_character(&mut self, is_character: bool) {
        self.rules.short_text_is_character = is_character;
    }

    /// Chooses where code goes before the source gives an origin.
    pub fn set_default_origin(&mut self, address: Address) {
        self.rules.default_origin = DefaultOrigin::Fixed(address);
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Has this folder searched too, after those so far, in this pass and in all later ones.
    pub fn add_include_folder(&mut self, folder: PathBuf) {
        self.spend(self.options.include_folders.len());
        if !self.options.include_folders.contains(&folder) {
            self.options.include_folders.push(folder);
        }
    }

    /// Makes a warning an error, unless the user has silenced it.
    pub fn deny_unless_allowed(&mut self, lint: Lint) {
        if self.options.lints.get(lint) == Level::Warn {
            self.options.lints.set(lint, Level::Deny);
        }
    }

    /// Has a row recorded for every statement from here on, and says whether that was so already.
    pub fn record_rows(&mut self) -> bool {
        std::mem::replace(&mut self.options.debug_information, true)
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// Adds text that is never run, so that a message can point into it.
    pub fn add_quoted_file(&mut self, path: impl Into<PathBuf>, text: Vec<u8>) -> FileId {
        self.sources.add(path, text)
    }

    /// Has the line after `span` claim to be this line of this file.
    pub fn renumber_after(&mut self, span: Span, file: String, line: usize) {
        self.sources.renumber_after(span, file, line);
    }

    #[inline]
    pub fn names(&self) -> &Interner {
        &self.names
    }

    /// Lends the names so that more can be interned. A name never changes its text.
    #[inline]
    pub fn names_mut(&mut self) -> &mut Interner {
        &mut self.names
    }

    #[inline]
    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    pub fn set_cpu(&mut self, cpu: Cpu) {
        self.cpu = cpu;
    }

    #[inline]
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// Gives back the encoding that was in force.
    pub fn replace_encoding(&mut self, encoding: Encoding) -> Encoding {
        std::mem::replace(&mut self.encoding, encoding)
    }

    /// Changes the code of one character in the encoding.
    pub fn map_character(&mut self, character: u8, code: u8) {
        self.encoding.set(character, code);
    }

    /// Adds to what the source wants on standard output.
    pub fn print(&mut self, text: impl IntoIterator<Item = u8>) {
        self.printed.extend(text);
    }

    /// Lends all that has been printed, for a listing of the sections' bytes.
    #[inline]
    pub fn sections_and_printed(&mut self) -> (&[Section], &mut Vec<u8>) {
        (&self.output.sections, &mut self.printed)
    }

    /// Whether bytes of `section` from `offset` on wait for a later symbol.
    #[inline]
    pub fn has_waiting_bytes(&self, section: SectionId, offset: Offset) -> bool {
        self.output.pending.last().is_some_and(|last| last.section == section && last.offset >= offset)
    }

    /// Leaves every symbol but the exports out of the object. Each pass starts with them in.
    pub fn keep_only_exports(&mut self) {
        self.linkage.keeps_only_exports = true;
    }

    #[inline]
    pub fn token_macros(&self) -> &TokenMacros {
        &self.token_macros
    }

    pub fn remove_token_macro(&mut self, name: Name) {
        self.token_macros.remove(name);
    }

    /// A number of the dialect's choosing that each label remembers, for [`Assembler::tag_of`].
    pub fn label_tag(&self) -> u32 {
        self.label_tag
    }

    pub fn set_label_tag(&mut self, tag: u32) {
        self.label_tag = tag;
    }

    /// Lets a section land on earlier ones without a message.
    pub fn allow_overlap(&mut self, section: SectionId) {
        self.output.sections[section.index()].overlap = Overlap::Allow;
    }

    /// Chooses the byte that goes between sections. Each pass starts with zero.
    pub fn set_gap_fill(&mut self, byte: u8) {
        self.linkage.object.gap_fill = byte;
    }

    /// Names the program's file. Each pass starts without one.
    pub fn name_output(&mut self, output: NamedOutput) {
        self.linkage.object.output = Some(output);
    }

    pub fn name_of_import(&self, import: ImportId) -> &str {
        &self.linkage.object.imports[import.index()].name
    }
}
