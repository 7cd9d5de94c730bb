//! Says what did not fit, by how much, and who holds the room.

use std::cmp::Reverse;

use rasterline_source::{Diagnostic, Site};

use super::allocate::free_room;
use super::request::{Request, Role};
use super::room::Room;
use super::{Addresses, MOST_REPORTS, Problem};
use crate::layout::{Machine, hidden_from_vic};
use crate::region::{PAGE_SIZE, Region, RegionMap, bytes, list, merge};

const MOST_HOLDERS: usize = 8;
const MOST_ZERO_PAGE_HOLDERS: usize = 32;

pub(super) fn report(problem: &Problem<'_>, addresses: &Addresses, diagnostics: &mut Vec<Diagnostic>) {
    let failed = problem.requests.iter().zip(addresses).filter(|(_, address)| address.is_none());
    let (zero_page, others): (Vec<&Request<'_>>, Vec<&Request<'_>>) =
        failed.map(|(request, _)| request).partition(|request| request.is_zero_page());
    if zero_page.is_empty() && others.is_empty() {
        return;
    }
    let report = Report { problem, addresses, free: free_room(problem, addresses) };
    if let [first, later @ ..] = &zero_page[..] {
        diagnostics.push(report.explain(first, later));
    }
    for (index, request) in others.iter().enumerate().take(MOST_REPORTS) {
        diagnostics
            .push(report.explain(request, if index + 1 == MOST_REPORTS { &others[MOST_REPORTS..] } else { &[] }));
    }
}

struct Report<'a> {
    problem: &'a Problem<'a>,
    addresses: &'a Addresses,
    free: RegionMap<()>,
}

impl Report<'_> {
    /// The error for `request`, which also stands for the `later` ones.
    fn explain(&self, request: &Request<'_>, later: &[&Request<'_>]) -> Diagnostic {
        let what: String = request.group.describe(self.problem.inputs);
        if request.first_start(0).is_none() {
            return unsatisfiable(request, &what);
        }
        let windows: Vec<Region> = merge(request.windows.iter().copied());
        let size: u32 = request.group.size;
        let gaps = windows.iter().flat_map(|&window| self.free.within(window));
        let usable =
            gaps.map(|(gap, ())| (gap.end.saturating_sub(request.first_start(gap.start).unwrap_or(gap.end)), gap));
        let best: Option<(u32, Region)> = usable.min_by_key(|&(usable, _)| Reverse(usable));
        let shortfall: String = bytes(size.saturating_sub(best.map_or(0, |(usable, _)| usable)));
        let message: String = match (request.vic_bank(), request.role) {
            _ if request.is_zero_page() => format!("zero page is full: {what} does not fit, by {shortfall}"),
            (Some(bank), _) => format!("{what} does not fit in VIC-II bank {bank}, by {shortfall}"),
            (None, Role::Run) => format!("{what} does not fit where it is to run, by {shortfall}"),
            (None, _) => format!("{what} does not fit in memory, by {shortfall}"),
        };
        let mut error = Diagnostic::error(message).maybe_at(request.group.site()).note(needs(request, &windows));
        if let Some((hidden, reason)) = request.vic_bank().and_then(hidden_from_vic) {
            error.notes.push(format!("at {hidden} {reason}"));
        }
        error.notes.extend(best.map(|(_, gap)| format!("the best free range is {gap} ({})", bytes(gap.size()))));
        error.notes.extend(self.holders(request, &windows));
        if !later.is_empty() {
            let total: u32 = later.iter().fold(0, |total, request| total.saturating_add(request.group.size));
            let mut names: Vec<String> =
                later.iter().take(MOST_HOLDERS).map(|request| request.group.describe(self.problem.inputs)).collect();
            names.extend((later.len() > MOST_HOLDERS).then(|| format!("{} more", later.len() - MOST_HOLDERS)));
            error.notes.push(format!("also without room, {} in all: {}", bytes(total), names.join(", ")));
        }
        Diagnostic { help: self.help(request).map(str::to_owned), ..error }
    }

    /// The largest holders of the room, by address.
    fn holders(&self, request: &Request<'_>, windows: &[Region]) -> Option<String> {
        let is_inside = |region: &Region| windows.iter().any(|window| window.intersection(*region).is_some());
        let sections = self.problem.holders(self.addresses).filter(|(region, _)| is_inside(region));
        let reserved = self.problem.room.reserved.iter().filter(|(_, region)| is_inside(region));
        let mut holders: Vec<(Region, String)> = sections
            .map(|(region, holder)| (region, holder.group.describe(self.problem.inputs)))
            .chain(reserved.map(|&(name, region)| (region, format!("reserved: {name}"))))
            .collect();
        let most: usize = if request.is_zero_page() { MOST_ZERO_PAGE_HOLDERS } else { MOST_HOLDERS };
        let left_out: usize = holders.len().saturating_sub(most);
        holders.sort_by_key(|(region, _)| Reverse(region.size()));
        holders.truncate(most);
        holders.sort();
        let mut lines: Vec<String> = holders
            .iter()
            .map(|(region, name)| format!("  {region:<11} {:>11}  {name}", bytes(region.size())))
            .collect();
        lines.extend((left_out > 0).then(|| format!("  and {left_out} more, which a map lists")));
        (!lines.is_empty()).then(|| format!("the room is held by:\n{}", lines.join("\n")))
    }

    fn help(&self, request: &Request<'_>) -> Option<&'static str> {
        let room: &Room<'_> = &self.problem.room;
        match request.vic_bank() {
            _ if room.layout.machine != Machine::C64 => None,
            _ if request.is_zero_page() => (*room.zero_page == *Machine::C64.free_zero_page()).then_some(
                "this is only what the KERNAL and BASIC leave free; take more with `.zprange $02, $8f` in the source, \
                 or with `zero-page = \"no-basic\"` or `\"all\"` in a layout",
            ),
            Some(3) if request.is_loaded() => Some(
                "a file cannot load across I/O to reach $e000; give the segment `run = \"anywhere\"` in a layout, and copy it",
            ),
            None if room.layout.memory.is_none() && request.windows == room.memory => {
                Some("a program that switches BASIC off can set `memory = \"$0801-$cfff\"` in a layout")
            }
            _ => None,
        }
    }
}

fn needs(request: &Request<'_>, windows: &[Region]) -> String {
    let mut text: String = format!("it needs {}", bytes(request.group.size));
    if request.alignment > 1 {
        text += &format!(", aligned to {}", request.alignment);
    }
    if request.has_same_page_blocks() {
        text += ", with each same-page block in one page";
    }
    match windows {
        [] => text + ", but its constraints leave no address at all",
        _ => format!("{text}, within {}", list(windows.iter().copied())),
    }
}

fn unsatisfiable(request: &Request<'_>, what: &str) -> Diagnostic {
    let longest: u32 = request.group.same_page.iter().map(|block| block.len() as u32).max().unwrap_or(0);
    let message: String = match longest.saturating_sub(PAGE_SIZE) {
        0 => format!("no address keeps every same-page block of {what} in one page"),
        excess => format!("a same-page block of {what} is longer than a page, by {}", bytes(excess)),
    };
    let blocks = || request.group.first.same_page.iter();
    let blamed: Option<Site> = blocks().find(|(block, _)| block.len() as u32 == longest).and_then(|&(_, site)| site);
    let error = Diagnostic::error(message).maybe_at(blamed.or(request.group.site()));
    match longest > PAGE_SIZE {
        true => error,
        false => error.help("the linker moves a segment as a whole: put the blocks in segments of their own"),
    }
}
