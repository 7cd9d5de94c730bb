//! `rasterline review`: accepts or rejects the new versions of snapshots that `rasterline test` left.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use rasterline_rig::{counted, tidy_path};
use rasterline_runner::{Content, Mismatch, SNAPSHOT_FOLDER, StoredName};

use super::console::{Console, wants_colour};
use super::test::test_paths;
use crate::files::{FileSystem, or_working_folder};
use crate::report::printable;
use crate::testing::{self, discard_pending, find_tests};
use crate::{Error, Result};

#[derive(Debug, clap::Args)]
pub(super) struct Review {
    /// Test files, or folders to search [default: the project's tests, or the working folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept them all without asking
    #[arg(long, conflicts_with = "reject")]
    accept: bool,
    /// Reject them all without asking
    #[arg(long)]
    reject: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Accept,
    Reject,
    Skip,
}

impl Review {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        let pending: BTreeSet<StoredName> = self.find_pending()?;
        if pending.is_empty() {
            console.print("no snapshots are waiting for review\n");
            return Ok(ExitCode::SUCCESS);
        }
        let mut standing: Option<Answer> =
            self.accept.then_some(Answer::Accept).or(self.reject.then_some(Answer::Reject));
        let mut answers = Vec::<Answer>::new();
        for (index, name) in pending.iter().enumerate() {
            console.print(format!("── {} ({} of {})\n", name.accepted().display(), index + 1, pending.len()));
            let mismatch: Result<Mismatch> = read_pending(name);
            let answer: Answer = match (&mismatch, standing) {
                (Ok(mismatch), _) => {
                    console.print_styled(&coloured(&printable(mismatch.details(name))));
                    standing.unwrap_or_else(|| ask(console, &mut standing))
                }
                (Err(_), Some(Answer::Reject)) => Answer::Reject,
                (Err(error), _) => {
                    console.error(error);
                    Answer::Skip
                }
            };
            if answer == Answer::Accept {
                fs::rename(name.pending(), name.accepted())
                    .map_err(|error| Error::file("write", &name.accepted(), error))?;
            }
            if answer != Answer::Skip {
                discard_pending(name)?;
            }
            answers.push(answer);
        }
        let count = |wanted: Answer| answers.iter().filter(|&&answer| answer == wanted).count();
        let accepted: usize = count(Answer::Accept);
        let rejected: usize = count(Answer::Reject);
        let skipped: usize = count(Answer::Skip);
        console.print(format!(
            "{} accepted, {rejected} rejected, {skipped} skipped\n",
            counted(accepted as u64, "snapshot")
        ));
        Ok(if self.accept && skipped > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn find_pending(&self) -> Result<BTreeSet<StoredName>> {
        let mut pending = BTreeSet::<StoredName>::new();
        for path in test_paths(&self.paths)? {
            let named: Option<StoredName> = StoredName::of(&path).filter(|_| path.is_file());
            // A new version without a test file beside it is another tool's, such as insta's.
            let folder: &Path = if named.is_some() { path.parent().unwrap_or(&path) } else { &path };
            let is_inside: bool =
                or_working_folder(folder).canonicalize().is_ok_and(|real| real.ends_with(SNAPSHOT_FOLDER));
            let place: PathBuf = if is_inside { tidy_path(&folder.join("..")) } else { folder.to_owned() };
            let waiting = testing::pending(&find_tests(&[or_working_folder(&place).to_owned()])?.files).into_iter();
            let is_same =
                |one: &StoredName, other: &StoredName| one.accepted().file_name() == other.accepted().file_name();
            pending.extend(waiting.filter(|name| named.as_ref().is_none_or(|named| is_same(name, named))));
        }
        Ok(pending)
    }
}

fn read_pending(name: &StoredName) -> Result<Mismatch> {
    let actual: Content = name
        .read(&name.pending(), &FileSystem)
        .unwrap_or_else(|| Err("it is gone".to_owned()))
        .map_err(|cause| Error::input(format!("cannot read {}: {cause}", name.pending().display())))?;
    Ok(Mismatch { stored: name.read(&name.accepted(), &FileSystem), actual })
}

fn coloured(difference: &str) -> String {
    let colour: bool = wants_colour(&io::stdout());
    let lines = difference.lines().map(|line| match line.as_bytes().first() {
        Some(b'-') if colour => format!("\x1b[31m{line}\x1b[0m\n"),
        Some(b'+') if colour => format!("\x1b[32m{line}\x1b[0m\n"),
        _ => format!("{line}\n"),
    });
    lines.collect()
}

/// An answer that holds for the rest too is left in `standing`. The end of the input skips them.
fn ask(console: Console, standing: &mut Option<Answer>) -> Answer {
    loop {
        console.print("[a]ccept, [r]eject, [s]kip, [A]ccept all, [q]uit? ");
        let mut line = String::new();
        if !matches!(io::stdin().read_line(&mut line), Ok(1..)) {
            console.print("\nthere is no more input; `--accept` or `--reject` decides without asking\n");
            return *standing.insert(Answer::Skip);
        }
        match line.trim() {
            "a" | "accept" | "y" | "yes" => return Answer::Accept,
            "r" | "reject" | "n" | "no" => return Answer::Reject,
            "s" | "skip" => return Answer::Skip,
            "A" => return *standing.insert(Answer::Accept),
            "q" | "quit" => return *standing.insert(Answer::Skip),
            _ => {}
        }
    }
}
