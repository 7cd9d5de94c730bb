//! Between sites, which need a source map, and the file names and line numbers that a file stores.

use std::path::{Path, PathBuf};

use rasterline_source::{FileId, Loader, Location, Locator, Site, SourceFile, SourceMap, decode, host_path};
use rustc_hash::FxHashMap;

use super::extras::{FileName, Place};

/// Line numbers come from the file being read, and each line of a missing source costs a byte.
const HIGHEST_LINE: u32 = 1 << 22;
const LARGEST_SOURCE_MAP: usize = 128 << 20;

/// Turns sites into places, and lists the files that they are in.
pub(super) struct PlaceTable<'a> {
    sources: &'a SourceMap,
    locator: Locator<'a>,
    numbers: FxHashMap<FileId, usize>,
    pub(super) files: Vec<FileName>,
}

impl<'a> PlaceTable<'a> {
    pub(super) fn new(sources: &'a SourceMap) -> PlaceTable<'a> {
        PlaceTable { sources, locator: Locator::new(sources), numbers: FxHashMap::default(), files: Vec::new() }
    }

    pub(super) fn place(&mut self, site: Site) -> Place {
        let location: Location = self.locator.location(site.span);
        let file: usize = *self.numbers.entry(location.file).or_insert_with(|| {
            let file: &SourceFile = self.sources.file(location.file);
            self.files.push(FileName { path: file.path().display().to_string(), size: file.text().len() as u64 });
            self.files.len() - 1
        });
        Place { file, line: location.line as u32, column: location.column as u32 }
    }
}

/// Loads the sources that debug information names. One that is gone or has changed is stood in for by blank lines, so
/// that messages still give its name and line but never quote the wrong text.
pub struct SourceFinder<'a> {
    loader: &'a dyn Loader,
    sources: &'a mut SourceMap,
    /// Where relative names are looked for after the working folder.
    folders: Vec<PathBuf>,
    found: FxHashMap<FileName, FileId>,
    pub(super) wants_statements: bool,
}

impl<'a> SourceFinder<'a> {
    pub fn new(loader: &'a dyn Loader, sources: &'a mut SourceMap) -> SourceFinder<'a> {
        SourceFinder { loader, sources, folders: Vec::new(), found: FxHashMap::default(), wants_statements: true }
    }

    /// Without statements it is far quicker: objects get no rows, and all sources are taken to be gone.
    pub fn with_statements(self, wants_statements: bool) -> SourceFinder<'a> {
        SourceFinder { wants_statements, ..self }
    }

    /// Looks for sources beside `file` too, and in the folder above it.
    pub fn look_near(&mut self, file: &Path) {
        self.folders = file.ancestors().skip(1).take(2).map(Path::to_owned).collect();
    }

    /// The statement that starts at `place`.
    pub(super) fn site(&mut self, files: &[FileName], place: Place) -> Option<Site> {
        let name: &FileName = files.get(place.file)?;
        let index: usize = place.line.checked_sub(1).filter(|&index| index < HIGHEST_LINE)? as usize;
        let id: FileId = match self.found.get(name) {
            Some(&id) if index < self.sources.file(id).line_count() => id,
            _ if self.sources.size() > LARGEST_SOURCE_MAP => return None,
            known => {
                let real: Option<(PathBuf, Vec<u8>)> =
                    (known.is_none() && self.wants_statements).then(|| self.load(name, index)).flatten();
                let blank = || (PathBuf::from(&name.path), vec![b'\n'; (index + 1).next_power_of_two()]);
                let (path, text): (PathBuf, Vec<u8>) = real.unwrap_or_else(blank);
                let id: FileId = self.sources.add(path, text);
                self.found.insert(name.clone(), id);
                id
            }
        };
        let file: &SourceFile = self.sources.file(id);
        let line_start: usize = file.line_range(index).start;
        let line: &[u8] = file.text()[file.line_range(index)].trim_ascii_end();
        let mut character_starts = (0..line.len()).filter(|&offset| line[offset] & 0xC0 != 0x80);
        let start: usize = character_starts.nth(place.column.saturating_sub(1) as usize).unwrap_or(0);
        let statement: &[u8] = line[start..].split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii_end();
        Some(file.span(line_start + start..line_start + start + statement.len()).into())
    }

    fn load(&self, name: &FileName, line_index: usize) -> Option<(PathBuf, Vec<u8>)> {
        let written: PathBuf = host_path(&name.path);
        let near = self.folders.iter().map(|folder| folder.join(&written));
        std::iter::once(written.clone()).chain(near).find_map(|path| {
            let text: Vec<u8> = decode(self.loader.read(&path).ok()?).ok()?;
            let has_line: bool = text.iter().filter(|&&byte| byte == b'\n').count() > line_index;
            (has_line && (name.size == 0 || name.size == text.len() as u64)).then_some((path, text))
        })
    }
}
