//! Expressions. They use few brackets, to try the precedence of every operator against every other.

use super::{Generator, Symbol, VARIABLES, pick};

/// When an expression's value is needed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// In the first pass.
    Known,
    Eventually,
}

const OPERATORS: [&str; 22] = [
    "+", "+", "+", "-", "-", "*", "&", "|", "and", "OR", "xor", "XOR", "=", "==", "!=", "<>", "><", "<", "<=", ">",
    ">=", "-",
];

impl Generator<'_> {
    /// Any integer.
    pub(super) fn expression(&mut self, need: Need) -> String {
        let depth: u8 = self.rng.u8(..4);
        self.nested(need, depth)
    }

    fn nested(&mut self, need: Need, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.operand(need) };
        let left: String = self.nested(need, depth);
        let right: String = self.nested(need, depth / 2);
        match self.rng.u8(..16) {
            0..=6 => format!("{left} {} {right}", pick(self.rng, &OPERATORS)),
            7 => format!("{left} {} (({right}) & 63 | 1)", pick(self.rng, &["/", "%", "div", "MOD"])),
            8 => format!("{left} {} (({right}) & 7)", pick(self.rng, &["<<", ">>", ">>>", "lsl", "ASL", "asr", "lsr"])),
            9 => format!("({left}) ^ (({right}) & 3)"),
            10 | 11 => format!("{}{left}", pick(self.rng, &["-", " <", " >", " ^", "!", "not "])),
            12 => format!("0 + [{left}, {right}][{}]", self.rng.i8(-2..2)),
            13 => format!("{}({left})", pick(self.rng, &["int", "addr"])),
            _ => format!("({left})"),
        }
    }

    fn operand(&mut self, need: Need) -> String {
        let is_usable = |symbol: &&Symbol| symbol.is_known || need == Need::Eventually;
        let pool: &[Symbol] = if self.rng.u8(..3) == 0 { &self.globals } else { &self.locals };
        let pool: &[Symbol] = if pool.is_empty() { &self.globals } else { pool };
        let usable: Vec<Symbol> = pool.iter().filter(is_usable).cloned().collect();
        match self.rng.u8(..12) {
            0..=5 if !usable.is_empty() => {
                let symbol: Symbol = pick(self.rng, &usable);
                self.looked_ahead |= !symbol.is_known;
                symbol.name
            }
            6 => pick(self.rng, &VARIABLES).to_owned(),
            7 => pick(self.rng, &["*", "*", "'a'", "'Z'", "'\\n'", "'\"'", "';'", "len(\"abc\")", "\"xyz\"[1]"])
                .to_owned(),
            _ => self.number(),
        }
    }

    fn number(&mut self) -> String {
        let value: u16 = if self.rng.u8(..4) == 0 { self.rng.u16(..) } else { self.rng.u8(..).into() };
        match self.rng.u8(..16) {
            0 => format!("${value:04x}"),
            1 => format!("0x{value:X}"),
            2 => format!("%{value:08b}").replace('0', ".").replace('1', "#"),
            3 => format!("0b{value:08b}"),
            4 => format!("&{value:o}"),
            5..=9 => format!("${value:02x}"),
            _ => value.to_string(),
        }
    }

    /// 0 to 255, and never forced to be wide.
    pub(super) fn byte(&mut self) -> String {
        format!("{}({})", pick(self.rng, &["<", "<", ">", "^"]), self.expression(Need::Eventually))
    }

    /// 0 to `$FFFF`, often in zero page, and with every kind of hint at its size.
    pub(super) fn address(&mut self) -> String {
        match self.rng.u8(..10) {
            0..=3 => self.operand(Need::Eventually),
            4 => self.byte(),
            5 => format!("({}) + {}", self.byte(), self.rng.u8(..3)),
            6 => format!("{} < {}", self.operand(Need::Eventually), self.operand(Need::Eventually)),
            7 => format!("({}) & $ffff", self.expression(Need::Eventually)),
            _ => format!("({}) & 255", self.expression(Need::Eventually)),
        }
    }

    /// A count from 0 to `mask`.
    pub(super) fn count(&mut self, mask: u8) -> String {
        format!("({}) & {mask}", self.expression(Need::Known))
    }

    /// A real that fits in a byte.
    pub(super) fn real(&mut self) -> String {
        let byte: String = self.byte();
        let scale: u16 = self.rng.u16(..1000);
        match self.rng.u8(..5) {
            0 => format!("{}(({byte}) / 40.7) * 127.{scale}", pick(self.rng, &["sin", "COS"])),
            1 => format!("{}(({byte}) / 256.) * 60", pick(self.rng, &["arcsin", "arccos", "arctan", "tan"])),
            2 => format!("(({byte}) + .{scale}) ^ 0.5 << 2"),
            3 => format!("(float({byte}) >> 3) * 7.{scale} div 1.5"),
            _ => format!("({byte}) * 0.{scale} - 99.5"),
        }
    }

    pub(super) fn string(&mut self) -> String {
        let pieces: [&str; 14] = ["a", "Z", "hello", " ", "@", "[", "_", "`", "{", ";", ":", "\\\"", "\\\\", "\\r"];
        format!("\"{}\"", (0..self.rng.u8(..5)).map(|_| pick(self.rng, &pieces)).collect::<String>())
    }
}
