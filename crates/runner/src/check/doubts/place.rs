//! The slips in saying where to look: a byte for its address, and data for a routine.

use rasterline_object::Address;
use rasterline_rig::Check;
use rasterline_source::{Diagnostic, Span};

use super::estimate::Estimate;
use super::{Walker, holds};
use crate::syntax::{Expression, ExpressionKind};

impl<'file> Walker<'file> {
    /// Warns at `span`, or at the use in the test that led there.
    fn doubt_place(&mut self, check: Check, span: Span, message: String, help: String) {
        let place: Span = self.uses.first().copied().unwrap_or(span);
        let warning: Diagnostic = check.warning(message).at(place).help(help);
        if !self.allowed.contains(&check) {
            self.found.push((None, if holds(place, span) { warning } else { warning.also(span, "here") }));
        }
    }

    /// An address of `watch`, `stores` or `calls`. A byte of memory can only be one in zero page.
    pub(super) fn place(&mut self, expression: &'file Expression) -> Estimate {
        let value: Estimate = self.estimate(expression);
        let is_plain: bool = matches!(expression.kind, ExpressionKind::Byte(..) | ExpressionKind::Variable(_));
        if let Some(reading) = value.reading.filter(|_| is_plain && value.bounds.high <= 0xFF)
            && let Some(address) = self.sources.snippet(reading).strip_prefix('[').and_then(|it| it.strip_suffix(']'))
        {
            let message: String = format!("the byte {} is taken for an address in zero page", self.quoted(reading));
            let help: String = format!("its own address is `{address}`, without the brackets");
            self.doubt_place(Check::ContentsForAddress, expression.span, message, help);
        }
        value
    }

    /// The argument of `calls`.
    pub(super) fn routine(&mut self, expression: &'file Expression) {
        let value: Estimate = self.place(expression);
        let address: Option<Address> = value.bounds.only().and_then(|address| address.try_into().ok());
        if let (Some(pointer), Some(address)) = (value.pointer, address)
            && self.programs.is_data(address)
        {
            let name: String = self.sources.snippet(pointer.label);
            let message: String = format!("`{name}` is data, so nothing calls it");
            self.doubt_place(
                Check::CannotFail,
                expression.span,
                message,
                format!("`stores({name})` lists what is written there"),
            );
        }
    }
}
