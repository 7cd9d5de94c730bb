//! Segments: lists of blocks, which may take in other segments and files on their way to an output.

use std::collections::BTreeMap;
use std::rc::Rc;

use rasterline_asm::{Fallible, limits};
use rasterline_object::BASIC_START;
use rasterline_source::{Diagnostic, Lint, Site, closest, id};
use rustc_hash::FxHashMap;

use crate::memory::{BlockId, Memory, WideAddress};
use crate::world::World;

id! {
    pub(crate) SegmentId
}

pub(crate) const DEFAULT: SegmentId = SegmentId::new(0);

/// Segments that take in one another.
const DEPTH: usize = 100;

/// Bytes in a row, on their way to an output.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) name: String,
    pub(crate) start: WideAddress,
    pub(crate) bytes: Vec<u8>,
    /// The block that it is, or is a part of.
    pub(crate) block: Option<BlockId>,
    pub(crate) site: Option<Site>,
}

/// The parameters that every list of blocks has, be it a segment's or a file's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    pub(crate) segments: Vec<String>,
    /// From PRG and SID files.
    pub(crate) loaded: Vec<Piece>,
    pub(crate) allows_overlap: bool,
    pub(crate) min: Option<WideAddress>,
    pub(crate) max: Option<WideAddress>,
    /// What fills all that is unused between those two.
    pub(crate) filler: Option<u8>,
    /// The address for a line of BASIC to start.
    pub(crate) upstart: Option<i64>,
    pub(crate) site: Option<Site>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    pub(crate) name: String,
    /// The first has its address from the segment's parameters.
    pub(crate) blocks: Vec<BlockId>,
    pub(crate) recipe: Recipe,
    pub(crate) start_after: Option<String>,
    pub(crate) alignment: Option<WideAddress>,
    pub(crate) is_virtual: bool,
    pub(crate) is_hidden: bool,
    pub(crate) destination: String,
    /// It holds the code of an assertion, and has no name.
    pub(crate) is_scratch: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Segments {
    pub(crate) all: Vec<Segment>,
    pub(crate) by_name: FxHashMap<String, SegmentId>,
}

/// Works out what segments come to.
pub(crate) struct Gatherer<'a, 'w> {
    segments: &'a Segments,
    memory: &'a Memory,
    world: &'a mut World<'w>,
    known: FxHashMap<SegmentId, Rc<Vec<Piece>>>,
    depth: usize,
}

impl Piece {
    pub(crate) fn new(name: impl Into<String>, start: WideAddress, bytes: Vec<u8>, site: Option<Site>) -> Piece {
        Piece { name: name.into(), start, bytes, block: None, site }
    }

    pub(crate) fn end(&self) -> WideAddress {
        self.start + self.bytes.len() as WideAddress
    }

    pub(crate) fn range(&self) -> String {
        format!("${:04x}-${:04x}", self.start, self.end() - 1)
    }

    fn part(&self, start: WideAddress, end: WideAddress) -> Piece {
        let bytes: Vec<u8> = self.bytes[(start - self.start) as usize..(end - self.start) as usize].to_vec();
        Piece { block: self.block, ..Piece::new(&self.name, start, bytes, self.site) }
    }
}

/// Pieces in order as one stretch, with zeros between them.
pub(crate) fn flatten(pieces: &[Piece]) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::<u8>::new();
    for piece in pieces {
        check_span(pieces[0].start, piece.end())?;
        bytes.resize((piece.start - pieces[0].start) as usize, 0);
        bytes.extend_from_slice(&piece.bytes);
    }
    Ok(bytes)
}

fn check_span(start: WideAddress, end: WideAddress) -> Fallible {
    if end - start > limits::OUTPUT_SIZE as WideAddress {
        fail!("from ${start:04x} to ${end:04x} is more than the limit of {} MB", limits::OUTPUT_SIZE >> 20);
    }
    Ok(())
}

/// `10 SYS target` as a whole BASIC program at `start`.
pub(crate) fn upstart_line(start: WideAddress, target: i64) -> Vec<u8> {
    const SYS: u8 = 0x9E;
    let digits: String = target.to_string();
    let link = (start + 6 + digits.len() as WideAddress) as u16;
    [&link.to_le_bytes()[..], &[10, 0, SYS], digits.as_bytes(), &[0; 3]].concat()
}

impl Segments {
    pub(crate) fn get(&self, id: SegmentId) -> &Segment {
        &self.all[id.index()]
    }

    /// Those that the source can name.
    pub(crate) fn named(&self) -> impl Iterator<Item = (SegmentId, &Segment)> {
        self.all
            .iter()
            .enumerate()
            .filter(|(_, segment)| !segment.is_scratch)
            .map(|(at, segment)| (SegmentId::new(at), segment))
    }

    pub(crate) fn find(&self, name: &str) -> Fallible<SegmentId> {
        let unknown = || {
            let likely: Option<&String> = closest(name, self.named().map(|(_, segment)| &segment.name));
            Diagnostic::error(format!("the segment `{name}` is not defined")).suggest(likely).into()
        };
        self.by_name.get(name).copied().ok_or_else(unknown)
    }
}

impl<'a, 'w> Gatherer<'a, 'w> {
    pub(crate) fn new(segments: &'a Segments, memory: &'a Memory, world: &'a mut World<'w>) -> Gatherer<'a, 'w> {
        Gatherer { segments, memory, world, known: FxHashMap::default(), depth: 0 }
    }

    /// The pieces of a segment, by address, or `None` while some are not final.
    pub(crate) fn segment(&mut self, id: SegmentId) -> Fallible<Option<Rc<Vec<Piece>>>> {
        if let Some(pieces) = self.known.get(&id) {
            return Ok(Some(Rc::clone(pieces)));
        }
        let segment: &Segment = self.segments.get(id);
        if self.depth > DEPTH {
            return Err(Diagnostic::error(format!("the segment `{}` takes in itself", segment.name))
                .maybe_at(segment.recipe.site)
                .into());
        }
        self.depth += 1;
        let pieces: Fallible<Option<Vec<Piece>>> = self.gather(&segment.recipe, &segment.blocks);
        self.depth -= 1;
        Ok(pieces?.map(|pieces| Rc::clone(self.known.entry(id).or_insert(Rc::new(pieces)))))
    }

    /// The same for a recipe that has these blocks of its own.
    pub(crate) fn gather(&mut self, recipe: &Recipe, blocks: &[BlockId]) -> Fallible<Option<Vec<Piece>>> {
        let mut placed = BTreeMap::<WideAddress, Piece>::new();
        for piece in &recipe.loaded {
            self.add(piece.clone(), recipe, &mut placed)?;
        }
        for &id in blocks {
            let Some((start, bytes)) = self.memory.contents(id) else { return Ok(None) };
            let block = self.memory.block(id);
            let piece = Piece { block: Some(id), ..Piece::new(&block.name, start, bytes, block.site) };
            if block.is_virtual { check_bounds(&piece, recipe)? } else { self.add(piece, recipe, &mut placed)? }
        }
        for name in &recipe.segments {
            let id: SegmentId = self.segments.find(name).map_err(|error| error.maybe_at(recipe.site))?;
            let Some(pieces) = self.segment(id)? else { return Ok(None) };
            pieces.iter().try_for_each(|piece| self.add(piece.clone(), recipe, &mut placed))?;
        }
        if let (Some(filler), Some(min), Some(max)) = (recipe.filler, recipe.min, recipe.max) {
            check_span(min, max).map_err(|error| error.maybe_at(recipe.site))?;
            let starts = std::iter::once(min).chain(placed.values().map(Piece::end));
            let gaps: Vec<(WideAddress, WideAddress)> = starts.zip(placed.keys().copied().chain([max + 1])).collect();
            for (start, end) in gaps.into_iter().filter(|(start, end)| start < end) {
                placed.insert(start, Piece::new("Fill", start, vec![filler; (end - start) as usize], recipe.site));
            }
        }
        if let Some(target) = recipe.upstart {
            let line = Piece::new("Basic", BASIC_START.into(), upstart_line(BASIC_START.into(), target), recipe.site);
            self.add(line, &Recipe { allows_overlap: recipe.allows_overlap, ..Recipe::default() }, &mut placed)?;
        }
        Ok(Some(placed.into_values().collect()))
    }

    /// Where it may lie on earlier pieces, it takes their place.
    fn add(&mut self, piece: Piece, recipe: &Recipe, placed: &mut BTreeMap<WideAddress, Piece>) -> Fallible {
        check_bounds(&piece, recipe)?;
        if piece.bytes.is_empty() {
            return Ok(());
        }
        while let Some((&start, earlier)) =
            placed.range(..piece.end()).next_back().filter(|(_, earlier)| earlier.end() > piece.start)
        {
            if !recipe.allows_overlap {
                let message: String = format!(
                    "the block `{}` ({}) overlaps `{}` ({})",
                    piece.name,
                    piece.range(),
                    earlier.name,
                    earlier.range()
                );
                let mut clash: Diagnostic = match self.world.settings.allows_overlap {
                    true => Diagnostic::warning(Lint::Overlap, message),
                    false => Diagnostic::error(message),
                };
                let site: Option<Site> = piece.site.or(recipe.site).or(earlier.site);
                if let Some(other) = earlier.site.filter(|&other| Some(other) != site) {
                    clash = clash.also(other, "the earlier block starts here");
                }
                match site {
                    Some(site) if !clash.is_error() => self.world.report(clash, site),
                    _ => return Err(clash.maybe_at(site).into()),
                }
            }
            let rests =
                [(start, piece.start), (piece.end(), earlier.end())].into_iter().filter(|(start, end)| start < end);
            let rests: Vec<Piece> = rests.map(|(start, end)| earlier.part(start, end)).collect();
            placed.remove(&start);
            placed.extend(rests.into_iter().map(|rest| (rest.start, rest)));
        }
        placed.insert(piece.start, piece);
        Ok(())
    }
}

fn check_bounds(piece: &Piece, recipe: &Recipe) -> Fallible {
    let problem: String = match (recipe.min, recipe.max) {
        _ if piece.bytes.is_empty() => return Ok(()),
        (Some(min), _) if piece.start < min => format!("starts below its segment's `min` of ${min:04x}"),
        (_, Some(max)) if piece.end() - 1 > max => {
            format!("passes its segment's `max` of ${max:04x} by {}", piece.end() - 1 - max)
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("the block `{}` ({}) {problem}", piece.name, piece.range()))
        .maybe_at(piece.site.or(recipe.site))
        .into())
}
