//! Stretches of addresses, and who holds them.

use std::collections::BTreeMap;
use std::fmt;

use rasterline_object::MEMORY_SIZE;

pub(crate) const PAGE_SIZE: u32 = 0x100;

/// The addresses from `start` up to, and without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region {
    pub start: u32,
    pub end: u32,
}

impl Region {
    pub const MEMORY: Region = Region::sized(0, MEMORY_SIZE);
    pub const ZERO_PAGE: Region = Region::sized(0, PAGE_SIZE);

    /// With both ends included, as memory maps are written.
    pub const fn inclusive(first: u32, last: u32) -> Region {
        Region { start: first, end: last + 1 }
    }

    pub const fn sized(start: u32, size: u32) -> Region {
        Region { start, end: start.saturating_add(size) }
    }

    pub const fn size(self) -> u32 {
        self.end - self.start
    }

    pub fn contains(self, other: Region) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The addresses in both, if there are any.
    pub fn intersection(self, other: Region) -> Option<Region> {
        let common = Region { start: self.start.max(other.start), end: self.end.min(other.end) };
        (common.start < common.end).then_some(common)
    }

    /// What is left below and above `other`.
    pub(crate) fn without(self, other: Region) -> impl Iterator<Item = Region> {
        let sides: [Region; 2] = [Region { start: 0, end: other.start }, Region { start: other.end, end: u32::MAX }];
        sides.into_iter().filter_map(move |side| self.intersection(side))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: usize = if self.end <= PAGE_SIZE { 2 } else { 4 };
        match self.size() {
            0 | 1 => formatter.pad(&format!("${:0digits$x}", self.start)),
            _ => formatter.pad(&format!("${:0digits$x}-${:0digits$x}", self.start, self.end - 1)),
        }
    }
}

/// The same addresses in ascending order, with touching regions joined.
pub(crate) fn merge(regions: impl IntoIterator<Item = Region>) -> Vec<Region> {
    let mut merged: Vec<Region> = regions.into_iter().collect();
    merged.sort();
    merged.dedup_by(|later, earlier| {
        let touches: bool = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    merged
}

/// `$02-$06, $f7-$fe`.
pub(crate) fn list(regions: impl IntoIterator<Item = Region>) -> String {
    merge(regions).iter().map(Region::to_string).collect::<Vec<String>>().join(", ")
}

/// `1 byte`, `2 bytes`.
pub(crate) fn bytes(count: u32) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

/// Regions that do not overlap, each with a value.
#[derive(Clone, Debug)]
pub(crate) struct RegionMap<T> {
    by_end: BTreeMap<u32, (u32, T)>,
}

impl<T: Copy> RegionMap<T> {
    pub(crate) fn new() -> RegionMap<T> {
        RegionMap { by_end: BTreeMap::new() }
    }

    /// The parts of entries that lie in `window`, in ascending order.
    pub(crate) fn within(&self, window: Region) -> impl Iterator<Item = (Region, T)> {
        let later = self.by_end.range(window.start.saturating_add(1)..);
        later.map_while(move |(&end, &(start, value))| Some((window.intersection(Region { start, end })?, value)))
    }

    pub(crate) fn remove(&mut self, region: Region) {
        while let Some((&end, &(start, value))) = self.by_end.range(region.start.saturating_add(1)..).next() {
            let entry = Region { start, end };
            if entry.intersection(region).is_none() {
                break;
            }
            self.by_end.remove(&end);
            self.by_end.extend(entry.without(region).map(|rest| (rest.end, (rest.start, value))));
        }
    }

    /// Replaces whatever was there.
    pub(crate) fn insert(&mut self, region: Region, value: T) {
        if region.size() > 0 {
            self.remove(region);
            self.by_end.insert(region.end, (region.start, value));
        }
    }
}
