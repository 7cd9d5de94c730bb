//! Turns a listing into a BBC BASIC II program, as typing it in would.

use std::ops::Range;

/// It is a keyword only if no letter or digit follows.
const WHOLE: u8 = 1;
/// What follows is the middle of a statement.
const CONTINUES: u8 = 2;
/// What follows is the start of a statement.
const RESTARTS: u8 = 4;
/// A name follows, which is left as it is.
const NAMES: u8 = 8;
/// Line numbers follow.
const JUMPS: u8 = 16;
/// The rest of the line is left as it is.
const VERBATIM: u8 = 32;
/// A pseudo-variable, which has a second token for the start of a statement.
const ASSIGNABLE: u8 = 64 | WHOLE | CONTINUES;

const ASSIGNED_TOKEN_OFFSET: u8 = 0x40;
const LINE_NUMBER_TOKEN: u8 = 0x8D;
const GREATEST_LINE_NUMBER: u16 = 32767;
/// A line's carriage return, number and length.
const LINE_HEADER_SIZE: usize = 4;

/// The keywords are in the order in which BASIC tries them, which decides what an abbreviation means.
#[rustfmt::skip]
static KEYWORDS: &[(&str, u8, u8)] = &[
    ("AND", 0x80, 0), ("ABS", 0x94, 0), ("ACS", 0x95, 0), ("ADVAL", 0x96, 0), ("ASC", 0x97, 0), ("ASN", 0x98, 0),
    ("ATN", 0x99, 0), ("AUTO", 0xC6, JUMPS), ("BGET", 0x9A, WHOLE), ("BPUT", 0xD5, WHOLE | CONTINUES),
    ("COLOUR", 0xFB, CONTINUES), ("CALL", 0xD6, CONTINUES), ("CHAIN", 0xD7, CONTINUES), ("CHR$", 0xBD, 0),
    ("CLEAR", 0xD8, WHOLE), ("CLOSE", 0xD9, WHOLE | CONTINUES), ("CLG", 0xDA, WHOLE), ("CLS", 0xDB, WHOLE),
    ("COS", 0x9B, 0), ("COUNT", 0x9C, WHOLE), ("DATA", 0xDC, VERBATIM), ("DEG", 0x9D, 0), ("DEF", 0xDD, 0),
    ("DELETE", 0xC7, JUMPS), ("DIV", 0x81, 0), ("DIM", 0xDE, CONTINUES), ("DRAW", 0xDF, CONTINUES),
    ("ENDPROC", 0xE1, WHOLE), ("END", 0xE0, WHOLE), ("ENVELOPE", 0xE2, CONTINUES), ("ELSE", 0x8B, RESTARTS | JUMPS),
    ("EVAL", 0xA0, 0), ("ERL", 0x9E, WHOLE), ("ERROR", 0x85, RESTARTS), ("EOF", 0xC5, WHOLE), ("EOR", 0x82, 0),
    ("ERR", 0x9F, WHOLE), ("EXP", 0xA1, 0), ("EXT", 0xA2, WHOLE), ("FOR", 0xE3, CONTINUES), ("FALSE", 0xA3, WHOLE),
    ("FN", 0xA4, NAMES), ("GOTO", 0xE5, CONTINUES | JUMPS), ("GET$", 0xBE, 0), ("GET", 0xA5, 0),
    ("GOSUB", 0xE4, CONTINUES | JUMPS), ("GCOL", 0xE6, CONTINUES), ("HIMEM", 0x93, ASSIGNABLE),
    ("INPUT", 0xE8, CONTINUES), ("IF", 0xE7, CONTINUES), ("INKEY$", 0xBF, 0), ("INKEY", 0xA6, 0), ("INT", 0xA8, 0),
    ("INSTR(", 0xA7, 0), ("LIST", 0xC9, JUMPS), ("LINE", 0x86, 0), ("LOAD", 0xC8, CONTINUES),
    ("LOMEM", 0x92, ASSIGNABLE), ("LOCAL", 0xEA, CONTINUES), ("LEFT$(", 0xC0, 0), ("LEN", 0xA9, 0),
    ("LET", 0xE9, RESTARTS), ("LOG", 0xAB, 0), ("LN", 0xAA, 0), ("MID$(", 0xC1, 0), ("MODE", 0xEB, CONTINUES),
    ("MOD", 0x83, 0), ("MOVE", 0xEC, CONTINUES), ("NEXT", 0xED, CONTINUES), ("NEW", 0xCA, WHOLE), ("NOT", 0xAC, 0),
    ("OLD", 0xCB, WHOLE), ("ON", 0xEE, CONTINUES), ("OFF", 0x87, 0), ("OR", 0x84, 0), ("OPENIN", 0x8E, 0),
    ("OPENOUT", 0xAE, 0), ("OPENUP", 0xAD, 0), ("OSCLI", 0xFF, CONTINUES), ("PRINT", 0xF1, CONTINUES),
    ("PAGE", 0x90, ASSIGNABLE), ("PTR", 0x8F, ASSIGNABLE), ("PI", 0xAF, WHOLE), ("PLOT", 0xF0, CONTINUES),
    ("POINT(", 0xB0, 0), ("PROC", 0xF2, CONTINUES | NAMES), ("POS", 0xB1, WHOLE), ("RETURN", 0xF8, WHOLE),
    ("REPEAT", 0xF5, 0), ("REPORT", 0xF6, WHOLE), ("READ", 0xF3, CONTINUES), ("REM", 0xF4, VERBATIM),
    ("RUN", 0xF9, WHOLE), ("RAD", 0xB2, 0), ("RESTORE", 0xF7, CONTINUES | JUMPS), ("RIGHT$(", 0xC2, 0),
    ("RND", 0xB3, WHOLE), ("RENUMBER", 0xCC, JUMPS), ("STEP", 0x88, 0), ("SAVE", 0xCD, CONTINUES), ("SGN", 0xB4, 0),
    ("SIN", 0xB5, 0), ("SQR", 0xB6, 0), ("SPC", 0x89, 0), ("STR$", 0xC3, 0), ("STRING$(", 0xC4, 0),
    ("SOUND", 0xD4, CONTINUES), ("STOP", 0xFA, WHOLE), ("TAN", 0xB7, 0), ("THEN", 0x8C, RESTARTS | JUMPS),
    ("TO", 0xB8, 0), ("TAB(", 0x8A, 0), ("TRACE", 0xFC, CONTINUES | JUMPS), ("TIME", 0x91, ASSIGNABLE),
    ("TRUE", 0xB9, WHOLE), ("UNTIL", 0xFD, CONTINUES), ("USR", 0xBA, 0), ("VDU", 0xEF, CONTINUES), ("VAL", 0xBB, 0),
    ("VPOS", 0xBC, WHOLE), ("WIDTH", 0xFE, CONTINUES),
];

/// A line that BASIC would not take.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The offsets of the line in the listing.
    pub line: Range<usize>,
    pub message: String,
}

/// The program whose lines, ended by line feeds, are in `listing`. A line without a number follows the one before it.
pub fn tokenise(listing: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut program = Vec::<u8>::new();
    let mut previous: Option<u16> = None;
    let mut start: usize = 0;
    for whole in listing.split_inclusive(|&byte| byte == b'\n') {
        let line: &[u8] = whole.strip_suffix(b"\n").unwrap_or(whole);
        let fault = |message: String| Fault { line: start..start + line.len(), message };
        let indented: &[u8] = &line[span_of(line, |byte| byte == b' ')..];
        let (digits, after): (&[u8], &[u8]) = indented.split_at(span_of(indented, |byte| byte.is_ascii_digit()));
        let number: u16 = match digits {
            [] => Some(previous.unwrap_or(0) + 1).filter(|&number| number <= GREATEST_LINE_NUMBER),
            _ => line_number(digits),
        }
        .ok_or_else(|| fault(format!("a line's number cannot be above {GREATEST_LINE_NUMBER}")))?;
        if let Some(previous) = previous.replace(number).filter(|&previous| previous >= number) {
            return Err(fault(format!("line {number} cannot follow line {previous}")));
        }
        let tokens: Vec<u8> = tokenise_line(after);
        let size = u8::try_from(tokens.len() + LINE_HEADER_SIZE)
            .map_err(|_| fault(format!("this line takes {} bytes, and BASIC has room for 251", tokens.len())))?;
        if !tokens.is_empty() {
            program.extend([b'\r', (number >> 8) as u8, number as u8, size]);
            program.extend(tokens);
        }
        start += whole.len();
    }
    program.extend([b'\r', 0xFF]);
    Ok(program)
}

fn span_of(text: &[u8], accepts: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| accepts(byte)).count()
}

fn line_number(digits: &[u8]) -> Option<u16> {
    std::str::from_utf8(digits).ok()?.parse().ok().filter(|&number| number <= GREATEST_LINE_NUMBER)
}

/// The pound sign, which has the code of a backquote, counts as a letter.
fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'`')
}

/// The keyword that `text` starts with, in full or cut short by a dot: its length there, its token and its flags.
fn keyword(text: &[u8]) -> Option<(usize, u8, u8)> {
    let found =
        |&(name, token, flags): &(&str, u8, u8)| match name.bytes().zip(text).take_while(|(a, b)| a == *b).count() {
            0 => None,
            same if same == name.len() => Some((same, token, flags)),
            same => (text.get(same) == Some(&b'.')).then_some((same + 1, token, flags)),
        };
    KEYWORDS
        .iter()
        .find_map(found)
        .filter(|&(length, _, flags)| flags & WHOLE == 0 || !text.get(length).is_some_and(|&byte| is_in_name(byte)))
}

/// A number is spread over three bytes that look like no token and no line end.
fn encoded_line_number(number: u16) -> [u8; 4] {
    let [low, high]: [u8; 2] = number.to_le_bytes();
    [LINE_NUMBER_TOKEN, ((low & 0xC0) >> 2 | (high & 0xC0) >> 4) ^ 0x54, low & 0x3F | 0x40, high & 0x3F | 0x40]
}

fn tokenise_line(mut text: &[u8]) -> Vec<u8> {
    let mut tokens = Vec::<u8>::new();
    let mut at_statement_start: bool = true;
    let mut wants_line_number: bool = false;
    while let [first, rest @ ..] = text {
        let digits: usize = span_of(text, |byte| byte.is_ascii_digit());
        let copied: usize = if let Some((length, token, flags)) = keyword(text) {
            let is_assigned: bool = flags == ASSIGNABLE && at_statement_start;
            tokens.push(if is_assigned { token + ASSIGNED_TOKEN_OFFSET } else { token });
            text = &text[length..];
            if flags & (CONTINUES | RESTARTS) != 0 {
                (at_statement_start, wants_line_number) = (flags & RESTARTS != 0, false);
            }
            wants_line_number |= flags & JUMPS != 0;
            match flags {
                VERBATIM => text.len(),
                _ if flags & NAMES != 0 => span_of(text, is_in_name),
                _ => 0,
            }
        } else if wants_line_number && let Some(number) = line_number(&text[..digits]) {
            tokens.extend(encoded_line_number(number));
            text = &text[digits..];
            0
        } else {
            match first {
                b' ' | b',' => 1,
                b'&' => 1 + span_of(rest, |byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')),
                b'"' => (2 + span_of(rest, |byte| byte != b'"')).min(text.len()),
                // A command for the operating system.
                b'*' if at_statement_start => text.len(),
                _ => {
                    (at_statement_start, wants_line_number) = (*first == b':', false);
                    match first {
                        b'0'..=b'9' | b'.' => span_of(text, |byte| byte.is_ascii_digit() || byte == b'.'),
                        _ => span_of(text, is_in_name).max(1),
                    }
                }
            }
        };
        tokens.extend(&text[..copied]);
        text = &text[copied..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_line_numbers_and_abbreviations_become_tokens() {
        assert_eq!(tokenise(b"10P.\"TO\":G.300\n").unwrap(), b"\r\x00\x0a\x0f\xf1\"TO\":\xe5\x8d\x54\x6c\x41\r\xff");
        assert_eq!(tokenise_line(b"TIME=TIME+TIMER:REM TO"), b"\xd1=\x91+TIMER:\xf4 TO");
        assert_eq!(tokenise_line(b"PROCTO:*RUN"), b"\xf2TO:*RUN");
    }

    #[test]
    fn lines_must_ascend() {
        let fault = Fault { line: 10..15, message: "line 21 cannot follow line 21".to_owned() };
        assert_eq!(tokenise(b"20END\nEND\n21END\n"), Err(fault));
    }
}
