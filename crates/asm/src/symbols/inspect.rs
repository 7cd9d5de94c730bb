//! What a dialect may ask about a symbol. Asking does not count as reading it.

use rasterline_object::AddressSize;
use rasterline_source::Site;

use super::{Binding, Key, Lookup, Reference, ScopeId, Symbol, SymbolId};
use crate::{Assembler, Value};

#[derive(Clone, Debug)]
pub struct GlobalSymbol {
    pub name: String,
    pub value: Value,
    pub is_label: bool,
    pub was_read: bool,
}

impl Assembler {
    /// The symbol that `reference` means here, if it has a value. Asking has no effect.
    pub fn find_symbol(&self, reference: Reference) -> Option<SymbolId> {
        self.symbols.find(reference, self.symbols.scope)
    }

    /// The same, as seen from another scope.
    #[inline(always)]
    pub fn find_symbol_in(&self, scope: ScopeId, reference: Reference) -> Option<SymbolId> {
        match reference.lookup {
            Lookup::Current => self.symbols.visible(Key { scope, name: reference.name, ordinal: 0 }),
            _ => self.symbols.find(reference, scope),
        }
    }

    #[inline]
    pub fn symbol_value(&self, id: SymbolId) -> &Value {
        &self.symbols.get(id).value
    }

    /// The nearest symbol of this name that the source has mentioned at all, whether or not it has a value.
    pub fn mentioned(&self, reference: Reference, scope: ScopeId) -> Option<SymbolId> {
        let reach: usize = if reference.lookup == Lookup::Lexical { usize::MAX } else { 1 };
        self.symbols.outwards(scope).take(reach).find_map(|scope| self.symbols.slot(self.symbols.key(reference, scope)))
    }

    #[inline]
    pub fn has_definition(&self, id: SymbolId) -> bool {
        self.symbols.get(id).defined_in == self.pass()
    }

    pub fn has_been_read(&self, id: SymbolId) -> bool {
        let symbol: &Symbol = self.symbols.get(id);
        symbol.last_read != 0 || symbol.read_early_in != 0
    }

    /// Its definition; until then, its first mention.
    pub fn symbol_site(&self, id: SymbolId) -> Option<Site> {
        self.symbols.get(id).site
    }

    /// The size that an operand gets for it, if anything is known about that.
    pub fn symbol_size(&self, id: SymbolId) -> Option<AddressSize> {
        let symbol: &Symbol = self.symbols.get(id);
        if symbol.defined_in == 0 { symbol.external_size } else { Some(symbol.value.address_size()) }
    }

    /// [`Assembler::label_tag`] as it was where the label was defined; 0 for any other symbol.
    pub fn tag_of(&self, id: SymbolId) -> u32 {
        self.symbols.get(id).tag
    }

    /// Those that any pass has defined, in the order in which they were first mentioned.
    pub fn global_symbols(&self) -> impl Iterator<Item = GlobalSymbol> {
        let is_global = |symbol: &&Symbol| symbol.lookup == Lookup::Global && symbol.defined_in != 0;
        self.symbols.all.iter().filter(is_global).map(|symbol| GlobalSymbol {
            name: self.names.text(symbol.key.name).into_owned(),
            value: symbol.value.clone(),
            is_label: symbol.binding == Binding::Label,
            was_read: symbol.last_read != 0 || symbol.read_early_in != 0,
        })
    }
}
