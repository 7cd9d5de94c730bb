//! Words, numbers and strings, for the parser; and the same as tokens, for macros.

use rasterline_asm::Fallible;
use rasterline_asm::syntax::{ByteSet, Keywords, Notation, Parser};
use rasterline_asm::tokens::{LOCAL_MARK, Token, TokenKind};
use rasterline_source::{Interner, Name, Origin};

use super::settings::{Feature, Features};
use super::state::{counted, state};

pub(super) const WORD_START: &ByteSet = &ByteSet::LETTERS;
pub(super) const WORD_REST: &ByteSet = &ByteSet::LETTERS_AND_DIGITS;

/// Encloses a string as hexadecimal digits, since ca65 has no way to write every string. Like [`LOCAL_MARK`], it has a
/// meaning only in generated text. That is made from tokens, and a user's backquote never becomes one.
const HEX_QUOTE: u8 = b'`';

/// Few lines have more tokens than this.
const USUAL_LINE_LENGTH: usize = 16;

/// Other spellings of one token.
static SYNONYMS: Keywords<&str> = Keywords::new(&[
    (".and", "&&"),
    (".bitand", "&"),
    (".bitnot", "~"),
    (".bitor", "|"),
    (".bitxor", "^"),
    (".byt", ".byte"),
    (".cap", ".capability"),
    (".def", ".defined"),
    (".delmac", ".delmacro"),
    (".endmac", ".endmacro"),
    (".endrep", ".endrepeat"),
    (".exitmac", ".exitmacro"),
    (".fopt", ".fileopt"),
    (".ismnem", ".ismnemonic"),
    (".mac", ".macro"),
    (".not", "!"),
    (".or", "||"),
    (".pagelen", ".pagelength"),
    (".ref", ".referenced"),
    (".refto", ".referto"),
    (".shl", "<<"),
    (".shr", ">>"),
    (".undef", ".undefine"),
]);

#[inline]
pub(super) fn features(parser: &mut Parser<'_>) -> Features {
    state(parser.assembler()).features
}

#[inline]
pub(super) fn continues_word(byte: u8, features: Features) -> bool {
    WORD_REST.contains(byte)
        || (byte == b'@' && features.has(Feature::AtInIdentifiers))
        || (byte == b'$' && features.has(Feature::DollarInIdentifiers))
}

/// The word that starts right here, whatever its first byte.
#[inline]
pub(super) fn word<'a>(parser: &mut Parser<'a>, features: Features) -> &'a [u8] {
    let start: usize = parser.position();
    parser.advance(1);
    parser.take_while(|byte| continues_word(byte, features));
    if parser.peek() == LOCAL_MARK && parser.is_in_generated_text() {
        parser.take_while(|byte| byte == LOCAL_MARK || byte.is_ascii_digit());
    }
    &parser.text()[start..parser.position()]
}

/// A reserved word or punctuation, as the tables spell it.
pub(super) fn keyword(word: &[u8]) -> &[u8] {
    if !word.starts_with(b".") {
        return word;
    }
    SYNONYMS.get(word).map_or(word, |usual| usual.as_bytes())
}

/// Whether the name of a symbol, scope or macro starts right here.
#[inline]
pub(super) fn at_identifier(parser: &mut Parser<'_>, features: Features) -> bool {
    WORD_START.contains(parser.peek())
        || (features.has(Feature::LeadingDotInIdentifiers) && at_dotted_identifier(parser, features))
}

#[cold]
fn at_dotted_identifier(parser: &mut Parser<'_>, features: Features) -> bool {
    if parser.peek() != b'.' || !WORD_START.contains(parser.peek_at(1)) {
        return false;
    }
    let start: usize = parser.position();
    let written: &[u8] = word(parser, features);
    parser.seek(start);
    let mut reserved = state(parser.assembler()).reserved_words.iter().copied().chain(SYNONYMS.words());
    !reserved.any(|name| name.as_bytes().eq_ignore_ascii_case(written))
}

#[inline]
pub(super) fn intern(names: &mut Interner, word: &[u8], features: Features) -> Name {
    if features.has(Feature::IgnoreCase) { names.intern(&word.to_ascii_uppercase()) } else { names.intern(word) }
}

/// Moves over blanks and the identifier after them. `what` names it for the error.
pub(super) fn identifier(parser: &mut Parser<'_>, what: &str) -> Fallible<Name> {
    let features: Features = features(parser);
    parser.skip_spaces();
    if !at_identifier(parser, features) {
        return Err(parser.expected(what));
    }
    let word: &[u8] = word(parser, features);
    Ok(intern(parser.assembler().names_mut(), word, features))
}

pub(super) fn is_register(word: &[u8]) -> bool {
    matches!(word, [b'a' | b'x' | b'y' | b'A' | b'X' | b'Y'])
}

/// The parser stands on `$`, `%` or a digit.
#[inline]
pub(super) fn number(parser: &mut Parser<'_>, features: Features) -> Fallible<(i64, Notation)> {
    let start: usize = parser.position();
    let rest: &[u8] = parser.rest();
    let has_suffix = || rest.iter().find(|byte| !byte.is_ascii_hexdigit()).is_some_and(|byte| byte | 0x20 == b'h');
    let (prefix, radix, suffix, notation): (usize, u32, usize, Notation) = match parser.peek() {
        b'$' => (1, 16, 0, Notation::Other),
        b'%' => (1, 2, 0, Notation::Binary),
        _ if has_suffix() => (0, 16, 1, Notation::Other),
        _ => (0, 10, 0, Notation::Decimal),
    };
    parser.advance(prefix);
    let value: i64 = parser.digits(radix, features.has(Feature::UnderlineInNumbers))?;
    parser.advance(suffix);
    if value > u32::MAX.into() {
        return Err(parser.error_from(start, "this number does not fit in 32 bits"));
    }
    Ok((value, notation))
}

pub(super) enum Quoted {
    Character(u8),
    Text(Vec<u8>),
}

pub(super) fn at_quote(parser: &Parser<'_>) -> bool {
    matches!(parser.peek(), b'"' | b'\'') || (parser.peek() == HEX_QUOTE && parser.is_in_generated_text())
}

/// The parser stands on a quote.
pub(super) fn quoted(parser: &mut Parser<'_>, features: Features) -> Fallible<Quoted> {
    let start: usize = parser.position();
    let quote: u8 = parser.peek();
    parser.advance(1);
    if quote == b'\'' && !features.has(Feature::LooseStringTerm) {
        let character: u8 = parser.peek();
        let is_closed: bool = parser.peek_at(1) == b'\'';
        if character.is_ascii_control() || !(is_closed || features.has(Feature::MissingCharTerm)) {
            parser.advance((character != b'\n').into());
            return Err(parser.expected("the closing `'` of one character").help("a string goes in `\"`").into());
        }
        parser.advance(1 + usize::from(is_closed));
        return Ok(Quoted::Character(character));
    }
    let mut text = Vec::<u8>::new();
    loop {
        match parser.peek() {
            b'\n' => return Err(parser.error_from(start, "this string has no closing quote")),
            byte if byte == quote => break,
            _ if quote == HEX_QUOTE => text.push(hexadecimal_byte(parser)?),
            b'\\' if features.has(Feature::StringEscapes) => text.push(escape(parser)?),
            byte => {
                parser.advance(1);
                text.push(byte);
            }
        }
    }
    parser.advance(1);
    Ok(Quoted::Text(text))
}

fn hexadecimal_byte(parser: &mut Parser<'_>) -> Fallible<u8> {
    let digit = |ahead: usize| char::from(parser.peek_at(ahead)).to_digit(16);
    let (high, low): (u32, u32) = digit(0).zip(digit(1)).ok_or_else(|| parser.expected("two hexadecimal digits"))?;
    parser.advance(2);
    Ok((high << 4 | low) as u8)
}

fn escape(parser: &mut Parser<'_>) -> Fallible<u8> {
    let start: usize = parser.position();
    let letter: u8 = parser.peek_at(1);
    parser.advance(if letter == b'\n' { 1 } else { 2 });
    match letter {
        b'\\' | b'\'' | b'"' => Ok(letter),
        b'n' => Ok(b'\n'),
        b'r' => Ok(b'\r'),
        b't' => Ok(b'\t'),
        b'x' => hexadecimal_byte(parser),
        _ => Err(parser.error_from(start, "unknown escape").help(r#"there are \n \r \t \xNN \\ \' and \""#).into()),
    }
}

/// Moves over blanks and the string after them.
pub(super) fn string(parser: &mut Parser<'_>) -> Fallible<Vec<u8>> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let features: Features = features(parser);
    if at_quote(parser)
        && let Quoted::Text(text) = quoted(parser, features)?
    {
        return Ok(text);
    }
    parser.seek(start);
    Err(parser.expected("a string"))
}

/// A token for a string that a function has made.
pub(super) fn text_token(text: &[u8], names: &mut Interner) -> Token {
    let spelling: Vec<u8> = if text.iter().any(|byte| b"\"\\\n".contains(byte)) {
        let digits: String = text.iter().map(|byte| format!("{byte:02x}")).collect();
        [&[HEX_QUOTE], digits.as_bytes(), &[HEX_QUOTE]].concat()
    } else {
        [b"\"", text, b"\""].concat()
    };
    Token::made(TokenKind::Text(names.intern(text)), names.intern(&spelling))
}

/// Whether a reference to an unnamed label starts right here: `:` or `@`, and then `+` or `>`, or `-` or `<`.
#[inline]
pub(super) fn at_unnamed_label(parser: &Parser<'_>) -> bool {
    matches!((parser.peek(), parser.peek_at(1)), (b':' | b'@', b'+' | b'-' | b'>' | b'<'))
}

/// Reads such a reference, whose run of signs counts the labels.
pub(super) fn label_distance(parser: &mut Parser<'_>) -> i32 {
    parser.advance(1);
    let sign: u8 = parser.peek();
    let count: i32 = parser.take_while(|byte| byte == sign).len() as i32;
    if matches!(sign, b'+' | b'>') { count } else { -count }
}

/// Moves over blanks, and over what the features make blanks: `/* … */` and a `\` with its line end.
pub(super) fn skip_blanks(parser: &mut Parser<'_>, features: Features) -> Fallible {
    loop {
        let byte: u8 = parser.skip_spaces();
        let start: usize = parser.position();
        if byte == b'/' && parser.peek_at(1) == b'*' && features.has(Feature::CComments) {
            parser.advance(2);
            let length: Option<usize> = memchr::memmem::find(parser.rest(), b"*/");
            let Some(length) = length else {
                let error = parser.error_from(start, "this comment is never closed");
                return Err(parser.assembler().stop(*error));
            };
            parser.advance(length + 2);
        } else if byte == b'\\' && features.has(Feature::LineContinuations) {
            parser.advance(1);
            parser.end_statement()?;
            parser.skip_line();
            parser.advance(1);
        } else {
            return Ok(());
        }
    }
}

/// The next token of the line, with a loop's counter replaced by its value.
pub(super) fn token(parser: &mut Parser<'_>) -> Fallible<Option<Token>> {
    let before: usize = parser.position();
    let features: Features = features(parser);
    skip_blanks(parser, features)?;
    let start: usize = parser.position();
    let spaced: bool = start > before || matches!(parser.text()[..start], [.., b' ' | b'\t']);
    let first: u8 = parser.peek();
    let second: u8 = parser.peek_at(1);
    let is_word: bool = at_identifier(parser, features);
    let kind: TokenKind = match first {
        b'\n' | b';' => return Ok(None),
        b'a' | b'z' | b'f' | b'A' | b'Z' | b'F' if second == b':' => fixed(parser, 2),
        _ if at_unnamed_label(parser) => TokenKind::AnonymousLabel(label_distance(parser)),
        b'@' if second == b':' => {
            parser.advance(2);
            TokenKind::Mark(b':')
        }
        _ if is_word || first == features.local_prefix() => {
            let word: &[u8] = word(parser, features);
            if !is_register(word) {
                let kind: TokenKind = if is_word { TokenKind::Word } else { TokenKind::RegionalWord };
                let spelling: Name = intern(parser.assembler().names_mut(), word, features);
                let origin = Origin::at(parser.span_from(start));
                return Ok(Some(counted(parser.assembler(), Token { kind, spelling, spaced, origin })));
            }
            parser.seek(start);
            fixed(parser, 1)
        }
        b'$' if features.has(Feature::DollarIsPc) && !second.is_ascii_hexdigit() => fixed(parser, 1),
        b'$' | b'%' | b'0'..=b'9' => TokenKind::Number(number(parser, features)?.0),
        b'.' => {
            let length: usize = word(parser, features).len();
            parser.seek(start);
            fixed(parser, length)
        }
        _ if at_quote(parser) => match quoted(parser, features)? {
            Quoted::Character(character) => TokenKind::Character(character),
            Quoted::Text(text) => TokenKind::Text(parser.intern(&text)),
        },
        _ if matches!(&[first, second], b"::" | b":=" | b"<<" | b">>" | b"<=" | b">=" | b"<>" | b"&&" | b"||") => {
            fixed(parser, 2)
        }
        _ if b"#()[]{},:=<>+-*/^~!&|".contains(&first) => fixed(parser, 1),
        _ => return Err(parser.expected("a word, a number, a string or an operator")),
    };
    let spelling: Name = parser.intern(&parser.text()[start..parser.position()]);
    Ok(Some(Token { kind, spelling, spaced, origin: Origin::at(parser.span_from(start)) }))
}

/// Moves over a reserved word or punctuation of this length.
fn fixed(parser: &mut Parser<'_>, length: usize) -> TokenKind {
    let written: &[u8] = &parser.rest()[..length];
    parser.advance(length);
    match keyword(written) {
        &[mark] if !mark.is_ascii_alphabetic() => TokenKind::Mark(mark),
        usual => TokenKind::Keyword(parser.intern(&usual.to_ascii_lowercase())),
    }
}

/// The usual spelling of a reserved word or longer punctuation; empty for any other token.
pub(super) fn keyword_of(token: Option<Token>, names: &Interner) -> &[u8] {
    if let Some(Token { kind: TokenKind::Keyword(name), .. }) = token { names.bytes(name) } else { &[] }
}

pub(super) fn rest_of_line(parser: &mut Parser<'_>) -> Fallible<Vec<Token>> {
    let mut tokens = Vec::<Token>::with_capacity(USUAL_LINE_LENGTH);
    while let Some(token) = token(parser)? {
        tokens.push(token);
        parser.assembler().allow_tokens(tokens.len())?;
    }
    parser.assembler().spend(tokens.len() / 2);
    Ok(tokens)
}
