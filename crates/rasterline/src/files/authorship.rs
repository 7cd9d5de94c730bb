//! Tells a source that somebody wrote from a file that rasterline made.
//!
//! Only the name and the contents can tell. A stand-in's files must equal those of the tool that it stands in for, so
//! they carry no mark, and a fresh checkout has no record of earlier runs.

use std::path::Path;

use rasterline_dialects::Dialect;
use rasterline_formats::{disassembly, labels};
use rasterline_source::{DecodeError, decode};

/// Besides each dialect's own: includes, other usual names for sources, tests, manifests and layouts.
const SOURCE_EXTENSIONS: [&str; 18] = [
    "inc", "i", "h", "mac", "a65", "s65", "asm65", "ca65", "as", "ass", "kasm", "dasm", "src", "bas", "c", "t65",
    "toml", "cfg",
];

/// Text has at most one control character in this many bytes. Machine code has about one in five.
const BYTES_PER_CONTROL: usize = 16;

pub(super) fn has_source_name(path: &Path) -> bool {
    let is_listed = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    Dialect::of_extension(path).is_some() || SOURCE_EXTENSIONS.into_iter().any(is_listed)
}

/// Whether somebody's work would be lost if a file with the bytes `old` got the bytes `new`.
pub(super) fn is_hand_written(old: Vec<u8>, new: &[u8]) -> bool {
    if old == new {
        return false;
    }
    match decode(old) {
        Ok(old) => is_text(&old) && !is_generated(&String::from_utf8_lossy(&old), &String::from_utf8_lossy(new)),
        Err(error) => matches!(error, DecodeError::Utf16WithoutMark),
    }
}

/// Whether decoded bytes, which always end in a line end, are words rather than a program or nothing.
fn is_text(bytes: &[u8]) -> bool {
    let bytes: &[u8] = bytes.trim_ascii();
    let controls: usize = bytes.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    let has_words: bool = bytes.iter().any(u8::is_ascii_alphanumeric);
    let is_readable: bool = str::from_utf8(bytes).is_ok() || bytes.iter().any(u8::is_ascii_whitespace);
    has_words && is_readable && controls * BYTES_PER_CONTROL <= bytes.len()
}

/// Whether `old` is an earlier version of `new`.
fn is_generated(old: &str, new: &str) -> bool {
    // People go on to edit these two, so every line counts. A listing, a map, a report or the text that a source makes
    // only has to begin as it did the last time.
    let forms: [fn(&str) -> bool; 2] = [disassembly::is_untouched, labels::is_untouched];
    match forms.into_iter().find(|has_form| has_form(new)) {
        Some(has_form) => has_form(old),
        None => opening(new).is_some_and(|new| opening(old) == Some(new)),
    }
}

/// The first line up to a `:` or `=`, without its figures.
fn opening(text: &str) -> Option<String> {
    let line: &str = text.trim_start().split_inclusive(['\n', ':', '=']).next()?;
    Some(line.replace(|letter: char| letter.is_ascii_digit() || letter.is_whitespace(), ""))
}

#[cfg(test)]
mod tests {
    use super::is_hand_written;

    #[test]
    fn sources_are_told_from_programs_and_reports() {
        let program = b"\x01\x08\x60";
        let in_windows_1251 = b"; \xef\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0\r\n rts\r\n\x1a";
        for source in [&b" rts"[..], in_windows_1251, b"\xff\xfer\0t\0s\0", b"r\0t\0s\0\n\0", b"a = $10\n"] {
            assert!(is_hand_written(source.to_vec(), program), "{source:?}");
        }
        for made in [&b""[..], b"\n", b"\x01\x08\xea", b"\0\xc0\x60", b"\xa9\x41\x60"] {
            assert!(!is_hand_written(made.to_vec(), program), "{made:?}");
        }
        assert!(!is_hand_written(b"g.prg: a.asm\n".to_vec(), b"g.prg: b.asm\n"));
        assert!(!is_hand_written(b"\ta\t= $d020\t; unused\r\n".to_vec(), b"\tb\t= $0\n"));
        for constants in ["\ta\t= $1 ; mine\n", "\ta\t= $02\n", "\ta\t= $D020\n"] {
            assert!(is_hand_written(constants.into(), b"\ta\t= $2\n"), "{constants}");
        }
        assert!(is_hand_written(b"\ta\t= $1\n".to_vec(), program));
    }
}
