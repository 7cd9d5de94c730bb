//! The promise behind the unset-register check: what the rig lets a test read never depends on luck.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::{Block, Image};

use super::*;
use crate::program::Program;
use crate::watcher::taint::TRACKED;

const CODE: Address = 0x1000;
/// The programs use four bytes of zero page: two that the test sets, and two that it does not.
const VARIABLES: Address = 0x10;

/// Straight code, with branches that skip one `inx`.
fn program(cpu: Cpu, choices: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    use Mnemonic::*;
    let usable: Vec<_> = (0..=255)
        .map(|byte| cpu.decode(byte))
        .filter(|opcode| {
            matches!(opcode.mode, Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::ZeroPage | Mode::Relative)
        })
        .filter(|opcode| {
            !matches!(
                opcode.mnemonic,
                Brk | Jam | Stp | Wai | Rts | Rti | Txs | Nop | Lxa | Ane | Pla | Plp | Plx | Ply
            )
        })
        .collect();
    let mut code = Vec::new();
    for (choice, operand) in choices {
        let opcode = choice.get(&usable);
        code.push(opcode.byte);
        match (opcode.mnemonic, opcode.mode) {
            (Pha | Phx | Phy | Php, _) => code.push(if operand & 1 == 0 { 0x68 } else { 0x28 }),
            (_, Mode::Immediate) => code.push(*operand),
            (_, Mode::ZeroPage) => code.push(VARIABLES as u8 + operand % 4),
            (_, Mode::Relative) => code.extend([1, 0xE8]),
            _ => {}
        }
    }
    [code, vec![0x60]].concat()
}

/// Every bit that the test may read, when what it never set happens to hold `luck`.
fn readable_bits(cpu: Cpu, code: &[u8], inputs: &[(Register, u16)], luck: [u8; 6]) -> Option<Vec<Option<bool>>> {
    let image = Image { blocks: vec![Block::new(CODE, code.to_vec())], ..Image::default() };
    let mut rig = Rig::bare(cpu, Arc::new(Programs::new(vec![Arc::new(Program { image, ..Program::default() })])));
    rig.place(VARIABLES, &[0x0F, 0x99]);
    rig.computer.load(VARIABLES + 2, &luck[4..]);
    rig.begin_call(CODE, inputs);
    let mut registers = rig.computer.registers();
    for (index, register) in
        TRACKED.into_iter().enumerate().filter(|(_, name)| inputs.iter().all(|(given, _)| given != name))
    {
        register.write(&mut registers, if index < 3 { luck[index].into() } else { u16::from(luck[3] >> index & 1) });
    }
    rig.computer.set_registers(registers);
    rig.proceed().ok()?;
    let masks = || (0..8).map(|bit| 1_u8 << bit);
    let rig = &rig;
    let in_registers = TRACKED.into_iter().flat_map(|register| {
        masks().map(move |mask| rig.register(register, mask).ok().map(|value| value as u8 & mask != 0))
    });
    let in_memory = (VARIABLES..VARIABLES + 4)
        .flat_map(|address| masks().map(move |mask| rig.read(address, mask).ok().map(|value| value & mask != 0)));
    Some(in_registers.chain(in_memory).collect())
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(6502), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_that_a_test_may_read_depends_on_what_it_never_set(
        is_cmos: bool,
        choices in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8),
        given: [Option<u8>; 8],
        first_luck: [u8; 6],
        second_luck: [u8; 6],
    ) {
        let cpu = if is_cmos { Cpu::Wdc65c02 } else { Cpu::Nmos6510 };
        let code = program(cpu, &choices);
        let names = TRACKED.into_iter().chain([Register::Decimal]);
        let inputs: Vec<_> = names.zip(given).filter_map(|(name, value)| Some((name, u16::from(value?) & name.maximum()))).collect();
        let (first, second) = (readable_bits(cpu, &code, &inputs, first_luck), readable_bits(cpu, &code, &inputs, second_luck));
        prop_assert!(first == second, "{code:02x?} with {inputs:?}");
    }
}
