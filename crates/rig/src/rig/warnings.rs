//! Doubts in words, each at its line of the program.

use std::sync::Arc;

use rasterline_object::Address;
use rasterline_source::{Diagnostic, Site, SourceMap};

use super::Rig;
use crate::banks::{Located, Occupant};
use crate::doubt::{Doubt, Doubts, Sighting, Warning};
use crate::watcher::handlers::Change;
use crate::watcher::taint::Writer;
use crate::words::Check;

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
        if let Some((line, _)) = self.as_c64().map(|machine| machine.model().beam(*cycle)) {
            diagnostic.notes.push(format!("this first happened on raster line {line}"));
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
            Doubt::ChangedRegisters(changes) => self.word_changes(check, site, changes),
        }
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
                culprit.get_or_insert(address);
            }
            diagnostic.notes.push(note);
        }
        let help: &str = "save each register that the handler uses, and restore it before the `rti`";
        (diagnostic.help(help), culprit.map_or(handler, |address| self.locate(address)))
    }
}
