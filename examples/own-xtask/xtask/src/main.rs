//! `cargo xtask` builds what the manifest describes. Then it builds the game for PAL and NTSC, each with a table that
//! is computed in Rust, checks that they start, and puts everything on one disk.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rasterline::{Assembler, BuildReport, DiskImage, Model, Program, Project, Register, Simulator};

const CHROUT: u16 = 0xFFD2;

/// The game's source, followed by the height of a bouncing ball on each frame of one second.
fn source(frames: u8) -> String {
    let height = |time: f64| (400.0 * time * (1.0 - time)).round().to_string();
    let heights: Vec<String> = (0..frames).map(|frame| height(f64::from(frame) / f64::from(frames))).collect();
    format!(" .include \"game.asm\"\n .segment \"tables\"\nbounce: .byte {}\n", heights.join(", "))
}

/// What the program prints through the KERNAL in its first frames.
fn printed(model: Model, program: &Program) -> rasterline::Result<String> {
    let (printer, paper) = mpsc::channel::<u8>();
    let mut machine = Simulator::new(model, program)?;
    machine.stub_with(CHROUT, move |machine| {
        printer.send(machine.register(Register::A)?).expect("the paper outlasts the run");
        Ok(())
    })?;
    machine.run_frames(2)?;
    Ok(paper.try_iter().map(char::from).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let root: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    let project: BuildReport = Project::open(&root)?.build()?;
    let mut disk = DiskImage::new().title("bounce").program("about", &project.programs[0]);

    for (standard, model, frames) in [("pal", Model::C64Pal, 50), ("ntsc", Model::C64Ntsc, 60)] {
        let caption: String = format!("{frames} HZ");
        let assembler = Assembler::new().define("FRAMES", frames.into()).define_string("CAPTION", &caption);
        let game: Program = assembler.assemble_string(root.join("asm/generated.asm"), source(frames))?;
        eprint!("{}", game.warnings());
        assert_eq!(printed(model, &game)?, caption);

        let path = |extension: &str| root.join(format!("build/game-{standard}.{extension}"));
        game.write(path("prg"))?;
        game.write(path("crt"))?;
        game.write_labels(path("vs"))?;
        game.write_map(path("map"))?;
        disk = disk.program(standard, &game);
    }
    disk.write(root.join("build/game.d64"))?;
    println!("built everything in {}", root.join("build").display());
    Ok(())
}
