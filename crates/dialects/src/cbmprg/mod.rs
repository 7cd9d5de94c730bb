//! CBM prg Studio: its sources, its projects, and the files of its editors.
//! `docs/dialects/cbmprg.md` is its manual, and says which rules are unverified.

mod declaration;
mod directives;
mod expression;
mod graphics;
mod keywords;
mod names;
mod project;
mod statement;
mod text;
mod xml;

use std::rc::Rc;

use rasterline_asm::syntax::{Parser, Statement, Syntax};
use rasterline_asm::{Assembler, Bracket, Byproducts, DefaultOrigin, FrontEnd, Outcome, Rules};
use rasterline_object::{Address, Object, Overlap};
use rasterline_source::Name;
use rustc_hash::FxHashSet;

use crate::Font;

pub use declaration::DIALECT;

const BASIC_START: Address = 0x0801;

struct CbmPrg {
    /// A character file leaves out what is the same as in Commodore's ROM. Without a copy of that ROM these glyphs are
    /// used, or else blanks.
    stand_in_font: Option<fn() -> Font>,
}

/// What lasts through all passes.
#[derive(Default)]
struct State {
    names: names::Names,
    project: Option<project::Project>,
    stand_in_font: Option<fn() -> Font>,
    graphics: graphics::Cache,
    /// The settings of the project that a lone source belongs to.
    surroundings: Option<Rc<project::Settings>>,
    /// Constants that were defined with a `#`, which they bring along to an instruction.
    immediates: FxHashSet<Name>,
    /// One of them was used above its definition, so statements have been read wrongly.
    has_late_immediate: bool,
    modes: Modes,
    /// The machine, as `ifdef TGT_…` names it.
    target: String,
}

/// Settings that change how the text after them is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Modes {
    /// `Operator Calc`: `<` and `>` take the whole expression.
    calculates_first: bool,
    /// `zpopt off`
    avoids_zero_page: bool,
}

fn state(assembler: &mut Assembler) -> &mut State {
    assembler.dialect_state()
}

impl FrontEnd for CbmPrg {
    fn rules(&self) -> Rules {
        Rules {
            default_origin: DefaultOrigin::Fixed(BASIC_START),
            overlap: Overlap::Warn,
            short_text_is_character: false,
            macros_may_follow_use: true,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Outcome<Statement> {
        if project::is_project(parser.text()) { project::statement(parser) } else { statement::statement(parser) }
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        keywords::skip_block(parser, bracket)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Outcome {
        for (name, _) in assembler.options.definitions.clone() {
            names::symbol(assembler, name.as_bytes());
        }
        let state: &mut State = state(assembler);
        (state.modes, state.target, state.stand_in_font) = (Modes::default(), "C64".to_owned(), self.stand_in_font);
        if std::mem::take(&mut state.has_late_immediate) {
            assembler.forget_statements();
        }
        project::adopt_surroundings(assembler)
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        if let Some(object) = object {
            names::respell(assembler, &mut object.symbols);
        }
        Byproducts::default()
    }
}
