//! Tells code from data. A wrong guess costs legibility, never a byte.

use std::collections::HashMap;

use rasterline_isa::{Cpu, Instruction, Mnemonic, Mode, Standing};
use rasterline_object::{Address, Block, Image, RowKind};

use super::{Code, Options};
use crate::flat::start_address;

/// Where a C64's KERNAL and the CPU itself look for handlers.
const VECTORS: [Address; 6] = [0x0314, 0x0316, 0x0318, 0xFFFA, 0xFFFC, 0xFFFE];
/// A cartridge's two vectors, which `CBM80` follows.
const CARTRIDGE_VECTORS: [Address; 2] = [0x8000, 0x8002];
/// Bytes that nothing is seen to reach count as a routine if they make this many plain instructions and then end.
const SHORTEST_GUESS: usize = 4;
const LONGEST_GUESS: usize = 200;

pub(super) fn ends_flow(instruction: Instruction) -> bool {
    use Mnemonic::*;
    matches!(instruction.opcode.mnemonic, Jmp | Rts | Rti | Brk | Bra | Jam | Stp)
}

fn jump_target(instruction: Instruction) -> Option<Address> {
    let is_jump: bool = matches!(instruction.opcode.mnemonic, Mnemonic::Jmp | Mnemonic::Jsr);
    instruction
        .branch_target()
        .or((is_jump && instruction.opcode.mode == Mode::Absolute).then_some(instruction.operand))
}

struct Tracer<'a> {
    block: &'a Block,
    cpu: Cpu,
    code: Code,
    /// By offset in the block.
    is_taken: Vec<bool>,
}

pub(super) fn find_code(image: &Image, block: &Block, options: &Options) -> Code {
    let mut tracer = Tracer { block, cpu: options.cpu, code: Code::new(), is_taken: vec![false; block.bytes.len()] };
    let addresses = (u32::from(block.address)..block.end()).map(|address| address as Address);
    options.entries.iter().for_each(|&entry| tracer.follow(entry));
    if options.linear {
        for address in addresses {
            tracer.decode(address).inspect(|&instruction| tracer.take(instruction));
        }
    } else if image.rows.is_empty() {
        let is_cartridge: bool = tracer.bytes_from(0x8004).starts_with(&crate::crt::AUTOSTART);
        let vectors = VECTORS.iter().chain(CARTRIDGE_VECTORS.iter().filter(|_| is_cartridge));
        let handlers =
            vectors.filter_map(|&vector| Some(Address::from_le_bytes(*tracer.bytes_from(vector).first_chunk()?)));
        let starts: Vec<Address> = handlers.chain(start_address(image).filter(|_| !is_cartridge)).collect();
        starts.into_iter().for_each(|start| tracer.follow(start));
        for address in addresses {
            if tracer.looks_like_routine(address) {
                tracer.follow(address);
            }
        }
    } else {
        for row in image.rows.iter().filter(|row| matches!(row.kind, RowKind::Instruction { .. })) {
            tracer.decode(row.load_address).inspect(|&instruction| tracer.take(instruction));
        }
    }
    tracer.code
}

impl Tracer<'_> {
    fn bytes_from(&self, address: Address) -> &[u8] {
        address
            .checked_sub(self.block.address)
            .and_then(|offset| self.block.bytes.get(offset.into()..))
            .unwrap_or_default()
    }

    /// The instruction at `address`, if all its bytes are there and still free.
    fn decode(&self, address: Address) -> Option<Instruction> {
        let instruction = Instruction::decode(self.cpu, address, self.bytes_from(address))?;
        let taken: &[bool] =
            &self.is_taken[usize::from(address - self.block.address)..][..instruction.opcode.size().into()];
        (!taken.contains(&true)).then_some(instruction)
    }

    fn take(&mut self, instruction: Instruction) {
        self.is_taken[usize::from(instruction.address - self.block.address)..][..instruction.opcode.size().into()]
            .fill(true);
        self.code.insert(instruction.address, instruction);
    }

    /// Takes all that can be reached from `start`, and the interrupt handlers that it installs.
    fn follow(&mut self, start: Address) {
        let mut pending: Vec<Address> = vec![start];
        while let Some(mut address) = pending.pop() {
            let mut stores = Stores::default();
            while let Some(instruction) = self.decode(address).filter(|found| found.opcode.mnemonic != Mnemonic::Jam) {
                self.take(instruction);
                pending.extend(jump_target(instruction));
                stores.observe(instruction);
                if ends_flow(instruction) {
                    break;
                }
                address = instruction.next_address();
            }
            pending.extend(stores.handlers());
        }
    }

    fn looks_like_routine(&self, start: Address) -> bool {
        let mut address: Address = start;
        let mut mnemonics = Vec::<Mnemonic>::new();
        while let Some(instruction) = self.decode(address).filter(|_| mnemonics.len() < LONGEST_GUESS) {
            let is_plain: bool =
                instruction.opcode.standing == Standing::Documented && instruction.opcode.mnemonic != Mnemonic::Brk;
            // Text and tables decode as one instruction over and over.
            if !is_plain || mnemonics.ends_with(&[instruction.opcode.mnemonic; 8]) {
                return false;
            }
            mnemonics.push(instruction.opcode.mnemonic);
            if ends_flow(instruction) {
                let moves_data = |mnemonic: &Mnemonic| {
                    matches!(
                        mnemonic,
                        Mnemonic::Sta | Mnemonic::Stx | Mnemonic::Sty | Mnemonic::Lda | Mnemonic::Inc | Mnemonic::Dec
                    )
                };
                return mnemonics.len() >= SHORTEST_GUESS && mnemonics[..SHORTEST_GUESS].iter().any(moves_data);
            }
            address = instruction.next_address();
        }
        false
    }
}

/// The constants that a run of instructions loads and then stores.
#[derive(Default)]
struct Stores {
    /// A, X and Y.
    registers: [Option<u8>; 3],
    stored: HashMap<Address, u8>,
}

impl Stores {
    fn observe(&mut self, instruction: Instruction) {
        let position =
            |among: [Mnemonic; 3]| among.iter().position(|&mnemonic| mnemonic == instruction.opcode.mnemonic);
        if let Some(register) = position([Mnemonic::Lda, Mnemonic::Ldx, Mnemonic::Ldy]) {
            self.registers[register] =
                (instruction.opcode.mode == Mode::Immediate).then_some(instruction.operand as u8);
        } else if let Some(register) = position([Mnemonic::Sta, Mnemonic::Stx, Mnemonic::Sty]) {
            let value: Option<u8> = self.registers[register].filter(|_| instruction.opcode.mode == Mode::Absolute);
            self.stored.extend(value.map(|value| (instruction.operand, value)));
        }
    }

    fn handlers(&self) -> impl Iterator<Item = Address> {
        VECTORS.iter().filter_map(|&vector| {
            Some(Address::from_le_bytes([*self.stored.get(&vector)?, *self.stored.get(&(vector + 1))?]))
        })
    }
}
