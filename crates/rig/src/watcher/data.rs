//! The bytes that an instruction reads and writes.

use rasterline_isa::{Mnemonic, Mode, Opcode, Standing};
use rasterline_object::Address;
use rasterline_sim::{Mapped, Region, Registers, View};

use super::chips;
use super::flow::Flow;
use super::shadow::{Cell, LISTED_IN_IO, LISTED_IN_RAM};
use super::stores::Write;
use super::taint::{Taint, Tainted, Writer};
use super::traffic::Datum;
use super::{Goal, Watcher};
use crate::fault::{Fault, Purpose};
use crate::system::{SERIAL_PORT, is_under_rom};
use crate::words::Register;

impl Watcher {
    /// The taint of the byte at `address`. To read an unset one is no fault, since its value may never be used.
    #[inline(always)]
    fn taint_at(&mut self, address: Address, value: u8, region: Region) -> Taint {
        if region != Region::Ram {
            let is_clean: bool = region == Region::Rom || region == Region::Io && self.chips.is_all_set();
            return if is_clean { Taint::CLEAN } else { self.taint_outside_memory(address, value, region) };
        }
        let &Cell { taint, writer, .. } = self.shadow.get(address);
        if taint.is_unset() && writer == Writer::Nothing { self.read_unset(address, value, false) } else { taint }
    }

    #[cold]
    fn taint_outside_memory(&mut self, address: Address, value: u8, region: Region) -> Taint {
        match region {
            Region::StandInRom if is_under_rom(self.history.newest().registers.pc) => Taint::CLEAN,
            Region::StandInRom => {
                self.stand_in_read = Some(address);
                self.read_unset(address, value, true)
            }
            Region::UnmodelledRom => self.read_unset(address, value, true),
            // A chip may act on being read.
            Region::UnmodelledIo => {
                self.report(Fault::TouchesUnmodelled { address, by_test: false });
                Taint::CLEAN
            }
            _ => self.chips.taint(address),
        }
    }

    /// Passes taints on, and returns that of the byte which the instruction stored or pushed.
    #[inline(always)]
    pub(super) fn follow_data(&mut self, opcode: Opcode, after: Registers, view: &impl View) -> Taint {
        let (read, written): (Option<Datum>, Option<Datum>) =
            (self.traffic.data_read(opcode), self.traffic.data_written(opcode));
        let index: Taint = self.registers.index(opcode.mode);
        let is_pull: bool = opcode.mode == Mode::Implied && self.traffic.pull_count > 0;
        let mut input: Tainted = if is_pull { self.traffic.pulled[0] } else { Tainted::default() };
        let (operand, pointer): (Taint, Taint) = (self.traffic.operand, self.traffic.pointer);
        if opcode.mode == Mode::Immediate {
            input = Tainted { value: self.history.newest().bytes[1], taint: operand };
        } else if operand.bits() | pointer.bits() | index.bits() != 0 && opcode.mnemonic != Mnemonic::Nop {
            self.use_unset_place(index);
        }
        if let Some((address, value, region)) = read {
            input = Tainted { value, taint: self.taint_at(address, value, region) };
            if address == SERIAL_PORT && region == Region::Io {
                self.serial.note(value);
            }
        }
        let before: Registers = self.history.newest().registers;
        if opcode.standing != Standing::Documented && self.is_unreliable(opcode, &before, input.value) {
            self.report(Fault::UnstableOpcode);
        }
        let found: Taint = self.registers.taint(Register::A);
        let decision: (Purpose, Taint) = (Purpose::Branch, Taint::CLEAN);
        let mut flow = Flow { shadow: &mut self.registers, before, after, input, output: Taint::CLEAN, decision };
        flow.apply(opcode);
        let Flow { output, decision, .. } = flow;
        if input.taint.is_unset() {
            match opcode.mnemonic {
                Mnemonic::Lda | Mnemonic::Eor => self.cancel_echo(opcode.mnemonic, input.taint, found, after.a),
                _ => self.echo = None,
            }
        }
        if opcode.mnemonic == Mnemonic::Rti {
            // An unbalanced stack is the likelier cause, and is reported first.
            self.traffic.operand = decision.1;
        } else {
            self.require_set(decision.0, decision.1);
        }
        if let Some((address, value, region)) = written {
            self.store(address, value, region, output, before.pc, view);
        }
        output
    }

    /// The instruction's operand, its pointer or its `index` is unset.
    #[cold]
    fn use_unset_place(&mut self, index: Taint) {
        let moves_data: bool = self.traffic.read.is_some() || self.traffic.written.is_some();
        let place: Taint = self.traffic.operand | self.traffic.pointer | index;
        self.use_unset(if moves_data { Purpose::Address } else { Purpose::Jump }, place);
    }

    fn is_unreliable(&self, opcode: Opcode, before: &Registers, operand: u8) -> bool {
        match opcode.mnemonic {
            Mnemonic::Lxa => !before.a & operand != 0,
            Mnemonic::Ane => !before.a & before.x & operand != 0,
            Mnemonic::Nop => self.cpu.is_cmos(),
            _ => false,
        }
    }

    #[inline(always)]
    fn store(&mut self, address: Address, value: u8, region: Region, taint: Taint, pc: Address, view: &impl View) {
        // A store to RAM that this call or run has listed already changes nothing but its cell.
        if region == Region::Ram
            && !self.stores.is_on
            && self.stand_in_read != Some(address)
            && let Some(cell) = self.shadow.changed_cell(address).filter(|cell| cell.listed & LISTED_IN_RAM != 0)
        {
            (cell.taint, cell.writer) = (taint, Writer::Instruction(pc));
        } else {
            self.store_anywhere(address, value, region, taint, pc, view);
        }
    }

    #[inline(never)]
    fn store_anywhere(
        &mut self,
        address: Address,
        value: u8,
        region: Region,
        taint: Taint,
        pc: Address,
        view: &impl View,
    ) {
        match region {
            Region::UnmodelledIo => self.report(Fault::TouchesUnmodelled { address, by_test: false }),
            Region::Io => {
                self.chips.write(address, value, taint);
                if taint.is_unset() || !self.chips.is_all_set() && chips::is_switch(address) {
                    self.check_chips(address, taint);
                }
            }
            Region::Rom => return self.list_flash_write(Write { address, writer: pc, mapped: view.mapped(address) }),
            // A copy of the built-in KERNAL in the RAM under it works as well as a copy of the original would.
            _ if taint.is_unset() && self.stand_in_read == Some(address) && taint.unset_address() == Some(address) => {
                self.shadow.write(address, Taint::CLEAN, Writer::Instruction(pc));
            }
            _ => _ = self.shadow.write(address, taint, Writer::Instruction(pc)),
        }
        if self.stores.is_on {
            self.stores.taint_last(address, taint);
        }
        let (mapped, bit): (Mapped, u8) =
            if region == Region::Ram { (Mapped::Ram, LISTED_IN_RAM) } else { (Mapped::Io, LISTED_IN_IO) };
        if self.is_own_store() && self.shadow.get(address).listed & bit == 0 {
            self.shadow.get_mut(address).listed |= bit;
            self.writes.push(Write { address, writer: pc, mapped });
        }
    }

    /// What an interrupt stores during a call is not the call's doing.
    #[inline]
    fn is_own_store(&self) -> bool {
        self.progress.goal != Goal::Return || !self.stack.is_in_interrupt()
    }

    /// A store in Ultimax mode goes to the cartridge alone.
    #[cold]
    fn list_flash_write(&mut self, write: Write) {
        if self.is_own_store() && self.flash_writes.insert((write.address, write.mapped)) {
            self.writes.push(write);
        }
    }

    #[inline(never)]
    pub(super) fn note_operand(&mut self, address: Address, value: u8, region: Region) {
        self.traffic.operand_count += 1;
        self.history.newest().bytes[usize::from(self.traffic.operand_count.min(2))] = value;
        let cell: &Cell = self.shadow.get(address);
        match region {
            Region::Ram if cell.writer != Writer::Nothing => self.traffic.operand = cell.taint | self.traffic.operand,
            Region::Ram if !cell.is_filler() => self.report(Fault::RunsUnsetMemory(address)),
            Region::UnmodelledRom | Region::UnmodelledIo => {
                self.report(Fault::TouchesUnmodelled { address, by_test: false });
            }
            Region::Ram | Region::Rom | Region::StandInRom | Region::Io => {}
        }
    }

    #[inline]
    pub(super) fn note_pointer(&mut self, address: Address, value: u8, region: Region) {
        self.traffic.pointer = self.taint_at(address, value, region) | self.traffic.pointer;
    }

    pub(crate) fn note_pull(&mut self, address: Address, value: u8) {
        let taint: Taint = self.taint_at(address, value, Region::Ram);
        self.traffic.pulled[usize::from(self.traffic.pull_count.min(2))] = Tainted { value, taint };
        self.traffic.pull_count += 1;
    }
}
