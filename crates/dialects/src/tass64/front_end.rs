//! 64tass as the core sees it: its rules, and what happens around each pass.

use std::rc::Rc;

use rasterline_asm::syntax::{ExprId, Parser, Statement, Syntax};
use rasterline_asm::{
    Assembler, Bracket, Byproducts, DefaultOrigin, Fallible, FrontEnd, Redefinition, Rules, ScopeId, SymbolId, Value,
};
use rasterline_isa::Cpu;
use rasterline_object::{Object as Assembled, Overlap};
use rasterline_source::{Diagnostic, FileId};

use super::findings::Findings;
use super::names::{members_of, name_of_text, note_use};
use super::numbers::{converted, fitted};
use super::object::{Object, is_unknown};
use super::settings::{Query, Settings};
use super::state::{Defined, Notes, Pass, Section, State, now, state};
use super::{expression, layout, random, skip, statement};

/// What messages call the text of flags.
pub(super) const COMMAND_LINE: &str = "<command line>";

pub(super) struct Tass(pub(super) Rc<Settings>);

impl FrontEnd for Tass {
    fn rules(&self) -> Rules {
        Rules {
            most_passes: 64,
            default_cpu: Cpu::Nmos6502,
            default_origin: DefaultOrigin::Fixed(0),
            overlap: Overlap::Allow,
            redefinition: Redefinition::Never,
            locals_reach_outwards: false,
            ..Rules::PLAIN
        }
    }

    fn syntax(&self) -> &'static Syntax {
        if self.0.is_turbo_compatible { &expression::TURBO_SYNTAX } else { &expression::SYNTAX }
    }

    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement> {
        statement::statement(parser)
    }

    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
        skip::block(parser, bracket)
    }

    fn begin_pass(&self, assembler: &mut Assembler) -> Fallible {
        if assembler.pass() == 1 {
            assembler.parser_notes::<Notes>().settings = Settings::clone(&self.0);
            for (name, _) in assembler.options().definitions.clone() {
                name_of_text(assembler, name.as_bytes());
            }
            let whole = Section { name: assembler.rules().default_segment.to_owned(), ..Section::default() };
            *state(assembler) = State { settings: Rc::clone(&self.0), sections: vec![whole], ..State::default() };
        }
        let state: &mut State = state(assembler);
        let mut definitions: Vec<Defined> = std::mem::take(&mut state.now.definitions);
        definitions.clear();
        state.now =
            Pass { definitions, encoding: state.encoding_named("none"), direct_page: Some(0), ..Pass::default() };
        random::seed(assembler, 0);
        Ok(())
    }

    fn end_pass(&self, assembler: &mut Assembler) -> Fallible {
        for query in &self.0.queries {
            let answer: Value = answer(assembler, query)?;
            now(assembler).answers.push(answer);
        }
        layout::measure_sections(assembler);
        // A faulty constant that this pass has not used is no error in the next.
        let pass: u16 = assembler.pass();
        if std::mem::take(&mut now(assembler).failed).into_iter().any(|id| state(assembler).symbol(id).used_in != pass)
        {
            assembler.note_unsettled();
        }
        match now(assembler).first_unknown.filter(|_| !assembler.has_errors()) {
            Some(site) => Err(Diagnostic::error("no pass can work out the value that this needs")
                .at(site)
                .help("look for a symbol that is defined in terms of itself")
                .into()),
            None => Ok(()),
        }
    }

    fn finish(&self, assembler: &mut Assembler, object: Option<&mut Assembled>) -> Byproducts {
        object.map_or_else(Byproducts::default, |object| Byproducts::with_details(Findings::new(assembler, object)))
    }
}

fn answer(assembler: &mut Assembler, query: &Query) -> Fallible<Value> {
    let (Query::Address(text) | Query::Scope { text, .. }) = query;
    let mut value: Value = Object::Namespace(ScopeId::ROOT).into();
    let mut span = assembler.site().span;
    if !text.is_empty() {
        let file: FileId = assembler.add_quoted_file(COMMAND_LINE, format!("{text}\n").into_bytes());
        span = assembler.sources().file(file).span(0..text.len());
        let parse = |parser: &mut Parser<'_>| parser.expression_to_statement_end();
        let expression: ExprId = assembler.parse_at(span, parse)?;
        value = assembler.evaluate(expression);
    }
    match query {
        Query::Address(_) => {
            _ = converted(assembler, value.clone(), span, |assembler, value| fitted(assembler, value, 32, false))
        }
        Query::Scope { is_exported, .. } => {
            let scope: Option<ScopeId> = converted(assembler, value.clone(), span, members_of).filter(|_| *is_exported);
            let members = now(assembler).definitions.iter().filter(|defined| Some(defined.scope) == scope);
            for id in members.map(|defined| defined.id).collect::<Vec<SymbolId>>() {
                // Exporting a faulty constant does not make it an error.
                if is_unknown(assembler.symbol_value(id)) {
                    continue;
                }
                note_use(assembler, id);
                // What it names has yet to be counted as used.
                if state(assembler).symbol(id).was_quiet {
                    assembler.note_unsettled();
                }
            }
        }
    }
    Ok(value)
}
