//! Macros, functions and pseudocommands, and the names that a script declares and changes.

use super::{Callable, Generator, Kind, Known, Name, pick};

impl Generator<'_> {
    /// Gives the text of those that are to stand at the program's end, after their calls.
    pub(super) fn definitions(&mut self) -> String {
        let mut postponed = String::new();
        for define in [Self::function, Self::function, Self::pseudocommand, Self::macro_, Self::function, Self::macro_]
        {
            let start: usize = self.text.len();
            define(self);
            if self.rng.u8(..3) == 0 {
                postponed += &self.text.split_off(start);
            }
        }
        postponed
    }

    /// The callable, its heading and its parameters.
    fn signature(&mut self, stem: &str) -> (Callable, String, Vec<(String, Known)>) {
        let name: String = self.fresh(stem);
        let given: Vec<(String, Known)> =
            (0..self.rng.u8(..3)).map(|_| (self.fresh("p"), self.either_time())).collect();
        let (spellings, parameters): (Vec<String>, Vec<Known>) = given.iter().cloned().unzip();
        let heading: String = format!("{name}({})", spellings.join(", "));
        (Callable { name, parameters }, heading, given)
    }

    fn macro_(&mut self) {
        let (callable, heading, given) = self.signature("Macro");
        self.depth += 1;
        self.block(&format!(".macro {heading} {{"), &given, "exit:\n}");
        self.depth -= 1;
        self.macros.push(callable);
    }

    /// Its result is known as soon as its arguments are. Those that steer it must be known early.
    fn function(&mut self) {
        let (callable, heading, given) = self.signature("function");
        let outer: Vec<Name> = self.names.clone();
        self.names.retain(|name| name.known == Known::Early);
        self.line(format!(".function {heading} {{"));
        for (spelling, _) in given.iter().filter(|(_, known)| *known == Known::Early) {
            self.declare(spelling, Kind::Constant, Known::Early);
        }
        let first: String = self.number(2, Known::Early);
        self.line(format!(".var sum = {first}"));
        self.declare("sum", Kind::Variable, Known::Early);
        for _ in 0..self.rng.u8(..3) {
            let value: String = self.number(1, Known::Early);
            let statement: String = match self.rng.u8(..3) {
                0 => format!(".if ({}) .return {value}", self.condition(1, Known::Early)),
                1 => format!(".for (var j = 0; j < {}; j++) .eval sum += j + ({value})", self.rng.u8(..4)),
                _ => format!(
                    ".if ({}) {{ .eval sum = {value} }} else {{ .eval sum-- }}",
                    self.condition(0, Known::Early)
                ),
            };
            self.line(statement);
        }
        let terms: String = given.iter().map(|(spelling, _)| format!(" + {spelling}")).collect();
        self.line(format!(".return sum{terms}\n}}"));
        self.names = outer;
        self.functions.push(callable);
    }

    fn pseudocommand(&mut self) {
        let name: String = self.fresh("move");
        self.line(format!(".pseudocommand {name} from : to {{\nlda from"));
        let middle: &str = pick(
            self.rng,
            &[
                ".byte from.getType(), to.getType()",
                ".word from.getValue()",
                "adc CmdArgument(from.getType(), from.getValue()+1)",
                ".if (from.getType() == AT_IMMEDIATE) { ldx #>from.getValue() } else { cmp from }",
            ],
        );
        self.line(middle);
        self.line(".if (to.getType() != AT_NONE) sta to");
        self.depth += 2;
        self.block("{", &[], "}\n}");
        self.depth -= 2;
        self.pseudocommands.push(name);
    }

    pub(super) fn declaration(&mut self) {
        let known: Known = self.either_time();
        // `without_aliases` knows these names by their stem.
        let name: String = self.fresh("n");
        let (one, other): (String, String) = (self.number(2, known), self.number(1, known));
        let (kind, statement): (Kind, String) = match self.rng.u8(..11) {
            0 => (Kind::Constant, format!(".const {name} = {one}")),
            1 => (Kind::Constant, format!(".label {name} = {one}")),
            2..=4 => (Kind::Variable, format!(".var {name} = {one}")),
            5 => (Kind::Text, format!("{} {name} = {}", pick(self.rng, &[".var", ".const"]), self.string(2, known))),
            6 | 7 => (Kind::List, format!(".const {name} = List().add({one}, {other})")),
            8 => {
                let key: String = self.string(1, Known::Early);
                (Kind::Table, format!(".const {name} = Hashtable().put(\"a\", {one}, 7, {other}, {key}, 1)"))
            }
            9 => (Kind::Point, format!(".struct Of{name} {{x, y}}\n.const {name} = Of{name}({one}, {other})")),
            _ => (Kind::Constant, format!(".enum {{ before{name}, at{name} = {}, {name} }}", self.rng.u8(..))),
        };
        self.line(statement);
        self.declare(&name, kind, known);
    }

    /// Changes a variable or a collection.
    pub(super) fn change(&mut self) -> Option<String> {
        let Name { spelling, kind, known } =
            self.find(&[Kind::Variable, Kind::List, Kind::Table, Kind::Point], Known::Late)?;
        let value: String = self.number(2, known);
        let change: String = match (kind, self.rng.u8(..4)) {
            (Kind::Variable, 0) => pick(self.rng, &["++", "--"]).to_owned(),
            (Kind::Variable, _) => format!(" {} {value}", pick(self.rng, &["=", "=", "+=", "-="])),
            (Kind::List, 0) => pick(self.rng, &[".reverse()", ".sort()"]).to_owned(),
            (Kind::List, 1) => format!(".set(1, {value})"),
            (Kind::List, _) => format!(".add({value})"),
            (Kind::Table, 0) => format!(".put(7, {value})"),
            (Kind::Table, _) => format!(".put({}, {value})", self.string(1, Known::Early)),
            _ => format!(".y = {value}"),
        };
        Some(format!(".eval {spelling}{change}"))
    }
}
