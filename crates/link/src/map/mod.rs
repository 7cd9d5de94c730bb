//! Who holds which addresses after a link.

mod picture;
mod text;

use crate::region::{Region, RegionMap, bytes, merge};

const MAIN_MEMORY: Region = Region { start: Region::ZERO_PAGE.end, end: u32::MAX };

/// What an entry's addresses hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Code or data that is used where it loads.
    Bytes,
    /// Bytes that the program copies to the given address.
    CopiedTo(u32),
    /// Room for the bytes that load at the given address.
    CopiedFrom(u32),
    Variables,
    /// Kept free by the layout, or used by number in the source.
    Reserved,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapEntry {
    pub name: String,
    /// The object or source that it is from; empty for the layout's own.
    pub object: String,
    pub region: Region,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryMap {
    /// In no particular order. None is empty.
    pub entries: Vec<MapEntry>,
    /// The room that the linker was allowed to use, zero page included.
    pub available: Vec<Region>,
    /// What the machine has at other addresses.
    pub landmarks: &'static [(Region, &'static str)],
    /// The name and size of each thing that found no room.
    pub unplaced: Vec<(String, u32)>,
}

impl MapEntry {
    fn what(&self) -> String {
        match self.usage {
            Usage::Bytes => "loaded".to_owned(),
            Usage::CopiedTo(run) => format!("loaded, runs at ${run:04x}"),
            Usage::CopiedFrom(load) => format!("copied from ${load:04x}"),
            Usage::Variables => "variables".to_owned(),
            Usage::Reserved => "reserved".to_owned(),
        }
    }
}

/// A line of a map.
#[derive(Clone, Copy)]
enum Stretch<'a> {
    Held(&'a MapEntry),
    Free,
    Landmark(&'static str),
}

impl MemoryMap {
    /// All that is known of the addresses, in ascending order. Landmarks show where nothing else does.
    fn stretches(&self) -> Vec<(Region, Stretch<'_>)> {
        let mut background = RegionMap::<Stretch<'_>>::new();
        self.landmarks.iter().for_each(|&(region, name)| background.insert(region, Stretch::Landmark(name)));
        for region in self.free() {
            let sides = region.intersection(Region::ZERO_PAGE).into_iter().chain(region.without(Region::ZERO_PAGE));
            sides.for_each(|side| background.insert(side, Stretch::Free));
        }
        self.entries.iter().for_each(|entry| background.remove(entry.region));
        let held = self.entries.iter().map(|entry| (entry.region, Stretch::Held(entry)));
        let mut stretches: Vec<(Region, Stretch<'_>)> = held.chain(background.within(Region::MEMORY)).collect();
        stretches.sort_by_key(|&(region, _)| region);
        stretches
    }

    /// `12 bytes used, 244 free`, of the addresses in `area`.
    fn summary(&self, area: Region) -> String {
        let total = |regions: Vec<Region>| {
            regions.iter().filter_map(|region| region.intersection(area)).map(Region::size).sum()
        };
        let used = self.entries.iter().filter(|entry| entry.usage != Usage::Reserved).map(|entry| entry.region);
        format!("{} used, {} free", bytes(total(merge(used))), total(self.free()))
    }

    /// The available room that nothing holds, in ascending order.
    pub fn free(&self) -> Vec<Region> {
        let mut free = RegionMap::<()>::new();
        merge(self.available.iter().copied()).into_iter().for_each(|region| free.insert(region, ()));
        self.entries.iter().for_each(|entry| free.remove(entry.region));
        free.within(Region::MEMORY).map(|(region, ())| region).collect()
    }
}
