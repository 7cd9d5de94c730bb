//! The test language: each way to fail with its sound twin, and the errors in a file.

use rasterline::Tests;

use crate::support::Scratch;

/// Runs a file in which a test named "… fails: WORDS" must fail with those words, and every other must pass. One
/// named "… warns: WORDS" must raise a warning with those words, and any other that passes must raise none.
pub(crate) fn check_verdicts(file: &str) {
    let scratch = Scratch::copy_of("tests/data/t65");
    let report = Tests::new(scratch.path(file)).run().unwrap();
    let (warnings, report) = (report.warnings(), report.to_string());
    let mut sections = report.split("\n── ");
    let head = sections.next().unwrap().lines().take_while(|line| !line.starts_with("warning["));
    let list: Vec<&str> = head.filter(|line| line.starts_with("  ")).collect();
    let tests = scratch.text(file).matches("\ntest \"").count();
    assert!(
        list.len() >= tests && list.iter().all(|line| line.starts_with("  ok") || line.starts_with("  FAIL")),
        "{report}"
    );
    let warns_as_named = |line: &str| {
        let (title, figures) = line[8..].split_once("  (").unwrap_or((line, ""));
        let names = figures.split_once("warning: ").map(|(_, names)| names.trim_end_matches(')'));
        let words = title.split_once(" warns: ").map(|(_, words)| words.split(" [").next().unwrap());
        let (Some(names), Some(words)) = (names, words) else { return names.is_none() && words.is_none() };
        let mut own = warnings.split("warning[").filter(|text| names.split(", ").any(|name| text.starts_with(name)));
        own.any(|text| text.lines().any(|line| !line.contains(" warns: ") && line.contains(words)))
    };
    let is_wrong = |line: &&str| line.starts_with("  ok") && (line.contains(" fails: ") || !warns_as_named(line));
    let mut wrong: Vec<&str> = list.into_iter().filter(is_wrong).collect();
    wrong.extend(sections.filter(|section| {
        let (heading, text) = section.split_once('\n').unwrap();
        // The test's name is in its source line and in the command that repeats it.
        let mut said = text.lines().filter(|line| !line.contains(" fails: "));
        let words = heading.split_once(" fails: ").map(|(_, words)| words.split(" [").next().unwrap());
        !words.is_some_and(|words| said.any(|line| line.contains(words)))
    }));
    assert!(wrong.is_empty(), "{}\n{warnings}", wrong.join("\n"));
}

#[test]
fn each_fault_fails_and_its_twin_passes() {
    check_verdicts("faults.t65");
}

#[test]
fn each_form_means_what_the_manual_says() {
    check_verdicts("language.t65");
}

#[test]
fn frames_budgets_and_input_work_on_both_models() {
    check_verdicts("frames.t65");
}

const PROGRAM: &str = "
        .zp lives
counter = $20
.proc first
loop:   inc counter
        rts
.endproc
.proc second
loop:   rts
.endproc
";

fn errors(text: impl AsRef<[u8]>, flags: &str) -> String {
    let scratch = Scratch::new().with("game.asm", PROGRAM).with("x.bin", [0x60]).with("a.t65", text);
    scratch.run(&format!("test a.t65 {flags}")).failed_with("0 passed, 0 failed, 1 file with errors").stderr
}

#[test]
fn every_wrong_name_is_reported_before_anything_runs() {
    insta::assert_snapshot!(errors(
        "machine 6502
load \"game.asm\"
fn double(n) = n * 2
test \"sound\" { expect true }
test \"names\" {
  call frist
  call loop
  expect cpu.acc == double(1, 2), x == 1
  lives = 3
  first()
  expect lives != 0, counter > 1, cpu.a != -1
  for n in 8..0 { expect sprite[n].enabled }
}
test \"sound\" { expect true }
",
        ""
    ));
}

#[test]
fn syntax_errors_name_their_place_and_cause() {
    let cases = [
        "tset \"a\" {}",
        "machine c128",
        "machine c64 secam",
        "call main",
        "load \"nothing.asm\"\ntest \"a\" {}",
        "load \"x.bin\"\ntest \"a\" {}",
        "load \"x.bin\" at $10000\ntest \"a\" {}",
        "load \"game.asm\" lables \"x\"",
        "load \"game.asm\" dialect tasm\ntest \"a\" {}",
        "load \"game.asm\" labels \"game.asm\"\ntest \"a\" {}",
        "; nothing but a comment",
        "test \"a\" {\n  expect 1\ntest \"b\" {}",
        "test “a” {}",
        "test \"a {}",
        "test \"a\" { expcet 1 }",
        "test \"a\" { expect cpu.a = 1 }",
        "test \"a\" { cpu.a == 1 }",
        "test \"a\" { expect 1 < 2 < 3 }",
        "test \"a\" { expect $12g == 1 }",
        "test \"a\" { expect 99999999999999999999 }",
        "test \"a\" { call $1000 a=#1 }",
        "test \"a\" { call $1000 cary=1 }",
        "test \"a\" { call $1000 a=1, a=2 }",
        "test \"a\" { run for 5 seconds }",
        "test \"a\" { joy2 rihgt }",
        "test \"a\" { type \"{f9}\" }",
        "test \"a\" { allow everything }",
        "test \"a\" { snapshot \"s\" { scren } }",
        "test \"a\" { snapshot \"s\" { } }",
        "test \"a\" { expect sprite[0].visible }",
    ];
    let report: String =
        cases.iter().map(|text| format!("{text}\n{}\n", errors(text, "--message-format short"))).collect();
    insta::assert_snapshot!(report);
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    for (piece, words) in
        [("(", "nested"), ("-", "nested"), ("[", "nested"), ("if 1 {", "nested"), ("1 + ", "operations deep")]
    {
        let text = format!("test \"a\" {{ expect {}1 }}", piece.repeat(100_000));
        assert!(errors(text, "--message-format short").contains(words), "{piece}");
    }
    assert!(
        errors(format!("test \"a\" {{ {} }}", "if 1 { ".repeat(100_000)), "--message-format short").contains("nested")
    );
    assert!(errors([0, 1, 2], "").contains("binary file"));
}

#[test]
fn a_file_runs_the_same_however_it_was_saved() {
    let scratch = Scratch::copy_of("tests/data/t65");
    let clean = scratch.text("language.t65");
    let expected = scratch.run("test language.t65").stdout;
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace("  ", "\t").replace(" == ", "\t==\t").into_bytes(),
        [b"; caf\xe9\n", clean.trim_end().as_bytes(), b"\x1a"].concat(),
        clean.replace("language.asm", ".\\LANGUAGE.ASM").into_bytes(),
        utf16,
    ] {
        scratch.write("language.t65", variant);
        assert_eq!(scratch.run("test language.t65").stdout, expected);
    }
}
