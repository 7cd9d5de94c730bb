//! Recognises the lines that all dialects write alike, and that make up most of any source.

use rasterline_isa::Mnemonic;
use rasterline_object::UnaryOperator;

use super::{ByteSet, Parser, Shape, Syntax};
use crate::emit::instruction::Forms;
use crate::{Assembler, Lookup};

/// A dialect's word that it reads these lines as everyone does, so that the core may assemble them straight from the
/// text. They are a documented mnemonic, not in column 1, and one of these operands:
///
/// | Operand | Examples |
/// |---|---|
/// | None | `inx` |
/// | A hexadecimal number with no needless zeros | `#$0f`, `$d020`, `$fb,x`, `($fb),y` |
/// | An immediate decimal | `#12` |
/// | A symbol, give or take a decimal | `#size`, `table+1,x`, `(pointer),y` |
/// | A symbol with a mark | `.loop`, `.table,x`, `++` |
/// | A byte of a symbol | `#<table`, `#>table` |
///
/// Or they are a list of bytes that are numbers or sums of numbers: `.byte $80, %1010, 64 + 1`.
#[derive(Debug)]
pub struct PlainLines {
    /// The usual word for a list of bytes.
    pub byte_directive: &'static str,
    pub hexadecimal_prefixes: [u8; 2],
    pub lookup: Lookup,
    /// The marks of other symbols: `+` and `-` for a run of them, any other before a name.
    pub marks: &'static [(u8, Lookup)],
    /// Words that are no ordinary symbol in some letter case. `a` never counts as one.
    pub reserved_words: &'static [&'static str],
    /// Is told of each line once it has run: its mnemonic, unless it is a list, and how many bytes it made.
    pub after_each: Option<fn(&mut Assembler, Option<Mnemonic>, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlainLine<'a> {
    pub mnemonic: Mnemonic,
    pub shape: Shape,
    /// Empty if the operand is only a number.
    pub symbol: &'a [u8],
    pub lookup: Lookup,
    pub symbol_start: usize,
    /// The operand, or what is added to its symbol.
    pub number: i32,
    pub part: Option<UnaryOperator>,
    pub operand_end: usize,
    pub end: usize,
}

static FIRST_LETTERS: ByteSet = ByteSet::LETTERS;

/// The value of each digit, and 16 for any other byte.
static DIGITS: [u8; 256] = {
    let mut values: [u8; 256] = [16; 256];
    let mut byte: usize = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The number at `start`, and where it ends. One with zeros in front that some dialect gives a meaning is not plain.
/// A long one is cut short, and the digit that then follows makes its line not plain either.
#[inline(always)]
fn number(text: &[u8], start: usize, radix: u8) -> Option<(i32, usize)> {
    let mut value: i32 = 0;
    let mut length: usize = 0;
    for &byte in text.get(start..start + if radix == 2 { 8 } else { 4 })? {
        let digit: u8 = DIGITS[usize::from(byte)];
        if digit >= radix {
            break;
        }
        value = value * i32::from(radix) + i32::from(digit);
        length += 1;
    }
    let is_padded: bool =
        if radix == 16 { length > 2 && value < 0x100 } else { radix == 10 && length > 1 && text[start] == b'0' };
    (length > 0 && !is_padded).then_some((value, start + length))
}

/// For a dialect that assembles plain lines by itself.
impl<'a> Parser<'a> {
    /// The plain instruction that starts here, unless shortcuts are off. The parser does not move.
    #[inline]
    pub fn plain_line(&self, plain: &PlainLines) -> Option<PlainLine<'a>> {
        let line: PlainLine<'a> = plain.scan(self.syntax, self.text(), self.position())?;
        (!self.assembler.options.without_shortcut && Forms::universal(line.mnemonic, line.shape).is_some())
            .then_some(line)
    }

    /// Moves over the plain list of bytes that starts here, unless shortcuts are off.
    pub fn plain_bytes(&mut self, plain: &PlainLines) -> Option<Vec<u8>> {
        let mut bytes = Vec::<u8>::new();
        let end: Option<usize> = plain.scan_bytes(self.syntax, self.text(), self.position(), &mut bytes);
        self.seek(end.filter(|_| !self.assembler.options.without_shortcut)?);
        Some(bytes)
    }
}

impl PlainLines {
    /// The plain line that starts at `start`, if it is one.
    #[inline(always)]
    pub(crate) fn scan<'a>(&self, syntax: &Syntax, text: &'a [u8], start: usize) -> Option<PlainLine<'a>> {
        let &[b' ' | b'\t', first, second, third, after, next] = text.get(start.wrapping_sub(1)..start + 5)? else {
            return None;
        };
        let mnemonic = Mnemonic::from_name(&[first, second, third])?;
        let mut at: usize = match (after, next) {
            (b' ', b'!'..) => start + 4,
            (b'\n', _) => start + 3,
            _ => syntax.skip_spaces(text, start + 3),
        };
        let mut line = PlainLine {
            mnemonic,
            shape: Shape::None,
            symbol: &[],
            lookup: self.lookup,
            symbol_start: at,
            number: 0,
            part: None,
            operand_end: start + 3,
            end: start + 3,
        };
        let opener: u8 = *text.get(at)?;
        if syntax.statement_ends.contains(opener) {
            return (after != b':').then_some(line);
        }
        if at == start + 3 {
            return None;
        }

        at += usize::from(matches!(opener, b'#' | b'('));
        if opener == b'#' && matches!(text.get(at)?, b'<' | b'>') {
            line.part = Some(if text[at] == b'<' { UnaryOperator::LowByte } else { UnaryOperator::HighByte });
            at += 1;
        }
        line.symbol_start = at;
        let lead: u8 = *text.get(at)?;
        if FIRST_LETTERS.contains(lead) {
            let length: usize = text[at..].iter().position(|&byte| !syntax.word_rest.contains(byte))?;
            line.symbol = &text[at..at + length];
            at += length;
            if self.is_reserved(line.symbol) {
                return None;
            }
            if let (sign @ (b'+' | b'-'), None) = (text[at], line.part) {
                (line.number, at) = number(text, at + 1, 10).filter(|&(number, _)| number != 0)?;
                line.number *= if sign == b'-' { -1 } else { 1 };
            }
        } else if lead == self.hexadecimal_prefixes[0] || lead == self.hexadecimal_prefixes[1] {
            (line.number, at) = number(text, at + 1, 16)?;
        } else if opener == b'#' {
            (line.number, at) = number(text, at, 10)?;
        } else {
            (line.symbol, line.lookup) = self.marked_symbol(syntax, &text[at..])?;
            at += line.symbol.len();
        }
        line.operand_end = at;

        (line.shape, line.end) = match (opener, text.get(at..)?) {
            (b'#', _) => (Shape::Immediate, at),
            (b'(', [b')', b',', b'y' | b'Y', ..]) => (Shape::IndirectY, at + 3),
            (b'(', _) => return None,
            (_, [b',', b'x' | b'X', ..]) => (Shape::IndexedX, at + 2),
            (_, [b',', b'y' | b'Y', ..]) => (Shape::IndexedY, at + 2),
            _ => (Shape::Plain, at),
        };
        let is_whole: bool = *text.get(line.end)? == b'\n'
            || syntax.statement_ends.contains(*text.get(syntax.skip_spaces(text, line.end))?);
        is_whole.then_some(line)
    }

    fn marked_symbol<'a>(&self, syntax: &Syntax, text: &'a [u8]) -> Option<(&'a [u8], Lookup)> {
        let &(mark, lookup): &(u8, Lookup) = self.marks.iter().find(|(mark, _)| *mark == text[0])?;
        let length: usize = match mark {
            b'+' | b'-' => text.iter().position(|&byte| byte != mark)?,
            _ if !FIRST_LETTERS.contains(*text.get(1)?) => return None,
            _ => 1 + text[1..].iter().position(|&byte| !syntax.word_rest.contains(byte))?,
        };
        Some((&text[..length], lookup))
    }

    /// If a plain list of bytes starts at `start`, puts them in `bytes` and gives its end.
    pub(crate) fn scan_bytes(&self, syntax: &Syntax, text: &[u8], start: usize, bytes: &mut Vec<u8>) -> Option<usize> {
        let mut at: usize = start + self.byte_directive.len();
        if !matches!(text.get(at)?, b' ' | b'\t')
            || !text[start..at].eq_ignore_ascii_case(self.byte_directive.as_bytes())
        {
            return None;
        }
        bytes.clear();
        let mut sum: u8 = 0;
        loop {
            at = syntax.skip_spaces(text, at + 1);
            let (term, end): (i32, usize) = match *text.get(at)? {
                b'%' => number(text, at + 1, 2)?,
                lead if self.hexadecimal_prefixes.contains(&lead) => number(text, at + 1, 16)?,
                _ => number(text, at, 10)?,
            };
            sum = sum.checked_add(u8::try_from(term).ok()?)?;
            at = if text.get(end) == Some(&b',') { end } else { syntax.skip_spaces(text, end) };
            match *text.get(at)? {
                b'+' => {}
                b',' => bytes.push(std::mem::take(&mut sum)),
                other if syntax.statement_ends.contains(other) => {
                    bytes.push(sum);
                    return Some(end);
                }
                _ => return None,
            }
        }
    }

    #[inline(always)]
    fn is_reserved(&self, word: &[u8]) -> bool {
        matches!(word, b"a" | b"A")
            || self.reserved_words.iter().any(|reserved| reserved.as_bytes().eq_ignore_ascii_case(word))
    }
}
