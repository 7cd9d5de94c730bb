//! `rasterline kickass`: KickAssembler's own command line. Every failure has the exit status 1.

mod flags;

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::Instant;

use rasterline_build::{Built, Input, Part, PartName, Placer, Plan, build};
use rasterline_dialects::kickass::{Settings, StandIn};
use rasterline_source::{Diagnostic, ExpansionKind, Location, Site, SourceMap, portable};

use super::console::Console;
use crate::files::{self, FileSystem};
use crate::{Error, Result};
use flags::{Flags, HELP, words, wrong_usage};

#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true, override_help = HELP)]
pub(crate) struct KickAss {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl KickAss {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let flags = Flags::parse(self.arguments, console)?;
        if flags.wants_help {
            console.print(HELP);
        } else {
            assemble(&flags, console)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn plan(flags: &Flags) -> Result<Plan> {
    let path: PathBuf = flags.source.clone().ok_or_else(|| wrong_usage("name a source"))?;
    let is_replaced = |(original, _): &&(PathBuf, PathBuf)| original.ends_with(&path) || path.ends_with(original);
    let input: Input = match flags.settings.replacements.iter().find(is_replaced) {
        Some((_, other)) => Input::Text { text: String::from_utf8_lossy(&files::read(other)?).into_owned(), path },
        None => Input::Source(vec![path]),
    };
    let stand_in = Some(StandIn { working_folder: std::env::current_dir().unwrap_or_default(), ..flags.files.clone() });
    let mut plan = Plan { placer: Placer::Unlinked, ..Plan::of([input]) };
    plan.stand_in = Some(Arc::new(Settings { stand_in, ..flags.settings.clone() }));
    plan.settings.include_folders = flags.library_folders.clone();
    plan.settings.cpu = flags.cpu;
    Ok(plan)
}

fn assemble(flags: &Flags, console: Console) -> Result<()> {
    let start = Instant::now();
    let mut built: Built = build(&plan(flags)?, &FileSystem);
    built.diagnostics.retain(|diagnostic| diagnostic.is_error() || !flags.hides_warnings);
    let mut said =
        String::from_utf8_lossy(&built.printed).into_owned() + &for_editors(&built.diagnostics, &built.sources);
    if flags.shows_time {
        let _ = writeln!(said, "Assemble time = {} ms", start.elapsed().as_millis());
    }
    console.print(&said);
    if let Some(path) = &flags.log {
        files::write_report(path, said, &built.inputs)?;
    }
    if let Some(failure) = built.take_failure() {
        return Err(Error::new(failure));
    }
    console.diagnostics(&built.diagnostics, &built.sources);
    for Part { name, bytes } in built.parts.drain(..).filter(|_| !flags.writes_nothing) {
        if let PartName::Asked(path) = name {
            built.files.add(path, bytes);
        }
    }
    files::write(&built.files, &built.inputs)?;
    match flags.execute.as_ref().zip(built.files.paths().next()) {
        Some((command, program)) => execute(command, program, flags.execute_log.as_deref()),
        None => Ok(()),
    }
}

/// The errors in the two forms that editors look for on standard output: a list of all, and the place of the first.
fn for_editors(diagnostics: &[Diagnostic], sources: &SourceMap) -> String {
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
    let Some(first) = errors.first() else { return String::new() };
    let site_of = |error: &Diagnostic| error.primary.as_ref().map(|label| label.site);
    let mut text = String::new();
    if errors.len() > 1 {
        let _ = writeln!(
            text,
            "Got {} errors and {} warnings while executing:",
            errors.len(),
            diagnostics.len() - errors.len()
        );
        for (error, site) in errors.iter().filter_map(|error| Some((error, site_of(error)?))) {
            let Location { file, line, column } = sources.location(site.span);
            let path: &Path = sources.file(file).path();
            let whole: PathBuf = portable(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
            let _ = writeln!(text, "  ({} {line}:{column}) Error: {}", whole.display(), error.message);
        }
    }
    let _ = writeln!(text, "\nError: {}", first.message);
    let calls = site_of(first)
        .into_iter()
        .flat_map(|site| sources.chain(site))
        .filter(|link| link.kind == ExpansionKind::Macro);
    let places = site_of(first).map(|site| ("at", site)).into_iter().chain(calls.map(|link| ("called at", link.call)));
    for (words, Site { span, .. }) in places {
        let Location { file, line, column } = sources.location(span);
        let name = sources.file(file).path().file_name().unwrap_or_default().display();
        let _ = writeln!(text, "{words} line {line}, column {column} in {name}");
    }
    text
}

/// Starts an emulator or the like, and does not wait for it.
fn execute(command: &str, program: &Path, log: Option<&Path>) -> Result<()> {
    let words: Vec<String> = words(command);
    let (name, arguments) = words.split_first().ok_or_else(|| wrong_usage("`-execute` needs a command"))?;
    let mut process = Command::new(name);
    process.args(arguments).arg(program);
    if let Some(path) = log {
        // The command writes there itself, so the guard gets its say first.
        files::write_report(path, "", &[])?;
        process.stdout(File::create(path).map_err(|cause| Error::file("write", path, cause))?);
    }
    process.spawn().map(drop).map_err(|cause| Error::file("start", Path::new(name), cause))
}
