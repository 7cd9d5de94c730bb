//! Assembles the 6502 code, and tells the Rust code where its labels are.

use std::error::Error;
use std::path::PathBuf;

use rasterline::{Assembler, Program};

fn main() -> Result<(), Box<dyn Error>> {
    let program: Program = Assembler::new().assemble("asm/greeting.asm")?;
    // Included files are listed too.
    for input in program.inputs() {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for line in program.warnings().lines() {
        println!("cargo::warning={line}");
    }

    let folder: PathBuf = std::env::var("OUT_DIR")?.into();
    program.write(folder.join("greeting.prg"))?;
    let mut constants = String::new();
    for name in ["text", "text_end"] {
        let address: i64 = program.symbol(name).ok_or(format!("the program has no label `{name}`"))?;
        constants += &format!("const {}: usize = {address};\n", name.to_uppercase());
    }
    Ok(std::fs::write(folder.join("labels.rs"), constants)?)
}
