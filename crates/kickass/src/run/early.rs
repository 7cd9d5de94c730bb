//! What follows from reading a value before it is known.
//!
//! KickAssembler runs some statements again because of what they have read, whatever they have come to: a function may
//! ignore its argument. An `.eval` runs again for no other reason. Programs may rely on the bytes that this gives.

use rasterline_asm::Fallible;
use rasterline_source::{Diagnostic, Severity};

use super::Machine;
use crate::program::{Directive, Op, Slot};
use crate::values::{Binary, Value, WAITING};

impl Machine<'_, '_> {
    /// Pushes what a name, a field or a method has given.
    #[inline]
    pub(super) fn push_read(&mut self, value: Value) {
        if self.is_waiting(&value) {
            self.note_early_read();
        }
        self.stack.push(value);
    }

    fn note_early_read(&mut self) {
        self.draft.early_reads = self.draft.early_reads.saturating_add(1);
    }

    /// Looks at a value that a variable is given. If that waits, so does even an `.eval`.
    #[inline]
    pub(super) fn note_assigned(&mut self, value: &Value) -> Fallible {
        let waited: bool = std::mem::take(&mut self.draft.waits);
        self.note_waiting(value)?;
        if self.draft.waits {
            self.note_early_read();
        }
        self.draft.waits |= waited;
        Ok(())
    }

    /// Ends an `.eval`. So a list keeps a `*` that was not known when it was added.
    pub(super) fn discard(&mut self) {
        let is_settled: bool = match self.pop() {
            Value::Collection(collection) => !collection.is_spoiled.get(),
            _ => self.draft.has_dropped_update,
        };
        self.draft.waits &= !is_settled;
    }

    /// Decides, at its last step, whether a statement waits because of what it has read. A fill, a text, a `.label`
    /// and a condition keep what they have first come to.
    pub(super) fn judge_reads(&mut self) {
        if self.draft.early_reads > 0
            && let [last, Op::End, ..] = self.program.code[self.next as usize - 2..]
        {
            self.statement.is_dispensable = matches!(last, Op::Initialise { .. } | Op::Argument(_) | Op::Discard);
            self.draft.waits |= self.statement.is_dispensable
                || matches!(last, Op::Datum(_) | Op::Instruction { .. } | Op::Do(Directive::Print | Directive::Assert));
        }
        if self.draft.has_dropped_update && !self.draft.waits {
            self.warn_of_update("a `+=` or `++` here has no effect");
        }
    }

    /// Withholds an address until all that it was worked out from is known.
    pub(super) fn doubt_address(&mut self) {
        if let (Some(address), true) = (self.stack.last_mut(), self.draft.has_dropped_update) {
            *address = WAITING;
        }
    }

    /// The arithmetic of `+=` or `++`. If either side is not known yet, the variable stays as it is, and only the right
    /// side counts as read.
    pub(super) fn update(&mut self, operator: Binary) -> Fallible {
        let (right, left, waited): (Value, Value, bool) = (self.pop(), self.pop(), self.draft.waits);
        let result: Value = self.combine(operator, &left, &right)?;
        let assignment: Op = self.program.code[self.next as usize];
        if matches!(result, Value::Waiting { .. })
            && !matches!(left, Value::Text(_))
            && matches!(assignment, Op::Assign(_) | Op::SetField(_))
        {
            if self.is_waiting(&left) {
                self.draft.early_reads = self.draft.early_reads.saturating_sub(1);
            } else if self.draft.early_reads > 0 && !matches!(assignment, Op::Assign(Slot::Function(_))) {
                self.warn_of_update("this has no effect in the first pass");
            }
            if matches!(assignment, Op::SetField(_)) {
                self.pop();
            }
            (self.draft.waits, self.draft.has_dropped_update) = (waited, true);
            self.next += 1;
        } else if let (Op::Assign(Slot::Global(slot)), Value::Label(label)) = (assignment, left)
            && let Some(kept) = self.made.globals.get_mut(slot as usize)
            && matches!(*kept, Value::Label(other) if other == label)
        {
            // The first pass left it as another name for the label, which the symbol file would list.
            *kept = result.clone();
        }
        self.stack.push(result);
        Ok(())
    }

    fn warn_of_update(&mut self, what: &str) {
        if !self.world.reports.has_errors() {
            let message: String = format!("{what}, as in KickAssembler, since it depends on a later label");
            self.warn(Diagnostic::new(Severity::Warning, message).help("write it out, as in `x = x + 1`"));
        }
    }
}
