//! The source dialects: for each, a grammar, built-in functions and rules over the one assembler core.
//!
//! A dialect is a folder, whose files import only those below them. From the top down, `declaration.rs` holds the
//! [`Dialect`] that the rest of the product knows it by, `front_end.rs` what the core calls, and `statement.rs` the
//! parser of a line. Then come the table of directives, the directives, and last their helpers and `state.rs`.

pub mod acme;
pub mod beebasm;
pub mod c64studio;
pub mod ca65;
pub mod cbmprg;
pub mod classic;
pub mod dasm;
mod detect;
mod dialect;
mod job;
mod keys;
pub mod kickass;
mod lexicon;
mod listing;
mod parsing;
pub mod tass64;

pub use detect::{OTHER_DIALECT_ADVICE, assemble_detected, detect, included_names};
pub use dialect::Dialect;
pub use job::{Environment, Font, Job, Setup};
pub use lexicon::Lexicon;

impl Dialect {
    /// The first is the default, and an earlier one wins a tie in detection.
    pub const ALL: [Dialect; 9] = [
        classic::DIALECT,
        acme::DIALECT,
        beebasm::DIALECT,
        cbmprg::DIALECT,
        ca65::DIALECT,
        kickass::DIALECT,
        dasm::DIALECT,
        tass64::DIALECT,
        c64studio::DIALECT,
    ];
}
