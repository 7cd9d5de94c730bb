//! A test works out what a table should hold, so the classic dialect and the test language must agree on arithmetic.

use crate::support::Scratch;

/// Every operator and function that both have, on integers and on reals, with the value times 1000 and rounded.
const VALUES: &[(&str, i64)] = &[
    ("7 + 2 * 3 - 1", 12_000),
    ("0.5 + 2 * 1.25 - 1", 2000),
    ("-7 / 2", -3000),
    ("-7 / 2.0", -3500),
    ("-7 % 2", -1000),
    ("7 % -2", 1000),
    ("5.5 % 2", 1500),
    ("-5.5 % 2", -1500),
    ("5 % 1.5", 500),
    ("1 << 4 >> 2", 4000),
    ("-8 >> 70", -1000),
    ("12 & 10 | 1 ^ 3", 10_000),
    ("~5", -6000),
    ("!5 + !0", 1000),
    ("<$1234 + 1", 0x35 * 1000),
    (">$1234 + 256", 0x13 * 1000),
    ("(1 == 1.0) + (1 != 1.5) + (1 < 1.5) + (2 <= 2.0) + (1 > 1.5) + (2 >= 2)", 5000),
    ("(2 && 3) + (0 || 4) + (0 && 1 / 0)", 2000),
    ("abs(-3) + abs(-0.25) + sign(-2.5) + sign(0)", 2250),
    ("round(2.5) * 100 + round(-2.5)", 297_000),
    ("floor(-1.5) * 100 + ceil(1.25) * 10 + trunc(-1.75)", -181_000),
    ("min(3, 1.5, 2) + max(1, 2)", 3500),
    ("max(1, 3) / 2 + float(3) / 2", 2500),
    ("pow(2, 10) / 3", 341_000),
    ("pow(2, -2) + pow(4, 0.5)", 2250),
    ("pow(2, 64) / pow(2, 62)", 4000),
    ("sqrt(2)", 1414),
    ("exp(1) + ln(10)", 5021),
    ("log2(8) + log10(100)", 5000),
    ("sin(pi / 6) + cos(pi / 3) + tan(pi / 4)", 2000),
    ("asin(1) + acos(0.5) + atan(1)", 3403),
    ("atan2(1, -1)", 2356),
    ("len(\"abc\") + 'A'", 68_000),
];

const REFUSED: [&str; 10] =
    ["1 / 0", "1 % 0", "1.5 % 0", "1 << 64", "1 << -1", "1.5 & 1", "1.5 << 1", "!1.5", "sqrt(-1)", "round(pow(2, 64))"];

fn test_file(lines: &str) -> String {
    format!("machine 6502\ntest \"arithmetic\" {{\n{lines}}}\n")
}

#[test]
fn both_give_the_same_values() {
    let conditions = VALUES.iter().map(|(text, value)| format!("round(({text}) * 1000) == {value}"));
    let source: String = conditions.clone().map(|condition| format!(" .assert {condition}\n")).collect();
    let expectations: String = conditions.map(|condition| format!("expect {condition}\n")).collect();
    let scratch = Scratch::new().with("game.asm", source + " rts\n").with("game.t65", test_file(&expectations));
    scratch.run("asm game.asm --dialect classic").succeeded();
    scratch.run("test game.t65").succeeded();
}

#[test]
fn both_refuse_the_same() {
    for text in REFUSED {
        let scratch = Scratch::new()
            .with("game.asm", format!("value = {text}\n rts\n"))
            .with("game.t65", test_file(&format!("let value = {text}\n")));
        scratch.run("asm game.asm --dialect classic").failed_with("game.asm:1:");
        scratch.run("test game.t65").failed_with("game.t65:3:");
    }
}
