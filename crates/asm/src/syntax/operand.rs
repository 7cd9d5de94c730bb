//! Instruction operands, which nearly all dialects write alike.

use rasterline_isa::{Cpu, Mnemonic, Mode};

use super::{Expr, ExprId, ExprList, Instruction, Parser, Shape};
use crate::Fallible;

impl Parser<'_> {
    /// After a mnemonic: its operand, up to the end of the statement.
    #[inline]
    pub fn instruction(&mut self, mnemonic: Mnemonic) -> Fallible<Instruction> {
        let (shape, operand): (Shape, Option<ExprId>) = self.operand(mnemonic)?;
        self.end_statement()?;
        Ok(Instruction { mnemonic, shape, size: None, operand })
    }

    #[inline]
    fn operand(&mut self, mnemonic: Mnemonic) -> Fallible<(Shape, Option<ExprId>)> {
        if self.at_statement_end() {
            return Ok((Shape::None, None));
        }
        let start: usize = self.position();
        let (shape, operand): (Shape, ExprId) = match self.peek() {
            b'#' => {
                self.advance(1);
                (Shape::Immediate, self.expression()?)
            }
            b'a' | b'A' if self.eat_accumulator(mnemonic) => return Ok((Shape::Accumulator, None)),
            b'(' => self.bracketed_operand(mnemonic, start)?,
            _ => {
                let operand: ExprId = self.expression()?;
                self.indexed(mnemonic, operand, start)?
            }
        };
        Ok((shape, Some(operand)))
    }

    fn eat_accumulator(&mut self, mnemonic: Mnemonic) -> bool {
        let start: usize = self.position();
        self.advance(1);
        let found: bool = self.syntax.names_accumulator
            && self.at_statement_end()
            && Cpu::Cmos65c02.encode(mnemonic, Mode::Accumulator).is_some();
        if !found {
            self.seek(start);
        }
        found
    }

    /// Brackets mean indirection only when they hold the whole address.
    fn bracketed_operand(&mut self, mnemonic: Mnemonic, start: usize) -> Fallible<(Shape, ExprId)> {
        self.advance(1);
        let inner: ExprId = self.expression()?;
        if self.eat(b',') {
            if !self.eat_register(b'x') {
                return Err(self.expected("`x`").help("indirect operands are `(zp,x)` and `(zp),y`").into());
            }
            self.expect(b')')?;
            return Ok((Shape::IndirectX, inner));
        }
        self.expect(b')')?;
        let whole: ExprId = self.expression_after(inner, start, 0)?;
        let is_branch: bool = Cpu::Cmos65c02.encode(mnemonic, Mode::Relative).is_some();
        Ok(match self.indexed(mnemonic, whole, start)? {
            (Shape::Plain, _) if whole == inner && !is_branch => (Shape::Indirect, inner),
            (Shape::IndexedY, _) if whole == inner => (Shape::IndirectY, inner),
            grouped => grouped,
        })
    }

    #[inline]
    fn indexed(&mut self, mnemonic: Mnemonic, operand: ExprId, start: usize) -> Fallible<(Shape, ExprId)> {
        if !self.eat(b',') {
            Ok((Shape::Plain, operand))
        } else if Cpu::Rockwell65c02.encode(mnemonic, Mode::ZeroPageRelative).is_some() {
            let target: ExprId = self.expression()?;
            let both: ExprList = self.list(&[operand, target]);
            Ok((Shape::Pair, self.node(Expr::List(both), start)?))
        } else if self.eat_register(b'x') {
            Ok((Shape::IndexedX, operand))
        } else if self.eat_register(b'y') {
            Ok((Shape::IndexedY, operand))
        } else {
            Err(self.expected("`x` or `y`"))
        }
    }

    #[inline]
    fn eat_register(&mut self, letter: u8) -> bool {
        let found: bool = self.skip_spaces() | 0x20 == letter && !self.syntax.word_rest.contains(self.peek_at(1));
        self.advance(found.into());
        found
    }
}
