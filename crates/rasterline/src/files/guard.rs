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

pub(super) fn check(outputs: &[Replacement<'_>], inputs: &[PathBuf], earlier_outputs: &[PathBuf]) -> Result<()> {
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
    if let Some(output) = inputs.iter().find_map(output_at) {
        let message: String = format!("will not write over {}, which this command reads", output.path.display());
        return Err(Error::input_with_help(message, "give the output another name"));
    }
    let differs = |output: &&Replacement<'_>| !fs::read(&output.place).is_ok_and(|bytes| bytes == output.bytes);
    if let Some(output) = earlier_outputs.iter().filter_map(output_at).find(differs) {
        return Err(clash(output.path, output.path));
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
