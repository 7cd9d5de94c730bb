//! Programs for BeebAsm.

use fastrand::Rng;

use super::{Flavour, SOURCE, hexadecimal, pick, text};

pub(super) static FLAVOUR: Flavour = Flavour {
    tool: "beebasm",
    arguments: &["-i", SOURCE, "-do", "out.ssd", "-dd", "-labels", "labels"],
    outputs: &[("out.ssd", hexadecimal), ("labels", text)],
    has_shortcut: true,
    generate,
};

const LABELS: usize = 4;
const DEEPEST_BLOCK: usize = 3;

struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    /// Symbols that have been defined above, and are in sight.
    known: Vec<String>,
    /// Symbols that are in sight, but that the first pass may not know yet.
    later: Vec<String>,
    /// Each with the number of its parameters.
    macros: Vec<(String, usize)>,
    depth: usize,
    /// Makes names unique.
    serial: usize,
}

fn generate(rng: &mut Rng) -> String {
    let text: String = format!("RANDOMIZE {}\nCPU {}\nORG &2000\n", rng.u16(..), rng.u8(0..2));
    let later: Vec<String> = (0..LABELS).map(|index| format!("label{index}")).collect();
    let mut generator = Generator { rng, text, known: Vec::new(), later, macros: Vec::new(), depth: 0, serial: 0 };
    for _ in 0..3 {
        generator.macro_definition();
    }
    for index in 0..LABELS {
        generator.statements();
        generator.line(format!(".label{index}"));
        generator.known.push(format!("label{index}"));
        generator.memory(index);
    }
    generator.text + "SAVE \"all\", &2000, P%, label1\nSAVE \"copies\", &6000, &6100\n"
}

impl Generator<'_> {
    fn line(&mut self, text: String) {
        self.text += &(text + "\n");
    }

    fn name(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}{}", self.serial, pick(self.rng, &["", "", "%"]))
    }

    /// A number. With `looks_ahead` it may use later symbols and `RND`, on which a constant must not depend.
    fn value(&mut self, depth: u8, looks_ahead: bool) -> String {
        let inner = |generator: &mut Self| generator.value(depth.saturating_sub(1), looks_ahead);
        match self.rng.u8(..if depth == 0 { 8 } else { 20 }) {
            0 => format!("&{:X}", self.rng.u16(..0x400)),
            1 => format!("%{:b}", self.rng.u8(..)),
            2 => format!("{}.{}", self.rng.u8(..20), self.rng.u8(..100)),
            3 => pick(self.rng, &["P%", "*", "PI", "TRUE", "'x'", "CPU", "1_0", "2E1"]).to_owned(),
            4 | 5 if looks_ahead => pick(self.rng, &self.later),
            4..=6 if !self.known.is_empty() => pick(self.rng, &self.known),
            4..=7 => self.rng.u8(..40).to_string(),
            8..=11 => {
                let operator: &str = pick(self.rng, &["+", "-", " AND ", " OR ", " EOR ", "=", "<>", " < ", ">="]);
                format!("{}{operator}{}", inner(self), inner(self))
            }
            12 | 13 => {
                let operator: &str = pick(self.rng, &["*", "/", " DIV ", " MOD ", "<<", ">>"]);
                format!("{}{operator}{}", inner(self), self.rng.u8(1..6))
            }
            14 => format!("({}({}))", pick(self.rng, &["-", "<", ">", "+"]), inner(self)),
            // BeebAsm loses its place after a later symbol in square brackets.
            15 if looks_ahead => format!("({})", inner(self)),
            15 => format!("[{}]", inner(self)),
            16 => format!("{}({})", pick(self.rng, &["LO", "HI", "INT", "ABS", "SGN", "NOT"]), inner(self)),
            17 => format!("{}({})*50", pick(self.rng, &["SIN", "COS", "ATN"]), inner(self)),
            18 if looks_ahead => format!("RND({})", self.rng.u8(1..)),
            18 => format!("SQR(ABS({}))^1.5", inner(self)),
            _ => format!("{}(STR$({}))", pick(self.rng, &["LEN", "VAL", "ASC"]), inner(self)),
        }
    }

    fn small(&mut self) -> String {
        format!("[{}] AND 3", self.value(1, false))
    }

    fn statements(&mut self) {
        for _ in 0..self.rng.usize(1..if self.depth == 0 { 12 } else { 4 }) {
            self.statement();
        }
    }

    /// A block's statements and its end. What they define goes out of sight.
    fn body(&mut self, known: Option<String>, end: &str) {
        let sizes: (usize, usize) = (self.known.len(), self.later.len());
        self.known.extend(known);
        self.depth += 1;
        self.statements();
        self.depth -= 1;
        self.known.truncate(sizes.0);
        self.later.truncate(sizes.1);
        self.line(end.to_owned());
    }

    fn macro_definition(&mut self) {
        let name: String = self.name("m");
        let parameters: Vec<String> = (0..self.rng.usize(..3)).map(|_| self.name("p")).collect();
        self.line(format!("MACRO {name} {}", parameters.join(", ")));
        self.later.extend(parameters.clone());
        self.body(None, "ENDMACRO");
        self.later.truncate(LABELS);
        self.macros.push((name, parameters.len()));
    }

    fn instruction(&mut self) -> String {
        let reading: &str = pick(self.rng, &["LDA", "adc", "Cmp", "EOR"]);
        match self.rng.u8(..6) {
            0 => format!("{reading} #LO({})", self.value(2, true)),
            1 => format!("{reading} (LO({})),Y", self.value(1, true)),
            2 => format!("{reading} [{}] AND &1FF{}", self.value(2, false), pick(self.rng, &["", ",X", ",y"])),
            3 => format!("{reading} &100 OR ({}) AND &FFFF,X", self.value(2, true)),
            4 => format!("{reading}{}+{}", pick(self.rng, &self.later[..LABELS]), self.rng.u8(..9)),
            _ => pick(self.rng, &["NOP", "ASL A:inx", "BNE P%-2", "ASM \"LSR \"+CHR$(65)"]).to_owned(),
        }
    }

    fn statement(&mut self) {
        let statement: String = match self.rng.u8(..if self.depth < DEEPEST_BLOCK { 16 } else { 12 }) {
            0..=3 => self.instruction(),
            4 => format!("EQUB LO({}), \"a\"\"b\", -{}", self.value(3, true), self.rng.u8(..)),
            5 => format!("EQUD {}:EQUW P%, ({}) AND &FFFF", self.value(3, true), self.value(2, true)),
            6 => format!("EQUS STR$({}), STR$~({})", self.value(2, false), self.value(2, false)),
            7 | 8 => {
                let name: String = self.name("k");
                let value: String = self.value(3, false);
                self.known.push(name.clone());
                format!("{name} {} [{value}]/16", pick(self.rng, &["=", "=?"]))
            }
            9 => match self.rng.u8(..3) {
                0 => format!("SKIP {}", self.small()),
                1 => format!("ALIGN 1<<[{}]", self.small()),
                _ => format!("MAPCHAR '0', 'b', {}", self.rng.u8(..200)),
            },
            10 if !self.macros.is_empty() => {
                let (name, count): (String, usize) = pick(self.rng, &self.macros);
                let arguments: Vec<String> =
                    (0..count).map(|_| format!("({}) AND &FFF", self.value(1, true))).collect();
                format!("{name} {}", arguments.join(", "))
            }
            10 | 11 => format!("{{BCC over:{}:.over}}", self.instruction()),
            12 => {
                let label: String = self.name("local");
                self.later.push(label.clone());
                self.line("{".to_owned());
                self.body(None, &format!(".{label}\n}}"));
                return drop(self.later.pop());
            }
            13 => {
                let counter: String = self.name("n");
                let last: String = self.small();
                let step: &str = pick(self.rng, &["", "", ", 1.5", ", -1"]);
                self.line(format!("FOR {counter}, 1, {last}{step}"));
                return self.body(Some(counter), "NEXT");
            }
            _ => {
                let first: String = self.small();
                let second: String = self.small();
                self.line(format!("IF {first}"));
                self.body(None, &format!("ELIF {second}"));
                self.body(None, "ELSE");
                return self.body(None, "ENDIF");
            }
        };
        self.line(statement);
    }

    /// Saves, copies or reuses some of what has been assembled so far.
    fn memory(&mut self, index: usize) {
        let statement: String = match self.rng.u8(..4) {
            0 => format!("SAVE \"part{index}\", &2000, P%, label3, &FF1900"),
            1 => format!("COPYBLOCK &2000, P%, &6000+{}", self.rng.u8(..)),
            2 => format!("CLEAR P%-{0}, P%:ORG P%-{0}", pick(self.rng, &["(P%-&2000) DIV 2", "(P%-&2000) MOD 3"])),
            _ => "GUARD &5F00".to_owned(),
        };
        self.line(statement);
    }
}
