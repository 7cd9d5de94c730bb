//! Which bits of a value the test never set, and where they came from.

use std::ops::{BitOr, RangeInclusive};

use rasterline_object::Address;

use crate::words::Register;

/// The registers that can be unset, in the order of their bits in a [`Taint`]'s sources.
pub(crate) const TRACKED: [Register; 7] =
    [Register::A, Register::X, Register::Y, Register::Carry, Register::Zero, Register::Negative, Register::Overflow];

/// The shadow of a byte or a flag. Every instruction copies several, so its three parts share one word: from the lowest
/// byte up, they are [`Taint::bits`], [`Taint::sources`] and [`Taint::unset_address`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taint(u32);

impl Taint {
    pub(crate) const CLEAN: Taint = Taint(0);
    pub(crate) const FLAG_SOURCES: u8 = 0x78;
    const MEMORY_SOURCE: u8 = 0x80;

    #[inline]
    const fn new(bits: u8, sources: u8, address: Address) -> Taint {
        Taint(bits as u32 | (sources as u32) << 8 | (address as u32) << 16)
    }

    pub(crate) fn source_bit(register: Register) -> u8 {
        1 << register as u8
    }

    pub(crate) fn unset(register: Register) -> Taint {
        Taint::new(register.maximum() as u8, Taint::source_bit(register), 0)
    }

    /// The taint of a byte that was read from `address` before anything had set it.
    pub(crate) const fn unset_memory(address: Address) -> Taint {
        Taint::new(0xFF, Taint::MEMORY_SOURCE, address)
    }

    /// The bits whose values are a matter of luck. A flag uses bit 0 alone.
    #[inline]
    pub(crate) fn bits(self) -> u8 {
        self.0 as u8
    }

    /// The registers, as they stood when the call began, from which the value flowed. It may have sources and no
    /// unset bits, which is how `expect preserves` tells a restored register from one that is equal by chance.
    #[inline]
    pub(crate) fn sources(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The unset byte of memory from which the value flowed, if there is one. Of several, it is the highest.
    pub(crate) fn unset_address(self) -> Option<Address> {
        (self.sources() & Taint::MEMORY_SOURCE != 0).then_some((self.0 >> 16) as Address)
    }

    #[inline]
    pub(crate) fn is_unset(self) -> bool {
        self.bits() != 0
    }

    pub(crate) fn is_from(self, memory: &RangeInclusive<Address>) -> bool {
        self.unset_address().is_some_and(|address| memory.contains(&address))
    }

    pub(crate) fn comes_from_a_flag(self) -> bool {
        self.comes_from_a_register() && self.sources() & Taint::FLAG_SOURCES != 0
    }

    /// Where memory is among the sources, it takes the blame: a register may be a source without having been unset.
    pub(crate) fn comes_from_a_register(self) -> bool {
        self.is_unset() && self.sources() & Taint::MEMORY_SOURCE == 0
    }

    /// The same unset bits, blamed on other sources.
    pub(crate) fn with_sources(self, sources: u8) -> Taint {
        let address: Option<Address> = self.unset_address().filter(|_| sources & Taint::MEMORY_SOURCE != 0);
        Taint::new(self.bits(), sources, address.unwrap_or(0))
    }

    /// The taint of a result in which `bits` are unset.
    #[inline]
    pub(crate) fn with_bits(self, bits: u8) -> Taint {
        if bits == 0 && self.is_unset() { Taint::CLEAN } else { Taint(self.0 & !0xFF | u32::from(bits)) }
    }

    /// The taint of a byte that holds this flag in the one bit of `mask`.
    #[inline]
    pub(crate) fn as_bit(self, mask: u8) -> Taint {
        self.with_bits(self.bits() * mask)
    }

    /// The taint of a flag that depends on the bits in `mask`.
    #[inline]
    pub(crate) fn flag(self, mask: u8) -> Taint {
        if self.is_unset() { self.with_bits(u8::from(self.bits() & mask != 0)) } else { self }
    }

    /// The taint of a sum, in which a carry may reach every bit above an unset one.
    #[inline]
    pub(crate) fn carried(self) -> Taint {
        Taint(self.0 | u32::from(self.bits().wrapping_neg()))
    }
}

impl BitOr for Taint {
    type Output = Taint;

    /// Joins the bits and the sources, and keeps the higher address.
    #[inline]
    fn bitor(self, other: Taint) -> Taint {
        Taint(self.0.max(other.0) | (self.0 | other.0) & 0xFFFF)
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
        self.value & !self.taint.bits()
    }

    #[inline]
    fn maybe_set(self) -> u8 {
        self.value | self.taint.bits()
    }

    #[inline]
    pub(crate) fn and(self, other: Tainted) -> Tainted {
        let both: Taint = self.taint | other.taint;
        Tainted {
            value: self.value & other.value,
            taint: both.with_bits(both.bits() & self.maybe_set() & other.maybe_set()),
        }
    }

    #[inline]
    pub(crate) fn or(self, other: Tainted) -> Tainted {
        let both: Taint = self.taint | other.taint;
        let settled: u8 = self.surely_set() | other.surely_set();
        Tainted { value: self.value | other.value, taint: both.with_bits(both.bits() & !settled) }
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
