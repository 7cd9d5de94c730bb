//! A 6502 cross-assembler, linker, cycle-exact C64 simulator and test runner.

mod animation;
mod assemble;
mod cli;
mod disk_image;
mod error;
mod files;
mod program;
mod project;
mod report;
mod roms;
mod simulator;
mod testing;

pub use assemble::{Assembler, Dialect};
pub use cli::command_line;
pub use disk_image::DiskImage;
pub use error::{Error, Result};
pub use program::Program;
pub use project::{BuildReport, Project};
pub use simulator::{Frame, Joystick, Location, Model, Outcome, Register, Simulator, StubCall};
pub use testing::{TestReport, Tests};
