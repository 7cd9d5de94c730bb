//! Disks, cartridges, and disassembly that assembles back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Scratch;

const REPORT: &str = " .var copy\nstart: lda value\n sta copy\n lda copy\n sta $d7ff\n";
const VALUE: &str = " .segment \"data\"\n .fill PADDING\nvalue: .byte 42\n";

#[test]
fn every_kind_of_cartridge_boots() {
    let header = " * = $8000\n .word start, start\n .byte $c3, $c2, $cd, $38, $30\n";
    for (source, padding, lines) in [
        ([header, REPORT, VALUE].concat(), 1, [0, 1]),
        ([header, REPORT, VALUE].concat(), 9000, [0, 0]),
        ([REPORT, VALUE, " .segment \"vectors\"\n * = $fffc\n .word start\n"].concat(), 1, [1, 0]),
        ([" .basic_start start\n", REPORT, VALUE].concat(), 9000, [0, 0]),
    ] {
        let scratch = Scratch::new().with("a.asm", &source);
        scratch.run(&format!("asm a.asm -DPADDING={padding} --format crt")).succeeded();
        assert_eq!(scratch.read("a.crt")[0x18..0x1A], lines, "{source}");
        assert_eq!(scratch.run("run a.crt --debugcart --frames 20").status, 42, "{source}");
    }
}

#[test]
fn a_disk_has_the_program_first_and_then_the_other_files() {
    let scratch = Scratch::new().with("my_game.asm", " rts").with("one.bin", [1; 300]).with("notes.seq", "x");
    scratch.run("asm my_game.asm --format d64 --disk-file level=one.bin --disk-file notes.seq").succeeded();
    let disk = scratch.read("my_game.d64");
    let entries = disk[0x16600..].chunks(32).take(3).map(|entry| {
        let name = entry[5..21].iter().take_while(|&&byte| byte != 0xA0).map(|&byte| char::from(byte));
        format!("{:02x} {} {}", entry[2], name.collect::<String>(), entry[30])
    });
    assert_eq!(entries.collect::<Vec<_>>(), ["82 MY-GAME 1", "82 LEVEL 2", "81 NOTES 1"]);
    assert_eq!(scratch.run("asm my_game.asm --disk-file one.bin").status, 2);
}

#[test]
fn disassembly_finds_handlers_and_takes_labels() {
    let source = r#"        .basic_start main
main:   lda #<handler
        sta $0314
        lda #>handler
        sta $0315
        inc colour+1
        lda.abs $fb
        rts
text:   .text "hi there"
        .fill 20, 0
handler:
colour: ldx #0
        stx $d020
        .byte $1a
        jmp $ea31
"#;
    let scratch = Scratch::new().with("a.asm", source).with("a.sym", "\tborder\t= $d020\n\tlda\t= $81e\n");
    scratch.run("asm a.asm").succeeded();
    scratch.run("disasm a.prg --labels a.sym -o b.asm").succeeded();
    insta::assert_snapshot!(scratch.text("b.asm"));
    scratch.run("asm b.asm").succeeded();
    assert_eq!(scratch.read("b.prg"), scratch.read("a.prg"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6502), failure_persistence: None, ..Config::with_cases(40) })]

    #[test]
    fn any_bytes_disassemble_to_themselves(
        bytes in prop::collection::vec(prop_oneof![4 => any::<u8>(), 1 => 0..3_u8], 1..1500),
        place in prop::sample::select(vec![0, 0x80, 0x0801, 0x1_0000]),
        cpu in prop::sample::select(vec!["6502", "6510", "65c02", "r65c02", "w65c02"]),
        mode in prop::sample::select(vec!["", "--linear", "--linear"]),
    ) {
        let address = usize::min(place, 0x1_0000 - bytes.len());
        let scratch = Scratch::new().with("a.bin", &bytes);
        scratch.run(&format!("disasm a.bin --at {address} --cpu {cpu} {mode} -o a.asm")).succeeded();
        scratch.run("asm a.asm").succeeded();
        prop_assert_eq!(scratch.read("a.prg"), [&(address as u16).to_le_bytes(), &bytes[..]].concat());
    }
}
