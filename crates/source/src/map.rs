//! All the text that a build has read, and the way back from a span to a file and line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::columns::readable;
use crate::{ExpansionId, FileId, Locator, Origin, Origins, Site, Span};

/// Decoded text: see [`decode`](crate::decode).
#[derive(Clone, Debug)]
pub struct SourceFile {
    path: Arc<Path>,
    text: Arc<Vec<u8>>,
    start: u32,
    /// For text that a macro generated: the text that it was made from, and where each of its parts came from.
    origin: Option<Span>,
    origins: Origins,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The path as the user or the including file gave it. Generated text has its origin's.
    pub fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The text, for a reader that must not borrow the map.
    pub fn shared_text(&self) -> Arc<Vec<u8>> {
        Arc::clone(&self.text)
    }

    #[inline]
    pub fn origin(&self) -> Option<Span> {
        self.origin
    }

    /// The span of the bytes at `offsets` in this file.
    #[inline]
    pub fn span(&self, offsets: Range<usize>) -> Span {
        Span { start: self.start + offsets.start as u32, end: self.start + offsets.end as u32 }
    }

    #[inline]
    pub fn whole(&self) -> Span {
        self.span(0..self.text.len())
    }

    /// The inverse of [`SourceFile::span`].
    #[inline]
    pub fn offsets(&self, span: Span) -> Range<usize> {
        let offset = |position: u32| (position.saturating_sub(self.start) as usize).min(self.text.len());
        offset(span.start)..offset(span.end)
    }

    #[inline]
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', &self.text).map(|newline| newline + 1);
            std::iter::once(0).chain(later.filter(|&start| start < self.text.len()).map(|start| start as u32)).collect()
        })
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The line, counted from 0, that holds the byte at `offset`.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The same, where that is probably the line `hint` or one of the next few.
    #[inline]
    pub(crate) fn line_index_near(&self, offset: usize, hint: usize) -> usize {
        let near: &[u32] = self.line_starts().get(hint..).unwrap_or_default();
        match near.iter().take(8).position(|&start| start as usize > offset) {
            Some(after @ 1..) => hint + after - 1,
            _ => self.line_index(offset),
        }
    }

    /// For generated text: the position whose place the byte at `offset` takes.
    #[inline]
    pub(crate) fn place_of(&self, offset: usize) -> Option<u32> {
        let whole: Span = self.origin?;
        Some(self.origins.place_of(offset as u32).unwrap_or(whole.start))
    }

    /// The offsets of a line, with its line end. Empty past the last line.
    #[inline]
    pub fn line_range(&self, index: usize) -> Range<usize> {
        let starts: &[u32] = self.line_starts();
        let start = |index: usize| starts.get(index).map_or(self.text.len(), |&start| start as usize);
        start(index)..start(index + 1)
    }

    /// A line without its line end. Bytes that are not UTF-8 are read as Latin-1.
    pub fn line(&self, index: usize) -> String {
        readable(self.line_bytes(index))
    }

    /// The same, as it is written.
    #[inline]
    pub fn line_bytes(&self, index: usize) -> &[u8] {
        self.text[self.line_range(index)].trim_ascii_end()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    Macro,
    Include,
}

/// A link in a chain of macro calls and includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub kind: ExpansionKind,
    /// The statement that called the macro or included the file.
    pub call: Site,
}

/// A place as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// Always a file that was read, never generated text.
    pub file: FileId,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// The files and expansions that spans and sites refer to.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
    /// For a file and line: the name and number that the source claims for the line after it.
    renumberings: BTreeMap<(FileId, usize), (String, usize)>,
}

impl SourceMap {
    /// Adds decoded text. Positions are `u32`, so callers bound [`SourceMap::size`].
    pub fn add(&mut self, path: impl Into<PathBuf>, text: Vec<u8>) -> FileId {
        self.push(Arc::from(crate::portable(path)), text, None, Origins::default())
    }

    /// Adds text that was made from the text at `origin`. Without any `origins`, each part stands for all of that.
    pub fn add_generated(&mut self, origin: Span, text: Vec<u8>, origins: Origins) -> FileId {
        self.push(Arc::clone(&self.file(self.file_of(origin)).path), text, Some(origin), origins)
    }

    fn push(&mut self, path: Arc<Path>, text: Vec<u8>, origin: Option<Span>, origins: Origins) -> FileId {
        let start = self.size() as u32;
        self.files.push(SourceFile {
            path,
            text: Arc::new(text),
            start,
            origin,
            origins,
            line_starts: OnceLock::new(),
        });
        FileId::new(self.files.len() - 1)
    }

    /// The positions used so far. One is left free after each file, so that a span at its very end is still in it.
    pub fn size(&self) -> usize {
        self.files.last().map_or(0, |file| file.whole().end as usize + 1)
    }

    #[inline]
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// The files that were read, without generated text.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        let numbered = self.files.iter().enumerate().map(|(index, file)| (FileId::new(index), file));
        numbered.filter(|(_, file)| file.origin.is_none())
    }

    pub fn file_of(&self, span: Span) -> FileId {
        FileId::new(self.files.partition_point(|file| file.start <= span.start).saturating_sub(1))
    }

    /// Whether the text at `span` was written in a file that is built in.
    pub fn is_built_in(&self, span: Span) -> bool {
        crate::is_built_in(self.file(self.file_of(self.place_of(span))).path())
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        let file: &SourceFile = self.file(self.file_of(span));
        &file.text[file.offsets(span)]
    }

    /// The text of a span, for a message.
    pub fn snippet(&self, span: Span) -> String {
        readable(self.bytes(span))
    }

    /// The text in a file that was read whose place `span` takes. For a macro's argument, that is the parameter.
    pub fn place_of(&self, span: Span) -> Span {
        self.trace(span, |origin| origin.place)
    }

    /// The text in a file that was read of which `span` is a copy. For a macro's argument, that is in the call.
    pub fn source_of(&self, span: Span) -> Span {
        self.trace(span, |origin| origin.source)
    }

    fn trace(&self, mut span: Span, side: fn(Origin) -> Span) -> Span {
        loop {
            let file: &SourceFile = self.file(self.file_of(span));
            let Some(whole) = file.origin else { return Span { end: span.end.min(file.whole().end), ..span } };
            span = file.origins.trace(file.offsets(span), side).unwrap_or(whole);
        }
    }

    pub fn location(&self, span: Span) -> Location {
        Locator::new(self).location(span)
    }

    /// `file:line:column`.
    pub fn describe(&self, span: Span) -> String {
        let location: Location = self.location(span);
        format!("{}:{}:{}", self.file(location.file).path().display(), location.line, location.column)
    }

    /// Lets generated source say where it came from: the line after `span` is line `line` of `file`.
    pub fn renumber_after(&mut self, span: Span, file: String, line: usize) {
        let location: Location = self.location(span);
        self.renumberings.insert((location.file, location.line), (file, line));
    }

    /// The file and line of `span` as the source has renumbered them, or else as they are.
    pub fn claimed_line(&self, span: Span) -> (String, usize) {
        let Location { file, line, .. }: Location = self.location(span);
        match self.renumberings.range((file, 0)..(file, line)).next_back() {
            Some((&(_, after), (name, first))) => (name.clone(), first + (line - after - 1)),
            None => (self.file(file).path().display().to_string(), line),
        }
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.expansions.push(expansion);
        ExpansionId::new(self.expansions.len() - 1)
    }

    pub fn expansion_count(&self) -> usize {
        self.expansions.len()
    }

    /// Drops the expansions of a pass that is about to be run again.
    pub fn truncate_expansions(&mut self, count: usize) {
        self.expansions.truncate(count);
    }

    /// The calls and includes that lead to `site`, innermost first.
    #[inline]
    pub fn chain(&self, site: Site) -> impl Iterator<Item = Expansion> {
        let expansion = |id: Option<ExpansionId>| self.expansions.get(id?.index()).copied();
        std::iter::successors(expansion(site.expansion), move |link| expansion(link.call.expansion))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_text_is_located_in_its_origin() {
        let mut sources = SourceMap::default();
        sources.add("other.asm", b"nop\n".to_vec());
        let file = sources.add("main.asm", b"defm m\n sta /1+gap\nendm\n m screen\n".to_vec());
        let main = |offsets| sources.file(file).span(offsets);
        let mut origins = Origins::default();
        origins.push(0..5, Origin::at(main(7..12)));
        origins.push(5..11, Origin { place: main(12..14), source: main(27..33) });
        origins.push(11..16, Origin::at(main(14..19)));
        let generated = sources.add_generated(main(7..19), b" sta screen+gap\n".to_vec(), origins);
        let [argument, gap, sum] = [5..11, 12..15, 5..15].map(|offsets| sources.file(generated).span(offsets));
        assert_eq!(sources.describe(gap), "main.asm:2:9");
        assert_eq!([argument, gap, sum].map(|span| sources.snippet(sources.place_of(span))), ["/1", "gap", "/1+gap"]);
        assert_eq!(sources.describe(sources.source_of(argument)), "main.asm:4:4");
    }

    #[test]
    fn columns_count_characters() {
        let mut sources = SourceMap::default();
        let file = sources.add("a", "é x\n".into());
        assert_eq!(sources.describe(sources.file(file).span(3..4)), "a:1:3");
    }
}
