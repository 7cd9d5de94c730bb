//! A 6502 cross-assembler, linker, cycle-exact C64 simulator and test runner.

mod animation;
mod assemble;
mod cc65;
mod cli;
mod disk;
mod error;
mod files;
mod machine;
mod output;
mod program;
mod project;
mod report;
mod saved_files;
mod simulator;
mod testing;

pub use assemble::{Assembler, Dialect};
pub use cli::command_line;
pub use error::{Error, Result};
pub use program::Program;
pub use simulator::{Frame, Joystick, Location, Model, Outcome, Register, Simulator, StubCall};
pub use testing::{TestReport, Tests};
