//! The directives that say where bytes go: origins, segments, files and disks.

use rasterline_asm::Fallible;
use rasterline_source::{Name, Span};

use super::Compiler;
use super::directives::Head;
use crate::program::{CodeIndex, Directive, Op};
use crate::read::{Kind, sign};
use crate::values::Value;

impl Compiler<'_, '_> {
    /// `* = address`.
    pub(super) fn origin(&mut self) -> Fallible {
        let start: Span = self.span();
        if !self.accept("*=") {
            self.advance();
            self.expect("=")?;
        }
        self.new_block(start)
    }

    pub(super) fn new_block(&mut self, start: Span) -> Fallible {
        self.simple(start, |compiler| {
            compiler.expression()?;
            match compiler.kind() {
                Kind::Text(_) => compiler.expression()?,
                _ => compiler.emit_constant(Value::text("Unnamed"), start),
            }
            let is_virtual: bool = compiler.accept_word("virtual");
            compiler.act(Directive::Origin { is_virtual }, start);
            Ok(())
        })
    }

    pub(super) fn relocation(&mut self, head: Head) -> Fallible {
        let begin: Option<CodeIndex> = self.unit_ending(Op::End, head.span, |compiler| {
            compiler.expression().map(|()| compiler.act(Directive::Relocate, head.span))
        })?;
        self.braces()?;
        self.emit(Op::Do(Directive::EndRelocation), self.previous);
        begin.into_iter().for_each(|begin| self.land(begin));
        Ok(())
    }

    pub(super) fn zero_page_block(&mut self) -> Fallible {
        let outer: bool = std::mem::replace(&mut self.context.is_zero_page, true);
        self.braces().map(|()| self.context.is_zero_page = outer)
    }

    /// Compiles the values of `[name=value, flag]`, and gives the place of its names.
    fn parameters(&mut self) -> Fallible<u32> {
        let mut names = Vec::<(Name, Span)>::new();
        self.list(["[", "]"], |compiler| {
            let written = compiler.name()?;
            names.push((written.name, written.span));
            if compiler.accept("=") {
                compiler.expression()?
            } else {
                compiler.emit_constant(Value::Truth(true), written.span)
            }
            Ok(())
        })?;
        self.program.parameters.push(names);
        Ok(self.program.parameters.len() as u32 - 1)
    }

    pub(super) fn with_parameters(&mut self, head: Head, directive: fn(u32) -> Directive) -> Fallible {
        self.is_next_after_lines("[");
        self.simple(head.span, |compiler| compiler.parameters().map(|list| compiler.act(directive(list), head.span)))
    }

    fn define_segment(&mut self, head: Head, name: Name) -> Fallible {
        let define = |compiler: &mut Self| {
            if compiler.is_next_after_lines("[") {
                compiler.parameters()?;
            } else {
                compiler.program.parameters.push(Vec::new());
            }
            compiler.act(Directive::DefineSegment(name, compiler.program.parameters.len() as u32 - 1), head.span);
            Ok(())
        };
        self.unit_ending(Op::Settle, head.span, define).map(drop)
    }

    pub(super) fn segment_definition(&mut self, head: Head) -> Fallible {
        let name: Name = self.name()?.name;
        self.define_segment(head, name)?;
        self.expect_end()
    }

    pub(super) fn segment(&mut self, head: Head) -> Fallible {
        let name: Name = self.name()?.name;
        if self.kind() == sign("[") {
            self.define_segment(head, name)?;
        }
        self.simple(head.span, |compiler| {
            compiler.act(Directive::SwitchSegment(name), head.span);
            if !compiler.is_at_end() {
                compiler.expression()?;
                compiler.act(Directive::Block, head.span);
            }
            Ok(())
        })
    }

    pub(super) fn disk(&mut self, head: Head) -> Fallible {
        if matches!(self.kind(), Kind::Name(_)) {
            return Err(self.plugin(head, "disk writer"));
        }
        self.is_next_after_lines("[");
        self.unit(head.span, |compiler| {
            let first: u32 = compiler.parameters()?;
            compiler.is_next_after_lines("{");
            let files: u32 = compiler.list(["{", "}"], |compiler| compiler.parameters().map(drop))?;
            compiler.emit(Op::Do(Directive::Disk { first, files }), head.span);
            Ok(())
        })
    }
}
