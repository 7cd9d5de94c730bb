//! Running test files: choosing the tests, setting up their machines, and sharing the cases among threads.

mod batch;
mod include;
mod missed;
mod mutate;
pub(crate) mod pool;
mod prepare;
mod record;
mod replay;
mod shell;
mod snapshots;
pub mod survey;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::eval::{Interpreter, OrFailure, Sweep};
use crate::host::{Host, Problem};
use crate::results::{Results, TestResult};
use crate::selection::{CaseFilter, Shard};
use crate::syntax::{File, Test};
use crate::warnings::Ledger;
use batch::{Findings, Plan, Workbench};
pub use mutate::{Mutations, mutate};
pub use prepare::build_rig;
use prepare::{CheckedFile, ParsedFile};
use rasterline_rig::{Coverage, Hits, Model, Profile, Profiler, Programs, Rig, Warning};
use rasterline_source::{Diagnostic, Level};
pub use record::{RecordedCase, Verdict, record_case};
pub use replay::{FAILURE_ENDING, FAILURE_FOLDER, Microphone, Spectators};
use replay::{Lead, Replay, fresh_interpreter, picture_path};
#[cfg(feature = "reports")]
pub(crate) use snapshots::PICTURES_KEPT;

/// A sweep is cut into about this many batches, so that threads finish together, but none is longer than the limit.
const BATCHES_IN_A_SWEEP: u64 = 64;
const LONGEST_BATCH: u64 = 1024;
/// Only this many files for each thread have their machines in memory at once.
const FILES_FOR_A_THREAD: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Only tests whose names hold this, in any letter case.
    pub filter: Option<String>,
    pub case: Option<CaseFilter>,
    pub shard: Option<Shard>,
    /// A snapshot that is new or has changed is no failure.
    pub update: bool,
    /// A failure is not played again to explain it, and leaves no picture.
    pub is_terse: bool,
    pub coverage: bool,
    /// Also gives each frame test its raster chart, for a report.
    pub profile: bool,
    /// Whether the results hold each test's first few pictures, for a report.
    pub keeps_pictures: bool,
    /// The names of warnings to drop, and of those that fail a test. `warnings` means all.
    pub allowed: Vec<String>,
    pub denied: Vec<String>,
    /// One for each core, if not given.
    pub threads: Option<NonZeroUsize>,
}

impl Options {
    /// What becomes of a named warning.
    pub fn level_of(&self, warning: &Diagnostic) -> Level {
        Level::of(warning.check.unwrap_or_default(), [(&self.allowed, Level::Allow), (&self.denied, Level::Deny)])
    }
}

/// Hears of a run as it goes. Everything comes in the order of the files and tests, whichever thread found it.
pub trait Listener: Send {
    /// Some more of the cases of the test named `name` have run.
    fn progress(&mut self, _name: &str, _cases_done: u64, _cases: u64) {}

    fn test_finished(&mut self, _result: &TestResult) {}

    /// Who wants to watch the test that has just finished: its first failing case, or else its first case.
    fn spectators(&mut self, _result: &TestResult, _programs: &Programs) -> Spectators {
        Spectators::default()
    }
}

impl Listener for () {}

/// The tests of one file that are to run, each by its index and with its machine.
struct Choice {
    file: CheckedFile,
    tests: Vec<(usize, Model)>,
}

/// Runs the tests of the files that are sound, a few files at a time.
pub fn run_tests(paths: &[PathBuf], options: &Options, host: &dyn Host, listener: &mut dyn Listener) -> Results {
    let run = || {
        let coverage: Option<Coverage> = options.coverage.then(Coverage::default);
        let mut results = Results { coverage, profile: options.profile.then(Profile::default), ..Results::default() };
        let threads = || options.threads.unwrap_or_else(|| host.cores());
        let at_once: usize =
            FILES_FOR_A_THREAD.saturating_mul(if paths.len() > FILES_FOR_A_THREAD { threads().get() } else { 1 });
        let mut ledger = Ledger::default();
        let mut chosen_so_far: usize = 0;
        for group in paths.chunks(at_once) {
            let choices: Vec<Choice> = choose(group, options, host, &mut chosen_so_far, &mut results);
            let (plans, mut totals): (Vec<(usize, Plan<'_>)>, Vec<Findings>) = plan_all(&choices, options, host);
            results.tests.extend(run_plans(&plans, &mut totals, threads, &mut ledger, listener));
            sum_up(&choices, totals, options, &mut results);
        }
        Results { warnings: ledger.into_warnings(), ..results }
    };
    pool::with_large_stack(run).unwrap_or_else(|error| Results {
        broken_files: vec![(paths.first().cloned().unwrap_or_default(), vec![Problem::placeless(*error)])],
        ..Results::default()
    })
}

/// The plans of all the files, each with the index of its own, and what each file's `setup` found.
fn plan_all<'file>(
    choices: &'file [Choice],
    options: &'file Options,
    host: &'file dyn Host,
) -> (Vec<(usize, Plan<'file>)>, Vec<Findings>) {
    let mut plans = Vec::<(usize, Plan<'file>)>::new();
    let mut setups = Vec::<Findings>::new();
    let threads = || options.threads.unwrap_or_else(|| host.cores());
    let prepare = |(): &mut (), index: usize| plan(&choices[index], options, host);
    pool::in_order(choices.len(), threads, prepare, |(file_plans, setup)| {
        plans.extend(file_plans.into_iter().map(|plan| (setups.len(), plan)));
        setups.push(setup);
    });
    (plans, setups)
}

/// `chosen_so_far` numbers the tests for the shards.
fn choose(
    paths: &[PathBuf],
    options: &Options,
    host: &dyn Host,
    chosen_so_far: &mut usize,
    results: &mut Results,
) -> Vec<Choice> {
    let filter: Option<String> = options.filter.as_ref().map(|filter| filter.to_lowercase());
    let mut choices = Vec::<Choice>::new();
    for path in paths {
        let choice = prepare::parse(path, host).map_err(|problem| vec![problem]).and_then(|file: ParsedFile| {
            let all =
                (0..file.tree.tests.len()).flat_map(|index| file.tree.models.iter().map(move |&model| (index, model)));
            let mut tests: Vec<(usize, Model)> = all.collect();
            tests.retain(|&(index, model)| {
                let test: &Test = &file.tree.tests[index];
                if filter.as_ref().is_some_and(|filter| !test.name.text.to_lowercase().contains(filter))
                    || options.case.as_ref().is_some_and(|case| !case.admits(test, model))
                {
                    return false;
                }
                let is_ours: bool = options.shard.is_none_or(|shard| shard.has(*chosen_so_far));
                *chosen_so_far += 1;
                results.in_other_shards += usize::from(!is_ours);
                is_ours
            });
            if tests.is_empty() { Ok(None) } else { file.check(host).map(|file| Some(Choice { file, tests })) }
        });
        match choice {
            Ok(choice) => choices.extend(choice),
            Err(problems) => results.broken_files.push((path.clone(), problems)),
        }
    }
    choices
}

fn set_up<'file>(
    file: &'file CheckedFile,
    model: Model,
    options: &Options,
    host: &dyn Host,
    findings: &mut Findings,
) -> Result<Interpreter<'file>, Arc<Problem>> {
    let problem = |diagnostic| Arc::new(file.parsed.problem(vec![diagnostic]));
    let mut interpreter: Interpreter<'file> =
        fresh_interpreter(file, model, host).map_err(|diagnostic| problem(*diagnostic))?;
    let rig: &mut Rig = &mut interpreter.rig;
    rig.instruments().hits = options.coverage.then(Hits::default);
    rig.instruments().profiler = options.profile.then(|| Profiler::new(Arc::clone(rig.programs())));
    let outcome: OrFailure<()> = interpreter.set_up();
    findings.collect(&mut interpreter);
    if model.is_c64() && !options.is_terse {
        host.discard_picture(&picture_path(file, None, model));
    }
    let Err(mut failure) = outcome else { return Ok(interpreter) };
    if interpreter.rig.has_run() && !options.is_terse {
        let replay = Replay { file, model, host, case: None };
        findings.picture =
            replay.explain(std::slice::from_mut(&mut failure.diagnostic), Lead::new(0, &interpreter.rig));
    }
    let printed: Vec<String> = interpreter.printed.into_lines();
    failure.diagnostic.notes.extend((!printed.is_empty()).then(|| format!("it printed:\n{}", printed.join("\n"))));
    Err(problem(failure.diagnostic.note("this is before any test, so they all fail")))
}

/// Sets up each of a file's machines once, and works out the sweeps. Also gives what the instruments saw meanwhile.
fn plan<'file>(choice: &'file Choice, options: &'file Options, host: &'file dyn Host) -> (Vec<Plan<'file>>, Findings) {
    let file: &'file CheckedFile = &choice.file;
    let tree: &'file File = &choice.file.parsed.tree;
    let mut findings = Findings::default();
    let mut plans = Vec::<(usize, Plan<'file>)>::new();
    for &model in tree.models.iter().filter(|&&model| choice.tests.iter().any(|&(_, wanted)| wanted == model)) {
        let mut machine: Result<Interpreter<'file>, Arc<Problem>> = set_up(file, model, options, host, &mut findings);
        let from_setup: Vec<Warning> = std::mem::take(&mut findings.warnings);
        let indices = choice.tests.iter().filter(|&&(_, wanted)| wanted == model).map(|&(index, _)| index);
        let sweep_of = |index: usize| {
            let machine: &mut Interpreter<'file> = machine.as_mut().map_err(|problem| Arc::clone(problem))?;
            let sweep: OrFailure<Sweep> = machine.sweep(&tree.tests[index], options.case.as_ref());
            sweep.map_err(|failure| Arc::new(file.parsed.problem(vec![failure.diagnostic])))
        };
        let sweeps: Vec<Result<Sweep, Arc<Problem>>> = indices.clone().map(sweep_of).collect();
        let machine: Result<Arc<Interpreter<'file>>, Arc<Problem>> = machine.map(Arc::new);
        let mut setup_picture: Option<Vec<u8>> = findings.picture.take();
        for (index, sweep) in indices.zip(sweeps).filter(|(_, sweep)| !matches!(sweep, Ok(sweep) if sweep.len() == 0)) {
            let start = machine.clone().and_then(|machine| Ok((machine, sweep?)));
            let warnings: Vec<Warning> = file.warnings.of_test(index).chain(&from_setup).cloned().collect();
            plans.push((
                index,
                Plan {
                    file,
                    test: &tree.tests[index],
                    model,
                    options,
                    host,
                    start,
                    warnings,
                    setup_picture: setup_picture.take(),
                    runaway: AtomicU64::new(u64::MAX),
                },
            ));
        }
    }
    plans.sort_by_key(|&(index, _)| index);
    (plans.into_iter().map(|(_, plan)| plan).collect(), findings)
}

/// Each plan comes with the index of its file's totals.
fn run_plans<'file>(
    plans: &[(usize, Plan<'file>)],
    totals: &mut [Findings],
    threads: impl FnOnce() -> NonZeroUsize,
    ledger: &mut Ledger,
    listener: &mut dyn Listener,
) -> Vec<TestResult> {
    let mut batches = Vec::<(usize, Range<u64>)>::new();
    for (index, (_, plan)) in plans.iter().enumerate() {
        let length: u64 = (plan.cases() / BATCHES_IN_A_SWEEP).clamp(1, LONGEST_BATCH);
        let starts = (0..plan.cases().max(1)).step_by(length as usize);
        batches.extend(starts.map(|start| (index, start..plan.cases().min(start + length))));
    }
    let work = |workbench: &mut Workbench<'file>, batch: usize| {
        let (index, cases): &(usize, Range<u64>) = &batches[batch];
        (*index, cases.end, plans[*index].1.run(cases.clone(), workbench))
    };
    let mut tests = Vec::<TestResult>::new();
    let mut so_far = Findings::default();
    pool::in_order(batches.len(), threads, work, |(index, cases_done, findings)| {
        let (file, plan): &(usize, Plan<'file>) = &plans[index];
        so_far.merge(findings);
        so_far.snapshots.new_versions.drain(..).for_each(|version| plan.host.store(&version));
        if cases_done < plan.cases() {
            return listener.progress(&plan.test.name.text, cases_done, plan.cases());
        }
        let total: &mut Findings = &mut totals[*file];
        total.hits.merge(std::mem::take(&mut so_far.hits));
        total.profile.merge(std::mem::take(&mut so_far.profile));
        total.is_cut_short |= so_far.is_cut_short;
        let missed: Vec<Warning> = missed::warnings(plan, &mut so_far, total);
        let warnings: Vec<Warning> =
            plan.warnings.iter().cloned().chain(so_far.warnings.drain(..)).chain(missed).collect();
        let shown_case: u64 = so_far.first_failing_case().unwrap_or(0);
        let mut result: TestResult = plan.conclude(std::mem::take(&mut so_far));
        ledger.enter(&mut result, warnings, &plan.file.parsed.sources, plan.options);
        listener.test_finished(&result);
        plan.replay(shown_case).show(listener.spectators(&result, &plan.file.programs));
        tests.push(result);
    });
    tests
}

fn sum_up(choices: &[Choice], totals: Vec<Findings>, options: &Options, results: &mut Results) {
    for (Choice { file, tests }, total) in choices.iter().zip(totals) {
        let tree: &File = &file.parsed.tree;
        if options.case.is_none() && !total.is_cut_short && tests.len() == tree.tests.len() * tree.models.len() {
            results.complete_files.push(file.parsed.path.clone());
        }
        results.coverage.iter_mut().for_each(|coverage| coverage.add(&file.programs, &total.hits));
        if let Some(profile) = &mut results.profile {
            profile.merge(total.profile);
        }
    }
}
