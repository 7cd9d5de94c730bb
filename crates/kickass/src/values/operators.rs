//! The operators, and what they do to numbers. All numbers are doubles; the bits of one are those of its whole part.

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Invert,
    Not,
    LowByte,
    HighByte,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Both,
    Either,
}

impl Unary {
    /// `None` if it is not for numbers.
    pub(crate) fn of_number(self, number: f64) -> Option<f64> {
        Some(match self {
            Unary::Negate => -number,
            Unary::Invert => !(number as i64) as f64,
            Unary::LowByte => f64::from(number as i64 as u8),
            Unary::HighByte => f64::from((number as i64 >> 8) as u8),
            Unary::Not => return None,
        })
    }
}

impl Binary {
    /// `None` if it is not for numbers.
    #[inline(always)]
    pub(crate) fn of_numbers(self, left: f64, right: f64) -> Option<Value> {
        let bits = |apply: fn(i64, i64) -> i64| Value::Number(apply(left as i64, right as i64) as f64);
        Some(match self {
            Binary::Add => Value::Number(left + right),
            Binary::Subtract => Value::Number(left - right),
            Binary::Multiply => Value::Number(left * right),
            Binary::Divide => Value::Number(left / right),
            Binary::And => bits(|left, right| left & right),
            Binary::Or => bits(|left, right| left | right),
            Binary::Xor => bits(|left, right| left ^ right),
            Binary::ShiftLeft => bits(|left, right| left.wrapping_shl(right as u32)),
            Binary::ShiftRight => bits(|left, right| left.wrapping_shr(right as u32)),
            Binary::Equal => Value::Truth(left == right),
            Binary::Unequal => Value::Truth(left != right),
            Binary::Less => Value::Truth(left < right),
            Binary::Greater => Value::Truth(left > right),
            Binary::AtMost => Value::Truth(left <= right),
            Binary::AtLeast => Value::Truth(left >= right),
            Binary::Both | Binary::Either => return None,
        })
    }
}
