//! What can be known about a value without running anything.

use std::rc::Rc;

use rasterline_source::Span;

use super::Doubt;
use crate::syntax::{Binary, Unary};

/// The numbers that a value may be. It is never too narrow, so what holds for all of them holds in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i64,
    pub high: i64,
    /// The bits that are always 1, and those that are always 0.
    pub ones: i64,
    pub zeros: i64,
}

impl Bounds {
    /// Anything, a real number included.
    pub(super) const ANY: Bounds = Bounds { low: i64::MIN, high: i64::MAX, ones: 0, zeros: 0 };
    pub(super) const BYTE: Bounds = Bounds::between(0, 0xFF);
    pub(super) const TRUTH: Bounds = Bounds::between(0, 1);
    pub(super) const COUNT: Bounds = Bounds::between(0, i64::MAX);

    pub(super) const fn between(low: i64, high: i64) -> Bounds {
        if low == high {
            return Bounds { low, high, ones: low, zeros: !low };
        }
        let zeros: i64 = if low >= 0 { !(u64::MAX.unbounded_shr(high.leading_zeros()) as i64) } else { 0 };
        Bounds { low, high, ones: 0, zeros }
    }

    pub(super) const fn exactly(number: i64) -> Bounds {
        Bounds::between(number, number)
    }

    pub(super) fn of_bits(ones: i64, zeros: i64) -> Bounds {
        if zeros < 0 { Bounds { low: ones, high: !zeros, ones, zeros } } else { Bounds::ANY }
    }

    pub(super) fn of_truth(truth: Option<bool>) -> Bounds {
        truth.map_or(Bounds::TRUTH, |truth| Bounds::exactly(truth.into()))
    }

    pub(super) fn only(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn truth(self) -> Option<bool> {
        self.compare(Binary::NotEqual, Bounds::exactly(0))
    }

    pub(super) fn join(self, other: Bounds) -> Bounds {
        Bounds {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            ones: self.ones & other.ones,
            zeros: self.zeros & other.zeros,
        }
    }

    /// The result of a comparison, if it is the same for all the numbers.
    pub(super) fn compare(self, operator: Binary, other: Bounds) -> Option<bool> {
        let decide = |always: bool, never: bool| (always || never).then_some(always);
        match operator {
            Binary::Equal => {
                let has_other_bit: bool = self.ones & other.zeros | self.zeros & other.ones != 0;
                let is_apart: bool = self.high < other.low || other.high < self.low;
                decide(self.only().is_some() && self.only() == other.only(), is_apart || has_other_bit)
            }
            Binary::NotEqual => self.compare(Binary::Equal, other).map(|equal| !equal),
            Binary::Less => decide(self.high < other.low, self.low >= other.high),
            Binary::Greater => other.compare(Binary::Less, self),
            Binary::LessOrEqual => other.compare(Binary::Less, self).map(|less| !less),
            Binary::GreaterOrEqual => self.compare(Binary::Less, other).map(|less| !less),
            _ => None,
        }
    }

    pub(super) fn unary(self, operator: Unary) -> Bounds {
        match (operator, self.only()) {
            (_, Some(number)) => Bounds::exactly(operator.apply(number)),
            (Unary::Not, _) => Bounds::of_truth(self.truth().map(|truth| !truth)),
            (Unary::Negate, _) => Bounds::exactly(0).arithmetic(Binary::Subtract, self),
            (Unary::Complement, _) => Bounds::exactly(-1).arithmetic(Binary::Subtract, self),
            (Unary::LowByte, _) => self.arithmetic(Binary::And, Bounds::exactly(0xFF)),
            _ => Bounds::BYTE,
        }
    }

    pub(super) fn arithmetic(self, operator: Binary, other: Bounds) -> Bounds {
        if let (Some(left), Some(right)) = (self.only(), other.only()) {
            return operator.apply(left, right).map_or(Bounds::ANY, Bounds::exactly);
        }
        // These operators are at their extremes where their operands are, unless they overflow.
        let by_corners = || {
            let corners = [self.low, self.high].into_iter().flat_map(|left| [(left, other.low), (left, other.high)]);
            let results: Vec<i128> = corners
                .map(|(left, right)| match operator {
                    Binary::Add => i128::from(left) + i128::from(right),
                    Binary::Subtract => i128::from(left) - i128::from(right),
                    Binary::Multiply => i128::from(left) * i128::from(right),
                    Binary::Divide => i128::from(left) / i128::from(right),
                    Binary::ShiftLeft => i128::from(left) << right,
                    _ => i128::from(left) >> right,
                })
                .collect();
            let end = |result: Option<&i128>| i64::try_from(*result?).ok();
            Some(Bounds::between(end(results.iter().min())?, end(results.iter().max())?))
        };
        let is_shift: bool = other.low >= 0 && other.high < 32;
        match operator {
            Binary::And => Bounds::of_bits(self.ones & other.ones, self.zeros | other.zeros),
            _ if self == Bounds::ANY || other == Bounds::ANY => Bounds::ANY,
            Binary::Or => Bounds::of_bits(self.ones | other.ones, self.zeros & other.zeros),
            Binary::Xor => Bounds::of_bits(0, self.zeros & other.zeros),
            Binary::Remainder if self.low >= 0 && other.low > 0 => Bounds::between(0, self.high.min(other.high - 1)),
            Binary::Add | Binary::Subtract | Binary::Multiply => by_corners().unwrap_or(Bounds::ANY),
            Binary::Divide if other.low > 0 => by_corners().unwrap_or(Bounds::ANY),
            Binary::ShiftLeft | Binary::ShiftRight if is_shift => by_corners().unwrap_or(Bounds::ANY),
            _ => Bounds::ANY,
        }
    }
}

/// How a value came from the address of something in the program.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub label: Span,
    pub is_in_zero_page: bool,
    /// A label file may not say which of its small numbers are addresses.
    pub is_certain: bool,
    /// What it has been through `&` with.
    pub mask: Option<i64>,
}

/// How a number was written, which hints at what was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Decimal,
    /// By the name of a constant in the program.
    Constant,
    /// As the variable of a loop or a sweep that starts at a fixed number.
    Swept,
    Other,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Plain,
    List { any: Rc<Estimate>, length: Bounds, items: Option<Rc<[Estimate]>> },
    Calls,
    Sprite,
}

#[derive(Clone, Debug)]
pub(super) struct Estimate {
    pub bounds: Bounds,
    pub shape: Shape,
    pub spelling: Spelling,
    /// Where it was read from the machine, if it depends on that.
    pub reading: Option<Span>,
    pub pointer: Option<Pointer>,
    /// A name of the program in it that is also the name of a direction.
    pub direction_name: Option<Span>,
    /// What is wrong with it as a verdict.
    pub doubts: Vec<Doubt>,
    /// The readings that it soundly compares with a bound.
    pub bounded: Vec<Span>,
}

impl Estimate {
    pub(super) fn of(bounds: Bounds) -> Estimate {
        Estimate {
            bounds,
            shape: Shape::Plain,
            spelling: Spelling::Other,
            reading: None,
            pointer: None,
            direction_name: None,
            doubts: Vec::new(),
            bounded: Vec::new(),
        }
    }

    pub(super) fn unknown() -> Estimate {
        Estimate::of(Bounds::ANY)
    }

    pub(super) fn read(bounds: Bounds, span: Span) -> Estimate {
        Estimate { reading: Some(span), ..Estimate::of(bounds) }
    }

    pub(super) fn list(any: Estimate, length: Bounds) -> Estimate {
        let reading: Option<Span> = any.reading;
        Estimate { reading, shape: Shape::List { any: Rc::new(any), length, items: None }, ..Estimate::unknown() }
    }

    pub(super) fn list_of(items: Vec<Estimate>) -> Estimate {
        let any: Estimate = items.iter().cloned().reduce(Estimate::join).unwrap_or_else(Estimate::unknown);
        let (reading, length): (Option<Span>, Bounds) = (any.reading, Bounds::exactly(items.len() as i64));
        let shape = Shape::List { any: Rc::new(any), length, items: Some(items.into()) };
        Estimate { reading, shape, ..Estimate::unknown() }
    }

    /// The item at `index`, if this is a list.
    pub(super) fn item(&self, index: Option<i64>) -> Estimate {
        let Shape::List { any, items, .. } = &self.shape else { return Estimate::unknown() };
        let known = || items.as_ref()?.get(usize::try_from(index?).ok()?);
        known().unwrap_or(any).clone()
    }

    /// A value that is one or the other.
    pub(super) fn join(self, other: Estimate) -> Estimate {
        let shape: Shape = match (&self.shape, &other.shape) {
            (Shape::Sprite, Shape::Sprite) => Shape::Sprite,
            (
                Shape::List { any, length, items },
                Shape::List { any: others, length: other_length, items: other_items },
            ) => {
                let pairs =
                    items.as_ref().zip(other_items.as_ref()).filter(|(ours, theirs)| ours.len() == theirs.len());
                // Only rows of plain values are kept apart, so that the work stays small.
                let flat = |estimate: &Estimate| Estimate { shape: Shape::Plain, ..estimate.clone() };
                let joined = |(ours, theirs): (&Estimate, &Estimate)| flat(ours).join(flat(theirs));
                Shape::List {
                    any: Rc::new(joined((any, others))),
                    length: length.join(*other_length),
                    items: pairs.map(|(ours, theirs)| ours.iter().zip(theirs.iter()).map(joined).collect()),
                }
            }
            _ => Shape::Plain,
        };
        Estimate {
            shape,
            pointer: self.pointer.filter(|_| other.pointer.is_some()),
            ..self.merged(other.bounds.join(self.bounds), &other)
        }
    }

    /// A value within `bounds` that was worked out from both.
    pub(super) fn merged(&self, bounds: Bounds, other: &Estimate) -> Estimate {
        const KEPT: usize = 8;
        Estimate {
            reading: self.reading.or(other.reading),
            direction_name: self.direction_name.or(other.direction_name),
            doubts: self.doubts.iter().chain(&other.doubts).take(KEPT).cloned().collect(),
            bounded: self.bounded.iter().chain(&other.bounded).rev().take(KEPT).copied().collect(),
            ..Estimate::of(bounds)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_hold_every_result() {
        use Binary::*;
        let ranges = [(0, 0), (0, 1), (3, 3), (-4, 5), (2, 9), (-7, -2), (15, 17)];
        let operators =
            [Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, Xor, Equal, Less, LessOrEqual];
        for (operator, left, right) in
            operators.iter().flat_map(|&op| ranges.iter().flat_map(move |&left| ranges.map(|right| (op, left, right))))
        {
            let (first, second) = (Bounds::between(left.0, left.1), Bounds::between(right.0, right.1));
            let bounds = match crate::syntax::is_comparison(operator) {
                true => Bounds::of_truth(first.compare(operator, second)),
                false => first.arithmetic(operator, second),
            };
            let pairs = (left.0..=left.1).flat_map(|a| (right.0..=right.1).map(move |b| (a, b)));
            for result in pairs.filter_map(|(a, b)| operator.apply(a, b).ok()) {
                assert_ne!(
                    bounds.compare(Equal, Bounds::exactly(result)),
                    Some(false),
                    "{operator:?} {left:?} {right:?}"
                );
            }
        }
    }
}
