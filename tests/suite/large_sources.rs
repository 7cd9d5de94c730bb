//! Sources that are large in one way, as generated ones are, and that stay within the limits.

use crate::support::Scratch;

/// Each dialect's name, with its words for an origin and for a 16-bit number.
const DIALECTS: [(&str, &str, &str); 5] = [
    ("classic", "* = $1000", ".word"),
    ("acme", "* = $1000", "!word"),
    ("beebasm", "ORG &1000", "EQUW"),
    ("cbmprg", "* = $1000", "word"),
    ("ca65", ".org $1000", ".word"),
];

fn assembled(dialect: &str, source: &str) -> Vec<u8> {
    let scratch = Scratch::new().with("game.asm", source);
    scratch.run(&format!("asm game.asm --dialect {dialect} -o out.bin")).succeeded();
    scratch.read("out.bin")
}

#[test]
fn a_long_row_of_operators_is_not_nested() {
    for (dialect, origin, word) in DIALECTS {
        let rows = [
            (format!("0{}", "+3-1".repeat(10_000)), 20_000u16),
            (format!("7{}", "*2/2".repeat(1000)), 7),
            (format!("5{}", " << 2 >> 2".repeat(1000)), 5),
            (format!("1{}", "+later-later+1".repeat(1000)), 1001),
        ];
        let lines: String = rows.iter().map(|(row, _)| format!(" {word} {row}\n")).collect();
        let wanted: Vec<u8> = rows.iter().flat_map(|(_, value)| value.to_le_bytes()).collect();
        assert_eq!(assembled(dialect, &format!("{origin}\n{lines}later = 300\n")), wanted, "{dialect}");
    }
}

#[test]
fn a_long_row_keeps_its_grouping_and_its_short_cuts() {
    assert_eq!(assembled("acme", &format!("* = 0\n!word 2^3^2{}\n", "^1".repeat(1000))), 512u16.to_le_bytes());
    assert_eq!(assembled("classic", &format!(" .byte {}1 || 1/0\n", "0 || ".repeat(1000))), [1]);
}

#[test]
fn a_long_row_may_wait_for_the_linker() {
    // Dividing as it goes makes the order of the operators matter.
    let row = format!("first{}", "*second/third".repeat(1500));
    let sum = format!("0{}", "+second-first".repeat(1500));
    let product = (0..1500).fold(1000u64, |value, _| value * 1003 / 1001) as u16;
    for dialect in ["classic", "ca65"] {
        let scratch = Scratch::new()
            .with("user.asm", format!(" .import first, second, third\n .word {row}, {sum}\n"))
            .with("owner.asm", " .export first, second, third\nfirst = 1000\nsecond = 1003\nthird = 1001\n");
        scratch.run(&format!("asm user.asm --dialect {dialect} -o user.o")).succeeded();
        scratch.run(&format!("asm owner.asm --dialect {dialect} -o owner.o")).succeeded();
        scratch.run("link user.o owner.o -o out.bin").succeeded();
        assert_eq!(scratch.read("out.bin"), [product.to_le_bytes(), 4500u16.to_le_bytes()].concat(), "{dialect}");
    }
}

#[test]
fn a_long_row_may_be_of_later_labels_that_the_linker_places() {
    let sum: String = (0..400).map(|index| format!("+l{index}")).collect();
    let labels: String = (0..400).map(|index| format!("l{index}: nop\n")).collect();
    for dialect in ["classic", "ca65"] {
        let bytes = assembled(dialect, &format!("start: .dword 0{sum}-400*start\n{labels}"));
        assert_eq!(bytes[..4], (4..404).sum::<u32>().to_le_bytes(), "{dialect}");
    }
}

#[test]
fn lists_and_strings_grow_an_item_at_a_time() {
    let source = "* = $1000
        !set after = [] : !set before = [] : !set text = \"\"
        !for i, 1, 20000 { !set after = after + [i] + [0] : !set before = [i] + before : !set text = text + \"ab\" }
        !word len(after), after[39998], len(before), before[0], before[-1], len(text)\n";
    assert_eq!(
        assembled("acme", source),
        [40_000u16, 20_000, 20_000, 20_000, 1, 40_000].map(u16::to_le_bytes).concat()
    );
}

#[test]
fn a_list_that_grows_leaves_its_copies_alone() {
    let source = "* = $1000\n!set a = [1] + [2]\n!set b = a\n!set a = a + [len(a)] + a\n!byte a, 0, b\n";
    assert_eq!(assembled("acme", source), [1, 2, 2, 1, 2, 0, 1, 2]);
}

#[test]
fn a_loop_runs_over_every_pixel_and_colour() {
    let source = " .set n = 0\n .for y, 0, 199\n .for x, 0, 319\n .for c, 0, 15\n .set n = n + 1\n .endfor\n .endfor\n .endfor\n .dword n\n";
    assert_eq!(assembled("classic", source), 1_024_000u32.to_le_bytes());
}

/// Statements that are parsed each time would pass the limit on operands, were they not freed after each round.
#[test]
fn a_loop_frees_what_it_has_parsed() {
    let source = format!("n .set 0\n.repeat 2600\nn .set n{}\n.endrepeat\n.dword n\n", "+1".repeat(2000));
    assert_eq!(assembled("ca65", &source), 5_200_000u32.to_le_bytes());
}

/// Most of these rounds leave no scope behind. The others must find their own labels again in the second pass.
#[test]
fn rounds_keep_their_labels_among_rounds_that_have_none() {
    let source = "* = $1000
        .for i, 1, 100000
        .if i % 20000 == 0
        .word own
        lda later
own
        .endif
        .endfor
later = $80\n";
    let wanted: Vec<u8> = (1..=5).flat_map(|round| [4 * round, 0x10, 0xa5, 0x80]).collect();
    assert_eq!(assembled("classic", source), wanted);
}

/// A scope keeps its symbols in one way while they are few, and in another when they are more. Each must be found on
/// either side of the change, and must not outlive a call whose scope is dropped.
#[test]
fn a_call_finds_its_own_parameters_however_many_they_are() {
    let source = "* = $1000
e = 1000
        .set total = 0
        .macro four a1, b, c, d
        .set total = total + a1 + b + c + d + e
        .endmacro
        .macro five a1, b, c, d, e
        .set total = total + a1 + b + c + d + e
        .endmacro
        .for i, 1, 12000
        five i, 2, 3, 4, 5
        four i, 2, 3, 4
        .endfor
        .dword total\n";
    let wanted: u32 = (1..=12000).map(|i| (i + 14) + (i + 1009)).sum();
    assert_eq!(assembled("classic", source), wanted.to_le_bytes());
}
