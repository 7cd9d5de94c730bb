//! Calling a routine, and running a program.

use rasterline_object::Address;
use rasterline_sim::{Cycle, Machine, Model, NEVER, Observer, Registers, Stop};

use super::computer::{Computer, on_machine};
use super::timeline::Action;
use super::{Activity, Caller, Fault, IDLE_LOOP, Rig, STACK_PAGE};
use crate::banks::Target;
use crate::profile::Profiler;
use crate::watcher::flow::RegisterShadow;
use crate::watcher::record::StepKind;
use crate::watcher::stack::{CallKind, CallStack};
use crate::watcher::taint::{TRACKED, Taint, Writer};
use crate::watcher::{Goal, Watcher};
use crate::words::Register;

/// What A, X and Y hold when the test has not set them: unlike each other, and unlike the ends of loops.
const UNSET_VALUES: [(Register, u8); 3] = [(Register::A, 0x5B), (Register::X, 0xC7), (Register::Y, 0x39)];

/// How long a call or a run took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The cycles that the CPU had for itself. For a call, those in interrupt handlers are left out.
    pub cycles: Cycle,
    /// All the cycles that passed.
    pub elapsed: Cycle,
}

/// Why [`Rig::proceed`] came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Finished,
    /// The CPU is at a stub, which returns when the rig next proceeds.
    Stub(Address),
    /// The cycle at which the caller wanted a pause has come.
    AtCycle,
    /// The caller's observer asked. It hears of the same instruction again when the rig next proceeds.
    Observer,
    /// The machine ended the run: the program wrote to the debug cartridge or, in a rig without checks, cannot go on.
    Stopped(Stop),
}

/// Runs the computer to a cycle, in view of the watcher if one is given. The result is `None` if it was the caller's
/// observer that ended the run.
type Engine<'run> = dyn FnMut(&mut Computer, Option<&mut Watcher>, Cycle) -> Option<Stop> + 'run;

/// The call or run in progress.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    target: Target,
    start: Cycle,
    stolen_before: Cycle,
    deadline: Cycle,
    /// The cycle at which the rig next has work of its own, such as a key to press. It is kept over a pause, so that
    /// pausing changes nothing.
    pub next_duty: Option<Cycle>,
    at_stub: Option<Address>,
    was_given_mask: bool,
}

/// Where a running program had got to. It is put aside while the test calls a routine, and the next run goes on there.
#[derive(Clone)]
pub(super) struct Suspended {
    registers: Registers,
    shadow: RegisterShadow,
    stack: CallStack,
}

impl Suspended {
    pub(super) fn set_register(&mut self, register: Register, value: u16) {
        register.write(&mut self.registers, value);
        self.shadow.set(register, Taint::CLEAN, Writer::Test);
    }
}

impl Rig {
    /// Whether a call or a run has begun and not finished, as in the block of a stub.
    pub fn is_busy(&self) -> bool {
        self.state.task.is_some()
    }

    /// Gets ready to call the routine at `target`. Each value must fit its register.
    pub fn begin_call(&mut self, target: Address, inputs: &[(Register, u16)]) {
        self.record(|| Action::Call(target, inputs.into()));
        let mut registers: Registers = self.computer.registers();
        match self.state.activity {
            Activity::Running => {
                let shadow: RegisterShadow = self.watcher.registers;
                let stack: CallStack = self.watcher.stack.clone();
                self.state.activity = Activity::Suspended(Box::new(Suspended { registers, shadow, stack }));
                self.forget_leftovers(&TRACKED);
            }
            Activity::Fresh => self.state.activity = Activity::Idle,
            Activity::Idle | Activity::Suspended(_) => {}
        }
        // A, X and Y may carry a result into the next call, but a flag that happens to be right is the classic slip.
        self.forget_leftovers(&TRACKED[3..]);
        for &(register, value) in inputs {
            register.write(&mut registers, value);
            self.watcher.registers.set(register, Taint::CLEAN, Writer::Input);
        }
        // A register that nothing has set gets a value that is unlikely to be right by chance. One that an earlier call
        // left becomes its own source, so that `expect preserves` can follow it through this call.
        for (register, value) in UNSET_VALUES {
            let taint: Taint = self.watcher.registers.taint(register);
            let writer: Writer = self.watcher.registers.writer(register);
            let is_given: bool = writer == Writer::Test || inputs.iter().any(|&(given, _)| given == register);
            if taint == Taint::unset(register) {
                register.write(&mut registers, value.into());
            } else if !is_given {
                let sources: u8 = if taint.is_unset() { taint.sources() } else { 0 } | Taint::source_bit(register);
                self.watcher.registers.set(register, taint.with_sources(sources), writer);
            }
        }
        let is_given =
            |register: Register| matches!(self.watcher.registers.writer(register), Writer::Test | Writer::Input);
        let was_given_mask: bool = is_given(Register::Interrupt);
        registers.interrupt |= !was_given_mask;
        registers.decimal &= is_given(Register::Decimal);
        self.state.inputs = Some((registers, self.watcher.registers));
        self.enter(registers, target, IDLE_LOOP, CallKind::Test);
        self.begin(
            Goal::Return,
            target.into(),
            self.computer.cycle().saturating_add(self.state.cycle_limit),
            was_given_mask,
        );
        self.buffer_keys();
    }

    /// Unsets those of `registers` that the test did not assign.
    pub(super) fn forget_leftovers(&mut self, registers: &[Register]) {
        for &register in registers {
            if self.watcher.registers.writer(register) != Writer::Test {
                self.watcher.registers.set(register, Taint::unset(register), Writer::Nothing);
            }
        }
    }

    /// Whether a run has something to go on with.
    pub fn can_run(&self) -> bool {
        match self.state.activity {
            Activity::Fresh => {
                self.programs.entry().is_some()
                    || self.needs_run()
                    || self.programs.parts().is_empty() && self.as_c64().is_some()
            }
            Activity::Idle => self.as_c64().is_some(),
            Activity::Running | Activity::Suspended(_) => true,
        }
    }

    fn resume_program(&mut self) {
        match (std::mem::replace(&mut self.state.activity, Activity::Running), self.programs.entry()) {
            (Activity::Running, _) => {}
            (Activity::Fresh, _) if self.state.starts_itself => self.load_first_file(),
            (Activity::Fresh, _) if self.needs_run() => self.type_run(),
            (Activity::Fresh, Some(entry)) if self.has_cartridge() => self.cold_start(entry),
            (Activity::Fresh, Some(entry)) => self.start_unrecorded(entry, Caller::IdleLoop),
            (Activity::Fresh | Activity::Idle, _) => {
                let registers: Registers = self.lay_idle_loop();
                self.mark_running();
                self.computer.set_registers(registers);
                self.watcher.stack.clear();
                self.watcher.instruments.profiler.iter_mut().for_each(Profiler::begin);
            }
            (Activity::Suspended(program), _) => {
                self.computer.set_registers(program.registers);
                (self.watcher.registers, self.watcher.stack) = (program.shadow, program.stack);
                self.watcher.instruments.profiler.iter_mut().for_each(Profiler::begin);
                self.watcher.budgets.iter_mut().for_each(|budget| budget.resume(self.computer.cycle()));
            }
        }
        self.state.inputs = None;
        if let Some(mut profiler) = self.watcher.instruments.profiler.take() {
            let frames = self.watcher.stack.frames().iter();
            profiler
                .adopt(frames.map(|frame| (self.locate(frame.entry), frame.slot, frame.kind == CallKind::Interrupt)));
            self.watcher.instruments.profiler = Some(profiler);
        }
    }

    pub fn begin_run_for_cycles(&mut self, cycles: Cycle) {
        self.begin_run_to(self.computer.cycle().saturating_add(cycles));
    }

    /// Runs to the end of a frame, so the one in progress counts as the first.
    pub fn begin_run_for_frames(&mut self, frames: u64) {
        let length: Cycle = self.cycles_per_frame().unwrap_or(1);
        self.begin_run_to((self.computer.cycle() / length).saturating_add(frames).saturating_mul(length));
    }

    /// Runs until the beam next enters `line`, so that each of several such runs makes one lap.
    pub fn begin_run_to_line(&mut self, line: u16) {
        let Some(machine) = self.as_c64() else { return };
        let (model, (now, cycle)): (Model, (u16, u8)) = (machine.model(), machine.beam());
        let lines: u16 = (line + model.lines() - now - 1) % model.lines() + 1;
        self.begin_run_for_cycles(Cycle::from(lines) * Cycle::from(model.cycles_per_line()) - Cycle::from(cycle));
    }

    pub fn begin_run_to(&mut self, end: Cycle) {
        self.record(|| Action::RunTo(end));
        self.resume_program();
        self.draw_frames_from(end);
        self.begin(Goal::Time, 0.into(), end, false);
    }

    /// Runs at least one instruction, so that each of several runs to a loop's label makes one lap.
    pub fn begin_run_until(&mut self, target: impl Into<Target>) {
        let target: Target = target.into();
        self.record(|| Action::RunUntil(target));
        self.resume_program();
        self.draw_frames_from(0);
        self.begin(
            Goal::Address(target.address),
            target,
            self.computer.cycle().saturating_add(self.state.cycle_limit),
            false,
        );
    }

    fn begin(&mut self, goal: Goal, target: Target, deadline: Cycle, was_given_mask: bool) {
        let start: Cycle = self.computer.cycle();
        let stolen_before: Cycle = self.computer.stolen_cycles();
        self.state.is_watched |= goal != Goal::Time;
        self.watcher.begin(goal);
        self.state.task =
            Some(Task { target, start, stolen_before, deadline, next_duty: None, at_stub: None, was_given_mask });
        let taints = TRACKED.into_iter().map(|register| self.watcher.registers.taint(register));
        let inherited: u8 = if goal == Goal::Return { 0 } else { self.state.unset_sources };
        self.state.unset_sources =
            taints.filter(|taint| taint.is_unset()).fold(inherited, |all, taint| all | taint.sources());
        self.still = None;
    }

    /// Gives up the call or run in progress, and leaves the machine where it is.
    pub fn abandon(&mut self) {
        self.record(|| Action::Abandon);
        self.state.task = None;
    }

    /// Returns from the stub at which the rig has paused, and goes no further.
    pub fn leave_stub(&mut self) -> Result<(), Fault> {
        self.record(|| Action::LeaveStub);
        if self.state.task.as_mut().and_then(|task| task.at_stub.take()) == Some(self.computer.registers().pc) {
            self.return_from_stub();
        }
        self.watcher.progress.fault.take().map_or(Ok(()), Err)
    }

    /// Ends the run in progress here, as if it had reached its goal.
    pub fn end_run(&mut self) {
        self.record(|| Action::EndRun);
        if let Some(task) = self.state.task.take() {
            self.finish(task);
        }
    }

    /// Goes on with the call or run that has begun.
    pub fn proceed(&mut self) -> Result<Pause, Fault> {
        self.proceed_to(NEVER)
    }

    /// As [`Rig::proceed`], but pauses after the instruction in which the clock reaches `pause_at`.
    pub fn proceed_to(&mut self, pause_at: Cycle) -> Result<Pause, Fault> {
        self.proceed_by(pause_at, &mut |computer, watcher, until| Some(computer.run(until, watcher)))
    }

    /// As [`Rig::proceed_to`], but in view of `observer`, which may be a trace or a set of breakpoints. It hears of
    /// each instruction once the checks have passed the one before.
    pub fn proceed_observed(&mut self, pause_at: Cycle, observer: &mut impl Observer) -> Result<Pause, Fault> {
        self.proceed_by(pause_at, &mut |computer, watcher, until| computer.run_observed(until, watcher, observer))
    }

    /// Stops on the way at the end of each frame, if there is a camera.
    fn proceed_by(&mut self, pause_at: Cycle, engine: &mut Engine<'_>) -> Result<Pause, Fault> {
        while let Some(shot) = self.next_shot().filter(|&shot| shot <= pause_at) {
            let ending: Result<Pause, Fault> = self.proceed_with_checkpoints(shot, engine);
            if self.cycle() >= shot {
                self.shoot();
            }
            if ending != Ok(Pause::AtCycle) || self.cycle() >= pause_at {
                return ending;
            }
        }
        self.proceed_with_checkpoints(pause_at, engine)
    }

    /// Stops on the way wherever the timeline wants a checkpoint.
    fn proceed_with_checkpoints(&mut self, pause_at: Cycle, engine: &mut Engine<'_>) -> Result<Pause, Fault> {
        let Some(mut checkpoint) = self.next_checkpoint() else { return self.advance(pause_at, engine) };
        loop {
            let ending: Result<Pause, Fault> = self.advance(pause_at.min(checkpoint), engine);
            checkpoint = self.record_progress(matches!(ending, Ok(Pause::AtCycle | Pause::Observer)));
            if ending != Ok(Pause::AtCycle) || self.cycle() >= pause_at {
                return ending;
            }
        }
    }

    fn advance(&mut self, pause_at: Cycle, engine: &mut Engine<'_>) -> Result<Pause, Fault> {
        let Some(mut task) = self.state.task.take() else { return Ok(Pause::Finished) };
        self.still = None;
        if task.at_stub.take() == Some(self.computer.registers().pc) {
            self.return_from_stub();
        }
        loop {
            // A stub's return may itself have been a fault, or have reached the goal.
            if task.next_duty.is_none()
                && self.watcher.progress.fault.is_none()
                && !self.watcher.has_arrived(self.computer.registers().pc)
            {
                task.next_duty = Some(task.deadline.min(self.work_keyboard()));
            }
            let mut stop = Stop::Limit;
            if let Some(duty) = task.next_duty {
                let watcher: Option<&mut Watcher> = self.state.is_watched.then_some(&mut self.watcher);
                match engine(&mut self.computer, watcher, duty.min(pause_at)) {
                    None => return Ok(self.suspend(task, Pause::Observer)),
                    // A pause must not hold back a fault, since the caller may end the run there.
                    Some(Stop::Limit) if self.cycle() < duty && self.watcher.progress.fault.is_none() => {
                        return Ok(self.suspend(task, Pause::AtCycle));
                    }
                    Some(other) => stop = other,
                }
                task.next_duty = None;
            }
            let pc: Address = self.computer.registers().pc;
            if let Some(fault) = self.watcher.progress.fault.take() {
                return Err(fault);
            }
            match (stop, self.watcher.progress.goal) {
                // Another bank's code is at the address, so the run goes on as if it had only just begun.
                (_, Goal::Address(_)) if self.watcher.has_arrived(pc) && !self.has_come_to(task.target) => {
                    self.watcher.progress.has_moved = false;
                }
                _ if self.watcher.has_arrived(pc) => break,
                (Stop::Observer, _) => return Ok(self.suspend(Task { at_stub: Some(pc), ..task }, Pause::Stub(pc))),
                (Stop::Jam { .. }, _) if self.state.has_checks => return Err(Fault::Jam),
                (Stop::UnmodelledRom { address, .. }, _) if self.state.has_checks => {
                    return Err(Fault::RunsUnmodelledRom(address));
                }
                (Stop::Drive(fault), _) if self.state.has_checks => return Err(Fault::Drive(fault)),
                (Stop::Jam { .. } | Stop::UnmodelledRom { .. } | Stop::DebugCart(_) | Stop::Drive(_), _) => {
                    self.finish(task);
                    return Ok(Pause::Stopped(stop));
                }
                _ if self.computer.cycle() < task.deadline => {}
                (_, Goal::Time) => break,
                (_, Goal::Return) => {
                    return Err(Fault::NoReturn { target: task.target.address, limit: self.state.cycle_limit });
                }
                (_, Goal::Address(_)) => {
                    let has_returned: bool =
                        self.watcher.stack.frames().first().is_none_or(|frame| frame.kind == CallKind::Interrupt)
                            && self.watcher.history.steps().any(|step| step.registers.pc == IDLE_LOOP);
                    return Err(Fault::NeverReached {
                        target: task.target,
                        limit: self.state.cycle_limit,
                        has_returned,
                    });
                }
            }
        }
        self.finish(task);
        Ok(Pause::Finished)
    }

    /// Keeps `task` for the next time that the rig proceeds.
    fn suspend(&mut self, task: Task, pause: Pause) -> Pause {
        self.state.task = Some(task);
        pause
    }

    fn return_from_stub(&mut self) {
        on_machine!(&mut self.computer, machine => {
            let before: Registers = machine.registers();
            self.watcher.start_step(StepKind::Stub, before, machine.cycle(), machine.view());
            for depth in 1..=2 {
                let address: Address = STACK_PAGE | Address::from(before.sp.wrapping_add(depth));
                self.watcher.note_pull(address, machine.peek(address));
            }
            machine.return_from_subroutine();
            self.watcher.finish_step(machine.registers(), machine.cycle(), machine.view());
        });
    }

    /// How long the call or run in progress has taken so far.
    pub fn timing_so_far(&self) -> Option<Timing> {
        self.state.task.as_ref().map(|task| self.timing_of_task(task))
    }

    #[inline]
    fn timing_of_task(&self, task: &Task) -> Timing {
        let (end, stolen): (Cycle, Cycle) =
            self.watcher.progress.returned.unwrap_or((self.computer.cycle(), self.computer.stolen_cycles()));
        let is_call: bool = self.watcher.progress.goal == Goal::Return;
        let in_handlers: Cycle = if is_call { self.watcher.progress.handler_cycles } else { 0 };
        Timing { cycles: end - task.start - (stolen - task.stolen_before) - in_handlers, elapsed: end - task.start }
    }

    fn finish(&mut self, task: Task) {
        let now: Cycle = self.computer.cycle();
        let is_masked: bool = self.computer.registers().interrupt;
        if self.watcher.progress.goal == Goal::Return {
            // The call ran with interrupts masked on the rig's account. A later run keeps them masked only if the test
            // or the routine asked for that, or if they were masked before.
            let has_own_mask: bool = task.was_given_mask || self.watcher.progress.has_masked_interrupts;
            self.state.masks_interrupts = is_masked && (has_own_mask || self.state.masks_interrupts);
            self.state.called_at = now;
            self.release_key();
        } else {
            self.state.masks_interrupts = is_masked;
        }
        self.state.timing = Some(self.timing_of_task(&task));
        // A mode that the test gave holds for one call or run only.
        for mode in [Register::Decimal, Register::Interrupt] {
            if matches!(self.watcher.registers.writer(mode), Writer::Test | Writer::Input) {
                self.watcher.registers.set(mode, Taint::CLEAN, Writer::Nothing);
            }
        }
        if let Some(profiler) = &mut self.watcher.instruments.profiler {
            profiler.pause(now, self.computer.stolen_cycles());
        }
    }
}
