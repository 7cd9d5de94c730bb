//! Each limit of the test language, at its bound and one past it.

use crate::support::Scratch;

/// `file` makes a test file that goes as far as its argument.
#[track_caller]
fn check_bound(bound: usize, words: &str, file: impl Fn(usize) -> String) {
    let scratch = Scratch::new().with("a.t65", file(bound));
    scratch.run("test").succeeded();
    scratch.with("a.t65", file(bound + 1)).run("test").failed_with(words);
}

fn test(statements: String) -> String {
    format!("machine 6502\ntest \"a\" {{ {statements} }}")
}

#[test]
fn recursion() {
    let function = "fn down(n) = if n == 1 { 1 } else { 1 + down(n - 1) }\n";
    check_bound(2000, "2,000 levels", |n| function.to_owned() + &test(format!("expect down({n}) == {n}")));
    let procedure = "proc down(n) { for i in 0..1 { if n > 1 { down(n - 1) } } }\n";
    check_bound(2000, "2,000 levels", |n| procedure.to_owned() + &test(format!("down({n}) : expect true")));
}

#[test]
fn open_blocks_and_operators() {
    // The test's block, 999 uses with 20 blocks each, and the rest in a last use.
    let nest =
        |depth: usize, inside: &str| format!("{}{inside}{}", "for i in 0..1 { ".repeat(depth), " }".repeat(depth));
    let procedure = format!("proc down(n) {{ {} }}\n", nest(18, "if n > 1 { down(n - 1) } else { last() }"));
    check_bound(20_000, "20,000 blocks", |n| {
        format!("{procedure}proc last() {{ {} }}\n{}", nest(n - 19_982, "expect true"), test("down(999)".to_owned()))
    });
    // The costliest operators and blocks must find room on the stack too.
    let function = format!("fn down(n) = {}down(n){}\n", "len((".repeat(30), ",))".repeat(30));
    Scratch::new().with("a.t65", function + &test("expect down(1) == 1".to_owned())).run("test").failed_with("20,000");
}

#[test]
fn nesting() {
    // The test's own braces are one level.
    check_bound(63, "more than 64 deep", |n| test(format!("expect {}true{}", "(".repeat(n), ")".repeat(n))));
    check_bound(63, "more than 64 deep", |n| test(format!("{}expect true{}", "if 1 { ".repeat(n), " }".repeat(n))));
    check_bound(256, "256 operations", |n| test(format!("let sum = 1{} : expect true", " + 1".repeat(n))));
    check_bound(16, "more than 16 deep", |n| {
        test(format!("let all = 1 : for n in 0..{n} {{ all = (all,) }} : expect true"))
    });
}

#[test]
fn steps() {
    check_bound(20_000_000, "20,000,000 steps", |n| test(format!("for n in 0..{} {{ }} : expect true", n - 2)));
    Scratch::new().with("a.t65", test("while true { }".to_owned())).run("test").failed_with("20,000,000 steps");
}

#[test]
fn cycles() {
    check_bound(1 << 32, "a count of cycles", |n| test(format!("limit {n} cycles : expect true")));
    // Two cycles for each `nop`, and the `rts` must begin within the limit.
    check_bound(49, "within 100 cycles", |n| {
        test(format!("limit 100 cycles : bytes[$1000, {n}] = $ea : [$1000 + {n}] = $60 : call $1000 : expect true"))
    });
}

#[test]
fn lists_and_stubs() {
    let doubled = "let all = (1,) : for n in 0..20 { all = all + all }";
    check_bound(0, "1048576 values", |n| test(format!("{doubled} : if {n} {{ all = all + (1,) }} : expect true")));
    check_bound(10_000, "at most 10000", |n| test(format!("watch 2 : for n in 1..{n} {{ stub n }} : expect true")));
}

#[test]
fn sweeps() {
    let file = |cases: u64| format!("machine 6502\nproc on() {{ on() }}\ntest \"a\" for n in 0..{cases} {{ on() }}");
    Scratch::new().with("a.t65", file(1 << 28)).run("test").failed_with("with 268,435,455 cases left");
    Scratch::new().with("a.t65", file((1 << 28) + 1)).run("test").failed_with("limit of 268,435,456 cases");
    let file = |firsts: u64| {
        format!("machine 6502\nproc on() {{ on() }}\ntest \"a\" for m in 0..{firsts}, n in m..=m {{ on() }}")
    };
    Scratch::new().with("a.t65", file(1 << 20)).run("test").failed_with("with 1,048,575 cases left");
    Scratch::new().with("a.t65", file((1 << 20) + 1)).run("test").failed_with("1,048,576 combinations");
}

#[test]
fn snapshots() {
    // A case that fails stores nothing, which keeps this quick.
    let file = |n: usize| {
        format!("test \"a\" {{ for n in 0..{n} {{ snapshot \"s\" {{ registers, screen }} }} : expect false }}")
    };
    Scratch::new().with("a.t65", file(1000)).run("test").failed_with("expected false");
    Scratch::new().with("a.t65", file(1001)).run("test").failed_with("at most 1000 snapshots");
    let file = |n: usize| {
        format!("machine 6502\ntest \"a\" for n in 0..{n} {{ if n == 0 {{ snapshot \"s\" {{ registers }} }} }}")
    };
    Scratch::new().with("a.t65", file(1024)).run("test --update").succeeded();
    Scratch::new().with("a.t65", file(1025)).run("test --update").failed_with("more than 1,024 cases");
}

#[test]
fn recorded_calls_and_stores() {
    // `sta $02` and a jump back take six cycles.
    let run =
        |n: usize| format!("bytes[$1000, 5] = ($85, 2, $4c, 0, $10) : cpu.a = 1 : run from $1000 for 6 * {n} cycles");
    check_bound(1 << 20, "1,048,576 calls", |n| test(format!("{} : expect len(calls($1002)) == {n}", run(n))));
    check_bound(1 << 20, "1,048,576 stores", |n| test(format!("{} : expect len(stores(2)) == {n}", run(n))));
}

#[test]
fn stores_that_are_all_recorded() {
    // 1,024 stores and a jump back take 3,075 cycles.
    let code = "bytes[$1000, 2048] = $85 : bytes[$1800, 3] = ($4c, 0, $10) : cpu.a = 1 : let place = 2";
    check_bound(1 << 22, "4,194,304 stores", |n| {
        let cycles = n / 1024 * 3075 + n % 1024 * 3;
        test(format!("{code} : run from $1000 for {cycles} cycles : expect stores(place) == ()"))
    });
}

#[test]
fn includes() {
    let scratch = Scratch::new();
    (1..33).for_each(|n| scratch.write(&format!("deep{n}.t65i"), format!("include \"deep{}.t65i\"", n + 1)));
    (0..1001).for_each(|n| scratch.write(&format!("wide{n}.t65i"), ""));
    scratch.write("deep33.t65i", "");
    let run = |includes: String| {
        scratch.write("a.t65", includes + &test("expect true".to_owned()));
        scratch.run("test")
    };
    run("include \"deep2.t65i\"\n".to_owned()).succeeded();
    run("include \"deep1.t65i\"\n".to_owned()).failed_with("more than 32 deep");
    let wide = |count: usize| (0..count).map(|n| format!("include \"wide{n}.t65i\"\n")).collect();
    run(wide(1000)).succeeded();
    run(wide(1001)).failed_with("at most 1,000 files");
}
