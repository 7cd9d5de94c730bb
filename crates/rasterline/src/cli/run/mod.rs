//! `rasterline run`: runs a program on the simulated C64, and keeps what it shows.

mod session;
mod stop;
mod trace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use rasterline_build::Files;
use rasterline_rig::{Profiler, Programs};
use rasterline_runner::Picture;
use rasterline_sim::{Address, C64, CiaModel, Cycle, Machine, Model, Stop};

use super::address::address_of;
use super::assembly_flags::AssemblyFlags;
use super::console::Console;
use crate::animation::Animation;
use crate::files;
use crate::machine::{self, Firmware, RomChoice};
use crate::{Error, Program, Result, program};
use session::Session;
use trace::Trace;

const DEFAULT_FRAMES: u64 = 250;
/// A program for the debug cartridge ends by itself, so this limit is only for one that hangs.
const DEFAULT_FRAMES_WITH_DEBUG_CART: u64 = 50_000;
/// Thirty years of a C64's time, which keeps every sum of cycles far from overflow.
const MOST_CYCLES: Cycle = 1_000_000_000_000_000;

#[derive(Debug, Args)]
pub(super) struct Run {
    /// A PRG, a CRT, an ELF executable or a source file
    program: PathBuf,
    /// The video standard
    #[arg(long, value_enum, default_value_t)]
    model: Standard,
    /// Stop after this many frames [default: 250, or 50000 with --debugcart]
    #[arg(long, value_name = "N", conflicts_with = "cycles", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Stop after this many cycles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cycles: Option<Cycle>,
    /// Start here: a label, or a number such as 49152, 0xc000 or '$c000'
    #[arg(long, value_name = "ADDRESS")]
    start: Option<String>,
    /// Write the picture at the end as a PNG
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Write every frame as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Draw the frames that nobody looks at too, for the benchmark
    #[arg(long, hide = true)]
    draw_every_frame: bool,
    /// Print the screen's characters at the end
    #[arg(long)]
    text: bool,
    /// Print each instruction, with its labels, the registers and the raster position
    #[arg(long)]
    trace: bool,
    /// Print the calls and cycles of each routine
    #[arg(long)]
    profile: bool,
    /// Read the program's labels from this file, in any assembler's format
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// End when the program writes to $d7ff, with that byte as the exit status; reaching the limit gives 1
    #[arg(long)]
    debugcart: bool,
    #[command(flatten)]
    roms: RomChoice,
    /// The revision of the two CIAs
    #[arg(long, value_enum, default_value_t)]
    cia: CiaRevision,
    #[command(flatten, next_help_heading = "For a source file")]
    assembly: AssemblyFlags,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Standard {
    #[default]
    Pal,
    Ntsc,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum CiaRevision {
    #[default]
    #[value(name = "6526")]
    Old,
    #[value(name = "8521")]
    New,
}

impl Run {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        let mut program: Program = program::load_with(&self.program, &self.assembly.clone().assembler())?;
        if let Some(path) = &self.labels {
            program = program.with_labels(path)?;
        }
        console.diagnostics(&program.warnings, &program.sources);
        let firmware: Firmware = Firmware::load(&self.roms)?;
        let inputs: Vec<PathBuf> = [&program.inputs[..], &firmware.inputs].concat();
        let programs = Programs::of(program.into());
        let c64: C64 = self.start_machine(&programs, &firmware)?;

        let (first_cycle, until): (Cycle, Cycle) = (c64.cycle(), self.limit(&c64));
        let animation: Option<Animation> = self.gif.as_ref().map(|_| Animation::new(c64.model())).transpose()?;
        let mut session: Session = Session::new(c64, self.screenshot.is_some(), animation);
        session.draws_every_frame |= self.draw_every_frame;
        let mut observers: (Option<Trace<'_>>, Option<Profiler>) =
            (self.trace.then(|| Trace::new(&programs, first_cycle)), self.profile.then(Profiler::default));
        let stop: Stop = session.run(until, !self.trace, |c64, end| {
            observers.0.take_if(|trace| !trace.is_read());
            if matches!(observers, (None, None)) { c64.run(end) } else { c64.run_observed(end, &mut observers) }
        })?;
        let (trace, profiler): (Option<Trace<'_>>, Option<Profiler>) = observers;
        drop(trace);

        if let Some(mut profiler) = profiler {
            profiler.pause(session.c64().cycle(), session.c64().stolen_cycles());
            console.print(profiler.take_profile(&programs).text());
        }
        if self.text {
            console.print(session.c64().screen_text());
        }
        let failure: Option<Error> = stop::explain(stop, session.c64(), &programs);
        let elapsed: Cycle = session.c64().cycle() - first_cycle;
        files::write(&self.outputs(session)?, &inputs)?;
        match (failure, stop) {
            (Some(error), _) => Err(error),
            (None, Stop::DebugCart(status)) => Ok(ExitCode::from(status)),
            (None, _) if self.debugcart => Err(Error::input_with_help(
                format!("the program wrote nothing to $d7ff in {elapsed} cycles"),
                "give it longer with `--cycles` or `--frames`",
            )),
            (None, _) => Ok(ExitCode::SUCCESS),
        }
    }

    fn start_machine(&self, programs: &Programs, firmware: &Firmware) -> Result<C64> {
        let program: &rasterline_rig::Program = &programs.parts()[0];
        if program.image.instruction_sets.cmos {
            let message: String = format!("{} has 65C02 instructions, which a C64 lacks", self.program.display());
            return Err(Error::input_with_help(message, "run it from a test file with `machine 65c02`"));
        }
        let start: Option<Address> = self.start.as_deref().map(|text| address_of(text, programs)).transpose()?;
        let model: Model = match self.model {
            Standard::Pal => Model::Pal,
            Standard::Ntsc => Model::Ntsc,
        };
        let mut c64: C64 = match (&program.cartridge, start) {
            (None, _) => machine::boot_c64(model, firmware)?,
            (Some(cartridge), None) => machine::boot_cartridge(model, firmware, cartridge)?,
            (Some(_), Some(_)) => return Err(Error::usage("a cartridge starts by itself, so --start does not apply")),
        };
        c64.set_debug_cart(self.debugcart);
        c64.peripherals_mut().set_cia_model(match self.cia {
            CiaRevision::Old => CiaModel::Mos6526,
            CiaRevision::New => CiaModel::Mos8521,
        });
        if program.cartridge.is_none() {
            machine::start_program(&mut c64, firmware, &program.image, start)?;
        }
        Ok(c64)
    }

    /// The cycle at which to stop.
    fn limit(&self, c64: &C64) -> Cycle {
        let default: u64 = if self.debugcart { DEFAULT_FRAMES_WITH_DEBUG_CART } else { DEFAULT_FRAMES };
        let until: Cycle = match self.cycles {
            Some(cycles) => c64.cycle().saturating_add(cycles),
            None => machine::end_of_frame(c64, self.frames.unwrap_or(default)),
        };
        until.min(MOST_CYCLES)
    }

    fn outputs(&self, mut session: Session) -> Result<Files> {
        let mut outputs = Files::default();
        if let Some(path) = &self.screenshot {
            outputs.add(path, Picture::from(&session.last_picture()?).to_png());
        }
        if let (Some(path), Some(bytes)) = (&self.gif, session.finish_animation()?) {
            outputs.add(path, bytes);
        }
        Ok(outputs)
    }
}
