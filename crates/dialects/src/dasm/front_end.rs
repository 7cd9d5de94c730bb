//! DASM as the core sees it: its rules, and what happens around each pass.

use rasterline_asm::syntax::{Parser, Statement, Syntax};
use rasterline_asm::{
    Assembler, Bracket, Byproducts, Fallible, FrontEnd, IncludeSearch, Redefinition, Rules, Schedule,
};
use rasterline_isa::Cpu;
use rasterline_object::Object;
use rasterline_source::{Diagnostic, FileId, Site, SourceMap};

use super::instruction::WITH_PROCESSOR;
use super::listing::Listed;
use super::state::{Mentions, Settings, State, Stretch, state};
use super::symbol_file::symbol_file;
use super::{assignment, expression, line, segments, statement};

pub(super) struct Dasm {
    pub(super) settings: Settings,
    pub(super) main_files: Vec<FileId>,
}

/// DASM's own files. Those that [`Settings`] did not ask for are empty.
#[derive(Debug, Default)]
pub struct Findings {
    pub program: Vec<u8>,
    pub symbols: Vec<u8>,
    pub listing: Vec<u8>,
}

impl FrontEnd for Dasm {
    fn rules(&self) -> Rules {
        Rules {
            schedule: Schedule::WhileAsked,
            redefinition: Redefinition::SameValue,
            include_search: IncludeSearch::WorkingFolder,
            blocks_may_be_unbalanced: true,
            locals_reach_outwards: false,
            arithmetic_is_unchecked: true,
            sections_may_exceed_memory: true,
            every_segment_may_hold_bytes: true,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        &expression::SYNTAX
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        statement::statement(parser)
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        line::skip_block(parser, bracket)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        if let Some(most) = self.settings.most_passes.filter(|&most| assembler.pass() > most) {
            let error = Diagnostic::error(format!("the source needs more passes than the limit of {most}"));
            return Err(error.help("allow more with `-p`").into());
        }
        let chosen: Option<Cpu> = assembler.options().cpu;
        let state: &mut State = state(assembler);
        (state.is_stand_in, state.is_strict) = (self.settings.format.is_some(), self.settings.is_strict);
        state.macro_sites.clear();
        state.inclusions.clear();
        (state.last_label, state.last_echo) = (None, None);
        if self.settings.symbol_order.is_some() {
            let Mentions { symbols, .. } = state.mentions.take().unwrap_or_default();
            state.mentions = Some(Mentions { symbols, ..Mentions::default() });
        }
        // The processor stays chosen, so in a later pass it holds above its own line too.
        if let Some(cpu) = state.processor.or(chosen) {
            assembler.set_cpu(cpu);
            assembler.set_reading_mode(WITH_PROCESSOR);
        }
        segments::begin_pass(assembler);
        let mut definitions = self.settings.definitions.iter().take(if assembler.pass() == 1 { usize::MAX } else { 0 });
        definitions.try_for_each(|definition| assignment::predefine(assembler, definition))
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Fallible {
        segments::end_pass(assembler);
        Ok(())
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        let mut findings = Findings::default();
        if let Some(Err(error)) = object.map(|object| self.complete(assembler, object, &mut findings)) {
            assembler.report(*error);
        }
        findings.symbols = self.settings.symbol_order.map(|order| symbol_file(assembler, order)).unwrap_or_default();
        Byproducts::with_details(findings)
    }
}

impl Dasm {
    fn complete(&self, assembler: &mut Assembler, object: &mut Object, findings: &mut Findings) -> Fallible {
        let stretches: Vec<Stretch> = std::mem::take(&mut state(assembler).stretches);
        let Some(format) = self.settings.format else { return segments::prepare_for_linker(&stretches, object) };
        findings.program = format.encode(&segments::runs(&stretches, object))?;
        if self.settings.wants_listing {
            let inclusions: Vec<(Site, FileId)> = std::mem::take(&mut state(assembler).inclusions);
            let (sources, passes): (&SourceMap, u16) = (assembler.sources(), assembler.pass());
            let listed = Listed { sources, object, stretches: &stretches, inclusions: &inclusions, passes };
            findings.listing = listed.listing(&self.main_files);
        }
        Ok(())
    }
}
