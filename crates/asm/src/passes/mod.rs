//! The pass loop: one for every schedule.

pub(crate) mod forward;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rasterline_object::Object;
use rasterline_source::{Diagnostic, FileId, Loader, Site, SourceMap};
use rustc_hash::FxHasher;

use crate::symbols::Symbol;
use crate::{Assembler, Assembly, Byproducts, Encoding, FrontEnd, Options, Outcome, Schedule, SymbolId, Value, limits};

/// A symbol that has another value than in the pass before.
#[derive(Debug)]
pub(crate) struct Change {
    pub(crate) symbol: SymbolId,
    pub(crate) from: Value,
    pub(crate) to: Value,
}

/// What the running pass has found out about the need for another.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// Something was needed that only another pass can give.
    pub(crate) needs_pass: bool,
    /// A symbol or macro was missing, or unknown.
    pub(crate) lacked_something: bool,
    /// A statement took such a value, and it is not among the bytes that wait to be patched.
    pub(crate) left_open: bool,
    /// A symbol or macro is new, or has a new value.
    pub(crate) learned: bool,
    /// Where symbols persist: a statement might do something else in another pass.
    pub(crate) answer_may_flip: bool,
    pub(crate) first_change: Option<Change>,
    pub(crate) first_unknown: Option<(SymbolId, Site)>,
    /// Reads of a value from the pass before.
    pub(crate) early_reads: u32,
    /// Instructions that took the short form because of such a value.
    pub(crate) narrowed: Vec<Site>,
    /// The first statement that gave up on a value until the next pass.
    first_wait: Option<Site>,
    /// No pass follows, so what patching finds wrong is an error.
    is_final: bool,
    pub(crate) is_last: bool,
    pub(crate) stopped: bool,
    repetitions: u32,
    /// These two carry over from pass to pass.
    steps: u64,
    narrowed_before: Vec<Site>,
}

/// Assembles `files`, in order, as one source. What they include is added to `sources`.
pub fn assemble(
    front_end: Rc<dyn FrontEnd>,
    files: &[FileId],
    sources: &mut SourceMap,
    loader: Rc<dyn Loader>,
    options: Options,
) -> Assembly {
    let mut assembler: Assembler = Assembler::new(front_end, loader, std::mem::take(sources), options);
    assembler.make_room(files);
    assembler.run_passes(files);
    let (object, byproducts): (Option<Object>, Byproducts) = assembler.finish(files);
    assembler.add_suggestions();
    *sources = assembler.sources;
    Assembly {
        object,
        diagnostics: assembler.reports.all,
        printed: assembler.printed,
        inputs: assembler.files.inputs,
        byproducts,
        passes: assembler.symbols.pass,
    }
}

impl Assembler {
    /// The running pass, from 1.
    #[inline]
    pub fn pass(&self) -> u16 {
        self.symbols.pass
    }

    /// Counts work, in units of about one statement, and stops a source that asks for too much.
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.progress.steps += steps as u64;
        if self.progress.steps > limits::STEPS {
            self.stop_runaway();
        }
    }

    #[cold]
    fn stop_runaway(&mut self) {
        let message: String = format!("assembly has taken more than the limit of {} steps", limits::STEPS);
        self.stop(Diagnostic::error(message).help("look for a loop or a macro that runs far too often"));
    }

    pub(crate) fn count_repetition(&mut self) -> Outcome {
        self.progress.repetitions += 1;
        self.spend(4);
        if self.progress.repetitions > limits::REPETITIONS {
            let message: String =
                format!("loops and macros have run more than the limit of {} times", limits::REPETITIONS);
            return Err(self.stop(Diagnostic::error(message).help("check that this one comes to an end")));
        }
        Ok(())
    }

    /// Gives up on a value that refers to a later symbol, until the next pass knows it.
    pub fn wait_for_next_pass(&mut self) -> Outcome<Value> {
        if self.patching_is_final() {
            return Err(
                Diagnostic::error("this needs a value now, but refers to a symbol that is defined later").into()
            );
        }
        self.progress.needs_pass = true;
        self.progress.first_wait = self.progress.first_wait.or(Some(self.site()));
        Ok(Value::Unknown)
    }

    pub(crate) fn patching_is_final(&self) -> bool {
        self.rules.schedule == Schedule::Once || self.progress.is_final
    }

    /// Growing the largest tables step by step would copy them, and touch each page twice. Spare room costs nothing.
    fn make_room(&mut self, files: &[FileId]) {
        // A short main file may include all the rest.
        const SMALL_PROJECT: usize = 512 << 10;
        let size: usize = files
            .iter()
            .map(|&file| self.sources.file(file).text().len())
            .sum::<usize>()
            .clamp(SMALL_PROJECT, 2 * SMALL_PROJECT);
        self.tree.statements.reserve(size / 32);
        self.tree.expressions.reserve(size / 32);
        self.symbols.all.reserve(size / 64);
        self.output.pending.reserve(size / 32);
    }

    fn run_passes(&mut self, files: &[FileId]) {
        let earlier_expansions: usize = self.sources.expansion_count();
        let mut states: Vec<u64> = Vec::new();
        loop {
            // Symbols that persist keep their places from earlier passes too.
            if !self.symbols.persist {
                self.sources.truncate_expansions(earlier_expansions);
            }
            self.run_pass(files);
            if self.progress.stopped || self.progress.is_last || !self.wants_another_pass() {
                break;
            }
            let state: u64 = if self.pass() > 1 && !self.symbols.persist { self.state() } else { 0 };
            if (states.contains(&state) && !self.symbols.persist) || self.pass() >= limits::PASSES {
                return self.report_unsettled();
            }
            states.push(state);
            self.spend(self.symbols.all.len() / 2);
        }
        if let (Some((symbol, site)), false) = (self.progress.first_unknown, self.has_errors()) {
            let symbol: &Symbol = self.symbols.get(symbol);
            let mut error: Diagnostic =
                Diagnostic::error(format!("`{}` is defined in terms of itself", self.names.text(symbol.key.name)))
                    .at(site);
            if let Some(definition) = symbol.site {
                error = error.also(definition, "defined here");
            }
            self.report(error);
        }
    }

    fn run_pass(&mut self, files: &[FileId]) {
        let narrowed_before: Vec<Site> = std::mem::take(&mut self.progress.narrowed);
        self.progress = Progress { steps: self.progress.steps, narrowed_before, ..Progress::default() };
        self.reports = Default::default();
        self.output.begin_pass();
        self.lints = Default::default();
        self.linkage.begin_pass();
        self.symbols.begin_pass();
        self.printed.clear();
        self.token_macros = Default::default();
        self.cpu = self.options.cpu.unwrap_or(self.rules.default_cpu);
        self.encoding = Encoding::UNCHANGED;
        if let Some(&first) = files.first() {
            self.flow.span = self.sources.file(first).span(0..0);
        }

        let front_end: Rc<dyn FrontEnd> = Rc::clone(&self.front_end);
        let is_due: bool = self.pass() == 1 || !self.symbols.persist;
        let mut definitions = self.options.definitions.clone().into_iter().filter(|_| is_due);
        let started: Outcome = definitions.try_for_each(|(name, value)| self.predefine(name.as_bytes(), value));
        if let Err(error) = started.and_then(|()| front_end.begin_pass(self)) {
            self.stop(*error);
        }
        for &file in files {
            self.run_file(file);
        }
        if !self.progress.stopped
            && let Err(error) = front_end.end_pass(self)
        {
            self.report(*error);
        }
    }

    fn wants_another_pass(&mut self) -> bool {
        let schedule: Schedule = self.rules.schedule;
        if schedule == Schedule::WhileUndefined {
            return self.undefined_values_remain();
        }
        if self.pass() == 1 {
            return self.first_pass_falls_short() && schedule != Schedule::Once;
        }
        let may_do_better: bool = self.progress.lacked_something && self.progress.learned;
        let vanished = |symbol: &Symbol| symbol.read_early_in == self.pass() && symbol.defined_in != self.pass();
        match schedule {
            Schedule::Once | Schedule::Twice | Schedule::WhileUndefined => false,
            Schedule::UntilStable => {
                may_do_better
                    || self.progress.needs_pass
                    || self.progress.first_change.is_some()
                    || self.symbols.all.iter().any(vanished)
            }
        }
    }

    /// Any pass can be the last: if the next would run the same statements, patching this one gives the same bytes.
    /// An error makes it the last too, since the next may skip the statement.
    fn undefined_values_remain(&mut self) -> bool {
        if !self.progress.lacked_something && self.output.pending.is_empty() {
            return false;
        }
        let in_doubt: bool = self.options.without_shortcut
            || self.progress.needs_pass
            || self.progress.answer_may_flip
            || self.symbols.has_defined_denied();
        // What was read but dropped, like an item of a list, counts for nothing.
        let is_open: bool = self.progress.left_open || self.progress.needs_pass || !self.output.pending.is_empty();
        if in_doubt && is_open && self.progress.learned && !self.has_errors() && self.pass() + 1 < limits::PASSES {
            return true;
        }
        self.progress.is_final = true;
        self.resolve_symbols();
        self.patch();
        if let (Some(site), false) = (self.progress.first_wait, self.has_errors()) {
            self.report(Diagnostic::error("no pass can work out the value that this needs").at(site));
        }
        false
    }

    /// The fast way: if nothing unsettled touched a size or a condition, patching the first pass finishes the job.
    fn first_pass_falls_short(&mut self) -> bool {
        let looked_ahead: bool = self.progress.lacked_something;
        if looked_ahead {
            self.resolve_symbols();
        }
        let in_doubt: bool = self.options.without_shortcut || (looked_ahead && self.has_errors());
        if self.rules.schedule != Schedule::Once && (in_doubt || self.progress.needs_pass) {
            return true;
        }
        self.patch();
        self.progress.needs_pass
    }

    /// A digest of what this pass hands to the next. If it has been seen before, the passes go round in a circle.
    fn state(&self) -> u64 {
        let mut hasher: FxHasher = FxHasher::default();
        self.progress.learned.hash(&mut hasher);
        for (index, symbol) in
            self.symbols.all.iter().enumerate().filter(|(_, symbol)| symbol.defined_in == self.pass())
        {
            index.hash(&mut hasher);
            match &symbol.value {
                Value::Integer(value, _) => value.hash(&mut hasher),
                Value::Relative(base, offset) => (base, offset).hash(&mut hasher),
                Value::Real(value) => value.to_bits().hash(&mut hasher),
                Value::Text(text) => text.hash(&mut hasher),
                Value::Unknown => {}
                // These are rare, and the limit on passes catches a circle among them.
                Value::List(_) | Value::Deferred(_) => self.pass().hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    /// Errors of a pass that did not settle rest on wrong values, so this one replaces them.
    fn report_unsettled(&mut self) {
        self.reports = Default::default();
        let vanished = |symbol: &&Symbol| {
            symbol.defined_in + 1 == self.pass()
                || (symbol.defined_in == self.pass() && symbol.read_early_in + 1 == self.pass())
        };
        let site: Option<Site> = match &self.progress.first_change {
            Some(change) => self.symbols.get(change.symbol).site,
            None => self.symbols.all.iter().find(vanished).and_then(|symbol| symbol.site),
        };
        // Its expansion may be one of an earlier pass.
        self.report_change(site.map_or(self.site(), |site| site.span.into()));
    }

    /// Reports [`Progress::first_change`], with an instruction whose size differs from the pass before.
    pub(crate) fn report_change(&mut self, site: Site) {
        let mut error: Diagnostic = match &self.progress.first_change {
            Some(Change { symbol, from, to }) => {
                let name: String = self.names.text(self.symbols.get(*symbol).key.name).into_owned();
                let problem: &str = if self.rules.schedule == Schedule::UntilStable {
                    "never settles"
                } else {
                    "changes between passes"
                };
                Diagnostic::error(format!("the value of `{name}` {problem}"))
                    .labelled(site, format!("{from} in one pass, {to} in the next"))
            }
            None => Diagnostic::error("the passes never settle")
                .labelled(site, "this is defined in one pass and not in the next"),
        };
        let (now, before): (&[Site], &[Site]) = (&self.progress.narrowed, &self.progress.narrowed_before);
        let same: usize = now.iter().zip(before).take_while(|(one, other)| one.span == other.span).count();
        if let Some(instruction) = [now.get(same), before.get(same)].into_iter().flatten().map(|site| site.span).min() {
            error = error
                .also(instruction, "this is two bytes in one pass and three in the other")
                .help("define a zero-page symbol above its first use, or force the operand's size");
        }
        self.report(error);
    }
}
