//! Where an instruction takes the CPU, and what it does to the stack.

use rasterline_isa::{Cpu, Mnemonic, Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Cycle, Direction, Mapped, Region, Registers, View};

use super::budget::Exit;
use super::shadow::Cell;
use super::stack::{Call, CallKind};
use super::taint::{Taint, Tainted, Writer};
use super::{Goal, Watcher};
use crate::fault::{Fault, Purpose};
use crate::rig::{IDLE_LOOP, STACK_PAGE};
use crate::words::{Check, Register};

const JSR: u8 = 0x20;

/// Whether an opcode is `brk`, or one at which some CPU stops for good.
#[inline(always)]
pub(super) fn may_be_dead_end(byte: u8) -> bool {
    const fn stops(cpu: Cpu, byte: u8) -> bool {
        matches!(cpu.decode(byte).mnemonic, Mnemonic::Brk | Mnemonic::Jam | Mnemonic::Stp | Mnemonic::Wai)
    }
    static TABLE: [bool; 0x100] = {
        let mut table: [bool; 0x100] = [false; _];
        let mut index: usize = 0;
        while index < table.len() * Cpu::ALL.len() {
            table[index % 0x100] |= stops(Cpu::ALL[index / 0x100], index as u8);
            index += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl Watcher {
    /// Checks the code at `pc`, and begins its step if it may run.
    #[inline(always)]
    pub(super) fn arrive(&mut self, pc: Address, now: Cycle, view: &impl View) {
        let region: Region = view.region(pc, Direction::Read);
        let cell: &Cell = self.shadow.get(pc);
        let writer: Writer = cell.writer;
        match region {
            Region::Ram if writer == Writer::Nothing => {
                // Filler runs as it would from the file, unless it is the usual zero.
                if !cell.is_filler() || view.peek(pc, now) == 0 {
                    self.report_arrival(Fault::RunsUnsetMemory(pc));
                }
            }
            Region::Ram => self.require_set(Purpose::Opcode, cell.taint),
            Region::UnmodelledRom => self.report_arrival(Fault::RunsUnmodelledRom(pc)),
            Region::UnmodelledIo => self.report_arrival(Fault::TouchesUnmodelled { address: pc, by_test: false }),
            Region::Rom | Region::StandInRom | Region::Io => {}
        }
        if let (Region::Ram, Writer::Instruction(store)) = (region, writer)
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
        self.start_upcoming_step(view);
        self.history.newest().bytes[0] = byte;
        self.traffic.is_from_ram = region == Region::Ram;
        if let Some(fault) = dead_end {
            self.report(fault);
            self.traffic.is_pending = self.progress.fault.is_none();
        }
    }

    /// The CPU has arrived at something that is no code, so a return that led there was unbalanced.
    #[cold]
    fn confirm_doubt(&mut self) {
        if let Some(doubt) = self.progress.doubt.take() {
            self.report(doubt);
        }
    }

    /// There was code where the last return led.
    #[cold]
    fn drop_doubt(&mut self) {
        self.progress.doubt = None;
    }

    #[cold]
    fn report_arrival(&mut self, fault: Fault) {
        self.confirm_doubt();
        self.report(fault);
    }

    #[inline(always)]
    pub(super) fn follow_control(
        &mut self,
        opcode: Opcode,
        after: Registers,
        output: Taint,
        view: &impl View,
    ) -> Option<Exit> {
        let (before, after): (&Registers, &Registers) = (&self.history.newest().registers.clone(), &after);
        if self.progress.doubt.is_some() {
            self.drop_doubt();
        }
        self.progress.came_by_backward_branch = opcode.mode == Mode::Relative && after.pc <= before.pc;
        match opcode.mnemonic {
            Mnemonic::Jsr => {
                self.push(before, &[Taint::CLEAN; 2]);
                self.stack.push(CallKind::Subroutine, after.pc, after.sp);
                self.follow_jump(after.pc, view);
            }
            Mnemonic::Brk => self.enter_handler(CallKind::Subroutine, before, after, output),
            Mnemonic::Pha | Mnemonic::Phx | Mnemonic::Phy => self.push(before, &[output]),
            Mnemonic::Php => {
                self.push(before, &[output]);
                self.modes.push(after.sp);
            }
            Mnemonic::Pla | Mnemonic::Plp | Mnemonic::Plx | Mnemonic::Ply => {
                self.check_pulled(before);
                self.stack.release(after.sp);
                if opcode.mnemonic == Mnemonic::Plp {
                    self.progress.has_masked_interrupts = false;
                    self.modes.pull(before.sp);
                }
            }
            Mnemonic::Txs => self.stack.move_to(after.sp),
            Mnemonic::Sei | Mnemonic::Cli => {
                self.progress.has_masked_interrupts |= opcode.mnemonic == Mnemonic::Sei;
                self.modes.overwrite(Register::Interrupt);
            }
            Mnemonic::Sed | Mnemonic::Cld => self.modes.overwrite(Register::Decimal),
            Mnemonic::Rts | Mnemonic::Rti => {
                if opcode.mnemonic == Mnemonic::Rti {
                    self.modes.pull(before.sp);
                    self.end_interruption(after, view);
                }
                self.follow_return(opcode.mnemonic == Mnemonic::Rti, before, after, view);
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
        self.modes.push(after.sp);
        self.stack.push(kind, after.pc, after.sp.wrapping_add(1));
    }

    fn push(&mut self, before: &Registers, taints: &[Taint]) {
        if usize::from(before.sp) < taints.len() && !self.stack.wrap_down() {
            self.report(Fault::StackOverflow);
        }
        for (depth, &taint) in taints.iter().enumerate() {
            let address: Address = STACK_PAGE | Address::from(before.sp.wrapping_sub(depth as u8));
            self.shadow.write(address, taint, Writer::Instruction(before.pc));
        }
    }

    /// A pull may go past the top of the page only on purpose, and a return only to an address that was put there.
    #[inline]
    fn check_pulled(&mut self, before: &Registers) {
        if usize::from(before.sp) + usize::from(self.traffic.pull_count) > 0xFF
            && (self.shadow.get(STACK_PAGE).writer == Writer::Nothing && self.traffic.pull_count > 1
                || !self.stack.wrap_up())
        {
            self.report(Fault::StackUnderflow);
        }
    }

    /// Whether a return to `address` goes back to a caller of `entry`. Its routine may have moved the return address,
    /// to drop arguments or to leave results.
    #[cold]
    fn returns_to_caller(&mut self, kind: CallKind, entry: Address, address: Address, view: &impl View) -> bool {
        let now: Cycle = self.history.newest().start;
        let [low, high]: [u8; 2] = entry.to_le_bytes();
        match kind {
            CallKind::Test => address == IDLE_LOOP,
            CallKind::Subroutine => {
                [3, 2, 1].map(|back| view.peek(address.wrapping_sub(back), now)) == [JSR, low, high]
            }
            CallKind::Interrupt => false,
        }
    }

    fn follow_return(&mut self, is_rti: bool, before: &Registers, after: &Registers, view: &impl View) {
        let pulled: &[Tainted] = &self.traffic.pulled[usize::from(is_rti)..];
        let target: Taint = pulled[0].taint | pulled[1].taint;
        if let Some(&Call { kind, entry, slot, .. }) = self.stack.top() {
            let mut excess = i16::from(slot) - i16::from(before.sp) - i16::from(is_rti);
            if excess != 0 && !is_rti && !target.is_unset() && self.returns_to_caller(kind, entry, after.pc, view) {
                excess = 0;
            }
            let unbalanced = Fault::Unbalanced { entry, excess, is_handler: kind == CallKind::Interrupt };
            match excess {
                0 if kind == CallKind::Test && after.pc != IDLE_LOOP => self.report(Fault::ReturnAddressChanged),
                0 => {}
                -1 if is_rti && kind == CallKind::Test => self.report(Fault::ReturnFromInterrupt),
                2.. if !target.is_unset() => self.progress.doubt = Some(unbalanced),
                _ if self.stack.is_own() && kind == CallKind::Subroutine && !target.is_unset() => {
                    self.progress.doubt = Some(unbalanced);
                }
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
