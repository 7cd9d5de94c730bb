//! What the CPU is wired to.

use std::ops::ControlFlow;

use crate::{Address, Cycle, InterruptSource, Model, Registers, Signals};

/// Which way a bus cycle moves its byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// What answers at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Ram,
    Rom,
    /// A chip's register, the processor port or colour RAM.
    Io,
    /// Code of the built-in KERNAL, whose bytes are not the original's.
    StandInRom,
    /// A part of ROM for which the built-in KERNAL has no stand-in.
    UnmodelledRom,
    /// The place of a chip that is not simulated.
    UnmodelledIo,
}

/// Which of the memories that share an address the CPU reads there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mapped {
    Ram,
    Basic,
    Kernal,
    Characters,
    Io,
    Cartridge {
        bank: u16,
    },
    /// The holes that Ultimax mode leaves.
    Nothing,
}

/// Memory as the CPU sees it now, without side effects.
pub trait View {
    /// What a read in cycle `now` would give.
    fn peek(&self, address: Address, now: Cycle) -> u8;

    fn region(&self, address: Address, direction: Direction) -> Region;

    /// As many bytes as the longest instruction has, if they are all in RAM.
    #[inline(always)]
    fn peek_ram(&self, address: Address) -> Option<[u8; 3]> {
        let addresses: [Address; 3] = [0, 1, 2].map(|offset| address.wrapping_add(offset));
        let is_ram: bool = addresses.iter().all(|&address| self.region(address, Direction::Read) == Region::Ram);
        is_ram.then(|| addresses.map(|address| self.peek(address, 0)))
    }

    fn mapped(&self, _address: Address) -> Mapped {
        Mapped::Ram
    }

    /// How many cycles the CPU has spent stalled since power-on.
    fn stolen_cycles(&self) -> Cycle {
        0
    }

    /// The raster line, and the cycle within it counted from 0, on a machine that has a video chip.
    fn beam(&self, _now: Cycle) -> Option<(u16, u8)> {
        None
    }

    fn video_model(&self) -> Option<Model> {
        None
    }

    /// What was last written to a register of the VIC-II, which is not always what it reads as.
    fn vic_register(&self, _register: u8) -> u8 {
        0
    }

    /// Since when `source` has been asking for an interrupt, if it is.
    fn interrupting_since(&self, _source: InterruptSource, _now: Cycle) -> Option<Cycle> {
        None
    }
}

/// Memory and chips, as the CPU drives them. The CPU owns the clock, and makes each bus cycle like this:
///
/// ```text
/// if now >= bus.next_event() { now = bus.wait(now, address, direction) }
/// bus.read(address, now) or bus.write(address, value, now)
/// now += 1
/// ```
pub trait Bus: View {
    /// The bits that `ane` adds to the accumulator, which depend on the chip.
    const ANE_CONSTANT: u8 = 0xEE;

    /// The first cycle in which a stall or an interrupt may begin. Too early is slow, but never wrong.
    fn next_event(&self) -> Cycle;

    /// Returns the cycle in which an access that is due at `now` takes place: later, if a read is stalled. Every
    /// interrupt that begins before that cycle must be in [`Bus::signals`] by then.
    fn wait(&mut self, now: Cycle, address: Address, direction: Direction) -> Cycle;

    fn read(&mut self, address: Address, now: Cycle) -> u8;

    /// The read of an opcode, with the address of the CPU's last jump and its stack pointer.
    #[inline(always)]
    fn read_opcode(&mut self, address: Address, now: Cycle, _last_jump: Address, _sp: u8) -> u8 {
        self.read(address, now)
    }

    /// The read of the byte that an instruction works on. The instruction ends before `next_pc`.
    #[inline(always)]
    fn read_data(&mut self, address: Address, now: Cycle, _next_pc: Address) -> u8 {
        self.read(address, now)
    }

    /// A read whose value the CPU throws away. It has all its effects, but need not work out what floats on the bus.
    #[inline(always)]
    fn read_dummy(&mut self, address: Address, now: Cycle) -> u8 {
        self.read(address, now)
    }

    fn write(&mut self, address: Address, value: u8, now: Cycle);

    fn signals(&mut self) -> &mut Signals;

    /// Lets the bus set the V flag, skip time in which nothing would change, or end the run before the instruction.
    #[inline(always)]
    fn before_instruction(&mut self, _registers: &mut Registers, _now: &mut Cycle) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Lets the bus set the V flag before an interrupt pushes it.
    #[inline(always)]
    fn before_interrupt(&mut self, _registers: &mut Registers, _now: Cycle) {}
}
