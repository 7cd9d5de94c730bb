//! Finding the checks that cannot fail, before anything runs.
//!
//! Each test is walked once, with an [`Estimate`] in place of each value, and into every `fn` and `proc` that it uses.
//! A variable of a loop or a sweep stands for all its values at once, so `expect cpu.a >= n` is sound even if `n` starts
//! at 0. A slip becomes a [`Doubt`] that travels with the value, and is a warning once that value decides something.

mod estimate;
mod expression;
mod place;
mod verdict;

use std::cell::OnceCell;

use rasterline_object::Address;
use rasterline_rig::{Check, Programs};
use rasterline_source::{Diagnostic, SourceMap, Span};
use rustc_hash::FxHashSet;

use crate::syntax::{
    Binding, Body, Expression, ExpressionKind, File, RunEnd, Slot, Statement, StatementKind, Variable,
};
use estimate::{Bounds, Estimate, Pointer, Shape, Spelling};

/// How far the walk of one test follows definitions: their depth, and the expressions and statements in all.
const MAX_DEPTH: usize = 8;
const FUEL: usize = 5000;

#[derive(Clone, Debug)]
struct Doubt {
    check: Check,
    message: String,
    help: Option<String>,
    span: Span,
    /// The label, the reading or the number that is to blame.
    origin: Span,
    /// For a comparison with a bound: what it compares, and its constant result.
    idle_bound: Option<(Span, bool)>,
}

struct Walker<'file> {
    file: &'file File,
    programs: &'file Programs,
    sources: &'file SourceMap,
    operands: OnceCell<FxHashSet<Address>>,
    globals: Vec<Estimate>,
    locals: Vec<Estimate>,
    /// Which of the locals are assigned to, so that nothing is known of them.
    reassigned: &'file [bool],
    /// The uses of definitions that are being followed, outermost first.
    uses: Vec<Span>,
    fuel: usize,
    /// Whether the test or `setup` has run anything or stored anywhere so far.
    has_acted: bool,
    /// Whether either has stored to the processor port, so that I/O may be banked out.
    has_banked: bool,
    /// Whether a condition has been met so far, which may keep some of a variable's values from a check.
    has_chosen: bool,
    allowed: Vec<Check>,
    /// Each warning, with the verdict whose soundness in some other use would excuse it.
    found: Vec<(Option<Span>, Diagnostic)>,
    sound_verdicts: FxHashSet<Span>,
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The warnings about a checked file. `assigned_globals` are the file's variables that some statement changes.
pub(super) fn find(
    file: &File,
    assigned_globals: &[Slot],
    programs: &Programs,
    sources: &SourceMap,
) -> Vec<Diagnostic> {
    let mut walker = Walker {
        file,
        programs,
        sources,
        operands: OnceCell::new(),
        globals: vec![Estimate::unknown(); file.preamble.reassigned.len()],
        locals: Vec::new(),
        reassigned: &[],
        uses: Vec::new(),
        fuel: 0,
        has_acted: false,
        has_banked: false,
        has_chosen: false,
        allowed: Vec::new(),
        found: Vec::new(),
        sound_verdicts: FxHashSet::default(),
    };
    walker.enter(&file.preamble.reassigned);
    for statement in &file.preamble.statements {
        match &statement.kind {
            StatementKind::Let { name, slot, value } => {
                let value: Estimate = walker.named(name.span, value);
                walker.globals[*slot] = if assigned_globals.contains(slot) { forget(value) } else { value };
            }
            _ => walker.statement(statement),
        }
    }
    for setup in &file.setups {
        walker.enter(&setup.reassigned);
        walker.block(&setup.statements);
    }
    let (has_acted, has_banked, allowed): (bool, bool, usize) =
        (walker.has_acted, walker.has_banked, walker.allowed.len());
    for test in &file.tests {
        (walker.has_acted, walker.has_banked) = (has_acted, has_banked);
        walker.has_chosen = false;
        walker.allowed.truncate(allowed);
        walker.enter(&test.body.reassigned);
        test.sweep.iter().for_each(|binding| walker.bind(binding));
        walker.block(&test.body.statements);
    }
    let is_excused = |verdict: &Option<Span>| verdict.is_some_and(|verdict| walker.sound_verdicts.contains(&verdict));
    walker.found.into_iter().filter(|(verdict, _)| !is_excused(verdict)).map(|(_, warning)| warning).collect()
}

/// What is left of `value` in a variable that may be assigned to at any time.
fn forget(value: Estimate) -> Estimate {
    Estimate { direction_name: value.direction_name, ..Estimate::unknown() }
}

impl<'file> Walker<'file> {
    fn enter(&mut self, reassigned: &'file [bool]) {
        (self.locals, self.reassigned, self.fuel) = (vec![Estimate::unknown(); reassigned.len()], reassigned, FUEL);
    }

    fn set(&mut self, slot: Slot, value: Estimate) {
        self.locals[slot] = if self.reassigned.get(slot) == Some(&true) { forget(value) } else { value };
    }

    /// Follows a use of a definition, unless the walk has gone far enough.
    fn inline<T>(
        &mut self,
        arguments: &'file [Expression],
        reassigned: &'file [bool],
        span: Span,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let values: Vec<Estimate> = arguments.iter().map(|argument| self.estimate(argument)).collect();
        if self.uses.len() == MAX_DEPTH || self.fuel == 0 {
            return None;
        }
        let fresh: Vec<Estimate> = vec![Estimate::unknown(); values.len().max(reassigned.len())];
        let outer: (Vec<Estimate>, &'file [bool]) =
            (std::mem::replace(&mut self.locals, fresh), std::mem::replace(&mut self.reassigned, reassigned));
        values.into_iter().enumerate().for_each(|(slot, value)| self.set(slot, value));
        self.uses.push(span);
        let result: T = walk(self);
        self.uses.pop();
        (self.locals, self.reassigned) = outer;
        Some(result)
    }

    /// The value of a `let`. A test may give its own name to one of the program's addresses: `let border = $d020`.
    fn named(&mut self, name: Span, value: &'file Expression) -> Estimate {
        let mut estimate: Estimate = self.estimate(value);
        if self.sources.bytes(value.span).starts_with(b"$")
            && estimate.bounds.only().is_some_and(|it| self.is_operand(it))
        {
            estimate.pointer = Some(Pointer { label: name, is_in_zero_page: false, is_certain: true, mask: None });
        }
        estimate
    }

    fn bind(&mut self, binding: &'file Binding) {
        let start: Estimate = self.estimate(&binding.values.start);
        let value: Estimate = match &binding.values.end {
            None => start.item(None),
            Some(end) => {
                let end: Estimate = self.estimate(end);
                let last: i64 = end.bounds.high.saturating_sub((!binding.values.inclusive).into());
                let bounds = Bounds::between(start.bounds.low, last.max(start.bounds.low));
                // The values are the loop's own, even if the machine says how many there are.
                Estimate { pointer: start.pointer.filter(|pointer| pointer.is_certain), ..Estimate::of(bounds) }
            }
        };
        let is_fixed = |estimate: &Estimate| estimate.bounds.only().is_some();
        let reaches_low: bool = match &start.shape {
            Shape::List { items: Some(items), .. } => items.iter().all(is_fixed),
            _ => is_fixed(&start),
        };
        let spelling: Spelling = if reaches_low && !is_fixed(&value) { Spelling::Swept } else { value.spelling };
        self.set(binding.slot, Estimate { spelling, ..value });
    }

    fn block(&mut self, statements: &'file [Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'file Statement) {
        self.fuel = self.fuel.saturating_sub(1);
        match &statement.kind {
            StatementKind::Let { name, slot, value } => {
                let value: Estimate = self.named(name.span, value);
                self.set(*slot, value);
            }
            StatementKind::Assign { target, value } => {
                let direction_name: Option<Span> = self.estimate(value).direction_name;
                match target.kind {
                    ExpressionKind::Variable(Variable::Local(slot)) => {
                        self.locals[slot].direction_name = direction_name
                    }
                    ExpressionKind::Variable(Variable::Global(slot)) => {
                        self.globals[slot].direction_name = direction_name
                    }
                    ExpressionKind::Byte(_, ref address) => {
                        self.has_banked |= self.estimate(address).bounds.only() == Some(1);
                        self.has_acted = true;
                    }
                    _ => self.has_acted = true,
                }
            }
            StatementKind::Run { end: RunEnd::UntilTrue(condition), .. } => {
                self.has_acted = true;
                self.condition(condition);
            }
            StatementKind::Call { .. } | StatementKind::Run { .. } => self.has_acted = true,
            StatementKind::Stub { block, .. } => {
                self.has_acted |= !block.is_empty();
                self.block(block);
            }
            StatementKind::Expect(conditions) => self.expect(conditions),
            StatementKind::Joystick { directions, .. } => {
                directions.iter().for_each(|direction| self.direction(direction))
            }
            StatementKind::For { binding, block } => {
                self.bind(binding);
                self.block(block);
            }
            StatementKind::While { condition, block } => {
                self.condition(condition);
                self.block(block);
            }
            StatementKind::If { branches, otherwise } => {
                for (condition, block) in branches {
                    match self.condition(condition).bounds.truth() {
                        Some(true) => return self.block(block),
                        Some(false) => {}
                        None => self.block(block),
                    }
                }
                self.block(otherwise);
            }
            StatementKind::Watch(ranges) => {
                let ends = ranges.iter().flat_map(|range| std::iter::once(&range.start).chain(&range.end));
                ends.for_each(|end| _ = self.place(end));
            }
            StatementKind::Allow(checks) => self.allowed.extend(checks),
            StatementKind::Perform { index, arguments, .. } => {
                let Body { statements, reassigned } = &self.file.procedures[*index].body;
                self.inline(arguments, reassigned, statement.span, |this| this.block(statements));
            }
            _ => {}
        }
    }

    fn expect(&mut self, conditions: &'file [Expression]) {
        let verdicts: Vec<Estimate> = conditions.iter().map(|condition| self.verdict(condition)).collect();
        let bounded: Vec<Span> = verdicts.iter().flat_map(|verdict| verdict.bounded.iter().copied()).collect();
        for (condition, Estimate { mut doubts, bounds, .. }) in conditions.iter().zip(verdicts) {
            // What can never hold needs no warning: it fails by itself.
            doubts.retain(|doubt| doubt.check != Check::CannotFail || bounds.truth() != Some(false));
            self.excuse_idle_bounds(&mut doubts, &bounded, true);
            self.report(condition.span, doubts);
        }
    }

    /// The condition of a choice or a loop. A definition may well provide for values that this test never gives it, so
    /// there only a slip within the condition itself counts.
    fn condition(&mut self, condition: &'file Expression) -> Estimate {
        self.has_chosen = true;
        let mut value: Estimate = self.verdict(condition);
        let mut doubts: Vec<Doubt> = std::mem::take(&mut value.doubts);
        doubts.retain(|doubt| {
            holds(condition.span, doubt.origin)
                || self.uses.is_empty() && doubt.check == Check::CannotFail && holds(condition.span, doubt.span)
        });
        self.report(condition.span, doubts);
        value
    }

    /// Warns of the first doubt about a verdict, at its place in the test. A `proc` that takes its bounds as parameters
    /// is sound if they matter in any of its uses.
    fn report(&mut self, verdict: Span, doubts: Vec<Doubt>) {
        let Some(Doubt { check, message, help, span, .. }) = doubts.into_iter().next() else {
            self.sound_verdicts.insert(verdict);
            return;
        };
        let place: Span = self.uses.first().copied().unwrap_or(if holds(verdict, span) { span } else { verdict });
        let mut warning = Diagnostic { help, ..check.warning(message) }.at(place);
        if !holds(place, span) {
            warning = warning.also(span, "here");
        }
        if !self.allowed.contains(&check) {
            self.found.push(((check == Check::CannotFail).then_some(verdict), warning));
        }
    }

    fn direction(&mut self, direction: &'file Expression) {
        let name: Option<Span> = self.estimate(direction).direction_name;
        if let Some(name) = name.filter(|_| !self.allowed.contains(&Check::DirectionName)) {
            let message: String =
                format!("{} is the program's name here, not the joystick's direction", self.quoted(name));
            let warning: Diagnostic = Check::DirectionName.warning(message).at(name);
            let help: &str =
                "write the direction after `joy1` or `joy2` itself, or its bit: up 1, down 2, left 4, right 8, fire 16";
            self.found.push((None, warning.also(direction.span, "the joystick gets it here").help(help)));
        }
    }
}
