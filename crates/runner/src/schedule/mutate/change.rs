//! The changes that are made to one instruction, and those that are left out because they plainly change nothing.

use rasterline_isa::{Instruction, Mnemonic, Mode, Opcode};
use rasterline_rig::{Code, Programs, vocabulary};

vocabulary! {
    /// One small change, spelt as a comment that accepts it does.
    pub(super) Change "change" { Dropped "dropped" Reversed "reversed" Higher "+1" Lower "-1" }
}

const NOP: u8 = 0xEA;

impl Change {
    /// Those that are worth trying on `code`. The operand of a placeholder is written before every use.
    pub(super) fn all_for(code: &Code, programs: &Programs, is_placeholder: bool) -> Vec<Change> {
        let Opcode { mnemonic, mode, .. } = code.instruction.opcode;
        if does_nothing(code, programs) {
            return Vec::new();
        }
        let is_jump: bool =
            matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Jsr) || code.instruction.branch_target().is_some();
        let has_operand: bool = mode.operand_size() > 0 && !is_jump && !is_placeholder;
        let changes: [(Change, bool); 4] = [
            (Change::Dropped, !is_repeated(code, programs)),
            (Change::Reversed, code.instruction.opcode.is_conditional_branch()),
            (Change::Higher, has_operand),
            (Change::Lower, has_operand && mode == Mode::Immediate),
        ];
        changes.into_iter().filter_map(|(change, applies)| applies.then_some(change)).collect()
    }

    /// The bytes in place of `code`. A dropped instruction becomes a `nop` with the same operand, so that it takes about
    /// as long, and code that reads or writes the operand still can.
    pub(super) fn bytes(self, code: &Code, is_modified: bool) -> Vec<u8> {
        let Instruction { opcode, operand, .. } = code.instruction;
        let [nop_immediate, nop_absolute]: [u8; 2] = if code.cpu.is_cmos() { [0x02, 0xDC] } else { [0x80, 0x0C] };
        let (first, operand): (u8, u16) = match (self, opcode.size()) {
            (Change::Dropped, 1) => (NOP, 0),
            (Change::Dropped, 3) if is_modified => (nop_absolute, operand),
            // An absolute `nop` reads its address, which would still acknowledge an interrupt.
            (Change::Dropped, _) => (nop_immediate, u16::from_le_bytes([operand as u8, NOP])),
            (Change::Reversed, size) => (opcode.byte ^ if size == 3 { 0x80 } else { 0x20 }, operand),
            (Change::Higher, _) => (opcode.byte, operand.wrapping_add(1)),
            (Change::Lower, _) => (opcode.byte, operand.wrapping_sub(1)),
        };
        std::iter::once(first).chain(operand.to_le_bytes()).take(opcode.size().into()).collect()
    }

    /// What completes "no test fails if `lda #100` …".
    pub(super) fn describe(self, code: &Code) -> String {
        let changed = Instruction::decode(code.cpu, code.instruction.address, &self.bytes(code, false));
        let Instruction { opcode, operand, .. } = changed.unwrap_or(code.instruction);
        match self {
            Change::Dropped if code.instruction.opcode.is_conditional_branch() => {
                "is dropped, so never taken".to_owned()
            }
            Change::Dropped => "is dropped".to_owned(),
            Change::Reversed => format!("is reversed to `{}`", opcode.mnemonic),
            Change::Higher if opcode.mode != Mode::Immediate => "uses the next address".to_owned(),
            Change::Higher => format!("has one more (#${operand:02x})"),
            Change::Lower => format!("has one less (#${operand:02x})"),
        }
    }
}

/// A `nop`, a jump to the next instruction, or one whose results are all replaced before anything can use them.
fn does_nothing(code: &Code, programs: &Programs) -> bool {
    let instruction @ Instruction { opcode, operand, .. } = code.instruction;
    let is_plain_jump: bool = (opcode.mnemonic, opcode.mode) == (Mnemonic::Jmp, Mode::Absolute);
    let target: Option<u16> = instruction.branch_target().or(is_plain_jump.then_some(operand));
    if opcode.mnemonic == Mnemonic::Nop || target == Some(instruction.next_address()) {
        return true;
    }
    let leaves_memory_alone: bool = matches!(opcode.mode, Mode::Implied | Mode::Accumulator | Mode::Immediate);
    let Some((_, mut live)) = effects(opcode).filter(|_| leaves_memory_alone) else { return false };
    for next in programs.code_after(code) {
        let Some((_, written)) = effects(next.opcode).filter(|(read, _)| read & live == 0) else { return false };
        live &= !written;
        if live == 0 {
            return true;
        }
    }
    false
}

/// Whether the next instruction goes to the same place, as a second `rts` does.
fn is_repeated(code: &Code, programs: &Programs) -> bool {
    let Instruction { opcode, operand, .. } = code.instruction;
    matches!(opcode.mnemonic, Mnemonic::Rts | Mnemonic::Rti | Mnemonic::Jmp)
        && programs.code_after(code).next().is_some_and(|next| (next.opcode, next.operand) == (opcode, operand))
}

/// A set of registers and flags.
type Registers = u8;
const A: Registers = 1;
const X: Registers = 2;
const Y: Registers = 4;
const C: Registers = 8;
const NZ: Registers = 16;
const V: Registers = 32;

/// What an instruction reads and what it replaces, if it is a common one that goes straight on.
fn effects(opcode: Opcode) -> Option<(Registers, Registers)> {
    use Mnemonic::*;
    let shifted: Registers = if opcode.mode == Mode::Accumulator { A } else { 0 };
    let (read, written): (Registers, Registers) = match opcode.mnemonic {
        Lda => (0, A | NZ),
        Ldx => (0, X | NZ),
        Ldy => (0, Y | NZ),
        Sta => (A, 0),
        Stx => (X, 0),
        Sty => (Y, 0),
        Tax => (A, X | NZ),
        Tay => (A, Y | NZ),
        Txa => (X, A | NZ),
        Tya => (Y, A | NZ),
        Inx | Dex => (X, X | NZ),
        Iny | Dey => (Y, Y | NZ),
        Inc | Dec => (shifted, shifted | NZ),
        And | Ora | Eor => (A, A | NZ),
        Adc | Sbc => (A | C, A | C | NZ | V),
        Asl | Lsr => (shifted, shifted | C | NZ),
        Rol | Ror => (shifted | C, shifted | C | NZ),
        Cmp => (A, C | NZ),
        Cpx => (X, C | NZ),
        Cpy => (Y, C | NZ),
        Clc | Sec => (0, C),
        Clv => (0, V),
        Nop => (0, 0),
        _ => return None,
    };
    let index: Registers = match opcode.mode {
        Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndirectX => X,
        Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY => Y,
        _ => 0,
    };
    Some((read | index, written))
}
