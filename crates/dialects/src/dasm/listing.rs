//! The listing: every line of every file in DASM's columns, with its address and its first bytes. Below a macro call
//! or the first line of a loop's body come the further lines that made bytes there.

use rasterline_object::{Object, Row, SymbolKind};
use rasterline_source::columns::{Columns, LOWER};
use rasterline_source::{ExpansionKind, FileId, Locator, Site, SourceFile, SourceMap};
use rustc_hash::FxHashSet;

use super::state::Stretch;
use crate::listing::{from_line, room_for_listing, take_line};

const BYTES_SHOWN: usize = 4;

/// A file and the index of a line in it.
type Line = (FileId, usize);

#[derive(Clone, Copy)]
enum Event<'a> {
    /// It begins this stretch.
    Origin(&'a Stretch),
    /// It is an assignment, and gave this value.
    Value(i64),
    Inclusion(FileId),
}

/// What the last pass has left.
pub(super) struct Listed<'a> {
    pub(super) sources: &'a SourceMap,
    pub(super) object: &'a Object,
    /// By their sections.
    pub(super) stretches: &'a [Stretch],
    pub(super) inclusions: &'a [(Site, FileId)],
    pub(super) passes: u16,
}

struct Listing<'a> {
    listed: &'a Listed<'a>,
    locator: Locator<'a>,
    /// Both are sorted by their lines.
    rows: &'a [(Line, &'a Row)],
    events: &'a [(Line, Event<'a>)],
    /// A file that is included twice has all its rows in its first listing.
    seen: FxHashSet<FileId>,
    /// Whether the next byte is in an uninitialised segment, and its origin.
    here: (bool, Option<i64>),
    text: Vec<u8>,
}

impl Listed<'_> {
    pub(super) fn listing(&self, files: &[FileId]) -> Vec<u8> {
        let Listed { sources, object, stretches, inclusions, .. } = *self;
        let mut locator = Locator::new(sources);
        // The line outside all macros that leads to a site.
        let mut line_of = |site: Site| {
            let calls = sources.chain(site).take_while(|link| link.kind == ExpansionKind::Macro);
            locator.line(calls.last().map_or(site, |link| link.call).span)
        };
        let mut rows: Vec<(Line, &Row)> = object.rows.iter().map(|row| (line_of(row.site), row)).collect();
        let constants = object.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Constant);
        let values = constants
            .filter(|symbol| !symbol.in_unnamed_scope)
            .filter_map(|symbol| Some((symbol.site?, Event::Value(object.fixed_value(symbol)?))));
        let origins = stretches.iter().map(|stretch| (stretch.site, Event::Origin(stretch)));
        let events = values.chain(origins).chain(inclusions.iter().map(|&(site, file)| (site, Event::Inclusion(file))));
        let mut events: Vec<(Line, Event<'_>)> = events.map(|(site, event)| (line_of(site), event)).collect();
        rows.sort_by_key(|&(line, _)| line);
        events.sort_by_key(|&(line, _)| line);
        let mut listing = Listing {
            listed: self,
            locator,
            rows: &rows,
            events: &events,
            seen: FxHashSet::default(),
            here: (false, None),
            text: room_for_listing(sources),
        };
        files.iter().for_each(|&file| listing.add_file(file, 1));
        listing.text
    }
}

impl Listing<'_> {
    fn add_file(&mut self, file: FileId, level: usize) {
        let source: &SourceFile = self.listed.sources.file(file);
        self.text.text(format!("------- FILE {} LEVEL {level} PASS {}\n", source.path().display(), self.listed.passes));
        let is_first: bool = self.seen.insert(file);
        let mut later_rows: &[(Line, &Row)] = if is_first { from_line(self.rows, (file, 0)) } else { &[] };
        let mut events: &[(Line, Event<'_>)] = from_line(self.events, (file, 0));
        for index in 0..source.line_count() {
            let (mut value, mut included): (Option<i64>, Option<FileId>) = (None, None);
            for &(_, event) in take_line(&mut events, (file, index)) {
                match event {
                    Event::Origin(stretch) => self.here = (stretch.is_uninitialised, stretch.origin),
                    Event::Value(given) => value = Some(given),
                    Event::Inclusion(inner) => included = is_first.then_some(inner),
                }
            }
            let rows: &[(Line, &Row)] = take_line(&mut later_rows, (file, index));
            if rows.first().is_none_or(|(_, row)| self.locator.line(row.site.span).1 != index) {
                let size: usize = value.map_or(0, |value| if u16::try_from(value).is_ok() { 2 } else { 4 });
                let bytes: [u8; 4] = (value.unwrap_or(0) as u32).to_be_bytes();
                self.add_line(index, &bytes[4 - size..], source.line_bytes(index));
            }
            rows.iter().for_each(|(_, row)| self.add_row(row));
            if let Some(included) = included {
                self.add_file(included, level + 1);
                self.text.text(format!("------- FILE {}\n", source.path().display()));
            }
        }
    }

    fn add_row(&mut self, row: &Row) {
        let Listed { sources, object, stretches, .. } = *self.listed;
        let stretch: &Stretch = &stretches[row.section.index()];
        let at = |offset: u32| (stretch.is_uninitialised, stretch.origin.map(|origin| origin + i64::from(offset)));
        let all: &[u8] = &object.sections[row.section.index()].bytes;
        let bytes: &[u8] = all.get(row.offset as usize..(row.offset + row.size) as usize).unwrap_or_default();
        let (run, index_as_run): Line = self.locator.line_as_run(row.site.span);
        let is_generated: bool = sources.file(run).origin().is_some();
        let index: usize = if is_generated { self.locator.line(row.site.span).1 } else { index_as_run };
        self.here = at(row.offset);
        self.add_line(index, bytes, sources.file(run).line_bytes(index_as_run));
        self.here = at(row.offset + row.size);
    }

    fn add_line(&mut self, index: usize, bytes: &[u8], source: &[u8]) {
        let (text, (is_uninitialised, origin)): (&mut Vec<u8>, (bool, Option<i64>)) = (&mut self.text, self.here);
        text.decimal(index + 1, 7);
        text.text(if is_uninitialised { b" U" } else { b"  " });
        let bytes_column: usize = text.len() + 22;
        match origin {
            Some(origin) => text.hexadecimal(origin as u64, 4, LOWER),
            None => text.text("0000 ????"),
        }
        for (place, &byte) in bytes.iter().take(BYTES_SHOWN).enumerate() {
            if place == 0 {
                text.pad_to(bytes_column)
            } else {
                text.push(b' ')
            }
            text.byte(byte, LOWER);
        }
        if bytes.len() > BYTES_SHOWN {
            text.push(b'*');
        }
        if !source.is_empty() {
            text.pad_to(bytes_column + 12);
            text.readable(source);
        }
        text.push(b'\n');
    }
}
