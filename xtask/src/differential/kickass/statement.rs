//! Instructions, data, and the statements that hold others.

use super::{Callable, Generator, Kind, Known, Name, pick};

const DEEPEST_BLOCK: usize = 3;
const ENCODINGS: [&str; 5] = ["ascii", "petscii_mixed", "petscii_upper", "screencode_mixed", "screencode_upper"];

impl Generator<'_> {
    pub(super) fn statements(&mut self) {
        for _ in 0..self.rng.usize(1..if self.depth == 0 { 6 } else { 4 }) {
            let statement: Option<String> = match self.rng.u8(..if self.depth < DEEPEST_BLOCK { 20 } else { 16 }) {
                0..=2 => Some(self.instruction()),
                3..=5 => self.data(),
                6 | 7 => {
                    self.declaration();
                    continue;
                }
                8..=10 => self.change(),
                11 | 12 => Some(self.labelled()),
                13..=15 => self.invocation(),
                _ => {
                    self.compound();
                    continue;
                }
            };
            self.line(statement.as_deref().unwrap_or("nop"));
        }
    }

    /// One that `lda` and `sta` both take.
    fn address(&mut self) -> String {
        let known: Known = self.either_time();
        let index: &str = pick(self.rng, &["", "", ",x", ",y"]);
        match self.rng.u8(..6) {
            0 => format!("{}{index}", pick(self.rng, &["@zero", "@zero+1", "1+@zero", "@zero*2", "<@zero"])),
            1 => format!("({}&$ff),y", self.number(0, known)),
            2 => format!("({}&$ff,x)", self.number(0, Known::Early)),
            3 => format!("[{}]&$1ff{index}", self.number(2, known)),
            _ => format!("[{}]{index}", self.number(1, known)),
        }
    }

    fn operand(&mut self) -> String {
        match self.rng.u8(..3) {
            0 => format!("#{}{}", pick(self.rng, &["", "<", ">"]), self.number(2, Known::Late)),
            _ => self.address(),
        }
    }

    fn instruction(&mut self) -> String {
        match self.rng.u8(..8) {
            0..=3 => format!("{} {}", pick(self.rng, &["lda", "adc", "cmp", "eor"]), self.operand()),
            4 => format!("sta {}", self.address()),
            5 => format!(
                "{} [{}]&$ff",
                pick(self.rng, &["ldx.zp", "ldy.abs", "lax", "inc.a"]),
                self.number(1, Known::Late)
            ),
            6 => format!("jmp {}", pick(self.rng, &["!far+", "!far-", "!far++", "!far--", "(part0)", "*+3"])),
            _ => pick(self.rng, &["nop", "asl; inx", "bne *-2"]).to_owned(),
        }
    }

    fn labelled(&mut self) -> String {
        let instruction: String = self.instruction();
        let name: String = self.fresh("l");
        let statement: String = match self.rng.u8(..6) {
            0 => return format!("bcc !+; {instruction}; !:"),
            1 => return format!("!: {instruction}; {{ bne !-; beq !+ }}; !:"),
            2 => return format!("!far: {instruction}"),
            3 => format!("lda {name}: #0"),
            4 => format!("jsr {name}; {instruction}; {name}:"),
            _ => format!("{name}: {instruction}"),
        };
        self.declare(&name, Kind::Constant, self.addresses);
        statement
    }

    fn data(&mut self) -> Option<String> {
        Some(match self.rng.u8(..12) {
            0..=2 => {
                let directive: &str = pick(self.rng, &[".byte", ".word", ".dword"]);
                format!("{directive} {}, {}", self.number(3, Known::Late), self.number(1, Known::Late))
            }
            3 => format!(".fill {}, i + {}", self.small(), self.number(2, Known::Late)),
            4 => format!(".fillword {}, [i, {}]", self.small(), self.number(1, Known::Late)),
            5 => {
                let (name, count): (String, String) = (self.fresh("table"), self.small());
                let statement: String = format!("{name}: .lohifill {count}, i*40 + {}", self.number(1, Known::Late));
                self.declare(&format!("{name}.hi"), Kind::Constant, Known::Late);
                statement
            }
            6 | 7 => format!(".text {}", self.string(2, Known::Early)),
            8 => format!(".encoding \"{}\"", pick(self.rng, &ENCODINGS)),
            9 => format!(".align {}", 1 << self.rng.u8(1..5)),
            _ => match self.find(&[Kind::List, Kind::Table], Known::Early)? {
                Name { spelling, kind: Kind::List, .. } => format!(".fill {spelling}.size(), {spelling}.get(i)"),
                Name { spelling, .. } => format!(".text \"\" + {spelling}.keys().get(1)"),
            },
        })
    }

    fn invocation(&mut self) -> Option<String> {
        if self.rng.u8(..3) == 0 {
            let name: String = self.rng.choice(&self.pseudocommands)?.clone();
            let target: String = if self.rng.bool() { format!(" : {}", self.address()) } else { String::new() };
            return Some(format!("{name} {}{target}", self.operand()));
        }
        let callable: Callable = self.rng.choice(&self.macros)?.clone();
        let call: String = self.call(&callable, 1, Known::Late);
        if self.rng.u8(..3) > 0 {
            return Some(format!("{}{call}", pick(self.rng, &["", ":"])));
        }
        let name: String = self.fresh("use");
        self.declare(&format!("{name}.exit"), Kind::Constant, Known::Late);
        Some(format!("{name}: {call}"))
    }

    fn compound(&mut self) {
        let name: String = self.fresh("b");
        let counter: [(String, Known); 1] = [(name.clone(), Known::Early)];
        match self.rng.u8(..9) {
            0 => self.block("{", &[], "}"),
            1 => {
                let opening: String = if self.depth == 0 && self.rng.bool() {
                    format!(".namespace {name} {{")
                } else {
                    format!("{name}: {{")
                };
                self.declare(&format!("{name}.end"), Kind::Constant, Known::Late);
                self.block(&opening, &[], "end:\n}");
            }
            2 | 3 => {
                let opening: String = format!(".for (var {name} = 0; {name} < {}; {name}++) {{", self.rng.u8(..4));
                self.block(&opening, &counter, "}");
            }
            4 => {
                let opening: String = format!("of{name}: .for (var {name} = 3; {name} > 0; {name} -= 2) {{");
                self.block(&opening, &counter, "end:\n}");
                self.declare(&format!("of{name}[1].end"), Kind::Constant, Known::Late);
            }
            5 => {
                let opening: String = format!(".var {name} = {}\n.while ({name}-- > 0) {{", self.small());
                self.block(&opening, &counter, "}");
            }
            6 if self.may_relocate => {
                let opening: String = format!(".pseudopc {} {{\n{{", pick(self.rng, &["$40", "$f0", "$e000"]));
                self.may_relocate = false;
                self.block(&opening, &[], "}\n}");
                self.may_relocate = true;
            }
            _ => {
                let opening: String = format!(".if ({}) {{", self.condition(2, Known::Early));
                if self.rng.bool() {
                    self.block(&opening, &[], "} else {");
                    self.block("", &[], "}");
                } else {
                    self.block(&opening, &[], "}");
                }
            }
        }
    }
}
