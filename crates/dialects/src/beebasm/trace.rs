//! Following statements as they run, for the listing of `-v` and for the label dump. A plain build has none of it.

use rasterline_asm::functions::real;
use rasterline_asm::syntax::{Directive, ExprId, Statement};
use rasterline_asm::{Assembler, Fallible, Lookup, Reference, ScopeId, Value};
use rasterline_source::{ExpansionId, Name};

use super::listing::{self, Form, Start, is_verbose, list, list_name};
use super::number;
use super::state::{settings, state};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Label(Reference),
    /// It holds the mnemonic as it was spelled.
    Instruction([u8; 3]),
    Skip,
    Binary(ExprId),
    Call(Name),
    EndOfMacro,
    Loop(Name),
    Next,
    Brace,
}

impl Kind {
    /// The kind of the instruction that `text` starts with.
    pub(super) fn instruction(text: &[u8]) -> Option<Kind> {
        listing::spelling(text).map(Kind::Instruction)
    }
}

/// A statement that also adds to the listing and the label dump.
pub(super) struct Traced {
    pub(super) statement: Statement,
    pub(super) kind: Kind,
}

impl Directive for Traced {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let start = Start::here(assembler);
        let scope: ScopeId = assembler.scope();
        let expansion: Option<ExpansionId> = assembler.site().expansion;
        assembler.execute(self.statement);
        let mut call: Option<Name> = None;
        match self.kind {
            _ if assembler.site().expansion == expansion => {}
            Kind::Call(name) => {
                state(assembler).pass.calls.push(name);
                call = Some(name);
            }
            _ => call = state(assembler).pass.calls.pop(),
        }
        if settings(assembler).label_dump.is_some() {
            self.follow_labels(assembler, start.address, scope);
        }
        if is_verbose(assembler) {
            self.list(assembler, start, call);
        }
        Ok(())
    }
}

impl Traced {
    /// `call` is the macro that the statement has entered or left.
    fn list(&self, assembler: &mut Assembler, start: Start, call: Option<Name>) {
        match (self.kind, call) {
            (Kind::Label(reference), _) => list_name(assembler, ".", reference.name, ""),
            (Kind::Instruction(spelling), _) => list(assembler, start, Form::Instruction(spelling, assembler.cpu())),
            (Kind::Skip, _) => list(assembler, start, Form::Skip),
            (Kind::Binary(name), _) => {
                if let Some(name) = assembler.known_text(name) {
                    list(assembler, start, Form::Binary(&name));
                }
            }
            (Kind::Call(_), Some(name)) => list_name(assembler, "Macro ", name, ":"),
            (Kind::EndOfMacro, Some(name)) => list_name(assembler, "End macro ", name, ""),
            _ => {}
        }
    }

    /// `before` is the scope in which the statement began.
    fn follow_labels(&self, assembler: &mut Assembler, address: i64, before: ScopeId) {
        let scope: ScopeId = assembler.scope();
        let parent: Option<ScopeId> = assembler.parent_scope(scope);
        if let Kind::Label(Reference { name, lookup }) = self.kind {
            let name: String = assembler.names().text(name).into_owned();
            let is_global: bool = match lookup {
                Lookup::Global => true,
                Lookup::Outer(_) => parent.is_none_or(|parent| parent == ScopeId::ROOT),
                _ => scope == ScopeId::ROOT,
            };
            let size: usize = state(assembler).pass.labels.add(&name, address, is_global);
            return assembler.spend(size / 2);
        }
        if scope == before {
            return;
        }
        let mut counter: Option<Name> = if let Kind::Loop(name) = self.kind { Some(name) } else { None };
        if parent != Some(before) {
            counter = state(assembler).pass.labels.leave().filter(|_| matches!(self.kind, Kind::Next));
        }
        if state(assembler).pass.labels.innermost() != scope {
            let round: Option<(Name, String)> = counter.map(|name| {
                let value: Value = assembler.read_symbol(Reference::lexical(name), assembler.site().span);
                (name, format!("{}_{}", assembler.names().text(name), number::shown(real(&value).unwrap_or(0.0))))
            });
            let size: usize = state(assembler).pass.labels.enter(scope, address, round);
            assembler.spend(size / 2);
        }
    }
}
