//! What a failure says and leaves, and the traces, films and charts of `test` and `run`.

use crate::support::Scratch;

/// Counts frames on line 251, and waits in between.
const COUNTER: &str = "
        .zp count
main:   sei
        lda #0
        sta count
frame:  lda #251
wait:   cmp $d012
        bne wait
        inc count
        inc $d020
-       cmp $d012
        beq -
        bne frame
";

/// A raster interrupt on line 100, through the KERNAL, that calls `work`.
const HANDLER: &str = "
main:   sei
        lda #$7f
        sta $dc0d
        bit $dc0d
        lda #<handler
        sta $0314
        lda #>handler
        sta $0315
        lda #$1b
        sta $d011
        lda #100
        sta $d012
        lda #1
        sta $d019
        sta $d01a
        cli
idle:   jmp idle
handler:
        asl $d019
        jsr work
        jmp $ea81
";

fn with_program(code: &str, tests: &str) -> Scratch {
    Scratch::new()
        .with("p.asm", format!(" .basic_start main{code}\n"))
        .with("t.t65", format!("load \"p.asm\"\n{tests}\n"))
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "wanted {phrase:?} in:\n{text}"));
}

#[test]
fn a_failure_after_a_run_tells_when_and_how() {
    let scratch = with_program(COUNTER, "test \"small\" { for n in 0..9 { run for 1 frames : expect [count] < 4 } }");
    insta::assert_snapshot!(scratch.run("test").failed_with("stands in frame 4, on raster line 0").stderr);
}

#[test]
fn a_failure_leaves_its_picture_until_it_is_mended() {
    const PICTURE: &str = "failures/t__border@pal.failed.png";
    let test = |name: &str, colour: u8| {
        format!("load \"p.asm\"\ntest \"{name}\" {{ run for 2 frames : expect pixel(5, 100) == {colour} }}")
    };
    let scratch = with_program("\nmain: lda #2\n sta $d020\n- jmp -", "").with("t.t65", test("border", 5));
    scratch.run("test --html report").failed_with("t__border@pal.failed.png");
    scratch.run("run p.asm --frames 2 --screenshot seen.png").succeeded();
    assert!(scratch.read(PICTURE) == scratch.read("seen.png"));
    assert_says(&scratch.text("report/index.html"), &["<img alt=\"The screen at the failure\""]);

    for (name, command) in [("border", "test -k border"), ("renamed", "test")] {
        scratch.write("t.t65", test("border", 5));
        scratch.run("test").failed_with("the picture is");
        scratch.write("t.t65", test(name, 2));
        scratch.run(command).succeeded();
        assert!(!scratch.path("failures").exists(), "{command}");
    }
}

#[test]
fn a_picture_that_cannot_be_written_hides_no_failure() {
    let scratch =
        with_program(COUNTER, "test \"t\" { run for 2 frames : expect [count] == 9 }").with("failures", "mine");
    let outcome = scratch.run("test").failed_with("expected [count] == 9").failed_with("the picture was not kept");
    assert_says(&outcome.stdout, &["0 passed, 1 failed"]);
    assert_eq!(scratch.text("failures"), "mine");
}

#[test]
fn a_setup_that_fails_is_explained_and_traced_too() {
    let scratch = with_program(COUNTER, "setup { run for 2 frames : expect [count] == 9 }\ntest \"t\" { expect true }");
    let outcome = scratch.run("test --trace").failed_with("stands in frame 2");
    assert_says(&outcome.stdout, &["inc count"]);
    assert!(scratch.path("failures/t__(setup)@pal.failed.png").exists());
}

#[test]
fn a_crash_names_the_store_behind_it() {
    let wait = "\n ldx #50\n- dex\n bne -\n";
    for (code, wanted) in [
        (
            format!("\nvictim: lda #1\n rts\nmain: lda #0\n sta victim{wait} jsr victim\n rts"),
            "(victim), p.asm:2: `victim: lda #1`, was overwritten with $00 by `sta victim` at $0812 (main+2), p.asm:5",
        ),
        // The new opcode runs, and it is its operand that crashes.
        (
            format!("\nvictim: lda #2\n rts\nmain: lda #$ea\n sta victim{wait} jsr victim\n rts"),
            "was overwritten with $ea by `sta victim`",
        ),
        (
            format!("\nmain: lda #0\n sta $fb\n lda #$40\n sta $fc\n jmp ($fb){wait}"),
            "the vector at $00fb was last written by `sta $fc`",
        ),
        (
            format!("\nmain: lda #$40\n sta go+2{wait}go: jmp main"),
            "operand at $0818 (go+1) was last written by `sta go+2`",
        ),
        (format!("\nmain: lda #2\n sta $c000{wait} jmp $c000"), "the byte at $c000 was written by `sta $c000`"),
        (
            format!("\nmain: lda #2\n pha{wait} rts"),
            "on top of the stack was pushed by `pha` at $080f (main+2), p.asm:3",
        ),
    ] {
        with_program(&code, "test \"t\" { call main : expect true }").run("test").failed_with(wanted);
    }
    let sound = "\nmain: lda #1\n sta value+1\nvalue: lda #0\n brk";
    let outcome = with_program(sound, "test \"t\" { call main : expect true }").run("test").failed_with("`brk`");
    assert!(!outcome.stderr.contains("written"), "{}", outcome.stderr);
}

#[test]
fn the_call_stack_names_the_handler_and_what_it_interrupted() {
    let scratch = with_program(&format!("{HANDLER}work: .byte 2"), "test \"t\" { run for 2 frames : expect true }");
    let outcome = scratch
        .run("test")
        .failed_with("in work, from handler at p.asm:21 (an interrupt, which came at $0833 (idle), p.asm:18)");
    assert_says(&outcome.stderr, &["IRQ  handler  frame 0  line 100 until now", "is set for line 100, by `sta $d012`"]);
}

#[test]
fn a_trace_reaches_the_failing_case_and_folds_the_waiting() {
    let scratch = with_program(COUNTER, "test \"t\" for n in (1, 30) { run for n frames : expect [count] < 30 }");
    let trace = scratch.run("test --trace").failed_with("n=30").stdout;
    assert_eq!(trace.matches("inc count").count(), 30);
    assert!(trace.contains("more laps of this loop") && trace.lines().count() < 1000, "{trace}");
}

#[test]
fn run_and_test_trace_the_same_frames_and_stores() {
    let scratch = with_program(COUNTER, "setup { run for 2 frames }\ntest \"t\" { run for 3 frames : expect true }")
        .with("other.t65", "test \"has no such label\" { expect true }");
    // The frame, the line, and what was stored.
    let stores = |command: &str| -> Vec<String> {
        let trace = scratch.run(command).succeeded().stdout;
        let rows = trace.lines().filter(|row| row.contains(" = $"));
        rows.map(|row| row.split_whitespace().collect::<Vec<_>>())
            .map(|cells| format!("{} {} {}", cells[0], &cells[2][..cells[2].len() - 3], cells[cells.len() - 2]))
            .collect()
    };
    for command in ["run p.asm --frames 5", "test"] {
        assert_eq!(stores(&format!("{command} --trace-writes count --trace-frames 1..3")), ["1 251 $02", "2 251 $03"]);
        assert_eq!(
            stores(&format!("{command} --trace-writes 0xd000..=0xd020,count+0 --trace-frames 4")),
            ["4 251 $05", "4 251 $f3"]
        );
        assert_says(&scratch.run(&format!("{command} --trace-writes 0xd000..0xd020")).stdout, &["the trace is empty"]);
        for wrong in ["--trace-writes cuont", "--trace-writes 5..5", "--trace-frames 3..3", "--trace-frames x"] {
            assert_eq!(scratch.run(&format!("{command} {wrong}")).status, 2, "{command} {wrong}");
        }
    }
    let trace = scratch.run("run p.asm --frames 4 --trace-frames 2..=2").succeeded().stdout;
    assert!(trace.lines().skip(1).all(|row| row.starts_with("    2 ")) && trace.lines().count() > 5000);
}

fn delays(gif: &[u8]) -> Vec<u16> {
    let mut decoder = gif::Decoder::new(gif).unwrap();
    std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.delay)).collect()
}

#[test]
fn a_test_is_filmed_as_run_films_the_program() {
    let tests = "setup { run for 1 frames }\ntest \"a\" { run for 2 frames : expect true }\n\
                 test \"b\" { run for 4 frames : expect [count] == 0 }";
    let scratch = with_program(COUNTER, tests);
    for (command, frames) in [("test --gif t.gif", 5), ("test -k a --gif t.gif", 3)] {
        scratch.run(command);
        scratch.run(&format!("run p.asm --frames {frames} --gif r.gif")).succeeded();
        assert!(scratch.read("t.gif") == scratch.read("r.gif"), "{command}");
    }
    with_program(COUNTER, "test \"t\" { expect true }").run("test --gif t.gif").failed_with("no test ran a frame");
}

#[test]
fn an_ntsc_gif_loses_one_frame_in_six() {
    let scratch = with_program(COUNTER, "");
    scratch.run("run p.asm --model ntsc --frames 18 --gif r.gif").succeeded();
    assert_eq!(delays(&scratch.read("r.gif")), [2; 15]);
}

#[test]
fn the_profile_and_the_chart_show_the_worst() {
    // The third call goes 200 times round the loop, and the others once.
    let work = "work: ldx #1\n dec left\n bne +\n ldx #200\n+ stx $d020\n- dex\n bne -\n rts\nleft: .byte 3";
    let scratch = with_program(&format!("{HANDLER}{work}"), "test \"t\" { run for 6 frames : expect true }");
    let profile = scratch.run("test --profile --html report").succeeded().stdout;
    let row = profile.lines().find(|row| row.starts_with("work")).unwrap();
    assert!(row.ends_with(" 1,021"), "{profile}");
    assert_says(
        &scratch.text("report/index.html"),
        &[
            "in frame 2, the worst of 5",
            "main (waiting)",
            "IRQ 100 handler",
            "<title>$d020 = $c8 on line 101",
            "2 VIC-II writes",
        ],
    );
}

/// On line 100 the background turns red, under a sprite and a letter, and on line 200 black again.
const SPLIT: &str = "
main:   sei
        lda #1
        sta $d015
        sta $0400 + 40 * 10 + 3
        lda #100
        sta $d000
        sta $d001
frame:  ldx #100
        lda #COLOUR
        jsr split
        ldx #200
        lda #0
        jsr split
        jmp frame
split:  cpx $d012
        bne split
        sta $d021
        sta last
        rts
last:   .byte 0, 0
";

#[test]
fn a_wrong_pixel_names_the_stores_in_force_when_the_beam_drew_it() {
    let says = |check: &str| {
        let scratch = with_program(SPLIT, &format!("test \"t\" {{ run for 3 frames : expect {check} }}"));
        let report = scratch.run("test -D COLOUR=2").failed_with("expected").stderr;
        report.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_says(
        &says("pixel(56, 115) == 9"),
        &[
            "pixel(56, 115) is on raster line 131, row 10, column 3",
            "screen $0593 = $01 main+6 p.asm:5",
            "background $d021 = $02 split+5 p.asm:18 in frame 2 on line 100",
        ],
    );
    assert_says(&says("pixel(56, 200) == 9"), &["$d021 = $00 split+5 p.asm:18 in frame 2 on line 200"]);
    assert_says(&says("pixel(108, 85) == 9"), &["sprite 0's X $d000 = $64"]);
    assert!(!says("pixel(107, 85) == 9").contains("sprite 0") && !says("pixel(108, 84) == 9").contains("sprite 0"));
    assert_says(&says("sprite[0].y == 9"), &["$d001 was last written by `sta $d001`", "p.asm:8"]);
}

#[test]
fn a_changed_snapshot_is_explained_as_things_stood_when_it_was_taken() {
    let test = "test \"t\" { run for 2 frames : run for 9000 cycles : snapshot \"s\" { mem last..last + 2 } \n\
                run for 5 frames }\ntest \"u\" { run for 2 frames : snapshot \"s\" { screen } }";
    let scratch = with_program(SPLIT, test);
    scratch.run("test -D COLOUR=2 --update").succeeded();
    assert_says(
        &scratch.run("test -D COLOUR=3").failed_with("has changed").stderr,
        &[
            "stands in frame 2, on raster line 142",
            "(last) was last written by `sta last` at $0837 (split+8), p.asm:19, in frame 2 on line 100",
            "$d021 = $03",
        ],
    );
    assert!(
        scratch.path("failures/t__t@pal.failed.png").exists() && !scratch.path("failures/t__u@pal.failed.png").exists()
    );
}

#[test]
fn the_last_interrupts_show_the_next_line_and_a_missing_acknowledgement() {
    let test = "test \"t\" { run for 2 frames : expect false }";
    let sound = with_program(&format!("{HANDLER}work: lda #50\n sta $d012\n rts"), test).run("test");
    let sound = sound.failed_with("sets $d012 to 50 at p.asm:24").stderr;
    assert!(!sound.contains("acknowledge"), "{sound}");
    let forgetful = format!("{}work: rts", HANDLER.replace("asl $d019", "nop"));
    with_program(&forgetful, test).run("test").failed_with("did not acknowledge the VIC-II");
}

const JUST_RUN: &str = "test \"t\" { run for 4 frames : expect true }";

#[test]
fn an_interrupt_that_is_never_acknowledged_is_named_with_its_source() {
    let run = |code: String| with_program(&format!("{code}work: rts"), JUST_RUN).run("test").succeeded().stderr;
    let with_timer = HANDLER.replace("lda #$7f", "lda #$81");
    for (code, chip) in [(HANDLER.replace("asl $d019", "nop"), "the VIC-II"), (with_timer.clone(), "CIA 1")] {
        let said = run(code);
        assert_says(&said, &["[stuck-interrupt]", &format!("(handler) never acknowledges the interrupt of {chip}")]);
        assert_eq!(said.matches("warning[").count(), 1, "{said}");
    }
    let serves_one = "handler:\n lda $d019\n bmi raster\n jmp $ea31\nraster:";
    assert_eq!(run(HANDLER.to_owned()) + &run(with_timer.replace("handler:", serves_one)), "");
}

#[test]
fn the_wrong_way_out_of_a_handler_is_named() {
    let direct = HANDLER.replace("$0314", "$fffe").replace("$0315", "$ffff").replace("cli", "lda #$35\n sta $01\n cli");
    for (code, exit, wanted) in [
        (HANDLER, "rti", "leave by `jmp $ea31` or `jmp $ea81`"),
        (HANDLER, "rts", "leave by `jmp $ea31` or `jmp $ea81`"),
        (&direct, "rts", "so leave by `rti`"),
        (&direct, "pha\n rti", "pushed 1 byte more than it pulled"),
    ] {
        with_program(&format!("{}work: rts", code.replace("jmp $ea81", exit)), JUST_RUN)
            .run("test")
            .failed_with(wanted);
    }
}

#[test]
fn a_raster_line_that_does_not_exist_is_pointed_out() {
    let test = "test \"t\" { run for 2 frames : expect false }";
    let run =
        |code: &str| with_program(&format!("{code}work: rts"), test).run("test").failed_with("is set for line").stderr;
    assert_says(&run(&HANDLER.replace("#$1b", "#$9b")), &["the last line is 311", "was set by `sta $d011`"]);
    assert_says(&run(&HANDLER.replace("sta $d011", "nop")), &["line 356", "has not written that register"]);
    assert!(!run(HANDLER).contains("never comes"));
}

#[test]
fn a_register_is_not_named_after_the_data_under_it() {
    let code = format!("{HANDLER}work: rts\n * = $d000\nfont: .byte {}0", "1, ".repeat(40));
    let scratch = with_program(&code, "test \"t\" { run for 2 frames : expect [$d012] == 99 }");
    let outcome = scratch.run("test --trace-writes $d012").failed_with("by `sta $d012`");
    let said = outcome.stdout + &outcome.stderr;
    assert!(said.contains("$d012 = $64") && !said.contains("font"), "{said}");
}

/// The rows of the note on a value's origin, each with single spaces.
fn origin_rows(code: &str, test: &str) -> Vec<String> {
    let report = with_program(code, &format!("test \"t\" {{ {test} }}")).run("test").failed_with("expected").stderr;
    let rows = report.lines().skip_while(|line| !line.contains("came from")).skip(1);
    rows.take_while(|row| !row.contains("= note"))
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn a_wrong_value_is_followed_back_through_copies_to_its_index() {
    let code = "
main:   sei
        ldy slot
        ldx ring,y
        lda bits,x
        pha
        lda #9
        sta other
        pla
        sta patch + 1
patch:  ldy #0
        sty shown
        ldx #40
-       dex
        bne -
        lda shown
        sta $d015
-       jmp -
slot:   .byte 0
ring:   .byte 1, 2
bits:   .byte 1, 2, 4
shown:  .byte 0
other:  .byte 0";
    assert_eq!(
        origin_rows(code, "[slot] = 1 : run for 2 frames : expect [$d015] == 2"),
        [
            "frame 0 p.asm:3 ldy slot y=$01 for an address; read $01 from $0834, set by the test",
            "frame 0 p.asm:4 ldx ring,y x=$02 for an address; read $02 from $0836, as loaded",
            "frame 0 p.asm:5 lda bits,x a=$04 read $04 from $0839, as loaded",
            "frame 0 p.asm:9 pla a=$04 read $04 from $01f6, stored at p.asm:6",
            "frame 0 p.asm:11 ldy #$04 y=$04 its operand was stored at p.asm:10",
            "frame 0 p.asm:16 lda shown a=$04 read $04 from $083a, stored at p.asm:12",
        ]
    );
    assert_eq!(origin_rows(code, "run for 2 frames : [$d015] = 1 : expect [$d015] == 3"), [""; 0]);
}

#[test]
fn an_origin_outlasts_a_long_run_and_leaves_out_the_interrupts() {
    // More instructions make a value than are ever kept, and the KERNAL saves and restores Y all the while.
    let code = "
main:   ldy #7
        ldx #0
        stx $fb
        stx $fc
-       inx
        txa
        tax
        txa
        tax
        bne -
        inc $fb
        bne -
        iny
        sty $fc
-       jmp -";
    let rows = origin_rows(code, "run for 52 frames : expect [$fc] == 7");
    assert!(
        rows.len() == 2 && rows[0] == "frame 0 p.asm:2 ldy #$07 y=$07" && rows[1].ends_with("iny y=$08"),
        "{rows:?}"
    );
    let rows = origin_rows(code, "run for 2 frames : expect [$fb] == 0");
    assert!(rows[0].contains("ldx #$00") && rows[1].contains("times; from what was stored at p.asm:4"), "{rows:?}");
}

#[test]
fn a_line_that_had_passed_is_said_to_have() {
    let report = |line: u8| {
        let work = format!("work: lda #110\n- cmp $d012\n bne -\n lda #{line}\n sta $d012\n rts");
        let scratch = with_program(&format!("{HANDLER}{work}"), "test \"t\" { run for 1 frames : expect false }");
        scratch.run("test").failed_with("the last interrupts").stderr
    };
    assert_says(&report(105), &["had already passed the start of line 105 when handler asked for it"]);
    for line in [50, 100] {
        assert!(!report(line).contains("already passed"), "{line}");
    }
}
