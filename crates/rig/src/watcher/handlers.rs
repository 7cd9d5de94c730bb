//! What an interrupt handler owes to the code that it interrupts: to leave its registers alone, and not to count on them.
//!
//! To a handler, the registers and flags that it finds are a matter of luck, just as unset ones are. So they get taints
//! of their own, which pass through the same [`Flow`], until the handler has replaced them all.

use rasterline_isa::{Mnemonic, Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Mapped, Region, Registers, View};

use super::Watcher;
use super::flow::{Flow, RegisterShadow};
use super::raster::RasterDuty;
use super::record::Step;
use super::stack::CallKind;
use super::taint::{TRACKED, Taint, Tainted, Writer};
use crate::doubt::Doubt;
use crate::fault::Purpose;
use crate::words::{Check, Register};

const DATA_REGISTERS: [Register; 3] = [Register::A, Register::X, Register::Y];
const NOP: u8 = 0xEA;

/// An interrupt whose handler has not returned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interruption {
    /// Those of the code that was interrupted.
    registers: Registers,
    /// Whether that code was a handler which waited for this one, as in a stable raster. The two work as one.
    was_awaited: bool,
    /// Which bits still come from that code. `None` once none that matter do.
    foreign: Option<RegisterShadow>,
    /// The instruction that added with the foreign carry.
    sum: Option<Address>,
    pub raster: RasterDuty,
}

/// A register that a handler did not put back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub register: Register,
    pub found: u8,
    pub left: u8,
    pub writer: Writer,
}

/// A register or flag of the interrupted code's that a handler counted on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reliance {
    pub register: Register,
    pub handler: Address,
    /// The instruction that took it in, and the one that acted on the result.
    pub taker: Address,
    pub user: Address,
    pub mode_setter: Writer,
}

impl Watcher {
    /// Call this once the call stack has the interrupt.
    #[inline(never)]
    pub(super) fn begin_interruption(&mut self, step: &Step, is_nested: bool, view: &impl View) {
        let registers: Registers = step.registers;
        let raster: RasterDuty = self.take_raster_interrupt(step, view);
        self.interruptions.retain(|outer| outer.registers.sp > registers.sp);
        let is_idle = |last: &Step| last.bytes[0] == NOP || last.registers.pc == registers.pc;
        let was_awaited: bool = is_nested
            && (view.peek(registers.pc, step.start) == NOP || self.history.steps().nth_back(1).is_some_and(is_idle));
        let foreign: Option<RegisterShadow> = match self.interruptions.last() {
            Some(outer) if was_awaited => outer.foreign,
            _ => (!self.allowed.contains(Check::HandlerInputs)).then(RegisterShadow::unset),
        };
        self.interruptions.push(Interruption { registers, was_awaited, foreign, sum: None, raster });
    }

    /// Call this while the call stack still has the interrupt. An `rti` that leads anywhere else than to the interrupted
    /// code is a switch of tasks or a jump, and owes nothing.
    #[inline(never)]
    pub(super) fn end_interruption(&mut self, after: &Registers, view: &impl View) {
        while let Some(Interruption { registers, was_awaited, raster, .. }) =
            self.interruptions.pop_if(|interruption| interruption.registers.sp <= after.sp)
        {
            self.report_loss(raster, view);
            let changes: [Change; 3] = DATA_REGISTERS.map(|register| Change {
                register,
                found: register.read(&registers) as u8,
                left: register.read(after) as u8,
                writer: self.registers.writer(register),
            });
            let changes = changes.into_iter().filter(|change| change.found != change.left);
            let is_owed: bool = (registers.sp, registers.pc) == (after.sp, after.pc) && !was_awaited;
            if is_owed && changes.clone().next().is_some() {
                self.warn(Check::HandlerRegisters, self.handler(), |_| Doubt::ChangedRegisters(changes.collect()));
            }
        }
    }

    /// The start of the innermost handler.
    pub(super) fn handler(&self) -> Address {
        let handler = self.stack.frames().iter().rfind(|frame| frame.kind == CallKind::Interrupt);
        handler.map_or(0, |frame| frame.entry)
    }

    /// Follows an instruction of a handler's, or of a routine that one has called.
    #[inline(always)]
    pub(super) fn follow_handler(&mut self, opcode: Opcode, after: Registers, view: &impl View) {
        if let (Some((address, _, Region::Io)), None) =
            (self.traffic.data_read(opcode), self.traffic.data_written(opcode))
        {
            self.note_raster_poll(address);
        }
        if self.interruptions.last().is_some_and(|interruption| interruption.foreign.is_some()) {
            self.history.upcoming().registers = after;
            self.follow_foreign_bits(view);
        }
    }

    #[inline(never)]
    fn follow_foreign_bits(&mut self, view: &impl View) {
        let after: Registers = self.history.upcoming().registers;
        let step: Step = *self.history.newest();
        let Some(Interruption { registers: found, foreign: slot, sum, .. }) = self.interruptions.last_mut() else {
            return;
        };
        let Some(foreign) = slot else { return };
        let (opcode, before): (Opcode, &Registers) = (self.cpu.decode(step.bytes[0]), &step.registers);
        let is_sum: bool = matches!(opcode.mnemonic, Mnemonic::Adc | Mnemonic::Sbc);
        if is_sum && foreign.writer(Register::Carry) == Writer::Nothing {
            *sum = Some(before.pc);
        }
        let index: Taint = foreign.index(opcode.mode);
        let value: u8 = self.traffic.read.map_or(step.bytes[1], |(_, value, _)| value);
        let input = Tainted { value, taint: if index.is_unset() { index.with_bits(0xFF) } else { Taint::CLEAN } };
        let decision: (Purpose, Taint) = (Purpose::Branch, Taint::CLEAN);
        let mut flow = Flow { shadow: foreign, before: *before, after, input, output: Taint::CLEAN, decision };
        flow.apply(opcode);
        let Flow { output, decision: (_, decision), .. } = flow;

        let used: Taint = match self.traffic.written {
            Some(_) if index.is_unset() => index,
            Some((address, .., region)) if is_use(opcode, address, region, output, before, found) => output,
            // A branch to the next instruction only passes time.
            None if opcode.mode != Mode::Relative || step.bytes[1] != 0 => decision,
            _ => Taint::CLEAN,
        };
        let has_foreign_mode: bool = before.decimal && foreign.writer(Register::Decimal) == Writer::Nothing;
        let register: Option<Register> = match used.is_unset() {
            true => TRACKED.into_iter().find(|&register| used.sources() & Taint::source_bit(register) != 0),
            false => (is_sum && has_foreign_mode).then_some(Register::Decimal),
        };
        let taker: Address = sum.filter(|_| register == Some(Register::Carry)).unwrap_or(before.pc);
        // Many a handler never touches the overflow flag, so it alone is not worth following.
        if !has_foreign_mode && TRACKED[..6].iter().all(|&register| !foreign.taint(register).is_unset()) {
            *slot = None;
        }
        if let Some(register) = register.filter(|_| view.mapped(before.pc) != Mapped::Kernal) {
            let handler: Address = self.handler();
            // One `cld` mends all of a handler's sums.
            let site: Address = if register == Register::Decimal { handler } else { taker };
            self.warn(Check::HandlerInputs, site, |watcher| {
                let mode_setter: Writer = watcher.registers.writer(Register::Decimal);
                Doubt::ForeignInput(Reliance { register, handler, taker, user: before.pc, mode_setter })
            });
        }
    }
}

/// Whether it matters that a store has the foreign bits in `output`.
fn is_use(opcode: Opcode, address: Address, region: Region, output: Taint, now: &Registers, found: &Registers) -> bool {
    let stored: Option<Register> = match opcode.mnemonic {
        Mnemonic::Sta => Some(Register::A),
        Mnemonic::Stx => Some(Register::X),
        Mnemonic::Sty => Some(Register::Y),
        _ => None,
    };
    let Some(stored) = stored else { return false };
    if region == Region::Io {
        // Beyond these are the CIAs and cartridges, where a store is often only a signal.
        return address < 0xDC00;
    }
    let is_saved = |register: Register| output == Taint::unset(register) && stored.read(now) == register.read(found);
    // A lone bit is a carry that was rotated in, and is most often masked away later.
    output.bits().count_ones() > 1 && !DATA_REGISTERS.into_iter().any(is_saved)
}
