//! The schedule that runs the source again while some value is undefined. Symbols and macros last from pass to pass.
//!
//! ```text
//!         * = $1000
//!         lda count
//! count = base + 1
//! base = $80
//!         lda count
//! ```
//!
//! The first pass reads `count` before it is defined. That makes the symbol wide for good, so both instructions get
//! the long form, in this pass and in any other, and no label ever has to move. The first pass learns `base`, a second
//! would learn `count`, and a third would store it.
//!
//! Those later passes would run the same statements with the same sizes, so patching the first gives the same bytes,
//! and that is what happens here. Passes are really run only when one might do something else than the last. For
//! example, `!ifdef base` at the top would be false in the first pass and true in the second.

mod fallback;

use rasterline_isa::Opcode;
use rasterline_object::{AddressSize, BinaryOperator, UnaryOperator};
use rasterline_source::{Diagnostic, Site, Span};

use super::events::Scheduler;
use super::{Progress, Verdict};
use crate::symbols::{Key, Symbol};
use crate::{Assembler, Base, Binding, Fallible, Reference, SymbolId, Value, Width, limits};
pub(crate) use fallback::Fallback;

/// Each pass starts it afresh.
#[derive(Debug, Default)]
pub(super) struct WhileUndefined {
    /// A statement took a value that is not known, and it is not among the bytes that wait to be patched.
    left_open: bool,
    /// A statement might do something else in another pass.
    answer_may_flip: bool,
    /// The symbols that the source has been told are not defined.
    denied: Vec<Key>,
    /// Counts the definitions that are not of constants.
    labels_and_variables: u32,
    /// The first statement that gave up on a value until the next pass.
    first_wait: Option<Site>,
    /// It has been decided that no pass follows.
    is_final: bool,
}

impl Scheduler for WhileUndefined {
    const DEFINITIONS_LAST: bool = true;

    /// Any pass can be the last: if the next would run the same statements, patching this one gives the same bytes.
    /// An error makes it the last too, since the next may skip the faulty statement.
    fn pass_ended(assembler: &mut Assembler) -> Verdict {
        let progress: &Progress = &assembler.progress;
        let own: &WhileUndefined = &progress.while_undefined;
        let bytes_wait: bool = !assembler.output.pending.is_empty();
        if !progress.lacked_something && !bytes_wait {
            return Verdict::Done;
        }
        let in_doubt: bool = assembler.options.without_shortcut
            || progress.needs_pass
            || own.answer_may_flip
            || own.denied.iter().any(|&key| assembler.symbols.visible(key).is_some());
        // What was read but dropped, like an item of a list, counts for nothing.
        let is_open: bool = own.left_open || progress.needs_pass || bytes_wait;
        if in_doubt && is_open && progress.learned && !assembler.has_errors() && assembler.pass() + 1 < limits::PASSES {
            return Verdict::Again;
        }
        assembler.progress.while_undefined.is_final = true;
        assembler.resolve_symbols();
        assembler.patch();
        if let (Some(site), false) = (assembler.progress.while_undefined.first_wait, assembler.has_errors()) {
            assembler.report(Diagnostic::error("no pass can work out the value that this needs").at(site));
        }
        Verdict::Done
    }

    fn patching_is_final(assembler: &Assembler) -> bool {
        assembler.progress.while_undefined.is_final
    }

    #[inline]
    fn defined(
        assembler: &mut Assembler,
        reference: Reference,
        value: Value,
        binding: Binding,
        site: Site,
    ) -> Fallible<SymbolId> {
        let id: SymbolId = assembler.declare(reference);
        assembler.define_lasting(id, value, binding, site).map(|()| id)
    }

    /// A variable starts each pass with the value that it had at the end of the one before.
    #[inline]
    fn read_early(assembler: &mut Assembler, id: SymbolId) {
        assembler.progress.while_undefined.answer_may_flip |= assembler.symbols.get(id).binding == Binding::Variable;
    }

    /// If it was the pass before that left the symbol open, this pass may define it from other values. So the reader
    /// waits for the symbol itself, and takes only the width from what it had.
    fn read_waiting(assembler: &mut Assembler, id: SymbolId) -> Value {
        assembler.note_missing();
        if assembler.has_definition(id) {
            return assembler.symbol_value(id).clone();
        }
        let later = Value::Relative(Base::Forward(id, AddressSize::Absolute), 0);
        let sized: Fallible<Value> = match assembler.symbol_value(id).width() {
            Width::Unsure => Ok(later),
            Width::UnsureByte => assembler.unary(UnaryOperator::LowByte, later),
            width => assembler.binary(BinaryOperator::Add, later, Value::Integer(0, width)),
        };
        sized.unwrap_or_default()
    }

    fn counts_as_defined(_: &Assembler, symbol: &Symbol) -> bool {
        symbol.value.is_settled()
    }

    /// A yes counts as a use of the symbol. A no is remembered, since the next pass may say yes.
    fn answered(assembler: &mut Assembler, key: Key, is_defined: bool) {
        match assembler.symbols.visible(key) {
            Some(id) if is_defined => assembler.symbols.mark_read(id),
            _ => assembler.progress.while_undefined.denied.push(key),
        }
    }

    fn fallback_began(assembler: &Assembler) -> Option<Box<Fallback>> {
        Fallback::begin(assembler).map(Box::new)
    }

    fn left_open(assembler: &mut Assembler) {
        assembler.progress.while_undefined.left_open = true;
    }

    fn gave_up(assembler: &mut Assembler) {
        let site: Site = assembler.site();
        assembler.progress.while_undefined.first_wait.get_or_insert(site);
    }

    /// Only the first pass decides the layout, and it may need a list's length for that.
    fn lists_may_look_ahead() -> bool {
        true
    }

    /// An operation that waits gets the size that its result will be given in a later pass.
    #[inline]
    fn operand_size(_: &mut Assembler, value: &Value, _: u8, _: u8, _: Span) -> AddressSize {
        match value {
            Value::Deferred(_) => Value::Integer(0, value.width()).address_size(),
            _ => value.address_size(),
        }
    }

    /// Widths are what keeps sizes the same in every pass, so it is an error if the instruction cannot obey one.
    fn width_demanded(assembler: &mut Assembler, opcode: Opcode, width: Width, span: Span) {
        let wanted: u8 = match width {
            Width::Byte => 1,
            Width::Word => 2,
            _ => 3,
        };
        if wanted != opcode.mode.operand_size() {
            let message: String = format!("`{}` has no form here whose operand has {wanted} bytes", opcode.mnemonic);
            let error = Diagnostic::error(message.replace("1 bytes", "1 byte"))
                .labelled(span, "leading zeros or a postfix give this its size");
            assembler.report(if wanted > 1 {
                error.help("drop the zeros, or take the low byte with `<`")
            } else {
                error
            });
        }
    }

    /// The next pass would read any symbol's last value, even a variable's.
    #[inline]
    fn patches_from(_: Binding) -> bool {
        true
    }

    fn symbol_resolved(waiting: &Value, resolved: Value) -> Value {
        match resolved {
            Value::Integer(number, width) => Value::Integer(number, waiting.width().inherited_by(width)),
            other => other,
        }
    }
}

impl Assembler {
    /// A symbol keeps the width that it once had, so that no instruction changes size between passes.
    #[inline]
    fn define_lasting(&mut self, id: SymbolId, mut value: Value, binding: Binding, site: Site) -> Fallible {
        self.progress.while_undefined.labels_and_variables += u32::from(binding != Binding::Constant);
        if !matches!(value, Value::Integer(..)) {
            self.progress.while_undefined.left_open |= !value.is_complete();
        }
        let symbol: &Symbol = self.symbols.get(id);
        let pass: u16 = self.pass();
        let is_new: bool = symbol.defined_in == 0;
        let earlier_binding: Binding = symbol.binding;
        let earlier_width: Width = match is_new {
            _ if binding == Binding::Parameter => Width::Natural,
            true if symbol.read_early_in == 0 => Width::Natural,
            // A variable may be set to anything, so it is no longer sure to fit.
            _ if binding == Binding::Variable => symbol.value.width().combined(Width::Natural),
            _ => symbol.value.width(),
        };
        if is_new {
            self.progress.learned = true;
        } else if matches!(binding, Binding::Label | Binding::Constant)
            && !self.takes_again(id, &value, binding, site)?
        {
            return Ok(());
        }
        let width: Width = earlier_width.inherited_by(value.width());
        // Earlier statements chose their sizes by the old width, and in another pass would not.
        let was_relied_on: bool = if is_new { width == Width::Byte } else { binding != Binding::Parameter };
        self.progress.while_undefined.answer_may_flip |= was_relied_on && width != earlier_width;
        self.progress.while_undefined.answer_may_flip |= binding == Binding::Variable && width == Width::UnsureByte;
        // A constant that becomes a variable would start the next pass with another value.
        self.progress.while_undefined.answer_may_flip |=
            !is_new && binding == Binding::Variable && earlier_binding == Binding::Constant;
        match &mut value {
            Value::Integer(_, own) => *own = width,
            waiting if waiting.looks_ahead() && waiting.width() != width => {
                value = self.binary(BinaryOperator::Add, value, Value::Integer(0, width))?;
            }
            _ => {}
        }
        let symbol: &mut Symbol = &mut self.symbols.all[id.index()];
        (symbol.value, symbol.binding, symbol.site, symbol.defined_in) = (value, binding, Some(site), pass);
        Ok(())
    }

    /// Decides whether `value` replaces that of a label or constant that has been defined before.
    #[inline]
    fn takes_again(&mut self, id: SymbolId, value: &Value, binding: Binding, site: Site) -> Fallible<bool> {
        self.spend(self.symbols.get(id).value.weight() / 4);
        let symbol: &Symbol = self.symbols.get(id);
        let was_known: bool = symbol.value.is_complete();
        let is_known: bool = value.is_complete();
        let is_of_this_pass: bool = symbol.defined_in == self.pass();
        if !was_known || !is_known {
            // Two definitions can be compared only once both are known.
            self.progress.while_undefined.answer_may_flip |= is_of_this_pass || was_known;
            self.progress.learned |= is_known;
            return Ok(!was_known);
        }
        if symbol.value.amounts_to(value) {
            return Ok(true);
        }
        if is_of_this_pass {
            return self.redefine(id, value, binding, site).map(|()| false);
        }
        if matches!(symbol.binding, Binding::Label | Binding::Constant) && self.note_change(id, value) {
            self.report_change(site, "changes between passes");
        }
        Ok(true)
    }
}
