//! What an output may not replace: an input, another output, or a file of another kind.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::journal;
use super::kinds::Change;
use super::replace::Replacement;
use crate::{Error, Result};

static IS_FORCED: AtomicBool = AtomicBool::new(false);
static IS_STAND_IN: AtomicBool = AtomicBool::new(false);

/// `--force`: for the rest of this process, an output may replace any file that is no input.
pub(crate) fn allow_replacing_any_kind() {
    IS_FORCED.store(true, Ordering::Relaxed);
}

/// For the rest of this process, a report may replace one that another tool wrote.
pub(crate) fn stand_in() {
    IS_STAND_IN.store(true, Ordering::Relaxed);
}

pub(super) fn is_stand_in() -> bool {
    IS_STAND_IN.load(Ordering::Relaxed)
}

/// Besides `inputs`, it spares all that the command has read or written so far.
pub(super) fn check(outputs: &[Replacement<'_>], inputs: &[PathBuf]) -> Result<()> {
    // Only files of one length can be the same file, which spares opening nearly all of them.
    let mut existing = Vec::<(&Replacement<'_>, u64)>::new();
    let mut places = HashSet::<&Path>::new();
    for output in outputs {
        let length: Option<u64> = output.existing.as_ref().map(fs::Metadata::len);
        let twin = existing.iter().find(|&&(other, its_length)| Some(its_length) == length && output.is(&other.place));
        if let Some((other, _)) = twin {
            return Err(clash(other.path, output.path));
        }
        if !places.insert(&output.place) {
            return Err(clash(output.path, output.path));
        }
        existing.extend(length.map(|length| (output, length)));
    }
    let output_at = |path: &PathBuf| {
        let length: u64 = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        existing.iter().find(|&&(output, own)| own == length && output.is(path)).map(|&(output, _)| output)
    };
    if existing.is_empty() {
        return Ok(());
    }
    let lengths: Vec<u64> = existing.iter().map(|&(_, length)| length).collect();
    let read: Vec<PathBuf> = journal::files_read(&lengths);
    // The journal has all that a stand-in has read, with lengths that spare a look at each.
    let inputs: &[PathBuf] = if is_stand_in() { &[] } else { inputs };
    if let Some(output) = inputs.iter().chain(&read).find_map(output_at) {
        let message: String = format!("will not write over {}, which this command reads", output.path.display());
        return Err(Error::input_with_help(message, "give the output another name"));
    }
    if let Some(output) = journal::files_written().iter().filter_map(output_at).find(|output| !output.is_there()) {
        return Err(clash(output.path, output.path));
    }
    if IS_FORCED.load(Ordering::Relaxed) {
        return Ok(());
    }
    existing.into_iter().try_for_each(|(output, _)| spare_other_kind(output))
}

fn spare_other_kind(output: &Replacement<'_>) -> Result<()> {
    let old: &[u8] = output.old_bytes().map_err(|error| output.failed(error))?.unwrap_or_default();
    let change = Change {
        names: [output.path, &output.place],
        old,
        new: output.bytes,
        role: output.role,
        is_by_stand_in: is_stand_in(),
    };
    let Some(loss) = change.loss() else { return Ok(()) };
    // `--watch` goes on once the user has removed it.
    journal::note_look(output.path);
    Err(Error::input_with_help(
        format!("will not write over {}, which {loss}", output.path.display()),
        "give the output another name, remove the file, or run rasterline with `--force`",
    ))
}

/// The error for two outputs that are one file.
pub(super) fn clash(first: &Path, second: &Path) -> Error {
    Error::input(match first == second {
        true => format!("two outputs are both named {}", first.display()),
        false => format!("two outputs, {} and {}, are the same file", first.display(), second.display()),
    })
}
