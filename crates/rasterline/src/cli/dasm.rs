//! `rasterline dasm`: DASM's own command line. The source comes first, and each flag runs straight into its value,
//! which clap cannot read.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use rasterline_build::{Built, Failure, Input, Placer, Plan, build};
use rasterline_dialects::dasm::{Definition, Findings, Format, Settings, SymbolOrder};
use rasterline_source::{Diagnostic, SourceMap};

use super::console::Console;
use super::foreign::Arguments;
use super::messages::{FirstLine, Place, severity_name, wording};
use crate::files::{self, FileSystem};
use crate::{Error, Result};

const HELP: &str = "\
Assemble as DASM 2.20.16 does, with its flags

Usage: rasterline dasm SOURCE [FLAGS]

  -fN              The format: 1 with a load address (default), 2 in hunks, 3 raw
  -oFILE           The output [default: a.out]
  -lFILE, -LFILE   Write a listing
  -sFILE           Write the symbols
  -TN              Sort them by 0 name (default), 1 value
  -DNAME[=VALUE]   Define a symbol; without a value it is 0
  -MNAME=VALUE     Define it as `eqm` does
  -IDIR            Look for files here too
  -pN, -PN         Allow at most N passes
  -mN              Allow at most N KB of output [default: 640]
  -EN              Print errors as 0 Microsoft's tools do (default), 1 Dillon's, 2 GNU's
  -S               A second macro of one name is an error
  -vN, -d, -R      Have no effect
";

/// DASM's exit status after an error whose message has one of these phrases. After any other it is [`OTHER_ERROR`].
const STATUSES: [(u8, &[&str]); 9] = [
    (17, &["has reached `err`"]),
    (27, &["the processor `"]),
    (30, &["another processor"]),
    (25, &["the macro `"]),
    (18, &["the origin goes back", "which is negative"]),
    (14, &["`mac` is never closed"]),
    (9, &["division by zero"]),
    (4, &["more passes than"]),
    // These are what DASM hopes that another pass will mend.
    (
        3,
        &[
            "is not defined",
            "already defined",
            "never settle",
            "no pass can",
            "no origin",
            "branch out of range",
            "cannot find",
            "addressing mode",
            "there is no `",
            " has no `",
            "form with this operand",
            "an operand",
            "no operand",
            "gives this argument",
        ],
    ),
];
const OTHER_ERROR: u8 = 5;
const UNREADABLE_FILE: u8 = 2;
const TOO_LARGE: u8 = 39;

#[derive(Debug)]
struct Flags {
    source: PathBuf,
    settings: Settings,
    output: PathBuf,
    listing: Option<PathBuf>,
    symbols: Option<PathBuf>,
    include_folders: Vec<PathBuf>,
    most_kilobytes: usize,
    first_line: FirstLine,
}

fn wrong_usage(message: String) -> Error {
    Error::input_with_help(message, "`rasterline dasm --help` lists the flags")
}

fn in_form(diagnostic: &Diagnostic, sources: &SourceMap, place: fn(Place) -> String) -> String {
    let place: String = Place::outside_macros(diagnostic, sources).map(place).unwrap_or_default();
    format!("{place}{}: {}", severity_name(diagnostic.severity), wording(diagnostic))
}

pub(super) fn first_line(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    in_form(diagnostic, sources, |Place { file, line }| format!("{file} ({line}): "))
}

fn dillon_first_line(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    in_form(diagnostic, sources, |Place { file, line }| format!("line {line:7} {file:10} "))
}

fn gnu_first_line(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    in_form(diagnostic, sources, |Place { file, line }| format!("{file}:{line}: "))
}

impl Flags {
    fn parse(source: &OsString, words: &[OsString]) -> Result<Flags> {
        let mut flags = Flags {
            source: source.into(),
            settings: Settings { format: Some(Format::Prg), ..Settings::default() },
            output: "a.out".into(),
            listing: None,
            symbols: None,
            include_folders: Vec::new(),
            most_kilobytes: 640,
            first_line,
        };
        let mut order = SymbolOrder::Name;
        for word in words {
            let word: &str = &word.to_string_lossy();
            let unknown = || wrong_usage(format!("unknown flag `{word}`"));
            let (letter, value): (&str, &str) =
                word.strip_prefix(['-', '/']).and_then(|flag| flag.split_at_checked(1)).ok_or_else(unknown)?;
            let path = || match value {
                "" => Err(wrong_usage(format!("`{word}` needs a name right after it, with no space"))),
                _ => Ok(PathBuf::from(value)),
            };
            let number = || value.parse::<u16>().map_err(|_| wrong_usage(format!("`{word}` needs a number")));
            match (letter, value) {
                ("f", "1") => flags.settings.format = Some(Format::Prg),
                ("f", "2") => flags.settings.format = Some(Format::Hunks),
                ("f", "3") => flags.settings.format = Some(Format::Raw),
                ("E", "0") => flags.first_line = first_line,
                ("E", "1") => flags.first_line = dillon_first_line,
                ("E", "2") => flags.first_line = gnu_first_line,
                ("o", _) => flags.output = path()?,
                ("l" | "L", _) => flags.listing = Some(path()?),
                ("s", _) => flags.symbols = Some(path()?),
                ("I", _) => flags.include_folders.push(value.trim_matches('"').into()),
                ("T", _) => order = if matches!(value, "" | "0") { SymbolOrder::Name } else { SymbolOrder::Value },
                ("p" | "P", _) => flags.settings.most_passes = Some(number()?),
                ("m", _) => flags.most_kilobytes = number()?.into(),
                ("S", _) => flags.settings.is_strict = true,
                ("v" | "d" | "R", _) => {}
                ("D" | "M", _) if !value.is_empty() => {
                    let (name, expression): (&str, &str) = value.split_once('=').unwrap_or((value, "0"));
                    let (name, expression): (String, String) = (name.to_owned(), expression.to_owned());
                    flags.settings.definitions.push(Definition { name, expression, is_formula: letter == "M" });
                }
                _ => return Err(unknown()),
            }
        }
        flags.settings.symbol_order = flags.symbols.is_some().then_some(order);
        flags.settings.wants_listing = flags.listing.is_some();
        Ok(flags)
    }

    fn plan(&self) -> Plan {
        let mut plan = Plan::of([Input::Source(vec![self.source.clone()])]);
        plan.stand_in = Some(Arc::new(self.settings.clone()));
        plan.settings.include_folders = self.include_folders.clone();
        plan.placer = Placer::Unlinked;
        plan.keeps_symbols = self.listing.is_some();
        plan
    }

    /// Gives the exit status.
    fn assemble(&self, console: Console) -> Result<u8> {
        let mut built: Built = build(&self.plan(), &FileSystem);
        // A source says with `echo` why it fails.
        console.print_bytes(&built.printed);
        if let Some(failure) = built.take_failure() {
            return Err(Error::new(failure));
        }
        console.diagnostics(&built.diagnostics, &built.sources);
        if let Some(Findings { program, symbols, listing }) = built.byproducts.take_details() {
            if program.len() > self.most_kilobytes << 10 {
                let message: String = format!("the output is larger than the limit of {} KB", self.most_kilobytes);
                console.error(&Error::input_with_help(message, "allow more with `-m`"));
                return Ok(TOO_LARGE);
            }
            built.files.add(&self.output, program);
            for (path, report) in [(&self.symbols, symbols), (&self.listing, listing)] {
                if let Some(path) = path {
                    built.files.add_report(path, report);
                }
            }
        }
        files::write(&built.files, &built.inputs)?;
        console.print("\nComplete. (0)\n");
        Ok(0)
    }
}

fn status(diagnostics: &[Diagnostic]) -> u8 {
    let is_said = |phrase: &&str| diagnostics.iter().any(|error| error.is_error() && error.message.contains(phrase));
    STATUSES.iter().find(|(_, phrases)| phrases.iter().any(is_said)).map_or(OTHER_ERROR, |&(status, _)| status)
}

pub(super) fn run(arguments: &Arguments, console: Console) -> Result<ExitCode> {
    let Some((source, words)) = arguments.words.split_first().filter(|(first, _)| *first != "--help" && *first != "-h")
    else {
        console.print(HELP);
        return Ok(ExitCode::from(u8::from(arguments.words.is_empty())));
    };
    let flags = Flags::parse(source, words)?;
    let console: Console = console.starting_with(Some(flags.first_line));
    Ok(ExitCode::from(flags.assemble(console).unwrap_or_else(|error| {
        console.error(&error);
        match error.cause() {
            Failure::Source { diagnostics, .. } => status(diagnostics),
            _ => UNREADABLE_FILE,
        }
    })))
}
