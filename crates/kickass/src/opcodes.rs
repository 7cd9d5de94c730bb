//! KickAssembler's names for instructions, and how it chooses a mode.

use rasterline_asm::Fallible;
use rasterline_isa::{Cpu, Mnemonic, Mode};

use crate::error;

/// How an operand is written, which leaves its width open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    None,
    Immediate,
    Direct,
    IndexedX,
    IndexedY,
    Indirect,
    IndirectX,
    IndirectY,
    /// Only a script can make these two.
    ZeroPage,
    ZeroPageIndirectX,
}

/// Each shape with the number that scripts know it by, that number's name, and how an argument of it is printed.
pub(crate) const SHAPES: [(Shape, i8, &str, &str); 10] = [
    (Shape::None, 0, "AT_NONE", "NONE"),
    (Shape::Immediate, 1, "AT_IMMEDIATE", "IMMEDIATE"),
    (Shape::Direct, -1, "AT_ABSOLUTE", "*ABSOLUTE"),
    (Shape::IndexedX, -2, "AT_ABSOLUTEX", "*ABSOLUTEX"),
    (Shape::IndexedY, -3, "AT_ABSOLUTEY", "*ABSOLUTEY"),
    (Shape::Indirect, -4, "AT_INDIRECT", "*INDIRECT"),
    (Shape::IndirectX, -5, "", "*INDIRECTX"),
    (Shape::IndirectY, 6, "AT_IZEROPAGEY", "IZEROPAGEY"),
    (Shape::ZeroPage, 2, "AT_ZEROPAGE", "ZEROPAGE"),
    (Shape::ZeroPageIndirectX, 5, "AT_IZEROPAGEX", "IZEROPAGEX"),
];

/// What follows a mnemonic after a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    None,
    Short,
    Long,
    Exactly(Mode),
}

impl Suffix {
    pub(crate) fn named(name: &str) -> Option<Suffix> {
        Some(Suffix::Exactly(match name {
            "z" | "zp" => return Some(Suffix::Short),
            "a" | "abs" => return Some(Suffix::Long),
            "im" | "imm" => Mode::Immediate,
            "zx" | "zpx" => Mode::ZeroPageX,
            "zy" | "zpy" => Mode::ZeroPageY,
            "izx" | "izpx" => Mode::IndirectX,
            "izy" | "izpy" => Mode::IndirectY,
            "ax" | "absx" => Mode::AbsoluteX,
            "ay" | "absy" => Mode::AbsoluteY,
            "i" | "ind" => Mode::Indirect,
            "r" | "rel" => Mode::Relative,
            _ => return None,
        }))
    }
}

/// A mnemonic on a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operation {
    pub(crate) cpu: Cpu,
    pub(crate) mnemonic: Mnemonic,
    /// It is `anc2` or `sbc2`: the other opcode that does the same.
    is_twin: bool,
}

impl Operation {
    pub(crate) fn named(name: &[u8], cpu: Cpu) -> Option<Operation> {
        let mnemonic: Mnemonic = match name {
            b"anc2" => Mnemonic::Anc,
            b"sbc2" => Mnemonic::Sbc,
            b"lds" => Mnemonic::Las,
            b"lxa" => Mnemonic::Lax,
            b"ahx" | b"asr" | b"axs" | b"dcm" | b"ins" | b"isb" | b"lae" | b"shs" | b"xaa" => {
                Mnemonic::from_other_spelling(name)?
            }
            _ => {
                Mnemonic::from_name(name).filter(|found| found.name().as_bytes() == name && *found != Mnemonic::Jam)?
            }
        };
        let is_twin: bool = matches!(name, b"anc2" | b"sbc2");
        (cpu.has(mnemonic) && (!is_twin || cpu == Cpu::Nmos6510)).then_some(Operation { cpu, mnemonic, is_twin })
    }

    pub(crate) fn opcode(self, mode: Mode) -> Option<u8> {
        let encode = |mnemonic: Mnemonic, mode: Mode| self.cpu.encode(mnemonic, mode);
        match (self.mnemonic, mode) {
            (Mnemonic::Anc, Mode::Immediate) if self.is_twin => Some(0x2B),
            (Mnemonic::Sbc, Mode::Immediate) if self.is_twin => Some(0xEB),
            _ if self.is_twin => None,
            (Mnemonic::Lax, Mode::Immediate) => encode(Mnemonic::Lxa, mode),
            (mnemonic, Mode::Implied) => encode(mnemonic, mode).or(encode(mnemonic, Mode::Accumulator)),
            (mnemonic, _) => encode(mnemonic, mode),
        }
    }

    /// The mode and the opcode for an operand. `is_small` says that it is known to lie in zero page.
    pub(crate) fn choose(self, shape: Shape, suffix: Suffix, is_small: bool) -> Fallible<(Mode, u8)> {
        let (short, long): (Mode, Mode) = match shape {
            Shape::None => (Mode::Implied, Mode::Implied),
            Shape::Immediate => (Mode::Immediate, Mode::Immediate),
            Shape::Direct if suffix == Suffix::None && self.opcode(Mode::Relative).is_some() => {
                (Mode::Relative, Mode::Relative)
            }
            Shape::Direct => (Mode::ZeroPage, Mode::Absolute),
            Shape::IndexedX => (Mode::ZeroPageX, Mode::AbsoluteX),
            Shape::IndexedY => (Mode::ZeroPageY, Mode::AbsoluteY),
            Shape::Indirect => (Mode::ZeroPageIndirect, Mode::Indirect),
            Shape::IndirectX => (Mode::IndirectX, Mode::AbsoluteIndirectX),
            Shape::ZeroPageIndirectX => (Mode::IndirectX, Mode::IndirectX),
            Shape::ZeroPage => (Mode::ZeroPage, Mode::ZeroPage),
            Shape::IndirectY => (Mode::IndirectY, Mode::IndirectY),
        };
        let has_short: bool = self.opcode(short).is_some();
        let mode: Mode = match suffix {
            Suffix::Exactly(mode) if shape != Shape::None => mode,
            Suffix::Short => short,
            Suffix::None if is_small && has_short => short,
            _ => long,
        };
        match self.opcode(mode) {
            Some(opcode) => Ok((mode, opcode)),
            None if mode == Mode::Implied => fail!("`{}` needs an operand", self.mnemonic),
            None => {
                let mut refusal = error(format!("`{}` has no mode `{}`", self.mnemonic, mode.pattern()));
                let advice: &str = "an operand is in zero page only if it is known by this line to be: define it above, or write `.z` after the mnemonic";
                refusal.help = (has_short && suffix == Suffix::None).then(|| advice.to_owned());
                Err(refusal)
            }
        }
    }
}

/// The value of a constant such as `RTS` or `LDA_IMM`.
pub(crate) fn opcode_constant(name: &str) -> Option<u8> {
    let (mnemonic, mode): (&str, &str) = name.split_once('_').unwrap_or((name, ""));
    let mode: Mode = match mode {
        "" if mnemonic == name => Mode::Implied,
        "IMM" => Mode::Immediate,
        "ZP" => Mode::ZeroPage,
        "ZPX" => Mode::ZeroPageX,
        "ZPY" => Mode::ZeroPageY,
        "IZPX" => Mode::IndirectX,
        "IZPY" => Mode::IndirectY,
        "ABS" => Mode::Absolute,
        "ABSX" => Mode::AbsoluteX,
        "ABSY" => Mode::AbsoluteY,
        "IND" => Mode::Indirect,
        "REL" => Mode::Relative,
        _ => return None,
    };
    let is_capital: bool = !mnemonic.bytes().any(|letter| letter.is_ascii_lowercase());
    Operation::named(mnemonic.to_ascii_lowercase().as_bytes(), Cpu::Nmos6510).filter(|_| is_capital)?.opcode(mode)
}

/// The size of the instruction that begins with `opcode`, if any name gives that byte.
pub(crate) fn size_of_instruction(opcode: u8) -> Option<u8> {
    let decoded: rasterline_isa::Opcode = Cpu::Nmos6510.decode(opcode);
    let is_usual: bool = Cpu::Nmos6510.encode(decoded.mnemonic, decoded.mode) == Some(opcode);
    (is_usual && decoded.mnemonic != Mnemonic::Jam || matches!(opcode, 0x2B | 0xEB)).then_some(decoded.size())
}
