//! A step from its start to its end: what the CPU tells the watcher, and which checks that sets off.

use std::ops::ControlFlow;

use rasterline_isa::{Opcode, Standing};
use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Direction, Interrupt, Mapped, Observer, Region, Registers, Role, View};

use super::budget::{Exit, Position};
use super::record::{Entry, MAX_ENTRIES, Step, StepKind};
use super::stack::CallKind;
use super::taint::{Taint, Writer};
use super::{Goal, Watcher, control};
use crate::banks::{Located, Memory, Occupant, Target};
use crate::coverage::Count;
use crate::fault::Purpose;
use crate::rig::STACK_PAGE;
use crate::words::Register;

const RTS: u8 = 0x60;

impl Watcher {
    fn note_entry(&mut self, registers: &Registers, occupant: Occupant) {
        let address: Address = registers.pc;
        let serial: u32 = self.stack.top().map_or(0, |frame| frame.serial);
        match self.entered_in.iter_mut().find(|(entered, _)| *entered == address) {
            Some((_, last)) if *last == serial && self.progress.came_by_backward_branch => return,
            Some((_, last)) => *last = serial,
            None => self.entered_in.push((address, serial)),
        }
        if self.entries.len() <= MAX_ENTRIES {
            let values = [(registers.a, Register::A), (registers.x, Register::X), (registers.y, Register::Y)];
            self.entries.push(Entry {
                address,
                occupant,
                registers: values.map(|(value, name)| (value, self.registers.taint(name))),
            });
        }
    }

    /// Notes where the CPU has come to. The functions that rarely run find the registers here, since to hand them over
    /// would cost every instruction a copy.
    #[inline(always)]
    fn reach(&mut self, registers: Registers, now: Cycle) {
        *self.history.upcoming() = Step { kind: StepKind::Instruction, registers, bytes: [RTS, 0, 0], start: now };
    }

    pub(crate) fn start_step(&mut self, kind: StepKind, registers: Registers, now: Cycle, view: &impl View) {
        self.resume();
        self.reach(registers, now);
        self.history.upcoming().kind = kind;
        self.start_upcoming_step(view);
    }

    #[inline(always)]
    pub(super) fn start_upcoming_step(&mut self, view: &impl View) {
        self.progress.has_moved = true;
        self.history.advance();
        self.traffic.begin(view.stolen_cycles());
        if self.is_measured {
            self.measure_step(view);
        }
    }

    /// Tells the instruments and the budgets that a step begins. Few tests have either, so this stays out of the CPU's loop.
    #[inline(never)]
    fn measure_step(&mut self, view: &impl View) {
        let &mut Step { kind, registers, start: now, .. } = self.history.newest();
        self.traffic.mapped = Some(view.mapped(registers.pc));
        if self.is_followed {
            self.follow_step(kind, registers, now, view);
        }
        if !self.budgets.is_empty() && self.progress.goal != Goal::Return && !matches!(kind, StepKind::Interrupt(_)) {
            let position: Position = self.position(&registers, now);
            for index in 0..self.budgets.len() {
                let memory = || Memory::new(view, now).watched(&self.shadow, self.start);
                if self.budgets[index].way_in(position.pc).is_some_and(|code| self.may_be_there(code, &memory())) {
                    self.budgets[index].enter(position);
                }
            }
        }
    }

    /// Takes the parts of an [`Access`], since to make one would cost every write, and few tests want to hear of them.
    #[inline(never)]
    fn tell_of_write(&mut self, cycle: Cycle, address: Address, value: u8, role: Role, region: Region) {
        let access = Access { cycle, address, value, direction: Direction::Write, role, region };
        if self.is_followed {
            self.instruments.note_write(access);
        }
        if role != Role::Dummy && self.stores.is_on {
            self.note_store(access);
        }
    }

    /// Works out the consequences of the step in progress, if there is one, now that the registers after it are known.
    pub(crate) fn finish_step(&mut self, after: Registers, now: Cycle, view: &impl View) {
        if self.traffic.is_pending {
            self.reach(after, now);
            self.finish_pending_step(view);
        }
    }

    /// Most steps never come here, since [`Observer::executed`] has finished them.
    #[inline(never)]
    fn finish_pending_step(&mut self, view: &impl View) {
        let &mut Step { registers, start: now, .. } = self.history.upcoming();
        let after: &Registers = &registers;
        if self.is_followed {
            self.record_step(after);
        }
        let step: Step = *self.history.newest();
        let mut exit: Option<Exit> = None;
        if let StepKind::Interrupt(_) = step.kind {
            let was_in_handler: bool = self.stack.is_in_interrupt();
            self.require_set(Purpose::Jump, self.traffic.pointer);
            self.enter_handler(CallKind::Interrupt, &step.registers, after, self.registers.status());
            self.begin_interruption(&step, was_in_handler, view);
            self.end_step(true, now, view);
        } else {
            let opcode: Opcode = self.cpu.decode(step.bytes[0]);
            exit = self.finish_instruction(opcode, *after, now, view);
            if self.instruments.hits.is_some() && step.kind == StepKind::Instruction {
                self.count_hit(opcode, &step.registers, after, Memory::new(view, now));
            }
        }
        if !self.budgets.is_empty() && self.progress.goal != Goal::Return {
            self.hold_budgets(exit, after, now);
        }
    }

    /// Applies the checks to an instruction. Where `opcode` is a constant, this folds down to those that concern it.
    #[inline(always)]
    fn finish_instruction(&mut self, opcode: Opcode, after: Registers, now: Cycle, view: &impl View) -> Option<Exit> {
        let was_in_handler: bool = self.stack.is_in_interrupt();
        match self.traffic.data_written(opcode) {
            Some((address, .., Region::Io)) => self.follow_chip_store(address, now, view),
            Some((address, ..)) if self.may_stray(address) => self.check_variable(address, view),
            _ => {}
        }
        if was_in_handler {
            self.follow_handler(opcode, after, view);
        }
        let output: Taint = self.follow_data(opcode, after, view);
        let exit: Option<Exit> = self.follow_control(opcode, after, output, view);
        if exit == Some(Exit::Return) && self.stack.top().is_none() && self.progress.goal == Goal::Return {
            self.progress.returned.get_or_insert((now, view.stolen_cycles()));
        }
        self.end_step(was_in_handler, now, view);
        exit
    }

    #[inline(always)]
    fn end_step(&mut self, is_a_handlers: bool, now: Cycle, view: &impl View) {
        self.traffic.is_pending = false;
        if is_a_handlers && self.progress.returned.is_none() {
            let stolen: Cycle = view.stolen_cycles() - self.traffic.stolen;
            self.progress.handler_cycles += now - self.history.newest().start - stolen;
        }
    }

    #[inline(never)]
    fn count_hit(&mut self, opcode: Opcode, before: &Registers, after: &Registers, memory: Memory<'_>) {
        let mut place: Located = self.programs.locate_instruction(before.pc, &memory.watched(&self.shadow, self.start));
        if self.traffic.is_from_ram && memory.mapped(before.pc) != Mapped::Ram {
            // The instruction has just banked a ROM in over itself.
            place.occupant = Occupant::Unknown;
        } else if !self.traffic.is_from_ram && self.traffic.mapped != Some(memory.mapped(before.pc)) {
            // It has switched its own bank of a cartridge out.
            let occupant = |mapped: Mapped| self.programs.banks().occupant_of_rom(before.pc, mapped);
            place.occupant = self.traffic.mapped.map_or(place.occupant, occupant);
        }
        if let Some(hits) = &mut self.instruments.hits
            && (self.traffic.is_from_ram || place.occupant.tenant().is_some())
        {
            let count: &mut Count = hits.count(opcode, place, before, after);
            if self.traffic.is_from_ram {
                let writer = |offset: u8| self.shadow.get(before.pc.wrapping_add(offset.into())).writer;
                count.modified += u64::from((1..opcode.size()).any(|offset| writer(offset) != writer(0)));
                count.was_written |= writer(0) != Writer::Load;
            }
        }
    }

    /// Records an entry to an address that is watched or has a stub, and tells whether a stub takes over.
    #[inline(never)]
    fn enter_marked(&mut self, registers: Registers, has_stub: bool, memory: Memory<'_>) -> bool {
        if has_stub && self.misses_rom(registers.pc, &memory) {
            return false;
        }
        let memory: Memory<'_> = memory.watched(&self.shadow, self.start);
        let stub: Option<Target> = if has_stub { self.stub_at(registers.pc, &memory) } else { None };
        let stubbed: Option<Occupant> = stub.and_then(|stub| stub.tenant).map(Occupant::Tenant);
        self.note_entry(&registers, stubbed.unwrap_or_else(|| self.programs.locate(registers.pc, &memory).occupant));
        stub.is_some()
    }

    /// Whether the call or run has got where it was going.
    #[inline(always)]
    pub(crate) fn has_arrived(&self, pc: Address) -> bool {
        match self.progress.goal {
            Goal::Return => self.progress.returned.is_some() && self.stack.top().is_none(),
            Goal::Address(address) => pc == address && self.progress.has_moved,
            Goal::Time => false,
        }
    }

    /// Finishes the last step, and ends the run if that was a fault or reached the goal.
    #[inline(always)]
    pub(super) fn look_back(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.reach(registers, now);
        if self.traffic.is_pending {
            self.finish_pending_step(view);
        }
        if self.progress.fault.is_some() || self.has_arrived(registers.pc) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    /// Begins the instruction at `pc`, which [`Watcher::look_back`] has reached, unless it is a stub or may not run.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, pc: Address, view: &impl View) -> ControlFlow<()> {
        // A `jsr` in the stack's page could push over its own operand.
        if pc >= STACK_PAGE + 0x100
            && let Some([opcode, low, high]) = self.shadow.instruction(pc)
            && opcode.writer == Writer::Load
            && !opcode.taint.is_unset()
            && !opcode.is_stub
            && low.is_clean()
            && high.is_clean()
            && !self.watched.contains(pc)
            && let Some(bytes) = view.peek_ram(pc)
            && !control::may_be_dead_end(bytes[0])
        {
            self.history.upcoming().bytes = bytes;
            self.start_upcoming_step(view);
            (self.traffic.is_from_ram, self.traffic.has_operand) = (true, true);
            return ControlFlow::Continue(());
        }
        self.look_closely(view)
    }

    /// The same, for an instruction that is marked, is not in RAM as it was loaded, or may be a dead end.
    #[inline(never)]
    fn look_closely(&mut self, view: &impl View) -> ControlFlow<()> {
        let &mut Step { registers, start: now, .. } = self.history.upcoming();
        let has_stub: bool = self.shadow.get(registers.pc).is_stub;
        let is_stub: bool = (has_stub || self.watched.contains(registers.pc))
            && self.enter_marked(registers, has_stub, Memory::new(view, now));
        if !is_stub {
            self.arrive(registers.pc, now, view);
        }
        if is_stub || self.progress.fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for Watcher {
    const IS_UNROLLED: bool = true;

    #[inline(always)]
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        self.look_back(registers, now, view)?;
        self.look_ahead(registers.pc, view)
    }

    #[inline(always)]
    fn sees(role: Role, direction: Direction) -> bool {
        direction == Direction::Write || !matches!(role, Role::Opcode | Role::Dummy)
    }

    #[inline(always)]
    fn access(&mut self, access: Access) {
        let Access { address, value, region, .. } = access;
        if access.direction == Direction::Write && (self.is_followed || self.stores.is_on) {
            self.tell_of_write(access.cycle, address, value, access.role, region);
        }
        match (access.role, access.direction) {
            (Role::Opcode | Role::Dummy, _) | (Role::Stack, Direction::Write) => {}
            (Role::Operand, _) if self.traffic.has_operand => {}
            (Role::Operand, _) => self.note_operand(address, value, region),
            (Role::Pointer | Role::Vector, _) => self.note_pointer(address, value, region),
            (Role::Data, Direction::Read) => self.traffic.read = Some((address, value, region)),
            (Role::Data, Direction::Write) => self.traffic.written = Some((address, value, region)),
            (Role::Stack, Direction::Read) => self.note_pull(address, value),
        }
    }

    /// Leaves the rare steps pending, so that the copy for each opcode stays small.
    #[inline(always)]
    fn executed(&mut self, opcode: Opcode, after: Registers, now: Cycle, view: &impl View) {
        if opcode.standing == Standing::Documented && !self.is_measured {
            self.finish_instruction(opcode, after, now, view);
        }
    }

    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.finish_step(registers, now, view);
        if self.progress.fault.is_none() {
            self.start_step(StepKind::Interrupt(interrupt), registers, now, view);
        }
    }
}
