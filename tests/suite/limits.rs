//! Sources that would run or grow for ever end in an error that names the limit.

use crate::support::Scratch;

fn stops(source: &str, words: &str) {
    Scratch::new().with("game.asm", source).run("asm game.asm --dialect classic").failed_with(words);
}

#[test]
fn recursion() {
    stops(" .include \"game.asm\"\n", "includes are nested more than 1000 deep");
    stops(".macro again\n again\n.endmacro\n again\n", "macro calls are nested more than 1000 deep");
    stops(&" .if 1\n".repeat(10_001), "blocks are nested more than 10000 deep");
}

#[test]
fn expressions() {
    for expression in ["(".repeat(100_000), "-".repeat(100_000) + "1", "1+(".repeat(100_000) + "1"] {
        stops(&format!(" .byte {expression}\n"), "nested more than 256 deep");
    }
    stops(" .byte 99999999999999999999\n", "does not fit in 64 bits");
    stops(" .byte 1 << 64\n", "does not fit in 64 bits");
}

#[test]
fn growth() {
    stops(" .set s = \"x\"\n .for i, 1, 99\n .set s = s + s\n .endfor\n", "longer than the limit");
    stops("here\n .set v = here\n .for i, 1, 99\n .set v = v ^ v\n .endfor\n", "operations to the linker");
    stops("here\n .set v = here\n .for i, 1, 999\n .set v = here ^ v\n .endfor\n", "512 operations inside one another");
    stops(&format!("here\nv = {}here\n .fill 60000, <v\n", "here ^ ".repeat(9999)), "40000000 steps");
    stops(" .for i, 1, 9999\n * = 0\n .fill 65536\n .endfor\n", "larger than the limit of 4 MB");
    stops(" .fill 40000\n .fill 40000\n", "larger than 64 KB");
}

#[test]
fn endless_loop() {
    stops(" .for i, 1, 1 << 60\n .endfor\n", "more than the limit of 4000000 times");
}

#[test]
fn a_value_that_creeps() {
    stops("* = 0\nsize = size + 1\n .byte size\n", "defined in terms of itself");
    stops("* = 0\n .fill end + 1\nend\n", "never settles");
}

#[test]
fn a_long_chain_of_forward_definitions_is_no_recursion() {
    let chain: String = (0..20_000).map(|link| format!("v{link} = v{} + 1\n", link + 1)).collect();
    let scratch = Scratch::new().with("game.asm", format!("* = 0\n .word v0\n{chain}v20000 = 0\n"));
    scratch.run("asm game.asm -o out.bin").succeeded();
    assert_eq!(scratch.read("out.bin"), 20_000u16.to_le_bytes());
}
