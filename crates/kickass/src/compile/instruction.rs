//! Instructions, and calls of macros and pseudocommands.

use rasterline_asm::Fallible;
use rasterline_isa::Mode;
use rasterline_source::{Diagnostic, Lint, Span};

use super::Compiler;
use super::bind::Purpose;
use super::cursor::Written;
use super::declare::CallableKind;
use crate::opcodes::{Operation, Shape, Suffix};
use crate::program::{CodeIndex, Directive, LabelKind, LabelRef, Op};
use crate::read::{Kind, Token, sign};
use crate::values::Binary;

impl Compiler<'_, '_> {
    /// A statement that begins with a name, which is no label.
    pub(super) fn command(&mut self, owner: Option<LabelRef>) -> Fallible {
        let start: Span = self.span();
        let is_call: bool = self.accept(":");
        let written: Written = self.name()?;
        let operation: Option<Operation> = Operation::named(self.world.names.bytes(written.name), self.cpu);
        match operation.filter(|_| !is_call && !written.is_in_root) {
            _ if self.is_joined(0, "(") => self.call(CallableKind::Macro, written, owner, start),
            Some(operation) => self.instruction(operation, start),
            None if self.kind() == sign("=") => {
                let name: &str = self.world.spelling(written.name);
                let advice: String =
                    format!("write `.label {name} = …` or `.const {name} = …`, or `.eval {name} = …` to change it");
                Err(Diagnostic::error("an assignment needs a directive").at(start.to(self.span())).help(advice).into())
            }
            None => self.call(CallableKind::Pseudocommand, written, owner, start),
        }
    }

    /// Each argument is a unit of its own, so that one that waits does not run the others again.
    fn call(&mut self, kind: CallableKind, written: Written, owner: Option<LabelRef>, start: Span) -> Fallible {
        let mut units = Vec::<Option<CodeIndex>>::new();
        let mut argument = |compiler: &mut Self| {
            let (index, start): (u32, Span) = (units.len() as u32, compiler.span());
            units.push(compiler.unit_ending(Op::End, start, |compiler| {
                match kind {
                    CallableKind::Pseudocommand => {
                        compiler.operand().map(|shape| compiler.act(Directive::Operand(shape), start))?
                    }
                    _ => compiler.expression()?,
                }
                compiler.emit(Op::Argument(index), start);
                Ok(())
            })?);
            Ok(())
        };
        if kind == CallableKind::Macro {
            self.list(["(", ")"], &mut argument)?;
        } else if !self.is_at_end() {
            argument(self)?;
            while self.accept(self.pseudocommand_separator()) {
                argument(self)?;
            }
        }
        self.own(owner, false);
        self.refer(written, Purpose::Call(kind, units.len() as u32), start.to(self.previous));
        units.into_iter().flatten().for_each(|begin| self.land(begin));
        self.expect_end()
    }

    pub(super) fn pseudocommand_separator(&self) -> &'static str {
        if self.world.settings.has_old_pseudocommands && self.kind() == sign(";") { ";" } else { ":" }
    }

    fn instruction(&mut self, operation: Operation, start: Span) -> Fallible {
        let suffix: Suffix = self.suffix()?;
        self.operand_label()?;
        self.simple(start, |compiler| {
            if operation.opcode(Mode::ZeroPageRelative).is_some() {
                compiler.expression()?;
                compiler.expect(",")?;
                compiler.expression()?;
                compiler.act(Directive::BitBranch(operation), start);
                return Ok(());
            }
            let first: Token = compiler.token(0);
            let shape: Shape = compiler.operand()?;
            if shape == Shape::Direct && suffix == Suffix::None && operation.opcode(Mode::Immediate).is_some() {
                compiler.lint_missing_hash(first);
            }
            compiler.emit(Op::Instruction { operation, shape, suffix }, start.to(compiler.previous));
            Ok(())
        })
    }

    fn lint_missing_hash(&mut self, first: Token) {
        let is_slip: bool = match first.kind {
            Kind::Character(_) => true,
            Kind::Number(_) => first.span == self.previous && self.world.sources.bytes(first.span).starts_with(b"%"),
            kind => kind == sign(">"),
        };
        if is_slip {
            let warning = Diagnostic::warning(Lint::MissingHash, "this reads from an address, but looks like a value");
            self.world.report(warning.help("a value has `#` before it"), first.span.to(self.previous));
        }
    }

    fn suffix(&mut self) -> Fallible<Suffix> {
        if !self.is_joined(0, ".") {
            return Ok(Suffix::None);
        }
        self.advance();
        let written: Written = self.name()?;
        let unknown = || {
            Diagnostic::error("a mnemonic has no such ending")
                .at(written.span)
                .help("`.z` asks for zero page, and `.a` for a whole address")
        };
        Ok(Suffix::named(self.world.spelling(written.name)).ok_or_else(unknown)?)
    }

    /// `name:` before an operand stands for the byte after the opcode.
    fn operand_label(&mut self) -> Fallible {
        if !self.is_joined(1 + usize::from(self.kind() == sign("@")), ":")
            || !matches!(self.kind(), Kind::Name(_) | Kind::Sign([b'@', 0]))
        {
            return Ok(());
        }
        let written: Written = self.name()?;
        self.advance();
        let label: LabelRef = self.declare_label(self.home_of(written), written, LabelKind::Address);
        self.unit(written.span, |compiler| {
            [Op::Here, Op::Number(1.0), Op::Binary(Binary::Add)]
                .into_iter()
                .for_each(|op| _ = compiler.emit(op, written.span));
            compiler.act(Directive::Define(label), written.span);
            Ok(())
        })
    }

    /// Leaves a value on the stack, even where there is no operand.
    fn operand(&mut self) -> Fallible<Shape> {
        if self.is_at_end() || self.kind() == sign(":") {
            self.emit(Op::Number(0.0), self.previous);
            return Ok(Shape::None);
        }
        if self.accept("#") {
            return self.expression().map(|()| Shape::Immediate);
        }
        let is_bracketed: bool = self.is_in_brackets();
        if is_bracketed {
            let opening: Span = self.open("(")?;
            self.expression()?;
            if self.accept(",") {
                return if self.register()? == Shape::IndexedX {
                    self.close(")", opening).map(|()| Shape::IndirectX)
                } else {
                    Err(Diagnostic::error("only `x` goes inside the brackets")
                        .at(self.previous)
                        .help("`y` follows them: `(pointer),y`")
                        .into())
                };
            }
            self.close(")", opening)?;
        } else {
            self.expression()?;
        }
        Ok(match (self.accept(",").then(|| self.register()).transpose()?, is_bracketed) {
            (Some(Shape::IndexedY), true) => Shape::IndirectY,
            (Some(indexed), _) => indexed,
            (None, true) => Shape::Indirect,
            (None, false) => Shape::Direct,
        })
    }

    /// Whether round brackets hold all of the operand but its index.
    fn is_in_brackets(&self) -> bool {
        if self.kind() != sign("(") {
            return false;
        }
        let mut depth: u32 = 0;
        for ahead in 0.. {
            match self.token(ahead).kind {
                Kind::Sign([b'(', 0]) => depth += 1,
                Kind::Sign([b')', 0]) if depth == 1 => {
                    return matches!(
                        self.token(ahead + 1).kind,
                        Kind::LineEnd | Kind::FileEnd | Kind::Sign([b';' | b'}' | b':' | b',', 0])
                    );
                }
                Kind::Sign([b')', 0]) => depth -= 1,
                Kind::FileEnd | Kind::Sign([b'{' | b'}' | b'#', 0]) => break,
                _ => {}
            }
        }
        true
    }

    fn register(&mut self) -> Fallible<Shape> {
        match () {
            () if self.accept_word("x") || self.accept_word("X") => Ok(Shape::IndexedX),
            () if self.accept_word("y") || self.accept_word("Y") => Ok(Shape::IndexedY),
            () => Err(self.expected("`x` or `y`")),
        }
    }
}
