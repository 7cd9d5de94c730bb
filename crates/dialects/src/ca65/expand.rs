//! Rewriting a line: `.define` macros, and the functions that make tokens of tokens.

use std::rc::Rc;

use rasterline_asm::syntax::{ByteSet, Parser};
use rasterline_asm::tokens::{Token, TokenKind, TokenMacro};
use rasterline_asm::{Assembler, Fallible};
use rasterline_source::{Diagnostic, FileId, Name, Span};

use super::format::{self, Argument};
use super::scan;
use super::settings::{Feature, Features};
use super::state::{counted, state};
use super::steps::constant;

/// Token functions and the arguments of `.define` macros inside one another.
const DEEPEST_NESTING: u8 = 100;

type Function = fn(&mut Line, &mut Assembler) -> Fallible<Vec<Token>>;

pub(super) static FUNCTIONS: [(&str, Function); 7] = [
    (".concat", Line::concatenate),
    (".ident", Line::identifier),
    (".left", |line, assembler| line.part(assembler, false, |count, _| count.0..count.1)),
    (".mid", |line, assembler| line.part(assembler, true, |count, _| count.0..count.0.saturating_add(count.1))),
    (".right", |line, assembler| line.part(assembler, false, |count, length| length.saturating_sub(count.1)..length)),
    (".sprintf", Line::formatted),
    (".string", Line::stringify),
];

fn function(word: &[u8]) -> Option<Function> {
    FUNCTIONS.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(word)).map(|&(_, function)| function)
}

/// Whether the rest of the line may have to be rewritten. Every line is asked, so this is a quick look that errs
/// towards yes.
#[inline]
pub(super) fn may_need_rewriting(parser: &mut Parser<'_>, features: Features) -> bool {
    static NOTABLE: ByteSet = ByteSet::of(b"\n;.\"'\\/");
    let has_inline: bool = parser.assembler().token_macros().has_inline();
    let text: &[u8] = parser.rest();
    let mut index: usize = 0;
    let mut had_quote: bool = false;
    while let Some(&byte) = text.get(index) {
        index += 1;
        if !(NOTABLE.contains(byte) || (has_inline && scan::WORD_START.contains(byte))) {
            continue;
        }
        match byte {
            b'\n' => break,
            b';' if !had_quote => break,
            b';' | b'"' | b'\'' => had_quote = true,
            b'\\' if features.has(Feature::LineContinuations) => return true,
            b'/' if features.has(Feature::CComments) => return true,
            b'\\' | b'/' => {}
            _ => {
                let length: usize =
                    text[index..].iter().take_while(|&&byte| scan::continues_word(byte, features)).count();
                let word: &[u8] = &text[index - 1..index + length];
                index += length;
                if (byte == b'.' && function(word).is_some())
                    || (has_inline && inline_named(parser.assembler(), word, features).is_some())
                {
                    return true;
                }
            }
        }
    }
    false
}

/// The `.define` macro that `word` names.
pub(super) fn inline_named<'a>(assembler: &'a Assembler, word: &[u8], features: Features) -> Option<&'a TokenMacro> {
    let name: Name = match features.has(Feature::IgnoreCase) {
        true => assembler.names().find(&word.to_ascii_uppercase())?,
        false => assembler.names().find(word)?,
    };
    assembler.token_macros().get(name).map(Rc::as_ref).filter(|definition| definition.is_inline)
}

/// Parses the rest of the line with `parse`, after rewriting it if need be.
pub(super) fn rewritten<T>(parser: &mut Parser<'_>, parse: impl FnOnce(&mut Parser<'_>) -> Fallible<T>) -> Fallible<T> {
    let features: Features = scan::features(parser);
    if !may_need_rewriting(parser, features) {
        return parse(parser);
    }
    let mut line = Line::read(parser)?;
    let tokens: Vec<Token> = line.rest(parser.assembler())?;
    line.parse(parser.assembler(), &tokens, parse)
}

/// The tokens of a line, which are expanded as they are taken.
pub(super) struct Line {
    /// The next is last.
    pending: Vec<Token>,
    pub(super) span: Span,
    /// A definition keeps its token functions for when it is used.
    pub(super) applies_functions: bool,
    pub(super) applies_macros: bool,
    /// Whether anything has been replaced.
    pub(super) has_changed: bool,
    depth: u8,
    made: usize,
}

impl Line {
    /// Moves to the end of the line.
    pub(super) fn read(parser: &mut Parser<'_>) -> Fallible<Line> {
        let start: usize = parser.position();
        let mut pending: Vec<Token> = scan::rest_of_line(parser)?;
        pending.reverse();
        let span: Span = parser.span_from(start);
        Ok(Line { pending, span, applies_functions: true, applies_macros: true, has_changed: false, depth: 0, made: 0 })
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).at(self.span))
    }

    pub(super) fn expected(&self, what: &str, found: Option<Token>, assembler: &Assembler) -> Box<Diagnostic> {
        let found: String = found
            .map_or("the end of the line".to_owned(), |token| format!("`{}`", assembler.names().text(token.spelling)));
        self.error(format!("expected {what}, found {found}"))
    }

    #[inline]
    pub(super) fn next(&mut self, assembler: &mut Assembler) -> Fallible<Option<Token>> {
        match self.pending.last().map(|token| token.kind) {
            Some(TokenKind::Word | TokenKind::Keyword(_)) => self.next_after_expanding(assembler),
            _ => Ok(self.pending.pop()),
        }
    }

    fn next_after_expanding(&mut self, assembler: &mut Assembler) -> Fallible<Option<Token>> {
        while let Some(token) = self.pending.pop() {
            let (replacement, is_final): (Vec<Token>, bool) = match token.kind {
                TokenKind::Word => match assembler.token_macros().get(token.spelling).cloned() {
                    Some(definition) if definition.is_inline && self.applies_macros => {
                        (self.nested(|line| line.call(assembler, &definition, token))?, false)
                    }
                    _ => return Ok(Some(counted(assembler, token))),
                },
                TokenKind::Keyword(name) if self.applies_functions => match function(assembler.names().bytes(name)) {
                    Some(function) => (self.nested(|line| line.apply(assembler, function))?, true),
                    None => return Ok(Some(token)),
                },
                _ => return Ok(Some(token)),
            };
            self.has_changed = true;
            self.made += 1 + replacement.len();
            assembler.allow_tokens(self.made).map_err(|error| assembler.stop(error.at(self.span)))?;
            assembler.spend(1 + replacement.len() / 4);
            // What meets at either end of the replacement must not scan as one token.
            self.space_next();
            self.pending.extend(replacement.iter().rev().map(|new| new.replacing(token)));
            self.space_next();
            if is_final && !replacement.is_empty() {
                return Ok(self.pending.pop());
            }
        }
        Ok(None)
    }

    fn space_next(&mut self) {
        if let Some(next) = self.pending.last_mut() {
            next.spaced = true;
        }
    }

    pub(super) fn put_back(&mut self, token: Option<Token>) {
        self.pending.extend(token);
    }

    /// Takes the next token if it is this punctuation.
    pub(super) fn eat(&mut self, assembler: &mut Assembler, mark: u8) -> Fallible<bool> {
        let token: Option<Token> = self.next(assembler)?;
        let is_found: bool = token.is_some_and(|token| token.is_mark(mark));
        self.put_back(token.filter(|_| !is_found));
        Ok(is_found)
    }

    pub(super) fn expect(&mut self, assembler: &mut Assembler, mark: u8) -> Fallible {
        match self.next(assembler)? {
            Some(token) if token.is_mark(mark) => Ok(()),
            other => Err(self.expected(&format!("`{}`", char::from(mark)), other, assembler)),
        }
    }

    pub(super) fn expect_end(&mut self, assembler: &mut Assembler) -> Fallible {
        self.next(assembler)?
            .map_or(Ok(()), |token| Err(self.expected("the end of the statement", Some(token), assembler)))
    }

    pub(super) fn rest(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        std::iter::from_fn(|| self.next(assembler).transpose()).collect()
    }

    /// The tokens in braces, or else those before the next `end` or the end of the line.
    pub(super) fn list(&mut self, assembler: &mut Assembler, end: u8) -> Fallible<Vec<Token>> {
        let is_braced: bool = self.eat(assembler, b'{')?;
        let mut tokens = Vec::<Token>::new();
        loop {
            match self.next(assembler)? {
                Some(token) if !token.is_mark(if is_braced { b'}' } else { end }) => tokens.push(token),
                None if is_braced => return Err(self.expected("`}`", None, assembler)),
                last => {
                    self.put_back(last.filter(|_| !is_braced));
                    return Ok(tokens);
                }
            }
        }
    }

    /// Runs `parse` on the text of `tokens`, which stands for this line's.
    pub(super) fn parse<T>(
        &self,
        assembler: &mut Assembler,
        tokens: &[Token],
        parse: impl FnOnce(&mut Parser<'_>) -> Fallible<T>,
    ) -> Fallible<T> {
        let file: FileId = assembler.generate_from_tokens(self.span, tokens)?;
        assembler.parse_at(assembler.sources().file(file).whole(), |parser| {
            parser.skip_spaces();
            parse(parser)
        })
    }

    fn nested(&mut self, expand: impl FnOnce(&mut Line) -> Fallible<Vec<Token>>) -> Fallible<Vec<Token>> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.error(format!("macros and token functions are nested more than {DEEPEST_NESTING} deep")));
        }
        self.depth += 1;
        let tokens: Fallible<Vec<Token>> = expand(self);
        self.depth -= 1;
        tokens
    }

    /// The arguments of a `.define` macro have no brackets around them: the last ends at a comma or with the line.
    fn call(&mut self, assembler: &mut Assembler, definition: &TokenMacro, name: Token) -> Fallible<Vec<Token>> {
        let mut arguments = Vec::<Vec<Token>>::new();
        for index in 0..definition.parameters.len() {
            let is_given: bool = index == 0 || self.eat(assembler, b',')?;
            arguments.push(if is_given { self.list(assembler, b',')? } else { Vec::new() });
            if arguments[index].is_empty() {
                let error =
                    self.error(format!("`{}` needs a value", assembler.names().text(definition.parameters[index])));
                return Err(error.also(definition.span, "it is a parameter of this macro").into());
            }
        }
        assembler.substitute_tokens(definition, name.origin, &arguments).map_err(|error| error.at(self.span).into())
    }

    fn apply(&mut self, assembler: &mut Assembler, function: Function) -> Fallible<Vec<Token>> {
        self.expect(assembler, b'(')?;
        let tokens: Vec<Token> = function(self, assembler)?;
        self.expect(assembler, b')').map(|()| tokens)
    }

    /// The tokens up to the comma or bracket that ends a function's argument.
    fn argument(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        let mut tokens = Vec::<Token>::new();
        let mut brackets: usize = 0;
        let mut in_braces: bool = false;
        while let Some(token) = self.next(assembler)? {
            match token.kind {
                TokenKind::Mark(mark @ (b'{' | b'}')) => in_braces = mark == b'{',
                _ if in_braces => {}
                TokenKind::Mark(b',' | b')') if brackets == 0 => {
                    self.put_back(Some(token));
                    break;
                }
                TokenKind::Mark(b'(') => brackets += 1,
                TokenKind::Mark(b')') => brackets -= 1,
                _ => {}
            }
            tokens.push(token);
        }
        Ok(tokens)
    }

    fn evaluate(&self, assembler: &mut Assembler, tokens: &[Token]) -> Fallible<i64> {
        match tokens {
            [Token { kind: TokenKind::Number(value), .. }] => Ok(*value),
            _ => self.parse(assembler, tokens, |parser| {
                constant(parser).and_then(|value| parser.end_statement().map(|()| value))
            }),
        }
    }

    /// A count, and the comma after it.
    fn count(&mut self, assembler: &mut Assembler) -> Fallible<usize> {
        let tokens: Vec<Token> = self.argument(assembler)?;
        let count: i64 = self.evaluate(assembler, &tokens)?;
        self.expect(assembler, b',')?;
        usize::try_from(count).map_err(|_| self.error(format!("a count of tokens cannot be {count}")))
    }

    fn text(&mut self, assembler: &mut Assembler) -> Fallible<Vec<u8>> {
        match self.next(assembler)? {
            Some(Token { kind: TokenKind::Text(text), .. }) => Ok(assembler.names().bytes(text).to_vec()),
            other => Err(self.expected("a string", other, assembler)),
        }
    }

    fn made_text(&self, assembler: &mut Assembler, text: &[u8]) -> Fallible<Vec<Token>> {
        assembler.allow_sequence(text.len(), 8).map_err(|error| error.at(self.span))?;
        Ok(vec![scan::text_token(text, assembler.names_mut())])
    }

    /// `choose` gets the start and the count that were written, and the length of the list.
    fn part(
        &mut self,
        assembler: &mut Assembler,
        has_start: bool,
        choose: fn((usize, usize), usize) -> std::ops::Range<usize>,
    ) -> Fallible<Vec<Token>> {
        let start: usize = if has_start { self.count(assembler)? } else { 0 };
        let count: usize = self.count(assembler)?;
        let tokens: Vec<Token> = self.list(assembler, b')')?;
        let wanted: std::ops::Range<usize> = choose((start, count), tokens.len());
        Ok(tokens.into_iter().take(wanted.end).skip(wanted.start).collect())
    }

    fn concatenate(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        let mut text: Vec<u8> = self.text(assembler)?;
        while self.eat(assembler, b',')? {
            text.extend(self.text(assembler)?);
            assembler.allow_sequence(text.len(), 0).map_err(|error| error.at(self.span))?;
        }
        self.made_text(assembler, &text)
    }

    fn identifier(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        let text: Vec<u8> = self.text(assembler)?;
        let features: Features = state(assembler).features;
        let (kind, name): (TokenKind, &[u8]) = match text.split_first() {
            Some((&first, rest)) if first == features.local_prefix() => (TokenKind::RegionalWord, rest),
            Some((b'.', rest)) if features.has(Feature::LeadingDotInIdentifiers) => (TokenKind::Word, rest),
            _ => (TokenKind::Word, &text),
        };
        let starts_well: bool = name.first().is_some_and(|&first| scan::WORD_START.contains(first));
        if !starts_well || !name.iter().all(|&byte| scan::continues_word(byte, features)) {
            return Err(self.error(format!("\"{}\" is not a valid name", text.escape_ascii())));
        }
        Ok(vec![Token::made(kind, scan::intern(assembler.names_mut(), &text, features))])
    }

    /// A name as it is written, or else the value of an expression.
    fn stringify(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        let tokens: Vec<Token> = self.argument(assembler)?;
        let is_part_of_name = |&token: &Token| {
            matches!(token.kind, TokenKind::Word | TokenKind::RegionalWord)
                || scan::keyword_of(Some(token), assembler.names()) == b"::"
        };
        let text: Vec<u8> = if !tokens.is_empty() && tokens.iter().all(is_part_of_name) {
            tokens.iter().flat_map(|token| assembler.names().bytes(token.spelling)).copied().collect()
        } else {
            self.evaluate(assembler, &tokens)?.to_string().into_bytes()
        };
        self.made_text(assembler, &text)
    }

    fn formatted(&mut self, assembler: &mut Assembler) -> Fallible<Vec<Token>> {
        let pattern: Vec<u8> = self.text(assembler)?;
        let mut arguments = Vec::<Argument>::new();
        while self.eat(assembler, b',')? {
            arguments.push(match self.argument(assembler)?.as_slice() {
                &[Token { kind: TokenKind::Text(text), .. }] => Argument::Text(text),
                tokens => Argument::Number(self.evaluate(assembler, tokens)?),
            });
        }
        let text: Vec<u8> =
            format::format(&pattern, &arguments, assembler.names()).map_err(|cause| self.error(cause))?;
        self.made_text(assembler, &text)
    }
}
