//! The assembler beside its peers.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::Result;

use super::Arena;
use super::contest::{self, Entrant, Product};
use super::programs::{self, Shape};
use super::syntaxes::{self, FLAT_CONFIG};

/// Each peer's commands to make a raw file: the tool, then its arguments.
const PEERS: [(&str, &[&str]); 5] = [
    ("acme", &["acme -f plain -o OUT SOURCE"]),
    ("64tass", &["64tass -q -b -o OUT SOURCE"]),
    ("dasm", &["dasm SOURCE -f3 -oOUT"]),
    ("beebasm", &["beebasm -i SOURCE -o OUT"]),
    ("ca65", &["ca65 -o OUT.o SOURCE", "ld65 -C CONFIG -o OUT OUT.o"]),
];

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

const WORKLOADS: [(&str, Shape); 4] = [
    ("80 lines", Shape::Blocks(7)),
    ("1,500 routines that each call a macro", Shape::Routines(1500)),
    ("a game in 25 files, with reports", Shape::Game),
    ("the synthetic program", Shape::Blocks(2500)),
];

pub(super) fn generated(arena: &Arena<'_>) -> Result<()> {
    for (index, (title, shape)) in WORKLOADS.into_iter().enumerate() {
        for syntax in &syntaxes::ALL {
            let folder: PathBuf = arena.path(&format!("{}{index}", syntax.tool));
            programs::write(shape, syntax, folder)?.hold(arena, &format!("{title}, for {}", syntax.tool))?;
        }
    }
    Ok(())
}

pub(super) fn own_source(arena: &Arena<'_>, source: &Path) -> Result<()> {
    arena.write("flat.cfg", FLAT_CONFIG)?;
    let ours = |_: &str| Some(arena.rasterline.clone());
    let mut first: Entrant = entrant(arena, "rasterline", &["rasterline asm SOURCE -o OUT"], source, ours)
        .ok_or_else(|| miette::miette!("{} is no file", source.display()))?;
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
