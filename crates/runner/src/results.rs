//! What a run of the tests found.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rasterline_rig::{Coverage, Measure, Model, Profile, RasterChart, counted, grouped};

use crate::host::Problem;
use crate::snapshot::SnapshotResult;

#[derive(Clone, Debug, Default)]
pub struct Results {
    /// In the order of the files, then of the tests in them, then of their machines.
    pub tests: Vec<TestResult>,
    /// The files whose tests could not run.
    pub broken_files: Vec<(PathBuf, Vec<Problem>)>,
    /// Each once, in the order of the tests. One that was denied and is a test's failure is not among them.
    pub warnings: Vec<Arc<Problem>>,
    /// The files of which every case ran to its end, so that any other snapshot of theirs is unused.
    pub complete_files: Vec<PathBuf>,
    /// How many tests were chosen, but left to other shards.
    pub in_other_shards: usize,
    pub coverage: Option<Coverage>,
    pub profile: Option<Profile>,
}

/// One test on one machine.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub file: PathBuf,
    pub name: String,
    /// Given when the file has several.
    pub model: Option<Model>,
    pub is_sweep: bool,
    pub cases: u64,
    pub failed_cases: u64,
    /// The cases that reached no `expect`, `budget` or `snapshot`.
    pub unchecked_cases: u64,
    /// Whether some case stopped before its end.
    pub is_cut_short: bool,
    /// The first failure. Tests whose `setup` failed share one.
    pub failure: Option<Arc<Problem>>,
    /// Tests that raise the same warning share it.
    pub warnings: Vec<Arc<Problem>>,
    pub cycles: Option<CycleRange>,
    pub budgets: Vec<WorstPass>,
    pub snapshots: Vec<SnapshotResult>,
    /// The lines of its `print` statements.
    pub printed: Vec<String>,
    /// What was on the screen at the failure, as a PNG, if a report may show it.
    pub failure_picture: Option<Vec<u8>>,
    pub chart: Option<RasterChart>,
    /// Summed over all threads.
    pub duration: Duration,
}

/// The cycles of each passing case's last call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CycleRange {
    pub least: u64,
    pub most: u64,
    /// The first inputs that took the most: `m=3, n=4`.
    pub worst_case: String,
    pub is_last_of_many: bool,
}

/// The pass that came nearest to breaking a budget, in all the cases that passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorstPass {
    /// As the test names it: `irq..irq_end`.
    pub code: String,
    pub measure: Measure,
    /// The first inputs that gave it, in a sweep.
    pub case: String,
}

impl TestResult {
    /// The name, with the machine if there are several.
    pub fn title(&self) -> String {
        self.model.map_or_else(|| self.name.clone(), |model| format!("{} [{}]", self.name, model.name()))
    }

    /// `65,536 cases; 20 to 24 cycles, most at m=0, n=1`.
    pub fn figures(&self) -> String {
        let cases: Option<String> = (self.is_sweep && self.cases > 0).then(|| match self.failed_cases {
            0 if self.unchecked_cases > 0 => {
                format!("{}, of which {} checked nothing", counted(self.cases, "case"), grouped(self.unchecked_cases))
            }
            0 => counted(self.cases, "case"),
            failed => format!("{} of {} failed", grouped(failed), counted(self.cases, "case")),
        });
        let cycles = self.cycles.as_ref().map(|CycleRange { least, most, worst_case, is_last_of_many }| {
            let whose: &str = if *is_last_of_many { "last call " } else { "" };
            match least == most {
                true => format!("{whose}{}", counted(*most, "cycle")),
                false => format!("{whose}{} to {}, most at {worst_case}", grouped(*least), counted(*most, "cycle")),
            }
        });
        let budgets = self.budgets.iter().map(|WorstPass { code, measure, case }| {
            let case: String = if case.is_empty() { String::new() } else { format!(" at {case}") };
            format!("worst {code}: {}, in frame {}{case}", measure.text(), measure.frame)
        });
        let mut names: Vec<&str> = self.warnings.iter().filter_map(|problem| problem.diagnostics[0].check).collect();
        names.sort_unstable();
        names.dedup();
        let warnings: Option<String> = (!names.is_empty()).then(|| format!("warning: {}", names.join(", ")));
        cases.into_iter().chain(cycles).chain(budgets).chain(warnings).collect::<Vec<String>>().join("; ")
    }
}

impl Results {
    pub fn failed(&self) -> usize {
        self.tests.iter().filter(|test| test.failure.is_some()).count()
    }

    pub fn found_nothing(&self) -> bool {
        self.tests.is_empty() && self.broken_files.is_empty() && self.in_other_shards == 0
    }

    pub fn is_success(&self) -> bool {
        self.failed() == 0 && self.broken_files.is_empty() && !self.found_nothing()
    }

    /// `3 passed, 1 failed`.
    pub fn summary(&self) -> String {
        let mut summary: String = format!("{} passed, {} failed", self.tests.len() - self.failed(), self.failed());
        if !self.broken_files.is_empty() {
            summary += &format!(", {} with errors", counted(self.broken_files.len() as u64, "file"));
        }
        if !self.warnings.is_empty() {
            summary += &format!(", {}", counted(self.warnings.len() as u64, "warning"));
        }
        summary
    }
}
