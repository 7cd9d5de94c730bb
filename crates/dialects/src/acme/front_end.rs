//! ACME as the core sees it: its rules, and what happens around each pass.

use rasterline_asm::syntax::{Parser, PlainLines, Statement, Syntax};
use rasterline_asm::{
    Assembler, Bracket, Byproducts, DefaultOrigin, Fallible, FrontEnd, IncludeSearch, Lookup, Redefinition, Rules,
    Schedule,
};
use rasterline_isa::Cpu;
use rasterline_object::{Accepts, Object, Overlap};
use std::path::PathBuf;

use super::settings::{Settings, Version};
use super::state::{Notes, State, findings, notes, state};
use super::steps::ONE_STATEMENT;
use super::symbol_list::SymbolList;
use super::{expression, library, message, skip, statement};

pub(super) struct Acme {
    pub(super) settings: Settings,
}

impl FrontEnd for Acme {
    fn rules(&self) -> Rules {
        Rules {
            schedule: Schedule::WhileUndefined,
            default_cpu: Cpu::Nmos6502,
            default_origin: self.settings.origin.map_or(DefaultOrigin::Required, DefaultOrigin::Fixed),
            overlap: if self.settings.strict_segments { Overlap::Error } else { Overlap::Warn },
            redefinition: Redefinition::SameValue,
            include_search: IncludeSearch::WorkingFolder,
            reals_truncate: true,
            operators_take_characters: false,
            numbers_wrap: true,
            branch: Accepts::WrappingBranch,
            layout_may_look_ahead: false,
            locals_reach_outwards: false,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        if self.settings.version < Version::V0_94_6 { &expression::OLD_SYNTAX } else { &expression::SYNTAX }
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        Ok(statement::statement(parser, &self.settings))
    }

    fn plain_lines(&self) -> Option<&'static PlainLines> {
        (!self.settings.full_stop).then_some(
            const {
                &PlainLines {
                    byte_directive: "!byte",
                    hexadecimal_prefixes: *b"$$",
                    lookup: Lookup::Global,
                    marks: &[
                        (b'.', Lookup::Current),
                        (b'@', Lookup::Regional),
                        (b'+', Lookup::Forward(1)),
                        (b'-', Lookup::Current),
                    ],
                    reserved_words: &["not"],
                    after_each: None,
                }
            },
        )
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        let escapes: bool = self.settings.version.has_strings();
        if std::ptr::eq(bracket, &ONE_STATEMENT) {
            skip::statement(parser, escapes);
            return true;
        }
        let start: usize = parser.position();
        let is_closed: bool = skip::block(parser, escapes);
        // An old `'\'` may have hidden the brace.
        if !is_closed && parser.text()[start..].contains(&b'\\') {
            notes(parser).may_be_older = true;
        }
        is_closed
    }

    fn built_in_file(&self, name: &str) -> Option<&'static [u8]> {
        library::file(name.strip_prefix(&self.settings.library_prefix())?)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        if assembler.pass() == 1 {
            assembler.parser_notes::<Notes>().settings = self.settings.clone();
            state(assembler).initial_memory = self.settings.initial_memory;
        }
        findings(assembler).inclusions.clear();
        state(assembler).segments.invisible.clear();
        assembler.set_label_tag(0);
        let fill: u8 = state(assembler).initial_memory.unwrap_or(0);
        assembler.set_gap_fill(fill);
        Ok(())
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Fallible {
        message::report_warnings(assembler);
        Ok(())
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Object>) -> Byproducts {
        let State { output, symbol_file, segments, mut findings, .. } = std::mem::take(state(assembler));
        findings.may_be_older = assembler.parser_notes::<Notes>().may_be_older;
        if let Some(object) = object {
            object.output = output;
            segments.excuse_overlaps(&mut object.sections);
            object.symbols.retain(|symbol| !symbol.name.ends_with('-'));
            if symbol_file.is_some() || self.settings.lists_symbols {
                findings.symbols = SymbolList::new(assembler, symbol_file);
            }
        }
        let listed: Option<(PathBuf, Vec<u8>)> = findings.symbols.as_file().filter(|_| !self.settings.lists_symbols);
        let mut byproducts = Byproducts::with_details(findings);
        byproducts.files.extend(listed);
        byproducts
    }
}
