//! Source bytes as the UTF-8 text that codespan-reporting wants.

use std::collections::{BTreeMap, HashMap};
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

/// The lines of a file that one diagnostic may show. Converting whole files would make many messages slow.
#[derive(Default)]
struct Excerpt {
    text: String,
    /// By the index of the line.
    lines: BTreeMap<usize, Range<usize>>,
}

impl Excerpt {
    /// Where a line starts in the text.
    fn add(&mut self, file: &SourceFile, index: usize) -> usize {
        let convert = || {
            let start: usize = self.text.len();
            let line: &[u8] = &file.text()[file.line_range(index)];
            self.text += &printable(if line.len() > LONGEST_LINE_SHOWN { "…\n".as_bytes() } else { line });
            start..self.text.len()
        };
        self.lines.entry(index).or_insert_with(convert).start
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
        let excerpt: &mut Excerpt = self.files.entry(id).or_default();
        let start: usize = excerpt.add(file, index);
        // A single line between two labels is shown too.
        excerpt.add(file, index + 1);
        let convert = |offset: usize| {
            let before: String =
                printable(&file.text()[line.start..offset.min(line.end.saturating_sub(1)).max(line.start)]);
            excerpt.text.floor_char_boundary(start + before.len())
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
        let begun = self.excerpt(id)?.lines.iter().filter(|(_, line)| line.start <= offset);
        Ok(begun.max_by_key(|(_, line)| (line.contains(&offset), line.start)).map_or(0, |(&index, _)| index))
    }

    fn line_range(&'a self, id: FileId, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.excerpt(id)?.lines.get(&index).cloned().unwrap_or_default())
    }
}
