//! `rasterline acme`: ACME's own command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use rasterline_build::{Built, Definition, Input, Output, Plan, build};
use rasterline_dialects::acme::{self, Findings, Message, Settings, Version};
use rasterline_isa::Cpu;
use rasterline_object::{Address, Image, OutputFormat};
use rasterline_source::{Diagnostic, Level, Lint, Severity, SourceMap, host_path};

use super::console::{Console, wants_colour};
use super::foreign::Arguments;
use super::messages::{self, Place, capitalised, wording};
use crate::files::{self, FileSystem};
use crate::report::printable;
use crate::{Error, Result};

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
    #[arg(long, value_name = "VALUE", value_parser = byte)]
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

/// Switches may share a dash. Each that needs a file or a format then takes the next word, a digit after `v` is its
/// level, and the rest of the word belongs to `D`, `I` or `W`.
fn unbundled(words: Vec<OsString>) -> Vec<OsString> {
    let command: clap::Command = Flags::command();
    let has_value = |name: &str| {
        let is_named = |flag: &&clap::Arg| flag.get_long_and_visible_aliases().is_some_and(|all| all.contains(&name));
        command.get_arguments().find(is_named).is_some_and(|flag| flag.get_action().takes_values())
    };
    let mut words = words.into_iter();
    let mut apart = Vec::<OsString>::new();
    while let Some(word) = words.next() {
        let Some(mut switches) = word.to_str().and_then(|text| text.strip_prefix('-')).filter(|rest| !rest.is_empty())
        else {
            apart.push(word);
            continue;
        };
        if let Some(name) = switches.strip_prefix('-') {
            let following: usize = if name.is_empty() { usize::MAX } else { has_value(name).into() };
            apart.extend(std::iter::once(word).chain(words.by_ref().take(following)));
            continue;
        }
        while let Some(switch) = switches.chars().next() {
            let rest: &str = &switches[switch.len_utf8()..];
            // ACME refuses a value that is attached to one of the first four; rasterline has always taken it.
            let is_attached: bool = !rest.chars().all(|next| "forlvV".contains(next) || next.is_ascii_digit());
            let (length, takes_next): (usize, bool) = match switch {
                'f' | 'o' | 'r' | 'l' if !is_attached => (0, true),
                'f' | 'o' | 'r' | 'l' | 'D' | 'I' | 'W' => (rest.len(), rest.is_empty()),
                'v' => (rest.starts_with(|next: char| next.is_ascii_digit()).into(), false),
                _ => (0, false),
            };
            let value: &str = if switch == 'v' && length == 0 { "1" } else { &rest[..length] };
            apart.push(format!("-{switch}{value}").into());
            apart.extend(words.by_ref().take(takes_next.into()));
            switches = &rest[length..];
        }
    }
    apart
}

pub(super) fn run(arguments: Arguments, console: Console) -> Result<ExitCode> {
    let assemble = |flags: Flags| {
        if flags.version {
            console.print(format!("This is rasterline {}, as ACME, release 0.97\n", env!("CARGO_PKG_VERSION")));
            return Ok(ExitCode::SUCCESS);
        }
        flags.assemble(console)
    };
    arguments.run(|words| Ok(unbundled(words)), assemble)
}

/// For a message that is about no source.
pub(super) fn first_line(diagnostic: &Diagnostic, _: &SourceMap) -> String {
    format!("{}: {}", capitalised(diagnostic.severity), wording(diagnostic))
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
        for (name, value) in &self.definitions {
            plan.settings.definitions.retain(|(earlier, _)| earlier != name);
            plan.settings.definitions.push((name.clone(), value.clone()));
        }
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

    fn assemble(&self, console: Console) -> Result<ExitCode> {
        let mut built: Built = build(&self.plan(), &FileSystem);
        let is_saved: bool = built.files.paths().next().is_some();
        if !is_saved && built.failure.is_none() && !built.has_errors() {
            let warning = Diagnostic::new(Severity::Warning, "the program was not saved");
            built.diagnostics.push(warning.help("name its file with `-o` or with `!to`"));
        }
        self.show(console, &built);
        if let Some(failure) = built.failure.take() {
            return Err(Error::new(failure));
        }
        if built.has_errors() {
            return Ok(ExitCode::FAILURE);
        }
        self.add_reports(&mut built);
        files::write(&built.files, &built.inputs)?;
        console.print(self.summary(&built.image, is_saved));
        Ok(ExitCode::SUCCESS)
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

    fn show(&self, console: Console, Built { diagnostics, sources, byproducts, .. }: &Built) {
        let nothing = Findings::default();
        let findings: &Findings = byproducts.details().unwrap_or(&nothing);
        if diagnostics.is_empty() && findings.messages.is_empty() {
            return;
        }
        // What `!warn` says is one line each, since build scripts pick values out of it.
        let said = |Message { site, context, text, .. }: &Message| {
            let warning = Diagnostic::new(Severity::Warning, format!("!warn: {text}")).at(*site);
            printable(self.headed(&warning, context, sources)) + "\n"
        };
        self.complain(console, findings.messages.iter().map(said).collect());

        let mut errors = diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_error());
        let first_spare = self.maxerrors.and_then(|most| errors.nth(most.max(1) as usize));
        let diagnostics: &[Diagnostic] = &diagnostics[..first_spare.map_or(diagnostics.len(), |(index, _)| index)];
        let headed = |diagnostic: &Diagnostic, sources: &SourceMap| match &diagnostic.primary {
            Some(label) => self.headed(diagnostic, &findings.context_at(label.site, sources), sources),
            None => first_line(diagnostic, sources),
        };
        if self.msvc {
            self.complain(console, diagnostics.iter().map(|one| printable(headed(one, sources)) + "\n").collect());
        } else if console.is_for_people() || self.use_stdout || self.color {
            let colour: bool = self.color || (!self.use_stdout && wants_colour(&std::io::stderr()));
            self.complain(console, messages::render_below(headed, diagnostics, sources, colour));
        } else {
            console.diagnostics(diagnostics, sources);
        }
    }

    /// The first line of a message about the zone or macro `context`.
    fn headed(&self, diagnostic: &Diagnostic, context: &str, sources: &SourceMap) -> String {
        let Some(Place { file, line }) = Place::of(diagnostic, sources) else { return first_line(diagnostic, sources) };
        let (severity, text): (&str, String) = (capitalised(diagnostic.severity), wording(diagnostic));
        match self.msvc {
            true => format!("{file}({line}) : {severity} ({context}): {text}"),
            false => format!("{severity} - File {file}, line {line} ({context}): {text}"),
        }
    }

    fn complain(&self, console: Console, text: String) {
        if self.use_stdout {
            console.print_styled(&text);
        } else {
            console.complain_styled(&text);
        }
    }
}
