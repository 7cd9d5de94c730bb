//! Instructions. As in BBC BASIC, a mnemonic may run straight into its operand.

use rasterline_asm::syntax::{Expr, ExprId, Instruction, Parser, Shape, Statement};
use rasterline_asm::{Fallible, Reference};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_source::{Diagnostic, Name};

/// The mnemonic in the first three bytes, and whether that spelling includes the accumulator.
fn leading_mnemonic(text: &[u8], cpu: Cpu) -> Option<(Mnemonic, bool)> {
    match &text.first_chunk::<3>()?.map(|byte| byte.to_ascii_lowercase()) {
        b"ina" => Some((Mnemonic::Inc, true)),
        b"dea" => Some((Mnemonic::Dec, true)),
        b"clr" => Some((Mnemonic::Stz, false)),
        name => Some((Mnemonic::from_name(name).filter(|&found| Cpu::Cmos65c02.has(found) || cpu.has(found))?, false)),
    }
}

pub(super) fn starts_with_mnemonic(word: &[u8], cpu: Cpu) -> bool {
    leading_mnemonic(word, cpu).is_some()
}

/// An instruction from its first letter on.
pub(super) fn spelled_instruction(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let (mnemonic, on_accumulator): (Mnemonic, bool) =
        leading_mnemonic(parser.rest(), parser.cpu()).ok_or_else(|| parser.expected("an instruction"))?;
    parser.advance(3);
    if !on_accumulator {
        return instruction(parser, mnemonic);
    }
    parser.end_statement()?;
    Ok(Statement::Instruction(Instruction { mnemonic, shape: Shape::Accumulator, size: None, operand: None }))
}

#[inline]
pub(super) fn instruction(parser: &mut Parser<'_>, mnemonic: Mnemonic) -> Fallible<Statement> {
    let first: u8 = parser.skip_spaces();
    let start: usize = parser.position();
    let mut instruction: Instruction = parser.instruction(mnemonic)?;
    match instruction.shape {
        Shape::Plain | Shape::IndexedX | Shape::IndexedY if first == b'(' => {
            let error: Box<Diagnostic> = parser.error_from(start, "an operand that starts with `(` must be indirect");
            return Err(error.help("group with `[` and `]` instead").into());
        }
        Shape::None if Cpu::Cmos65c02.encode(mnemonic, Mode::Accumulator).is_some() => {
            let error = Diagnostic::error(format!("`{mnemonic}` needs an operand"));
            return Err(error.help("write `A` for the accumulator").into());
        }
        // Where the CPU has no such form, `A` is a symbol like any other.
        Shape::Accumulator if parser.cpu().encode(mnemonic, Mode::Accumulator).is_none() => {
            let name: Name = parser.intern(&[first]);
            let operand: ExprId = parser.node(Expr::Symbol(Reference::lexical(name)), start)?;
            instruction = Instruction { shape: Shape::Plain, operand: Some(operand), ..instruction };
        }
        _ => {}
    }
    Ok(Statement::Instruction(instruction))
}
