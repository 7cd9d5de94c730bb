//! The `rasterline` command: a module per subcommand.

mod acme;
mod address;
mod ar65;
mod asm;
mod assembly_flags;
mod beebasm;
mod build;
mod ca65;
mod cc65_flags;
mod cl65;
mod console;
mod convert;
mod crunch;
mod dasm;
mod debug;
mod disasm;
mod finish;
mod foreign;
mod kickass;
mod ld65;
mod library;
mod link;
mod lsp;
mod messages;
mod new;
mod output_flags;
mod review;
mod rom_flags;
mod run;
mod stand_ins;
mod tass64;
mod test;
mod trace_flags;
mod watch;
mod wav;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;
use std::thread::Builder;

use clap::{CommandFactory, Parser, Subcommand};
use rasterline_build::Failure;
use rasterline_heap::Deed;

use crate::{Error, Result, files};
use console::Console;
use messages::{FirstLine, MessageFormat};
use stand_ins::STAND_INS;

/// What a main thread has on Linux and macOS, and what the limits on nesting count on. On Windows it has 1 MB.
const STACK_SIZE: usize = 8 << 20;

/// Assemble, link, run and test 6502 programs.
#[derive(Debug, Parser)]
#[command(name = "rasterline", bin_name = "rasterline", version, arg_required_else_help = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// How errors and warnings are printed
    #[arg(long, global = true, value_enum, value_name = "FORMAT", default_value_t, display_order = 900)]
    message_format: MessageFormat,
    /// Let an output replace a file of another kind, such as a source
    #[arg(long, global = true, display_order = 901)]
    force: bool,
}

// Only the flags of the subcommand that runs are set up.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Assemble and link sources
    Asm(asm::Asm),
    /// Link ELF objects and archives
    Link(link::Link),
    /// Run a program on the simulated C64
    Run(run::Run),
    /// Run the tests in .t65 files
    Test(test::Test),
    /// Debug a program or a test at a prompt, forwards and backwards
    Debug(debug::Debug),
    /// Serve an editor as its debugger, over standard input and output
    Dap,
    /// Accept or reject the snapshots that have changed
    Review(review::Review),
    /// Make a project with a small program and its tests
    New(new::New),
    /// Build the project's programs, disks and cartridges
    Build(build::Build),
    /// Turn a picture, a SpritePad, CharPad or Koala file or a SID tune into bytes
    Convert(convert::Convert),
    /// Make a program smaller, so that it unpacks itself when it starts
    Crunch(crunch::CrunchProgram),
    /// Pack data, for the built-in unpack.asm to unpack
    Pack(crunch::PackData),
    /// Turn a program into source that assembles to the same bytes
    Disasm(disasm::Disasm),
    /// Write a built-in 6502 library as source in any dialect
    Library(library::WriteLibrary),
    /// Serve an editor as its language server, on standard input and output
    Lsp(lsp::Lsp),
    /// Stand in for BeebAsm, with its flags
    Beebasm(beebasm::BeebAsm),
    /// Stand in for ACME, with its flags
    Acme(foreign::Arguments),
    /// Stand in for KickAssembler, with its flags
    Kickass(kickass::KickAss),
    /// Stand in for DASM, with its flags
    Dasm(foreign::Arguments),
    /// Stand in for ca65, with its flags
    Ca65(foreign::Arguments),
    /// Stand in for ld65, with its flags
    Ld65(foreign::Arguments),
    /// Stand in for cl65, with its flags, for programs without C
    Cl65(foreign::Arguments),
    /// Stand in for ar65, with its operations
    Ar65(foreign::Arguments),
    /// Stand in for 64tass, with its flags
    #[command(name = "64tass")]
    Tass64(foreign::Arguments),
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// How the tool that it stands in for begins a message. `None` for rasterline's own commands.
    fn first_line(&self) -> Option<FirstLine> {
        Some(match self {
            Command::Acme(_) => acme::first_line,
            Command::Beebasm(_) => beebasm::first_line,
            Command::Ca65(_) => ca65::first_line,
            Command::Dasm(_) => dasm::first_line,
            Command::Ld65(_) => ld65::first_line,
            Command::Cl65(_) => cl65::first_line,
            Command::Ar65(_) => ar65::first_line,
            Command::Tass64(_) => tass64::first_line,
            // It also prints the lines that editors look for, on standard output.
            Command::Kickass(_) => messages::own_first_line,
            _ => return None,
        })
    }

    fn run(self, console: Console) -> Result<ExitCode> {
        if self.first_line().is_some() {
            files::stand_in();
        }
        match self {
            Command::Asm(command) => command.run(console),
            Command::Link(command) => command.run(console),
            Command::Run(command) => command.run(console),
            Command::Test(command) => with_large_stack(|| command.run(console)),
            Command::Debug(command) => command.run(console),
            Command::Dap => debug::serve(console),
            Command::Review(command) => command.run(console),
            Command::New(command) => command.run(console),
            Command::Build(command) => command.run(console),
            Command::Convert(command) => command.run(console),
            Command::Crunch(command) => command.run(console),
            Command::Pack(command) => command.run(console),
            Command::Disasm(command) => command.run(console),
            Command::Library(command) => command.run(console),
            Command::Lsp(command) => command.run(),
            Command::Beebasm(command) => command.run(console),
            Command::Acme(arguments) => acme::run(arguments, console),
            Command::Kickass(command) => command.run(console),
            Command::Ca65(arguments) => ca65::run(arguments, console),
            Command::Dasm(arguments) => dasm::run(&arguments, console),
            Command::Ld65(arguments) => ld65::run(arguments, console),
            Command::Cl65(arguments) => cl65::run(arguments, console),
            Command::Ar65(arguments) => ar65::run(arguments, console),
            Command::Tass64(arguments) => tass64::run(arguments, console),
            Command::Completions { shell } => {
                let mut script = Vec::<u8>::new();
                clap_complete::generate(shell, &mut CommandLine::command(), "rasterline", &mut script);
                console.print(script);
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

/// This process's arguments, with the wildcards expanded that a Windows shell leaves to the program. Through a link or
/// a copy that is named after another tool, they are for the subcommand that stands in for it.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = wild::args_os().collect();
    let name: &OsStr = arguments.first().and_then(|program| Path::new(program).file_stem()).unwrap_or_default();
    if let Some(tool) = STAND_INS.iter().find(|tool| name.eq_ignore_ascii_case(tool)) {
        arguments.insert(1, tool.into());
    }
    arguments
}

/// Runs the `rasterline` command with this process's arguments.
pub fn command_line() -> ExitCode {
    if cfg!(windows)
        && let Ok(thread) = Builder::new().stack_size(STACK_SIZE).spawn(run_command)
    {
        return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    run_command()
}

/// Runs `job` with room for the deepest test or expression.
fn with_large_stack(job: impl FnOnce() -> Result<ExitCode> + Send) -> Result<ExitCode> {
    let arena: Deed = rasterline_heap::hand_over();
    let ending = rasterline_runner::with_large_stack(|| {
        arena.accept();
        job()
    });
    ending.map_err(|error| Error::input(error.message))?
}

fn run_command() -> ExitCode {
    rasterline_heap::claim();
    let arguments: CommandLine = match CommandLine::try_parse_from(arguments()) {
        Ok(arguments) => arguments,
        Err(answer) => return finish::answer_for_clap(&answer),
    };
    let console = Console::new(arguments.message_format).starting_with(arguments.command.first_line());
    finish::guarded(arguments.force, || arguments.command.run(console)).unwrap_or_else(|error| {
        console.error(&error);
        ExitCode::from(if matches!(error.cause(), Failure::Usage(_)) { 2 } else { 1 })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stand_in_is_listed() {
        let command = CommandLine::command();
        let stands_in = |sub: &&clap::Command| sub.get_about().unwrap().to_string().starts_with("Stand in");
        let mut names: Vec<_> = command.get_subcommands().filter(stands_in).map(clap::Command::get_name).collect();
        let mut listed = STAND_INS.to_vec();
        names.sort();
        listed.sort();
        assert_eq!(names, listed);
    }
}
