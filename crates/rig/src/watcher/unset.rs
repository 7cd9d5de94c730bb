//! Where an unset value comes from, and what follows when it is used. Nothing here runs for a value that is set.

use rasterline_isa::Mnemonic;
use rasterline_object::Address;
use rasterline_sim::Cycle;

use super::chips::{self, SHOWN_COLOURS};
use super::record::{Step, StepKind};
use super::shadow::FirstRead;
use super::taint::{Taint, Tainted, Writer};
use super::{Goal, Watcher};
use crate::doubt::Doubt;
use crate::fault::{Fault, Purpose};
use crate::system::SPARE_RAM;
use crate::words::{Check, Register};

/// In `bits`, A is a byte of unset memory, or that byte with known bits flipped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Echo {
    address: Address,
    bits: u8,
    /// When the instruction that read the byte began.
    start: Cycle,
}

impl Watcher {
    /// The taint of a byte that nothing has set, or that is in ROM which is not modelled. A test that allows that takes
    /// whatever is there for a proper value.
    #[cold]
    pub(super) fn read_unset(&mut self, address: Address, value: u8, is_rom: bool) -> Taint {
        if self.allowed.contains(if is_rom { Check::Unmodelled } else { Check::UnsetMemory }) {
            return Taint::CLEAN;
        }
        let reader: Address = self.history.newest().registers.pc;
        self.shadow.note_read(FirstRead { address, reader, value, is_rom });
        Taint::unset_memory(address)
    }

    /// The first read of the unset byte from which a value flowed.
    pub(crate) fn origin(&self, taint: Taint) -> Option<FirstRead> {
        self.shadow.first_read(taint.unset_address()?)
    }

    /// What it comes to when a value with `taint` is used: `fault`, unless the value is a mere doubt.
    #[cold]
    pub(crate) fn verdict(&self, fault: Fault, taint: Taint) -> Option<Fault> {
        if self.origin(taint).is_some_and(|origin| origin.is_rom) {
            return Some(Fault::ForWantOfRom(Box::new(fault)));
        }
        (!self.is_from_reset(taint)).then_some(fault)
    }

    /// Whether a value flowed from RAM that a reset has set, where that may be what the program counts on.
    fn is_from_reset(&self, taint: Taint) -> bool {
        self.reset_ram.iter().any(|memory| taint.is_from(memory))
            && (self.progress.goal != Goal::Return || taint.is_from(&SPARE_RAM))
    }

    /// Warns if a value that is used is one that only a reset has set.
    #[cold]
    pub(crate) fn doubt_reset_ram(&mut self, taint: Taint) {
        if self.is_from_reset(taint)
            && !self.allowed.contains(Check::UnsetMemory)
            && let Some(FirstRead { address, reader, .. }) = self.origin(taint)
        {
            self.warn(Check::ResetRam, reader, |_| Doubt::ResetRam(address));
        }
    }

    #[cold]
    pub(super) fn use_unset(&mut self, purpose: Purpose, taint: Taint) {
        match self.verdict(Fault::ActsOnUnset(purpose, taint), taint) {
            Some(fault) => self.report(fault),
            None => self.doubt_reset_ram(taint),
        }
    }

    /// Follows a store to a chip, when that value or an earlier one is unset.
    #[inline]
    pub(super) fn check_chips(&mut self, address: Address, taint: Taint) {
        let is_colour: bool = chips::COLOURS.contains(&address);
        // A register that the test never set is a mistake in any setting. So is a colour in a routine on its own, since
        // what will be printed there is not known.
        let counts_at_once: bool = match is_colour {
            true => {
                SHOWN_COLOURS.contains(&address)
                    && (taint.comes_from_a_register() || self.progress.goal == Goal::Return)
            }
            false => taint.comes_from_a_register(),
        };
        let used: Taint = match counts_at_once {
            true => taint.with_bits(taint.bits() & chips::wired_bits(address)),
            false if is_colour => return,
            false => self.chips.live_taint(address),
        };
        self.require_set(Purpose::Chip(address), used);
        if chips::is_switch(address)
            && let Some((register, taint)) = self.chips.live_and_unset()
        {
            self.use_unset(Purpose::Setting(register), taint);
        }
    }

    /// Follows an `lda` or an `eor` that read a byte with the taint `input`, when A had the taint `found`. Bits are
    /// often merged into a byte by `eor byte : and #mask : eor byte`, in which the old ones cancel out.
    #[cold]
    pub(super) fn cancel_echo(&mut self, mnemonic: Mnemonic, input: Taint, found: Taint, result: u8) {
        let mut steps = self.history.steps().rev();
        let (Some(step), Some((address, ..))) = (steps.next().copied(), self.traffic.read) else {
            self.echo = None;
            return;
        };
        let is_mask = |step: &Step| {
            step.kind == StepKind::Instruction
                && matches!(self.cpu.decode(step.bytes[0]).mnemonic, Mnemonic::And | Mnemonic::Eor)
        };
        let is_unbroken = |echo: &Echo| {
            echo.address == address
                && steps
                    .find(|step| step.start == echo.start || !is_mask(step))
                    .is_some_and(|step| step.start == echo.start)
        };
        let earlier: Option<Echo> = self.echo.take().filter(is_unbroken);
        self.echo = match (mnemonic, earlier) {
            (Mnemonic::Eor, Some(echo)) => {
                let both: Taint = found | input;
                let result =
                    Tainted { value: result, taint: both.with_bits(both.bits() & !(echo.bits & found.bits())) };
                let writer = Writer::Instruction(step.registers.pc);
                self.registers.set(Register::A, result.taint, writer);
                self.registers.set(Register::Zero, result.zero_flag(), writer);
                self.registers.set(Register::Negative, result.taint.flag(0x80), writer);
                None
            }
            (Mnemonic::Eor, None) => Some(Echo { address, bits: input.bits() & !found.bits(), start: step.start }),
            _ => Some(Echo { address, bits: input.bits(), start: step.start }),
        };
    }
}
