//! Whether a routine keeps the interrupt and decimal flags. A `call` gives them fixed values, so to find them the same
//! afterwards proves nothing: `sei` looks like no change at all.

use crate::words::Register;

#[derive(Clone, Debug, Default)]
pub(crate) struct Modes {
    /// The flags that no longer hold what the caller gave, each as the bit of its [`Register`].
    overwritten: u16,
    /// What that was when the status was pushed, by the stack pointer after the push. Oldest first.
    saved: Vec<(u8, u16)>,
}

impl Modes {
    pub(super) fn begin_call(&mut self) {
        self.overwritten = 0;
        self.saved.clear();
    }

    pub(super) fn overwrite(&mut self, flag: Register) {
        self.overwritten |= 1 << flag as u16;
    }

    pub(crate) fn is_overwritten(&self, flag: Register) -> bool {
        self.overwritten & 1 << flag as u16 != 0
    }

    pub(super) fn push(&mut self, sp: u8) {
        self.saved.retain(|&(slot, _)| slot != sp);
        self.saved.push((sp, self.overwritten));
    }

    /// A status that comes from another place than it was pushed to has been kept in a variable, and is taken for the
    /// first that was saved. If none was, the routine has made it up.
    pub(super) fn pull(&mut self, sp: u8) {
        let saved: Option<&(u8, u16)> = self.saved.iter().find(|&&(slot, _)| slot == sp).or(self.saved.first());
        let both: u16 = 1 << Register::Interrupt as u16 | 1 << Register::Decimal as u16;
        self.overwritten = saved.map_or(both, |&(_, overwritten)| overwritten);
    }
}
