//! The schedule that runs the source twice. The first pass fixes every size, and the second fills in the values.
//!
//! ```text
//!         ORG &1900
//!         LDA table
//!         LDA count
//! .table  EQUB 0
//! count = &80
//! ```
//!
//! The first pass knows neither operand, and guesses that each lies near its instruction. The code is outside zero
//! page, so both get the long form. The second pass finds that the guess was right for `table`. It was wrong for
//! `count`, but the short form would move `table`, and no third pass follows. So the instruction keeps its size and is
//! an error, which the user mends by defining `count` at the top. A label that moves for any other reason is an error
//! too.

use rasterline_object::AddressSize;
use rasterline_source::{Diagnostic, Site, Span};

use super::Verdict;
use super::events::Scheduler;
use crate::symbols::Symbol;
use crate::{Assembler, Binding, SymbolId, Value};

/// It needs no state of its own, since the first pass's bytes say which sizes were chosen.
pub(super) struct Twice;

impl Scheduler for Twice {
    fn pass_ended(assembler: &mut Assembler) -> Verdict {
        if assembler.pass() == 1 { assembler.try_to_patch_first_pass() } else { Verdict::Done }
    }

    fn changed(assembler: &mut Assembler, id: SymbolId, to: &Value, binding: Binding, site: Site) {
        let symbol: &Symbol = assembler.symbols.get(id);
        let has_moved: bool = binding == Binding::Label && symbol.value != Value::Unknown && *to != Value::Unknown;
        let matters: bool = has_moved || symbol.read_early_in == assembler.pass();
        if matters && assembler.note_change(id, to) && has_moved {
            assembler.report_change(site, "changes between passes");
        }
    }

    #[inline]
    fn operand_size(assembler: &mut Assembler, value: &Value, short: u8, long: u8, span: Span) -> AddressSize {
        let wanted: AddressSize =
            if value.is_settled() { value.address_size() } else { assembler.here().address_size() };
        if assembler.pass() == 1 {
            return wanted;
        }
        let (earlier, cause): (AddressSize, &str) = match assembler.earlier_byte_here() {
            Some(opcode) if opcode == short => (AddressSize::ZeroPage, "was taken to be in zero page, but is not"),
            Some(opcode) if opcode == long => (AddressSize::Absolute, "is in zero page, but was not known to be"),
            _ => return wanted,
        };
        if earlier != wanted && value.is_settled() {
            let error = Diagnostic::error(format!("this operand {cause} when the instruction got its size"));
            assembler.report(error.labelled(span, format!("it is {value}")).help("define it above its first use"));
        }
        earlier
    }
}
