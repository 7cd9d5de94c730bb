//! Where each part of generated text came from.

use std::ops::Range;

use crate::Span;

/// The two places that a token of generated text has in the text that it was made from. They differ for a macro's
/// argument, which is written in the call but takes the place of a parameter in the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// What it stands in place of. Messages and listings point here.
    pub place: Span,
    /// Where it is spelled out. An editor finds and renames it here.
    pub source: Span,
}

impl Origin {
    /// For text that has been copied from `span`.
    pub fn at(span: Span) -> Origin {
        Origin { place: span, source: span }
    }
}

/// A run of generated text that has one origin.
#[derive(Clone, Debug)]
struct Piece {
    offsets: Range<u32>,
    origin: Origin,
}

/// The origins of a generated text, in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Origins(Vec<Piece>);

impl Origins {
    pub fn with_capacity(pieces: usize) -> Origins {
        Origins(Vec::with_capacity(pieces))
    }

    /// Adds the origin of the text at `offsets`. Text that goes on as it was written joins the piece before it.
    #[inline]
    pub fn push(&mut self, offsets: Range<usize>, origin: Origin) {
        let offsets: Range<u32> = offsets.start as u32..offsets.end as u32;
        let is_copy =
            |offsets: &Range<u32>, origin: Origin| origin.place == origin.source && origin.place.len() == offsets.len();
        match self.0.last_mut() {
            Some(last)
                if origin.place.start.wrapping_sub(last.origin.place.start) == offsets.start - last.offsets.start
                    && is_copy(&offsets, origin)
                    && is_copy(&last.offsets, last.origin) =>
            {
                last.offsets.end = offsets.end;
                last.origin = Origin::at(last.origin.place.to(origin.place));
            }
            _ => self.0.push(Piece { offsets, origin }),
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|piece| piece.origin.source)
    }

    /// The bytes that this takes up.
    pub fn size(&self) -> usize {
        self.0.capacity() * size_of::<Piece>()
    }

    /// The start of what [`Origins::trace`] gives for the places, which is all that a line number needs.
    #[inline]
    pub(crate) fn place_of(&self, offset: u32) -> Option<u32> {
        let Some(piece) = self.0.get(self.0.partition_point(|piece| piece.offsets.end <= offset)) else {
            return self.0.last().map(|last| last.origin.place.end);
        };
        let is_copy: bool = piece.origin.place.len() == piece.offsets.len();
        Some(piece.origin.place.start + if is_copy { offset.saturating_sub(piece.offsets.start) } else { 0 })
    }

    /// The span from which the text at `offsets` came, by the side of each origin that `side` picks. A piece that is as
    /// long as its origin maps byte for byte, and any other maps as a whole. `None` if there are no pieces.
    pub(crate) fn trace(&self, offsets: Range<usize>, side: fn(Origin) -> Span) -> Option<Span> {
        let (start, end) = (offsets.start as u32, offsets.end as u32);
        let part = |piece: &Piece| {
            let whole: Span = side(piece.origin);
            let inside =
                |offset: u32| whole.start + offset.clamp(piece.offsets.start, piece.offsets.end) - piece.offsets.start;
            if whole.len() == piece.offsets.len() { Span { start: inside(start), end: inside(end) } } else { whole }
        };
        // The blanks between two pieces count as the start of the second.
        let rest: &[Piece] = &self.0[self.0.partition_point(|piece| piece.offsets.end <= start)..];
        let Some(first) = rest.first().map(part) else {
            return self.0.last().map(|piece| side(piece.origin)).map(|last| Span { start: last.end, ..last });
        };
        let last: Option<Span> = rest[..rest.partition_point(|piece| piece.offsets.start < end)].last().map(part);
        Some(last.map_or(first, |last| Span { end: first.end.max(last.end), ..first }))
    }
}
