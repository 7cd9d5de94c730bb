//! The test runner of rasterline: the `.t65` language, snapshots and reports.
//!
//! A file is parsed (`syntax`), its names are resolved against the loaded programs (`check`), and its statements are
//! interpreted (`eval`) against a machine that watches every instruction (a `Rig`). `schedule` shares the cases among
//! threads. Nothing here reads a file or a clock, or prints: a [`Host`] reads,
//! and the caller writes what the [`Results`] hold.

mod check;
mod eval;
mod host;
mod repl;
#[cfg(feature = "reports")]
mod report;
mod results;
mod schedule;
mod selection;
mod snapshot;
mod syntax;
mod value;
mod warnings;

pub use eval::{Interruption, Mark, Sight};
pub use host::{Host, LoadRequest, Problem};
pub use repl::{Answer, Formula, Repl, Script};
#[cfg(feature = "reports")]
pub use report::{Renderer, html_report, junit_report};
pub use results::{Results, TestResult};
pub use schedule::pool::with_large_stack;
pub use schedule::{
    FAILURE_ENDING, FAILURE_FOLDER, Listener, Microphone, Mutations, Options, RecordedCase, Spectators, Verdict,
    build_rig, mutate, record_case, run_tests, survey,
};
pub use selection::{CaseFilter, Shard};
pub use snapshot::{
    Content, Family, Mismatch, NewVersion, Picture, SNAPSHOT_FOLDER, SnapshotResult, StoredName, sprite_settings,
    vic_settings,
};
