//! Calling macros, structures and functions. Each runs a copy of its body, whose last line may give a value.

use std::cell::OnceCell;
use std::rc::Rc;

use rasterline_asm::syntax::{ExprId, Parser};
use rasterline_asm::{Assembler, Binding, Fallible, ScopeId, Value};
use rasterline_source::{Diagnostic, ExpansionKind, FileId, Origin, Span};

use super::arguments::{Arguments, texts};
use super::builtins::{self, check_count};
use super::memory::{Aggregate, Detour, Measuring, identify, measured, slot_of};
use super::names::{Label, Slot, enter, enter_from, scope_of, scope_of_call, set_parameter, switch_context};
use super::numbers::encode_with;
use super::object::{
    Body, Entity, Function, FunctionCode, Hole, Object, Shared, Template, TemplateKind, byte_string, expected,
    is_unknown, items, object, string,
};
use super::sequences::{broadcast, like, tuple};
use super::state::{Context, Position, needed, now, state};

/// A call that is a statement. Whether its arguments are text or values shows only when it runs.
pub(super) struct Call {
    callee: ExprId,
    texts: Vec<Span>,
    values: OnceCell<Fallible<Arguments>>,
}

impl Call {
    /// The parser stands after the callee.
    pub(super) fn parse(parser: &mut Parser<'_>, callee: ExprId) -> Call {
        Call { callee, texts: texts(parser), values: OnceCell::new() }
    }

    /// With `shares_scope`, a structure without a label puts its members into the current scope.
    pub(super) fn run(&self, assembler: &mut Assembler, label: Option<&Label>, shares_scope: bool) -> Fallible {
        let callee: Value = assembler.evaluate(self.callee);
        match object(&callee) {
            Some(Object::Template(template)) => call_template(assembler, template, &self.texts, label, shares_scope),
            Some(Object::Function(function)) if matches!(function.definition.code, FunctionCode::Statements(_)) => {
                let arguments: Vec<Value> = self.values(assembler)?;
                let slot: Option<Slot> = slot_of(assembler, label);
                enter_function(assembler, function, arguments, assembler.site().span, slot)
            }
            _ => measured(assembler, label, |assembler| match needed(assembler, callee) {
                Some(callee) => expected("a macro to call", &callee).map_err(|error| {
                    let error: Diagnostic = error.at(assembler.span_of(self.callee));
                    Box::new(match label {
                        Some(label) => error.also(label.span, "this is no instruction or macro, so it is a label"),
                        None => error,
                    })
                }),
                None => Ok(()),
            }),
        }
    }

    fn values(&self, assembler: &mut Assembler) -> Fallible<Vec<Value>> {
        let Some(&first) = self.texts.first() else { return Ok(Vec::new()) };
        let parse =
            |parser: &mut Parser<'_>| Arguments::operands(parser).and_then(|all| parser.end_statement().map(|()| all));
        let arguments: &Fallible<Arguments> = self.values.get_or_init(|| assembler.parse_at(first, parse));
        Ok(arguments.as_ref().map_err(Clone::clone)?.values(assembler))
    }
}

/// The body with the arguments put in. A parameter without one stays as it is, and is an error if its line runs.
pub(super) fn expand(assembler: &mut Assembler, body: &Body, texts: &[Span], has_gaps: bool) -> Fallible<FileId> {
    if let Some(file) = body.file.get() {
        return Ok(file);
    }
    if has_gaps && state(assembler).gap.is_none() {
        let file: FileId = assembler.generate(body.span, b"?".to_vec())?;
        state(assembler).gap = Some(assembler.sources().file(file).span(0..1));
    }
    let gap: Option<Span> = state(assembler).gap.filter(|_| has_gaps);
    let argument = |index: usize| {
        let given: Option<Span> = texts.get(index).copied().filter(|text| !text.is_empty());
        given.or(body.defaults.get(index).copied().flatten()).or(gap)
    };
    let unquoted = |text: Span| match assembler.sources().bytes(text) {
        [first @ (b'"' | b'\''), .., last] if first == last => Span { start: text.start + 1, end: text.end - 1 },
        _ => text,
    };
    let replacement = |&(place, hole): &(Span, Hole)| {
        let source: Span = match hole {
            Hole::Argument(index) => argument(index)?,
            Hole::Text(index) => unquoted(argument(index)?),
            Hole::All => match texts {
                [] => gap.unwrap_or(Span { end: place.start, ..place }),
                [first, ..] => first.to(texts[texts.len() - 1]),
            },
        };
        Some(Origin { place, source })
    };
    let replacements: Vec<Origin> = body.holes.iter().filter_map(replacement).collect();
    assembler.spend(replacements.len());
    let file: FileId = assembler.generate_replacing(body.span, &replacements)?;
    body.file.set(body.holes.is_empty().then_some(file));
    Ok(file)
}

/// The label of a call, which gets the body's value if it gives one, and otherwise its address.
struct Receiver {
    measuring: Measuring,
    waiting: Option<Slot>,
}

impl Receiver {
    fn new(assembler: &mut Assembler, slot: Option<Slot>, body: &Body) -> Receiver {
        let measuring = Measuring::at(assembler, slot.as_ref().filter(|_| !body.has_result));
        Receiver { measuring, waiting: slot.filter(|_| body.has_result) }
    }

    fn end(self, assembler: &mut Assembler) {
        self.measuring.end(assembler);
        if let Some(slot) = self.waiting {
            let result: Value = now(assembler).result.take().unwrap_or_default();
            slot.define(assembler, result, Binding::Constant);
        }
    }
}

fn call_template(
    assembler: &mut Assembler,
    template: &Template,
    texts: &[Span],
    label: Option<&Label>,
    shares_scope: bool,
) -> Fallible {
    let is_aggregate: bool = matches!(template.kind, TemplateKind::Struct | TemplateKind::Union);
    let file: FileId = expand(assembler, &template.body, texts, is_aggregate)?;
    let slot: Option<Slot> = slot_of(assembler, label);
    let has_scope: bool = template.kind != TemplateKind::Segment && !(shares_scope && label.is_none());
    let entity: Option<Shared<Entity>> = has_scope.then(|| identify(assembler, slot.as_ref()));
    let receiver = Receiver::new(assembler, slot, &template.body);
    enter_template(assembler, template.kind, file, entity.as_deref(), move |assembler| receiver.end(assembler))
}

/// Runs `file` in the scope of `entity`, if there is one, and then `at_end`.
pub(super) fn enter_template(
    assembler: &mut Assembler,
    kind: TemplateKind,
    file: FileId,
    entity: Option<&Entity>,
    at_end: impl FnOnce(&mut Assembler) + 'static,
) -> Fallible {
    assembler.enter_file(ExpansionKind::Macro, file)?;
    let scope: Option<ScopeId> = entity.map(|entity| scope_of(assembler, entity));
    let outer: Option<Context> = scope.map(|scope| enter(assembler, scope));
    let is_aggregate: bool = matches!(kind, TemplateKind::Struct | TemplateKind::Union);
    let aggregate: Option<Aggregate> =
        is_aggregate.then(|| Aggregate::begin(assembler, kind == TemplateKind::Union, true));
    assembler.at_end_of_frame(move |assembler| {
        if let Some(aggregate) = aggregate {
            aggregate.end(assembler);
        }
        outer.map(|outer| switch_context(assembler, outer));
        at_end(assembler);
        Ok(())
    })
}

/// Enters a new scope inside those that the function's definition saw, and sets the parameters there.
fn bind(assembler: &mut Assembler, function: &Function, mut arguments: Vec<Value>, call: Span) -> Fallible<Context> {
    let (parameters, takes_rest) = (&function.definition.parameters, function.definition.takes_rest);
    let named: usize = parameters.len() - usize::from(takes_rest);
    let least: usize =
        function.presets[..named].iter().rposition(|[_, default]| default.is_none()).map_or(0, |last| last + 1);
    check_count(arguments.len(), least, if takes_rest { usize::MAX } else { named })?;
    let lacking: &[[Option<Value>; 2]] = function.presets.get(arguments.len()..named).unwrap_or_default();
    lacking.iter().for_each(|[_, default]| arguments.extend(default.clone()));
    if takes_rest {
        let rest: Vec<Value> = arguments.split_off(named);
        arguments.push(tuple(assembler, rest)?);
    }
    for (argument, [conversion, _]) in arguments.iter_mut().zip(&function.presets) {
        if let Some(conversion) = conversion {
            *argument = call_value(assembler, conversion, vec![argument.clone()], call)?;
        }
    }
    // The end of a call tells it from the calls that it begins with, as in `f(1)(2)`.
    let scope: ScopeId = scope_of_call(assembler, call.end);
    let outer: Context = enter_from(assembler, Rc::clone(&function.path), scope);
    for (&(name, span), value) in parameters.iter().zip(arguments) {
        set_parameter(assembler, name, value, span).unwrap_or_else(|error| assembler.report(*error));
    }
    Ok(outer)
}

fn enter_function(
    assembler: &mut Assembler,
    function: &Function,
    arguments: Vec<Value>,
    call: Span,
    slot: Option<Slot>,
) -> Fallible {
    let FunctionCode::Statements(body) = &function.definition.code else { return Ok(()) };
    let file: FileId = expand(assembler, body, &[], false)?;
    let outer: Context = bind(assembler, function, arguments, call)?;
    let receiver = Receiver::new(assembler, slot, body);
    assembler.enter_file(ExpansionKind::Macro, file)?;
    assembler.at_end_of_frame(move |assembler| {
        switch_context(assembler, outer);
        receiver.end(assembler);
        Ok(())
    })
}

/// A call in an expression, written at `span`. The bytes that a function makes there are thrown away.
pub(super) fn call_value(
    assembler: &mut Assembler,
    callee: &Value,
    arguments: Vec<Value>,
    span: Span,
) -> Fallible<Value> {
    match object(callee) {
        Some(Object::Builtin(name) | Object::Type(name)) => match &arguments[..] {
            [only] => builtins::call(assembler, name, &[only], span),
            all => builtins::call(assembler, name, &Vec::from_iter(all), span),
        },
        Some(Object::Encoding(table)) => {
            check_count(arguments.len(), 1, 1)?;
            broadcast(assembler, &[&arguments[0]], &|assembler, text| match string(text[0]) {
                Some(text) => encode_with(assembler, table, text).map(byte_string),
                None => expected("a string", text[0]),
            })
        }
        Some(Object::Function(function)) => call_function(assembler, function, arguments, span),
        _ => match items(callee) {
            Some(all) => {
                assembler.spend(all.len() * arguments.len());
                let results = all.iter().map(|callee| call_value(assembler, callee, arguments.clone(), span));
                let results: Vec<Value> = results.collect::<Fallible<_>>()?;
                like(assembler, callee, results)
            }
            None if is_unknown(callee) => Ok(Value::Unknown),
            None => expected("a function", callee),
        },
    }
}

fn call_function(assembler: &mut Assembler, function: &Function, arguments: Vec<Value>, span: Span) -> Fallible<Value> {
    if let FunctionCode::Expression(expression, _) = function.definition.code {
        assembler.allow_call()?;
        assembler.spend(8);
        // Without its arguments, a function that calls itself could not tell when to stop.
        if arguments.iter().any(is_unknown) {
            return Ok(Value::Unknown);
        }
        let outer: Context = bind(assembler, function, arguments, span)?;
        let result: Value = assembler.evaluate(expression);
        switch_context(assembler, outer);
        return Ok(result);
    }
    let discarding: Position = now(assembler).at.discarding();
    let detour = Detour::begin(assembler, discarding);
    let ran = assembler.run_function(|assembler| enter_function(assembler, function, arguments, span, None));
    detour.end(assembler);
    ran?;
    Ok(now(assembler).result.take().unwrap_or_default())
}
