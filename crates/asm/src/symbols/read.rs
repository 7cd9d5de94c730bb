//! Reading a symbol, which may not have been defined yet.

use rasterline_object::AddressSize;
use rasterline_source::Span;

use super::{Key, Lookup, Reference, ScopeId, Symbol, SymbolId};
use crate::{Assembler, Base, Value};

impl Assembler {
    /// The value of the symbol that `reference`, written at `span`, means here.
    #[inline(always)]
    pub fn read_symbol(&mut self, reference: Reference, span: Span) -> Value {
        let is_global: bool = reference.lookup == Lookup::Global
            || (reference.lookup == Lookup::Lexical && self.symbols.scope == ScopeId::ROOT);
        // Most reads are of a global that has its number, or that the first pass has already found missing.
        if is_global
            && self.recorder.is_none()
            && let Some(&Some(id)) = self.symbols.globals.get(reference.name.index())
        {
            let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
            match symbol.value {
                _ if symbol.alias.is_some() => {}
                Value::Integer(value, width) if symbol.defined_in == self.symbols.pass => {
                    symbol.last_read = self.symbols.clock;
                    return Value::Integer(value, width);
                }
                _ if symbol.defined_in == 0
                    && symbol.read_early_in == 1
                    && self.symbols.pass == 1
                    && symbol.external_size.is_none() =>
                {
                    return Value::Relative(Base::Forward(id, AddressSize::Absolute), 0);
                }
                _ => {}
            }
        }
        self.read_symbol_in(self.symbols.scope, reference, span)
    }

    /// The same, as seen from another scope.
    pub fn read_symbol_in(&mut self, scope: ScopeId, reference: Reference, span: Span) -> Value {
        self.record_reference(scope, reference, span);
        if scope != ScopeId::ROOT {
            self.spend(self.symbols.scopes[scope.index()].depth as usize / 4);
            let is_unbound = || self.symbols.visible(self.symbols.key(reference, scope)).is_none();
            if self.rules.outer_symbols_bind_late() && is_unbound() {
                return self.read_missing(scope, reference, span);
            }
        }
        let Some(id) = self.symbols.find(reference, scope) else { return self.read_missing(scope, reference, span) };
        self.read_visible(id, span)
    }

    /// The same, where [`Assembler::find_symbol_in`] has just given `id`.
    #[inline]
    pub fn read_found_symbol(&mut self, scope: ScopeId, reference: Reference, id: SymbolId, span: Span) -> Value {
        self.record_reference(scope, reference, span);
        self.read_visible(id, span)
    }

    #[inline(always)]
    fn read_visible(&mut self, id: SymbolId, span: Span) -> Value {
        self.symbols.mark_read(id);
        if !self.has_definition(id) {
            self.note_early_read(id);
        }
        match *self.symbol_value(id) {
            Value::Integer(value, width) => Value::Integer(value, width),
            Value::Real(value) => Value::Real(value),
            Value::Unknown => {
                self.note_unknown(id, span);
                Value::Unknown
            }
            ref other => {
                let looks_ahead: bool = other.looks_ahead();
                self.spend(other.cost_of_use());
                if looks_ahead { self.read_waiting(id) } else { self.symbol_value(id).clone() }
            }
        }
    }

    /// As [`Assembler::read_symbol`], but a symbol that the source defines nowhere has the value `default`.
    pub fn read_symbol_or(&mut self, reference: Reference, span: Span, default: Value) -> Value {
        if self.find_symbol(reference).is_some() {
            return self.read_symbol(reference, span);
        }
        self.note_missing();
        if self.pass() == 1 {
            self.ask_for_pass();
        }
        default
    }

    #[inline]
    fn read_missing(&mut self, scope: ScopeId, reference: Reference, span: Span) -> Value {
        self.note_missing();
        // The pass before saw the whole source, so what it did not define is not coming. When definitions last, that
        // is reported only once no more passes follow.
        if self.pass() > 1 && !self.symbols.definitions_last {
            self.report_undefined(reference, scope, self.site_of(span));
            return Value::Unknown;
        }
        let key: Key = self.symbols.key(reference, scope);
        let id: SymbolId = self.symbols.slot_or_new(key, reference.lookup);
        let id: SymbolId = self.symbols.unaliased(id);
        let site: rasterline_source::Site = self.site_of(span);
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        symbol.read_early_in = self.symbols.pass;
        symbol.site.get_or_insert(site);
        Value::Relative(Base::Forward(id, self.presumed_size(id)), 0)
    }

    /// Whether the symbol has been defined above here or, if the schedule makes definitions last, in an earlier pass.
    pub fn is_defined(&mut self, reference: Reference) -> bool {
        self.is_defined_in(self.symbols.scope, reference)
    }

    pub(crate) fn is_defined_in(&mut self, scope: ScopeId, reference: Reference) -> bool {
        let counts = |id: SymbolId| self.counts_as_defined(self.symbols.get(id));
        // A later definition in an inner scope must not hide an earlier one further out.
        let defined: bool = match reference.lookup {
            Lookup::Lexical => {
                let here = Reference { lookup: Lookup::Current, ..reference };
                self.symbols.outwards(scope).any(|scope| self.symbols.find(here, scope).is_some_and(counts))
            }
            _ => self.symbols.find(reference, scope).is_some_and(counts),
        };
        self.answered(self.symbols.key(reference, scope), defined);
        defined
    }
}
