//! Blocks that give a symbol its default: "if it is not defined, define it".
//!
//! The symbol lasts, so the next pass skips such a block. That alone calls for no other pass, provided that all the
//! block did lasts anyway: defining constants and macros.

use rasterline_isa::Cpu;

use crate::symbols::Key;
use crate::{Assembler, Encoding, SymbolId};

/// Whatever a block can change that does not last into the next pass.
#[derive(Debug, PartialEq)]
struct Footprint {
    output: (usize, usize),
    flipped_bits: u8,
    label_tag: u32,
    scopes_entered: u32,
    labels_and_variables: u32,
    cpu: Cpu,
    encoding: Encoding,
}

#[derive(Debug)]
pub(crate) struct Fallback {
    /// Where its symbol is in the list of those that were denied.
    denial: usize,
    before: Footprint,
}

impl Footprint {
    fn of(assembler: &Assembler) -> Footprint {
        Footprint {
            output: assembler.output.extent(),
            flipped_bits: assembler.flipped_bits(),
            label_tag: assembler.label_tag,
            scopes_entered: assembler.symbols.scopes_entered(),
            labels_and_variables: assembler.progress.while_undefined.labels_and_variables,
            cpu: assembler.cpu,
            encoding: assembler.encoding.clone(),
        }
    }
}

impl Fallback {
    /// Begins the block for the symbol that was last said not to be defined.
    pub(super) fn begin(assembler: &Assembler) -> Option<Fallback> {
        let denial: usize = assembler.progress.while_undefined.denied.len().checked_sub(1)?;
        Some(Fallback { denial, before: Footprint::of(assembler) })
    }

    /// If the block was harmless, forgets its denial and those inside it, which the next pass would not repeat.
    pub(crate) fn end(&self, assembler: &mut Assembler) {
        let key: Option<Key> = assembler.progress.while_undefined.denied.get(self.denial).copied();
        let symbol: Option<SymbolId> = key.and_then(|key| assembler.symbols.visible(key));
        if let Some(id) = symbol
            && assembler.symbol_value(id).is_settled()
            && Footprint::of(assembler) == self.before
        {
            assembler.symbols.mark_read(id);
            assembler.progress.while_undefined.denied.truncate(self.denial);
        }
    }
}
