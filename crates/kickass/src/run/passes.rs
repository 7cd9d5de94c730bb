//! Passes, the start and end of a statement, and what happens after an error.

use rasterline_asm::{Fallible, limits};
use rasterline_object::RowKind;
use rasterline_source::{Diagnostic, Site};

use super::journal::Event;
use super::outcome::Row;
use super::{Draft, Machine, Memo, Statement};
use crate::memory::{Chunk, ChunkId, Position, Relocation};
use crate::program::{CodeIndex, Op};

/// How many statements are blamed when none can finish. The others mostly wait for these.
const BLAMED: usize = 3;

impl Machine<'_, '_> {
    pub(super) fn run_passes(&mut self) {
        self.made.passes = 1;
        self.add_default_segment();
        self.add_namespaces();
        self.run();
        let mut waiting: usize = self.waiting().count();
        while !self.is_stopped {
            self.keep_globals();
            let has_placed: bool = self.place_followers();
            if waiting == 0 {
                return self.report_unplaced();
            }
            self.later_pass();
            let before: usize = std::mem::replace(&mut waiting, self.waiting().count());
            if waiting == before && !has_placed {
                return self.report_deadlock();
            }
        }
    }

    fn waiting(&self) -> impl Iterator<Item = &Statement> {
        self.journal
            .events
            .iter()
            .filter_map(|event| if let Event::Waiting(statement) = event { Some(&**statement) } else { None })
    }

    fn later_pass(&mut self) {
        self.made.passes = self.made.passes.saturating_add(1);
        self.journal.record_fields();
        for event in std::mem::take(&mut self.journal.events) {
            self.steps += 1;
            match event {
                _ if self.is_stopped => return,
                Event::Set(slot, value) => {
                    self.journal.set(slot, value);
                    self.journal.commit();
                }
                Event::Field(change) => self.journal.restore_field(*change),
                Event::Encoding(encoding) => {
                    self.encoding = encoding;
                    self.journal.events.push(event);
                }
                Event::Waiting(statement)
                    if statement.guard.is_some_and(|id| self.made.assertions[id.index()].error.is_some()) => {}
                Event::Waiting(statement) => {
                    (self.statement, self.frame, self.next) = (*statement, statement.frame, statement.begin + 1);
                    self.open_draft();
                    self.run();
                }
            }
        }
    }

    fn report_deadlock(&mut self) {
        self.report_unplaced();
        if self.world.reports.has_errors() || self.waiting().all(|statement| statement.is_dispensable) {
            return;
        }
        let mut stuck: Vec<Statement> = self.waiting().copied().collect();
        // Those that others wait for come first.
        stuck.sort_by_key(|statement| matches!(statement.memo, Memo::Opcode(..)));
        for statement in stuck.into_iter().take(BLAMED) {
            self.frame = statement.frame;
            let error = Diagnostic::error("this value can never be worked out")
                .note("it depends on itself, on a label in code that does not run, or on a list that was filled before its labels were known");
            self.world.report(error, self.site_of(statement.begin));
        }
    }

    /// Runs to the end of the program, or in a later pass to that of the statement.
    fn run(&mut self) {
        while let Err(error) = self.take_steps() {
            if !self.is_stopped && self.catch(&error) {
                continue;
            }
            self.report(*error);
            self.stack.clear();
            self.returns.clear();
            self.journal.commit();
            self.is_stopped |= self.world.reports.is_full();
            if self.is_stopped || !self.is_first_pass() {
                return;
            }
            if let (true, Op::Begin { recovery }) =
                (std::mem::take(&mut self.draft.is_open), self.program.code[self.statement.begin as usize])
            {
                self.next = recovery;
            }
        }
    }

    fn report(&mut self, mut error: Diagnostic) {
        self.steps += 48;
        match self.statement.guard.filter(|_| !self.is_first_pass() && !self.is_stopped) {
            Some(id) => self.made.assertions[id.index()].error = Some(error.message),
            // It is only the echo of an earlier one.
            None if error.message.is_empty() => {}
            None => {
                if let Some(&(after_call, _)) = self.returns.first() {
                    error = error.also(self.site_of(after_call - 1), "in this call");
                }
                self.world.report(error, self.site());
            }
        }
    }

    fn open_draft(&mut self) {
        let mut bytes: Vec<u8> = std::mem::take(&mut self.draft.bytes);
        bytes.clear();
        self.draft = Draft { is_open: true, bytes, effects: self.made.effects.len(), ..Draft::default() };
    }

    pub(super) fn begin(&mut self) {
        self.journal.commit();
        self.statement = Statement {
            begin: self.next - 1,
            order: self.statement.order + 1,
            position: Position { chunk: self.chunk, offset: self.made.memory.chunk(self.chunk).bytes.len() as u32 },
            size: 0,
            segment: self.segment,
            frame: self.frame,
            guard: self.guards.iter().rfind(|guard| guard.catches).map(|guard| guard.assertion),
            memo: Memo::None,
            is_dispensable: false,
        };
        self.open_draft();
    }

    pub(super) fn end(&mut self) -> Fallible {
        self.judge_reads();
        if self.is_first_pass() {
            self.claim_room()?
        } else {
            self.fill_room()?
        }
        self.draft.is_open = false;
        if !self.draft.waits {
            self.journal.commit();
            return Ok(());
        }
        self.made.effects.truncate(self.draft.effects);
        self.journal.postpone(self.statement, self.is_first_pass());
        if self.journal.events.len() > limits::TREE_SIZE / 2 {
            return Err(self.stop("too many statements wait for later labels".to_owned()));
        }
        self.spend(2)
    }

    fn count_bytes(&mut self) -> Fallible {
        self.size += self.draft.bytes.len();
        if self.size > limits::OUTPUT_SIZE {
            return Err(self.too_many_bytes());
        }
        Ok(())
    }

    pub(super) fn too_many_bytes(&mut self) -> Box<Diagnostic> {
        self.stop(format!("the program has more than the limit of {} MB", limits::OUTPUT_SIZE >> 20))
    }

    fn claim_room(&mut self) -> Fallible {
        if self.draft.is_unsized {
            let is_relocated: bool = self.made.memory.chunk(self.chunk).relocation != Relocation::None;
            let relocation: Relocation = if is_relocated { Relocation::Continues } else { Relocation::None };
            let own: ChunkId = self.made.memory.continue_after(self.chunk, relocation);
            self.made.memory.chunk_mut(own).is_sized = false;
            self.chunk = self.made.memory.continue_after(own, relocation);
            self.statement.memo = Memo::Unsized(own);
            self.add_row(Position { chunk: own, offset: 0 }, None);
        } else if !self.draft.bytes.is_empty() {
            self.count_bytes()?;
            self.statement.size = self.draft.bytes.len() as u32;
            let chunk: &mut Chunk = self.made.memory.chunk_mut(self.chunk);
            chunk.bytes.extend_from_slice(&self.draft.bytes);
            chunk.unfinished += u32::from(self.draft.waits);
            self.add_row(self.statement.position, Some(self.statement.size));
        }
        Ok(())
    }

    fn add_row(&mut self, position: Position, size: Option<u32>) {
        let is_dumped: bool = self
            .world
            .settings
            .stand_in
            .as_ref()
            .is_some_and(|flags| flags.wants_debug_dump || flags.byte_dump.is_some());
        if self.world.options.debug_information || is_dumped {
            let site: Site = self.site_of(self.statement.begin);
            self.made.rows.push(Row { position, size, kind: self.draft.kind.unwrap_or(RowKind::Data), site });
        }
    }

    fn fill_room(&mut self) -> Fallible {
        let Statement { position, size, memo, .. } = self.statement;
        match memo {
            _ if self.draft.waits => {}
            Memo::Unsized(own) => {
                self.count_bytes()?;
                let chunk: &mut Chunk = self.made.memory.chunk_mut(own);
                (chunk.bytes, chunk.is_sized) = (std::mem::take(&mut self.draft.bytes), true);
                self.made.memory.pass_on(own);
            }
            _ if self.draft.bytes.len() != size as usize => {
                fail!("this made {size} bytes in the first pass, and makes {} now", self.draft.bytes.len())
            }
            _ => {
                let chunk: &mut Chunk = self.made.memory.chunk_mut(position.chunk);
                chunk.bytes[position.offset as usize..][..size as usize].copy_from_slice(&self.draft.bytes);
                chunk.unfinished -= u32::from(size > 0);
            }
        }
        Ok(())
    }

    /// Charges for a stretch of code that is about to run once more.
    #[inline]
    pub(super) fn spend_on(&mut self, start: CodeIndex, end: CodeIndex) -> Fallible {
        self.spend(1 + (end - start) as usize / 8)
    }
}
