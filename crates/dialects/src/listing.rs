//! What the listings share that show every line of a source, with what happened at each.

use rasterline_source::SourceMap;

/// An empty text that will seldom have to grow. Room that stays untouched costs nothing.
pub(crate) fn room_for_listing(sources: &SourceMap) -> Vec<u8> {
    const COLUMNS_BEFORE_SOURCE: usize = 44;
    Vec::with_capacity(
        sources.files().map(|(_, file)| file.text().len() + COLUMNS_BEFORE_SOURCE * file.line_count()).sum(),
    )
}

/// The `events`, which are sorted by their lines, from `line` on.
pub(crate) fn from_line<L: Ord, T>(events: &[(L, T)], line: L) -> &[(L, T)] {
    &events[events.partition_point(|(other, _)| *other < line)..]
}

/// Takes those of `line` from the front.
#[inline]
pub(crate) fn take_line<'a, L: Eq, T>(events: &mut &'a [(L, T)], line: L) -> &'a [(L, T)] {
    let count: usize = events.iter().take_while(|(other, _)| *other == line).count();
    events.split_off(..count).unwrap_or_default()
}
