//! The bytes that an instruction reads and writes.

use rasterline_isa::{Mnemonic, Mode, Opcode, Standing};
use rasterline_object::Address;
use rasterline_sim::{Region, Registers};

use super::flow::Flow;
use super::shadow::Cell;
use super::taint::{Taint, Tainted, Writer};
use super::{Goal, Watcher};
use crate::fault::{Fault, Purpose};
use crate::words::Check;

impl Watcher {
    /// The taint of the byte at `address`. Reading one that nothing has set is the fault that `unset` makes.
    #[inline]
    fn taint_at(&mut self, address: Address, region: Region, unset: fn(Address) -> Fault) -> Taint {
        match region {
            Region::Ram if self.shadow.get(address).writer == Writer::Nothing => {
                self.report(unset(address));
                return self.taint_of_unset(address);
            }
            Region::Ram => return self.shadow.get(address).taint,
            Region::Rom | Region::Io => {}
            Region::UnmodelledRom | Region::UnmodelledIo => {
                self.report(Fault::TouchesUnmodelled { address, by_test: false })
            }
        }
        Taint::CLEAN
    }

    /// A test that allows unset memory takes whatever is there for a proper value.
    fn taint_of_unset(&self, address: Address) -> Taint {
        if self.allowed.contains(Check::UnsetMemory) { Taint::CLEAN } else { Taint::unset_memory(address) }
    }

    /// Passes taints on, and returns that of the byte which the instruction stored or pushed.
    #[inline]
    pub(super) fn follow_data(&mut self, opcode: Opcode, before: &Registers, after: &Registers) -> Taint {
        let index: Taint = self.registers.index(opcode.mode);
        let mut input: Tainted = self.traffic.pulled[0];
        let place: Taint = self.traffic.operand | self.traffic.pointer | index;
        if opcode.mode == Mode::Immediate {
            input = Tainted { value: self.history.newest().bytes[1], taint: self.traffic.operand };
        } else if place.is_unset() && opcode.mnemonic != Mnemonic::Nop {
            let moves_data: bool = self.traffic.read.is_some() || self.traffic.written.is_some();
            self.require_set(if moves_data { Purpose::Address } else { Purpose::Jump }, place);
        }
        if let Some((address, value, region)) = self.traffic.read {
            input = Tainted { value, taint: self.taint_of_data(opcode.mnemonic, address, region) };
        }
        if opcode.standing != Standing::Documented && self.is_unreliable(opcode, before, input.value) {
            self.report(Fault::UnstableOpcode);
        }
        let decision: (Purpose, Taint) = (Purpose::Branch, Taint::CLEAN);
        let mut flow = Flow { shadow: &mut self.registers, before, after, input, output: Taint::CLEAN, decision };
        flow.apply(opcode);
        let Flow { output, decision, .. } = flow;
        if opcode.mnemonic == Mnemonic::Rti {
            // An unbalanced stack is the likelier cause, and is reported first.
            self.traffic.operand = decision.1;
        } else {
            self.require_set(decision.0, decision.1);
        }
        if let Some((address, region)) = self.traffic.written {
            self.store(address, region, output, before.pc);
        }
        output
    }

    /// Sound code shifts a result into a byte that it never cleared, and hides an instruction in the operand of a
    /// `bit`. So those reads pass unset bits on, where any other fails at once.
    #[inline]
    fn taint_of_data(&mut self, mnemonic: Mnemonic, address: Address, region: Region) -> Taint {
        let is_tolerated: bool = match region {
            Region::Ram => {
                self.shadow.get(address).writer == Writer::Nothing
                    && matches!(mnemonic, Mnemonic::Bit | Mnemonic::Asl | Mnemonic::Lsr | Mnemonic::Rol | Mnemonic::Ror)
            }
            Region::UnmodelledRom => mnemonic == Mnemonic::Bit && !self.allowed.contains(Check::Unmodelled),
            _ => false,
        };
        if is_tolerated && !self.allowed.contains(Check::UnsetMemory) {
            return Taint::unset_memory(address);
        }
        self.taint_at(address, region, Fault::ReadsUnsetMemory)
    }

    fn is_unreliable(&self, opcode: Opcode, before: &Registers, operand: u8) -> bool {
        match opcode.mnemonic {
            Mnemonic::Lxa => !before.a & operand != 0,
            Mnemonic::Ane => !before.a & before.x & operand != 0,
            Mnemonic::Nop => self.cpu.is_cmos(),
            _ => false,
        }
    }

    #[inline]
    fn store(&mut self, address: Address, region: Region, taint: Taint, pc: Address) {
        match region {
            Region::UnmodelledIo => self.report(Fault::TouchesUnmodelled { address, by_test: false }),
            Region::Io => self.require_set(Purpose::Chip(address), taint),
            _ => _ = self.shadow.write(address, taint, Writer::Instruction(pc)),
        }
        if self.stores.is_on {
            self.stores.taint_last(address, taint);
        }
        let is_own: bool = self.progress.goal != Goal::Return || !self.stack.is_in_interrupt();
        if is_own && !self.shadow.get(address).is_listed {
            let cell: &mut Cell = self.shadow.get_mut(address);
            cell.is_listed = true;
            self.writes.push((address, pc));
        }
    }

    #[inline]
    pub(super) fn note_operand(&mut self, address: Address, value: u8, region: Region) {
        self.traffic.operand_count += 1;
        self.history.newest().bytes[self.traffic.operand_count.min(2)] = value;
        self.traffic.operand = self.taint_at(address, region, Fault::RunsUnsetMemory) | self.traffic.operand;
    }

    pub(super) fn note_pointer(&mut self, address: Address, region: Region) {
        self.traffic.pointer = self.taint_at(address, region, Fault::ReadsUnsetMemory) | self.traffic.pointer;
    }

    pub(crate) fn note_pull(&mut self, address: Address, value: u8) {
        let cell: &Cell = self.shadow.get(address);
        let taint: Taint = if cell.writer == Writer::Nothing { Taint::CLEAN } else { cell.taint };
        self.traffic.pulled[self.traffic.pull_count.min(2)] = Tainted { value, taint };
        self.traffic.pull_count += 1;
    }
}
