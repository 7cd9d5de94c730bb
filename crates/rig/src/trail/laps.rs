//! Finding short loops in a stream of steps, so that their laps can be counted and not listed.

use rasterline_object::Address;
use rasterline_sim::Registers;

use super::Footprint;
use crate::watcher::record::StepKind;

const LONGEST_LAP: usize = 32;

/// Which loops are folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Nothing,
    /// Those that store nothing and count nothing in X or Y: they wait for a chip or for an interrupt.
    Waits,
    Loops,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Row {
    Step(Footprint),
    /// The `length` steps before this row ran `laps` more times. The lap after those follows in full.
    Repeat {
        length: usize,
        laps: u64,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Laps {
    fold: Fold,
    /// The last steps that were passed on, among which a loop may begin.
    recent: Vec<Footprint>,
    /// The last whole lap of the loop in progress. It is empty outside a loop.
    lap: Vec<Footprint>,
    /// How many whole laps are held back, `lap` among them.
    held: u64,
    unfinished: Vec<Footprint>,
}

impl Laps {
    pub(crate) fn new(fold: Fold) -> Laps {
        Laps { fold, recent: Vec::new(), lap: Vec::new(), held: 0, unfinished: Vec::new() }
    }

    /// Passes the step on to `emit`, now or later, or counts it.
    pub(crate) fn push(&mut self, footprint: Footprint, emit: &mut impl FnMut(Row)) {
        if self.fold == Fold::Nothing {
            return emit(Row::Step(footprint));
        }
        if self.lap.get(self.unfinished.len()).is_some_and(|expected| !self.repeats(expected, &footprint)) {
            self.flush(emit);
        }
        if self.lap.is_empty() && !self.begin_loop(&footprint) {
            if self.recent.len() == 2 * LONGEST_LAP {
                self.recent.drain(..LONGEST_LAP);
            }
            self.recent.push(footprint);
            if footprint.step.kind != StepKind::Instruction {
                self.recent.clear();
            }
            return emit(Row::Step(footprint));
        }
        self.unfinished.push(footprint);
        if self.unfinished.len() == self.lap.len() {
            std::mem::swap(&mut self.lap, &mut self.unfinished);
            self.unfinished.clear();
            self.held += 1;
        }
    }

    fn repeats(&self, earlier: &Footprint, later: &Footprint) -> bool {
        let counters = |Registers { x, y, sp, .. }: Registers| (x, y, sp);
        earlier.place() == later.place()
            && later.step.kind == StepKind::Instruction
            && (self.fold == Fold::Loops || counters(earlier.step.registers) == counters(later.step.registers))
    }

    /// Whether `footprint` has come back to one of the recent steps.
    fn begin_loop(&mut self, footprint: &Footprint) -> bool {
        if self.recent.last().is_none_or(|last| last.step.registers.pc < footprint.step.registers.pc) {
            return false;
        }
        let back: Option<usize> =
            self.recent.iter().rev().take(LONGEST_LAP).position(|earlier| self.repeats(earlier, footprint));
        self.lap.extend(back.into_iter().flat_map(|back| &self.recent[self.recent.len() - back - 1..]));
        back.is_some()
    }

    /// The last step stored to memory, so it is no part of a wait.
    pub(crate) fn note_store(&mut self, emit: &mut impl FnMut(Row)) {
        if self.fold == Fold::Waits {
            self.flush(emit);
            self.recent.clear();
        }
    }

    /// The addresses of the loop in progress, once it has repeated a whole lap.
    pub(crate) fn in_progress(&self) -> Option<impl Iterator<Item = Address>> {
        (self.held > 0).then(|| self.lap.iter().map(|footprint| footprint.step.registers.pc))
    }

    /// Passes on all that is held back.
    pub(crate) fn flush(&mut self, emit: &mut impl FnMut(Row)) {
        match std::mem::take(&mut self.held) {
            0 => self.lap.clear(),
            1 => {}
            held => {
                emit(Row::Repeat { length: self.lap.len(), laps: held - 1 });
                self.recent.clear();
            }
        }
        for footprint in self.lap.drain(..).chain(self.unfinished.drain(..)) {
            emit(Row::Step(footprint));
            self.recent.push(footprint);
        }
        self.recent.drain(..self.recent.len().saturating_sub(LONGEST_LAP));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::banks::Occupant;
    use crate::watcher::record::Step;

    fn fold(addresses: &[Address]) -> Vec<Row> {
        let (mut laps, mut rows) = (Laps::new(Fold::Loops), Vec::new());
        for &pc in addresses {
            let registers = Registers { pc, ..Registers::default() };
            let step = Step { kind: StepKind::Instruction, registers, bytes: [0; 3], start: 0 };
            laps.push(Footprint { step, occupant: Occupant::Unknown }, &mut |row| rows.push(row));
        }
        laps.flush(&mut |row| rows.push(row));
        rows
    }

    #[test]
    fn a_long_loop_takes_two_laps_and_a_row() {
        assert_eq!(fold(&[&[1][..], &[2, 3].repeat(500), &[4]].concat()).len(), 1 + 2 + 1 + 2 + 1);
    }

    #[test]
    fn unfolding_gives_every_step_back() {
        let mut seed: u32 = 1;
        let mut random = |below: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) % below
        };
        let mut addresses = Vec::new();
        for _ in 0..2000 {
            let lap: Vec<Address> = (0..=random(5)).map(|_| random(8) as Address).collect();
            addresses.extend(lap.repeat(random(6) as usize));
        }
        let mut unfolded = Vec::new();
        for row in fold(&addresses) {
            match row {
                Row::Step(footprint) => unfolded.push(footprint.step.registers.pc),
                Row::Repeat { length, laps } => {
                    unfolded.extend(unfolded[unfolded.len() - length..].repeat(laps as usize))
                }
            }
        }
        assert_eq!(unfolded, addresses);
    }
}
