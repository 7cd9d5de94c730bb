//! Generated programs that are shaped like real work, in each assembler's syntax. They are only assembled, never run.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use miette::{IntoDiagnostic, Result};

use super::projects::Project;
use super::syntaxes::{CA65, FLAT_CONFIG, Syntax};

const VARIABLES: u32 = 64;
const MODULES: u32 = 24;
const ROUTINES_PER_MODULE: u32 = 20;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// So many labels, each with nine instructions that are full of forward references.
    Blocks(u32),
    /// So many routines, each with a local label and a call of a macro.
    Routines(u32),
    /// So many constants, each from the one before it.
    Constants(u32),
    /// Modules with comments and tables, which share constants and a macro, built with a listing and a label file.
    /// For ca65 each is an object with debug information.
    Game,
}

struct Writer<'a> {
    syntax: &'a Syntax,
    rng: Rng,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, pattern: &str, words: impl AsRef<str>) {
        self.text += &(pattern.replace("{}", words.as_ref()) + "\n");
    }

    fn indented(&mut self, pattern: &str, words: impl AsRef<str>) {
        self.text += "        ";
        self.line(pattern, words);
    }

    fn one_of(&mut self, words: &'static str) -> &'static str {
        let words: Vec<&str> = words.split(' ').collect();
        words[self.rng.usize(..words.len())]
    }

    fn variable(&mut self) -> String {
        format!("zp{}", self.rng.u32(..VARIABLES))
    }

    fn variables(&mut self, count: u32) {
        (0..count).for_each(|index| self.line(self.syntax.constant, format!("zp{index} = ${:02x}", 2 + index)));
    }

    /// A branch goes to `near`, and any other address is `far`.
    fn instruction(&mut self, near: &str, far: &str, variable: &str) -> String {
        let reads: &str = self.one_of("lda adc cmp eor ora and sbc");
        let uses: &str = if self.rng.bool() { reads } else { "sta" };
        match self.rng.u32(..100) {
            0..15 => self.one_of("inx iny dex dey tax tay clc sec pha pla").to_owned(),
            15..30 => format!("{reads} #${:02x}", self.rng.u8(..)),
            30..34 => format!("lda #{}{far}", self.one_of("< >")),
            34..48 => format!("{uses} {variable}"),
            48..53 => format!("{reads} ({variable}),y"),
            53..65 => format!("{} {near}", self.one_of("bne beq bcc bcs bpl bmi")),
            65..80 => format!("{} {far}", self.one_of("jsr jmp")),
            _ => format!("{uses} {far}{}", self.one_of(" ,x ,y +1")),
        }
    }

    fn blocks(&mut self, count: u32) {
        let variables: u32 = VARIABLES.min(count);
        self.variables(variables);
        for block in 0..count + 2 {
            self.line(self.syntax.label, format!("block{block}"));
            for _ in 0..if block < count { 9 } else { 0 } {
                let near: String = format!("block{}", block + self.rng.u32(1..=2));
                let far: String = format!("block{}", self.rng.u32(..count));
                let variable: String = format!("zp{}", self.rng.u32(..variables));
                let instruction: String = self.instruction(&near, &far, &variable);
                self.indented("{}", instruction);
            }
        }
        self.indented("rts", "");
    }

    /// The routine `number` of `count`, with so many further instructions, half of which have a comment.
    fn routine(&mut self, number: u32, count: u32, instructions: u32) {
        let Syntax { routine, local, macro_call, comment, .. } = *self.syntax;
        let again: String = local[1].replace("{}", "again");
        self.line(routine[0], format!("routine{number}"));
        self.indented("ldx #{}", (number % 200 + 1).to_string());
        self.line(local[0], "again");
        let word: String = self.variable();
        self.indented(macro_call, format!("{word}, {}", number % 40 + 1));
        for index in 0..instructions {
            let (far, variable): (String, String) = (format!("routine{}", self.rng.u32(..count)), self.variable());
            let instruction: String = self.instruction(&again, &far, &variable);
            let remark: String = format!("{instruction:<24}{comment} Says why the line is here, as people do");
            self.indented("{}", if index % 2 == 0 { remark } else { instruction });
        }
        self.indented("dex", "");
        self.indented("bne {}", again);
        let next: u32 = self.rng.u32(..count);
        self.indented("jmp routine{}", next.to_string());
        self.line(routine[1], "");
    }

    fn definitions(&mut self) {
        self.variables(VARIABLES);
        self.line(self.syntax.macro_definition, "");
    }

    fn module(&mut self, module: u32) {
        for number in module * ROUTINES_PER_MODULE..(module + 1) * ROUTINES_PER_MODULE {
            for remark in ["-".repeat(70), format!("What routine {number} does, takes and returns"), "-".repeat(70)] {
                self.line(self.syntax.comment, "");
                self.line("{}", format!("{} {remark}", self.syntax.comment));
            }
            self.routine(number, MODULES * ROUTINES_PER_MODULE, 16);
        }
        self.line(self.syntax.label, format!("table{module}"));
        for row in 0..24 {
            let bytes: Vec<String> = (0..8).map(|_| format!("${:02x}", self.rng.u8(..))).collect();
            let addresses: String = format!("<routine{row}, >routine{row}, REGISTER{row} - $d000");
            self.indented(self.syntax.bytes, if row % 4 == 0 { addresses } else { bytes.join(", ") });
        }
    }

    fn save(&mut self, path: PathBuf) -> Result<()> {
        fs::write(path, std::mem::take(&mut self.text)).into_diagnostic()
    }

    /// Leaves the includes of the main file to be saved. Returns ca65's commands, if it has its own.
    fn game(&mut self, folder: &Path) -> Result<Option<Vec<String>>> {
        let head: String = std::mem::take(&mut self.text);
        let has_objects: bool = self.syntax.tool == CA65.tool;
        self.definitions();
        (0..300).for_each(|index| self.line(self.syntax.constant, format!("REGISTER{index} = $d000 + {index}")));
        self.save(folder.join("common.inc"))?;
        for module in 0..MODULES {
            if has_objects {
                self.line(self.syntax.include, "common.inc");
                for number in 0..ROUTINES_PER_MODULE {
                    self.line(".export routine{}", (module * ROUTINES_PER_MODULE + number).to_string());
                }
            }
            self.module(module);
            self.save(folder.join(format!("part{module}.asm")))?;
        }
        self.text = head;
        self.line(self.syntax.include, "common.inc");
        (0..MODULES).for_each(|module| self.line(self.syntax.include, format!("part{module}.asm")));
        let objects: String = (0..MODULES).map(|module| format!(" part{module}.o")).collect();
        let link: String = format!("ld65 -C flat.cfg -o out.bin FLAGS{objects}");
        let assemble = (0..MODULES).map(|module| format!("ca65 -g -U part{module}.asm"));
        Ok(has_objects.then(|| assemble.chain([link]).collect()))
    }
}

/// Writes the program into `folder`, which is made for it.
pub(super) fn write(shape: Shape, syntax: &Syntax, folder: PathBuf) -> Result<Project> {
    fs::create_dir_all(&folder).into_diagnostic()?;
    fs::write(folder.join("flat.cfg"), FLAT_CONFIG).into_diagnostic()?;
    let mut writer = Writer { syntax, rng: Rng::with_seed(6502), text: String::new() };
    let mut commands: Vec<String> = syntax.commands.iter().map(|&command| command.to_owned()).collect();
    let mut flags: &str = "";
    writer.line(syntax.first_lines, "");
    match shape {
        Shape::Blocks(count) => writer.blocks(count),
        Shape::Routines(count) => {
            writer.definitions();
            (0..count).for_each(|number| writer.routine(number, count, 0));
        }
        Shape::Constants(count) => {
            writer.line(syntax.constant, "s0 = 0");
            (0..count).for_each(|index| writer.line(syntax.constant, format!("s{} = s{index} + 1", index + 1)));
            writer.indented("rts", "");
        }
        Shape::Game => {
            commands = writer.game(&folder)?.unwrap_or(commands);
            flags = syntax.report_flags;
        }
    }
    writer.line(syntax.last_line, "");
    writer.save(folder.join("main.asm"))?;
    Ok(Project {
        folder,
        commands: commands.iter().map(|command| command.replace("FLAGS", flags)).collect(),
        compared: vec!["out.bin".to_owned()],
        other_outputs: vec!["*.o".to_owned(), "report.*".to_owned()],
    })
}
