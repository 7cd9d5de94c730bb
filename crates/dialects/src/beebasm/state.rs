//! BeebAsm's settings, and what its directives remember.

use std::ops::Range;

use rasterline_asm::Assembler;
use rasterline_isa::Cpu;
use rasterline_object::{Offset, SavedFile, SectionId};
use rasterline_source::{Name, Site};

use super::labels::{LabelDump, Labels};
use super::random::Generator;

/// What BeebAsm's flags choose.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `-w`: a mnemonic is a whole word, so a macro's name may start with one.
    pub distinct_mnemonics: bool,
    /// `-v` or `-q`. With neither, the symbol `VERBOSE` decides.
    pub verbose: Option<bool>,
    /// `-o`: the name for a `SAVE` that has none.
    pub output_name: Option<String>,
    /// `-d` or `-dd`.
    pub label_dump: Option<LabelDump>,
}

/// The settings are the parser's notes.
pub(super) fn settings(assembler: &mut Assembler) -> &Settings {
    assembler.parser_notes()
}

/// What lasts through all passes.
#[derive(Default)]
pub(super) struct State {
    pub(super) sets_verbose: bool,
    pub(super) pass: PassState,
}

#[derive(Default)]
pub(super) struct PassState {
    pub(super) events: Vec<Event>,
    pub(super) generator: Generator,
    pub(super) labels: Labels,
    /// The macros that are running, when statements are traced.
    pub(super) calls: Vec<Name>,
    pub(super) unfinished: Vec<Unfinished>,
    pub(super) evaluation_depth: u8,
    pub(super) has_unnamed_save: bool,
}

/// A line of the listing that shows bytes which were not final.
pub(super) struct Unfinished {
    pub(super) printed: Range<usize>,
    pub(super) section: SectionId,
    pub(super) offsets: Range<Offset>,
    pub(super) address: i64,
    /// Its mnemonic as it was spelled, unless it is a number.
    pub(super) instruction: Option<([u8; 3], Cpu)>,
}

pub(super) fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}

/// What a statement does to the memory or the disc, once the bytes are final.
pub(super) enum Action {
    Guard(usize),
    Clear(Range<usize>),
    Copy {
        from: Range<usize>,
        to: usize,
    },
    /// The file still lacks its bytes.
    Save(Range<usize>, SavedFile),
    Put(SavedFile),
}

/// How far the output had come. A source only ever adds to its last section, so this orders all bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) section: usize,
    pub(super) offset: usize,
}

pub(super) struct Event {
    pub(super) moment: Moment,
    pub(super) action: Action,
    pub(super) site: Site,
}
