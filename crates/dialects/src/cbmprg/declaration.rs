//! How CBM prg Studio's dialect is named, recognised and started.

use rasterline_asm::Assembly;

use super::front_end::CbmPrg;
use super::project;
use crate::detect::{Clue, Votes, is_one_of, is_origin, split_word};
use crate::{Dialect, Job};

pub const DIALECT: Dialect = Dialect {
    name: "cbmprg",
    summary: "CBM prg Studio",
    extensions: &[],
    project_extensions: &[project::EXTENSION],
    votes: &VOTES,
    assemble,
};

const VOTES: Votes = Votes {
    recognises,
    bare: &[
        "byte", "word", "text", "ptext", "bytes", "defm", "incasm", "incbin", "align", "operator", "generateto",
        "targettype", "zpopt", "watch", "ifdef",
    ],
    bare_alone: &["endm", "endrepeat"],
    ..Votes::NONE
};

fn recognises(clue: Clue<'_>) -> bool {
    match clue {
        Clue::Punctuation([b'#', rest @ ..]) => is_one_of(split_word(rest).0, &["region", "endregion"]),
        Clue::Punctuation(text) => is_origin(text),
        _ => false,
    }
}

fn assemble(job: Job<'_>) -> Assembly {
    let front_end = CbmPrg { stand_in_font: job.stand_in_font };
    job.run(front_end)
}
