//! The cases of a sweep, numbered so that any of them can be found without listing the others.

use std::sync::Arc;

use rasterline_rig::grouped;
use rasterline_source::{Diagnostic, Span};

use super::{Activation, Interpreter, OrFailure, Tally, error};
use crate::selection::{CaseFilter, Wanted};
use crate::syntax::{Binding, Range, Test};
use crate::value::{List, Value};

const MAX_CASES: u64 = 1 << 28;
const MAX_GROUPS: usize = 1 << 20;

/// The values that one variable takes.
#[derive(Clone, Debug)]
pub(super) enum Domain {
    Numbers { first: i64, count: u64 },
    Items(Arc<List>),
    Only(Value),
}

impl Domain {
    const EMPTY: Domain = Domain::Numbers { first: 0, count: 0 };

    pub(super) fn len(&self) -> u64 {
        match self {
            Domain::Numbers { count, .. } => *count,
            Domain::Items(list) => list.items().len() as u64,
            Domain::Only(_) => 1,
        }
    }

    pub(super) fn get(&self, index: u64) -> Value {
        match self {
            Domain::Numbers { first, .. } => Value::Integer(first.wrapping_add_unsigned(index)),
            Domain::Items(list) => list.items()[index as usize].clone(),
            Domain::Only(value) => value.clone(),
        }
    }

    fn narrowed_to(self, wanted: &Value) -> Domain {
        let has_it: bool = match (&self, wanted) {
            (Domain::Numbers { first, count }, Value::Integer(number)) => {
                number >= first && number.abs_diff(*first) < *count
            }
            (Domain::Items(list), _) => {
                // An item is kept rather than what was asked for, since it may know its bank.
                let is_it = |item: &&Value| item.kind() == wanted.kind() && item.equals(wanted) == Ok(true);
                return list.items().iter().find(is_it).cloned().map_or(Domain::EMPTY, Domain::Only);
            }
            _ => false,
        };
        if has_it { Domain::Only(wanted.clone()) } else { Domain::EMPTY }
    }
}

/// Cases that are every combination of their domains, the last variable changing fastest.
#[derive(Debug)]
struct Group {
    first_case: u64,
    domains: Vec<Domain>,
}

/// One group, unless a later variable's values depend on an earlier one: then one for each value of that.
#[derive(Debug, Default)]
pub(crate) struct Sweep {
    groups: Vec<Group>,
    count: u64,
}

impl Sweep {
    pub(crate) fn len(&self) -> u64 {
        self.count
    }

    /// Appends the values of the variables in case `index`.
    pub(crate) fn push_case(&self, index: u64, values: &mut Vec<Value>) {
        let group: &Group = &self.groups[self.groups.partition_point(|group| group.first_case <= index) - 1];
        let mut rest: u64 = index - group.first_case;
        let start: usize = values.len();
        for domain in group.domains.iter().rev() {
            values.push(domain.get(rest % domain.len()));
            rest /= domain.len();
        }
        values[start..].reverse();
    }

    /// `m=3`, `n=4`.
    pub(crate) fn bindings(&self, test: &Test, index: u64) -> Vec<String> {
        let mut values = Vec::<Value>::new();
        self.push_case(index, &mut values);
        let text = |(binding, value): (&Binding, Value)| {
            let named = binding.named_values.iter().find(|(_, named)| *named == value);
            format!("{}={}", binding.name.text, named.map_or_else(|| value.to_string(), |(name, _)| name.clone()))
        };
        test.sweep.iter().zip(values).map(text).collect()
    }
}

impl<'file> Interpreter<'file> {
    pub(super) fn domain(&mut self, range: &'file Range) -> OrFailure<Domain> {
        let Some(end) = &range.end else {
            return match self.value(&range.start)? {
                Value::List(list) => Ok(Domain::Items(list)),
                other => Err(error(format!("expected a range or a list, found {}", other.kind()), range.span())),
            };
        };
        let first: i64 = self.integer(&range.start)?;
        let end: i64 = self.integer(end)?;
        let count = i128::from(end) - i128::from(first) + i128::from(range.inclusive);
        Ok(Domain::Numbers { first, count: count.clamp(0, u64::MAX.into()) as u64 })
    }

    /// The cases of `test` that `filter` lets through. Leaves the interpreter as it found it.
    pub(crate) fn sweep(&mut self, test: &'file Test, filter: Option<&CaseFilter>) -> OrFailure<Sweep> {
        let tally: Tally<'file> = self.tally;
        let base: usize = self.variables.len();
        self.tally.activation = Activation { body: &test.body, base };
        let mut sweep = Sweep::default();
        let outcome: OrFailure<()> = self.add_groups(test, filter, &mut sweep);
        self.tally = tally;
        self.variables.truncate(base);
        outcome?;
        if sweep.count == 0 && filter.is_none_or(|filter| filter.values.is_empty()) {
            return Err(Diagnostic::error("this sweep has no cases")
                .at(sweep_span(test))
                .help("a range counts upwards")
                .into());
        }
        Ok(sweep)
    }

    fn filtered_domain(&mut self, binding: &'file Binding, filter: Option<&CaseFilter>) -> OrFailure<Domain> {
        let domain: Domain = self.domain(&binding.values)?;
        Ok(match filter.and_then(|filter| filter.value_of(&binding.name.text)) {
            Some(Wanted::Value(wanted)) => domain.narrowed_to(wanted),
            Some(Wanted::Name(wanted)) => {
                let named = binding.named_values.iter().find(|(name, _)| name == wanted);
                named.map_or(Domain::EMPTY, |(_, value)| Domain::Only(value.clone()))
            }
            None => domain,
        })
    }

    /// The variables that are already fixed are the frame's.
    fn add_groups(&mut self, test: &'file Test, filter: Option<&CaseFilter>, sweep: &mut Sweep) -> OrFailure<()> {
        let fixed: usize = self.variables.len() - self.tally.activation.base;
        if fixed < test.leading_variables {
            let domain: Domain = self.filtered_domain(&test.sweep[fixed], filter)?;
            self.spend(usize::try_from(domain.len()).unwrap_or(usize::MAX), sweep_span(test))?;
            for index in 0..domain.len() {
                self.variables.push(domain.get(index));
                self.descend(1, test.name.span, |this| this.add_groups(test, filter, sweep))?;
                self.variables.pop();
            }
            return Ok(());
        }
        let mut domains: Vec<Domain> =
            self.variables[self.tally.activation.base..].iter().cloned().map(Domain::Only).collect();
        for binding in &test.sweep[fixed..] {
            domains.push(self.filtered_domain(binding, filter)?);
        }
        let count: u64 = domains.iter().fold(1, |count: u64, domain| count.saturating_mul(domain.len()));
        if count > 0 {
            sweep.groups.push(Group { first_case: sweep.count, domains });
            sweep.count = sweep.count.saturating_add(count);
        }
        if sweep.count > MAX_CASES {
            return Err(error(
                format!("this sweep has more than the limit of {} cases", grouped(MAX_CASES)),
                sweep_span(test),
            ));
        }
        if sweep.groups.len() > MAX_GROUPS {
            let limit: String = grouped(MAX_GROUPS as u64);
            return Err(error(
                format!("the variables that later ranges use have more than {limit} combinations"),
                sweep_span(test),
            ));
        }
        Ok(())
    }
}

fn sweep_span(test: &Test) -> Span {
    test.sweep
        .iter()
        .map(|binding| binding.name.span.to(binding.values.span()))
        .reduce(Span::to)
        .unwrap_or(test.name.span)
}
