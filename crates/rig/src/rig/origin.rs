//! A wrong value's way through the program, as the few instructions that had the most direct say in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rasterline_object::Address;
use rasterline_sim::{Cycle, Direction, Region};
use rustc_hash::FxHashSet;

use super::{Place, Rig};
use crate::banks::Located;
use crate::trail::origins::{DEPTH, Origin, OriginId, Origins, registers_of};
use crate::watcher::taint::Writer;
use crate::wording::{grouped, table};
use crate::words::Register;

const LINKS_SHOWN: usize = 16;

/// An instruction on the way. They are ordered by how far they are from the value, and then the newest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    distance: u8,
    id: Reverse<OriginId>,
    /// Whether it only had a say in an address.
    is_for_address: bool,
}

/// A plain store or push needs no row, since the row of the instruction that reads it names its line.
fn is_copy(origin: &Origin) -> bool {
    origin.read.is_none() && origin.written.is_some()
}

/// The nearest instructions behind `last`, each once and oldest first, and whether there are more.
fn nearest_links(origins: &Origins, last: OriginId) -> (Vec<Link>, bool) {
    let mut queue = BinaryHeap::from([Reverse(Link { distance: 0, id: Reverse(last), is_for_address: false })]);
    let mut seen = FxHashSet::<OriginId>::default();
    let mut shown = FxHashSet::<Located>::default();
    let mut links = Vec::<Link>::new();
    while let Some(Reverse(link)) = queue.pop().filter(|_| links.len() <= LINKS_SHOWN) {
        if link.distance > DEPTH || !seen.insert(link.id.0) {
            continue;
        }
        let origin: &Origin = origins.get(link.id.0);
        let takes_row: bool = !is_copy(origin) && shown.insert(origin.footprint.place());
        links.extend(takes_row.then_some(link));
        // Distance is counted in rows, so that the earlier laps of a loop are looked through.
        let distance: u8 = link.distance + u8::from(takes_row);
        let value = |&id: &OriginId| Link { distance, id: Reverse(id), ..link };
        let address = |&id: &OriginId| Link { distance: distance + 1, id: Reverse(id), is_for_address: true };
        queue.extend(origin.values.iter().flatten().map(value).map(Reverse));
        queue.extend(origin.addresses.iter().flatten().map(address).map(Reverse));
    }
    let has_more: bool = links.len() > LINKS_SHOWN;
    links.truncate(LINKS_SHOWN);
    links.sort_by_key(|link| link.id.0);
    (links, has_more)
}

impl Rig {
    /// A note on where the value in `place` came from, unless the other notes show all of that. It needs a recorder.
    pub fn origin_of(&self, place: Place) -> Option<String> {
        let origins: &Origins = &self.recorder()?.origins;
        let (name, last, listed_from): (String, OriginId, Option<Cycle>) = match place {
            Place::Register(register) => {
                (register.title(), origins.of_register(register, &self.watcher.registers)?, None)
            }
            Place::HiddenRam(address) => {
                (self.describe_ram(address), origins.of_memory(address, Region::Ram, &self.watcher.shadow)?, None)
            }
            Place::Memory(address) => {
                let region: Region = self.computer.region(address, Direction::Write);
                let listed = self.recorded_store(address).filter(|_| self.way_to_store(place).is_some());
                let listed_from: Option<Cycle> = listed.and_then(|store| Some(store.steps.first()?.step.start));
                (self.describe(address), origins.of_memory(address, region, &self.watcher.shadow)?, listed_from)
            }
        };
        let (links, has_more): (Vec<Link>, bool) = nearest_links(origins, last);
        let is_listed = |link: &Link| {
            let start: Cycle = origins.get(link.id.0).footprint.step.start;
            listed_from.is_some_and(|from| start >= from) || self.is_among_the_last(start)
        };
        if links.iter().all(is_listed) {
            return None;
        }
        let rows: Vec<Vec<String>> = links.iter().map(|link| self.link_cells(origins, link)).collect();
        let cut: &str = if has_more { " (the nearest steps)" } else { "" };
        Some(format!("where the value in {name} came from, oldest first{cut}:\n{}", table(&rows, "  ").trim_end()))
    }

    fn link_cells(&self, origins: &Origins, link: &Link) -> Vec<String> {
        let origin: &Origin = origins.get(link.id.0);
        let result: Option<String> = match (origin.written, registers_of(origin.opcode).1.first()) {
            (Some((_, value, _)), _) => Some(format!("gives ${value:02x}")),
            (_, Some(Register::Carry)) => Some(format!("carry={}", u8::from(origin.after.carry))),
            (_, Some(register)) => {
                Some(format!("{}=${:02x}", register.title().to_lowercase(), register.read(&origin.after)))
            }
            (None, None) => None,
        };
        let remarks: [Option<String>; 3] = [
            link.is_for_address.then(|| "for an address".to_owned()),
            (origin.times > 1).then(|| format!("{} times", grouped(origin.times.into()))),
            self.source_of_byte(origins, origin),
        ];
        let frame: Option<u64> = self.clock().moment(origin.footprint.step.start).map(|moment| moment.frame);
        vec![
            frame.map(|frame| format!("frame {frame}")).unwrap_or_default(),
            self.line_or_name(origin),
            origin.footprint.action(self.watcher.cpu, &self.programs, &self.memory()),
            result.unwrap_or_default(),
            remarks.into_iter().flatten().collect::<Vec<String>>().join("; "),
        ]
    }

    fn line_or_name(&self, Origin { footprint, .. }: &Origin) -> String {
        let line: String = footprint.source(&self.programs);
        if line.is_empty() { self.code_name(footprint.place()) } else { line }
    }

    /// The byte that an instruction read, and what had put it there.
    fn source_of_byte(&self, origins: &Origins, origin: &Origin) -> Option<String> {
        let storer: Option<String> = origin.values[0].map(|id| self.line_or_name(origins.get(id)));
        let Some(((address, value, region), writer)) = origin.read else {
            return storer.map(|line| format!("its operand was stored at {line}"));
        };
        let code = |address: Address| self.source_of(address).unwrap_or_else(|| self.code_name(self.locate(address)));
        let history: String = match (storer, region, writer) {
            (storer, ..) if origin.times > 1 => return storer.map(|line| format!("from what was stored at {line}")),
            (Some(line), ..) => format!(", stored at {line}"),
            (None, Region::Ram, Writer::Instruction(writer)) => format!(", stored at {}", code(writer)),
            (None, Region::Ram, Writer::Load) => ", as loaded".to_owned(),
            (None, Region::Ram, Writer::Test | Writer::Input) => ", set by the test".to_owned(),
            (None, Region::Ram, Writer::Nothing) => ", which nothing had set".to_owned(),
            (None, ..) => String::new(),
        };
        Some(format!("read ${value:02x} from ${address:04x}{history}"))
    }
}
