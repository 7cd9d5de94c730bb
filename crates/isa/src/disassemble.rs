//! Bytes back to instructions.

use std::fmt;

use crate::{Address, Cpu, Mode, Opcode};

/// An opcode with its operand bytes, at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub address: Address,
    pub opcode: Opcode,
    /// The bytes after the opcode, little-endian.
    pub operand: u16,
}

impl Instruction {
    /// The instruction at the start of `bytes`, or `None` when they end too soon.
    pub fn decode(cpu: Cpu, address: Address, bytes: &[u8]) -> Option<Instruction> {
        let opcode: Opcode = cpu.decode(*bytes.first()?);
        let operand_bytes: &[u8] = bytes.get(1..usize::from(opcode.size()))?;
        let operand: u16 = operand_bytes.iter().rev().fold(0, |value, &byte| value << 8 | u16::from(byte));
        Some(Instruction { address, opcode, operand })
    }

    /// The address after this instruction.
    pub fn next_address(self) -> Address {
        self.address.wrapping_add(self.opcode.size().into())
    }

    /// Where a branch goes when it is taken.
    pub fn branch_target(self) -> Option<Address> {
        let displacement: i8 = match self.opcode.mode {
            Mode::Relative => self.operand as i8,
            Mode::ZeroPageRelative => (self.operand >> 8) as i8,
            _ => return None,
        };
        Some(self.next_address().wrapping_add_signed(displacement.into()))
    }

    /// The operand as source text, with each address for which `name_of` has a name replaced by it.
    pub fn operand_text(self, name_of: impl Fn(Address) -> Option<String>) -> String {
        let mut text = String::new();
        self.write_operand(&mut text, name_of);
        text
    }

    fn write_operand(self, text: &mut String, name_of: impl Fn(Address) -> Option<String>) {
        let short: Option<Address> = Some(self.operand & 0xFF);
        let long: Option<Address> = self.branch_target().or(Some(self.operand));
        let (before, short, long, after): (&str, Option<Address>, Option<Address>, &str) = match self.opcode.mode {
            Mode::Implied | Mode::Accumulator => return,
            Mode::Immediate => {
                text.push('#');
                return write_number(text, self.operand, 2);
            }
            Mode::ZeroPage => ("", short, None, ""),
            Mode::ZeroPageX => ("", short, None, ",x"),
            Mode::ZeroPageY => ("", short, None, ",y"),
            Mode::Absolute | Mode::Relative => ("", None, long, ""),
            Mode::AbsoluteX => ("", None, long, ",x"),
            Mode::AbsoluteY => ("", None, long, ",y"),
            Mode::Indirect => ("(", None, long, ")"),
            Mode::IndirectX => ("(", short, None, ",x)"),
            Mode::IndirectY => ("(", short, None, "),y"),
            Mode::ZeroPageIndirect => ("(", short, None, ")"),
            Mode::AbsoluteIndirectX => ("(", None, long, ",x)"),
            Mode::ZeroPageRelative => ("", short, long, ""),
        };
        let write_address = |text: &mut String, address: Option<Address>, digits: u32| match address.and_then(&name_of)
        {
            Some(name) => text.push_str(&name),
            None => address.into_iter().for_each(|address| write_number(text, address, digits)),
        };
        text.push_str(before);
        write_address(text, short, 2);
        text.extend(short.and(long).map(|_| ','));
        write_address(text, long, 4);
        text.push_str(after);
    }

    /// The whole instruction as classic source text. An absolute operand below `$100` gets `.abs`, so that the text
    /// assembles to the same bytes.
    pub fn text(self, name_of: impl Fn(Address) -> Option<String>) -> String {
        let is_absolute: bool = matches!(self.opcode.mode, Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY);
        self.text_with(if is_absolute && self.operand < 0x100 { ".abs" } else { "" }, name_of)
    }

    /// The whole instruction as a monitor shows it, which is how other assemblers' listings have it.
    pub fn plain_text(self) -> String {
        self.text_with("", |_| None)
    }

    fn text_with(self, suffix: &str, name_of: impl Fn(Address) -> Option<String>) -> String {
        let mut text = String::with_capacity(16);
        text.push_str(self.opcode.mnemonic.name());
        text.push_str(suffix);
        if self.opcode.size() > 1 {
            text.push(' ');
            self.write_operand(&mut text, name_of);
        }
        text
    }
}

/// A listing has this on every line, and `format!` is several times slower.
#[inline]
fn write_number(text: &mut String, number: u16, digits: u32) {
    text.push('$');
    for place in (0..digits).rev() {
        text.push(char::from(b"0123456789abcdef"[usize::from(number >> (4 * place) & 15)] & 0x7F));
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text(|_| None))
    }
}
