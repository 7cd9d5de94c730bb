//! The samples are as each tool writes them.

use rasterline_object::{Image, ImageSymbol, SymbolKind};
use rasterline_source::SourceMap;

use super::{LabelFormat, read, write_vice};

/// The format and `name=value …`, or `line:column: error`.
fn outcome(text: &str) -> Result<(LabelFormat, String), String> {
    let mut sources = SourceMap::default();
    let file = sources.add("", text.into());
    match read(sources.file(file)) {
        Ok(labels) => {
            let show = |symbol: &ImageSymbol| {
                format!("{}{}={}", if symbol.in_unnamed_scope { "~" } else { "" }, symbol.name, symbol.value)
            };
            Ok((labels.format, labels.symbols.iter().map(show).collect::<Vec<_>>().join(" ")))
        }
        Err(error) => Err(format!("{} {}", sources.describe(error.primary.unwrap().site.span), error.message)),
    }
}

#[track_caller]
fn check(text: &str, format: LabelFormat, symbols: &str) {
    assert_eq!(outcome(text), Ok((format, symbols.to_owned())));
    for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
        let _ = outcome(&text[..end]);
    }
}

#[test]
fn vice_commands_from_any_tool() {
    let text =
        "al C:ffffff48 .neg\n\nal 001000 .start\nal 001000 .start\nbreak 1000\nal 8:0300 .drive\nal 1002 .start:loop\n";
    check(text, LabelFormat::Vice, "neg=-184 start=4096 start.loop=4098");
}

#[test]
fn acme() {
    let text = "\tbig\t= $12345\t; unused\n\tneg\t= $ffffff48\n\tfl\t= 1.500000\t; unused\n!addr\tio\t= $d020\n\tal\t= $1\t; ?\n";
    check(text, LabelFormat::Acme, "big=74565 neg=-184 io=53280 al=1");
}

#[test]
fn tass() {
    let text =
        "w\t\t= $ffffff48\nch\t\t= \"a\"\nneg\t\t= -184\nbo\t\t= true\nbi\t\t= %101\nlst\t\t= (1,2)\nv\t\t:= 3\n";
    check(text, LabelFormat::Tass, "w=4294967112 neg=-184 bo=1 bi=5 v=3");
    check("C:\\t.s:13:1: start.loop = $1000\nt.s:4:1: fl = 1.5\n", LabelFormat::Tass, "start.loop=4096");
}

#[test]
fn lines_that_name_no_plain_number_spoil_no_file() {
    let text = "slot\t\t= $10,x\nbig\t\t= 1208925819614629174706176\nwide\t\t= $123456789abcdef012345\n\
        r\t\t= register(\"a\")\nby\t\t= z'033'\nfl\t\t= 1.5e+10\ngo\t\t= $1000\n";
    check(text, LabelFormat::Tass, "go=4096");
    check("\tptr+2\t= $fb\n\tfar+3\t= $12\t; unused\n\tz\t=  ?\t; ?\n", LabelFormat::Acme, "ptr=251 far=18");
    let text = "load\"g.prg\" 0\nal C:1000 .go\nBANK ram\n>d020 0\nend = $2000\nBreak 1000\ng 1000\n";
    check(text, LabelFormat::Vice, "go=4096 end=8192");
}

#[test]
fn dasm() {
    let text = "--- Symbol List (sorted by symbol)\n1.loop    1000     (R )\n2.loop    1004   \n\
        neg   ffffffffffffff48    (R )\nstr    6869      str     \"hi\"\n--- End of Symbol List.\n";
    check(text, LabelFormat::Dasm, "~loop=4096 ~loop=4100 neg=-184");
}

#[test]
fn kick_assembler() {
    let text =
        ".label r2=$61\n.namespace vic {\n  .label Draw=$20cb {\n    .label loop=$20cd\n  }\n}\n.label end=$3000\n";
    check(text, LabelFormat::KickAssembler, "r2=97 vic.Draw=8395 vic.Draw.loop=8397 end=12288");
}

#[test]
fn beebasm() {
    check(
        "Saving file 'a'\n[{'.start':4096L,'.start.loop':4097L,'.n%':1L}]\n",
        LabelFormat::BeebAsm,
        "start=4096 start.loop=4097 n%=1",
    );
}

const LD65: &str = "version\tmajor=2,minor=0\ninfo\tscope=3,sym=5\nfile\tid=0,name=\"a,b.s\",size=314,mod=0\n\
    scope\tid=0,name=\"\",mod=0\nscope\tid=1,name=\"start\",mod=0,type=scope,parent=0,sym=11\n\
    scope\tid=2,name=\"$anon-SCOPE-0001\",mod=0,type=scope,parent=0\n\
    sym\tid=0,name=\"@ch\",addrsize=absolute,parent=1,def=13,ref=13+2,val=0x1002,seg=0,type=lab\n\
    sym\tid=1,name=\"loop\",addrsize=absolute,scope=1,def=11,val=0x1000,seg=0,type=lab\n\
    sym\tid=2,name=\"other\",addrsize=absolute,scope=0,def=6,type=imp,exp=16\n\
    sym\tid=3,name=\"anon\",addrsize=absolute,scope=2,def=19,val=0x1009,seg=0,type=lab\n\
    sym\tid=4,name=\"neg\",addrsize=long,scope=0,def=4,val=0xFFFFFF48,type=equ\n";

#[test]
fn ld65_debug() {
    check(LD65, LabelFormat::Ld65Debug, "start.loop.@ch=4098 start.loop=4096 ~anon=4105 neg=-184");
}

#[test]
fn damage_is_an_error_with_its_place() {
    let error = |text: &str| outcome(text).unwrap_err();
    assert_eq!(error("; x\n  lda #1\n"), ":2:3 this is not a label file of a known format");
    assert_eq!(
        error("al C:0810 .a\nal C:08g0 .b\n"),
        ":2:1 this line does not belong in a label file of the VICE kind"
    );
    assert_eq!(error("a = $10\nb = $1z\n"), ":2:1 this line does not belong in a label file of the 64tass kind");
    assert_eq!(error(".namespace a {\n"), ":1:1 the file ends before this scope does");
    assert_eq!(error("--- Symbol List\na 10"), ":2:1 the file ends before `--- End of Symbol List.`");
    assert_eq!(error(&LD65.replace("sym=5", "sym=6")), ":2:1 the file ends after 5 of its 6 symbols");
    assert_eq!(error(&LD65.replace("parent=0,sym", "parent=1,sym")), ":5:1 scope 1 is missing, or encloses itself");
}

#[test]
fn written_labels_are_unique_and_read_back() {
    let symbol = |name: &str, value, in_unnamed_scope| ImageSymbol {
        name: name.to_owned(),
        value,
        kind: SymbolKind::Label,
        in_unnamed_scope,
        bank: None,
        site: None,
    };
    let symbols =
        vec![symbol("loop", 3, true), symbol("main.@a", 2, false), symbol("loop", 1, false), symbol("n", -1, false)];
    let text = write_vice(&Image { symbols, ..Image::default() });
    assert_eq!(text, "al C:0001 .loop\nal C:0002 .main.@a\nal C:0003 .loop__2\n");
    check(&text, LabelFormat::Vice, "loop=1 main.@a=2 loop__2=3");

    let names = [".loop", "X", "x", "1st", "n%", "n$", "n___2"];
    let symbols = names.iter().zip(1..).map(|(name, value)| symbol(name, value, false)).collect();
    let text = write_vice(&Image { symbols, ..Image::default() });
    let written: Vec<_> = text.lines().map(|line| &line[10..]).collect();
    assert_eq!(written, [".:loop", ".X:", ".x", "._1st", ".n_", ".n___2", ".n___2__2"]);
    check(&text, LabelFormat::Vice, ".loop=1 X=2 x=3 _1st=4 n_=5 n___2=6 n___2__2=7");
}
