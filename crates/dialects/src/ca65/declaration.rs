//! How ca65's dialect is named, recognised and started, and where cc65 keeps its files.

use std::path::PathBuf;

use rasterline_asm::Assembly;
use rasterline_source::Loader;

use super::front_end::Ca65;
use super::settings::Target;
use crate::detect::{Clue, Votes, Words, is_one_of, split_word};
use crate::lexicon::{Lexicon, marked};
use crate::{Dialect, Environment, Job, Setup};

pub const DIALECT: Dialect = Dialect {
    name: "ca65",
    summary: "cc65's assembler",
    extensions: &["s"],
    project_extensions: &[],
    votes: &VOTES,
    lexicon: &LEXICON,
    assemble: |job| {
        let target: Option<Target> = job.options.target.and_then(|name| Target::from_name(name).ok());
        Ca65 { target: target.unwrap_or_default(), ..Ca65::default() }.assemble(job)
    },
};

const LEXICON: Lexicon = Lexicon {
    directives: || marked("", super::directives::names().chain(super::functions::names())),
    name_marks: b"@",
    regional_marks: b"@",
    member_separator: Some("::"),
    ..Lexicon::PLAIN
};

const VOTES: Votes = Votes {
    recognises,
    dotted: &[
        "byte", "byt", "word", "res", "align", "incbin", "include", "lobytes", "hibytes", "macro", "if", "ifdef",
        "ifndef", "elseif", "assert", "error", "warning", "export", "import", "importzp", "org", "proc", "segment",
        "dword", "setcpu", "scope", "addr", "asciiz", "define", "macpack", "repeat", "global", "globalzp", "exportzp",
        "enum", "struct", "feature", "local", "mac", "charmap", "ifblank", "ifnblank", "forceimport", "autoimport",
        "dbyt", "tag",
    ],
    dotted_alone: &[
        "endproc", "endmacro", "else", "endif", "endscope", "endrep", "endrepeat", "endmac", "endenum", "endstruct",
        "zeropage", "rodata", "bss", "pushseg", "popseg", "p02", "pc02",
    ],
    dotted_like_labels: &["code", "data"],
    dotted_without_vote: &["end"],
    dotted_before_name: &["proc", "macro"],
    ..Votes::NONE
};

fn recognises(clue: Clue<'_>) -> bool {
    const USUAL_SEGMENTS: Words =
        &["CODE", "RODATA", "DATA", "BSS", "ZEROPAGE", "STARTUP", "HEADER", "VECTORS", "LOADADDR", "EXEHDR"];
    match clue {
        // These are an unnamed label or `:=`, and a branch to an unnamed label.
        Clue::Punctuation([b':', ..]) | Clue::Operand([b':', b'+' | b'-', ..]) => true,
        Clue::Dotted(word, [b'"', rest @ ..]) if is_one_of(word, &["segment"]) => {
            let name: &[u8] = split_word(rest).0;
            is_one_of(name, USUAL_SEGMENTS) && !name.iter().any(u8::is_ascii_lowercase)
        }
        _ => false,
    }
}

impl Setup for Ca65 {
    fn assemble(&self, mut job: Job<'_>) -> Assembly {
        job.options.include_folders.extend(installed_folders("CA65_INC", "asminc", job.environment, &*job.loader));
        job.run(*self)
    }
}

/// The folder that `variable` names, and then `subfolder` of wherever cc65 is installed. Those that are not there are
/// left out.
pub fn installed_folders(
    variable: &str,
    subfolder: &str,
    environment: Environment<'_>,
    loader: &dyn Loader,
) -> Vec<PathBuf> {
    const USUAL_HOMES: [&str; 3] = ["/usr/share/cc65", "/usr/local/share/cc65", "/opt/homebrew/share/cc65"];
    let homes = environment("CC65_HOME").map(PathBuf::from).into_iter().chain(USUAL_HOMES.map(PathBuf::from));
    let named = environment(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from).into_iter();
    named.chain(homes.map(|home| home.join(subfolder))).filter(|folder| loader.has_folder(folder)).collect()
}
