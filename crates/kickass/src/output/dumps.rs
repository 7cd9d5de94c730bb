//! KickAssembler's reports: `-showmem`, `-debugdump` and `-bytedump`.

use std::fmt::Write;
use std::path::PathBuf;

use rasterline_source::{FileId, Location, Site, Span, portable};
use rustc_hash::FxHashMap;

use super::Finisher;
use crate::memory::{Block, BlockId};
use crate::program::LabelKind;
use crate::read::tidied;
use crate::run::{Effect, Label, Row};
use crate::segments::{Piece, Segment, SegmentId};
use crate::values::java;

/// The file in which the original defines `BasicUpstart`.
const PRELUDE: &str = "KickAss.jar:/include/autoinclude.asm";

/// A source of the debug dump.
struct DumpedFile {
    /// One for each path by which it was imported. The prelude has none.
    ids: Vec<FileId>,
    path: String,
}

/// A range in the prelude, so many lines into the data of `BasicUpstart` or `BasicUpstart2`.
fn prelude_range(has_blocks: bool, line: u32, [first, last]: [u32; 2], files: &[DumpedFile]) -> String {
    let line: u32 = line + if has_blocks { 56 } else { 38 };
    format!("{},{line},{first},{line},{last}", files.iter().position(|file| file.ids.is_empty()).unwrap_or_default())
}

/// The original makes the BASIC line of six statements. Each has a size and a range.
fn upstart_rows(has_blocks: bool, size: u32, files: &[DumpedFile]) -> Vec<(u32, String)> {
    let digits: u32 = size.saturating_sub(8);
    let rows: [(u32, u32, u32); 6] = [(2, 0, 2), (2, 1, 5), (1, 2, 5), (digits, 3, 2), (1, 4, 2), (2, 6, 5)];
    rows.map(|(size, line, column)| (size, prelude_range(has_blocks, line, [column, column + 4], files))).into()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Finisher<'_, '_> {
    /// A segment's own blocks that have bytes, by address, each with whether it is virtual.
    fn own_pieces(&self, segment: &Segment) -> Vec<(Piece, bool)> {
        let piece = |&id: &BlockId| {
            let (block, (start, bytes)): (&Block, _) = (self.made.memory.block(id), self.made.memory.contents(id)?);
            Some((Piece { block: Some(id), ..Piece::new(&block.name, start, bytes, block.site) }, block.is_virtual))
        };
        let loaded = segment.recipe.loaded.iter().map(|piece| (piece.clone(), false));
        let mut pieces: Vec<(Piece, bool)> = loaded
            .chain(segment.blocks.iter().filter_map(piece))
            .filter(|(piece, _)| !piece.bytes.is_empty())
            .collect();
        pieces.sort_by_key(|(piece, _)| piece.start);
        pieces
    }

    pub(super) fn memory_map(&self) -> String {
        let mut text = String::from("\nMemory Map\n----------\n");
        for (_, segment) in self.made.segments.named().filter(|(_, segment)| !segment.is_hidden) {
            let pieces: Vec<(Piece, bool)> = self.own_pieces(segment);
            if !pieces.is_empty() {
                let _ = writeln!(text, "{}-segment:", segment.name);
                for (piece, is_virtual) in pieces {
                    let _ = writeln!(text, "  {}{} {}", if is_virtual { "*" } else { "" }, piece.range(), piece.name);
                }
                text.push('\n');
            }
        }
        text
    }

    fn rows_by_block(&self) -> Vec<Vec<&Row>> {
        let mut rows: Vec<Vec<&Row>> = vec![Vec::new(); self.made.memory.blocks.len()];
        for row in self.made.rows.iter().filter(|row| self.size_of(row) > 0) {
            rows[self.made.memory.chunk(row.position.chunk).block.index()].push(row);
        }
        rows
    }

    /// In the order of the original's hash set.
    fn dumped_files(&self) -> Vec<DumpedFile> {
        let folder: PathBuf =
            self.world.settings.stand_in.as_ref().map(|flags| flags.working_folder.clone()).unwrap_or_default();
        let mut files = Vec::<DumpedFile>::new();
        for (id, file) in self.world.sources.files() {
            let path: String = portable(tidied(&folder.join(file.path()))).to_string_lossy().into_owned();
            match files.iter_mut().find(|known| known.path == path) {
                Some(known) => known.ids.push(id),
                None => files.push(DumpedFile { ids: vec![id], path }),
            }
        }
        files.push(DumpedFile { ids: Vec::new(), path: PRELUDE.to_owned() });
        let count: usize = files.len();
        files.sort_by_cached_key(|file| java::bucket(&file.path, count));
        files
    }

    /// A file's number, and the line and column of the first and last character.
    fn range(&self, span: Span, files: &[DumpedFile]) -> String {
        let first: Location = self.world.sources.location(span);
        let number: usize = files.iter().position(|file| file.ids.contains(&first.file)).unwrap_or_default();
        let Location { line, column, .. } = first;
        format!("{number},{line},{column},{line},{}", column + span.len().max(1) - 1)
    }

    /// The directive or mnemonic with which a statement begins.
    fn first_word(&self, span: Span) -> Span {
        let length: usize = self
            .world
            .sources
            .bytes(span)
            .iter()
            .skip(1)
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        Span { end: span.start + 1 + length as u32, ..span }
    }

    /// For the C64 Debugger.
    pub(super) fn debug_dump(&self) -> String {
        let files: Vec<DumpedFile> = self.dumped_files();
        let upstart = |label: &Label| match self.program.label(label.declaration).kind {
            LabelKind::UpstartEnd { has_blocks } => Some((label.place?.2, has_blocks)),
            _ => None,
        };
        let upstarts: FxHashMap<Site, bool> = self.made.labels.iter().filter_map(upstart).collect();
        let mut text = String::from("<C64debugger version=\"1.0\">\n   <Sources values=\"INDEX,FILE\">\n");
        for (number, file) in files.iter().enumerate() {
            let _ = writeln!(text, "      {number},{}", escaped(&file.path));
        }
        text.push_str("   </Sources>\n\n");
        let rows: Vec<Vec<&Row>> = self.rows_by_block();
        for (_, segment) in self.made.segments.named() {
            let (name, destination): (&str, String) = (&segment.name, escaped(&segment.destination));
            let _ = writeln!(
                text,
                "   <Segment name=\"{name}\" dest=\"{destination}\" values=\"START,END,FILE_IDX,LINE1,COL1,LINE2,COL2\">"
            );
            for (piece, _) in self.own_pieces(segment).into_iter().filter(|(_, is_virtual)| !is_virtual) {
                let _ = writeln!(text, "      <Block name=\"{}\">", escaped(&piece.name));
                for row in piece.block.iter().flat_map(|block| &rows[block.index()]) {
                    let mut start: i64 = self.made.memory.load_address(row.position).unwrap_or_default();
                    let parts: Vec<(u32, String)> = match upstarts.get(&row.site) {
                        Some(&has_blocks) => upstart_rows(has_blocks, self.size_of(row), &files),
                        None => vec![(self.size_of(row), self.range(self.first_word(row.site.span), &files))],
                    };
                    for (size, range) in parts {
                        let _ = writeln!(text, "         ${start:04x},${:04x},{range}", start + i64::from(size) - 1);
                        start += i64::from(size);
                    }
                }
                text.push_str("      </Block>\n");
            }
            text.push_str("   </Segment>\n\n");
        }
        self.write_debug_marks(&files, &mut text);
        text + "</C64debugger>\n"
    }

    fn write_debug_marks(&self, files: &[DumpedFile], text: &mut String) {
        let name_of = |segment: SegmentId| &self.made.segments.get(segment).name;
        text.push_str("   <Labels values=\"SEGMENT,ADDRESS,NAME,START,END,FILE_IDX,LINE1,COL1,LINE2,COL2\">\n");
        for (name, value, label) in self.written_labels() {
            let (declaration, Some((segment, ..))) = (self.program.label(label.declaration), label.place) else {
                continue;
            };
            let with_colon = Span {
                end: declaration.span.end + u32::from(declaration.kind == LabelKind::Address),
                ..declaration.span
            };
            let range: String = match declaration.kind {
                LabelKind::UpstartEnd { has_blocks } => prelude_range(has_blocks, 5, [1, 11], files),
                _ => self.range(with_colon, files),
            };
            let _ = writeln!(text, "      {},${:04x},{name},{range}", name_of(segment), value as i32);
        }
        text.push_str("   </Labels>\n\n   <Breakpoints values=\"SEGMENT,ADDRESS,ARGUMENT\">\n");
        for effect in &self.effects {
            if let Effect::Break { segment, address, argument } = effect {
                let _ = writeln!(text, "      {},${address:04x},{}", name_of(*segment), escaped(argument));
            }
        }
        text.push_str("   </Breakpoints>\n\n   <Watchpoints values=\"SEGMENT,ADDRESS1,ADDRESS2,ARGUMENT\">\n");
        for effect in &self.effects {
            if let Effect::Watch { segment, first, last, argument } = effect {
                let last: String = last.map(|last| format!("${last:04x}")).unwrap_or_default();
                let _ = writeln!(text, "      {},${first:04x},{last},{}", name_of(*segment), escaped(argument));
            }
        }
        text.push_str("   </Watchpoints>\n\n");
    }

    /// Every statement with its address and bytes.
    pub(super) fn byte_dump(&self) -> String {
        const BYTES_PER_LINE: usize = 16;
        let (rows, mut text): (Vec<Vec<&Row>>, String) = (self.rows_by_block(), String::new());
        for (_, segment) in self.made.segments.named() {
            let _ = writeln!(text, "{:*^80}", format!(" Segment: {} ", segment.name));
            for (piece, _) in self.own_pieces(segment).into_iter().filter(|(_, is_virtual)| !is_virtual) {
                let _ = writeln!(text, "[{}]", piece.name);
                for row in piece.block.iter().flat_map(|block| &rows[block.index()]) {
                    let start: i64 = self.made.memory.load_address(row.position).unwrap_or_default();
                    let bytes: &[u8] = &piece.bytes[(start - piece.start) as usize..][..self.size_of(row) as usize];
                    let mut source: String =
                        self.world.sources.snippet(row.site.span).lines().next().unwrap_or_default().to_owned();
                    for (address, line) in (start..).step_by(BYTES_PER_LINE).zip(bytes.chunks(BYTES_PER_LINE)) {
                        let digits: String = line.iter().map(|byte| format!("{byte:02x} ")).collect();
                        let _ = writeln!(text, "{address:04x}: {digits:9} - {}", std::mem::take(&mut source));
                    }
                }
                text.push('\n');
            }
        }
        text
    }
}
