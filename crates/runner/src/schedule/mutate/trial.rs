//! Trying one change on the cases that reach it, the likeliest to notice first.
//!
//! The order only saves time. A change survives if every case passes, so no verdict depends on it.

use std::sync::Arc;

use rasterline_rig::{Check, Model, Programs};
use rasterline_sim::Cycle;
use rasterline_source::Level;
use rustc_hash::FxHashMap;

use super::change::Change;
use super::survey::{Stretch, Subject};
use crate::eval::{Interpreter, Pass, Sweep};
use crate::schedule::batch::Plan;
use crate::snapshot::{Likeness, Taken};

/// A changed program hangs if a case takes this many times its sound cycles, and the allowance on top.
const HANG_FACTOR: Cycle = 3;
const HANG_ALLOWANCE: Cycle = 100_000;
const KILLERS_REMEMBERED: usize = 6;

/// The stretches that noticed a thread's last changes. Neighbouring instructions tend to have the same ones.
pub(super) type Killers = Vec<usize>;

pub(super) struct Trials<'run, 'file> {
    pub plans: &'run [(usize, Plan<'file>)],
    pub stretches: &'run [Stretch],
}

/// A changed program after `setup`, and a copy to run cases on.
struct Bench<'file> {
    original: Interpreter<'file>,
    copy: Interpreter<'file>,
}

fn deadline(start: Cycle, sound_cycles: Cycle) -> Cycle {
    start + sound_cycles * HANG_FACTOR + HANG_ALLOWANCE
}

impl<'file> Trials<'_, 'file> {
    /// The stretches that reach `subject`. Each test gets an equal share of the work as it goes, and spends it on cases
    /// from all over its sweep.
    pub(super) fn order(&self, subject: &Subject) -> Vec<usize> {
        let mut reaching: Vec<usize> = subject.reached_by.iter().cloned().flatten().collect();
        let mut by_work = Vec::<(u64, usize)>::with_capacity(reaching.len());
        for of_test in reaching.chunk_by_mut(|&one, &other| self.stretches[one].plan == self.stretches[other].plan) {
            of_test.sort_by_key(|&index| (index as u32).wrapping_mul(0x9E37_79B9));
            let mut work: u64 = 0;
            for &mut index in of_test {
                work += self.stretches[index].cost;
                by_work.push((work, index));
            }
        }
        by_work.sort_unstable();
        by_work.into_iter().map(|(_, index)| index).collect()
    }

    /// Whether every case in `order` passes with `change` made.
    pub(super) fn survives(&self, subject: &Subject, change: Change, order: &[usize], killers: &mut Killers) -> bool {
        let mut likely: Vec<usize> = killers.iter().copied().filter(|killer| order.contains(killer)).collect();
        likely.sort_by_key(|&index| std::cmp::Reverse(self.stretches[index].cost));
        let mut rest = order.iter().copied().filter(|index| !killers.contains(index)).peekable();
        // A likely killer has its turn once the others have had as much work as it takes.
        let mut work: u64 = 0;
        let mut turns = std::iter::from_fn(|| {
            let next_cost: u64 = rest.peek().map_or(u64::MAX, |&index| work + self.stretches[index].cost);
            let next: usize =
                likely.pop_if(|&mut index| self.stretches[index].cost <= next_cost).or_else(|| rest.next())?;
            work += self.stretches[next].cost;
            Some(next)
        });
        let mut benches = FxHashMap::<(usize, Model), Option<Bench<'file>>>::default();
        let Some(killer) = turns.find(|&index| {
            let stretch: &Stretch = &self.stretches[index];
            let (file, plan): &(usize, Plan<'file>) = &self.plans[stretch.plan];
            let set_up = || {
                let copies = subject.copies.iter().filter(|(home, _)| home == file);
                let changes = copies.map(|(_, code)| (code, change.bytes(code, subject.count.modified > 0)));
                Bench::new(plan, plan.file.programs.changed(changes))
            };
            !benches
                .entry((*file, plan.model))
                .or_insert_with(set_up)
                .as_mut()
                .is_some_and(|bench| bench.passes(plan, stretch))
        }) else {
            return true;
        };
        killers.retain(|&index| index != killer);
        killers.insert(0, killer);
        killers.truncate(KILLERS_REMEMBERED);
        false
    }
}

impl<'file> Bench<'file> {
    /// `None` if `setup` fails.
    fn new(plan: &Plan<'file>, programs: Programs) -> Option<Bench<'file>> {
        let (sound, _) = plan.start.as_ref().ok()?;
        let mut original: Interpreter<'file> = plan.file.interpreter(Arc::new(programs), plan.model, plan.host).ok()?;
        if plan.model == Model::Cmos {
            // Its longer `nop`s, which stand for dropped instructions, are filler opcodes.
            original.rig.allow(Check::UnstableOpcode);
        }
        let start: Cycle = original.rig.cycle();
        (original.explains, original.deadline) = (false, deadline(start, sound.rig.cycle() - start));
        original.set_up().ok().filter(|()| !raised_denied_warning(&mut original, plan))?;
        Some(Bench { copy: original.clone(), original })
    }

    fn passes(&mut self, plan: &Plan<'file>, stretch: &Stretch) -> bool {
        let Ok((_, sweep)) = &plan.start else { return false };
        self.copy.deadline = deadline(self.original.rig.cycle(), stretch.longest);
        stretch.cases.clone().all(|case| self.passes_case(plan, sweep, case))
            && !raised_denied_warning(&mut self.copy, plan)
    }

    fn passes_case(&mut self, plan: &Plan<'file>, sweep: &Sweep, case: u64) -> bool {
        self.copy.restore(&self.original);
        let Ok(Pass { has_checked, .. }) = self.copy.run_case(plan.test, sweep, case) else { return false };
        let is_as_stored =
            |taken: &Taken| plan.owner(sweep, case).compare(taken, plan.host).likeness != Likeness::Different;
        (has_checked || sweep.len() > 1) && self.copy.snapshots.iter().all(is_as_stored)
    }
}

fn raised_denied_warning(interpreter: &mut Interpreter<'_>, Plan { options, .. }: &Plan<'_>) -> bool {
    !options.denied.is_empty()
        && interpreter.take_warnings().iter().any(|warning| options.level_of(&warning.diagnostic) == Level::Deny)
}
