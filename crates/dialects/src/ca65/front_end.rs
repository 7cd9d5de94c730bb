//! ca65 as the core sees it: its rules, and what happens around the pass.

use std::sync::LazyLock;

use rasterline_asm::syntax::{Parser, PlainLines, Statement, Syntax};
use rasterline_asm::{Assembler, Bracket, Byproducts, Fallible, FrontEnd, Lookup, Redefinition, Rules, Schedule};
use rasterline_isa::Cpu;
use rasterline_object::{Accepts, Object};

use super::processor::{self, Processor};
use super::settings::{Feature, Features, Target};
use super::state::{State, state};
use super::{directives, expression, functions, library, linkage, records, scopes, segments, skip, statement};

/// The front end, with what ca65's flags choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ca65 {
    pub target: Target,
    /// It outweighs the target's processor.
    pub processor: Option<Processor>,
    pub features: Features,
    /// A symbol that is not defined is imported.
    pub imports_undefined: bool,
    /// The object keeps only its exports, unless the source says `.debuginfo`.
    pub hides_symbols: bool,
}

static RESERVED_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| directives::names().chain(functions::names()).collect());

impl FrontEnd for Ca65 {
    fn rules(&self) -> Rules {
        Rules {
            schedule: Schedule::Once,
            default_cpu: Cpu::Nmos6502,
            default_segment: "CODE",
            redefinition: Redefinition::Never,
            layout_may_look_ahead: false,
            blocks_may_interleave: true,
            locals_reach_outwards: false,
            locals_ignore_scopes: true,
            scope_separator: "::",
            arithmetic_is_unchecked: true,
            addresses_cancel: true,
            sections_may_exceed_memory: true,
            every_segment_may_hold_bytes: true,
            exports_keep_their_scopes: true,
            keeps_statements: false,
            short_text_is_character: false,
            immediate: Accepts::Unsigned,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        statement::statement(parser)
    }

    fn plain_lines(&self) -> Option<&'static PlainLines> {
        static PLAIN: PlainLines = PlainLines {
            byte_directive: ".byte",
            hexadecimal_prefixes: *b"$$",
            lookup: Lookup::Lexical,
            marks: &[],
            reserved_words: &["x", "y"],
            after_each: None,
        };
        Some(&PLAIN)
    }

    fn allows_plain_lines(&self, assembler: &mut Assembler) -> bool {
        let has_inline: bool = assembler.token_macros().has_inline();
        let State { features, processor, skipped_depth, loops, records, .. }: &State = state(assembler);
        let changing: [Feature; 3] = [Feature::IgnoreCase, Feature::UbiquitousIdentifiers, Feature::BracketAsIndirect];
        let reads_otherwise: bool =
            has_inline || *processor == Processor::None || changing.iter().any(|&feature| features.has(feature));
        !reads_otherwise && skipped_depth.is_none() && loops.is_empty() && records.is_empty()
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        skip::skip_block(parser, bracket)
    }

    fn built_in_file(&self, name: &str) -> Option<&'static [u8]> {
        library::file(name)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        let imports_undefined: bool = self.imports_undefined;
        let hides_symbols: bool = self.hides_symbols;
        *state(assembler) =
            State { imports_undefined, hides_symbols, reserved_words: &RESERVED_WORDS, ..State::default() };
        self.features.apply(assembler);
        let processor: Option<Processor> = self.processor.or(assembler.options().cpu.map(Processor::Chip));
        processor.unwrap_or(self.target.processor()).apply(assembler);
        self.target.apply(assembler)
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Fallible {
        scopes::report_open(assembler);
        records::report_open(assembler);
        processor::define_constants(assembler, false)?;
        linkage::settle_externals(assembler);
        if state(assembler).hides_symbols {
            assembler.keep_only_exports();
        }
        Ok(())
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        if let Some(object) = object {
            object.is_for_ld65 = true;
            segments::offer_origins(assembler, object);
        }
        Byproducts::default()
    }
}
