//! The interrupt lines and requests to stop: all that the CPU looks at between instructions.

use crate::{Cycle, Interrupt, NEVER, Stop};

/// Something that can pull an interrupt line low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterruptSource {
    Vic,
    Cia1,
    /// On the NMI line, like the next.
    Cia2,
    RestoreKey,
}

/// The last stretch of cycles in which one source held its line low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pulse {
    first: Cycle,
    last: Cycle,
}

impl Pulse {
    const NONE: Pulse = Pulse { first: NEVER, last: 0 };

    fn covers(self, cycle: Cycle) -> bool {
        (self.first..=self.last).contains(&cycle)
    }
}

/// The lines' recent history. The CPU reads it only from the cycle in which something may have to be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signals {
    attention: Cycle,
    pulses: [Pulse; 4],
    /// When the NMI line fell, until the CPU takes the vector.
    nmi_edge: Cycle,
    stop: Option<Stop>,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { attention: 0, pulses: [Pulse::NONE; 4], nmi_edge: NEVER, stop: None }
    }
}

impl Signals {
    /// `source` holds its line low from `cycle` on. The handler is entered after the first instruction whose last
    /// cycle is later than `cycle`. Does nothing if the source holds the line already.
    pub fn pull_low(&mut self, source: InterruptSource, cycle: Cycle) {
        let is_nmi: bool = matches!(source, InterruptSource::Cia2 | InterruptSource::RestoreKey);
        if is_nmi && !self.nmi_pulses().iter().any(|pulse| pulse.last == NEVER || pulse.covers(cycle)) {
            self.nmi_edge = self.nmi_edge.min(cycle);
        }
        let pulse: &mut Pulse = &mut self.pulses[source as usize];
        if *pulse == Pulse::NONE || pulse.last.saturating_add(1) < cycle {
            pulse.first = cycle;
        }
        pulse.last = NEVER;
        self.attention = self.attention.min(cycle);
    }

    /// `source` is acknowledged in `cycle`, which is the last in which it holds its line low.
    pub fn release(&mut self, source: InterruptSource, cycle: Cycle) {
        let pulse: &mut Pulse = &mut self.pulses[source as usize];
        pulse.last = pulse.last.min(cycle);
    }

    /// Since when `source` has held its line low, if it does so at `now` and has not been acknowledged.
    pub(crate) fn held_since(&self, source: InterruptSource, now: Cycle) -> Option<Cycle> {
        let pulse: Pulse = self.pulses[source as usize];
        pulse.covers(now).then_some(pulse.first)
    }

    /// Ends the run after the current instruction.
    pub fn request_stop(&mut self, stop: Stop) {
        self.stop.get_or_insert(stop);
        self.attention = 0;
    }

    fn irq_pulses(&self) -> &[Pulse] {
        &self.pulses[..InterruptSource::Cia2 as usize]
    }

    fn nmi_pulses(&self) -> &[Pulse] {
        &self.pulses[InterruptSource::Cia2 as usize..]
    }

    #[inline(always)]
    pub(crate) fn need_attention(&self, now: Cycle) -> bool {
        now >= self.attention
    }

    #[inline(always)]
    pub(crate) fn call_attention(&mut self) {
        self.attention = 0;
    }

    /// Asks for no attention before `until`, or an interrupt that the CPU could take after `now`.
    pub(crate) fn rest(&mut self, now: Cycle, until: Cycle, masked: bool) {
        let open_pulses = self.irq_pulses().iter().filter(|pulse| !masked && pulse.last >= now);
        self.attention = open_pulses.map(|pulse| pulse.first).fold(until.min(self.nmi_edge), Cycle::min);
    }

    pub(crate) fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// The interrupt that a CPU sees when it polls in `cycle`: it reads what it latched a cycle earlier.
    pub(crate) fn poll(&self, cycle: Cycle, masked: bool) -> Option<Interrupt> {
        let latched: Cycle = cycle.checked_sub(1)?;
        if self.nmi_edge <= latched {
            Some(Interrupt::Nmi)
        } else {
            (!masked && self.irq_pulses().iter().any(|pulse| pulse.covers(latched))).then_some(Interrupt::Irq)
        }
    }

    /// Whether the NMI line fell before `cycle`. If it did, the edge is used up.
    pub(crate) fn take_nmi(&mut self, cycle: Cycle) -> bool {
        let has_fallen: bool = self.nmi_edge < cycle;
        if has_fallen {
            self.nmi_edge = NEVER;
        }
        has_fallen
    }
}
