//! A budget's pass that has not ended when the test leaves the program.
//!
//! Most runs end in the middle of something, so that alone is no cause for doubt. But a pass that hangs looks just the
//! same until it is over its budget. So a copy of the machine goes on, to see how the pass ends.

use rasterline_rig::{Budget, Check, Fault, Instruments, Measure, Pause, counted};
use rasterline_sim::Cycle;
use rasterline_source::{Diagnostic, Span};

use super::Interpreter;

/// How far the copy goes, whatever the budget: ten seconds of a C64's time.
const MOST_CYCLES: Cycle = 10_000_000;

/// What would become of an open pass.
enum Outlook {
    Holds,
    /// With notes on how.
    Breaks(Vec<String>),
    /// Something else stops the program first.
    Unknown,
}

impl Interpreter<'_> {
    /// Call this before the program is started afresh, and at the end of the case.
    pub(super) fn follow_open_passes(&mut self, is_last: bool) {
        // A register that is set for a fresh start would lead the old pass astray.
        let is_spoilt: bool = !is_last && self.tally.has_set_register;
        if is_spoilt || self.rig.budgets().is_empty() || self.rig.allows(Check::OpenPass) {
            return;
        }
        let budgets: Vec<Budget> = self.rig.replace_budgets(Vec::new());
        for budget in &budgets {
            let span: Span = budget.statement;
            let Some(so_far) = budget.open_pass().filter(|_| !self.warned_at.contains(&(Check::OpenPass, span))) else {
                continue;
            };
            let (message, notes): (&str, Vec<String>) = match self.look_ahead(budget) {
                Outlook::Breaks(notes) => ("the test stops during a pass that goes on to break this budget", notes),
                Outlook::Unknown if is_last && budget.worst.is_none() => {
                    ("no pass of this budget ended, and the open one fails for another cause", Vec::new())
                }
                Outlook::Holds | Outlook::Unknown => continue,
            };
            let Measure { frame, .. } = so_far;
            self.warn(Check::OpenPass, span, |_, check| {
                Diagnostic { notes, ..check.warning(message) }
                    .note(format!("the open pass began in frame {frame}, and had taken {}", so_far.text()))
                    .help("run on until it has ended")
            });
        }
        self.rig.replace_budgets(budgets);
    }

    fn look_ahead(&mut self, budget: &Budget) -> Outlook {
        let instruments: Instruments = std::mem::take(self.rig.instruments());
        let mut copy: Self = self.clone();
        *self.rig.instruments() = instruments;
        copy.rig.replace_budgets(vec![budget.clone()]);
        copy.rig.remove_guards();
        let cycles: Cycle = budget.horizon().min(MOST_CYCLES);
        copy.rig.begin_run_for_cycles(cycles);
        while copy.rig.budgets()[0].open_pass().is_some() {
            match copy.rig.proceed_to(copy.rig.cycle() + 1) {
                Ok(Pause::AtCycle) => {}
                Ok(Pause::Stub(_)) if copy.enter_stub(budget.statement).is_ok() => {}
                Ok(Pause::Stub(_)) => return Outlook::Unknown,
                Ok(_) if copy.rig.budgets()[0].open_pass().is_none() => break,
                Ok(_) => {
                    let endless: String = format!("it has not ended after another {}", counted(cycles, "cycle"));
                    return Outlook::Breaks([endless].into_iter().chain(copy.rig.whereabouts()).collect());
                }
                Err(fault @ Fault::OverBudget(_)) => {
                    let Diagnostic { message, notes, .. } = copy.rig.explain(&fault);
                    return Outlook::Breaks([vec![message], notes].concat());
                }
                Err(_) => return Outlook::Unknown,
            }
        }
        Outlook::Holds
    }
}
