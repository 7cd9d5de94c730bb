//! The values of the test language.

use std::fmt;
use std::sync::Arc;

use rasterline_rig::{Entry, TenantId};
use rasterline_sim::DrawnSprite;

/// The most numbers that a list holds, counting those of the lists inside it.
pub(crate) const MAX_LIST_WEIGHT: usize = 1 << 20;
const MAX_LIST_DEPTH: usize = 16;
const ITEMS_SHOWN: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Integer(i64),
    /// A number that came from a label, where other code may be at the same address. Only going there tells it from
    /// any other number.
    Label(i64, TenantId),
    Real(f64),
    List(Arc<List>),
    /// What `calls(…)` gives.
    Calls(Arc<Vec<Entry>>),
    /// What `sprite[…]` gives.
    Sprite(u8),
    /// An item of `drawn`.
    Drawn(Arc<DrawnSprite>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List {
    items: Vec<Value>,
    weight: usize,
    depth: usize,
}

impl List {
    pub(crate) fn items(&self) -> &[Value] {
        &self.items
    }

    pub(crate) fn replace(&mut self, index: usize, item: Value) -> Result<(), String> {
        self.weight = self.weight + item.weight() - self.items[index].weight();
        self.depth = self.depth.max(item.depth() + 1);
        self.items[index] = item;
        self.check_size()
    }

    fn check_size(&self) -> Result<(), String> {
        if self.weight > MAX_LIST_WEIGHT {
            return Err(format!("this list would hold more than the limit of {MAX_LIST_WEIGHT} values"));
        }
        if self.depth > MAX_LIST_DEPTH {
            return Err(format!("lists are nested more than {MAX_LIST_DEPTH} deep"));
        }
        Ok(())
    }
}

impl Value {
    pub(crate) fn list(items: Vec<Value>) -> Result<Value, String> {
        let weight: usize = items.iter().map(Value::weight).sum();
        let depth: usize = items.iter().map(Value::depth).max().unwrap_or(0) + 1;
        let list = List { items, weight, depth };
        list.check_size()?;
        Ok(Value::List(Arc::new(list)))
    }

    pub(crate) fn label(number: i64, tenant: Option<TenantId>) -> Value {
        tenant.map_or(Value::Integer(number), |tenant| Value::Label(number, tenant))
    }

    /// Whose code it means, as an address.
    pub(crate) fn tenant(&self) -> Option<TenantId> {
        if let Value::Label(_, tenant) = self { Some(*tenant) } else { None }
    }

    pub(crate) fn bytes(bytes: impl IntoIterator<Item = u8>) -> Value {
        let items: Vec<Value> = bytes.into_iter().map(|byte| Value::Integer(byte.into())).collect();
        Value::List(Arc::new(List { weight: items.len(), depth: 1, items }))
    }

    /// How much work it is to copy or compare.
    pub(crate) fn weight(&self) -> usize {
        match self {
            Value::List(list) => list.weight.max(1),
            _ => 1,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Value::List(list) => list.depth,
            _ => 0,
        }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Value::Integer(_) | Value::Label(..) => "a number",
            Value::Real(_) => "a real number",
            Value::List(_) => "a list",
            Value::Calls(_) => "a record of calls",
            Value::Sprite(_) | Value::Drawn(_) => "a sprite",
        }
    }

    pub(crate) fn integer(&self) -> Result<i64, String> {
        match self {
            Value::Integer(number) | Value::Label(number, _) => Ok(*number),
            Value::Real(real) => Err(format!("{real:?} is a real number, and a whole one is needed: use `round(…)`")),
            other => Err(format!("expected a number, found {}", other.kind())),
        }
    }

    pub(crate) fn real(&self) -> Result<f64, String> {
        match self {
            Value::Real(real) => Ok(*real),
            other => other.integer().map(|number| number as f64),
        }
    }

    pub(crate) fn items(&self) -> Result<&[Value], String> {
        match self {
            Value::List(list) => Ok(list.items()),
            Value::Calls(_) => Err("expected a list, found a record of calls: add `.a`, `.x` or `.y`".to_owned()),
            other => Err(format!("expected a list, found {}", other.kind())),
        }
    }

    /// Values of different kinds are an error rather than unequal, so that `!=` cannot pass by a slip.
    pub(crate) fn equals(&self, other: &Value) -> Result<bool, String> {
        match (self, other) {
            (Value::Integer(left), Value::Integer(right)) => Ok(left == right),
            (&Value::Label(number, _), other) | (other, &Value::Label(number, _)) => {
                Value::Integer(number).equals(other)
            }
            (Value::Integer(_) | Value::Real(_), Value::Integer(_) | Value::Real(_)) => {
                Ok(self.real()? == other.real()?)
            }
            (Value::List(left), Value::List(right)) => {
                let mut pairs = left.items.iter().zip(&right.items);
                pairs.try_fold(left.items.len() == right.items.len(), |all, (left, right)| {
                    Ok(left.equals(right)? && all)
                })
            }
            (Value::List(_), Value::Integer(number)) | (Value::Integer(number), Value::List(_)) => {
                Err(format!("cannot compare a list with a number; a list of one is written `({number},)`"))
            }
            (Value::Drawn(left), Value::Drawn(right)) => Ok(left == right),
            (Value::Calls(_), _) | (_, Value::Calls(_)) => {
                Err("cannot compare a record of calls: use `len(…)`, `.a`, `.x` or `.y`".to_owned())
            }
            _ => Err(format!("cannot compare {} with {}", self.kind(), other.kind())),
        }
    }

    /// For a failure report: in hexadecimal too, and with long lists cut short.
    pub(crate) fn describe(&self) -> String {
        match self {
            Value::Label(number, _) => Value::Integer(*number).describe(),
            Value::Integer(number @ 10..=0xFF) => format!("{number} (${number:02x})"),
            Value::Integer(number @ 0x100..) => format!("{number} (${number:04x})"),
            other => other.abridged(),
        }
    }

    pub(crate) fn abridged(&self) -> String {
        match self {
            Value::List(list) if list.weight > ITEMS_SHOWN => {
                let shown: usize = if list.depth == 1 { ITEMS_SHOWN } else { 0 };
                let start: String = list.items.iter().take(shown).map(|item| format!("{item}, ")).collect();
                format!("({start}… {} in all)", list.items.len())
            }
            other => other.to_string(),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Integer(truth.into())
    }
}

/// As a test would write it.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(number) | Value::Label(number, _) => write!(formatter, "{number}"),
            Value::Real(real) => write!(formatter, "{real:?}"),
            Value::List(list) => {
                let items: Vec<String> = list.items.iter().map(Value::to_string).collect();
                write!(formatter, "({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
            }
            Value::Calls(entries) => write!(formatter, "{}", rasterline_rig::counted(entries.len() as u64, "call")),
            Value::Sprite(number) => write!(formatter, "sprite[{number}]"),
            Value::Drawn(sprite) => write!(formatter, "sprite {} at {}/{}", sprite.number, sprite.state.x, sprite.line),
        }
    }
}
