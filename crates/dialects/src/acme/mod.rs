//! ACME 0.97, and the older releases that it can mimic. `docs/dialects/acme.md` is the manual.

mod assignment;
mod data;
mod declaration;
mod expression;
mod files;
mod flow;
mod front_end;
mod functions;
mod instruction;
mod library;
mod literal;
mod macros;
mod message;
mod names;
mod pseudo_opcodes;
mod report;
mod segments;
mod settings;
mod skip;
mod state;
mod statement;
mod steps;
mod symbol_list;

pub use declaration::DIALECT;
pub use report::{Inclusion, report};
pub use settings::{Settings, Version, cpu_named, format_named};
pub use state::{Findings, Message};
pub use symbol_list::SymbolList;
