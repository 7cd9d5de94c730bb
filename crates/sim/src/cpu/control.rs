//! Branches, jumps, interrupts and the instructions that mask them.

use rasterline_isa::Mode;

use super::addressing::before_carry;
use super::{Core, Poll, Registers};
use crate::{Address, Bus, Cycle, Interrupt, Observer, Role, Stop};

const NMI_VECTOR: Address = 0xFFFA;
const IRQ_VECTOR: Address = 0xFFFE;

impl<B: Bus, O: Observer> Core<'_, B, O> {
    /// Settles now, from a poll in `cycle`, whether an interrupt follows this instruction.
    #[inline(always)]
    fn poll_early(&mut self, cycle: Cycle, masked: bool) {
        if self.bus.signals().need_attention(self.now) {
            let interrupt: Option<Interrupt> = self.bus.signals().poll(cycle, masked);
            self.processor.early_poll = Poll { instruction_end: self.now, interrupt };
        }
    }

    /// Call this straight after the opcode.
    #[inline(always)]
    fn note_jump(&mut self) {
        self.processor.last_jump = self.registers.pc.wrapping_sub(1);
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, is_taken: bool) {
        let displacement = self.fetch(Role::Operand) as i8;
        if is_taken {
            let operand_cycle: Cycle = self.now - 1;
            self.idle();
            let target: Address = self.registers.pc.wrapping_add_signed(displacement.into());
            let uncarried: Address = before_carry(self.registers.pc, target);
            if uncarried == target {
                // The third cycle does not poll, so an interrupt can be one instruction late.
                self.poll_early(operand_cycle, self.registers.interrupt);
            } else {
                self.read(uncarried, Role::Dummy);
            }
            self.registers.pc = target;
        }
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, mode: Mode, is_cmos: bool) {
        self.note_jump();
        let mut target: Address = self.fetch_word();
        if !matches!(mode, Mode::Absolute) {
            if matches!(mode, Mode::AbsoluteIndirectX) {
                target = target.wrapping_add(self.registers.x.into());
            }
            let mut high_address: Address = target.wrapping_add(1);
            if is_cmos {
                self.idle_on_operand();
            } else {
                high_address = before_carry(target, high_address);
            }
            target = self.read_word(target, high_address, Role::Pointer);
        }
        self.registers.pc = target;
    }

    #[inline(always)]
    pub(super) fn call(&mut self) {
        self.note_jump();
        let low: u8 = self.fetch(Role::Operand);
        self.idle_on_stack();
        self.push_pc();
        self.registers.pc = Address::from_le_bytes([low, self.fetch(Role::Operand)]);
    }

    #[inline(always)]
    pub(super) fn return_from_call(&mut self) {
        self.note_jump();
        self.idle();
        self.idle_on_stack();
        self.pull_pc();
        self.fetch(Role::Dummy);
    }

    #[inline(always)]
    pub(super) fn return_from_interrupt(&mut self) {
        self.note_jump();
        self.idle();
        self.idle_on_stack();
        let status: u8 = self.pull();
        self.registers.set_status(status);
        self.pull_pc();
        self.bus.signals().call_attention();
    }

    /// `plp` polls before the new I flag arrives.
    #[inline(always)]
    pub(super) fn pull_status(&mut self) {
        self.idle();
        self.idle_on_stack();
        let status: u8 = self.pull();
        if self.registers.interrupt != (status & 0x04 != 0) {
            self.bus.signals().call_attention();
            self.poll_early(self.now - 1, self.registers.interrupt);
        }
        self.registers.set_status(status);
    }

    /// `sei` and `cli` poll with the old flag. A stall repeats their last cycle, and so the poll, with the new one.
    #[inline(always)]
    pub(super) fn set_interrupt_mask(&mut self, masked: bool) {
        let due: Cycle = self.now;
        self.idle();
        if self.registers.interrupt != masked {
            let first: Option<Interrupt> = self.bus.signals().poll(due, self.registers.interrupt);
            let was_stalled: bool = self.now > due + 1;
            let repeated: Option<Interrupt> = self.bus.signals().poll(self.now - 1, masked || !was_stalled);
            self.processor.early_poll = Poll { instruction_end: self.now, interrupt: repeated.or(first) };
            self.bus.signals().call_attention();
            self.registers.interrupt = masked;
        }
    }

    #[inline(always)]
    pub(super) fn force_break(&mut self, is_cmos: bool) {
        self.note_jump();
        self.fetch(Role::Dummy);
        self.enter_handler(Registers::BREAK, is_cmos);
    }

    #[inline(always)]
    pub(super) fn take_interrupt(&mut self, interrupt: Interrupt) {
        self.observer.interrupt(interrupt, self.registers, self.now, self.bus);
        self.processor.last_jump = self.registers.pc;
        self.idle();
        self.idle();
        self.enter_handler(0, self.processor.cpu.is_cmos());
    }

    #[inline(always)]
    fn enter_handler(&mut self, break_bit: u8, is_cmos: bool) {
        self.push_pc();
        self.push(self.registers.status() | break_bit);
        // The vector is chosen this late, so an NMI can take over the entry of an IRQ or a `brk`.
        let vector: Address = if self.bus.signals().take_nmi(self.now - 1) { NMI_VECTOR } else { IRQ_VECTOR };
        self.registers.interrupt = true;
        self.registers.decimal &= !is_cmos;
        self.registers.pc = self.read_word(vector, vector + 1, Role::Vector);
        // A handler's first instruction always runs.
        self.processor.early_poll = Poll { instruction_end: self.now, interrupt: None };
    }

    /// Leaves the program counter on the opcode, where every later run stops again.
    #[inline(always)]
    pub(super) fn jam(&mut self, opcode: u8) {
        self.registers.pc = self.registers.pc.wrapping_sub(1);
        self.processor.early_poll = Poll { instruction_end: self.now, interrupt: None };
        self.bus.signals().request_stop(Stop::Jam { address: self.registers.pc, opcode });
    }
}
