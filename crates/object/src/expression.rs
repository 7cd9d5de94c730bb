//! Integer expressions that wait for the linker. The assembler uses the same operators, so both give one answer.

use std::fmt;

use crate::{ImportId, SectionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Negate,
    Complement,
    /// 1 for zero, else 0.
    Not,
    LowByte,
    HighByte,
    /// Bits 16 to 23.
    BankByte,
}

/// Comparisons and logical operators give 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards zero.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithmeticError {
    DivisionByZero,
    NegativeShift,
    Overflow,
}

impl fmt::Display for ArithmeticError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            ArithmeticError::DivisionByZero => "division by zero",
            ArithmeticError::NegativeShift => "shift by a negative count",
            ArithmeticError::Overflow => "the result does not fit in 64 bits",
        })
    }
}

impl UnaryOperator {
    #[inline]
    pub fn apply(self, value: i64) -> i64 {
        match self {
            UnaryOperator::Negate => value.wrapping_neg(),
            UnaryOperator::Complement => !value,
            UnaryOperator::Not => (value == 0).into(),
            UnaryOperator::LowByte => value & 0xFF,
            UnaryOperator::HighByte => (value >> 8) & 0xFF,
            UnaryOperator::BankByte => (value >> 16) & 0xFF,
        }
    }
}

impl BinaryOperator {
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Result<i64, ArithmeticError> {
        use BinaryOperator::*;
        let exact = |result: Option<i64>| result.ok_or(ArithmeticError::Overflow);
        Ok(match self {
            Divide | Remainder if right == 0 => return Err(ArithmeticError::DivisionByZero),
            ShiftLeft | ShiftRight if right < 0 => return Err(ArithmeticError::NegativeShift),
            Add => exact(left.checked_add(right))?,
            Subtract => exact(left.checked_sub(right))?,
            Multiply => exact(left.checked_mul(right))?,
            Divide => exact(left.checked_div(right))?,
            Remainder => left.wrapping_rem(right),
            ShiftLeft => exact(i64::try_from(i128::from(left) << right.min(64)).ok())?,
            ShiftRight => left >> right.min(63),
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            Equal => (left == right).into(),
            NotEqual => (left != right).into(),
            Less => (left < right).into(),
            LessOrEqual => (left <= right).into(),
            Greater => (left > right).into(),
            GreaterOrEqual => (left >= right).into(),
            LogicalAnd => (left != 0 && right != 0).into(),
            LogicalOr => (left != 0 || right != 0).into(),
            LogicalXor => ((left != 0) != (right != 0)).into(),
            Min => left.min(right),
            Max => left.max(right),
        })
    }
}

/// A whole expression, since some dialects link things like `<((p - q) / 3)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Constant(i64),
    /// The run address of one of the object's sections, plus a constant.
    Section(SectionId, i64),
    /// The value of one of the object's imports, plus a constant.
    Import(ImportId, i64),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    /// Operators applied from left to right, each with its right operand: a sum too long to nest.
    Chain(Box<Expression>, Box<[(BinaryOperator, Expression)]>),
}
