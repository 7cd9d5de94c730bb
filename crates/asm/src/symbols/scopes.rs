//! The tree of scopes. A scope keeps its identity from pass to pass: by its name, or by its place among its siblings.

use rasterline_source::{Interner, Name, id};

use super::{Lookup, Symbol, SymbolId, Symbols};
use crate::{Assembler, Outcome};

id!(pub ScopeId);

impl ScopeId {
    pub const ROOT: ScopeId = ScopeId::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    /// Others can reach into it by this name.
    Named(Name),
    Unnamed,
    /// Its regional labels are those of the scope around it. Its title only tells its symbols apart in label files.
    Zone(Option<Name>),
}

#[derive(Debug)]
pub(super) struct Scope {
    parent: Option<ScopeId>,
    kind: ScopeKind,
    pub(super) depth: u32,
    pub(super) has_symbols: bool,
    /// [`Symbols::clock`] when it was last entered.
    pub(super) entered_at: u32,
    /// Its children without a name form a list, so that each pass meets them in the same order.
    first_child: Option<ScopeId>,
    next_sibling: Option<ScopeId>,
    last_child_entered: Option<ScopeId>,
    /// The label that its regional labels now belong to.
    region: Option<SymbolId>,
}

impl Scope {
    pub(super) fn root() -> Scope {
        Scope {
            parent: None,
            kind: ScopeKind::Unnamed,
            depth: 0,
            has_symbols: false,
            entered_at: 0,
            first_child: None,
            next_sibling: None,
            last_child_entered: None,
            region: None,
        }
    }

    pub(super) fn begin_pass(&mut self) {
        self.last_child_entered = None;
        self.region = None;
    }
}

impl Symbols {
    /// `scope`, and then each scope around it.
    #[inline]
    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.index()].parent)
    }

    pub(crate) fn enter(&mut self, kind: ScopeKind) {
        if self.definitions_last {
            return self.enter_numbered(kind);
        }
        let parent: ScopeId = self.scope;
        let fresh: ScopeId = ScopeId::new(self.scopes.len());
        self.scope = match (kind, self.scopes[parent.index()].last_child_entered) {
            (ScopeKind::Named(name), _) => *self.named_scopes.entry((parent, name)).or_insert(fresh),
            (_, Some(sibling)) => *self.scopes[sibling.index()].next_sibling.get_or_insert(fresh),
            (_, None) => *self.scopes[parent.index()].first_child.get_or_insert(fresh),
        };
        if self.scope == fresh {
            self.scopes.push(Scope {
                parent: Some(parent),
                depth: self.scopes[parent.index()].depth + 1,
                ..Scope::root()
            });
        }
        if !matches!(kind, ScopeKind::Named(_)) {
            self.scopes[parent.index()].last_child_entered = Some(self.scope);
        }
        self.clock += 1;
        let scope: &mut Scope = &mut self.scopes[self.scope.index()];
        scope.kind = kind;
        scope.entered_at = self.clock;
    }

    /// When definitions last from pass to pass, a scope is known by how many the pass has entered before it.
    fn enter_numbered(&mut self, kind: ScopeKind) {
        let parent: ScopeId = if let ScopeKind::Zone(_) = kind { self.region_holder(self.scope) } else { self.scope };
        self.clock += 1;
        self.scope = ScopeId::new((self.clock - self.clock_before_pass) as usize);
        self.scopes.resize_with(self.scopes.len().max(self.scope.index() + 1), Scope::root);
        let scope: &mut Scope = &mut self.scopes[self.scope.index()];
        (scope.parent, scope.kind) = (Some(parent), kind);
    }

    fn region_holder(&self, scope: ScopeId) -> ScopeId {
        self.outwards(self.home_of_locals(scope))
            .find(|scope| !matches!(self.scopes[scope.index()].kind, ScopeKind::Zone(_)))
            .unwrap_or(ScopeId::ROOT)
    }

    /// The scope and ordinal of the regional labels that `scope` now has.
    pub(super) fn region(&self, scope: ScopeId) -> (ScopeId, u32) {
        let holder: ScopeId = self.region_holder(scope);
        (holder, self.scopes[holder.index()].region.map_or(0, |label| label.index() as u32 + 1))
    }

    #[inline]
    pub(super) fn begin_region(&mut self, label: SymbolId) {
        let holder: ScopeId = self.region_holder(self.scope);
        self.scopes[holder.index()].region = Some(label);
    }

    /// Whether there is a scope without a name between the symbol and the root.
    pub(crate) fn is_in_unnamed_scope(&self, symbol: &Symbol) -> bool {
        let is_unnamed =
            |scope: ScopeId| !matches!(self.scopes[scope.index()].kind, ScopeKind::Named(_) | ScopeKind::Zone(Some(_)));
        self.outwards(symbol.key.scope).any(|scope| scope != ScopeId::ROOT && is_unnamed(scope))
    }

    /// The name with its named scopes, and for a regional label its owner: `main.loop`, `main.@again`.
    pub(crate) fn full_name(&self, symbol: &Symbol, names: &Interner) -> String {
        let mut parts: Vec<Name> = vec![symbol.key.name];
        let mut scope: ScopeId = symbol.key.scope;
        if let (Lookup::Regional, Some(owner)) = (symbol.lookup, symbol.key.ordinal.checked_sub(1)) {
            parts.push(self.all[owner as usize].key.name);
            scope = if self.locals_ignore_scopes { self.all[owner as usize].key.scope } else { scope };
        }
        parts.extend(self.outwards(scope).filter_map(|scope| match self.scopes[scope.index()].kind {
            ScopeKind::Named(name) | ScopeKind::Zone(Some(name)) => Some(name),
            _ => None,
        }));
        // Some dialects' local names bring a dot of their own.
        let mut full: String = String::new();
        for part in parts.into_iter().rev().map(|part| names.text(part)) {
            if !full.is_empty() && !part.starts_with('.') {
                full.push('.');
            }
            full.push_str(&part);
        }
        full
    }
}

impl Assembler {
    pub fn scope(&self) -> ScopeId {
        self.symbols.scope
    }

    /// Makes `scope`, which has been entered before, the current one again.
    pub fn return_to_scope(&mut self, scope: ScopeId) {
        self.symbols.scope = scope;
    }

    /// An action that comes back to the current scope, and to the regional labels that it has now.
    pub fn scope_restorer(&self) -> impl FnOnce(&mut Assembler) -> Outcome + 'static {
        let (scope, holder): (ScopeId, ScopeId) = (self.scope(), self.symbols.region_holder(self.scope()));
        let region: Option<SymbolId> = self.symbols.scopes[holder.index()].region;
        move |assembler| {
            assembler.symbols.scope = scope;
            assembler.symbols.scopes[holder.index()].region = region;
            Ok(())
        }
    }

    /// Enters a new scope outside any block.
    pub fn enter_scope(&mut self, kind: ScopeKind) {
        self.symbols.enter(kind);
    }

    /// Makes the regional labels from here on belong to `owner`.
    pub fn begin_region(&mut self, owner: SymbolId) {
        self.symbols.begin_region(owner);
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.symbols.scopes[self.scope().index()].kind
    }

    pub fn parent_scope(&self, scope: ScopeId) -> Option<ScopeId> {
        self.symbols.outwards(scope).nth(1)
    }

    /// The scope that `path` names. Its first name is looked for from `start` outwards.
    pub fn find_scope(&self, start: ScopeId, path: &[Name]) -> Option<ScopeId> {
        let child = |parent: ScopeId, name: &Name| self.symbols.named_scopes.get(&(parent, *name)).copied();
        let Some((first, rest)) = path.split_first() else { return Some(start) };
        rest.iter().try_fold(self.symbols.outwards(start).find_map(|scope| child(scope, first))?, child)
    }
}
