//! Where errors are shown, and which are shown after text has been lost, in every dialect.

use crate::support::Scratch;

/// The place of each error in `game.asm`, which may include `part.inc`.
fn error_places(dialect: &str, main: &str, part: &str) -> Vec<String> {
    let scratch = Scratch::new().with("game.asm", main).with("part.inc", part);
    let outcome = scratch.run(&format!("asm game.asm --dialect {dialect} --message-format short")).failed_with("error");
    outcome.stderr.lines().filter_map(|line| Some(line.split_once(": error")?.0.to_owned())).collect()
}

fn error_lines(dialect: &str, main: &str, part: &str) -> Vec<String> {
    error_places(dialect, main, part).iter().map(|place| place.rsplit_once(':').unwrap().0.to_owned()).collect()
}

/// Each dialect, its word for an include, statements that use what an include might define, and openers of blocks.
const DIALECTS: [(&str, &str, &str, &[&str]); 5] = [
    (
        "classic",
        ".include",
        " setup 1\n .fill size\n lda part.name\n",
        &[" .if 0", ".macro setup", ".proc part", " .for i, 1, 0"],
    ),
    ("acme", "!source", " +setup 1\n !fill size\n", &["!if 0 {", "!macro setup .a {"]),
    ("beebasm", "INCLUDE", " setup 1\n SKIP size\n", &["IF 0", "MACRO setup a", "{"]),
    ("cbmprg", "incasm", " setup 1\n bytes size\n", &["defm setup", "ifdef nothing"]),
    (
        "ca65",
        ".include",
        " setup 1\n .res size\n lda part::name\n .byte .sizeof(part)\n",
        &[".if 0", ".macro setup", ".repeat 0"],
    ),
];

#[test]
fn a_missing_include_hides_only_the_errors_that_may_stem_from_it() {
    for (dialect, include, uses, _) in DIALECTS {
        let origin = if dialect == "beebasm" {
            "ORG &1000"
        } else if dialect == "ca65" {
            ".org $1000"
        } else {
            "* = $1000"
        };
        let main = format!("{origin}\n jsr above\n {include} \"gone.inc\"\n lda #(((\n lda #300\n jsr below\n{uses}");
        assert_eq!(error_lines(dialect, &main, ""), ["game.asm:3", "game.asm:4", "game.asm:5"], "{dialect}");
    }
}

#[test]
fn a_block_without_an_end_takes_only_the_rest_of_its_own_file() {
    for (dialect, include, uses, openers) in DIALECTS {
        for opener in openers {
            let main = format!(" {include} \"part.inc\"\n lda #(((\n jsr below\n{uses}");
            let part = format!("{opener}\nsize = 1\n");
            let mut lines = error_lines(dialect, &main, &part);
            lines.sort();
            assert_eq!(lines, ["game.asm:2", "part.inc:1"], "{dialect}: {opener}");
        }
    }
}

#[test]
fn an_error_in_generated_text_is_shown_where_the_user_wrote_it() {
    for (dialect, main, place) in [
        ("ca65", ".macro m arg\n        lda     arg+missing\n.endmacro\n m 1\n", "2:21"),
        ("ca65", ".macro m arg\n\tlda   1 +   arg\n.endmacro\n m missing\n", "2:14"),
        ("ca65", ".define WIDE 1+2+3+4\n   .byte   WIDE,   missing\n", "2:20"),
        ("ca65", ".define WIDE 1+missing\n   .byte   0,   WIDE\n", "2:17"),
        ("ca65", "   .word   .ident(\"missing\")\n", "1:12"),
        ("ca65", ".macro m arg\n   .byte   .strlen(.string(arg)),   missing\n.endmacro\n m long_name\n", "2:37"),
        ("cbmprg", "* = $1000\ndefm m\n lda /1+missing\n endm\n m $12345678-$12345677\n", "3:9"),
        ("beebasm", "ORG &1000\n   EQUB EVAL(\"1 + 2 + 3 + 4 + 5 + missing\")\n", "2:4"),
    ] {
        assert_eq!(error_places(dialect, main, ""), [format!("game.asm:{place}")], "{main}");
    }
}

#[test]
fn the_line_that_is_shown_is_the_macros_own() {
    let scratch = Scratch::new().with("game.s", ".macro m arg\n        lda     arg+missing\n.endmacro\n m 1\n");
    scratch
        .run("asm game.s --dialect ca65")
        .failed_with("2 │         lda     arg+missing\n  │                     ^^^^^^^\n");
}
