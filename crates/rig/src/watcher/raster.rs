//! Raster interrupts that never come in their frame: those that a handler acknowledges before they are taken, and those
//! that it asks for when the beam has passed their line.
//!
//! A multiplexer that finds itself late does the work at once and asks for another line. So a loss counts only if the
//! handler leaves the line as it is.

use rasterline_isa::Mnemonic;
use rasterline_object::Address;
use rasterline_sim::{Cycle, Interrupt, Model, NEVER, View};

use super::Watcher;
use super::record::{Step, StepKind};
use super::storm::StormWatch;
use crate::doubt::Doubt;
use crate::words::Check;

const CONTROL: u8 = 0x11;
const RASTER: u8 = 0x12;
const FLAGS: u8 = 0x19;
const MASK: u8 = 0x1A;

/// For how many frames what the program did is taken as its habit.
const FRAMES_REMEMBERED: Cycle = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RasterWatch {
    /// The line that is asked for, once it has been seen.
    line: Option<u16>,
    /// When the beam first reaches it since it was asked for, taken or acknowledged.
    due: Cycle,
    last_taken: Option<Cycle>,
    /// When an interrupt last came in the same half of a frame as the one before.
    last_chained: Option<Cycle>,
    /// The last line whose interrupt may have been lost, and when.
    last_lost: Option<(u16, Cycle)>,
    pub storm: StormWatch,
}

/// What one use of a handler has to do with the raster interrupt.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RasterDuty {
    /// Whether the raster interrupt was on, and running to time.
    is_timed: bool,
    /// The KERNAL's and the CPU's vectors for an IRQ, as they were at the start.
    vectors: [u8; 4],
    /// When the beam reached the line, if that is what the handler was called for.
    fired: Option<Cycle>,
    /// Whether it has read `$D019`, to see what is due.
    has_polled: bool,
    loss: Option<Loss>,
}

/// What a store did to an interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Acknowledged,
    AskedLate,
    /// It asked for the handler's own line again.
    AskedAgain,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loss {
    pub cause: Cause,
    pub handler: Address,
    pub store: Address,
    pub cycle: Cycle,
    pub line: u16,
}

/// The register of the VIC-II's that an address in I/O reaches.
pub(super) fn vic_register(address: Address) -> Option<u8> {
    (0xD000..0xD400).contains(&address).then_some(address as u8 & 0x3F)
}

/// The first cycle after `now` in which the beam enters `line`.
pub(crate) fn next_start_of(line: u16, now: Cycle, model: Model) -> Cycle {
    if line >= model.lines() {
        return NEVER;
    }
    let (current, cycle): (u16, u8) = model.beam(now);
    let lines: u16 = (line + model.lines() - current - 1) % model.lines() + 1;
    now - Cycle::from(cycle) + Cycle::from(lines) * Cycle::from(model.cycles_per_line())
}

fn vectors(now: Cycle, view: &impl View) -> [u8; 4] {
    [0x0314, 0x0315, 0xFFFE, 0xFFFF].map(|address| view.peek(address, now))
}

fn is_enabled(view: &impl View) -> bool {
    view.vic_register(MASK) & 1 != 0
}

fn asked_line(view: &impl View) -> u16 {
    u16::from(view.vic_register(RASTER)) | u16::from(view.vic_register(CONTROL) & 0x80) << 1
}

/// The line of the raster interrupt, if that is on.
pub(crate) fn enabled_line(view: &impl View) -> Option<u16> {
    is_enabled(view).then(|| asked_line(view))
}

impl RasterWatch {
    /// Takes note of the line that is asked for, and returns it if it is a new one.
    fn read_line(&mut self, now: Cycle, model: Model, view: &impl View) -> Option<u16> {
        let line: u16 = asked_line(view);
        if self.line.replace(line) == Some(line) {
            return None;
        }
        self.due = if model.beam(now).0 == line { now } else { next_start_of(line, now, model) };
        Some(line)
    }

    /// If the interrupt is due, it is so no longer. Returns since when it was.
    fn clear(&mut self, now: Cycle, model: Model) -> Option<Cycle> {
        let line: u16 = self.line.filter(|_| self.due <= now)?;
        Some(std::mem::replace(&mut self.due, next_start_of(line, now, model)))
    }
}

impl Watcher {
    pub(super) fn take_raster_interrupt(&mut self, step: &Step, view: &impl View) -> RasterDuty {
        let is_irq: bool = step.kind == StepKind::Interrupt(Interrupt::Irq);
        let Some(model) = view.video_model() else { return RasterDuty::default() };
        // While handlers run back to back they lose raster interrupts too, but that is not what to mend.
        let is_stuck: bool = is_irq && self.follow_requests(step.start, model, view);
        if !is_enabled(view) {
            return RasterDuty::default();
        }
        self.raster.read_line(step.start, model, view);
        let fired: Option<Cycle> = if is_irq { self.raster.clear(step.start, model) } else { None };
        if let Some(fired) = fired {
            if self.raster.last_taken.replace(fired).is_some_and(|last| fired - last <= model.cycles_per_frame() / 2) {
                self.raster.last_chained = Some(fired);
            }
            // These handlers have let interrupts in again, or will never return.
            for index in 0..self.interruptions.len() {
                self.report_loss(self.interruptions[index].raster, view);
                self.interruptions[index].raster.loss = None;
            }
        }
        // A program that has kept the interrupt waiting for so long is between two screens, and has lost its frame anyway.
        let is_overdue: bool = fired.is_some_and(|fired| step.start - fired > model.cycles_per_frame() / 2);
        RasterDuty {
            is_timed: !is_overdue && !is_stuck,
            fired,
            vectors: vectors(step.start, view),
            ..RasterDuty::default()
        }
    }

    /// Follows a handler's read of I/O.
    pub(super) fn note_raster_poll(&mut self, address: Address) {
        if vic_register(address) == Some(FLAGS)
            && let Some(interruption) = self.interruptions.last_mut()
        {
            interruption.raster.has_polled = true;
        }
    }

    /// Follows a store to I/O by the instruction that ended before the cycle `end`.
    #[inline(never)]
    pub(super) fn follow_chip_store(&mut self, address: Address, end: Cycle, view: &impl View) {
        let (Some(register), Some(model)) = (vic_register(address), view.video_model()) else { return };
        match register {
            CONTROL | RASTER => self.follow_request(register, end - 1, model, view),
            FLAGS => self.follow_acknowledgement(end - 1, model, view),
            ..=0x0F if register % 2 == 1 => self.follow_sprite_move(register / 2, end - 1, model, view),
            ..=0x0F => self.follow_sideways_move(register / 2, end - 1, model, view),
            _ => {}
        }
    }

    fn duty(&mut self) -> Option<&mut RasterDuty> {
        let interruption = self.interruptions.last_mut().filter(|_| self.stack.is_in_interrupt());
        interruption.map(|interruption| &mut interruption.raster).filter(|duty| duty.is_timed)
    }

    fn follow_request(&mut self, register: u8, now: Cycle, model: Model, view: &impl View) {
        let (handler, store): (Address, Address) = (self.handler(), self.history.newest().registers.pc);
        let Some(line) = self.raster.read_line(now, model, view) else {
            if let (RASTER, Some(line)) = (register, self.raster.line)
                && let Some(duty) = self.duty().filter(|duty| duty.fired.is_some_and(|at| model.beam(at).0 == line))
            {
                duty.loss.get_or_insert(Loss { cause: Cause::AskedAgain, handler, store, cycle: now, line });
            }
            return;
        };
        self.interruptions.iter_mut().for_each(|interruption| interruption.raster.loss = None);
        let due: Cycle = self.raster.due;
        let Some(duty) = self.duty() else { return };
        // A handler that takes a whole frame is loading a level or the like, and expects to miss every line.
        let is_late = |fired: Cycle| now - fired < model.cycles_per_frame() && next_start_of(line, fired, model) <= now;
        if due > now && duty.fired.is_some_and(is_late) {
            duty.loss = Some(Loss { cause: Cause::AskedLate, handler, store, cycle: now, line });
        }
    }

    fn follow_acknowledgement(&mut self, now: Cycle, model: Model, view: &impl View) {
        let step: Step = *self.history.newest();
        // A read-modify-write first writes back what it read, which has a 1 for whatever was due then.
        let writes_back: bool =
            !matches!(self.cpu.decode(step.bytes[0]).mnemonic, Mnemonic::Sta | Mnemonic::Stx | Mnemonic::Sty);
        if !writes_back && view.vic_register(FLAGS) & 1 == 0 {
            return;
        }
        self.raster.read_line(now, model, view);
        let handler: Address = self.handler();
        // The chip compares line 0 a cycle late.
        let latest: Cycle = now - 2 * Cycle::from(writes_back) - Cycle::from(self.raster.line == Some(0));
        let (Some(due), Some(line)) = (self.raster.clear(latest, model), self.raster.line) else { return };
        if let Some(duty) = self.duty().filter(|duty| duty.fired.is_some() || !duty.has_polled)
            && now - due < model.cycles_per_frame()
        {
            duty.loss = Some(Loss { cause: Cause::Acknowledged, handler, store: step.registers.pc, cycle: now, line });
        }
    }

    /// Call this when a handler has done all that it will about the raster interrupt.
    pub(super) fn report_loss(&mut self, duty: RasterDuty, view: &impl View) {
        let (Some(loss), Some(model)) = (duty.loss.filter(|_| is_enabled(view)), view.video_model()) else { return };
        // A handler that stays in its vector means to come again on the same line of the next frame.
        if loss.cause == Cause::AskedAgain && duty.vectors == vectors(loss.cycle, view) {
            return;
        }
        let is_recent = |cycle: Cycle| cycle + FRAMES_REMEMBERED * model.cycles_per_frame() > loss.cycle;
        let last: Option<(u16, Cycle)> = self.raster.last_lost.replace((loss.line, loss.cycle));
        let earlier: Option<Cycle> = last.filter(|&(line, cycle)| line == loss.line && is_recent(cycle)).unzip().1;
        let is_lost: bool = match loss.cause {
            Cause::Acknowledged => true,
            // A lone interrupt that creeps down the screen also asks for a line just behind the beam, and means the
            // next frame. It has no other in its frame, and does not ask for one line again and again.
            Cause::AskedLate => earlier.is_some() || self.raster.last_chained.is_some_and(is_recent),
            // So does a change of screens, once, and so do two handlers that take turns and have no others between them.
            Cause::AskedAgain => earlier.is_some() && self.raster.last_chained > earlier,
        };
        if is_lost {
            self.warn(Check::LostInterrupt, loss.store, |_| Doubt::LostInterrupt(loss));
        }
    }
}
