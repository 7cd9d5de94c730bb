//! When to warn of a block that never ran: after the test that holds it, or else after the whole file.

use rasterline_rig::Warning;
use rasterline_source::{Diagnostic, SourceMap, Span};

use super::batch::{Findings, Plan};
use crate::syntax::File;
use crate::warnings::in_test_file;

/// The warnings that are due now that `plan` has run. `own` is what it found, and `total` what its file has, itself
/// included. Where some case did not run to its end, there is no telling what that would have reached.
pub(super) fn warnings(plan: &Plan<'_>, own: &mut Findings, total: &mut Findings) -> Vec<Warning> {
    let (tree, sources): (&File, &SourceMap) = (&plan.file.parsed.tree, &plan.file.parsed.sources);
    total.tests += 1;
    if own.is_cut_short || plan.options.case.is_some() {
        return Vec::new();
    }
    let mut found: Vec<Diagnostic> = own.fates.take_warnings(|span| plan.test.holds(span));
    total.fates.merge(std::mem::take(&mut own.fates));
    // A stub in an included file may be there for the sake of other files.
    let is_complete: bool = !total.is_cut_short && total.tests == tree.tests.len() * tree.models.len();
    let is_files_own = |span: Span| sources.files().next().is_some_and(|(first, _)| sources.file_of(span) == first);
    if is_complete || total.tests == 1 {
        found.extend(total.fates.take_warnings(|span| is_complete && is_files_own(span)));
    }
    found.into_iter().map(|warning| in_test_file(warning, sources)).collect()
}
