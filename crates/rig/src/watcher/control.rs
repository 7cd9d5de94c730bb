//! Where an instruction takes the CPU, and what it does to the stack.

use rasterline_isa::{Mnemonic, Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Cycle, Direction, Mapped, Region, Registers, View};

use super::budget::Exit;
use super::record::StepKind;
use super::shadow::Cell;
use super::stack::{Call, CallKind};
use super::taint::{Taint, Tainted, Writer};
use super::{Goal, Watcher};
use crate::fault::{Fault, Purpose};
use crate::rig::{IDLE_LOOP, STACK_PAGE};
use crate::words::Check;

impl Watcher {
    /// Checks the code at `registers.pc`, and begins its step if it may run.
    #[inline(always)]
    pub(super) fn arrive(&mut self, registers: Registers, now: Cycle, view: &impl View) {
        let pc: Address = registers.pc;
        let region: Region = view.region(pc, Direction::Read);
        let cell: &Cell = self.shadow.get(pc);
        match region {
            Region::Ram if cell.writer == Writer::Nothing => self.report_arrival(Fault::RunsUnsetMemory(pc)),
            Region::Ram => self.require_set(Purpose::Opcode, cell.taint),
            Region::UnmodelledRom => self.report_arrival(Fault::RunsUnmodelledRom(pc)),
            Region::UnmodelledIo => self.report_arrival(Fault::TouchesUnmodelled { address: pc, by_test: false }),
            Region::Rom | Region::Io => {}
        }
        if let (Region::Ram, Writer::Instruction(store)) = (region, self.shadow.get(pc).writer)
            && self.intents.has_sources
        {
            self.check_opcode(pc, store, now, view);
        }
        let byte: u8 = view.peek(pc, now);
        let dead_end: Option<Fault> = match self.cpu.decode(byte).mnemonic {
            Mnemonic::Brk if !self.allowed.contains(Check::Brk) => Some(Fault::Brk),
            Mnemonic::Jam | Mnemonic::Stp | Mnemonic::Wai => Some(Fault::Jam),
            _ => None,
        };
        if dead_end.is_some() || region == Region::Io {
            self.confirm_doubt();
        }
        if self.progress.fault.is_some() {
            return;
        }
        self.start_step(StepKind::Instruction, registers, now, view);
        self.history.newest().bytes[0] = byte;
        self.traffic.is_from_ram = region == Region::Ram;
        if let Some(fault) = dead_end {
            self.report(fault);
        }
        self.traffic.is_pending = self.progress.fault.is_none();
    }

    /// The CPU has arrived at something that is no code, so a return that led there was unbalanced.
    #[cold]
    fn confirm_doubt(&mut self) {
        if let Some(doubt) = self.progress.doubt.take() {
            self.report(doubt);
        }
    }

    #[cold]
    fn report_arrival(&mut self, fault: Fault) {
        self.confirm_doubt();
        self.report(fault);
    }

    #[inline]
    pub(super) fn follow_control(
        &mut self,
        opcode: Opcode,
        before: &Registers,
        after: &Registers,
        output: Taint,
        view: &impl View,
    ) -> Option<Exit> {
        self.progress.doubt = None;
        self.progress.came_by_backward_branch = opcode.mode == Mode::Relative && after.pc <= before.pc;
        match opcode.mnemonic {
            Mnemonic::Jsr => {
                self.push(before, &[Taint::CLEAN; 2]);
                self.stack.push(CallKind::Subroutine, after.pc, after.sp);
                self.follow_jump(after.pc, view);
            }
            Mnemonic::Brk => self.enter_handler(CallKind::Subroutine, before, after, output),
            Mnemonic::Pha | Mnemonic::Php | Mnemonic::Phx | Mnemonic::Phy => self.push(before, &[output]),
            Mnemonic::Pla | Mnemonic::Plp | Mnemonic::Plx | Mnemonic::Ply => {
                self.check_pulled(before);
                self.stack.release(after.sp);
                self.progress.has_masked_interrupts &= opcode.mnemonic != Mnemonic::Plp;
            }
            Mnemonic::Txs => self.stack.release(after.sp),
            Mnemonic::Sei => self.progress.has_masked_interrupts = true,
            Mnemonic::Rts | Mnemonic::Rti => {
                if opcode.mnemonic == Mnemonic::Rti {
                    self.end_interruption(after, view);
                }
                self.follow_return(opcode.mnemonic == Mnemonic::Rti, before, after);
                return Some(Exit::Return);
            }
            Mnemonic::Jmp => {
                if opcode.mode == Mode::Indirect && !self.traffic.is_from_ram {
                    self.stack.redirect(after.pc);
                }
                // A jump to the start of the routine that it is in is a loop, like a branch there.
                self.progress.came_by_backward_branch =
                    self.progress.goal == Goal::Return && self.stack.top().is_some_and(|top| top.entry == after.pc);
                let is_in_kernal = |pc: Address| view.mapped(pc) == Mapped::Kernal;
                let is_exit: bool =
                    !self.follow_jump(after.pc, view) && is_in_kernal(after.pc) && !is_in_kernal(before.pc);
                return is_exit.then_some(Exit::JumpIntoKernal);
            }
            _ => {}
        }
        None
    }

    /// Tells whether a `jsr` or a `jmp` has led into RAM.
    #[inline]
    fn follow_jump(&mut self, destination: Address, view: &impl View) -> bool {
        let is_ram: bool = view.region(destination, Direction::Read) == Region::Ram;
        if self.intents.has_banks || !is_ram && self.intents.has_sources {
            self.check_jump(destination, view);
        }
        is_ram
    }

    pub(super) fn enter_handler(&mut self, kind: CallKind, before: &Registers, after: &Registers, status: Taint) {
        self.push(before, &[Taint::CLEAN, Taint::CLEAN, status]);
        self.stack.push(kind, after.pc, after.sp.wrapping_add(1));
    }

    fn push(&mut self, before: &Registers, taints: &[Taint]) {
        if usize::from(before.sp) < taints.len() {
            self.report(Fault::StackOverflow);
        }
        for (depth, &taint) in taints.iter().enumerate() {
            let address: Address = STACK_PAGE | Address::from(before.sp.wrapping_sub(depth as u8));
            self.shadow.write(address, taint, Writer::Instruction(before.pc));
        }
    }

    fn check_pulled(&mut self, before: &Registers) {
        for depth in 1..=self.traffic.pull_count {
            let (offset, wrapped): (u8, bool) = before.sp.overflowing_add(depth as u8);
            let address: Address = STACK_PAGE | Address::from(offset);
            if wrapped {
                self.report(Fault::StackUnderflow);
            } else if self.shadow.get(address).writer == Writer::Nothing {
                self.report(Fault::ReadsUnsetMemory(address));
            }
        }
    }

    fn follow_return(&mut self, is_rti: bool, before: &Registers, after: &Registers) {
        let pulled: &[Tainted] = &self.traffic.pulled[usize::from(is_rti)..];
        let target: Taint = pulled[0].taint | pulled[1].taint;
        if let Some(&Call { kind, entry, slot, .. }) = self.stack.top() {
            let excess = i16::from(slot) - i16::from(before.sp) - i16::from(is_rti);
            let unbalanced = Fault::Unbalanced { entry, excess };
            match excess {
                0 if kind == CallKind::Test && after.pc != IDLE_LOOP => self.report(Fault::ReturnAddressChanged),
                0 => {}
                -1 if is_rti && kind == CallKind::Test => self.report(Fault::ReturnFromInterrupt),
                2.. if !target.is_unset() => self.progress.doubt = Some(unbalanced),
                _ => self.report(unbalanced),
            }
            if excess < 2 {
                self.stack.pop();
            }
            if kind == CallKind::Test && excess < 2 {
                return;
            }
        }
        self.check_pulled(before);
        self.require_set(Purpose::Jump, target);
        self.require_set(Purpose::Mode, self.traffic.operand);
    }
}
