//! What a call or a run leaves for the test to ask about: entries to routines, writes, and the last instructions.

use std::sync::Arc;

use rasterline_isa::{Cpu, Instruction};
use rasterline_object::Address;
use rasterline_sim::{Cycle, Interrupt, Registers};

use super::taint::Taint;
use crate::banks::Occupant;

const HISTORY_LENGTH: usize = 8;
/// There is room for a step that may yet be refused, and a power of two is quickest.
const HISTORY_ROOM: usize = 2 * HISTORY_LENGTH;
pub const MAX_ENTRIES: usize = 1 << 20;

/// One arrival at a watched address, with A, X and Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub(crate) address: Address,
    pub(crate) occupant: Occupant,
    pub(crate) registers: [(u8, Taint); 3],
}

/// A set of addresses, such as those whose entries are recorded.
#[derive(Clone, Debug, Default)]
pub struct Watched(Option<Arc<Vec<bool>>>);

impl Watched {
    pub fn new(addresses: impl IntoIterator<Item = Address>) -> Watched {
        let mut table = Vec::<bool>::new();
        for address in addresses {
            table.resize(table.len().max(usize::from(address) + 1), false);
            table[usize::from(address)] = true;
        }
        Watched((!table.is_empty()).then(|| Arc::new(table)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub(crate) fn contains(&self, address: Address) -> bool {
        self.0.as_ref().is_some_and(|table| table.get(usize::from(address)) == Some(&true))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    Instruction,
    Interrupt(Interrupt),
    /// The return from a stub.
    Stub,
}

/// An instruction as it ran, with the registers before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub registers: Registers,
    pub bytes: [u8; 3],
    pub start: Cycle,
}

impl Step {
    pub(crate) fn instruction(&self, cpu: Cpu) -> Option<Instruction> {
        Instruction::decode(cpu, self.registers.pc, &self.bytes).filter(|_| self.kind == StepKind::Instruction)
    }
}

/// The last few steps.
#[derive(Clone, Debug)]
pub(crate) struct History {
    steps: [Step; HISTORY_ROOM],
    count: usize,
}

impl History {
    pub(crate) fn new() -> History {
        let blank = Step { kind: StepKind::Stub, registers: Registers::default(), bytes: [0; 3], start: 0 };
        History { steps: [blank; HISTORY_ROOM], count: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// The place of the next step, which counts only after [`History::advance`].
    #[inline(always)]
    pub(crate) fn upcoming(&mut self) -> &mut Step {
        &mut self.steps[self.count % HISTORY_ROOM]
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self) {
        self.count += 1;
    }

    /// The newest step, which is a blank while there is none.
    #[inline(always)]
    pub(crate) fn newest(&mut self) -> &mut Step {
        &mut self.steps[self.count.wrapping_sub(1) % HISTORY_ROOM]
    }

    /// Oldest first.
    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        (self.count.saturating_sub(HISTORY_LENGTH)..self.count).map(|index| &self.steps[index % HISTORY_ROOM])
    }
}
