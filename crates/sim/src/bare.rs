//! A CPU and 64 KB of RAM, with nothing else.

use rasterline_isa::Cpu;

use crate::{Address, Bus, Cycle, Direction, Machine, NEVER, Observer, Processor, Ram, Region, Signals, Stop, View};

/// The machine for routines that touch no chip.
#[derive(Clone)]
pub struct BareMachine {
    processor: Processor,
    bus: Box<BareBus>,
}

#[derive(Clone, Default)]
struct BareBus {
    ram: Ram,
    signals: Signals,
}

impl BareMachine {
    /// A machine whose RAM is all zero.
    pub fn new(cpu: Cpu) -> BareMachine {
        BareMachine { processor: Processor::new(cpu), bus: Box::default() }
    }
}

impl View for BareBus {
    #[inline(always)]
    fn peek(&self, address: Address, _now: Cycle) -> u8 {
        self.ram.read(address)
    }

    #[inline(always)]
    fn region(&self, _address: Address, _direction: Direction) -> Region {
        Region::Ram
    }
}

impl Bus for BareBus {
    #[inline(always)]
    fn next_event(&self) -> Cycle {
        NEVER
    }

    #[inline(always)]
    fn wait(&mut self, now: Cycle, _address: Address, _direction: Direction) -> Cycle {
        now
    }

    #[inline(always)]
    fn read(&mut self, address: Address, _now: Cycle) -> u8 {
        self.ram.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: Address, value: u8, _now: Cycle) {
        self.ram.write(address, value);
    }

    #[inline(always)]
    fn signals(&mut self) -> &mut Signals {
        &mut self.signals
    }
}

impl Machine for BareMachine {
    fn run(&mut self, until: Cycle) -> Stop {
        self.processor.run(&mut *self.bus, until)
    }

    fn run_observed(&mut self, until: Cycle, observer: &mut impl Observer) -> Stop {
        self.processor.run_observed(&mut *self.bus, until, observer)
    }

    #[inline]
    fn parts(&self) -> (&Processor, &impl View) {
        (&self.processor, &*self.bus)
    }

    #[inline]
    fn parts_mut(&mut self) -> (&mut Processor, &mut impl Bus) {
        (&mut self.processor, &mut *self.bus)
    }

    #[inline]
    fn ram(&self) -> &Ram {
        &self.bus.ram
    }

    fn load(&mut self, start: Address, bytes: &[u8]) {
        self.bus.ram.load(start, bytes);
    }

    #[inline]
    fn poke(&mut self, address: Address, value: u8) {
        self.bus.ram.write(address, value);
    }

    fn restore(&mut self, original: &BareMachine) {
        self.processor = original.processor.clone();
        self.bus.ram.restore(&original.bus.ram);
    }
}
