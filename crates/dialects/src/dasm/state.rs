//! What DASM's flags choose, and what its directives remember.

use std::rc::Rc;

use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Assembler, Reference, ScopeId, SymbolId, Value};
use rasterline_isa::Cpu;
use rasterline_object::SectionId;
use rasterline_source::{FileId, Name, Site, Span};
use rustc_hash::FxHashMap;

use super::program::Format;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The format of DASM's own file, which may be larger than memory. Without one the program is for the linker.
    pub format: Option<Format>,
    pub definitions: Vec<Definition>,
    pub most_passes: Option<u16>,
    /// A second macro of one name is an error.
    pub is_strict: bool,
    /// Asks for the symbol file.
    pub symbol_order: Option<SymbolOrder>,
    pub wants_listing: bool,
}

/// A symbol from the command line.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub expression: String,
    /// It is as if by `eqm`, not by `set`.
    pub is_formula: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolOrder {
    Name,
    Value,
}

#[derive(Clone, Debug)]
pub(super) struct Segment {
    /// Its bytes are not in the file.
    pub(super) is_uninitialised: bool,
    /// Where its next byte goes. While it is the current segment, this is as of the start of the last stretch.
    pub(super) origin: Value,
    /// The address that `rorg` has given to the same byte.
    pub(super) relocated_origin: Option<Value>,
}

/// What a segment holds between two changes of origin.
#[derive(Debug)]
pub(super) struct Stretch {
    pub(super) section: SectionId,
    /// It may lie outside the 64 KB, unlike the section's address.
    pub(super) origin: Option<i64>,
    pub(super) is_uninitialised: bool,
    /// What fills the gap before it.
    pub(super) fill: u8,
    pub(super) site: Site,
}

/// It lasts through all passes, as most of DASM's own state does.
#[derive(Default)]
pub(super) struct State {
    pub(super) is_stand_in: bool,
    pub(super) is_strict: bool,
    pub(super) processor: Option<Cpu>,
    pub(super) segments: FxHashMap<Option<Name>, Segment>,
    /// The one before the first `seg` has no name, which is not the same as an empty one.
    pub(super) segment: Option<Name>,
    /// This pass has had a `seg`.
    pub(super) has_switched: bool,
    pub(super) stretches: Vec<Stretch>,
    /// The sections whose origin waits for a symbol.
    pub(super) unplaced: Vec<(SectionId, Value, Site)>,
    /// What the last `org` with a second operand has chosen.
    pub(super) fill: Option<u8>,
    /// The expressions of the symbols that `eqm` has defined.
    pub(super) formulas: FxHashMap<SymbolId, ExprId>,
    /// What `..` stands for.
    pub(super) item: i64,
    /// Each macro's parameters, by the place of its body.
    pub(super) parameters: FxHashMap<Span, Rc<[(Span, usize)]>>,
    /// The macros that this pass has defined.
    pub(super) macro_sites: FxHashMap<Name, Site>,
    /// Whether the loop that has just come to its end goes round again.
    pub(super) loop_goes_on: bool,
    /// The last ordinary label, and its address.
    pub(super) last_label: Option<(Name, Value)>,
    /// What `echo` has printed last in this pass.
    pub(super) last_echo: Option<String>,
    /// Each `include` of this pass, with its file.
    pub(super) inclusions: Vec<(Site, FileId)>,
    /// Present if there is to be a symbol file.
    pub(super) mentions: Option<Mentions>,
}

/// The symbols that the source has named, as the symbol file calls them.
#[derive(Default)]
pub(super) struct Mentions {
    /// By their ids.
    pub(super) symbols: Vec<Option<Mention>>,
    /// Counts the ordinary labels and macro calls of this pass, each of which begins new names like `1$`.
    pub(super) regions: u32,
    pub(super) region_of_scope: FxHashMap<ScopeId, u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) reference: Reference,
    /// The number of its scope or its region, which goes before a local name.
    pub(super) prefix: usize,
    /// It has been read since an assignment last gave it a value.
    pub(super) is_read: bool,
}

#[inline]
pub(super) fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}
