//! What ten times the input costs.

use std::path::PathBuf;

use miette::{IntoDiagnostic, Result};
use rasterline_sim::PALETTE;

use super::Arena;
use super::contest::{self, Cost, Entrant, Product};
use super::programs::{self, Shape};
use super::syntaxes;

/// Writes an input of the given size, and gives the command's arguments.
type Make = fn(&Arena<'_>, u32) -> Result<String>;

/// The larger sizes are as large as 64 KB of output allows, so that start-up hides as little as it can.
const KINDS: [(&str, u32, Make); 18] = [
    ("lines", 6000, |arena, count| source(arena, count, "* = 0\n", |_| " inx\n".to_owned())),
    ("symbols", 20_000, |arena, count| {
        source(arena, count, "* = 0\n nop\ns0 = 0\n", |index| format!("s{} = s{index} + 1\n", index + 1))
    }),
    ("macro calls", 3000, |arena, count| {
        source(arena, count, "* = 0\n.macro wait n\nagain bne again + (n & 1)\n.endmacro\n", |index| {
            format!(" wait {index}\n")
        })
    }),
    ("objects", 200, objects),
    ("test cases, in 256s", 25, super::simulation::sweep),
    (FAILING[0], 100, pictures),
    ("test files", 100, test_files),
    (FAILING[1], 400, failing_tests),
    ("screens of a picture to convert", 10, level),
    ("sprites to convert", 200, sprites),
    ("screens of a CharPad map to convert", 25, charpad),
    // A search for matches is apt to go wrong on these.
    ("zeros to crunch", 5000, |arena, size| program(arena, size, |_, _| 0)),
    ("bytes of noise", 5000, |arena, size| program(arena, size, |rng, _| rng.u8(..))),
    ("bytes of two values at random", 5000, |arena, size| program(arena, size, |rng, _| rng.u8(..2))),
    ("bytes with a period of 300", 5000, |arena, size| program(arena, size, |_, at| ((at % 300).pow(2) / 7) as u8)),
    ("bytes with a faulty period", 5000, |arena, size| {
        program(arena, size, |rng, at| if rng.u8(..50) == 0 { rng.u8(..) } else { (at % 3) as u8 })
    }),
    ("bytes of runs that grow", 5000, |arena, size| program(arena, size, |_, at| u8::from(at.isqrt().pow(2) == at))),
    ("bytes of Thue and Morse", 5000, |arena, size| program(arena, size, |_, at| at.count_ones() as u8 & 1)),
];

/// The kinds whose commands end with status 1.
const FAILING: [&str; 2] = ["new pictures", "failing tests"];

/// None is accepted, so they are new in every round.
fn pictures(arena: &Arena<'_>, count: u32) -> Result<String> {
    let name: String = format!("pictures{count}.t65");
    arena.write(&name, &format!("test \"new\" for n in 0..{count} {{ snapshot \"s\" {{ screen }} }}\n"))?;
    Ok(format!("test {name} -j 1"))
}

/// Each loads a program of its own.
fn test_files(arena: &Arena<'_>, count: u32) -> Result<String> {
    let folder: String = format!("files{count}");
    std::fs::create_dir_all(arena.path(&folder)).into_diagnostic()?;
    for index in 0..count {
        arena.write(&format!("{folder}/{index}.asm"), "* = $c000\nf lda #1\n rts\n .fill 4000, 0\n")?;
        let test: String = format!("load \"{index}.asm\"\ntest \"one\" {{ call f : expect cpu.a == 1 }}\n");
        arena.write(&format!("{folder}/{index}.t65"), &test)?;
    }
    Ok(format!("test {folder} -j 1"))
}

/// A level in multicolour, of 200 different characters that each have a colour of their own.
fn level(arena: &Arena<'_>, screens: u32) -> Result<String> {
    let name: String = format!("level{screens}.png");
    let width: u32 = 320 * screens;
    let pixel = |at: u32| {
        let (x, y): (u32, u32) = (at % width, at / width);
        let shape: u32 = (x / 8 * 7 + y / 8 * 13) % 200;
        let pen: u32 = (shape >> (x % 8 / 2 * 2)).wrapping_add(y % 8) % 4;
        PALETTE[[0, 9, 15, 1 + shape as usize % 7][pen as usize]]
    };
    write_png(arena, &name, [width, 200], pixel)?;
    Ok(format!("convert {name} --to chars --tile 2x1 --wide --parts chars,tiles,map,colours -o out.bin"))
}

/// A column of multicolour sprites.
fn sprites(arena: &Arena<'_>, count: u32) -> Result<String> {
    let name: String = format!("sprites{count}.png");
    let pixel = |at: u32| PALETTE[[0, 9, 15, 1 + at as usize / (24 * 21) % 7][(at / 2 + at / 24) as usize % 4]];
    write_png(arena, &name, [24, 21 * count], pixel)?;
    Ok(format!("convert {name} --to sprites --parts sprites,colours -o out.bin"))
}

/// `pixel` is given each place, counted row by row.
fn write_png(arena: &Arena<'_>, name: &str, [width, height]: [u32; 2], pixel: impl Fn(u32) -> [u8; 3]) -> Result<()> {
    let samples: Vec<u8> = (0..width * height).flat_map(pixel).collect();
    let mut encoder = png::Encoder::new(std::fs::File::create(arena.path(name)).into_diagnostic()?, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples)).into_diagnostic()
}

/// CharPad's fifth format: 256 characters with their attributes, no tiles, and a map of words.
fn charpad(arena: &Arena<'_>, screens: u32) -> Result<String> {
    let name: String = format!("map{screens}.ctm");
    let [low, high]: [u8; 2] = (40 * screens as u16).to_le_bytes();
    let header: [u8; 20] = [b'C', b'T', b'M', 5, 0, 9, 15, 1, 2, 0, 255, 0, 0, 0, 1, 1, low, high, 25, 0];
    let characters = (0..256 * 9).map(|at: u32| (at % 251) as u8);
    let map = (0..1000 * screens).flat_map(|at| [(at * 7) as u8, 0]);
    std::fs::write(arena.path(&name), header.into_iter().chain(characters).chain(map).collect::<Vec<u8>>())
        .into_diagnostic()?;
    Ok(format!("convert {name} --colouring cell --parts chars,screen,colours -o out.bin"))
}

fn program(arena: &Arena<'_>, size: u32, byte_at: fn(&mut fastrand::Rng, u32) -> u8) -> Result<String> {
    let name: String = format!("plain{size}.prg");
    let mut rng = fastrand::Rng::with_seed(1);
    let prg: Vec<u8> = [1, 8].into_iter().chain((0..size).map(|at| byte_at(&mut rng, at))).collect();
    std::fs::write(arena.path(&name), prg).into_diagnostic()?;
    Ok(format!("crunch {name} -o out.prg --start 0xcff0"))
}

fn failing_tests(arena: &Arena<'_>, count: u32) -> Result<String> {
    let name: String = format!("failing{count}.t65");
    let test = |index: u32| format!("test \"number {index}\" {{ let n = {index} : expect n < 0 }}\n");
    arena.write(&name, &(0..count).map(test).collect::<String>())?;
    Ok(format!("test {name} -j 1 --junit failing.xml"))
}

fn source(arena: &Arena<'_>, count: u32, head: &str, line: fn(u32) -> String) -> Result<String> {
    let name: String = format!("scale{count}.asm");
    arena.write(&name, &(0..count).map(line).fold(head.to_owned(), |text, line| text + &line))?;
    Ok(format!("asm {name} -o out.bin"))
}

fn objects(arena: &Arena<'_>, count: u32) -> Result<String> {
    (0..count).try_fold("asm -o out.bin".to_owned(), |arguments, index| {
        let name: String = format!("part{count}_{index}.asm");
        let next: u32 = (index + 1) % count;
        arena.write(&name, &format!(" .export f{index}\n .import f{next}\nf{index} jmp f{next}\n"))?;
        Ok(format!("{arguments} {name}"))
    })
}

/// What there is many of, the smaller number of them, and the program that has so many.
type Growth = (&'static str, u32, fn(u32) -> Shape);

/// A line for each dialect, through its stand-in.
const IN_EACH_DIALECT: [Growth; 3] =
    [("blocks", 250, Shape::Blocks), ("routines", 250, Shape::Routines), ("constants", 10_000, Shape::Constants)];

fn compare(arena: &Arena<'_>, name: &str, count: u32, entrant: impl Fn(u32) -> Result<Entrant>) -> Result<()> {
    let costs: Vec<Cost> = contest::measure(&mut [entrant(count)?, entrant(10 * count)?], arena.bench.rounds)?;
    let time: f64 = costs[1].cpu.div_duration_f64(costs[0].cpu);
    let memory = costs[1].peak_bytes as f64 / costs[0].peak_bytes as f64;
    println!("  {:<52}{time:>8.2}x{memory:>8.2}x", format!("{count} and {} {name}", 10 * count));
    Ok(())
}

pub(super) fn run(arena: &Arena<'_>) -> Result<()> {
    println!("\nten times the input: CPU time and peak memory, as multiples");
    for (name, count, make) in KINDS {
        compare(arena, name, count, |count| {
            let entrant = Entrant::new(name, [arena.ours(&make(arena, count)?)], Product::Nothing);
            Ok(entrant.ending_with(FAILING.contains(&name).into()))
        })?;
    }
    for (name, count, shape) in IN_EACH_DIALECT {
        for syntax in &syntaxes::ALL {
            compare(arena, &format!("{name} for {}", syntax.tool), count, |count| {
                let folder: PathBuf = arena.path(&format!("{}-{count}-{name}", syntax.tool));
                programs::write(shape(count), syntax, folder)?.by_stand_ins(arena)
            })?;
        }
    }
    Ok(())
}
