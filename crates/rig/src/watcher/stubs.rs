//! Stubs, and which routine the CPU has come to where several banks have one at the same address.

use rasterline_object::Address;

use super::Watcher;
use super::record::StepKind;
use crate::banks::{Memory, Occupant, Target};

impl Watcher {
    /// Whether the stub for `target` stands in for the code at its address now. It does if that is its own code, or
    /// nobody's. A test may also stub a routine because its bank is missing, and then it does for those who meant it.
    fn is_stubbed(&self, target: Target, memory: &Memory<'_>) -> bool {
        if self.may_be_there(target, memory) {
            return true;
        }
        match self.history.steps().next_back() {
            None => self.start == Some(target),
            Some(step) if step.kind == StepKind::Instruction => {
                let occupant: Occupant = self.programs.locate(target.address, memory).occupant;
                self.programs.was_aimed_at(target, self.programs.locate(step.registers.pc, memory), occupant)
            }
            Some(_) => false,
        }
    }

    /// Whether nothing is known to have taken the place of the code that `target` names.
    pub(crate) fn may_be_there(&self, target: Target, memory: &Memory<'_>) -> bool {
        target.tenant.is_none_or(|tenant| {
            !self.programs.locate(target.address, memory).occupant.excludes(tenant)
                || self.programs.banks().is_mapped(target, memory)
        })
    }

    /// The newest stub that stands in for the code at `address` now.
    #[inline(never)]
    pub(crate) fn stub_at(&self, address: Address, memory: &Memory<'_>) -> Option<Target> {
        self.stubs.iter().copied().rfind(|&stub| stub.address == address && self.is_stubbed(stub, memory))
    }
}
