//! What a dialect gives the core.

use std::any::Any;
use std::path::PathBuf;
use std::rc::Rc;

use rasterline_object::Object;

use crate::syntax::{Parser, PlainLines, Statement, Syntax};
use crate::{Assembler, Bracket, Fallible, Rules};

/// What a front end finds out that has no place in the object.
#[derive(Clone, Debug, Default)]
pub struct Byproducts {
    /// Files that the source asks for beside its program, such as a list of its symbols.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    details: Option<Rc<dyn Any>>,
}

impl Byproducts {
    /// Holds a value of the dialect's own type, for a caller that knows the dialect.
    pub fn with_details(details: impl Any) -> Byproducts {
        Byproducts { files: Vec::new(), details: Some(Rc::new(details)) }
    }

    pub fn details<T: Any>(&self) -> Option<&T> {
        self.details.as_deref()?.downcast_ref()
    }

    /// The same without a copy, unless these byproducts have been cloned.
    pub fn take_details<T: Any>(&mut self) -> Option<T> {
        Rc::into_inner(self.details.take()?.downcast().ok()?)
    }
}

pub trait FrontEnd {
    fn rules(&self) -> Rules;

    fn syntax(&self) -> &'static Syntax;

    /// Parses one statement; a label is a statement of its own. The parser stands on something that is no blank,
    /// comment or separator. After an error the core goes on with the next line. The statement is kept for as long as
    /// what it asked of the parser stays true.
    fn statement(&self, parser: &mut Parser<'_>) -> Fallible<Statement>;

    /// Lets the core assemble the commonest lines itself, without [`FrontEnd::statement`]. It is asked in each pass.
    fn plain_lines(&self) -> Option<&'static PlainLines> {
        None
    }

    /// Whether [`FrontEnd::plain_lines`] holds just now. Only a dialect that keeps no statements may ever say no.
    fn allows_plain_lines(&self, _assembler: &mut Assembler) -> bool {
        true
    }

    /// Moves over the body of a block without understanding it, to the start of the statement that ends it or begins
    /// its next branch. Returns false if the text ends first.
    fn skip_block(&self, parser: &mut Parser<'_>, bracket: &'static Bracket) -> bool;

    /// A file that the dialect's own library provides, for when no folder has one of that name.
    fn built_in_file(&self, _name: &str) -> Option<&'static [u8]> {
        None
    }

    /// Defines built-in symbols and resets the dialect's state.
    fn begin_pass(&self, _assembler: &mut Assembler) -> Fallible {
        Ok(())
    }

    /// Runs after the last statement of every pass, before forward references are resolved.
    fn end_pass(&self, _assembler: &mut Assembler) -> Fallible {
        Ok(())
    }

    /// Runs once, after the last pass. If the source had no error there is an object to complete, in which every byte
    /// that does not wait for the linker is final.
    fn finish(&self, _assembler: &mut Assembler, _object: Option<&mut Object>) -> Byproducts {
        Byproducts::default()
    }
}
