//! Conditions, loops and assertions.

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, Span};

use super::Compiler;
use super::directives::Head;
use crate::program::{CodeIndex, Directive, Op};
use crate::read::{Kind, sign};
use crate::values::Value;

/// The steps of a condition that still have to be told where to lead.
struct Test {
    /// Jumps if it is false.
    unless: CodeIndex,
    /// Jumps after an error.
    begin: Option<CodeIndex>,
}

impl Compiler<'_, '_> {
    fn test(&mut self) -> Fallible<Test> {
        let start: Span = self.span();
        let begin: Option<CodeIndex> = self.unit_ending(Op::Decide(0), start, Compiler::expression)?;
        if begin.is_none() {
            self.emit(Op::Unless(0), start.to(self.previous));
        }
        Ok(Test { unless: self.here() - 1, begin })
    }

    fn bracketed_test(&mut self) -> Fallible<Test> {
        let opening: Span = self.open("(")?;
        let test: Test = self.test()?;
        self.close(")", opening).map(|()| test)
    }

    /// A block or one statement, as a scope.
    fn body(&mut self, head: Head, is_loop: bool) -> Fallible {
        self.skip_line_ends();
        self.in_block(head.owner, is_loop, |compiler| match compiler.kind() {
            Kind::Sign([b'{', 0]) => compiler.braces(),
            _ => compiler.statement().map(|()| compiler.owner = None),
        })
    }

    pub(super) fn conditional(&mut self, head: Head) -> Fallible {
        let mut exits = Vec::<CodeIndex>::new();
        loop {
            let test: Test = self.bracketed_test()?;
            exits.extend(test.begin);
            self.body(head, false)?;
            let gap: usize = (0..)
                .take_while(|&ahead| matches!(self.token(ahead).kind, Kind::LineEnd | Kind::Sign([b';', 0])))
                .count();
            if !self.is_word(gap, "else") {
                exits.push(test.unless);
                break;
            }
            self.at += gap;
            let span: Span = self.advance();
            exits.push(self.emit(Op::Jump(0), span));
            self.land(test.unless);
            self.skip_line_ends();
            if self.kind() != sign(".") || !self.is_word(1, "if") {
                self.body(head, false)?;
                break;
            }
            self.at += 2;
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Ok(())
    }

    pub(super) fn while_loop(&mut self, head: Head) -> Fallible {
        let top: CodeIndex = self.here();
        let test: Test = self.bracketed_test()?;
        self.body(head, true)?;
        self.emit(Op::Repeat(top), head.span);
        test.begin.into_iter().chain([test.unless]).for_each(|exit| self.land(exit));
        Ok(())
    }

    /// The steps are written before the body, and so compiled before it: the code jumps over them, and back to them.
    pub(super) fn for_loop(&mut self, head: Head) -> Fallible {
        self.in_scope(|compiler| {
            let opening: Span = compiler.open("(")?;
            let mut exits: Vec<CodeIndex> = compiler.effects(";")?;
            compiler.expect(";")?;
            let top: CodeIndex = compiler.here();
            let test: Test = compiler.test()?;
            compiler.expect(";")?;
            let to_body: CodeIndex = compiler.emit(Op::Jump(0), head.span);
            exits.extend(compiler.effects(")")?.into_iter().chain(test.begin).chain([test.unless]));
            compiler.close(")", opening)?;
            compiler.emit(Op::Jump(top), head.span);
            compiler.land(to_body);
            compiler.body(head, true)?;
            compiler.emit(Op::Repeat(to_body + 1), head.span);
            exits.into_iter().for_each(|exit| compiler.land(exit));
            Ok(())
        })
    }

    /// A list of expressions before `end`. It gives the start of each one's unit.
    fn effects(&mut self, end: &str) -> Fallible<Vec<CodeIndex>> {
        let mut units = Vec::<CodeIndex>::new();
        let mut has_more: bool = self.kind() != sign(end);
        while has_more {
            units.extend(self.unit_ending(Op::End, self.span(), Compiler::effect)?);
            has_more = self.accept(",");
        }
        Ok(units)
    }

    pub(super) fn function_result(&mut self, head: Head) -> Fallible {
        if !self.context.routine.is_some_and(|routine| self.program.routines[routine.index()].is_function) {
            return Err(Diagnostic::error("`.return` is only for functions").at(head.span).into());
        }
        if self.is_at_end() {
            self.emit_constant(Value::Null, head.span)
        } else {
            self.expression()?
        }
        self.emit(Op::Return, head.span);
        self.expect_end()
    }

    /// Passes the comma before an assertion's next part, which may be on another line.
    fn next_part(&mut self) -> Fallible {
        self.is_next_after_lines(",");
        self.expect(",").map(|()| self.skip_line_ends())
    }

    pub(super) fn assertion(&mut self, head: Head, expects_error: bool) -> Fallible {
        let was_guarded: bool = self.context.is_guarded;
        let mut attempt: Option<CodeIndex> = None;
        let begin: Option<CodeIndex> = self.unit_ending(Op::End, head.span, |compiler| {
            compiler.expression()?;
            compiler.next_part()?;
            compiler.context.is_guarded |= expects_error;
            if compiler.kind() == sign("{") && !compiler.context.is_script {
                attempt = Some(compiler.emit(Op::Attempt { expects_error, end: 0 }, head.span));
            } else if expects_error {
                let attempt: CodeIndex = compiler.emit(Op::Attempt { expects_error, end: 0 }, head.span);
                compiler.effect()?;
                compiler.land(attempt);
                compiler.emit(Op::Conclude, head.span);
            } else {
                compiler.expression()?;
                compiler.next_part()?;
                compiler.expression()?;
                compiler.act(Directive::Assert, head.span);
            }
            Ok(())
        })?;
        if let Some(attempt) = attempt {
            self.program.code[attempt as usize + 1] = Op::Settle;
            self.captured(head)?;
            if !expects_error {
                self.next_part()?;
                self.captured(head)?;
            }
            self.land(attempt);
            self.emit(Op::Conclude, head.span);
            begin.into_iter().for_each(|begin| self.land(begin));
        }
        self.context.is_guarded = was_guarded;
        self.expect_end()
    }

    fn captured(&mut self, head: Head) -> Fallible {
        self.emit(Op::Do(Directive::Capture), head.span);
        self.in_block(None, false, Compiler::braces)
    }
}
