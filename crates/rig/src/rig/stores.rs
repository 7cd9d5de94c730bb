//! What the program stores: forbidding it, listing it, and finding it in the RAM under ROM and I/O.

use rasterline_object::Address;
use rasterline_sim::Machine;

use super::Rig;
use super::computer::{Computer, on_machine};
use super::timeline::Action;
use crate::fault::{Fault, Place};
use crate::watcher::stores::{Guard, MAX_STORES, SidWrite, StoreInterest};
use crate::watcher::taint::{Taint, Tainted, Writer};

impl Rig {
    /// Says which stores to record. The program cannot tell the difference.
    pub fn record_stores(&mut self, interest: StoreInterest) {
        self.watcher.stores.is_on |= interest.is_everywhere || interest.has_sid || !interest.addresses.is_empty();
        self.watcher.stores.interest = interest;
    }

    /// Makes it a fault for the program to store or push to the guard's addresses.
    pub fn add_guard(&mut self, guard: Guard) {
        self.record(|| Action::AddGuard(guard.clone()));
        (self.state.is_watched, self.watcher.stores.is_on) = (true, true);
        self.watcher.stores.guards.push(guard);
    }

    pub fn guards(&self) -> &[Guard] {
        &self.watcher.stores.guards
    }

    /// The values that the last call or run stored at `address`, which must all be set. `None` if it made more than
    /// [`MAX_STORES`] of the stores that are recorded.
    pub fn stores(&self, address: Address) -> Option<Result<Vec<u8>, Fault>> {
        let values = self.watcher.stores.values.get(&address).into_iter().flatten();
        let checked =
            |&Tainted { value, taint }: &Tainted| self.require_set(Place::Memory(address), taint, 0xFF).map(|()| value);
        (self.watcher.stores.count <= MAX_STORES).then(|| values.map(checked).collect())
    }

    /// The writes to the SID since they were last taken. `None` if there were more than [`MAX_STORES`].
    pub fn take_sid_writes(&mut self) -> Option<Vec<SidWrite>> {
        Some(std::mem::take(&mut self.watcher.stores.sid)).filter(|writes| writes.len() <= MAX_STORES)
    }

    /// Where the last instruction stored, if it did. A push does not count.
    pub fn last_store(&self) -> Option<Address> {
        self.watcher.last_store()
    }

    /// A byte of RAM, whatever is banked over it. The bits in `mask` must be set.
    pub fn read_ram(&self, address: Address, mask: u8) -> Result<u8, Fault> {
        self.require_set(Place::Memory(address), self.watcher.shadow.get(address).taint, mask)?;
        Ok(on_machine!(&self.computer, machine => machine.ram().read(address)))
    }

    /// Stores in RAM, whatever is banked over it.
    pub fn write_ram(&mut self, address: Address, value: u8) {
        self.record(|| Action::WriteRam(address, value));
        self.watcher.shadow.write(address, Taint::CLEAN, Writer::Test);
        self.computer.load(address, &[value]);
        self.disturb();
    }
}
