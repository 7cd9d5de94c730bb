//! The simulator and the test runner beside VICE and the `mos6502` crate.

use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{IntoDiagnostic, Result, ensure};
use rasterline::{Assembler, Dialect, DiskImage};

use super::Arena;
use super::contest::{self, Cost, Entrant, Product};

/// 1,000 PAL frames. x64sc gets no more, although it spends the first 150 on booting, which is light work.
const CYCLES: u64 = 19_656_000;

/// No drive, no sound and no delay; and pictures in our palette, without the filter that imitates a monitor.
const VICE_FLAGS: &str = "-default +logcolorize -model c64 -console -warp +sound -debugcart -drive8type 0 \
    -autostartprgmode 1 +autostart-delay-random -VICIIfilter 0 -VICIIextpal -VICIIpalette pepto-pal.vpl \
    -VICIIsaturation 1000 -VICIIbrightness 1000 -VICIIcontrast 1000 -VICIIgamma 1000 -VICIItint 1000";

fn workload(name: &str) -> PathBuf {
    crate::workspace("xtask/workloads").join(name)
}

fn vice(arena: &Arena<'_>, flags: &str, program: &Path) -> Option<Command> {
    let mut command: Command =
        arena.command(&arena.peer("x64sc")?, &format!("{VICE_FLAGS} -limitcycles {CYCLES} {flags}"));
    if let Some(data) = arena.bench.vice_data.as_ref().and_then(|data| data.canonicalize().ok()) {
        command.arg("-directory").arg(data);
    }
    command.arg(program);
    Some(command)
}

pub(super) fn workloads(arena: &Arena<'_>) -> Result<()> {
    for (title, source, bars) in
        [("busy.asm", "busy.asm", 0), ("busy.asm with BARS", "busy.asm", 1), ("idle.asm", "idle.asm", 0)]
    {
        let path: PathBuf = arena.path("workload.prg");
        Assembler::new().dialect(Dialect::Acme).define("BARS", bars).assemble(workload(source))?.write(&path)?;
        program(arena, title, &path)?;
    }
    let game: PathBuf = crate::workspace("examples/lamplighter");
    let built: bool = contest::command(&arena.rasterline, &game, ["build"]).status().into_diagnostic()?.success();
    ensure!(built, "{} does not build", game.display());
    program(arena, "Lamplighter", &game.join("build/lamplighter.prg"))
}

pub(super) fn program(arena: &Arena<'_>, title: &str, program: &Path) -> Result<()> {
    let picture = || Product::Picture(arena.path("screen.png"));
    let ours = |name: &str, flags: &str| {
        let mut command: Command = arena.ours(&format!("run --cycles {CYCLES} --screenshot screen.png {flags}"));
        command.arg(program);
        Entrant::new(name, [command], picture())
    };
    std::fs::copy(program, arena.path("tested.prg")).into_diagnostic()?;
    let test: String =
        format!("load \"tested.prg\"\ntest \"runs\" {{\nrun for {CYCLES} cycles\nexpect cpu.pc > 1\n}}\n");
    arena.write("runs.t65", &test)?;
    let mut entrants: Vec<Entrant> = vec![
        ours("rasterline", ""),
        ours("rasterline, every frame drawn", "--draw-every-frame"),
        Entrant::new("rasterline, as a test", [arena.ours("test runs.t65")], Product::Nothing),
    ];
    let peer: Option<Command> = vice(arena, "-exitscreenshot screen.png", program);
    entrants.extend(peer.map(|command| Entrant::new("x64sc", [command], picture()).ending_with(1)));
    arena.hold(&format!("{title}, {CYCLES} cycles"), entrants)
}

/// Both end when the file is in, with its checksum as their exit status.
pub(super) fn fastloader(arena: &Arena<'_>) -> Result<()> {
    const BLOCKS: u32 = 150;
    const LIMIT: u64 = 100_000_000;
    let file: Vec<u8> = (0..BLOCKS * 254).map(|index| (index * index / 7) as u8).collect();
    let sum: u8 = file.iter().fold(0, |sum, &byte| sum.wrapping_add(byte));
    DiskImage::new().bytes("data", file).write(arena.path("data.d64"))?;
    let program: PathBuf = arena.path("fastloader.prg");
    Assembler::new().assemble(workload("fastloader.asm"))?.write(&program)?;
    let ours: Command = arena.ours(&format!("run fastloader.prg --disk data.d64 --debugcart --cycles {LIMIT}"));
    let flags: String = format!("-limitcycles {LIMIT} -drive8type 1541 -drive8truedrive -8 data.d64");
    let commands = [("rasterline", Some(ours)), ("x64sc, with its true drive", vice(arena, &flags, &program))];
    let entrants = commands
        .into_iter()
        .filter_map(|(name, command)| Some(Entrant::new(name, [command?], Product::Nothing).ending_with(sum.into())));
    arena.hold(&format!("fastloader.asm, {BLOCKS} blocks"), entrants.collect())
}

pub(super) fn bare_cpu(arena: &Arena<'_>, test: &Path) -> Result<()> {
    let program: PathBuf = crate::release_build(&["--package", "xtask", "--example", "bare_cpu"], "examples/bare_cpu")?;
    let entrant = |cpu: &str| {
        let mut command: Command = arena.command(&program, cpu);
        command.arg(test);
        Entrant::new(cpu, [command], Product::File(arena.path(&format!("{cpu}.end"))))
    };
    arena.hold("Klaus Dormann's functional test", vec![entrant("rasterline"), entrant("mos6502")])
}

/// A test of `multiply.asm` with `rows` times 256 cases.
pub(super) fn sweep(arena: &Arena<'_>, rows: u32) -> Result<String> {
    std::fs::copy(workload("multiply.asm"), arena.path("multiply.asm")).into_diagnostic()?;
    let name: String = format!("sweep{rows}.t65");
    let test: String = format!(
        "machine 6502\nload \"multiply.asm\"\ntest \"multiplies\" for m in 0..{rows}, n in 0..256 {{\n\
         call multiply a=m, x=n\nexpect cpu.x * 256 + cpu.a == m * n\n}}\n"
    );
    arena.write(&name, &test).map(|()| format!("test {name}"))
}

pub(super) fn tests(arena: &Arena<'_>) -> Result<()> {
    std::fs::copy(workload("trivial.asm"), arena.path("trivial.asm")).into_diagnostic()?;
    Assembler::new().assemble(workload("trivial.asm"))?.write(arena.path("trivial.prg"))?;
    arena.write(
        "trivial.t65",
        "machine c64\nload \"trivial.asm\"\ntest \"answers\" {\ncall answer\nexpect cpu.a == 42\n}\n",
    )?;
    let mut entrants: Vec<Entrant> =
        vec![Entrant::new("rasterline, from source", [arena.ours("test trivial.t65")], Product::Nothing)];
    let peer: Option<Command> = vice(arena, "", &arena.path("trivial.prg"));
    entrants.extend(peer.map(|command| Entrant::new("x64sc, from the PRG", [command], Product::Nothing)));
    arena.hold("a trivial test on a C64", entrants)?;

    let arguments: String = sweep(arena, 256)?;
    let mut on_threads: [Entrant; 2] = ["1", "2"]
        .map(|threads| Entrant::new(threads, [arena.ours(&format!("{arguments} -j {threads}"))], Product::Nothing));
    let costs: Vec<Cost> = contest::measure(&mut on_threads, arena.bench.rounds)?;
    println!("\na sweep of 65,536 multiplications, in wall time");
    for (name, cost) in ["one thread", "two threads"].iter().zip(&costs) {
        println!(
            "  {name:<32}{:>10.2} ms{:>8.2}x as fast",
            cost.wall.as_secs_f64() * 1e3,
            costs[0].wall.div_duration_f64(cost.wall)
        );
    }
    Ok(())
}
