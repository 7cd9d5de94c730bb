//! Finds the banks: bytes that are not always at the addresses that they were assembled for.
//!
//! Each section is cut into pieces wherever the source relocates it. Pieces that come and go together form a set: an
//! ld65 memory area, a copied segment, or else one section or relocated block. A set is a bank if it is copied, or if
//! it runs where another set does.

use std::ops::Range;

use rasterline_object::{Address, Bank, BankId, Block, Expression, Object, Offset, SectionId, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inputs::{Inputs, SectionKey, has_bytes};
use crate::patch::Contents;
use crate::placement::{MemoryArea, Placement, Spot};
use crate::region::{Region, RegionMap, merge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Set<'a> {
    Area {
        index: usize,
        is_copied: bool,
    },
    CopiedSegment(&'a str),
    Section(SectionKey),
    /// With the origin of its pieces.
    Relocated(SectionKey, i64),
}

/// Bytes of one section that run in a row.
struct Piece<'a> {
    section: SectionKey,
    offsets: Range<Offset>,
    /// The address at which it would have the section's first byte.
    origin: i64,
    set: Set<'a>,
}

impl Piece<'_> {
    /// Where it runs, as far as that is in memory.
    fn region(&self) -> Option<Region> {
        let start = u32::try_from(self.origin + i64::from(self.offsets.start)).ok()?;
        Region::sized(start, self.offsets.len() as u32).intersection(Region::MEMORY)
    }
}

#[derive(Default)]
pub(crate) struct Banks<'a> {
    /// By section and offset. Empty if there are no banks.
    pieces: Vec<Piece<'a>>,
    ids: FxHashMap<Set<'a>, BankId>,
    pub(crate) list: Vec<Bank>,
}

impl<'a> Banks<'a> {
    pub(crate) fn find(inputs: &Inputs<'a>, placement: &Placement) -> Banks<'a> {
        // Without debug information there are no labels or lines to tell apart.
        if inputs.objects().all(|(_, object)| object.rows.is_empty()) {
            return Banks::default();
        }
        let mut banks = Banks { pieces: pieces(inputs, placement), ..Banks::default() };
        if !banks.pieces.iter().any(|piece| is_bank_by_itself(piece.set, placement))
            && overlapping(&banks.pieces, placement).is_empty()
        {
            return Banks::default();
        }
        let first_labels: FxHashMap<Set<'a>, &str> = banks.first_labels(inputs, placement);
        banks.absorb_patches(&first_labels);
        let overlapping: FxHashSet<Set<'a>> = overlapping(&banks.pieces, placement);
        for piece in &banks.pieces {
            let is_bank: bool = is_bank_by_itself(piece.set, placement) || overlapping.contains(&piece.set);
            if let Some(region) = piece.region().filter(|_| is_bank && !banks.ids.contains_key(&piece.set)) {
                banks.ids.insert(piece.set, BankId::new(banks.list.len()));
                banks.list.push(describe(piece.set, first_labels.get(&piece.set).copied(), region, placement));
            }
        }
        banks
    }

    /// The pieces of `section` that hold `offset` or end at it, the later first.
    fn pieces_at(&self, section: SectionKey, offset: Offset) -> impl Iterator<Item = &Piece<'a>> {
        let end: usize = self.pieces.partition_point(|piece| (piece.section, piece.offsets.start) <= (section, offset));
        self.pieces[..end].iter().rev().take_while(move |piece| piece.section == section && offset <= piece.offsets.end)
    }

    /// A label between two pieces belongs to the one that its value counts in.
    fn piece_of_label(&self, section: SectionKey, offset: Offset, value: i64) -> Option<&Piece<'a>> {
        self.pieces_at(section, offset).find(|piece| piece.origin + i64::from(offset) == value)
    }

    pub(crate) fn of_byte(&self, section: SectionKey, offset: Offset) -> Option<BankId> {
        self.ids.get(&self.pieces_at(section, offset).next()?.set).copied()
    }

    pub(crate) fn of_label(&self, section: SectionKey, offset: Offset, value: i64) -> Option<BankId> {
        self.ids.get(&self.piece_of_label(section, offset, value)?.set).copied()
    }

    /// The name of each set's earliest label.
    fn first_labels(&self, inputs: &Inputs<'a>, placement: &Placement) -> FxHashMap<Set<'a>, &'a str> {
        let mut firsts = FxHashMap::<Set<'a>, (bool, i64, &'a str)>::default();
        for (id, object) in inputs.objects() {
            for symbol in &object.symbols {
                let Some((section, offset)) = definition(object, symbol) else { continue };
                let key: SectionKey = inputs.key(id, section);
                let placed = || Some(i64::from(placement.spot(key)?.run) + i64::from(offset));
                let Some(value) = object.fixed_value(symbol).or_else(placed) else { continue };
                let Some(piece) = self.piece_of_label(key, offset, value) else { continue };
                let rank: (bool, i64, &'a str) = (symbol.in_unnamed_scope, value, &symbol.name);
                firsts.entry(piece.set).and_modify(|first| *first = rank.min(*first)).or_insert(rank);
            }
        }
        firsts.into_iter().map(|(set, (.., name))| (set, name)).collect()
    }

    /// A section without labels that lands inside a larger one changes that code, and is no rival to it.
    fn absorb_patches(&mut self, first_labels: &FxHashMap<Set<'a>, &str>) {
        let mut held = RegionMap::<(Region, Set<'a>)>::new();
        for piece in self.pieces.iter_mut().filter(|piece| matches!(piece.set, Set::Section(_))) {
            let Some(region) = piece.region() else { continue };
            let host: Option<(Region, Set<'a>)> = held.within(region).next().map(|(_, host)| host);
            match host.filter(|&(whole, _)| whole.contains(region) && whole != region) {
                Some((_, set)) if !first_labels.contains_key(&piece.set) => piece.set = set,
                _ => held.insert(region, (region, piece.set)),
            }
        }
    }

    /// The bytes of each bank. Where its own pieces overlap, the later one's win.
    pub(crate) fn blocks(&self, contents: &Contents<'_>) -> Vec<Block> {
        let mut visible: Vec<RegionMap<&Piece<'a>>> = vec![RegionMap::new(); self.list.len()];
        for piece in &self.pieces {
            if let (Some(id), Some(region)) = (self.ids.get(&piece.set), piece.region()) {
                visible[id.index()].insert(region, piece);
            }
        }
        let mut blocks = Vec::<Block>::new();
        for (index, parts) in visible.iter().enumerate() {
            for (part, piece) in parts.within(Region::MEMORY) {
                let offset = (i64::from(part.start) - piece.origin) as usize;
                let bytes: &[u8] = &contents.of(piece.section)[offset..][..part.size() as usize];
                append(&mut blocks, part.start as Address, bytes, Some(BankId::new(index)));
            }
        }
        blocks
    }
}

/// Adds bytes to the last block if they follow it, or else begins another.
pub(crate) fn append(blocks: &mut Vec<Block>, address: Address, bytes: &[u8], bank: Option<BankId>) {
    match blocks.last_mut() {
        Some(block) if (block.end(), block.bank) == (address.into(), bank) => block.bytes.extend_from_slice(bytes),
        _ => blocks.push(Block { address, bytes: bytes.to_vec(), bank }),
    }
}

/// Where a label stands among the bytes. A value in a fixed section does not say, since an ELF file may have chosen
/// that section by the address alone.
pub(crate) fn definition(object: &Object, symbol: &Symbol) -> Option<(SectionId, Offset)> {
    match symbol.value {
        _ if symbol.kind != SymbolKind::Label => None,
        Expression::Section(id, offset) if object.sections[id.index()].address.is_none() => {
            Some((id, offset.try_into().ok()?))
        }
        _ => symbol.defined_at,
    }
}

fn pieces<'a>(inputs: &Inputs<'a>, placement: &Placement) -> Vec<Piece<'a>> {
    let mut relocated = FxHashMap::<SectionKey, Vec<(Range<Offset>, i64)>>::default();
    for (id, object) in inputs.objects() {
        for row in &object.rows {
            let Some(address) = row.run_address else { continue };
            let origin = i64::from(address) - i64::from(row.offset);
            let stretches = relocated.entry(inputs.key(id, row.section)).or_default();
            match stretches.last_mut() {
                Some((offsets, last)) if (offsets.end, *last) == (row.offset, origin) => offsets.end += row.size,
                _ => stretches.push((row.offset..row.offset + row.size, origin)),
            }
        }
    }
    let mut pieces = Vec::<Piece<'a>>::new();
    for (key, section) in inputs.sections().filter(|(_, section)| has_bytes(section)) {
        let Some(Spot { run, load: Some(load) }) = placement.spot(key) else { continue };
        let own_set: Set<'a> = match placement.area_of.get(&key) {
            Some(&(load, run)) => Set::Area { index: run, is_copied: load != run },
            None if load != run => Set::CopiedSegment(&section.name),
            None => Set::Section(key),
        };
        let size = section.bytes.len() as Offset;
        let mut next: Offset = 0;
        let mut add = |end: Offset, origin: i64, set: Set<'a>| {
            let offsets: Range<Offset> = next..end.min(size);
            if !offsets.is_empty() {
                next = offsets.end;
                pieces.push(Piece { section: key, offsets, origin, set });
            }
        };
        for (offsets, origin) in relocated.remove(&key).into_iter().flatten() {
            if origin != i64::from(run) {
                add(offsets.start, run.into(), own_set);
                add(offsets.end, origin, Set::Relocated(key, origin));
            }
        }
        add(size, run.into(), own_set);
    }
    pieces
}

fn is_copied(set: Set<'_>) -> bool {
    matches!(set, Set::Area { is_copied: true, .. } | Set::CopiedSegment(_) | Set::Relocated(..))
}

fn is_bank_by_itself(set: Set<'_>, placement: &Placement) -> bool {
    is_copied(set) || matches!(set, Set::Area { index, .. } if placement.areas[index].stands_apart)
}

/// The sets that share an address with another.
fn overlapping<'a>(pieces: &[Piece<'a>], placement: &Placement) -> FxHashSet<Set<'a>> {
    let mut regions = FxHashMap::<Set<'a>, Vec<Region>>::default();
    pieces.iter().for_each(|piece| regions.entry(piece.set).or_default().extend(piece.region()));
    // An area's filler hides what lies under it as well as its code does.
    for (index, area) in placement.areas.iter().enumerate() {
        regions.entry(Set::Area { index, is_copied: false }).or_default().extend(area.written);
    }
    let claims = regions.into_iter().flat_map(|(set, own)| merge(own).into_iter().map(move |region| (region, set)));
    let mut claims: Vec<(Region, Set<'a>)> = claims.collect();
    claims.sort_by_key(|&(region, _)| region);
    let mut found = FxHashSet::<Set<'a>>::default();
    let mut furthest: Option<(u32, Set<'a>)> = None;
    for (region, set) in claims {
        if let Some((_, earlier)) = furthest.filter(|&(end, _)| region.start < end) {
            found.extend([earlier, set]);
        }
        furthest = furthest.filter(|&(end, _)| end >= region.end).or(Some((region.end, set)));
    }
    found
}

fn describe(set: Set<'_>, first_label: Option<&str>, region: Region, placement: &Placement) -> Bank {
    let (name, number): (String, Option<u32>) = match set {
        Set::Area { index, .. } => {
            let area: &MemoryArea = &placement.areas[index];
            (area.name.clone(), area.bank)
        }
        Set::CopiedSegment(name) => (name.to_owned(), None),
        Set::Section(_) | Set::Relocated(..) => (first_label.map_or_else(|| region.to_string(), str::to_owned), None),
    };
    Bank { name, number, is_copied: is_copied(set) }
}
