//! Telling from memory which tenant's bytes are in it.
//!
//! Comparing bytes is not enough, because a bank changes its own operands and variables. Suppose that two overlays are
//! `lda #0` and `lda #1`, and the first has counted its operand up: memory now looks just like the second. But one
//! instruction, the copy loop's store, wrote all of the overlay's bytes, and another wrote the operand. So only bytes
//! that have the same writer as most of the code around them count as evidence.

use std::ops::Range;

use rasterline_object::Address;
use rasterline_sim::{Cycle, Mapped, View};

use super::{Claim, Role, Target, TenantId};
use crate::watcher::shadow::Shadow;
use crate::watcher::taint::Writer;

/// How many bytes of code are sampled, and how far from an address they are looked for.
const SAMPLE_SIZE: usize = 32;
const SAMPLE_REACH: u32 = 0x100;
/// How many bytes in which two tenants differ are enough to choose between them.
const VOTES: usize = 16;

/// Memory as the CPU sees it at one moment.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    view: &'a dyn View,
    now: Cycle,
    shadow: Option<&'a Shadow>,
    /// The tenant that the test last went to, which is the best guess where the bytes cannot tell.
    pub(super) presumed: Option<TenantId>,
}

impl<'a> Memory<'a> {
    /// For a run without checks, which does not know what wrote each byte.
    pub fn new(view: &'a dyn View, now: Cycle) -> Memory<'a> {
        Memory { view, now, shadow: None, presumed: None }
    }

    /// Adds what a watcher knows: what wrote each byte, and where the test last sent the CPU.
    pub(crate) fn watched(self, shadow: &'a Shadow, start: Option<Target>) -> Memory<'a> {
        Memory { shadow: Some(shadow), presumed: start.and_then(|start| start.tenant), ..self }
    }

    pub(crate) fn is_c64(&self) -> bool {
        self.view.beam(self.now).is_some()
    }

    pub(crate) fn mapped(&self, address: Address) -> Mapped {
        self.view.mapped(address)
    }

    pub(crate) fn peek(&self, address: Address) -> u8 {
        self.view.peek(address, self.now)
    }

    pub(super) fn writer(&self, address: Address) -> Writer {
        match self.shadow {
            Some(shadow) if self.mapped(address) == Mapped::Ram => shadow.get(address).writer,
            _ => Writer::Load,
        }
    }
}

/// What brought some code into memory.
#[derive(Clone, Copy)]
pub(super) struct Delivery(Option<Writer>);

impl Delivery {
    /// The writer of most of `code`. If no writer has two bytes, the copy was unrolled, and all of them count.
    pub(super) fn of(code: &[Address], memory: &Memory<'_>) -> Delivery {
        let mut counts = Vec::<(Writer, usize)>::new();
        for writer in code.iter().map(|&address| memory.writer(address)).filter(|&writer| writer != Writer::Nothing) {
            match counts.iter_mut().find(|(known, _)| *known == writer) {
                Some((_, count)) => *count += 1,
                None => counts.push((writer, 1)),
            }
        }
        let commonest: Option<&(Writer, usize)> = counts.iter().rev().max_by_key(|&&(_, count)| count);
        Delivery(commonest.filter(|&&(_, count)| count > 1 || code.len() <= 2).map(|&(writer, _)| writer))
    }

    /// Whether the byte at `address` came with the code, and has not been changed since.
    pub(super) fn brought(self, address: Address, memory: &Memory<'_>) -> bool {
        self.0.is_none_or(|writer| writer == memory.writer(address))
    }
}

/// The addresses of `range` from `address` up, and then from there down, that are in the same memory as it.
fn outwards(range: Range<u32>, address: Address, memory: &Memory<'_>) -> impl Iterator<Item = Address> {
    let middle: u32 = address.into();
    let mapped: Mapped = memory.mapped(address);
    let addresses = (middle..range.end).chain((range.start..middle).rev()).map(|address| address as Address);
    addresses.filter(move |&address| memory.mapped(address) == mapped)
}

/// Some of the addresses of `range` that are near `address` and `is_wanted`.
fn sample(
    range: Range<u32>,
    address: Address,
    memory: &Memory<'_>,
    is_wanted: impl Fn(Address) -> bool,
) -> Vec<Address> {
    let middle: u32 = address.into();
    let near: Range<u32> = range.start.max(middle.saturating_sub(SAMPLE_REACH))..range.end.min(middle + SAMPLE_REACH);
    outwards(near, address, memory).filter(|&address| is_wanted(address)).take(SAMPLE_SIZE).collect()
}

/// Whether most of the opcodes that `claim` has around `address` are in memory. Without opcodes, its data decides.
pub(super) fn resembles(claim: &Claim, address: Address, memory: &Memory<'_>) -> bool {
    if memory.writer(address) == Writer::Nothing {
        return false;
    }
    let code: Vec<Address> = sample(claim.addresses(), address, memory, |at| claim.role(at) != Role::Data);
    let delivery = Delivery::of(&code, memory);
    let opcodes = || code.iter().filter(|&&at| claim.role(at) == Role::Opcode && delivery.brought(at, memory));
    if opcodes().next().is_none() {
        return data_resembles(claim, address, memory);
    }
    let wrong: usize = opcodes().filter(|&&at| claim.byte(at) != memory.peek(at)).count();
    // The code before it may be the same in another bank that ends there, so a routine must begin as its own does.
    let mut opening = opcodes().take(2).take_while(|&&at| at >= address);
    let opens_wrongly: bool =
        opcodes().next() == Some(&address) && opening.all(|&at| claim.byte(at) != memory.peek(at));
    wrong == 0 || !opens_wrongly && 2 * wrong < opcodes().count()
}

/// Whether nearly all of the bytes around `address` are in memory, but for those that were changed after they came.
/// A run of one value looks like filler, so the places where the value changes are asked first.
fn data_resembles(claim: &Claim, address: Address, memory: &Memory<'_>) -> bool {
    let is_change = |at: Address| u32::from(at) > claim.start && claim.byte(at) != claim.byte(at - 1);
    let mut witnesses: Vec<Address> = sample(claim.addresses(), address, memory, is_change);
    if witnesses.is_empty() {
        witnesses = sample(claim.addresses(), address, memory, |_| true);
    }
    let delivery = Delivery::of(&witnesses, memory);
    witnesses.retain(|&at| delivery.brought(at, memory));
    let wrong: usize = witnesses.iter().filter(|&&at| claim.byte(at) != memory.peek(at)).count();
    4 * wrong < witnesses.len()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    First,
    Second,
    Undecided,
}

/// Which of two claims to `address` memory agrees with, where they differ.
pub(super) fn compare(first: &Claim, second: &Claim, address: Address, memory: &Memory<'_>) -> Verdict {
    let common: Range<u32> = first.start.max(second.start)..first.addresses().end.min(second.addresses().end);
    let is_code = |at: Address| first.role(at) != Role::Data || second.role(at) != Role::Data;
    let mut nearby: Vec<Address> = sample(common.clone(), address, memory, is_code);
    if nearby.is_empty() {
        nearby = sample(common.clone(), address, memory, |_| true);
    }
    let delivery = Delivery::of(&nearby, memory);
    // A long copy has a store for each page. Code that changes itself never has one store write three bytes in a row.
    let is_in_another_copy = |at: Address| {
        let is_run =
            [at.wrapping_sub(1), at.wrapping_add(1)].iter().all(|&next| memory.writer(next) == memory.writer(at));
        is_code(at) && is_run && matches!(memory.writer(at), Writer::Instruction(_))
    };
    let differences = outwards(common, address, memory).filter(|&at| first.byte(at) != second.byte(at));
    let (mut for_first, mut for_second, mut for_neither) = (0_usize, 0_usize, 0_usize);
    for at in differences.filter(|&at| delivery.brought(at, memory) || is_in_another_copy(at)).take(VOTES) {
        match memory.peek(at) {
            byte if byte == first.byte(at) => for_first += 1,
            byte if byte == second.byte(at) => for_second += 1,
            _ => for_neither += 1,
        }
    }
    match () {
        () if for_first > for_second.max(for_neither) => Verdict::First,
        () if for_second > for_first.max(for_neither) => Verdict::Second,
        () => Verdict::Undecided,
    }
}
