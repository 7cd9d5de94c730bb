//! An interrupt that no handler acknowledges. It is taken again after every `rti`, and the main program never runs.
//!
//! A handler may serve one chip and leave the other for its next use, so only a request that outlasts several counts.

use rasterline_object::Address;
use rasterline_sim::{Cycle, InterruptSource, Mapped, Model, View};

use super::Watcher;
use crate::doubt::Doubt;
use crate::words::Check;

/// How many handlers in a row must pass over a request, and how many if they take a frame between them.
const ROUNDS_OF_A_STORM: u32 = 8;
const ROUNDS_OF_A_SLOW_STORM: u32 = 2;

const KERNAL_IRQ_VECTOR: Address = 0x0314;

/// One request, from the first handler that found it.
#[derive(Clone, Copy, Debug)]
struct Request {
    raised: Cycle,
    first_taken: Cycle,
    /// How many handlers have left it standing.
    rounds: u32,
    is_reported: bool,
}

/// The requests of the VIC-II and of CIA 1, as the last IRQ found them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StormWatch([Option<Request>; 2]);

impl Watcher {
    /// Call this when an IRQ that began at `now` has been taken. Tells whether some request is being passed over.
    pub(super) fn follow_requests(&mut self, now: Cycle, model: Model, view: &impl View) -> bool {
        let mut is_stuck: bool = false;
        for (index, source) in [InterruptSource::Vic, InterruptSource::Cia1].into_iter().enumerate() {
            let last: Option<Request> = self.raster.storm.0[index].take();
            let Some(raised) = view.interrupting_since(source, now) else { continue };
            let mut request: Request = match last {
                Some(last) if last.raised == raised => Request { rounds: last.rounds.saturating_add(1), ..last },
                _ => Request { raised, first_taken: now, rounds: 0, is_reported: false },
            };
            let is_slow: bool = now - request.first_taken >= model.cycles_per_frame();
            let enough: u32 = if is_slow { ROUNDS_OF_A_SLOW_STORM } else { ROUNDS_OF_A_STORM };
            if request.rounds >= enough && !std::mem::replace(&mut request.is_reported, true) {
                self.warn(Check::StuckInterrupt, self.own_handler(now, view), |_| Doubt::StuckInterrupt(source));
            }
            is_stuck |= request.rounds >= ROUNDS_OF_A_SLOW_STORM;
            self.raster.storm.0[index] = Some(request);
        }
        is_stuck
    }

    /// The handler that has just been entered, or the one that the KERNAL is about to pass on to.
    fn own_handler(&self, now: Cycle, view: &impl View) -> Address {
        let vector = || Address::from_le_bytes([0, 1].map(|offset| view.peek(KERNAL_IRQ_VECTOR + offset, now)));
        if view.mapped(self.handler()) == Mapped::Kernal { vector() } else { self.handler() }
    }
}
