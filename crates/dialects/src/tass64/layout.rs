//! Directives that move the program counter or the output: origins, relocation, alignment and sections.

use rasterline_asm::syntax::{ExprId, Parser};
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_source::{Diagnostic, Name};

use super::arguments::{Action, Arguments, action, plain};
use super::data::pad;
use super::memory::{Detour, Measuring, counter, define_here, hide_returns, slot_of};
use super::names::{Label, parse_label, this_run};
use super::numbers::{as_bits, evaluated, fitted, integer};
use super::object::{Entity, Modes, Object, Shared, error, expected, object};
use super::operators::split_modes;
use super::sequences::{extent_of, size_of_code};
use super::settings::Verdict;
use super::skip::{ALIGNED, LOGICAL, PAGE, SECTION, VIRTUAL};
use super::state::{Position, Section, State, complain, now, state};

/// The position here, but with the program counter that `expression` gives, which must fit in `bits`.
fn with_counter(assembler: &mut Assembler, expression: ExprId, bits: u32) -> Position {
    let moved = |assembler: &mut Assembler, value: &Value| {
        let (modes, value): (Modes, Value) = split_modes(value).unwrap_or_else(|| (Modes::default(), value.clone()));
        let counter: i64 = fitted(assembler, &value, bits, false)?;
        let width: Option<usize> = as_bits(assembler, &value)?.map(|bits| bits.length);
        Ok(Position { counter, width, modes, ..now(assembler).at })
    };
    evaluated(assembler, expression, moved).unwrap_or(now(assembler).at)
}

/// `* = address`. The output moves by as much as the program counter.
pub(super) fn set_origin(assembler: &mut Assembler, label: Option<&Label>, address: ExprId) -> Fallible {
    if let Some(slot) = slot_of(assembler, label) {
        define_here(assembler, &slot);
    }
    let bits: u32 = state(assembler).settings.memory_size.ilog2();
    let to: Position = with_counter(assembler, address, bits);
    let at: &mut Position = &mut now(assembler).at;
    *at = Position { offset: at.offset + to.counter - at.counter, ..to };
    Ok(())
}

pub(super) fn offs(parser: &mut Parser<'_>) -> Fallible<Action> {
    let distance: ExprId = parser.expression()?;
    plain(move |assembler| {
        if let Some(distance) = evaluated(assembler, distance, integer) {
            let at: &mut Position = &mut now(assembler).at;
            at.offset =
                at.counter + i64::from(i32::try_from(distance).or_else(|_| error("this does not fit in 32 bits"))?);
        }
        Ok(())
    })
}

pub(super) fn logical(parser: &mut Parser<'_>) -> Fallible<Action> {
    let address: ExprId = parser.expression()?;
    action(move |assembler, label| {
        let measuring = Measuring::label(assembler, label);
        let inner = Position { anchor: 0, union: None, ..with_counter(assembler, address, 16) };
        let outer: Position = std::mem::replace(&mut now(assembler).at, inner);
        assembler.open_block(&LOGICAL, move |assembler| {
            let at: &mut Position = &mut now(assembler).at;
            *at =
                Position { offset: at.offset, counter: outer.counter + at.offset - outer.offset, end: at.end, ..outer };
            measuring.end(assembler);
            Ok(())
        })
    })
}

pub(super) fn virtual_block(parser: &mut Parser<'_>) -> Fallible<Action> {
    let address: Option<ExprId> = Arguments::between(parser, 0, 1)?.get(0);
    action(move |assembler, label| {
        let at: Position = match address {
            Some(address) => Position { anchor: 0, ..with_counter(assembler, address, 16) },
            None => now(assembler).at,
        };
        let detour = Detour::begin(assembler, Position { offset: at.counter, end: at.counter, ..at.discarding() });
        let measuring = Measuring::label(assembler, label);
        assembler.open_block(&VIRTUAL, move |assembler| {
            measuring.end(assembler);
            detour.end(assembler);
            Ok(())
        })
    })
}

/// Memory as a row of pages.
#[derive(Clone, Copy)]
struct Grid {
    interval: i64,
    /// The address of one boundary.
    offset: i64,
    /// The address after a block must lie in its page too, as a branch needs.
    counts_end: bool,
}

impl Grid {
    /// `None` if this pass cannot tell, or after an error.
    fn of(assembler: &mut Assembler, interval: Option<ExprId>, offset: Option<ExprId>, usual: i64) -> Option<Grid> {
        let nonzero = |assembler: &mut Assembler, value: &Value| match integer(assembler, value)? {
            interval @ -0x1_0000..=0x1_0000 if interval != 0 => Ok(interval),
            interval => error(format!("an interval must be 1 to 65536, not {interval}")),
        };
        let interval: i64 = interval.map_or(Some(usual), |interval| evaluated(assembler, interval, nonzero))?;
        let offset: i64 = offset.map_or(Some(0), |offset| evaluated(assembler, offset, integer))? % interval;
        Some(Grid { interval: interval.abs(), offset: offset + now(assembler).at.anchor, counts_end: interval < 0 })
    }

    fn padding(self, address: i64) -> i64 {
        (self.offset - address).rem_euclid(self.interval)
    }

    /// By how many bytes a block reaches too far to lie in one page.
    fn excess(self, start: i64, size: i64) -> i64 {
        ((start - self.offset).rem_euclid(self.interval) + size + i64::from(self.counts_end) - self.interval).max(0)
    }

    /// What moves a block into one page.
    fn padding_for(self, start: i64, size: i64) -> Fallible<i64> {
        match self.excess(self.offset, size) {
            0 => Ok(if self.excess(start, size) > 0 { self.padding(start) } else { 0 }),
            excess => error(format!("this block is too long for one page, by {excess}")),
        }
    }
}

pub(super) fn align(parser: &mut Parser<'_>) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 0, 3)?;
    plain(move |assembler| {
        let grid: Option<Grid> = Grid::of(assembler, arguments.get(0), arguments.get(2), 0x100);
        let length: i64 = grid.map_or(0, |grid| grid.padding(counter(assembler)));
        pad(assembler, length as usize, arguments.get(1))
    })
}

pub(super) fn aligned_block(parser: &mut Parser<'_>) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 0, 3)?;
    action(move |assembler, label| {
        let whole = Measuring::label(assembler, label);
        let run: Shared<Entity> = this_run(assembler, assembler.site().span.start);
        let size: i64 = extent_of(assembler, &run).size;
        let grid: Option<Grid> = Grid::of(assembler, arguments.get(0), arguments.get(2), 0x100);
        let length: Fallible<i64> = grid.map_or(Ok(0), |grid| grid.padding_for(counter(assembler), size));
        let padded: Fallible = length.and_then(|length| pad(assembler, length as usize, arguments.get(1)));
        let block = Measuring::of(assembler, run);
        let opened: Fallible = assembler.open_block(&ALIGNED, move |assembler| {
            block.end(assembler);
            whole.end(assembler);
            Ok(())
        });
        opened.and(padded)
    })
}

/// `.alignind` or, with `is_block`, `.alignpageind`: padding here, for a label further down.
pub(super) fn align_ahead(parser: &mut Parser<'_>, is_block: bool) -> Fallible<Action> {
    let target: ExprId = parser.expression()?;
    let arguments: Arguments = if parser.eat(b',') { Arguments::between(parser, 1, 3)? } else { Arguments::default() };
    plain(move |assembler| {
        let run: Shared<Entity> = this_run(assembler, assembler.site().span.start);
        let grid: Option<Grid> =
            Grid::of(assembler, arguments.get(0), arguments.get(2), if is_block { -0x100 } else { 0x100 });
        let padding = |assembler: &mut Assembler, value: &Value| {
            let Some(Object::Code(code)) = object(value) else { return expected("a label", value) };
            if code.entity().is_none_or(|label| label.placed_in.get() == assembler.pass()) {
                return error("this label must be defined further down");
            }
            // The label is as far from the end of the padding as it was in the pass before.
            let Some((grid, end)) = grid.zip(run.note.get()) else { return Ok(0) };
            let unpadded: i64 = counter(assembler) + code.address() - end;
            if is_block {
                grid.padding_for(unpadded, size_of_code(assembler, code)?)
            } else {
                Ok(grid.padding(unpadded))
            }
        };
        let length: i64 = evaluated(assembler, target, padding).unwrap_or(0);
        let padded: Fallible = pad(assembler, length as usize, arguments.get(1));
        if run.note.replace(Some(counter(assembler))) != run.note.get() {
            assembler.note_unsettled();
        }
        padded
    })
}

pub(super) fn page(parser: &mut Parser<'_>) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 0, 2)?;
    action(move |assembler, label| {
        let measuring = Measuring::label(assembler, label);
        let grid: Option<Grid> = Grid::of(assembler, arguments.get(0), arguments.get(1), -0x100);
        let start: i64 = now(assembler).at.counter;
        assembler.open_block(&PAGE, move |assembler| {
            measuring.end(assembler);
            let size: i64 = now(assembler).at.counter - start;
            if let Some(excess @ 1..) = grid.map(|grid| grid.excess(start, size)) {
                let message: String =
                    format!("the block from ${start:04x} to here crosses into the next page by {excess}");
                complain(assembler, "page", Verdict::Error, message);
            }
            Ok(())
        })
    })
}

/// `.dsection` leaves as much room as the section needed in the pass before.
pub(super) fn declare_section(parser: &mut Parser<'_>) -> Fallible<Action> {
    let name: Name = parse_label(parser, "a section's name")?.reference.name;
    plain(move |assembler| {
        hide_returns(assembler);
        let (pass, text) = (assembler.pass(), assembler.names().text(name).into_owned());
        let State { now, sections, section_names, .. } = state(assembler);
        let id: usize = *section_names.entry((now.section, name)).or_insert(sections.len());
        if id == sections.len() {
            sections.push(Section { name: text, parent: now.section, ..Section::default() });
        }
        let section: &mut Section = &mut sections[id];
        if section.declared_in == pass {
            return error(format!("the section `{}` is already declared", section.name));
        }
        let start = Position { floor: Some(now.at.offset), end: now.at.offset, union: None, ..now.at };
        let is_new: bool = section.declared_in == 0 || section.declared_in + 1 < pass;
        let has_moved: bool = section.entered_in == pass && section.start != start;
        if section.entered_in != pass {
            section.at = start;
        }
        now.order += 1;
        (section.start, section.declared_in, section.order) = (start, pass, now.order);
        now.at.advance(section.size);
        if is_new && start.counter > 0xFF {
            forget_guesses(assembler, name);
        }
        if is_new || has_moved {
            assembler.note_unsettled();
        }
        assembler.spend(8);
        Ok(())
    })
}

/// The section `name` is not in zero page after all, so the next pass must not borrow its labels.
fn forget_guesses(assembler: &mut Assembler, name: Name) {
    for id in now(assembler).homeless_labels.remove(&name).unwrap_or_default() {
        assembler.withdraw(id);
    }
}

/// The section of this name in the current one, or in one around that.
fn find_section(assembler: &mut Assembler, name: Name) -> Option<usize> {
    let pass: u16 = assembler.pass();
    let State { now, sections, section_names, .. } = state(assembler);
    let outwards = std::iter::successors(Some(now.section), |&id| (id != 0).then(|| sections[id].parent));
    outwards
        .filter_map(|parent| section_names.get(&(parent, name)).copied())
        .find(|&id| sections[id].declared_in + 1 >= pass)
}

pub(super) fn section(parser: &mut Parser<'_>) -> Fallible<Action> {
    let name: Label = parse_label(parser, "a section's name")?;
    action(move |assembler, label| {
        let (pass, found) = (assembler.pass(), find_section(assembler, name.reference.name));
        let State { now, sections, .. } = state(assembler);
        let outer: usize = now.section;
        sections[outer].at = now.at;
        now.section = found.unwrap_or(outer);
        sections[now.section].entered_in = pass;
        // A section with no place yet is taken to be in zero page, which saves a pass if it is.
        let outer_homeless: Option<Name> =
            std::mem::replace(&mut now.homeless_section, found.is_none().then_some(name.reference.name));
        let at: Position = found.map_or(Position { counter: 0, ..now.at.discarding() }, |id| sections[id].at);
        let detour = Detour::begin(assembler, at);
        let measuring = Measuring::label(assembler, label);
        assembler.open_block(&SECTION, move |assembler| {
            measuring.end(assembler);
            let at: Position = super::state::now(assembler).at;
            detour.end(assembler);
            let State { now, sections, .. } = state(assembler);
            if let Some(id) = found {
                sections[id].at = at;
            }
            (now.section, now.at, now.homeless_section) = (outer, sections[outer].at, outer_homeless);
            Ok(())
        })?;
        if found.is_none() {
            let text: String = assembler.sources().snippet(name.span);
            assembler.excuse_by_lost_text(name.span);
            let fault = Diagnostic::error(format!("there is no section `{text}`")).at(name.span);
            return Err(fault.help(format!("give it a place with `.dsection {text}`")).into());
        }
        Ok(())
    })
}

/// Notes how large each section has turned out to be.
pub(super) fn measure_sections(assembler: &mut Assembler) {
    let pass: u16 = assembler.pass();
    let mut has_changed: bool = false;
    for section in &mut state(assembler).sections[1..] {
        let size: i64 = section.at.end - section.at.floor.unwrap_or(section.at.end);
        has_changed |= std::mem::replace(&mut section.size, size) != size;
        has_changed |= section.entered_in == pass && section.declared_in != pass;
        section.at = section.start;
    }
    if has_changed {
        assembler.note_unsettled();
    }
}
