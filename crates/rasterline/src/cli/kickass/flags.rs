//! KickAssembler's flags. They are words after one dash, in any letter case, before or after the source.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rasterline_dialects::kickass::{Settings, StandIn};
use rasterline_isa::Cpu;

use crate::cli::console::Console;
use crate::{Error, Result, files};

pub(super) const HELP: &str = "\
Assemble as KickAssembler 5.25 does, with its flags

Usage: rasterline kickass SOURCE [FLAGS] [:NAME=TEXT]...

  -o FILE                 The file of the default segment
  -odir FOLDER            Where files go, from the source's folder
  -binfile, -mbfiles      Leave out the load address; write a file for each block
  -libdir FOLDER          Look for files here too
  -define NAME            Define a symbol of the preprocessor
  :NAME=TEXT              Put a string into cmdLineVars
  -symbolfile             Write the labels as source; -symbolfiledir FOLDER says where
  -vicesymbols            Write the labels and breakpoints for VICE
  -debugdump              Write a file for the C64 Debugger
  -bytedump               List the code in ByteDump.txt, or in -bytedumpfile FILE
  -showmem, -time         Print the blocks of each segment; print the time taken
  -log FILE               Write what is printed to this file too
  -aom, -afo              Let blocks overlap; let the source write outside the output folder
  -excludeillegal         Refuse the undocumented opcodes
  -pseudoc3x              Semicolons part a pseudocommand's arguments
  -warningsoff            Print no warnings
  -noeval, -nooutput      Only check syntax and names; write no files
  -replacefile OLD NEW    Read NEW wherever the source is OLD
  -cfgfile FILE           Take more flags from this file, which may not have -execute
  -execute COMMAND        Start this with the program's file; -executelog FILE takes its output
  -h, --help              Print this help
";

/// Configuration files may name one another.
const MOST_CONFIGURATIONS: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Flags {
    pub(super) source: Option<PathBuf>,
    pub(super) settings: Settings,
    pub(super) files: StandIn,
    pub(super) library_folders: Vec<PathBuf>,
    pub(super) cpu: Option<Cpu>,
    pub(super) log: Option<PathBuf>,
    pub(super) execute: Option<String>,
    pub(super) execute_log: Option<PathBuf>,
    pub(super) shows_time: bool,
    pub(super) hides_warnings: bool,
    pub(super) writes_nothing: bool,
    pub(super) wants_help: bool,
    output_folder: PathBuf,
    wants_symbols: bool,
    configurations: VecDeque<PathBuf>,
}

pub(super) fn wrong_usage(message: impl Into<String>) -> Error {
    Error::input_with_help(message, "`rasterline kickass --help` lists the flags")
}

/// The words of a line, in which quotes keep spaces.
pub(super) fn words(line: &str) -> Vec<String> {
    let mut is_quoted: bool = false;
    let parts = line.split(|character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    });
    parts.filter(|part| !part.is_empty()).map(|part| part.replace('"', "")).collect()
}

impl Flags {
    pub(super) fn parse(arguments: Vec<String>, console: Console) -> Result<Flags> {
        let mut flags = Flags::default();
        flags.take(arguments, console)?;
        let folder: PathBuf = flags.source.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        for _ in 0..MOST_CONFIGURATIONS {
            let Some(name) = flags.configurations.pop_front() else { break };
            flags.take_from_file(&folder.join(name), console)?;
        }
        flags.files.folder = folder.join(&flags.output_folder);
        let symbol_folder: PathBuf = flags.files.folder.join(flags.files.symbol_folder.take().unwrap_or_default());
        flags.files.symbol_folder = flags.wants_symbols.then_some(symbol_folder);
        flags.files.byte_dump = flags.files.byte_dump.take().map(|name| flags.files.folder.join(name));
        Ok(flags)
    }

    /// A file that came with a project must not start a program.
    fn take_from_file(&mut self, path: &Path, console: Console) -> Result<()> {
        let text = String::from_utf8_lossy(&files::read(path)?).into_owned();
        let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.trim_start().starts_with('#'));
        let given: (Option<String>, Option<PathBuf>) = (self.execute.take(), self.execute_log.take());
        self.take(lines.flat_map(words).collect(), console)?;
        if let Some(command) = &self.execute {
            console.status(format!(
                "warning: {} has `-execute {command}`, which is obeyed only on the command line",
                path.display()
            ));
        }
        (self.execute, self.execute_log) = given;
        Ok(())
    }

    fn take(&mut self, arguments: Vec<String>, console: Console) -> Result<()> {
        let mut arguments = arguments.into_iter();
        while let Some(word) = arguments.next() {
            let mut value = || arguments.next().ok_or_else(|| wrong_usage(format!("`{word}` needs a value")));
            match word.to_ascii_lowercase().as_str() {
                "-o" => self.files.output = Some(value()?.into()),
                "-odir" => self.output_folder = value()?.into(),
                "-binfile" => self.files.is_binary = true,
                "-mbfiles" => self.files.has_file_per_block = true,
                "-libdir" => self.library_folders.push(value()?.into()),
                "-define" => self.settings.defines.push(value()?),
                "-symbolfile" => self.wants_symbols = true,
                "-symbolfiledir" => self.files.symbol_folder = Some(value()?.into()),
                "-vicesymbols" => self.files.wants_vice_symbols = true,
                "-debugdump" => self.files.wants_debug_dump = true,
                "-bytedump" => _ = self.files.byte_dump.get_or_insert_with(|| "ByteDump.txt".into()),
                "-bytedumpfile" => self.files.byte_dump = Some(value()?.into()),
                "-showmem" => self.files.shows_memory = true,
                "-time" => self.shows_time = true,
                "-log" => self.log = Some(value()?.into()),
                "-aom" => self.settings.allows_overlap = true,
                "-afo" => self.files.may_write_anywhere = true,
                "-excludeillegal" => self.cpu = Some(Cpu::Nmos6502),
                "-pseudoc3x" => self.settings.has_old_pseudocommands = true,
                "-warningsoff" => self.hides_warnings = true,
                "-noeval" => self.settings.only_parses = true,
                "-nooutput" => self.writes_nothing = true,
                "-replacefile" => self.settings.replacements.push((value()?.into(), value()?.into())),
                "-cfgfile" => self.configurations.push_back(value()?.into()),
                "-execute" => self.execute = Some(value()?),
                "-executelog" => self.execute_log = Some(value()?.into()),
                "-h" | "-help" | "--help" => self.wants_help = true,
                // The original takes these too, and they change no file.
                "-fillbyte" | "-maxaddr" => drop(value()?),
                "-debug" | "-asminfotostdout" => {}
                "-asminfo" | "-asminfofile" => {
                    console.status(format!("warning: `{word} {}` is not supported", value()?))
                }
                "-dtv" => return Err(Error::input("the CPU `dtv` is not supported")),
                _ => self.take_other(word, console)?,
            }
        }
        Ok(())
    }

    fn take_other(&mut self, word: String, console: Console) -> Result<()> {
        match word.strip_prefix(':').map(|variable| variable.split_once('=').unwrap_or((variable, ""))) {
            Some((name, text)) => self.settings.variables.push((name.to_owned(), text.to_owned())),
            None if self.source.is_some() => console.status(format!("warning: `{word}` is no flag, and is ignored")),
            None if word.starts_with('-') => return Err(wrong_usage(format!("unknown flag `{word}`"))),
            None => self.source = Some(word.into()),
        }
        Ok(())
    }
}
