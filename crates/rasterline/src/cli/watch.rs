//! `--watch`: do a job again whenever something that it depended on changes.
//!
//! It looks at the files again and again rather than wait for the system's events. Those stop when a folder is
//! replaced, say nothing of a file that was never there, and do not cross into a container, WSL or a shared drive.

use std::env;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::console::Console;
use crate::Result;
use crate::files;
use crate::files::journal::{self, Journal};

/// The least time between two looks. Editors save in several steps, which are over when a look finds nothing new.
const PAUSE: Duration = Duration::from_millis(100);
/// In a large project a pause is this many times as long as a look, so that watching costs little.
const PAUSES_PER_LOOK: u32 = 30;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A file that never stops changing delays a run by no more than this many looks.
const MOST_SETTLING_LOOKS: usize = 20;

/// Runs `job` until the user interrupts.
pub(crate) fn watch(console: Console, mut job: impl FnMut() -> Result<()>) -> ! {
    let working_folder: Option<PathBuf> = env::current_dir().ok();
    let has_changed = |journal: &mut Journal| {
        // The working folder may itself have been removed and made again.
        if let Some(folder) = &working_folder {
            let _ = env::set_current_dir(folder);
        }
        journal.refresh()
    };
    loop {
        let (outcome, mut journal): (Result<()>, Journal) = journal::record(&mut job);
        if let Err(error) = outcome.and(files::check_printing()) {
            console.error(&error);
        }
        console.status("watching for changes; press Ctrl-C to stop");
        loop {
            let began = Instant::now();
            if has_changed(&mut journal) {
                break;
            }
            sleep((began.elapsed() * PAUSES_PER_LOOK).clamp(PAUSE, LONGEST_PAUSE));
        }
        for _ in 0..MOST_SETTLING_LOOKS {
            sleep(PAUSE);
            if !has_changed(&mut journal) {
                break;
            }
        }
    }
}
