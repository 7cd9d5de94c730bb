//! `rasterline test --mutate`: weak tests let changes survive, and their strong twins do not.

use crate::support::{Outcome, Scratch};

const CLAMP: &str = "        * = $c000
clamp:  cmp #100
        bcc +
        lda #100
+       rts
";
const WEAK: &str = "test \"small\" { call clamp a=5 : expect cpu.a == 5 }
test \"large\" { call clamp a=200 : expect cpu.a <= 200 }";
const STRONG: &str =
    "test \"all\" for n in 0..=255 { call clamp a=n : expect cpu.a == min(n, 100), cpu.carry == (n >= 100) }";

const NONE: [u32; 0] = [];

fn program(source: &str, tests: &str) -> Scratch {
    Scratch::new().with("p.asm", source).with("t.t65", format!("machine 6502\nload \"p.asm\"\n{tests}\n"))
}

/// The place and the words of each survivor.
fn survivors(scratch: &Scratch, flags: &str) -> Vec<String> {
    let Outcome { status, stdout, stderr } = scratch.run(&format!("test --message-format short {flags}"));
    let found: Vec<String> = (stderr.lines().filter(|line| line.contains("no test fails if")))
        .map(|line| line.split(" (check what").next().unwrap().replace("error: no test fails if ", ""))
        .collect();
    assert!(stdout.contains(" noticed, ") && status == i32::from(!found.is_empty()), "{stdout}{stderr}");
    found
}

fn lines(scratch: &Scratch, flags: &str) -> Vec<u32> {
    survivors(scratch, flags).iter().map(|found| found.split(':').nth(1).unwrap().parse().unwrap()).collect()
}

#[test]
fn a_weak_test_leaves_survivors_and_a_strong_one_none() {
    let outcome = program(CLAMP, WEAK).run("test --mutate").failed_with("survived");
    insta::assert_snapshot!(outcome.stdout + &outcome.stderr);
    let said = program(CLAMP, STRONG).run("test --mutate").succeeded().stdout;
    assert!(said.ends_with("9 changes: 9 noticed, 0 survived\n"), "{said}");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads_and_shards() {
    let scratch = program(CLAMP, WEAK);
    let whole = survivors(&scratch, "--mutate -j 1");
    assert_eq!(survivors(&scratch, "--mutate -j 5"), whole);
    let mut shared: Vec<_> = (1..=3).flat_map(|n| survivors(&scratch, &format!("--mutate --shard {n}/3"))).collect();
    shared.sort();
    assert_eq!(shared, whole);
}

#[test]
fn it_needs_tests_that_pass_and_something_to_change() {
    let failing = program(CLAMP, "test \"t\" { call clamp a=1 : expect cpu.a == 2 }").run("test --mutate");
    assert!(!failing.failed_with("needs tests that pass").stdout.contains("noticed"));
    program(CLAMP, "test \"t\" { expect true }").run("test --mutate").failed_with("nothing to change");
    program(CLAMP, STRONG).run("test --mutate=clam").failed_with("no label, file or folder named `clam`");
    program(CLAMP, STRONG).run("test --mutate=clamp..clam").failed_with("did you mean `clamp`?");
    assert_eq!(program(CLAMP, STRONG).run("test --mutate --update").status, 2);
}

#[test]
fn a_hang_is_noticed_whatever_the_limit() {
    let source = "* = $c000\nwait: ldx #3\n- dex\n bne -\n rts\n";
    let scratch = program(source, "limit 4000000000 cycles\ntest \"t\" { call wait : expect cycles == 22 }");
    assert_eq!(lines(&scratch, "--mutate"), NONE);
}

#[test]
fn snapshots_notice_and_are_never_written() {
    let source = "* = $c000\nf: lda #7\n sta $10\n rts\n";
    let scratch = program(source, "test \"t\" { call f : snapshot \"s\" { mem $10..=$10 } }");
    scratch.run("test --mutate").failed_with("is missing");
    assert!(!scratch.path("snapshots").exists());
    scratch.run("test --update").succeeded();
    assert_eq!(lines(&scratch, "--mutate"), NONE);
    assert_eq!(std::fs::read_dir(scratch.path("snapshots")).unwrap().count(), 1);
}

#[test]
fn what_setup_runs_is_changed_for_every_test() {
    let source = "* = $c000\ninit: lda #7\n sta $10\n lda #9\n sta $20\n rts\n";
    let first = "setup { call init }\ntest \"a\" { expect [$10] == 7 }";
    assert_eq!(lines(&program(source, first), "--mutate"), [4, 5]);
    assert_eq!(lines(&program(source, &format!("{first}\ntest \"b\" {{ expect [$20] == 9 }}")), "--mutate"), NONE);
}

#[test]
fn any_file_may_notice_a_change_to_a_shared_source() {
    let library = CLAMP.replace("        * = $c000\n", "");
    let scratch = program("* = $c000\n .include \"lib.asm\"\n", WEAK).with("lib.asm", library);
    assert!(survivors(&scratch, "--mutate")[0].starts_with("lib.asm:1:"));
    scratch.write("other/q.asm", "* = $2000\n .include \"../lib.asm\"\n");
    scratch.write("other/q.t65", format!("load \"q.asm\"\n{STRONG}"));
    assert_eq!(lines(&scratch, "--mutate"), NONE);
}

#[test]
fn each_use_of_a_macro_is_changed_by_itself() {
    let source = "* = $c000\n.macro put place\n sta place\n.endmacro\nf: put $10\n put $20\n rts\n";
    let scratch = program(source, "test \"t\" { call f a=3 : expect [$10] == 3 }");
    assert_eq!(lines(&scratch, "--mutate"), [3]);
    scratch.run("test --mutate").failed_with("6 │  put $20");
}

#[test]
fn an_operand_that_is_stored_to_stays_one() {
    let source = "* = $c000\nf: sta slot + 1\nslot: ldx $c100\n rts\n";
    let call = "[$c105] = 8 : call f a=5, x=0";
    let weak = survivors(&program(source, &format!("test \"t\" {{ [$c100] = 1 : {call} : expect true }}")), "--mutate");
    assert!(weak.contains(&"p.asm:3:7: `ldx $c100` is dropped".to_owned()), "{weak:?}");
    assert_eq!(lines(&program(source, &format!("test \"t\" {{ {call} : expect cpu.x == 8 }}")), "--mutate"), NONE);
}

#[test]
fn code_is_changed_where_it_is_copied_from_or_mapped() {
    let source = "* = $2000\nstored: .relocate $1000\nmoved: lda #1\n rts\n.endrelocate\n";
    for bring in ["bytes[moved, 3] = bytes[stored, 3]", "map moved"] {
        let with = |check: &str| program(source, &format!("test \"t\" {{ {bring} : call moved : expect {check} }}"));
        assert_eq!(lines(&with("true"), "--mutate"), [3]);
        assert_eq!(lines(&with("cpu.a == 1"), "--mutate"), NONE);
    }
}

#[test]
fn code_in_a_cartridge_is_changed() {
    let scratch = Scratch::new()
        .with("c.asm", "* = $8000\n.word start, start\n.byte $c3, $c2, $cd, $38, $30\nstart: lda #1\n ldx #2\n rts\n")
        .with("rasterline.toml", "version = 1\n[[program]]\nsources = [\"c.asm\"]\noutput = \"c.crt\"\n")
        .with("t.t65", "load \"c.asm\"\ntest \"t\" { call start : expect cpu.a == 1 }");
    assert_eq!(lines(&scratch, "--mutate"), [5]);
}

#[test]
fn a_dropped_instruction_is_no_fault_on_a_65c02() {
    let scratch = Scratch::new()
        .with("p.asm", " .cpu 65c02\n* = $c000\nf: stz $10\n stz $2000\n rts\n")
        .with("t.t65", "machine 65c02\nload \"p.asm\"\ntest \"t\" { call f : expect [$10] == 0 }");
    assert_eq!(survivors(&scratch, "--mutate"), ["p.asm:4:2: `stz $2000` is dropped, or uses the next address"]);
}

#[test]
fn a_program_without_lines_is_reported_by_label() {
    let scratch = program(CLAMP, "");
    scratch.run("asm p.asm -o p.prg --labels p.vs").succeeded();
    scratch.write("t.t65", format!("load \"p.prg\" labels \"p.vs\"\n{WEAK}"));
    assert!(survivors(&scratch, "--mutate")[0].starts_with("`cmp #$64` at $c000 (clamp) in p.prg"));
    scratch.write("t.t65", format!("load \"p.prg\" labels \"p.vs\"\n{STRONG}"));
    assert!(survivors(&scratch, "--mutate=p.prg").is_empty());
}

#[test]
fn it_is_narrowed_to_files_and_routines() {
    let source = "* = $c000\none: ldx #1\n@more: ldy #1\ntwo: lda #2\n .include \"sub/end.asm\"\n";
    let scratch = program(source, "test \"t\" { call one : expect true }").with("sub/end.asm", "last: clc\n rts\n");
    assert_eq!(lines(&scratch, "--mutate=one"), [2, 3]);
    assert_eq!(lines(&scratch, "--mutate=one..last"), [2, 3, 4]);
    assert_eq!(lines(&scratch, "--mutate=two,end.asm"), [4, 1]);
    assert_eq!(lines(&scratch, "--mutate=sub"), [1]);
}

#[test]
fn changes_that_plainly_do_nothing_are_left_out() {
    let source = "* = $c000\nf: nop\n jmp +\n+ lda #1\n clc\n lda #2\n cmp #2\n bne +\n+ rts\n rts\n";
    let scratch = program(source, "test \"t\" { call f : expect cpu.a == 2, cpu.zero }");
    assert!(scratch.run("test --mutate").succeeded().stdout.contains("6 changes: 6 noticed"));
}

#[test]
fn a_comment_with_a_reason_accepts_only_the_changes_that_it_names() {
    let with =
        |line: &str| program(&format!("* = $c000\nf:\n{line}\n rts\n"), "test \"t\" { call f : expect cpu.negative }");
    assert_eq!(lines(&with(" lda #$f0 ; equivalent if +1, -1:"), "--mutate"), [3]);
    assert_eq!(
        survivors(&with(" lda #$f0 ; equivalent if +1: a sign"), "--mutate"),
        ["p.asm:3:2: `lda #$f0` has one less (#$ef)"]
    );
    let said = with(" ; equivalent if +1, -1: only the sign counts\n lda #$f0").run("test --mutate").succeeded().stdout;
    assert!(said.contains("0 survived, 2 marked as equivalent"), "{said}");
}
