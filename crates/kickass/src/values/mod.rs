//! The values of the script language, and what can be done with them apart from any program.

mod collection;
mod encoding;
pub(crate) mod geometry;
pub(crate) mod java;
mod library;
mod loaded;
mod operators;

use std::rc::Rc;

use rasterline_source::{Diagnostic, id};

use crate::error;
use crate::opcodes::Shape;
pub(crate) use collection::{Collection, Keys, Kind, Layout};
pub(crate) use encoding::{Encoding, RAW_BYTES};
pub(crate) use library::{BuiltIn, Method, constant};
pub(crate) use loaded::{BinaryFile, Image, Loaded};
pub(crate) use operators::{Binary, Unary};

id! {
    /// A label in one run of its scope.
    pub(crate) LabelId
}

id! {
    /// One run of a scope that has labels.
    pub(crate) InstanceId
}

/// What can be said of a number in this pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Known(f64),
    Waiting { is_zero_page: bool },
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(f64),
    /// With its code in the encoding under which it was made.
    Character(char, u8),
    Truth(bool),
    Null,
    /// A label that has fields, or had no value when it was read. It gains its value wherever it has been stored.
    Label(LabelId),
    /// A namespace, or one round of a loop.
    Scope(InstanceId),
    /// It depends on a label that has no value yet. It absorbs every operation.
    Waiting {
        is_zero_page: bool,
    },
    Text(Rc<String>),
    Argument(Shape, Rc<Number>),
    Vector(Rc<geometry::Vector>),
    Collection(Rc<Collection>),
    Loaded(Rc<Loaded>),
    /// What a later pass finds in a variable that held a collection: its contents at that point are lost.
    Stale,
    /// What a slot holds before its declaration has run.
    Unset,
}

pub(crate) const WAITING: Value = Value::Waiting { is_zero_page: false };

impl Number {
    pub(crate) fn known(self) -> Option<f64> {
        if let Number::Known(number) = self { Some(number) } else { None }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        match number {
            Number::Known(number) => Value::Number(number),
            Number::Waiting { is_zero_page } => Value::Waiting { is_zero_page },
        }
    }
}

impl Value {
    pub(crate) fn text(text: impl Into<String>) -> Value {
        Value::Text(Rc::new(text.into()))
    }

    pub(crate) fn count(count: usize) -> Value {
        Value::Number(count as f64)
    }

    /// A number or a string as it is printed.
    pub(crate) fn plain_text(&self) -> String {
        match self {
            Value::Number(number) => java::number_text(*number),
            Value::Text(text) => text.to_string(),
            other => other.kind().to_owned(),
        }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Value::Number(_) | Value::Label(_) => "a number",
            Value::Character(..) => "a character",
            Value::Truth(_) => "a boolean",
            Value::Null | Value::Unset => "null",
            Value::Scope(_) => "a scope",
            Value::Waiting { .. } => "a value that is not known yet",
            Value::Text(_) => "a string",
            Value::Argument(..) => "a pseudocommand's argument",
            Value::Vector(_) => "a vector",
            Value::Collection(collection) => collection.kind.name(),
            Value::Loaded(loaded) => loaded.kind(),
            Value::Stale => "a list",
        }
    }

    /// The error for finding this in the place of something else.
    #[cold]
    pub(crate) fn instead_of(&self, wanted: &str) -> Box<Diagnostic> {
        let advice: &str = match self {
            Value::Stale => return stale(),
            Value::Argument(..) => "`.getValue()` gives its number",
            Value::Number(_) if wanted == "a boolean" => "compare it, as in `x != 0`",
            Value::Text(_) if wanted == "a number" => {
                "`.text` takes a string, and a sum that begins with `\"\" +` makes one"
            }
            _ => return error(format!("expected {wanted}, found {}", self.kind())),
        };
        Diagnostic::error(format!("expected {wanted}, found {}", self.kind())).help(advice).into()
    }
}

pub(crate) fn stale() -> Box<Diagnostic> {
    Diagnostic::error(
        "this waits for a later label, and by then the contents of an unlocked list, table or struct are lost",
    )
    .help("keep it in a `.const`, or lock it with `.lock()` or `.define`")
    .into()
}

/// `index` as a place among `length` things.
#[inline]
pub(crate) fn place(index: f64, length: usize) -> Result<usize, Box<Diagnostic>> {
    match usize::try_from(index as i64) {
        Ok(place) if place < length => Ok(place),
        _ => Err(out_of_range(index, length)),
    }
}

#[cold]
fn out_of_range(index: f64, length: usize) -> Box<Diagnostic> {
    error(format!("the index {} is out of range: the size is {length}", index as i64))
}
