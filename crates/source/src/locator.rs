//! From spans to lines. It is quickest when each span lies near the one before, as those of a listing do.

use crate::columns::readable;
use crate::{FileId, Location, SourceFile, SourceMap, Span};

pub struct Locator<'a> {
    sources: &'a SourceMap,
    /// The last answers in a file that was read, and in generated text: the file and the index of the line.
    hints: [(FileId, usize); 2],
}

impl<'a> Locator<'a> {
    pub fn new(sources: &'a SourceMap) -> Locator<'a> {
        Locator { sources, hints: [(FileId::new(0), 0); 2] }
    }

    /// The file that holds `position`, and the offset in it.
    #[inline]
    fn find(&mut self, position: u32) -> (FileId, &'a SourceFile, usize) {
        let span = Span { start: position, end: position };
        let holds = |id: &FileId| {
            let whole: Span = self.sources.file(*id).whole();
            (whole.start..=whole.end).contains(&position)
        };
        let id: FileId = self.hints.iter().map(|&(id, _)| id).find(holds).unwrap_or_else(|| self.sources.file_of(span));
        let file: &SourceFile = self.sources.file(id);
        self.hints[usize::from(file.origin().is_some())].0 = id;
        (id, file, file.offsets(span).start)
    }

    #[inline]
    fn line_in(&mut self, file: &SourceFile, offset: usize) -> usize {
        let hint: &mut usize = &mut self.hints[usize::from(file.origin().is_some())].1;
        *hint = file.line_index_near(offset, *hint);
        *hint
    }

    /// Follows generated text back to the file that was read, as [`SourceMap::place_of`] does.
    #[inline]
    fn place(&mut self, mut position: u32) -> (FileId, &'a SourceFile, usize) {
        loop {
            let (id, file, offset): (FileId, &SourceFile, usize) = self.find(position);
            let Some(earlier) = file.place_of(offset) else { return (id, file, offset) };
            position = earlier;
        }
    }

    /// The file that was read, and the index of the line in it, whose place `span` takes.
    pub fn line(&mut self, span: Span) -> (FileId, usize) {
        let (id, file, offset): (FileId, &SourceFile, usize) = self.place(span.start);
        (id, self.line_in(file, offset))
    }

    /// The same for the text that ran, in which a macro's lines have their arguments.
    pub fn line_as_run(&mut self, span: Span) -> (FileId, usize) {
        let (id, file, offset): (FileId, &SourceFile, usize) = self.find(span.start);
        (id, self.line_in(file, offset))
    }

    pub fn location(&mut self, span: Span) -> Location {
        let (id, file, offset): (FileId, &SourceFile, usize) = self.place(span.start);
        let index: usize = self.line_in(file, offset);
        let before: &[u8] = &file.text()[file.line_range(index).start..offset];
        let column: usize = if before.is_ascii() { before.len() } else { readable(before).chars().count() };
        Location { file: id, line: index + 1, column: column + 1 }
    }
}
