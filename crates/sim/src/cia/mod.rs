//! The Complex Interface Adapter.
//!
//! The chip stands still until it is touched or its interrupt may be due. It then catches up: cycle by cycle around
//! anything that changes, and by arithmetic across the rest. Its own work in a cycle comes before the CPU's access.

mod clock;
mod interrupts;
mod serial;
#[cfg(test)]
mod tests;
mod timer;

use crate::{Cycle, InterruptSource, NEVER, Signals};
use clock::TimeOfDay;
use interrupts::{ALARM, InterruptControl, SERIAL, TIMER_A, TIMER_B};
use serial::SerialPort;
use timer::Timer;

pub(crate) const PORT_A: u8 = 0x0;
pub(crate) const PORT_B: u8 = 0x1;
const DIRECTION_A: u8 = 0x2;
const DIRECTION_B: u8 = 0x3;
const TIMER_A_LOW: u8 = 0x4;
const TIMER_A_HIGH: u8 = 0x5;
const TIMER_B_LOW: u8 = 0x6;
const TIMER_B_HIGH: u8 = 0x7;
const TENTHS: u8 = 0x8;
const HOURS: u8 = 0xB;
const SERIAL_DATA: u8 = 0xC;
const INTERRUPT_CONTROL: u8 = 0xD;
const CONTROL_A: u8 = 0xE;

/// In either control register.
const COUNTS_CNT: u8 = 0x20;
/// In control register A.
const SERIAL_SENDS: u8 = 0x40;
const MAINS_IS_50_HERTZ: u8 = 0x80;
/// In control register B.
const COUNTS_TIMER_A: u8 = 0x40;
const SETS_ALARM: u8 = 0x80;

/// A revision of the chip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CiaModel {
    /// The original.
    #[default]
    Mos6526,
    /// The C64C's, which interrupts a cycle sooner.
    Mos8521,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cia {
    /// The last cycle that has been run.
    now: Cycle,
    ports: [u8; 2],
    directions: [u8; 2],
    timer_a: Timer,
    timer_b: Timer,
    clock: TimeOfDay,
    serial: SerialPort,
    interrupts: InterruptControl,
}

impl Cia {
    pub(crate) fn new(model: CiaModel, source: InterruptSource, cycles_per_second: u32, mains_hertz: u32) -> Cia {
        Cia {
            now: 0,
            ports: [0; 2],
            directions: [0; 2],
            timer_a: Timer::default(),
            timer_b: Timer::default(),
            clock: TimeOfDay::new(cycles_per_second, mains_hertz),
            serial: SerialPort::default(),
            interrupts: InterruptControl::new(model, source),
        }
    }

    pub(crate) fn set_model(&mut self, model: CiaModel) {
        self.interrupts.model = model;
    }

    /// The levels that the chip gives a port's pins. An input is pulled high.
    pub(crate) fn output(&self, port: u8) -> u8 {
        let mut levels: u8 = self.ports[usize::from(port)] | !self.directions[usize::from(port)];
        if port == PORT_B {
            for (timer, pin) in [(&self.timer_a, 0x40), (&self.timer_b, 0x80)] {
                if let Some(is_high) = timer.output() {
                    levels = if is_high { levels | pin } else { levels & !pin };
                }
            }
        }
        levels
    }

    /// Runs up to and including cycle `target`.
    pub(crate) fn catch_up(&mut self, target: Cycle, signals: &mut Signals) {
        while self.now < target {
            match self.skippable_cycles().min(target - self.now) {
                0 => self.tick(signals),
                cycles => self.skip(cycles, signals),
            }
        }
    }

    fn timer_b_counts_timer_a(&self) -> bool {
        self.timer_b.is_started() && self.timer_b.control & COUNTS_TIMER_A != 0
    }

    fn skippable_cycles(&self) -> Cycle {
        if !self.interrupts.is_settled(self.now) || !self.serial.is_settled() {
            return 0;
        }
        let timer_a_is_heard: bool =
            self.interrupts.listens_to(TIMER_A) || self.timer_b_counts_timer_a() || self.serial.is_busy();
        let before_pulse: Cycle = self.clock.next_pulse(self.now).map_or(NEVER, |pulse| pulse - self.now - 1);
        before_pulse
            .min(self.timer_a.skippable_cycles(!timer_a_is_heard))
            .min(self.timer_b.skippable_cycles(!self.interrupts.listens_to(TIMER_B)))
    }

    fn skip(&mut self, cycles: Cycle, signals: &mut Signals) {
        self.now += cycles;
        let causes: u8 = cause(TIMER_A, self.timer_a.skip(cycles)) | cause(TIMER_B, self.timer_b.skip(cycles));
        self.interrupts.tick(causes, self.now, signals);
    }

    fn tick(&mut self, signals: &mut Signals) {
        let has_mains_pulse: bool = self.clock.next_pulse(self.now) == Some(self.now + 1);
        self.now += 1;
        let alarm_rings: bool = has_mains_pulse && self.clock.pulse(self.timer_a.control & MAINS_IS_50_HERTZ != 0);

        let a_underflows: bool = self.timer_a.tick();
        let b_underflows: bool = self.timer_b.tick();
        let cnt_was_high: bool = self.serial.clock_is_high();
        let byte_is_sent: bool = self.serial.tick(a_underflows);
        let b_counts: bool = match (self.timer_b.control & COUNTS_TIMER_A != 0, self.timer_b.control & COUNTS_CNT != 0)
        {
            (false, false) => false,
            (false, true) => !cnt_was_high && self.serial.clock_is_high(),
            (true, false) => a_underflows,
            (true, true) => a_underflows && cnt_was_high,
        };
        if b_counts {
            self.timer_b.pulse();
        }

        let causes: u8 = cause(TIMER_A, a_underflows)
            | cause(TIMER_B, b_underflows)
            | cause(ALARM, alarm_rings)
            | cause(SERIAL, byte_is_sent);
        self.interrupts.tick(causes, self.now, signals);
    }

    /// No interrupt begins before this cycle unless a register is touched.
    pub(crate) fn next_event(&self) -> Cycle {
        let after = |cycles: Option<Cycle>| cycles.map(|cycles| self.now + cycles);
        let timer_a: Option<Cycle> = after(self.timer_a.cycles_to_underflow());
        let serial: Option<Cycle> = if self.serial.has_interrupt_coming() {
            Some(self.now + 1)
        } else {
            timer_a.filter(|_| self.serial.is_busy())
        };
        let earliest: [(u8, Option<Cycle>); 4] = [
            (TIMER_A, timer_a),
            (TIMER_B, after(self.timer_b.cycles_to_underflow())),
            (ALARM, self.clock.next_pulse(self.now)),
            (SERIAL, serial),
        ];
        earliest
            .into_iter()
            .filter_map(|(cause, cycle)| cycle.filter(|_| self.interrupts.listens_to(cause)))
            .fold(self.interrupts.request_due(), Cycle::min)
    }

    /// A port reads as the chip drives it; the caller adds what else pulls on the pins.
    pub(crate) fn read(&mut self, register: u8, now: Cycle, signals: &mut Signals) -> u8 {
        self.catch_up(now, signals);
        match register {
            PORT_A | PORT_B => self.output(register),
            DIRECTION_A | DIRECTION_B => self.directions[usize::from(register - DIRECTION_A)],
            TIMER_A_LOW => self.timer_a.counter as u8,
            TIMER_A_HIGH => (self.timer_a.counter >> 8) as u8,
            TIMER_B_LOW => self.timer_b.counter as u8,
            TIMER_B_HIGH => (self.timer_b.counter >> 8) as u8,
            TENTHS..=HOURS => self.clock.read(usize::from(register - TENTHS)),
            SERIAL_DATA => self.serial.data,
            INTERRUPT_CONTROL => self.interrupts.read(now, signals),
            CONTROL_A => self.timer_a.control,
            _ => self.timer_b.control,
        }
    }

    pub(crate) fn write(&mut self, register: u8, value: u8, now: Cycle, signals: &mut Signals) {
        self.catch_up(now, signals);
        match register {
            PORT_A | PORT_B => self.ports[usize::from(register)] = value,
            DIRECTION_A | DIRECTION_B => self.directions[usize::from(register - DIRECTION_A)] = value,
            TIMER_A_LOW => self.timer_a.write_latch_low(value),
            TIMER_A_HIGH => self.timer_a.write_latch_high(value),
            TIMER_B_LOW => self.timer_b.write_latch_low(value),
            TIMER_B_HIGH => self.timer_b.write_latch_high(value),
            TENTHS..=HOURS => {
                let sets_alarm: bool = self.timer_b.control & SETS_ALARM != 0;
                if self.clock.write(usize::from(register - TENTHS), value, sets_alarm) {
                    self.interrupts.tick(ALARM, now, signals);
                }
            }
            SERIAL_DATA => self.serial.write(value),
            INTERRUPT_CONTROL => self.interrupts.write(value, now),
            CONTROL_A => {
                self.serial.set_sending(value & SERIAL_SENDS != 0);
                self.timer_a.write_control(value, value & COUNTS_CNT == 0);
            }
            _ => self.timer_b.write_control(value, value & (COUNTS_CNT | COUNTS_TIMER_A) == 0),
        }
    }
}

fn cause(flag: u8, occurs: bool) -> u8 {
    if occurs { flag } else { 0 }
}
