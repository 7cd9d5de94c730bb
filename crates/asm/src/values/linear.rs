//! Sums in which addresses cancel out, such as `buffer + end - start`, so that they need not wait for the linker.

use rasterline_object::{AddressSize, BinaryOperator, UnaryOperator};

use crate::{Base, Operation, Value, Width};

/// A constant, and how often each base is added to it.
#[derive(Default)]
struct Sum {
    constant: i64,
    terms: Vec<(Base, i64)>,
}

impl Sum {
    /// `None` if the value is no such sum.
    fn add(&mut self, value: &Value, factor: i64) -> Option<()> {
        let constant: i64 = match *value {
            Value::Integer(constant, _) => constant,
            Value::Relative(Base::Forward(..), _) => return None,
            Value::Relative(base, offset) => {
                match self.terms.iter_mut().find(|(other, _)| *other == base) {
                    Some((_, count)) => *count = count.checked_add(factor)?,
                    None => self.terms.push((base, factor)),
                }
                offset.into()
            }
            Value::Deferred(ref deferred) => return self.add_operation(deferred.operation, &deferred.operands, factor),
            _ => return None,
        };
        self.constant = self.constant.checked_add(constant.checked_mul(factor)?)?;
        Some(())
    }

    fn add_operation(&mut self, operation: Operation, operands: &[Value], factor: i64) -> Option<()> {
        match (operation, operands) {
            (Operation::Unary(UnaryOperator::Negate), [operand]) => self.add(operand, factor.checked_neg()?),
            (Operation::Binary(BinaryOperator::Add), [left, right]) => {
                self.add(left, factor).and(self.add(right, factor))
            }
            (Operation::Binary(BinaryOperator::Subtract), [left, right]) => {
                self.add(left, factor).and(self.add(right, factor.checked_neg()?))
            }
            (
                Operation::Binary(BinaryOperator::Multiply),
                [Value::Integer(scale, _), operand] | [operand, Value::Integer(scale, _)],
            ) => self.add(operand, factor.checked_mul(*scale)?),
            _ => None,
        }
    }
}

/// The result of an operation, if that is a constant or one base plus a constant. A constant keeps the address size of
/// what it was worked out from.
pub(crate) fn cancel(operation: Operation, operands: &[Value]) -> Option<Value> {
    let mut sum = Sum::default();
    sum.add_operation(operation, operands, 1)?;
    let is_wide: bool =
        sum.terms.iter().any(|&(base, _)| Value::Relative(base, 0).address_size() == AddressSize::Absolute);
    sum.terms.retain(|&(_, count)| count != 0);
    match sum.terms[..] {
        [] => Some(Value::Integer(sum.constant, if is_wide { Width::Word } else { Width::Natural })),
        [(base, 1)] => Some(Value::Relative(base, sum.constant.try_into().ok()?)),
        _ => None,
    }
}
