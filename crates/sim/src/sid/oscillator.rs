//! The three phase accumulators, which can restart each other, and voice 3's waveforms.

use super::{CONTROL, Voice};
use crate::Cycle;

const SYNC: u8 = 0x02;
const RING: u8 = 0x04;
const TEST: u8 = 0x08;
const TRIANGLE: u8 = 0x10;
const SAWTOOTH: u8 = 0x20;
const PULSE: u8 = 0x40;
const NOISE: u8 = 0x80;

const TOP_BIT: u64 = 1 << 23;
const NOISE_CLOCK_BIT: u64 = 1 << 19;
const NOISE_BITS: u32 = 0x7F_FFFF;
/// How long the test bit takes to fill the noise register with ones.
const NOISE_FILL_TIME: Cycle = 0x8000;
/// How long the output keeps its level when no waveform drives it.
const OUTPUT_MEMORY: Cycle = 0x14000;
/// The bits of the shift register that make the noise, from the output's highest bit down.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Oscillators {
    phases: [u64; 3],
    noise: u32,
    /// Since voice 3's control register last changed, and its output at that time.
    control_age: Cycle,
    last_output: u8,
}

impl Default for Oscillators {
    fn default() -> Oscillators {
        Oscillators { phases: [0x55_5555; 3], noise: NOISE_BITS - 1, control_age: 0, last_output: 0 }
    }
}

/// What a voice adds to its phase in each cycle.
fn step(voice: &Voice) -> u64 {
    if voice[CONTROL] & TEST != 0 { 0 } else { u16::from_le_bytes([voice[0], voice[1]]).into() }
}

/// How often `bit` rises while a phase counts from `from` to `to`.
fn rises(bit: u64, from: u64, to: u64) -> u64 {
    (to + bit) / (2 * bit) - (from + bit) / (2 * bit)
}

impl Oscillators {
    pub(super) fn run(&mut self, voices: &[Voice], mut cycles: Cycle) {
        self.control_age += cycles;
        if voices[2][CONTROL] & TEST != 0 && self.control_age >= NOISE_FILL_TIME {
            self.noise = NOISE_BITS;
        }
        let restarts_next = |index: usize| voices[(index + 1) % 3][CONTROL] & SYNC != 0 && step(&voices[index]) > 0;
        while cycles > 0 {
            let cycles_to_rise = |index: usize| {
                (2 * TOP_BIT - (self.phases[index] + TOP_BIT) % (2 * TOP_BIT)).div_ceil(step(&voices[index]))
            };
            let stretch: Cycle =
                (0..3).filter(|&index| restarts_next(index)).map(cycles_to_rise).fold(cycles, Cycle::min);
            let before: [u64; 3] = self.phases;
            let after: [u64; 3] = [0, 1, 2].map(|index| before[index] + step(&voices[index]) * stretch);
            for _ in 0..rises(NOISE_CLOCK_BIT, before[2], after[2]) {
                self.shift_noise(self.noise >> 22);
            }
            self.phases = [0, 1, 2].map(|index| {
                let source: usize = (index + 2) % 3;
                let restarts: bool = restarts_next(source) && rises(TOP_BIT, before[source], after[source]) > 0;
                if restarts || voices[index][CONTROL] & TEST != 0 { 0 } else { after[index] % (2 * TOP_BIT) }
            });
            cycles -= stretch;
        }
    }

    fn shift_noise(&mut self, feedback: u32) {
        self.noise = (self.noise << 1 | (feedback ^ self.noise >> 17) & 1) & NOISE_BITS;
    }

    pub(super) fn change_voice_3_control(&mut self, voice: &Voice, control: u8) {
        if control != voice[CONTROL] {
            (self.last_output, self.control_age) = (self.voice_3_output(voice), 0);
        }
        if voice[CONTROL] & !control & TEST != 0 {
            self.shift_noise(1);
        }
    }

    /// The top eight bits of the waveform. Several at once are joined by AND, which is near what the chip does.
    pub(super) fn voice_3_output(&self, voice: &Voice) -> u8 {
        let control: u8 = voice[CONTROL];
        let phase: u64 = self.phases[2];
        let modulation: u64 = if control & RING != 0 { !self.phases[1] } else { 0 };
        let folded: u64 = if (phase ^ modulation) & TOP_BIT != 0 { !phase } else { phase };
        // The pulse's comparator is a cycle behind.
        let last_phase: u64 = phase.wrapping_sub(step(voice)) % (2 * TOP_BIT);
        let width: u64 = u16::from_le_bytes([voice[2], voice[3] & 0x0F]).into();
        let waveforms: [(u8, u8); 4] = [
            (TRIANGLE, (folded >> 15) as u8),
            (SAWTOOTH, (phase >> 16) as u8),
            (PULSE, if control & TEST != 0 || last_phase >> 12 >= width { 0xFF } else { 0 }),
            (NOISE, NOISE_TAPS.iter().fold(0, |bits, tap| bits << 1 | (self.noise >> tap & 1) as u8)),
        ];
        let floating: u8 = if self.control_age < OUTPUT_MEMORY { self.last_output } else { 0 };
        let chosen = waveforms.into_iter().filter(|(bit, _)| control & bit != 0).map(|(_, level)| level);
        chosen.reduce(|joined, level| joined & level).unwrap_or(floating)
    }
}
