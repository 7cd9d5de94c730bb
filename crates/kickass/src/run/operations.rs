//! Values as numbers and text, and the operators on anything but two plain numbers.
//!
//! Whatever finds that a value is not known yet also marks the running statement as waiting.

use std::rc::Rc;

use rasterline_asm::{Fallible, limits};
use rasterline_source::Diagnostic;

use super::Machine;
use crate::opcodes::SHAPES;
use crate::values::geometry::{self, Matrix, Vector};
use crate::values::{Binary, Collection, Kind, Number, Unary, Value, WAITING, java, stale};

/// How far lists within lists are followed. One may hold itself.
const DEPTH: usize = 50;

impl Machine<'_, '_> {
    pub(super) fn here(&self) -> Number {
        let address = self.made.memory.run_address(self.statement.position);
        address.map_or(Number::Waiting { is_zero_page: false }, |address| Number::Known(address as f64))
    }

    pub(super) fn as_number(&self, value: &Value) -> Option<Number> {
        Some(match *value {
            Value::Number(number) => Number::Known(number),
            Value::Character(_, code) => Number::Known(code.into()),
            Value::Label(id) => self.label_number(id),
            Value::Waiting { is_zero_page } => Number::Waiting { is_zero_page },
            _ => return None,
        })
    }

    pub(super) fn number(&mut self, value: &Value) -> Fallible<Number> {
        let number: Number = self.as_number(value).ok_or_else(|| value.instead_of("a number"))?;
        self.draft.waits |= number.known().is_none();
        Ok(number)
    }

    pub(super) fn pop_number(&mut self) -> Fallible<Number> {
        let value: Value = self.pop();
        self.number(&value)
    }

    /// `None` if any of them waits.
    pub(super) fn numbers(&mut self, values: &[Value]) -> Fallible<Option<Vec<f64>>> {
        values.iter().map(|value| Ok(self.number(value)?.known())).collect()
    }

    /// The error for something that cannot wait.
    #[cold]
    pub(super) fn needed_now(&self, what: &str) -> Box<Diagnostic> {
        if self.world.reports.has_errors() {
            return crate::error("");
        }
        Diagnostic::error(format!("{what} must be known in the first pass"))
            .note("this depends on a label further down, or on an address that is settled later")
            .into()
    }

    #[inline]
    pub(super) fn is_waiting(&self, value: &Value) -> bool {
        match value {
            Value::Waiting { .. } => true,
            Value::Label(id) => self.made.labels[id.index()].value.is_none(),
            Value::Argument(_, number) => number.known().is_none(),
            _ => false,
        }
    }

    /// Looks at a value that is put into a collection.
    #[inline]
    pub(super) fn note_stored(&mut self, value: &Value) {
        if self.is_waiting(value) {
            (self.draft.waits, self.has_stored_waiting) = (true, true);
        }
    }

    /// Looks at a value that is given a name. A collection that will be made again has to be given it again.
    #[inline]
    pub(super) fn note_waiting(&mut self, value: &Value) -> Fallible {
        self.draft.waits |= match value {
            Value::Number(_) => false,
            Value::Collection(collection) if self.has_stored_waiting && self.is_first_pass() => {
                self.holds_waiting(collection, 0)?
            }
            _ => self.is_waiting(value),
        };
        Ok(())
    }

    fn holds_waiting(&mut self, collection: &Collection, depth: usize) -> Fallible<bool> {
        let items = collection.items.borrow();
        self.spend(1 + items.len() / 64)?;
        for item in items.iter() {
            match item {
                Value::Waiting { .. } => return Ok(true),
                Value::Argument(..) if self.is_waiting(item) => return Ok(true),
                Value::Collection(inner) if depth < 4 && self.holds_waiting(inner, depth + 1)? => return Ok(true),
                _ => {}
            }
        }
        Ok(collection.is_spoiled.get())
    }

    /// A value as it is printed, or `None` if it waits.
    pub(super) fn text(&mut self, value: &Value) -> Fallible<Option<Rc<String>>> {
        if let Value::Text(text) = value {
            return Ok(Some(Rc::clone(text)));
        }
        let mut text = String::new();
        let is_known: bool = self.write(value, &mut text, 0)?;
        self.draft.waits |= !is_known;
        Ok(is_known.then(|| Rc::new(text)))
    }

    pub(super) fn pop_text(&mut self) -> Fallible<Option<Rc<String>>> {
        let value: Value = self.pop();
        self.text(&value)
    }

    /// Says whether all of it is known.
    fn write(&mut self, value: &Value, text: &mut String, depth: usize) -> Fallible<bool> {
        self.spend(2)?;
        self.check_length(text.len())?;
        match value {
            Value::Character(character, _) => text.push(*character),
            Value::Number(_) | Value::Label(_) | Value::Waiting { .. } => match self.number(value)?.known() {
                Some(number) => text.push_str(&java::number_text(number)),
                None => return Ok(false),
            },
            Value::Truth(truth) => text.push_str(if *truth { "true" } else { "false" }),
            Value::Null | Value::Unset => text.push_str("Null"),
            Value::Text(part) => text.push_str(part),
            Value::Argument(shape, _) => text.extend(["Argument<", SHAPES[*shape as usize].3, ">"]),
            Value::Vector(vector) => text.extend(["(", &geometry::numbers_text(&**vector), ")"]),
            Value::Loaded(loaded) => text.push_str(&loaded.text()),
            Value::Scope(_) | Value::Stale => return Err(value.instead_of("a value that can be printed")),
            Value::Collection(collection) => return self.write_collection(collection, text, depth),
        }
        Ok(true)
    }

    fn write_collection(&mut self, collection: &Collection, text: &mut String, depth: usize) -> Fallible<bool> {
        match &collection.kind {
            _ if collection.is_spoiled.get() => return Ok(false),
            Kind::Table(_) => text.push_str("Hashtable"),
            Kind::Struct(layout) => text.extend([&layout.name, "-struct"]),
            Kind::Matrix => {
                let rows: Matrix = geometry::matrix_of(collection).unwrap_or_default();
                text.extend(["[[", &rows.map(|row| geometry::numbers_text(&row)).join("],["), "]]"]);
            }
            Kind::List if depth > DEPTH => fail!("this list is nested more than {DEPTH} deep, or holds itself"),
            Kind::List => {
                text.push('[');
                for (index, item) in collection.items.borrow().iter().enumerate() {
                    text.extend((index > 0).then_some(','));
                    if !self.write(item, text, depth + 1)? {
                        return Ok(false);
                    }
                }
                text.push(']');
            }
        }
        Ok(true)
    }

    #[inline]
    pub(super) fn check_length(&mut self, length: usize) -> Fallible {
        if length > limits::SEQUENCE_LENGTH {
            return Err(self.stop(format!("a string or a list may have {} items at most", limits::SEQUENCE_LENGTH)));
        }
        Ok(())
    }

    pub(super) fn new_text(&mut self, text: String) -> Fallible<Value> {
        self.check_length(text.len())?;
        self.spend(1 + text.len() / 16).map(|()| Value::text(text))
    }

    pub(super) fn unary(&mut self, operator: Unary) -> Fallible {
        let result: Value = match (operator, self.pop()) {
            (Unary::Not, Value::Truth(truth)) => Value::Truth(!truth),
            (Unary::Not, Value::Waiting { .. }) => WAITING,
            (Unary::Not, other) => return Err(other.instead_of("a boolean")),
            (_, operand) => {
                let number: Number = self.number(&operand)?;
                number.known().and_then(|number| operator.of_number(number)).map_or(number.into(), Value::Number)
            }
        };
        self.stack.push(result);
        Ok(())
    }

    pub(super) fn binary(&mut self, operator: Binary) -> Fallible {
        let (right, left): (Value, Value) = (self.pop(), self.pop());
        let result: Value = self.combine(operator, &left, &right)?;
        self.stack.push(result);
        Ok(())
    }

    pub(super) fn combine(&mut self, operator: Binary, left: &Value, right: &Value) -> Fallible<Value> {
        Ok(match (operator, left, right) {
            (Binary::Equal | Binary::Unequal, ..) => self
                .are_equal(left, right)?
                .map_or(WAITING, |is_equal| Value::Truth(is_equal == (operator == Binary::Equal))),
            (_, &Value::Waiting { is_zero_page }, _) => {
                self.draft.waits = true;
                Value::Waiting { is_zero_page }
            }
            (Binary::Both | Binary::Either, Value::Truth(_), Value::Truth(_) | Value::Waiting { .. }) => right.clone(),
            (Binary::Both | Binary::Either, Value::Truth(_), other) | (Binary::Both | Binary::Either, other, _) => {
                return Err(other.instead_of("a boolean"));
            }
            (Binary::Add, Value::Text(start), _) => match self.text(right)? {
                Some(end) => self.new_text([start.as_str(), &end].concat())?,
                None => WAITING,
            },
            (_, Value::Vector(vector), _) => self.with_vector(operator, **vector, right)?,
            (Binary::Multiply, Value::Collection(matrix), _) if matches!(matrix.kind, Kind::Matrix) => {
                self.with_matrix(matrix, right)?
            }
            _ => match (self.number(left)?, self.number(right)?) {
                (Number::Known(left), Number::Known(right)) => operator.of_numbers(left, right).unwrap_or(Value::Null),
                (waiting @ Number::Waiting { .. }, _) => waiting.into(),
                _ => WAITING,
            },
        })
    }

    /// `None` if either waits.
    pub(super) fn are_equal(&mut self, left: &Value, right: &Value) -> Fallible<Option<bool>> {
        let is_waiting = |value: &Value| matches!(self.as_number(value), Some(Number::Waiting { .. }));
        Ok(Some(match (left, right) {
            (Value::Null, Value::Null) => true,
            (Value::Label(_) | Value::Stale, Value::Null) | (Value::Null, Value::Label(_) | Value::Stale) => false,
            _ if is_waiting(left) || is_waiting(right) => {
                self.draft.waits = true;
                return Ok(None);
            }
            (Value::Stale, _) | (_, Value::Stale) => return Err(stale()),
            (Value::Truth(left), Value::Truth(right)) => left == right,
            (Value::Text(_), _) | (Value::Number(_) | Value::Character(..) | Value::Label(_), Value::Text(_)) => {
                self.text(left)? == self.text(right)?
            }
            (Value::Vector(left), Value::Vector(right)) => left == right,
            (Value::Collection(left), Value::Collection(right)) => Rc::ptr_eq(left, right),
            (Value::Argument(left, one), Value::Argument(right, other)) => left == right && one == other,
            _ => self.as_number(left).is_some_and(|left| Some(left) == self.as_number(right)),
        }))
    }

    fn with_vector(&mut self, operator: Binary, left: Vector, right: &Value) -> Fallible<Value> {
        let vector = |axis: &dyn Fn(usize) -> f64| Value::Vector(Rc::new(std::array::from_fn(axis)));
        Ok(match (operator, right) {
            (_, Value::Waiting { .. }) => WAITING,
            (Binary::Add, Value::Vector(right)) => vector(&|axis| left[axis] + right[axis]),
            (Binary::Subtract, Value::Vector(right)) => vector(&|axis| left[axis] - right[axis]),
            (Binary::Multiply, Value::Vector(right)) => Value::Number(geometry::dot(left, **right)),
            (Binary::Add | Binary::Subtract, _) => return Err(right.instead_of("a vector")),
            (Binary::Multiply, _) => {
                self.number(right)?.known().map_or(WAITING, |factor| vector(&|axis| left[axis] * factor))
            }
            (Binary::Divide, _) => {
                self.number(right)?.known().map_or(WAITING, |factor| vector(&|axis| left[axis] / factor))
            }
            _ => fail!("a vector has only `+`, `-`, `*` and `/`"),
        })
    }

    fn with_matrix(&mut self, left: &Collection, right: &Value) -> Fallible<Value> {
        self.spend(8)?;
        Ok(match (geometry::matrix_of(left), right) {
            (None, _) | (_, Value::Waiting { .. }) => WAITING,
            (Some(left), Value::Vector(right)) => Value::Vector(Rc::new(geometry::transform(&left, **right))),
            (Some(left), Value::Collection(right)) if matches!(right.kind, Kind::Matrix) => geometry::matrix_of(right)
                .map_or(WAITING, |right| geometry::matrix_value(geometry::product(&left, &right))),
            _ => return Err(right.instead_of("a vector or a matrix")),
        })
    }
}
