//! One interval timer, with the delays between its control register and its counter.

use crate::Cycle;

const START: u8 = 0x01;
const DRIVES_PORT: u8 = 0x02;
const TOGGLES: u8 = 0x04;
const ONE_SHOT: u8 = 0x08;
const FORCE_LOAD: u8 = 0x10;

/// Stages of the way from a count pulse to the counter. A pulse moves one bit up in each cycle.
const COUNT_ENTERS: u8 = 0b001;
const COUNT_IS_NEXT: u8 = 0b010;
const COUNT_NOW: u8 = 0b100;
const COUNT_STAGES: u8 = 0b111;

/// The same for a load from the latch.
const LOAD_ENTERS: u8 = 0b001;
const LOAD_NOW: u8 = 0b010;
const LOAD_DONE: u8 = 0b100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Timer {
    pub(super) counter: u16,
    latch: u16,
    pub(super) control: u8,
    counts_cycles: bool,
    count_stages: u8,
    load_stages: u8,
    /// Leaving one-shot mode takes a cycle longer than entering it.
    was_one_shot: bool,
    toggle: bool,
    has_just_underflowed: bool,
}

impl Default for Timer {
    fn default() -> Timer {
        Timer {
            counter: 0xFFFF,
            latch: 0xFFFF,
            control: 0,
            counts_cycles: true,
            count_stages: 0,
            load_stages: 0,
            was_one_shot: false,
            toggle: false,
            has_just_underflowed: false,
        }
    }
}

impl Timer {
    pub(super) fn is_started(&self) -> bool {
        self.control & START != 0
    }

    fn is_one_shot(&self) -> bool {
        self.control & ONE_SHOT != 0
    }

    fn is_clocked(&self) -> bool {
        self.is_started() && self.counts_cycles
    }

    /// The level on this timer's pin of port B, if it drives it.
    pub(super) fn output(&self) -> Option<bool> {
        let level: bool = if self.control & TOGGLES != 0 { self.toggle } else { self.has_just_underflowed };
        (self.control & DRIVES_PORT != 0).then_some(level)
    }

    pub(super) fn write_control(&mut self, value: u8, counts_cycles: bool) {
        self.toggle |= value & START != 0 && !self.is_started();
        if value & FORCE_LOAD != 0 {
            self.load_stages |= LOAD_ENTERS;
        }
        self.control = value & !FORCE_LOAD;
        self.counts_cycles = counts_cycles;
    }

    pub(super) fn write_latch_low(&mut self, value: u8) {
        self.set_latch(self.latch & 0xFF00 | u16::from(value));
    }

    pub(super) fn write_latch_high(&mut self, value: u8) {
        self.set_latch(self.latch & 0x00FF | u16::from(value) << 8);
        if !self.is_started() {
            self.load_stages |= LOAD_ENTERS;
        }
    }

    fn set_latch(&mut self, latch: u16) {
        self.latch = latch;
        if self.load_stages & LOAD_DONE != 0 {
            self.counter = latch;
        }
    }

    /// Runs one cycle, and says whether the timer underflowed in it.
    pub(super) fn tick(&mut self) -> bool {
        if self.is_clocked() {
            self.count_stages |= COUNT_ENTERS;
        }
        if self.count_stages & COUNT_NOW != 0 {
            self.counter = self.counter.saturating_sub(1);
        }
        let underflows: bool = self.counter == 0 && self.count_stages & COUNT_IS_NEXT != 0;
        if underflows {
            self.toggle = !self.toggle;
            self.load_stages |= LOAD_NOW;
            if self.is_one_shot() || self.was_one_shot {
                self.control &= !START;
                self.count_stages = 0;
            }
        }
        if self.load_stages & LOAD_NOW != 0 {
            self.counter = self.latch;
            self.count_stages &= !COUNT_IS_NEXT;
        }
        self.count_stages = self.count_stages << 1 & COUNT_STAGES;
        self.load_stages = self.load_stages << 1 & (LOAD_NOW | LOAD_DONE);
        self.was_one_shot = self.is_one_shot();
        self.has_just_underflowed = underflows;
        underflows
    }

    /// Takes a pulse from the CNT pin or from timer A, after this cycle's tick.
    pub(super) fn pulse(&mut self) {
        if self.is_started() {
            self.count_stages |= COUNT_IS_NEXT;
        }
    }

    /// How many cycles `skip` may cover. It passes over underflows only if `nothing_hears_underflows`.
    pub(super) fn skippable_cycles(&self, nothing_hears_underflows: bool) -> Cycle {
        if self.load_stages != 0 || self.was_one_shot != self.is_one_shot() {
            return 0;
        }
        match (self.is_clocked(), self.count_stages) {
            (false, 0) => Cycle::MAX,
            (true, stages) if stages == COUNT_IS_NEXT | COUNT_NOW && self.counter > 0 => {
                let repeats: bool = nothing_hears_underflows && !self.is_one_shot() && self.latch > 0;
                if repeats { Cycle::MAX } else { Cycle::from(self.counter) - 1 }
            }
            _ => 0,
        }
    }

    /// Does what `cycles` ticks would, and says whether the timer underflowed in any.
    pub(super) fn skip(&mut self, cycles: Cycle) -> bool {
        if !self.is_clocked() {
            return false;
        }
        let Some(after_first_underflow) = cycles.checked_sub(self.counter.into()) else {
            self.counter -= cycles as u16;
            return false;
        };
        let period = Cycle::from(self.latch) + 1;
        self.toggle ^= (after_first_underflow / period).is_multiple_of(2);
        // The counter shows the latch for two cycles, and never zero.
        let phase = (after_first_underflow % period) as u16;
        self.counter = self.latch - phase.saturating_sub(1);
        if phase == 0 {
            (self.count_stages, self.load_stages, self.has_just_underflowed) = (COUNT_IS_NEXT, LOAD_DONE, true);
        }
        true
    }

    /// At least how many cycles away the next underflow is, if count pulses may come at all.
    pub(super) fn cycles_to_underflow(&self) -> Option<Cycle> {
        let is_loading: bool = self.load_stages & (LOAD_ENTERS | LOAD_NOW) != 0;
        let count: u16 = if is_loading { self.counter.min(self.latch) } else { self.counter };
        (self.is_started() || self.count_stages != 0).then_some(Cycle::from(count).max(1))
    }
}
