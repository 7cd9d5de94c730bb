//! BeebAsm 1.11: BBC BASIC's assembler syntax, over a 64 KB memory that the source saves files from.
//! `docs/dialects/beebasm.md` is its manual.

mod declaration;
mod directives;
mod expression;
mod files;
mod front_end;
mod functions;
mod instruction;
mod keywords;
mod labels;
mod listing;
mod memory;
mod number;
mod random;
mod state;
mod statement;
mod trace;

pub use declaration::DIALECT;
pub use labels::{DumpedLabels, LabelDump};
pub use number::parse_definition;
pub use state::Settings;
