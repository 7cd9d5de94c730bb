//! The warnings that arise in a case: the interpreter's own, and the rig's.

use rasterline_rig::{Check, Place, Warning};
use rasterline_source::{Diagnostic, Span};

use super::Interpreter;
use crate::warnings::in_test_file;

impl Interpreter<'_> {
    /// Warns about `span` in the test, unless `check` is allowed or has been raised there before. `word` begins with
    /// [`Check::warning`].
    #[cold]
    pub(super) fn warn(&mut self, check: Check, span: Span, word: impl FnOnce(&Self, Check) -> Diagnostic) {
        if !self.rig.allows(check) && !self.warned_at.contains(&(check, span)) {
            self.warned_at.push((check, span));
            let diagnostic: Diagnostic = word(self, check);
            let diagnostic: Diagnostic = if diagnostic.primary.is_some() { diagnostic } else { diagnostic.at(span) };
            self.warnings.push(in_test_file(diagnostic, self.sources));
        }
    }

    /// Takes over what the rig doubted during the statement at `span`.
    #[cold]
    pub(super) fn hear_rig(&mut self, span: Span) {
        for Warning { diagnostic, sources, site } in self.rig.take_warnings() {
            let diagnostic: Diagnostic = match sources {
                Some(_) => diagnostic.note(format!("the test was at {}", self.sources.describe(span))),
                None => diagnostic.labelled(span, "while this ran"),
            };
            self.warnings.push(Warning { diagnostic, sources, site });
        }
    }

    /// Warns if what the test reads at `span` rests on memory that only a reset has set.
    #[inline]
    pub(super) fn doubt_result(&mut self, place: Place, mask: u8, span: Span) {
        self.rig.doubt_result(place, mask);
        if self.rig.has_warnings() {
            self.hear_rig(span);
        }
    }

    /// The warnings so far. After this, the same ones can be raised again.
    pub(crate) fn take_warnings(&mut self) -> Vec<Warning> {
        self.warned_at.clear();
        self.rig.forget_warnings();
        std::mem::take(&mut self.warnings)
    }
}
