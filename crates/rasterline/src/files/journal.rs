//! All that a command has asked of the file system, and the answers that it got.
//!
//! The guard protects each file that was read or written, and `--watch` runs again when any answer would now be another. The
//! library keeps no journal, since one process may do many unrelated jobs with it.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use rasterline_source::match_case;

use super::{FileSystem, or_working_folder, read_bounded};

/// FAT keeps times in steps of two seconds. For this long after a read, a save may leave a file's time as it was.
const COARSEST_CLOCK: Duration = Duration::from_secs(3);

static JOURNAL: Mutex<Option<Journal>> = Mutex::new(None);

#[derive(Default)]
pub(crate) struct Journal {
    is_for_watching: bool,
    /// Each with its length.
    read: Vec<(PathBuf, u64)>,
    written: Vec<PathBuf>,
    /// The first answer for each path.
    answers: BTreeMap<PathBuf, Answer>,
    searches: Vec<(Search, Vec<PathBuf>)>,
    obstacles: Vec<Obstacle>,
}

type Search = Box<dyn Fn() -> Vec<PathBuf> + Send>;

/// Says whether what stopped the command is still there.
type Obstacle = Box<dyn Fn() -> bool + Send>;

struct Answer {
    state: State,
    /// A hash of the bytes and when they were read, for as long as the file's time cannot be trusted.
    contents: Option<(u64, Instant)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum State {
    /// With the file whose name differs only in letter case, which a source would get instead.
    Missing(Option<PathBuf>),
    File {
        length: u64,
        modified: Option<SystemTime>,
        /// What a new file or new permissions change, even if the other two stay.
        identity: Identity,
    },
    Folder,
    Device,
}

#[cfg(unix)]
type Identity = (u64, i64, i64);
#[cfg(not(unix))]
type Identity = Option<SystemTime>;

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> Identity {
    metadata.created().ok()
}

impl State {
    fn of(path: &Path) -> State {
        match fs::metadata(or_working_folder(path)) {
            Ok(found) if found.is_file() => {
                State::File { length: found.len(), modified: found.modified().ok(), identity: identity(&found) }
            }
            Ok(found) if found.is_dir() => State::Folder,
            Ok(_) => State::Device,
            Err(_) => State::Missing(match_case(&FileSystem, Path::new(""), path)),
        }
    }
}

impl Answer {
    fn of(path: &Path) -> Answer {
        let state = State::of(path);
        let is_file: bool = matches!(state, State::File { .. });
        Answer { state, contents: is_file.then(|| (hash_of(path), Instant::now())) }
    }
}

/// A file that cannot be read, as while an editor on Windows holds it, has a hash of its own.
fn hash_of(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(&read_bounded(path).unwrap_or_default().0);
    hasher.finish()
}

fn current() -> MutexGuard<'static, Option<Journal>> {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a journal of the files that are read and written.
pub(crate) fn begin() {
    *current() = Some(Journal::default());
}

/// For a command that writes nothing and stays for days, whose journal would only grow.
pub(crate) fn end() {
    *current() = None;
}

/// Does `job`, and returns all that it depended on too.
pub(crate) fn record<T>(job: impl FnOnce() -> T) -> (T, Journal) {
    *current() = Some(Journal { is_for_watching: true, ..Journal::default() });
    let outcome: T = job();
    (outcome, current().take().unwrap_or_default())
}

/// Each note comes before the access itself, so that a save between the two counts as a change.
pub(crate) fn note_look(path: &Path) {
    if let Some(journal) = current().as_mut().filter(|journal| journal.is_for_watching) {
        journal.answers.entry(path.to_owned()).or_insert_with(|| Answer::of(path));
    }
}

pub(super) fn note_read(path: &Path, length: u64) {
    if let Some(journal) = current().as_mut() {
        journal.read.push((path.to_owned(), length));
    }
}

/// Notes that the command depends on which files `search` finds. That must not use [`FileSystem`] but to list folders.
pub(crate) fn note_search(search: impl Fn() -> Vec<PathBuf> + Send + 'static) {
    if let Some(journal) = current().as_mut().filter(|journal| journal.is_for_watching) {
        let found: Vec<PathBuf> = search();
        journal.searches.push((Box::new(search), found));
    }
}

/// Notes that the command is worth another try as soon as `is_there` says no, which may be at once.
pub(super) fn note_obstacle(is_there: impl Fn() -> bool + Send + 'static) {
    if let Some(journal) = current().as_mut().filter(|journal| journal.is_for_watching) {
        journal.obstacles.push(Box::new(is_there));
    }
}

/// What the command writes itself, at the real path `place`, is no reason to run it again. Nor are the folders above it.
pub(super) fn note_written(place: &Path) {
    let mut current: MutexGuard<'_, Option<Journal>> = current();
    let Some(journal) = current.as_mut() else { return };
    journal.written.push(place.to_owned());
    for (known, answer) in &mut journal.answers {
        let may_be_on_the_way: bool =
            place.iter().any(|name| known.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
        if may_be_on_the_way && known.canonicalize().is_ok_and(|real| place.starts_with(real)) {
            *answer = Answer::of(known);
        }
    }
}

pub(super) fn files_written() -> Vec<PathBuf> {
    current().as_ref().map(|journal| journal.written.clone()).unwrap_or_default()
}

/// Those that had one of `lengths`.
pub(super) fn files_read(lengths: &[u64]) -> Vec<PathBuf> {
    let current: MutexGuard<'_, Option<Journal>> = current();
    let read = current.iter().flat_map(|journal| &journal.read).filter(|(_, length)| lengths.contains(length));
    read.map(|(path, _)| path.clone()).collect()
}

impl Journal {
    /// Asks everything again, keeps the new answers, and says whether any differs.
    pub(crate) fn refresh(&mut self) -> bool {
        let mut has_changed: bool = false;
        for (path, answer) in &mut self.answers {
            let is_settled: bool = answer.contents.is_some_and(|(_, read)| read.elapsed() > COARSEST_CLOCK);
            if State::of(path) != answer.state || answer.contents.is_some_and(|(hash, _)| hash != hash_of(path)) {
                *answer = Answer::of(path);
                has_changed = true;
            } else if is_settled {
                answer.contents = None;
            }
        }
        for (search, found) in &mut self.searches {
            let before: Vec<PathBuf> = std::mem::replace(found, search());
            has_changed |= before != *found;
        }
        let obstacles: usize = self.obstacles.len();
        self.obstacles.retain(|is_there| is_there());
        has_changed || self.obstacles.len() < obstacles
    }
}
