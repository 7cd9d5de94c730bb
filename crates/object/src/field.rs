//! How a number is stored in bytes, and which numbers fit.

use rasterline_source::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    Little,
    Big,
}

/// Which values a field takes, and what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Accepts {
    /// Signed or unsigned: −128 to 255 for a byte.
    EitherSign,
    Unsigned,
    /// Unsigned, and an address: a failure speaks of zero page or of the address space.
    Address,
    /// Any negative value wraps; a positive one must fit.
    AnyNegative,
    /// The low bytes of any value.
    Anything,
    /// The distance from the end of a branch to its target.
    Branch,
    /// The same, but the branch may wrap between the top and the bottom of memory.
    WrappingBranch,
    /// An address as decimal digits, with spaces in front, for a BASIC `SYS`.
    Decimal,
}

/// A place for one number in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// In bytes: 1 to 4, or up to 5 for [`Accepts::Decimal`].
    pub size: u8,
    pub order: ByteOrder,
    pub accepts: Accepts,
}

impl Field {
    pub const BYTE: Field = Field::little(1, Accepts::EitherSign);
    pub const WORD: Field = Field::little(2, Accepts::EitherSign);
    pub const ZERO_PAGE: Field = Field::little(1, Accepts::Address);
    pub const ADDRESS: Field = Field::little(2, Accepts::Address);
    pub const BRANCH: Field = Field::little(1, Accepts::Branch);

    pub const fn little(size: u8, accepts: Accepts) -> Field {
        Field { size, order: ByteOrder::Little, accepts }
    }

    /// The least and the greatest value that fit.
    #[inline]
    fn bounds(self) -> (i64, i64) {
        let greatest: i64 = (1 << (8 * u32::from(self.size))) - 1;
        match self.accepts {
            Accepts::EitherSign => (-(greatest + 1) / 2, greatest),
            Accepts::Unsigned | Accepts::Address => (0, greatest),
            Accepts::AnyNegative => (i64::MIN, greatest),
            Accepts::Anything => (i64::MIN, i64::MAX),
            Accepts::Branch | Accepts::WrappingBranch => (-128, 127),
            Accepts::Decimal => (0, (10_i64.pow(self.size.into()) - 1).min(0xFFFF)),
        }
    }

    /// Writes `value` to the start of `bytes`. The error has no place yet.
    #[inline(always)]
    pub fn store(self, value: i64, bytes: &mut [u8]) -> Result<(), Box<Diagnostic>> {
        let is_plain: bool = !matches!(self.accepts, Accepts::Branch | Accepts::WrappingBranch | Accepts::Decimal);
        match (self.size, self.order, value, &mut *bytes) {
            (1, _, 0..=0xFF, [byte, ..]) if is_plain => *byte = value as u8,
            (2, ByteOrder::Little, 0..=0xFFFF, [low, high, ..]) if is_plain => {
                [*low, *high] = (value as u16).to_le_bytes()
            }
            _ => return self.store_any(value, bytes),
        }
        Ok(())
    }

    fn store_any(self, value: i64, bytes: &mut [u8]) -> Result<(), Box<Diagnostic>> {
        let wraps: bool = self.accepts == Accepts::WrappingBranch && value.unsigned_abs() <= 0x1_0001;
        let value: i64 = if wraps { (value as i16).into() } else { value };
        let (least, greatest): (i64, i64) = self.bounds();
        if value < least || value > greatest {
            return Err(Box::new(self.explain(value)));
        }
        let bytes: &mut [u8] = &mut bytes[..usize::from(self.size)];
        if self.accepts == Accepts::Decimal {
            bytes.copy_from_slice(format!("{value:>width$}", width = bytes.len()).as_bytes());
            return Ok(());
        }
        for (index, byte) in bytes.iter_mut().enumerate() {
            *byte = (value >> (8 * index)) as u8;
        }
        if self.order == ByteOrder::Big {
            bytes.reverse();
        }
        Ok(())
    }

    #[cold]
    fn explain(self, value: i64) -> Diagnostic {
        let (least, greatest): (i64, i64) = self.bounds();
        let shown: String = if value > 9 { format!("${value:x} ({value})") } else { value.to_string() };
        match (self.accepts, self.size) {
            (Accepts::Branch | Accepts::WrappingBranch, _) => {
                let (direction, limit): (&str, i64) = if value < 0 { ("back", least) } else { ("ahead", greatest) };
                let excess: u64 = value.abs_diff(limit);
                Diagnostic::error(format!("branch out of range by {excess} byte{}", if excess == 1 { "" } else { "s" }))
                    .note(format!(
                        "the target is {} bytes {direction}; a branch reaches {}",
                        value.unsigned_abs(),
                        limit.abs()
                    ))
                    .help("branch on the opposite condition over a `jmp`")
            }
            (Accepts::Address, 1) => Diagnostic::error(format!("{shown} is not a zero-page address"))
                .note("this operand is one byte, so it must be $00 to $ff"),
            (Accepts::Address | Accepts::Decimal, _) => {
                Diagnostic::error(format!("{shown} is not an address")).note("addresses run from $0000 to $ffff")
            }
            (_, size) => {
                let unit: String = if size == 1 { "a byte".to_owned() } else { format!("{size} bytes") };
                let error = Diagnostic::error(format!("{shown} does not fit in {unit}"));
                match least {
                    _ if size == 1 && value > greatest => {
                        error.help("take its low byte with `<` or its high byte with `>`")
                    }
                    i64::MIN => error.note(format!("the greatest value here is {greatest}")),
                    _ => error.note(format!("the range here is {least} to {greatest}")),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(field: Field, value: i64) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; field.size.into()];
        field.store(value, &mut bytes).map(|()| bytes).map_err(|error| error.message)
    }

    #[test]
    fn limits_are_exact() {
        assert_eq!(stored(Field::BYTE, -128), Ok(vec![0x80]));
        assert_eq!(stored(Field::BYTE, -129), Err("-129 does not fit in a byte".into()));
        assert_eq!(stored(Field::BRANCH, 130), Err("branch out of range by 3 bytes".into()));
        assert_eq!(stored(Field::little(1, Accepts::WrappingBranch), 0xFFF2), Ok(vec![0xF2]));
        assert_eq!(stored(Field { order: ByteOrder::Big, ..Field::WORD }, 0x1234), Ok(vec![0x12, 0x34]));
        assert_eq!(stored(Field::little(5, Accepts::Decimal), 2061), Ok(b" 2061".to_vec()));
    }
}
