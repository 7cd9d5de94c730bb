//! Programs for KickAssembler. This file lays a program out, and keeps track of the names in sight.
//!
//! Its first pass does not know later labels, and must know every condition and count. So each value is asked for
//! as [`Known::Early`] or [`Known::Late`].

mod definition;
mod expression;
mod statement;

use fastrand::Rng;

use super::{Flavour, SOURCE, hexadecimal, pick, text};

pub(super) static FLAVOUR: Flavour = Flavour {
    tool: "kickass",
    arguments: &[SOURCE, "-symbolfile", "-vicesymbols"],
    outputs: &[("main.prg", hexadecimal), ("rest.prg", hexadecimal), ("in.sym", without_aliases), ("in.vs", text)],
    has_shortcut: false,
    generate,
};

/// A program has this many parts, each with the labels `partN` and `scopeN.inner`.
const PARTS: usize = 4;

/// When a value is known: in the first pass, or perhaps only in a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Early,
    Late,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Constant,
    Variable,
    Text,
    /// Of two numbers or more.
    List,
    /// With the keys `"a"` and `7`, among others.
    Table,
    Point,
}

#[derive(Clone)]
struct Name {
    spelling: String,
    kind: Kind,
    known: Known,
}

/// A macro or a function.
#[derive(Clone)]
struct Callable {
    name: String,
    parameters: Vec<Known>,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    names: Vec<Name>,
    macros: Vec<Callable>,
    functions: Vec<Callable>,
    pseudocommands: Vec<String>,
    /// When `*` and the labels that stand here are known.
    addresses: Known,
    /// `.pseudopc` cannot nest, and a macro may be called in one.
    may_relocate: bool,
    depth: usize,
    /// Makes names unique.
    serial: usize,
}

/// A constant or variable that holds just a label is listed too, with that label's block. These are not compared.
fn without_aliases(symbols: &[u8]) -> String {
    let mut depth_in_alias: usize = 0;
    let is_kept = |line: &&str| {
        let is_alias: bool = depth_in_alias > 0 || line.trim_start().starts_with(".label n");
        if is_alias {
            depth_in_alias = depth_in_alias + line.matches('{').count() - line.matches('}').count();
        }
        !is_alias
    };
    text(symbols).split_inclusive('\n').filter(is_kept).collect()
}

fn generate(rng: &mut Rng) -> String {
    let mut generator = Generator {
        rng,
        text: String::new(),
        names: Vec::new(),
        macros: Vec::new(),
        functions: Vec::new(),
        pseudocommands: Vec::new(),
        addresses: Known::Late,
        may_relocate: false,
        depth: 0,
        serial: 0,
    };
    generator.program();
    generator.text
}

impl Generator<'_> {
    fn program(&mut self) {
        self.segments();
        // `zero` sizes an instruction in three ways: as a known address, as a later one, and as one marked `.zp`.
        let zero_page: &str = ".segment Zero\n.byte 0, 0\nzero: .word 0\n";
        let (above, below): (&str, String) = match self.rng.u8(..3) {
            0 => (zero_page, String::new()),
            1 => ("", zero_page.to_owned()),
            _ => ("", ".segment Zero\n.zp {\nzero: .word 0\n}\n".to_owned()),
        };
        self.line(format!("{above}.segment Default\n*=$1000\n!far: nop\n!far: nop"));
        self.declare("zero", Kind::Constant, Known::Late);
        for index in 0..PARTS {
            self.declare(&format!("part{index}"), Kind::Constant, Known::Late);
            self.declare(&format!("scope{index}.inner"), Kind::Constant, Known::Late);
        }
        for _ in 0..4 {
            self.declaration();
        }
        let postponed: String = self.definitions();
        self.may_relocate = true;
        for index in 0..PARTS {
            self.part(index);
        }
        self.line(format!("{postponed}.segment Default\n!far: nop\n!far: rts\n{below}"));
    }

    fn segments(&mut self) {
        let data: &str =
            pick(self.rng, &["start=$9000", "startAfter=\"Default\"", "startAfter=\"Default\", align=$100"]);
        let more: &str = pick(self.rng, &["start=$c000", "startAfter=\"Data\"", "startAfter=\"Data\", align=16"]);
        let main: &str = pick(self.rng, &["Default", "Default,Data", "Data,Default"]);
        self.line(format!(
            ".segmentdef Zero [start=$10, virtual]\n.segmentdef Data [{data}]\n.segmentdef More [{more}]"
        ));
        self.line(format!(".file [name=\"main.prg\", segments=\"{main}\"]"));
        self.line(".file [name=\"rest.prg\", segments=\"Data,More\"]\n.segment Data\n.byte 1\n.segment More\n.byte 2");
    }

    fn part(&mut self, index: usize) {
        let segment: &str = pick(self.rng, &["Default", "Default", "Default", "Data", "More"]);
        self.addresses = if segment == "Default" { Known::Early } else { Known::Late };
        let block: &str = pick(self.rng, &["", " \"named\""]);
        self.line(format!(".segment {segment}{block}"));
        if self.rng.u8(..4) == 0 {
            let gap: u8 = self.rng.u8(..20);
            self.line(format!("*=*+{gap}"));
        }
        self.statements();
        self.line(format!("part{index}: nop"));
        self.declare(&format!("part{index}"), Kind::Constant, self.addresses);
        let opening: String = pick(self.rng, &[format!("scope{index}: {{"), format!(".namespace scope{index} {{")]);
        self.block(&opening, &[], "inner: nop\n}");
        self.statements();
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.text.extend([text.as_ref(), "\n"]);
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }

    /// Brings a name into sight, in place of any that is spelt the same.
    fn declare(&mut self, spelling: &str, kind: Kind, known: Known) {
        self.names.retain(|name| name.spelling != spelling);
        self.names.push(Name { spelling: spelling.to_owned(), kind, known });
    }

    /// A name of one of these kinds that is known in time.
    fn find(&mut self, kinds: &[Kind], known: Known) -> Option<Name> {
        let fits = |name: &&Name| kinds.contains(&name.kind) && (known == Known::Late || name.known == Known::Early);
        let candidates: Vec<&Name> = self.names.iter().filter(fits).collect();
        self.rng.choice(candidates).cloned()
    }

    fn either_time(&mut self) -> Known {
        pick(self.rng, &[Known::Early, Known::Late])
    }

    /// A scope in which `given` are constants. It may hide an outer name, by a constant or by a later label.
    fn block(&mut self, opening: &str, given: &[(String, Known)], closing: &str) {
        let outer: Vec<Name> = self.names.clone();
        let hidden: Option<String> = (self.find(&[Kind::Constant], Known::Late).map(|name| name.spelling))
            .filter(|spelling| spelling.chars().all(char::is_alphanumeric));
        self.line(opening);
        for (spelling, known) in given {
            self.declare(spelling, Kind::Constant, *known);
        }
        let mut last_label = String::new();
        match (hidden, self.rng.u8(..5)) {
            (Some(spelling), 0) => {
                let value: u16 = self.rng.u16(..600);
                self.line(format!(".const {spelling} = {value}"));
                self.declare(&spelling, Kind::Constant, Known::Early);
            }
            (Some(spelling), 1) => {
                self.declare(&spelling, Kind::Constant, Known::Late);
                last_label = format!("{spelling}:\n");
            }
            _ => {}
        }
        self.depth += 1;
        self.statements();
        self.depth -= 1;
        self.line(last_label + closing);
        self.names = outer;
    }
}
