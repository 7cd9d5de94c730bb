//! Reading and defining symbols. A name with a dot in front belongs to its subroutine or macro call, and one with `$`
//! at its end to the last ordinary label.

use rasterline_asm::syntax::{Computed, ExprId};
use rasterline_asm::{Assembler, Binding, Fallible, Lookup, Reference, ScopeId, SymbolId, Value};
use rasterline_source::{Name, Span};

use super::operators::number;
use super::state::{Mention, State, state};

#[inline]
pub(super) fn lookup_of(name: &[u8]) -> Lookup {
    match name {
        [b'.', ..] => Lookup::Current,
        [.., b'$'] => Lookup::Regional,
        _ => Lookup::Global,
    }
}

pub(super) fn named(assembler: &mut Assembler, name: &[u8]) -> Reference {
    Reference { name: assembler.names_mut().intern(name), lookup: lookup_of(name) }
}

/// Keeps the name that the symbol file gives to a symbol, in which a local one has the number of its scope. It is
/// being given a value with `binding`, or else read.
fn mention(assembler: &mut Assembler, reference: Reference, binding: Option<Binding>) {
    let scope: ScopeId = assembler.scope();
    let Some(id) = assembler.mentioned(reference, scope) else { return };
    let Some(mentions) = &mut state(assembler).mentions else { return };
    let prefix: usize = match reference.lookup {
        Lookup::Regional => mentions.region_of_scope.get(&scope).map_or(0, |&region| region as usize),
        _ => scope.index(),
    };
    mentions.symbols.resize(mentions.symbols.len().max(id.index() + 1), None);
    let mention: &mut Option<Mention> = &mut mentions.symbols[id.index()];
    let stays_read: bool = binding == Some(Binding::Label) && mention.is_some_and(|earlier| earlier.is_read);
    *mention = Some(Mention { reference, prefix, is_read: binding.is_none() || stays_read });
}

/// Names like `1$` are new from here on.
pub(super) fn count_region(assembler: &mut Assembler) {
    let scope: ScopeId = assembler.scope();
    if let Some(mentions) = &mut state(assembler).mentions {
        mentions.regions += 1;
        mentions.region_of_scope.insert(scope, mentions.regions);
    }
}

#[inline]
pub(super) fn read(assembler: &mut Assembler, reference: Reference, span: Span) -> Fallible<Value> {
    let value: Value = assembler.read_symbol(reference, span);
    if state(assembler).mentions.is_some() {
        mention(assembler, reference, None);
    }
    // The value of a formula is its text.
    let symbol: Option<SymbolId> = matches!(value, Value::Text(_)).then(|| assembler.find_symbol(reference)).flatten();
    match symbol.and_then(|id| state(assembler).formulas.get(&id).copied()) {
        Some(formula) => assembler.evaluate_within(formula),
        None => Ok(value),
    }
}

pub(super) struct Read(pub(super) Reference);

impl Computed for Read {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        read(assembler, self.0, span)
    }
}

/// A part of a name like `row,"_",n`.
pub(super) enum Part {
    Text(Vec<u8>),
    /// It is written in decimal.
    Number(ExprId),
}

/// A name that may be put together each time that its statement runs.
pub(super) struct Target {
    pub(super) stem: Reference,
    pub(super) parts: Vec<Part>,
    pub(super) span: Span,
}

impl Target {
    /// The symbol that it names now, or else the part that is not known.
    fn resolve(&self, assembler: &mut Assembler) -> Result<Reference, Value> {
        if self.parts.is_empty() {
            return Ok(self.stem);
        }
        let mut name: Vec<u8> = assembler.names().bytes(self.stem.name).to_vec();
        for part in &self.parts {
            match part {
                Part::Text(text) => name.extend_from_slice(text),
                Part::Number(expression) => {
                    let value: Value = assembler.evaluate(*expression);
                    name.extend(number(&value).ok_or(value)?.to_string().bytes());
                }
            }
        }
        assembler.spend(name.len());
        Ok(named(assembler, &name))
    }

    /// Gives the symbol, unless its name is not known in this pass, or is a lone `.`, which always means the address.
    pub(super) fn define(
        &self,
        assembler: &mut Assembler,
        value: Value,
        binding: Binding,
    ) -> Fallible<Option<SymbolId>> {
        let Ok(reference) = self.resolve(assembler) else { return Ok(None) };
        if assembler.names().bytes(reference.name) == b"." {
            return Ok(None);
        }
        let id: SymbolId = assembler.define(reference, value, binding, self.span)?;
        let state: &mut State = state(assembler);
        if !state.formulas.is_empty() {
            state.formulas.remove(&id);
        }
        if state.mentions.is_some() {
            mention(assembler, reference, Some(binding));
        }
        Ok(Some(id))
    }

    pub(super) fn define_label(&self, assembler: &mut Assembler) -> Fallible {
        let here: Value = assembler.here();
        let id: Option<SymbolId> = self.define(assembler, here.clone(), Binding::Label)?;
        if let (Some(id), Lookup::Global) = (id, self.stem.lookup) {
            assembler.begin_region(id);
            count_region(assembler);
            state(assembler).last_label = self.plain_name().map(|name| (name, here));
        }
        Ok(())
    }

    /// Its name, if that is global and all written out.
    pub(super) fn plain_name(&self) -> Option<Name> {
        (self.parts.is_empty() && self.stem.lookup == Lookup::Global).then_some(self.stem.name)
    }
}

impl Computed for Target {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        self.resolve(assembler).map_or_else(Ok, |reference| read(assembler, reference, span))
    }
}
