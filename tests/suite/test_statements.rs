//! The test language's newer words: following a run, `include` and `print`, and that none of them is reserved.

use crate::support::Scratch;
use crate::test_language::check_verdicts;

#[test]
fn runs_can_be_followed_on_both_models() {
    check_verdicts("watching.t65");
}

#[test]
fn a_chip_is_told_from_the_ram_under_it() {
    check_verdicts("under-io.t65");
}

#[test]
fn checks_that_cannot_fail_or_never_run_are_pointed_out() {
    check_verdicts("doubts.t65");
}

#[test]
fn a_stub_of_the_whole_file_is_doubted_only_if_no_test_reaches_it() {
    let text = "load \"doubts.asm\"\nstub $ffd2 { expect cpu.a == 'A' }\ntest \"quiet\" { call reset : expect true }\n";
    let scratch = Scratch::copy_of("tests/data/t65").with("a.t65", text);
    scratch.run("test a.t65 --deny never-runs").failed_with("nothing reached this stub");
    scratch.write("a.t65", format!("{text}test \"loud\" {{ call prints }}"));
    scratch.run("test a.t65 --deny warnings").succeeded();
    scratch.run("test a.t65 --deny warnings -k quiet").succeeded();
}

#[test]
fn a_semicolon_that_swallows_a_brace_is_named() {
    let scratch = Scratch::new().with("a.t65", "test \"a\" { [2] = 1; expect [2] == 1 }");
    scratch.run("test").failed_with("`:` separates statements");
}

#[test]
fn the_newer_words_are_still_free_as_names() {
    let words = ["include", "while", "print", "line", "watch", "ram", "stores", "drawn", "sid", "pointer", "number"];
    let mut scratch = Scratch::new();
    for word in words {
        let source = format!("* = $1000\n.proc outer\n nop\n{word}: rts\n.endproc\n");
        let files = [
            "load \"@.asm\"\ntest \"label\" { run from outer until @ : expect cpu.pc == @, [@] == $60 : call @
             run from outer until @ - 0 : let outer = 1 : expect outer.@ == $1001 }",
            "load \"@.asm\"\nlet @ = ($1001, 2)\ntest \"list\" { @[1] = 3 : @ = @ + (4,) : expect @[1] == 3, len(@) == 3
             run from outer until @[0] : for n in @ { expect n > 2 } }",
            "load \"@.asm\"\nfn @(n) = n + 1\ntest \"fn\" { run from outer until @($1000) : expect @ (1) == 2 }",
            "let sum = 0\nproc @(n) { sum = sum + n }\ntest \"proc\" { @(1) : @ (2)\n expect sum == 3 }",
        ];
        for (index, text) in files.iter().enumerate() {
            scratch.write(&format!("{word}{index}.t65"), text.replace('@', word));
        }
        scratch = scratch.with(&format!("{word}.asm"), source);
    }
    let outcome = scratch.run("test").succeeded();
    assert!(outcome.stdout.contains("44 passed") && outcome.stderr.is_empty(), "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn a_label_named_drawn_hides_the_sprites_only_where_it_could_be_meant() {
    let text =
        "load \"p.asm\"\ntest \"a\" { [$d015] = 1 : expect [drawn] == 7, len(drawn) == 1, drawn[0].number == 0 }";
    Scratch::new().with("p.asm", "* = $1000\ndrawn: .byte 7\n").with("a.t65", text).run("test").succeeded();
}

#[test]
fn print_shows_text_and_values_under_the_test() {
    let text = r#"machine 6502
        setup { print "ready" }
        test "one" { [2] = 200 : print "byte", [2], (1, 2), [3], "a\tb" : print(1 + 1) : expect true }
        test "sweep" for n in 0..2 { print n * 2 : expect n == 0 }
        test "many" { for n in 0..1005 { print n } : expect true }"#;
    let scratch = Scratch::new().with("a.t65", text);
    let output = scratch.run("test --junit out.xml").failed_with("2 passed, 1 failed").stdout;
    for lines in [
        "one\n        setup: ready\n        byte 200 ($c8) (1, 2) unset a\\tb\n        2\n",
        "        n=0: 0\n        n=1: 2\n",
        "        998 ($03e6)\n        … and 6 more lines\n",
    ] {
        assert!(output.contains(lines), "{lines}\n{output}");
    }
    assert!(scratch.text("out.xml").contains("byte 200"));
}

#[test]
fn snapshots_list_the_sprites_and_the_writes_to_the_sid() {
    let text = "load \"watching.asm\"\ntest \"a\" {
        run from plays for 2 frames : call beep : call under_io : snapshot \"sound\" { sid }
        run from multiplexes for 3 frames : snapshot \"sprites\" { drawn, sid } }";
    let scratch = Scratch::copy_of("tests/data/t65").with("a.t65", text);
    scratch.run("test a.t65 --update").succeeded();
    let sound = "sid\n  frame 0  d418=01\n  frame 1  d418=02\n  call 1   d404=11 d404=10 d40b=10\n";
    let sprites = "  5  x 80, y 80, colour 6 blue, pointer $14, visible width 48, wide
  0  x 110, y 110, colour 1 white, pointer $0e, visible width 24
  0  x 160, y 160, colour 2 red, pointer $0f, visible width 24\n\nsid\n  no writes\n";
    for (name, end) in [("sound", sound), ("sprites", sprites)] {
        let stored = scratch.text(&format!("snapshots/a__a__{name}@pal.snap"));
        assert!(stored.ends_with(end), "{stored}");
    }
    scratch.write("watching.asm", scratch.text("watching.asm").replace("#$11", "#$21"));
    scratch.run("test a.t65").failed_with("the first write that differs, d404=21, was by `sta $d404`");
    scratch
        .write("watching.asm", scratch.text("watching.asm").replace("#$21", "#$11").replace("stx $d027", "sta $d027"));
    scratch.run("test a.t65").failed_with("$d027 was $3c on line 61, from `sta $d027`");
}

#[test]
fn an_included_file_is_read_once_and_its_paths_are_its_own() {
    let scratch = Scratch::new()
        .with("lib/p.asm", "* = $1000\nsix: lda #6\nrts\n")
        .with("lib/base.t65i", "machine 6502\nload \"p.asm\"\nfn twice(n) = 2 * n\n")
        .with("lib/more.t65i", "include \"base.t65i\"\nlet three = 3\ntest \"shared\" { expect twice(three) == 6 }")
        .with(
            "tests/a.t65",
            "include \"..\\lib\\More.t65i\" : include \"../lib/base.t65i\"
              test \"own\" { call six : expect cpu.a == twice(three) }",
        );
    assert!(scratch.run("test").succeeded().stdout.contains("2 passed"));
}

#[test]
fn errors_in_included_files_have_their_place() {
    let scratch = Scratch::new().with("a.t65", "include \"b.t65i\"\ntest \"a\" { check() }");
    for (included, words) in [
        ("\nproc check() { expect 1 + }", "b.t65i:2:27"),
        ("\nproc check() { expect lifes == 1 }", "b.t65i:2:23"),
        ("\nproc check() { expect 1 == 2 }", "b.t65i:2:23"),
        ("include \"c.t65i\"", "cannot read c.t65i: there is no such file"),
        ("include \"./b.t65i\"", "b.t65i includes itself"),
        ("include \"a.t65\"", "a.t65 → b.t65i → a.t65"),
        ("proc check() { include \"c.t65i\" }", "`include` belongs outside any block"),
        ("\0\u{1}\u{2}", "binary file"),
    ] {
        scratch.write("b.t65i", included);
        scratch.run("test").failed_with(words);
    }
}

#[test]
fn only_the_first_unknown_names_get_suggestions() {
    let tests: String = (0..50).map(|n| format!("test \"{n}\" {{ call strat : expect true }}\n")).collect();
    let scratch =
        Scratch::new().with("p.asm", "* = $1000\nstart: rts").with("a.t65", format!("load \"p.asm\"\n{tests}"));
    let errors = scratch.run("test").failed_with("1 file with errors").stderr;
    assert_eq!(errors.matches("did you mean `start`").count(), 10, "{errors}");
}
