//! Budgets: where a pass ends, and what is said about it.

use crate::support::Scratch;
use crate::test_language::check_verdicts;

#[test]
fn a_pass_follows_the_control_flow() {
    check_verdicts("budgets.t65");
}

#[test]
fn a_budget_that_holds_gives_its_worst_pass() {
    let tests = r#"load "budgets.asm"
test "t" for n in (3, 20, 5) {
  budget counted..counted_end within 200 cycles
  [laps] = n : word[job + 1] = counted : run from start for 2 frames
}"#;
    let said = Scratch::copy_of("tests/data/t65").with("a.t65", tests).run("test a.t65").succeeded().stdout;
    // `ldx` takes 4 cycles, the loop 5 a lap less 1, and `rts` 6.
    assert!(said.contains("at n=20)"), "{said}");
    assert!(said.contains("worst counted..counted_end: 109 cycles, lines 10 to 12, in frame "), "{said}");
}

#[test]
fn a_jump_inside_a_cartridge_does_not_end_a_pass() {
    let source = "        * = $8000
        .word start, start
        .byte $c3, $c2, $cd, \"80\"
start:  jsr work
        jmp start
work:   ldx #100
-       dex
        beq +
        jmp -
+       rts
work_end:
";
    let tests = r#"load "p.crt" labels "p.vs"
test "tight" { budget work..work_end within 100 cycles : run from start for 2 frames }
test "enough" { budget work..work_end within 900 cycles : run from start for 2 frames }"#;
    let scratch = Scratch::new().with("p.asm", source).with("a.t65", tests);
    scratch.run("asm p.asm -o p.crt --labels p.vs").succeeded();
    scratch.run("test -k enough").succeeded();
    scratch.run("test -k tight").failed_with("took more than 100 cycles");
}
