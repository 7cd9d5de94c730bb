//! Running a checked file's statements against a rig.

mod builtin;
mod culprits;
mod disk;
mod expect;
mod expression;
mod journal;
mod machine;
mod missed;
mod open_pass;
mod print;
mod prompt;
mod sprites;
mod statement;
mod stores;
mod sweep;
mod until;
mod warn;

use std::sync::Arc;

use rasterline_rig::{Drawing, FRAMES_PER_KEY, Fault, Place, Rig, Target, Warning, counted, grouped};
use rasterline_sim::{Cycle, NEVER};
use rasterline_source::{Diagnostic, SourceMap, Span};

use crate::snapshot::{Inquiry, Taken};
use crate::syntax::{Body, File, Statement, StatementKind, Test, Variable};
use crate::value::Value;
pub(crate) use disk::DiskBox;
pub(crate) use journal::Journal;
pub use journal::{Interruption, Mark, Sight};
pub(crate) use missed::Fates;
pub(crate) use print::Printed;
pub(crate) use prompt::KeptStub;
pub(crate) use sweep::Sweep;
use until::Senses;

/// The most statements, uses of functions and list items that one case may work through.
const MAX_STEPS: u64 = 20_000_000;

/// How many uses of a `fn` or a `proc` may be in progress.
const MAX_RECURSION: usize = 2000;

/// How deep the interpreter may recurse: the blocks in progress, plus the heights of their expressions.
const MAX_DEPTH: usize = 20_000;

/// Room for [`MAX_DEPTH`] levels, with the large frames of an unoptimised build.
pub(crate) const STACK_SIZE: usize = 64 << 20;

/// A case in which nothing went wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    /// Whether it reached an `expect`, a `budget` or a `snapshot`.
    pub has_checked: bool,
    pub last_call_cycles: Option<u64>,
    pub has_many_calls: bool,
}

/// Why a case failed.
#[derive(Debug)]
pub(crate) struct Failure {
    pub diagnostic: Diagnostic,
    /// It ran into a limit, so that every other case may take as long.
    pub is_runaway: bool,
}

/// What a step of a test gives, unless it fails the case.
pub(crate) type OrFailure<T> = Result<T, Box<Failure>>;

impl From<Diagnostic> for Box<Failure> {
    fn from(diagnostic: Diagnostic) -> Box<Failure> {
        Box::new(Failure { diagnostic, is_runaway: false })
    }
}

#[cold]
fn error(message: impl Into<String>, span: Span) -> Box<Failure> {
    Diagnostic::error(message).at(span).into()
}

#[cold]
fn runaway(message: &str, span: Span) -> Box<Failure> {
    let diagnostic = Diagnostic::error(message).at(span).help("is a loop or a recursion endless?");
    Box::new(Failure { diagnostic, is_runaway: true })
}

/// Only a test that looks at the picture pays for drawing it.
pub(crate) fn drawing(needs_frames: bool) -> Drawing {
    if needs_frames { Drawing::LastFrame } else { Drawing::Nothing }
}

#[derive(Clone)]
struct Stub<'file> {
    target: Target,
    /// The place of its address.
    span: Span,
    is_from_setup: bool,
    block: &'file [Statement],
    activation: Activation<'file>,
    /// Its body's variables as they were when it was declared. Those that nothing assigns to keep these values.
    captured: Arc<[Value]>,
}

/// One use of a test's, a `proc`'s or a `fn`'s body, and the index at which its variables start.
#[derive(Clone, Copy)]
struct Activation<'file> {
    body: &'file Body,
    base: usize,
}

#[derive(Clone)]
pub(crate) struct Interpreter<'file> {
    file: &'file File,
    sources: &'file SourceMap,
    disks: &'file DiskBox,
    pub rig: Rig,
    /// The file's variables, then those of each body in progress.
    variables: Vec<Value>,
    stubs: Vec<Stub<'file>>,

    tally: Tally<'file>,
    /// Whether a failure should come with its details. Only the first failure of a sweep is shown.
    pub explains: bool,
    /// The cycle at which a program that is still running counts as hung.
    pub deadline: Cycle,
    /// What has been read, while an expectation that failed is worked out again.
    reads: Option<Vec<Place>>,
    /// The first pixel that has been read meanwhile.
    pixel_read: Option<(usize, usize)>,
    pub inquiry: Option<Inquiry>,
    /// What has been read, while the condition of a `run until` is worked out.
    senses: Option<Senses>,
    pub snapshots: Vec<Taken>,
    pub printed: Printed,
    /// These are of all the cases since they were last taken.
    pub fates: Fates,
    /// These outlive a case, so that a sweep puts each into words only once.
    warnings: Vec<Warning>,
    warned_at: Vec<(rasterline_rig::Check, Span)>,
    /// There is one if a debugger looks on.
    pub journal: Option<Box<Journal>>,
}

/// The part of the interpreter's state that is small enough to copy for every case.
#[derive(Clone, Copy)]
struct Tally<'file> {
    activation: Activation<'file>,
    /// The variables below this outlive their bodies, since a stub may use them.
    pinned: usize,
    globals_set: usize,
    steps: u64,
    depth: usize,
    recursion: usize,
    snapshots: usize,
    /// How many of the rig's guards the program has run under.
    watches_used: usize,
    is_in_setup: bool,
    has_asserted: bool,
    has_run: bool,
    /// Whether the test has assigned to a register since the last run.
    has_set_register: bool,
    last_call_cycles: Option<u64>,
    has_many_calls: bool,
    last_typing: Span,
}

impl<'file> Interpreter<'file> {
    pub(crate) fn new(
        file: &'file File,
        sources: &'file SourceMap,
        disks: &'file DiskBox,
        rig: Rig,
    ) -> Interpreter<'file> {
        let tally = Tally {
            activation: Activation { body: &file.preamble, base: 0 },
            pinned: file.preamble.reassigned.len(),
            globals_set: 0,
            steps: 0,
            depth: 0,
            recursion: 0,
            snapshots: 0,
            watches_used: 0,
            has_set_register: false,
            is_in_setup: true,
            has_asserted: false,
            has_run: false,
            last_call_cycles: None,
            has_many_calls: false,
            last_typing: Span::default(),
        };
        Interpreter {
            file,
            sources,
            disks,
            rig,
            variables: Vec::new(),
            stubs: Vec::new(),

            tally,
            explains: true,
            deadline: NEVER,
            reads: None,
            pixel_read: None,
            inquiry: None,
            senses: None,
            snapshots: Vec::new(),
            warnings: Vec::new(),
            warned_at: Vec::new(),
            printed: Printed::default(),
            fates: Fates::default(),
            journal: None,
        }
    }

    /// Runs the preamble and `setup`. That gives the same for every case, so it is done once and each case starts from
    /// a copy.
    pub(crate) fn set_up(&mut self) -> OrFailure<()> {
        let file: &'file File = self.file;
        self.variables.resize(file.preamble.reassigned.len(), Value::Integer(0));
        for statement in &file.preamble.statements {
            if let StatementKind::Let { slot, value, .. } = &statement.kind {
                self.variables[*slot] = self.value(value)?;
                self.tally.globals_set = slot + 1;
            } else {
                self.statement(statement)?;
            }
        }
        file.setups.iter().try_for_each(|setup| self.body(setup, self.variables.len()))?;
        self.rig.settle();
        self.tally = Tally {
            steps: 0,
            is_in_setup: false,
            has_asserted: false,
            has_run: false,
            last_call_cycles: None,
            has_many_calls: false,
            ..self.tally
        };
        Ok(())
    }

    /// Becomes `original` again, of which this must be a clone.
    pub(crate) fn restore(&mut self, original: &Interpreter<'file>) {
        self.rig.restore(&original.rig);
        self.variables.clone_from(&original.variables);
        self.stubs.truncate(original.stubs.len());

        self.snapshots.clear();
        self.printed.clear();
        self.tally = original.tally;
    }

    pub(crate) fn run_case(&mut self, test: &'file Test, sweep: &Sweep, index: u64) -> OrFailure<Pass> {
        let base: usize = self.variables.len();
        let inherited_budgets: usize = self.rig.budgets().len();
        sweep.push_case(index, &mut self.variables);
        self.rig.set_drawing(drawing(test.needs_frames));
        self.body(&test.body, base)?;
        // A budget in `setup` is for the tests that run the program.
        let exempt: usize = if self.tally.has_run { 0 } else { inherited_budgets };
        if let Some(budget) = self.rig.budgets()[exempt..].iter().find(|budget| !budget.has_run) {
            let diagnostic = Diagnostic::error("the code of this budget never ran").at(budget.statement);
            return Err(diagnostic.help("a budget holds for the `run` statements after it").into());
        }
        if self.rig.keys_waiting() > 0 {
            let message: String =
                format!("the test ended with {} not yet typed", counted(self.rig.keys_waiting() as u64, "key"));
            let help: String = format!("each key takes {FRAMES_PER_KEY} frames of a later `run`");
            return Err(Diagnostic::error(message).at(self.tally.last_typing).help(help).into());
        }
        if self.tally.has_run {
            self.follow_open_passes(true);
        }
        let has_checked: bool = self.tally.has_asserted || self.rig.budgets().len() > exempt;
        Ok(Pass {
            has_checked,
            last_call_cycles: self.tally.last_call_cycles,
            has_many_calls: self.tally.has_many_calls,
        })
    }

    /// How much work the last case was.
    pub(crate) fn steps(&self) -> u64 {
        self.tally.steps
    }

    /// Runs a body whose parameters are the variables from `base` on.
    fn body(&mut self, body: &'file Body, base: usize) -> OrFailure<()> {
        self.variables.resize(base + body.reassigned.len(), Value::Integer(0));
        let outer: Activation<'file> = std::mem::replace(&mut self.tally.activation, Activation { body, base });
        self.block(&body.statements)?;
        self.tally.activation = outer;
        self.variables.truncate(base.max(self.tally.pinned));
        Ok(())
    }

    fn variable(&mut self, variable: Variable, span: Span) -> OrFailure<&mut Value> {
        match variable {
            Variable::Local(slot) => Ok(&mut self.variables[self.tally.activation.base + slot]),
            Variable::Global(slot) if slot < self.tally.globals_set => Ok(&mut self.variables[slot]),
            Variable::Global(_) => Err(error("this variable is used before its `let` has run", span)),
        }
    }

    #[inline]
    fn spend(&mut self, steps: usize, span: Span) -> OrFailure<()> {
        self.tally.steps = self.tally.steps.saturating_add(steps as u64);
        if self.tally.steps > MAX_STEPS {
            return Err(runaway(&format!("this case takes more than the limit of {} steps", grouped(MAX_STEPS)), span));
        }
        Ok(())
    }

    /// Runs `inner` as a use of a `fn` or a `proc`.
    #[inline]
    fn recurse<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> OrFailure<T>) -> OrFailure<T> {
        if self.tally.recursion == MAX_RECURSION {
            let limit: String = grouped(MAX_RECURSION as u64);
            return Err(runaway(&format!("the recursion is too deep: more than the limit of {limit} levels"), span));
        }
        self.tally.recursion += 1;
        let outcome: OrFailure<T> = inner(self);
        self.tally.recursion -= 1;
        outcome
    }

    /// Runs `inner` `levels` deeper.
    #[inline]
    fn descend<T>(&mut self, levels: usize, span: Span, inner: impl FnOnce(&mut Self) -> OrFailure<T>) -> OrFailure<T> {
        if self.tally.depth + levels > MAX_DEPTH {
            let limit: String = grouped(MAX_DEPTH as u64);
            return Err(runaway(
                &format!("the recursion is too deep: over {limit} blocks and operators are open"),
                span,
            ));
        }
        self.tally.depth += levels;
        let outcome: OrFailure<T> = inner(self);
        self.tally.depth -= levels;
        outcome
    }

    #[cold]
    fn fault(&self, fault: &Fault, span: Span) -> Box<Failure> {
        let mut diagnostic = Diagnostic::error("");
        if self.journal.is_some() && self.explains {
            self.suspect(self.rig.suspect_of(fault));
        }
        if self.explains || fault.is_runaway() {
            diagnostic = self.rig.explain(fault);
            diagnostic = match fault.budget() {
                Some(budget) => diagnostic.at(budget).also(span, "during this run"),
                None => diagnostic.at(span),
            };
            diagnostic.notes.extend(self.rig.last_instructions());
        }
        Box::new(Failure { diagnostic, is_runaway: fault.is_runaway() })
    }
}
