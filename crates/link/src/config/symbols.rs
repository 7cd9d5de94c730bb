//! The values of names while segments are being placed. A configuration may use what is placed above it.

use std::ops::RangeInclusive;

use rasterline_object::{Expression, Symbol};
use rasterline_source::{Diagnostic, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::{Formula, Step};
use super::{Config, ConfigOptions};
use crate::inputs::{Inputs, ObjectId};
use crate::placement::Spot;

/// Symbols and operators inside one another.
const DEEPEST_DEFINITION: u16 = 400;
/// `%S` when nothing sets it.
const USUAL_START: i64 = 0x200;

/// Why something has no value, to follow "this has no value: ".
type Cause = String;

pub(super) struct Symbols<'a> {
    inputs: &'a Inputs<'a>,
    pub(super) spots: Vec<Option<Spot>>,
    pub(super) exports: FxHashMap<&'a str, (ObjectId, &'a Symbol)>,
    formulas: FxHashMap<&'a str, &'a Formula>,
    /// What the linker has defined, in order.
    pub(super) defined: Vec<(String, i64)>,
    known: FxHashMap<String, i64>,
    /// Those whose definitions are being worked out.
    open: FxHashSet<String>,
    start_address: Result<i64, Option<&'a Formula>>,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(config: &'a Config, inputs: &'a Inputs<'a>, options: &ConfigOptions) -> Symbols<'a> {
        let all = inputs.objects().flat_map(|(id, object)| object.symbols.iter().map(move |symbol| (id, symbol)));
        let mut symbols = Symbols {
            inputs,
            spots: vec![None; inputs.section_count()],
            exports: all.filter(|(_, symbol)| symbol.exported).map(|export| (export.1.name.as_str(), export)).collect(),
            formulas: config
                .symbols
                .iter()
                .filter_map(|rule| Some((rule.name.as_str(), rule.value.as_ref()?)))
                .collect(),
            defined: Vec::new(),
            known: FxHashMap::default(),
            open: FxHashSet::default(),
            start_address: options.start_address.map(i64::from).ok_or(config.start_address.as_ref()),
        };
        options.definitions.iter().for_each(|(name, value)| symbols.define(name.clone(), *value));
        symbols
    }

    /// An object's export of the name wins, and so does an earlier definition.
    pub(super) fn define(&mut self, name: String, value: i64) {
        if !self.exports.contains_key(name.as_str()) && !self.defined_before(&name) {
            self.known.insert(name.clone(), value);
            self.defined.push((name, value));
        }
    }

    fn defined_before(&self, name: &str) -> bool {
        self.known.contains_key(name)
    }

    pub(super) fn exists(&self, name: &str) -> bool {
        self.defined_before(name) || self.exports.contains_key(name) || self.formulas.contains_key(name)
    }

    /// The value of a formula that must lie in `range`. `what` names it for the error: "a size".
    pub(super) fn within(
        &mut self,
        formula: &Formula,
        range: RangeInclusive<i64>,
        what: &str,
    ) -> Result<i64, Box<Diagnostic>> {
        let message: String = match self.formula(formula, 0) {
            Ok(value) if range.contains(&value) => return Ok(value),
            Ok(value) => format!("{what} must be {} to ${:x}, not {value}", range.start(), range.end()),
            Err(cause) => format!("this has no value: {cause}"),
        };
        Err(Diagnostic::error(message).at(formula.span).into())
    }

    pub(super) fn value_of(&mut self, object: ObjectId, expression: &Expression) -> Option<i64> {
        self.expression(object, expression, 0).ok()
    }

    fn formula(&mut self, formula: &Formula, depth: u16) -> Result<i64, Cause> {
        let mut stack = Vec::<i64>::new();
        for step in &formula.steps {
            let value: i64 = match (step, self.start_address) {
                (Step::Number(value), _) => *value,
                (Step::Symbol(name), _) => self.named(name, depth + 1)?,
                (Step::StartAddress, Ok(address)) => address,
                (Step::StartAddress, Err(None)) => USUAL_START,
                (Step::StartAddress, Err(Some(default))) => {
                    // The default may not use itself.
                    self.start_address = Ok(USUAL_START);
                    let address: i64 =
                        self.formula(default, depth + 1).inspect_err(|_| self.start_address = Err(Some(default)))?;
                    self.start_address = Ok(address);
                    address
                }
                (Step::Operator(operator), _) => {
                    let right: i64 = stack.pop().unwrap_or(0);
                    let left: i64 = stack.pop().unwrap_or(0);
                    operator.apply(left, right).map_err(|error| error.to_string())?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().unwrap_or(0))
    }

    pub(super) fn named(&mut self, name: &str, depth: u16) -> Result<i64, Cause> {
        if let Some(&value) = self.known.get(name) {
            return Ok(value);
        }
        if depth > DEEPEST_DEFINITION {
            return Err(format!("`{name}` is past the limit of {DEEPEST_DEFINITION} definitions inside one another"));
        }
        if !self.open.insert(name.to_owned()) {
            return Err(format!("`{name}` is defined in terms of itself"));
        }
        let value: Result<i64, Cause> = self.work_out(name, depth);
        self.open.remove(name);
        value
    }

    fn work_out(&mut self, name: &str, depth: u16) -> Result<i64, Cause> {
        if let Some(&(object, symbol)) = self.exports.get(name) {
            let value: i64 = self.expression(object, &symbol.value, depth)?;
            self.known.insert(name.to_owned(), value);
            return Ok(value);
        }
        let Some(&formula) = self.formulas.get(name) else {
            let near: Option<&String> = closest(name, self.defined.iter().take(1000).map(|(name, _)| name));
            let hint: String = near.map(|near| format!(", though `{near}` is")).unwrap_or_default();
            return Err(format!("`{name}` is not defined by an object or by what is placed above{hint}"));
        };
        let value: i64 = self.formula(formula, depth)?;
        self.define(name.to_owned(), value);
        Ok(value)
    }

    fn expression(&mut self, object: ObjectId, expression: &Expression, depth: u16) -> Result<i64, Cause> {
        match expression {
            Expression::Constant(value) => Ok(*value),
            Expression::Section(section, addend) => {
                let key = self.inputs.key(object, *section);
                let unplaced =
                    || format!("it needs the address of {}, which is placed later", self.inputs.describe(key));
                Ok(addend.wrapping_add(self.spots[key.index()].ok_or_else(unplaced)?.run.into()))
            }
            Expression::Import(import, addend) => {
                let name: &str = &self.inputs.object(object).imports[import.index()].name;
                Ok(addend.wrapping_add(self.named(name, depth + 1)?))
            }
            Expression::Unary(operator, operand) => Ok(operator.apply(self.expression(object, operand, depth + 1)?)),
            Expression::Binary(operator, left, right) => {
                let left: i64 = self.expression(object, left, depth + 1)?;
                operator.apply(left, self.expression(object, right, depth + 1)?).map_err(|error| error.to_string())
            }
            Expression::Chain(first, links) => {
                links.iter().try_fold(self.expression(object, first, depth + 1)?, |left, (operator, right)| {
                    operator.apply(left, self.expression(object, right, depth + 1)?).map_err(|error| error.to_string())
                })
            }
        }
    }
}
