//! Mnemonics. A word is one only on a CPU that has it; elsewhere it may be a label.

use rasterline_asm::syntax::{Directive, ExprId, Instruction, Parser, Shape, Statement};
use rasterline_asm::{Assembler, Fallible, Reference, Width};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::AddressSize;
use rasterline_source::{Diagnostic, Lint, Span};

use super::settings::Settings;
use super::state::suggestion;
use super::{names, pseudo_opcodes};

/// A mnemonic as it was written: `dop` and `top` are `nop` with a short and a long operand.
#[derive(Clone, Copy)]
struct Spelled {
    mnemonic: Mnemonic,
    size: Option<AddressSize>,
}

impl Spelled {
    #[inline]
    fn find(word: &[u8]) -> Option<Spelled> {
        let (mnemonic, size): (Mnemonic, Option<AddressSize>) = match Mnemonic::from_name(word) {
            Some(mnemonic) => (mnemonic, None),
            None if word.len() != 3 => return None,
            None if word.eq_ignore_ascii_case(b"asr") => (Mnemonic::Alr, None),
            None if word.eq_ignore_ascii_case(b"dop") => (Mnemonic::Nop, Some(AddressSize::ZeroPage)),
            None if word.eq_ignore_ascii_case(b"top") => (Mnemonic::Nop, Some(AddressSize::Absolute)),
            None => return None,
        };
        Some(Spelled { mnemonic, size })
    }

    #[inline]
    fn is_on(self, cpu: Cpu) -> bool {
        if self.size.is_some() { cpu == Cpu::Nmos6510 } else { cpu.has(self.mnemonic) }
    }
}

/// Whether any CPU has it.
#[inline]
pub(super) fn is_mnemonic(word: &[u8]) -> bool {
    Spelled::find(word).is_some()
}

/// The instruction that `word` begins, if it is a mnemonic of the current CPU.
#[inline]
pub(super) fn after_word(parser: &mut Parser<'_>, word: &[u8]) -> Option<Fallible<Statement>> {
    let spelled = Spelled::find(word).filter(|spelled| spelled.is_on(parser.cpu()))?;
    Some(instruction(parser, spelled))
}

#[inline]
fn instruction(parser: &mut Parser<'_>, Spelled { mnemonic, mut size }: Spelled) -> Fallible<Statement> {
    if let (Some(size), true) = (size, size.is_some() && parser.at_statement_end()) {
        return Ok(parser.directive(SkipNext(size)));
    }
    // After a branch, `+` is an anonymous label.
    if parser.peek() == b'+' && Cpu::Cmos65c02.encode(mnemonic, Mode::Relative).is_none() {
        let start: usize = parser.position();
        size = Some(match names::postfix(parser)? {
            Width::Byte => AddressSize::ZeroPage,
            Width::Word => AddressSize::Absolute,
            _ => return Err(parser.error_from(start, "24-bit addresses need a 65816, which is not supported")),
        });
    }
    let in_brackets: bool = parser.skip_spaces() == b'(';
    let start: usize = parser.position();
    let parsed: Instruction = parser.instruction(mnemonic)?;
    let starts_inside = |operand: ExprId| parser.start_of(parser.span_of(operand)) > start;
    if in_brackets && parsed.shape == Shape::IndexedX && parsed.operand.is_some_and(starts_inside) {
        let help: &str = "indirect operands are `(zp,x)` and `(zp),y`; for `address,x`, leave out the brackets";
        return Err(parser.error_from(start, "there is no addressing mode `(address),x`").help(help).into());
    }
    if size.is_some() && parsed.operand.is_none() {
        return Err(parser.expected("an operand"));
    }
    Ok(Statement::Instruction(Instruction { size, ..parsed }))
}

/// `dop` or `top` alone: an opcode whose operand is the next instruction.
struct SkipNext(AddressSize);

impl Directive for SkipNext {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let mode: Mode = if self.0 == AddressSize::ZeroPage { Mode::Immediate } else { Mode::Absolute };
        assembler.emit_bytes(Cpu::Nmos6510.encode(Mnemonic::Nop, mode).as_slice());
        Ok(())
    }
}

/// The word at `span` has something after it that cannot follow a label.
#[cold]
pub(super) fn not_a_label(parser: &mut Parser<'_>, span: Span, settings: &Settings) -> Fallible<Statement> {
    let word: &[u8] = &parser.text()[parser.start_of(span)..][..span.len()];
    if let Some(spelled) = Spelled::find(word) {
        // The encoder says which CPU has it.
        parser.seek(parser.start_of(span) + span.len());
        return instruction(parser, spelled);
    }
    let written = String::from_utf8_lossy(word).into_owned();
    let is_operand: bool = !matches!(parser.peek(), b'.' | b'{' | 0x80..) && word[0].is_ascii_alphabetic();
    let error: Diagnostic = match suggestion(parser, word, documented()) {
        _ if written.eq_ignore_ascii_case("else") => {
            Diagnostic::error("this `else` follows no `}`").at(span).help("write `} else {` on one line")
        }
        _ if word[0] == b'.' && !settings.full_stop && pseudo_opcodes::exists(&word[1..]) => {
            Diagnostic::error(format!("`{written}` is a local label, not a pseudo opcode"))
                .at(span)
                .help(format!("write `!{}`, or use `rasterline acme --fullstop`", &written[1..]))
        }
        _ if parser.names_a_macro(word) => {
            Diagnostic::error(format!("`{written}` is a macro")).at(span).help(format!("call it with `+{written}`"))
        }
        Some(mnemonic) if is_operand => {
            Diagnostic::error(format!("unknown instruction `{written}`")).at(span).suggest(Some(mnemonic))
        }
        _ => {
            let next: &[u8] =
                &parser.rest()[..parser.rest().iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
            let error: Box<Diagnostic> = parser.expected("an instruction, a pseudo opcode or `=`");
            let candidate: Option<&str> = suggestion(parser, next, documented()).filter(|_| next.len() > 2);
            error.also(span, "this is taken for a label").suggest(candidate)
        }
    };
    Err(error.into())
}

fn documented() -> impl Iterator<Item = &'static str> {
    Mnemonic::ALL.iter().filter(|&&mnemonic| Cpu::Nmos6502.has(mnemonic)).map(|mnemonic| mnemonic.name())
}

/// A short word that is a whole statement. It is a label, but may have been meant as an instruction.
pub(super) fn lone_word(parser: &mut Parser<'_>, word: &[u8], label: Reference, is_indented: bool) -> Statement {
    let takes_nothing = |mnemonic: &&Mnemonic| Cpu::Nmos6502.encode(**mnemonic, Mode::Implied).is_some();
    let help: Option<String> = match Mnemonic::from_name(word) {
        _ if !is_indented => None,
        Some(mnemonic) => (Cpu::ALL.into_iter().find(|cpu| cpu.has(mnemonic)))
            .map(|cpu| format!("it is an instruction after `!cpu {cpu}`")),
        None => {
            let candidates = Mnemonic::ALL.iter().filter(takes_nothing).map(|mnemonic| mnemonic.name());
            suggestion(parser, word, candidates)
                .map(|mnemonic| format!("did you mean `{mnemonic}`? If it is a label, put a colon after it"))
        }
    };
    let Some(help) = help else { return Statement::Label(label) };
    let message: String = format!("`{}` is taken for a label, and makes no code", word.escape_ascii());
    parser.directive(DoubtfulLabel { label, warning: Diagnostic::warning(Lint::IndentedLabel, message).help(help) })
}

struct DoubtfulLabel {
    label: Reference,
    warning: Diagnostic,
}

impl Directive for DoubtfulLabel {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        assembler.report(self.warning.clone());
        assembler.define_label(self.label)
    }
}
