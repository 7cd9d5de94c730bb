//! The schedule that runs the source once, and afterwards patches what was not known at the time.
//!
//! ```text
//! count = $80
//! .proc main
//!         lda count
//!         lda later
//! .endproc
//! later = $81
//! ```
//!
//! At the first `lda`, `main` may yet define a `count` of its own, so the operand waits although there is one further
//! out. It is presumed to be as wide as that one, and gets the short form. Nothing is known about `later`, so it gets
//! the long form. At the end each name is bound to the nearest definition, or to an import, and the bytes are patched.
//! No size changes then: `lda later` stays three bytes long, and earns a warning.

use rasterline_object::AddressSize;
use rustc_hash::FxHashSet;

use super::Verdict;
use super::events::Scheduler;
use crate::emit::instruction::OperandUse;
use crate::symbols::Symbol;
use crate::{Assembler, Base, Binding, Lookup, Operation, Reference, ScopeId, SymbolId, Value, Width};

/// A longer chain of symbols that each waited for the next is left until the end of the pass.
const LONGEST_CHAIN: u8 = 64;

#[derive(Debug, Default)]
pub(super) struct Once {
    /// Symbols that were taken to be wide when they were defined, and have since been worked out.
    presumed_wide: FxHashSet<SymbolId>,
}

impl Scheduler for Once {
    const OUTER_SYMBOLS_BIND_LATE: bool = true;

    fn pass_ended(assembler: &mut Assembler) -> Verdict {
        if assembler.progress.lacked_something {
            assembler.resolve_symbols();
        }
        assembler.patch();
        Verdict::Done
    }

    fn patching_is_final(_: &Assembler) -> bool {
        true
    }

    /// What read the variable too early still waits for its first value, so the new one goes into a new symbol.
    fn reassigned(assembler: &mut Assembler, id: SymbolId, reference: Reference) -> SymbolId {
        let symbol: &Symbol = assembler.symbols.get(id);
        if symbol.read_early_in == 0 { id } else { assembler.symbols.add(symbol.key, reference.lookup) }
    }

    /// The symbols that it waits for may have been reached by now.
    fn read_waiting(assembler: &mut Assembler, id: SymbolId) -> Value {
        assembler.catch_up(id, 0);
        match assembler.symbol_value(id) {
            // Referring to it, and not copying it, keeps a long run of such definitions flat.
            value @ Value::Deferred(_) if value.looks_ahead() => {
                Value::Relative(Base::Forward(id, value.address_size()), 0)
            }
            value => value.clone(),
        }
    }

    /// It has the size that was announced for it, or else that of the symbol of its name further out.
    fn presumed_size(assembler: &Assembler, id: SymbolId) -> AddressSize {
        let symbol: &Symbol = assembler.symbols.get(id);
        let outer = || {
            let reference = Reference { name: symbol.key.name, lookup: symbol.lookup };
            let scope: ScopeId =
                assembler.parent_scope(symbol.key.scope).filter(|_| symbol.lookup == Lookup::Lexical)?;
            let outer: SymbolId = assembler.mentioned(reference, scope)?;
            assembler.symbol_size(outer).filter(|_| !assembler.progress.once.presumed_wide.contains(&outer))
        };
        symbol.external_size.or_else(outer).unwrap_or(AddressSize::Absolute)
    }

    fn patches_from(binding: Binding) -> bool {
        binding != Binding::Parameter
    }

    /// Nearly every operand inside a scope waits, so only one that its own scope goes on to define is late.
    fn is_defined_late(assembler: &Assembler, waiting: &Value) -> bool {
        matches!(*waiting, Value::Relative(Base::Forward(id, _), _) if assembler.is_defined_short(id))
    }

    /// An instruction keeps the size that it got.
    fn operand_resolved(_: &mut Assembler, _: OperandUse, _: &Value) {}
}

impl Assembler {
    /// Works the symbol out if all that it waits for is defined, and says whether it now has its value.
    fn catch_up(&mut self, id: SymbolId, depth: u8) -> bool {
        // While it is taken out it reads as unknown, which ends a circle.
        let value: Value = std::mem::take(&mut self.symbols.all[id.index()].value);
        let is_wide: bool = value.address_size() == AddressSize::Absolute;
        let is_ready: bool = depth < LONGEST_CHAIN && self.is_ready(&value, depth);
        self.symbols.all[id.index()].value = match is_ready.then(|| self.resolve(&value, self.symbols.get(id).site)) {
            Some(Value::Integer(number, _)) if self.has_wide_part(&value) => Value::Integer(number, Width::Word),
            resolved => resolved.unwrap_or(value),
        };
        if is_wide {
            self.progress.once.presumed_wide.insert(id);
        } else {
            self.progress.once.presumed_wide.remove(&id);
        }
        is_ready
    }

    /// What had to wait gets the size of its widest part, not that of its value. A mask, a divisor or a shift count
    /// is no such part.
    fn has_wide_part(&self, value: &Value) -> bool {
        use rasterline_object::BinaryOperator::*;
        match value {
            &Value::Relative(Base::Forward(id, _), offset) => {
                !self.is_defined_short(id) || offset.unsigned_abs() > 0xFF
            }
            _ if value.address_size() == AddressSize::ZeroPage => false,
            Value::Deferred(deferred) if matches!(deferred.operation, Operation::Binary(_)) => {
                let mut verdicts = deferred.links().rev().filter_map(|(operator, right)| match operator {
                    And | Or | Xor | Divide | Remainder | ShiftLeft | ShiftRight => None,
                    Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Some(false),
                    _ => self.has_wide_part(right).then_some(true),
                });
                verdicts.next().unwrap_or_else(|| self.has_wide_part(&deferred.operands[0]))
            }
            Value::Deferred(deferred) => deferred.operands.iter().any(|operand| self.has_wide_part(operand)),
            _ => true,
        }
    }

    fn is_defined_short(&self, id: SymbolId) -> bool {
        self.has_definition(id) && self.symbol_size(id) == Some(AddressSize::ZeroPage)
    }

    fn is_ready(&mut self, value: &Value, depth: u8) -> bool {
        self.spend(1);
        match value {
            &Value::Relative(Base::Forward(id, _), _) => match &self.symbols.get(id).value {
                Value::Unknown => false,
                value => !value.looks_ahead() || self.catch_up(id, depth + 1),
            },
            Value::Deferred(deferred) => deferred.operands.iter().all(|operand| self.is_ready(operand, depth)),
            _ => true,
        }
    }
}
