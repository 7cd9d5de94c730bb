//! What ACME's command line can change about the language.

use rasterline_isa::Cpu;
use rasterline_object::{Address, OutputFormat};

/// A release with which the language changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V0_85,
    V0_86,
    /// `^` groups from the right.
    V0_94_6,
    /// `* =` no longer ends `!pseudopc`; `!cbm`, `!realpc` and `!subzone` are gone.
    V0_94_8,
    V0_94_12,
    /// Double quotes make a string, and a backslash begins an escape.
    #[default]
    V0_97,
}

impl Version {
    pub const ALL: [Version; 6] =
        [Version::V0_85, Version::V0_86, Version::V0_94_6, Version::V0_94_8, Version::V0_94_12, Version::V0_97];

    /// The name that `--dialect` takes.
    pub fn name(self) -> &'static str {
        match self {
            Version::V0_85 => "0.85",
            Version::V0_86 => "0.86",
            Version::V0_94_6 => "0.94.6",
            Version::V0_94_8 => "0.94.8",
            Version::V0_94_12 => "0.94.12",
            Version::V0_97 => "0.97",
        }
    }

    /// How to choose it, for an error's help.
    pub fn advice(self) -> String {
        format!("a source for an older ACME needs `rasterline acme --dialect {}`", self.name())
    }

    pub(super) fn has_strings(self) -> bool {
        self >= Version::V0_97
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub version: Version,
    /// A source that this version rejects and an older one takes is assembled as that one would, with a warning.
    /// Otherwise its error names the flag.
    pub accepts_older: bool,
    /// The folder of the files that are named in angle brackets. It outweighs the environment variable `ACME`.
    pub library: Option<String>,
    /// Where code goes before the first `* =`.
    pub origin: Option<Address>,
    /// Outweighs `!initmem`.
    pub initial_memory: Option<u8>,
    /// The format of a `!to` that names none.
    pub format: Option<OutputFormat>,
    /// `$0010` is no wider than `$10`.
    pub ignores_leading_zeros: bool,
    /// Segments that overlap are an error.
    pub strict_segments: bool,
    /// Pseudo opcodes begin with `.` instead of `!`.
    pub full_stop: bool,
    /// The caller writes the list of global symbols, so they are kept even without a `!symbollist`.
    pub lists_symbols: bool,
}

impl Settings {
    #[inline]
    pub(super) fn pseudo_opcode_prefix(&self) -> u8 {
        if self.full_stop { b'.' } else { b'!' }
    }

    /// What goes before the name of a library file to make its path.
    pub(super) fn library_prefix(&self) -> String {
        self.library.as_ref().map_or_else(String::new, |folder| format!("{}/", folder.trim_end_matches('/')))
    }
}

/// The output format that ACME calls `name`.
pub fn format_named(name: &[u8]) -> Result<OutputFormat, String> {
    match name.to_ascii_lowercase().as_slice() {
        b"plain" => Ok(OutputFormat::Raw),
        b"cbm" => Ok(OutputFormat::Prg),
        b"apple" => Ok(OutputFormat::Apple),
        _ => Err(format!("unknown format `{}`; there are plain, cbm and apple", name.escape_ascii())),
    }
}

/// The CPU that ACME calls `name`.
pub fn cpu_named(name: &[u8]) -> Result<Cpu, String> {
    let name: Vec<u8> = name.to_ascii_lowercase();
    let problem: &str = match (name.as_slice(), Cpu::from_name(&name)) {
        (_, Some(cpu)) => return Ok(cpu),
        (b"nmos6502", _) => return Ok(Cpu::Nmos6510),
        (b"65816" | b"65ce02" | b"4502" | b"m65" | b"c64dtv2", _) => "is not supported",
        _ => "is unknown",
    };
    let known: String = Cpu::ALL.map(Cpu::name).join(", ");
    Err(format!("the CPU `{}` {problem}; there are {known} and nmos6502", name.escape_ascii()))
}
