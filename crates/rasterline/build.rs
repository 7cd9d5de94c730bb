//! Links a release build of the command statically, and at a fixed address, where it would otherwise load glibc.
//!
//! Loading three shared libraries and relocating the command takes longer than assembling a small source, and `make`
//! pays that for every file. `-C target-feature=+crt-static` would do the same, but it also applies to procedural
//! macros, which then cannot be built. Flags that mention `crt-static` either way leave the choice to the user.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that rustc asks for by name, each with the archives that take its place.
const ARCHIVES: [(&str, &str); 3] =
    [("gcc_s", "-l:libgcc_eh.a"), ("m", "-l:libm.a"), ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a")];

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_wanted: bool = env::var_os("CARGO_FEATURE_CLI").is_some()
        && variable("PROFILE") == "release"
        && variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("crt-static");
    if !is_wanted {
        return Ok(());
    }
    // The linker looks in this folder first, and reads a library that is text as a script.
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (library, archives) in ARCHIVES {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})\n"))?;
    }
    let flags: [String; 3] = [format!("-L{}", folder.display()), "-static".to_owned(), "-no-pie".to_owned()];
    if works(&flags, &folder)? {
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}

/// Whether a program that is linked with `flags` runs. Some systems leave out glibc's archives.
fn works(flags: &[String], folder: &Path) -> io::Result<bool> {
    let (source, program): (PathBuf, PathBuf) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, "fn main() { std::thread::spawn(|| ()).join().unwrap() }")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg("-o").arg(&program).args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
