//! The encoding of the private section: LEB128 numbers, and lists with their length in front.

use std::ops::Range;

use gimli::{EndianSlice, LittleEndian, Reader};
use rasterline_object::{
    Accepts, AddressSize, BinaryOperator, ByteOrder, Expression, Field, ImportId, OutputFormat, Overlap, SectionId,
    SectionKind, SymbolKind, UnaryOperator, ZeroPageSet,
};
use rasterline_source::Severity;

use super::{ElfError, Result};

/// Reading, evaluating and dropping an expression all recurse.
const DEEPEST_EXPRESSION: usize = 1000;

pub(super) struct Input<'a> {
    bytes: EndianSlice<'a, LittleEndian>,
    pub(super) version: u64,
    /// How many sections and imports an expression can refer to.
    sections: usize,
    imports: usize,
    depth: usize,
}

impl<'a> Input<'a> {
    /// Reads the version with which `bytes` begin.
    pub(super) fn new(bytes: &'a [u8], sections: usize) -> Result<Input<'a>> {
        let mut input =
            Input { bytes: EndianSlice::new(bytes, LittleEndian), version: 0, sections, imports: 0, depth: 0 };
        input.version = input.take()?;
        Ok(input)
    }

    pub(super) fn take<T: Wire>(&mut self) -> Result<T> {
        T::take(self)
    }

    pub(super) fn allow_imports(&mut self, count: usize) {
        self.imports = count;
    }

    fn index_below(&mut self, count: usize) -> Result<usize> {
        self.take().and_then(|index: usize| if index < count { Ok(index) } else { Err(damaged()) })
    }
}

pub(super) fn damaged() -> ElfError {
    ElfError::corrupt("its .rasterline section is damaged")
}

pub(super) trait Wire: Sized {
    fn put(&self, output: &mut Vec<u8>);
    fn take(input: &mut Input<'_>) -> Result<Self>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            fn put(&self, output: &mut Vec<u8>) {
                // Writing to a vector cannot fail.
                let _ = gimli::leb128::write::signed(output, *self as i64);
            }

            fn take(input: &mut Input<'_>) -> Result<Self> {
                input.bytes.read_sleb128().ok().and_then(|value| value.try_into().ok()).ok_or_else(damaged)
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i64);

/// Stores each value as its position in the list, so the lists may only ever grow at their ends.
macro_rules! choices {
    ($($type:ty: $values:expr;)*) => {$(
        impl Wire for $type {
            fn put(&self, output: &mut Vec<u8>) {
                $values.iter().take_while(|value| *value != self).count().put(output);
            }

            fn take(input: &mut Input<'_>) -> Result<Self> {
                Ok($values[input.index_below($values.len())?])
            }
        }
    )*};
}

const ACCEPTS: [Accepts; 8] = {
    use Accepts::*;
    [EitherSign, Unsigned, Address, AnyNegative, Anything, Branch, WrappingBranch, Decimal]
};

const UNARY_OPERATORS: [UnaryOperator; 6] = {
    use UnaryOperator::*;
    [Negate, Complement, Not, LowByte, HighByte, BankByte]
};

#[rustfmt::skip]
const BINARY_OPERATORS: [BinaryOperator; 21] = {
    use BinaryOperator::*;
    [
        Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, Xor, Equal, NotEqual, Less,
        LessOrEqual, Greater, GreaterOrEqual, LogicalAnd, LogicalOr, LogicalXor, Min, Max,
    ]
};

choices! {
    bool: [false, true];
    Accepts: ACCEPTS;
    AddressSize: [AddressSize::Absolute, AddressSize::ZeroPage];
    BinaryOperator: BINARY_OPERATORS;
    ByteOrder: [ByteOrder::Little, ByteOrder::Big];
    OutputFormat: [OutputFormat::Raw, OutputFormat::Prg, OutputFormat::Apple];
    Overlap: [Overlap::Error, Overlap::Warn, Overlap::Allow];
    SectionKind: [SectionKind::Bytes, SectionKind::Reserved, SectionKind::ZeroPage];
    Severity: [Severity::Note, Severity::Warning, Severity::Error];
    SymbolKind: [SymbolKind::Label, SymbolKind::Constant];
    UnaryOperator: UNARY_OPERATORS;
}

/// Declares a struct that is stored as its fields, in order. Those under `since N` are missing from earlier versions,
/// and then read as their defaults.
macro_rules! record {
    ($(#[$attribute:meta])* struct $name:ident { $($(#[$field_attribute:meta])* $field:ident: $type:ty,)* }
     $(since $version:literal { $($(#[$later_attribute:meta])* $later:ident: $later_type:ty,)* })*) => {
        $(#[$attribute])*
        pub(super) struct $name {
            $($(#[$field_attribute])* pub(super) $field: $type,)*
            $($($(#[$later_attribute])* pub(super) $later: $later_type,)*)*
        }

        impl $crate::elf::wire::Wire for $name {
            fn put(&self, output: &mut Vec<u8>) {
                $($crate::elf::wire::Wire::put(&self.$field, output);)*
                $($($crate::elf::wire::Wire::put(&self.$later, output);)*)*
            }

            fn take(input: &mut $crate::elf::wire::Input<'_>) -> $crate::elf::Result<Self> {
                Ok($name {
                    $($field: input.take()?,)*
                    $($($later: if input.version >= $version { input.take()? } else { Default::default() },)*)*
                })
            }
        }
    };
}
pub(super) use record;

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, output: &mut Vec<u8>) {
        self.len().put(output);
        self.iter().for_each(|item| item.put(output));
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        (0..input.take::<usize>()?).map(|_| input.take()).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, output: &mut Vec<u8>) {
        self.is_some().put(output);
        self.iter().for_each(|item| item.put(output));
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        input.take::<bool>()?.then(|| input.take()).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, output: &mut Vec<u8>) {
        self.0.put(output);
        self.1.put(output);
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        Ok((input.take()?, input.take()?))
    }
}

impl Wire for Range<u32> {
    fn put(&self, output: &mut Vec<u8>) {
        (self.start, self.end).put(output);
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        Ok(input.take()?..input.take()?)
    }
}

impl Wire for String {
    fn put(&self, output: &mut Vec<u8>) {
        self.len().put(output);
        output.extend_from_slice(self.as_bytes());
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        let length: usize = input.take()?;
        input.bytes.split(length).and_then(|text| text.to_string()).map(str::to_owned).map_err(|_| damaged())
    }
}

impl Wire for ZeroPageSet {
    fn put(&self, output: &mut Vec<u8>) {
        self.ranges().into_iter().map(|range| range.into_inner()).collect::<Vec<(u8, u8)>>().put(output);
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        let mut set = ZeroPageSet::default();
        set.extend(input.take::<Vec<(u8, u8)>>()?.into_iter().flat_map(|(first, last)| first..=last));
        Ok(set)
    }
}

impl Wire for Field {
    fn put(&self, output: &mut Vec<u8>) {
        (self.size, (self.order, self.accepts)).put(output);
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        let field = Field { size: input.take()?, order: input.take()?, accepts: input.take()? };
        let widest: u8 = if field.accepts == Accepts::Decimal { 5 } else { 4 };
        if (1..=widest).contains(&field.size) { Ok(field) } else { Err(damaged()) }
    }
}

impl Wire for SectionId {
    fn put(&self, output: &mut Vec<u8>) {
        self.index().put(output);
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        input.index_below(input.sections).map(SectionId::new)
    }
}

impl Wire for Expression {
    fn put(&self, output: &mut Vec<u8>) {
        match self {
            Expression::Constant(value) => (0_u8, *value).put(output),
            Expression::Section(section, addend) => (1_u8, (*section, *addend)).put(output),
            Expression::Import(import, addend) => (2_u8, (import.index(), *addend)).put(output),
            Expression::Unary(operator, operand) => {
                (3_u8, *operator).put(output);
                operand.put(output);
            }
            Expression::Binary(operator, left, right) => {
                (4_u8, *operator).put(output);
                left.put(output);
                right.put(output);
            }
            Expression::Chain(first, links) => {
                (5_u8, links.len()).put(output);
                first.put(output);
                for (operator, right) in links {
                    operator.put(output);
                    right.put(output);
                }
            }
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self> {
        if input.depth == DEEPEST_EXPRESSION {
            return Err(ElfError::Unsupported(format!("an expression nested more than {DEEPEST_EXPRESSION} deep")));
        }
        input.depth += 1;
        let expression: Expression = match input.take::<u8>()? {
            0 => Expression::Constant(input.take()?),
            1 => Expression::Section(input.take()?, input.take()?),
            2 => Expression::Import(ImportId::new(input.index_below(input.imports)?), input.take()?),
            3 => Expression::Unary(input.take()?, Box::new(input.take()?)),
            4 => Expression::Binary(input.take()?, Box::new(input.take()?), Box::new(input.take()?)),
            5 => {
                let (count, first): (usize, Expression) = input.take()?;
                Expression::Chain(Box::new(first), (0..count).map(|_| input.take()).collect::<Result<_>>()?)
            }
            _ => return Err(damaged()),
        };
        input.depth -= 1;
        Ok(expression)
    }
}
