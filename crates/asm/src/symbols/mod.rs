//! Symbols and scopes. Both last through all passes, so that a pass can read what the one before it learned.

mod define;
mod external;
mod inspect;
mod read;
mod scopes;
mod table;
mod undefined;

use std::cell::Cell;

use rasterline_object::AddressSize;
use rasterline_source::{Name, Site, id};
use rustc_hash::FxHashMap;

use crate::{Rules, Value};
pub use inspect::GlobalSymbol;
use scopes::Scope;
pub use scopes::{ScopeId, ScopeKind};

id!(pub SymbolId);

/// Where a name is defined, or looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    /// Defined in this scope; looked for from here outwards.
    Lexical,
    Global,
    /// In this scope alone.
    Current,
    /// In the scope that many levels out.
    Outer(u8),
    /// Local to the last ordinary label.
    Regional,
    /// An anonymous label: the nth of its name above here, from 1.
    Backward(u8),
    /// An anonymous label: the nth of its name below here, from 1.
    Forward(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub name: Name,
    pub lookup: Lookup,
}

impl Reference {
    pub fn lexical(name: Name) -> Reference {
        Reference { name, lookup: Lookup::Lexical }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Label,
    Constant,
    /// May be assigned again.
    Variable,
    /// A macro's parameter or a loop's counter: set as its scope begins, and of no interest afterwards.
    Parameter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) scope: ScopeId,
    pub(crate) name: Name,
    /// It is 0 for an ordinary symbol. Otherwise it says which anonymous label this is, or which region it belongs to.
    pub(crate) ordinal: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) key: Key,
    pub(crate) lookup: Lookup,
    pub(crate) value: Value,
    pub(crate) binding: Binding,
    /// Where it is defined or, until it is, where it was first used.
    pub(crate) site: Option<Site>,
    /// The last pass that defined it, or 0.
    pub(crate) defined_in: u16,
    /// The last pass that read it before defining it, or 0.
    pub(crate) read_early_in: u16,
    /// [`Symbols::clock`] when it was last read, or 0.
    last_read: u32,
    /// Set if another object may be the one that defines it.
    pub(crate) external_size: Option<AddressSize>,
    /// [`crate::Assembler::label_tag`] as it was where this label was defined.
    tag: u32,
    /// If it is a parameter by reference, this is the symbol that it stands for.
    alias: Option<SymbolId>,
}

#[derive(Debug)]
pub(crate) struct Symbols {
    pub(crate) all: Vec<Symbol>,
    pub(crate) scope: ScopeId,
    pub(crate) pass: u16,
    /// Ordinary global symbols by name.
    globals: Vec<Option<SymbolId>>,
    /// The symbols of the scopes that have too many to list.
    others: FxHashMap<Key, SymbolId>,
    scopes: Vec<Scope>,
    named_scopes: FxHashMap<(ScopeId, Name), ScopeId>,
    /// How many anonymous labels of each name each scope has had in this pass.
    anonymous_counts: FxHashMap<(ScopeId, Name), u32>,
    /// Counts entries into scopes.
    clock: u32,
    /// A symbol stays defined in all later passes, and not only until the next one has had its chance to define it.
    definitions_last: bool,
    /// [`Symbols::clock`] as this pass began.
    clock_before_pass: u32,
    /// The newest scope that something outside this table may refer to. It and all older ones have to stay.
    newest_known: Cell<ScopeId>,
    /// Strings or lists have been joined. Until then, no assignment has to look whether it makes one grow.
    pub(crate) has_joined: bool,
    locals_reach_outwards: bool,
    locals_ignore_scopes: bool,
}

impl Symbols {
    pub(crate) fn new(rules: Rules) -> Symbols {
        Symbols {
            all: Vec::new(),
            scope: ScopeId::ROOT,
            pass: 0,
            globals: Vec::new(),
            others: FxHashMap::default(),
            scopes: vec![Scope::root()],
            named_scopes: FxHashMap::default(),
            anonymous_counts: FxHashMap::default(),
            clock: 1,
            newest_known: Cell::new(ScopeId::ROOT),
            has_joined: false,
            clock_before_pass: 1,
            definitions_last: rules.definitions_last(),
            locals_reach_outwards: rules.locals_reach_outwards,
            locals_ignore_scopes: rules.locals_ignore_scopes,
        }
    }

    pub(crate) fn begin_pass(&mut self) {
        self.pass += 1;
        self.scope = ScopeId::ROOT;
        self.anonymous_counts.clear();
        self.clock_before_pass = self.clock;
        self.scopes.iter_mut().for_each(Scope::begin_pass);
    }

    #[inline]
    pub(crate) fn get(&self, id: SymbolId) -> &Symbol {
        &self.all[id.index()]
    }

    #[inline]
    pub(crate) fn mark_read(&mut self, id: SymbolId) {
        self.all[id.index()].last_read = self.clock;
    }

    pub(crate) fn is_alias(&self, key: Key) -> bool {
        self.slot(key).is_some_and(|id| self.get(id).alias.is_some())
    }

    /// Grows whenever a scope is entered.
    pub(crate) fn scopes_entered(&self) -> u32 {
        self.clock
    }

    /// Whether the symbol has a definition that holds at the end of this pass.
    pub(crate) fn is_current(&self, symbol: &Symbol) -> bool {
        symbol.defined_in == self.pass || (symbol.defined_in != 0 && self.definitions_last)
    }

    #[inline]
    fn slot_or_new(&mut self, key: Key, lookup: Lookup) -> SymbolId {
        self.slot(key).unwrap_or_else(|| self.add(key, lookup))
    }

    pub(crate) fn add(&mut self, key: Key, lookup: Lookup) -> SymbolId {
        let id = SymbolId::new(self.all.len());
        self.all.push(Symbol {
            key,
            lookup,
            value: Value::Unknown,
            binding: Binding::Constant,
            site: None,
            defined_in: 0,
            read_early_in: 0,
            last_read: 0,
            external_size: None,
            tag: 0,
            alias: None,
        });
        self.set_slot(key, id);
        id
    }

    #[inline]
    fn unaliased(&self, id: SymbolId) -> SymbolId {
        self.get(id).alias.unwrap_or(id)
    }

    /// The symbol under `key`, if it has a value from this pass or one that this pass may borrow.
    #[inline(always)]
    pub(crate) fn visible(&self, key: Key) -> Option<SymbolId> {
        let id: SymbolId = self.unaliased(self.slot(key)?);
        let symbol: &Symbol = self.get(id);
        let is_recent =
            || symbol.defined_in + 1 == self.pass && matches!(symbol.binding, Binding::Label | Binding::Constant);
        (symbol.defined_in == self.pass || (symbol.defined_in != 0 && (self.definitions_last || is_recent())))
            .then_some(id)
    }

    /// The scope that holds the regional and anonymous labels written in `scope`.
    #[inline]
    fn home_of_locals(&self, scope: ScopeId) -> ScopeId {
        if self.locals_ignore_scopes { ScopeId::ROOT } else { scope }
    }

    /// The key that `reference` has when `scope` is the innermost.
    #[inline(always)]
    pub(crate) fn key(&self, Reference { name, lookup }: Reference, scope: ScopeId) -> Key {
        let home: ScopeId = self.home_of_locals(scope);
        let count = || self.anonymous_counts.get(&(home, name)).copied().unwrap_or(0);
        let (scope, ordinal): (ScopeId, u32) = match lookup {
            Lookup::Lexical | Lookup::Current => (scope, 0),
            Lookup::Global => (ScopeId::ROOT, 0),
            Lookup::Outer(levels) => (self.outwards(scope).nth(levels.into()).unwrap_or(ScopeId::ROOT), 0),
            Lookup::Regional => self.region(scope),
            Lookup::Backward(nth) => (home, count().checked_sub(nth.into()).map_or(u32::MAX, |before| before + 1)),
            Lookup::Forward(nth) => (home, count() + u32::from(nth)),
        };
        Key { scope, name, ordinal }
    }

    /// The symbol that `reference` means in `scope`.
    #[inline]
    pub(crate) fn find(&self, reference: Reference, scope: ScopeId) -> Option<SymbolId> {
        let reaches_outwards: bool = match reference.lookup {
            _ if scope == ScopeId::ROOT => false,
            Lookup::Lexical => true,
            Lookup::Global | Lookup::Current | Lookup::Outer(_) => false,
            Lookup::Regional | Lookup::Backward(_) | Lookup::Forward(_) => self.locals_reach_outwards,
        };
        if reaches_outwards {
            self.outwards(scope).find_map(|scope| self.visible(self.key(reference, scope)))
        } else {
            self.visible(self.key(reference, scope))
        }
    }
}
