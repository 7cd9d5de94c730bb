//! Where bytes go, and what a label learns of them.
//!
//! The dialect counts its own position, since sections fill side by side and the output may be larger than 64 KB. Each
//! run of bytes, and each run of room, becomes a section of the core.

use rasterline_asm::{Assembler, Binding, Fallible, Value};
use rasterline_object::{Address, MEMORY_SIZE, RowKind, Section, SectionKind};
use rasterline_source::Diagnostic;

use super::names::{Label, Slot, this_run};
use super::object::{Code, Entity, Extent, Object, Owner, Shared};
use super::settings::Verdict;
use super::state::{Chunk, Measure, Pass, Position, State, complain, now, state};

const BANK: i64 = MEMORY_SIZE as i64;
/// `rts` and `rti`.
pub(super) const RETURNS: [u8; 2] = [0x60, 0x40];

pub(super) fn code_at(at: &Position, owner: Owner) -> Value {
    Object::Code(Code { base: at.counter & 0xFFFF, offset: 0, width: at.width, modes: at.modes, owner }).into()
}

/// `*`
pub(super) fn star(assembler: &mut Assembler) -> Value {
    let owner = Owner::Star(assembler.scope());
    code_at(&now(assembler).at, owner)
}

pub(super) fn counter(assembler: &mut Assembler) -> i64 {
    now(assembler).at.counter & 0xFFFF
}

/// In a union every line starts at the same place.
#[inline]
pub(super) fn begin_line(assembler: &mut Assembler) {
    let at: &mut Position = &mut now(assembler).at;
    (at.offset, at.counter) = at.union.unwrap_or((at.offset, at.counter));
}

impl Position {
    pub(super) fn advance(&mut self, count: i64) {
        self.offset += count;
        self.counter += count;
        if count > 0 {
            self.end = self.end.max(self.offset);
        }
    }

    /// The same addresses, for code that is thrown away.
    pub(super) fn discarding(self) -> Position {
        Position { is_virtual: true, union: None, floor: None, ..self }
    }
}

impl Pass {
    /// Counts `count` more bytes, if they simply follow the last ones and nothing has to be said or noted about them.
    #[inline]
    fn goes_straight_on(&mut self, count: i64, memory_size: i64) -> bool {
        let (at, Some(last)): (&mut Position, Option<&mut Chunk>) = (&mut self.at, self.chunks.last_mut()) else {
            return false;
        };
        let follows: bool = (last.section, last.order, last.end, last.is_room, last.shift)
            == (self.section, self.order, at.offset, false, at.counter - at.offset);
        let fits: bool = at.offset > at.floor.unwrap_or(0)
            && at.offset + count <= memory_size.min(BANK)
            && (at.counter & 0xFFFF) + count <= BANK;
        let goes_on: bool = follows && fits && !at.is_virtual && self.unplaced.is_empty();
        if goes_on {
            last.end += count;
            at.advance(count);
        }
        goes_on
    }
}

pub(super) fn emit(assembler: &mut Assembler, bytes: &[u8], kind: RowKind) {
    let takes_shortcuts: bool = !assembler.options().without_shortcut;
    let State { now, settings, .. } = state(assembler);
    let flipped: Vec<u8>;
    let bytes: &[u8] = match now.flipped_bits {
        0 => bytes,
        mask => {
            flipped = bytes.iter().map(|byte| byte ^ mask).collect();
            &flipped
        }
    };
    let mut work: usize = now.measures.len() / 8 + bytes.len() / 64;
    for Measure { entity, start, extent } in &mut now.measures {
        let Ok(place @ ..0x10_0000) = usize::try_from(now.at.offset - *start) else { continue };
        if place == 0 {
            extent.first = bytes.first().copied().or(extent.first);
            if !now.at.is_virtual && bytes.first().is_some_and(|first| RETURNS.contains(first)) {
                now.returns.push((now.section, now.at.offset, entity.clone()));
            }
        }
        if entity.wants_content.get() {
            work += (place + bytes.len()).saturating_sub(extent.content.len()) / 2;
            extent.content.resize(extent.content.len().max(place + bytes.len()), None);
            extent.content[place..].iter_mut().zip(bytes).for_each(|(kept, &byte)| *kept = Some(byte));
        }
    }
    if takes_shortcuts && now.goes_straight_on(bytes.len() as i64, settings.memory_size) {
        assembler.emit_as(bytes, kind);
    } else {
        place(assembler, Some(bytes), bytes.len() as i64, kind);
    }
    assembler.spend(work);
}

/// 64tass loses sight of the unbroken run of bytes that leads up to a `.dsection`. A branch to a return in there then
/// becomes a jump like any other, where it would have become a return.
pub(super) fn hide_returns(assembler: &mut Assembler) {
    let Pass { chunks, returns, section, at, .. } = now(assembler);
    let mut start: i64 = at.offset;
    for chunk in chunks.iter().rev().filter(|chunk| chunk.section == *section) {
        if chunk.is_room || chunk.end != start {
            break;
        }
        start = chunk.start;
    }
    let is_in_run =
        |entry: &&(usize, i64, Shared<Entity>)| entry.0 == *section && (start..at.offset).contains(&entry.1);
    returns.iter().filter(is_in_run).for_each(|(.., label)| label.is_hidden.set(true));
    let work: usize = (chunks.len() + returns.len()) / 8;
    assembler.spend(work);
}

/// Room, in which whatever else is at these addresses stays.
pub(super) fn reserve(assembler: &mut Assembler, count: i64) {
    if count > BANK { now(assembler).at.advance(count) } else { place(assembler, None, count, RowKind::Space) }
}

/// Bytes and gaps.
pub(super) fn emit_with_gaps(assembler: &mut Assembler, cells: &[Option<u8>]) {
    for run in cells.chunk_by(|one, other| one.is_some() == other.is_some()) {
        match run[0] {
            Some(byte) if run.len() == 1 => emit(assembler, &[byte], RowKind::Data),
            Some(_) => emit(assembler, &run.iter().flatten().copied().collect::<Vec<u8>>(), RowKind::Data),
            None => reserve(assembler, run.len() as i64),
        }
    }
}

fn place(assembler: &mut Assembler, mut bytes: Option<&[u8]>, mut count: i64, kind: RowKind) {
    let State { now: Pass { at, .. }, settings, .. } = state(assembler);
    let (before, size): (Position, i64) = (*at, settings.memory_size);
    if before.is_virtual || count == 0 {
        return at.advance(count);
    }
    if before.floor.is_some_and(|floor| before.offset < floor) {
        assembler.report(Diagnostic::error("this lies before the start of its section"));
    }
    if bytes.is_some() && before.offset + count > size {
        let message: String = format!("the output runs past ${:x}, and goes on at 0", size - 1);
        if before.offset <= size {
            complain(assembler, "wrap-mem", Verdict::Warning, message);
        }
    } else if bytes.is_some() && (before.counter & 0xFFFF) + count > BANK {
        complain(assembler, "wrap-pc", Verdict::Warning, "the program counter runs past $ffff".to_owned());
    }
    while count > 0 {
        let start: i64 = now(assembler).at.offset.rem_euclid(size);
        let length: i64 = count.min(BANK - start % BANK);
        open_chunk(assembler, start, length, bytes.is_none());
        match &mut bytes {
            Some(rest) => assembler.emit_as(rest.split_off(..length as usize).unwrap_or_default(), kind),
            None => assembler.emit_fill(length as usize, None, kind),
        }
        now(assembler).at.advance(length);
        count -= length;
    }
}

/// Makes the core's current section the one that takes `length` more bytes at `start`.
fn open_chunk(assembler: &mut Assembler, start: i64, length: i64, is_room: bool) {
    let State { now, sections, .. } = state(assembler);
    let (section, order, counter) = (now.section, now.order, now.at.counter);
    let goes_on =
        |last: &&mut Chunk| (last.section, last.order, last.end, last.is_room) == (section, order, start, is_room);
    let mut new_section: Option<String> = None;
    let offset: i64 = match now.chunks.last_mut().filter(goes_on).filter(|_| start % BANK != 0) {
        Some(last) => {
            last.shift = counter - start;
            std::mem::replace(&mut last.end, start + length) - last.start
        }
        None => {
            now.order += 1;
            now.chunks.push(Chunk {
                section,
                order: now.order,
                start,
                end: start + length,
                is_room,
                shift: counter - start,
            });
            new_section = Some(sections[section].name.clone());
            0
        }
    };
    for label in now.unplaced.drain(..) {
        let label = &mut now.definitions[label];
        label.place = (label.counter == counter).then_some((now.chunks.len() - 1, offset as u32));
    }
    if let Some(name) = new_section {
        let section: Section = assembler.new_section(&name, SectionKind::Bytes);
        assembler.begin_section(Section { address: Some(start as Address), ..section });
    }
    if (counter - start) % BANK == 0 {
        assembler.end_relocation();
    } else {
        assembler.relocate(&Value::integer(counter & 0xFFFF));
    }
}

/// Where bytes went before a stretch that goes elsewhere.
pub(super) struct Detour {
    at: Position,
    measures: Vec<Measure>,
}

impl Detour {
    pub(super) fn begin(assembler: &mut Assembler, to: Position) -> Detour {
        let now: &mut Pass = now(assembler);
        Detour { at: std::mem::replace(&mut now.at, to), measures: std::mem::take(&mut now.measures) }
    }

    pub(super) fn end(self, assembler: &mut Assembler) {
        let now: &mut Pass = now(assembler);
        (now.at, now.measures) = (self.at, self.measures);
    }
}

/// What the running statement is known by: its label, or else this run of it.
pub(super) fn identify(assembler: &mut Assembler, slot: Option<&Slot>) -> Shared<Entity> {
    match slot {
        Some(slot) => slot.entity(assembler),
        None => this_run(assembler, assembler.site().span.start),
    }
}

pub(super) fn slot_of(assembler: &mut Assembler, label: Option<&Label>) -> Option<Slot> {
    Slot::of(assembler, label?)
}

/// Gives the slot the address here.
pub(super) fn define_here(assembler: &mut Assembler, slot: &Slot) {
    let entity: Shared<Entity> = slot.entity(assembler);
    entity.placed_in.set(assembler.pass());
    entity.is_hidden.set(false);
    let code: Value = code_at(&now(assembler).at, Owner::Label(entity));
    slot.define(assembler, code, Binding::Label);
}

/// Whether a label is being measured. What follows is its extent, until [`Measuring::end`].
#[must_use]
pub(super) struct Measuring(bool);

impl Measuring {
    pub(super) fn of(assembler: &mut Assembler, entity: Shared<Entity>) -> Measuring {
        let now: &mut Pass = now(assembler);
        now.measures.push(Measure { entity, start: now.at.offset, extent: Extent::default() });
        Measuring(true)
    }

    /// Defines the slot here, if there is one.
    pub(super) fn at(assembler: &mut Assembler, slot: Option<&Slot>) -> Measuring {
        let Some(slot) = slot else { return Measuring(false) };
        define_here(assembler, slot);
        let entity: Shared<Entity> = slot.entity(assembler);
        Measuring::of(assembler, entity)
    }

    #[inline]
    pub(super) fn label(assembler: &mut Assembler, label: Option<&Label>) -> Measuring {
        let Some(label) = label else { return Measuring(false) };
        let slot: Option<Slot> = Slot::of(assembler, label);
        Measuring::at(assembler, slot.as_ref())
    }

    #[inline]
    pub(super) fn end(self, assembler: &mut Assembler) {
        self.end_with_elements(assembler, 0);
    }

    #[inline]
    pub(super) fn end_with_elements(self, assembler: &mut Assembler, element: i8) {
        if self.0 {
            Measuring::note_extent(assembler, element);
        }
    }

    fn note_extent(assembler: &mut Assembler, element: i8) {
        let now: &mut Pass = now(assembler);
        let Some(Measure { entity, start, extent }) = now.measures.pop() else { return };
        let extent = Extent { size: (now.at.offset - start).max(0), element, ..extent };
        if entity.extent.replace(extent) != *entity.extent.borrow() && entity.asked_in.get() == assembler.pass() {
            assembler.note_unsettled();
        }
    }
}

/// Runs a statement that opens no block, after defining its label.
pub(super) fn measured(
    assembler: &mut Assembler,
    label: Option<&Label>,
    run: impl FnOnce(&mut Assembler) -> Fallible,
) -> Fallible {
    let measuring = Measuring::label(assembler, label);
    let outcome: Fallible = run(assembler);
    measuring.end(assembler);
    outcome
}

/// A structure or a union that is being laid out. It holds the position from before.
pub(super) struct Aggregate(Position);

impl Aggregate {
    /// Alignment in a named one counts from its start, so that all its instances are alike.
    pub(super) fn begin(assembler: &mut Assembler, is_union: bool, is_named: bool) -> Aggregate {
        let at: &mut Position = &mut now(assembler).at;
        let before: Position = *at;
        (at.union, at.end) = (is_union.then_some((at.offset, at.counter)), at.offset);
        at.anchor = if is_named { at.counter } else { at.anchor };
        Aggregate(before)
    }

    pub(super) fn end(self, assembler: &mut Assembler) {
        let (at, before): (&mut Position, Position) = (&mut now(assembler).at, self.0);
        let end: i64 = if at.union.is_some() { at.end } else { at.offset };
        *at = Position { end: before.end.max(at.end), ..before };
        at.advance(end - before.offset);
    }
}
