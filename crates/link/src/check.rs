//! Conditions that only final addresses can settle.

use rasterline_source::{Diagnostic, Lint, Severity};

use crate::inputs::Inputs;
use crate::placement::Placement;
use crate::region::{PAGE_SIZE, Region, bytes};
use crate::resolve::Values;

pub(crate) fn check(
    inputs: &Inputs<'_>,
    placement: &Placement,
    values: &mut Values<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for (key, section) in inputs.sections() {
        let Some(spot) = placement.spot(key) else { continue };
        for (offsets, site) in &section.same_page {
            let block = Region::sized(spot.run.saturating_add(offsets.start), offsets.len() as u32);
            if let Some(error) = page_crossing(block) {
                diagnostics.push(values.locate(error, inputs.owner(key), site.or(section.site)));
            }
        }
    }
    for (id, object) in inputs.objects() {
        for assertion in &object.assertions {
            if values.evaluate(id, &assertion.condition, assertion.site, diagnostics) != Some(0) {
                continue;
            }
            let mut failure: Diagnostic = match assertion.severity {
                Severity::Warning => Diagnostic::warning(Lint::User, &assertion.message),
                severity => Diagnostic::new(severity, &assertion.message),
            };
            values.explain_imports(id, &assertion.condition, &mut failure);
            diagnostics.push(values.locate(failure, id, assertion.site));
        }
    }
}

/// The error for a block that must stay in one page, if it does not.
pub(crate) fn page_crossing(block: Region) -> Option<Diagnostic> {
    let excess: u32 = (block.start % PAGE_SIZE).saturating_add(block.size()).saturating_sub(PAGE_SIZE);
    (excess > 0).then(|| {
        Diagnostic::error(format!("a same-page block crosses into the next page by {}", bytes(excess)))
            .note(format!("it is at {block}"))
    })
}
