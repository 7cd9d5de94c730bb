//! Settings that hold from a statement on, or for a block.

use rasterline_isa::Cpu;

use crate::syntax::Directive;
use crate::{Assembler, Bracket, Encoding, Fallible};

/// Sets a part of the assembler's state; with a bracket, until the block ends.
fn set<T: 'static>(
    assembler: &mut Assembler,
    part: fn(&mut Assembler) -> &mut T,
    value: T,
    bracket: Option<&'static Bracket>,
) -> Fallible {
    let outer: T = std::mem::replace(part(assembler), value);
    let Some(bracket) = bracket else { return Ok(()) };
    assembler.open_block(bracket, move |assembler| {
        *part(assembler) = outer;
        Ok(())
    })
}

pub struct SetCpu {
    pub cpu: Cpu,
    pub bracket: Option<&'static Bracket>,
}

impl Directive for SetCpu {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        set(assembler, |assembler| &mut assembler.cpu, self.cpu, self.bracket)
    }
}

pub struct SetEncoding {
    pub encoding: Encoding,
    pub bracket: Option<&'static Bracket>,
}

impl Directive for SetEncoding {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        set(assembler, |assembler| &mut assembler.encoding, self.encoding.clone(), self.bracket)
    }
}
