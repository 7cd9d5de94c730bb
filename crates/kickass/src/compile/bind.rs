//! Gives every use of a name its meaning. This happens before anything runs, so a name in a branch that is never taken
//! must exist too, and a declaration hides an outer one for the whole of its block.

use rasterline_asm::{Fallible, Value as Given};
use rasterline_isa::{Cpu, Mnemonic};
use rasterline_source::{Diagnostic, Name, Span, closest};

use super::cursor::Written;
use super::declare::{Body, Callable, CallableKind};
use super::{Compiler, Context};
use crate::opcodes::Operation;
use crate::program::{CodeIndex, LabelRef, Meaning, Op, ROOT, ScopeId, Symbol};
use crate::values::{self, BuiltIn, Collection, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Read,
    Write,
    /// So many multi-labels on, or back if negative.
    Neighbour(i32),
    /// With this many arguments.
    Call(CallableKind, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) written: Written,
    pub(super) purpose: Purpose,
    /// The gap in the code.
    pub(super) at: CodeIndex,
    context: Context,
}

/// The step that fills a gap, and where the name is declared unless it is built in.
type Bound = (Op, Option<Span>);

impl Compiler<'_, '_> {
    /// Leaves a gap for a use of a name, which is blamed on `span`.
    pub(super) fn refer(&mut self, written: Written, purpose: Purpose, span: Span) {
        let at: CodeIndex = self.emit(Op::Stop, span);
        self.references.push(Reference { written, purpose, at, context: self.context });
    }

    pub(super) fn bind(&mut self) {
        let mut mentions = Vec::<(Span, Option<Span>)>::new();
        for reference in std::mem::take(&mut self.references) {
            let bound: Fallible<Bound> = match reference.purpose {
                Purpose::Read | Purpose::Write => self.bind_symbol(reference),
                Purpose::Neighbour(steps) => self.bind_neighbour(reference, steps),
                Purpose::Call(kind, count) => self.bind_call(reference, kind, count),
            };
            if self.world.index.is_some() {
                mentions.push((reference.written.span, bound.as_ref().ok().and_then(|(_, declared)| *declared)));
            }
            match bound {
                Ok((op, _)) => self.fill_gap(reference.at as usize, op),
                Err(error) if reference.context.is_guarded => {
                    self.program.code[reference.at as usize] = Op::Fail(self.program.failures.len() as u32);
                    self.program.failures.push(*error);
                }
                Err(_) if self.world.has_lost_text => {}
                Err(error) => self.world.report(*error, reference.written.span),
            }
        }
        self.make_index(&mentions);
    }

    /// The label before a macro's call has that macro's labels as its fields.
    fn fill_gap(&mut self, at: usize, op: Op) {
        self.program.code[at] = op;
        if let Op::Invoke { routine, .. } = op
            && let [.., Op::Own { label, .. }] = self.program.code[..at]
            && let Some(&Op::Enter(scope)) =
                self.program.code.get(self.program.routines[routine.index()].entry as usize)
        {
            self.declaration(label).block = Some(scope);
        }
    }

    fn scopes_of(&self, reference: Reference) -> impl Iterator<Item = ScopeId> {
        self.program.outwards(if reference.written.is_in_root { ROOT } else { reference.context.scope })
    }

    /// Looking for a likely name takes time, so it is done only for an error that will be shown.
    fn suggests(&self, reference: Reference) -> bool {
        !self.world.reports.is_full() && !self.world.has_lost_text && !reference.context.is_guarded
    }

    fn bind_symbol(&mut self, reference: Reference) -> Fallible<Bound> {
        let name: Name = reference.written.name;
        let found =
            self.scopes_of(reference).find_map(|scope| Some((scope, *self.program.symbols.get(&(scope, name))?)));
        let Some((scope, Symbol { meaning, span, usable_from })) = found else {
            return Ok((self.bind_built_in(reference)?, None));
        };
        let is_early: bool =
            reference.at < usable_from && self.program.scope(scope).routine == reference.context.routine;
        let op: Op = match (meaning, reference.purpose) {
            (Meaning::Variable(_) | Meaning::Constant(_), _) if is_early => {
                let error = Diagnostic::error(format!("`{}` is used before it is defined", self.world.spelling(name)));
                return Err(error
                    .also(span, "it is defined here")
                    .help("only a label can be used above its definition")
                    .into());
            }
            (Meaning::Variable(slot) | Meaning::Parameter(slot), Purpose::Write) => Op::Assign(slot),
            (_, Purpose::Write) => {
                let error = Diagnostic::error(format!(
                    "`{}` is not a variable, so it cannot change",
                    self.world.spelling(name)
                ));
                return Err(error.also(span, "it is defined here").into());
            }
            (Meaning::Variable(slot) | Meaning::Parameter(slot) | Meaning::Constant(slot), _) => Op::Load(slot),
            (Meaning::Label(label), _) => Op::Label(label),
            (Meaning::Namespace(scope), _) => Op::Namespace(scope),
        };
        Ok((op, Some(span)))
    }

    fn bind_built_in(&mut self, reference: Reference) -> Fallible<Op> {
        let name: &str = self.world.spelling(reference.written.name);
        let given = self.world.options.definitions.iter().map(|(name, value)| (name, value_of(value)));
        let value: Option<Value> = match name {
            "cmdLineVars" => {
                let texts = self.world.settings.variables.iter().cloned();
                Some(Collection::locked_table(
                    given.map(|(name, value)| (name.clone(), value.plain_text())).chain(texts),
                ))
            }
            _ => {
                given.rev().find(|(other, _)| *other == name).map(|(_, value)| value).or_else(|| values::constant(name))
            }
        };
        match value {
            Some(_) if reference.purpose == Purpose::Write => fail!("`{name}` is built in, so it cannot change"),
            Some(Value::Number(number)) => Ok(Op::Number(number)),
            Some(value) => Ok(self.constant(value)),
            None if !self.suggests(reference) => fail!("`{name}` is not defined"),
            None => {
                let scopes: Vec<ScopeId> = self.scopes_of(reference).collect();
                let in_reach = self.program.symbols.keys().filter(|(scope, _)| scopes.contains(scope));
                let likely: Option<&str> = closest(name, in_reach.map(|&(_, other)| self.world.spelling(other)));
                Err(Diagnostic::error(format!("`{name}` is not defined")).suggest(likely).into())
            }
        }
    }

    /// The count goes on in the scope around when one has too few.
    fn bind_neighbour(&self, reference: Reference, steps: i32) -> Fallible<Bound> {
        let mut skipped = steps.unsigned_abs() as usize - 1;
        for scope in self.scopes_of(reference) {
            let Some(labels) = self.neighbours.get(&(scope, reference.written.name)) else { continue };
            let (before, after) = labels.split_at(labels.partition_point(|&(at, _)| at <= reference.at));
            let found: Option<&(CodeIndex, LabelRef)> =
                if steps > 0 { after.get(skipped) } else { before.iter().nth_back(skipped) };
            match found {
                Some(&(_, label)) => return Ok((Op::Label(label), Some(self.program.label(label).span))),
                None => skipped -= if steps > 0 { after.len() } else { before.len() },
            }
        }
        let (name, side): (&str, &str) =
            (self.world.spelling(reference.written.name), if steps > 0 { "below" } else { "above" });
        match steps.unsigned_abs() {
            1 => fail!("there is no `!{name}:` {side} this"),
            count => fail!("there are fewer than {count} labels `!{name}:` {side} this"),
        }
    }

    fn bind_call(&mut self, reference: Reference, kind: CallableKind, count: u32) -> Fallible<Bound> {
        let name: Name = reference.written.name;
        let Some(known) = self.scopes_of(reference).find_map(|scope| self.callables.get(&(scope, kind, name))) else {
            return Ok((self.bind_built_in_call(reference, kind, count)?, None));
        };
        let fits = |callable: &&Callable| match callable.body {
            Body::Struct(_) if count == 0 => true,
            _ => count == callable.parameters || kind == CallableKind::Pseudocommand && count < callable.parameters,
        };
        let Some(callable) = known.iter().find(fits) else {
            let counts: Vec<String> = known.iter().map(|callable| callable.parameters.to_string()).collect();
            let noun: &str = if counts == ["1"] { "argument" } else { "arguments" };
            let message: String =
                format!("`{}` takes {} {noun}, not {count}", self.world.spelling(name), counts.join(" or "));
            return Err(Diagnostic::error(message).also(known[0].span, "it is defined here").into());
        };
        let op: Op = match callable.body {
            Body::Struct(layout) => Op::Construct { layout, count },
            Body::Routine(routine) if kind == CallableKind::Function => Op::Call(routine),
            Body::Routine(routine) => Op::Invoke { routine, count },
        };
        Ok((op, Some(callable.span)))
    }

    fn bind_built_in_call(&mut self, reference: Reference, kind: CallableKind, count: u32) -> Fallible<Op> {
        let name: &str = self.world.spelling(reference.written.name);
        match (kind, name) {
            (CallableKind::Macro, "BasicUpstart" | "BasicUpstart2") if count != 1 => {
                fail!("`{name}` takes 1 argument, not {count}")
            }
            (CallableKind::Macro, "BasicUpstart" | "BasicUpstart2") => {
                return Ok(Op::Invoke { routine: self.upstart(name == "BasicUpstart2"), count });
            }
            (CallableKind::Function, "getNamespace") if count == 0 => {
                let mut names: Vec<&str> = self
                    .program
                    .outwards(reference.context.scope)
                    .filter_map(|scope| Some(self.world.spelling(self.program.scope(scope).name?)))
                    .collect();
                names.reverse();
                return Ok(self.constant(Value::text(if names.is_empty() {
                    "<RootNS>".to_owned()
                } else {
                    names.join(".")
                })));
            }
            (CallableKind::Function, _) => {
                if let Some((function, counts)) = BuiltIn::named(name) {
                    if !counts.contains(&count) {
                        fail!("`{name}` cannot take {count} {}", if count == 1 { "argument" } else { "arguments" });
                    }
                    return Ok(Op::BuiltIn { function, count });
                }
            }
            _ => {}
        }
        Err(self.unknown_callable(reference, kind).into())
    }

    fn unknown_callable(&self, reference: Reference, kind: CallableKind) -> Diagnostic {
        let name: &str = self.world.spelling(reference.written.name);
        let what: &str = if kind == CallableKind::Pseudocommand { "instruction or pseudocommand" } else { kind.name() };
        let error = Diagnostic::error(format!("there is no {what} `{name}`"));
        if !self.suggests(reference) {
            return error;
        }
        let is_on =
            |cpu: Cpu, name: &str| kind != CallableKind::Function && Operation::named(name.as_bytes(), cpu).is_some();
        let namesake =
            self.callables.keys().filter(|key| key.2 == reference.written.name).min_by_key(|key| (key.0, key.1 as u8));
        match namesake {
            Some(&(_, other, _)) if other == kind => {
                error.help("it is in another namespace, which it leaves only if it is defined with `@`")
            }
            Some(&(_, other, _)) => error.help(format!("`{name}` is a {}", other.name())),
            None if kind == CallableKind::Macro && is_on(Cpu::Nmos6510, name) => {
                error.help("an instruction needs a space before its bracket")
            }
            None if is_on(Cpu::Nmos6510, name) => error.help("it is undocumented, and needs `.cpu _6502`"),
            None if is_on(Cpu::Wdc65c02, name) => error.help("it needs `.cpu _65c02`"),
            None if is_on(Cpu::Nmos6510, &name.to_lowercase()) => error.help("mnemonics are written in lower case"),
            None => {
                let defined = self.callables.keys().filter(|key| key.1 == kind).map(|key| self.world.spelling(key.2));
                let mnemonics =
                    Mnemonic::ALL.iter().map(|mnemonic| mnemonic.name()).filter(|name| is_on(Cpu::Nmos6502, name));
                error.suggest(closest(name, defined.chain(mnemonics)))
            }
        }
    }
}

/// The value of a symbol that is defined from outside the source.
fn value_of(given: &Given) -> Value {
    match given {
        Given::Text(text) => Value::text(String::from_utf8_lossy(text)),
        number => Value::Number(number.as_real().unwrap_or_default()),
    }
}
