//! What an output may not replace: an input, another output, or a source that somebody wrote.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::authorship::{has_source_name, is_hand_written};
use super::replace::Replacement;
use crate::{Error, Result};

static IS_FORCED: AtomicBool = AtomicBool::new(false);

/// `--force`: for the rest of this process, an output may replace a source that is no input.
pub(crate) fn allow_replacing_sources() {
    IS_FORCED.store(true, Ordering::Relaxed);
}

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
    for input in inputs.iter().filter(|_| !existing.is_empty()) {
        let length: Option<u64> = fs::metadata(input).ok().filter(fs::Metadata::is_file).map(|found| found.len());
        if let Some((output, _)) = existing.iter().find(|&&(output, own)| Some(own) == length && output.is(input)) {
            let message: String = format!("will not write over {}, which this command reads", output.path.display());
            return Err(Error::input_with_help(message, "give the output another name"));
        }
    }
    if IS_FORCED.load(Ordering::Relaxed) {
        return Ok(());
    }
    existing.into_iter().try_for_each(|(output, _)| spare_source(output))
}

fn spare_source(output: &Replacement<'_>) -> Result<()> {
    if !has_source_name(output.path) && !has_source_name(&output.place) {
        return Ok(());
    }
    let old: Vec<u8> = fs::read(&output.place).map_err(|error| Error::file("write", output.path, error))?;
    if !is_hand_written(old, output.bytes) {
        return Ok(());
    }
    Err(Error::input_with_help(
        format!("will not write over {}, which looks like a file that was written by hand", output.path.display()),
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
