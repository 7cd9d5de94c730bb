//! Text into tokens.

use std::borrow::Cow;
use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, FileId, Interner, Name, Span, describe_character};

use crate::values::RAW_BYTES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Name(Name),
    Number(f64),
    /// A place in the list of strings.
    Text(u32),
    Character(char),
    /// `!name++` or `!-`, with the number of signs, which is negative for `-`.
    Neighbour(Name, i32),
    /// Punctuation of one character, or of two.
    Sign([u8; 2]),
    LineEnd,
    /// An imported file's tokens follow, up to its [`Kind::FileEnd`].
    FileStart(FileId),
    FileEnd,
    /// What has been reported as unreadable.
    Rubbish,
}

/// The kind of the punctuation that is spelled `text`.
pub(crate) const fn sign(text: &str) -> Kind {
    let bytes: &[u8] = text.as_bytes();
    Kind::Sign([bytes[0], if bytes.len() > 1 { bytes[1] } else { 0 }])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

pub(super) struct Scanner<'a> {
    text: &'a [u8],
    /// The position of the text's first byte in the source map.
    start: u32,
    at: usize,
}

fn without_underscores(digits: &[u8]) -> Cow<'_, str> {
    let text: Cow<'_, str> = String::from_utf8_lossy(digits);
    if digits.contains(&b'_') { text.replace('_', "").into() } else { text }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a [u8], start: u32) -> Scanner<'a> {
        Scanner { text, start, at: 0 }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn span_from(&self, from: usize) -> Span {
        Span { start: self.start + from as u32, end: self.start + self.at as u32 }
    }

    fn error(&self, from: usize, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).at(self.span_from(from)))
    }

    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest: &'a [u8] = &self.text[self.at..];
        let length: usize = rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Moves to the end of the line.
    pub(super) fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', &self.text[self.at..]).unwrap_or(self.text.len() - self.at);
    }

    fn skip_blanks(&mut self) -> Fallible {
        loop {
            self.take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0C));
            match (self.byte(0), self.byte(1)) {
                (b'/', b'/') => self.skip_line(),
                (b'/', b'*') => {
                    self.at += 2;
                    let Some(length) = memchr::memmem::find(&self.text[self.at..], b"*/") else {
                        let unclosed: Box<Diagnostic> = self.error(self.at - 2, "this comment has no end");
                        self.at = self.text.len();
                        return Err(unclosed);
                    };
                    self.at += length + 2;
                }
                _ => return Ok(()),
            }
        }
    }

    /// `None` at the end of the text.
    pub(super) fn next(&mut self, names: &mut Interner, texts: &mut Vec<Rc<String>>) -> Fallible<Option<Token>> {
        self.skip_blanks()?;
        let from: usize = self.at;
        let kind: Kind = match (self.byte(0), self.byte(1)) {
            _ if from == self.text.len() => return Ok(None),
            (b'\n', _) => {
                self.at += 1;
                return Ok(Some(Token {
                    kind: Kind::LineEnd,
                    span: Span { end: self.start + from as u32, ..self.span_from(from) },
                }));
            }
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => Kind::Name(names.intern(self.take_while(is_in_name))),
            (b'0'..=b'9', _) => self.decimal(),
            (b'$', _) => self.digits(16, "hexadecimal")?,
            (b'%', _) => self.digits(2, "binary")?,
            (b'"', _) | (b'@', b'"') => {
                texts.push(Rc::new(self.string()?));
                Kind::Text(texts.len() as u32 - 1)
            }
            (b'\'', _) => self.quoted_character()?,
            (b'!', second) if second != b'=' => self.neighbour(names),
            (first, second) => self.punctuation(first, second)?,
        };
        Ok(Some(Token { kind, span: self.span_from(from) }))
    }

    fn punctuation(&mut self, first: u8, second: u8) -> Fallible<Kind> {
        let is_pair: bool =
            second == b'=' && b"=!<>+-*/".contains(&first) || second == first && b"<>&|+-".contains(&first);
        if !b"=!<>+-*/&|^~?:;,.#@()[]{}".contains(&first) {
            let (what, length): (String, usize) = describe_character(&self.text[self.at..]);
            self.at += length.max(1);
            return Err(self.error(self.at - length.max(1), format!("{what} means nothing here")));
        }
        self.at += 1 + usize::from(is_pair);
        Ok(Kind::Sign([first, if is_pair { second } else { 0 }]))
    }

    fn take_digits(&mut self, radix: u32) -> &'a [u8] {
        self.take_while(|byte| char::from(byte).is_digit(radix) || byte == b'_')
    }

    fn decimal(&mut self) -> Kind {
        let from: usize = self.at;
        self.take_digits(10);
        if self.byte(0) == b'.' && self.byte(1).is_ascii_digit() {
            self.at += 1;
            self.take_digits(10);
        }
        Kind::Number(without_underscores(&self.text[from..self.at]).parse().unwrap_or(f64::NAN))
    }

    fn digits(&mut self, radix: u32, name: &str) -> Fallible<Kind> {
        let from: usize = self.at;
        self.at += 1;
        let digits: Cow<'_, str> = without_underscores(self.take_digits(radix));
        match i64::from_str_radix(&digits, radix) {
            Ok(value) => Ok(Kind::Number(value as f64)),
            Err(_) if digits.is_empty() => Err(self.error(from, format!("{name} digits must follow this"))),
            Err(_) => Err(self.error(from, "this number is too large")),
        }
    }

    /// The next character of the line. Bytes that are not UTF-8 are read as Latin-1.
    fn character(&mut self) -> Option<char> {
        let rest: &[u8] = &self.text[self.at..self.text.len().min(self.at + 4)];
        let decoded: Option<char> = rest.utf8_chunks().next()?.valid().chars().next();
        let character: char = Some(decoded.unwrap_or(char::from(rest[0]))).filter(|&found| found != '\n')?;
        self.at += decoded.map_or(1, char::len_utf8);
        Some(character)
    }

    fn quoted_character(&mut self) -> Fallible<Kind> {
        let from: usize = self.at;
        self.at += 1;
        let character: Option<char> = self.character().filter(|_| self.byte(0) == b'\'');
        let character: char = character.ok_or_else(|| self.error(from, "single quotes hold exactly one character"))?;
        self.at += 1;
        Ok(Kind::Character(character))
    }

    fn string(&mut self) -> Fallible<String> {
        let from: usize = self.at;
        let has_escapes: bool = self.byte(0) == b'@';
        self.at += 1 + usize::from(has_escapes);
        let mut text = String::new();
        loop {
            text.push(match self.character() {
                None => return Err(self.error(from, "this string has no closing quote")),
                Some('"') => return Ok(text),
                Some('\\') if has_escapes => self.escape()?,
                Some(character) => character,
            });
        }
    }

    fn escape(&mut self) -> Fallible<char> {
        let from: usize = self.at - 1;
        let escaped: Option<char> = match self.character() {
            Some('b') => Some('\x08'),
            Some('f') => Some('\x0C'),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some(same @ ('\\' | '"')) => Some(same),
            Some('$') => {
                let mut digit = || self.character()?.to_digit(16);
                digit().zip(digit()).and_then(|(high, low)| char::from_u32(RAW_BYTES + high * 16 + low))
            }
            _ => None,
        };
        escaped.ok_or_else(|| self.error(from, r#"the escapes are \b, \f, \n, \r, \t, \\, \" and \$ with two digits"#))
    }

    /// A use of a multi-label, or else a lone `!`.
    fn neighbour(&mut self, names: &mut Interner) -> Kind {
        self.at += 1;
        let after: usize = self.at;
        let name: &[u8] = self.take_while(is_in_name);
        let direction: u8 = self.byte(0);
        if !matches!(direction, b'+' | b'-') {
            self.at = after;
            return sign("!");
        }
        let count = self.take_while(|byte| byte == direction).len() as i32;
        Kind::Neighbour(names.intern(name), if direction == b'+' { count } else { -count })
    }
}
