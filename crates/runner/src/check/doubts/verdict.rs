//! The slips that make a verdict the same whatever the program does.

use rasterline_rig::Check;
use rasterline_source::Span;

use super::estimate::{Bounds, Estimate, Pointer, Shape, Spelling};
use super::{Doubt, Walker, holds};
use crate::syntax::{Binary, Expression, ExpressionKind};

fn outcome(truth: bool) -> &'static str {
    if truth { "always true" } else { "never true" }
}

/// Why a number within `bounds`, which `text` names, compares as it does with `other`; and what may have been meant.
fn reason(text: &str, bounds: Bounds, other: Bounds) -> (String, Option<&'static str>) {
    let range: String = match bounds {
        Bounds { low, high, .. } if low == high => format!("{text} is always {low}"),
        Bounds { low, high: i64::MAX, .. } => format!("{text} is at least {low}"),
        Bounds { low, high, .. } => format!("{text} is from {low} to {high}"),
    };
    let stray: i64 = bounds.zeros & other.ones;
    match bounds {
        Bounds { ones: 1.., .. } if bounds.only().is_none() => (
            format!("the bits ${:02x} of {text} are always 1", bounds.ones),
            Some("mask the others, as in `[$d020] & 15` for a colour"),
        ),
        _ if stray != 0 && (bounds.low..=bounds.high).contains(&other.low) => (
            format!("the bits ${stray:02x} of {text} are always 0"),
            Some("`&` leaves a bit in its place: compare with 0"),
        ),
        Bounds { low: 0, high: 0xFF | 0xFFFF, .. } if other.high <= 0 => {
            (range, Some("the machine's numbers have no sign: the byte -1 reads as 255, and is negative from 128 on"))
        }
        _ => (range, None),
    }
}

impl<'file> Walker<'file> {
    pub(super) fn quoted(&self, span: Span) -> String {
        const LONGEST: usize = 60;
        let text: String = self.sources.snippet(span).split_whitespace().collect::<Vec<&str>>().join(" ");
        format!("`{text:.LONGEST$}{}`", if text.chars().count() > LONGEST { "…" } else { "" })
    }

    fn address_doubt(&self, pointer: Pointer, span: Span) -> Doubt {
        let name: String = self.sources.snippet(pointer.label);
        Doubt {
            check: Check::AddressForContents,
            message: format!("{} tests the address of `{name}`, which no program changes", self.quoted(span)),
            help: Some(format!("the byte there is `[{name}]`, and `{name} + 0` says that the address is the point")),
            span,
            origin: pointer.label,
            idle_bound: None,
        }
    }

    fn fixed_doubt(&self, truth: bool, (cause, help): (String, Option<&str>), span: Span, origin: Span) -> Doubt {
        let message: String = format!("{} is {}: {cause}", self.quoted(span), outcome(truth));
        Doubt { check: Check::CannotFail, message, help: help.map(str::to_owned), span, origin, idle_bound: None }
    }

    /// An expression that is taken for true or false.
    pub(super) fn verdict(&mut self, expression: &'file Expression) -> Estimate {
        let mut value: Estimate = self.estimate(expression);
        let span: Span = expression.span;
        if let Some(pointer) = value.pointer.take().filter(|pointer| pointer.is_certain) {
            value.doubts.push(self.address_doubt(pointer, span));
        } else if let (ExpressionKind::Binary(Binary::And | Binary::Or, _), Some(reading), Some(truth)) =
            (&expression.kind, value.reading, value.bounds.truth())
        {
            let cause: String =
                if truth { "some of its bits are always 1" } else { "all its bits are always 0" }.to_owned();
            value.doubts.push(self.fixed_doubt(truth, (cause, None), span, reading));
        }
        value
    }

    pub(super) fn logical(&mut self, operator: Binary, operands: &'file [Expression; 2], span: Span) -> Estimate {
        let left: Estimate = self.verdict(&operands[0]);
        let has_chosen: bool = std::mem::replace(&mut self.has_chosen, true);
        let right: Estimate = self.verdict(&operands[1]);
        self.has_chosen = has_chosen;
        let decisive: bool = operator == Binary::LogicalOr;
        let truths: [Option<bool>; 2] = [left.bounds.truth(), right.bounds.truth()];
        let truth: Option<bool> =
            if truths.contains(&Some(decisive)) { Some(decisive) } else { truths[0].and(truths[1]) };
        let mut result: Estimate = left.merged(Bounds::of_truth(truth), &right);
        self.excuse_idle_bounds(&mut result.doubts, &result.bounded, !decisive);

        // `cpu.a == 1 || 2` reads well in English. Elsewhere a constant may be a switch, and a byte a flag.
        let compared: Option<&Expression> = last_compared(&operands[0]).filter(|_| decisive);
        for (operand, value, compared) in [(&operands[0], &left, None), (&operands[1], &right, compared)] {
            let is_number: bool = match (&operand.kind, compared.map(|compared| &compared.kind)) {
                (ExpressionKind::Constant(_), _) if result.reading.is_some() || value.spelling == Spelling::Decimal => {
                    true
                }
                (ExpressionKind::Label(..), Some(_)) | (ExpressionKind::Byte(..), Some(ExpressionKind::Byte(..))) => {
                    true
                }
                (ExpressionKind::Variable(_), Some(_)) if value.spelling == Spelling::Swept => value.bounds.high > 1,
                _ => value.reading.is_none() && (value.bounds.low > 1 || value.bounds.high < 0),
            };
            if is_number && value.doubts.is_empty() {
                let (sign, help): (&str, &str) = match decisive {
                    true => ("||", "write each comparison in full: `cpu.a == 1 || cpu.a == 2`"),
                    false => ("&&", "write each comparison in full, or use `&` to mask bits"),
                };
                result.doubts.push(Doubt {
                    check: Check::CannotFail,
                    message: format!(
                        "{} is a number, and `{sign}` takes it for true or false",
                        self.quoted(operand.span)
                    ),
                    help: Some(help.to_owned()),
                    span,
                    origin: operand.span,
                    idle_bound: None,
                });
            }
        }
        result
    }

    /// `x >= 0 && x < 40` is a sound way to write a range, though one half is idle. Such a half is always `truth`.
    pub(super) fn excuse_idle_bounds(&self, doubts: &mut Vec<Doubt>, bounded: &[Span], truth: bool) {
        let is_bounded =
            |reading: Span| bounded.iter().any(|&other| self.sources.bytes(other) == self.sources.bytes(reading));
        doubts
            .retain(|doubt| !doubt.idle_bound.is_some_and(|(reading, always)| always == truth && is_bounded(reading)));
    }

    pub(super) fn comparison(&mut self, operator: Binary, operands: &'file [Expression; 2], span: Span) -> Estimate {
        let values: [Estimate; 2] = operands.each_ref().map(|operand| self.estimate(operand));
        let [left, right]: &[Estimate; 2] = &values;
        let texts: [Span; 2] = operands.each_ref().map(|operand| operand.span);
        let truth: Option<bool> = left.bounds.compare(operator, right.bounds);
        let mut result: Estimate = left.merged(Bounds::of_truth(truth), right);
        let is_ordering: bool = !matches!(operator, Binary::Equal | Binary::NotEqual);
        let side = usize::from(left.reading.is_none() || right.reading.is_some() && right.bounds.ones > 0);
        let (reading, other): (&Estimate, &Estimate) = (&values[side], &values[1 - side]);

        if let Some(pointer) =
            self.slip_of_address(operator, left, right).or_else(|| self.same_label(left, right, span))
        {
            result.doubts.push(self.address_doubt(pointer, span));
        } else if let Some(origin) = reading.reading.filter(|_| result.doubts.is_empty()) {
            let subject: String = self.quoted(texts[side]);
            // A bound that the program names may come to matter when the program changes.
            let is_named_edge: bool = other.spelling == Spelling::Constant
                && (reading.bounds.low..=reading.bounds.high.saturating_add(1)).contains(&other.bounds.low);
            if self.sources.bytes(texts[0]) == self.sources.bytes(texts[1]) {
                let truth: bool = matches!(operator, Binary::Equal | Binary::LessOrEqual | Binary::GreaterOrEqual);
                result.doubts.push(self.fixed_doubt(
                    truth,
                    ("its two sides are the same".to_owned(), None),
                    span,
                    origin,
                ));
            } else if let Some(cause) = unequal_lists(&subject, reading, other) {
                result.doubts.push(self.fixed_doubt(operator == Binary::NotEqual, cause, span, origin));
            } else if let Some(truth) = truth.filter(|_| !(is_ordering && is_named_edge)) {
                let doubt: Doubt =
                    self.fixed_doubt(truth, reason(&subject, reading.bounds, other.bounds), span, origin);
                result.doubts.push(Doubt { idle_bound: is_ordering.then_some((texts[side], truth)), ..doubt });
            } else if operator == Binary::NotEqual && self.sweeps_below_zero(other) && reading.bounds.low == 0 {
                let least = Bounds::exactly(other.bounds.low);
                let (cause, help): (String, Option<&str>) = reason(&subject, reading.bounds, least);
                let message: String = format!("{} is always true for {}: {cause}", self.quoted(span), least.low);
                result.doubts.push(Doubt { message, ..self.fixed_doubt(true, (cause, help), span, origin) });
            } else if is_ordering {
                result.bounded.push(texts[side]);
            }
        }
        result
    }

    /// The label that a comparison has on both sides, once by way of a variable: `let before = lives`, and after a run
    /// `lives == before`. A definition may well ask which label it was given.
    fn same_label(&self, left: &Estimate, right: &Estimate, span: Span) -> Option<Pointer> {
        let [one, other]: [Pointer; 2] = [left.pointer?, right.pointer?];
        let kept: Pointer = if holds(span, one.label) { other } else { one };
        let is_argument: bool = one.label != other.label && self.uses.iter().any(|&usage| holds(usage, kept.label));
        let is_slip: bool = self.has_acted
            && kept.is_certain
            && !holds(span, kept.label)
            && !is_argument
            && left.bounds.only().and(right.bounds.only()).is_some()
            && self.sources.bytes(one.label) == self.sources.bytes(other.label);
        is_slip.then_some(kept)
    }

    fn sweeps_below_zero(&self, value: &Estimate) -> bool {
        value.spelling == Spelling::Swept && value.bounds.low < 0 && !self.has_chosen
    }

    /// The address in a comparison that looks as if it was meant for the byte there. A test of where things lie
    /// compares an address with another, or with a number that looks like one.
    fn slip_of_address(&self, operator: Binary, left: &Estimate, right: &Estimate) -> Option<Pointer> {
        if let (Shape::List { items: Some(ours), .. }, Shape::List { items: Some(theirs), .. }) =
            (&left.shape, &right.shape)
        {
            let flat = |pair: &(&Estimate, &Estimate)| matches!(pair.0.shape, Shape::Plain);
            let mut pairs = ours.iter().zip(theirs.iter()).filter(flat);
            return pairs.find_map(|(ours, theirs)| self.slip_of_address(operator, ours, theirs));
        }
        let (pointer, other, is_first): (Pointer, &Estimate, bool) = match (left.pointer, right.pointer) {
            (Some(pointer), None) => (pointer, right, true),
            (None, Some(pointer)) => (pointer, left, false),
            _ => return None,
        };
        let Bounds { low, high, .. } = other.bounds;
        let is_slip: bool = match (other.reading, pointer.mask) {
            (Some(_), None) => {
                let is_odd_way: bool = operator == Binary::NotEqual || operator != Binary::Equal && is_first;
                pointer.is_certain && high <= 0xFF && (is_odd_way || !pointer.is_in_zero_page)
            }
            (Some(_), Some(_)) => false,
            _ if !pointer.is_certain && (!is_first || low != high) => false,
            _ if operator == Binary::Equal && !self.has_acted => false,
            (None, Some(mask)) => {
                let tests_alignment: bool = operator == Binary::Equal && high == 0 && mask & (mask + 1) == 0;
                pointer.is_in_zero_page || !tests_alignment
            }
            (None, None) if pointer.is_in_zero_page => high <= 0xFF || low > 0x100,
            (None, None) => {
                high <= 0xFF || other.spelling == Spelling::Decimal && low % 0x100 != 0 && operator != Binary::Equal
            }
        };
        is_slip.then_some(pointer)
    }
}

/// What stands after the `==` in which `expression` ends, if it does.
fn last_compared(expression: &Expression) -> Option<&Expression> {
    match &expression.kind {
        ExpressionKind::Binary(Binary::LogicalOr, operands) => last_compared(&operands[1]),
        ExpressionKind::Binary(Binary::Equal, operands) => Some(&operands[1]),
        _ => None,
    }
}

/// Why two lists are never equal, if that is so.
fn unequal_lists(text: &str, reading: &Estimate, other: &Estimate) -> Option<(String, Option<&'static str>)> {
    let (Shape::List { length, .. }, Shape::List { length: other_length, items, .. }) = (&reading.shape, &other.shape)
    else {
        return None;
    };
    if length.compare(Binary::Equal, *other_length) == Some(false) {
        return Some(("the lists differ in length".to_owned(), None));
    }
    (0..).zip(items.as_deref()?).find_map(|(index, item)| {
        let bounds: Bounds = reading.item(Some(index)).bounds;
        (bounds.compare(Binary::Equal, item.bounds) == Some(false))
            .then(|| reason(&format!("item {index} of {text}"), bounds, item.bounds))
    })
}
