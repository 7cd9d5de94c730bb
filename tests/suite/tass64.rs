//! `rasterline 64tass`: its flags and its files. What is expected is what 64tass 1.60 gives.

use crate::support::Scratch;

fn source(text: &str) -> Scratch {
    Scratch::new().with("a.asm", text)
}

fn bytes(text: &str, flags: &str) -> Vec<u8> {
    let scratch = source(text);
    scratch.run(&format!("64tass -q {flags} a.asm")).succeeded();
    scratch.read("a.out")
}

#[test]
fn each_format_has_its_header() {
    let text = "*=$1000\nstart .byte 1, ?, 2\n*=$0fff\n nop\n";
    for (flags, wanted) in [
        ("--cbm-prg", &b"\xff\x0f\xea\x01\x00\x02"[..]),
        ("-X", b"\xff\x0f\x00\xea\x01\x00\x02"),
        ("-b", b"\xea\x01\x00\x02"),
        ("-n", b"\x02\x00\xff\x0f\xea\x01\x01\x00\x02\x10\x02\x00\x00"),
        ("--apple-ii", b"\xff\x0f\x04\x00\xea\x01\x00\x02"),
        ("--cody-bin", b"\xff\x0f\x02\x10\xea\x01\x00\x02"),
        (
            "--atari-xex --output-exec=start",
            b"\xff\xff\x00\x10\x00\x10\x01\x02\x10\x02\x10\x02\xff\x0f\xff\x0f\xea\xe0\x02\xe1\x02\x00\x10",
        ),
        ("--intel-hex", b":0110000001EE\n:0110020002EB\n:010FFF00EA07\n:00000001FF\n"),
        ("--mos-hex", b";011000010012\n;011002020015\n;010FFFEA01F9\n;0000030003\n"),
        ("--s-record", b"S00600004844521B\nS104100001EA\nS104100202E7\nS1040FFFEA03\nS5030003F9\nS9031000EC\n"),
    ] {
        assert_eq!(bytes(text, flags), wanted, "{flags}");
    }
}

#[test]
fn a_flat_file_holds_more_than_memory() {
    let file = bytes("*=$fffe\n .logical $8000\n .byte 1, 2\nhere jmp here\n .here\n", "-f");
    assert_eq!(file[0xFFFD..], [0, 1, 2, 0x4C, 0x02, 0x80]);
}

#[test]
fn flags_are_bundled_shortened_and_read_from_a_file() {
    let scratch = source(" .text \"aA\", NAME, n\n lax 1\n").with("flags", "--out\"put\"=x.bin '-DNAME=\"b\"'\n");
    scratch.run("64tass -qabiC @flags --no-caret -D n=1+1 a.asm").succeeded();
    assert_eq!(scratch.read("x.bin"), [0x41, 0xC1, 0x42, 2, 0xA7, 1]);
    assert_eq!(scratch.run("64tass --no-such a.asm").failed_with("not recognized").status, 1);
}

#[test]
fn sections_go_to_their_own_files() {
    let scratch =
        source("*=$1000\n .dsection one\n .dsection two\n .section two\n rts\n .send\n .section one\n nop\n .send\n");
    scratch.run("64tass -q a.asm --output-section one -o one.prg -b --output-section two -o two.bin").succeeded();
    assert_eq!((scratch.read("one.prg"), scratch.read("two.bin")), (vec![0, 0x10, 0xEA], vec![0x60]));
    scratch.run("64tass -q a.asm --output-section three -o x.prg").failed_with("no section `three`");
}

#[test]
fn long_branches_share_a_jump_and_use_a_return() {
    let text = "*=$1000\n bcc far\n bne far\n bvc done\n .virtual $2000\nfar nop\ndone rts\n .endv\n";
    assert_eq!(bytes(text, "-b -B"), [0xB0, 3, 0x4C, 0, 0x20, 0xD0, 0xFB, 0x70, 1, 0x60]);
    source(text).run("64tass a.asm").failed_with("branch out of range");
}

#[test]
fn two_labels_at_one_address_share_a_jump() {
    let text = "*=$1000\n bcc one\n bne two\n bpl near+1\n .virtual $2000\nnear nop\none\ntwo nop\n .endv\n";
    assert_eq!(bytes(text, "-b -B"), [0xB0, 3, 0x4C, 1, 0x20, 0xD0, 0xFB, 0x30, 3, 0x4C, 1, 0x20]);
}

#[test]
fn a_return_that_runs_on_into_a_section_is_jumped_to() {
    assert_eq!(bytes(" geq done\n nop\ndone rts\n .dsection data\n", "-b"), [0xD0, 0xEA, 0x60]);
    assert_eq!(bytes(" geq done\n nop\ndone rts\n .byte ?\n .dsection data\n", "-b"), [0x60, 0xEA, 0x60]);
}

#[test]
fn all_takes_the_truth_of_items_but_the_bits_of_a_number() {
    assert_eq!(bytes(" .byte all([$e2]), all($e2), all([1, [1, 0]])\n", "-b"), [1, 0, 0]);
}

#[test]
fn turbo_assembler_has_no_precedence() {
    assert_eq!(bytes(" .byte 1+2*3, 1.2, 3:1\n lda !1\n", "-b -T"), [9, 3, 2, 0xAD, 1, 0]);
}

const LABELLED: &str =
    "*=$1000\nStart jsr print\n_next rts\nwidth = 40\nprint .proc\nloop rts\n .pend\nspare .proc\n rts\n .pend\n";

#[test]
fn label_files_have_each_form() {
    let scratch = source(LABELLED);
    scratch.run("64tass -q a.asm -l n --vice-labels -l v --dump-labels -l d --simple-labels -l s").succeeded();
    assert_eq!(scratch.text("n"), "Start\t\t= $1000\nwidth\t\t= 40\nprint\t\t= $1004\n");
    assert_eq!(scratch.text("v"), "al 1000 .Start\nal 1003 .Start:_next\nal 1004 .print\nal 1004 .print:loop\n");
    assert!(scratch.text("d").contains("a.asm:6:1: print.loop = $1004\n"));
    assert!(scratch.text("s").contains("width\t\t= $28\n"));
    scratch.run("64tass -q a.asm --export-labels -l e --labels-root=print --labels-append=e").succeeded();
    assert!(scratch.text("e").ends_with("spare\t\t= $1005\nloop\t\t= $1004\n"));
}

#[test]
fn the_listing_and_the_dependencies_name_included_files() {
    let scratch = source("*=$1000\n .include \"b.inc\"\nend\nn=end-start\n").with("lib/b.inc", "start lda #1\n");
    scratch.run("64tass -q -I lib a.asm -o a.prg -L a.lst -M a.d --make-phony").succeeded();
    assert!(scratch.text("a.lst").contains(".1000\ta9 01\t\tlda #$01\tstart lda #1\n"));
    assert!(scratch.text("a.lst").contains(".1002\t\t\t\t\tend\n=2\t\t\t\t\tn=end-start\n"));
    assert!(scratch.text("a.d").starts_with("a.prg a.lst: a.asm lib/b.inc\n"));
}

#[test]
fn an_error_starts_as_64tass_starts_it_and_writes_nothing() {
    let scratch = source(" nop\n lda missing\n");
    let outcome = scratch.run("64tass a.asm");
    assert!(outcome.status == 1 && outcome.stderr.starts_with("a.asm:2:6: error: `missing` is not defined"));
    assert!(!scratch.path("a.out").exists());
    scratch.run("64tass a.asm -E log --no-caret-diag");
    assert_eq!(scratch.text("log"), "a.asm:2:6: error: `missing` is not defined\n");
}

#[test]
fn no_output_replaces_a_source() {
    for flag in ["-o", "-l", "-L", "-M", "--output-append"] {
        let scratch = source(" nop\n");
        assert_eq!(scratch.run(&format!("64tass a.asm {flag} a.asm")).status, 1, "{flag}");
        assert_eq!(scratch.text("a.asm"), " nop\n");
    }
}

#[test]
fn other_processors_are_named() {
    source(" nop\n").run("64tass --m65816 a.asm").failed_with("65816");
    source(" .cpu \"45gs02\"\n ldq 1\n").run("64tass a.asm").failed_with("45GS02");
}

#[test]
fn a_source_is_detected_and_its_labels_serve_a_test() {
    let program = "*=$1000\n jsr Maths.double\nMaths .block\ndouble .proc\n asl a\n rts\n .pend\n .bend\n";
    let test = "load \"a.asm\"\ntest \"doubles\" { call Maths.double a=4 : expect cpu.a == 8 }\n";
    source(program).with("a.t65", test).run("test a.t65").succeeded();
}

#[test]
fn a_runaway_source_is_stopped() {
    for (text, words) in [
        ("m .macro\n #m\n .endm\n #m\n", "nested more than"),
        ("f .sfunction n, f(n)\n .byte f(1)\n", "nested more than"),
        ("f .function n\n .endf f(n)\n .byte f(1)\n", "nested more than"),
        (" .byte 2 ** 2 ** 40\n", "limit"),
        (" .byte [1] x 2 ** 40\n", "limit"),
        (" .if l < 1\n nop\n .fi\nl\n", "never settle"),
        ("k = k\n .byte k\n", "no pass can work out"),
    ] {
        source(text).run("64tass a.asm").failed_with(words);
    }
}

#[test]
fn a_long_routine_is_read_byte_by_byte() {
    let text =
        "sum := 0\n .for i := 0, i < len(code), i += 1\nsum += code[i]\n .next\n .word sum\ncode .fill 20000, 3\n";
    assert_eq!(bytes(text, "-b")[..2], 60_000_u16.to_le_bytes());
}

const WITH_FLAGS: &str = "*=$1000\ngreet lax name\n rts\nname .null \"hi\"\nName = 1\n";

#[test]
fn the_flags_for_reading_a_source_serve_every_command() {
    let manifest = "version = 1\n[[program]]\nsources = [\"a.asm\"]\noutput = \"b.prg\"\nflags = \"-a -C --m6502\"\n";
    let test = "load \"a.asm\" flags \"-aCi -Wall\"\ntest \"greets\" { call greet : expect cpu.x == $48 }\n";
    let scratch = source(WITH_FLAGS).with("a.t65", test);
    scratch.run("test a.t65").succeeded();
    scratch.run("asm a.asm --flags -aCi").succeeded();
    assert_eq!(scratch.read("a.prg"), bytes(WITH_FLAGS, "-aCi"));
    scratch.write("rasterline.toml", manifest);
    scratch.run("build").succeeded();
    assert_eq!(scratch.read("b.prg"), scratch.read("a.prg"));
    scratch.write("rasterline.toml", manifest.replace("-C", "-o"));
    scratch.run("build").failed_with("`-o` is not one of 64tass's flags");
}

#[test]
fn small_letters_are_doubted_until_the_flags_are_known() {
    let scratch = source("*=$1000\n .weak\n .endweak\n .ptext \"hi\"\n .text \"ho\"\n");
    assert_eq!(scratch.run("asm a.asm").succeeded().stderr.matches("with 64tass's flag `-a`").count(), 1);
    for command in ["asm a.asm --flags=--no-ascii", "asm a.asm --flags -a", "64tass a.asm"] {
        assert_eq!(scratch.run(command).succeeded().stderr, "", "{command}");
    }
}

/// 64tass refuses this in a small source, but not in every large one.
#[test]
fn a_faulty_constant_that_is_only_exported_is_no_error() {
    assert_eq!(bytes("k = k + 1\nj = nothing\n nop\n", "-b --export-labels -l e"), [0xEA]);
}

#[test]
fn a_character_in_a_definition_is_its_own_number() {
    let start = "digit .sfunction n, '0' + n\n .enc \"own\"\n .cdef \"az\", 5\n";
    for (definition, wanted) in [
        (".cdef \"!#\", 'b'", &b"b"[..]),
        (".tdef \"!\", 'b' + 1", b"c"),
        (".tdef \"!\", '←' - 8590", b"\x02"),
        (".edef \"!\", digit(3)", b"3"),
        (".edef \"!\", '←'", b"\x90\x21"),
        (".edef \"!\", ['b', 'b' + 0]", b"\x06b"),
    ] {
        assert_eq!(bytes(&format!("{start} {definition}\n .text \"!\", 'b'\n"), "-a -b"), [wanted, &[6]].concat());
    }
}

#[test]
fn an_address_that_outgrows_its_origin_takes_whole_bytes() {
    let text = "*=%101\nfits .byte len(bits(fits)), len(bits(more)), len(bits(far))\nmore .fill 256\nfar\n";
    assert_eq!(bytes(text, "-b"), [3, 8, 16]);
}

#[test]
fn any_counts_the_ones_beyond_an_inverted_string() {
    let text = " .byte any(~%11111), all(~%11111), any(%000), any(~x\"ffff\"), all(~x\"ff\"), any(~x\"\")\n";
    assert_eq!(bytes(text, "-b"), [1, 0, 0, 1, 0, 0]);
}

#[test]
fn the_listing_shows_a_long_address_as_a_monitor_does() {
    let scratch = source("*=$1000\n sta @w $03\n");
    scratch.run("64tass -q a.asm -L a.lst").succeeded();
    assert!(scratch.text("a.lst").contains(".1000\t8d 03 00\tsta $0003\t"));
}

#[test]
fn the_summary_joins_bytes_that_were_written_out_of_order() {
    let scratch = source("*=$1000\n .byte 1\n*=$1002\n .byte 2\n*=$1001\n .byte 3\n*=$1001\n .byte 1,2,3\n");
    let printed = scratch.run("64tass a.asm").succeeded().stdout;
    let runs: Vec<_> = printed.lines().filter(|line| line.starts_with("Data:")).collect();
    assert_eq!(runs, ["Data:          4   $1000-$1003   $0004"]);
}

#[test]
fn sections_that_are_placed_last_take_three_passes() {
    // 64tass takes four, for the same bytes.
    let variables = " .section zp\nv .byte ?\n .send\n";
    let buffers = " .section bss\nw .byte ?\n .send\n .dsection bss\n*=0\n .dsection zp\n";
    let scratch = source(&format!("*=$1000\n{variables} lda w\n lda v\n{buffers}"));
    let printed = scratch.run("64tass a.asm").succeeded().stdout;
    assert!(printed.ends_with("Passes:            3\n"), "{printed}");
    assert_eq!(scratch.read("a.out"), [0x00, 0x10, 0xad, 0x05, 0x10, 0xa5, 0x00]);
}
