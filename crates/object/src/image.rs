//! A program with every address settled.

use rasterline_source::Site;

use crate::{Address, InstructionSets, NamedOutput, RowKind, SavedFile, SymbolKind};

rasterline_source::id! {
    /// An index into [`Image::banks`].
    pub BankId
}

/// What the linker makes, and what a program file with a label file is read into.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// What loading puts into memory, by ascending address. None is empty, no two overlap, and none names a bank.
    pub blocks: Vec<Block>,
    /// Empty unless debug information was asked for.
    pub banks: Vec<Bank>,
    /// The bytes of every bank, loaded or not, at the addresses where they run. Those of one bank do not overlap.
    pub banked_blocks: Vec<Block>,
    /// Room that the program has claimed but does not load: its variables.
    pub reservations: Vec<Reservation>,
    pub symbols: Vec<ImageSymbol>,
    /// In the order of assembly.
    pub rows: Vec<ImageRow>,
    /// Where the program starts, if its source says.
    pub entry: Option<Address>,
    /// What fills the gaps between blocks in a flat file.
    pub gap_fill: u8,
    pub instruction_sets: InstructionSets,
    pub output: Option<NamedOutput>,
    pub saved_files: Vec<SavedFile>,
}

/// Bytes that are not always at the addresses that they were assembled for: others are assembled for the same
/// addresses, or they load elsewhere and the program copies them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bank {
    /// That of its ld65 memory area or its segment, or else its first label or address.
    pub name: String,
    /// The `bank` of its ld65 memory area.
    pub number: Option<u32>,
    /// It loads in one place and runs in another.
    pub is_copied: bool,
}

/// Bytes and their address. They end at or before `$FFFF`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub address: Address,
    pub bytes: Vec<u8>,
    pub bank: Option<BankId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reservation {
    pub name: String,
    pub address: Address,
    pub size: u32,
}

/// A [`Symbol`](crate::Symbol) with its final value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageSymbol {
    /// With its scopes, joined by `.`. Several symbols may share a name.
    pub name: String,
    pub value: i64,
    pub kind: SymbolKind,
    /// See [`Symbol::in_unnamed_scope`](crate::Symbol::in_unnamed_scope).
    pub in_unnamed_scope: bool,
    /// The bank in which a label was defined.
    pub bank: Option<BankId>,
    pub site: Option<Site>,
}

/// The bytes that one statement made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageRow {
    pub run_address: Address,
    pub load_address: Address,
    pub size: u32,
    /// Kept here, since a later statement may reuse the addresses. Empty for mere room.
    pub bytes: Vec<u8>,
    pub kind: RowKind,
    pub bank: Option<BankId>,
    pub site: Site,
}

impl Block {
    /// A block that is in no bank.
    pub fn new(address: Address, bytes: Vec<u8>) -> Block {
        Block { address, bytes, bank: None }
    }

    /// The address after the last byte.
    pub fn end(&self) -> u32 {
        u32::from(self.address) + self.bytes.len() as u32
    }
}

impl Image {
    /// Everything from the first byte to the last as one block, or `None` if the program has no bytes.
    pub fn flatten(&self) -> Option<Block> {
        let address: Address = self.blocks.first()?.address;
        let mut bytes = Vec::<u8>::new();
        for block in &self.blocks {
            bytes.resize(usize::from(block.address - address), self.gap_fill);
            bytes.extend_from_slice(&block.bytes);
        }
        Some(Block::new(address, bytes))
    }
}
