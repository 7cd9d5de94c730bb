//! Unset values, and how a test's program starts.

use crate::support::Scratch;
use crate::test_language::check_verdicts;

#[test]
fn an_unset_value_fails_where_it_is_used_and_nowhere_else() {
    check_verdicts("unset.t65");
}

/// Builds `source` as `program`, and tests that with `body`.
fn built(source: &str, program: &str, body: &str) -> Scratch {
    let scratch =
        Scratch::new().with("p.asm", source).with("t.t65", format!("load \"{program}\"\ntest \"t\" {{ {body} }}"));
    scratch.run(&format!("asm p.asm -o {program}")).succeeded();
    scratch
}

#[test]
fn a_program_without_source_may_count_on_a_reset_but_not_on_power_on() {
    let source = |address: &str| format!(" .basic_start main\nmain: lda {address}\n bne main\n- jmp -\n");
    let body = "run for 1 frame : expect true";
    let scratch = built(&source("$02"), "p.prg", body);
    assert!(scratch.run("test").succeeded().stderr.contains("warning[reset-ram]: the program counts on $0002"));
    assert!(
        !built(&source("$c000"), "p.prg", body).run("test").failed_with("depends on $c000").stderr.contains("reset")
    );
}

#[test]
fn a_cartridge_starts_before_the_system_has_set_anything() {
    let source = |start: &str| {
        format!(
            " * = $8000\n .word go, go\n .byte $c3, $c2, $cd, $38, $30\ngo: {start}\n lda #'A' & $5f\n jsr $ffd2\n- jmp -\n"
        )
    };
    let body = "[$c000] = 5 : run for 8 frames : expect [$0400] == 1, [$c000] == 5, [$d011] & $10 != 0";
    let sound = "ldx #$ff\n txs\n jsr $ff84\n jsr $ff87\n jsr $ff8a\n jsr $ff81\n cli";
    built(&source(sound), "p.crt", body).run("test --deny warnings").succeeded();
    built(&source("nop"), "p.crt", body).run("test").failed_with("depends on $0327");
    built(&source("jmp go"), "p.crt", "run for 1 frame : expect [$d011] & $7f == 0, [0] == 0").run("test").succeeded();
}

#[test]
fn a_source_and_its_prg_start_alike_at_their_load_address() {
    for program in ["p.asm", "p.prg"] {
        let test =
            format!("load \"{program}\"\ntest \"t\" {{ run from $c000 for 1 frame : expect [$d020] & 15 == 0 }}");
        let scratch = built(" * = $c000\n stx $d020\n rts\n", "p.prg", "").with("t.t65", test);
        scratch.run("test --deny warnings").succeeded();
    }
}

#[test]
fn a_basic_program_needs_basic() {
    let source = " * = $0801\n .byte $07, $08, 10, 0, $80, 0, 0, 0\n";
    built(source, "p.prg", "run for 1 frame : expect true").run("test").failed_with("the built-in ROMs have no BASIC");
}

#[test]
fn snapshots_leave_out_gaps_copies_of_unset_bytes_and_what_sys_gave() {
    let source = " .basic_start main\nmain: lda $c000\n sta $0901\n ldx #1\n- jmp -\n * = $0900\n .byte 1, 2\n";
    let test = "load \"p.asm\"\ntest \"t\" { run for 2 frames : snapshot \"s\" { mem $08ff..=$0901, registers } }";
    let scratch = Scratch::new().with("p.asm", source).with("t.t65", test);
    scratch.run("test --update").succeeded();
    let text = scratch.text("snapshots/t__t__s@pal.snap").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("-- 01 --") && text.contains("a -- x $01 y --"), "{text}");
}
