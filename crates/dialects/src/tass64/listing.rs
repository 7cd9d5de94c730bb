//! The listing, in 64tass's columns: each line that made bytes or room, or that defined a label or a constant.

use rasterline_isa::{Cpu, Instruction};
use rasterline_object::RowKind;
use rasterline_source::columns::{Columns, LOWER};
use rasterline_source::{FileId, Locator, Site, SourceMap};

use super::findings::{Findings, Listed};

#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub has_monitor: bool,
    pub has_source: bool,
    pub has_line_numbers: bool,
    pub tab_size: usize,
}

impl Default for Listing {
    fn default() -> Listing {
        Listing { has_monitor: true, has_source: true, has_line_numbers: false, tab_size: 8 }
    }
}

/// In their order.
#[derive(Clone, Copy)]
enum Column {
    Line,
    Offset,
    Counter,
    Hex,
    Monitor,
    Source,
}

const WIDTHS: [usize; 6] = [8, 8, 8, 16, 16, 0];
const HEADINGS: [(Column, &str); 6] = [
    (Column::Line, ";Line"),
    (Column::Offset, ";Offset"),
    (Column::Counter, ";PC"),
    (Column::Hex, ";Hex"),
    (Column::Monitor, ";Monitor"),
    (Column::Source, ";Source"),
];

struct Writer<'a> {
    listing: &'a Listing,
    sources: &'a SourceMap,
    locator: Locator<'a>,
    /// Where each column starts, if it is shown.
    starts: [Option<usize>; 6],
    /// The files so far, with the current one last.
    seen: Vec<FileId>,
    /// How wide the row is so far.
    width: usize,
    text: Vec<u8>,
}

impl Listing {
    pub fn write(&self, findings: &Findings, sources: &SourceMap) -> Vec<u8> {
        let has_counter: bool = findings.lines.iter().any(|line| u32::from(line.counter) != line.offset);
        let shown: [bool; 6] = [self.has_line_numbers, true, has_counter, true, self.has_monitor, self.has_source];
        let start = |column: usize| (0..column).filter(|&before| shown[before]).map(|before| WIDTHS[before]).sum();
        let mut writer = Writer {
            listing: self,
            sources,
            locator: Locator::new(sources),
            starts: std::array::from_fn(|column| shown[column].then(|| start(column))),
            seen: Vec::new(),
            width: 0,
            text: Vec::with_capacity(64 * findings.lines.len()),
        };
        writer.text.text("\n; rasterline listing file, in 64tass's form\n\n");
        HEADINGS.into_iter().for_each(|(column, heading)| writer.cell(column, |text| text.text(heading)));
        writer.end_row();
        writer.add_all(findings);
        writer.text.text("\n;******  End of listing\n");
        writer.text
    }
}

impl<'a> Writer<'a> {
    fn add_all(&mut self, findings: &Findings) {
        let mut named = findings.named.iter().peekable();
        // The last round has no statement, and lists the names that follow them all.
        for index in 0..=findings.lines.len() {
            let listed: Option<&Listed> = findings.lines.get(index);
            while let Some(name) = named.next_if(|name| listed.is_none_or(|listed| name.row <= listed.row)) {
                let own: (FileId, usize) = self.locator.line_as_run(name.site.span);
                if listed.is_none_or(|listed| self.locator.line_as_run(listed.site.span) != own) {
                    let source: &[u8] = self.begin_row(name.site);
                    self.cell(Column::Offset, |text| text.text(&name.value));
                    self.end_row_with(source);
                }
            }
            let Some(listed) = listed else { break };
            let source: &[u8] = self.begin_row(listed.site);
            let before: Option<&Listed> = findings.lines[..index].last();
            let goes_on: bool = before.is_some_and(|before| before.site == listed.site && before.kind != listed.kind);
            let bytes: &[u8] = &findings.listed_bytes[listed.bytes.start as usize..listed.bytes.end as usize];
            self.add_statement(listed, bytes, if goes_on { &[] } else { source });
        }
    }

    /// Writes a line's number, under a heading if it is in another file than the last. It gives the text that ran, in
    /// which a macro's line has its arguments.
    fn begin_row(&mut self, site: Site) -> &'a [u8] {
        let (file, index): (FileId, usize) = self.locator.line(site.span);
        if self.seen.last() != Some(&file) {
            let what: &str = match self.seen.contains(&file) {
                _ if self.seen.is_empty() => "Processing input file",
                true => "Return to file",
                false => "Processing file",
            };
            self.text.text(format!("\n;******  {what}: {}\n\n", self.sources.file(file).path().display()));
            self.seen.retain(|&other| other != file);
            self.seen.push(file);
        }
        self.cell(Column::Line, |text| text.decimal(index + 1, 0));
        let (run, index): (FileId, usize) = self.locator.line_as_run(site.span);
        self.sources.file(run).line_bytes(index)
    }

    fn add_statement(&mut self, listed: &Listed, bytes: &[u8], source: &[u8]) {
        let instruction: Option<Instruction> = match listed.kind {
            RowKind::Instruction { cmos } => {
                Instruction::decode(if cmos { Cpu::Wdc65c02 } else { Cpu::Nmos6510 }, listed.counter, bytes)
            }
            _ => None,
        };
        // Data runs on into the columns that it does not need.
        let (first, rest): (&[u8], &[u8]) =
            bytes.split_at(bytes.len().min(if self.listing.has_monitor { 8 } else { 4 }));
        let mut done: usize = 0;
        for bytes in std::iter::once(first).chain(rest.chunks(16)) {
            self.cell(Column::Offset, |text| {
                text.push(if instruction.is_some() { b'.' } else { b'>' });
                text.hexadecimal(u64::from(listed.offset) + done as u64, 4, LOWER);
            });
            if u32::from(listed.counter) != listed.offset {
                let counter: u16 = listed.counter.wrapping_add(done as u16);
                self.cell(Column::Counter, |text| text.hexadecimal(counter.into(), 4, LOWER));
            }
            if let [first, rest @ ..] = bytes {
                self.cell(Column::Hex, |text| {
                    text.byte(*first, LOWER);
                    for &byte in rest {
                        text.push(b' ');
                        text.byte(byte, LOWER);
                    }
                });
            }
            if let Some(instruction) = instruction {
                self.cell(Column::Monitor, |text| text.text(instruction.plain_text()));
            }
            self.end_row_with(if done == 0 { source } else { &[] });
            done += bytes.len();
        }
    }

    /// Moves to the column, if it is shown, and lets `write` fill it.
    #[inline]
    fn cell(&mut self, column: Column, write: impl FnOnce(&mut Vec<u8>)) {
        let Some(start) = self.starts[column as usize] else { return };
        self.move_to(start);
        let length: usize = self.text.len();
        write(&mut self.text);
        self.width += self.text.len() - length;
    }

    fn move_to(&mut self, start: usize) {
        let tab_size: usize = self.listing.tab_size;
        // A long value must not run into the source.
        if self.width > start {
            self.text.push(b' ');
            self.width += 1;
            return;
        }
        if tab_size > 1 {
            let mut stop: usize = (self.width + 1).next_multiple_of(tab_size);
            while stop <= start {
                self.text.push(b'\t');
                (self.width, stop) = (stop, stop + tab_size);
            }
        }
        self.text.pad_to(self.text.len() + start - self.width);
        self.width = start;
    }

    fn end_row_with(&mut self, source: &[u8]) {
        if !source.is_empty() {
            self.cell(Column::Source, |text| text.readable(source));
        }
        self.end_row();
    }

    fn end_row(&mut self) {
        self.text.push(b'\n');
        self.width = 0;
    }
}
