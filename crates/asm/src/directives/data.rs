//! Numbers, strings, filling and alignment.

use rasterline_object::{Field, MEMORY_SIZE, RowKind, UnaryOperator};
use rasterline_source::{Diagnostic, Span};

use crate::syntax::{Directive, ExprId, ExprList};
use crate::{Assembler, Fallible, Value};

/// A list of values, each stored in `field`. A string gives a byte for each character, and a list its items.
pub struct Data {
    pub items: ExprList,
    pub field: Field,
    /// Applied to each number first.
    pub part: Option<UnaryOperator>,
    /// Every item is evaluated before the first is stored, so that the current address is the same in all.
    pub evaluated_first: bool,
    /// Otherwise a string must be a single character, or empty.
    pub takes_strings: bool,
}

impl Data {
    pub fn new(items: ExprList, field: Field) -> Data {
        Data { items, field, part: None, evaluated_first: false, takes_strings: true }
    }

    /// Stores the value of the item at `span`.
    pub fn emit(&self, assembler: &mut Assembler, value: Value, span: Span) -> Fallible {
        match (value, self.part) {
            (Value::List(items), _) => {
                assembler.spend(items.len());
                items.iter().try_for_each(|item| self.emit(assembler, item.clone(), span))?;
            }
            (value, Some(part)) => {
                let value: Value = assembler.unary(part, value).map_err(|error| error.at(span))?;
                assembler.emit_value(value, self.field, span);
            }
            (Value::Text(text), None) if text.is_empty() || (self.field.size == 1 && self.takes_strings) => {
                let encoded: Vec<u8> = text.iter().map(|&byte| assembler.encoding.encode(byte)).collect();
                assembler.emit_bytes(&encoded);
            }
            (value, None) => assembler.emit_value(value, self.field, span),
        }
        Ok(())
    }
}

impl Directive for Data {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let mut early = if self.evaluated_first { assembler.evaluate_all(self.items) } else { Vec::new() }.into_iter();
        for index in 0..self.items.len() {
            let item: ExprId = assembler.item(self.items, index);
            let value: Value = early.next().unwrap_or_else(|| assembler.evaluate(item));
            self.emit(assembler, value, assembler.span_of(item))?;
        }
        Ok(())
    }
}

/// `count` bytes of `value`, or else of `default`; with neither, mere room.
pub struct Fill {
    pub count: ExprId,
    pub value: Option<ExprId>,
    pub default: Option<u8>,
}

impl Directive for Fill {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let count: Option<i64> = assembler.known_in_range(self.count, 0..=MEMORY_SIZE.into(), "a count");
        let count = count.unwrap_or(0) as usize;
        let Some(expression) = self.value else {
            assembler.emit_fill(count, self.default, RowKind::Space);
            return Ok(());
        };
        let value: Value = assembler.evaluate(expression);
        let span: Span = assembler.span_of(expression);
        if let Value::Relative(..) | Value::Deferred(_) = value {
            assembler.spend(count * (1 + value.cost_of_use()));
            if count == 0 {
                assembler.left_open();
            }
            (0..count).for_each(|_| assembler.emit_value(value.clone(), Field::BYTE, span));
            return Ok(());
        }
        let byte: Fallible<u8> =
            if value == Value::Unknown || count == 0 { Ok(0) } else { to_byte(assembler, &value, span) };
        assembler.emit_fill(count, Some(*byte.as_ref().unwrap_or(&0)), RowKind::Data);
        byte.map(drop)
    }
}

fn to_byte(assembler: &Assembler, value: &Value, span: Span) -> Fallible<u8> {
    let mut byte: [u8; 1] = [0];
    let stored: Fallible = assembler.to_integer(value).and_then(|value| Field::BYTE.store(value, &mut byte));
    stored.map(|()| byte[0]).map_err(|error| Box::<Diagnostic>::new(error.at(span)))
}

/// Pads to a multiple of `boundary` with `value`, or else with `default`; with neither, with mere room.
pub struct Align {
    pub boundary: ExprId,
    pub value: Option<ExprId>,
    pub default: Option<u8>,
}

impl Directive for Align {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let Some(boundary) = assembler.known_in_range(self.boundary, 1..=MEMORY_SIZE.into(), "an alignment") else {
            return Ok(());
        };
        let fill: Option<u8> = match self.value.and_then(|value| Some((assembler.known(value)?, value))) {
            Some((value, expression)) => Some(to_byte(assembler, &value, assembler.span_of(expression))?),
            None => self.default,
        };
        assembler.align(boundary as u32, 0, fill)
    }
}
