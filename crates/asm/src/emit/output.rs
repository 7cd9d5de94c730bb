//! Sections, the address being assembled to, and the only code that adds bytes.

use rasterline_object::{
    Address, AddressSize, Field, MEMORY_SIZE, Offset, Row, RowKind, Section, SectionId, SectionKind,
};
use rasterline_source::{Diagnostic, Site, Span};
use rustc_hash::FxHashMap;

use crate::emit::masks::Masks;
use crate::passes::forward::Pending;
use crate::{Assembler, Base, DefaultOrigin, Fallible, Reference, SymbolId, Value, limits};

#[derive(Debug, Default)]
pub(crate) struct Output {
    pub(crate) sections: Vec<Section>,
    /// For each section, whether it holds more than room.
    pub(crate) has_content: Vec<bool>,
    pub(crate) pending: Vec<Pending>,
    pub(crate) rows: Vec<Row>,
    /// Where each label with a fixed address stands. Empty unless debug information was asked for.
    pub(crate) labels: FxHashMap<SymbolId, (SectionId, Offset)>,
    current: Option<SectionId>,
    /// The address at which the current section's first byte would run.
    origin: Value,
    relocated: bool,
    /// Where each segment goes on.
    segments: FxHashMap<String, SectionId>,
    total_size: usize,
    /// The section that stands in for an origin that the source has yet to give.
    without_origin: Option<SectionId>,
    pub(crate) masks: Masks,
    /// The sections of the pass before.
    earlier: Vec<Section>,
    /// The running statement has a row, which its further bytes join.
    pub(crate) row_is_open: bool,
}

impl Output {
    /// How many sections and bytes there are.
    pub(crate) fn extent(&self) -> (usize, usize) {
        (self.sections.len(), self.total_size)
    }

    pub(crate) fn begin_pass(&mut self) {
        self.pending.clear();
        *self = Output {
            earlier: std::mem::take(&mut self.sections),
            pending: std::mem::take(&mut self.pending),
            ..Output::default()
        };
    }
}

/// A place in the output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) section: SectionId,
    pub(crate) offset: Offset,
}

fn own_origin(id: SectionId, section: &Section) -> Value {
    let size: AddressSize =
        if section.kind == SectionKind::ZeroPage { AddressSize::ZeroPage } else { AddressSize::Absolute };
    section.address.map_or(Value::Relative(Base::Section(id, size), 0), |address| Value::integer(address.into()))
}

fn displaced(origin: &Value, by: i64) -> Value {
    match *origin {
        Value::Integer(address, _) => Value::integer(address + by),
        Value::Relative(base, offset) => Value::Relative(base, offset.saturating_add(by as i32)),
        _ => Value::Unknown,
    }
}

impl Assembler {
    /// The section that bytes go to. The first use begins the default one.
    #[inline]
    pub fn current_section(&mut self) -> SectionId {
        self.output.current.unwrap_or_else(|| self.begin_default_section())
    }

    /// Whether there has been an origin, a segment, a label or a byte.
    pub fn has_section(&self) -> bool {
        self.output.current.is_some()
    }

    #[cold]
    fn begin_default_section(&mut self) -> SectionId {
        let mut section: Section = self.new_section(self.rules.default_segment, SectionKind::Bytes);
        section.address = match self.rules.default_origin {
            DefaultOrigin::Floating => None,
            DefaultOrigin::Fixed(address) => Some(address),
            DefaultOrigin::Required => {
                self.output.without_origin = Some(SectionId::new(self.output.sections.len()));
                Some(0)
            }
        };
        self.begin_section(section)
    }

    /// An empty section that the running statement asks for.
    pub fn new_section(&self, name: &str, kind: SectionKind) -> Section {
        Section { overlap: self.rules.overlap, site: Some(self.site()), ..Section::new(name, kind) }
    }

    /// Adds a section without switching to it, and gives its address.
    pub(crate) fn add_section(&mut self, section: Section) -> (SectionId, Value) {
        if self.output.sections.len() >= limits::SECTIONS {
            self.stop(Diagnostic::error(format!("there are more than the limit of {} sections", limits::SECTIONS)));
        }
        self.spend(8);
        let id = SectionId::new(self.output.sections.len());
        let address: Value = own_origin(id, &section);
        self.output.sections.push(section);
        self.output.has_content.push(false);
        (id, address)
    }

    /// Adds a section and switches to it. Its segment goes on there from now on.
    pub fn begin_section(&mut self, section: Section) -> SectionId {
        let name: String = section.name.clone();
        let (id, _): (SectionId, Value) = self.add_section(section);
        self.output.segments.insert(name, id);
        self.switch_section(id);
        id
    }

    /// Goes on at the end of a section, at its own addresses.
    pub fn switch_section(&mut self, id: SectionId) {
        self.output.current = Some(id);
        self.end_relocation();
    }

    /// The section in which a segment goes on, if it has one.
    pub fn segment(&self, name: &str) -> Option<SectionId> {
        self.output.segments.get(name).copied()
    }

    pub fn sections(&self) -> &[Section] {
        &self.output.sections
    }

    /// Empty unless debug information was asked for.
    pub fn rows(&self) -> &[Row] {
        &self.output.rows
    }

    /// What the pass before had where the next byte goes.
    pub(crate) fn earlier_byte_here(&mut self) -> Option<u8> {
        let id: SectionId = self.current_section();
        let offset: Offset = self.offset();
        self.output.earlier.get(id.index())?.bytes.get(offset as usize).copied()
    }

    /// Goes on, in the current segment, at a fixed address; or at one that this pass does not know.
    pub fn set_origin(&mut self, address: Option<Address>) -> SectionId {
        let current: Option<&Section> = self.output.current.map(|id| &self.output.sections[id.index()]);
        let (name, kind): (&str, SectionKind) =
            current.map_or((self.rules.default_segment, SectionKind::Bytes), |section| (&section.name, section.kind));
        let id: SectionId =
            self.begin_section(Section { address: address.or(Some(0)), ..self.new_section(name, kind) });
        if address.is_none() {
            self.output.origin = Value::Unknown;
        }
        id
    }

    /// Makes the next byte run at `address`, without moving it.
    pub fn relocate(&mut self, address: &Value) {
        let offset: Offset = self.offset();
        self.output.origin = displaced(address, -i64::from(offset));
        self.output.relocated = true;
    }

    pub fn end_relocation(&mut self) {
        let id: SectionId = self.current_section();
        self.output.origin = own_origin(id, &self.output.sections[id.index()]);
        self.output.relocated = false;
    }

    /// The relocation in force, for [`Assembler::restore_relocation`].
    pub fn save_relocation(&mut self) -> Option<(SectionId, Value)> {
        let id: SectionId = self.current_section();
        self.output.relocated.then(|| (id, self.output.origin.clone()))
    }

    pub fn restore_relocation(&mut self, saved: Option<(SectionId, Value)>) {
        match saved {
            Some((id, origin)) if Some(id) == self.output.current => {
                (self.output.origin, self.output.relocated) = (origin, true)
            }
            _ => self.end_relocation(),
        }
    }

    /// The size of the current section so far.
    #[inline]
    pub fn offset(&mut self) -> Offset {
        let id: SectionId = self.current_section();
        self.output.sections[id.index()].size
    }

    /// The address at which the next byte will run.
    #[inline]
    pub fn here(&mut self) -> Value {
        self.ahead(0)
    }

    /// The address `count` bytes further on.
    #[inline]
    pub(crate) fn ahead(&mut self, count: u8) -> Value {
        let offset: Offset = self.offset();
        match displaced(&self.output.origin, i64::from(offset) + i64::from(count)) {
            Value::Integer(address, _) if self.rules.numbers_wrap => Value::integer((address as Address).into()),
            address => address,
        }
    }

    /// Makes the current section `count` bytes longer, for the caller to add them. `None` after an error.
    #[inline(always)]
    fn grow(&mut self, count: usize, kind: RowKind) -> Option<Place> {
        let id: SectionId = self.current_section();
        let section: &mut Section = &mut self.output.sections[id.index()];
        let offset: Offset = section.size;
        let end: u32 = if self.rules.sections_may_exceed_memory { u32::MAX } else { MEMORY_SIZE };
        let room: u32 = end - u32::from(section.address.unwrap_or(0)) - offset;
        self.output.total_size += count.min(room as usize);
        if count > room as usize || self.output.total_size > limits::OUTPUT_SIZE {
            self.report_overflow(id, count);
            return None;
        }
        section.size += count as u32;
        if self.options.debug_information && count > 0 {
            self.add_row(id, offset, count as u32, kind);
        }
        Some(Place { section: id, offset })
    }

    #[cold]
    fn report_overflow(&mut self, id: SectionId, count: usize) {
        if self.output.total_size > limits::OUTPUT_SIZE {
            self.stop(Diagnostic::error(format!(
                "the output is larger than the limit of {} MB",
                limits::OUTPUT_SIZE >> 20
            )));
            return;
        }
        let section: &Section = &self.output.sections[id.index()];
        let start: u32 = section.address.unwrap_or(0).into();
        let excess = (start + section.size) as usize + count - MEMORY_SIZE as usize;
        let error = Diagnostic::error(match section.address {
            Some(_) => format!("the output runs past $ffff, by {excess} byte{}", if excess == 1 { "" } else { "s" }),
            None => format!("the segment `{}` is larger than 64 KB", section.name),
        });
        self.report(match section.site {
            Some(site) if site.span != self.flow.span => error.also(site, "this stretch starts here"),
            _ => error,
        });
        // What follows would only repeat the error, and its addresses mean nothing.
        self.set_origin(None);
    }

    /// Notes that a label stands here, unless it is only being given some other address.
    pub(crate) fn note_label(&mut self, reference: Reference, value: &Value) {
        if self.has_section() && value.as_integer().is_some_and(|address| self.here().as_integer() == Some(address)) {
            let id: SymbolId = self.declare(reference);
            let section: SectionId = self.current_section();
            self.output.labels.insert(id, (section, self.output.sections[section.index()].size));
        }
    }

    fn add_row(&mut self, section: SectionId, offset: Offset, size: u32, kind: RowKind) {
        let site: Site = self.site();
        match self.output.rows.last_mut() {
            Some(row)
                if self.output.row_is_open
                    && (row.section, row.kind) == (section, kind)
                    && !matches!(kind, RowKind::Instruction { .. }) =>
            {
                row.size += size
            }
            _ => {
                let running: Option<i64> =
                    displaced(&self.output.origin, offset.into()).as_integer().filter(|_| self.output.relocated);
                self.output.rows.push(Row {
                    section,
                    offset,
                    size,
                    run_address: running.map(|address| address as Address),
                    kind,
                    site,
                });
            }
        }
        self.output.row_is_open = true;
    }

    /// As [`Assembler::grow`], for bytes that are more than room.
    #[inline(always)]
    fn grow_by_content(&mut self, count: usize, kind: RowKind) -> Option<Place> {
        let place: Place = self.grow(count, kind)?;
        if !self.output.has_content[place.section.index()] {
            self.note_content(place.section);
        }
        Some(place)
    }

    /// Adds the first `count` of `bytes`. Copying all and cutting back spares a call to copy so few.
    #[inline(always)]
    pub(crate) fn emit_short<const N: usize>(&mut self, bytes: [u8; N], count: u8, kind: RowKind) -> Option<Place> {
        let place: Place = self.grow_by_content(count.into(), kind)?;
        let section: &mut Section = &mut self.output.sections[place.section.index()];
        section.bytes.extend_from_slice(&bytes);
        section.bytes.truncate(section.size as usize);
        Some(place)
    }

    #[cold]
    pub(crate) fn note_content(&mut self, id: SectionId) {
        self.output.has_content[id.index()] = true;
        if self.output.without_origin == Some(id) {
            let help: &str = "set one above this line, such as `* = $0801`";
            self.excuse_by_lost_text(self.flow.span);
            self.report(Diagnostic::error("there is no origin yet").help(help));
        }
        let section: &Section = &self.output.sections[id.index()];
        if section.kind != SectionKind::Bytes && !self.rules.every_segment_may_hold_bytes {
            let message: String =
                format!("the segment `{}` only reserves room, so these bytes would never be loaded", section.name);
            self.report(Diagnostic::error(message).help("put code and data in another segment"));
        }
    }

    #[inline]
    pub fn emit_bytes(&mut self, bytes: &[u8]) {
        self.emit_as(bytes, RowKind::Data);
    }

    /// Adds bytes that the dialect has worked out, which may be an instruction's.
    #[inline]
    pub fn emit_as(&mut self, bytes: &[u8], kind: RowKind) {
        let few: [u8; 3] = match *bytes {
            [] => return,
            [only] => [only, 0, 0],
            [first, second] => [first, second, 0],
            [first, second, third] => [first, second, third],
            _ => return self.emit_many(bytes, kind),
        };
        self.emit_short(few, bytes.len() as u8, kind);
    }

    fn emit_many(&mut self, bytes: &[u8], kind: RowKind) {
        self.spend(bytes.len() / 64);
        if let Some(place) = self.grow_by_content(bytes.len(), kind) {
            self.output.sections[place.section.index()].bytes.extend_from_slice(bytes);
        }
    }

    /// Adds `count` bytes of `fill`. Without one they are mere room: zeros, and left out of the file if their section
    /// holds nothing else.
    pub fn emit_fill(&mut self, count: usize, fill: Option<u8>, kind: RowKind) {
        let Some(place) = self.grow(count, kind) else { return };
        self.spend(count / 64);
        if fill.is_some() && count > 0 && !self.output.has_content[place.section.index()] {
            self.note_content(place.section);
        }
        let section: &mut Section = &mut self.output.sections[place.section.index()];
        section.bytes.resize(section.size as usize, fill.unwrap_or(0));
        match section.room.last_mut() {
            _ if fill.is_some() || count == 0 => {}
            Some(last) if last.end == place.offset => last.end = section.size,
            _ => section.room.push(place.offset..section.size),
        }
    }

    /// Adds a number, which may not be known yet. `span` is where it was written.
    #[inline]
    pub fn emit_value(&mut self, value: Value, field: Field, span: Span) {
        if let Some(place) = self.emit_short([0; 8], field.size, RowKind::Data) {
            self.put(place, value, field, span, None);
        }
    }

    /// Stores a number in bytes that have been added, now or when it is known.
    #[inline(always)]
    pub(crate) fn put(
        &mut self,
        place: Place,
        value: Value,
        field: Field,
        span: Span,
        operand: Option<crate::emit::instruction::OperandUse>,
    ) {
        let Place { section, offset }: Place = place;
        let integer: Fallible<i64> = match value {
            Value::Integer(integer, _) => Ok(integer),
            Value::Unknown => return,
            Value::Relative(..) | Value::Deferred(_) => {
                return self.output.pending.push(Pending {
                    section,
                    offset,
                    field,
                    value,
                    site: self.site_of(span),
                    operand,
                });
            }
            _ => self.to_integer(&value),
        };
        let bytes: &mut [u8] = &mut self.output.sections[section.index()].bytes[offset as usize..];
        if let Err(error) = integer.and_then(|integer| field.store(integer, bytes)) {
            self.report_at(*error, span);
        }
    }

    /// Pads until the address, taken modulo `alignment`, is `remainder`. A section that the linker places is given
    /// that alignment.
    pub fn align(&mut self, alignment: u32, remainder: u32, fill: Option<u8>) -> Fallible {
        let position: i64 = match self.here() {
            Value::Integer(address, _) => address,
            Value::Relative(Base::Section(id, _), offset) if id.index() < self.output.sections.len() => {
                self.require_alignment(id, alignment)?;
                offset.into()
            }
            Value::Unknown => return Ok(()),
            _ => return Err(crate::values::evaluate::only_the_linker_knows("alignment").into()),
        };
        self.emit_fill((i64::from(remainder) - position).rem_euclid(alignment.into()) as usize, fill, RowKind::Space);
        Ok(())
    }

    /// Makes a section's address a multiple of `alignment`, as well as of what it had to be before.
    pub fn require_alignment(&mut self, id: SectionId, alignment: u32) -> Fallible {
        let section: &mut Section = &mut self.output.sections[id.index()];
        let mut divisor: u32 = section.alignment;
        let mut rest: u32 = alignment;
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let both: Option<u32> =
            (section.alignment / divisor).checked_mul(alignment).filter(|&both| both <= MEMORY_SIZE);
        let conflict =
            || Diagnostic::error(format!("no address is a multiple of both {} and {alignment}", section.alignment));
        section.alignment = both.ok_or_else(conflict)?;
        Ok(())
    }
}
