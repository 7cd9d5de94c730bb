//! The library does what the command does, to the byte.

use std::panic::{RefUnwindSafe, UnwindSafe};

use rasterline::{Assembler, BuildReport, Dialect, DiskImage, Error, Program, Project, TestReport, Tests};

use crate::support::Scratch;

const GAME: &str = " .basic_start main\nmain lda name\n rts\nname .text NAME\n .include \"more.inc\"\n";

fn game() -> (Scratch, Program) {
    let scratch = Scratch::new().with("game.asm", GAME).with("more.inc", "more .byte 1\n");
    let program = Assembler::new().define_string("NAME", "ADA").assemble(scratch.path("game.asm")).unwrap();
    (scratch, program)
}

#[test]
fn a_string_assembles_as_its_file_would() {
    let (scratch, from_file) = game();
    let assembler = Assembler::new().define_string("NAME", "ADA");
    let saved_on_windows = format!("\u{feff}{}", GAME.trim_end().replace('\n', "\r\n"));
    let program = assembler.assemble_string(scratch.path("absent.asm"), saved_on_windows).unwrap();
    assert_eq!(program.to_prg(), from_file.to_prg());
    assert!(program.to_prg().ends_with(b"ADA\x01"));
    assert_eq!(program.inputs().collect::<Vec<_>>(), [scratch.path("more.inc")]);
}

#[test]
fn a_string_has_a_dialect_and_its_errors_a_place() {
    let assemble = |text: &str| Assembler::new().assemble_string("made.asm", text);
    assert_eq!(assemble("* = $1000\n!byte 7").unwrap().to_prg(), [0x00, 0x10, 7]);
    assert!(assemble(" nop\n jmp nowhere").unwrap_err().to_string().contains("made.asm:2:"));
}

#[test]
fn labels_listings_and_maps_are_the_commands() {
    let (scratch, program) = game();
    let source = scratch.path("game.asm");
    for map in ["map.txt", "map.svg"] {
        let flags = ["-D", "NAME=\"ADA\"", "--labels", "game.vs", "--listing", "game.lst", "--map", map];
        scratch.run_with(&[&["asm", source.to_str().unwrap()], &flags[..]].concat()).succeeded();
        program.write_map(scratch.path(&format!("own/{map}"))).unwrap();
    }
    program.write_labels(scratch.path("own/game.vs")).unwrap();
    program.write_listing(scratch.path("own/game.lst")).unwrap();
    for name in ["game.vs", "game.lst", "map.txt", "map.svg"] {
        assert_eq!(scratch.text(&format!("own/{name}")), scratch.text(name), "{name}");
    }
    assert!(scratch.text("own/game.vs").contains("080d .main"));
}

#[test]
fn a_program_that_was_linked_elsewhere_has_no_map() {
    let scratch = Scratch::new().with("game.prg", [0x00, 0xC0, 0x60]);
    let error = Program::load(scratch.path("game.prg")).unwrap().write_map(scratch.path("map.txt")).unwrap_err();
    assert!(error.to_string().contains("linked already") && !scratch.path("map.txt").exists());
}

#[test]
fn a_disk_of_several_files_is_the_one_that_a_manifest_makes() {
    let (scratch, program) = game();
    scratch.write("scores.seq", "none");
    scratch.write("one.bin", [1, 2, 3]);
    scratch.write(
        "rasterline.toml",
        "version = 1\n[[program]]\nsources = ['game.asm']\ndefine = { NAME = 'ADA' }\n\
         [[disk]]\noutput = 'game.d64'\ntitle = 'my game'\nid = 'v2'\nfiles = ['game.prg', 'best=scores.seq', 'one.bin']",
    );
    scratch.run("build").succeeded();
    let disk = DiskImage::new().title("my game").id("v2").program("game", &program);
    disk.file("best", scratch.path("scores.seq")).bytes("one", [1, 2, 3]).write(scratch.path("own.d64")).unwrap();
    assert!(scratch.read("own.d64") == scratch.read("game.d64"));
}

#[test]
fn nothing_is_written_over_an_input_or_in_part() {
    let (scratch, program) = game();
    let source = scratch.path("game.asm");
    let disk = DiskImage::new().program("game", &program);
    for outcome in [program.write_labels(&source), program.write_map(&source), disk.write(&source)] {
        assert!(outcome.unwrap_err().to_string().contains("will not write over"));
    }
    let error = disk.file("level", scratch.path("absent.bin")).write(scratch.path("game.d64")).unwrap_err();
    assert!(error.to_string().contains("absent.bin") && !scratch.path("game.d64").exists());
    assert_eq!(scratch.text("game.asm"), GAME);
}

#[test]
fn a_project_is_built_and_tested() {
    let scratch = Scratch::new();
    scratch.run("new hello").succeeded();
    let project = Project::open(scratch.path("hello/src")).unwrap();
    let report = project.build().unwrap();
    assert!(report.inputs.contains(&scratch.path("hello/rasterline.toml")));
    assert!(report.programs[0].symbol("main").is_some());
    assert_eq!(report.programs[0].to_prg(), scratch.read("hello/build/hello.prg"));
    assert!(report.outputs.contains(&scratch.path("hello/build/hello.prg")));
    assert!(project.tests().update(true).run().unwrap().is_success());
}

#[test]
fn a_project_with_an_error_writes_nothing() {
    let manifest = "version = 1\n[[program]]\nsources = ['good.asm']\n[[program]]\nsources = ['bad.asm']";
    let scratch = Scratch::new().with("rasterline.toml", manifest).with("good.asm", " rts").with("bad.asm", " jmp x1");
    let error = Project::open(scratch.path("rasterline.toml")).unwrap().build().unwrap_err();
    assert!(error.to_string().contains("bad.asm:1:") && !scratch.path("good.prg").exists());
    let error = Project::open(scratch.path("absent")).unwrap_err();
    assert!(error.to_string().contains("there is no rasterline.toml"));
}

#[test]
fn public_types_cross_threads_and_panics() {
    fn crosses_threads<T: Send + Sync + Unpin>() {}
    fn crosses_both<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    crosses_both::<(Assembler, Dialect, DiskImage, Program, Tests, BuildReport)>();
    crosses_threads::<(Error, Project, TestReport)>();
}

const MAIN_OF_OVERLAYS: [u8; 5] = [0x00, 0x10, 0x4C, 0x00, 0x40];

fn laid_out(scratch: &Scratch, name: &str) -> Program {
    let assembler = Assembler::new().layout(scratch.path(&format!("{name}.cfg")));
    assembler.assemble(scratch.path(&format!("{name}.s"))).unwrap()
}

#[test]
fn banks_and_overlays_are_written_as_by_the_command() {
    let scratch = Scratch::copy_of("tests/data/t65/banks");
    for (name, endings) in [("areas", &[""][..]), ("overlays", &["", ".1", ".2"])] {
        let program = laid_out(&scratch, name);
        for file in ["x.bin", "x.prg", "x.d64"] {
            scratch.run(&format!("asm {name}.s --layout {name}.cfg -o command/{file}")).succeeded();
            program.write(scratch.path(&format!("library/{file}"))).unwrap();
            for ending in endings {
                let [ours, theirs] = ["library", "command"].map(|by| scratch.read(&format!("{by}/{file}{ending}")));
                assert!(ours == theirs, "{name}: {file}{ending}");
            }
        }
        assert_eq!(program.to_prg(), scratch.read("command/x.prg"));
        DiskImage::new().program("x", &program).write(scratch.path("disk/x.d64")).unwrap();
        assert!(scratch.read("disk/x.d64") == scratch.read("command/x.d64"), "{name}");
    }
    let prg = scratch.read("library/x.prg");
    assert!(prg.starts_with(&MAIN_OF_OVERLAYS) && prg.len() == 20, "{prg:?}");
    assert_eq!(scratch.read("library/x.prg.1"), [0x00, 0x40, 0xA9, 1, 0x60]);
}

#[test]
fn overlays_go_on_the_disk_once_and_only_if_they_fit() {
    let scratch = Scratch::copy_of("tests/data/t65/banks");
    let disk = |flags: &str| {
        let said = scratch.run(&format!("asm overlays.s --layout overlays.cfg -o x.d64 {flags}")).succeeded().stderr;
        let image = scratch.read("x.d64");
        // The first sector of the directory is the second of track 18.
        let entries = image[358 * 256..][..256].chunks(32).filter(|entry| entry[2] != 0);
        let name =
            |entry: &[u8]| entry[5..21].iter().take_while(|&&byte| byte != 0xA0).map(|&byte| byte as char).collect();
        (entries.map(name).collect::<Vec<String>>(), said)
    };
    assert_eq!(disk("").0, ["X", "X.1", "X.2"]);
    assert_eq!(disk("--disk-file two=x.d64.2").0, ["X", "TWO", "X.1"]);
    scratch.write("big.prg", vec![1; 662 * 254]);
    let (names, said) = disk("--disk-file big.prg");
    assert!(names == ["X", "BIG"] && said.contains("are not on the disk"), "{names:?} {said}");
}

#[test]
fn a_projects_program_keeps_its_overlays() {
    let scratch = Scratch::copy_of("tests/data/t65");
    let manifest =
        "version = 1\n[[program]]\nsources = [\"overlays.s\"]\nlayout = \"overlays.cfg\"\noutput = \"o.prg\"\n";
    scratch.write("banks/rasterline.toml", manifest);
    scratch.run("build banks").succeeded();
    let overlay = scratch.read("banks/o.prg.2");
    let report: BuildReport = Project::open(scratch.path("banks")).unwrap().build().unwrap();
    assert!(report.outputs.contains(&scratch.path("banks/o.prg.2")));
    report.programs[0].write(scratch.path("again.prg")).unwrap();
    assert_eq!((scratch.read("again.prg"), scratch.read("again.prg.2")), (scratch.read("banks/o.prg"), overlay));
}

#[test]
fn a_prg_with_labels_has_no_listing() {
    let scratch = Scratch::new().with("a.prg", [0x00, 0x10, 0x60]).with("a.vs", "al C:1000 .start\n");
    let program = Program::load(scratch.path("a.prg")).unwrap().with_labels(scratch.path("a.vs")).unwrap();
    let error = program.write_listing(scratch.path("a.lst")).unwrap_err();
    assert!(error.to_string().contains("has no source lines") && !scratch.path("a.lst").exists(), "{error}");
}
