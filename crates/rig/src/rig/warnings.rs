//! Doubts in words, each at its line of the program.

use std::sync::Arc;

use rasterline_object::Address;
use rasterline_sim::{Cycle, InterruptSource};
use rasterline_source::{Diagnostic, Site, SourceMap};

use super::Rig;
use crate::banks::{Located, Occupant};
use crate::doubt::{Doubt, Doubts, Sighting, Warning};
use crate::watcher::handlers::{Change, Reliance};
use crate::watcher::raster::{Cause, Loss};
use crate::watcher::sprites::{Harm, LateMove};
use crate::watcher::taint::Writer;
use crate::words::{Check, Register};

impl Rig {
    pub fn allows(&self, check: Check) -> bool {
        self.watcher.allowed.contains(check)
    }

    #[inline]
    pub fn has_warnings(&self) -> bool {
        !self.watcher.doubts.fresh.is_empty()
    }

    /// What has been doubted since this was last asked. A site comes once, until [`Rig::forget_warnings`].
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.watcher.doubts.fresh).iter().map(|sighting| self.warning(sighting)).collect()
    }

    pub fn forget_warnings(&mut self) {
        self.watcher.doubts = Doubts::default();
    }

    fn warning(&self, Sighting { check, site, cycle, doubt }: &Sighting) -> Warning {
        let site: Located = if site.occupant == Occupant::Unknown { self.locate(site.address) } else { *site };
        let (mut diagnostic, culprit): (Diagnostic, Located) = self.word(*check, site, doubt);
        if self.has_run() && !matches!(doubt, Doubt::LostInterrupt(_) | Doubt::LateSprite(_)) {
            diagnostic.notes.extend(self.clock().moment(*cycle).map(|moment| format!("this first happened {moment}")));
        }
        let (place, sources): (Option<Site>, Option<&Arc<SourceMap>>) = self.programs.site_at(culprit).unzip();
        let line: String =
            self.programs.site_at(site).map(|(site, sources)| sources.describe(site.span)).unwrap_or_default();
        Warning {
            diagnostic: diagnostic.maybe_at(place),
            sources: sources.cloned(),
            site: format!("{} {line}", self.programs.describe(site)),
        }
    }

    /// The words for a doubt, and the instruction to point at.
    fn word(&self, check: Check, site: Located, doubt: &Doubt) -> (Diagnostic, Located) {
        match doubt {
            Doubt::ResetRam(address) => (self.word_reset_ram(check, site, *address), site),
            Doubt::HiddenRom => (self.word_hidden_rom(check, site), site),
            Doubt::ChangedRegisters(changes) => self.word_changes(check, site, changes),
            Doubt::ForeignInput(reliance) => (self.word_reliance(check, reliance), self.locate(reliance.taker)),
            Doubt::LostInterrupt(loss) => (self.word_loss(check, loss), site),
            Doubt::StuckInterrupt(source) => (self.word_storm(check, site, *source), site),
            Doubt::LateSprite(late) => (self.word_late_move(check, late), site),
            &Doubt::OverwrittenCode { code, assembled, found } => {
                let message: String = format!("the code at {} ran after it was overwritten", self.describe(code));
                let source = self.programs.source_line(code.into(), assembled);
                let mut diagnostic: Diagnostic = check.warning(message).note(format!(
                    "its opcode was changed from ${assembled:02x} to ${found:02x} by {}",
                    self.describe_instruction(site.address)
                ));
                diagnostic.notes.extend(source.map(|(place, text)| format!("it was {place}: {}", text.trim())));
                (diagnostic.help("is an index or a pointer out of range?"), site)
            }
            &Doubt::OverwrittenVariable { variable, owner, is_overrun } => {
                self.word_variable(check, site, variable, owner, is_overrun)
            }
            &Doubt::WrongBank { target, instead } => {
                let message: String = self.explain_not_mapped(target, instead).message;
                let note: String = format!("the program went there from {}", self.programs.describe(site));
                (check.warning(message).note(note).help("bring the bank in before the jump"), site)
            }
        }
    }

    /// A note on when the instruction at `store` ran.
    fn timing_of(&self, store: Address, cycle: Cycle) -> String {
        let moment: String = self.clock().moment(cycle).map(|moment| moment.to_string()).unwrap_or_default();
        format!("it happened {moment}, with {}", self.describe_instruction(store))
    }

    fn word_reliance(
        &self,
        check: Check,
        &Reliance { register, handler, taker, user, mode_setter }: &Reliance,
    ) -> Diagnostic {
        let (handler, name): (String, String) = (self.describe(handler), register.title());
        let mut diagnostic: Diagnostic = check
            .warning(format!("the interrupt handler at {handler} relies on {name} of the code that it interrupts"))
            .note(format!("it is taken in by {}", self.describe_instruction(taker)));
        if user != taker {
            diagnostic.notes.push(format!("the result is used by {}", self.describe_instruction(user)));
        }
        if let (Register::Decimal, Writer::Instruction(setter)) = (register, mode_setter) {
            diagnostic.notes.push(format!("decimal mode was turned on by {}", self.describe_instruction(setter)));
        }
        diagnostic.help(match register {
            Register::Carry => "is a `clc` or `sec` missing?",
            Register::Decimal => "an interrupt leaves decimal mode on, so begin the handler with `cld`",
            _ => "set it in the handler first",
        })
    }

    fn word_loss(&self, check: Check, &Loss { cause, handler, store, cycle, line }: &Loss) -> Diagnostic {
        let (cause, help): (&str, &str) = match cause {
            Cause::Acknowledged => {
                ("was acknowledged before it was taken", "acknowledge first, and ask for the next line after that")
            }
            Cause::AskedAgain => {
                ("was asked for by the handler of that same line", "give the next handler a later line")
            }
            Cause::AskedLate => {
                ("was asked for when the beam had passed it", "shorten the handler, or have it check `$d012`")
            }
        };
        check
            .warning(format!("the raster interrupt for line {line} {cause}"))
            .note(self.timing_of(store, cycle))
            .note(format!(
                "that was in the handler at {}, and the next comes a whole frame late",
                self.describe(handler)
            ))
            .help(help)
    }

    fn word_storm(&self, check: Check, handler: Located, source: InterruptSource) -> Diagnostic {
        let (chip, help): (&str, &str) = match source {
            InterruptSource::Vic => ("the VIC-II", "acknowledge it in the handler, as with `asl $d019`"),
            _ => (
                "CIA 1",
                "read `$dc0d` in the handler, or turn the KERNAL's timer off first: `lda #$7f : sta $dc0d : bit $dc0d`",
            ),
        };
        check
            .warning(format!(
                "the handler at {} never acknowledges the interrupt of {chip}",
                self.programs.describe(handler)
            ))
            .note("it is taken again as soon as the handler allows, so the main program does not run")
            .help(help)
    }

    fn word_late_move(&self, check: Check, &LateMove { harm, sprite, y, store, cycle, .. }: &LateMove) -> Diagnostic {
        const IN_THE_BORDER: &str = "move sprites while the beam is in the top or bottom border";
        let (what, outcome, help): (String, String, &str) = match harm {
            Harm::Skipped => (
                format!("to line {y} when the beam had passed it"),
                "the sprite was moved on before the beam came round, so it was never drawn there".to_owned(),
                "ask for the interrupt some lines earlier",
            ),
            Harm::Vanished(old) => (
                format!("from line {old} up to line {y} while the beam was between them"),
                "the beam met it on neither line, so it vanished for a frame".to_owned(),
                IN_THE_BORDER,
            ),
            Harm::Torn(step) => (
                "sideways while the beam was drawing it".to_owned(),
                format!(
                    "it begins on line {y}, and its lower part was drawn {step} pixels aside; the two moves before tore it too"
                ),
                IN_THE_BORDER,
            ),
        };
        check
            .warning(format!("sprite {sprite} was moved {what}"))
            .note(self.timing_of(store, cycle))
            .note(outcome)
            .help(help)
    }

    /// Ready-made code has no line to point at, so this points at the variable's own last store.
    fn word_variable(
        &self,
        check: Check,
        site: Located,
        variable: Address,
        owner: Writer,
        is_overrun: bool,
    ) -> (Diagnostic, Located) {
        let message: String = format!("the variable at {} was overwritten by other code", self.describe(variable));
        let (how, help): (&str, &str) = match is_overrun {
            true => ("an index ran over from another variable in", "is the index out of range?"),
            false => ("the address is fixed in", "keep the linker's variables away from the addresses that it uses"),
        };
        let mut diagnostic: Diagnostic =
            check.warning(message).note(format!("{how} {}", self.describe_instruction(site.address))).help(help);
        let Writer::Instruction(own) = owner else { return (diagnostic, site) };
        diagnostic.notes.push(format!("the variable had been set by {}", self.describe_instruction(own)));
        (diagnostic, if self.programs.site_at(site).is_some() { site } else { self.locate(own) })
    }

    fn word_changes(&self, check: Check, handler: Located, changes: &[Change]) -> (Diagnostic, Located) {
        let names: Vec<String> = changes.iter().map(|change| change.register.title()).collect();
        let names: String = names.join(" and ").replacen(" and ", ", ", names.len().saturating_sub(2));
        let mut diagnostic: Diagnostic =
            check.warning(format!("the interrupt handler at {} changes {names}", self.programs.describe(handler)));
        let mut culprit: Option<Address> = None;
        for Change { register, found, left, writer } in changes {
            let mut note: String = format!("{} was ${found:02x}, and is ${left:02x} at the `rti`", register.title());
            if let Writer::Instruction(address) = *writer {
                note += &format!(", from {}", self.describe_instruction(address));
                culprit = culprit.or(self.programs.site_at(self.locate(address)).map(|_| address));
            }
            diagnostic.notes.push(note);
        }
        diagnostic.notes.push(format!("the handler begins with {}", self.describe_instruction(handler.address)));
        let help: &str = "save each register that the handler uses, and restore it before the `rti`";
        (diagnostic.help(help), culprit.map_or(handler, |address| self.locate(address)))
    }
}
