//! `cargo xtask conformance`: holds the simulator to suites that others wrote.

mod klaus;
mod vectors;
mod vice;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use clap::Args;
use miette::{IntoDiagnostic, Result};

#[derive(Debug, Args)]
pub(crate) struct Conformance {
    /// A folder of per-opcode vectors, of Klaus Dormann's tests or of VICE's test programs, told apart by what they
    /// hold [default: ../shared/cpu-vectors]
    folders: Vec<PathBuf>,
    /// Run only the tests whose group or name contains one of these
    #[arg(short = 'k', long, value_name = "TEXT,...", value_delimiter = ',')]
    filter: Vec<String>,
    /// Leave out the tests whose group or name contains one of these
    #[arg(long, value_name = "TEXT,...", value_delimiter = ',')]
    skip: Vec<String>,
    #[command(flatten)]
    vice: vice::Options,
}

/// One test's result.
struct Verdict {
    group: String,
    name: String,
    /// Why it failed, if it did.
    fault: Option<String>,
    /// How many cases it stands for, and how many of those passed.
    cases: usize,
    passed: usize,
}

impl Verdict {
    fn single(group: &str, name: &str, fault: Option<String>) -> Verdict {
        Verdict { group: group.to_owned(), name: name.to_owned(), cases: 1, passed: fault.is_none().into(), fault }
    }
}

impl Conformance {
    pub(crate) fn run(mut self) -> Result<()> {
        if self.folders.is_empty() {
            self.folders.push(crate::workspace("../shared/cpu-vectors"));
        }
        if cfg!(debug_assertions) && !self.folders.iter().all(|folder| vice::is_in(folder)) {
            return run_again_as_release();
        }
        let is_chosen = |group: &str, name: &str| {
            let mentions = |text: &String| group.contains(text) || name.contains(text);
            (self.filter.is_empty() || self.filter.iter().any(mentions)) && !self.skip.iter().any(mentions)
        };
        let mut verdicts = Vec::<Verdict>::new();
        for folder in &self.folders {
            miette::ensure!(folder.exists(), "{} does not exist; docs/machine.md lists the suites", folder.display());
            verdicts.extend(if vice::is_in(folder) {
                vice::run(folder, &self.vice, &is_chosen)?
            } else if klaus::is_in(folder) {
                klaus::run(folder, &is_chosen)?
            } else {
                vectors::run(folder, &is_chosen)?
            });
        }
        miette::ensure!(!verdicts.is_empty(), "no test was found");
        print_table(&verdicts);
        let failures: usize = verdicts.iter().map(|verdict| verdict.cases - verdict.passed).sum();
        miette::ensure!(failures == 0, "{failures} failed");
        Ok(())
    }
}

/// The CPU's suites run in this process, and only a release build has the unrolled CPU that users get.
fn run_again_as_release() -> Result<()> {
    let xtask: PathBuf = crate::release_build(&["--package", "xtask"], "xtask")?;
    let status: ExitStatus = Command::new(xtask).args(std::env::args_os().skip(1)).status().into_diagnostic()?;
    miette::ensure!(status.success(), "the release build does not conform");
    Ok(())
}

/// Whether the test of this group and name is to run.
type Chooser<'a> = dyn Fn(&str, &str) -> bool + Sync + 'a;

fn print_table(verdicts: &[Verdict]) {
    let mut groups = BTreeMap::<&str, (usize, usize)>::new();
    for verdict in verdicts {
        if let Some(fault) = &verdict.fault {
            println!("FAIL  {}  {}: {fault}", verdict.group, verdict.name);
        }
        let (passed, cases): &mut (usize, usize) = groups.entry(&verdict.group).or_default();
        *passed += verdict.passed;
        *cases += verdict.cases;
    }
    let total: (usize, usize) = groups.values().fold((0, 0), |sum, group| (sum.0 + group.0, sum.1 + group.1));
    println!("\n{:20} {:>8} {:>8}", "group", "passed", "of");
    for (group, (passed, cases)) in groups.into_iter().chain([("total", total)]) {
        println!("{group:20} {passed:8} {cases:8}");
    }
}
