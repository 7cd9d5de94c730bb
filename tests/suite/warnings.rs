//! Named warnings: how they are said, silenced and denied, and the classic bugs with their sound twins.

use rasterline::Tests;

use crate::support::Scratch;
use crate::test_language::check_verdicts;

const PROGRAM: &str = "
        .basic_start main
main:   sei
        lda #$35
        sta $01
        lda #<irq
        sta $fffe
        lda #>irq
        sta $ffff
        ldy #0
        cli
idle:   jmp idle
irq:    ldy #7
        bit $dc0d
        rti
";

const TESTS: &str = r#"load "p.asm"
test "sweep" for n in 0..6 { run for 3 frames : expect cpu.y == 7 }
test "again" { run for 3 frames : expect cpu.y == 7 }
test "allowed" { allow handler-registers : run for 3 frames : expect cpu.y == 7 }
"#;

fn scratch() -> Scratch {
    Scratch::new().with("p.asm", PROGRAM).with("a.t65", TESTS)
}

#[test]
fn a_warning_is_said_once_at_its_line_for_any_number_of_threads() {
    let scratch = scratch().with("b.t65", TESTS);
    let [one, many] = ["1", "4"].map(|threads| scratch.run(&format!("test -j {threads}")).succeeded());
    assert_eq!((&one.stdout, &one.stderr), (&many.stdout, &many.stderr));
    assert_eq!(one.stderr.matches("warning[handler-registers]").count(), 1, "{}", one.stderr);
    assert!(one.stderr.contains("p.asm:13") && one.stderr.contains("`allow handler-registers`"), "{}", one.stderr);
    assert_eq!(one.stdout.matches("warning: handler-registers").count(), 4, "{}", one.stdout);
    assert!(one.stdout.ends_with("6 passed, 0 failed, 1 warning\n"), "{}", one.stdout);
}

#[test]
fn a_warning_can_be_denied_or_allowed() {
    let scratch = scratch();
    for name in ["warnings", "handler-registers"] {
        let outcome = scratch.run(&format!("test --deny {name}")).failed_with("1 passed, 2 failed\n");
        assert_eq!(outcome.stderr.matches("error[handler-registers]").count(), 1, "{}", outcome.stderr);
        assert_eq!(Tests::new(scratch.path("a.t65")).deny(name).run().unwrap().failed(), 2);
    }
    scratch.run("test --deny backward-range --deny missing-hash").succeeded();
    assert_eq!(scratch.run("test --deny warnings --allow handler-registers").succeeded().stderr, "");
    assert!(Tests::new(scratch.path("a.t65")).deny("brk").run().unwrap_err().to_string().contains("unknown warning"));
    scratch.write("a.t65", format!("allow handler-registers\n{TESTS}"));
    assert_eq!(scratch.run("test --deny warnings").succeeded().stderr, "");
}

#[test]
fn every_report_has_the_warnings() {
    let scratch = scratch();
    let json = scratch.run("test --junit r.xml --html r --message-format json").succeeded().stderr;
    assert!(json.contains(r#""code":"handler-registers""#) && json.contains(r#""line":13"#), "{json}");
    for report in ["r.xml", "r/index.html"] {
        assert!(scratch.text(report).contains("warning[handler-registers]"), "{report}");
    }
}

#[test]
fn two_programs_whose_variables_share_an_address_are_pointed_out() {
    let tests = "load \"a.asm\"\nload \"b.asm\"\ntest \"t\" { call add : expect [result] == 5 }\n";
    let scratch = Scratch::new()
        .with("a.asm", " * = $c000\n .zp score\nadd: lda #5\n sta score\n rts\n")
        .with("b.asm", " * = $c100\n .zp result\n lda result\n")
        .with("a.t65", tests);
    let said = scratch.run("test").succeeded().stderr;
    assert!(said.contains("warning[shared-variable]: `result` shares") && said.contains("with `score`"), "{said}");
    scratch.write("a.t65", format!("{tests}allow shared-variable\n"));
    assert_eq!(scratch.run("test").succeeded().stderr, "");
}

#[test]
fn handlers_that_disturb_or_rely_on_the_interrupted_code_are_named() {
    check_verdicts("handlers.t65");
}

#[test]
fn lost_interrupts_and_late_sprites_are_named() {
    check_verdicts("beam.t65");
}

#[test]
fn stray_stores_and_jumps_are_named() {
    check_verdicts("strays.t65");
}

#[test]
fn a_jump_to_a_bank_that_is_not_there_is_named_as_its_source_names_it() {
    let source = ".segment \"S0\"\nzero: lda #0\n rts\n.segment \"S1\"\none: lda #1\n rts\n.code
to_zero: jsr zero\n rts\nto_one: jmp one\nby_number: jmp $8000\n";
    let layout = "MEMORY { B0: start=$8000, size=$100, fill=yes, bank=0; B1: start=$8000, size=$100, fill=yes, bank=1;
        FIX: start=$c000, size=$100; } SEGMENTS { S0: load=B0; S1: load=B1; CODE: load=FIX; }";
    let tests = r#"machine 6502
load "c.s"
test "wrong" { map one : call to_zero : expect cpu.a == 1 }
test "sound" { map zero : call to_zero : call by_number : map one : call to_one : call by_number : expect cpu.a == 1 }
test "sound with a stub" { map one : stub zero { cpu.a = 2 } : call to_zero : expect cpu.a == 2 }
"#;
    let scratch = Scratch::new().with("c.s", source).with("c.cfg", layout).with("a.t65", tests);
    scratch.write(
        "rasterline.toml",
        "version = 1\n[[program]]\nsources = [\"c.s\"]\nlayout = \"c.cfg\"\noutput = \"c.bin\"\n",
    );
    let outcome = scratch.run("test a.t65 -k wrong --trace").succeeded();
    assert!(
        outcome.stderr.contains("warning[wrong-bank]: `zero` in bank 0 (`B0`) is not mapped"),
        "{}",
        outcome.stderr
    );
    assert!(outcome.stderr.contains("c.s:8") && outcome.stdout.contains("jsr zero"), "{}", outcome.stdout);
    assert_eq!(scratch.run("test a.t65 -k sound").succeeded().stderr, "");
}
