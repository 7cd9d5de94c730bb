//! Tells the dialect from the code. Each dialect declares the statements that vote for it; comments and strings have
//! no vote.

use std::cmp::Reverse;
use std::path::Path;

use rasterline_asm::syntax::ByteSet;
use rasterline_isa::Mnemonic;

use crate::Dialect;

/// A dialect this many votes ahead of every other has won, and the rest of the text is not read.
const DECISIVE_LEAD: u32 = 12;
/// Text without one telling statement in this many lines is plain enough for the default.
const PATIENCE: usize = 1000;

static WORD: ByteSet = ByteSet::LETTERS_AND_DIGITS;

/// Letter case does not matter.
pub(crate) type Words = &'static [&'static str];

/// The statements that vote for a dialect. A statement votes for every dialect that lists it.
pub(crate) struct Votes {
    /// Whether the dialect knows a statement by more than its first word. If any dialect does, no list is consulted.
    pub(crate) recognises: fn(Clue<'_>) -> bool,
    /// Directives that have no dot and take an operand.
    pub(crate) bare: Words,
    /// Directives that have no dot and no operand.
    pub(crate) bare_alone: Words,
    /// Directives that follow a dot and take an operand.
    pub(crate) dotted: Words,
    /// Directives that follow a dot and have no operand.
    pub(crate) dotted_alone: Words,
    /// More of those, which are just as common as labels. They share their vote with the dialects of dotted labels.
    pub(crate) dotted_like_labels: Words,
    /// More of those, which are too common to tell anything, even that the source has dotted labels.
    pub(crate) dotted_without_vote: Words,
    /// Directives whose operand is a new name. That may look like a statement, and does not make them labels.
    pub(crate) dotted_before_name: Words,
    /// Whether a label may begin with a dot.
    pub(crate) has_dotted_labels: bool,
    /// Whether it allows `//` comments beside its usual ones.
    pub(crate) allows_slash_comments: bool,
    /// For a dialect that is not told by votes: what it makes of the whole text.
    pub(crate) claims: fn(&[u8]) -> Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    None,
    /// Only the comments speak for it, so it yields to a winner that allows them.
    SlashComments,
    /// The text has a statement that no other dialect has.
    Certain,
}

impl Votes {
    pub(crate) const NONE: Votes = Votes {
        recognises: |_| false,
        bare: &[],
        bare_alone: &[],
        dotted: &[],
        dotted_alone: &[],
        dotted_like_labels: &[],
        dotted_without_vote: &[],
        dotted_before_name: &[],
        has_dotted_labels: false,
        allows_slash_comments: false,
        claims: |_| Claim::None,
    };
}

/// The start of a statement. Each slice of text runs on to the end of the line.
#[derive(Clone, Copy)]
pub(crate) enum Clue<'a> {
    /// A statement that begins with punctuation other than a dot.
    Punctuation(&'a [u8]),
    /// What follows a mnemonic.
    Operand(&'a [u8]),
    /// A word that is no mnemonic, and its operand.
    Bare(&'a [u8], &'a [u8]),
    /// The word after a dot, and its operand.
    Dotted(&'a [u8], &'a [u8]),
}

/// A set of dialects, with a bit for each place in [`Dialect::ALL`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ballot(u32);

impl Ballot {
    const BLANK: Ballot = Ballot(0);

    #[inline]
    fn of(is_chosen: impl Fn(&Votes) -> bool) -> Ballot {
        Ballot(Dialect::ALL.iter().rev().fold(0, |bits, dialect| bits << 1 | u32::from(is_chosen(dialect.votes))))
    }

    #[inline]
    fn recognising(clue: Clue<'_>) -> Ballot {
        Ballot::of(|votes| (votes.recognises)(clue))
    }

    fn listing(word: &[u8], list: impl Fn(&Votes) -> Words) -> Ballot {
        Ballot::of(|votes| is_one_of(word, list(votes)))
    }

    fn is_blank(self) -> bool {
        self == Ballot::BLANK
    }

    fn or_else(self, other: impl FnOnce() -> Ballot) -> Ballot {
        if self.is_blank() { other() } else { self }
    }

    /// The place of the only dialect in it.
    fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then_some(self.0.trailing_zeros() as usize)
    }
}

/// The dialect of decoded `text`. Unless the file is a project, its extension only breaks a tie.
pub fn detect(path: &Path, text: &[u8]) -> Dialect {
    match Dialect::of_extension(path) {
        Some(dialect) if dialect.is_project(path) => dialect,
        customary => detect_favouring(customary.unwrap_or(Dialect::ALL[0]), text),
    }
}

/// The dialect of decoded `text`, where `favourite` wins a tie.
pub fn detect_favouring(favourite: Dialect, text: &[u8]) -> Dialect {
    let mut claims = Dialect::ALL.into_iter().map(|dialect| (dialect, (dialect.votes.claims)(text)));
    match claims.find(|&(_, claim)| claim != Claim::None) {
        Some((claimant, Claim::Certain)) => claimant,
        Some((claimant, _)) => {
            Some(elect(favourite, text)).filter(|winner| winner.votes.allows_slash_comments).unwrap_or(claimant)
        }
        None => elect(favourite, text),
    }
}

fn elect(favourite: Dialect, text: &[u8]) -> Dialect {
    let mut tally = [0_u32; Dialect::ALL.len()];
    let mut start: usize = 0;
    let mut silent_lines: usize = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        let line: &[u8] = text[start..end].trim_ascii_start();
        start = end + 1;
        if matches!(line.first(), None | Some(b';')) {
            continue;
        }
        let ballot: Ballot = votes_of_line(line);
        if ballot.is_blank() {
            silent_lines += 1;
        } else {
            silent_lines = 0;
            tally.iter_mut().enumerate().for_each(|(place, count)| *count += ballot.0 >> place & 1);
        }
        let has_won = |leader: usize| {
            tally.iter().enumerate().all(|(place, count)| place == leader || tally[leader] >= count + DECISIVE_LEAD)
        };
        if silent_lines > PATIENCE || ballot.only().is_some_and(has_won) {
            break;
        }
    }
    let standing = |&(place, dialect): &(usize, Dialect)| (tally[place], dialect == favourite, Reverse(place));
    Dialect::ALL.into_iter().enumerate().max_by_key(standing).map_or(favourite, |(_, winner)| winner)
}

/// The word at the start of `text`, and what follows it and its blanks.
pub(crate) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest): (&[u8], &[u8]) = text.split_at(text.iter().take_while(|&&byte| WORD.contains(byte)).count());
    (word, rest.trim_ascii_start())
}

pub(crate) fn is_one_of(word: &[u8], words: Words) -> bool {
    words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
}

/// Whether a statement is `* = address`, which many dialects have.
pub(crate) fn is_origin(text: &[u8]) -> bool {
    text.strip_prefix(b"*").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="))
}

fn is_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b';', ..])
}

fn starts_with_mnemonic(text: &[u8]) -> bool {
    Mnemonic::from_name(split_word(text).0).is_some()
}

fn votes_of_line(line: &[u8]) -> Ballot {
    // Most lines are instructions, so their first word is looked at only once.
    let (word, rest): (&[u8], &[u8]) = split_word(line);
    if Mnemonic::from_name(word).is_some() && !rest.starts_with(b":=") {
        return Ballot::recognising(Clue::Operand(rest));
    }
    votes_of_statement(line).or_else(|| votes_after_label(line))
}

/// The votes of a line whose first word is taken for a label.
fn votes_after_label(line: &[u8]) -> Ballot {
    let (label, rest): (&[u8], &[u8]) = split_word(line.strip_prefix(b".").or(line.strip_prefix(b"@")).unwrap_or(line));
    match rest {
        [b':', b'=', ..] => votes_of_statement(rest),
        _ if rest.is_empty() || Mnemonic::from_name(label).is_some() => Ballot::BLANK,
        _ => votes_of_statement(rest.strip_prefix(b":").unwrap_or(rest).trim_ascii_start()),
    }
}

fn votes_of_statement(text: &[u8]) -> Ballot {
    match text {
        [b'.', rest @ ..] => votes_of_dotted(split_word(rest)),
        [first, ..] if !WORD.contains(*first) => Ballot::recognising(Clue::Punctuation(text)),
        _ => votes_of_bare(split_word(text)),
    }
}

fn votes_of_bare((word, rest): (&[u8], &[u8])) -> Ballot {
    match rest {
        _ if word.is_empty() => Ballot::BLANK,
        _ if Mnemonic::from_name(word).is_some() => Ballot::recognising(Clue::Operand(rest)),
        _ if is_end(rest) => Ballot::listing(word, |votes| votes.bare_alone),
        // A directive's word may also be a label, with a colon, a value or a statement after it.
        [b':' | b'=' | b'!' | b'.', ..] => Ballot::BLANK,
        _ if starts_with_mnemonic(rest) => Ballot::BLANK,
        _ => Ballot::recognising(Clue::Bare(word, rest)).or_else(|| Ballot::listing(word, |votes| votes.bare)),
    }
}

fn votes_of_dotted((word, rest): (&[u8], &[u8])) -> Ballot {
    let following: Ballot = votes_of_bare(split_word(rest));
    // A label is followed by a statement or by nothing. Anything else is a directive's operand, or a value.
    if is_end(rest) || matches!(rest[0], b'\\' | b':') || starts_with_mnemonic(rest) || !following.is_blank() {
        Ballot::listing(word, |votes| votes.dotted_alone).or_else(|| votes_of_dotted_label(word, rest, following))
    } else if rest.starts_with(b"=") {
        Ballot::BLANK
    } else {
        Ballot::recognising(Clue::Dotted(word, rest)).or_else(|| Ballot::listing(word, |votes| votes.dotted))
    }
}

/// The votes of a dotted word that looks like a label. `following` holds those of the statement after it.
fn votes_of_dotted_label(word: &[u8], rest: &[u8], following: Ballot) -> Ballot {
    let takes_name = |votes: &Votes| !is_end(rest) && is_one_of(word, votes.dotted_before_name);
    if !Ballot::of(|votes| is_one_of(word, votes.dotted_without_vote) || takes_name(votes)).is_blank() {
        return Ballot::BLANK;
    }
    let as_label = Ballot::of(|votes| votes.has_dotted_labels);
    match Ballot::listing(word, |votes| votes.dotted_like_labels) {
        Ballot::BLANK => Ballot(as_label.0 & following.0).or_else(|| as_label),
        as_directive => Ballot(as_label.0 | as_directive.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(detect(Path::new("game.asm"), format!("{text}\n").as_bytes()).name, expected, "{text}");
    }

    #[test]
    fn telling_statements_decide() {
        check(" lda #1\n rts", "classic");
        check("* = $1000\nmsg .byte 1", "classic");
        check(" ORG $1000\nstart LDA #1\n .END", "classic");
        check(" ORG $1000\n.start LDA #1", "beebasm");
        check("* = $1000\nmsg !byte 1", "acme");
        check("* = $1000\n.loop dex\n bne .loop", "acme");
        check("ORG &2000\n.text RTS\n.fill EQUB 1", "beebasm");
        check("*=$0801\n BYTE $0E, $08\nmsg text 'hi'", "cbmprg");
        check(".segment \"CODE\"\n.proc main\n rts\n.endproc", "ca65");
        check(".segment \"tables\", align=256\n.proc main\n rts\n.endproc", "classic");
        check(": dex\n bne :-", "ca65");
    }

    #[test]
    fn one_statement_or_its_comments_tell_kickass() {
        for text in [
            "BasicUpstart2(start)",
            "/* Notes\n; org $1000\n!to me */\n.const speed = 2",
            "* = $1000 \"Code\"\n rts",
            "!loop: dex\n bne !loop-",
            "#import \"lib.asm\"",
            "main: {\n rts\n}",
            "* = $1000\n lda #1 // white\n .byte 1",
        ] {
            check(text, "kickass");
        }
        check("// ACME has these too\n* = $1000\n!byte 1", "acme");
        check("// ACME has these too\n* = $1000\n.loop dex\n bne .loop", "acme");
        check(" lda #1 ; see http://example.org\n .text \"a//b\"", "classic");
        check(".feature c_comments\n/* text */\n.segment \"CODE\"", "ca65");
    }

    #[test]
    fn comments_strings_and_labels_do_not_vote() {
        check("; !byte 1\n; EQUB 1\n .text \"!to EQUB defm\"", "classic");
        check("skip lda #1\nsave: rts\ntext .byte 0\nword = 2\norg\n", "classic");
        check(" .bite 1\n rts", "classic");
    }

    #[test]
    fn an_extension_breaks_a_tie_and_a_project_needs_no_votes() {
        let name = |path: &str, text: &str| detect(Path::new(path), text.as_bytes()).name;
        assert_eq!(name("GAME.S", " .byte 1\n"), "ca65");
        assert_eq!(name("game.s", " !byte 1\n"), "acme");
        assert_eq!(name("game.6502", ".loop dex\n"), "beebasm");
        assert_eq!(name("game.cbmprj", " !byte 1\n"), "cbmprg");
    }
}
