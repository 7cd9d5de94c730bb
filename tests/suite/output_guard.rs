//! No output destroys anything, and none is lost in silence.

use std::fs;

use crate::support::Scratch;

const GAME: &str = "        * = $c000               ; written by hand\nstart:  lda #1\n        rts\n";
const BY_HAND: &str = "written by hand";

fn game() -> Scratch {
    Scratch::new().with("game.asm", GAME)
}

fn names(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_spelling_of_an_input_is_replaced_even_by_force() {
    let scratch = game();
    fs::hard_link(scratch.path("game.asm"), scratch.path("twin")).unwrap();
    for output in ["build/../game.asm", "a/b/../../game.asm", "twin", scratch.path("game.asm").to_str().unwrap()] {
        scratch.run_with(&["asm", "game.asm", "--force", "-o", output]).failed_with("which this command reads");
    }
    assert_eq!(scratch.text("game.asm"), GAME);
    assert_eq!(names(&scratch), ["game.asm", "twin"]);
}

#[test]
fn whatever_was_read_is_an_input() {
    let scratch = Scratch::new().with("a.s", " rts\n").with("flags", "-o\nflags\na.s\n");
    scratch.run("ca65 @flags").failed_with("which this command reads");
}

#[test]
fn two_outputs_are_never_one_file() {
    let scratch = game();
    scratch.run("asm game.asm -o x.prg --labels new/../x.prg").failed_with("two outputs");
    assert_eq!(names(&scratch), ["game.asm"]);

    scratch.write("project/rasterline.toml", "version = 1\n[[program]]\nsources = ['m.asm']\nlabels = 'm.vs'\n");
    scratch.write("project/m.asm", GAME);
    scratch.write("project/t.t65", "test \"t\" { expect true }\n");
    scratch.run("test project --junit project/m.vs").failed_with("two outputs");
    assert_eq!(scratch.text("project/m.vs"), "al C:c000 .start\n");
    fs::remove_dir_all(scratch.path("project")).unwrap();

    let ignores_case = scratch.path("GAME.ASM").exists();
    let outcome = scratch.run("asm game.asm -o x.prg --labels X.PRG");
    if ignores_case {
        outcome.failed_with("two outputs");
        assert_eq!(names(&scratch), ["game.asm"]);
    } else {
        assert_eq!(scratch.read("x.prg"), [0x00, 0xc0, 0xa9, 0x01, 0x60]);
    }
}

#[test]
fn no_command_replaces_a_source_or_a_test_without_force() {
    let scratch = game()
        .with("a.t65", "test \"a\" { expect false }\n")
        .with("b.t65", "test \"b\" { expect true }\n")
        .with("b.asm", " nop\n")
        .with("to.a", "!to \"game.asm\", cbm\n* = $1000\n rts\n")
        .with("save.6502", "ORG &1000\nRTS\nSAVE \"game.asm\", &1000, &1001\n")
        .with("rasterline.toml", "version = 1\n[[program]]\nsources = ['b.asm']\nmap = 'game.asm'\n");
    scratch.run("asm game.asm --labels game.sym").succeeded();
    for command in [
        "disasm game.prg --labels game.sym -o game.asm",
        "test --junit a.t65 b.t65",
        "test --lcov a.t65 b.t65",
        "asm -o game.asm b.asm",
        "asm b.asm --listing rasterline.toml",
        "run game.prg --frames 2 --screenshot game.asm",
        "acme to.a",
        "beebasm -i save.6502",
        "ca65 -o game.asm b.asm",
        "build",
        "test -k b",
    ] {
        scratch.run(command).failed_with(BY_HAND);
    }
    let program = rasterline::Program::load(scratch.path("game.prg")).unwrap();
    assert!(program.write(scratch.path("game.asm")).unwrap_err().to_string().contains(BY_HAND));
    assert_eq!(scratch.text("game.asm"), GAME);
    assert!(scratch.text("a.t65").contains("expect false") && !scratch.path("b.prg").exists());

    scratch.run("disasm game.prg -o game.asm --force").succeeded();
    assert!(!scratch.text("game.asm").contains(BY_HAND));
    scratch.run("--force beebasm -i save.6502").succeeded();
    assert_eq!(scratch.read("game.asm"), [0x60]);
}

#[test]
fn what_rasterline_wrote_is_written_again() {
    let scratch = Scratch::new();
    for (round, body) in
        ["one lda $fb\n!byte 2, 59, 32\n", "two = 1.5\nptr = $00fb\nthree sta ptr\n bne three\n"].iter().enumerate()
    {
        scratch.write("m.a", format!("!sl \"symbols.a\"\n* = $1000\n{body} rts\n!fill 40, 7\n"));
        scratch.write("table.a", format!("!to \"table.inc\", plain\n* = 0\n!text \"size = {round}\", 10\n"));
        scratch
            .run("asm m.a -o code.s --labels labels.inc --listing listing.s --map map.inc --deps deps.inc")
            .succeeded();
        scratch.run("acme -f cbm -o m.prg -l list.inc --vicelabels vice.inc -r report.a m.a").succeeded();
        scratch.run("disasm m.prg --labels list.inc -o traced.asm").succeeded();
        scratch.run("disasm m.prg --linear --cpu 65c02 -o linear.asm").succeeded();
        scratch.run("asm table.a").succeeded();
    }
    assert!(
        ["symbols.a", "labels.inc", "listing.s", "traced.asm"].iter().all(|name| scratch.text(name).contains("three"))
    );

    let disassembly = scratch.text("traced.asm");
    for edited in [
        format!("; mine\n{disassembly}"),
        disassembly.replace("  60\n", "  60 the end\n"),
        disassembly.replace("bne", "beq"),
    ] {
        scratch.write("traced.asm", edited);
        scratch.run("disasm m.prg --labels list.inc -o traced.asm").failed_with(BY_HAND);
    }
    scratch.write("traced.asm", disassembly.replace('\n', "\r\n"));
    scratch.run("disasm m.prg -o traced.asm").succeeded();
}

#[test]
fn a_file_of_another_kind_needs_force() {
    let scratch = game().with("t.t65", "test \"t\" { snapshot \"s\" { registers } }\n").with("s.s", " rts\n");
    scratch.run("asm game.asm").succeeded();
    let snapshot = b"---\nsource: \"t.t65\"\n---\nregisters\n";
    for (command, name, bytes) in [
        ("disasm game.prg -o", "one.prg", &b"\0\xc0\xea\x60"[..]),
        ("asm game.asm --listing", "font.bin", b"\0\0\x18\x3c"),
        ("asm game.asm --deps", "Makefile", b"game.prg: game.asm\n\trasterline asm game.asm\n"),
        ("ca65 s.s --create-dep", "Makefile", b"s.o: s.s\n\tca65 s.s\n"),
        ("asm game.asm -o", "build.bat", b"rasterline asm game.asm"),
        ("asm game.asm -o", "README.md", b"# Game\n"),
        ("asm game.asm --labels", "notes.txt", b"to do\n"),
        ("asm game.asm -o", "title.png", b"\x89PNG\r\n\x1a\n\0\0"),
        ("asm game.asm -o", "music.sid", b"PSID\0\x02\0\x7c"),
        ("asm game.asm -o", "msg.asm", b"; title\n!text \"\x05\x12\x93\x11\x11\x11\x11\x1d\x1d hi\"\n"),
        ("test t.t65 --update --junit", "snapshots/other__t__s.snap", snapshot),
    ] {
        scratch.write(name, bytes);
        scratch.run(&format!("{command} {name}")).failed_with(&format!("will not write over {name}"));
        assert_eq!(scratch.read(name), bytes);
        scratch.run(&format!("--force {command} {name}")).succeeded();
        assert_ne!(scratch.read(name), bytes);
    }
}

#[test]
fn reports_are_written_again_under_any_name() {
    let scratch = Scratch::new();
    for source in [GAME, "* = $fb\np .byte 0\n* = $1000\n lda p\n", "* = $2000\n nop\n", GAME] {
        scratch.write("a.asm", source);
        scratch.run("asm a.asm -o A --labels B --listing C --map D --deps E").succeeded();
        assert!(scratch.text("C").contains(source.lines().last().unwrap().trim()));
    }
}

#[test]
fn a_makefile_that_generates_text_keeps_working() {
    let scratch = game().with("s.s", " rts\n").with("listing.txt", "ca65 V2.19\nMain file   : s.s\n");
    for line in ["lives = 3", "speed = 1", "; none"] {
        scratch.write("gen.a", format!("* = 0\n!text \"{line}\", 10\n"));
        scratch.run("acme -f plain -o gen.inc gen.a").succeeded();
        scratch.run("asm gen.a --format raw -o own.inc").succeeded();
        assert_eq!([scratch.text("gen.inc"), scratch.text("own.inc")], [format!("{line}\n"), format!("{line}\n")]);
    }
    scratch.run("acme -f cbm -o game.asm gen.a").failed_with(BY_HAND);
    scratch.run("ca65 s.s -l listing.txt").succeeded();
    scratch.run("ca65 s.s -l game.asm").failed_with(BY_HAND);
}

#[test]
fn only_a_build_for_tests_leaves_identical_outputs_alone() {
    let scratch = game()
        .with("rasterline.toml", "version = 1\n[[program]]\nsources = ['game.asm']\n")
        .with("t.t65", "test \"t\" { expect true }\n")
        .with("a.a", "* = $c000\n lda #1\n rts\n");
    scratch.run("build").succeeded();
    let then = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    let program = scratch.path("game.prg");
    for command in ["test", "build", "asm game.asm", "acme -f cbm -o game.prg a.a"] {
        fs::File::options().write(true).open(&program).unwrap().set_modified(then).unwrap();
        scratch.run(command).succeeded();
        assert_eq!(fs::metadata(&program).unwrap().modified().unwrap() == then, command == "test", "{command}");
    }
}

#[test]
fn a_folder_is_no_name_for_a_file() {
    let scratch = game();
    for name in ["out/", "out/.", "deep/out/"] {
        scratch.run(&format!("asm game.asm -o {name}")).failed_with("names a folder");
    }
    assert_eq!(names(&scratch), ["game.asm"]);
}

#[test]
fn one_output_that_cannot_be_written_stops_all() {
    let scratch = game().with("game.prg", "old").with("taken/file", "");
    scratch.run("asm game.asm --labels new/game.vs --map taken").failed_with("cannot write taken");
    assert_eq!(scratch.text("game.prg"), "old");
    assert_eq!(names(&scratch), ["game.asm", "game.prg", "taken"]);
}

#[test]
fn an_output_that_another_program_holds_open_is_written() {
    let scratch = game().with("game.d64", "old");
    let mut options = fs::File::options();
    // As C's `fopen` does: others may read and write, but not rename.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 3);
    let _held = options.read(true).open(scratch.path("game.d64")).unwrap();
    scratch.run("asm game.asm -o game.d64 --labels game.vs").succeeded();
    assert_eq!(scratch.read("game.d64").len(), 174_848);
    assert_eq!(names(&scratch), ["game.asm", "game.d64", "game.vs"]);
}

#[test]
fn the_null_device_takes_any_number_of_outputs() {
    let scratch = game();
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    scratch.run(&format!("asm game.asm -o {null} --labels {null}")).succeeded();
    assert_eq!(names(&scratch), ["game.asm"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;
    use crate::support::binary;

    fn command(scratch: &Scratch, arguments: &str) -> Command {
        let mut command = Command::new(binary());
        command.current_dir(scratch.path("")).args(arguments.split_whitespace());
        command
    }

    #[test]
    fn links_are_followed_and_stay_links() {
        let scratch = game().with("other.asm", " nop\n");
        for (target, link) in [("game.asm", "input"), ("other.asm", "source"), ("made.prg", "new"), ("ring", "ring")] {
            symlink(target, scratch.path(link)).unwrap();
        }
        scratch.run("asm game.asm -o input").failed_with("which this command reads");
        scratch.run("asm game.asm -o source").failed_with(BY_HAND);
        scratch.run("asm game.asm -o ring").failed_with("cannot write ring");
        scratch.run("asm game.asm -o new --labels made.prg").failed_with("two outputs");
        scratch.run("asm game.asm -o new").succeeded();
        assert!(scratch.path("new").is_symlink() && scratch.read("made.prg").len() == 5);
    }

    #[test]
    fn standard_output_is_written_to_where_it_stands() {
        let scratch = game().with("log", "earlier\n");
        let log = fs::File::options().append(true).open(scratch.path("log")).unwrap();
        assert!(command(&scratch, "asm game.asm --labels /dev/stdout").stdout(log).status().unwrap().success());
        assert_eq!(scratch.text("log"), "earlier\nal C:c000 .start\n");
        assert_eq!(scratch.run("asm game.asm --labels /dev/stdout").stdout, "al C:c000 .start\n");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_an_error() {
        let scratch = game().with("t.t65", "test \"t\" { expect true }\n");
        scratch.run("asm game.asm --labels /dev/full").failed_with("no space left");
        assert!(!scratch.path("game.prg").exists());
        for arguments in ["disasm game.asm", "test", "run game.asm --cycles 2 --trace", "completions bash", "--help"] {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            let output = command(&scratch, arguments).stdout(full).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{arguments}");
            assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
        }
    }

    #[test]
    fn an_interruption_leaves_all_files_and_no_temporary_one() {
        let source = "ORG 0\nRTS\nFOR n, 1, 500\nSAVE \"out/\" + STR$(n), 0, 1\nNEXT\n";
        let scratch = Scratch::new().with("many.6502", source);
        let files = || fs::read_dir(scratch.path("out")).into_iter().flatten().flatten();
        let mut child = command(&scratch, "beebasm -i many.6502").spawn().unwrap();
        while files().next().is_none() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        if child.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        }
        child.wait().unwrap();
        assert!(files().all(|file| file.file_name().to_str().unwrap().parse::<u32>().is_ok()));
        assert_eq!(files().count(), 500);
    }
}
