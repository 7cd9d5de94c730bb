//! ACME's report: every source line, with the address and the first bytes that it made.

use rasterline_object::ImageRow;
use rasterline_source::columns::{Columns, LOWER};
use rasterline_source::{ExpansionId, ExpansionKind, FileId, Locator, Site, SourceFile, SourceMap};

use crate::listing::{from_line, room_for_listing, take_line};

const BYTES_SHOWN: usize = 8;

/// One run of `!source`.
#[derive(Clone, Copy, Debug)]
pub struct Inclusion {
    pub(super) call: Site,
    pub(super) file: FileId,
    pub(super) expansion: Option<ExpansionId>,
}

/// A file, which inclusion of it this is, and the index of a line in it.
type Line = (FileId, Option<ExpansionId>, usize);

struct Report<'a> {
    sources: &'a SourceMap,
    /// Both are sorted by their lines.
    rows: &'a [(Line, &'a ImageRow)],
    inclusions: &'a [(Line, Inclusion)],
    text: Vec<u8>,
}

/// The report on `files`, the sources that the user named. What a macro makes counts for the line that calls it.
pub fn report(files: &[FileId], inclusions: &[Inclusion], rows: &[ImageRow], sources: &SourceMap) -> Vec<u8> {
    let mut locator = Locator::new(sources);
    let mut line_of = |site: Site| {
        let (file, index): (FileId, usize) = locator.line(site.span);
        (file, site.expansion, index)
    };
    let outermost_call = |site: Site| sources.chain(site).filter(|link| link.kind == ExpansionKind::Macro).last();
    let mut rows: Vec<(Line, &ImageRow)> =
        rows.iter().map(|row| (line_of(outermost_call(row.site).map_or(row.site, |link| link.call)), row)).collect();
    let outside_macros = inclusions.iter().filter(|inclusion| outermost_call(inclusion.call).is_none());
    let mut inclusions: Vec<(Line, Inclusion)> =
        outside_macros.map(|&inclusion| (line_of(inclusion.call), inclusion)).collect();
    rows.sort_by_key(|&(line, _)| line);
    inclusions.sort_by_key(|&(line, _)| line);
    let mut report = Report { sources, rows: &rows, inclusions: &inclusions, text: room_for_listing(sources) };
    files.iter().for_each(|&file| report.add_file(file, None));
    report.text
}

impl Report<'_> {
    fn add_file(&mut self, file: FileId, expansion: Option<ExpansionId>) {
        let source: &SourceFile = self.sources.file(file);
        let mut rows: &[(Line, &ImageRow)] = from_line(self.rows, (file, expansion, 0));
        let mut inclusions: &[(Line, Inclusion)] = from_line(self.inclusions, (file, expansion, 0));
        let mut needs_heading: bool = true;
        for index in 0..source.line_count() {
            if std::mem::take(&mut needs_heading) {
                self.text.text(format!("\n; ******** Source: {}\n", source.path().display()));
            }
            self.text.decimal(index + 1, 6);
            self.text.text("  ");
            let source_column: usize = self.text.len() + 24;
            self.add_bytes(take_line(&mut rows, (file, expansion, index)));
            self.text.pad_to(source_column);
            self.text.readable(source.line_bytes(index));
            self.text.push(b'\n');
            for (_, inclusion) in take_line(&mut inclusions, (file, expansion, index)) {
                self.add_file(inclusion.file, inclusion.expansion);
                needs_heading = true;
            }
        }
    }

    fn add_bytes(&mut self, rows: &[(Line, &ImageRow)]) {
        let Some((_, first)) = rows.first() else { return };
        self.text.hexadecimal(first.load_address.into(), 4, LOWER);
        self.text.push(b' ');
        let mut bytes = rows.iter().flat_map(|(_, row)| &row.bytes);
        bytes.by_ref().take(BYTES_SHOWN).for_each(|&byte| self.text.byte(byte, LOWER));
        if bytes.next().is_some() {
            self.text.text("...");
        }
    }
}
