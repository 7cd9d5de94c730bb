//! Statements, labels, blocks and files, and how compiling goes on after an error.

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, FileId, Span};

use super::cursor::Written;
use super::{Compiler, Context};
use crate::opcodes::Operation;
use crate::program::{CodeIndex, Directive, LabelKind, LabelRef, Op, ROOT, ScopeId};
use crate::read::{Kind, sign};

/// Directives that define no name, so that an error in one excuses no unknown name elsewhere.
const DATA: [&str; 7] = ["byte", "word", "dword", "text", "fill", "fillword", "print"];

impl Compiler<'_, '_> {
    /// Compiles up to the end of the block or file.
    pub(super) fn statements(&mut self) {
        loop {
            match self.kind() {
                Kind::LineEnd | Kind::Sign([b';', 0]) => self.at += 1,
                Kind::FileEnd | Kind::Sign([b'}', 0]) => return self.owner = None,
                first => {
                    let (context, start): (Context, usize) = (self.context, self.at);
                    let is_data: bool = first == sign(".") && DATA.iter().any(|word| self.is_word(1, word));
                    if let Err(error) = self.statement() {
                        self.context = context;
                        self.world.has_lost_text |= !is_data && !matches!(first, Kind::Name(_));
                        self.recover(*error, start);
                    }
                }
            }
        }
    }

    /// Reports an error in the statement that began at the token `start`, and passes the rest of that.
    fn recover(&mut self, error: Diagnostic, start: usize) {
        let is_comment: bool = self.tokens.list[..start]
            .iter()
            .rev()
            .take_while(|token| token.kind != Kind::LineEnd)
            .take(1)
            .any(|token| token.kind == sign(";"));
        if self.kind() != Kind::Rubbish {
            let help: Option<String> = error
                .help
                .clone()
                .or(is_comment.then(|| "`;` only parts statements; a comment begins with `//`".to_owned()));
            self.world.report(Diagnostic { help, ..error }, self.tokens.list[start].span);
        }
        let mut brackets: u32 = std::mem::take(&mut self.brackets);
        let mut blocks: u32 = 0;
        if self.at > start
            && self.tokens.list.get(self.at - 1).is_some_and(|token| token.kind == Kind::LineEnd)
            && self.starts_statement(0)
        {
            return;
        }
        loop {
            match self.kind() {
                Kind::Sign([b'(' | b'[', 0]) => brackets += 1,
                Kind::Sign([b')' | b']', 0]) => brackets = brackets.saturating_sub(1),
                Kind::Sign([b'{', 0]) | Kind::FileStart(_) => blocks += 1,
                Kind::Sign([b'}', 0]) | Kind::FileEnd if blocks > 0 => blocks -= 1,
                Kind::Sign([b'}', 0]) | Kind::FileEnd => return,
                Kind::LineEnd if blocks == 0 && (brackets == 0 || self.starts_statement(1)) => return,
                _ => {}
            }
            self.world.has_lost_text |= blocks > 0;
            self.at += 1;
        }
    }

    /// Whether a token could not be part of a list in brackets.
    fn starts_statement(&self, ahead: usize) -> bool {
        match self.token(ahead).kind {
            Kind::Name(name) => {
                Operation::named(self.world.names.bytes(name), self.cpu).is_some() || self.is_joined(ahead + 1, ":")
            }
            kind => kind == sign("."),
        }
    }

    pub(super) fn statement(&mut self) -> Fallible {
        let owner: Option<LabelRef> = self.owner.take();
        self.nested(|compiler| match compiler.kind() {
            Kind::FileStart(file) => compiler.file(file),
            Kind::Sign([b'{', 0]) => compiler.block(owner),
            Kind::Sign([b'.', 0]) => compiler.directive(owner),
            _ if compiler.context.is_script => Err(compiler.expected("a directive, such as `.eval` or `.return`")),
            Kind::Sign([b'*', _]) => compiler.origin(),
            Kind::Sign([b'!', 0]) => compiler.multi_label(),
            Kind::Sign([b'@', 0]) if compiler.is_joined(2, ":") => compiler.label(),
            Kind::Name(_) if compiler.is_joined(1, ":") => compiler.label(),
            Kind::Name(_) | Kind::Sign([b'@' | b':', 0]) => compiler.command(owner),
            _ => Err(compiler.expected("an instruction, a directive or a label")),
        })
    }

    pub(super) fn expect_end(&self) -> Fallible {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the statement")) }
    }

    /// Compiles a unit that can run again, or a part of one in a script. It is blamed on the text from `start` on.
    pub(super) fn unit(&mut self, start: Span, inner: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        self.unit_ending(Op::End, start, inner).map(drop)
    }

    /// The same, with another last step. It gives the place of the first, if there is one.
    pub(super) fn unit_ending(
        &mut self,
        end: Op,
        start: Span,
        inner: impl FnOnce(&mut Self) -> Fallible,
    ) -> Fallible<Option<CodeIndex>> {
        if self.context.is_script {
            return inner(self).map(|()| None);
        }
        let begin: CodeIndex = self.emit(Op::Begin { recovery: 0 }, start);
        inner(self)?;
        self.program.spans[begin as usize] = start.to(self.previous);
        self.emit(end, start.to(self.previous));
        self.land(begin);
        Ok(Some(begin))
    }

    /// A statement that is one unit.
    pub(super) fn simple(&mut self, start: Span, inner: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        self.unit(start, inner)?;
        self.expect_end()
    }

    /// Statements in braces, which make no scope by themselves.
    pub(super) fn braces(&mut self) -> Fallible {
        self.is_next_after_lines("{");
        self.expect("{")?;
        let opening: Span = self.previous;
        self.statements();
        if !self.accept("}") {
            return Err(Diagnostic::error("this `{` has no `}`").at(opening).into());
        }
        Ok(())
    }

    fn block(&mut self, owner: Option<LabelRef>) -> Fallible {
        self.in_block(owner, false, |compiler| {
            let scope: ScopeId = compiler.context.scope;
            owner.into_iter().for_each(|label| compiler.declaration(label).block = Some(scope));
            compiler.braces()
        })
    }

    /// A file's names are those of the root, wherever it is imported.
    fn file(&mut self, file: FileId) -> Fallible {
        let span: Span = self.advance();
        let outer: ScopeId = std::mem::replace(&mut self.context.scope, ROOT);
        self.emit(Op::EnterFile(file), span);
        self.statements();
        while self.accept("}") {
            self.world.report(Diagnostic::error("this `}` has no `{`"), self.previous);
            self.statements();
        }
        let end: Span = self.advance();
        let namespaces: Vec<ScopeId> =
            self.program.outwards(self.context.scope).filter(|&scope| scope != ROOT).collect();
        for namespace in namespaces {
            let span: &mut Span = &mut self.program.scopes[namespace.index()].span;
            if self.world.sources.file_of(*span) == file {
                *span = span.to(end);
            }
        }
        self.emit(Op::Exit, span);
        self.context.scope = outer;
        Ok(())
    }

    fn label(&mut self) -> Fallible {
        let written: Written = self.name()?;
        self.expect(":")?;
        self.owner = Some(self.label_here(self.home_of(written), written, LabelKind::Address)?);
        Ok(())
    }

    fn multi_label(&mut self) -> Fallible {
        let start: Span = self.advance();
        let name = if self.kind() == sign(":") { self.world.names.intern(b"") } else { self.name()?.name };
        let written = Written { name, span: start.to(self.previous), is_in_root: false };
        self.expect(":")?;
        self.label_here(self.context.scope, written, LabelKind::Multiple).map(drop)
    }

    /// Declares a label for the program counter.
    pub(super) fn label_here(&mut self, scope: ScopeId, written: Written, kind: LabelKind) -> Fallible<LabelRef> {
        let label: LabelRef = self.declare_label(scope, written, kind);
        self.unit(written.span, |compiler| {
            compiler.emit(Op::Here, written.span);
            compiler.act(Directive::Define(label), written.span);
            Ok(())
        })?;
        Ok(label)
    }
}
