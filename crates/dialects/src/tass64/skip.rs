//! The kinds of block, and looking through their text without running it.

use rasterline_asm::syntax::{ByteSet, Keywords, Parser};
use rasterline_asm::{Assembler, Bracket, Fallible};
use rasterline_source::{Name, Span};

use super::state::state;

pub(super) static IF: Bracket = Bracket { open: ".if", close: ".endif" };
pub(super) static SWITCH: Bracket = Bracket { open: ".switch", close: ".endswitch" };
pub(super) static LOOP: Bracket = Bracket { open: ".for`, `.rept` or `.while", close: ".next" };
pub(super) static BLOCK: Bracket = Bracket { open: ".block", close: ".endblock" };
pub(super) static PROC: Bracket = Bracket { open: ".proc", close: ".endproc" };
pub(super) static NAMESPACE: Bracket = Bracket { open: ".namespace", close: ".endnamespace" };
pub(super) static WITH: Bracket = Bracket { open: ".with", close: ".endwith" };
pub(super) static WEAK: Bracket = Bracket { open: ".weak", close: ".endweak" };
pub(super) static SECTION: Bracket = Bracket { open: ".section", close: ".endsection" };
pub(super) static LOGICAL: Bracket = Bracket { open: ".logical", close: ".endlogical" };
pub(super) static VIRTUAL: Bracket = Bracket { open: ".virtual", close: ".endvirtual" };
pub(super) static PAGE: Bracket = Bracket { open: ".page", close: ".endpage" };
pub(super) static ALIGNED: Bracket = Bracket { open: ".alignblk", close: ".endalignblk" };
pub(super) static ENCODE: Bracket = Bracket { open: ".encode", close: ".endencode" };
pub(super) static STRUCT: Bracket = Bracket { open: ".struct", close: ".endstruct" };
pub(super) static UNION: Bracket = Bracket { open: ".union", close: ".endunion" };
pub(super) static COMMENT: Bracket = Bracket { open: ".comment", close: ".endcomment" };
pub(super) static MACRO: Bracket = Bracket { open: ".macro", close: ".endmacro" };
pub(super) static FUNCTION: Bracket = Bracket { open: ".function", close: ".endfunction" };
pub(super) static NAMED_STRUCT: Bracket = Bracket { open: ".struct", close: ".ends" };
pub(super) static NAMED_UNION: Bracket = Bracket { open: ".union", close: ".endu" };

type Words = &'static [&'static str];

pub(super) struct Kind {
    pub(super) bracket: &'static Bracket,
    openers: Words,
    branches: Words,
    closers: Words,
    /// Its body never runs where it stands, and takes in the line that ends it.
    pub(super) is_set_aside: bool,
}

const fn kind(bracket: &'static Bracket, openers: Words, closers: Words) -> Kind {
    Kind { bracket, openers, branches: &[], closers, is_set_aside: false }
}

const fn set_aside(bracket: &'static Bracket, openers: Words, closers: Words) -> Kind {
    Kind { is_set_aside: true, ..kind(bracket, openers, closers) }
}

/// The directives that end a block or begin its next branch.
pub(super) fn closers() -> impl Iterator<Item = &'static str> {
    KINDS.iter().flat_map(|kind| kind.branches.iter().chain(kind.closers)).copied()
}

static KINDS: [Kind; 21] = [
    Kind {
        branches: &["else", "elsif", "elif"],
        ..kind(&IF, &["if", "ifne", "ifeq", "ifpl", "ifmi"], &["endif", "fi"])
    },
    Kind { branches: &["case", "default"], ..kind(&SWITCH, &["switch"], &["endswitch"]) },
    kind(&LOOP, &["for", "bfor", "rept", "brept", "while", "bwhile"], &["next", "endfor", "endrept", "endwhile"]),
    kind(&BLOCK, &["block"], &["bend", "endblock"]),
    kind(&PROC, &["proc"], &["pend", "endproc"]),
    kind(&NAMESPACE, &["namespace"], &["endn", "endnamespace"]),
    kind(&WITH, &["with"], &["endwith"]),
    kind(&WEAK, &["weak"], &["endweak"]),
    kind(&SECTION, &["section"], &["send", "endsection"]),
    kind(&LOGICAL, &["logical"], &["here", "endlogical"]),
    kind(&VIRTUAL, &["virtual"], &["endv", "endvirtual"]),
    kind(&PAGE, &["page"], &["endp", "endpage"]),
    kind(&ALIGNED, &["alignblk"], &["endalignblk"]),
    kind(&ENCODE, &["encode"], &["endencode"]),
    kind(&STRUCT, &["struct"], &["ends", "endstruct"]),
    kind(&UNION, &["union"], &["endu", "endunion"]),
    set_aside(&COMMENT, &["comment"], &["endc", "endcomment"]),
    set_aside(&MACRO, &["macro", "segment"], &["endm", "endmacro", "endsegment"]),
    set_aside(&FUNCTION, &["function"], &["endf", "endfunction"]),
    set_aside(&NAMED_STRUCT, &["struct"], &["ends", "endstruct"]),
    set_aside(&NAMED_UNION, &["union"], &["endu", "endunion"]),
];

fn is_among(word: &[u8], words: Words) -> bool {
    words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Opens,
    Branches,
    Closes,
}

/// Every word of [`KINDS`], with its role in the first kind that has it.
static ROLES: Keywords<(Role, &Kind)> = Keywords::new(&WORDS);

type Entries = [(&'static str, (Role, &'static Kind)); 76];

static WORDS: Entries = {
    let mut entries: Entries = [("", (Role::Opens, &KINDS[0])); _];
    let (mut count, mut list): (usize, usize) = (0, 0);
    while list < 3 * KINDS.len() {
        let kind: &Kind = &KINDS[list / 3];
        let (role, mut words): (Role, Words) =
            [(Role::Opens, kind.openers), (Role::Branches, kind.branches), (Role::Closes, kind.closers)][list % 3];
        while let [word, rest @ ..] = words {
            (entries[count], count, words) = ((*word, (role, kind)), count + 1, rest);
        }
        list += 1;
    }
    assert!(count == entries.len());
    entries
};

#[inline]
fn kind_with(role: Role, word: &[u8]) -> Option<&'static Kind> {
    ROLES.get(word).filter(|entry| entry.0 == role).map(|entry| entry.1)
}

pub(super) fn opened_by(word: &[u8]) -> Option<&'static Kind> {
    kind_with(Role::Opens, word)
}

pub(super) fn closed_by(word: &[u8]) -> Option<&'static Kind> {
    kind_with(Role::Closes, word)
}

pub(super) fn is_branch(word: &[u8]) -> bool {
    kind_with(Role::Branches, word).is_some()
}

/// What a label may hold before a macro's arguments have been put in.
static LABEL: ByteSet = ByteSet::LETTERS_AND_DIGITS.and(b".:+-\\{}@").and_range(0x80, 0xFF);

/// The start of a line. The offsets are those of the whole text.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) label: &'a [u8],
    /// Without its dot; empty if the line has none.
    pub(super) directive: &'a [u8],
    pub(super) dot: usize,
}

/// The lines that begin after the one in which `from` lies.
pub(super) fn lines(text: &[u8], from: usize) -> impl Iterator<Item = Line<'_>> {
    let mut ends = memchr::memchr_iter(b'\n', &text[from..]).map(move |offset| from + offset).chain([text.len()]);
    let mut start: usize = ends.next().unwrap_or(text.len()) + 1;
    ends.filter_map(move |end| {
        let start: usize = std::mem::replace(&mut start, end + 1);
        let rest: &[u8] = text.get(start..end)?.trim_ascii_start();
        let length: usize =
            if rest.starts_with(b".") { 0 } else { rest.iter().take_while(|&&byte| LABEL.contains(byte)).count() };
        // A colon ends the label, even if no blank follows.
        let length: usize = rest[..length].iter().position(|&byte| byte == b':').map_or(length, |colon| colon + 1);
        let (label, rest): (&[u8], &[u8]) = (&rest[..length], rest[length..].trim_ascii_start());
        let word: &[u8] = rest.strip_prefix(b".").unwrap_or_default();
        let length: usize = word.iter().take_while(|&&byte| ByteSet::LETTERS_AND_DIGITS.contains(byte)).count();
        Some(Line { start, end, label, directive: &word[..length], dot: end - rest.len() })
    })
}

/// Takes lines up to the one that ends a block of this kind or begins its next branch, and gives that.
fn end_of<'a>(kind: &Kind, lines: &mut impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let (mut depth, mut comments): (usize, usize) = (0, 0);
    lines.find(|line| {
        match line.directive {
            [] => {}
            word if comments == 0 && is_among(word, kind.openers) => depth += 1,
            word if is_among(word, &["comment"]) => comments += 1,
            word if comments > 0 => comments -= usize::from(is_among(word, &["endc", "endcomment"])),
            word if is_among(word, kind.closers) && depth > 0 => depth -= 1,
            word => return depth == 0 && (is_among(word, kind.closers) || is_among(word, kind.branches)),
        }
        false
    })
}

pub(super) fn block(parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool {
    let Some(kind) = KINDS.iter().find(|kind| kind.bracket == bracket) else { return false };
    let last: Option<Line<'_>> = end_of(kind, &mut lines(parser.text(), parser.position()));
    last.map(|last| parser.seek(if kind.is_set_aside { last.end } else { last.dot })).is_some()
}

/// The lines of a body, without the insides of those blocks among them that `is_opaque` picks.
pub(super) fn own_lines(text: &[u8], is_opaque: fn(&Bracket, &Line<'_>) -> bool) -> impl Iterator<Item = Line<'_>> {
    let mut lines = lines(text, 0);
    std::iter::from_fn(move || {
        let line: Line<'_> = lines.next()?;
        if let Some(kind) = opened_by(line.directive).filter(|kind| is_opaque(kind.bracket, &line)) {
            while end_of(kind, &mut lines).is_some_and(|last| !is_among(last.directive, kind.closers)) {}
        }
        Some(line)
    })
}

/// Whether a line begins the definition of a macro, a function or a structure.
pub(super) fn is_definition(bracket: &Bracket, line: &Line<'_>) -> bool {
    [&MACRO, &FUNCTION].contains(&bracket) || ([&STRUCT, &UNION].contains(&bracket) && !line.label.is_empty())
}

/// Runs what may skip the text after the running statement. The anonymous labels in that still count.
pub(super) fn skipping(assembler: &mut Assembler, run: impl FnOnce(&mut Assembler) -> Fallible) -> Fallible {
    let start: u32 = assembler.resume_position();
    run(assembler)?;
    let skipped = Span { start, end: assembler.resume_position() };
    if skipped.end <= start {
        return Ok(());
    }
    let counts: [u32; 2] = state(assembler).skipped_labels.get(&skipped).copied().unwrap_or_else(|| {
        let is_scope = |bracket: &Bracket, line: &Line<'_>| {
            let is_scoped_loop: bool = is_among(line.directive, &["bfor", "brept", "bwhile"]);
            is_definition(bracket, line) || is_scoped_loop || [&BLOCK, &PROC, &NAMESPACE].contains(&bracket)
        };
        let text: &[u8] = assembler.sources().bytes(skipped);
        let starts_with_sign =
            |end: usize| matches!(text[end + 1..].iter().find(|byte| !b" \t\x0c".contains(byte)), Some(b'+' | b'-'));
        let may_have_any: bool = memchr::memchr_iter(b'\n', text).any(starts_with_sign);
        let lines = own_lines(if may_have_any { text } else { &[] }, is_scope);
        let labels: Vec<&[u8]> = lines.map(|line| line.label).collect();
        let counts: [u32; 2] = [b"+", b"-"].map(|sign| labels.iter().filter(|&label| label == sign).count() as u32);
        state(assembler).skipped_labels.insert(skipped, counts);
        counts
    });
    for (sign, count) in [b"+", b"-"].into_iter().zip(counts).filter(|(_, count)| *count > 0) {
        let name: Name = assembler.names_mut().intern(sign);
        assembler.pass_over_anonymous(name, count);
    }
    Ok(())
}
