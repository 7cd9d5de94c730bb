//! Bounds on what a source may ask for. Each is far above real use, and keeps a runaway source to seconds and
//! megabytes. `docs/command-line.md` lists them for users.

/// Macro calls and includes inside one another.
pub const CALL_DEPTH: usize = 1000;
/// Blocks inside one another, across all calls.
pub const BLOCK_DEPTH: usize = 10_000;
/// Brackets and operators inside one another in one expression. With calls of functions, those of all the callers count together.
/// Operators in a row are not inside one another.
pub const EXPRESSION_DEPTH: u16 = 256;
/// Operators in a value that waits for the linker, and those among them that are inside one another.
pub const DEFERRED_SIZE: u32 = 100_000;
pub const DEFERRED_DEPTH: u16 = 512;
/// Loop iterations and macro calls in one pass.
pub const REPETITIONS: u32 = 4_000_000;
/// Symbols, counting each macro call's and iteration's own.
pub const SYMBOLS: usize = 4_000_000;
pub const PASSES: u16 = 200;
/// Work in all passes together, in units of about one short statement.
pub const STEPS: u64 = 40_000_000;
/// Source text, generated text and binary files together, in bytes.
pub const INPUT_SIZE: usize = 128 << 20;
/// Statements and expression nodes that are kept.
pub const TREE_SIZE: usize = 5_000_000;
/// Bytes in all sections together.
pub const OUTPUT_SIZE: usize = 4 << 20;
pub const SECTIONS: usize = 100_000;
/// Bytes in a string, or items in a list.
pub const SEQUENCE_LENGTH: usize = 1 << 20;
/// Errors, and separately warnings and notes, that one run reports.
pub const REPORTS: usize = 100;
