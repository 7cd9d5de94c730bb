//! Starting, running, watching and naming a simulated machine.

mod cartridge;
mod coverage;
mod fault;
mod paths;
mod profile;
mod program;
mod rig;
mod watcher;
mod wording;
mod words;

pub use coverage::{Count, Coverage, FileCoverage, Hits, LineCoverage, Share};
pub use fault::{Fault, Place, Purpose};
pub use paths::tidy_path;
pub use profile::{IDLE_NAME, Profile, Profiler, RasterChart};
pub use program::{Program, Programs};
pub use rig::{FRAMES_PER_KEY, Keystroke, Pause, Preservation, Rig, Timing, keystrokes};
pub use watcher::Instruments;
pub use watcher::budget::{Budget, Limit};
pub use watcher::record::{Entry, MAX_ENTRIES, Watched};
pub use watcher::taint::Taint;
pub use wording::{counted, grouped, table};
pub use words::{Check, Model, Register, Vocabulary};
