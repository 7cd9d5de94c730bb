//! Finding a name in the text that a statement or an expression covers.

use rasterline_source::{Name, Span};

use crate::Assembler;
use crate::tokens::LOCAL_MARK;

/// Which to take if the text has the name more than once.
#[derive(Clone, Copy)]
pub(super) enum Occurrence {
    /// A label or a macro's name comes before all else in its statement.
    First,
    /// A parameter follows its macro's name, and a symbol the scopes that lead to it.
    Last,
}

/// Where the user wrote `name`, which the text at `within` holds as a whole word. `None` if it does not, as with a
/// symbol that is built in or that a dialect makes for its own ends.
pub(super) fn locate(assembler: &Assembler, name: Name, within: Span, which: Occurrence) -> Option<Span> {
    let text: &[u8] = assembler.sources.bytes(within);
    let name: &[u8] = assembler.names.bytes(name);
    let runs_on = |edge: Option<&u8>, neighbour: Option<&u8>| {
        [edge, neighbour].iter().all(|byte| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))
    };
    let mut starts = (0..(text.len() + 1).saturating_sub(name.len())).filter(|&start| {
        let (before, rest): (&[u8], &[u8]) = text.split_at(start);
        rest[..name.len()].eq_ignore_ascii_case(name)
            && !runs_on(name.first(), before.last())
            && !runs_on(name.last(), rest.get(name.len()))
    });
    let offset: usize = match which {
        Occurrence::First => starts.next()?,
        Occurrence::Last => starts.next_back()?,
    };
    let start = within.start + offset as u32;
    Some(assembler.sources.source_of(Span { start, end: start + name.len() as u32 }))
}

/// A name without the number that makes it local to one call of a macro.
pub(super) fn as_written(name: &str) -> String {
    name.split(char::from(LOCAL_MARK)).next().unwrap_or_default().to_owned()
}
