//! The end of every command that builds: what the build had to say is printed, and its files are written.

use rasterline_build::{Built, Plan, build};

use super::console::Console;
use crate::files::{self, FileSystem};
use crate::{Error, Result};

pub(super) fn build_and_write(plan: &Plan, console: Console) -> Result<()> {
    let mut built: Built = build(plan, &FileSystem);
    report(&mut built, console)?;
    files::write(&built.files, &built.inputs)
}

/// Prints a build's text and warnings, and fails if it failed. A program that did not fit still gets its map.
pub(super) fn report(built: &mut Built, console: Console) -> Result<()> {
    if built.is_whole {
        console.print(&built.printed);
        console.diagnostics(&built.diagnostics, &built.sources);
    } else {
        files::write(&built.files, &built.inputs).unwrap_or_else(|error| console.error(&error));
    }
    built.take_failure().map(Error::new).map_or(Ok(()), Err)
}
