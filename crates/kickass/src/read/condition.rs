//! The conditions of `#if`, `#elif` and `#importif`.

use rasterline_asm::{Fallible, limits};
use rasterline_source::Name;
use rustc_hash::FxHashSet;

use super::token::{Kind, Token, sign};

struct Condition<'a> {
    rest: &'a [Token],
    defined: &'a FxHashSet<Name>,
}

pub(super) fn holds(tokens: &[Token], defined: &FxHashSet<Name>) -> Fallible<bool> {
    let mut condition = Condition { rest: tokens, defined };
    let value: bool = condition.binary(0, 0)?;
    if !condition.rest.is_empty() {
        fail!("the preprocessor's operators are `!`, `&&`, `||`, `==` and `!=`");
    }
    Ok(value)
}

impl Condition<'_> {
    fn binary(&mut self, weakest: u8, depth: u16) -> Fallible<bool> {
        let mut left: bool = self.operand(depth)?;
        loop {
            let (rank, apply): (u8, fn(bool, bool) -> bool) = match self.rest.first().map(|token| token.kind) {
                Some(Kind::Sign([b'|', b'|'])) => (0, |left, right| left || right),
                Some(Kind::Sign([b'&', b'&'])) => (1, |left, right| left && right),
                Some(Kind::Sign([b'=', b'='])) => (2, |left, right| left == right),
                Some(Kind::Sign([b'!', b'='])) => (2, |left, right| left != right),
                _ => return Ok(left),
            };
            if rank < weakest {
                return Ok(left);
            }
            self.rest.split_off_first();
            left = apply(left, self.binary(rank + 1, depth + 1)?);
        }
    }

    fn operand(&mut self, depth: u16) -> Fallible<bool> {
        if depth > limits::EXPRESSION_DEPTH {
            fail!("this condition is nested more than {} deep", limits::EXPRESSION_DEPTH);
        }
        match self.rest.split_off_first().map(|token| token.kind) {
            Some(Kind::Name(name)) => Ok(self.defined.contains(&name)),
            Some(Kind::Sign([b'!', 0])) => Ok(!self.operand(depth + 1)?),
            Some(Kind::Sign([b'(', 0])) => {
                let value: bool = self.binary(0, depth + 1)?;
                if self.rest.split_off_first().is_none_or(|token| token.kind != sign(")")) {
                    fail!("this condition lacks a `)`");
                }
                Ok(value)
            }
            _ => fail!("expected the name of a preprocessor symbol"),
        }
    }
}
