//! The end of the first pass: working out what referred to later symbols, and patching the bytes that waited.

use rasterline_object::{AddressSize, BinaryOperator, Field, Offset, SectionId};
use rasterline_source::{Diagnostic, Site};

use super::Verdict;
use crate::emit::instruction::OperandUse;
use crate::symbols::Symbol;
use crate::{Assembler, Base, Fallible, Lookup, Reference, SymbolId, Value, Width};

/// Bytes that wait for a later symbol, or for the linker.
#[derive(Debug)]
pub(crate) struct Pending {
    pub(crate) section: SectionId,
    pub(crate) offset: Offset,
    pub(crate) field: Field,
    pub(crate) value: Value,
    pub(crate) site: Site,
    pub(crate) operand: Option<OperandUse>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    No,
    UnderWay,
    Done,
}

impl Assembler {
    /// The shortcut: if nothing unsettled touched a size or a condition, patching the first pass finishes the job.
    pub(super) fn try_to_patch_first_pass(&mut self) -> Verdict {
        let looked_ahead: bool = self.progress.lacked_something;
        if looked_ahead {
            self.resolve_symbols();
        }
        // An error may rest on a value that was not known yet.
        let in_doubt: bool = self.options.without_shortcut || (looked_ahead && self.has_errors());
        if in_doubt || self.progress.needs_pass {
            return Verdict::Again;
        }
        self.patch();
        if self.progress.needs_pass { Verdict::Again } else { Verdict::Done }
    }

    /// The symbol that a forward reference has turned out to mean.
    #[inline]
    fn target(&self, id: SymbolId) -> Option<SymbolId> {
        let symbol: &Symbol = self.symbols.get(id);
        let found: SymbolId = match symbol.lookup {
            _ if symbol.defined_in != 0 => id,
            Lookup::Lexical => self.symbols.find(Reference::lexical(symbol.key.name), symbol.key.scope)?,
            _ => return None,
        };
        self.patches_from(self.symbols.get(found).binding).then_some(found)
    }

    /// Gives every symbol that waited for a later one its value, or leaves it unknown.
    pub(super) fn resolve_symbols(&mut self) {
        let mut visits: Vec<Visit> = vec![Visit::No; self.symbols.all.len()];
        // Chains of definitions can be far longer than the call stack allows.
        let mut stack = Vec::<SymbolId>::new();
        for index in 0..self.symbols.all.len() {
            let symbol: &Symbol = &self.symbols.all[index];
            if symbol.read_early_in == self.pass() && self.target(SymbolId::new(index)).is_none() {
                let (reference, scope, site) =
                    (Reference { name: symbol.key.name, lookup: symbol.lookup }, symbol.key.scope, symbol.site);
                match site {
                    Some(site) if self.patching_is_final() => self.report_undefined(reference, scope, site),
                    _ => self.progress.needs_pass = true,
                }
            }
            stack.extend(self.symbols.all[index].value.looks_ahead().then_some(SymbolId::new(index)));
            while let Some(&id) = stack.last() {
                visits[id.index()] = Visit::UnderWay;
                let value: Value = self.symbols.get(id).value.clone();
                self.spend(value.cost_of_use() / 64);
                if self.progress.stopped {
                    return;
                }
                if let Some(next) = self.first_waiting(&value, &visits) {
                    stack.push(next);
                    continue;
                }
                let resolved: Value = self.resolve(&value, self.symbols.get(id).site);
                self.symbols.all[id.index()].value = self.symbol_resolved(&value, resolved);
                visits[id.index()] = Visit::Done;
                stack.pop();
            }
        }
    }

    /// A symbol that `value` needs and that has yet to be resolved itself.
    fn first_waiting(&self, value: &Value, visits: &[Visit]) -> Option<SymbolId> {
        match value {
            Value::Relative(Base::Forward(id, _), _) => self
                .target(*id)
                .filter(|target| visits[target.index()] == Visit::No && self.symbols.get(*target).value.looks_ahead()),
            Value::Deferred(deferred) => {
                deferred.operands.iter().find_map(|operand| self.first_waiting(operand, visits))
            }
            _ => None,
        }
    }

    /// `value` with what is known now. A fault is left for the next pass to report, if there can be one.
    #[inline]
    pub(crate) fn resolve(&mut self, value: &Value, site: Option<Site>) -> Value {
        // It is nearly always a label plus a small offset, which needs none of the general arithmetic.
        if let &Value::Relative(Base::Forward(id, _), offset) = value
            && let Some(&Value::Integer(address @ 0..=0xFFFF, Width::Natural)) =
                self.target(id).map(|target| &self.symbols.get(target).value)
        {
            return Value::integer(address + i64::from(offset));
        }
        let resolved: Value = self.substitute(value).unwrap_or_else(|error| {
            self.report_or_retry(error.maybe_at(site));
            Value::Unknown
        });
        self.progress.needs_pass |= matches!(resolved, Value::Unknown);
        self.spend(resolved.cost_of_use());
        resolved
    }

    fn report_or_retry(&mut self, error: Diagnostic) {
        if self.patching_is_final() {
            self.report(error);
        }
        self.progress.needs_pass = true;
    }

    fn substitute(&mut self, value: &Value) -> Fallible<Value> {
        match value {
            _ if self.progress.stopped => Ok(Value::Unknown),
            &Value::Relative(Base::Forward(id, _), offset) => match self
                .target(id)
                .map(|target| self.symbols.get(target))
            {
                None => Ok(Value::Unknown),
                Some(symbol) if symbol.value.looks_ahead() => Err(Diagnostic::error(format!(
                    "`{}` is defined in terms of itself",
                    self.names.text(symbol.key.name)
                ))
                .into()),
                // A string would be encoded as things stand at the end, not as they did at the time.
                Some(Symbol { value: Value::Text(_) | Value::List(_), .. }) => self.wait_for_next_pass(),
                Some(symbol) if offset == 0 => Ok(symbol.value.clone()),
                Some(symbol) => self.binary(BinaryOperator::Add, symbol.value.clone(), Value::integer(offset.into())),
            },
            Value::Deferred(deferred) if deferred.looks_ahead && !deferred.earlier.is_empty() => {
                deferred.links().try_fold(self.substitute(&deferred.operands[0])?, |left, (operator, right)| {
                    let right: Value = self.substitute(right)?;
                    self.binary(operator, left, right)
                })
            }
            Value::Deferred(deferred) if deferred.looks_ahead => {
                let operands: Vec<Value> =
                    deferred.operands.iter().map(|operand| self.substitute(operand)).collect::<Fallible<_>>()?;
                self.apply(deferred.operation, &operands)
            }
            _ => Ok(value.clone()),
        }
    }

    /// Stores what waited for a later symbol, and keeps what still waits for the linker. Asks for another pass if a
    /// value would have changed an instruction's size.
    pub(super) fn patch(&mut self) {
        let mut pending: Vec<Pending> = std::mem::take(&mut self.output.pending);
        pending.retain_mut(|entry| {
            if !entry.value.looks_ahead() {
                return true;
            }
            let is_defined_late: bool = self.is_defined_late(&entry.value);
            entry.value = self.resolve(&entry.value, Some(entry.site));
            if let Some(operand) = entry.operand {
                self.operand_resolved(operand, &entry.value);
                self.wrap_operand(&mut entry.value, entry.field.size);
                self.check_operand(operand, &entry.value, entry.site);
                if operand.had_choice && operand.guess == AddressSize::Absolute && is_defined_late {
                    self.lint_forward_absolute(&entry.value, entry.site);
                }
            }
            if entry.value.is_settled()
                && let Err(error) = self.store(entry)
            {
                self.report_or_retry(error.at(entry.site));
            }
            matches!(entry.value, Value::Relative(..) | Value::Deferred(_))
        });
        self.output.pending = pending;
        self.recheck_assertions();
    }

    #[inline]
    fn store(&mut self, entry: &Pending) -> Fallible {
        let value: i64 = match entry.value {
            Value::Integer(value, _) => value,
            Value::Text(_) => return Err(Diagnostic::error("a string must be defined before it is used").into()),
            _ => self.to_integer(&entry.value)?,
        };
        entry.field.store(value, &mut self.output.sections[entry.section.index()].bytes[entry.offset as usize..])
    }
}
