//! `rasterline debug` and `rasterline dap`.

mod host;
mod project;
mod terminal;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use rasterline_debug::{Launched, Subject};
use rasterline_rig::Rig;
use rasterline_runner::{CaseFilter, Interruption, Problem, RecordedCase, record_case};
use rasterline_source::Diagnostic;

use super::console::Console;
use super::run::StartFlags;
use super::test::build_all;
use super::with_large_stack;
use crate::program::load_with;
use crate::testing::{DiskHost, problem_of};
use crate::{Assembler, Error, Program, Result};
use host::World;

#[derive(Debug, clap::Parser)]
#[command(about = None, long_about = None)]
pub(super) struct Debug {
    /// Anything that `run` takes, a project's folder or manifest, or a .t65 file
    program: PathBuf,
    /// In a .t65 file, the test with this name, or a part of it [default: the first that fails]
    #[arg(short = 'k', long, value_name = "NAME", allow_hyphen_values = true)]
    test: Option<String>,
    /// The case of that test with these values, and on this machine: m=3,n=4,ntsc [default: the first that fails]
    #[arg(long, value_name = "BINDINGS")]
    case: Option<CaseFilter>,
    /// Take names and lines from this source or ELF file too, for code that the program unpacks or loads
    #[arg(long = "source", value_name = "FILE")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    start: StartFlags,
}

pub(super) fn serve(console: Console) -> Result<ExitCode> {
    with_large_stack(|| match rasterline_debug::serve(io::stdin(), &mut io::stdout(), &World::new(console.aside())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::input(format!("cannot answer: {error}"))),
        _ => Ok(ExitCode::SUCCESS),
    })
}

impl Debug {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        self.check_flags()?;
        with_large_stack(|| terminal::converse(&self, console))
    }

    fn is_test(&self) -> bool {
        self.program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("t65"))
    }

    fn check_flags(&self) -> Result<()> {
        match self.is_test() {
            true if self.start.chooses_machine() || !self.sources.is_empty() => {
                Err(Error::usage("a test file chooses its own machine, programs, labels and disks"))
            }
            false if self.test.is_some() || self.case.is_some() => {
                Err(Error::usage("only a .t65 file has tests and cases"))
            }
            _ => Ok(()),
        }
    }

    fn launch(&self, console: Console, stop: &Interruption) -> std::result::Result<Launched, Vec<Problem>> {
        let mut files = DiskHost::new(self.start.assembler(), self.start.roms.choice());
        let mut warnings = Vec::<Problem>::new();
        let subject: Subject = match self.is_test() {
            true => Subject::Test(Box::new(self.record(&mut files, console, stop)?)),
            false => Subject::Program(Box::new(
                self.start(console, &mut warnings).map_err(|error| vec![problem_of(&error)])?,
            )),
        };
        warnings.extend(files.take_warnings());
        Ok(Launched { subject, files: Box::new(files), warnings })
    }

    /// Builds the test's project first, as `test` does.
    fn record(
        &self,
        files: &mut DiskHost,
        console: Console,
        stop: &Interruption,
    ) -> std::result::Result<RecordedCase, Vec<Problem>> {
        let paths: &[PathBuf] = std::slice::from_ref(&self.program);
        let failures: Vec<Error> = build_all(paths, false, self.start.assembler().profile, console, &mut Vec::new())
            .map_err(|error| vec![problem_of(&error)])?;
        files.has_stale_outputs = !failures.is_empty();
        record_case(&self.program, (self.test.as_deref(), self.case.clone()), files, stop)
            .map_err(|problems| failures.iter().map(problem_of).chain(problems).collect())
    }

    fn start(&self, console: Console, warnings: &mut Vec<Problem>) -> Result<Rig> {
        let mut note = |mut program: Program| {
            let diagnostics: Vec<Diagnostic> = std::mem::take(&mut program.warnings);
            warnings.extend(
                (!diagnostics.is_empty()).then(|| Problem { diagnostics, sources: program.sources.clone().into() }),
            );
            program
        };
        let assembler: Assembler = self.start.assembler();
        let path: PathBuf = project::program_meant(&self.program, assembler.profile)?;
        let media = std::iter::once(&path).chain(&self.start.disk.disk);
        let inside: Vec<PathBuf> = project::build_afresh(media, assembler.profile, console)?;
        let mut program: Program = note(self.start.read_program(&path, console)?);
        if !inside.is_empty() {
            project::forget_lines_if_crunched(&mut program);
        }
        // A program that was known twice would have two meanings for each name.
        let mut known: Vec<PathBuf> =
            program.sources.files().filter_map(|(_, file)| file.path().canonicalize().ok()).collect();
        let is_new = |source: &&PathBuf| match source.canonicalize() {
            Ok(real) if known.contains(&real) => false,
            real => {
                known.extend(real);
                true
            }
        };
        let wanted = self.sources.iter().chain(&inside).filter(is_new);
        let sources: Vec<Program> = wanted.map(|source| load_with(source, &assembler)).collect::<Result<_>>()?;
        let mut rig: Rig = self.start.rig(&path, program, false, &mut Vec::new())?;
        rig.follow(sources.into_iter().map(|source| Arc::new(note(source).into())).collect());
        Ok(rig)
    }
}
