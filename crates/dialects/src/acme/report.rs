//! ACME's report: every source line, with the address and the first bytes that it made.

use std::fmt::Write;

use rasterline_object::{Address, ImageRow};
use rasterline_source::{ExpansionId, ExpansionKind, FileId, Site, SourceFile, SourceMap};
use rustc_hash::FxHashMap;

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
    bytes: FxHashMap<Line, (Address, Vec<u8>)>,
    inclusions: FxHashMap<Line, Vec<Inclusion>>,
    text: String,
}

/// The report on `files`, the sources that the user named. What a macro makes counts for the line that calls it.
pub fn report(files: &[FileId], inclusions: &[Inclusion], rows: &[ImageRow], sources: &SourceMap) -> String {
    let line_of = |site: Site| {
        let location = sources.location(site.span);
        (location.file, site.expansion, location.line - 1)
    };
    let outermost_call = |site: Site| sources.chain(site).filter(|link| link.kind == ExpansionKind::Macro).last();
    let mut report =
        Report { sources, bytes: FxHashMap::default(), inclusions: FxHashMap::default(), text: String::new() };
    for row in rows {
        let line: Line = line_of(outermost_call(row.site).map_or(row.site, |link| link.call));
        let (_, bytes): &mut (Address, Vec<u8>) = report.bytes.entry(line).or_insert((row.load_address, Vec::new()));
        bytes.extend(row.bytes.iter().take((BYTES_SHOWN + 1).saturating_sub(bytes.len())));
    }
    for inclusion in inclusions.iter().filter(|inclusion| outermost_call(inclusion.call).is_none()) {
        report.inclusions.entry(line_of(inclusion.call)).or_default().push(*inclusion);
    }
    files.iter().for_each(|&file| report.add_file(file, None));
    report.text
}

impl Report<'_> {
    fn add_file(&mut self, file: FileId, expansion: Option<ExpansionId>) {
        let source: &SourceFile = self.sources.file(file);
        let mut needs_heading: bool = true;
        for index in 0..source.line_count() {
            if std::mem::take(&mut needs_heading) {
                let _ = writeln!(self.text, "\n; ******** Source: {}", source.path().display());
            }
            let made: String =
                self.bytes.get(&(file, expansion, index)).map_or_else(String::new, |(address, bytes)| {
                    let digits: String = bytes.iter().take(BYTES_SHOWN).map(|byte| format!("{byte:02x}")).collect();
                    format!("{address:04x} {digits}{}", if bytes.len() > BYTES_SHOWN { "..." } else { "" })
                });
            let _ = writeln!(self.text, "{:6}  {made:24}{}", index + 1, source.line(index));
            for inclusion in self.inclusions.remove(&(file, expansion, index)).unwrap_or_default() {
                self.add_file(inclusion.file, inclusion.expansion);
                needs_heading = true;
            }
        }
    }
}
