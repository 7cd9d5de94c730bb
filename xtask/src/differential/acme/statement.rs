//! Statements and blocks.

use super::expression::Need;
use super::{Generator, Macro, Symbol, VARIABLES, pick};

const DEEPEST: usize = 3;

impl Generator<'_> {
    pub(super) fn statement(&mut self) {
        match self.rng.u8(..if self.depth < DEEPEST { 26 } else { 16 }) {
            0..=6 => {
                let instruction: String = self.instruction();
                self.line(format!("\t{instruction}"));
            }
            7..=10 => {
                let data: String = self.data();
                self.line(format!("\t{data}"));
            }
            11 => {
                // A variable that has once been unsure changes size in the next pass, which ACME seldom survives.
                let value: String =
                    if self.rng.u8(..8) == 0 { self.expression(Need::Known) } else { "* + v0".to_owned() };
                let variable: &str = pick(self.rng, &VARIABLES);
                self.line(format!("!set {variable} = <({value})"));
            }
            12 | 13 => self.branch(),
            14 | 15 => self.macro_call(),
            16..=18 => self.conditional(),
            19 | 20 => self.repetition(),
            21 | 22 => {
                let title: &str = pick(self.rng, &["!zone", "!zn title"]);
                self.block(title.to_owned(), "}\n", |generator| generator.scope(Vec::new()));
            }
            23 | 24 => self.relocation(),
            _ => {
                let header: String = match self.rng.u8(..3) {
                    0 => format!("!xor {}", self.byte()),
                    1 => format!("!ct {}", pick(self.rng, &["pet", "scr", "raw"])),
                    _ => return self.other_cpu(),
                };
                self.block(header, "}\n", Self::statements);
            }
        }
    }

    fn instruction(&mut self) -> String {
        let any: &str = pick(self.rng, &["lda", "ADC", "and", "cmp", "eor", "ora", "sbc"]);
        let address: String = self.address();
        match self.rng.u8(..14) {
            0 => pick(self.rng, &["nop", "inx:iny", "asl", "RTS", "pha : pla"]).to_owned(),
            1 | 2 => format!("{any} #{}", self.byte()),
            3 => format!("{any} ({}),y", self.byte()),
            4 => format!("{any} ({}, X)", self.byte()),
            5 => format!("{any}+2 {address}"),
            6 => format!("{any}+1 ({address}) & 255"),
            7 => format!("{} {address}", pick(self.rng, &["jmp", "jsr"])),
            8 => format!("{} {address},y", pick(self.rng, &["ldx", "lda", "sta"])),
            9 => format!("{} {address},x", pick(self.rng, &["ldy", "inc", "rol", "sta"])),
            10 => format!("{} {}", pick(self.rng, &["stx", "jmp"]), self.byte()),
            _ => format!("{} {address}", pick(self.rng, &[any, "bit", "stx", "dec", "cpy"])),
        }
    }

    fn other_cpu(&mut self) {
        let address: String = self.address();
        let byte: String = self.byte();
        let text: String = match self.rng.u8(..3) {
            0 => format!("!cpu nmos6502 {{ lax {address},y : dcp {address} : asr #{byte} : dop : top {address} }}"),
            1 => format!("!cpu 65c02 {{ stz {address},x : lda ({byte}) : inc : phx : bra * }}"),
            _ => format!("!cpu w65c02 {{ rmb3 {byte} : bbs5 {byte}, * : wai }}"),
        };
        self.line(text);
    }

    fn several(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.u8(1..4)).map(|_| item(self)).collect::<Vec<String>>().join(", ")
    }

    fn data(&mut self) -> String {
        let text = |generator: &mut Self| if generator.rng.bool() { generator.string() } else { generator.byte() };
        match self.rng.u8(..14) {
            0 => format!("!byte {}", self.several(Self::byte)),
            1 => format!("!by {}", self.several(Self::real)),
            2 => format!(
                "{} {}",
                pick(self.rng, &["!word", "!16", "!be16", "!24", "!BE24"]),
                self.several(Self::address)
            ),
            3..=5 => {
                let values: String = self.several(|generator| generator.expression(Need::Eventually));
                format!("{} {values}", pick(self.rng, &["!32", "!be32"]))
            }
            6 | 7 => format!("{} {}", pick(self.rng, &["!text", "!pet", "!scr", "!raw"]), self.several(text)),
            8 => format!("!scrxor {}, {}", self.byte(), self.several(text)),
            9 => format!("!fill {}, {}", self.count(7), self.byte()),
            10 | 11 if self.skips => format!("!skip {}", self.count(3)),
            10 | 11 => format!("!align 7, {}{}", self.count(7), pick(self.rng, &["", ", 0"])),
            12 => format!("!hex {:04x} {:02X}", self.rng.u16(..), self.rng.u8(..)),
            _ => format!("!8 [{}, [{}]] + [len({})]", self.byte(), self.byte(), self.string()),
        }
    }

    /// Over one instruction, to an anonymous or a cheap label.
    fn branch(&mut self) {
        let branch: &str = pick(self.rng, &["bne", "bcc", "BPL", "jmp", "lda"]);
        let over: String = self.instruction();
        let cheap: String = self.fresh("@to");
        let text: String = match (self.rng.u8(..3), self.rng.usize(1..3)) {
            (0, length) => format!("{0} {over}\n {branch} {0}", "-".repeat(length)),
            (1, _) if self.runs_once && self.depth == 0 => format!(" {branch} {cheap}\n {over}\n{cheap} jmp {cheap}"),
            (_, length) => format!(" {branch} {0}\n {over}\n{0}", "+".repeat(length)),
        };
        self.line(text);
    }

    fn macro_call(&mut self) {
        if self.macros.is_empty() {
            return;
        }
        let Macro { name, parameters }: Macro = pick(self.rng, &self.macros);
        let argument = |&by_reference: &bool| match by_reference {
            true => format!("~{}", pick(self.rng, &VARIABLES)),
            false => self.address(),
        };
        let arguments: Vec<String> = parameters.iter().map(argument).collect();
        self.line(format!("\t+{name} {}", arguments.join(", ")));
    }

    fn conditional(&mut self) {
        let header: String = format!("!if {}", self.count(1));
        self.block(header, "}", Self::repeated_statements);
        for _ in 0..self.rng.u8(..2) {
            let header: String = match self.rng.u8(..3) {
                0 => " else ifdef nowhere".to_owned(),
                _ => format!(" else if {}", self.expression(Need::Known)),
            };
            self.block(header, "}", Self::repeated_statements);
        }
        if self.rng.bool() {
            self.block(" else".to_owned(), "}", Self::repeated_statements);
        }
        let rubbish: &str = pick(self.rng, &["", "", "\n!if 0 { this is { not \"}\" } code }"]);
        self.line(rubbish);
    }

    fn repetition(&mut self) {
        let counter: String = self.fresh(".i");
        let step: String = format!("!set {counter} = {counter} + 1 }}");
        let (header, footer, is_known): (String, String, bool) = match self.rng.u8(..7) {
            0 | 1 => (format!("!for {counter}, {}, {}", self.count(3), self.count(3)), "}".to_owned(), true),
            2 => (format!("!for {counter}, {}", self.count(3)), "}".to_owned(), true),
            3 => (format!("!for {counter} in [{}]", self.several(Self::address)), "}".to_owned(), false),
            4 => (format!("!for {counter} in \"aB\""), "}".to_owned(), true),
            5 => (format!("!set {counter} = {}\n!while {counter} < 3", self.count(3)), step, true),
            _ => (format!("!set {counter} = {}\n!do", self.count(3)), format!("{step} until {counter} > 1"), true),
        };
        self.locals.push(Symbol { name: counter, is_known });
        self.block(header, &format!("{footer}\n"), Self::repeated_statements);
        self.locals.pop();
    }

    fn relocation(&mut self) {
        let address: u16 = pick(self.rng, &[0x10, 0xF8, 0x0400, 0xFFF8]);
        let label: Option<String> = self.runs_once.then(|| self.fresh(".moved"));
        self.block(format!("!pseudopc ${address:x}"), "}\n", |generator| {
            generator.statements();
            generator.line(format!("{} !word *, &*", label.as_deref().unwrap_or_default()));
        });
        if let Some(label) = label {
            self.line(format!(" lda {label}\n lda &{label}"));
        }
    }
}
