//! The CIA against measurements of real chips, and its catch-up against running every cycle.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CONTROL_B: u8 = 0xF;

struct Bench {
    cia: Cia,
    signals: Signals,
}

impl Bench {
    /// A chip that has had `writes`, each a register and a value, in cycles 1, 2 and so on.
    fn after(model: CiaModel, writes: &[(u8, u8)]) -> Bench {
        // A slow clock, so that short tests see pulses of the mains.
        let mut bench = Bench { cia: Cia::new(model, InterruptSource::Cia1, 5000, 50), signals: Signals::default() };
        (1..).zip(writes).for_each(|(now, &(register, value))| bench.write(register, value, now));
        bench
    }

    fn write(&mut self, register: u8, value: u8, now: Cycle) {
        self.cia.write(register, value, now, &mut self.signals);
    }

    fn read(&mut self, register: u8, now: Cycle) -> u8 {
        self.cia.read(register, now, &mut self.signals)
    }

    fn peek(&self, register: u8, now: Cycle) -> u8 {
        self.cia.clone().read(register, now, &mut Signals::default())
    }

    fn line_is_low(&mut self, now: Cycle) -> bool {
        self.cia.catch_up(now, &mut self.signals);
        self.signals.poll(now + 1, false).is_some()
    }
}

/// The table of Wolfgang Lorenz's `cia1tab`, measured on a real C64.
#[test]
fn cascaded_timers_match_the_real_chip_in_every_cycle() {
    let setup: [(u8, u8); 6] = [
        (DIRECTION_B, 0xFF),
        (TIMER_A_LOW, 2),
        (TIMER_A_HIGH, 0),
        (TIMER_B_LOW, 2),
        (TIMER_B_HIGH, 0),
        (INTERRUPT_CONTROL, 0x82),
    ];
    let mut bench = Bench::after(CiaModel::Mos6526, &setup);
    bench.write(CONTROL_B, 0x47, 20);
    bench.write(CONTROL_A, 0x03, 30);
    let row = |register: u8| -> Vec<u8> { (33..45).map(|now| bench.peek(register, now)).collect() };
    assert_eq!(row(TIMER_A_LOW), [1, 2, 2, 1, 2, 2, 1, 2, 2, 1, 2, 2]);
    assert_eq!(row(TIMER_B_LOW), [2, 2, 2, 1, 1, 1, 0, 0, 2, 2, 2, 2]);
    assert_eq!(row(PORT_B), [0x80, 0xC0, 0x80, 0x80, 0xC0, 0x80, 0x80, 0xC0, 0x00, 0x00, 0x40, 0x00]);
    assert_eq!(row(INTERRUPT_CONTROL), [0, 1, 1, 1, 1, 1, 1, 1, 0x03, 0x83, 0x83, 0x83]);
}

#[test]
fn the_new_chip_interrupts_a_cycle_before_the_old() {
    let first_low = |model: CiaModel| {
        let setup: [(u8, u8); 4] = [(TIMER_A_LOW, 10), (TIMER_A_HIGH, 0), (INTERRUPT_CONTROL, 0x81), (CONTROL_A, 0x09)];
        let mut bench = Bench::after(model, &setup);
        (5..100).find(|&now| bench.line_is_low(now))
    };
    assert_eq!([CiaModel::Mos8521, CiaModel::Mos6526].map(first_low), [Some(16), Some(17)]);
}

#[test]
fn the_old_chip_loses_an_interrupt_to_a_read_in_the_cycle_of_its_cause() {
    let setup: [(u8, u8); 4] = [(TIMER_A_LOW, 10), (TIMER_A_HIGH, 0), (INTERRUPT_CONTROL, 0x81), (CONTROL_A, 0x09)];
    let mut bench = Bench::after(CiaModel::Mos6526, &setup);
    assert_eq!([bench.read(INTERRUPT_CONTROL, 16), bench.read(INTERRUPT_CONTROL, 17)], [0x01, 0x80]);
    assert!(!(17..100).any(|now| bench.line_is_low(now)));
}

#[test]
fn a_byte_is_sent_four_cycles_after_the_fifteenth_underflow() {
    let setup: [(u8, u8); 4] = [(TIMER_A_LOW, 9), (TIMER_A_HIGH, 0), (CONTROL_A, 0x41), (SERIAL_DATA, 0x55)];
    let bench = Bench::after(CiaModel::Mos6526, &setup);
    let first = |flag: u8| (5..500).find(|&now| bench.peek(INTERRUPT_CONTROL, now) & flag != 0).unwrap();
    assert_eq!(first(SERIAL), first(TIMER_A) + 14 * 10 + 4);
}

#[test]
fn an_underflow_in_the_cycle_after_the_write_does_not_start_a_byte() {
    let sent = |written: Cycle| {
        // The first underflow is in cycle 14.
        let mut bench = Bench::after(CiaModel::Mos6526, &[(TIMER_A_LOW, 9), (TIMER_A_HIGH, 0), (CONTROL_A, 0x41)]);
        bench.write(SERIAL_DATA, 0x55, written);
        (written..500).find(|&now| bench.peek(INTERRUPT_CONTROL, now) & SERIAL != 0)
    };
    assert_eq!([12, 13].map(sent), [Some(158), Some(168)]);
}

#[test]
fn the_clock_carries_into_the_afternoon_and_rings_the_alarm() {
    let alarm: [(u8, u8); 3] = [(CONTROL_B, SETS_ALARM), (HOURS, 0x92), (CONTROL_B, 0)];
    let time: [(u8, u8); 5] = [(CONTROL_A, MAINS_IS_50_HERTZ), (HOURS, 0x11), (0xA, 0x59), (0x9, 0x59), (TENTHS, 9)];
    let mut bench = Bench::after(CiaModel::Mos6526, &[&alarm[..], &time].concat());
    assert_eq!([bench.read(INTERRUPT_CONTROL, 490), bench.read(HOURS, 499)], [0, 0x11]);
    assert_eq!([bench.read(0xA, 600), bench.read(TENTHS, 601)], [0x59, 9], "reading the hours froze the time");
    assert_eq!(
        [HOURS, 0xA, 0x9, TENTHS, INTERRUPT_CONTROL].map(|register| bench.read(register, 610)),
        [0x92, 0, 0, 0, ALARM]
    );
}

/// A pause, a register, and a value to write or none for a read. Timers get short periods, so that much happens.
fn access() -> impl Strategy<Value = (Cycle, u8, Option<u8>)> {
    let register = prop_oneof![TIMER_A_LOW..=CONTROL_B, SERIAL_DATA..=CONTROL_B];
    (prop_oneof![1..4_u64, 1..400_u64], register, proptest::option::weighted(0.75, any::<u8>())).prop_map(
        |(pause, register, value)| match register {
            TIMER_A_HIGH | TIMER_B_HIGH => (pause, register, value.map(|_| 0)),
            TIMER_A_LOW | TIMER_B_LOW => (pause, register, value.map(|value| value >> (value & 7))),
            _ => (pause, register, value),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6526), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn catching_up_equals_running_every_cycle(is_new: bool, accesses in proptest::collection::vec(access(), 200)) {
        let model: CiaModel = if is_new { CiaModel::Mos8521 } else { CiaModel::Mos6526 };
        let mut lazy = Bench::after(model, &[]);
let mut plain = Bench::after(model, &[]);
        for (pause, register, value) in accesses {
            let promised: Cycle = lazy.cia.next_event();
let now: Cycle = plain.cia.now + pause;
            while plain.cia.now < now {
                plain.cia.tick(&mut plain.signals);
                prop_assert!(plain.cia.now >= promised || plain.signals == lazy.signals, "an interrupt came early");
            }
            match value {
                Some(value) => [&mut lazy, &mut plain].into_iter().for_each(|bench| bench.write(register, value, now)),
                None => prop_assert_eq!(lazy.read(register, now), plain.read(register, now)),
            }
            prop_assert_eq!((&lazy.cia, &lazy.signals), (&plain.cia, &plain.signals));
        }
    }
}
