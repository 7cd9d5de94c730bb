//! KickAssembler's reports: `-showmem`, `-debugdump` and `-bytedump`.

use std::fmt::Write;

use rasterline_source::{FileId, Location, Span, portable};

use super::Finisher;
use crate::memory::{Block, BlockId};
use crate::program::LabelKind;
use crate::run::{Effect, Row};
use crate::segments::{Piece, Segment, SegmentId};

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

    /// A file's number, and the line and column of the first and last character.
    fn range(&self, span: Span, files: &[FileId]) -> String {
        let first: Location = self.world.sources.location(span);
        let number: usize = files.iter().position(|&file| file == first.file).map_or(0, |place| place + 1);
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
        let files: Vec<FileId> = self.world.sources.files().map(|(id, _)| id).collect();
        // The original's first file is its own prelude, and readers count on that.
        let mut text = String::from(
            "<C64debugger version=\"1.0\">\n   <Sources values=\"INDEX,FILE\">\n      0,KickAss.jar:/include/autoinclude.asm\n",
        );
        let folder =
            self.world.settings.stand_in.as_ref().map(|flags| flags.working_folder.clone()).unwrap_or_default();
        for (place, &file) in files.iter().enumerate() {
            let _ = writeln!(
                text,
                "      {},{}",
                place + 1,
                escaped(&portable(folder.join(self.world.path_of(file))).to_string_lossy())
            );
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
                    let start: i64 = self.made.memory.load_address(row.position).unwrap_or_default();
                    let last: i64 = start + i64::from(self.size_of(row)) - 1;
                    let _ = writeln!(
                        text,
                        "         ${start:04x},${last:04x},{}",
                        self.range(self.first_word(row.site.span), &files)
                    );
                }
                text.push_str("      </Block>\n");
            }
            text.push_str("   </Segment>\n\n");
        }
        self.write_debug_marks(&files, &mut text);
        text + "</C64debugger>\n"
    }

    fn write_debug_marks(&self, files: &[FileId], text: &mut String) {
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
            let _ = writeln!(
                text,
                "      {},${:04x},{name},{}",
                name_of(segment),
                value as i32,
                self.range(with_colon, files)
            );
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
