//! `rasterline kickass`, and KickAssembler sources under the other commands. The expected files and lines are those of
//! KickAssembler 5.25.

use crate::support::Scratch;

const GAME: &str = "\
BasicUpstart2(start)
start:  jsr maths.double
        rts
.namespace maths {
double: {
            asl
            bcc done
            lda #$ff
done:       rts
}
}
";

fn source(text: &str) -> Scratch {
    Scratch::new().with("a.asm", text)
}

#[test]
fn files_land_beside_the_source() {
    let scratch =
        Scratch::new().with("src/a.asm", "a: nop\n.break\n.file [name=\"%o.bin\", type=\"bin\", segments=\"Default\"]");
    scratch.run("kickass src/a.asm -odir out -SymbolFile -vicesymbols -debugdump").succeeded();
    assert_eq!(scratch.read("src/out/a.prg"), [0x00, 0x20, 0xEA]);
    assert_eq!(scratch.read("src/out/a.bin"), [0xEA]);
    assert_eq!(scratch.text("src/out/a.sym"), ".label a=$2000\n");
    assert_eq!(scratch.text("src/out/a.vs"), "al C:2000 .a\nbreak 2001 \n");
    let dump = scratch.text("src/out/a.dbg");
    let number = dump.lines().find_map(|line| line.trim().strip_suffix("a.asm")?.split(',').next()).unwrap();
    assert!(dump.contains(&format!("         $2000,$2000,{number},1,4,1,6\n")));
    scratch.run("kickass src/a.asm -o b.prg").succeeded();
    assert_eq!(scratch.read("b.prg"), [0x00, 0x20, 0xEA]);
}

#[test]
fn the_vice_file_lies_beside_the_program_under_the_name_of_the_source() {
    let scratch = source("BasicUpstart2(s)\ns: nop\nupstartEnd: nop");
    scratch.run("kickass a.asm -o out/b.prg -vicesymbols").succeeded();
    assert_eq!(scratch.text("out/a.vs"), "al C:80e .s\nal C:80f .upstartEnd__0\nal C:80b .upstartEnd__1\n");
}

#[test]
fn the_debug_dump_places_the_basic_line_in_the_prelude() {
    let scratch = source("*=$801\nBasicUpstart(s)\n*=$9000\ns: nop");
    scratch.run("kickass a.asm -debugdump").succeeded();
    let dump = scratch.text("a.dbg");
    // Files are numbered by the hash of their paths.
    let prelude =
        dump.lines().find_map(|line| line.trim().strip_suffix(",KickAss.jar:/include/autoinclude.asm")).unwrap();
    for line in [
        "$0801,$0802,0,38,2,38,6",
        "$0806,$080a,0,41,2,41,6",
        "$080c,$080d,0,44,5,44,9",
        "$080c,upstartEnd,0,43,1,43,11",
    ] {
        assert!(dump.contains(&line.replacen(",0,", &format!(",{prelude},"), 1)), "{dump}");
    }
}

#[test]
fn the_symbol_file_lists_other_names_for_labels() {
    for (text, symbols) in [
        (
            "a: nop\n.var v=a\n.const c=a\n.var w=z\n.const d=z\nz: nop\n.var n=z+1\n.const k=5",
            ".label a=$2000\n.label c=$2000\n.label d=$2001\n.label v=$2000\n.label w=$2001\n.label z=$2001\n",
        ),
        (
            ".var w=z\n.eval w=3\n.var u=1\n.eval u=z\nz: {y: nop}\n.const s=z.y",
            ".label s=$2000\n.label u=$2000 {\n  .label y=$2000\n}\n.label z=$2000 {\n  .label y=$2000\n}\n",
        ),
        ("a: nop\n.var v=a\n.eval v-=z\n.byte z\nz:", ".label a=$2000\n.label z=$2002\n"),
        ("c: .while (false) {}\ni: .if (false) {nop}", ".label c=$2000\n.label i=$2000 {\n}\n"),
    ] {
        let scratch = source(text);
        scratch.run("kickass a.asm -symbolfile").succeeded();
        assert_eq!(scratch.text("a.sym"), symbols);
    }
    source("a: { .const itself = a }").run("kickass a.asm -symbolfile").succeeded();
}

#[test]
fn a_variable_is_null_until_its_definition_runs() {
    let text = "M()\n.var v=7\n.macro M() { .if (v==7) { nop } else { brk } }\nM()";
    let scratch = source(text);
    assert!(scratch.run("kickass a.asm").succeeded().stderr.contains("`v` is null here"));
    assert_eq!(scratch.read("a.prg"), [0x00, 0x20, 0x00, 0xEA]);
    source(&text.replace(".var", ".const")).run("kickass a.asm").failed_with("`v` has no value yet");
}

#[test]
fn flags_reach_the_source() {
    let scratch =
        source("#import \"/b.asm\"\n#if FAST\n.print cmdLineVars.get(\"n\") + 1\n#endif").with("lib/b.asm", "nop");
    assert_eq!(scratch.run("kickass a.asm -libdir lib -define FAST :n=5").succeeded().stdout, "  51\n");
}

#[test]
fn a_file_outside_the_output_folder_needs_leave() {
    let scratch = Scratch::new().with("src/a.asm", ".segment A [outPrg=\"../a.prg\"]\nnop");
    scratch.run("kickass src/a.asm").failed_with("-afo");
    scratch.run("kickass src/a.asm -afo").succeeded();
    assert_eq!(scratch.read("a.prg"), [0x00, 0x20, 0xEA]);
}

#[test]
fn a_configuration_starts_no_program() {
    let scratch = source("nop").with("my.cfg", "# flags\n-binfile\n-execute \"no-such-emulator -x\"\n");
    assert!(scratch.run("kickass a.asm -cfgfile my.cfg").succeeded().stderr.contains("only on the command line"));
    assert_eq!(scratch.read("a.bin"), [0xEA]);
}

#[test]
fn the_log_of_a_started_program_replaces_no_source() {
    let scratch = source("nop");
    scratch.run("kickass a.asm -execute no-such-emulator -executelog a.asm").failed_with("a.asm");
    assert_eq!(scratch.text("a.asm").trim(), "nop");
}

#[test]
fn errors_are_also_printed_for_editors() {
    let outcome =
        source("lda #1\n lda nothing\nlda nowhere").run("kickass a.asm").failed_with("`nowhere` is not defined");
    assert!(outcome.stdout.contains("a.asm 3:5) Error: `nowhere` is not defined\n"));
    assert!(outcome.stdout.ends_with("\nError: `nothing` is not defined\nat line 2, column 6 in a.asm\n"));
}

#[test]
fn an_error_in_data_hides_no_unknown_name() {
    source(".byte 1,,2\nlda nowhere").run("kickass a.asm").failed_with("`nowhere` is not defined");
}

#[test]
fn a_failed_assertion_is_an_error_except_in_the_stand_in() {
    let scratch = source("// sums\n.assert \"sum\", 1 + 1, 3\nnop");
    let printed = scratch.run("kickass a.asm").succeeded().stdout;
    assert_eq!(printed, "  sum=2 (3) -- ERROR IN ASSERTION!!!\n\nMade 1 asserts , 1 FAILED!\n");
    scratch.run("asm a.asm").failed_with("the assertion \"sum\" fails");
}

#[test]
fn a_disk_fills_from_track_one() {
    let scratch = source(
        ".disk [filename=\"a.d64\", showInfo] { [name=\"A\", segments=\"Default\"], [name=\"B\", segments=\"Default\"] }\n.fill 300, 1",
    );
    assert!(scratch.run("kickass a.asm").succeeded().stdout.contains("\"B\", sectors=2, startTS=1:20"));
    assert_eq!(scratch.read("a.d64")[..5], [1, 10, 0x00, 0x20, 1]);
}

#[test]
fn a_test_loads_scoped_labels() {
    let test = "load \"a.asm\"\ntest \"doubles\" { call maths.double a=4 : expect cpu.a == 8 }\n";
    let scratch = source(GAME).with("a.t65", test);
    scratch.run("test a.t65").succeeded();
    scratch.run("asm a.asm --labels a.lbl --listing a.lst").succeeded();
    assert!(scratch.text("a.lbl").contains("done"));
    assert!(scratch.text("a.lst").lines().any(|line| line.contains("a9 ff") && line.contains("lda #$ff")));
}

#[test]
fn what_the_original_passes_in_silence_is_a_warning() {
    let scratch = source(".var x = 1\n.eval x += late\n.byte x, $1234\nlate:");
    let said = scratch.run("asm a.asm -o a.bin").succeeded().stderr;
    assert!(said.contains("4660 does not fit a byte") && said.contains("this has no effect"), "{said}");
    assert_eq!(scratch.read("a.bin"), [1, 0x34]);
}

#[test]
fn what_cannot_be_done_is_named() {
    for (text, words) in [
        (".plugin \"se.booze.Cruncher\"", "`se.booze.Cruncher` needs Java"),
        (".segment A [modify=\"Packer\"]", "`Packer` needs Java"),
        (".cpu dtv", "`dtv` is not supported"),
        (".label a = b\n.label b = a", "can never be worked out"),
        (".segmentdef A [startAfter=\"A\"]", "never known"),
        (".segmentdef A [segments=\"A\"]", "takes in itself"),
        ("* = 1\nnop\n* = 1\nnop", "overlaps"),
        (".var l = List().add(1)\n.byte l.get(0) + late\nlate:", "unlocked list"),
        ("#import \"a.asm\"", "nested more than"),
        (".function f() { .return f() }\n.byte f()", "1000 deep"),
        (".macro m() { m() }\nm()", "1000 deep"),
        (".var s = \"x\"\n.while (true) .eval s += s", "1048576 items"),
        (".while (true) .eval List(1000000)", "40 million steps"),
        (".fill 5000000, 0", "4 MB"),
        (&format!(".byte {}1", "(".repeat(1000)), "256 deep"),
        (&"{".repeat(1000), "256 deep"),
    ] {
        source(text).run("kickass a.asm").failed_with(words);
    }
}

#[test]
fn labels_of_one_name_are_numbered_as_they_get_their_values() {
    let scratch = source("{ .label a = late }\n{ .label a = 2 }\n.label late = 1\n.label huge = 1 << 40");
    scratch.run("kickass a.asm -vicesymbols").succeeded();
    assert!(scratch.text("a.vs").contains("al C:2 .a__0\nal C:1 .a__1\n"));
    assert!(scratch.text("a.vs").contains("al C:7fffffff .huge\n"));
}
