//! The sequence behind `RND`: Park and Miller's "minimal standard" generator, with the multiplier 48271.

const MODULUS: u64 = (1 << 31) - 1;
const MULTIPLIER: u64 = 48271;
/// BeebAsm's first number is the generator's sixth.
const DISCARDED: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Generator(u64);

/// A source without `RANDOMIZE` still builds the same way every time.
impl Default for Generator {
    fn default() -> Generator {
        Generator::new(1)
    }
}

impl Generator {
    pub(super) fn new(seed: u32) -> Generator {
        let mut generator = Generator((u64::from(seed) % MODULUS).max(1));
        for _ in 0..DISCARDED {
            generator.fraction();
        }
        generator
    }

    /// Gives the next number, which is at least 0 and less than 1.
    pub(super) fn fraction(&mut self) -> f64 {
        self.0 = self.0 * MULTIPLIER % MODULUS;
        (self.0 - 1) as f64 / (MODULUS - 1) as f64
    }
}
