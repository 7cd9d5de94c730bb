//! The observer that applies the machine checks to every instruction.

pub(crate) mod budget;
pub(crate) mod chips;
mod control;
mod data;
pub(crate) mod flow;
pub(crate) mod handlers;
mod instruments;
mod modes;
pub(crate) mod observers;
mod progress;
pub(crate) mod raster;
pub(crate) mod record;
pub(crate) mod shadow;
pub(crate) mod sprites;
pub(crate) mod stack;
mod steps;
pub(crate) mod stores;
mod storm;
mod strays;
mod stubs;
pub(crate) mod taint;
mod traffic;
mod unset;

use std::ops::RangeInclusive;
use std::sync::Arc;

use rasterline_isa::Cpu;
use rasterline_object::Address;
use rasterline_sim::Mapped;
use rustc_hash::FxHashSet;

use crate::banks::{Located, Target};
use crate::doubt::{Doubt, Doubts, Sighting};
use crate::fault::{Fault, Purpose};
use crate::profile::Profiler;
use crate::program::Programs;
use crate::words::Check;
use budget::Budget;
use chips::ChipShadow;
use flow::RegisterShadow;
use handlers::Interruption;
pub use instruments::Instruments;
use modes::Modes;
pub(crate) use progress::{Allowed, Goal, Progress};
use raster::RasterWatch;
use record::{Entry, History, Watched};
use shadow::Shadow;
use sprites::SpriteWatch;
use stack::CallStack;
use stores::{Stores, Write};
use strays::Intents;
use taint::Taint;
use traffic::Traffic;
use unset::Echo;

#[derive(Clone)]
pub(crate) struct Watcher {
    pub cpu: Cpu,
    pub programs: Arc<Programs>,
    pub shadow: Shadow,
    pub registers: RegisterShadow,
    pub chips: ChipShadow,
    serial: strays::SerialTraffic,
    pub modes: Modes,
    /// The unset RAM that a run may mean to use as a reset has left it.
    pub reset_ram: &'static [RangeInclusive<Address>],
    echo: Option<Echo>,
    /// The last byte of the built-in KERNAL's code that the program read as data.
    stand_in_read: Option<Address>,
    pub stack: CallStack,
    pub allowed: Allowed,
    pub progress: Progress,
    pub history: History,
    pub budgets: Vec<Budget>,
    pub watched: Watched,
    pub entries: Vec<Entry>,
    /// For each watched address, the use of a routine in which it was last entered.
    entered_in: Vec<(Address, u32)>,
    /// Oldest first. The shadow marks their addresses.
    pub stubs: Vec<Target>,
    /// Where the test last sent the CPU.
    pub start: Option<Target>,
    /// The stubs made since the last call or run began, whose entries it may have missed.
    pub late_stubs: Vec<Address>,
    /// Each address that was written, with the first instruction to do so.
    pub writes: Vec<Write>,
    /// Those of `writes` that went to a cartridge's ROM or flash.
    flash_writes: FxHashSet<(Address, Mapped)>,
    pub stores: Stores,
    pub instruments: Instruments,
    pub doubts: Doubts,
    interruptions: Vec<Interruption>,
    /// Whether an instrument follows each step of the call or run in progress.
    is_followed: bool,
    /// Whether any instrument or budget wants to hear of steps, as [`Watcher::resume`] has found.
    is_measured: bool,
    raster: RasterWatch,
    sprites: SpriteWatch,
    intents: Intents,
    traffic: Traffic,
}

impl Watcher {
    pub(crate) fn new(cpu: Cpu, programs: Arc<Programs>) -> Watcher {
        Watcher {
            cpu,
            intents: Intents::new(&programs),
            programs,
            stubs: Vec::new(),
            start: None,
            shadow: Shadow::new(),
            registers: RegisterShadow::unset(),
            chips: ChipShadow::new(),
            serial: strays::SerialTraffic::default(),
            modes: Modes::default(),
            echo: None,
            stand_in_read: None,
            reset_ram: &[],
            stack: CallStack::default(),
            allowed: Allowed::default(),
            progress: Progress::new(Goal::Time),
            history: History::new(),
            budgets: Vec::new(),
            watched: Watched::default(),
            entries: Vec::new(),
            entered_in: Vec::new(),
            late_stubs: Vec::new(),
            writes: Vec::new(),
            flash_writes: FxHashSet::default(),
            stores: Stores::default(),
            instruments: Instruments::default(),
            doubts: Doubts::default(),
            interruptions: Vec::new(),
            is_followed: false,
            is_measured: false,
            raster: RasterWatch::default(),
            sprites: SpriteWatch::default(),
            traffic: Traffic::default(),
        }
    }

    /// Becomes `original` again, but keeps its instruments and its doubts.
    pub(crate) fn restore(&mut self, original: &Watcher) {
        self.shadow.restore(&original.shadow);
        self.reset_ram = original.reset_ram;
        self.chips.restore(&original.chips);
        self.serial = original.serial;
        self.stack.restore(&original.stack);
        self.stubs.truncate(original.stubs.len());
        self.start = original.start;
        self.interruptions.clone_from(&original.interruptions);
        (self.raster, self.sprites) = (original.raster, original.sprites);
        (self.registers, self.allowed, self.traffic) = (original.registers, original.allowed, original.traffic);
        self.progress.clone_from(&original.progress);
        self.budgets.clone_from(&original.budgets);
        self.history.clear();
        self.entries.clear();
        self.writes.clear();
        self.flash_writes.clear();
        self.stores.restore(&original.stores);
        self.late_stubs.clear();
        self.instruments.profiler.iter_mut().for_each(Profiler::begin);
    }

    /// Forgets the last call or run.
    pub(crate) fn begin(&mut self, goal: Goal) {
        self.progress = Progress::new(goal);
        self.is_followed = self.instruments.begin(goal);
        self.modes.begin_call();
        self.echo = None;
        self.stand_in_read = None;
        self.history.clear();
        self.entries.clear();
        self.entered_in.clear();
        self.stores.begin(goal);
        self.late_stubs.clear();
        self.flash_writes.clear();
        for Write { address, .. } in self.writes.drain(..) {
            self.shadow.get_mut(address).listed = 0;
        }
    }

    /// Call this before the CPU runs, since instruments and budgets may come and go while it rests.
    pub(crate) fn resume(&mut self) {
        self.is_measured = self.is_followed || !self.budgets.is_empty() || self.instruments.hits.is_some();
    }

    #[cold]
    fn report(&mut self, fault: Fault) {
        if self.progress.fault.is_none() && !self.allowed.excuses(&fault) {
            self.progress.fault = Some(fault);
        }
    }

    /// Notes a doubt about the code at `site`, unless `check` is allowed or has been raised there before.
    #[cold]
    pub(crate) fn warn(&mut self, check: Check, site: impl Into<Located>, doubt: impl FnOnce(&Watcher) -> Doubt) {
        let site: Located = site.into();
        if !self.allowed.contains(check) && self.doubts.is_news(check, site.address) {
            let sighting = Sighting { check, site, cycle: self.history.newest().start, doubt: doubt(self) };
            self.doubts.add(sighting);
        }
    }

    #[inline(always)]
    fn require_set(&mut self, purpose: Purpose, taint: Taint) {
        if taint.is_unset() {
            self.use_unset(purpose, taint);
        }
    }
}
