//! Blocks: conditions, loops, and anything else that a later statement closes.

use rasterline_source::{Diagnostic, ExpansionKind, Severity, Site};

use crate::passes::Fallback;
use crate::syntax::{ExprId, StatementId, TreeMark};
use crate::{Assembler, Fallible, ScopeId, ScopeKind, limits};

/// The words that open and close a kind of block. Any statement with the same closing word closes it.
#[derive(Debug, PartialEq, Eq)]
pub struct Bracket {
    pub open: &'static str,
    pub close: &'static str,
}

impl Bracket {
    pub fn never_closed(&self, site: Site) -> Diagnostic {
        Diagnostic::error(format!("this `{}` is never closed", self.open))
            .at(site)
            .help(format!("end it with `{}`", self.close))
    }
}

/// Of the block that the end of its file or macro call closes.
static WHOLE_FRAME: Bracket = Bracket { open: "", close: "" };

/// Called before each round of a loop: it sets the loop's variables and says whether there is one.
pub type Repetition = Box<dyn FnMut(&mut Assembler) -> Fallible<bool>>;

type Action = Box<dyn FnOnce(&mut Assembler) -> Fallible>;

pub(crate) struct Block {
    bracket: &'static Bracket,
    site: Site,
    role: Role,
}

enum Role {
    /// Nothing happens at its end.
    Inert,
    Conditional {
        decided: bool,
        had_last_branch: bool,
        /// Set until the first branch ends, if that runs because a symbol is not defined.
        fallback: Option<Box<Fallback>>,
    },
    /// `outer_scope` is set when each round has a scope of its own.
    Loop {
        body: StatementId,
        outer_scope: Option<ScopeId>,
        next: Repetition,
        /// The tree as it was before the first round.
        mark: Box<TreeMark>,
    },
    Scope {
        outer: ScopeId,
    },
    Closing(Action),
}

impl Assembler {
    fn push_block(&mut self, bracket: &'static Bracket, role: Role) -> Fallible {
        if self.blocks.len() >= limits::BLOCK_DEPTH {
            return Err(
                self.stop(Diagnostic::error(format!("blocks are nested more than {} deep", limits::BLOCK_DEPTH)))
            );
        }
        self.blocks.push(Block { bracket, site: self.site(), role });
        Ok(())
    }

    /// Opens a block whose end runs `at_end`.
    pub fn open_block(
        &mut self,
        bracket: &'static Bracket,
        at_end: impl FnOnce(&mut Assembler) -> Fallible + 'static,
    ) -> Fallible {
        self.push_block(bracket, Role::Closing(Box::new(at_end)))
    }

    /// Has `at_end` run when the file or macro call that has just been entered ends.
    pub fn at_end_of_frame(&mut self, at_end: impl FnOnce(&mut Assembler) -> Fallible + 'static) -> Fallible {
        self.open_block(&WHOLE_FRAME, |assembler| {
            at_end(assembler).unwrap_or_else(|error| assembler.report(*error));
            Ok(())
        })
    }

    /// Opens a block whose body does not run, and gives the body's text.
    pub fn open_skipped_block(&mut self, bracket: &'static Bracket) -> Fallible<rasterline_source::Span> {
        self.push_block(bracket, Role::Inert)?;
        self.skip_body(bracket)
    }

    /// Opens a block that is a scope.
    pub(crate) fn open_scope(&mut self, bracket: &'static Bracket, kind: ScopeKind) -> Fallible {
        self.push_block(bracket, Role::Scope { outer: self.symbols.scope })?;
        self.symbols.enter(kind);
        Ok(())
    }

    /// Opens a conditional block. While the condition is not known, no branch runs.
    pub fn open_conditional(&mut self, bracket: &'static Bracket, holds: Option<bool>) -> Fallible {
        self.push_block(
            bracket,
            Role::Conditional { decided: holds != Some(false), had_last_branch: false, fallback: None },
        )?;
        if holds != Some(true) {
            self.skip_body(bracket)?;
        }
        Ok(())
    }

    /// Opens a conditional block whose first branch runs, because [`Assembler::is_defined`] has just said no.
    pub fn open_fallback(&mut self, bracket: &'static Bracket) -> Fallible {
        self.push_block(
            bracket,
            Role::Conditional { decided: true, had_last_branch: false, fallback: self.fallback_began() },
        )
    }

    pub(crate) fn next_branch(&mut self, condition: Option<ExprId>) -> Fallible {
        let Some(index) = self.innermost(|block| matches!(block.role, Role::Conditional { .. })) else {
            return Err(self.misplaced("this branch belongs to no condition".to_owned()));
        };
        let Block { bracket, site, role: Role::Conditional { decided, had_last_branch, .. } } = self.blocks[index]
        else {
            return Ok(());
        };
        if had_last_branch {
            self.report(
                Diagnostic::error("this condition has already had its last branch").also(site, "it starts here"),
            );
        }
        let holds: Option<bool> = match condition {
            _ if decided => None,
            Some(condition) => self.condition(condition),
            None => Some(true),
        };
        self.blocks[index].role =
            Role::Conditional { decided: holds != Some(false), had_last_branch: condition.is_none(), fallback: None };
        if holds != Some(true) {
            self.skip_body(bracket)?;
        }
        Ok(())
    }

    /// Opens a loop. With `scoped`, each round has its own labels, and `next` runs inside its scope.
    pub fn open_loop(&mut self, bracket: &'static Bracket, scoped: bool, mut next: Repetition) -> Fallible {
        let outer_scope: Option<ScopeId> = scoped.then_some(self.symbols.scope);
        if self.begin_round(outer_scope, &mut next) {
            self.push_block(
                bracket,
                Role::Loop { body: self.flow.cursor, outer_scope, next, mark: Box::new(self.tree.mark()) },
            )
        } else {
            self.open_skipped_block(bracket).map(drop)
        }
    }

    fn begin_round(&mut self, outer_scope: Option<ScopeId>, next: &mut Repetition) -> bool {
        if outer_scope.is_some() {
            self.symbols.enter(ScopeKind::Unnamed);
        }
        // The question that ends a loop is no round of it.
        let round: Fallible<bool> = match next(self) {
            Ok(true) => self.count_repetition().map(|()| true),
            ended => ended,
        };
        let goes_on: bool = round.unwrap_or_else(|error| {
            self.report(*error);
            false
        });
        if let (Some(scope), false) = (outer_scope, goes_on) {
            self.symbols.leave(scope);
        }
        goes_on
    }

    /// Passes over the rest of the innermost loop's round, even from a macro call inside it.
    pub fn end_round(&mut self) -> Fallible {
        let mut own_blocks = self.blocks.iter().enumerate().skip(self.blocks_of_caller()).rev();
        let innermost = own_blocks.find_map(|(index, block)| match block.role {
            Role::Loop { body, .. } => Some((index, body, block.bracket)),
            _ => None,
        });
        let (index, body, bracket) = innermost.ok_or_else(|| Diagnostic::error("this is not inside a loop"))?;
        self.exit_frames(self.flow.frames.partition_point(|frame| frame.open_blocks <= index))?;
        self.abandon_blocks(index + 1)?;
        self.flow.cursor = body;
        self.skip_body(bracket).map(drop)
    }

    pub(crate) fn close_block(&mut self, bracket: &'static Bracket, condition: Option<ExprId>) -> Fallible {
        let closes = |block: &Block| std::ptr::eq(block.bracket, bracket) || block.bracket.close == bracket.close;
        let index: usize = match self.innermost(closes) {
            Some(index) => index,
            None => {
                // If it closes an outer block, the fault is more likely a missing end than a spare one.
                let floor: usize = self.flow.frames.last().map_or(0, |frame| frame.open_blocks).min(self.blocks.len());
                let Some(outer) = self.blocks[floor..].iter().rposition(closes) else {
                    return Err(self.misplaced(format!("this `{}` has no `{}`", bracket.close, bracket.open)));
                };
                self.report_open_blocks(floor + outer + 1);
                floor + outer
            }
        };
        let block: Block = self.blocks.remove(index);
        if let Role::Conditional { fallback: Some(fallback), .. } = &block.role {
            fallback.end(self);
        }
        if condition.is_some() && !matches!(block.role, Role::Loop { .. } | Role::Inert) {
            self.report(Diagnostic::error("only a loop can end with a condition").also(block.site, "this is none"));
        }
        let Role::Loop { body, outer_scope, mut next, mark } = block.role else { return self.end(block.role) };
        let may_repeat: bool = condition.is_none_or(|condition| self.condition(condition) == Some(true));
        if let Some(outer) = outer_scope {
            self.symbols.leave(outer);
        }
        self.flow.span = block.site.span;
        if may_repeat && self.begin_round(outer_scope, &mut next) {
            self.flow.cursor = body;
            // A block or a call that the round has left open may still refer to what it parsed.
            if index == self.blocks.len() && block.site.expansion == self.flow.expansion {
                self.release_round(&mark);
            }
            self.blocks.insert(index, Block { role: Role::Loop { body, outer_scope, next, mark }, ..block });
        }
        Ok(())
    }

    fn end(&mut self, role: Role) -> Fallible {
        match role {
            Role::Scope { outer } | Role::Loop { outer_scope: Some(outer), .. } => self.symbols.scope = outer,
            Role::Closing(action) => action(self)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether a macro call or a loop has begun since the file that is running did.
    pub fn is_in_macro_or_loop(&self) -> bool {
        self.flow.frames.last().is_some_and(|frame| {
            let mut own_blocks = self.blocks.iter().skip(frame.open_blocks);
            frame.kind == ExpansionKind::Macro || own_blocks.any(|block| matches!(block.role, Role::Loop { .. }))
        })
    }

    /// The open block that the running statement may act on, if it is one that is `wanted`.
    fn innermost(&self, wanted: impl Fn(&Block) -> bool) -> Option<usize> {
        if self.rules.blocks_may_interleave {
            let floor: usize = self.blocks_of_caller();
            return self.blocks[floor..].iter().rposition(wanted).map(|index| floor + index);
        }
        let floor: usize = self.flow.frames.last().map_or(0, |frame| frame.open_blocks);
        self.blocks.len().checked_sub(1).filter(|&index| index >= floor && wanted(&self.blocks[index]))
    }

    fn severity_of_imbalance(&self) -> Severity {
        if self.rules.blocks_may_be_unbalanced { Severity::Warning } else { Severity::Error }
    }

    fn misplaced(&self, message: String) -> Box<Diagnostic> {
        let error = Diagnostic::new(self.severity_of_imbalance(), message);
        Box::new(match self.blocks.last().filter(|block| *block.bracket != WHOLE_FRAME) {
            Some(block) => error.also(block.site, format!("the open block is this `{}`", block.bracket.open)),
            None => error,
        })
    }

    /// Ends all but the first `keep` blocks early. Loops do not go round again.
    pub(crate) fn abandon_blocks(&mut self, keep: usize) -> Fallible {
        while self.blocks.len() > keep
            && let Some(block) = self.blocks.pop()
        {
            self.end(block.role).inspect_err(|_| self.blocks.truncate(keep))?;
        }
        Ok(())
    }

    /// Forgets the block whose body has turned out to have no end, so that it is not reported a second time.
    pub(super) fn drop_unclosed_block(&mut self, bracket: &'static Bracket) {
        if let Some(index) = self.innermost(|block| block.bracket == bracket) {
            self.blocks.remove(index);
        }
    }

    pub(crate) fn report_open_blocks(&mut self, keep: usize) {
        for index in keep..self.blocks.len() {
            let Block { bracket, site, ref role } = self.blocks[index];
            // A scope without an end hides the names below it, just as if their text had been lost.
            if matches!(role, Role::Scope { .. } | Role::Loop { outer_scope: Some(_), .. }) {
                self.lose_text(bracket.never_closed(site));
            } else if !std::ptr::eq(bracket, &WHOLE_FRAME) {
                self.report(Diagnostic { severity: self.severity_of_imbalance(), ..bracket.never_closed(site) });
            }
        }
        // What ending them would say follows from the error above.
        let _ = self.abandon_blocks(keep);
    }
}
