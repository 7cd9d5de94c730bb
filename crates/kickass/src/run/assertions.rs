//! `.assert` and `.asserterror`. Their verdicts are given when all passes are over.

use rasterline_asm::Fallible;
use rasterline_source::Diagnostic;

use super::outcome::Assertion;
use super::{AssertionId, Effect, Frame, Machine};
use crate::program::{CodeIndex, Op};
use crate::segments::{Segment, SegmentId};
use crate::values::Value;

/// An assertion that is running, with what to go back to if it catches an error.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub(super) assertion: AssertionId,
    pub(super) catches: bool,
    /// It is about statements, and not a part of one.
    is_of_code: bool,
    end: CodeIndex,
    stack: usize,
    locals: usize,
    returns: usize,
    callers: usize,
    instances: usize,
    frame: Frame,
    segment: SegmentId,
}

impl Machine<'_, '_> {
    pub(super) fn compare(&mut self) -> Fallible {
        let (expected, found): (Value, Value) = (self.pop(), self.pop());
        let texts = (self.pop_text()?, self.text(&found)?, self.text(&expected)?);
        let ((Some(name), Some(found), Some(expected)), Some(is_met)) = (texts, self.are_equal(&found, &expected)?)
        else {
            return Ok(());
        };
        let [name, found, expected] = [name, found, expected].map(|text| text.to_string());
        self.spend((name.len() + found.len() + expected.len()) / 4)?;
        self.add_effect(Effect::Comparison { name, found, expected, is_met, site: self.site() })
    }

    pub(super) fn attempt(&mut self, expects_error: bool, end: CodeIndex) -> Fallible {
        let name: String = self.pop_text()?.unwrap_or_default().to_string();
        let assertion = AssertionId::new(self.made.assertions.len());
        self.spend(name.len() / 4)?;
        self.made.assertions.push(Assertion { name, error: None, code: Vec::new(), site: self.site() });
        self.add_effect(Effect::Assertion(assertion))?;
        self.guards.push(Guard {
            assertion,
            catches: expects_error,
            is_of_code: self.program.code[self.next as usize] == Op::Settle,
            end,
            stack: self.stack.len(),
            locals: self.locals,
            returns: self.returns.len(),
            callers: self.callers.len(),
            instances: self.instances.len(),
            frame: self.frame,
            segment: self.segment,
        });
        Ok(())
    }

    pub(super) fn capture(&mut self) -> Fallible {
        let segment: SegmentId = self.add_segment(Segment { is_scratch: true, ..Segment::default() }, None)?;
        if let Some(guard) = self.guards.last() {
            self.made.assertions[guard.assertion.index()].code.push(segment);
        }
        self.use_segment(segment);
        Ok(())
    }

    pub(super) fn conclude(&mut self) {
        if let Some(guard) = self.guards.pop().filter(|guard| guard.is_of_code) {
            self.use_segment(guard.segment);
        }
    }

    /// Hands an error to the `.asserterror` that is running, if one is.
    pub(super) fn catch(&mut self, error: &Diagnostic) -> bool {
        let Some(place) = self.guards.iter().rposition(|guard| guard.catches) else { return false };
        let guard: Guard = self.guards[place];
        self.guards.truncate(place + 1);
        self.made.assertions[guard.assertion.index()].error = Some(error.message.clone());
        self.stack.truncate(guard.stack);
        self.returns.truncate(guard.returns);
        self.callers.truncate(guard.callers);
        self.instances.truncate(guard.instances);
        (self.next, self.locals, self.frame, self.owner) = (guard.end, guard.locals, guard.frame, None);
        self.draft.is_open &= !guard.is_of_code;
        self.steps += 48;
        true
    }
}
