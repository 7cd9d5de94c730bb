//! Strings: `"…"` is PETSCII and `'…'` is screen codes. Either may name keys in braces, as in `{right*14}`.

use rasterline_asm::Fallible;
use rasterline_asm::syntax::Parser;
use rasterline_object::petscii;
use rasterline_source::{closest, describe_character};

const LONGEST_REPEAT: usize = 0xFFFF;

#[rustfmt::skip]
static KEYS: &[(&str, u8)] = &[
    ("clear", 0x93), ("home", 0x13), ("up", 0x91), ("down", 0x11), ("left", 0x9D), ("right", 0x1D),
    ("reverse on", 0x12), ("reverse off", 0x92), ("return", 0x0D), ("sh return", 0x8D), ("delete", 0x14),
    ("insert", 0x94), ("space", 0x20), ("pound", 0x5C), ("arrow up", 0x5E), ("arrow left", 0x5F), ("pi", 0xFF),
    ("black", 0x90), ("white", 0x05), ("red", 0x1C), ("cyan", 0x9F), ("purple", 0x9C), ("green", 0x1E), ("blue", 0x1F),
    ("yellow", 0x9E), ("orange", 0x81), ("brown", 0x95), ("pink", 0x96), ("light red", 0x96), ("dark gray", 0x97),
    ("gray", 0x98), ("light green", 0x99), ("light blue", 0x9A), ("light gray", 0x9B),
    ("f1", 0x85), ("f3", 0x86), ("f5", 0x87), ("f7", 0x88), ("f2", 0x89), ("f4", 0x8A), ("f6", 0x8B), ("f8", 0x8C),
    ("sh asterisk", 0xC0), ("sh +", 0xDB), ("sh -", 0xDD), ("sh @", 0xBA), ("sh pound", 0xA9), ("sh space", 0xA0),
    ("cm asterisk", 0xDF), ("cm +", 0xA6), ("cm -", 0xDC), ("cm @", 0xA4), ("cm pound", 0xA8),
];

/// What the letter keys give with the Commodore key.
const COMMODORE_LETTERS: [u8; 26] = [
    0xB0, 0xBF, 0xBC, 0xAC, 0xB1, 0xBB, 0xA5, 0xB4, 0xA2, 0xB5, 0xA1, 0xB6, 0xA7, //
    0xAA, 0xB9, 0xAF, 0xAB, 0xB2, 0xAE, 0xA3, 0xB8, 0xBE, 0xB3, 0xBD, 0xB7, 0xAD,
];

fn key(name: &str) -> Option<u8> {
    match *name.as_bytes() {
        [b's', b'h', b' ', letter @ b'a'..=b'z'] => Some(letter + 0x60),
        [b'c', b'm', b' ', letter @ b'a'..=b'z'] => Some(COMMODORE_LETTERS[usize::from(letter - b'a')]),
        [b'c', b't', b' ', letter @ b'a'..=b'z'] => Some(letter - 0x60),
        _ => KEYS.iter().find(|(known, _)| *known == name).map(|&(_, code)| code).or(name.parse().ok()),
    }
}

/// Parses what follows a `{`, which is a key and how often it is pressed.
fn braced(parser: &mut Parser<'_>, quote: u8) -> Fallible<(u8, usize)> {
    let start: usize = parser.position() - 1;
    let inside: &[u8] = parser.take_while(|byte| byte != b'}' && byte != quote && byte != b'\n');
    parser.expect(b'}')?;
    let inside = String::from_utf8_lossy(inside).to_lowercase().replace("grey", "gray");
    let (name, count): (&str, &str) = inside.rsplit_once('*').unwrap_or((&inside, "1"));
    let code: u8 = key(name.trim()).ok_or_else(|| {
        parser
            .error_from(start, format!("there is no key `{name}`"))
            .suggest(closest(name, KEYS.iter().map(|&(known, _)| known)))
    })?;
    let count: Option<usize> = count.trim().parse().ok().filter(|&count| count <= LONGEST_REPEAT);
    Ok((code, count.ok_or_else(|| parser.error_from(start, format!("the count must be 0 to {LONGEST_REPEAT}")))?))
}

/// The PETSCII code of the character here, and how often it is wanted.
fn next_code(parser: &mut Parser<'_>, quote: u8) -> Fallible<(u8, usize)> {
    let (code, length): (u8, usize) = match *parser.rest() {
        [b'{', ..] => {
            parser.advance(1);
            return braced(parser, quote);
        }
        // The pound sign, in UTF-8 and in Windows-1252.
        [0xC2, 0xA3, ..] => (petscii::POUND, 2),
        [0xA3, ..] => (petscii::POUND, 1),
        // Among screen codes, a capital is an unshifted letter too.
        [ascii @ ..0x80, ..] if quote == b'\'' => (petscii::from_ascii(ascii.to_ascii_lowercase()), 1),
        [ascii @ ..0x80, ..] => (petscii::from_ascii(ascii), 1),
        _ => {
            let (start, (name, length)): (usize, (String, usize)) =
                (parser.position(), describe_character(parser.rest()));
            parser.advance(length);
            return Err(parser.error_from(start, format!("PETSCII does not have {name}")));
        }
    };
    parser.advance(length);
    Ok((code, 1))
}

fn encoded(code: u8, quote: u8) -> u8 {
    if quote == b'\'' { petscii::screen_code(code) } else { code }
}

/// The string that starts here.
pub(super) fn string(parser: &mut Parser<'_>) -> Fallible<Vec<u8>> {
    let start: usize = parser.position();
    let quote: u8 = parser.peek();
    let mut codes = Vec::<u8>::new();
    parser.advance(1);
    while parser.peek() != quote {
        if parser.peek() == b'\n' {
            return Err(parser.error_from(start, "this string is never closed"));
        }
        let (code, count): (u8, usize) = next_code(parser, quote)?;
        parser.allow_longer_text(codes.len(), count)?;
        codes.resize(codes.len() + count, encoded(code, quote));
    }
    parser.advance(1);
    Ok(codes)
}

/// The one character that starts here. Its closing quote may be left out.
pub(super) fn character(parser: &mut Parser<'_>) -> Fallible<u8> {
    let start: usize = parser.position();
    let quote: u8 = parser.peek();
    parser.advance(1);
    if parser.peek() == b'\n' {
        return Err(parser.expected("a character"));
    }
    let (code, count): (u8, usize) = next_code(parser, quote)?;
    let is_closed: bool = parser.peek() == quote;
    parser.advance(is_closed.into());
    if count != 1 || !(is_closed || parser.at_statement_end() || parser.peek() == b',') {
        parser.take_while(|byte| byte != quote && byte != b'\n');
        return Err(parser.error_from(start, "a string serves as a number only if it has one character"));
    }
    Ok(encoded(code, quote))
}

/// A name in quotes, or else up to the next comma.
pub(super) fn file_name(parser: &mut Parser<'_>) -> Fallible<String> {
    let is_quoted: bool = parser.eat(b'"');
    let ends: &[u8] = if is_quoted { b"\"\n" } else { b",;\n" };
    let name: &[u8] = parser.take_while(|byte| !ends.contains(&byte)).trim_ascii();
    if name.is_empty() {
        return Err(parser.expected("a file's name"));
    }
    if is_quoted {
        parser.expect(b'"')?;
    }
    Ok(String::from_utf8_lossy(name).into_owned())
}
