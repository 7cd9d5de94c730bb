//! What the command prints, and what it takes from the way it was started.

use std::process::Command;

use crate::support::{Scratch, binary};

#[test]
fn users_text_cannot_control_the_terminal() {
    let scratch = Scratch::new()
        .with("a.asm", " .warning \"\x1b[2Jhi\"\n rts\n")
        .with("b.a", "* = $1000\n!warn \"\x1b[2Jhi\"\n!error \"\x1b[2Jho\"\n")
        .with("t.t65", "machine c64\ntest \"t\" { snapshot \"\x1b[2Jred\" { vic } }\n");
    for arguments in [
        "asm a.asm",
        "asm a.asm --message-format short",
        "asm a.asm --message-format json",
        "asm \x1b[2J\u{9b}missing.asm",
        "acme b.a",
        "acme --msvc --use-stdout b.a",
        "test",
    ] {
        let outcome = scratch.run(arguments);
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains("[2J") && !said.contains(['\x1b', '\u{9b}']), "{arguments}: {said:?}");
    }
}

#[cfg(unix)]
#[test]
fn our_own_colours_survive_beside_users_text() {
    let scratch = Scratch::new().with("\x1b[2Jhi.t65", "machine c64\ntest \"t\" { snapshot \"new\" { vic } }\n");
    let mut command = Command::new(binary());
    let output = command.arg("test").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").current_dir(scratch.path(""));
    let output = output.output().unwrap();
    for said in [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()) {
        assert!(said.contains("\x1b[0m") && said.contains("\u{fffd}[2Jhi") && !said.contains("\x1b[2J"), "{said:?}");
    }
}

#[test]
fn a_pipe_gets_the_very_bytes_that_a_source_prints() {
    let scratch = Scratch::new().with("a.6502", b"PRINT \"\xa3\", CHR$(27)\n");
    let output = Command::new(binary()).args(["beebasm", "-i", "a.6502"]).current_dir(scratch.path("")).output();
    assert_eq!(output.unwrap().stdout, b"\xa3\x1b\n");
}

#[cfg(unix)]
#[test]
fn a_stand_in_knows_its_name_in_any_letter_case() {
    let scratch = Scratch::new().with("p.a", "* = $1000\n nop\n");
    std::os::unix::fs::symlink(binary(), scratch.path("ACME.EXE")).unwrap();
    let mut acme = Command::new(scratch.path("ACME.EXE"));
    assert!(acme.args(["-f", "cbm", "-o", "p.prg", "p.a"]).current_dir(scratch.path("")).status().unwrap().success());
    assert_eq!(scratch.read("p.prg"), [0x00, 0x10, 0xea]);
}
