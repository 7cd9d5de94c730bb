//! Explaining a symbol that is not there.

use std::borrow::Cow;

use rasterline_source::{Diagnostic, Site, closest};

use super::{Lookup, Reference, ScopeId, Symbol, SymbolId};
use crate::values::evaluate::{first_forward_reference, only_the_linker_knows};
use crate::{Assembler, limits};

impl Assembler {
    /// Reports each name once. The costly search for a suggestion waits until the pass has turned out to be the last.
    #[cold]
    pub(crate) fn report_undefined(&mut self, reference: Reference, scope: ScopeId, site: Site) {
        self.excuse_by_lost_text(site.span);
        let is_anonymous: bool = matches!(reference.lookup, Lookup::Backward(_) | Lookup::Forward(_));
        if !self.wants_more_errors()
            || (!is_anonymous && self.reports.undefined.iter().any(|entry| entry.1 == reference))
        {
            return;
        }
        let written: String = self.sources.snippet(site.span);
        let message: String = match reference.lookup {
            Lookup::Backward(_) => format!("there is no anonymous label for `{written}` above here"),
            Lookup::Forward(_) => format!("there is no anonymous label for `{written}` below here"),
            _ => format!("`{}` is not defined", self.names.text(reference.name)),
        };
        let index: usize = self.reports.all.len();
        self.report(Diagnostic::error(message).at(site));
        if self.reports.all.len() > index && !is_anonymous {
            self.reports.undefined.push((index, reference, self.symbols.make_known(scope)));
        }
    }

    /// The error for a symbol whose value is needed before it has one.
    pub(crate) fn explain_too_early(&self, mut id: SymbolId) -> Diagnostic {
        // The one to blame may be further down a run of definitions.
        for _ in 0..limits::EXPRESSION_DEPTH {
            id = first_forward_reference(&self.symbols.get(id).value).unwrap_or(id);
        }
        let symbol: &Symbol = self.symbols.get(id);
        let name: Cow<'_, str> = self.names.text(symbol.key.name);
        let outer: Option<SymbolId> = self.symbols.find(Reference::lexical(symbol.key.name), symbol.key.scope);
        match outer.filter(|&outer| outer != id && self.rules.outer_symbols_bind_late()) {
            Some(outer) => Diagnostic::error(format!(
                "the value of `{name}` is needed here, but this scope may yet define its own"
            ))
            .help(format!(
                "for the one further out, write `{}{}`",
                self.rules.scope_separator,
                self.written_name(self.symbols.get(outer))
            )),
            None if symbol.external_size.is_some() => {
                only_the_linker_knows("this statement").help(format!("`{name}` is imported"))
            }
            None => Diagnostic::error(format!("`{name}` is not defined yet, and its value is needed here"))
                .help("define it above this line"),
        }
    }

    fn written_name(&self, symbol: &Symbol) -> String {
        self.symbols.full_name(symbol, &self.names).replace('.', self.rules.scope_separator)
    }

    pub(crate) fn add_suggestions(&mut self) {
        for (index, reference, scope) in std::mem::take(&mut self.reports.undefined) {
            self.reports.all[index] = self.explain(self.reports.all[index].clone(), reference, scope);
        }
    }

    fn explain(&self, error: Diagnostic, reference: Reference, scope: ScopeId) -> Diagnostic {
        let defined = self.symbols.all.iter().filter(|symbol| self.symbols.is_current(symbol));
        if let Some((symbol, site)) = defined
            .clone()
            .find(|symbol| symbol.key.name == reference.name)
            .and_then(|symbol| Some((symbol, symbol.site?)))
        {
            let error: Diagnostic = error.also(site, "one of that name is defined here");
            return match symbol.lookup {
                Lookup::Current if self.symbols.definitions_last => error.note("it is local to its zone or macro call"),
                _ if symbol.binding == crate::Binding::Variable => {
                    error.note("a variable must be set before it is used")
                }
                Lookup::Regional => error.note("such a label can be seen only between the ordinary labels around it"),
                _ if self.symbols.is_in_unnamed_scope(symbol) => {
                    error.note("it is local to its macro call, loop or block")
                }
                _ if symbol.key.scope == ScopeId::ROOT => error,
                _ => error.note(format!("it is in another scope; its full name is `{}`", self.written_name(symbol))),
            };
        }
        let around: Vec<ScopeId> = self.symbols.outwards(scope).take(64).collect();
        let in_sight = |symbol: &&Symbol| symbol.key.scope == ScopeId::ROOT || around.contains(&symbol.key.scope);
        let candidates = defined.filter(in_sight).take(20_000).map(|symbol| self.names.text(symbol.key.name));
        error.suggest(closest(&self.names.text(reference.name), candidates))
    }
}
