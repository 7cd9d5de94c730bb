//! `rasterline acme`: ACME's own command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use rasterline_build::{Built, Definition, Failure, Input, Output, Plan, build};
use rasterline_dialects::acme::{self, Findings, Message, Settings, Version};
use rasterline_isa::Cpu;
use rasterline_object::{Address, Image, OutputFormat};
use rasterline_source::{Diagnostic, Level, Lint, Location, Severity, SourceMap, host_path};

use super::console::Console;
use crate::files::{self, FileSystem};
use crate::{Error, Result, report};

/// The arguments as they were given, since ACME's wrong usage has an exit status of its own.
#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Acme {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Assembles as ACME 0.97 does, with its flags. The variable ACME names its library folder.
#[derive(Debug, Parser)]
#[command(name = "rasterline acme", no_binary_name = true, args_override_self = true, arg_required_else_help = true)]
struct Flags {
    /// Assembled in order, as one source
    #[arg(value_name = "FILE", required_unless_present = "version")]
    sources: Vec<PathBuf>,
    /// plain, cbm or apple [default: plain; for `!to`, cbm]
    #[arg(short, long, value_parser = |name: &str| acme::format_named(name.as_bytes()))]
    format: Option<OutputFormat>,
    /// The file to write, in place of what `!to` names
    #[arg(short, long, value_name = "FILE")]
    outfile: Option<PathBuf>,
    /// Write every source line with its address and bytes
    #[arg(short, long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the global symbols as assignments
    #[arg(short = 'l', long, visible_alias = "labeldump", value_name = "FILE")]
    symbollist: Option<PathBuf>,
    /// Write the global symbols for VICE's monitor
    #[arg(long, value_name = "FILE")]
    vicelabels: Option<PathBuf>,
    /// The origin until the source sets one
    #[arg(long, value_name = "VALUE", value_parser = address)]
    setpc: Option<Address>,
    /// 6502, nmos6502, 6510, 65c02, r65c02 or w65c02
    #[arg(long, value_parser = |name: &str| acme::cpu_named(name.as_bytes()))]
    cpu: Option<Cpu>,
    /// What fills the gaps between segments
    #[arg(long, value_name = "VALUE", value_parser = byte, allow_hyphen_values = true)]
    initmem: Option<u8>,
    /// Show no more errors than this
    #[arg(long, value_name = "NUMBER", value_parser = number)]
    maxerrors: Option<i64>,
    /// Has no effect: macros and includes may nest 1000 deep
    #[arg(long, value_name = "NUMBER", value_parser = number)]
    maxdepth: Option<i64>,
    /// Leading zeros do not make an operand wide
    #[arg(long)]
    ignore_zeroes: bool,
    /// Segments that overlap are an error
    #[arg(long)]
    strict_segments: bool,
    /// From -v1 up, say what is saved; from -v2 up, list the stretches of memory too
    #[arg(short, value_name = "DIGIT", default_value_t = 0, hide_default_value = true)]
    verbosity: u8,
    /// Define a global symbol
    #[arg(short = 'D', value_name = "SYMBOL=VALUE", value_parser = definition)]
    definitions: Vec<(String, Definition)>,
    /// Look for files here too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Tune the warnings
    #[arg(short = 'W', value_enum, value_name = "WARNING")]
    warnings: Vec<WarningFlag>,
    /// Print errors to standard output
    #[arg(long)]
    use_stdout: bool,
    /// Print errors as Visual Studio reads them
    #[arg(long)]
    msvc: bool,
    /// Colour errors, even in a pipe
    #[arg(long)]
    color: bool,
    /// Pseudo opcodes begin with `.` instead of `!`
    #[arg(long)]
    fullstop: bool,
    /// Behave like ACME 0.85, 0.86, 0.94.6, 0.94.8, 0.94.12 or 0.97
    #[arg(long, value_name = "VERSION", value_parser = version)]
    dialect: Option<Version>,
    /// Print the version
    #[arg(short = 'V', long)]
    version: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum WarningFlag {
    /// No warning about an indented label that looks like an instruction
    NoLabelIndent,
    /// The same as --dialect 0.94.8
    NoOldFor,
    /// Has no effect: there is no such warning
    NoBinLen,
    /// Has no effect: the warning about a missing `#` is always on
    TypeMismatch,
}

type Parsed<T> = std::result::Result<T, String>;

fn number(text: &str) -> Parsed<i64> {
    let (sign, magnitude): (i64, &str) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let prefixes: [(&str, u32); 6] = [("$", 16), ("0x", 16), ("0X", 16), ("%", 2), ("&", 8), ("", 10)];
    let value = |(prefix, radix): (&str, u32)| i64::from_str_radix(magnitude.strip_prefix(prefix)?, radix).ok();
    let found: Option<i64> = prefixes.into_iter().find_map(value);
    found.map(|value| value.wrapping_mul(sign)).ok_or_else(|| format!("`{text}` is not a number"))
}

fn address(text: &str) -> Parsed<Address> {
    Address::try_from(number(text)?).map_err(|_| "addresses run from $0000 to $ffff".to_owned())
}

fn byte(text: &str) -> Parsed<u8> {
    let value: i64 = number(text)?;
    if (-128..=255).contains(&value) { Ok(value as u8) } else { Err("it does not fit in a byte".to_owned()) }
}

fn definition(text: &str) -> Parsed<(String, Definition)> {
    let (name, value): (&str, &str) = text.split_once('=').ok_or("it needs `=` and a value")?;
    Ok((name.to_owned(), Definition::Integer(number(value)?)))
}

fn version(name: &str) -> Parsed<Version> {
    let unknown = || format!("there are {}", Version::ALL.map(Version::name).join(", "));
    Version::ALL.into_iter().find(|version| version.name() == name).ok_or_else(unknown)
}

impl Acme {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let arguments =
            self.arguments.into_iter().map(|argument| if argument == "-v" { "-v1".into() } else { argument });
        let flags: Flags = match Flags::try_parse_from(arguments) {
            Ok(flags) => flags,
            Err(error) => {
                let _ = error.print();
                return Ok(if error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
            }
        };
        if flags.version {
            console.print(format!("This is rasterline {}, as ACME, release 0.97\n", env!("CARGO_PKG_VERSION")));
            return Ok(ExitCode::SUCCESS);
        }
        flags.assemble(console).map(|()| ExitCode::SUCCESS).or_else(|error| match error.cause() {
            Failure::Source { diagnostics, sources } => {
                flags.show(console, diagnostics, sources);
                Ok(ExitCode::FAILURE)
            }
            _ => Err(error),
        })
    }
}

impl Flags {
    fn settings(&self) -> Settings {
        let has_old_loops: bool = self.warnings.contains(&WarningFlag::NoOldFor);
        Settings {
            version: self.dialect.or(has_old_loops.then_some(Version::V0_94_8)).unwrap_or_default(),
            origin: self.setpc,
            initial_memory: self.initmem,
            format: self.format,
            ignores_leading_zeros: self.ignore_zeroes,
            strict_segments: self.strict_segments,
            full_stop: self.fullstop,
            lists_symbols: self.symbollist.is_some() || self.vicelabels.is_some(),
            ..Settings::default()
        }
    }

    fn plan(&self) -> Plan {
        let mut plan = Plan::of([Input::Source(self.sources.clone())]);
        plan.stand_in = Some(Arc::new(self.settings()));
        plan.settings.cpu = self.cpu;
        plan.settings.definitions = self.definitions.clone();
        plan.settings.include_folders = self.include_folders.clone();
        // `!warn` is printed in ACME's own form instead.
        plan.settings.lints.set(Lint::User, Level::Allow);
        if self.warnings.contains(&WarningFlag::NoLabelIndent) {
            plan.settings.lints.set(Lint::IndentedLabel, Level::Allow);
        }
        plan.keeps_symbols = self.report.is_some();
        let format: OutputFormat = self.format.unwrap_or(OutputFormat::Raw);
        plan.outputs = vec![Output::Flat(self.outfile.clone().map(|path| (path, format)))];
        plan
    }

    fn assemble(&self, console: Console) -> Result<()> {
        let built: Built = build(&self.plan(), &FileSystem);
        let messages = built.byproducts.details::<Findings>().into_iter().flat_map(|findings| &findings.messages);
        self.complain(console, messages.map(|message| self.warning(message, &built.sources)).collect());
        let mut built: Built = built.checked().map_err(Error::new)?;
        self.show(console, &built.diagnostics, &built.sources);
        let is_saved: bool = built.files.paths().next().is_some();
        if !is_saved {
            let warning = Diagnostic::new(Severity::Warning, "the program was not saved");
            self.show(console, &[warning.help("name its file with `-o` or with `!to`")], &built.sources);
        }
        self.add_reports(&mut built);
        files::write(&built.files, &built.inputs)?;
        console.print(self.summary(&built.image, is_saved));
        Ok(())
    }

    /// The files that ACME makes of what it has found out about a source.
    fn add_reports(&self, built: &mut Built) {
        let Some(Findings { symbols, inclusions, .. }) = built.byproducts.details() else { return };
        if let Some(path) = self.symbollist.clone().or(symbols.file.as_deref().map(host_path)) {
            built.files.add_report(path, symbols.as_source());
        }
        if let Some(path) = &self.vicelabels {
            built.files.add_report(path, symbols.for_vice());
        }
        if let Some(path) = &self.report {
            built
                .files
                .add_report(path, acme::report(&built.main_files, inclusions, &built.image.rows, &built.sources));
        }
    }

    /// In ACME's words, since build scripts read them.
    fn summary(&self, image: &Image, is_saved: bool) -> String {
        let line = |what: &str, start: Address, end: u32| {
            format!("{what} {0} (0x{0:x}) bytes (0x{start:x} - 0x{end:x} exclusive).\n", end - u32::from(start))
        };
        let stretches = image.blocks.iter().filter(|_| self.verbosity > 1);
        let mut text: String = stretches.map(|block| line("Segment size is", block.address, block.end())).collect();
        if self.verbosity > 0 && is_saved {
            let start: Address = image.blocks.first().map_or(0, |block| block.address);
            text += &line("Saving", start, image.blocks.last().map_or(0, |block| block.end()));
        }
        text
    }

    fn show(&self, console: Console, diagnostics: &[Diagnostic], sources: &SourceMap) {
        let mut errors = diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_error());
        let first_spare = self.maxerrors.and_then(|most| errors.nth(most.max(1) as usize));
        let diagnostics: &[Diagnostic] = &diagnostics[..first_spare.map_or(diagnostics.len(), |(index, _)| index)];
        if !(self.msvc || self.use_stdout || self.color) {
            return console.diagnostics(diagnostics, sources);
        }
        let text: String = match self.msvc {
            true => diagnostics.iter().map(|diagnostic| for_visual_studio(diagnostic, sources)).collect(),
            false => report::render(diagnostics, sources, self.color),
        };
        self.complain(console, text);
    }

    /// One line in ACME's own form, since build scripts pick values out of it.
    fn warning(&self, Message { site, context, text, .. }: &Message, sources: &SourceMap) -> String {
        let Location { file, line, .. }: Location = sources.location(site.span);
        let path = sources.file(file).path().display();
        report::printable(match self.msvc {
            true => format!("{path}({line}) : Warning ({context}): !warn: {text}\n"),
            false => format!("Warning - File {path}, line {line} ({context}): !warn: {text}\n"),
        })
    }

    fn complain(&self, console: Console, text: String) {
        if self.use_stdout {
            console.print_styled(&text);
        } else {
            console.complain_styled(&text);
        }
    }
}

fn for_visual_studio(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    let place: String = diagnostic.primary.as_ref().map_or_else(String::new, |label| {
        let Location { file, line, .. }: Location = sources.location(label.site.span);
        format!("{}({line}) : ", sources.file(file).path().display())
    });
    let severity: &str = if diagnostic.is_error() { "Error" } else { "Warning" };
    report::printable(format!("{place}{severity}: {}\n", diagnostic.message))
}
