//! An output may replace a file of its own kind. This tells when a file is plainly of another.
//!
//! Only the name and the contents can tell. A stand-in's files must equal those of the tool that it stands in for, so
//! they carry no mark, and a fresh checkout has no record of earlier runs.

use std::path::Path;

use rasterline_build::{Library, Role};
use rasterline_dialects::Dialect;
use rasterline_formats::picture::Picture;
use rasterline_formats::{disassembly, labels};
use rasterline_source::{DecodeError, decode};

/// Besides each dialect's own: includes, other usual names for sources, tests, manifests, layouts and scripts.
const SOURCE_EXTENSIONS: &[&str] = &[
    "inc", "i", "h", "mac", "a65", "s65", "asm65", "ca65", "as", "ass", "kasm", "dasm", "src", "bas", "c", "t65",
    "toml", "cfg", "bat",
];
const PROGRAM_EXTENSIONS: &[&str] = &["prg", "bin", "o", "out", "elf", "d64", "g64", "crt", "ssd"];
const REPORT_EXTENSIONS: &[&str] =
    &["lst", "lbl", "sym", "vs", "map", "dbg", "d", "log", "xml", "info", "lcov", "html", "svg", "png", "gif"];

const TUNE_MARKS: &[&[u8]] = &[b"PSID\0", b"RSID\0"];

/// Outside its strings, text has at most one control character in this many bytes. Machine code has about one in five.
const BYTES_PER_CONTROL: usize = 16;

/// One file that is about to get other bytes.
pub(super) struct Change<'a> {
    /// As the user wrote it, and where its links lead.
    pub(super) names: [&'a Path; 2],
    pub(super) old: &'a [u8],
    pub(super) new: &'a [u8],
    pub(super) role: Role,
    /// The old file may then be from the real tool, whose reports have forms of their own.
    pub(super) is_by_stand_in: bool,
}

enum Kind {
    Blank,
    Picture,
    Tune,
    Sound,
    Binary,
    /// Unless it is plain, it might also be a short program or a table.
    Text {
        text: String,
        is_plain: bool,
    },
}

impl Kind {
    /// The kind that the first bytes declare.
    fn marked(bytes: &[u8]) -> Option<Kind> {
        if Picture::is_marked(bytes) {
            Some(Kind::Picture)
        } else if TUNE_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            Some(Kind::Tune)
        } else {
            (bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE")).then_some(Kind::Sound)
        }
    }

    fn of(bytes: &[u8]) -> Kind {
        if let Some(kind) = Kind::marked(bytes) {
            return kind;
        }
        let decoded: Vec<u8> = match decode(bytes.to_vec()) {
            Ok(decoded) => decoded,
            Err(DecodeError::Utf16WithoutMark) => {
                return Kind::Text { text: String::from_utf8_lossy(bytes).into_owned(), is_plain: false };
            }
            Err(_) => return Kind::Binary,
        };
        let words: &[u8] = decoded.trim_ascii();
        let controls: usize = words.split(|&byte| byte == b'\n').map(controls_outside_strings).sum();
        let is_utf8: bool = str::from_utf8(words).is_ok();
        let is_readable: bool = is_utf8 || words.iter().any(u8::is_ascii_whitespace);
        if !words.iter().any(u8::is_ascii_alphanumeric) {
            return if is_utf8 && controls == 0 { Kind::Blank } else { Kind::Binary };
        }
        if !is_readable || controls * BYTES_PER_CONTROL > words.len() {
            return Kind::Binary;
        }
        let is_plain: bool = controls == 0 && (is_utf8 || bytes.ends_with(b"\n"));
        Kind::Text { text: String::from_utf8_lossy(&decoded).into_owned(), is_plain }
    }
}

/// A source may have any PETSCII code between quotes.
fn controls_outside_strings(line: &[u8]) -> usize {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    if !line.iter().fold(false, |found, byte| found | is_control(byte)) {
        return 0;
    }
    let pieces: Vec<&[u8]> = line.split(|&byte| byte == b'"').collect();
    let outside = pieces.iter().enumerate().filter(|&(index, _)| index % 2 == 0 || index + 1 == pieces.len());
    outside.flat_map(|(_, piece)| *piece).filter(|byte| is_control(byte)).count()
}

impl Change<'_> {
    /// What would be lost, in words that follow "which".
    pub(super) fn loss(&self) -> Option<&'static str> {
        if self.old == self.new {
            return None;
        }
        match (Kind::marked(self.old), Kind::marked(self.new)) {
            (Some(Kind::Picture), Some(Kind::Picture))
            | (Some(Kind::Tune), Some(Kind::Tune))
            | (Some(Kind::Sound), Some(Kind::Sound)) => return None,
            (Some(Kind::Picture), _) => return Some("is a picture"),
            (Some(Kind::Tune), _) => return Some("is a SID tune"),
            (Some(_), _) => return Some("is a sound"),
            (None, _) if self.has_name_for_role() => return None,
            (None, _) => {}
        }
        match Kind::of(self.old) {
            Kind::Binary if self.role == Role::Report && !self.begins_alike() => {
                Some("is a program or other binary data")
            }
            Kind::Text { text, is_plain } => {
                let may_go: bool = match self.role {
                    Role::Program => self.program_may_replace_text(is_plain),
                    Role::Report => self.report_may_replace_text(&text),
                };
                (!may_go).then_some("looks like a file that was written by hand, or for another purpose")
            }
            _ => None,
        }
    }

    fn program_may_replace_text(&self, is_plain: bool) -> bool {
        match Kind::of(self.new) {
            // A source that makes text may make any, so nothing can tell its last output from another text.
            Kind::Text { is_plain: true, .. } => true,
            Kind::Text { .. } => !self.has_source_name() || self.begins_alike(),
            // A message or a table can look like text in one build and not in the next, but hardly like lines of it.
            _ => !(self.has_source_name() || (is_plain && self.old.contains(&b'\n'))),
        }
    }

    fn report_may_replace_text(&self, old: &str) -> bool {
        let is_source: bool = self.has_source_name();
        if self.is_by_stand_in && !is_source {
            return true;
        }
        match Kind::of(self.new) {
            // People go on to edit text of these forms, so in a source every line counts.
            Kind::Text { text, .. } => {
                let forms: [fn(&str) -> bool; 4] =
                    [disassembly::is_untouched, labels::is_untouched, is_rule_list, is_library];
                match forms.into_iter().find(|has_form| has_form(&text)) {
                    Some(has_form) => has_form(old) || (!is_source && self.begins_alike()),
                    None => self.begins_alike(),
                }
            }
            // These reports are empty when there is nothing to list.
            Kind::Blank => labels::is_untouched(old) || old.trim_end().ends_with("end_of_record"),
            _ => self.begins_alike(),
        }
    }

    fn begins_alike(&self) -> bool {
        opening(self.old) == opening(self.new)
    }

    fn has_source_name(&self) -> bool {
        self.names.iter().any(|name| {
            let is_makefile: bool = name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("makefile"));
            Dialect::of_extension(name).is_some()
                || has_extension(name, SOURCE_EXTENSIONS)
                || (is_makefile && name.extension().is_none())
        })
    }

    fn has_name_for_role(&self) -> bool {
        let usual: &[&str] = if self.role == Role::Program { PROGRAM_EXTENSIONS } else { REPORT_EXTENSIONS };
        self.names.iter().all(|name| has_extension(name, usual))
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Whether `text` is a built-in library's own source, perhaps after some settings.
fn is_library(text: &str) -> bool {
    Library::ALL.iter().any(|library| text.ends_with(library.source))
}

/// Whether `text` says only what depends on what. A Makefile has recipes, variables or comments too.
fn is_rule_list(text: &str) -> bool {
    let is_rule = |line: &str| {
        !line.starts_with(['\t', '#']) && (line.ends_with(':') || line.contains(": ") || line.contains(":\t"))
    };
    text.replace("\\\n", " ").lines().all(|line| line.is_empty() || is_rule(line))
}

/// The first line up to a `:` or `=`, without its figures.
fn opening(bytes: &[u8]) -> Vec<u8> {
    let line: &[u8] = bytes.trim_ascii_start().split_inclusive(|byte| b"\n:=".contains(byte)).next().unwrap_or(&[]);
    line.iter().copied().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &[u8] = b"\x01\x08\x60";

    fn is_spared(name: &str, old: &[u8], role: Role, new: &[u8]) -> bool {
        Change { names: [Path::new(name); 2], old, new, role, is_by_stand_in: false }.loss().is_some()
    }

    #[test]
    fn sources_are_told_from_programs() {
        let in_windows_1251 = b"; \xef\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0\r\n rts\r\n\x1a";
        let petscii = b"!text \"\x05\x12\x93\x11\x11\x11\x1d\x1d hi\"\n";
        for source in [&b" rts"[..], in_windows_1251, petscii, b"\xff\xfer\0t\0s\0", b"r\0t\0s\0\n\0", b"a = $10\n"] {
            assert!(is_spared("a.asm", source, Role::Program, PROGRAM), "{source:?}");
        }
        for made in [&b""[..], b"\n", b"\x01\x08\xea", b"\0\xc0\x60", b"\xa9\x41\x60"] {
            assert!(!is_spared("a.asm", made, Role::Program, PROGRAM), "{made:?}");
        }
        for program in [&b"\x01\x08A PROGRAM THAT IS NEARLY ALL ONE LONG MESSAGE"[..], b"\x20\x44\xe5\x60", b""] {
            assert!(is_spared("a.asm", b" rts\n", Role::Program, program), "{program:?}");
        }
    }

    #[test]
    fn data_may_look_like_text_in_one_build_only() {
        for (name, text) in [("SCROLL", &b"HELLO THERE"[..]), ("BOOT", b"*RUN A\r"), ("help.bin", b"one\ntwo\n")] {
            assert!(!is_spared(name, text, Role::Program, PROGRAM), "{name}");
            assert!(!is_spared(name, PROGRAM, Role::Program, text), "{name}");
        }
    }

    #[test]
    fn a_report_replaces_its_own_form() {
        let spares = |name, old: &str, new: &str| is_spared(name, old.as_bytes(), Role::Report, new.as_bytes());
        assert!(!spares("deps.inc", "g.prg: a.asm \\\n b.asm\n\na.asm:\n", "h.prg: b.asm\n"));
        assert!(spares("Makefile", "g.prg: a.asm\n\tacme a.asm\n", "g.prg: b.asm\n"));
        assert!(!spares("a.inc", "\ta\t= $d020\t; unused\r\n", "\tb\t= $0\n"));
        for constants in ["\ta\t= $1 ; mine\n", "\ta\t= $02\n", "\ta\t= $D020\n"] {
            assert!(spares("a.inc", constants, "\ta\t= $2\n"), "{constants}");
        }
        assert!(!spares("coverage", "SF:a.asm\nend_of_record\n", ""));
        assert!(spares("README.md", "# Game\n", ""));
    }
}
