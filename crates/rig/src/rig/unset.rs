//! Unset values as a test meets them: whether it may read one, and the words for one that was used.

use rasterline_object::Address;
use rasterline_sim::{Direction, Machine, Region};
use rasterline_source::Diagnostic;

use super::Rig;
use super::computer::{Computer, on_machine};
use crate::banks::Located;
use crate::fault::{Fault, Place};
use crate::watcher::shadow::{Cell, FirstRead};
use crate::watcher::taint::{TRACKED, Taint, Writer};
use crate::words::{Check, Register, Vocabulary};

impl Rig {
    /// Fails if any of the bits in `mask` are unset.
    #[inline]
    pub(super) fn require_set(&self, place: Place, taint: Taint, mask: u8) -> Result<(), Fault> {
        if taint.bits() & mask == 0 {
            return Ok(());
        }
        self.watcher.verdict(Fault::ResultUnset(place, taint), taint).map_or(Ok(()), |fault| self.unless_allowed(fault))
    }

    fn taint_of(&self, place: Place) -> Taint {
        match place {
            Place::Register(register) => self.watcher.registers.taint(register),
            Place::HiddenRam(address) => self.watcher.shadow.get(address).taint,
            Place::Memory(address) => match self.computer.region(address, Direction::Read) {
                Region::Ram => self.watcher.shadow.get(address).taint,
                Region::Io => self.watcher.chips.taint(address),
                _ => Taint::CLEAN,
            },
        }
    }

    /// Warns if the bits in `mask`, which the test is about to check, are set only as long as nothing else has run.
    #[inline]
    pub fn doubt_result(&mut self, place: Place, mask: u8) {
        if self.watcher.shadow.has_unset_reads() && self.taint_of(place).bits() & mask != 0 {
            self.watcher.doubt_reset_ram(self.taint_of(place));
        }
    }

    /// Fails if the bits in `mask` of a chip's register are unset.
    pub fn check_setting(&self, register: Address, mask: u8) -> Result<(), Fault> {
        self.require_set(Place::Memory(register), self.watcher.chips.taint(register), mask)
    }

    /// A register as a snapshot shows it. One that nothing has set is `None`, but one that was worked out from an
    /// unset flag is a fault.
    pub fn register_if_set(&self, register: Register) -> Result<Option<u16>, Fault> {
        let taint: Taint = self.watcher.registers.taint(register);
        match self.register(register, 0xFF) {
            Err(_) if register.maximum() == 1 || !taint.comes_from_a_flag() => Ok(None),
            // What `SYS` gave is none of the program's doing.
            Ok(_) if self.state.is_started_by_sys && self.state.inputs.is_none() && taint.sources() != 0 => Ok(None),
            other => other.map(Some),
        }
    }

    /// A byte as a snapshot shows it. It is `None` if nothing has written it, if it is a mere copy of such a byte, or if
    /// only some of its bits have been set. Any other that was worked out from something unset is a fault.
    pub fn read_if_set(&self, address: Address) -> Result<Option<u8>, Fault> {
        let is_ram: bool = self.computer.region(address, Direction::Read) == Region::Ram;
        let &Cell { taint, writer, .. } = self.watcher.shadow.get(address);
        let is_partly_set: bool = taint.unset_address() == Some(address) && taint.bits() != 0xFF;
        match self.read(address, 0xFF) {
            Err(_) if is_ram && (writer == Writer::Nothing || is_partly_set || self.copied_from(address).is_some()) => {
                Ok(None)
            }
            // Filler, which a program may read, comes and goes as the code around it grows.
            Ok(_) if is_ram && self.watcher.shadow.get(address).is_filler() && !self.allows(Check::UnsetMemory) => {
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// The unset byte of which the RAM at `address` holds an unchanged copy.
    pub(super) fn copied_from(&self, address: Address) -> Option<Address> {
        let taint: Taint = self.watcher.shadow.get(address).taint;
        let FirstRead { address: origin, value, .. } = self.watcher.origin(taint)?;
        let byte: u8 = on_machine!(&self.computer, machine => machine.ram().read(address));
        (taint == Taint::unset_memory(origin) && byte == value).then_some(origin)
    }

    pub(super) fn word_reset_ram(&self, check: Check, reader: Located, address: Address) -> Diagnostic {
        check
            .warning(format!("the program counts on {}, which it never set", self.describe(address)))
            .note(format!("it was first read by {}", self.describe_instruction(reader.address)))
            .note("a reset sets it, but a loader or an earlier program may leave anything there")
    }

    pub(super) fn word_hidden_rom(&self, check: Check, stub: Located) -> Diagnostic {
        check
            .warning(format!(
                "the stub at {} answered while the ROM there was banked out",
                self.programs.describe(stub)
            ))
            .note("if it stands for a routine of the ROM, a real machine runs what is in RAM instead")
    }

    /// Says that `subject` depends on something unset, and what that is.
    pub(super) fn depends(&self, subject: &str, taint: Taint) -> Diagnostic {
        // A register that an earlier call set is a source too, but is not to blame.
        let unset: u8 = taint.sources() & self.state.unset_sources;
        let Some(address) = taint.unset_address() else {
            return depends_on_registers(subject, if unset == 0 { taint.sources() } else { unset });
        };
        let origin: Option<FirstRead> = self.watcher.origin(taint);
        let place: String = self.describe_ram(address);
        let mut diagnostic: Diagnostic = if origin.is_some_and(|origin| origin.is_rom) {
            Diagnostic::error(format!("{subject} depends on {place}, in ROM that is not modelled"))
                .help("give real ROMs with `--roms DIR`")
        } else {
            let name: String = self.programs.routine_name(self.programs.locate_data(address, &self.memory()));
            Diagnostic::error(format!("{subject} depends on {place}, which nothing loaded or wrote"))
                .help(format!("set it first, in the program or as in `[{name}] = 0`"))
        };
        diagnostic.notes.extend(
            origin.map(|origin| format!("{place} was first read by {}", self.describe_instruction(origin.reader))),
        );
        if TRACKED.into_iter().any(|register| unset & Taint::source_bit(register) != 0) {
            diagnostic.notes.push(depends_on_registers("it also", unset).message);
        }
        diagnostic
    }
}

fn depends_on_registers(subject: &str, sources: u8) -> Diagnostic {
    let registers: Vec<Register> =
        TRACKED.into_iter().filter(|&register| sources & Taint::source_bit(register) != 0).collect();
    let titles: Vec<String> = registers.iter().map(|register| register.title()).collect();
    let inputs: Vec<String> = registers.iter().map(|register| format!("{}=…", register.word())).collect();
    let slip: &str = if registers.contains(&Register::Carry) { "is a `clc` or `sec` missing? " } else { "" };
    let causes: String = titles.join(" and ").replacen(" and ", ", ", titles.len().saturating_sub(2));
    Diagnostic::error(format!("{subject} depends on {causes}, which the test never set"))
        .help(format!("{slip}if it is an input, give it: `call … {}`", inputs.join(", ")))
}
