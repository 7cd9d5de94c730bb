//! Where bytes go and where they run: `* =`, `!pseudopc`, `!skip`, `!initmem` and `!xor`.

use rasterline_asm::syntax::{Computed, Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Bracket, Fallible, Reference, Value};
use rasterline_object::{Address, BinaryOperator, Field, MEMORY_SIZE, Section, SectionId};
use rasterline_source::{Diagnostic, Span};

use super::data::eventual_integer;
use super::message;
use super::settings::Version;
use super::state::{Shift, settings, state};
use super::steps::{keyword, obsolete, optional_block};
use crate::parsing::ended;

fn load_address(assembler: &mut Assembler) -> i64 {
    let id: SectionId = assembler.current_section();
    let section: &Section = &assembler.sections()[id.index()];
    i64::from(section.address.unwrap_or(0)) + i64::from(section.size)
}

fn shift(assembler: &mut Assembler, number: u32) -> Shift {
    state(assembler).segments.shift(number)
}

/// Goes on under the `!pseudopc` of this number.
fn apply_shift(assembler: &mut Assembler, number: u32) {
    assembler.set_label_tag(number);
    if number == 0 {
        return assembler.end_relocation();
    }
    let address: i64 = load_address(assembler) + shift(assembler, number).distance;
    assembler.relocate(&Value::integer(address));
}

/// ACME's program counter has 16 bits, and drops the others.
fn known_address(assembler: &mut Assembler, expression: ExprId) -> Option<i64> {
    assembler.known_integer(expression).map(|address| (address as Address).into())
}

pub(super) fn origin(parser: &mut Parser<'_>) -> Fallible<Statement> {
    parser.advance(1);
    parser.expect(b'=')?;
    let mut origin = Origin { address: parser.expression()?, is_overlay: false, is_invisible: false };
    while parser.eat(b',') {
        *keyword(parser, "`overlay` or `invisible`", |word| match word {
            b"overlay" => Ok(&mut origin.is_overlay),
            b"invisible" => Ok(&mut origin.is_invisible),
            _ => Err("a segment can be `overlay` or `invisible`".to_owned()),
        })? = true;
    }
    ended(parser, origin)
}

struct Origin {
    address: ExprId,
    is_overlay: bool,
    is_invisible: bool,
}

impl Directive for Origin {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let address: Option<i64> = known_address(assembler, self.address);
        // Inside `!pseudopc` this is a run address; in old versions it ends the `!pseudopc` instead.
        let number: u32 = if settings(assembler).version < Version::V0_94_8 { 0 } else { assembler.label_tag() };
        let distance: i64 = shift(assembler, number).distance;
        let section: SectionId = assembler.set_origin(address.map(|address| (address - distance) as Address));
        if address.is_some() {
            apply_shift(assembler, number);
        }
        if self.is_overlay {
            assembler.allow_overlap(section);
        }
        if self.is_invisible {
            state(assembler).segments.invisible.push(section);
        }
        Ok(())
    }
}

pub(super) fn pseudo_pc(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let address: ExprId = parser.expression()?;
    let bracket: Option<&Bracket> = optional_block(parser)?;
    if bracket.is_none() {
        obsolete(parser, "!pseudopc … !realpc", "!pseudopc … { … }")?;
    }
    Ok(parser.directive(PseudoPc { address, bracket }))
}

struct PseudoPc {
    address: ExprId,
    bracket: Option<&'static Bracket>,
}

impl Directive for PseudoPc {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let outer: u32 = assembler.label_tag();
        let distance: i64 = known_address(assembler, self.address).map_or(0, |run| run - load_address(assembler));
        assembler.spend(4);
        let shifts: &mut Vec<Shift> = &mut state(assembler).segments.shifts;
        shifts.push(Shift { distance, outer });
        let number = shifts.len() as u32;
        apply_shift(assembler, number);
        let Some(bracket) = self.bracket else { return Ok(()) };
        assembler.open_block(bracket, |assembler| {
            let outer: u32 = shift(assembler, assembler.label_tag()).outer;
            apply_shift(assembler, outer);
            Ok(())
        })
    }
}

pub(super) fn real_pc(parser: &mut Parser<'_>) -> Fallible<Statement> {
    ended(parser, RealPc)
}

/// Ends every `!pseudopc`.
struct RealPc;

impl Directive for RealPc {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        apply_shift(assembler, 0);
        Ok(())
    }
}

/// The address that a label, or else `*`, has outside that many `!pseudopc` blocks.
pub(super) struct LoadAddress {
    pub(super) label: Option<Reference>,
    pub(super) levels: usize,
}

impl Computed for LoadAddress {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Fallible<Value> {
        let (address, inner): (Value, u32) = match self.label {
            None => (assembler.here(), assembler.label_tag()),
            Some(label) => match (assembler.read_symbol(label, span), assembler.find_symbol(label)) {
                (address, Some(symbol)) => (address, assembler.tag_of(symbol)),
                (_, None) => return assembler.wait_for_next_pass(),
            },
        };
        let mut outer: u32 = inner;
        for _ in 0..self.levels {
            if outer == 0 {
                return Err(Diagnostic::error("there is no `!pseudopc` for this `&` to undo")
                    .note("`&label` is the load address of a label inside a `!pseudopc` block")
                    .into());
            }
            outer = shift(assembler, outer).outer;
        }
        let distance: i64 = shift(assembler, inner).distance - shift(assembler, outer).distance;
        let moved: Value = assembler.binary(BinaryOperator::Subtract, address, Value::integer(distance))?;
        assembler.binary(BinaryOperator::And, moved, Value::integer(Address::MAX.into()))
    }
}

pub(super) fn skip(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let count: ExprId = parser.expression()?;
    ended(parser, Skip(count))
}

struct Skip(ExprId);

impl Directive for Skip {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let count: Option<i64> = assembler.known_in_range(self.0, 0..=MEMORY_SIZE.into(), "a count");
        assembler.emit_untouched(count.unwrap_or(0) as usize);
        Ok(())
    }
}

fn byte(assembler: &Assembler, value: i64, written: ExprId) -> Fallible<u8> {
    let mut byte: [u8; 1] = [0];
    Field::BYTE.store(value, &mut byte).map_err(|error| error.at(assembler.span_of(written)))?;
    Ok(byte[0])
}

pub(super) fn initial_memory(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let value: ExprId = parser.expression()?;
    ended(parser, InitialMemory(value))
}

/// The first one counts, wherever it stands.
struct InitialMemory(ExprId);

impl Directive for InitialMemory {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let Some(value) = assembler.known_integer(self.0) else { return Ok(()) };
        let wanted: u8 = byte(assembler, value, self.0)?;
        let chosen: u8 = *state(assembler).initial_memory.get_or_insert(wanted);
        assembler.set_gap_fill(chosen);
        if chosen != wanted {
            message::ignored(assembler, format!("memory is already filled with ${chosen:02x}"));
        }
        Ok(())
    }
}

pub(super) fn xor(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let mask: ExprId = parser.expression()?;
    let bracket: Option<&Bracket> = optional_block(parser)?;
    Ok(parser.directive(Xor { mask, bracket }))
}

/// Adds to the bits that are flipped in all that follows.
struct Xor {
    mask: ExprId,
    bracket: Option<&'static Bracket>,
}

impl Directive for Xor {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let outer: u8 = assembler.flipped_bits();
        if let Some(bracket) = self.bracket {
            assembler.open_block(bracket, move |assembler| {
                assembler.flip_bits(outer);
                Ok(())
            })?;
        }
        let mask: i64 = eventual_integer(assembler, self.mask)?;
        assembler.flip_bits(outer ^ byte(assembler, mask, self.mask)?);
        Ok(())
    }
}
