//! Scopes, and reaching into them.

use rasterline_source::{Diagnostic, Name, Span};

use crate::syntax::{Computed, Directive};
use crate::{Assembler, Bracket, Fallible, Lookup, Reference, ScopeKind, Value};

pub struct OpenScope {
    pub bracket: &'static Bracket,
    pub kind: ScopeKind,
    /// A scope's name is also a label for its start.
    pub is_label: bool,
}

impl Directive for OpenScope {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let labelled: Fallible = match self.kind {
            ScopeKind::Named(name) if self.is_label => assembler.define_label(Reference::lexical(name)),
            _ => Ok(()),
        };
        // A second scope of one name would repeat the error for every label in it.
        assembler.open_scope(self.bracket, if labelled.is_ok() { self.kind } else { ScopeKind::Unnamed }).and(labelled)
    }
}

/// The symbol `name` in the scope that `path` names.
pub struct Member {
    pub path: Vec<Name>,
    pub name: Name,
}

impl Computed for Member {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        if let Some(scope) = assembler.find_scope(assembler.symbols.scope, &self.path) {
            return Ok(assembler.read_symbol_in(scope, Reference { name: self.name, lookup: Lookup::Current }, span));
        }
        assembler.note_missing();
        assembler.excuse_by_lost_text(span);
        let path: Vec<String> = self.path.iter().map(|&name| assembler.names.text(name).into_owned()).collect();
        Err(Diagnostic::error(format!("there is no scope `{}`", path.join("."))).into())
    }
}
