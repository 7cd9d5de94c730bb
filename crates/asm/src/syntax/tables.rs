//! The data that makes the scanner and the expression parser speak a dialect.

use std::ops::Range;

use rasterline_object::{BinaryOperator, UnaryOperator};

use super::{ExprId, Parser};
use crate::functions::Function;
use crate::{Fallible, Operation};

#[derive(Clone, Copy, Debug)]
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const EMPTY: ByteSet = ByteSet([false; 256]);
    pub const LETTERS: ByteSet = ByteSet::EMPTY.and_range(b'a', b'z').and_range(b'A', b'Z').and(b"_");
    pub const LETTERS_AND_DIGITS: ByteSet = ByteSet::LETTERS.and_range(b'0', b'9');

    pub const fn of(bytes: &[u8]) -> ByteSet {
        ByteSet::EMPTY.and(bytes)
    }

    pub const fn and(mut self, mut bytes: &[u8]) -> ByteSet {
        while let [byte, rest @ ..] = bytes {
            self.0[*byte as usize] = true;
            bytes = rest;
        }
        self
    }

    pub const fn and_range(mut self, first: u8, last: u8) -> ByteSet {
        let mut byte = first as usize;
        while byte <= last as usize {
            self.0[byte] = true;
            byte += 1;
        }
        self
    }

    #[inline]
    pub const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }
}

/// For each byte, the stretch of a table of operators that holds all those which start with it, in either case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Starts([(u8, u8); 256]);

impl Starts {
    const NONE: Starts = Starts([(0, 0); 256]);

    /// Entries must be added in the order of the table.
    const fn add(&mut self, text: &str, index: usize) {
        assert!(index < u8::MAX as usize, "there are too many operators");
        let first: u8 = text.as_bytes()[0];
        let start: u8 = if self.contains(first) { self.0[first as usize].0 } else { index as u8 };
        self.0[first.to_ascii_lowercase() as usize] = (start, index as u8 + 1);
        self.0[first.to_ascii_uppercase() as usize] = (start, index as u8 + 1);
    }

    #[inline]
    pub(super) const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize].1 != 0
    }

    #[inline]
    pub(super) fn stretch(&self, byte: u8) -> Range<usize> {
        let (start, end): (u8, u8) = self.0[byte as usize];
        start.into()..end.into()
    }
}

/// An operator before its operand. The operand takes in every infix operator of a higher precedence.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    pub text: &'static str,
    pub precedence: u8,
    /// `None` for one that changes nothing, like `+`.
    pub operation: Option<Operation>,
}

impl Prefix {
    pub const fn new(text: &'static str, precedence: u8, operator: UnaryOperator) -> Prefix {
        Prefix { text, precedence, operation: Some(Operation::Unary(operator)) }
    }

    pub const fn calling(text: &'static str, precedence: u8, function: &'static Function) -> Prefix {
        Prefix { text, precedence, operation: Some(Operation::Call(function)) }
    }

    pub const fn ignored(text: &'static str, precedence: u8) -> Prefix {
        Prefix { text, precedence, operation: None }
    }
}

/// An operator between its operands. Precedence starts at 1, and the higher binds tighter.
#[derive(Clone, Copy, Debug)]
pub struct Infix {
    pub text: &'static str,
    pub precedence: u8,
    pub groups_from_right: bool,
    pub operation: Operation,
}

impl Infix {
    pub const fn new(text: &'static str, precedence: u8, operator: BinaryOperator) -> Infix {
        Infix { text, precedence, groups_from_right: false, operation: Operation::Binary(operator) }
    }

    pub const fn calling(text: &'static str, precedence: u8, function: &'static Function) -> Infix {
        Infix { text, precedence, groups_from_right: false, operation: Operation::Call(function) }
    }
}

/// An operator after its operand. It wins over a shorter infix one that begins alike.
#[derive(Clone, Copy, Debug)]
pub struct Postfix {
    pub text: &'static str,
    pub precedence: u8,
    /// Parses what follows the text, given the operand and where that began. `None` if this is no operator after all.
    pub parse: fn(&mut Parser<'_>, ExprId, usize) -> Fallible<Option<ExprId>>,
}

/// The longest operator that matches wins, in any letter case.
#[derive(Debug)]
pub struct Operators {
    pub(super) prefix: &'static [Prefix],
    pub(super) infix: &'static [Infix],
    pub(super) postfix: &'static [Postfix],
    pub(super) prefix_starts: Starts,
    pub(super) infix_starts: Starts,
    pub(super) postfix_starts: Starts,
}

impl Operators {
    pub const fn new(prefix: &'static [Prefix], infix: &'static [Infix]) -> Operators {
        let mut operators = Operators {
            prefix,
            infix,
            postfix: &[],
            prefix_starts: Starts::NONE,
            infix_starts: Starts::NONE,
            postfix_starts: Starts::NONE,
        };
        let mut index: usize = 0;
        while index < prefix.len() {
            operators.prefix_starts.add(prefix[index].text, index);
            index += 1;
        }
        index = 0;
        while index < infix.len() {
            operators.infix_starts.add(infix[index].text, index);
            index += 1;
        }
        operators
    }

    /// Of those that begin alike, the longer must come first.
    pub const fn with_postfix(mut self, postfix: &'static [Postfix]) -> Operators {
        let mut index: usize = 0;
        while index < postfix.len() {
            self.postfix_starts.add(postfix[index].text, index);
            index += 1;
        }
        Operators { postfix, ..self }
    }
}

pub struct Syntax {
    pub word_start: ByteSet,
    pub word_rest: ByteSet,
    /// Each begins a comment that runs to the end of the line.
    pub comments: ByteSet,
    /// `//` begins one too.
    pub slash_comments: bool,
    /// Each stands between two statements on a line.
    pub separators: ByteSet,
    /// All that can follow a statement: the line end, comments, separators, and closers like `}`.
    pub statement_ends: ByteSet,
    pub operators: Operators,
    /// An operator that is a word may run straight into its operand, as in BASIC.
    pub crunched_words: bool,
    /// `asl a` means the accumulator, not a symbol.
    pub names_accumulator: bool,
    /// Parses a number, string, symbol, call or bracketed expression. The parser stands on its first byte.
    pub primary: fn(&mut Parser<'_>) -> Fallible<ExprId>,
}

impl Syntax {
    /// The first offset from `at` that holds no space or tab.
    #[inline(always)]
    pub(crate) fn skip_spaces(&self, text: &[u8], mut at: usize) -> usize {
        // Eight at a time, since indentation and the gap before a comment are long.
        while let Some(&eight) = text.get(at..).and_then(<[u8]>::first_chunk::<8>) {
            let spaces: usize =
                (u64::from_le_bytes(eight) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
            at += spaces;
            if spaces < 8 {
                if eight[spaces] != b'\t' {
                    return at;
                }
                at += 1;
            }
        }
        at + text.get(at..).unwrap_or_default().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// The first offset from `at` that holds no blank, line end, comment or separator.
    #[inline(always)]
    pub(crate) fn skip_to_statement(&self, text: &[u8], mut at: usize) -> usize {
        const FORM_FEED: u8 = 0x0C;
        loop {
            at = self.skip_spaces(text, at + usize::from(text.get(at) == Some(&b'\n')));
            match text.get(at) {
                Some(b'\n') => {}
                Some(&byte)
                    if self.comments.contains(byte)
                        || (byte == b'/' && self.slash_comments && text[at..].starts_with(b"//")) =>
                {
                    at = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
                }
                Some(&byte) if byte == FORM_FEED || self.separators.contains(byte) => at += 1,
                _ => return at,
            }
        }
    }
}
