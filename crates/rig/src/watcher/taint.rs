//! Which bits of a value the test never set, and where they came from.

use std::ops::BitOr;

use rasterline_object::Address;

use crate::words::Register;

/// The registers that can be unset, in the order of their bits in a [`Taint`]'s sources.
pub(crate) const TRACKED: [Register; 7] =
    [Register::A, Register::X, Register::Y, Register::Carry, Register::Zero, Register::Negative, Register::Overflow];

/// The shadow of a byte or a flag. A flag uses bit 0 alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taint {
    /// The bits whose values are a matter of luck.
    pub(crate) bits: u8,
    /// The registers, as they stood when the call began, from which the value flowed. It may have sources and no
    /// unset bits, which is how `expect preserves` tells a restored register from one that is equal by chance.
    pub(crate) sources: u8,
}

impl Taint {
    pub(crate) const CLEAN: Taint = Taint { bits: 0, sources: 0 };
    pub(crate) const MEMORY: Taint = Taint { bits: 0xFF, sources: 0x80 };
    const FLAG_SOURCES: u8 = 0x78;

    pub(crate) fn source_bit(register: Register) -> u8 {
        1 << register as u8
    }

    pub(crate) fn unset(register: Register) -> Taint {
        Taint { bits: register.maximum() as u8, sources: Taint::source_bit(register) }
    }

    #[inline]
    pub(crate) fn is_unset(self) -> bool {
        self.bits != 0
    }

    pub(crate) fn comes_from_a_flag(self) -> bool {
        self.is_unset() && self.sources & Taint::FLAG_SOURCES != 0
    }

    pub(crate) fn comes_from_a_register(self) -> bool {
        self.is_unset() && self.sources & !Taint::MEMORY.sources != 0
    }

    /// The taint of a result in which `bits` are unset.
    #[inline]
    pub(crate) fn with_bits(self, bits: u8) -> Taint {
        if bits == 0 && self.bits != 0 { Taint::CLEAN } else { Taint { bits, sources: self.sources } }
    }

    /// The taint of a flag that depends on the bits in `mask`.
    #[inline]
    pub(crate) fn flag(self, mask: u8) -> Taint {
        self.with_bits(u8::from(self.bits & mask != 0))
    }

    /// The taint of a sum, in which a carry may reach every bit above an unset one.
    #[inline]
    pub(crate) fn carried(self) -> Taint {
        self.with_bits(self.bits | self.bits.wrapping_neg())
    }
}

impl BitOr for Taint {
    type Output = Taint;

    #[inline]
    fn bitor(self, other: Taint) -> Taint {
        Taint { bits: self.bits | other.bits, sources: self.sources | other.sources }
    }
}

/// A byte with its taint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tainted {
    pub value: u8,
    pub taint: Taint,
}

impl Tainted {
    #[inline]
    fn surely_set(self) -> u8 {
        self.value & !self.taint.bits
    }

    #[inline]
    fn maybe_set(self) -> u8 {
        self.value | self.taint.bits
    }

    #[inline]
    pub(crate) fn and(self, other: Tainted) -> Tainted {
        let both: Taint = self.taint | other.taint;
        Tainted {
            value: self.value & other.value,
            taint: both.with_bits(both.bits & self.maybe_set() & other.maybe_set()),
        }
    }

    #[inline]
    pub(crate) fn or(self, other: Tainted) -> Tainted {
        let both: Taint = self.taint | other.taint;
        let settled: u8 = self.surely_set() | other.surely_set();
        Tainted { value: self.value | other.value, taint: both.with_bits(both.bits & !settled) }
    }

    #[inline]
    pub(crate) fn xor(self, other: Tainted) -> Tainted {
        Tainted { value: self.value ^ other.value, taint: self.taint | other.taint }
    }

    /// The taint of "this is zero", which one bit that is surely set decides.
    #[inline]
    pub(crate) fn zero_flag(self) -> Taint {
        self.taint.flag(if self.surely_set() == 0 { 0xFF } else { 0 })
    }

    /// The taint of "this is at least `other`".
    #[inline]
    pub(crate) fn at_least(self, other: Tainted) -> Taint {
        let is_settled: bool = self.surely_set() >= other.maybe_set() || self.maybe_set() < other.surely_set();
        (self.taint | other.taint).flag(if is_settled { 0 } else { 0xFF })
    }

    /// The least and the most that the byte could be.
    #[inline]
    pub(crate) fn bounds(self) -> (u16, u16) {
        (self.surely_set().into(), self.maybe_set().into())
    }
}

/// What last gave a byte or a register its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Writer {
    #[default]
    Nothing,
    /// The program's file, or the machine's start-up.
    Load,
    /// An assignment in the test.
    Test,
    /// An input of a `call`.
    Input,
    Instruction(Address),
}
