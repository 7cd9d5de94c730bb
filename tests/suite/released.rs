//! What users stored with a release opens, whole, in this one.

use crate::support::Scratch;

fn version_1() -> Scratch {
    Scratch::copy_of("tests/data/released/version-1")
}

#[test]
fn a_manifest_and_its_layout_build_the_same_program() {
    let project = version_1();
    project.run("build").succeeded();
    assert_eq!(project.read("build/game.prg"), project.read("linked/game.prg"));
    assert_eq!(project.text("build/game.vs"), project.text("linked/game.vs"));
    assert!(project.text("build/game.lst").contains("jsr copy_font"));
    assert!(project.text("build/game.map").contains("music"));
    let directory = &project.read("build/game.d64")[0x16500..0x16700];
    for name in ["STORED", "V1", "GAME", "LEVEL 1"] {
        assert!(directory.windows(name.len()).any(|bytes| bytes == name.as_bytes()), "{name}");
    }
}

#[test]
fn objects_link_to_the_same_bytes_and_labels() {
    let project = version_1();
    project
        .run("link objects/main.o objects/font.o objects/scale.o --layout layout.toml -o game.prg --labels game.vs")
        .succeeded();
    assert_eq!(project.read("game.prg"), project.read("linked/game.prg"));
    assert_eq!(project.text("game.vs"), project.text("linked/game.vs"));
}

#[test]
fn objects_keep_their_dialects_conventions() {
    let project = version_1();
    project.run("link objects/headed.o -o headed.prg").succeeded();
    assert_eq!(project.read("headed.prg"), project.read("linked/headed.prg"));
    project.run("link objects/level.o -o level.prg").succeeded();
    assert_eq!(project.read("level.prg"), project.read("linked/level.prg"));
}

#[test]
fn only_the_objects_of_ca65_are_linked_by_their_segments_names() {
    let project = version_1();
    let link = |name: &str| {
        project.run(&format!("link objects/{name}.o -o out.prg")).succeeded();
        project.read("out.prg")
    };
    assert_eq!(link("own-header"), project.read("linked/own-header.prg"));
    assert_eq!(link("named-code"), [0x00, 0x10, 0x02, 0x10, 0x60]);
    assert!(matches!(link("named-header")[..], [0x01, 0x08, 0xA5, _, 0x60, 1]));
}

#[test]
fn an_object_keeps_its_assertions_and_their_lines() {
    let layout = version_1().text("layout.toml").replace("$0a00-$0aff", "$0400-$04ff");
    version_1()
        .with("layout.toml", layout)
        .run("link objects/main.o objects/font.o objects/scale.o --layout layout.toml -o game.prg")
        .failed_with("the table follows the code")
        .failed_with("main.asm:38");
}

#[test]
fn an_executable_converts_to_the_same_program() {
    let project = version_1();
    project.run("link objects/game.elf -o game.prg").succeeded();
    assert_eq!(project.read("game.prg"), project.read("linked/game.prg"));
}

#[test]
fn every_snapshot_is_found_and_matches() {
    let outcome = version_1().run("test").succeeded();
    assert!(outcome.stdout.contains("5 passed, 0 failed"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("unused") && !outcome.stderr.contains("unused"), "{}", outcome.stdout);
}
