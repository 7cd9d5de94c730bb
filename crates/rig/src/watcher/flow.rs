//! How unset bits flow through each instruction. Moving them about is harmless; acting on them is a fault.

use rasterline_isa::Mnemonic::{self, *};
use rasterline_isa::{Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::Registers;

use super::taint::{TRACKED, Taint, Tainted, Writer};
use crate::fault::Purpose;
use crate::words::Register::{self, A, Carry, Negative, Overflow, X, Y, Zero};

/// Each flag that can be unset, with its bit in the status byte.
const STATUS_BITS: [(Register, u8); 4] = [(Carry, 0x01), (Zero, 0x02), (Overflow, 0x40), (Negative, 0x80)];
const MODE_BITS: u8 = 0x0C;

/// The taint and the last writer of every register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterShadow {
    taints: [Taint; TRACKED.len()],
    writers: [Writer; Register::Pc as usize + 1],
}

impl RegisterShadow {
    pub(crate) fn unset() -> RegisterShadow {
        RegisterShadow { taints: TRACKED.map(Taint::unset), writers: Default::default() }
    }

    #[inline]
    pub(crate) fn taint(&self, register: Register) -> Taint {
        self.taints.get(register as usize).copied().unwrap_or(Taint::CLEAN)
    }

    pub(crate) fn writer(&self, register: Register) -> Writer {
        self.writers[register as usize]
    }

    #[inline]
    pub(crate) fn set(&mut self, register: Register, taint: Taint, writer: Writer) {
        if let Some(slot) = self.taints.get_mut(register as usize) {
            *slot = taint;
        }
        self.writers[register as usize] = writer;
    }

    /// The taint of the register that `mode` indexes with.
    #[inline(always)]
    pub(crate) fn index(&self, mode: Mode) -> Taint {
        match mode {
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndirectX | Mode::AbsoluteIndirectX => self.taint(X),
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY => self.taint(Y),
            _ => Taint::CLEAN,
        }
    }

    /// The taint of the status byte as it is pushed.
    pub(crate) fn status(&self) -> Taint {
        STATUS_BITS.iter().fold(Taint::CLEAN, |status, &(flag, bit)| status | self.taint(flag).as_bit(bit))
    }
}

/// One instruction's effect on the taints.
pub(crate) struct Flow<'shadow> {
    pub shadow: &'shadow mut RegisterShadow,
    pub before: Registers,
    pub after: Registers,
    /// The byte that it read from memory, from the stack or from its operand.
    pub input: Tainted,
    /// The taint of the byte that it wrote or pushed.
    pub output: Taint,
    /// What it acted on.
    pub decision: (Purpose, Taint),
}

impl Flow<'_> {
    #[inline(always)]
    pub(crate) fn apply(&mut self, opcode: Opcode) {
        let a: Tainted = self.get(A);
        let x: Tainted = self.get(X);
        let y: Tainted = self.get(Y);
        let input: Tainted = self.input;
        match opcode.mnemonic {
            Lda | Pla => self.load(A, input),
            Ldx | Plx => self.load(X, input),
            Ldy | Ply => self.load(Y, input),
            Lax | Las => self.load_both(input),
            Lxa => self.load_both(a.or(known(0xEE)).and(input)),
            Ane => self.load(A, a.or(known(0xEE)).and(x).and(input)),
            Sta | Pha => self.output = a.taint,
            Stx | Phx | Shx => self.output = x.taint,
            Sty | Phy | Shy => self.output = y.taint,
            Sax | Sha => self.output = a.and(x).taint,
            Tas | Txs => {
                self.output = if opcode.mnemonic == Tas { a.and(x).taint } else { x.taint };
                self.decision = (Purpose::StackPointer, self.output);
            }
            Tax => self.load(X, a),
            Tay => self.load(Y, a),
            Txa => self.load(A, x),
            Tya => self.load(A, y),
            Tsx => self.load(X, known(self.after.x)),
            Inx | Dex => self.load(X, Tainted { value: self.after.x, taint: x.taint.carried() }),
            Iny | Dey => self.load(Y, Tainted { value: self.after.y, taint: y.taint.carried() }),
            And | Ora | Eor | Adc | Sbc | Cmp => self.combine(opcode.mnemonic, input),
            Cpx => self.compare(x, input),
            Cpy => self.compare(y, input),
            Sbx => {
                self.compare(a.and(x), input);
                self.set(X, (a.and(x).taint | input.taint).carried());
            }
            Bit => {
                self.set(Zero, a.and(input).zero_flag());
                if opcode.mode != Mode::Immediate {
                    self.set(Negative, input.taint.flag(0x80));
                    self.set(Overflow, input.taint.flag(0x40));
                }
            }
            Asl | Lsr | Rol | Ror | Inc | Dec if opcode.mode == Mode::Accumulator => {
                let result: Tainted = self.modify(opcode.mnemonic, a);
                self.load(A, result);
            }
            Asl | Lsr | Rol | Ror | Inc | Dec => {
                let result: Tainted = self.modify(opcode.mnemonic, input);
                self.test(result);
                self.output = result.taint;
            }
            Slo => self.modify_and_combine(Asl, Ora),
            Rla => self.modify_and_combine(Rol, And),
            Sre => self.modify_and_combine(Lsr, Eor),
            Rra => self.modify_and_combine(Ror, Adc),
            Dcp => self.modify_and_combine(Dec, Cmp),
            Isc => self.modify_and_combine(Inc, Sbc),
            Anc => {
                self.load(A, a.and(input));
                self.set(Carry, self.shadow.taint(Negative));
            }
            Alr => {
                let result: Tainted = self.modify(Lsr, a.and(input));
                self.load(A, result);
            }
            Arr => {
                let rotated: Tainted = self.modify(Ror, a.and(input));
                let taint: Taint = if self.before.decimal { spread(rotated.taint | a.taint) } else { rotated.taint };
                self.load(A, Tainted { value: self.after.a, taint });
                self.set(Carry, taint.flag(0x40));
                self.set(Overflow, taint.flag(0x60));
            }
            Tsb | Trb => {
                self.set(Zero, a.and(input).zero_flag());
                let inverse = Tainted { value: !a.value, ..a };
                self.output = if opcode.mnemonic == Tsb { input.or(a).taint } else { input.and(inverse).taint };
            }
            Clc | Sec => self.set(Carry, Taint::CLEAN),
            Clv => self.set(Overflow, Taint::CLEAN),
            Cld | Sed => self.set(Register::Decimal, Taint::CLEAN),
            Cli | Sei => self.set(Register::Interrupt, Taint::CLEAN),
            Php | Brk => self.output = self.shadow.status(),
            Plp | Rti => self.pull_status(),
            Bcc | Bcs => self.branch(self.shadow.taint(Carry)),
            Beq | Bne => self.branch(self.shadow.taint(Zero)),
            Bmi | Bpl => self.branch(self.shadow.taint(Negative)),
            Bvc | Bvs => self.branch(self.shadow.taint(Overflow)),
            Bbr0 | Bbr1 | Bbr2 | Bbr3 | Bbr4 | Bbr5 | Bbr6 | Bbr7 | Bbs0 | Bbs1 | Bbs2 | Bbs3 | Bbs4 | Bbs5 | Bbs6
            | Bbs7 => self.branch(input.taint.flag(numbered_bit(opcode))),
            Rmb0 | Rmb1 | Rmb2 | Rmb3 | Rmb4 | Rmb5 | Rmb6 | Rmb7 | Smb0 | Smb1 | Smb2 | Smb3 | Smb4 | Smb5 | Smb6
            | Smb7 => self.output = input.taint.with_bits(input.taint.bits() & !numbered_bit(opcode)),
            Bra | Jmp | Jsr | Rts | Nop | Stz | Jam | Stp | Wai => {}
        }
    }

    #[inline(always)]
    fn get(&self, register: Register) -> Tainted {
        Tainted { value: register.read(&self.before) as u8, taint: self.shadow.taint(register) }
    }

    #[inline(always)]
    fn set(&mut self, register: Register, taint: Taint) {
        let address: Address = self.before.pc;
        self.shadow.set(register, taint, Writer::Instruction(address));
    }

    #[inline(always)]
    fn test(&mut self, result: Tainted) {
        self.set(Zero, result.zero_flag());
        self.set(Negative, result.taint.flag(0x80));
    }

    #[inline(always)]
    fn load(&mut self, register: Register, result: Tainted) {
        self.set(register, result.taint);
        self.test(result);
    }

    fn load_both(&mut self, result: Tainted) {
        self.load(A, result);
        self.set(X, result.taint);
    }

    #[inline(always)]
    fn branch(&mut self, condition: Taint) {
        self.decision = (Purpose::Branch, condition);
    }

    #[inline(always)]
    fn compare(&mut self, left: Tainted, right: Tainted) {
        self.set(Carry, left.at_least(right));
        self.set(Zero, left.xor(right).zero_flag());
        self.set(Negative, (left.taint | right.taint).flag(0xFF));
    }

    #[inline(always)]
    fn combine(&mut self, mnemonic: Mnemonic, operand: Tainted) {
        let a: Tainted = self.get(A);
        match mnemonic {
            And => self.load(A, a.and(operand)),
            Ora => self.load(A, a.or(operand)),
            Eor => self.load(A, a.xor(operand)),
            Adc => self.add(a, operand),
            Sbc => self.add(a, Tainted { value: !operand.value, ..operand }),
            _ => self.compare(a, operand),
        }
    }

    #[inline(always)]
    fn add(&mut self, a: Tainted, operand: Tainted) {
        // `rra` has already replaced the carry, so its value is known only where it is also set.
        let carry: Taint = self.shadow.taint(Carry);
        let all: Taint = a.taint | operand.taint | carry;
        let least: u16 = a.bounds().0 + operand.bounds().0;
        let most: u16 = a.bounds().1 + operand.bounds().1 + 1;
        let carry_is_settled: bool = !self.before.decimal && (least > 0xFF || most <= 0xFF);
        let taint: Taint = if self.before.decimal { spread(all) } else { all.carried() };
        self.load(A, Tainted { value: self.after.a, taint });
        self.set(Carry, all.flag(if carry_is_settled { 0 } else { 0xFF }));
        self.set(Overflow, all.flag(0xFF));
    }

    #[inline(always)]
    fn modify(&mut self, mnemonic: Mnemonic, byte: Tainted) -> Tainted {
        let carry: Tainted = if matches!(mnemonic, Rol | Ror) { self.get(Carry) } else { known(0) };
        let shifted = |bits: u8, carry_bit: u8| byte.taint.with_bits(bits) | carry.taint.as_bit(carry_bit);
        match mnemonic {
            Asl | Rol => {
                self.set(Carry, byte.taint.flag(0x80));
                Tainted { value: byte.value << 1 | carry.value, taint: shifted(byte.taint.bits() << 1, 0x01) }
            }
            Lsr | Ror => {
                self.set(Carry, byte.taint.flag(0x01));
                Tainted { value: byte.value >> 1 | carry.value << 7, taint: shifted(byte.taint.bits() >> 1, 0x80) }
            }
            Inc => Tainted { value: byte.value.wrapping_add(1), taint: byte.taint.carried() },
            _ => Tainted { value: byte.value.wrapping_sub(1), taint: byte.taint.carried() },
        }
    }

    fn modify_and_combine(&mut self, first: Mnemonic, second: Mnemonic) {
        let result: Tainted = self.modify(first, self.input);
        self.output = result.taint;
        self.combine(second, result);
    }

    fn pull_status(&mut self) {
        let status: Taint = self.input.taint;
        for (flag, bit) in STATUS_BITS {
            // The byte merged the sources of all flags; one that is among them most likely came from itself.
            let own: u8 = status.sources() & Taint::source_bit(flag);
            let taint: Taint = status.flag(bit);
            let sources: u8 = match taint.is_unset() {
                true if own != 0 => own,
                true => taint.sources(),
                false => own | taint.sources() & !Taint::FLAG_SOURCES,
            };
            self.set(flag, taint.with_sources(sources));
        }
        self.decision = (Purpose::Mode, status.flag(MODE_BITS));
    }
}

fn known(value: u8) -> Tainted {
    Tainted { value, taint: Taint::CLEAN }
}

/// Decimal adjustment lets any bit reach any other.
fn spread(taint: Taint) -> Taint {
    taint.with_bits(if taint.is_unset() { 0xFF } else { 0 })
}

fn numbered_bit(opcode: Opcode) -> u8 {
    1 << (opcode.byte >> 4 & 7)
}
