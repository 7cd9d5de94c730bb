//! Fixups as llvm-mos's relocations, and back.

use rasterline_object::{
    Accepts, BinaryOperator, ByteOrder, Expression, Field, Fixup, Offset, SectionId, UnaryOperator,
};

pub(super) const NONE: u32 = 0;
const IMMEDIATE_8: u32 = 1;
const ADDRESS_8: u32 = 2;
const ADDRESS_16: u32 = 3;
const LOW_BYTE: u32 = 4;
const HIGH_BYTE: u32 = 5;
const BRANCH_8: u32 = 6;
const BANK_BYTE: u32 = 8;
pub(super) const DATA_32: u32 = 13;
pub(super) const DECIMAL_TEXT: u32 = 15;
const IMMEDIATE_16: u32 = 16;

/// Ours: the addend is the index of a whole expression in the private section.
pub(super) const EXPRESSION: u32 = 0xF0;
/// Ours: it stores nothing, and marks a section whose placement another linker would get wrong.
pub(super) const CONSTRAINED: u32 = 0xF1;

/// What stands where a decimal address will go. The relocation has no width, so the number of these gives it.
pub(super) const DIGIT_PLACEHOLDER: u8 = b'0';
/// llvm-mos leaves a single placeholder, whatever the width; this is the width in its BASIC headers.
const USUAL_DIGITS: u8 = 4;

/// The standard relocation that does what `fixup` does, with its operand: a symbol plus a constant.
pub(super) fn standard_form<'a>(section: SectionId, bytes: &[u8], fixup: &'a Fixup) -> Option<(u32, &'a Expression)> {
    let Field { size, order, accepts } = fixup.field;
    let takes_any_byte: bool =
        size == 1 && !matches!(accepts, Accepts::Branch | Accepts::WrappingBranch | Accepts::Decimal);
    let (kind, operand): (u32, &Expression) = match (&fixup.value, accepts, size) {
        _ if order == ByteOrder::Big => return None,
        (Expression::Unary(UnaryOperator::LowByte, operand), ..) if takes_any_byte => (LOW_BYTE, operand),
        (Expression::Unary(UnaryOperator::HighByte, operand), ..) if takes_any_byte => (HIGH_BYTE, operand),
        (Expression::Binary(BinaryOperator::Subtract, target, from), Accepts::Branch, 1)
            if **from == after_branch(section, fixup.offset) =>
        {
            (BRANCH_8, target)
        }
        (value, Accepts::EitherSign, 1) => (IMMEDIATE_8, value),
        (value, Accepts::EitherSign, 2) => (IMMEDIATE_16, value),
        (value, Accepts::EitherSign, 4) => (DATA_32, value),
        (value, Accepts::Address | Accepts::Unsigned, 1) => (ADDRESS_8, value),
        (value, Accepts::Address | Accepts::Unsigned, 2) => (ADDRESS_16, value),
        (value, Accepts::Decimal, 2..) if bytes.get(fixup.offset as usize + usize::from(size)) == Some(&0) => {
            (DECIMAL_TEXT, value)
        }
        _ => return None,
    };
    match operand {
        Expression::Constant(addend) | Expression::Section(_, addend) | Expression::Import(_, addend) => {
            i32::try_from(*addend).is_ok().then_some((kind, operand))
        }
        _ => None,
    }
}

fn after_branch(section: SectionId, operand: Offset) -> Expression {
    Expression::Section(section, i64::from(operand) + 1)
}

/// llvm-mos's linker lets an address fall below zero, and its compiler counts on that: it writes `lda v-130,x` for an
/// array in zero page. Only a negative addend can do so; any other address keeps the check that names zero page.
pub(super) fn as_llvm_mos_checks(kind: u32, operand: &Expression) -> u32 {
    let may_be_negative: bool =
        matches!(operand, Expression::Constant(..0) | Expression::Section(_, ..0) | Expression::Import(_, ..0));
    match kind {
        ADDRESS_8 if may_be_negative => IMMEDIATE_8,
        ADDRESS_16 if may_be_negative => IMMEDIATE_16,
        _ => kind,
    }
}

/// What a standard relocation of `operand` stores over `bytes`, which start at `offset`.
pub(super) fn meaning(
    kind: u32,
    operand: Expression,
    (section, offset): (SectionId, Offset),
    bytes: &[u8],
) -> Option<(Field, Expression)> {
    let byte_of =
        |operator: UnaryOperator, operand: Expression| (Field::BYTE, Expression::Unary(operator, Box::new(operand)));
    Some(match kind {
        IMMEDIATE_8 => (Field::BYTE, operand),
        IMMEDIATE_16 => (Field::WORD, operand),
        DATA_32 => (Field::little(4, Accepts::EitherSign), operand),
        ADDRESS_8 => (Field::ZERO_PAGE, operand),
        ADDRESS_16 => (Field::ADDRESS, operand),
        LOW_BYTE => byte_of(UnaryOperator::LowByte, operand),
        HIGH_BYTE => byte_of(UnaryOperator::HighByte, operand),
        BANK_BYTE => byte_of(UnaryOperator::BankByte, operand),
        BRANCH_8 => {
            let from = Box::<Expression>::new(after_branch(section, offset));
            (Field::BRANCH, Expression::Binary(BinaryOperator::Subtract, Box::new(operand), from))
        }
        DECIMAL_TEXT => {
            let digits: u8 = bytes.iter().take(5).take_while(|&&byte| byte == DIGIT_PLACEHOLDER).count() as u8;
            (Field::little(if digits <= 1 { USUAL_DIGITS } else { digits }, Accepts::Decimal), operand)
        }
        _ => return None,
    })
}
