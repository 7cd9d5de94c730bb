//! Defining a symbol, and noticing when that upsets what an earlier statement assumed.

use rasterline_source::{Diagnostic, Name, Site, Span};

use super::{Binding, Key, Lookup, Reference, ScopeId, Symbol, SymbolId};
use crate::{Assembler, Fallible, Redefinition, Value, limits};

impl Assembler {
    /// Defines a label here. An ordinary one begins a new region.
    #[inline]
    pub fn define_label(&mut self, reference: Reference) -> Fallible {
        let here: Value = self.here();
        let id: SymbolId = self.define(reference, here, Binding::Label, self.flow.span)?;
        self.symbols.all[id.index()].tag = self.label_tag;
        if matches!(reference.lookup, Lookup::Lexical | Lookup::Global | Lookup::Outer(_))
            && (self.rules.regions_begin_in_scopes || self.symbols.scope == ScopeId::ROOT)
        {
            self.symbols.begin_region(id);
        }
        Ok(())
    }

    /// The symbol that a definition of `reference` here would set, made if need be.
    pub fn declare(&mut self, reference: Reference) -> SymbolId {
        let key: Key = self.symbols.key(reference, self.symbols.scope);
        let id: SymbolId = self.symbols.slot_or_new(key, reference.lookup);
        self.symbols.unaliased(id)
    }

    /// Takes back a symbol's definition, so that it can be given another.
    pub fn withdraw(&mut self, id: SymbolId) {
        self.symbols.all[id.index()].defined_in = 0;
    }

    /// Counts anonymous labels in text that has been skipped, so that they keep their places in the row.
    pub fn pass_over_anonymous(&mut self, name: Name, count: u32) {
        let home: ScopeId = self.symbols.home_of_locals(self.symbols.scope);
        *self.symbols.anonymous_counts.entry((home, name)).or_default() += count;
    }

    /// Makes `reference` another name for `target`. It is written in the text at `span`.
    pub(crate) fn define_alias(&mut self, reference: Reference, target: SymbolId, span: Span) {
        let key: Key = self.symbols.key(reference, self.symbols.scope);
        let id: SymbolId = self.symbols.slot_or_new(key, reference.lookup);
        self.symbols.all[id.index()].alias = (id != target).then_some(target);
        self.record(|recorder, assembler| recorder.define_alias(assembler, reference, span));
    }

    /// Gives a value to the symbol whose name is written at `span`.
    pub fn define(
        &mut self,
        mut reference: Reference,
        value: Value,
        binding: Binding,
        span: Span,
    ) -> Fallible<SymbolId> {
        if self.symbols.all.len() >= limits::SYMBOLS {
            return Err(
                self.stop(Diagnostic::error(format!("there are more than the limit of {} symbols", limits::SYMBOLS)))
            );
        }
        if matches!(reference.lookup, Lookup::Backward(_) | Lookup::Forward(_)) {
            let home: ScopeId = self.symbols.home_of_locals(self.symbols.scope);
            *self.symbols.anonymous_counts.entry((home, reference.name)).or_default() += 1;
            reference.lookup = Lookup::Backward(1);
        } else if binding == Binding::Label && self.options.debug_information {
            self.note_label(reference, &value);
        }
        let id: SymbolId = self.defined(reference, value, binding, self.site_of(span))?;
        self.record(move |recorder, assembler| recorder.assign(assembler, reference, id, span));
        Ok(id)
    }

    /// What [`Assembler::define`] does for a variable, where [`Assembler::find_symbol`] has just found one that this pass
    /// has set. It is for a schedule that keeps a variable in one symbol.
    #[inline]
    pub fn set_variable_again(&mut self, reference: Reference, id: SymbolId, value: Value, span: Span) {
        let site: Site = self.site_of(span);
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        (symbol.value, symbol.site) = (value, Some(site));
        self.record(move |recorder, assembler| recorder.assign(assembler, reference, id, span));
    }

    /// Gives a symbol a value that the next pass may borrow until it has its own.
    #[inline]
    pub(crate) fn define_for_this_pass(
        &mut self,
        reference: Reference,
        value: Value,
        binding: Binding,
        site: Site,
    ) -> Fallible<SymbolId> {
        let is_variable = |id: &SymbolId| self.symbols.get(*id).binding == Binding::Variable;
        let existing: Option<SymbolId> =
            if binding == Binding::Variable { self.find_symbol(reference).filter(is_variable) } else { None };
        let mut id: SymbolId = existing.unwrap_or_else(|| self.declare(reference));
        let pass: u16 = self.pass();
        if self.symbols.get(id).defined_in == pass {
            if !self.may_reassign(id, binding) {
                return self.redefine(id, &value, binding, site).map(|()| id);
            }
            id = self.reassigned(id, reference);
        } else if matches!(binding, Binding::Label | Binding::Constant) {
            self.compare_with_last_pass(id, &value, binding, site);
        } else if binding == Binding::Variable && self.symbols.get(id).defined_in == 0 {
            self.note_learned();
        }
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        (symbol.value, symbol.binding, symbol.site, symbol.defined_in) = (value, binding, Some(site), pass);
        Ok(id)
    }

    fn may_reassign(&self, id: SymbolId, binding: Binding) -> bool {
        binding == Binding::Variable && self.symbols.get(id).binding == Binding::Variable
    }

    #[cold]
    pub(crate) fn redefine(&mut self, id: SymbolId, value: &Value, binding: Binding, site: Site) -> Fallible {
        let symbol: &Symbol = self.symbols.get(id);
        let may_repeat: bool = match self.rules.redefinition {
            Redefinition::Never => false,
            Redefinition::SameConstant => binding == Binding::Constant && symbol.binding == Binding::Constant,
            Redefinition::SameValue => true,
        };
        let is_open = |value: &Value| value.looks_ahead() || *value == Value::Unknown;
        if may_repeat && symbol.value == *value {
            return Ok(());
        }
        if may_repeat && (is_open(value) || is_open(&symbol.value)) {
            return self.wait_for_next_pass().map(drop);
        }
        let mut error = Diagnostic::error(format!("`{}` is already defined", self.names.text(symbol.key.name)));
        error = if may_repeat { error.labelled(site, format!("here it is {value}")) } else { error.at(site) };
        Err(Box::new(match symbol.site {
            Some(first) if first.span == site.span => error.note("this statement runs more than once"),
            Some(first) if may_repeat => error.also(first, format!("first defined here, as {}", symbol.value)),
            Some(first) => error.also(first, "first defined here"),
            None => error.note("it is built in, or was defined on the command line"),
        }))
    }

    #[inline]
    fn compare_with_last_pass(&mut self, id: SymbolId, value: &Value, binding: Binding, site: Site) {
        let symbol: &Symbol = self.symbols.get(id);
        if self.symbols.visible(symbol.key).is_none() {
            if symbol.key.scope != ScopeId::ROOT && self.hides_something_read(symbol) {
                self.ask_for_pass();
            }
            return self.note_learned();
        }
        if symbol.value != *value {
            self.note_learned();
            self.changed(id, value, binding, site);
        }
    }

    /// Whether a statement in this symbol's scope has already taken its name for one further out.
    fn hides_something_read(&self, symbol: &Symbol) -> bool {
        let entered_at: u32 = self.symbols.scopes[symbol.key.scope.index()].entered_at;
        let lookup: Lookup = match symbol.lookup {
            Lookup::Regional => Lookup::Regional,
            Lookup::Backward(_) | Lookup::Forward(_) if self.pass() > 1 => Lookup::Forward(1),
            Lookup::Backward(_) | Lookup::Forward(_) => return false,
            _ => Lookup::Lexical,
        };
        let outer: Option<ScopeId> = self.parent_scope(symbol.key.scope);
        let hidden: Option<SymbolId> =
            outer.and_then(|outer| self.symbols.find(Reference { name: symbol.key.name, lookup }, outer));
        hidden.is_some_and(|hidden| self.symbols.get(hidden).last_read >= entered_at)
    }

    /// Defines a global constant that no statement of the source stands behind.
    pub fn predefine(&mut self, name: &[u8], value: Value) -> Fallible {
        let reference = Reference { name: self.names.intern(name), lookup: Lookup::Global };
        let id: SymbolId = self.define(reference, value, Binding::Constant, self.flow.span)?;
        self.symbols.all[id.index()].site = None;
        Ok(())
    }
}
