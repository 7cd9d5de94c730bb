//! Klaus Dormann's functional tests, which end in a jump to itself: at one address for a pass, at any other for a
//! failure. The listing beside each binary says which.

use std::fs;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr};
use rasterline_isa::Cpu;
use rasterline_sim::{Address, BareMachine, Cycle, Machine, Registers, Stop};

use super::{Chooser, Verdict};

const GROUP: &str = "Klaus Dormann";
const TESTS: [(&str, Cpu); 2] =
    [("6502_functional_test", Cpu::Nmos6510), ("65C02_extended_opcodes_test", Cpu::Wdc65c02)];
const START: Address = 0x0400;
const SLICE: Cycle = 100_000;
const LIMIT: Cycle = 1_000_000_000;

fn binary(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join("bin_files"), folder.into()]
        .into_iter()
        .map(|place| place.join(name).with_extension("bin"))
        .find(|path| path.exists())
}

pub(super) fn is_in(folder: &Path) -> bool {
    TESTS.iter().any(|(name, _)| binary(folder, name).is_some())
}

pub(super) fn run(folder: &Path, is_chosen: &Chooser<'_>) -> Result<Vec<Verdict>> {
    let chosen = TESTS.into_iter().filter(|(name, _)| is_chosen(GROUP, name));
    let present = chosen.filter_map(|(name, cpu)| Some((name, cpu, binary(folder, name)?)));
    present.map(|(name, cpu, path)| Ok(Verdict::single(GROUP, name, fault(&path, cpu)?))).collect()
}

fn fault(path: &Path, cpu: Cpu) -> Result<Option<String>> {
    let read = |path: &Path| fs::read(path).into_diagnostic().wrap_err_with(|| path.display().to_string());
    let listing: Vec<u8> = read(&path.with_extension("lst"))?;
    let success: Address = String::from_utf8_lossy(&listing)
        .lines()
        .filter(|line| line.contains("test passed, no errors"))
        .find_map(|line| Address::from_str_radix(line.split(' ').next()?, 16).ok())
        .ok_or_else(|| miette::miette!("the listing of {} does not show where it passes", path.display()))?;

    let mut machine = BareMachine::new(cpu);
    machine.load(0, &read(path)?);
    machine.set_registers(Registers { pc: START, ..Registers::default() });
    while machine.cycle() < LIMIT && machine.run(machine.cycle() + SLICE) == Stop::Limit {
        let before: Address = machine.registers().pc;
        machine.run(machine.cycle() + 1);
        if machine.registers().pc == before {
            break;
        }
    }
    let end: Address = machine.registers().pc;
    Ok((end != success).then(|| format!("ends at ${end:04x}, not ${success:04x}")))
}
