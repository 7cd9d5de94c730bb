//! Stores and jumps that reach something other than their source meant: code, one of the linker's variables, or the
//! wrong bank.

use std::sync::Arc;

use rasterline_isa::{Mode, Opcode};
use rasterline_object::Address;
use rasterline_sim::{Cycle, Mapped, View};
use rustc_hash::FxHashMap;

use super::Watcher;
use super::record::{Step, Watched};
use super::taint::Writer;
use crate::banks::{Located, Memory, Occupant, Target};
use crate::doubt::Doubt;
use crate::program::Programs;
use crate::program::intent::{Aim, Licence};
use crate::words::Check;

/// A copy of this many bytes that are not all alike is taken for new code.
const SHORTEST_OVERLAY: usize = 64;

/// Whether a drive has been sending, as far as the program's reads of the serial bus show.
#[derive(Clone, Copy, Default)]
pub(super) struct SerialTraffic {
    lines: u8,
    changes: u8,
}

impl SerialTraffic {
    #[cold]
    pub(super) fn note(&mut self, port: u8) {
        let lines: u8 = port >> 6;
        self.changes = self.changes.saturating_add((std::mem::replace(&mut self.lines, lines) != lines).into());
    }

    /// It takes more than this to ask for a file and get its first byte.
    fn has_loaded(self) -> bool {
        self.changes >= 16
    }
}

/// What the sources say, remembered as it is needed. It is the same for every case.
#[derive(Clone)]
pub(super) struct Intents {
    variables: Watched,
    pub has_banks: bool,
    pub has_sources: bool,
    licences: FxHashMap<Address, Licence>,
    /// By address, whether the store there has been found to have [`Licence::Any`], as nearly all have.
    is_free: Vec<bool>,
    /// By the jump and its destination.
    targets: FxHashMap<(Located, Address), Option<Target>>,
}

impl Intents {
    fn set_free(&mut self, store: Address) {
        self.is_free.resize(self.is_free.len().max(usize::from(store) + 1), false);
        self.is_free[usize::from(store)] = true;
    }

    pub(super) fn new(programs: &Programs) -> Intents {
        Intents {
            variables: Watched::new(programs.variable_addresses()),
            has_banks: programs.has_banks(),
            has_sources: programs.has_sources(),
            licences: FxHashMap::default(),
            is_free: Vec::new(),
            targets: FxHashMap::default(),
        }
    }
}

fn has_pointer(opcode: Opcode) -> bool {
    !matches!(
        opcode.mode,
        Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY | Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY
    )
}

impl Watcher {
    /// Whether the program has changed the operand of the instruction at `address`, which then works as a pointer.
    fn is_patched(&self, address: Address, opcode: Opcode) -> bool {
        (1..opcode.size()).any(|offset| self.shadow.get(address.wrapping_add(offset.into())).writer != Writer::Load)
    }

    fn licence(&mut self, store: Address, view: &impl View) -> Licence {
        let is_the_systems: bool = match view.mapped(store) {
            Mapped::Basic | Mapped::Kernal => true,
            // A cartridge's loader prepares the machine as the KERNAL would.
            Mapped::Cartridge { .. } => {
                let found: Opcode = self.cpu.decode(view.peek(store, self.history.newest().start));
                !self.programs.has_instruction(store, found)
            }
            _ => false,
        };
        if is_the_systems {
            return Licence::None;
        }
        self.intents.licences.entry(store).or_insert_with(|| self.programs.licence(store)).clone()
    }

    /// Whether this step's store to `address` is worth a [`Watcher::check_variable`].
    #[inline(always)]
    pub(super) fn may_stray(&mut self, address: Address) -> bool {
        if !self.intents.variables.contains(address) {
            return false;
        }
        let pc: Address = self.history.newest().registers.pc;
        !(self.traffic.is_from_ram && self.intents.is_free.get(usize::from(pc)) == Some(&true))
    }

    /// Call this before the shadow has the store to `variable`.
    #[inline(never)]
    pub(super) fn check_variable(&mut self, variable: Address, view: &impl View) {
        let &mut Step { registers, bytes, start, .. } = self.history.newest();
        let owner: Writer = self.shadow.get(variable).writer;
        let is_overrun: bool = match self.licence(registers.pc, view) {
            Licence::Any => return self.intents.set_free(registers.pc),
            Licence::Within(own) if own.contains(&variable.into()) => return,
            Licence::Within(_) => true,
            Licence::None => false,
        };
        // The system may use its zero page until the program has moved in. A loader that has since been switched off
        // was not the program.
        let is_in_use: bool = match owner {
            Writer::Instruction(store) => {
                self.licence(store, view) != Licence::None
                    && self.programs.has_instruction(store, self.cpu.decode(view.peek(store, start)))
            }
            other => other == Writer::Test,
        };
        let opcode: Opcode = self.cpu.decode(bytes[0]);
        let is_aimed: bool = has_pointer(opcode) || self.traffic.is_from_ram && self.is_patched(registers.pc, opcode);
        if (is_overrun || is_in_use) && !is_aimed {
            self.warn(Check::OverwrittenVariable, registers.pc, |_| Doubt::OverwrittenVariable {
                variable,
                owner,
                is_overrun,
            });
        }
    }

    /// The CPU is about to run the opcode at `pc`, which `store` has written.
    #[inline(never)]
    pub(super) fn check_opcode(&mut self, pc: Address, store: Address, now: Cycle, view: &impl View) {
        let Some(assembled) = self.programs.banks().resident_opcode(pc) else { return };
        let found: u8 = view.peek(pc, now);
        if found != assembled
            && !self.allowed.contains(Check::OverwrittenCode)
            && self.doubts.judged_patches.insert((pc, store))
            && self.is_stray(pc, store, now, view)
        {
            self.warn(Check::OverwrittenCode, store, |_| Doubt::OverwrittenCode { code: pc, assembled, found });
        }
    }

    /// A patch or an overlay names the code that it is for. Through a pointer, a patch is one instruction, and an
    /// overlay starts at a label or is long. A fill or a table that runs over is neither.
    fn is_stray(&self, pc: Address, store: Address, now: Cycle, view: &impl View) -> bool {
        let is_same_store = |address: &Address| self.shadow.get(*address).writer == Writer::Instruction(store);
        let start: Address = (0..=pc).rev().take_while(is_same_store).last().unwrap_or(pc);
        let run: Vec<u8> = (start..=Address::MAX).take_while(is_same_store).map(|at| view.peek(at, now)).collect();
        let starts_code: bool = self.programs.banks().resident_opcode(start).is_some();
        let is_overlay: bool = run.iter().any(|&byte| byte != run[0])
            && (run.len() >= SHORTEST_OVERLAY || starts_code && self.programs.label_at(start).is_some());
        let opcode: Opcode = self.cpu.decode(view.peek(store, now));
        let is_patch: bool = starts_code && run.len() <= 3;
        if has_pointer(opcode) || self.is_patched(store, opcode) {
            // A loader brings code of any length, and its decruncher in small pieces.
            return !is_overlay && !is_patch && !self.serial.has_loaded();
        }
        match self.programs.aim_of_store(store) {
            Aim::Code => false,
            Aim::Data => run.len() < SHORTEST_OVERLAY || !is_overlay,
            Aim::Other => !is_overlay && !is_patch,
        }
    }

    /// The last instruction was a `jsr` or a `jmp` to `destination`, where more than one thing can be.
    #[inline(never)]
    pub(super) fn check_jump(&mut self, destination: Address, view: &impl View) {
        let &mut Step { registers, start, .. } = self.history.newest();
        if !self.programs.banks().is_disputed(destination) || self.shadow.get(destination).is_stub {
            return;
        }
        let programs: &Arc<Programs> = &self.programs;
        let memory = Memory::new(view, start).watched(&self.shadow, self.start);
        let from: Located = programs.locate_instruction(registers.pc, &memory);
        // Code that is nobody's may stand where a bank was assembled, and has not got that bank's source.
        if from.occupant.tenant().is_none() && programs.banks().is_disputed(registers.pc) {
            return;
        }
        let meant = || programs.label_meant(from, destination).map(|(_, target)| programs.banks().narrow(target));
        let Some(target) = *self.intents.targets.entry((from, destination)).or_insert_with(meant) else { return };
        let Some(tenant) = target.tenant else { return };
        if programs.locate_instruction(destination, &memory).occupant != Occupant::Tenant(tenant)
            && self.doubts.is_news(Check::WrongBank, from.address)
            && !programs.banks().is_mapped(target, &memory)
        {
            let instead: Occupant = programs.banks().usurper(target, &memory);
            self.warn(Check::WrongBank, from, |_| Doubt::WrongBank { target, instead });
        }
    }
}
