//! Whether a routine is in memory although its bank is not: banks often share a routine, and a test may copy just one.

use rasterline_isa::{Cpu, Instruction, Mnemonic, Mode};
use rasterline_object::Address;
use rustc_hash::FxHashSet;

use super::evidence::{Delivery, Memory};
use super::{Banks, Claim, Role, TenantId};

/// The bytes of a tenant that a routine can be seen to use, each with the value that it was assembled with.
#[derive(Default)]
struct Reach {
    opcodes: Vec<(Address, u8)>,
    operands: Vec<(Address, u8)>,
    data: Vec<(Address, u8)>,
}

/// Whether memory has all that the routine at `entry` runs and reads in `tenant`, but for what has been changed since.
pub(super) fn is_intact(banks: &Banks, tenant: TenantId, entry: Address, memory: &Memory<'_>) -> bool {
    let Reach { opcodes, operands, data } = follow(banks, tenant, entry);
    let code: Vec<Address> = opcodes.iter().chain(&operands).map(|&(address, _)| address).collect();
    let delivery = Delivery::of(&code, memory);
    let is_there = |&(address, byte): &(Address, u8)| memory.peek(address) == byte;
    !opcodes.is_empty()
        && opcodes.iter().all(is_there)
        && operands.iter().chain(&data).all(|byte| is_there(byte) || !delivery.brought(byte.0, memory))
}

fn follow(banks: &Banks, tenant: TenantId, entry: Address) -> Reach {
    let cpu: Cpu = if banks.tenant(tenant).is_cmos { Cpu::Wdc65c02 } else { Cpu::Nmos6510 };
    let mut reach = Reach::default();
    let mut seen = FxHashSet::<Address>::default();
    let mut pending: Vec<Address> = vec![entry];
    while let Some(address) = pending.pop() {
        let Some(claim) = banks.claim(tenant, address).filter(|_| seen.insert(address)) else { continue };
        let bytes: &[u8] = &claim.bytes[(u32::from(address) - claim.start) as usize..];
        let Some(instruction) = Instruction::decode(cpu, address, bytes) else { continue };
        let (mnemonic, mode, size) = (instruction.opcode.mnemonic, instruction.opcode.mode, instruction.opcode.size());
        reach.opcodes.push((address, bytes[0]));
        reach.operands.extend((1..size).map(|index| (address + Address::from(index), bytes[usize::from(index)])));
        pending.extend(instruction.branch_target());
        let operand: Address = instruction.operand;
        let mut read = |length: usize| {
            reach.data.extend(banks.claim(tenant, operand).into_iter().flat_map(|claim| table(claim, operand, length)));
        };
        match mode {
            Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative | Mode::ZeroPageRelative => {}
            Mode::Absolute if matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Jsr) => pending.push(operand),
            Mode::Absolute | Mode::ZeroPage => read(1),
            _ => read(0x100),
        }
        if !matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Bra | Mnemonic::Rts | Mnemonic::Rti | Mnemonic::Brk) {
            pending.push(instruction.next_address());
        }
    }
    reach
}

/// The bytes from `start` on, which end where code begins.
fn table(claim: &Claim, start: Address, length: usize) -> impl Iterator<Item = (Address, u8)> {
    let addresses = (u32::from(start)..claim.addresses().end).take(length).map(|address| address as Address);
    let data = addresses.take_while(move |&address| address == start || claim.role(address) == Role::Data);
    data.map(|address| (address, claim.byte(address)))
}
