//! Label files: ours, which is VICE's, and those of other assemblers.

mod grammar;
mod ld65_debug;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use ld65_debug::Segment;
pub use read::{LabelFile, LabelFormat, read};
pub use write::{is_untouched, write_vice};
