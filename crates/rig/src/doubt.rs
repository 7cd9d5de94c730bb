//! Doubts about a program that may be sound. The watcher notes them in passing, and `rig/warnings.rs` puts them into
//! words once the call or run is over.

use std::sync::Arc;

use rasterline_object::Address;
use rasterline_sim::{Cycle, InterruptSource};
use rasterline_source::{Diagnostic, SourceMap};
use rustc_hash::FxHashSet;

use crate::banks::{Located, Occupant, Target};
use crate::watcher::handlers::{Change, Reliance};
use crate::watcher::raster::Loss;
use crate::watcher::sprites::LateMove;
use crate::watcher::taint::Writer;
use crate::words::Check;

/// More sites of one kind than this are most likely one habit of the program's.
const SITES_OF_A_KIND: usize = 8;

#[derive(Clone, Debug)]
pub(crate) enum Doubt {
    /// What the site read at this address, which only a reset has cleared, was used.
    ResetRam(Address),
    /// The stub at the site answered while the ROM there was banked out.
    HiddenRom,
    /// The handler at the site returned with other values in A, X or Y.
    ChangedRegisters(Vec<Change>),
    ForeignInput(Reliance),
    LostInterrupt(Loss),
    /// The handler at the site keeps returning without acknowledging this.
    StuckInterrupt(InterruptSource),
    LateSprite(LateMove),
    /// The site stored over the opcode at `code`, which then ran.
    OverwrittenCode {
        code: Address,
        assembled: u8,
        found: u8,
    },
    /// The site stored over what `owner` had put in a variable.
    OverwrittenVariable {
        variable: Address,
        owner: Writer,
        is_overrun: bool,
    },
    /// The site jumped to a label whose code was not there.
    WrongBank {
        target: Target,
        instead: Occupant,
    },
}

/// A doubt in words.
#[derive(Clone, Debug)]
pub struct Warning {
    /// Made by [`Check::warning`].
    pub diagnostic: Diagnostic,
    /// What it points into, unless that is the test file.
    pub sources: Option<Arc<SourceMap>>,
    /// Of the warnings with one name and one site, only the first is said.
    pub site: String,
}

/// A doubt, with where and when it first arose.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub check: Check,
    pub site: Located,
    pub cycle: Cycle,
    pub doubt: Doubt,
}

/// This outlives a case, so that a sweep pays for a doubt only once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    seen: Vec<(Check, Address)>,
    /// The changed opcodes that have been looked into, each with the store that changed it.
    pub judged_patches: FxHashSet<(Address, Address)>,
    /// Those that have not been put into words.
    pub fresh: Vec<Sighting>,
}

impl Doubts {
    pub(crate) fn is_news(&self, check: Check, site: Address) -> bool {
        !self.seen.contains(&(check, site))
            && self.seen.iter().filter(|&&(seen, _)| seen == check).count() < SITES_OF_A_KIND
    }

    pub(crate) fn add(&mut self, sighting: Sighting) {
        self.seen.push((sighting.check, sighting.site.address));
        self.fresh.push(sighting);
    }
}
