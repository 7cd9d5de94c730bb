//! The bus cycles of the step in progress, boiled down.

use rasterline_isa::Mnemonic::*;
use rasterline_isa::{Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Cycle, Mapped, Region};

use super::taint::{Taint, Tainted};

/// Where a byte was read or written, its value, and what answered there.
pub(super) type Datum = (Address, u8, Region);

/// It fills one cache line, since the compiler merges the stores to its flags, which must not straddle two.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Traffic {
    pub is_pending: bool,
    pub is_from_ram: bool,
    /// The memory that it came from, if hits are counted.
    pub mapped: Option<Mapped>,
    /// Whether the history has the operand already, and it is known to be clean.
    pub has_operand: bool,
    pub operand_count: u8,
    pub operand: Taint,
    pub pointer: Taint,
    pub read: Option<Datum>,
    pub written: Option<Datum>,
    /// Only the first `pull_count` are this step's.
    pub pulled: [Tainted; 3],
    pub pull_count: u8,
    /// How many cycles the VIC-II had stolen when the instruction began.
    pub stolen: Cycle,
}

impl Traffic {
    #[inline(always)]
    pub(super) fn begin(&mut self, stolen: Cycle) {
        *self = Traffic { is_pending: true, stolen, pulled: self.pulled, mapped: self.mapped, ..Traffic::default() };
    }

    /// The same as `read`, but known to be `None` as the compiler goes, where the opcode is.
    #[inline(always)]
    pub(super) fn data_read(&self, opcode: Opcode) -> Option<Datum> {
        if has_data(opcode) && !matches!(opcode.mnemonic, Sta | Stx | Sty) { self.read } else { None }
    }

    /// The same for `written`.
    #[inline(always)]
    pub(super) fn data_written(&self, opcode: Opcode) -> Option<Datum> {
        let only_reads: bool =
            matches!(opcode.mnemonic, Lda | Ldx | Ldy | Adc | Sbc | And | Ora | Eor | Cmp | Cpx | Cpy | Bit);
        if has_data(opcode) && !only_reads { self.written } else { None }
    }
}

#[inline(always)]
fn has_data(opcode: Opcode) -> bool {
    !matches!(opcode.mode, Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative)
        && !matches!(opcode.mnemonic, Jmp | Jsr)
}
