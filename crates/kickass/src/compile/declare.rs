//! Scopes, and what is declared in them.

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, Name, Span};

use super::Compiler;
use super::cursor::Written;
use crate::program::{
    CodeIndex, LabelDeclaration, LabelKind, LabelRef, Meaning, Op, ROOT, RoutineId, Scope, ScopeId, Slot, Symbol,
};

/// Each kind has names of its own. A struct is called like a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum CallableKind {
    Function,
    Macro,
    Pseudocommand,
}

impl CallableKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            CallableKind::Function => "function",
            CallableKind::Macro => "macro",
            CallableKind::Pseudocommand => "pseudocommand",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Body {
    Routine(RoutineId),
    /// A place among the program's layouts.
    Struct(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Callable {
    pub(super) body: Body,
    pub(super) parameters: u32,
    pub(super) span: Span,
}

impl Compiler<'_, '_> {
    /// Makes a scope inside the current one.
    pub(super) fn add_scope(&mut self, span: Span) -> ScopeId {
        let (parent, routine) = (Some(self.context.scope), self.context.routine);
        self.program.scopes.push(Scope {
            parent,
            name: None,
            is_namespace: false,
            routine,
            slot: None,
            labels: Vec::new(),
            span,
        });
        ScopeId::new(self.program.scopes.len() - 1)
    }

    pub(super) fn add_namespace(&mut self, parent: Option<ScopeId>, name: Option<Name>, span: Span) -> ScopeId {
        let slot = Some(self.add_slot(None));
        self.program.scopes.push(Scope {
            parent,
            name,
            is_namespace: true,
            routine: None,
            slot,
            labels: Vec::new(),
            span,
        });
        ScopeId::new(self.program.scopes.len() - 1)
    }

    /// Compiles `inner` in a new scope, which cannot hold labels.
    pub(super) fn in_scope(&mut self, inner: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        let scope: ScopeId = self.add_scope(self.span());
        let outer: ScopeId = std::mem::replace(&mut self.context.scope, scope);
        let outcome: Fallible = inner(self);
        self.context.scope = outer;
        self.program.scopes[scope.index()].span.end = self.previous.end.max(self.program.scope(scope).span.start);
        outcome
    }

    /// Compiles `inner` in a new scope, whose labels are the fields of `owner`.
    pub(super) fn in_block(
        &mut self,
        owner: Option<LabelRef>,
        is_array: bool,
        inner: impl FnOnce(&mut Self) -> Fallible,
    ) -> Fallible {
        if self.context.is_script {
            return self.in_scope(inner);
        }
        self.own(owner, is_array);
        self.in_scope(|compiler| {
            compiler.emit(Op::Enter(compiler.context.scope), compiler.span());
            inner(compiler)?;
            compiler.emit(Op::Leave, compiler.previous);
            Ok(())
        })
    }

    pub(super) fn own(&mut self, owner: Option<LabelRef>, is_array: bool) {
        if let Some(label) = owner {
            let declaration: &mut LabelDeclaration = self.declaration(label);
            (declaration.has_fields, declaration.has_rounds) = (true, is_array);
            self.emit(Op::Own { label, is_array }, self.previous);
        }
    }

    pub(super) fn declaration(&mut self, label: LabelRef) -> &mut LabelDeclaration {
        &mut self.program.scopes[label.scope.index()].labels[label.index as usize]
    }

    fn add_slot(&mut self, routine: Option<RoutineId>) -> Slot {
        let (count, slot): (&mut u32, fn(u32) -> Slot) = match routine.map(|id| &mut self.program.routines[id.index()])
        {
            None => (&mut self.program.global_slots, Slot::Global),
            Some(routine) if routine.is_function => (&mut routine.slots, Slot::Function),
            Some(routine) => (&mut routine.slots, Slot::Macro),
        };
        *count += 1;
        slot(*count - 1)
    }

    pub(super) fn home_of(&self, written: Written) -> ScopeId {
        if written.is_in_root { ROOT } else { self.context.scope }
    }

    fn report_twice(&mut self, written: Written, first: Span) {
        let error = Diagnostic::error(format!("`{}` is already defined", self.world.spelling(written.name)));
        let error: Diagnostic = match first == written.span {
            true => error.help("this file is imported twice; `#importonce` at its top prevents that"),
            false => error.also(first, "the first definition"),
        };
        self.world.report(error, written.span);
    }

    pub(super) fn declare(&mut self, scope: ScopeId, written: Written, meaning: Meaning) {
        let is_in_own_routine: bool = self.program.scope(scope).routine == self.context.routine;
        let symbol =
            Symbol { meaning, span: written.span, usable_from: if is_in_own_routine { self.here() } else { 0 } };
        if let Some(first) = self.program.symbols.insert((scope, written.name), symbol) {
            self.report_twice(written, first.span);
        }
    }

    /// Declares a variable, a constant or a parameter.
    pub(super) fn declare_slot(&mut self, written: Written, meaning: fn(Slot) -> Meaning) -> Slot {
        let scope: ScopeId = self.home_of(written);
        let slot: Slot = self.add_slot(self.program.scope(scope).routine);
        self.declare(scope, written, meaning(slot));
        slot
    }

    /// Declares a name, and gives it the value on the stack.
    pub(super) fn initialise(&mut self, written: Written, is_variable: bool) -> Slot {
        let slot: Slot = self.declare_slot(written, if is_variable { Meaning::Variable } else { Meaning::Constant });
        if let (Slot::Global(index), true) = (slot, is_variable) {
            self.program.global_variables.insert(index);
        }
        self.emit(Op::Initialise { slot, is_variable }, written.span);
        slot
    }

    pub(super) fn declare_label(&mut self, scope: ScopeId, written: Written, kind: LabelKind) -> LabelRef {
        if self.program.scope(scope).slot.is_none() {
            self.program.scopes[scope.index()].slot = Some(self.add_slot(self.program.scope(scope).routine));
        }
        let labels: &mut Vec<LabelDeclaration> = &mut self.program.scopes[scope.index()].labels;
        let label = LabelRef { scope, index: labels.len() as u32 };
        let Written { name, span, .. } = written;
        labels.push(LabelDeclaration {
            name,
            kind,
            span,
            is_zero_page: self.context.is_zero_page,
            has_fields: false,
            has_rounds: false,
            block: None,
        });
        let here: CodeIndex = self.here();
        match kind {
            LabelKind::Multiple => self.neighbours.entry((scope, name)).or_default().push((here, label)),
            LabelKind::UpstartEnd { .. } => {}
            _ => self.declare(scope, written, Meaning::Label(label)),
        }
        label
    }

    /// The namespace that is current, or around the current scope.
    pub(super) fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.program.outwards(scope).find(|&outer| self.program.scope(outer).is_namespace).unwrap_or(ROOT)
    }

    pub(super) fn declare_callable(&mut self, kind: CallableKind, written: Written, body: Body, parameters: u32) {
        let namespace: ScopeId = self.namespace_around(self.home_of(written));
        let known: &mut Vec<Callable> = self.callables.entry((namespace, kind, written.name)).or_default();
        match known.iter().find(|other| kind != CallableKind::Function || other.parameters == parameters).copied() {
            Some(first) => self.report_twice(written, first.span),
            None => known.push(Callable { body, parameters, span: written.span }),
        }
    }
}
