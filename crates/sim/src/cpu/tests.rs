//! What the public per-opcode vectors leave out: interrupts, stalls, the 65C02, and what an observer is told.

use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rasterline_isa::{Mnemonic, Mode};

use super::*;
use crate::{Access, BareMachine, Direction, InterruptSource, Machine, Ram, Region, View};

const START: Address = 0x0200;
const IRQ_HANDLER: Address = 0x3000;
const NMI_HANDLER: Address = 0x4000;
const NOP: u8 = 0xEA;

/// RAM full of `nop`, in which reads wait out one stretch of cycles.
struct Bench {
    ram: Ram,
    signals: Signals,
    stall: Range<Cycle>,
}

impl View for Bench {
    fn peek(&self, address: Address, _now: Cycle) -> u8 {
        self.ram.read(address)
    }

    fn region(&self, _address: Address, _direction: Direction) -> Region {
        Region::Ram
    }
}

impl Bus for Bench {
    fn next_event(&self) -> Cycle {
        self.stall.start
    }

    fn wait(&mut self, now: Cycle, _address: Address, direction: Direction) -> Cycle {
        if direction == Direction::Read { now.max(self.stall.end) } else { now }
    }

    fn read(&mut self, address: Address, _now: Cycle) -> u8 {
        self.ram.read(address)
    }

    fn write(&mut self, address: Address, value: u8, _now: Cycle) {
        self.ram.write(address, value);
    }

    fn signals(&mut self) -> &mut Signals {
        &mut self.signals
    }
}

fn bench(code: &[u8], masked: bool, stall: Range<Cycle>) -> (Processor, Bench) {
    let mut bench = Bench { ram: Ram::default(), signals: Signals::default(), stall };
    bench.ram.load(0, &[NOP; 0x10000]);
    bench.ram.load(START, code);
    bench.ram.load(0xFFFA, &[NMI_HANDLER, START, IRQ_HANDLER].map(Address::to_le_bytes).concat());
    let mut processor = Processor::new(Cpu::Nmos6510);
    processor.set_registers(Registers { pc: START, interrupt: masked, ..Registers::default() });
    (processor, bench)
}

/// How many bytes into `code` an IRQ from cycle `low_from` on breaks in.
fn interrupted_at(code: &[u8], masked: bool, low_from: Cycle, stall: Range<Cycle>) -> Option<Address> {
    let (mut processor, mut bench): (Processor, Bench) = bench(code, masked, stall);
    bench.signals.pull_low(InterruptSource::Vic, low_from);
    processor.run(&mut bench, 100);
    (processor.registers.pc >= IRQ_HANDLER).then(|| processor.last_jump() - START)
}

#[test]
fn an_irq_must_come_before_the_last_cycle() {
    let load_absolute: &[u8] = &[0xAD, 0x00, 0x10];
    assert_eq!([2, 3].map(|cycle| interrupted_at(load_absolute, false, cycle, 0..0)), [Some(3), Some(4)]);
    assert_eq!(interrupted_at(load_absolute, true, 0, 0..0), None);
    assert_eq!(interrupted_at(load_absolute, false, 20, 3..40), Some(3), "a stalled last cycle polls again");
}

#[test]
fn a_taken_branch_within_its_page_polls_early() {
    assert_eq!([0, 1].map(|cycle| interrupted_at(&[0xD0, 0x00], false, cycle, 0..0)), [Some(2), Some(3)]);
}

#[test]
fn the_mask_changes_one_instruction_late() {
    let sei: u8 = 0x78;
    let cli: u8 = 0x58;
    let plp: u8 = 0x28;
    assert_eq!([0, 1].map(|cycle| interrupted_at(&[sei], false, cycle, 0..0)), [Some(1), None]);
    assert_eq!(interrupted_at(&[cli], true, 0, 0..0), Some(2));
    assert_eq!(interrupted_at(&[cli, sei], true, 0, 0..0), Some(2));
    // It pulls a `nop`, whose I bit is clear.
    assert_eq!(interrupted_at(&[plp], true, 0, 0..0), Some(2));
    assert_eq!(interrupted_at(&[cli], true, 0, 1..40), Some(1), "a stall lets the change through");
    assert_eq!(interrupted_at(&[sei], false, 20, 1..40), None);
}

#[test]
fn an_nmi_takes_over_a_brk_until_its_fourth_cycle() {
    let handler_and_status = |edge: Cycle| {
        let (mut processor, mut bench): (Processor, Bench) = bench(&[0x00], true, 0..0);
        bench.signals.pull_low(InterruptSource::Cia2, edge);
        processor.run(&mut bench, 9);
        (processor.registers.pc - 1, bench.ram.read(0x01FD))
    };
    assert_eq!([3, 4].map(handler_and_status), [(NMI_HANDLER, 0x34), (IRQ_HANDLER, 0x34)]);
}

#[test]
fn an_nmi_line_that_stays_low_interrupts_once() {
    let (mut processor, mut bench): (Processor, Bench) = bench(&[], true, 0..0);
    bench.signals.pull_low(InterruptSource::Cia2, 0);
    processor.run(&mut bench, 50);
    bench.signals.pull_low(InterruptSource::RestoreKey, 50);
    processor.run(&mut bench, 100);
    assert_eq!(processor.registers.sp, 0xFC);
}

#[test]
fn a_stall_before_the_write_lifts_the_mask_from_shx() {
    let stored = |stall: Range<Cycle>| {
        // ldx #$ff, then shx $1000,y
        let (mut processor, mut bench): (Processor, Bench) = bench(&[0xA2, 0xFF, 0x9E, 0x00, 0x10], true, stall);
        processor.run(&mut bench, 100);
        bench.ram.read(0x1000)
    };
    assert_eq!([0..0, 4..40, 5..40].map(stored), [0x11, 0x11, 0xFF]);
}

fn bare(cpu: Cpu, code: &[u8], registers: Registers) -> BareMachine {
    let mut machine = BareMachine::new(cpu);
    machine.load(START, code);
    machine.set_registers(Registers { pc: START, ..registers });
    machine
}

#[test]
fn every_opcode_of_every_cpu_takes_the_cycles_in_its_table() {
    for (cpu, byte, index) in
        Cpu::ALL.into_iter().flat_map(|cpu| (0..=255).flat_map(move |byte| [0, 255].map(|index| (cpu, byte, index))))
    {
        let opcode: Opcode = cpu.decode(byte);
        let mut machine: BareMachine =
            bare(cpu, &[byte, 0x10, 0x20], Registers { x: index, y: index, ..Registers::default() });
        machine.load(0x10, &[0x10, 0x20]);
        let stop: Stop = machine.run(1);
        if matches!(opcode.mnemonic, Mnemonic::Jam | Mnemonic::Stp | Mnemonic::Wai) {
            assert_eq!([stop, machine.run(100)], [Stop::Jam { address: START, opcode: byte }; 2]);
            continue;
        }
        let extra: bool = match opcode.mode {
            Mode::Relative | Mode::ZeroPageRelative => {
                opcode.is_conditional_branch() && machine.registers().pc != START + Address::from(opcode.size())
            }
            _ => opcode.page_penalty && index == 255,
        };
        assert_eq!(
            machine.cycle(),
            Cycle::from(opcode.cycles) + Cycle::from(extra),
            "{cpu} {opcode:?} with index {index}"
        );
    }
}

#[test]
fn decimal_arithmetic_is_right_for_every_pair_of_valid_numbers() {
    let packed = |number: i32| (number / 10 * 16 + number % 10) as u8;
    for (left, right, carry) in (0..20_000).map(|case: i32| (case % 100, case / 100 % 100, case / 10_000)) {
        for is_cmos in [false, true] {
            let before = Registers { a: packed(left), carry: carry == 1, decimal: true, ..Registers::default() };
            let mut sum: Registers = before;
            let mut difference: Registers = before;
            sum.add(packed(right), is_cmos);
            difference.subtract(packed(right), is_cmos);
            let total: i32 = left + right + carry;
            let rest: i32 = left - right - 1 + carry;
            assert_eq!((sum.a, sum.carry), (packed(total % 100), total > 99));
            assert_eq!((difference.a, difference.carry), (packed(rest.rem_euclid(100)), rest >= 0));
            assert!(!is_cmos || sum.zero == (sum.a == 0), "only the 65C02's Z follows the decimal result");
        }
    }
}

#[test]
fn only_the_nmos_chip_wraps_an_indirect_jump_within_its_page() {
    let target = |cpu: Cpu| {
        let mut machine: BareMachine = bare(cpu, &[0x6C, 0xFF, 0x10], Registers::default());
        machine.poke(0x1000, 0x55);
        machine.load(0x10FF, &[0x34, 0x12]);
        machine.run(1);
        machine.registers().pc
    };
    assert_eq!([Cpu::Nmos6510, Cpu::Cmos65c02].map(target), [0x5534, 0x1234]);
}

#[test]
fn an_observer_is_told_the_role_of_each_cycle() {
    use Role::*;
    // dcp ($10),y
    let mut machine: BareMachine = bare(Cpu::Nmos6510, &[0xD3, 0x10], Registers { y: 0x20, ..Registers::default() });
    machine.load(0x10, &[0xF0, 0x40]);
    let mut accesses = Vec::<Access>::new();
    machine.step(&mut accesses);
    assert_eq!(
        accesses.iter().map(|access| (access.address, access.role)).collect::<Vec<_>>(),
        [
            (0x200, Opcode),
            (0x201, Operand),
            (0x10, Pointer),
            (0x11, Pointer),
            (0x4010, Dummy),
            (0x4110, Data),
            (0x4110, Dummy),
            (0x4110, Data)
        ]
    );
}

/// Stops at every second announcement, and so once before each instruction.
struct Hesitant(bool);

impl Observer for Hesitant {
    fn instruction(&mut self, _registers: Registers, _now: Cycle, _view: &impl View) -> ControlFlow<()> {
        self.0 = !self.0;
        if self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6502), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn stopping_changes_nothing(code: [u8; 32], masked: bool, irq in 0..60_u64, nmi in 0..200_u64, stall in 0..60_u64) {
        let end = |run: &mut dyn FnMut(&mut Processor, &mut Bench)| {
            let (mut processor, mut bench): (Processor, Bench) = bench(&code, masked, stall..stall + 9);
            bench.signals.pull_low(InterruptSource::Vic, irq);
            bench.signals.pull_low(InterruptSource::Cia2, nmi);
            while processor.cycle < 120 {
                run(&mut processor, &mut bench);
            }
            (processor.registers, processor.cycle, bench.ram.bytes().to_vec())
        };
        let whole: (Registers, Cycle, Vec<u8>) = end(&mut |processor, bench| _ = processor.run(bench, 120));
        let mut observer = Hesitant(false);
        prop_assert!(whole == end(&mut |processor, bench| _ = processor.run(bench, processor.cycle + 1)));
        prop_assert!(whole == end(&mut |processor, bench| _ = processor.run_observed(bench, 120, &mut observer)));
    }
}

#[test]
fn restoring_undoes_a_run() {
    // inc $1234, pha, inc $0200
    let original: BareMachine =
        bare(Cpu::Nmos6510, &[0xEE, 0x34, 0x12, 0x48, 0xEE, 0x00, 0x02], Registers { a: 7, ..Registers::default() });
    let mut machine: BareMachine = original.clone();
    machine.run(15);
    assert_eq!([0x1234, 0x01FF, START].map(|address| machine.peek(address)), [1, 7, 0xEF]);
    machine.restore(&original);
    assert!(machine.ram().bytes() == original.ram().bytes() && machine.processor() == original.processor());
}

/// A development build never takes the unrolled path by itself.
#[test]
fn the_unrolled_cpu_agrees_with_the_table_driven_one() {
    for (byte, status) in (0..=255).flat_map(|byte| [(byte, 0x00), (byte, 0xFF)]) {
        let [unrolled, table_driven] = [Processor::run_with::<true>, Processor::run_with::<false>].map(|run| {
            let (mut processor, mut bench): (Processor, Bench) = bench(&[byte, 0xC7, 0x35], true, 0..0);
            processor.registers = Registers { a: 0x9B, x: 0x53, y: 0x2E, ..processor.registers };
            processor.registers.set_status(status);
            run(&mut processor, &mut bench, 1, &mut ());
            (processor, bench.ram)
        });
        assert_eq!(unrolled.0, table_driven.0, "opcode ${byte:02x}");
        assert!(unrolled.1.bytes() == table_driven.1.bytes(), "opcode ${byte:02x}");
    }
}
