//! The habits of Java that reach a program's bytes.

/// A whole number that fits 32 bits is printed as one, and any other as Java prints a double.
pub(crate) fn number_text(number: f64) -> String {
    if f64::from(number as i32) == number { (number as i32).to_string() } else { double_text(number) }
}

pub(crate) fn double_text(number: f64) -> String {
    let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    match number.abs() {
        size if size.is_nan() => "NaN".to_owned(),
        f64::INFINITY => if number < 0.0 { "-Infinity" } else { "Infinity" }.to_owned(),
        0.0 | 1e-3..1e7 => with_point(&number.to_string()),
        _ => {
            let scientific: String = format!("{number:e}");
            let (digits, exponent): (&str, &str) = scientific.split_once('e').unwrap_or_default();
            format!("{}E{exponent}", with_point(digits))
        }
    }
}

/// Halves go up.
pub(crate) fn round(number: f64) -> f64 {
    let below: f64 = number.floor();
    (if number - below >= 0.5 { below + 1.0 } else { below }) as i64 as f64
}

/// Where a hash map that has held `most` keys at once keeps `key`. It lists them by that, and then as they came.
pub(crate) fn bucket(key: &str, most: usize) -> usize {
    let hash: u32 = key.encode_utf16().fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let buckets: usize = (most * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ hash >> 16) as usize & (buckets - 1)
}

/// The linear congruential generator that Java specifies, so that `setSeed` gives the original's numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Random(u64);

impl Random {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    pub(crate) fn seeded(seed: i64) -> Random {
        Random((seed as u64 ^ Random::MULTIPLIER) & Random::MASK)
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(Random::MULTIPLIER).wrapping_add(11) & Random::MASK;
        self.0 >> (48 - count)
    }

    /// At least 0, and less than 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1_u64 << 53) as f64
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    fn below(&mut self, bound: u64) -> u64 {
        loop {
            let bits: u64 = self.bits(31);
            if bound.is_power_of_two() {
                return (bound * bits) >> 31;
            } else if bits - bits % bound + bound <= 1 << 31 {
                return bits % bound;
            }
        }
    }
}
