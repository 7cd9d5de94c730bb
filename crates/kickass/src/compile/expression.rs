//! Expressions.

use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, Name, Span};

use super::Compiler;
use super::bind::Purpose;
use super::cursor::Written;
use super::declare::CallableKind;
use crate::program::{CodeIndex, Op, Slot};
use crate::read::{Kind, sign};
use crate::values::{Binary, Method, Unary, Value};

/// What is assigned to.
#[derive(Clone, Copy)]
enum Target {
    Variable(Written),
    Field(Name),
}

/// The operator and its rank, which is as in C.
fn binary_operator(kind: Kind) -> Option<(Binary, u8)> {
    let Kind::Sign(text) = kind else { return None };
    Some(match &text {
        b"||" => (Binary::Either, 0),
        b"&&" => (Binary::Both, 1),
        b"|\0" => (Binary::Or, 2),
        b"^\0" => (Binary::Xor, 3),
        b"&\0" => (Binary::And, 4),
        b"==" => (Binary::Equal, 5),
        b"!=" => (Binary::Unequal, 5),
        b"<\0" => (Binary::Less, 6),
        b">\0" => (Binary::Greater, 6),
        b"<=" => (Binary::AtMost, 6),
        b">=" => (Binary::AtLeast, 6),
        b"<<" => (Binary::ShiftLeft, 7),
        b">>" => (Binary::ShiftRight, 7),
        b"+\0" => (Binary::Add, 8),
        b"-\0" => (Binary::Subtract, 8),
        b"*\0" => (Binary::Multiply, 9),
        b"/\0" => (Binary::Divide, 9),
        _ => return None,
    })
}

impl Compiler<'_, '_> {
    pub(super) fn expression(&mut self) -> Fallible {
        self.nested(|compiler| {
            let start: Span = compiler.span();
            compiler.binary(0)?;
            match compiler.kind() {
                Kind::Sign([b'?', 0]) => compiler.choice(start),
                Kind::Sign([b'=', 0] | [b'+' | b'-' | b'*' | b'/', b'=']) => compiler.assignment(start),
                _ => Ok(()),
            }
        })
    }

    /// Compiles an expression, and gives its span.
    pub(super) fn spanned_expression(&mut self) -> Fallible<Span> {
        let start: Span = self.span();
        self.expression().map(|()| start.to(self.previous))
    }

    /// An expression whose value is not wanted.
    pub(super) fn effect(&mut self) -> Fallible {
        if self.is_declaration() {
            let is_variable: bool = self.is_word(0, "var");
            self.advance();
            return self.variable(is_variable).map(drop);
        }
        self.expression()?;
        self.emit(if self.context.is_script { Op::Pop } else { Op::Discard }, self.previous);
        Ok(())
    }

    fn is_declaration(&self) -> bool {
        matches!(self.token(1).kind, Kind::Name(_) | Kind::Sign([b'@', 0]))
            && (self.is_word(0, "var") || self.is_word(0, "const"))
    }

    /// What follows `var` or `const`.
    pub(super) fn variable(&mut self, is_variable: bool) -> Fallible<Slot> {
        let written: Written = self.name()?;
        if is_variable && self.kind() != sign("=") {
            self.emit_constant(Value::Null, written.span);
        } else {
            self.expect("=")?;
            self.expression()?;
        }
        Ok(self.initialise(written, is_variable))
    }

    fn choice(&mut self, start: Span) -> Fallible {
        let otherwise: CodeIndex = self.emit(Op::Unless(0), start.to(self.previous));
        self.advance();
        self.expression()?;
        self.expect(":")?;
        let done: CodeIndex = self.emit(Op::Jump(0), self.previous);
        self.land(otherwise);
        self.expression()?;
        self.land(done);
        Ok(())
    }

    /// Takes back the last step, which reads what turns out to be written.
    fn target(&mut self, start: Span) -> Fallible<Target> {
        let last: CodeIndex = self.here() - 1;
        let target: Target = match (self.program.code[last as usize], self.references.last()) {
            _ if !matches!(
                self.tokens.list[..self.at].iter().rfind(|token| token.kind != Kind::LineEnd).map(|token| token.kind),
                Some(Kind::Name(_))
            ) =>
            {
                None
            }
            (Op::Field(name), _) => Some(Target::Field(name)),
            (_, Some(reference)) if reference.at == last && reference.purpose == Purpose::Read => {
                Some(Target::Variable(reference.written))
            }
            _ => None,
        }
        .ok_or_else(|| {
            Diagnostic::error("only a variable or a field can be assigned to").at(start.to(self.previous))
        })?;
        self.references.pop_if(|reference| reference.at == last);
        self.program.code.pop();
        self.program.spans.pop();
        Ok(target)
    }

    fn read_target(&mut self, target: Target, span: Span) {
        match target {
            Target::Variable(written) => self.refer(written, Purpose::Read, span),
            Target::Field(name) => [Op::Duplicate, Op::Field(name)].into_iter().for_each(|op| _ = self.emit(op, span)),
        }
    }

    fn write_target(&mut self, target: Target, span: Span) {
        match target {
            Target::Variable(written) => self.refer(written, Purpose::Write, span),
            Target::Field(name) => _ = self.emit(Op::SetField(name), span),
        }
    }

    fn assignment(&mut self, start: Span) -> Fallible {
        let target: Target = self.target(start)?;
        let operator: Option<Binary> = match self.kind() {
            Kind::Sign([first, b'=']) => binary_operator(Kind::Sign([first, 0])).map(|(operator, _)| operator),
            _ => None,
        };
        if operator.is_some() {
            self.read_target(target, start.to(self.previous));
        }
        self.advance();
        self.expression()?;
        let span: Span = start.to(self.previous);
        operator.into_iter().for_each(|operator| _ = self.emit(Op::Update(operator), span));
        self.write_target(target, span);
        Ok(())
    }

    /// `++` or `--`, which gives the old value.
    fn step(&mut self, operator: Binary, start: Span) -> Fallible {
        let target: Target = self.target(start)?;
        let span: Span = start.to(self.advance());
        self.read_target(target, span);
        let keep: Op = if matches!(target, Target::Field(_)) { Op::Tuck } else { Op::Duplicate };
        [keep, Op::Number(1.0), Op::Update(operator)].into_iter().for_each(|op| _ = self.emit(op, span));
        self.write_target(target, span);
        self.emit(Op::Pop, span);
        Ok(())
    }

    fn binary(&mut self, weakest: u8) -> Fallible {
        let start: Span = self.span();
        self.unary()?;
        while let Some((operator, rank)) = binary_operator(self.kind()).filter(|&(_, rank)| rank >= weakest) {
            let is_logical: bool = matches!(operator, Binary::Both | Binary::Either);
            let skip: Option<CodeIndex> =
                is_logical.then(|| self.emit(Op::ShortCircuit { on: operator == Binary::Either, to: 0 }, start));
            self.advance();
            self.nested(|compiler| compiler.binary(rank + 1))?;
            self.emit(Op::Binary(operator), start.to(self.previous));
            skip.into_iter().for_each(|skip| self.land(skip));
        }
        Ok(())
    }

    fn unary(&mut self) -> Fallible {
        let operator: Unary = match self.kind() {
            Kind::Sign([b'-', 0]) => Unary::Negate,
            Kind::Sign([b'~', 0]) => Unary::Invert,
            Kind::Sign([b'!', 0]) => Unary::Not,
            Kind::Sign([b'<', 0]) => Unary::LowByte,
            Kind::Sign([b'>', 0]) => Unary::HighByte,
            _ => return self.postfix(),
        };
        let start: Span = self.advance();
        match operator {
            // These two take everything to their right.
            Unary::LowByte | Unary::HighByte => self.nested(|compiler| compiler.binary(0))?,
            _ => self.nested(Compiler::unary)?,
        }
        self.emit(Op::Unary(operator), start.to(self.previous));
        Ok(())
    }

    fn postfix(&mut self) -> Fallible {
        let start: Span = self.span();
        self.primary()?;
        loop {
            let op: Op = match self.kind() {
                Kind::Sign([b'.', 0]) => self.member()?,
                Kind::Sign([b'[', 0]) if self.is_joined(0, "[") => self.bracketed("[", "]").map(|()| Op::Index)?,
                Kind::Sign([b'+', b'+']) => return self.step(Binary::Add, start),
                Kind::Sign([b'-', b'-']) => return self.step(Binary::Subtract, start),
                _ => return Ok(()),
            };
            self.emit(op, start.to(self.previous));
        }
    }

    fn member(&mut self) -> Fallible<Op> {
        self.advance();
        let name: Name = self.name()?.name;
        if self.kind() != sign("(") {
            return Ok(Op::Field(name));
        }
        let count: u32 = self.list(["(", ")"], Compiler::expression)?;
        let spelling: &str = self.program.methods.entry(name).or_insert_with(|| self.world.spelling(name).to_owned());
        Ok(Op::Method { method: Method::named(spelling), name, count })
    }

    pub(super) fn bracketed(&mut self, open: &str, close: &str) -> Fallible {
        let opening: Span = self.open(open)?;
        self.expression()?;
        self.close(close, opening)
    }

    fn primary(&mut self) -> Fallible {
        let op: Op = match self.kind() {
            Kind::Number(number) => Op::Number(number),
            Kind::Character(character) => Op::Character(character),
            Kind::Text(text) => self.constant(Value::Text(Rc::clone(&self.tokens.texts[text as usize]))),
            Kind::Sign([b'*', 0]) => Op::Here,
            Kind::Sign([b'(', 0]) => return self.bracketed("(", ")"),
            Kind::Sign([b'[', 0]) => return self.bracketed("[", "]"),
            Kind::Name(_) | Kind::Sign([b'@', 0]) => return self.named(),
            Kind::Neighbour(name, steps) => {
                let span: Span = self.advance();
                self.refer(Written { name, span, is_in_root: false }, Purpose::Neighbour(steps), span);
                return Ok(());
            }
            _ => return Err(self.expected("a value")),
        };
        let span: Span = self.advance();
        self.emit(op, span);
        Ok(())
    }

    fn named(&mut self) -> Fallible {
        if self.is_declaration() {
            let is_variable: bool = self.is_word(0, "var");
            let start: Span = self.advance();
            let slot: Slot = self.variable(is_variable)?;
            self.emit(Op::Load(slot), start);
            return Ok(());
        }
        let written: Written = self.name()?;
        let purpose: Purpose = match self.kind() == sign("(") {
            true => Purpose::Call(CallableKind::Function, self.list(["(", ")"], Compiler::expression)?),
            false => Purpose::Read,
        };
        self.refer(written, purpose, written.span.to(self.previous));
        Ok(())
    }
}
