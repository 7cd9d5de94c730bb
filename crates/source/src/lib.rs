//! Source files, places in them, and diagnostics as data.

pub mod columns;
mod decode;
mod diagnostic;
mod interner;
mod loader;
mod locator;
mod map;
mod origin;
mod paths;
mod span;
mod suggest;

pub use decode::{DecodeError, MAX_FILE_SIZE, decode, describe_character};
pub use diagnostic::{ALL_LINTS, Diagnostic, Label, Level, Lint, LintLevels, Severity};
pub use interner::{Interner, Name};
pub use loader::{Found, Loader, MemoryLoader, find_file, match_case};
pub use locator::Locator;
pub use map::{Expansion, ExpansionKind, Location, SourceFile, SourceMap};
pub use origin::{Origin, Origins};
pub use paths::{built_in_path, host_path, is_built_in, portable};
pub use span::{ExpansionId, FileId, Site, Span};
pub use suggest::closest;

/// Declares a `u32` newtype that indexes a flat arena.
#[macro_export]
macro_rules! id {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $name {
            #[inline]
            $visibility const fn new(index: usize) -> Self {
                Self(::std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            $visibility const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}
