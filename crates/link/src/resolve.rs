//! Joins imports to exports, and evaluates expressions.

use std::collections::hash_map::Entry;

use rasterline_object::{ArithmeticError, Expression, Import, ImportId, Object, Symbol};
use rasterline_source::{Diagnostic, Site, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inputs::{Inputs, ObjectId};
use crate::placement::Placement;

/// Looking for a likely name reads every symbol, so only the first few undefined names get one.
const MOST_SUGGESTIONS: usize = 20;

rasterline_source::id! {
    /// An export, or a symbol that the linker defines.
    GlobalId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Waiting,
    InProgress,
    Known(i64),
    Failed,
}

struct Global<'a> {
    name: &'a str,
    /// `None` for the linker's own.
    definition: Option<(ObjectId, &'a Symbol)>,
    state: State,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug)]
enum Failure {
    Undefined(ImportId),
    Arithmetic(ArithmeticError),
    /// It rests on something that already has its error.
    Reported,
}

/// The value of every global name.
pub(crate) struct Values<'a> {
    inputs: &'a Inputs<'a>,
    placement: &'a Placement,
    globals: Vec<Global<'a>>,
    by_name: FxHashMap<&'a str, GlobalId>,
    /// By object and import.
    bindings: Vec<Vec<Option<GlobalId>>>,
    reported_undefined: FxHashSet<&'a str>,
}

impl<'a> Values<'a> {
    pub(crate) fn resolve(
        inputs: &'a Inputs<'a>,
        placement: &'a Placement,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Values<'a> {
        let mut values = Values {
            inputs,
            placement,
            globals: Vec::new(),
            by_name: FxHashMap::default(),
            bindings: Vec::new(),
            reported_undefined: FxHashSet::default(),
        };
        for (id, object) in inputs.objects() {
            for symbol in object.symbols.iter().filter(|symbol| symbol.exported) {
                let export = Global { name: &symbol.name, definition: Some((id, symbol)), state: State::Waiting };
                if let Some(first) = values.define(export) {
                    diagnostics.push(duplicate(inputs, first, (id, symbol)));
                }
            }
        }
        for symbol in &placement.symbols {
            let state: State = symbol.value.map_or(State::Failed, State::Known);
            values.define(Global { name: &symbol.name, definition: None, state });
        }
        let bind = |import: &Import| values.by_name.get(import.name.as_str()).copied();
        values.bindings = inputs.objects().map(|(_, object)| object.imports.iter().map(bind).collect()).collect();
        for index in 0..values.globals.len() {
            values.settle(GlobalId::new(index), diagnostics);
        }
        values
    }

    /// Adds a name, unless it is taken; then it gives the export that has it.
    fn define(&mut self, global: Global<'a>) -> Option<(ObjectId, &'a Symbol)> {
        match self.by_name.entry(global.name) {
            Entry::Occupied(taken) => self.globals[taken.get().index()].definition,
            Entry::Vacant(free) => {
                free.insert(GlobalId::new(self.globals.len()));
                self.globals.push(global);
                None
            }
        }
    }

    /// Evaluates an export after those that it imports. It keeps its own stack, as the chain may be of any length.
    fn settle(&mut self, root: GlobalId, diagnostics: &mut Vec<Diagnostic>) {
        let mut pending: Vec<GlobalId> = vec![root];
        while let Some(&id) = pending.last() {
            let Global { definition: Some((object, symbol)), state, .. } = self.globals[id.index()] else { return };
            match state {
                State::Waiting => {
                    self.globals[id.index()].state = State::InProgress;
                    let mut is_circular: bool = false;
                    for_each_import(&symbol.value, &mut |import| {
                        let Some(needed) = self.bindings[object.index()][import.index()] else { return };
                        match self.globals[needed.index()].state {
                            State::Waiting => pending.push(needed),
                            State::InProgress => is_circular = true,
                            State::Known(_) | State::Failed => {}
                        }
                    });
                    if is_circular {
                        let error = Diagnostic::error(format!("`{}` is defined in terms of itself", symbol.name));
                        diagnostics.push(self.locate(error, object, symbol.site));
                        self.globals[id.index()].state = State::Failed;
                    }
                }
                State::InProgress => {
                    let value: Option<i64> = self.evaluate(object, &symbol.value, symbol.site, diagnostics);
                    self.globals[id.index()].state = value.map_or(State::Failed, State::Known);
                }
                State::Known(_) | State::Failed => drop(pending.pop()),
            }
        }
    }

    /// The value of an expression of `object`. If it has none, the cause has been reported.
    pub(crate) fn evaluate(
        &mut self,
        object: ObjectId,
        expression: &Expression,
        site: Option<Site>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<i64> {
        match self.compute(object, expression) {
            Ok(value) => return Some(value),
            Err(Failure::Reported) => {}
            Err(Failure::Arithmetic(error)) => {
                diagnostics.push(self.locate(Diagnostic::error(error.to_string()), object, site));
            }
            Err(Failure::Undefined(import)) => {
                let import: &'a Import = &self.inputs.object(object).imports[import.index()];
                if self.reported_undefined.insert(&import.name) {
                    diagnostics.push(self.locate(self.undefined(&import.name), object, site.or(import.site)));
                }
            }
        }
        None
    }

    /// The value of an expression on which the program's bytes do not depend.
    pub(crate) fn evaluate_quietly(&self, object: ObjectId, expression: &Expression) -> Option<i64> {
        self.compute(object, expression).ok()
    }

    /// The value of a name that the layout uses.
    pub(crate) fn lookup(&self, name: &str, site: Option<Site>, diagnostics: &mut Vec<Diagnostic>) -> Option<i64> {
        let Some(&id) = self.by_name.get(name) else {
            diagnostics.push(self.undefined(name).maybe_at(site));
            return None;
        };
        self.value_of(id).ok()
    }

    fn value_of(&self, id: GlobalId) -> Result<i64, Failure> {
        match self.globals[id.index()].state {
            State::Known(value) => Ok(value),
            _ => Err(Failure::Reported),
        }
    }

    fn compute(&self, object: ObjectId, expression: &Expression) -> Result<i64, Failure> {
        let plus =
            |base: i64, addend: i64| base.checked_add(addend).ok_or(Failure::Arithmetic(ArithmeticError::Overflow));
        match expression {
            Expression::Constant(value) => Ok(*value),
            Expression::Section(section, addend) => plus(
                self.placement.spot(self.inputs.key(object, *section)).ok_or(Failure::Reported)?.run.into(),
                *addend,
            ),
            Expression::Import(import, addend) => {
                let id: GlobalId = self.bindings[object.index()][import.index()].ok_or(Failure::Undefined(*import))?;
                plus(self.value_of(id)?, *addend)
            }
            Expression::Unary(operator, operand) => Ok(operator.apply(self.compute(object, operand)?)),
            Expression::Binary(operator, left, right) => {
                operator.apply(self.compute(object, left)?, self.compute(object, right)?).map_err(Failure::Arithmetic)
            }
            Expression::Chain(first, links) => {
                links.iter().try_fold(self.compute(object, first)?, |left, (operator, right)| {
                    operator.apply(left, self.compute(object, right)?).map_err(Failure::Arithmetic)
                })
            }
        }
    }

    /// Gives a diagnostic its place or, failing that, its object's name.
    pub(crate) fn locate(&self, diagnostic: Diagnostic, object: ObjectId, site: Option<Site>) -> Diagnostic {
        match site {
            Some(site) => diagnostic.at(site),
            None => diagnostic.note(format!("in {}", self.inputs.object(object).name)),
        }
    }

    /// A note for each import in `expression`, with its value and its source.
    pub(crate) fn explain_imports(&self, object: ObjectId, expression: &Expression, diagnostic: &mut Diagnostic) {
        for_each_import(expression, &mut |import| {
            let Some(id) = self.bindings[object.index()][import.index()] else { return };
            let global: &Global<'_> = &self.globals[id.index()];
            if let State::Known(value @ 0..) = global.state {
                let source: &str = global.definition.map_or("the linker", |(owner, _)| &self.inputs.object(owner).name);
                diagnostic.notes.push(format!("`{}` is ${value:04x}, from {source}", global.name));
            }
        });
    }

    fn undefined(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("undefined symbol `{name}`: nothing exports it"));
        if self.reported_undefined.len() > MOST_SUGGESTIONS {
            return error;
        }
        let keeps_it = |object: &Object| object.symbols.iter().any(|symbol| symbol.name == name);
        match self.inputs.objects().find(|(_, object)| keeps_it(object)) {
            Some((_, object)) => error.help(format!("{} defines it; add `.export {name}` there", object.name)),
            None => error.suggest(closest(name, self.globals.iter().map(|global| global.name))),
        }
    }
}

fn for_each_import(expression: &Expression, visit: &mut impl FnMut(ImportId)) {
    match expression {
        Expression::Constant(_) | Expression::Section(..) => {}
        Expression::Import(import, _) => visit(*import),
        Expression::Unary(_, operand) => for_each_import(operand, visit),
        Expression::Binary(_, left, right) => {
            for_each_import(left, visit);
            for_each_import(right, visit);
        }
        Expression::Chain(first, links) => {
            for_each_import(first, visit);
            links.iter().for_each(|(_, right)| for_each_import(right, visit));
        }
    }
}

fn duplicate(inputs: &Inputs<'_>, first: (ObjectId, &Symbol), second: (ObjectId, &Symbol)) -> Diagnostic {
    let error = Diagnostic::error(format!("duplicate symbol `{}`", first.1.name))
        .maybe_at(second.1.site)
        .note(format!("both {} and {} export it", inputs.object(first.0).name, inputs.object(second.0).name));
    match first.1.site.filter(|&site| Some(site) != second.1.site) {
        Some(site) => error.also(site, "first defined here"),
        None => error,
    }
}
