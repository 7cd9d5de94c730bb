//! Segments, and `.org`, which changes what labels are worth but moves no byte.

use rasterline_asm::syntax::{Parser, Statement};
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_object::{Address, AddressSize, MEMORY_SIZE, Object, Offset, Overlap, Section, SectionId, SectionKind};
use rasterline_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::settings::{Feature, Features};
use super::state::state;
use super::steps::{act, constant_in};
use super::{names, scan, scopes};

fn current(assembler: &mut Assembler) -> &Section {
    let id: SectionId = assembler.current_section();
    &assembler.sections()[id.index()]
}

/// Goes on in the segment `name`. An `.org` stays in force, unless each segment has its own.
pub(super) fn switch(assembler: &mut Assembler, name: &str, size: Option<AddressSize>) -> Fallible {
    let left: SectionId = assembler.current_section();
    let mut address: Option<Value> = assembler.save_relocation().map(|_| assembler.here());
    let is_zero_page: bool = size.map_or(name == "ZEROPAGE", |size| size == AddressSize::ZeroPage);
    let kind: SectionKind = if is_zero_page { SectionKind::ZeroPage } else { SectionKind::Bytes };
    match assembler.segment(name) {
        Some(id) => assembler.switch_section(id),
        None => drop(assembler.begin_section(assembler.new_section(name, kind))),
    }
    if state(assembler).features.has(Feature::OrgPerSegment) {
        let entered: SectionId = assembler.current_section();
        let suspended: &mut FxHashMap<SectionId, Value> = &mut state(assembler).segments.suspended;
        suspended.extend(address.map(|address| (left, address)));
        address = suspended.remove(&entered);
    }
    if let Some(address) = address.as_ref().and_then(Value::as_integer) {
        set_origin(assembler, address);
    }
    if size.is_some() && current(assembler).kind != kind {
        return Err(Diagnostic::error(format!("the segment `{name}` already has another address size")).into());
    }
    Ok(())
}

pub(super) fn named(parser: &mut Parser<'_>, name: &'static str) -> Fallible<Statement> {
    act(parser, move |assembler| switch(assembler, name, None))
}

pub(super) fn segment(parser: &mut Parser<'_>) -> Fallible<Statement> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let name: Vec<u8> = scan::string(parser)?;
    let is_word: bool = name.first().is_some_and(|&first| scan::WORD_START.contains(first))
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if !is_word {
        return Err(parser.error_from(start, "a segment's name is a letter or `_`, and then letters, digits and `_`"));
    }
    let name: String = name.escape_ascii().to_string();
    let size: Option<AddressSize> = names::address_size(parser)?;
    act(parser, move |assembler| switch(assembler, &name, size))
}

pub(super) fn push(parser: &mut Parser<'_>) -> Fallible<Statement> {
    act(parser, |assembler| {
        let name: String = current(assembler).name.clone();
        let depth: usize = state(assembler).segments.pushed.len();
        scopes::allow_depth(assembler, depth, assembler.site().span)?;
        state(assembler).segments.pushed.push(name);
        Ok(())
    })
}

pub(super) fn pop(parser: &mut Parser<'_>) -> Fallible<Statement> {
    act(parser, |assembler| match state(assembler).segments.pushed.pop() {
        Some(name) => switch(assembler, &name, None),
        None => Err(Diagnostic::error("this `.popseg` has no `.pushseg`").into()),
    })
}

fn set_origin(assembler: &mut Assembler, address: i64) {
    /// A load address that the source has written itself may come before the origin.
    const HEADER: Offset = 2;
    assembler.relocate(&Value::integer(address));
    let section: SectionId = assembler.current_section();
    let offset: Offset = assembler.offset();
    let origins: &mut FxHashMap<SectionId, i64> = &mut state(assembler).segments.origins;
    if offset == 0 || (offset == HEADER && !origins.contains_key(&section)) {
        origins.insert(section, address - i64::from(offset));
    }
}

pub(super) fn origin(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let address: i64 = constant_in(parser, 0..=0xFF_FFFF, "an origin")?;
    act(parser, move |assembler| {
        set_origin(assembler, address);
        Ok(())
    })
}

/// The parser stands on the `*` of `* = address`.
pub(super) fn assign_origin(parser: &mut Parser<'_>, features: Features) -> Fallible<Statement> {
    let start: usize = parser.position();
    parser.advance(1);
    parser.expect(b'=')?;
    if !features.has(Feature::PcAssignment) {
        return Err(parser.error_from(start, "this needs `.feature pc_assignment`").help("or write `.org`").into());
    }
    origin(parser)
}

pub(super) fn end_origin(parser: &mut Parser<'_>) -> Fallible<Statement> {
    act(parser, |assembler| {
        assembler.end_relocation();
        Ok(())
    })
}

/// A segment that begins with an `.org` asks to be loaded there. Only a link without an ld65 configuration heeds that.
pub(super) fn offer_origins(assembler: &mut Assembler, object: &mut Object) {
    for (id, origin) in std::mem::take(&mut state(assembler).segments.origins) {
        let section: &mut Section = &mut object.sections[id.index()];
        if section.size > 0 && origin + i64::from(section.size) <= MEMORY_SIZE.into() {
            section.address = Address::try_from(origin).ok();
            section.overlap = if section.bytes.is_empty() { Overlap::Allow } else { Overlap::Error };
        }
    }
}
