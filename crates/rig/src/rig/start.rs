//! Loading the programs and starting one. `rasterline run` and a test's `run` both come to [`Rig::start_program`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use rasterline_formats::flat;
use rasterline_object::{Address, BASIC_START, Block, Image};
use rasterline_sim::{C64, Cycle, KERNAL_RAM, Machine, Registers};
use rasterline_source::Diagnostic;

use super::timeline::Action;
use super::{Activity, Computer, IDLE_LOOP, Rig, STACK_PAGE};
use crate::boot::cartridge_start;
use crate::profile::Profiler;
use crate::program::Programs;
use crate::system::{
    AFTER_SYS, BASIC_WORKSPACE, CARTRIDGE_HEADER, END_OF_BASIC, END_OF_LOAD, JIFFY, KEY_BUFFER, KEY_COUNT, READY,
    STACK_AT_START, START_OF_BASIC, START_OF_VARIABLES, has_basic,
};
use crate::watcher::stack::CallKind;
use crate::watcher::taint::{TRACKED, Taint, Writer};
use crate::words::Register;

pub(super) const IDLE_CODE: [u8; 3] = [0x4C, IDLE_LOOP as u8, (IDLE_LOOP >> 8) as u8];

/// Who starts a program, and so where its last `rts` leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// BASIC's `SYS`, which gives every register a value. The program returns into the ROM.
    Basic,
    /// A test, whose assignments to registers hold while the others are unset. The program returns to a loop at the
    /// top of the stack, which is there whatever is banked in, and on a machine without ROMs.
    IdleLoop,
}

impl Rig {
    /// Makes `entry` the place where the next run starts. This loads the programs, unless they are in memory already.
    pub fn start_program(&mut self, entry: Address, caller: Caller) {
        self.record(|| Action::Start(entry, caller));
        self.start_unrecorded(entry, caller);
    }

    pub(super) fn start_unrecorded(&mut self, entry: Address, caller: Caller) {
        let (registers, return_address): (Registers, Address) = match caller {
            Caller::Basic => {
                TRACKED.into_iter().for_each(|name| self.watcher.registers.set(name, Taint::CLEAN, Writer::Load));
                let registers = Registers { sp: STACK_AT_START + 2, interrupt: false, ..Registers::default() };
                (registers, if self.as_c64().is_some_and(has_basic) { READY } else { AFTER_SYS })
            }
            Caller::IdleLoop => {
                self.forget_leftovers(&TRACKED);
                (self.lay_idle_loop(), IDLE_LOOP)
            }
        };
        self.mark_running();
        self.enter(registers, entry, return_address, CallKind::Subroutine);
        // Loading comes last, because a file that covers the stack means to replace the return address.
        self.load_programs();
    }

    /// Starts the first program as a person at the C64 would: by `SYS` if `start` is given, and otherwise as the
    /// program says. With the user's ROMs, a BASIC program is started by `RUN`.
    pub fn autostart(&mut self, start: Option<Address>) -> Result<(), Box<Diagnostic>> {
        let programs = Arc::<Programs>::clone(&self.programs);
        let no_bytes = || Box::new(Diagnostic::error("the program has no bytes to run"));
        let program = programs.parts().first().ok_or_else(no_bytes)?;
        let image: &Image = &program.image;
        let entry: Address =
            start.or_else(|| flat::start_address(image)).filter(|_| !image.blocks.is_empty()).ok_or_else(no_bytes)?;
        let basic_program: Option<&Block> =
            image.blocks.iter().find(|block| program.cartridge.is_none() && starts_with_basic(block));
        let lacks_sys: bool = basic_program.is_some_and(|block| block.address == entry);
        let needs_run: bool =
            start.is_none() && basic_program.is_some() && (lacks_sys || flat::basic_sys(image) == Some(entry));
        let can_type_run: bool = needs_run && self.as_c64().is_some_and(has_basic);
        if needs_run && lacks_sys && !can_type_run {
            let message: &str =
                "this is a BASIC program with no plain `SYS` number, and the built-in ROMs have no BASIC";
            let help: &str = "give `--roms DIR`, or the machine code's address with `--start`";
            return Err(Diagnostic::error(message).help(help).into());
        }

        self.record(|| Action::Autostart(start));
        if program.cartridge.is_some() {
            // The machine was switched on with the cartridge in it, so the CPU is at its start already.
            self.mark_running();
            return Ok(());
        }
        if can_type_run {
            self.type_run();
        } else {
            self.start_unrecorded(entry, Caller::Basic);
        }
        // A cartridge's code may also come as a plain file, which a reset starts once it is in RAM.
        if let Some(pc) =
            self.as_c64().and_then(cartridge_start).filter(|_| start.is_none() && entry == CARTRIDGE_HEADER)
        {
            self.computer.set_registers(Registers { pc, ..Registers::default() });
        }
        Ok(())
    }

    fn type_run(&mut self) {
        if let Computer::C64(machine) = &mut self.computer {
            wait_for_keyboard_scan(machine);
        }
        self.place(KEY_BUFFER, b"RUN\r");
        self.place(KEY_COUNT, &[4]);
        self.mark_running();
        self.load_programs();
    }

    pub(super) fn mark_running(&mut self) {
        self.state.activity = Activity::Running;
        self.watcher.budgets.iter_mut().for_each(|budget| budget.abandon_pass());
    }

    /// Puts the idle loop in memory, and returns the registers with which the CPU would wait in it.
    pub(super) fn lay_idle_loop(&mut self) -> Registers {
        self.place(IDLE_LOOP, &IDLE_CODE);
        let registers: Registers = self.computer.registers();
        Registers {
            pc: IDLE_LOOP,
            sp: self.state.home_sp.min(IDLE_LOOP as u8 - 1),
            interrupt: self.state.masks_interrupts,
            decimal: registers.decimal && self.watcher.registers.writer(Register::Decimal) == Writer::Test,
            ..registers
        }
    }

    /// Does what a `jsr` from just before `return_address` would, in no time.
    pub(super) fn enter(&mut self, mut registers: Registers, target: Address, return_address: Address, kind: CallKind) {
        for byte in (return_address - 1).to_be_bytes() {
            self.place(STACK_PAGE | Address::from(registers.sp), &[byte]);
            registers.sp = registers.sp.wrapping_sub(1);
        }
        self.computer.set_registers(Registers { pc: target, ..registers });
        self.watcher.stack.clear();
        self.watcher.stack.push(kind, target, registers.sp);
        self.watcher.instruments.profiler.iter_mut().for_each(Profiler::begin);
    }

    /// Does what `LOAD` would for each program that is no cartridge. A second call does nothing.
    pub(super) fn load_programs(&mut self) {
        if std::mem::replace(&mut self.state.is_loaded, true) {
            return;
        }
        let programs = Arc::<Programs>::clone(&self.programs);
        for image in programs.parts().iter().filter(|program| program.cartridge.is_none()).map(|program| &program.image)
        {
            if let Some(last) = image.blocks.last().filter(|_| self.as_c64().is_some()) {
                for pointer in [START_OF_VARIABLES, END_OF_LOAD] {
                    self.place(pointer, &(last.end() as Address).to_le_bytes());
                }
            }
            if self.state.has_checks {
                self.prepare_unset_memory(image);
            }
            image.blocks.iter().for_each(|block| self.place(block.address, &block.bytes));
        }
    }

    /// Deals with the memory that belongs to `image`, but for which it has no bytes.
    fn prepare_unset_memory(&mut self, image: &Image) {
        // A program that takes the system's zero page for its variables must set them like any others.
        for variable in image.reservations.iter().filter(|room| u32::from(room.address) + room.size <= 0x100) {
            for address in (variable.address..).take(variable.size as usize) {
                self.watcher.shadow.write(address, Taint::unset_memory(address), Writer::Nothing);
            }
        }
        // A file has filler between the blocks. It shows on the screen, but a program that reads it has gone astray.
        for (before, after) in image.blocks.iter().zip(image.blocks.iter().skip(1)) {
            for address in (before.end() as Address).max(BASIC_START)..after.address {
                if self.watcher.shadow.get(address).writer == Writer::Nothing {
                    self.computer.load(address, &[image.gap_fill]);
                }
            }
        }
    }

    /// Puts bytes into RAM on behalf of the system.
    pub(super) fn place(&mut self, start: Address, bytes: &[u8]) {
        self.computer.load(start, bytes);
        if self.state.has_checks {
            (start..=Address::MAX).take(bytes.len()).for_each(|address| self.mark_loaded(address));
        }
    }

    fn mark_loaded(&mut self, address: Address) {
        self.watcher.shadow.write(address, Taint::CLEAN, Writer::Load);
    }

    /// Lets a program read what the machine's start-up has set.
    pub(super) fn mark_system_memory(&mut self) {
        let Some(machine) = self.as_c64() else { return };
        let basic: Option<RangeInclusive<Address>> = has_basic(machine).then_some(BASIC_WORKSPACE);
        // The built-in start-up sets these two of BASIC's pointers as well.
        let bounds: [RangeInclusive<Address>; 2] = [START_OF_BASIC, END_OF_BASIC].map(|pointer| pointer..=pointer + 1);
        KERNAL_RAM.into_iter().chain(bounds).chain(basic).flatten().for_each(|address| self.mark_loaded(address));
    }
}

/// A key arrives in the system's interrupt, so a real program always starts at about the same time after one.
fn wait_for_keyboard_scan(c64: &mut C64) {
    let jiffy: u8 = c64.peek(JIFFY);
    let limit: Cycle = c64.cycle() + c64.model().cycles_per_frame();
    while (c64.peek(JIFFY) == jiffy || c64.registers().interrupt) && c64.cycle() < limit {
        c64.run(c64.cycle() + 1);
    }
}

/// Whether a C64's first line of BASIC is in `block`: a link to just past the line's closing zero, or a `SYS`.
fn starts_with_basic(block: &Block) -> bool {
    let program: Option<&[u8]> = BASIC_START.checked_sub(block.address).and_then(|skip| block.bytes.get(skip.into()..));
    let Some([low, high, _, _, text @ ..]) = program else { return false };
    let link: usize = Address::from_le_bytes([*low, *high]).into();
    let next_line = text.iter().position(|&byte| byte == 0).map(|length| usize::from(BASIC_START) + 5 + length);
    next_line == Some(link) || text.first() == Some(&0x9E)
}
