//! Stores the value of every fixup.

use std::borrow::Cow;

use rasterline_object::{Fixup, Section};
use rasterline_source::Diagnostic;

use crate::inputs::{Inputs, ObjectId, SectionKey};
use crate::placement::Placement;
use crate::resolve::Values;

/// The final bytes of each section. Those without fixups are not copied.
pub(crate) struct Contents<'a>(Vec<Cow<'a, [u8]>>);

impl Contents<'_> {
    pub(crate) fn of(&self, key: SectionKey) -> &[u8] {
        &self.0[key.index()]
    }
}

pub(crate) fn patch<'a>(
    inputs: &Inputs<'a>,
    placement: &Placement,
    values: &mut Values<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Contents<'a> {
    let patched = inputs.sections().map(|(key, section)| {
        let mut bytes = Cow::<'a, [u8]>::Borrowed(&section.bytes);
        if placement.spot(key).is_some() {
            for fixup in &section.fixups {
                store(inputs.owner(key), section, fixup, bytes.to_mut(), values, diagnostics);
            }
        }
        bytes
    });
    Contents(patched.collect())
}

fn store(
    object: ObjectId,
    section: &Section,
    fixup: &Fixup,
    bytes: &mut [u8],
    values: &mut Values<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Some(value) = values.evaluate(object, &fixup.value, fixup.site, diagnostics) else { return };
    let mut error: Diagnostic = match bytes.get_mut(fixup.offset as usize..) {
        Some(room) if room.len() >= fixup.field.size.into() => match fixup.field.store(value, room) {
            Ok(()) => return,
            Err(error) => *error,
        },
        _ => Diagnostic::error("a value is to be stored where the section has no bytes"),
    };
    values.explain_imports(object, &fixup.value, &mut error);
    if fixup.site.is_none() {
        error.notes.push(format!("at offset ${:x} of section `{}`", fixup.offset, section.name));
    }
    diagnostics.push(values.locate(error, object, fixup.site));
}
