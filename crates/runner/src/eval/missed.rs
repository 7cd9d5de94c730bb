//! The blocks that were meant to run and never did: a stub's that nothing reached, and a loop's that made no round.
//! A `watch` with no run after it is like them. One case may well pass over such a block,
//! so the verdict waits until all have run.

use std::collections::BTreeMap;

use rasterline_rig::Check;
use rasterline_source::{Diagnostic, Span};

use super::{Interpreter, OrFailure};
use crate::syntax::{Builtin, Expression, ExpressionKind, File, Range, Statement, StatementKind};
use crate::value::Value;

/// How many uses of a `proc` deep a stub's block is searched for checks.
const PROCEDURES_FOLLOWED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Ran,
    NotReached,
    NoRound,
    NothingWatched,
    Backward { first: i64, end: i64 },
}

/// What became of each such block, by the place of its stub's address, its loop's range or condition, or what it watches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fates(BTreeMap<Span, Fate>);

impl Fates {
    fn note(&mut self, span: Span, fate: Fate) {
        let known: &mut Fate = self.0.entry(span).or_insert(fate);
        if fate == Fate::Ran {
            *known = fate;
        }
    }

    pub(super) fn note_run(&mut self, span: Span) {
        self.note(span, Fate::Ran);
    }

    pub(crate) fn merge(&mut self, later: Fates) {
        later.0.into_iter().for_each(|(span, fate)| self.note(span, fate));
    }

    /// The warnings about backward ranges, and about the other blocks for which `is_due` holds. The rest is kept.
    pub(crate) fn take_warnings(&mut self, is_due: impl Fn(Span) -> bool) -> Vec<Diagnostic> {
        let mut warnings = Vec::<Diagnostic>::new();
        self.0.retain(|&span, fate| {
            warnings.push(match *fate {
                Fate::Backward { first, end } => {
                    let message: String =
                        format!("this range runs backwards, from {first} to {end}, so its loop never runs");
                    Check::BackwardRange.warning(message).at(span).help("a range counts upwards")
                }
                Fate::NotReached if is_due(span) => Check::NeverRuns
                    .warning("nothing reached this stub, so the checks in it never ran")
                    .at(span)
                    .help("a stub that must not be reached holds just `expect false`"),
                Fate::NoRound if is_due(span) => {
                    Check::NeverRuns.warning("this loop made no round, so the checks in it never ran").at(span)
                }
                Fate::NothingWatched if is_due(span) => Check::NeverRuns
                    .warning("no instruction ran under this watch")
                    .at(span)
                    .help("a watch holds for the calls and runs after it"),
                Fate::Ran | Fate::NotReached | Fate::NoRound | Fate::NothingWatched => return true,
            });
            false
        });
        warnings
    }
}

fn has_checks(block: &[Statement], file: &File, depth: usize) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Expect(_)
        | StatementKind::ExpectPreserves(_)
        | StatementKind::ExpectWritesOnly(_)
        | StatementKind::Snapshot { .. } => true,
        StatementKind::Perform { index, .. } => {
            depth > 0 && has_checks(&file.procedures[*index].body.statements, file, depth - 1)
        }
        kind => kind.blocks().any(|block| has_checks(block, file, depth)),
    })
}

/// Whether a block fails whenever it runs.
fn is_trap(block: &[Statement], file: &File, depth: usize) -> bool {
    let is_false = |condition: &Expression| matches!(condition.kind, ExpressionKind::Constant(Value::Integer(0)));
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Expect(conditions) => conditions.iter().any(is_false),
        StatementKind::Perform { index, .. } => {
            depth > 0 && is_trap(&file.procedures[*index].body.statements, file, depth - 1)
        }
        _ => false,
    })
}

impl<'file> Interpreter<'file> {
    pub(super) fn await_stub(&mut self, span: Span, block: &[Statement]) {
        self.await_block(span, block, Fate::NotReached);
    }

    pub(super) fn await_round(&mut self, span: Span, block: &[Statement]) {
        self.await_block(span, block, Fate::NoRound);
    }

    pub(super) fn await_watch(&mut self, span: Span) {
        if !self.rig.allows(Check::NeverRuns) {
            self.fates.note(span, Fate::NothingWatched);
        }
    }

    fn await_block(&mut self, span: Span, block: &[Statement], fate: Fate) {
        if !self.rig.allows(Check::NeverRuns)
            && !self.fates.0.contains_key(&span)
            && has_checks(block, self.file, PROCEDURES_FOLLOWED)
            && !is_trap(block, self.file, PROCEDURES_FOLLOWED)
        {
            self.fates.note(span, fate);
        }
    }

    /// Hears of a loop that makes no round. `0..n`, `1..=n` and a range that `min` or `max` clips are not
    /// backward, though they may be empty.
    #[cold]
    pub(super) fn skip_loop(&mut self, range: &'file Range, block: &[Statement]) -> OrFailure<()> {
        let Some(last) = &range.end else {
            self.await_round(range.span(), block);
            return Ok(());
        };
        let is_clipped = |end: &Expression| matches!(end.kind, ExpressionKind::Builtin(Builtin::Min | Builtin::Max, _));
        let (first, end): (i64, i64) = (self.integer(&range.start)?, self.integer(last)?);
        let slack: i64 = (range.inclusive && !matches!(last.kind, ExpressionKind::Constant(_))).into();
        if first <= end.saturating_add(slack) || is_clipped(&range.start) || is_clipped(last) {
            self.await_round(range.span(), block);
        } else if !self.rig.allows(Check::BackwardRange) {
            self.fates.note(range.span(), Fate::Backward { first, end });
        }
        Ok(())
    }
}
