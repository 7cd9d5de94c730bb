//! One assembly, with all that a dialect may know of the world outside the source.

use std::ffi::OsString;
use std::fmt::Debug;
use std::rc::Rc;

use rasterline_asm::{Assembly, FrontEnd, Options};
use rasterline_source::{FileId, Loader, SourceMap};

/// Gives the value of an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// Both sets of a C64's characters.
pub type Font = [u8; 0x1000];

pub struct Job<'a> {
    /// They are assembled in order, as one source.
    pub files: &'a [FileId],
    /// What the files include is added to it.
    pub sources: &'a mut SourceMap,
    pub loader: Rc<dyn Loader>,
    pub options: Options,
    pub environment: Environment<'a>,
    /// Makes the glyphs to use where a source needs those of Commodore's ROM and the user has no copy of it.
    pub stand_in_font: Option<fn() -> Font>,
}

impl<'a> Job<'a> {
    /// A job in an empty environment, with no font.
    pub fn new(files: &'a [FileId], sources: &'a mut SourceMap, loader: Rc<dyn Loader>, options: Options) -> Job<'a> {
        Job { files, sources, loader, options, environment: &|_| None, stand_in_font: None }
    }

    pub(crate) fn run(self, front_end: impl FrontEnd + 'static) -> Assembly {
        rasterline_asm::assemble(Rc::new(front_end), self.files, self.sources, self.loader, self.options)
    }

    /// The same job, for a dialect that may need a second attempt.
    pub(crate) fn attempt(&mut self) -> Job<'_> {
        Job { sources: self.sources, loader: Rc::clone(&self.loader), options: self.options.clone(), ..*self }
    }
}

/// A dialect with its settings chosen: the usual ones, or those of its own assembler's flags.
pub trait Setup: Debug + Send + Sync {
    fn assemble(&self, job: Job<'_>) -> Assembly;
}
