//! Runs Klaus Dormann's functional test on one of two CPUs, for `cargo xtask bench` to time.
//!
//! usage: bare_cpu rasterline|mos6502 6502_functional_test.bin

use std::process::ExitCode;

use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use rasterline_isa::Cpu;
use rasterline_sim::{Address, BareMachine, Cycle, Machine, Registers};

const START: Address = 0x0400;
/// The test ends in a jump to itself. Looking for that only this often keeps the looking out of the figure.
const STEPS_BETWEEN_LOOKS: u32 = 10_000;

fn ours(image: &[u8]) -> Address {
    let mut machine = BareMachine::new(Cpu::Nmos6510);
    machine.load(0, image);
    machine.set_registers(Registers { pc: START, ..Registers::default() });
    loop {
        machine.run(machine.cycle() + 3 * Cycle::from(STEPS_BETWEEN_LOOKS));
        let before: Address = machine.registers().pc;
        machine.run(machine.cycle() + 1);
        if machine.registers().pc == before {
            return before;
        }
    }
}

fn peer(image: &[u8]) -> Address {
    let mut cpu = CPU::<Memory, Nmos6502>::new(Memory::new(), Nmos6502);
    cpu.memory.set_bytes(0, image);
    cpu.registers.program_counter = START;
    loop {
        let mut before: Address = START;
        for _ in 0..STEPS_BETWEEN_LOOKS {
            before = cpu.registers.program_counter;
            if let Some(instruction) = cpu.fetch_next_and_decode() {
                cpu.execute_instruction(instruction);
            }
        }
        if cpu.registers.program_counter == before {
            return before;
        }
    }
}

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [cpu, file] = arguments.as_slice() else { return Ok(ExitCode::from(2)) };
    let run: fn(&[u8]) -> Address = if cpu == "mos6502" { peer } else { ours };
    std::fs::write(format!("{cpu}.end"), run(&std::fs::read(file)?).to_le_bytes())?;
    Ok(ExitCode::SUCCESS)
}
