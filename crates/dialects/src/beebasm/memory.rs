//! The 64 KB that a source assembles into, clears, copies and saves from.
//!
//! Bytes are not final until forward references have been patched. So statements only log what they would do, and
//! the log is replayed among the sections: once to find overlaps, and once for the saved bytes.

use std::ops::Range;

use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Assembler, Fallible};
use rasterline_object::{Address, Expression, MEMORY_SIZE, Object, Overlap, Row, SavedFile, Section, SectionKind};
use rasterline_source::{Diagnostic, Site};

use super::state::{Action, Event, Moment, state};

const SIZE: usize = MEMORY_SIZE as usize;
const TAKEN: u8 = 1;
const GUARDED: u8 = 2;

enum Step<'a> {
    Assemble { from: Moment, addresses: Range<usize> },
    Event(&'a Event),
}

pub(super) fn record(assembler: &mut Assembler, action: Action) {
    let moment = Moment { section: assembler.current_section().index(), offset: assembler.offset() as usize };
    let event = Event { moment, action, site: assembler.site() };
    assembler.spend(16);
    state(assembler).pass.events.push(event);
}

fn address(assembler: &mut Assembler, operand: ExprId, greatest: usize) -> Option<usize> {
    assembler.known_in_range(operand, 0..=greatest as i64, "an address").map(|address| address as usize)
}

pub(super) fn ordered(start: usize, end: usize) -> Fallible<Range<usize>> {
    if end < start {
        return Err(Diagnostic::error(format!("the end, ${end:04x}, is before the start, ${start:04x}")).into());
    }
    Ok(start..end)
}

pub(super) fn guard(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    if let Some(address) = address(assembler, operands[0], SIZE - 1) {
        record(assembler, Action::Guard(address));
    }
    Ok(())
}

pub(super) fn clear(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    if let (Some(start), Some(end)) = (address(assembler, operands[0], SIZE - 1), address(assembler, operands[1], SIZE))
    {
        assembler.spend(end.saturating_sub(start) / 64);
        record(assembler, Action::Clear(ordered(start, end)?));
    }
    Ok(())
}

pub(super) fn copy_block(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let [Some(start), Some(end), Some(to)] = [0, 1, 2].map(|index| address(assembler, operands[index], SIZE - 1))
    else {
        return Ok(());
    };
    let from: Range<usize> = start..end.max(start);
    if to + from.len() > SIZE {
        return Err(Diagnostic::error(format!("the copy would end at ${:x}, past $ffff", to + from.len() - 1)).into());
    }
    assembler.spend(from.len() / 32);
    record(assembler, Action::Copy { from, to });
    Ok(())
}

fn start_of(section: &Section) -> usize {
    section.address.unwrap_or(0).into()
}

/// The stretches of output and the events between them, in the order of the source.
fn steps<'a>(sections: &[Section], events: &'a [Event]) -> Vec<Step<'a>> {
    let mut steps = Vec::<Step<'a>>::new();
    let mut events = events.iter().peekable();
    for (index, section) in sections.iter().enumerate() {
        let mut from = Moment { section: index, offset: 0 };
        loop {
            let event: Option<&Event> = events.next_if(|event| event.moment.section == index);
            let end: usize = event.map_or(section.size as usize, |event| event.moment.offset);
            steps.push(Step::Assemble { from, addresses: start_of(section) + from.offset..start_of(section) + end });
            let Some(event) = event else { break };
            steps.push(Step::Event(event));
            from.offset = end;
        }
    }
    steps
}

/// A byte that landed on a guard or on earlier code.
struct Clash {
    address: usize,
    is_guard: bool,
    moment: Moment,
    /// The `COPYBLOCK` that brought it there, unless it was assembled.
    copy: Option<Site>,
}

fn first_clash(sections: &[Section], events: &[Event]) -> Option<Clash> {
    let mut marks: Vec<u8> = vec![0; SIZE];
    // Folding first is many times faster than searching, and nearly always finds nothing.
    let find = |marks: &[u8], wanted: u8| match marks.iter().fold(0, |all, mark| all | mark) & wanted {
        0 => None,
        _ => marks.iter().position(|mark| mark & wanted != 0),
    };
    for step in steps(sections, events) {
        match step {
            Step::Assemble { from, addresses } => {
                if let Some(index) = find(&marks[addresses.clone()], TAKEN | GUARDED) {
                    let address: usize = addresses.start + index;
                    let moment = Moment { offset: from.offset + index, ..from };
                    return Some(Clash { address, is_guard: marks[address] & GUARDED != 0, moment, copy: None });
                }
                marks[addresses].fill(TAKEN);
            }
            Step::Event(Event { action: Action::Guard(address), .. }) => marks[*address] |= GUARDED,
            Step::Event(Event { action: Action::Clear(range), .. }) => marks[range.clone()].fill(0),
            Step::Event(Event { action: Action::Copy { from, to }, moment, site }) if from.start != *to => {
                if let Some(index) = find(&marks[*to..][..from.len()], GUARDED) {
                    return Some(Clash { address: to + index, is_guard: true, moment: *moment, copy: Some(*site) });
                }
                let copied: Vec<u8> = marks[from.clone()].to_vec();
                marks[*to..].iter_mut().zip(copied).for_each(|(mark, copy)| *mark |= copy);
            }
            Step::Event(_) => {}
        }
    }
    None
}

/// Reports the first byte that lands on a guard, or on earlier code that has not been cleared.
pub(super) fn check(assembler: &mut Assembler) -> Fallible {
    // After an error addresses may mean nothing; but if another pass mends it, that one should have rows.
    if assembler.has_errors() {
        assembler.record_rows();
        return Ok(());
    }
    let events: Vec<Event> = std::mem::take(&mut state(assembler).pass.events);
    let error: Option<Diagnostic> =
        first_clash(assembler.sections(), &events).map(|clash| explain(assembler, &events, &clash));
    state(assembler).pass.events = events;
    let Some(error) = error else { return Ok(()) };
    // Only rows know which statement made a byte.
    if !assembler.record_rows() {
        assembler.wait_for_next_pass()?;
    }
    Err(error.into())
}

fn explain(assembler: &Assembler, events: &[Event], &Clash { address, is_guard, moment, copy }: &Clash) -> Diagnostic {
    let sections: &[Section] = assembler.sections();
    let rows: &[Row] = assembler.rows();
    // The statement of the last byte at the address, among the first `count` sections.
    let assembled_by = |count: usize| {
        let covers = |row: &&Row| {
            let start = start_of(&sections[row.section.index()]) + row.offset as usize;
            row.section.index() < count && (start..start + row.size as usize).contains(&address)
        };
        rows.iter().rfind(covers).map(|row| row.site)
    };
    let last_event = |matches: &dyn Fn(&Action) -> bool| {
        events.iter().rfind(|event| event.moment <= moment && matches(&event.action)).map(|event| event.site)
    };
    let copied_by: Option<Site> =
        last_event(&|action| matches!(action, Action::Copy { from, to } if (*to..to + from.len()).contains(&address)));
    let (error, other, role): (Diagnostic, Option<Site>, &str) = if is_guard {
        let guard: Option<Site> = last_event(&|action| matches!(action, Action::Guard(guarded) if *guarded == address));
        (Diagnostic::error(format!("this reaches the guard at ${address:04x}")), guard.or(copied_by), "set here")
    } else {
        let error = Diagnostic::error(format!("this lands on ${address:04x}, which is already taken"))
            .help("to use the addresses again, `CLEAR` them first");
        (error, assembled_by(moment.section).or(copied_by), "taken by this")
    };
    let blamed: Option<Site> = copy.or_else(|| assembled_by(moment.section + 1)).or(sections[moment.section].site);
    other.into_iter().fold(error.maybe_at(blamed), |error, site| error.also(site, role))
}

/// Fills in the saved files. The object's own program keeps each byte at the address of its labels, which is what a
/// test wants, and gains what `COPYBLOCK` put where nothing was assembled.
pub(super) fn capture(events: &[Event], object: &mut Object) {
    let steps: Vec<Step<'_>> = steps(&object.sections, events);
    let mut memory: Vec<u8> = vec![0; SIZE];
    // BeebAsm's second pass starts with what its first left in memory, and only the second copies and saves.
    for is_second_pass in [false, true] {
        for step in &steps {
            match step {
                Step::Assemble { from, addresses } => match object.sections[from.section].bytes.get(from.offset..) {
                    Some(bytes @ [_, ..]) => memory[addresses.clone()].copy_from_slice(&bytes[..addresses.len()]),
                    _ => memory[addresses.clone()].fill(0),
                },
                Step::Event(event) => match &event.action {
                    Action::Clear(range) => memory[range.clone()].fill(0),
                    Action::Copy { from, to } if is_second_pass => memory.copy_within(from.clone(), *to),
                    Action::Save(range, file) if is_second_pass => {
                        object.saved_files.push(SavedFile { bytes: memory[range.clone()].to_vec(), ..file.clone() });
                    }
                    Action::Put(file) if is_second_pass => object.saved_files.push(file.clone()),
                    _ => {}
                },
            }
        }
    }
    add_copies(events, &memory, &mut object.sections);
    let saved = object.saved_files.iter().filter(|file| !file.disc_only);
    // A file with an entry of its own is more likely the program than one without.
    let program: Option<&SavedFile> = saved.min_by_key(|file| file.execution_address == file.load_address);
    object.entry = program.map(|file| Expression::Constant((file.execution_address as Address).into()));
}

fn add_copies(events: &[Event], memory: &[u8], sections: &mut Vec<Section>) {
    let mut is_copy: Vec<u8> = vec![0; SIZE];
    for event in events {
        if let Action::Copy { from, to } = &event.action {
            is_copy[*to..][..from.len()].fill(1);
        }
    }
    for section in sections.iter() {
        is_copy[start_of(section)..][..section.bytes.len()].fill(0);
    }
    let mut end: usize = 0;
    while let Some(gap) = memchr::memchr(1, &is_copy[end..]) {
        let start: usize = end + gap;
        end = memchr::memchr(0, &is_copy[start..]).map_or(SIZE, |length| start + length);
        sections.push(Section {
            address: Some(start as Address),
            size: (end - start) as u32,
            bytes: memory[start..end].to_vec(),
            overlap: Overlap::Allow,
            ..Section::new("copied", SectionKind::Bytes)
        });
    }
}
