//! BeebAsm as the core sees it: its rules, and what happens around each pass.

use std::cell::Cell;

use rasterline_asm::syntax::{Parser, PlainLines, Statement, Syntax};
use rasterline_asm::{
    Assembler, Bracket, Byproducts, DefaultOrigin, Fallible, FrontEnd, IncludeSearch, Lookup, ReadingMode,
    Redefinition, Rules, Schedule, Value,
};
use rasterline_isa::Cpu;
use rasterline_object::{Accepts, Object, Overlap};
use rasterline_source::Lint;

use super::labels::DumpedLabels;
use super::state::{PassState, Settings, State, state};
use super::{expression, keywords, listing, memory, statement};

#[derive(Debug, Default)]
pub(super) struct BeebAsm {
    settings: Settings,
    /// Statements are parsed with what the listing and the label dump need.
    traces: Cell<bool>,
}

impl BeebAsm {
    pub(super) fn new(settings: Settings) -> BeebAsm {
        BeebAsm { settings, ..BeebAsm::default() }
    }
}

impl FrontEnd for BeebAsm {
    fn rules(&self) -> Rules {
        Rules {
            schedule: Schedule::Twice,
            default_cpu: Cpu::Nmos6502,
            default_origin: DefaultOrigin::Fixed(0),
            // `CLEAR` decides, so `memory` does the checking.
            overlap: Overlap::Allow,
            redefinition: Redefinition::Never,
            include_search: IncludeSearch::WorkingFolder,
            truth: -1,
            reals_truncate: true,
            short_text_is_character: false,
            immediate: Accepts::Unsigned,
            layout_may_look_ahead: false,
            blocks_may_interleave: true,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        let start: usize = parser.position();
        let statement: Statement = statement::statement(parser, self.settings.distinct_mnemonics)?;
        Ok(if self.traces.get() { statement::traced(parser, statement, start) } else { statement })
    }

    fn plain_lines(&self) -> Option<&'static PlainLines> {
        const PLAIN: PlainLines = PlainLines {
            byte_directive: "EQUB",
            hexadecimal_prefixes: *b"&$",
            lookup: Lookup::Lexical,
            marks: &[],
            reserved_words: &["CPU"],
            after_each: None,
        };
        const LISTED: PlainLines = PlainLines { after_each: Some(listing::list_plain_line), ..PLAIN };
        Some(if self.traces.get() { &LISTED } else { &PLAIN })
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        keywords::skip_block(parser, bracket)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        *assembler.parser_notes::<Settings>() = self.settings.clone();
        let is_given: bool =
            assembler.options().definitions.iter().any(|(name, _)| name.as_bytes() == listing::VERBOSE);
        let state: &mut State = state(assembler);
        state.pass = PassState::default();
        let may_list: bool = self.settings.verbose.unwrap_or(state.sets_verbose || is_given);
        let traces: bool = may_list || self.settings.label_dump.is_some();
        self.traces.set(traces);
        assembler.set_reading_mode(ReadingMode(traces.into()));
        assembler.deny_unless_allowed(Lint::IndirectJumpWrap);
        assembler.predefine(b"PI", Value::Real(std::f64::consts::PI))?;
        assembler.predefine(b"TRUE", Value::integer(-1))?;
        assembler.predefine(b"FALSE", Value::integer(0))
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Fallible {
        memory::check(assembler)
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        let pass: PassState = std::mem::take(&mut state(assembler).pass);
        listing::finish(assembler, &pass.unfinished, object.as_ref().map(|object| &object.sections[..]));
        let Some(object) = object else { return Byproducts::default() };
        memory::capture(&pass.events, object);
        let dumped: Option<DumpedLabels> = self.settings.label_dump.map(|dump| DumpedLabels(pass.labels.dump(dump)));
        dumped.map(Byproducts::with_details).unwrap_or_default()
    }
}
