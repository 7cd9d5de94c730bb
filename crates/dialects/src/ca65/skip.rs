//! Passing over a false branch, or a loop that runs no times.

use rasterline_asm::syntax::Parser;
use rasterline_asm::{Assembler, Bracket};

use super::conditions::IF;
use super::settings::{Feature, Features};
use super::state::state;
use super::{directives, expand, scan};

enum Role {
    Opens,
    Branches,
    Closes,
}

fn role(word: &[u8], bracket: &'static Bracket) -> Option<Role> {
    let is = |name: &str| name.as_bytes().eq_ignore_ascii_case(word);
    match *bracket == IF {
        true if is(".endif") => Some(Role::Closes),
        true if is(".else") || is(".elseif") => Some(Role::Branches),
        true if word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b".if")) => {
            directives::exists(word).then_some(Role::Opens)
        }
        false if is(".repeat") => Some(Role::Opens),
        false if is(".endrepeat") || is(".endrep") => Some(Role::Closes),
        _ => None,
    }
}

pub(super) fn skip_block(parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
    let Err(depth) = skip(parser, bracket, 0, false) else { return true };
    let is_in_macro: bool = parser.is_in_generated_text();
    state(parser.assembler()).skipped_depth = (is_in_macro && *bracket == IF).then_some(depth);
    state(parser.assembler()).skipped_depth.is_some()
}

/// Goes on with a false branch that a macro left open, and says whether it ends in this text.
pub(super) fn resume(parser: &mut Parser<'_>, depth: usize) -> bool {
    let still_open: Option<usize> = skip(parser, &IF, depth, true).err();
    state(parser.assembler()).skipped_depth = still_open;
    still_open.is_none()
}

/// ca65 heeds these words wherever they stand in a line. If the text ends first, the error is the depth there.
fn skip(
    parser: &mut Parser<'_>,
    bracket: &'static Bracket,
    mut depth: usize,
    mut starts_line: bool,
) -> Result<(), usize> {
    let features: Features = scan::features(parser);
    let has_inline: bool = parser.assembler().token_macros().has_inline();
    while !parser.at_end_of_file() {
        let byte: u8 = parser.skip_spaces();
        let start: usize = parser.position();
        let mut found: Option<Role> = None;
        match byte {
            b';' => parser.skip_line(),
            b'"' | b'\'' => drop(scan::quoted(parser, features)),
            b'/' if parser.peek_at(1) == b'*' && features.has(Feature::CComments) => {
                parser.advance(
                    memchr::memmem::find(&parser.rest()[2..], b"*/").map_or(parser.rest().len(), |length| length + 4),
                );
            }
            _ if byte == b'.' || scan::WORD_START.contains(byte) => {
                let mut word: &[u8] = scan::word(parser, features);
                let assembler: &Assembler = parser.assembler();
                if starts_line
                    && has_inline
                    && let Some(alias) = expand::inline_named(assembler, word, features)
                {
                    word = scan::keyword_of(alias.body.first().copied(), assembler.names());
                }
                found = word.starts_with(b".").then(|| role(word, bracket)).flatten();
            }
            _ => parser.advance(1),
        }
        starts_line = byte == b'\n';
        match found {
            Some(Role::Closes | Role::Branches) if depth == 0 => {
                parser.seek(start);
                return Ok(());
            }
            Some(Role::Opens) => depth += 1,
            Some(Role::Closes) => depth -= 1,
            Some(Role::Branches) | None => {}
        }
    }
    Err(depth)
}
