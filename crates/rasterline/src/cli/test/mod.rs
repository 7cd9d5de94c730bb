//! `rasterline test`

mod audience;
mod printer;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rasterline_build::{Files, Project};
use rasterline_runner::{CaseFilter, Options, Shard, html_report, junit_report};
use rasterline_source::portable;

use super::assembly_flags::{AssemblyFlags, with_test_warnings};
use super::console::Console;
use super::rom_flags::RomFlags;
use super::trace_flags::TraceFlags;
use super::{build, watch};
use crate::files::{self, FileSystem};
use crate::roms::RomChoice;
use crate::testing::render;
use crate::{Error, Result, TestReport, Tests};
use audience::Audience;
use printer::Printer;

#[derive(Debug, clap::Args)]
#[command(mut_args(with_test_warnings))]
pub(super) struct Test {
    /// Test files, or folders to search for .t65 files [default: the project's tests, or the working folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names contain this
    #[arg(short = 'k', value_name = "FILTER", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Accept new and changed snapshots
    #[arg(long)]
    update: bool,
    /// Run only the cases with these values, and on this machine: m=3,n=4,ntsc
    #[arg(long, value_name = "BINDINGS")]
    case: Option<CaseFilter>,
    #[command(flatten)]
    trace: TraceFlags,
    /// Write the frames of the first test that fails, or else of the first test, as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Print the calls and cycles of each routine
    #[arg(long)]
    profile: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the line and branch coverage as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Write index.html, with pictures, coverage and raster time, into this folder
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Run only the Ith of N shares of the tests
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    roms: RomFlags,
    #[command(flatten, next_help_heading = "For the sources that tests load")]
    assembly: AssemblyFlags,
}

/// The project that the working folder is in, if any.
pub(super) fn current_project() -> Result<Option<Project>> {
    let manifest: Option<PathBuf> = Project::find_manifest(Path::new(""), &FileSystem);
    manifest.map(|manifest| Project::load(&manifest, &FileSystem)).transpose().map_err(Error::new)
}

impl Test {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        if self.watch {
            watch::watch(console, || self.run_once(console, &mut Vec::new()).map(drop));
        }
        Ok(if self.run_once(console, &mut Vec::new())? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Whether all passed. What it reads is added to `inputs`.
    fn run_once(&self, console: Console, inputs: &mut Vec<PathBuf>) -> Result<bool> {
        let paths: Vec<PathBuf> = self.paths(console, inputs)?;
        inputs.extend_from_slice(&paths);
        let roms: RomChoice = self.roms.choice();
        if roms.roms.is_some() || roms.chargen.is_some() {
            roms.load(inputs)?;
        }
        let tests = Tests { paths, options: self.options(), assembler: self.assembly.clone().assembler(), roms };
        let mut printer = Printer::new(console, Audience::new(self.trace.clone(), self.gif.is_some()));
        let report: TestReport = tests.run_for(&mut printer)?;
        inputs.extend_from_slice(&report.inputs);
        if !report.results.found_nothing() {
            printer.finish(&report, self.profile);
        }
        files::write(&self.outputs(&report), inputs)?;
        if let Some(folder) = &self.html {
            console.print(format!("the report is {}\n", portable(folder.join("index.html")).display()));
        }
        if report.results.found_nothing() {
            return Err(self.nothing_found(&tests.paths));
        }
        if let (Some(gif), Some(path)) = (printer.audience.finish()?, &self.gif) {
            files::write_one(path, gif, inputs)?;
        }
        Ok(report.is_success())
    }

    /// A project is built first, so that its tests never load an old program.
    fn paths(&self, console: Console, inputs: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        if !self.paths.is_empty() {
            return Ok(self.paths.clone());
        }
        let Some(project) = current_project()? else { return Ok(vec![PathBuf::from(".")]) };
        build::build(&project, None, console, inputs)?;
        Ok(project.tests)
    }

    fn options(&self) -> Options {
        Options {
            filter: self.filter.clone(),
            case: self.case.clone(),
            shard: self.shard,
            update: self.update,
            is_terse: false,
            coverage: self.lcov.is_some() || self.html.is_some(),
            profile: self.profile || self.html.is_some(),
            allowed: self.assembly.allow.clone(),
            denied: self.assembly.deny.clone(),
            threads: self.jobs,
        }
    }

    fn outputs(&self, report: &TestReport) -> Files {
        let mut outputs = Files::default();
        if let Some(path) = &self.junit {
            outputs.add(path, junit_report(&report.results, &render));
        }
        if let (Some(path), Some(coverage)) = (&self.lcov, &report.results.coverage) {
            outputs.add(path, coverage.lcov());
        }
        if let Some(folder) = &self.html {
            outputs.add(folder.join("index.html"), html_report(&report.results, &render));
        }
        outputs
    }

    fn nothing_found(&self, paths: &[PathBuf]) -> Error {
        let places: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let help: &str = match (&self.filter, &self.case) {
            (_, Some(_)) => "no chosen test has a case with the values of `--case`",
            (Some(_), None) => "no test's name contains the text after `-k`",
            (None, None) => "tests are in files whose names end in .t65",
        };
        Error::input_with_help(format!("no tests were found in {}", places.join(", ")), help)
    }
}
