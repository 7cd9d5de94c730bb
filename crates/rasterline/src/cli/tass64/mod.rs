//! `rasterline 64tass`: 64tass's own command line.

mod flags;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use rasterline_build::{Built, Files, Input, Plan, Role, build};
use rasterline_dialects::tass64::Findings;
use rasterline_isa::Cpu;
use rasterline_source::{Diagnostic, Level, Lint, Location, Severity, SourceMap};

use super::console::Console;
use super::foreign::{Arguments, with_response_files};
use super::messages::{render_below, severity_name, wording};
use crate::files::{self, FileSystem};
use crate::report::printable;
use crate::{Error, Result};
use flags::{Destination, Flags, Target};

pub(super) fn first_line(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    let Some(label) = &diagnostic.primary else {
        let severity: &str = if diagnostic.is_error() { "fatal error" } else { severity_name(diagnostic.severity) };
        return format!("64tass: {severity}: {}", wording(diagnostic));
    };
    let Location { file, line, column }: Location = sources.location(label.site.span);
    let path = sources.file(file).path().display();
    // Scripts pick values out of what `.warn` says.
    let text: String =
        if diagnostic.lint == Some(Lint::User) { diagnostic.message.clone() } else { wording(diagnostic) };
    format!("{path}:{line}:{column}: {}: {text}", severity_name(diagnostic.severity))
}

pub(super) fn run(arguments: Arguments, console: Console) -> Result<ExitCode> {
    let usage = |message: String| Error::input(format!("{message}; see `rasterline 64tass --help`"));
    let flags = Flags::parse(with_response_files(arguments.words, flags::split)?).map_err(usage)?;
    if flags.wants_help || flags.wants_version {
        console.print(if flags.wants_help { flags::help() } else { version() });
        return Ok(ExitCode::SUCCESS);
    }
    if flags.sources.is_empty() {
        return Err(usage("there is no source to assemble".to_owned()));
    }
    let mut built: Built = build(&flags.plan()?, &FileSystem);
    if let Some(failure) = built.failure.take() {
        return Err(Error::new(failure));
    }
    built.diagnostics.retain(|diagnostic| diagnostic.is_error() || !flags.hides_warnings);
    let mut writer = Writer::default();
    flags.complain(console, &built, &mut writer)?;
    let findings: Option<&Findings> = built.byproducts.details().filter(|_| !built.has_errors());
    let summary: Option<String> =
        findings.map(|findings| flags.add_files(findings, &built, &mut writer)).transpose()?;
    writer.finish(console, &built.inputs)?;
    // Standard output may be taken by a file.
    if !flags.is_quiet && writer.printed.is_empty() {
        console.print(flags.summary(&built, summary.as_deref().unwrap_or_default()));
    }
    Ok(ExitCode::from(u8::from(built.has_errors())))
}

/// Build scripts look for the version in this form.
fn version() -> String {
    format!("64tass Turbo Assembler Macro V1.60, as rasterline {} stands in for it\n", env!("CARGO_PKG_VERSION"))
}

/// Files that are yet to be written. Several flags may add to one.
#[derive(Default)]
struct Writer {
    files: Vec<(PathBuf, Vec<u8>, Role)>,
    printed: Vec<u8>,
}

impl Writer {
    fn add(&mut self, target: &Target, bytes: impl Into<Vec<u8>>, role: Role) -> Result<()> {
        let earlier = self.files.iter_mut().find(|(path, ..)| target.appends && *path == target.path);
        match earlier {
            _ if target.is_standard_output() => self.printed.extend(bytes.into()),
            Some((_, earlier, _)) => earlier.extend(bytes.into()),
            None => {
                let bytes: Vec<u8> = match target.appends {
                    true => [files::read_to_append(&target.path)?, bytes.into()].concat(),
                    false => bytes.into(),
                };
                self.files.push((target.path.clone(), bytes, role));
            }
        }
        Ok(())
    }

    fn finish(&mut self, console: Console, inputs: &[PathBuf]) -> Result<()> {
        let mut all = Files::default();
        for (path, bytes, role) in self.files.drain(..) {
            if role == Role::Program { all.add(path, bytes) } else { all.add_report(path, bytes) }
        }
        files::write(&all, inputs)?;
        console.print_bytes(&self.printed);
        Ok(())
    }
}

impl Flags {
    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::of([Input::Source(self.sources.clone())]);
        plan.stand_in = Some(Arc::new(self.settings.clone()));
        plan.settings.cpu = Some(self.cpu.clone().unwrap_or(Ok(Cpu::Nmos6502)).map_err(Error::input)?);
        plan.settings.include_folders = self.include_folders.clone();
        for (flag, lint) in [
            ("no-jmp-bug", Lint::IndirectJumpWrap),
            ("no-label-left", Lint::IndentedLabel),
            ("no-portable", Lint::PathCase),
        ] {
            if self.settings.warnings.iter().any(|given| given == flag) {
                plan.settings.lints.set(lint, Level::Allow);
            }
        }
        plan.keeps_symbols = self.list.is_some() || !self.labels.is_empty();
        Ok(plan)
    }

    fn complain(
        &self,
        console: Console,
        Built { diagnostics, sources, .. }: &Built,
        writer: &mut Writer,
    ) -> Result<()> {
        let text = || match self.hides_source_lines {
            true => diagnostics.iter().map(|diagnostic| printable(first_line(diagnostic, sources)) + "\n").collect(),
            false => render_below(first_line, diagnostics, sources, false),
        };
        match &self.errors {
            Destination::Usual if self.hides_source_lines => console.complain_styled(&text()),
            Destination::Usual => console.diagnostics(diagnostics, sources),
            Destination::Nowhere => {}
            Destination::File(target) => writer.add(target, text(), Role::Report)?,
        }
        Ok(())
    }

    /// It gives what the summary says of the programs.
    fn add_files(&self, findings: &Findings, built: &Built, writer: &mut Writer) -> Result<String> {
        let mut summary = String::new();
        for output in &self.outputs {
            let Some(target) = &output.target else { continue };
            writer.add(target, output.program.write(findings).map_err(Error::input)?, Role::Program)?;
            let map: String = output.program.memory_map(findings).map_err(Error::input)?;
            summary += &format!("Output file:       {}\n", target.path.display());
            match &output.map {
                Destination::Usual => summary += &map,
                Destination::Nowhere => {}
                Destination::File(file) => {
                    let title: String = format!("\nMemory map for output file: {}\n\n", target.path.display());
                    writer.add(file, title + "Type        Size      Range      Size    Name\n" + &map, Role::Report)?;
                }
            }
        }
        for (list, target) in &self.labels {
            writer.add(target, list.write(findings, &built.sources).map_err(Error::input)?, Role::Report)?;
        }
        if let Some(target) = &self.list {
            writer.add(target, self.listing.write(findings, &built.sources), Role::Report)?;
        }
        if let Some(target) = &self.dependencies {
            let programs = self.outputs.iter().filter_map(|output| output.target.as_ref());
            let made = programs.chain(&self.list).chain(self.labels.iter().map(|(_, target)| target));
            let mut targets: Vec<PathBuf> =
                made.filter(|made| !made.is_standard_output()).map(|made| made.path.clone()).collect();
            targets.dedup();
            let rule: Vec<u8> =
                rasterline_build::make_rule(&targets, &built.inputs, self.has_phony_targets).map_err(Error::new)?;
            writer.add(target, rule, Role::Report)?;
        }
        Ok(summary + &format!("Passes:            {}\n", findings.passes))
    }

    fn summary(&self, built: &Built, programs: &str) -> String {
        let mut text: String = version() + "\n";
        text.extend(built.inputs.iter().map(|path| format!("Assembling file:   {}\n", path.display())));
        for (title, severity) in [("Error messages:    ", Severity::Error), ("Warning messages:  ", Severity::Warning)]
        {
            let count: usize = built.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
            text.extend((count > 0).then(|| format!("{title}{count}\n")));
        }
        text + programs
    }
}
