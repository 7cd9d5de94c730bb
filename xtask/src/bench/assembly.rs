//! The assembler beside its peers.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, WrapErr, ensure};

use super::Arena;
use super::contest::{self, Entrant, Product};

/// Each peer's commands to make a raw file: the tool, then its arguments.
const PEERS: [(&str, &[&str]); 5] = [
    ("acme", &["acme -f plain -o OUT SOURCE"]),
    ("64tass", &["64tass -q -b -o OUT SOURCE"]),
    ("dasm", &["dasm SOURCE -f3 -oOUT"]),
    ("beebasm", &["beebasm -i SOURCE -o OUT"]),
    ("ca65", &["ca65 -o OUT.o SOURCE", "ld65 -C CONFIG -o OUT OUT.o"]),
];
const FLAT_CONFIG: &str = "MEMORY { M: start=$1000, size=$f000, file=%O; }\nSEGMENTS { CODE: load=M; }\n";

/// An entrant that runs `lines` in the source's folder, each with the program that `find` gives for its first word.
fn entrant(
    arena: &Arena<'_>,
    name: &str,
    lines: &[&str],
    source: &Path,
    find: impl Fn(&str) -> Option<PathBuf>,
) -> Option<Entrant> {
    let output: PathBuf = arena.path("out.bin");
    let places: [(&str, PathBuf); 3] =
        [("OUT", output.clone()), ("CONFIG", arena.path("flat.cfg")), ("SOURCE", source.to_owned())];
    let fill = |word: &str| match places.iter().find(|(key, _)| word.contains(key)) {
        Some((key, path)) => word.replace(key, &path.to_string_lossy()),
        None => word.to_owned(),
    };
    let command = |line: &&str| {
        let (tool, arguments): (&str, &str) = line.split_once(' ')?;
        Some(contest::command(&find(tool)?, source.parent()?, arguments.split(' ').map(fill)))
    };
    Some(Entrant::new(name, lines.iter().map(command).collect::<Option<Vec<Command>>>()?, Product::File(output)))
}

fn ours(arena: &Arena<'_>, name: &str, flags: &str, source: &Path) -> Option<Entrant> {
    entrant(arena, name, &[&format!("rasterline asm SOURCE -o OUT{flags}")], source, |_| Some(arena.rasterline.clone()))
}

pub(super) fn synthetic(arena: &Arena<'_>) -> Result<()> {
    let mut generate = Command::new("python3");
    generate.arg(crate::workspace("xtask/workloads/synthetic.py")).arg(arena.scratch.path());
    ensure!(generate.status().into_diagnostic().wrap_err("cannot run python3")?.success(), "synthetic.py failed");
    arena.write("flat.cfg", FLAT_CONFIG)?;
    let source = |syntax: &str| arena.path(&format!("{syntax}.asm"));

    let mut entrants = Vec::<Entrant>::from_iter(ours(arena, "rasterline", "", &source("classic")));
    for dialect in ["acme", "beebasm", "ca65"] {
        entrants.extend(ours(
            arena,
            &format!("rasterline, {dialect} syntax"),
            &format!(" --dialect {dialect}"),
            &source(dialect),
        ));
    }
    for (name, lines) in PEERS {
        entrants.extend(entrant(arena, name, lines, &source(name), |tool| arena.peer(tool)));
    }
    arena.hold("the synthetic program", entrants)
}

pub(super) fn own_source(arena: &Arena<'_>, source: &Path) -> Result<()> {
    arena.write("flat.cfg", FLAT_CONFIG)?;
    let mut first: Entrant =
        ours(arena, "rasterline", "", source).ok_or_else(|| miette::miette!("{} is no file", source.display()))?;
    let bytes: Vec<u8> = first.make_product()?;
    let mut entrants: Vec<Entrant> = vec![first];
    for (name, lines) in PEERS {
        let Some(mut peer) = entrant(arena, name, lines, source, |tool| arena.peer(tool)) else { continue };
        match peer.make_product() {
            Ok(theirs) if theirs == bytes => entrants.push(peer),
            Ok(_) => println!("({name} gives other bytes, and is left out)"),
            Err(_) => println!("({name} does not assemble it)"),
        }
    }
    arena.hold(&source.display().to_string(), entrants)
}

pub(super) fn own_build(arena: &Arena<'_>, folder: &Path, output: &Path, words: &[String]) -> Result<()> {
    let product = || Product::File(folder.join(output));
    let mut entrants: Vec<Entrant> =
        vec![Entrant::new("rasterline", [contest::command(&arena.rasterline, folder, words)], product())];
    let peer: Option<PathBuf> = arena.peer(&words[0]);
    entrants
        .extend(peer.map(|peer| Entrant::new(&words[0], [contest::command(&peer, folder, &words[1..])], product())));
    arena.hold(&output.display().to_string(), entrants)
}
