//! Where the symbol of each key is kept. There are three places, so that most lookups need no hash: ordinary globals
//! go by their name's number, a small scope lists its own symbols, and a hash table has the rest.

use super::{Key, ScopeId, SymbolId, Symbols};

/// The symbols of one scope, apart from the ordinary globals.
#[derive(Clone, Copy, Debug)]
pub(super) enum Members {
    /// All of them, from the front. A loop's round or a macro call seldom has more.
    Listed([Option<SymbolId>; 4]),
    Hashed,
}

impl Members {
    pub(super) const NONE: Members = Members::Listed([None; _]);
}

impl Symbols {
    #[inline(always)]
    pub(crate) fn slot(&self, key: Key) -> Option<SymbolId> {
        if key.scope == ScopeId::ROOT && key.ordinal == 0 {
            return self.globals.get(key.name.index()).copied().flatten();
        }
        match &self.scopes[key.scope.index()].members {
            Members::Listed(list) => list.iter().map_while(|&id| id).find(|&id| self.get(id).key == key),
            Members::Hashed => self.hashed(key),
        }
    }

    #[inline(never)]
    fn hashed(&self, key: Key) -> Option<SymbolId> {
        self.others.get(&key).copied()
    }

    /// Makes `id` the symbol of `key`, in the place of any other.
    #[inline]
    pub(super) fn set_slot(&mut self, key: Key, id: SymbolId) {
        if key.scope == ScopeId::ROOT && key.ordinal == 0 {
            if key.name.index() >= self.globals.len() {
                self.globals.resize((key.name.index() + 1).next_multiple_of(64), None);
            }
            self.globals[key.name.index()] = Some(id);
            return;
        }
        let key_of = |id: SymbolId| self.all[id.index()].key;
        let members: &mut Members = &mut self.scopes[key.scope.index()].members;
        if let Members::Listed(list) = members {
            if let Some(place) = list.iter_mut().find(|place| place.is_none_or(|other| key_of(other) == key)) {
                *place = Some(id);
                return;
            }
            self.others.extend(list.iter().flatten().map(|&other| (key_of(other), other)));
            *members = Members::Hashed;
        }
        self.others.insert(key, id);
    }

    /// Drops the newest scope, whose symbols are those from `first` on.
    pub(super) fn drop_newest_scope(&mut self, first: usize) {
        if self.scopes.pop().is_some_and(|scope| matches!(scope.members, Members::Hashed)) {
            for symbol in &self.all[first..] {
                self.others.remove(&symbol.key);
            }
        }
        self.all.truncate(first);
    }
}
