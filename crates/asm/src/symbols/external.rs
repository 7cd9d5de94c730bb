//! Symbols that another object may define.

use rasterline_object::AddressSize;
use rasterline_source::{Name, Site, Span};

use super::{Binding, Key, Lookup, Reference, Symbol, SymbolId};
use crate::{Assembler, Value};

impl Assembler {
    /// Announces a symbol that [`Assembler::import_undefined`] takes from another object, unless this source defines it.
    pub fn declare_external(&mut self, reference: Reference, size: AddressSize, span: Span) -> SymbolId {
        self.record_reference(self.symbols.scope, reference, span);
        let id: SymbolId = self.declare(reference);
        let site: Site = self.site_of(span);
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        symbol.external_size = Some(size);
        symbol.site.get_or_insert(site);
        id
    }

    /// Imports the symbols that have been read but not defined: the external ones, or with `all` every one.
    pub fn import_undefined(&mut self, all: bool) {
        for index in 0..self.symbols.all.len() {
            let symbol: &Symbol = &self.symbols.all[index];
            let is_named: bool = matches!(symbol.lookup, Lookup::Lexical | Lookup::Global | Lookup::Current);
            if symbol.read_early_in == 0 || symbol.defined_in != 0 || !is_named {
                continue;
            }
            let reach: usize = if symbol.lookup == Lookup::Lexical { usize::MAX } else { 1 };
            let around = self.symbols.outwards(symbol.key.scope).take(reach);
            let meant: Option<SymbolId> = around
                .filter_map(|scope| self.symbols.slot(Key { scope, ..symbol.key }))
                .find(|&id| self.has_definition(id) || self.symbols.get(id).external_size.is_some());
            match meant.or(all.then_some(SymbolId::new(index))) {
                Some(id) if !self.has_definition(id) => self.define_as_import(id),
                _ => {}
            }
        }
    }

    fn define_as_import(&mut self, id: SymbolId) {
        let symbol: &Symbol = self.symbols.get(id);
        let name: Name = symbol.key.name;
        let size: AddressSize = symbol.external_size.unwrap_or(AddressSize::Absolute);
        let span: Span = symbol.site.unwrap_or(self.site()).span;
        let value: Value = self.import(name, size, span);
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        (symbol.value, symbol.binding, symbol.defined_in) = (value, Binding::Constant, self.symbols.pass);
        self.record(|recorder, assembler| recorder.define(assembler, id, span));
    }
}
