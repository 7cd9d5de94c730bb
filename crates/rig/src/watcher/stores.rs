//! The program's stores, for a test that forbids some or asks what they wrote.

use std::ops::RangeInclusive;

use rasterline_object::Address;
use rasterline_sim::{Access, Cycle, Region, Role};
use rasterline_source::Span;
use rustc_hash::FxHashMap;

use super::record::Watched;
use super::taint::{Taint, Tainted};
use super::{Goal, Watcher};
use crate::fault::Fault;

/// The most values that one call or run records, and the most writes to the SID that wait for a snapshot.
pub const MAX_STORES: usize = 1 << 22;

/// The SID's 32 registers, again and again.
const SID: RangeInclusive<Address> = 0xD400..=0xD7FF;

/// Which stores a test will ask about.
#[derive(Clone, Debug, Default)]
pub struct StoreInterest {
    pub addresses: Watched,
    pub is_everywhere: bool,
    pub has_sid: bool,
}

/// Addresses to which the program must not store, and the statement that says so.
#[derive(Clone, Debug)]
pub struct Guard {
    pub addresses: RangeInclusive<Address>,
    pub statement: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SidWrite {
    pub cycle: Cycle,
    /// Which of the case's calls made it, counted from 1; `None` in a run.
    pub call: Option<u32>,
    pub register: u8,
    pub value: u8,
}

#[derive(Clone, Default)]
pub(crate) struct Stores {
    /// Whether there is any guard or interest. Without one, a store costs only the look at this.
    pub is_on: bool,
    pub interest: StoreInterest,
    pub guards: Vec<Guard>,
    /// What the last call or run wrote to each address of interest, and how many values that is in all.
    pub values: FxHashMap<Address, Vec<Tainted>>,
    pub count: usize,
    pub sid: Vec<SidWrite>,
    pub calls: u32,
}

impl Stores {
    #[inline]
    pub(super) fn begin(&mut self, goal: Goal) {
        if self.is_on {
            self.values.clear();
            self.count = 0;
            self.calls += u32::from(goal == Goal::Return);
        }
    }

    #[inline]
    pub(super) fn restore(&mut self, original: &Stores) {
        if self.is_on {
            self.clone_from(original);
        }
    }

    /// An instruction's taints are known only after its bus cycles.
    #[inline(never)]
    pub(super) fn taint_last(&mut self, address: Address, taint: Taint) {
        if let Some(last) = self.values.get_mut(&address).and_then(|values| values.last_mut()) {
            last.taint = taint;
        }
    }
}

impl Watcher {
    /// Hears of a store or a push.
    #[inline(never)]
    pub(super) fn note_store(&mut self, Access { address, value, cycle, role, region, .. }: Access) {
        let stores: &mut Stores = &mut self.stores;
        let StoreInterest { addresses, is_everywhere, has_sid } = &stores.interest;
        if role == Role::Data && (*is_everywhere || addresses.contains(address)) && stores.count <= MAX_STORES {
            stores.values.entry(address).or_default().push(Tainted { value, taint: Taint::CLEAN });
            stores.count += 1;
        }
        if *has_sid && region == Region::Io && SID.contains(&address) && stores.sid.len() <= MAX_STORES {
            let call: Option<u32> = (self.progress.goal == Goal::Return).then_some(stores.calls);
            stores.sid.push(SidWrite { cycle, call, register: address as u8 & 0x1F, value });
        }
        if let Some(guard) = stores.guards.iter().find(|guard| guard.addresses.contains(&address)) {
            let fault = Fault::GuardedStore { guard: guard.statement, address, value };
            self.report(fault);
        }
    }

    /// Where the last instruction stored, if it did.
    pub(crate) fn last_store(&self) -> Option<Address> {
        self.traffic.written.map(|written| written.0)
    }
}
