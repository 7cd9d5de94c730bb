//! Choosing which tests and cases run: `--case` and `--shard`.

use std::str::FromStr;

use rasterline_rig::Model;

use crate::syntax::{self, CasePart, Expression, ExpressionKind, Test, Unary};
use crate::value::Value;

/// Some or all of a sweep's variables with their values, and perhaps a machine: `m=3,n=$ff,ntsc`.
#[derive(Clone, Debug)]
pub struct CaseFilter {
    pub(crate) values: Vec<(String, Wanted)>,
    model: Option<Model>,
}

#[derive(Clone, Debug)]
pub(crate) enum Wanted {
    Value(Value),
    /// A value that the test writes as this name.
    Name(String),
}

impl CaseFilter {
    pub(crate) fn value_of(&self, variable: &str) -> Option<&Wanted> {
        self.values.iter().find(|(name, _)| name == variable).map(|(_, value)| value)
    }

    pub(crate) fn admits(&self, test: &Test, model: Model) -> bool {
        self.model.is_none_or(|wanted| wanted == model)
            && self.values.iter().all(|(name, _)| test.sweep.iter().any(|binding| binding.name.text == *name))
    }
}

fn literal(expression: &Expression) -> Result<Value, String> {
    match &expression.kind {
        ExpressionKind::Constant(value) => Ok(value.clone()),
        ExpressionKind::List(items) => Value::list(items.iter().map(literal).collect::<Result<Vec<Value>, String>>()?),
        ExpressionKind::Unary(Unary::Negate, operand) => match literal(operand)? {
            Value::Real(real) => Ok(Value::Real(-real)),
            other => other.integer().map(|number| Value::Integer(-number)),
        },
        _ => Err("each value must be a number, a name or a list of numbers".to_owned()),
    }
}

impl FromStr for CaseFilter {
    type Err = String;

    fn from_str(text: &str) -> Result<CaseFilter, String> {
        let mut filter = CaseFilter { values: Vec::new(), model: None };
        for part in syntax::parse_case(text)? {
            match part {
                CasePart::Machine(_) if filter.model.is_some() => return Err("a case has one machine".to_owned()),
                CasePart::Machine(model) => filter.model = Some(model),
                CasePart::Binding(name, _) if filter.value_of(&name).is_some() => {
                    return Err(format!("`{name}` is given twice"));
                }
                CasePart::Binding(name, Expression { kind: ExpressionKind::Name { text, .. }, .. }) => {
                    filter.values.push((name, Wanted::Name(text)));
                }
                CasePart::Binding(name, value) => filter.values.push((name, Wanted::Value(literal(&value)?))),
            }
        }
        Ok(filter)
    }
}

/// One of several equal shares of the tests, counted from 1: `2/4`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(crate) fn has(self, test_number: usize) -> bool {
        test_number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
            _ => Err("expected I/N, with I from 1 to N, as in 2/4".to_owned()),
        }
    }
}
