//! Macros: their definitions, and calls that bind values or run generated text.

use std::rc::Rc;

use rasterline_source::{Diagnostic, ExpansionKind, FileId, Name, Site, Span, closest};
use rustc_hash::FxHashMap;

use crate::syntax::StatementId;
use crate::{Assembler, Bracket, Outcome, Reference, ScopeId, ScopeKind, limits};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub reference: Reference,
    /// It stands for the caller's symbol, not for a value.
    pub by_reference: bool,
}

/// Tells apart macros of one name, in dialects that overload them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature(u128);

impl Signature {
    /// From the number of parameters, and which of them are by reference.
    pub fn of(by_reference: impl Iterator<Item = bool>) -> Signature {
        Signature(by_reference.fold(1, |bits, flag| bits.wrapping_mul(3).wrapping_add(u128::from(flag) + 1)))
    }

    /// For a macro that only `scope` can see.
    pub fn within(self, scope: ScopeId) -> Signature {
        Signature(self.0 ^ (scope.index() as u128) << 96)
    }
}

#[derive(Debug)]
pub struct Macro {
    pub name: Name,
    pub parameters: Rc<[Parameter]>,
    /// From the end of the defining statement to the start of the one that ends it.
    pub body: Span,
    pub site: Site,
    /// The defining statement, after which the body follows.
    start: StatementId,
    defined_in_pass: u16,
}

#[derive(Debug, Default)]
pub(crate) struct Macros {
    table: FxHashMap<Name, Vec<(Signature, Rc<Macro>)>>,
    generated: FxHashMap<(u32, Vec<u8>), FileId>,
}

impl Macros {
    pub(super) fn is_empty(&self) -> bool {
        self.table.is_empty()
    }
}

impl Assembler {
    /// Defines a macro whose body follows the running statement, and passes over the body.
    pub fn define_macro(
        &mut self,
        bracket: &'static Bracket,
        name: Name,
        signature: Signature,
        parameters: Rc<[Parameter]>,
    ) -> Outcome {
        let (start, site, pass): (StatementId, Site, u16) = (self.flow.cursor, self.site(), self.pass());
        let body: Span = self.open_skipped_block(bracket)?;
        let definition: Rc<Macro> = Rc::new(Macro { name, parameters, body, site, start, defined_in_pass: pass });
        let overloads: &mut Vec<(Signature, Rc<Macro>)> = self.macros.table.entry(name).or_default();
        match overloads.iter_mut().find(|(other, _)| *other == signature) {
            Some((_, earlier)) if earlier.defined_in_pass == pass => {
                let message: String = format!("the macro `{}` is already defined", self.names.text(name));
                return Err(Diagnostic::error(message).also(earlier.site, "first defined here").into());
            }
            Some((_, earlier)) => *earlier = definition,
            None => {
                overloads.push((signature, definition));
                self.note_learned();
            }
        }
        Ok(())
    }

    /// The macros of this name that may be called here.
    pub fn overloads(&self, name: Name) -> impl Iterator<Item = &(Signature, Rc<Macro>)> {
        let earlier_passes_count: bool = self.rules.macros_may_follow_use || self.rules.definitions_last();
        let all = self.macros.table.get(&name).into_iter().flatten();
        all.filter(move |(_, definition)| earlier_passes_count || definition.defined_in_pass == self.pass())
    }

    /// Whether this pass has defined a macro of this name so far.
    pub(crate) fn is_macro(&self, name: Name) -> bool {
        self.overloads(name).any(|(_, definition)| definition.defined_in_pass == self.pass())
    }

    /// The macro that a call means. `span` is its name in the call; `other_words` are what else it might be a slip for.
    pub fn find_macro(
        &mut self,
        name: Name,
        signature: Signature,
        span: Span,
        other_words: fn() -> Vec<&'static str>,
    ) -> Outcome<Rc<Macro>> {
        if let Some((_, definition)) = self.overloads(name).find(|(other, _)| *other == signature) {
            return Ok(Rc::clone(definition));
        }
        if self.rules.macros_may_follow_use {
            self.note_missing();
        }
        self.excuse_by_lost_text(span);
        let text: String = self.names.text(name).into_owned();
        if let Some((_, other)) = self.overloads(name).next() {
            let message: String = format!("no macro `{text}` takes these arguments");
            return Err(Diagnostic::error(message)
                .at(span)
                .also(other.site, "one of that name is defined here")
                .into());
        }
        let other_words: Vec<&str> = other_words();
        let what: &str = if other_words.is_empty() { "macro" } else { "instruction or macro" };
        let error: Diagnostic = Diagnostic::error(format!("unknown {what} `{text}`")).at(span);
        if !self.wants_more_errors() {
            return Err(error.into());
        }
        self.spend(200 + 4 * self.macros.table.len());
        let mut macros: Vec<String> =
            self.macros.table.keys().map(|&name| self.names.text(name).into_owned()).collect();
        macros.sort();
        let candidates = macros.iter().map(String::as_str).chain(other_words.iter().copied());
        Err(match self.macros.table.get(&name).and_then(|overloads| overloads.first()) {
            Some((_, later)) => error.also(later.site.span, "defined here").help("define a macro above its first use"),
            None => error.suggest(closest(&text, candidates)),
        }
        .into())
    }

    pub(crate) fn check_argument_count(&self, definition: &Macro, given: usize) -> Outcome {
        let wanted: usize = definition.parameters.len();
        if given != wanted {
            let plural: &str = if wanted == 1 { "" } else { "s" };
            let message: String =
                format!("`{}` takes {wanted} argument{plural}, not {given}", self.names.text(definition.name));
            return Err(Diagnostic::error(message).also(definition.site, "it is defined here").into());
        }
        Ok(())
    }

    /// Runs a macro's body in a scope of its own. The caller then defines the parameters.
    pub fn enter_macro(&mut self, definition: &Macro) -> Outcome {
        self.enter_frame(ExpansionKind::Macro, definition.start)?;
        self.give_frame_a_scope(Some(definition.body.end));
        Ok(())
    }

    /// The text at `body` with each parameter replaced by its argument. A parameter is one of `marks` and a number from
    /// 1, where an operand could start; so `x/2` still divides. One that has no argument stays as it is.
    pub fn substitute_text(&mut self, body: Span, marks: &[u8], arguments: &[Vec<u8>]) -> Outcome<Vec<u8>> {
        self.spend(body.len() / 16);
        let mut rest: &[u8] = self.sources.bytes(body);
        let mut text: Vec<u8> = Vec::with_capacity(rest.len());
        while let Some(position) = rest.iter().position(|byte| marks.contains(byte)) {
            text.extend_from_slice(&rest[..position]);
            let (mark, after): (u8, &[u8]) = (rest[position], &rest[position + 1..]);
            let digits: usize = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let number: Option<usize> = std::str::from_utf8(&after[..digits]).ok().and_then(|text| text.parse().ok());
            let follows_operand: bool =
                text.last().is_some_and(|last| last.is_ascii_alphanumeric() || b"_$)]".contains(last));
            match number.and_then(|number| arguments.get(number.checked_sub(1)?)).filter(|_| !follows_operand) {
                Some(argument) => {
                    text.extend_from_slice(argument);
                    rest = &after[digits..];
                }
                None => {
                    text.push(mark);
                    rest = after;
                }
            }
            if text.len() > body.len() + limits::SEQUENCE_LENGTH {
                let message: String =
                    format!("the arguments add more than the limit of {} bytes", limits::SEQUENCE_LENGTH);
                return Err(self.stop(Diagnostic::error(message)));
            }
        }
        text.extend_from_slice(rest);
        Ok(text)
    }

    /// Runs text that was made, line for line, from the text at `origin`: the body of a macro whose arguments are
    /// text or tokens. With `scoped` it has its own labels.
    pub fn enter_generated(&mut self, origin: Span, text: Vec<u8>, scoped: bool) -> Outcome {
        let file: FileId = self.generate(origin, text)?;
        self.enter_file(ExpansionKind::Macro, file)?;
        if scoped {
            self.give_frame_a_scope(None);
        }
        Ok(())
    }

    /// Adds generated text to the sources. The same text from the same place is added, and parsed, only once.
    pub fn generate(&mut self, origin: Span, mut text: Vec<u8>) -> Outcome<FileId> {
        if text.last() != Some(&b'\n') {
            text.push(b'\n');
        }
        self.spend(text.len() / 32);
        let key: (u32, Vec<u8>) = (origin.start, text);
        if let Some(&file) = self.macros.generated.get(&key) {
            return Ok(file);
        }
        // Its bookkeeping outweighs a short text.
        self.count_input(2 * key.1.len() + 256)?;
        let file: FileId = self.sources.add_generated(origin, key.1.clone());
        self.macros.generated.insert(key, file);
        Ok(file)
    }

    fn give_frame_a_scope(&mut self, stop_at: Option<u32>) {
        let caller: ScopeId = self.symbols.scope;
        self.symbols.enter(ScopeKind::Unnamed);
        if let Some(frame) = self.flow.frames.last_mut() {
            frame.caller_scope = Some(caller);
            frame.stop_at = stop_at;
        }
    }
}
