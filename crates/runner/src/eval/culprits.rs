//! The stores behind `stores(…)` and `drawn` in a check that has failed.

use rasterline_object::Address;
use rasterline_rig::{Place, Side, Vocabulary};

use super::Interpreter;
use crate::snapshot::{SPRITE_ENABLE, maker_of_drawn};
use crate::syntax::{Builtin, Expression, ExpressionKind};
use crate::value::Value;

impl<'file> Interpreter<'file> {
    /// Notes on `expression`. If it is a list, `item` is the one that matters.
    pub(super) fn culprits(&mut self, expression: &'file Expression, item: Option<usize>) -> Vec<String> {
        let note: Option<String> = match &expression.kind {
            ExpressionKind::Builtin(Builtin::Stores, arguments) => {
                let place: Option<(Address, Side)> = self.stored_place(&arguments[0]).ok();
                place.and_then(|(address, side)| self.rig.maker_of_store(address, side, item.unwrap_or(usize::MAX)))
            }
            ExpressionKind::Drawn => self.rig.last_writer(Place::Memory(SPRITE_ENABLE)),
            ExpressionKind::Field(subject, field) => {
                let subject: Option<Value> = self.value(subject).ok();
                let sprite: Option<&Value> = match &subject {
                    Some(Value::List(list)) => item.and_then(|item| list.items().get(item)).or(list.items().last()),
                    other => other.as_ref(),
                };
                let Some(Value::Drawn(sprite)) = sprite else { return Vec::new() };
                maker_of_drawn(sprite.number.into(), sprite.line, field.word(), &self.rig)
            }
            ExpressionKind::Index(operands) => {
                let item: Option<usize> = self.integer(&operands[1]).ok().and_then(|index| index.try_into().ok());
                return self.culprits(&operands[0], item);
            }
            ExpressionKind::Binary(_, operands) => {
                let item: Option<usize> = self.first_unequal_item(operands);
                return operands.iter().flat_map(|operand| self.culprits(operand, item)).collect();
            }
            kind => return kind.operands().iter().flat_map(|operand| self.culprits(operand, None)).collect(),
        };
        note.into_iter().collect()
    }

    /// If both are lists: the first item in which they differ, or that only one has.
    fn first_unequal_item(&mut self, [left, right]: &'file [Expression; 2]) -> Option<usize> {
        let (left, right): (Value, Value) = (self.value(left).ok()?, self.value(right).ok()?);
        let pairs = left.items().ok()?.iter().zip(right.items().ok()?);
        Some(pairs.take_while(|(left, right)| left.equals(right) == Ok(true)).count())
    }
}
