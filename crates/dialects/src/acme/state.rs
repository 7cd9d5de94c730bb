//! What ACME's parser and pseudo opcodes remember.

use rasterline_asm::Assembler;
use rasterline_asm::syntax::Parser;
use rasterline_object::{MEMORY_SIZE, NamedOutput, Overlap, Section, SectionId};
use rasterline_source::{Site, Span, closest};
use rustc_hash::FxHashMap;

use super::report::Inclusion;
use super::settings::{Settings, Version};
use super::symbol_list::SymbolList;

/// What the parser remembers.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) settings: Settings,
    /// The source has text in quotes that ACME read differently before 0.97.
    pub(super) may_be_older: bool,
    /// How often a slip has been looked for.
    searches: usize,
}

pub(super) fn notes<'a>(parser: &'a mut Parser<'_>) -> &'a mut Notes {
    parser.notes()
}

pub(super) fn version(parser: &mut Parser<'_>) -> Version {
    notes(parser).settings.version
}

/// The settings, for a statement that is running.
pub(super) fn settings(assembler: &mut Assembler) -> &Settings {
    &assembler.parser_notes::<Notes>().settings
}

/// What `word` is most likely a slip for. The search is slow, so a file full of rubbish gets no answer in the end.
pub(super) fn suggestion(
    parser: &mut Parser<'_>,
    word: &[u8],
    known: impl Iterator<Item = &'static str>,
) -> Option<&'static str> {
    const MOST_SEARCHES: usize = 2000;
    notes(parser).searches += 1;
    if notes(parser).searches > MOST_SEARCHES {
        return None;
    }
    closest(&String::from_utf8_lossy(word).to_ascii_lowercase(), known)
}

/// What the pseudo opcodes remember. Sources often skip a file after the first pass, so most of it outlasts a pass.
#[derive(Default)]
pub(super) struct State {
    pub(super) output: Option<NamedOutput>,
    pub(super) symbol_file: Option<String>,
    pub(super) initial_memory: Option<u8>,
    pub(super) segments: Segments,
    pub(super) findings: Findings,
}

pub(super) fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}

/// What an assembly finds out that has no place in its object.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The list is empty unless the source or the settings asked for it.
    pub symbols: SymbolList,
    pub inclusions: Vec<Inclusion>,
    /// What `!warn` has said.
    pub messages: Vec<Message>,
    pub(super) may_be_older: bool,
    /// The title of the zone that holds from each of these places on.
    pub(super) zones: FxHashMap<Span, Option<String>>,
}

pub(super) fn findings(assembler: &mut Assembler) -> &mut Findings {
    &mut state(assembler).findings
}

/// One run of a `!warn`.
#[derive(Clone, Debug)]
pub struct Message {
    pub site: Site,
    /// ACME names the place `Zone title` or `Macro name`.
    pub context: String,
    pub text: String,
    pub(super) pass: u16,
}

/// One run of a `!pseudopc`. They are numbered from 1, and [`Assembler::label_tag`] is the one in force, or 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    /// How far the run address is from the load address.
    pub(super) distance: i64,
    pub(super) outer: u32,
}

#[derive(Default)]
pub(super) struct Segments {
    /// Those of all passes are here, since a label may date from an earlier one.
    pub(super) shifts: Vec<Shift>,
    /// The sections that others may overwrite without a warning.
    pub(super) invisible: Vec<SectionId>,
}

impl Segments {
    pub(super) fn shift(&self, number: u32) -> Shift {
        number.checked_sub(1).map(|index| self.shifts[index as usize]).unwrap_or_default()
    }

    /// Allows the overlaps of each section that lands on invisible ones alone.
    pub(super) fn excuse_overlaps(&self, sections: &mut [Section]) {
        if self.invisible.is_empty() {
            return;
        }
        let mut is_taken: Vec<bool> = vec![false; MEMORY_SIZE as usize];
        for (index, section) in sections.iter_mut().enumerate() {
            let room: &mut [bool] = &mut is_taken[section.address.unwrap_or(0).into()..][..section.size as usize];
            if !room.contains(&true) {
                section.overlap = Overlap::Allow;
            }
            if self.invisible.binary_search(&SectionId::new(index)).is_err() {
                room.fill(true);
            }
        }
    }
}
