//! Programs for ACME: their outline and their symbols.

mod expression;
mod statement;

use fastrand::Rng;

use super::{Flavour, SOURCE, hexadecimal, pick, sorted_lines};
use expression::Need;

pub(super) static FLAVOUR: Flavour = Flavour {
    tool: "acme",
    arguments: &["-f", "cbm", "-o", "out.prg", "-l", "symbols", SOURCE],
    outputs: &[("out.prg", hexadecimal), ("symbols", symbols)],
    has_shortcut: true,
    generate,
};

const CONSTANTS: usize = 8;
const LABELS: usize = 5;
const VARIABLES: [&str; 2] = ["v0", "v1"];

/// A symbol that an expression may use.
#[derive(Clone)]
struct Symbol {
    name: String,
    /// The first pass knows its value here, so the layout may depend on it.
    is_known: bool,
}

#[derive(Clone)]
struct Macro {
    name: String,
    /// For each parameter, whether it is by reference.
    parameters: Vec<bool>,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    /// Every one is defined somewhere, and is 0 to `$FFFF`.
    globals: Vec<Symbol>,
    /// Those of the zone or macro, and loop counters.
    locals: Vec<Symbol>,
    macros: Vec<Macro>,
    /// How many blocks are open.
    depth: usize,
    /// The statement being made runs exactly once in its zone or macro call, so it may define a label.
    runs_once: bool,
    /// Whether the expression being made has used a symbol that the first pass does not know.
    looked_ahead: bool,
    /// Whether it has `!skip` or else `!align`. Padding can hide from the labels that code moved between passes, and
    /// ACME's skipped bytes then hold what the earlier pass left there.
    skips: bool,
    /// Makes names unique.
    serial: usize,
}

/// ACME counts a mention in an `else if` that cannot be taken as a use, and we do not.
fn symbols(bytes: &[u8]) -> String {
    sorted_lines(bytes).replace("\t; unused", "")
}

fn generate(rng: &mut Rng) -> String {
    // Each constant is made from the labels and the constants before it in this order, so none depends on itself.
    let names = (0..LABELS).map(|index| format!("label{index}")).chain((0..CONSTANTS).map(|index| format!("k{index}")));
    let mut generator = Generator {
        skips: rng.bool(),
        rng,
        text: String::new(),
        globals: names.map(|name| Symbol { name, is_known: false }).collect(),
        locals: Vec::new(),
        macros: Vec::new(),
        depth: 0,
        runs_once: true,
        looked_ahead: false,
        serial: 0,
    };
    generator.program();
    generator.text
}

impl Generator<'_> {
    fn program(&mut self) {
        let mut undefined: Vec<usize> = (0..self.globals.len()).collect();
        self.rng.shuffle(&mut undefined);
        let mut origin: u32 = pick(self.rng, &[0x02, 0x80, 0xF0, 0x0801, 0x1000, 0xC000]);
        let cpu: &str = pick(self.rng, &["6502", "6510", "65c02"]);
        self.line(format!("!cpu {cpu}\n* = ${origin:x}"));
        if self.rng.u8(..4) == 0 {
            let filler: u8 = self.rng.u8(..);
            self.line(format!("!initmem {filler}"));
        }
        for variable in VARIABLES {
            self.line(format!("!set {variable} = 1"));
        }
        while let Some(index) = undefined.pop() {
            for _ in 0..self.rng.u8(..3) {
                self.statement();
            }
            match self.rng.u8(..16) {
                0..=3 => self.macro_definition(),
                4 => self.line("!zone"),
                5 => self.pass_dependent(),
                6 => {
                    origin += self.rng.u32(0x20..0x400);
                    let end: String = self.fresh("end");
                    self.line(format!("{end} * = ${origin:x}"));
                }
                _ => {}
            }
            self.define_global(index);
        }
        self.line("end");
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.text += text.as_ref();
        self.text += pick(self.rng, &["\n", "\n", "\n", "\n", "\n", "\t; a } comment\n", " // it's one too\n"]);
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }

    fn define_global(&mut self, index: usize) {
        let name: String = self.globals[index].name.clone();
        self.looked_ahead = false;
        if index < LABELS {
            let colon: &str = pick(self.rng, &["", ":"]);
            self.line(format!("{name}{colon}"));
        } else {
            let later: Vec<Symbol> = self.globals.split_off(index);
            let value: String = self.address();
            self.globals.extend(later);
            self.line(format!("{name} = {value}"));
        }
        self.globals[index].is_known = !self.looked_ahead;
    }

    /// `header {`, what `body` makes, and `footer`.
    fn block(&mut self, header: String, footer: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{header} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.text += footer;
    }

    fn statements(&mut self) {
        for _ in 0..self.rng.u8(1..4) {
            self.statement();
        }
    }

    /// Statements that may run any number of times.
    fn repeated_statements(&mut self) {
        let ran_once: bool = std::mem::replace(&mut self.runs_once, false);
        self.statements();
        self.runs_once = ran_once;
    }

    /// The body of a zone or macro: statements around a local label and a local constant, used before and after.
    fn scope(&mut self, parameters: Vec<Symbol>) {
        let outer: Vec<Symbol> = std::mem::replace(&mut self.locals, parameters);
        let ran_once: bool = std::mem::replace(&mut self.runs_once, true);
        self.looked_ahead = false;
        let value: String = self.address();
        let is_known: bool = !self.looked_ahead;
        let first: usize = self.locals.len();
        self.locals.extend([".here", ".value"].map(|name| Symbol { name: name.to_owned(), is_known: false }));
        self.statement();
        self.line(format!(".here\n.value = {value}"));
        (self.locals[first].is_known, self.locals[first + 1].is_known) = (true, is_known);
        self.statements();
        (self.locals, self.runs_once) = (outer, ran_once);
    }

    /// Macros share few names, so that some overload others.
    fn macro_definition(&mut self) {
        let name: String = format!("m{}", self.rng.u8(..3));
        let parameters: Vec<bool> = (0..self.rng.u8(..4)).map(|_| self.rng.u8(..4) == 0).collect();
        if self.macros.iter().any(|other| other.name == name && other.parameters == parameters) {
            return;
        }
        let written = parameters
            .iter()
            .enumerate()
            .map(|(index, &by_reference)| format!("{}.p{index}", if by_reference { "~" } else { "" }));
        let header: String = format!("!macro {name} {}", written.collect::<Vec<String>>().join(", "));
        self.block(header, "}\n", |generator| {
            let symbols = (0..parameters.len()).map(|index| Symbol { name: format!(".p{index}"), is_known: false });
            generator.scope(symbols.collect());
            if let Some(index) = parameters.iter().position(|&by_reference| by_reference) {
                generator.line(format!("!set .p{index} = (.p{index} + 3) & 127"));
            }
        });
        self.macros.push(Macro { name, parameters });
    }

    /// What shows how many passes there are, without changing a size.
    fn pass_dependent(&mut self) {
        let name: String = self.fresh("guard");
        let other: Symbol = pick(self.rng, &self.globals);
        let value: String = self.expression(Need::Known);
        let text: String = match self.rng.u8(..7) {
            4 => format!("!ifndef {name} {{\n{name} = 1\n!set v1 = 9\n}}\n!byte v1"),
            5 => format!("!ifndef {name} {{\n{name} = 1\n nop\n}} else {{\n brk\n}}"),
            6 => format!("!ifndef {name} {{\n{name} = 1\n!ct scr\n}}\n!text \"a\""),
            0 => format!("!ifdef {} {{ nop }} else {{ brk }}", other.name),
            1 => format!("!ifndef {name} {{ {name} = <({value}) }}\n lda {name}"),
            2 => format!("!ifndef {name} {{ !set {name} = 0 }}\n!set {name} = {name} + 1\n!byte {name}"),
            _ => format!("!ifndef {name} {{\n{name} = 1\n!macro {name} {{ clc }}\n}}\n +{name}"),
        };
        self.line(text);
    }
}
