//! `rasterline disasm`

use std::path::PathBuf;
use std::process::ExitCode;

use rasterline_build::{Format, Plan, Subject};
use rasterline_formats::disassembly::{self, Options};
use rasterline_isa::{Address, Cpu};
use rasterline_rig::Programs;

use super::address::address_of;
use super::assembly_flags::cpu_parser;
use super::console::Console;
use crate::{Error, Program, Result, files};

#[derive(Debug, clap::Args)]
pub(super) struct Disasm {
    /// A PRG, an ELF executable, a CRT or a source file
    program: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Take names from this label file, of any assembler
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// The file is raw bytes that load here
    #[arg(long, value_name = "ADDRESS")]
    at: Option<String>,
    /// There is code here too: a label, or a number such as 49152, 0xc000 or '$c000'
    #[arg(long, value_name = "ADDRESS")]
    start: Vec<String>,
    /// Decode every byte, rather than follow the flow of control
    #[arg(long)]
    linear: bool,
    /// [default: what an ELF file says, or else 6510]
    #[arg(long, ignore_case = true, value_parser = cpu_parser())]
    cpu: Option<Cpu>,
}

impl Disasm {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        let program: Program = self.load()?;
        let usual_cpu: Cpu = if program.image.instruction_sets.cmos { Cpu::Wdc65c02 } else { Cpu::default() };
        let programs = Programs::of(program.clone().into());
        let entries: Vec<Address> = self.start.iter().map(|text| address_of(text, &programs)).collect::<Result<_>>()?;
        let options = Options { cpu: self.cpu.unwrap_or(usual_cpu), entries, linear: self.linear };
        let text: String = disassembly::write(&program.image, &options);
        match self.output {
            Some(path) => files::write_report(&path, text, &program.inputs)?,
            None => console.print(text),
        }
        Ok(ExitCode::SUCCESS)
    }

    fn load(&self) -> Result<Program> {
        let subject: Subject = match &self.at {
            Some(text) => {
                let address: Address = address_of(text, &Programs::default())?;
                Subject::Binary { path: self.program.clone(), address, skipped: 0 }
            }
            None if Format::of(&self.program) == Format::Raw => {
                let message: String = format!("{} does not say where it loads", self.program.display());
                return Err(Error::input_with_help(message, "give its address with `--at`"));
            }
            None => Subject::Program(self.program.clone()),
        };
        let plan = Plan { subject, label_file: self.labels.clone(), keeps_symbols: true, ..Plan::default() };
        let program = Program::build(&plan)?;
        if program.image.blocks.is_empty() {
            return Err(Error::input(format!("{} has no bytes to disassemble", self.program.display())));
        }
        Ok(program)
    }
}
