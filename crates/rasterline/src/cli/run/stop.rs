//! Says why a program could not go on, at its source line where there is one.

use rasterline_rig::Programs;
use rasterline_sim::{Address, C64, Direction, Machine, Region, Stop};
use rasterline_source::{Diagnostic, Site, SourceMap};

use crate::Error;

/// Where the KERNAL's vectors send a `brk`, and where the reset vector leads.
const BREAK_HANDLER: Address = 0xFE66;
const RESET: Address = 0xFCE2;

/// The error for a run that ended in `stop`, if that is one.
pub(super) fn explain(stop: Stop, c64: &C64, programs: &Programs) -> Option<Error> {
    let describe = |address: Address| programs.describe(address);
    let (culprit, diagnostic): (Address, Diagnostic) = match stop {
        Stop::Limit | Stop::Observer | Stop::DebugCart(_) => return None,
        Stop::Jam { address, opcode } => {
            let jump: Address = c64.processor().last_jump();
            let jammed: Diagnostic =
                Diagnostic::error(format!("the CPU jammed on opcode ${opcode:02x} at {}", describe(address)));
            let is_users: bool = c64.region(jump, Direction::Read) == Region::Ram;
            (address, if is_users { jammed.note(format!("the last jump was at {}", describe(jump))) } else { jammed })
        }
        Stop::UnmodelledRom { address: BREAK_HANDLER, .. } => {
            // Under the return address lie the status and three registers.
            let stacked = |depth: u8| c64.peek(0x0100 | Address::from(c64.registers().sp.wrapping_add(depth)));
            let address: Address = Address::from_le_bytes([stacked(5), stacked(6)]).wrapping_sub(2);
            let broken: Diagnostic = Diagnostic::error(format!("the program ran into `brk` at {}", describe(address)));
            (address, broken.note("a zero byte is `brk`, so this is often a jump into data or empty memory"))
        }
        Stop::UnmodelledRom { address, caller } => {
            let routine: &str = if address == RESET { "the reset routine" } else { "the ROM routine" };
            let message: String =
                format!("{routine} at ${address:04x}, called from {}, is not built in", describe(caller));
            (caller, Diagnostic::error(message).help("give the real ROMs with `--roms DIR`, or `stub` it in a test"))
        }
    };
    let (site, sources): (Option<Site>, Option<&SourceMap>) = programs.site_at(culprit).unzip();
    Some(Error::in_sources(vec![diagnostic.maybe_at(site)], sources.cloned().unwrap_or_default()))
}
