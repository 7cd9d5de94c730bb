//! Symbols as they are written: `global`, `.local`, `@cheap`, and runs of `+` or `-`.

use rasterline_asm::syntax::{ByteSet, Parser};
use rasterline_asm::{Fallible, Lookup, Reference, Width};

static LETTERS_AND_DIGITS: ByteSet = ByteSet::LETTERS_AND_DIGITS;

/// The letters and digits from here on; it may start with a digit, and is empty if there are none.
#[inline]
pub(super) fn word<'a>(parser: &mut Parser<'a>) -> &'a [u8] {
    let start: usize = parser.position();
    parser.take_while(|byte| LETTERS_AND_DIGITS.contains(byte));
    if !parser.peek().is_ascii() {
        foreign_letters(parser);
    }
    &parser.text()[start..parser.position()]
}

/// ACME takes any byte above 127 for a letter, so a pasted non-breaking space turns `rts` into a label. We take only
/// real letters, in UTF-8 or Latin-1.
#[cold]
fn foreign_letters(parser: &mut Parser<'_>) {
    loop {
        let window: &[u8] = &parser.rest()[..parser.rest().len().min(4)];
        let decoded: Option<char> = window.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let character: char = decoded.unwrap_or(char::from(parser.peek()));
        if !character.is_alphanumeric() && character != '_' {
            return;
        }
        parser.advance(decoded.map_or(1, char::len_utf8));
    }
}

/// A symbol's name, after any blanks. `what` is for the error: "a macro name".
#[inline]
pub(super) fn symbol(parser: &mut Parser<'_>, what: &str) -> Fallible<Reference> {
    let lookup: Lookup = match parser.skip_spaces() {
        b'.' => Lookup::Current,
        b'@' => Lookup::Regional,
        _ => Lookup::Global,
    };
    let start: usize = parser.position();
    parser.advance((lookup != Lookup::Global).into());
    if word(parser).is_empty() {
        return Err(parser.expected(what));
    }
    Ok(Reference { name: parser.intern(&parser.text()[start..parser.position()]), lookup })
}

/// A run of `+` means the next such label. A run of `-` is a variable of its zone, which each such label sets.
pub(super) fn anonymous(parser: &mut Parser<'_>) -> Reference {
    let sign: u8 = parser.peek();
    let run: &[u8] = parser.take_while(|byte| byte == sign);
    Reference { name: parser.intern(run), lookup: if sign == b'+' { Lookup::Forward(1) } else { Lookup::Current } }
}

/// `+1`, `+2` or `+3` straight after a name or a mnemonic: the size in bytes that it insists on.
#[inline]
pub(super) fn postfix(parser: &mut Parser<'_>) -> Fallible<Width> {
    if parser.peek() != b'+' {
        return Ok(Width::Natural);
    }
    parser.advance(1);
    let width: Width = match parser.peek() {
        b'1' => Width::Byte,
        b'2' => Width::Word,
        b'3' => Width::Long,
        _ => return Err(parser.expected("a size of 1, 2 or 3").help("put a space before the `+`").into()),
    };
    parser.advance(1);
    Ok(width)
}
