//! The SID as a program can sense it: voice 3's oscillator and envelope. It makes no sound.

mod envelope;
mod oscillator;

use crate::Cycle;
use envelope::Envelope;
use oscillator::Oscillators;

const REGISTERS_PER_VOICE: usize = 7;
const CONTROL: usize = 4;
const VOICE_3: usize = 2 * REGISTERS_PER_VOICE;
const PADDLE_X: usize = 0x19;
const PADDLE_Y: usize = 0x1A;
const OSCILLATOR_3: usize = 0x1B;
const ENVELOPE_3: usize = 0x1C;

/// How long the chip's data bus keeps a byte, which a read of a write-only register then gives.
const BUS_MEMORY: Cycle = 0x2000;

type Voice = [u8; REGISTERS_PER_VOICE];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sid {
    now: Cycle,
    written: [u8; 0x20],
    oscillators: Oscillators,
    envelope: Envelope,
    bus_value: u8,
    bus_fades_at: Cycle,
}

impl Sid {
    fn catch_up(&mut self, now: Cycle) {
        let cycles: Cycle = now.saturating_sub(self.now);
        let voices: &[Voice] = &self.written.as_chunks().0[..3];
        self.oscillators.run(voices, cycles);
        self.envelope.run(&voices[2], cycles);
        self.now += cycles;
    }

    fn readable(&mut self, register: usize, now: Cycle) -> Option<u8> {
        self.catch_up(now);
        match register {
            PADDLE_X | PADDLE_Y => Some(0xFF),
            OSCILLATOR_3 => Some(self.oscillators.voice_3_output(&self.written.as_chunks().0[2])),
            ENVELOPE_3 => Some(self.envelope.level()),
            _ => None,
        }
    }

    pub(crate) fn read(&mut self, register: usize, now: Cycle) -> u8 {
        if let Some(value) = self.readable(register, now) {
            (self.bus_value, self.bus_fades_at) = (value, now + BUS_MEMORY);
        }
        if now < self.bus_fades_at { self.bus_value } else { 0 }
    }

    /// Shows a write-only register's last value, so that a test can check what a player wrote.
    pub(crate) fn peek(&self, register: usize, now: Cycle) -> u8 {
        self.clone().readable(register, now).unwrap_or(self.written[register])
    }

    pub(crate) fn write(&mut self, register: usize, value: u8, now: Cycle) {
        // Sample players write the volume thousands of times a second, and no counter depends on it.
        if register < VOICE_3 + REGISTERS_PER_VOICE {
            self.catch_up(now);
        }
        if register == VOICE_3 + CONTROL {
            self.oscillators.change_voice_3_control(&self.written.as_chunks().0[2], value);
            self.envelope.change_control(self.written[register], value);
        }
        self.written[register] = value;
        (self.bus_value, self.bus_fades_at) = (value, now + BUS_MEMORY);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sid_with(writes: &[(usize, u8)]) -> Sid {
        let mut sid = Sid::default();
        writes.iter().for_each(|&(register, value)| sid.write(register, value, 0));
        sid
    }

    #[test]
    fn a_sawtooth_is_the_top_of_the_phase() {
        let mut sid: Sid = sid_with(&[(0x0F, 0x10), (0x12, 0x28)]);
        sid.write(0x12, 0x20, 10);
        // $1000 a cycle is one step of the top byte in 16 cycles.
        assert_eq!([26, 10 + 16 * 255, 10 + 16 * 256].map(|now| sid.read(OSCILLATOR_3, now)), [1, 255, 0]);
    }

    #[test]
    fn the_envelope_rises_sustains_and_falls() {
        let mut sid: Sid = sid_with(&[(0x13, 0x00), (0x14, 0x80), (0x12, 0x01)]);
        assert_eq!([9 * 100, 9 * 255, 100_000].map(|now| sid.read(ENVELOPE_3, now)), [100, 255, 0x88]);
        sid.write(0x12, 0x00, 100_000);
        assert_eq!(sid.read(ENVELOPE_3, 200_000), 0);
    }

    #[test]
    fn looking_often_changes_nothing() {
        let setup: [(usize, u8); 6] =
            [(0x08, 0x13), (0x0E, 0xFF), (0x0F, 0xFF), (0x13, 0x24), (0x14, 0x30), (0x12, 0x83)];
        let mut watched: Sid = sid_with(&setup);
        let mut unwatched: Sid = sid_with(&setup);
        let values: std::collections::HashSet<u8> = (0..=50_000).map(|now| watched.read(OSCILLATOR_3, now)).collect();
        unwatched.read(OSCILLATOR_3, 50_000);
        assert_eq!(watched, unwatched);
        assert!(values.len() > 250, "noise takes nearly every value");
    }

    #[test]
    fn a_write_only_register_reads_as_the_bus_but_peeks_as_written() {
        let mut sid: Sid = sid_with(&[(0x00, 0x11), (0x18, 0x0F)]);
        assert_eq!([sid.read(0x00, 5), sid.peek(0x00, 5), sid.read(0x00, BUS_MEMORY)], [0x0F, 0x11, 0]);
    }
}
