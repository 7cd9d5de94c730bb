//! How each assembler spells what the generated programs are made of, and how its users call it.

/// In each text, `{}` stands for a name or for arguments.
pub(super) struct Syntax {
    /// The stand-in, which is also the dialect's name.
    pub(super) tool: &'static str,
    pub(super) first_lines: &'static str,
    pub(super) last_line: &'static str,
    pub(super) comment: &'static str,
    pub(super) constant: &'static str,
    pub(super) label: &'static str,
    /// The lines around a routine that has labels of its own.
    pub(super) routine: [&'static str; 2],
    /// Such a label, where it is defined and where it is used.
    pub(super) local: [&'static str; 2],
    pub(super) bytes: &'static str,
    pub(super) include: &'static str,
    /// Defines `bump`, which adds a number to a word.
    pub(super) macro_definition: &'static str,
    pub(super) macro_call: &'static str,
    /// From `main.asm` to `out.bin`.
    pub(super) commands: &'static [&'static str],
    /// What takes the place of `FLAGS` in them for a listing and a label file, named `report.*`.
    pub(super) report_flags: &'static str,
}

pub(super) const ACME: Syntax = Syntax {
    tool: "acme",
    first_lines: "* = $1000",
    last_line: "",
    comment: ";",
    constant: "{}",
    label: "{}",
    routine: ["!zone {} {\n{}", "}"],
    local: [".{}", ".{}"],
    bytes: "!byte {}",
    include: "!source \"{}\"",
    macro_definition: "!macro bump .word, .by {\n clc\n lda .word\n adc #.by\n sta .word\n bcc .done\n inc .word+1\n\
                       .done\n}",
    macro_call: "+bump {}",
    commands: &["acme -f plain -o out.bin FLAGS main.asm"],
    report_flags: "-r report.lst --vicelabels report.vs",
};

pub(super) const CA65: Syntax = Syntax {
    tool: "ca65",
    first_lines: "",
    label: "{}:",
    routine: [".proc {}", ".endproc"],
    local: ["{}:", "{}"],
    bytes: ".byte {}",
    include: ".include \"{}\"",
    macro_definition: ".macro bump word, by\n .local done\n clc\n lda word\n adc #by\n sta word\n bcc done\n\
                       inc word+1\ndone:\n.endmacro",
    macro_call: "bump {}",
    commands: &["ca65 -o main.o main.asm", "ld65 -C flat.cfg -o out.bin FLAGS main.o"],
    report_flags: "-m report.map -Ln report.vs",
    ..ACME
};

pub(super) const BEEBASM: Syntax = Syntax {
    tool: "beebasm",
    first_lines: "ORG $1000",
    last_line: "SAVE \"out.bin\", $1000, P%",
    label: ".{}",
    routine: [".{}\n{", "}"],
    local: [".{}", "{}"],
    bytes: "EQUB {}",
    include: "INCLUDE \"{}\"",
    macro_definition: "MACRO bump word, by\n clc\n lda word\n adc #by\n sta word\n bcc done\n inc word+1\n.done\nENDMACRO",
    macro_call: "bump {}",
    commands: &["beebasm -i main.asm FLAGS"],
    report_flags: "-v > report.lst",
    ..ACME
};

const TASS64: Syntax = Syntax {
    tool: "64tass",
    routine: ["{} .block", " .bend"],
    local: ["{}", "{}"],
    bytes: ".byte {}",
    include: " .include \"{}\"",
    macro_definition: "bump .macro word, by\n clc\n lda \\word\n adc #\\by\n sta \\word\n bcc done\n inc \\word+1\n\
                       done\n .endm",
    macro_call: "#bump {}",
    commands: &["64tass -q -b -o out.bin FLAGS main.asm"],
    report_flags: "-L report.lst --vice-labels -l report.vs",
    ..ACME
};

const DASM: Syntax = Syntax {
    tool: "dasm",
    first_lines: " processor 6502\n org $1000",
    routine: ["{} subroutine", ""],
    bytes: ".byte {}",
    include: " include \"{}\"",
    macro_definition: " mac bump\n clc\n lda {1}\n adc #{2}\n sta {1}\n bcc .done\n inc {1}+1\n.done\n endm",
    macro_call: "bump {}",
    commands: &["dasm main.asm -f3 -oout.bin FLAGS"],
    report_flags: "-lreport.lst -sreport.sym",
    ..ACME
};

const KICKASS: Syntax = Syntax {
    tool: "kickass",
    comment: "//",
    constant: ".label {}",
    label: "{}:",
    routine: ["{}: {", "}"],
    local: ["{}:", "{}"],
    bytes: ".byte {}",
    include: "#import \"{}\"",
    macro_definition: ".macro bump(word, by) {\n clc\n lda word\n adc #by\n sta word\n bcc done\n inc word+1\ndone:\n}",
    macro_call: "bump({})",
    commands: &["kickass main.asm -binfile -o out.bin FLAGS"],
    report_flags: "-bytedumpfile report.lst",
    ..ACME
};

pub(super) const ALL: [Syntax; 6] = [ACME, CA65, BEEBASM, TASS64, DASM, KICKASS];

/// For ld65: one file, from `$1000`.
pub(super) const FLAT_CONFIG: &str = "MEMORY { M: start=$1000, size=$f000, file=%O; }\nSEGMENTS { CODE: load=M; }\n";
