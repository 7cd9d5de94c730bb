//! `cargo xtask bench`: our speed as a ratio against each peer, in one run. `docs/speed.md` has the method.

mod assembly;
mod contest;
mod crunching;
mod debugger;
mod language_server;
mod programs;
mod projects;
mod scaling;
mod simulation;
mod syntaxes;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Args, Subcommand};
use miette::{IntoDiagnostic, Result};
use tempfile::TempDir;

#[derive(Debug, Args)]
pub(crate) struct Bench {
    /// What to measure [default: asm, c64, disk, test, debug and scaling]
    #[command(subcommand)]
    subject: Option<Subject>,
    /// Where a peer is, if not on PATH: acme, 64tass, dasm, ca65, ld65, cl65, beebasm, x64sc, exomizer, dali,
    /// or kickass (its jar)
    #[arg(long = "peer", global = true, value_name = "NAME=PATH")]
    peers: Vec<String>,
    /// VICE's folder of ROMs and palettes, if x64sc does not find it itself
    #[arg(long, global = true, value_name = "DIR")]
    vice_data: Option<PathBuf>,
    /// Measure this binary instead of building one
    #[arg(long, global = true, value_name = "FILE")]
    rasterline: Option<PathBuf>,
    /// How often to run each [default: for about three seconds, and at least 3 times]
    #[arg(long, global = true, value_name = "N")]
    rounds: Option<usize>,
    /// Leave the generated workloads in their temporary folder, to profile them
    #[arg(long, global = true)]
    keep: bool,
}

#[derive(Clone, Debug, Subcommand)]
enum Subject {
    /// Build generated programs, small and large, with each stand-in and with the real tool
    Asm,
    /// Simulate a busy and an idle C64
    C64,
    /// Load a file from a disk with a fastloader
    Disk,
    /// Run a trivial test and a sweep of 65,536 cases
    Test,
    /// Step back after ten simulated minutes, beside simulating 50 frames
    Debug,
    /// Compare inputs with others ten times their size
    Scaling,
    /// Run Klaus Dormann's 6502_functional_test.bin beside the mos6502 crate
    Cpu { file: PathBuf },
    /// Assemble your own source with every peer that gives the same bytes
    Source { file: PathBuf },
    /// Build the projects that a TOML file lists, by their own commands, with the stand-ins and with the real tools
    Projects { list: PathBuf },
    /// Crunch the PRGs of each folder, and compare the sizes and the cycles that they take to unpack
    Crunch {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Type into your own program under the language server, beside building it. Nothing is saved
    Lsp {
        /// The source that it starts from
        file: PathBuf,
        /// The file to type into [default: that source]
        #[arg(long, value_name = "FILE")]
        edit: Option<PathBuf>,
        /// The project's folder, which holds both, and in which it is built
        #[arg(long, default_value = ".")]
        folder: PathBuf,
    },
    /// Simulate your own PRG
    Program { file: PathBuf },
}

/// What every contest needs.
struct Arena<'a> {
    bench: &'a Bench,
    rasterline: PathBuf,
    scratch: TempDir,
}

impl Bench {
    pub(crate) fn run(&self) -> Result<()> {
        let rasterline: PathBuf = self.rasterline.as_deref().map_or_else(crate::release_binary, absolute)?;
        let scratch: TempDir = tempfile::Builder::new().disable_cleanup(self.keep).tempdir().into_diagnostic()?;
        if self.keep {
            println!("The workloads are in {}.", scratch.path().display());
        }
        let arena = Arena { bench: self, rasterline, scratch };
        println!("Median CPU time of whole processes, the same as a multiple of rasterline's, and peak memory.");
        if !Path::new(contest::GNU_TIME).exists() {
            println!("Without {}, no peak shows as less than this tool's own.", contest::GNU_TIME);
        }
        let usual = || vec![Subject::Asm, Subject::C64, Subject::Disk, Subject::Test, Subject::Debug, Subject::Scaling];
        self.subject.clone().map_or_else(usual, |subject| vec![subject]).iter().try_for_each(|subject| match subject {
            Subject::Asm => assembly::generated(&arena),
            Subject::Source { file } => assembly::own_source(&arena, &absolute(file)?),
            Subject::Projects { list } => projects::run(&arena, &absolute(list)?),
            Subject::C64 => simulation::workloads(&arena),
            Subject::Disk => simulation::fastloader(&arena),
            Subject::Program { file } => simulation::program(&arena, &file.display().to_string(), &absolute(file)?),
            Subject::Cpu { file } => simulation::bare_cpu(&arena, &absolute(file)?),
            Subject::Test => simulation::tests(&arena),
            Subject::Crunch { folders } => crunching::run(&arena, folders),
            Subject::Debug => debugger::step_back(&arena),
            Subject::Lsp { file, edit, folder } => {
                let edited: PathBuf = absolute(edit.as_ref().unwrap_or(file))?;
                language_server::keystrokes(&arena, &absolute(folder)?, &absolute(file)?, &edited)
            }
            Subject::Scaling => scaling::run(&arena),
        })
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| miette::miette!("{}: {error}", path.display()))
}

impl Arena<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        std::fs::write(self.path(name), text).into_diagnostic()
    }

    /// A peer's program. One that is missing is said to be, and left out.
    fn peer(&self, name: &str) -> Option<PathBuf> {
        let given =
            self.bench.peers.iter().filter_map(|peer| peer.strip_prefix(name)?.strip_prefix('=')).map(PathBuf::from);
        let search_path: std::ffi::OsString = std::env::var_os("PATH").unwrap_or_default();
        let on_path = std::env::split_paths(&search_path)
            .map(|folder| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)));
        let found: Option<PathBuf> = given.chain(on_path).find_map(|path| path.canonicalize().ok());
        if found.is_none() {
            println!("({name} was not found; point to it with --peer {name}=PATH)");
        }
        found
    }

    /// A command in the scratch folder, with arguments that are separated by spaces.
    fn command(&self, program: &Path, arguments: &str) -> Command {
        contest::command(program, self.scratch.path(), arguments.split_whitespace())
    }

    fn ours(&self, arguments: &str) -> Command {
        self.command(&self.rasterline, arguments)
    }

    fn hold(&self, title: &str, entrants: Vec<contest::Entrant>) -> Result<()> {
        contest::hold(title, entrants, self.bench.rounds).map(drop)
    }
}
