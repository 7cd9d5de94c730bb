//! Source bytes as the UTF-8 text that codespan-reporting wants.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use codespan_reporting::files::{Error, Files};
use rasterline_source::{FileId, SourceFile, SourceMap, Span};

use super::printable;

/// A longer line would fill the terminal, so its diagnostics name their place without showing it.
const LONGEST_LINE_SHOWN: usize = 1000;

pub(super) struct Excerpts<'a> {
    sources: &'a SourceMap,
    files: HashMap<FileId, Excerpt>,
}

struct Excerpt {
    text: String,
    line_starts: Vec<usize>,
}

impl Excerpt {
    fn new(file: &SourceFile) -> Excerpt {
        let mut excerpt = Excerpt { text: String::new(), line_starts: Vec::new() };
        for index in 0..file.line_count() {
            excerpt.line_starts.push(excerpt.text.len());
            let line: &[u8] = &file.text()[file.line_range(index)];
            excerpt.text += &printable(if line.len() > LONGEST_LINE_SHOWN { "…\n".as_bytes() } else { line });
        }
        excerpt
    }
}

impl<'a> Excerpts<'a> {
    pub(super) fn new(sources: &'a SourceMap) -> Excerpts<'a> {
        Excerpts { sources, files: HashMap::new() }
    }

    /// Where the first line of `span` is in the text to show, unless it is too long for that.
    pub(super) fn locate(&mut self, span: Span) -> Option<(FileId, Range<usize>)> {
        let span: Span = self.sources.place_of(span);
        let id: FileId = self.sources.file_of(span);
        let file: &SourceFile = self.sources.file(id);
        let offsets: Range<usize> = file.offsets(span);
        let index: usize = file.line_index(offsets.start);
        let line: Range<usize> = file.line_range(index);
        if line.len() > LONGEST_LINE_SHOWN {
            return None;
        }
        let excerpt: &Excerpt = match self.files.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Excerpt::new(file)),
        };
        let convert = |offset: usize| {
            let before: String =
                printable(&file.text()[line.start..offset.min(line.end.saturating_sub(1)).max(line.start)]);
            excerpt.text.floor_char_boundary(excerpt.line_starts[index] + before.len())
        };
        Some((id, convert(offsets.start)..convert(offsets.end).max(convert(offsets.start))))
    }

    fn excerpt(&self, id: FileId) -> Result<&Excerpt, Error> {
        self.files.get(&id).ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for Excerpts<'_> {
    type FileId = FileId;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<String, Error> {
        Ok(printable(self.sources.file(id).path().display().to_string()))
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, Error> {
        Ok(&self.excerpt(id)?.text)
    }

    fn line_index(&'a self, id: FileId, offset: usize) -> Result<usize, Error> {
        Ok(self.excerpt(id)?.line_starts.partition_point(|&start| start <= offset).saturating_sub(1))
    }

    fn line_range(&'a self, id: FileId, index: usize) -> Result<Range<usize>, Error> {
        let excerpt: &Excerpt = self.excerpt(id)?;
        let start = |index: usize| excerpt.line_starts.get(index).copied().unwrap_or(excerpt.text.len());
        Ok(start(index)..start(index + 1))
    }
}
