//! The bytes that a source makes, in blocks.
//!
//! A block is a chain of chunks. A statement whose size is not known in pass one gets a chunk to itself, so that all
//! around it keep their offsets, and learn their addresses when it has been sized.

use rasterline_source::{Site, id};

id! {
    pub(crate) ChunkId
}

id! {
    pub(crate) BlockId
}

/// An address, which may lie past `$ffff` in a file.
pub(crate) type WideAddress = i64;

/// Where a chunk runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relocation {
    /// Where it loads.
    None,
    /// Where its `.pseudopc` says.
    Begins,
    /// After the chunk before it.
    Continues,
}

#[derive(Debug)]
pub(crate) struct Chunk {
    pub(crate) block: BlockId,
    pub(crate) load: Option<WideAddress>,
    pub(crate) run: Option<WideAddress>,
    pub(crate) relocation: Relocation,
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_sized: bool,
    /// The statements in it whose bytes are not final.
    pub(crate) unfinished: u32,
    /// The chunk that starts where this one ends, which may be in another block.
    next: Option<ChunkId>,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) name: String,
    pub(crate) is_virtual: bool,
    pub(crate) chunks: Vec<ChunkId>,
    pub(crate) site: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) chunk: ChunkId,
    pub(crate) offset: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    chunks: Vec<Chunk>,
    pub(crate) blocks: Vec<Block>,
}

impl Memory {
    pub(crate) fn chunk(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.index()]
    }

    pub(crate) fn chunk_mut(&mut self, id: ChunkId) -> &mut Chunk {
        &mut self.chunks[id.index()]
    }

    pub(crate) fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    pub(crate) fn first_chunk(&self, block: BlockId) -> ChunkId {
        self.block(block).chunks[0]
    }

    pub(crate) fn last_chunk(&self, block: BlockId) -> ChunkId {
        self.block(block).chunks[self.block(block).chunks.len() - 1]
    }

    /// A block without an address.
    pub(crate) fn add_block(&mut self, name: String, is_virtual: bool, site: Option<Site>) -> BlockId {
        self.blocks.push(Block { name, is_virtual, chunks: Vec::new(), site });
        let block = BlockId::new(self.blocks.len() - 1);
        self.add_chunk(block, Relocation::None);
        block
    }

    fn add_chunk(&mut self, block: BlockId, relocation: Relocation) -> ChunkId {
        let id = ChunkId::new(self.chunks.len());
        self.chunks.push(Chunk {
            block,
            load: None,
            run: None,
            relocation,
            bytes: Vec::new(),
            is_sized: true,
            unfinished: 0,
            next: None,
        });
        self.blocks[block.index()].chunks.push(id);
        id
    }

    /// Ends `last`, and gives the chunk with which its block goes on.
    pub(crate) fn continue_after(&mut self, last: ChunkId, relocation: Relocation) -> ChunkId {
        let next: ChunkId = self.add_chunk(self.chunk(last).block, relocation);
        self.join(last, next);
        next
    }

    /// Makes `next` start where `last` ends.
    pub(crate) fn join(&mut self, last: ChunkId, next: ChunkId) {
        self.chunk_mut(last).next = Some(next);
        self.pass_on(last);
    }

    pub(crate) fn place(&mut self, id: ChunkId, address: WideAddress) {
        let chunk: &mut Chunk = self.chunk_mut(id);
        (chunk.load, chunk.run) = (Some(address), Some(address));
        self.pass_on(id);
    }

    /// Gives the chunks after `id` the addresses that follow from its own.
    pub(crate) fn pass_on(&mut self, mut id: ChunkId) {
        while let &Chunk { next: Some(next), is_sized: true, load, run, ref bytes, .. } = self.chunk(id) {
            let [load, run] = [load, run].map(|start| Some(start? + bytes.len() as WideAddress));
            let chunk: &mut Chunk = self.chunk_mut(next);
            let run: Option<WideAddress> = match chunk.relocation {
                Relocation::None => load,
                Relocation::Begins => chunk.run,
                Relocation::Continues => run,
            };
            if (chunk.load, chunk.run) == (load, run) {
                return;
            }
            (chunk.load, chunk.run, id) = (load, run, next);
        }
    }

    pub(crate) fn run_address(&self, position: Position) -> Option<WideAddress> {
        Some(self.chunk(position.chunk).run? + WideAddress::from(position.offset))
    }

    pub(crate) fn load_address(&self, position: Position) -> Option<WideAddress> {
        Some(self.chunk(position.chunk).load? + WideAddress::from(position.offset))
    }

    pub(crate) fn end(&self, block: BlockId) -> Option<WideAddress> {
        let last: &Chunk = self.chunk(self.last_chunk(block));
        Some(last.load? + last.bytes.len() as WideAddress)
    }

    /// A block's address and bytes, once they are final.
    pub(crate) fn contents(&self, block: BlockId) -> Option<(WideAddress, Vec<u8>)> {
        let chunks = self.block(block).chunks.iter().map(|&id| self.chunk(id));
        let is_final: bool = chunks.clone().all(|chunk| chunk.is_sized && chunk.unfinished == 0);
        let start: WideAddress = self.chunk(self.first_chunk(block)).load.filter(|_| is_final)?;
        Some((start, chunks.map(|chunk| chunk.bytes.as_slice()).collect::<Vec<&[u8]>>().concat()))
    }
}
