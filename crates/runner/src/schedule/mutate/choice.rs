//! Which changes the user wants tried: the scopes of `--mutate=…`, and comments that call a change equivalent.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rasterline_object::{ImageSymbol, SymbolKind};
use rasterline_rig::{Code, Program, Programs, Vocabulary, tidy_path};
use rasterline_source::{Diagnostic, Location, Site, SourceFile, closest};

use super::change::Change;
use super::survey::sites_of;
use crate::schedule::prepare::CheckedFile;

pub(super) const SCOPES: &str = "name a file, a folder, a routine, or two labels as `first..end`";

/// What a comment says before the changes that it accepts.
const MARK: &str = "equivalent if ";

/// The comment that accepts `changes`.
pub(super) fn comment_for(changes: &[Change]) -> String {
    format!("{MARK}{}: REASON", changes.iter().map(|change| change.word()).collect::<Vec<&str>>().join(", "))
}

/// The changes that `line` accepts, as in `; equivalent if dropped, +1: the carry is clear`. It must give a reason.
fn accepted_in(line: &str) -> impl Iterator<Item = Change> {
    let claims = line.split(MARK).skip(1).filter_map(|claim| claim.split_once(':'));
    let reasoned = claims.filter(|(_, reason)| !reason.trim().is_empty());
    reasoned.flat_map(|(list, _)| list.split(',')).filter_map(|word| Change::from_word(word.trim()))
}

/// Whether a line has a comment, in any dialect, and nothing else.
fn is_comment(line: &str) -> bool {
    [";", "\\", "//"].iter().any(|sign| line.trim_start().starts_with(sign))
}

/// The changes to `code` that are accepted on its line or in the comments right above it, or at a macro call that made it.
pub(super) fn accepted(code: &Code, programs: &Programs) -> Vec<Change> {
    let program: &Program = &programs.parts()[code.part];
    let mut changes = Vec::<Change>::new();
    for site in code.site.into_iter().flat_map(|site| sites_of(site, program)) {
        let Location { file, line, .. } = program.sources.location(site.span);
        let source: &SourceFile = program.sources.file(file);
        let above = (0..line - 1).rev().map(|index| source.line(index)).take_while(|text| is_comment(text));
        above.chain([source.line(line - 1)]).for_each(|text| changes.extend(accepted_in(&text)));
    }
    changes
}

/// One scope, as one test file's programs understand it.
pub(super) struct Scope {
    path: PathBuf,
    addresses: Option<Range<i64>>,
}

impl Scope {
    /// `text` is a file, a folder, a routine's label, or `first..end` with two labels.
    pub(super) fn new(text: &str, programs: &Programs) -> Scope {
        let symbol = |name: &str| programs.resolve(&name.replace("::", ".")).ok();
        let between = |(first, end): (&str, &str)| Some(symbol(first)?.value..symbol(end)?.value);
        let addresses: Option<Range<i64>> =
            text.split_once("..").and_then(between).or_else(|| symbol(text).map(|label| routine(label, programs)));
        Scope { path: tidy_path(Path::new(text)), addresses }
    }

    fn names(&self, path: &Path) -> bool {
        tidy_path(path).ancestors().any(|place| place.ends_with(&self.path) && !self.path.as_os_str().is_empty())
    }

    /// Whether it means anything in the programs of `file`.
    pub(super) fn is_known(&self, file: &CheckedFile) -> bool {
        let mut sources = file.programs.parts().iter().flat_map(|program| program.sources.files());
        self.addresses.is_some()
            || sources.any(|(_, source)| self.names(source.path()))
            || file.program_paths.iter().any(|path| self.names(path))
    }

    pub(super) fn has(&self, code: &Code, file: &CheckedFile) -> bool {
        let program: &Program = &file.programs.parts()[code.part];
        let is_named = |path: &Path| self.names(path);
        let is_in_source = |site: Site| is_named(program.sources.file(program.sources.location(site.span).file).path());
        self.addresses.as_ref().is_some_and(|addresses| addresses.contains(&code.instruction.address.into()))
            || code.site.map_or_else(
                || is_named(&file.program_paths[code.part]),
                |site| sites_of(site, program).any(is_in_source),
            )
    }
}

/// The error for a scope that means nothing in any of `files`.
pub(super) fn unknown(text: &str, files: &[&CheckedFile]) -> Diagnostic {
    let is_unknown = |name: &&str| !files.iter().any(|file| file.programs.knows(name));
    let ends: Option<[&str; 2]> = text.split_once("..").filter(|_| !text.contains(['/', '\\'])).map(<[&str; 2]>::from);
    let name: &str = ends.and_then(|ends| ends.into_iter().find(is_unknown)).unwrap_or(text);
    let mut ambiguities = files.iter().filter(|file| file.programs.knows(name));
    if let Some(ambiguity) = ambiguities.find_map(|file| file.programs.address_of(name).err()) {
        return *ambiguity;
    }
    let labels = files.iter().flat_map(|file| file.programs.symbols()).map(|symbol| symbol.name.as_str());
    let sources = files.iter().flat_map(|file| file.programs.parts()).flat_map(|program| program.sources.files());
    let file_names = sources.filter_map(|(_, source)| source.path().file_name()?.to_str());
    Diagnostic::error(format!("the tests load no label, file or folder named `{name}`"))
        .help(SCOPES)
        .suggest(closest(name, labels.chain(file_names)))
}

/// From a label to the next that is not local to it.
fn routine(label: &ImageSymbol, programs: &Programs) -> Range<i64> {
    let is_local = |other: &ImageSymbol| {
        other.in_unnamed_scope && !label.in_unnamed_scope
            || other.name.starts_with(['.', '@'])
            || other.name.strip_prefix(&label.name).is_some_and(|rest| rest.starts_with(['.', '@']))
    };
    let later = programs.symbols().filter(|other| other.kind == SymbolKind::Label && other.value > label.value);
    label.value..later.filter(|other| !is_local(other)).map(|other| other.value).min().unwrap_or(i64::MAX)
}
