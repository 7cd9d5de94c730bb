//! `--watch`: do a job again whenever a file that it may have read changes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::console::Console;
use crate::{Error, Result};

/// Editors save in several steps; they are over when this long has passed without another.
const SETTLING_TIME: Duration = Duration::from_millis(80);

/// Runs `job` until the user interrupts. It adds the files that it read to the list that it is given, which keeps
/// those of earlier rounds. After a failure any change beside them counts, since the job may have missed a file.
pub(crate) fn watch(
    console: Console,
    mut job: impl FnMut(&mut Vec<PathBuf>) -> Result<()>,
) -> Result<std::process::ExitCode> {
    let failed = |error: notify::Error| Error::input(format!("cannot watch for changes: {error}"));
    let (sender, events): (Sender<notify::Result<Event>>, Receiver<notify::Result<Event>>) = mpsc::channel();
    let mut watcher: RecommendedWatcher = notify::recommended_watcher(sender).map_err(failed)?;
    let mut files = BTreeSet::<PathBuf>::new();
    let mut folders = BTreeSet::<PathBuf>::new();
    loop {
        let mut inputs = Vec::<PathBuf>::new();
        let error: Option<Error> = job(&mut inputs).err();
        if let Some(error) = &error {
            console.error(error);
            inputs.extend(error.files());
        }
        files.extend(inputs.iter().filter_map(|input| input.canonicalize().ok()));
        // Folders are watched, not files, because many editors replace a file when they save it.
        for folder in files.iter().filter_map(|file| if file.is_dir() { Some(file.as_path()) } else { file.parent() }) {
            if folders.insert(folder.to_owned()) {
                watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
            }
        }
        console.status("watching for changes; press Ctrl-C to stop");
        let is_change = |event: Event, any_file: bool| {
            let matters = |path: &PathBuf| {
                let is_new_test: bool = path.extension().is_some_and(|extension| extension == "t65");
                let is_temporary: bool = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                files.contains(path) || is_new_test || (any_file && !is_temporary)
            };
            !event.kind.is_access() && event.paths.iter().any(matters)
        };
        // What this round wrote itself, such as a log of its errors, must not start the next.
        let mut own_events = std::iter::from_fn(|| events.recv_timeout(SETTLING_TIME).ok()).flatten();
        if !own_events.any(|event| is_change(event, false))
            && !events.iter().flatten().any(|event| is_change(event, error.is_some()))
        {
            return Err(Error::input("cannot watch for changes: the watcher has stopped"));
        }
        while events.recv_timeout(SETTLING_TIME).is_ok() {}
    }
}
