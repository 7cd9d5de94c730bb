//! What CBM prg Studio's parser and directives remember, and the modes in which it reads text.

use std::ops::Range;
use std::rc::Rc;

use rasterline_asm::syntax::Parser;
use rasterline_asm::{Assembler, ReadingMode};
use rasterline_formats::prg_studio::{Graphics, Settings};
use rasterline_source::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Font;

/// Settings that change how the text after them is read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Modes {
    /// After `Operator Calc`, `<` and `>` take the whole expression.
    pub(super) calculates_first: bool,
    /// After `zpopt off`, an address has two bytes wherever it can.
    pub(super) avoids_zero_page: bool,
    /// How many passes have found an immediate constant below its first use.
    pub(super) generation: u8,
}

impl Modes {
    #[inline]
    pub(super) fn of(ReadingMode(bits): ReadingMode) -> Modes {
        Modes { calculates_first: bits & 1 != 0, avoids_zero_page: bits & 2 != 0, generation: (bits >> 8) as u8 }
    }

    pub(super) fn packed(self) -> ReadingMode {
        let flags = u8::from(self.calculates_first) | u8::from(self.avoids_zero_page) << 1;
        ReadingMode(u16::from_le_bytes([flags, self.generation]))
    }
}

/// Maps a name in lower case to the way in which it was first written. That one stands for all, so that messages show
/// what the source has.
pub(super) type Spellings = FxHashMap<Name, Name>;

/// What the parser remembers.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) symbols: Spellings,
    pub(super) macros: Spellings,
    /// Constants that were defined with a `#`, which they bring along to an instruction.
    pub(super) immediates: FxHashSet<Name>,
    /// One of them was used above its definition, so statements have been read wrongly.
    pub(super) has_late_immediate: bool,
    /// The files that a project assembles, each with the place of its element.
    pub(super) build_list: Vec<(Range<usize>, String)>,
}

#[inline]
pub(super) fn notes<'a>(parser: &'a mut Parser<'_>) -> &'a mut Notes {
    parser.notes()
}

/// What the directives remember through all passes.
#[derive(Default)]
pub(super) struct State {
    pub(super) stand_in_font: Option<fn() -> Font>,
    /// The editors' files by the place of the statement that names them, so that each is read only once.
    pub(super) graphics: FxHashMap<Span, Rc<Graphics>>,
    /// The settings of the project that a lone source belongs to.
    pub(super) surroundings: Option<Settings>,
    /// The machine, as `ifdef TGT_…` names it.
    pub(super) target: String,
}

pub(super) fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}
