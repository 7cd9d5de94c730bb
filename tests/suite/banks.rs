//! Code that shares its addresses with other code: each way to run the wrong one, with its sound twin.

use rasterline::{Assembler, Model, Program, Register, Simulator};

use crate::support::Scratch;
use crate::test_language::check_verdicts;

fn scratch() -> Scratch {
    Scratch::copy_of("tests/data/t65/banks")
}

#[test]
fn ld65_areas_are_banks() {
    check_verdicts("banks/areas.t65");
}

#[test]
fn overlays_are_banks_in_every_dialect() {
    for file in ["banks/pseudopc.t65", "banks/segments.t65", "banks/clear.t65"] {
        check_verdicts(file);
    }
}

#[test]
fn objects_and_executables_keep_their_banks() {
    let scratch = scratch();
    scratch.run("asm --dialect acme -c pseudopc.a -o p.o").succeeded();
    scratch.run("link p.o -o p.elf").succeeded();
    for file in ["p.o", "p.elf"] {
        let tests = "test \"wrong\" { call first : expect true }\ntest \"right\" { call second : expect cpu.a == 2 }";
        scratch.write("p.t65", format!("machine 6502\nload \"{file}\"\n{tests}"));
        scratch.run("test p.t65").failed_with("$3000 has bank `second` instead").failed_with("ok    right");
    }
}

#[test]
fn another_program_hides_labels_and_a_patch_does_not() {
    let scratch = Scratch::new()
        .with("a.asm", "* = $1000\nzero: lda #0\n rts\nlast: rts\n")
        .with("b.prg", [0x00, 0x10, 0xA9, 1, 0x60])
        .with("patch.bin", [0xA9, 1])
        .with("c.asm", "* = $2000\nstored: .relocate $1000\nmoved: lda #1\n rts\n.endrelocate\n");
    let run = |load: &str, body: &str| {
        scratch.write("t.t65", format!("load \"a.asm\"\nload {load}\ntest \"t\" {{ {body} : expect cpu.a == 1 }}"));
        scratch.run("test t.t65")
    };
    run("\"b.prg\"", "call zero").failed_with("`zero` is not mapped: $1000 has another program instead");
    run("\"b.prg\"", "call last a=1").succeeded();
    run("\"patch.bin\" at zero", "call zero").succeeded();
    run("\"c.asm\"", "call moved").failed_with("$1000 has another program instead");
    run("\"c.asm\"", "bytes[moved, 3] = bytes[stored, 3] : call zero").failed_with("has bank `moved` instead");
    run("\"c.asm\"", "bytes[moved, 3] = bytes[stored, 3] : call moved").succeeded();
}

#[test]
fn a_cartridge_has_labels_and_coverage_while_it_is_banked_in() {
    let source = "* = $8000\n.word start, start\n.byte $c3, $c2, $cd, $38, $30\nstart: lda #1\n rts\n";
    let scratch = Scratch::new()
        .with("c.asm", source)
        .with("rasterline.toml", "version = 1\n[[program]]\nsources = [\"c.asm\"]\noutput = \"c.crt\"\n");
    scratch.write("t.t65", "load \"c.asm\"\ntest \"t\" { call start : expect cpu.a == 1 }");
    scratch.run("test t.t65 --lcov t.info").succeeded();
    assert!(scratch.text("t.info").contains("DA:4,1\nDA:5,1\n"));
    scratch.write("t.t65", "load \"c.asm\"\ntest \"t\" { [start] = $60 : [1] = $35 : call start : expect true }");
    scratch.run("test t.t65").failed_with("`start` is not mapped");
}

#[test]
fn coverage_and_the_profile_go_to_the_overlay_that_ran() {
    let scratch = scratch();
    for (overlay, ran, idle) in [("a", 18, 26), ("b", 26, 18)] {
        let test = format!("call copy_{overlay} : call count_{overlay} : call count_{overlay} : expect true");
        scratch.write("t.t65", format!("machine 6502\nload \"pseudopc.a\" dialect acme\ntest \"t\" {{ {test} }}"));
        let report = scratch.run("test t.t65 --lcov t.info --profile").succeeded().stdout;
        let lines = scratch.text("t.info");
        assert!(lines.contains(&format!("DA:{ran},2\n")) && lines.contains(&format!("DA:{idle},0\n")), "{lines}");
        assert!(report.contains(&format!("count_{overlay}")) && report.matches("count_").count() == 1, "{report}");
    }
}

#[test]
fn run_starts_only_at_a_label_that_is_mapped() {
    let scratch = scratch();
    let run = |label: &str| scratch.run(&format!("run clear.6502 --cycles 2 --trace --start {label}"));
    run("zero").failed_with("`zero` in bank `zero` is not mapped: $0900 has bank `one` instead");
    for start in ["one", "0x900"] {
        assert!(run(start).succeeded().stdout.contains("0900  one "));
    }
    scratch.run("run segments.asm --start hidden").failed_with("has the KERNAL ROM instead");
}

#[test]
fn the_library_refuses_a_label_that_is_not_mapped() {
    let scratch = scratch();
    let program: Program = Assembler::new().assemble(scratch.path("clear.6502")).unwrap();
    let mut machine = Simulator::new(Model::Bare6502, &program).unwrap();
    for error in [machine.call("zero", &[]).unwrap_err(), machine.start("zero").unwrap_err()] {
        assert!(error.to_string().contains("$0900 has bank `one` instead"), "{error}");
    }
    machine.stub("zero").unwrap();
    assert!(machine.call("one", &[]).unwrap().stub_calls.is_empty());
    assert_eq!(machine.register(Register::A).unwrap(), 1);
    assert_eq!(machine.call("zero", &[]).unwrap().stub_calls.len(), 1);
}

#[test]
fn the_library_maps_a_bank() {
    let program: Program = Assembler::new().assemble(scratch().path("clear.6502")).unwrap();
    let mut machine = Simulator::new(Model::Bare6502, &program).unwrap();
    machine.map("zero").unwrap();
    machine.call("zero", &[]).unwrap();
    assert_eq!(machine.register(Register::A).unwrap(), 0);
    assert!(machine.call("one", &[]).is_err());
}

#[test]
fn filler_is_not_taken_for_a_bank_of_data() {
    let area = |n: u8| format!("B{n}: start = $8000, size = $400, fill = yes, fillval = $ff, bank = {n};");
    let config = format!("MEMORY {{ {} }} SEGMENTS {{ S0: load = B0; S1: load = B1; }}", [0, 1, 2].map(area).concat());
    let source =
        ".segment \"S0\"\nzero: lda #0\n rts\n.segment \"S1\"\nroom: .res 3\n.repeat 512, i\n.byte i & 127\n.endrep\n";
    let scratch = Scratch::new()
        .with("c.cfg", config)
        .with("c.s", source)
        .with("rasterline.toml", "version = 1\n[[program]]\nsources = [\"c.s\"]\nlayout = \"c.cfg\"\n");
    let run = |body: &str| {
        scratch.write("t.t65", format!("machine 6502\nload \"c.s\"\ntest \"t\" {{ {body} : expect true }}"));
        scratch.run("test t.t65")
    };
    run("call zero").failed_with("$8000 has RAM without its code instead");
    run("map room : call zero").failed_with("$8000 has bank 1 (`B1`) instead");
    run("map room : [room + 5] = 99 : call zero").failed_with("$8000 has bank 1 (`B1`) instead");
}

#[test]
fn labels_from_a_debug_file_have_their_banks() {
    let scratch = scratch();
    scratch.run("ca65 -g overlays.s -o o.o").succeeded();
    scratch.run("ld65 -C overlays.cfg o.o -o out/o.prg --dbgfile out/o.dbg").succeeded();
    let run = |load: &str, body: &str| {
        scratch.write("t.t65", format!("load \"out/o.prg\" labels \"out/o.dbg\"\n{load}\ntest \"t\" {{ {body} }}"));
        scratch.run("test t.t65")
    };
    let first = "load \"out/o.prg.1\"";
    run(first, "call one : expect cpu.a == 1 : call start : expect cpu.a == 1").succeeded();
    run(first, "call two : expect true").failed_with("`two` in bank `OV2` is not mapped: $4000 has bank `OV1` instead");
    run("", "call one : expect true").failed_with("`one` in bank `OV1` is not mapped");
    run(first, "map two : call two : expect cpu.a == 2").succeeded();
    run("", "call moved : expect true").failed_with("run the code that copies it");
    run("", "call copy : call moved : expect cpu.a == 3").succeeded();

    std::fs::remove_file(scratch.path("out/o.prg.2")).unwrap();
    for load in [first, ""] {
        run(load, "call two : expect true").failed_with("the file of its bank was not found");
    }
    run("", "map two : expect true").failed_with("the bytes of bank `OV2` are not known");
    run("", "bytes[two, 3] = ($a9, 2, $60) : call two : expect cpu.a == 2").succeeded();
}
