//! How KickAssembler's dialect is named, recognised and started.

use rasterline_asm::Assembly;
use rasterline_kickass::Settings;

use crate::detect::{Claim, Votes, is_origin, split_word};
use crate::{Dialect, Job, Setup};

pub const DIALECT: Dialect = Dialect {
    name: "kickass",
    summary: "KickAssembler 5.25",
    extensions: &["kick", "kasm"],
    project_extensions: &[],
    votes: &Votes { claims, ..Votes::NONE },
    assemble: |job| Settings::default().assemble(job),
};

/// Text with no comment of this dialect's and no telling statement in so many lines is not in it.
const PATIENCE: usize = 300;

impl Setup for Settings {
    fn assemble(&self, job: Job<'_>) -> Assembly {
        rasterline_kickass::assemble(job.files, job.sources, job.loader, &job.options, self)
    }
}

/// Its comments hold prose that would vote for anything, and most of its directives are other dialects' too. So it
/// looks for the first statement that only it has, or that it cannot have.
fn claims(text: &[u8]) -> Claim {
    let mut claim = Claim::None;
    let mut rest: &[u8] = text;
    let mut lines: usize = 0;
    while !rest.is_empty() && (lines < PATIENCE || claim != Claim::None) {
        rest = rest.trim_ascii_start();
        let end: usize = memchr::memchr2(b'\n', b'/', rest).unwrap_or(rest.len());
        let (code, after): (&[u8], &[u8]) = rest.split_at(end);
        match verdict(code) {
            Some(true) => return Claim::Certain,
            Some(false) => return Claim::None,
            None => lines += 1,
        }
        let is_comment: bool =
            matches!(after, [b'/', b'/' | b'*', ..]) && !code.iter().any(|byte| b";\"'\\".contains(byte));
        claim = if is_comment { Claim::SlashComments } else { claim };
        let closing: &[u8] = if is_comment && after[1] == b'*' { b"*/" } else { b"\n" };
        rest = after
            .windows(closing.len())
            .position(|found| found == closing)
            .map_or(&[], |at| &after[at + closing.len()..]);
    }
    claim
}

/// Whether a line is this dialect's, if it tells.
fn verdict(line: &[u8]) -> Option<bool> {
    let (word, rest): (&[u8], &[u8]) = split_word(line.strip_prefix(b"!").unwrap_or(line));
    match (line, rest) {
        ([b';' | b'\\', ..], _) => Some(false),
        ([b'!', ..], [b':', ..]) => Some(true),
        ([b'!', ..], _) => Some(false),
        (_, [b':', statement @ ..]) if !word.is_empty() => match statement.trim_ascii() {
            [b'{'] => Some(true),
            statement => verdict_on_statement(statement),
        },
        _ => verdict_on_statement(line),
    }
}

fn verdict_on_statement(text: &[u8]) -> Option<bool> {
    let code: &[u8] = text.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii_end();
    let (word, rest): (&[u8], &[u8]) = split_word(code.get(1..).unwrap_or_default());
    let (name, after_name): (&[u8], &[u8]) = split_word(rest.strip_prefix(b"@").unwrap_or(rest));
    let is_named: bool = !name.is_empty();
    let is_telling: bool = match (code.first()?, word) {
        (b'.', b"feature") => return Some(false),
        (b'.', b"const" | b"label" | b"var") => is_named && after_name.starts_with(b"="),
        (b'.', b"macro" | b"function") => {
            is_named
                && after_name.starts_with(b"(")
                && (after_name.ends_with(b"{") || after_name.ends_with(b"}") || word == b"function")
        }
        (b'.', b"for" | b"while") => rest.starts_with(b"(") && split_word(rest[1..].trim_ascii_start()).0 == b"var",
        (b'.', b"if" | b"enum" | b"struct" | b"namespace" | b"pseudopc" | b"pseudocommand") => {
            !rest.starts_with(b"{") && rest.ends_with(b"{")
        }
        (b'.', b"import") => matches!(name, b"source" | b"binary" | b"c64" | b"text") && after_name.starts_with(b"\""),
        (b'.', b"segment") => is_named && after_name.starts_with(b"["),
        (b'.', b"file" | b"disk" | b"segmentout") => rest.starts_with(b"["),
        (b'.', b"filenamespace" | b"segmentdef" | b"importonce" | b"lohifill") => true,
        (b'.', b"encoding") => rest.ends_with(b"_mixed\"") || rest.ends_with(b"_upper\""),
        (b'.', b"pc") => {
            rest.starts_with(b"=")
                && (rest.ends_with(b"\"")
                    || rest.ends_with(b" virtual")
                    || rest[1..].trim_ascii_start().starts_with(b"$"))
        }
        (b'#', b"import" | b"importonce" | b"importif" | b"define" | b"if") => true,
        (b':', _) if code[1..].starts_with(word) && !word.is_empty() && code.get(1 + word.len()) == Some(&b'(') => {
            word.len() > 3
        }
        (b'*', _) => is_origin(code) && (code.ends_with(b"\"") || code.ends_with(b" virtual")),
        _ => code.starts_with(b"BasicUpstart(") || code.starts_with(b"BasicUpstart2("),
    };
    is_telling.then_some(true)
}
