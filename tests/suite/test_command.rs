//! `rasterline test` and `review`: reports, snapshots, and the choice of tests.

use crate::support::Scratch;

const MATHS: &str = "
        .zp operand
        .zp total, 2
multiply:
        sta operand
        lda #0
        sta total + 1
@again: cpx #0
        beq @done
        jsr add
        dex
        jmp @again
@done:  sta total
        rts
add:    clc
        adc operand
        bcc +
        inc total + 1
+       rts
unused: rts
";

const SWEEP: &str = "machine 6502
load \"maths.asm\"
proc check(m, n) {
  call multiply a=m, x=n
  expect [total] == m * n
}
test \"small\" for m in 0..4, n in 0..4 { check(m, n) }
test \"it's large\" for m in 0..100, n in 0..20 { check(m, n) }
test \"a table\" { call multiply a=200, x=2 : expect bytes[total, 2] == (144, 2) }
";

fn maths() -> Scratch {
    Scratch::new().with("maths.asm", MATHS).with("maths.t65", SWEEP)
}

fn square(test: &str) -> Scratch {
    let scratch = Scratch::copy_of("tests/data/t65");
    scratch.write("game/square.t65", format!("load \"../frames.asm\"\n{test}\n"));
    scratch
}

const STILL: &str = "test \"still\" {
  run for 2 frames
  bytes[$0400, 4] = (8, 9, $a1, $a1)
  snapshot \"all\" { mem frame, mem $0340..$0354, vic, sprites, text, screen }
}";
const TEXT: &str = "game/snapshots/square__still__all@pal.snap";
const PICTURE: &str = "game/snapshots/square__still__all@pal.png";

fn recolour(scratch: &Scratch) {
    scratch.write("frames.asm", scratch.text("frames.asm").replace("sta $d027", "stx $d027"));
}

fn snapshot_files(scratch: &Scratch) -> Vec<String> {
    let entries = std::fs::read_dir(scratch.path("game/snapshots")).unwrap();
    let mut endings: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().to_str().unwrap().split_once('.').unwrap().1.to_owned())
        .collect();
    endings.sort();
    endings
}

#[test]
fn a_failure_shows_values_inputs_writer_history_and_command() {
    let outcome = maths().run("test").failed_with("1 passed, 2 failed");
    insta::assert_snapshot!(outcome.stdout + &outcome.stderr);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let scratch = maths();
    let [one, many] = ["1", "7"].map(|jobs| {
        let outcome = scratch.run(&format!("test --profile --lcov out.info -j {jobs}"));
        (outcome.stdout, outcome.stderr, scratch.text("out.info"))
    });
    assert_eq!(one, many);
}

#[test]
fn one_case_can_be_repeated_and_traced() {
    let scratch = maths();
    scratch
        .run_with(&["test", "maths.t65", "-k", "it's large", "--case", "m=14,n=19"])
        .failed_with("1 of 1 case failed");
    assert!(scratch.run("test -k LARGE --case n=$2").succeeded().stdout.contains("100 cases"));
    insta::assert_snapshot!(scratch.run("test -k small --case m=3,n=1 --trace").succeeded().stdout);
}

#[test]
fn a_case_is_named_by_its_label() {
    let test = "test \"both\" for routine in (add, unused) { [operand] = 1 : call routine a=1 : expect cpu.a == 2 }";
    let scratch = maths().with("maths.t65", format!("machine 6502\nload \"maths.asm\"\n{test}"));
    scratch.run("test").failed_with("--case routine=unused");
    scratch.run("test --case routine=unused").failed_with("1 of 1 case failed");
    scratch.run("test --case routine=add").succeeded();
}

#[test]
fn finding_no_tests_fails_the_run() {
    Scratch::new().run("test").failed_with("no tests were found");
    maths().run("test -k nothing").failed_with("no tests were found");
    maths().run("test --case m=100").failed_with("no tests were found");
    maths().run("test --case k=1").failed_with("no tests were found");
    maths().run("test maths.t65 missing.t65").failed_with("cannot read missing.t65");
    assert_eq!((maths().run("test --case m").status, maths().run("test --shard 3/2").status), (2, 2));
}

#[test]
fn shards_cover_every_test_once() {
    let scratch = maths();
    let lines =
        |text: String| text.lines().filter(|line| line.starts_with("  ")).map(str::to_owned).collect::<Vec<_>>();
    let shared: Vec<String> =
        (1..=4).flat_map(|shard| lines(scratch.run(&format!("test --shard {shard}/4")).stdout)).collect();
    assert_eq!(shared, lines(scratch.run("test").stdout));
    scratch.run("test --shard 4/4").succeeded();
}

#[test]
fn a_broken_file_or_setup_fails_the_run_but_not_the_other_files() {
    let scratch = maths()
        .with("bad.t65", "test")
        .with("worse.t65", "setup { call $c000 }\ntest \"small one\" {}\ntest \"small two\" {}");
    let outcome = scratch.run("test -k small").failed_with("1 passed, 2 failed, 1 file with errors");
    assert_eq!(outcome.stderr.matches("ran into $c000").count(), 1);
}

#[test]
fn coverage_and_profile_count_lines_branches_and_cycles() {
    let scratch = maths();
    let outcome = scratch.run("test -k small --profile --lcov out.info").succeeded();
    insta::assert_snapshot!(outcome.stdout + &scratch.text("out.info"));
}

#[test]
fn a_snapshot_is_stored_only_when_it_is_accepted() {
    let scratch = square(STILL);
    scratch.run("test game").failed_with("the snapshot \"all\" is missing");
    assert_eq!(snapshot_files(&scratch), ["new.png", "snap.new"]);
    scratch.run("test game --update").succeeded();
    assert_eq!(snapshot_files(&scratch), ["png", "snap"]);
    let stored = (scratch.text(TEXT), scratch.read(PICTURE));
    insta::assert_snapshot!("stored_text", stored.0);

    recolour(&scratch);
    insta::assert_snapshot!("changed_snapshot", scratch.run("test game").failed_with("has changed").stderr);
    assert_eq!(snapshot_files(&scratch), ["diff.png", "new.png", "png", "snap", "snap.new"]);
    assert!(scratch.run("review").succeeded().stdout.contains("0 snapshots accepted, 0 rejected, 2 skipped"));
    scratch.run("review --reject game/square.t65").succeeded();
    assert_eq!(snapshot_files(&scratch), ["png", "snap"]);
    assert_eq!((scratch.text(TEXT), scratch.read(PICTURE)), stored);

    scratch.run("test game").failed_with("has changed");
    scratch.run("review --accept").succeeded();
    scratch.run("test game").succeeded();
    assert_eq!(snapshot_files(&scratch), ["png", "snap"]);
}

#[test]
fn insta_reads_a_text_snapshot() {
    let scratch = square(&STILL.replace("\"still\"", r#""still: \"\\ #""#));
    scratch.run("test game --update").succeeded();
    let files = std::fs::read_dir(scratch.path("game/snapshots")).unwrap().map(|entry| entry.unwrap().path());
    let text: Vec<_> = files.filter(|path| path.extension().unwrap() == "snap").collect();
    let snapshot = insta::Snapshot::from_file(&text[0]).unwrap();
    assert_eq!(
        (snapshot.metadata().source(), snapshot.metadata().description()),
        (Some("square.t65"), Some(r#"still: "\ #"#))
    );
    assert!(snapshot.as_text().unwrap().to_string().starts_with("memory\n  frame  02\n"));
}

#[test]
fn update_stores_nothing_from_a_case_that_failed() {
    let scratch = square(&STILL.replace("screen }", "screen }\n  expect [frame] == 9"));
    scratch.run("test game --update").failed_with("expected [frame] == 9");
    assert!(!scratch.path("game/snapshots").exists());
}

#[test]
fn stored_snapshots_survive_git_but_not_damage() {
    let scratch = square(STILL);
    scratch.run("test game --update").succeeded();
    let text = scratch.text(TEXT);
    scratch.write(TEXT, text.replace('\n', "\r\n"));
    scratch.run("test game").succeeded();
    scratch.write(TEXT, text.replace("rasterline: 1", "rasterline: 2"));
    scratch.run("test game").failed_with("from a newer rasterline");
    scratch.write(TEXT, "");
    scratch.run("test game").failed_with("it has no header");
    scratch.write(TEXT, text);
    scratch.write(PICTURE, &scratch.read(PICTURE)[..100]);
    scratch.run("test game").failed_with("not a whole PNG file");
}

#[test]
fn cases_models_and_similar_names_have_their_own_snapshots() {
    let body = "for n in (-1, 1) { [frame] = n : for round in 0..2 { snapshot \"f\" { mem frame } } }";
    let scratch = square(&format!("machine c64 pal, ntsc\ntest \"n > 0\" {body}\ntest \"n < 0\" {body}"));
    scratch.run("test game --update").succeeded();
    assert_eq!(snapshot_files(&scratch).len(), 16);
    assert!(scratch.text("game/snapshots/square__n-0-d01f770f__f-2@ntsc,n=-1.snap").ends_with("frame  ff\n"));
}

#[test]
fn snapshots_that_no_test_takes_are_listed() {
    let scratch = square(STILL);
    scratch.run("test game --update").succeeded();
    scratch.write("game/snapshots/gone__a__b.snap", scratch.text(TEXT));
    scratch.write("game/snapshots/crate__module__insta.snap", "---\nsource: a.rs\n---\n");
    scratch.write(
        "game/square.t65",
        scratch.text("game/square.t65").replace(", screen", "") + "test \"other\" { expect true }",
    );
    let listed = format!("2 unused snapshots, which no test takes:\n  game/snapshots/gone__a__b.snap\n  {PICTURE}\n");
    assert!(scratch.run("test game").succeeded().stdout.contains(&listed));
    assert!(!scratch.run("test game/square.t65 -k other").succeeded().stdout.contains("unused"));
}

#[test]
fn names_and_source_stay_text_in_html_and_xml() {
    let scratch = square(&STILL.replace("\"still\"", "\"<script>&]]>\""));
    scratch.run("test game --update").succeeded();
    recolour(&scratch);
    scratch.write("frames.asm", scratch.text("frames.asm") + "; </pre><script>\u{1}\n");
    scratch.run("test game --html out --junit out/junit.xml").failed_with("has changed");
    let (page, xml) = (scratch.text("out/index.html"), scratch.text("out/junit.xml"));
    for text in [&page, &xml] {
        assert!(text.contains("&lt;script&gt;&amp;]]&gt;") && !text.contains("<script") && !text.contains('\u{1}'));
    }
    assert!(xml.contains(r#"tests="1""#) && xml.contains(r#"failures="1""#), "{xml}");
    for part in ["alt=\"Expected\"", "alt=\"Actual\"", "alt=\"Difference\"", "<title>irq</title>", "class=\"missed\""] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_prg_is_tested_through_its_labels_and_a_binary_at_its_address() {
    let scratch = Scratch::new()
        .with("game.prg", [0x00, 0xC0, 0xA9, 0xB8, 0x4C, 0x00, 0x19])
        .with("game.sym", "al C:c000 .main\nal C:ffffff48 .offset\n")
        .with("tail.bin", [0xAA, 0x60])
        .with("a.t65", "load \"game.prg\" labels \"game.sym\"\nload \"tail.bin\" at $1900\ntest \"a\" { call main : expect cpu.x == -offset }");
    scratch.run("test").succeeded();
    scratch.write("game.sym", "\tmain\t= $c000\n\toffset\t= $ffffff48\t; unused\n");
    scratch.run("test").succeeded();
    scratch.write("a.t65", scratch.text("a.t65").replace("-offset", "-offset, main != 0"));
    scratch.run("test").failed_with("this tests the label's address");
    scratch.write("a.t65", scratch.text("a.t65").replace(" labels \"game.sym\"", ""));
    scratch.run("test").failed_with("the program has no labels");
}

#[test]
fn a_65c02_program_needs_a_65c02_and_its_filler_opcodes_fail() {
    let scratch = Scratch::new()
        .with("a.asm", "        .cpu 65c02\nmain:   stz $10\n        rts\nodd:    .byte $03\n        rts\n");
    scratch.write("a.t65", "machine 65c02\nload \"a.asm\"\ntest \"stz\" { call main : expect [$10] == 0 }\ntest \"odd\" { call odd : expect true }");
    scratch.run("test -k stz").succeeded();
    scratch.run("test -k odd").failed_with("is no instruction on a 65C02");
    scratch.write("a.t65", scratch.text("a.t65").replace("65c02", "6502"));
    scratch.run("test").failed_with("has 65C02 instructions");
}

#[test]
fn includes_that_count_on_the_build_folder_are_found_from_anywhere() {
    let scratch = Scratch::new()
        .with("game/src/main.6502", "ORG &1900\n.main\nINCLUDE \"src/body.6502\"\n")
        .with("game/src/body.6502", "LDA #&2A : RTS\n")
        .with(
            "game/tests/a.t65",
            "machine 6502\nload \"../src/main.6502\"\ntest \"a\" { call main : expect cpu.a == 42 }",
        );
    scratch.run("test game/tests").succeeded();
}

#[test]
fn a_budget_in_setup_binds_each_test_that_runs() {
    let scratch = square(
        "setup { budget irq..irq_end within lines 251..=253 : run for 1 frame }
test \"runs\" { run for 1 frame }
test \"only calls\" { call set_border a=0 : expect cycles == 10 }
test \"silenced\" { [$d01a] = 0 : run for 1 frame }",
    );
    scratch.run("test game").failed_with("2 passed, 1 failed").failed_with("the code of this budget never ran");
}

fn game_that_includes_from_its_root() -> Scratch {
    Scratch::new()
        .with("game/src/main.a", "* = $c000\n!source \"lib/value.a\"\nget lda #VALUE\n rts")
        .with("game/lib/value.a", "VALUE = 7")
        .with("game/main.t65", "load \"src/main.a\"\ntest \"gets\" {\n call get\n expect cpu.a == 7\n}")
}

#[test]
fn a_file_that_only_a_test_finds_is_said_to_be_so() {
    let scratch = game_that_includes_from_its_root();
    scratch.run("asm game/src/main.a").failed_with("cannot find `lib/value.a`");
    let said = scratch.run("test game --deny warnings").succeeded().stderr;
    assert!(said.contains("warning: `lib/value.a` is taken from game, a folder above the source"), "{said}");
    assert!(said.contains("main.a:2:") && said.contains("`rasterline asm` would not find it"), "{said}");

    let report = rasterline::Tests::new(scratch.path("game")).run().unwrap();
    assert!(report.is_success() && report.warnings().contains("a folder above the source"));

    scratch.write("game/src/lib/value.a", "VALUE = 8");
    let said = scratch.run("test game").succeeded().stderr;
    assert!(said.contains("`rasterline asm` would take game"), "{said}");
}

#[test]
fn a_folder_above_that_every_command_searches_gets_no_warning() {
    let scratch = game_that_includes_from_its_root();
    for flags in ["-I game", "-I ./game"] {
        assert!(!scratch.run(&format!("test game {flags}")).succeeded().stderr.contains("warning"));
    }
    scratch.write("game/rasterline.toml", "version = 1\n[[program]]\nsources = ['src/main.a']");
    assert!(!scratch.run("test game").succeeded().stderr.contains("warning"));
}
