//! Moving over the tokens.

use rasterline_asm::{Fallible, limits};
use rasterline_source::{Diagnostic, Name, Span};

use super::Compiler;
use crate::read::{Kind, Token, sign};

/// A name as it is written, perhaps after an `@`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub(super) name: Name,
    pub(super) span: Span,
    pub(super) is_in_root: bool,
}

impl Compiler<'_, '_> {
    pub(super) fn token(&self, ahead: usize) -> Token {
        self.tokens.list.get(self.at + ahead).copied().unwrap_or(Token { kind: Kind::FileEnd, span: self.previous })
    }

    pub(super) fn kind(&self) -> Kind {
        self.token(0).kind
    }

    pub(super) fn span(&self) -> Span {
        self.token(0).span
    }

    /// Whether the token at `ahead` is `text`, with no space before it.
    pub(super) fn is_joined(&self, ahead: usize, text: &str) -> bool {
        let before: Span = if ahead == 0 { self.previous } else { self.token(ahead - 1).span };
        self.token(ahead).kind == sign(text) && self.token(ahead).span.start == before.end
    }

    pub(super) fn is_word(&self, ahead: usize, word: &str) -> bool {
        matches!(self.token(ahead).kind, Kind::Name(name) if self.world.names.bytes(name) == word.as_bytes())
    }

    /// Passes a token, and gives its span.
    pub(super) fn advance(&mut self) -> Span {
        self.previous = self.span();
        self.at += 1;
        if self.brackets > 0 {
            self.skip_line_ends();
        }
        self.previous
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.kind() == Kind::LineEnd {
            self.at += 1;
        }
    }

    /// Passes `text` if it comes next, on this line or a later one.
    pub(super) fn is_next_after_lines(&mut self, text: &str) -> bool {
        let lines: usize = (0..).take_while(|&ahead| self.token(ahead).kind == Kind::LineEnd).count();
        let is_next: bool = self.token(lines).kind == sign(text);
        self.at += if is_next { lines } else { 0 };
        is_next
    }

    pub(super) fn accept(&mut self, text: &str) -> bool {
        let is_there: bool = self.kind() == sign(text);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn accept_word(&mut self, word: &str) -> bool {
        let is_there: bool = self.is_word(0, word);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn expect(&mut self, text: &str) -> Fallible {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let found: String = match self.kind() {
            Kind::LineEnd => "the end of the line".to_owned(),
            Kind::FileEnd => "the end of the file".to_owned(),
            Kind::FileStart(_) => "an import".to_owned(),
            _ => format!("`{}`", self.world.sources.snippet(self.span())),
        };
        Box::new(Diagnostic::error(format!("expected {wanted}, found {found}")).at(self.span()))
    }

    pub(super) fn is_at_end(&self) -> bool {
        matches!(self.kind(), Kind::LineEnd | Kind::FileEnd | Kind::Sign([b';' | b'}', 0]))
    }

    pub(super) fn name(&mut self) -> Fallible<Written> {
        let is_in_root: bool = self.accept("@");
        let Kind::Name(name) = self.kind() else { return Err(self.expected("a name")) };
        Ok(Written { name, span: self.advance(), is_in_root })
    }

    pub(super) fn open(&mut self, bracket: &str) -> Fallible<Span> {
        if self.kind() != sign(bracket) {
            return Err(self.expected(&format!("`{bracket}`")));
        }
        self.brackets += 1;
        Ok(self.advance())
    }

    pub(super) fn close(&mut self, bracket: &str, opening: Span) -> Fallible {
        if self.kind() != sign(bracket) {
            return Err(self.expected(&format!("`{bracket}`")).also(opening, "it would close this").into());
        }
        self.brackets -= 1;
        self.advance();
        Ok(())
    }

    /// Compiles items with commas between them, inside brackets, and counts them.
    pub(super) fn list(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Fallible,
    ) -> Fallible<u32> {
        let opening: Span = self.open(open)?;
        let mut count: u32 = 0;
        while self.kind() != sign(close) {
            item(self)?;
            count += 1;
            if !self.accept(",") {
                break;
            }
        }
        self.close(close, opening).map(|()| count)
    }

    /// Compiles something that may hold more of its own kind.
    pub(super) fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        if self.depth >= limits::EXPRESSION_DEPTH {
            let message: String = format!("blocks and brackets are nested more than {} deep", limits::EXPRESSION_DEPTH);
            return Err(Diagnostic::error(message).at(self.span()).into());
        }
        self.depth += 1;
        let outcome: Fallible = inner(self);
        self.depth -= 1;
        outcome
    }
}
