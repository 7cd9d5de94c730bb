//! The 6502, 6510 and 65C02, an instruction at a time with every bus cycle.
//!
//! One function, `Core::execute`, runs any row of the opcode table. The plain run calls it with the row that it looks
//! up. An unrolled NMOS run has a copy for each opcode, which the compiler folds down to that row's work.

mod addressing;
mod alu;
mod control;
mod cycles;
mod execute;
mod registers;
#[cfg(test)]
mod tests;

use rasterline_isa::{Cpu, Opcode};

use crate::{Address, Bus, Cycle, Interrupt, NEVER, Observer, Role, Signals, Stop};
pub use registers::Registers;

/// The 256 copies take long to compile, so a development build goes without them.
const MAY_UNROLL: bool = !cfg!(debug_assertions);

/// A CPU between two instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Processor {
    cpu: Cpu,
    registers: Registers,
    cycle: Cycle,
    last_jump: Address,
    early_poll: Poll,
}

/// What an instruction found that does not poll for interrupts in its last cycle, or not with its final I flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Poll {
    instruction_end: Cycle,
    interrupt: Option<Interrupt>,
}

impl Poll {
    const NONE: Poll = Poll { instruction_end: NEVER, interrupt: None };
}

/// A CPU at work. It never leaves its function, so that its fields can live in the host's registers.
struct Core<'run, B, O> {
    registers: Registers,
    now: Cycle,
    processor: &'run mut Processor,
    bus: &'run mut B,
    observer: &'run mut O,
}

/// What comes between two instructions.
enum Interlude {
    Nothing,
    Interrupt(Interrupt),
    Stop(Stop),
}

impl Processor {
    pub fn new(cpu: Cpu) -> Processor {
        Processor { cpu, registers: Registers::default(), cycle: 0, last_jump: 0, early_poll: Poll::NONE }
    }

    #[inline]
    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    /// The next cycle to run.
    #[inline]
    pub fn cycle(&self) -> Cycle {
        self.cycle
    }

    #[inline]
    pub fn registers(&self) -> Registers {
        self.registers
    }

    #[inline]
    pub fn set_registers(&mut self, registers: Registers) {
        if (registers.pc, registers.interrupt) != (self.registers.pc, self.registers.interrupt) {
            self.early_poll = Poll::NONE;
        }
        self.registers = registers;
    }

    /// The address of the last `jmp`, `jsr`, `rts`, `rti` or `brk`, or of the last instruction to be interrupted.
    pub fn last_jump(&self) -> Address {
        self.last_jump
    }

    /// Runs whole instructions until the clock is at `until` or later.
    pub fn run(&mut self, bus: &mut impl Bus, until: Cycle) -> Stop {
        if MAY_UNROLL && !self.cpu.is_cmos() {
            self.run_with::<true>(bus, until, &mut ())
        } else {
            self.run_with::<false>(bus, until, &mut ())
        }
    }

    /// The same, in view of `observer`.
    pub fn run_observed<O: Observer>(&mut self, bus: &mut impl Bus, until: Cycle, observer: &mut O) -> Stop {
        if const { MAY_UNROLL && O::IS_UNROLLED } && !self.cpu.is_cmos() {
            self.run_with::<true>(bus, until, observer)
        } else {
            self.run_with::<false>(bus, until, observer)
        }
    }

    /// Makes the six cycles of an `rts`, whatever is at the program counter.
    pub fn return_from_subroutine(&mut self, bus: &mut impl Bus) {
        let observer: &mut () = &mut ();
        let mut core = Core { registers: self.registers, now: self.cycle, processor: self, bus, observer };
        core.fetch(Role::Dummy);
        core.return_from_call();
        (self.registers, self.cycle) = (core.registers, core.now);
    }

    #[inline(never)]
    fn run_with<const UNROLLED: bool>(
        &mut self,
        bus: &mut impl Bus,
        until: Cycle,
        observer: &mut impl Observer,
    ) -> Stop {
        bus.signals().call_attention();
        let cpu: Cpu = self.cpu;
        let mut core = Core { registers: self.registers, now: self.cycle, processor: self, bus, observer };
        let stop: Stop = loop {
            if core.bus.signals().need_attention(core.now) {
                match core.processor.attend(core.bus.signals(), core.now, until, core.registers.interrupt) {
                    Interlude::Nothing => {}
                    Interlude::Stop(stop) => break stop,
                    Interlude::Interrupt(interrupt) => {
                        core.bus.before_interrupt(&mut core.registers, core.now);
                        core.take_interrupt(interrupt);
                        continue;
                    }
                }
            }
            if core.bus.before_instruction(&mut core.registers, &mut core.now).is_break() {
                break Stop::Limit;
            }
            if core.observer.instruction(core.registers, core.now, core.bus).is_break() {
                break Stop::Observer;
            }
            let byte: u8 = core.fetch(Role::Opcode);
            if UNROLLED {
                core.execute_unrolled(byte);
            } else {
                let opcode: Opcode = cpu.decode(byte);
                core.execute(byte, opcode.mnemonic, opcode.mode, cpu.is_cmos());
                core.observer.executed(opcode, core.registers, core.now, core.bus);
            }
        };
        (self.registers, self.cycle) = (core.registers, core.now);
        stop
    }

    #[cold]
    fn attend(&self, signals: &mut Signals, now: Cycle, until: Cycle, masked: bool) -> Interlude {
        if let Some(stop) = signals.take_stop().or((now >= until).then_some(Stop::Limit)) {
            return Interlude::Stop(stop);
        }
        let interrupt: Option<Interrupt> = match self.early_poll.instruction_end == now {
            true => self.early_poll.interrupt,
            false => signals.poll(now.saturating_sub(1), masked),
        };
        signals.rest(now, until, masked);
        interrupt.map_or(Interlude::Nothing, Interlude::Interrupt)
    }
}

impl<B: Bus, O: Observer> Core<'_, B, O> {
    #[inline(always)]
    fn execute_unrolled(&mut self, byte: u8) {
        macro_rules! dispatch {
            ($($byte:literal)*) => {
                match byte {
                    $($byte => {
                        const OPCODE: Opcode = Cpu::Nmos6510.decode($byte);
                        self.execute($byte, OPCODE.mnemonic, OPCODE.mode, false);
                        self.observer.executed(OPCODE, self.registers, self.now, self.bus);
                    })*
                }
            };
        }
        dispatch! {
            0x00 0x01 0x02 0x03 0x04 0x05 0x06 0x07 0x08 0x09 0x0A 0x0B 0x0C 0x0D 0x0E 0x0F
            0x10 0x11 0x12 0x13 0x14 0x15 0x16 0x17 0x18 0x19 0x1A 0x1B 0x1C 0x1D 0x1E 0x1F
            0x20 0x21 0x22 0x23 0x24 0x25 0x26 0x27 0x28 0x29 0x2A 0x2B 0x2C 0x2D 0x2E 0x2F
            0x30 0x31 0x32 0x33 0x34 0x35 0x36 0x37 0x38 0x39 0x3A 0x3B 0x3C 0x3D 0x3E 0x3F
            0x40 0x41 0x42 0x43 0x44 0x45 0x46 0x47 0x48 0x49 0x4A 0x4B 0x4C 0x4D 0x4E 0x4F
            0x50 0x51 0x52 0x53 0x54 0x55 0x56 0x57 0x58 0x59 0x5A 0x5B 0x5C 0x5D 0x5E 0x5F
            0x60 0x61 0x62 0x63 0x64 0x65 0x66 0x67 0x68 0x69 0x6A 0x6B 0x6C 0x6D 0x6E 0x6F
            0x70 0x71 0x72 0x73 0x74 0x75 0x76 0x77 0x78 0x79 0x7A 0x7B 0x7C 0x7D 0x7E 0x7F
            0x80 0x81 0x82 0x83 0x84 0x85 0x86 0x87 0x88 0x89 0x8A 0x8B 0x8C 0x8D 0x8E 0x8F
            0x90 0x91 0x92 0x93 0x94 0x95 0x96 0x97 0x98 0x99 0x9A 0x9B 0x9C 0x9D 0x9E 0x9F
            0xA0 0xA1 0xA2 0xA3 0xA4 0xA5 0xA6 0xA7 0xA8 0xA9 0xAA 0xAB 0xAC 0xAD 0xAE 0xAF
            0xB0 0xB1 0xB2 0xB3 0xB4 0xB5 0xB6 0xB7 0xB8 0xB9 0xBA 0xBB 0xBC 0xBD 0xBE 0xBF
            0xC0 0xC1 0xC2 0xC3 0xC4 0xC5 0xC6 0xC7 0xC8 0xC9 0xCA 0xCB 0xCC 0xCD 0xCE 0xCF
            0xD0 0xD1 0xD2 0xD3 0xD4 0xD5 0xD6 0xD7 0xD8 0xD9 0xDA 0xDB 0xDC 0xDD 0xDE 0xDF
            0xE0 0xE1 0xE2 0xE3 0xE4 0xE5 0xE6 0xE7 0xE8 0xE9 0xEA 0xEB 0xEC 0xED 0xEE 0xEF
            0xF0 0xF1 0xF2 0xF3 0xF4 0xF5 0xF6 0xF7 0xF8 0xF9 0xFA 0xFB 0xFC 0xFD 0xFE 0xFF
        }
    }
}
