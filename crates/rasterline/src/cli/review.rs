//! `rasterline review`: accepts or rejects the new versions of snapshots that `rasterline test` left.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use rasterline_rig::counted;
use rasterline_runner::{Content, Mismatch, SNAPSHOT_FOLDER, StoredName};

use super::console::{Console, wants_colour};
use super::test::current_project;
use crate::files::FileSystem;
use crate::report::printable;
use crate::testing::{discard_pending, find_files};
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
        let paths: Vec<PathBuf> = match self.paths.as_slice() {
            [] => current_project()?.map_or_else(|| vec![PathBuf::from(".")], |project| project.tests),
            paths => paths.to_vec(),
        };
        let mut pending = BTreeSet::<StoredName>::new();
        for path in paths {
            let owner: Option<&Path> = (path.is_file() && StoredName::of(&path).is_none()).then_some(&path);
            let place: PathBuf = owner.map_or_else(|| path.clone(), |file| file.with_file_name(SNAPSHOT_FOLDER));
            if owner.is_some() && !place.exists() {
                continue;
            }
            // A new version without a test file beside it is another tool's, such as insta's.
            let is_wanted = |test_file: PathBuf| {
                owner.map_or_else(|| test_file.exists(), |owner| owner.file_stem() == test_file.file_stem())
            };
            let names = find_files(&[place], |_| true)?.files.into_iter().filter_map(|file| StoredName::of(&file));
            pending.extend(names.filter(|name| name.pending().exists() && name.test_file().is_some_and(is_wanted)));
        }
        Ok(pending)
    }
}

fn read_pending(name: &StoredName) -> Result<Mismatch> {
    let actual: Content = name
        .read(&name.pending(), &FileSystem)
        .unwrap_or_else(|| Err("it is gone".to_owned()))
        .map_err(|cause| Error::input(format!("cannot read {}: {cause}", name.pending().display())))?;
    Ok(Mismatch { stored: name.read(&name.accepted(), &FileSystem), actual, bytes: Vec::new() })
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
