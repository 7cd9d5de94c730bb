//! Tom Harte's per-opcode vectors: the state before and after one instruction, and every bus cycle between.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use miette::{IntoDiagnostic, Result, WrapErr};
use rasterline_isa::Cpu;
use rasterline_sim::{Access, Address, BareMachine, Cycle, Direction, Machine, Registers};
use rayon::prelude::*;
use serde::Deserialize;

use super::{Chooser, Verdict};

const GROUP: &str = "CPU vectors";

#[derive(Deserialize)]
struct Case {
    name: String,
    initial: State,
    #[serde(rename = "final")]
    expected: State,
    cycles: Vec<BusCycle>,
}

#[derive(Deserialize)]
struct State {
    pc: Address,
    s: u8,
    a: u8,
    x: u8,
    y: u8,
    p: u8,
    ram: Vec<(Address, u8)>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct BusCycle(Address, u8, Kind);

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Read,
    Write,
}

impl State {
    fn registers(&self) -> Registers {
        let mut registers =
            Registers { pc: self.pc, sp: self.s, a: self.a, x: self.x, y: self.y, ..Registers::default() };
        registers.set_status(self.p);
        registers
    }
}

pub(super) fn run(folder: &Path, is_chosen: &Chooser<'_>) -> Result<Vec<Verdict>> {
    let entries = fs::read_dir(folder).into_diagnostic().wrap_err_with(|| folder.display().to_string())?;
    let mut names: Vec<String> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| (name.ends_with(".json") || name.ends_with(".json.gz")) && is_chosen(GROUP, name));
    names.sort();
    names.par_iter().map(|name| run_file(folder.join(name), name).wrap_err_with(|| name.clone())).collect()
}

fn run_file(path: PathBuf, name: &str) -> Result<Verdict> {
    let mut json: Vec<u8> = fs::read(path).into_diagnostic()?;
    if name.ends_with(".gz") {
        GzDecoder::new(std::mem::take(&mut json).as_slice()).read_to_end(&mut json).into_diagnostic()?;
    }
    let cases: Vec<Case> = serde_json::from_slice(&json).into_diagnostic()?;
    let blank = BareMachine::new(Cpu::Nmos6510);
    let mut machine: BareMachine = blank.clone();
    let faults: Vec<String> = cases
        .iter()
        .filter_map(|case| fault(case, &mut machine, &blank).map(|fault| format!("case \"{}\": {fault}", case.name)))
        .collect();
    let group: String = GROUP.into();
    let name: String = name.into();
    let passed: usize = cases.len() - faults.len();
    Ok(Verdict { group, name, cases: cases.len(), passed, fault: faults.into_iter().next() })
}

/// Runs the case twice, since an unobserved run takes another path through the CPU.
fn fault(case: &Case, machine: &mut BareMachine, blank: &BareMachine) -> Option<String> {
    let mut accesses = Vec::<Access>::new();
    for is_observed in [true, false] {
        machine.restore(blank);
        machine.set_registers(case.initial.registers());
        case.initial.ram.iter().for_each(|&(address, value)| machine.poke(address, value));
        let _ = if is_observed { machine.step(&mut accesses) } else { machine.run(1) };
        if machine.registers() != case.expected.registers() {
            return Some(format!("{:x?}, not {:x?}", machine.registers(), case.expected.registers()));
        }
        if let Some((address, value)) =
            case.expected.ram.iter().find(|(address, value)| machine.peek(*address) != *value)
        {
            return Some(format!("${address:04x} holds ${:02x}, not ${value:02x}", machine.peek(*address)));
        }
        if machine.cycle() != case.cycles.len() as Cycle {
            return Some(format!("{} cycles, not {}", machine.cycle(), case.cycles.len()));
        }
    }
    let kind = |access: &Access| if access.direction == Direction::Read { Kind::Read } else { Kind::Write };
    let cycles: Vec<BusCycle> =
        accesses.iter().map(|access| BusCycle(access.address, access.value, kind(access))).collect();
    (cycles != case.cycles).then(|| format!("the bus cycles are {cycles:x?}, not {:x?}", case.cycles))
}
