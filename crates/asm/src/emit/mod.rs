//! What statements produce: bytes, instructions, warnings about them, and in the end the object.

pub(crate) mod finish;
pub(crate) mod instruction;
pub(crate) mod lints;
pub(crate) mod masks;
pub(crate) mod output;
