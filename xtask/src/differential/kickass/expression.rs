//! Numbers, conditions and strings.

use super::{Callable, Generator, Kind, Known, Name, pick};

impl Generator<'_> {
    pub(super) fn number(&mut self, depth: u8, known: Known) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(known) };
        let inner = |generator: &mut Self| generator.number(below, known);
        match self.rng.u8(..20) {
            0..=3 => {
                let operator: &str = pick(self.rng, &["+", " - ", " & ", "|", "^", "+"]);
                format!("{}{operator}{}", inner(self), inner(self))
            }
            4 | 5 => format!("{}{}{}", inner(self), pick(self.rng, &["*", "/", "<<", ">>"]), self.rng.u8(1..6)),
            6 => format!("({}({}))", pick(self.rng, &["-", "<", ">", "~"]), inner(self)),
            7 => format!("({}{})", pick(self.rng, &["", "<", ">"]), self.leaf(known)),
            8 => format!("{}({})", pick(self.rng, &["abs", "floor", "ceil", "round", "signum"]), inner(self)),
            9 => format!("{}({}, {})", pick(self.rng, &["min", "max"]), inner(self), inner(self)),
            10 => format!("mod({}, {})", inner(self), self.rng.u8(1..)),
            11 => format!("round({}(abs({}))*50)", pick(self.rng, &["sin", "cos", "sqrt", "atan"]), inner(self)),
            12 => format!("({} ? {} : {})", self.condition(below, Known::Early), inner(self), inner(self)),
            13 | 14 if !self.functions.is_empty() => {
                let function: Callable = pick(self.rng, &self.functions);
                self.call(&function, below, known)
            }
            15 => format!("({}).size()", self.string(below, known)),
            _ => self.leaf(known),
        }
    }

    fn leaf(&mut self, known: Known) -> String {
        let found: Option<String> = match self.rng.u8(..12) {
            0 => Some(format!("${:x}", self.rng.u16(..0x400))),
            1 => Some(format!("%{:b}", self.rng.u8(..))),
            2 => Some(format!("{}.{}", self.rng.u8(..20), self.rng.u8(..100))),
            3 if known == Known::Late || self.addresses == Known::Early => Some("( * )".to_owned()),
            3 => Some(pick(self.rng, &["PI", "LIGHT_BLUE", "('x'+0)"]).to_owned()),
            4 | 5 => self.find(&[Kind::List, Kind::Table, Kind::Point], known).map(|name| self.member(&name)),
            6..=10 => self.find(&[Kind::Constant, Kind::Variable], known).map(|name| name.spelling),
            _ => None,
        };
        found.unwrap_or_else(|| self.rng.u8(..40).to_string())
    }

    fn member(&mut self, name: &Name) -> String {
        let members: &[&str] = match name.kind {
            Kind::List => &[".get(0)", ".get(1)", ".size()"],
            Kind::Table => &[".get(\"a\")", ".get(7)", ".keys().size()"],
            _ => &[".x", ".y"],
        };
        format!("{}{}", name.spelling, pick(self.rng, members))
    }

    /// From 0 to 3, for a count.
    pub(super) fn small(&mut self) -> String {
        format!("(({})&3)", self.number(1, Known::Early))
    }

    pub(super) fn call(&mut self, callable: &Callable, depth: u8, known: Known) -> String {
        let arguments: Vec<String> =
            callable.parameters.iter().map(|&latest| self.number(depth, known.min(latest))).collect();
        format!("{}({})", callable.name, arguments.join(", "))
    }

    pub(super) fn condition(&mut self, depth: u8, known: Known) -> String {
        match (self.rng.u8(..6), depth.checked_sub(1)) {
            (0, Some(below)) => {
                let operator: &str = pick(self.rng, &["&&", "||"]);
                format!("{} {operator} {}", self.condition(below, known), self.condition(below, known))
            }
            (1, Some(below)) => format!("!({})", self.condition(below, known)),
            _ => {
                let operator: &str = pick(self.rng, &["==", "!=", "<", ">", "<=", ">="]);
                format!("({}) {operator} ({})", self.number(depth, known), self.number(0, known))
            }
        }
    }

    /// Never empty.
    pub(super) fn string(&mut self, depth: u8, known: Known) -> String {
        let found: Option<String> = match (self.rng.u8(..10), depth.checked_sub(1)) {
            (0, Some(below)) => Some(format!("{}+{}", self.string(below, known), self.string(below, known))),
            (1, Some(below)) => Some(format!("{}+({})", self.string(below, known), self.number(below, known))),
            (2, Some(below)) => {
                let method: &str = pick(self.rng, &["toUpperCase()", "toLowerCase()", "substring(0, 1)"]);
                Some(format!("({}).{method}", self.string(below, known)))
            }
            (3 | 4, _) => {
                let function: &str = pick(self.rng, &["toHexString", "toIntString", "toBinaryString", "toOctalString"]);
                Some(format!("{function}({}{})", self.number(0, known), pick(self.rng, &["", ", 4"])))
            }
            (5 | 6, _) => self.find(&[Kind::Text], known).map(|name| name.spelling),
            _ => None,
        };
        let literals: [&str; 4] = [r#""Hello, World""#, r#""az AZ@[]^_""#, r#"@"a\$41\n\"""#, r#""0.5""#];
        found.unwrap_or_else(|| pick(self.rng, &literals).to_owned())
    }
}
