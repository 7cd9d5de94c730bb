//! From files as people save them to the one form that the parsers read.

use std::fmt;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The largest source or binary file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 32 << 20;

const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    TooLarge,
    /// The file has a zero byte on this line.
    Binary {
        line: usize,
    },
    BrokenUtf16,
    Utf16WithoutMark,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::TooLarge => write!(formatter, "it is larger than the limit of {} MB", MAX_FILE_SIZE >> 20),
            DecodeError::Binary { line } => {
                write!(formatter, "it is a binary file, not source text (there is a zero byte on line {line})")
            }
            DecodeError::BrokenUtf16 => formatter.write_str("it starts as UTF-16 but is cut short or damaged"),
            DecodeError::Utf16WithoutMark => {
                formatter.write_str("it looks like UTF-16 without a byte order mark; save it as UTF-8")
            }
        }
    }
}

impl std::error::Error for DecodeError {}

/// Removes a byte order mark and a closing Ctrl-Z, turns UTF-16 into UTF-8, and ends every line, the last one too,
/// with one `\n`. Other bytes stay as they are, since strings in 8-bit encodings must assemble unchanged.
pub fn decode(bytes: Vec<u8>) -> Result<Vec<u8>, DecodeError> {
    if bytes.len() > MAX_FILE_SIZE {
        return Err(DecodeError::TooLarge);
    }
    let mut text: Vec<u8> = match Encoding::for_bom(&bytes) {
        None => bytes,
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].to_vec(),
        Some((utf16, mark)) => utf16
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .ok_or(DecodeError::BrokenUtf16)?
            .into_owned()
            .into_bytes(),
    };
    let tail: usize = text.iter().rev().take_while(|&&byte| byte == CONTROL_Z || byte.is_ascii_whitespace()).count();
    if let Some(position) = text[text.len() - tail..].iter().position(|&byte| byte == CONTROL_Z) {
        text.truncate(text.len() - tail + position);
    }
    if memchr::memchr2(b'\r', 0, &text).is_some() {
        unify_line_ends(&mut text);
        if let Some(zero) = memchr::memchr(0, &text) {
            // Some editors leave a few at the end of a line.
            let ends_a_line = |zero: usize| matches!(text[zero..], [0, b'\n', ..] | [0, 0, b'\n', ..]);
            if !memchr::memchr_iter(0, &text).all(ends_a_line) {
                return Err(explain_zero_byte(&text, zero));
            }
            text.retain(|&byte| byte != 0);
        }
    }
    if text.last() != Some(&b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}

fn unify_line_ends(text: &mut Vec<u8>) {
    let mut read: usize = 0;
    let mut written: usize = 0;
    while let Some(length) = memchr::memchr(b'\r', &text[read..]) {
        text.copy_within(read..read + length, written);
        text[written + length] = b'\n';
        written += length + 1;
        read += length + 1;
        read += usize::from(text.get(read) == Some(&b'\n'));
    }
    text.drain(written..read);
}

fn explain_zero_byte(text: &[u8], zero: usize) -> DecodeError {
    let is_wide_ascii = |pair: &[u8]| matches!(pair, [0, 9..=126] | [9..=126, 0]);
    if text.len() >= 8 && text.chunks_exact(2).take(32).all(is_wide_ascii) {
        return DecodeError::Utf16WithoutMark;
    }
    DecodeError::Binary { line: memchr::memchr_iter(b'\n', &text[..zero]).count() + 1 }
}

/// Names the character at the start of `text` for an error message, and gives its length in bytes. What arrives by
/// pasting from a web page looks innocent on screen, so it is named in words.
pub fn describe_character(text: &[u8]) -> (String, usize) {
    let Some(chunk) = text[..text.len().min(4)].utf8_chunks().next() else {
        return ("the end of the file".to_owned(), 0);
    };
    let (character, length): (char, usize) = match chunk.valid().chars().next() {
        Some(character) => (character, character.len_utf8()),
        None => (WINDOWS_1252.decode_without_bom_handling(&text[..1]).0.chars().next().unwrap_or_default(), 1),
    };
    let name: &str = match character {
        '\n' => return ("the end of the line".to_owned(), 0),
        ' ' | '\t' => return ("a space".to_owned(), 1),
        '!'..='~' => return (format!("`{character}`"), 1),
        '\u{A0}' | '\u{2007}' | '\u{202F}' => "a non-breaking space",
        '\u{200B}' | '\u{FEFF}' => "a zero-width space",
        '‘' | '’' | '“' | '”' => "a curly quote",
        '–' | '—' | '−' => "a typographic dash",
        _ if character.is_control() => "a control character",
        _ => return (format!("the character `{character}` (U+{:04X})", u32::from(character)), length),
    };
    (format!("{name} (U+{:04X})", u32::from(character)), length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_decode_alike() {
        let forms: [&[u8]; 8] = [
            b"a\nb",
            b"a\r\nb\r\n",
            b"a\rb\r",
            b"\xEF\xBB\xBFa\nb\n",
            b"a\nb\n\x1A",
            b"a\r\nb\x1A\x1A\r\n",
            b"\xFF\xFEa\0\r\0\n\0b\0",
            b"\xFE\xFF\0a\0\n\0b",
        ];
        for form in forms {
            assert_eq!(decode(form.to_vec()).unwrap(), b"a\nb\n", "{form:?}");
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert_eq!(decode(b"a\0\0\r\nb".to_vec()), Ok(b"a\nb\n".to_vec()));
        assert_eq!(decode(b"a\n\x01\x08\0".to_vec()), Err(DecodeError::Binary { line: 2 }));
        assert_eq!(decode(b"\xFF\xFEa".to_vec()), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\xFF\xFE\x00\xD8a\0".to_vec()), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"l\0d\0a\0 \0#\x001\0".to_vec()), Err(DecodeError::Utf16WithoutMark));
    }

    #[test]
    fn pasted_characters_are_named_in_either_encoding() {
        assert_eq!(describe_character("\u{A0}x".as_bytes()), ("a non-breaking space (U+00A0)".to_owned(), 2));
        assert_eq!(describe_character(b"\x93x"), ("a curly quote (U+201C)".to_owned(), 1));
    }
}
