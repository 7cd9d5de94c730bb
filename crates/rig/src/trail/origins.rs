//! Where each value came from: for every byte and register, the instruction that made it, and those that made its inputs.
//!
//! Only data is followed, not the branches that chose which instructions ran.

use rasterline_isa::{Mnemonic, Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Region, Registers};
use rustc_hash::FxHashMap;

use super::Footprint;
use crate::rig::STACK_PAGE;
use crate::watcher::flow::RegisterShadow;
use crate::watcher::record::{Step, StepKind};
use crate::watcher::shadow::Shadow;
use crate::watcher::taint::Writer;
use crate::words::Register::{self, A, Carry, X, Y};

/// How many instructions back a value is followed.
pub(crate) const DEPTH: u8 = 64;
/// At this many origins, those that no longer matter are dropped.
const ROOM: usize = 1 << 18;
/// How many then stay, besides those of the values that the machine still holds.
const ANCESTORS_KEPT: usize = ROOM / 2;

const FOLLOWED: [Register; 4] = [A, X, Y, Carry];
const CLC: u8 = 0x18;
const SEC: u8 = 0x38;

/// An origin's place among the others. Its inputs have lower ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct OriginId(u32);

/// Somewhere that a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    Register(Register),
    Ram(Address),
    Chip(Address),
    /// A register of the code that was interrupted with this stack pointer.
    Interrupted(u8, Register),
}

/// A byte that an instruction read or wrote.
pub(crate) type Transfer = (Address, u8, Region);

/// One run of an instruction that made a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub footprint: Footprint,
    pub opcode: Opcode,
    pub after: Registers,
    /// With what had last written that address.
    pub read: Option<(Transfer, Writer)>,
    pub written: Option<Transfer>,
    /// How often it has run on its own result, as a `dex` does in a loop.
    pub times: u32,
    /// What made the byte that it read, and then the registers.
    pub values: [Option<OriginId>; 3],
    /// What made its index, and the two halves of its pointer or of its changed operand.
    pub addresses: [Option<OriginId>; 3],
}

/// A step that has just run, with the shadows as they were before it.
pub(crate) struct Deed<'watcher> {
    pub opcode: Opcode,
    pub after: &'watcher Registers,
    pub read: Option<Transfer>,
    pub written: Option<Transfer>,
    pub pulled: u8,
    pub shadow: &'watcher Shadow,
    pub registers: &'watcher RegisterShadow,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Origins {
    origins: Vec<Origin>,
    /// Each with the instruction that filled it. If the shadow names another writer, the test has been there since.
    slots: FxHashMap<Slot, (OriginId, Address)>,
}

/// The followed registers that an instruction takes in, and those that it sets.
pub(crate) fn registers_of(Opcode { mnemonic, mode, .. }: Opcode) -> (&'static [Register], &'static [Register]) {
    use Mnemonic::*;
    let is_on_a: bool = mode == Mode::Accumulator;
    match mnemonic {
        Lda | Pla => (&[], &[A]),
        Ldx | Plx | Tsx => (&[], &[X]),
        Ldy | Ply => (&[], &[Y]),
        Lax | Las => (&[], &[A, X]),
        Lxa => (&[A], &[A, X]),
        Sta | Pha | Tsb | Trb => (&[A], &[]),
        Stx | Phx | Shx => (&[X], &[]),
        Sty | Phy | Shy => (&[Y], &[]),
        Sax | Sha | Tas => (&[A, X], &[]),
        Tax => (&[A], &[X]),
        Tay => (&[A], &[Y]),
        Txa => (&[X], &[A]),
        Tya => (&[Y], &[A]),
        Inx | Dex => (&[X], &[X]),
        Iny | Dey => (&[Y], &[Y]),
        And | Ora | Eor => (&[A], &[A]),
        Ane => (&[A, X], &[A]),
        Adc | Sbc | Rla | Rra | Isc | Arr => (&[A, Carry], &[A, Carry]),
        Slo | Sre | Anc | Alr => (&[A], &[A, Carry]),
        Sbx => (&[A, X], &[X, Carry]),
        Cmp | Dcp => (&[A], &[Carry]),
        Cpx => (&[X], &[Carry]),
        Cpy => (&[Y], &[Carry]),
        Inc | Dec if is_on_a => (&[A], &[A]),
        Asl | Lsr if is_on_a => (&[A], &[A, Carry]),
        Rol | Ror if is_on_a => (&[A, Carry], &[A, Carry]),
        Rol | Ror => (&[Carry], &[Carry]),
        Asl | Lsr | Clc | Sec | Plp => (&[], &[Carry]),
        Php => (&[Carry], &[]),
        _ => (&[], &[]),
    }
}

/// Whether a read of this address in I/O gives what was stored there, and not the chip's own news.
fn reads_back(address: Address) -> bool {
    matches!(address, 0xD000..=0xD010 | 0xD015..=0xD018 | 0xD01B..=0xD01D | 0xD020..=0xD02E | 0xD800..=0xDBFF)
}

impl Deed<'_> {
    /// The bytes that it read and wrote, on the stack too.
    fn transfers(&self, before: &Registers) -> (Option<Transfer>, Option<Transfer>) {
        use Mnemonic::*;
        let on_stack = |sp: u8, value: u8| Some((STACK_PAGE | Address::from(sp), value, Region::Ram));
        match self.opcode.mnemonic {
            Pla | Plx | Ply | Plp => (on_stack(self.after.sp, self.pulled), None),
            Pha | Phx | Phy | Php => (None, on_stack(before.sp, registers_of(self.opcode).0[0].read(before) as u8)),
            _ => (self.read, self.written),
        }
    }
}

impl Origins {
    pub(crate) fn get(&self, id: OriginId) -> &Origin {
        &self.origins[id.0 as usize]
    }

    fn held(&self, slot: Slot, writer: Writer) -> Option<OriginId> {
        let Writer::Instruction(writer) = writer else { return None };
        self.slots.get(&slot).filter(|&&(_, filler)| filler == writer).map(|&(id, _)| id)
    }

    pub(crate) fn of_register(&self, register: Register, shadow: &RegisterShadow) -> Option<OriginId> {
        self.held(Slot::Register(register), shadow.writer(register))
    }

    pub(crate) fn of_memory(&self, address: Address, region: Region, shadow: &Shadow) -> Option<OriginId> {
        match region {
            Region::Ram => self.held(Slot::Ram(address), shadow.get(address).writer),
            Region::Io => self.slots.get(&Slot::Chip(address)).map(|&(id, _)| id),
            _ => None,
        }
    }

    /// The test has stored to a chip, which has no shadow to tell of that.
    pub(crate) fn forget_chip(&mut self, address: Address) {
        self.slots.remove(&Slot::Chip(address));
    }

    pub(crate) fn follow(&mut self, footprint: Footprint, deed: &Deed<'_>) {
        match footprint.step.kind {
            StepKind::Interrupt(_) => self.put_aside(footprint.step.registers.sp, deed.registers),
            StepKind::Instruction if deed.opcode.mnemonic == Mnemonic::Rti => self.take_back(&footprint.step, deed),
            StepKind::Instruction => self.add(footprint, deed),
            StepKind::Stub => {}
        }
    }

    fn put_aside(&mut self, sp: u8, shadow: &RegisterShadow) {
        for register in FOLLOWED {
            let slot = Slot::Interrupted(sp, register);
            match self.of_register(register, shadow) {
                Some(id) => self.slots.insert(slot, (id, 0)),
                None => self.slots.remove(&slot),
            };
        }
    }

    /// A handler that has saved and restored a register is no part of its story.
    fn take_back(&mut self, rti: &Step, deed: &Deed<'_>) {
        for register in FOLLOWED {
            let writer: Address = match deed.registers.writer(register) {
                Writer::Instruction(writer) if register != Carry => writer,
                _ => rti.registers.pc,
            };
            if let Some((id, _)) = self.slots.remove(&Slot::Interrupted(deed.after.sp, register))
                && register.read(&self.get(id).after) == register.read(deed.after)
            {
                self.slots.insert(Slot::Register(register), (id, writer));
            }
        }
    }

    fn add(&mut self, footprint: Footprint, deed: &Deed<'_>) {
        let (Step { registers: before, .. }, opcode): (Step, Opcode) = (footprint.step, deed.opcode);
        let (inputs, outputs): (&[Register], &[Register]) = registers_of(opcode);
        let (read, written): (Option<Transfer>, Option<Transfer>) = deed.transfers(&before);
        if outputs.is_empty() && written.is_none() {
            return;
        }
        if self.origins.len() == ROOM {
            self.drop_the_distant();
        }
        let byte: Option<OriginId> = match read {
            Some((address, _, Region::Io)) if !reads_back(address) => None,
            Some((address, _, region)) => self.of_memory(address, region, deed.shadow),
            None if opcode.mode == Mode::Immediate => self.of_operand(&footprint.step, 1, deed),
            None => None,
        };
        let input = |index: usize| {
            let id: OriginId = self.of_register(*inputs.get(index)?, deed.registers)?;
            // The usual preparation for a sum says nothing.
            let pair: (u8, Mnemonic) = (self.get(id).opcode.byte, opcode.mnemonic);
            (!matches!(pair, (CLC, Mnemonic::Adc) | (SEC, Mnemonic::Sbc))).then_some(id)
        };
        let mut origin = Origin {
            footprint,
            opcode,
            after: *deed.after,
            read: read.map(|transfer| (transfer, deed.shadow.get(transfer.0).writer)),
            written,
            times: 1,
            values: [byte, input(0), input(1)],
            addresses: self.makers_of_address(&footprint.step, deed),
        };
        // Only the last lap of a count is kept, so that its start stays within reach.
        for (index, value) in origin.values.iter_mut().enumerate() {
            if let Some(last) = value.map(|id| self.get(id)).filter(|last| last.footprint.place() == footprint.place())
            {
                (*value, origin.times) = (last.values[index], last.times.saturating_add(1));
            }
        }
        let id = OriginId(self.origins.len() as u32);
        self.origins.push(origin);
        let slot_of = |(address, _, region): Transfer| match region {
            Region::Io => Slot::Chip(address),
            _ => Slot::Ram(address),
        };
        for slot in outputs.iter().copied().map(Slot::Register).chain(written.map(slot_of)) {
            self.slots.insert(slot, (id, before.pc));
        }
    }

    /// What changed a byte of the instruction's operand.
    fn of_operand(&self, step: &Step, offset: u8, deed: &Deed<'_>) -> Option<OriginId> {
        let address: Address = step.registers.pc.wrapping_add(offset.into());
        let is_in_use =
            |id: &OriginId| self.get(*id).written.is_some_and(|(_, value, _)| value == step.bytes[usize::from(offset)]);
        self.of_memory(address, Region::Ram, deed.shadow).filter(|_| offset < deed.opcode.size()).filter(is_in_use)
    }

    fn makers_of_address(&self, step: &Step, deed: &Deed<'_>) -> [Option<OriginId>; 3] {
        let mode: Mode = deed.opcode.mode;
        let index: Option<OriginId> = match mode {
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndirectX => self.of_register(X, deed.registers),
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY => self.of_register(Y, deed.registers),
            _ => None,
        };
        let pointer = |at: u8| [at, at.wrapping_add(1)].map(|at| self.of_memory(at.into(), Region::Ram, deed.shadow));
        let [low, high]: [Option<OriginId>; 2] = match mode {
            Mode::Immediate => [None; 2],
            Mode::IndirectX => pointer(step.bytes[1].wrapping_add(step.registers.x)),
            Mode::IndirectY | Mode::ZeroPageIndirect => pointer(step.bytes[1]),
            _ => [1, 2].map(|offset| self.of_operand(step, offset, deed)),
        };
        [index, low, high]
    }

    /// Keeps the origins of what the machine holds, and the newest of those within [`DEPTH`] of them.
    fn drop_the_distant(&mut self) {
        let mut depths: Vec<Option<u8>> = vec![None; self.origins.len()];
        self.slots.values().for_each(|&(id, _)| depths[id.0 as usize] = Some(0));
        let mut ancestors: usize = 0;
        for (index, origin) in self.origins.iter().enumerate().rev() {
            ancestors += usize::from(depths[index] > Some(0));
            depths[index] = depths[index].filter(|&depth| depth == 0 || ancestors <= ANCESTORS_KEPT);
            let Some(depth) = depths[index].filter(|&depth| depth < DEPTH) else { continue };
            for input in origin.values.iter().chain(&origin.addresses).flatten() {
                let known: &mut Option<u8> = &mut depths[input.0 as usize];
                *known = Some(known.unwrap_or(DEPTH).min(depth + 1));
            }
        }
        let mut fresh_ids = (0..).map(OriginId);
        let ids: Vec<Option<OriginId>> = depths.iter().map(|depth| depth.and_then(|_| fresh_ids.next())).collect();
        let mut stays = ids.iter().map(Option::is_some);
        self.origins.retain(|_| stays.next() == Some(true));
        for input in self.origins.iter_mut().flat_map(|origin| origin.values.iter_mut().chain(&mut origin.addresses)) {
            *input = input.and_then(|id| ids[id.0 as usize]);
        }
        self.slots.values_mut().for_each(|(id, _)| *id = ids[id.0 as usize].unwrap_or(*id));
    }
}
