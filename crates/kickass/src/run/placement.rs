//! Origins, blocks and the current segment.

use rasterline_asm::{Fallible, limits};
use rasterline_source::{Diagnostic, Name, Site};

use super::outcome::Copy;
use super::{Machine, Memo};
use crate::memory::{BlockId, ChunkId, Position, Relocation, WideAddress};
use crate::segments::{DEFAULT, Gatherer, Piece, Recipe, Segment, SegmentId, flatten};

/// Where a segment starts if nothing says.
const USUAL_START: WideAddress = 0x2000;

fn aligned(address: WideAddress, segment: &Segment) -> WideAddress {
    address + (-address).rem_euclid(segment.alignment.unwrap_or(1))
}

impl Machine<'_, '_> {
    pub(super) fn add_default_segment(&mut self) {
        let _ = self.add_segment(Segment { name: "Default".to_owned(), ..Segment::default() }, None);
        self.use_segment(DEFAULT);
    }

    pub(super) fn add_segment(&mut self, mut segment: Segment, start: Option<WideAddress>) -> Fallible<SegmentId> {
        let id = SegmentId::new(self.made.segments.all.len());
        if let Some(&first) = self.made.segments.by_name.get(&segment.name) {
            let error = Diagnostic::error(format!("the segment `{}` is already defined", segment.name));
            let first: Option<Site> = self.made.segments.get(first).recipe.site;
            return Err(first.into_iter().fold(error, |error, site| error.also(site, "the first definition")).into());
        }
        let block: BlockId = self.add_block(segment.name.clone(), segment.is_virtual, segment.recipe.site)?;
        if segment.start_after.is_none() {
            self.made
                .memory
                .place(self.made.memory.first_chunk(block), aligned(start.unwrap_or(USUAL_START), &segment));
        }
        if !segment.is_scratch {
            self.made.segments.by_name.insert(segment.name.clone(), id);
        }
        segment.blocks.push(block);
        self.made.segments.all.push(segment);
        Ok(id)
    }

    fn add_block(&mut self, name: String, is_virtual: bool, site: Option<Site>) -> Fallible<BlockId> {
        if self.made.memory.blocks.len() >= limits::SECTIONS {
            return Err(self.stop(format!("there are more than the limit of {} blocks", limits::SECTIONS)));
        }
        self.spend(name.len() / 4)?;
        Ok(self.made.memory.add_block(name, is_virtual, site))
    }

    fn last_block(&self, segment: SegmentId) -> BlockId {
        let blocks: &[BlockId] = &self.made.segments.get(segment).blocks;
        blocks[blocks.len() - 1]
    }

    pub(super) fn use_segment(&mut self, segment: SegmentId) {
        (self.segment, self.chunk) = (segment, self.made.memory.last_chunk(self.last_block(segment)));
    }

    fn expect_no_relocation(&self, what: &str) -> Fallible {
        if self.made.memory.chunk(self.chunk).relocation != Relocation::None {
            fail!("{what} inside `.pseudopc`");
        }
        Ok(())
    }

    pub(super) fn switch_segment(&mut self, name: Name) -> Fallible {
        if self.is_first_pass() {
            self.expect_no_relocation("the segment cannot change")?;
            self.use_segment(self.made.segments.find(self.world.spelling(name))?);
        }
        Ok(())
    }

    /// Starts a block with the name that is on the stack, and gives its first chunk.
    fn start_block(&mut self, is_virtual: bool) -> Fallible<ChunkId> {
        let name: String = self.pop_text()?.unwrap_or_default().to_string();
        if let Memo::Start(chunk) = self.statement.memo {
            let block: BlockId = self.made.memory.chunk(chunk).block;
            self.made.memory.blocks[block.index()].name = name;
            return Ok(chunk);
        }
        self.expect_no_relocation("a block cannot start")?;
        let is_virtual: bool = is_virtual || self.made.segments.get(self.segment).is_virtual;
        let block: BlockId = self.add_block(name, is_virtual, Some(self.site()))?;
        self.made.segments.all[self.segment.index()].blocks.push(block);
        self.use_segment(self.segment);
        self.statement.memo = Memo::Start(self.chunk);
        Ok(self.chunk)
    }

    fn pop_address(&mut self) -> Fallible<Option<WideAddress>> {
        match self.pop_number()?.known().map(|address| WideAddress::from(address as i32)) {
            Some(address @ ..0) => fail!("an address cannot be negative, as {address} is"),
            address => Ok(address),
        }
    }

    pub(super) fn origin(&mut self, is_virtual: bool) -> Fallible {
        let chunk: ChunkId = self.start_block(is_virtual)?;
        self.doubt_address();
        self.pop_address()?.into_iter().for_each(|address| self.made.memory.place(chunk, address));
        Ok(())
    }

    /// `.memblock`.
    pub(super) fn next_block(&mut self) -> Fallible {
        let (last, first): (ChunkId, ChunkId) = (self.chunk, self.start_block(false)?);
        if self.is_first_pass() {
            self.made.memory.join(last, first);
        }
        Ok(())
    }

    pub(super) fn relocate(&mut self) -> Fallible {
        self.doubt_address();
        let address: Option<WideAddress> = self.pop_address()?;
        if self.is_first_pass() {
            self.expect_no_relocation("there cannot be another")?;
            self.spend(32)?;
            self.chunk = self.made.memory.continue_after(self.chunk, Relocation::Begins);
            self.statement.memo = Memo::Start(self.chunk);
        }
        if let Memo::Start(chunk) = self.statement.memo {
            self.made.memory.chunk_mut(chunk).run = address;
            self.made.memory.pass_on(chunk);
        }
        Ok(())
    }

    pub(super) fn end_relocation(&mut self) {
        self.chunk = self.made.memory.continue_after(self.chunk, Relocation::None);
    }

    /// The segments that start after another and have no address yet, each with the name of that other.
    fn unplaced(&self) -> impl Iterator<Item = (&Segment, &str)> {
        let is_unplaced =
            |segment: &&Segment| self.made.memory.chunk(self.made.memory.first_chunk(segment.blocks[0])).load.is_none();
        self.made
            .segments
            .all
            .iter()
            .filter(is_unplaced)
            .filter_map(|segment| Some((segment, segment.start_after.as_deref()?)))
    }

    /// Gives an address to each of those that can have one by now, and says whether there was any.
    pub(super) fn place_followers(&mut self) -> bool {
        let mut has_placed: bool = false;
        loop {
            let start = |(segment, leader): (&Segment, &str)| {
                let end: WideAddress =
                    self.made.memory.end(self.last_block(*self.made.segments.by_name.get(leader)?))?;
                Some((self.made.memory.first_chunk(segment.blocks[0]), aligned(end, segment)))
            };
            let starts: Vec<(ChunkId, WideAddress)> = self.unplaced().filter_map(start).collect();
            self.steps += self.made.segments.all.len() as u64;
            if starts.is_empty() || self.steps > limits::STEPS {
                return has_placed;
            }
            starts.into_iter().for_each(|(chunk, address)| self.made.memory.place(chunk, address));
            has_placed = true;
        }
    }

    /// Reports the first segment that will never have an address, if that is its own fault.
    pub(super) fn report_unplaced(&mut self) {
        let is_deadlocked: bool = !self.journal.events.is_empty();
        let leads_back = |name: &str| {
            let leader =
                |name: &&str| self.made.segments.get(*self.made.segments.by_name.get(*name)?).start_after.as_deref();
            std::iter::successors(Some(name), leader).nth(self.made.segments.all.len()).is_some()
        };
        let fault = |(segment, leader): (&Segment, &str)| match self.made.segments.find(leader) {
            Err(unknown) => Some((*unknown, segment.recipe.site?)),
            Ok(_) if is_deadlocked && !leads_back(leader) => None,
            Ok(_) => Some((
                Diagnostic::error(format!("the end of `{leader}` is never known, so nothing can start after it")),
                segment.recipe.site?,
            )),
        };
        let found: Option<(Diagnostic, Site)> = self.unplaced().take(limits::REPORTS).find_map(fault);
        if let Some((error, site)) = found.filter(|_| !self.world.reports.has_errors()) {
            self.world.report(error, site);
        }
    }

    pub(super) fn segment_out(&mut self, list: u32) -> Fallible {
        let recipe: Option<Recipe> = self.with_parameters(list, Machine::recipe)?;
        // In pass one, any segment may still grow.
        let pieces: Option<Vec<Piece>> = match recipe
            .filter(|recipe| !self.is_first_pass() || recipe.segments.is_empty())
        {
            Some(recipe) => Gatherer::new(&self.made.segments, &self.made.memory, self.world).gather(&recipe, &[])?,
            None => None,
        };
        self.spend(self.made.memory.blocks.len() + self.size / 64)?;
        let Some(pieces) = pieces else {
            self.wait_for_size();
            return Ok(());
        };
        self.draft.bytes = flatten(&pieces)?;
        if let Memo::Unsized(chunk) = self.statement.memo {
            let copy = |piece: &Piece| {
                let to = Position { chunk, offset: (piece.start - pieces[0].start) as u32 };
                Some(Copy { block: piece.block?, addresses: piece.start..piece.end(), to })
            };
            self.made.copies.extend(pieces.iter().filter_map(copy));
        }
        Ok(())
    }
}
