//! Round trips, damage, and the rules for objects that other tools wrote.

use std::path::PathBuf;

use object::elf;
use rasterline_object::{
    Accepts, AddressSize, Assertion, Bank, BankId, BinaryOperator, Block, ByteOrder, Expression, Field, Fixup, Image,
    ImageRow, ImageSymbol, Import, ImportId, InstructionSets, Object, Overlap, Row, RowKind, Section, SectionId,
    SectionKind, Symbol, SymbolKind, UnaryOperator,
};
use rasterline_source::{FileId, MemoryLoader, Severity, Site, SourceMap};

use super::builder::{ElfBuilder, relocation};
use super::extras;
use super::select::export;
use super::{ElfError, SourceFinder, read_executable, select_objects, write_executable, write_object};

const SOURCE: &str = "bne far\nlda #<far\n.word far, far\n";

fn sources() -> (SourceMap, [Site; 3]) {
    let mut sources = SourceMap::default();
    let file = sources.add("a.asm", SOURCE.into());
    let sites = [0..7, 8..17, 18..32].map(|offsets| sources.file(file).span(offsets).into());
    (sources, sites)
}

fn sample([first, second, third]: [Site; 3]) -> Object {
    let (code, far) = (SectionId::new(0), || Box::new(Expression::Import(ImportId::new(0), 3)));
    let fixup = |offset, field, value, site| Fixup { offset, field, value, site: Some(site) };
    let row = |offset, size, run_address, kind, site| Row { section: code, offset, size, run_address, kind, site };
    let distance = Expression::Binary(BinaryOperator::Subtract, far(), Box::new(Expression::Section(code, 2)));
    let third_of = Expression::Binary(BinaryOperator::Divide, far(), Box::new(Expression::Constant(3)));
    let mut object = Object {
        name: "a.o".to_owned(),
        sections: vec![
            Section {
                size: 8,
                bytes: vec![0xD0, 0, 0xA9, 0, 0, 0, 0, 0],
                alignment: 3,
                same_page: vec![(0..4, Some(first))],
                vic_bank: Some(2),
                site: Some(first),
                fixups: vec![
                    fixup(1, Field::BRANCH, distance, first),
                    fixup(3, Field::BYTE, Expression::Unary(UnaryOperator::LowByte, far()), second),
                    fixup(4, Field::WORD, third_of.clone(), third),
                    fixup(6, Field { size: 2, order: ByteOrder::Big, accepts: Accepts::Anything }, *far(), third),
                ],
                ..Section::new("code", SectionKind::Bytes)
            },
            Section {
                size: 2,
                address: Some(0xFB),
                overlap: Overlap::Warn,
                ..Section::new("zp.p", SectionKind::ZeroPage)
            },
        ],
        symbols: vec![
            export("negative".to_owned(), Expression::Constant(-184)),
            Symbol {
                kind: SymbolKind::Label,
                defined_at: Some((code, 2)),
                ..export("relocated".to_owned(), Expression::Constant(0xC000))
            },
            Symbol { site: Some(second), ..export("third".to_owned(), third_of.clone()) },
        ],
        imports: vec![Import { name: "far".to_owned(), address_size: AddressSize::ZeroPage, site: Some(first) }],
        assertions: vec![Assertion {
            condition: third_of,
            severity: Severity::Warning,
            message: "m".to_owned(),
            site: None,
        }],
        rows: vec![
            row(0, 2, None, RowKind::Instruction { cmos: false }, first),
            row(2, 2, Some(0xC000), RowKind::Instruction { cmos: false }, second),
            row(4, 4, None, RowKind::Data, third),
        ],
        entry: Some(Expression::Section(code, 2)),
        gap_fill: 0xFF,
        instruction_sets: InstructionSets { undocumented: true, cmos: false },
        ..Object::default()
    };
    object.zero_page_in_use.extend([2, 3, 0xFF]);
    object
}

fn select(files: &[(&str, &[u8])], source: &str) -> Result<(Vec<Object>, SourceMap), String> {
    let files: Vec<(PathBuf, Vec<u8>)> = files.iter().map(|&(name, bytes)| (name.into(), bytes.to_vec())).collect();
    let (loader, mut sources) = (MemoryLoader::default().with("a.asm", source), SourceMap::default());
    let objects = select_objects(Vec::new(), &files, &mut SourceFinder::new(&loader, &mut sources));
    objects.map(|objects| (objects, sources)).map_err(|error| error.to_string())
}

/// An archive without an index.
fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    for (name, member) in members {
        bytes.extend(
            format!("{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", format!("{name}/"), 0, 0, 0, 644, member.len()).bytes(),
        );
        bytes.extend(*member);
        bytes.resize(bytes.len().next_multiple_of(2), b'\n');
    }
    bytes
}

/// An object as another tool would write it: a word for each name, which it defines or else uses.
fn foreign(section: &str, symbols: &[(&str, elf::SymbolBind, bool)]) -> Vec<u8> {
    let mut builder = ElfBuilder::new(elf::ET_REL, InstructionSets::default());
    let added = builder.add_bytes(section, vec![0; 2 * symbols.len()]);
    added.sh_flags = elf::SHF_ALLOC;
    let section = added.id();
    let mut relocations = Vec::new();
    for (offset, &(name, binding, is_defined)) in (0..).step_by(2).zip(symbols) {
        let symbol = builder.add_symbol(name, is_defined.then_some(section), 0);
        symbol.st_shndx = elf::SHN_UNDEF;
        symbol.set_st_info(binding, elf::STT_NOTYPE);
        relocations.push(relocation(offset, 3, Some(symbol.id()), 0));
    }
    builder.relocate(section, relocations);
    builder.finish().unwrap()
}

fn exports(objects: &[Object]) -> Vec<String> {
    let of = |object: &Object| {
        object.symbols.iter().map(|symbol| format!("{}:{}", object.name, symbol.name)).collect::<Vec<_>>()
    };
    objects.iter().flat_map(of).collect()
}

#[test]
fn an_object_reads_back_as_it_was() {
    let (sources, sites) = sources();
    let bytes = write_object(&sample(sites), &sources).unwrap();
    assert_eq!(select(&[("a.o", &bytes)], SOURCE).unwrap().0, [sample(sites)]);
}

#[test]
fn a_changed_source_is_named_but_not_quoted() {
    let (sources, sites) = sources();
    let bytes = write_object(&sample(sites), &sources).unwrap();
    let (objects, sources) = select(&[("a.o", &bytes)], "other\ntext\nnow\n").unwrap();
    let span = objects[0].sections[0].fixups[2].site.unwrap().span;
    assert_eq!((sources.describe(span), sources.snippet(span)), ("a.asm:3:1".to_owned(), String::new()));
}

#[test]
fn an_executable_keeps_its_bytes_and_where_they_run() {
    let (sources, [first, second, _]) = sources();
    let row = |load_address, run_address, bytes: &[u8], site| {
        let kind = RowKind::Instruction { cmos: false };
        ImageRow { run_address, load_address, size: 2, bytes: bytes.to_vec(), kind, bank: None, site }
    };
    let image = Image {
        blocks: vec![Block::new(0x1000, vec![0xA9, 1, 0xA2, 2, 7]), Block::new(0xFFFF, vec![9])],
        rows: vec![row(0x1000, 0xC000, &[0xA9, 1], first), row(0x1002, 0xC000, &[0xA2, 2], second)],
        entry: Some(0x1004),
        gap_fill: 0xEA,
        ..Image::default()
    };
    let bytes = write_executable("a", &image, &sources).unwrap();
    let read = |bytes: &[u8]| {
        let mut sources = SourceMap::default();
        let image = read_executable(
            bytes,
            &mut SourceFinder::new(&MemoryLoader::default().with("a.asm", SOURCE), &mut sources),
        );
        image.inspect(|image| assert!(image.rows.is_empty() || !sources.file(FileId::new(0)).text().is_empty()))
    };
    assert_eq!(read(&bytes), Ok(image));
    for index in 0..bytes.len() {
        assert!(read(&bytes[..index]).is_err());
        let mut damaged = bytes.clone();
        damaged[index] ^= 0xFF;
        let _ = read(&damaged);
    }
}

#[test]
fn an_executable_keeps_its_banks_even_those_that_are_not_loaded() {
    let (sources, [first, second, _]) = sources();
    let ids = [0, 1].map(|index| Some(BankId::new(index)));
    let row = |index: usize, site| ImageRow {
        run_address: 0x8000,
        load_address: 0x8000,
        size: 2,
        bytes: vec![0xA9, index as u8],
        kind: RowKind::Instruction { cmos: false },
        bank: ids[index],
        site,
    };
    let label = |bank| ImageSymbol {
        name: "entry".to_owned(),
        value: 0x8000,
        kind: SymbolKind::Label,
        in_unnamed_scope: false,
        bank,
        site: None,
    };
    let image = Image {
        blocks: vec![Block::new(0x8000, vec![0xA9, 1])],
        banks: [0, 1].map(|number| Bank { name: format!("B{number}"), number: Some(number), is_copied: false }).into(),
        banked_blocks: [0, 1]
            .map(|index| Block { address: 0x8000, bytes: vec![0xA9, index as u8], bank: ids[index] })
            .into(),
        symbols: ids.map(label).into(),
        rows: vec![row(0, first), row(1, second)],
        entry: Some(0x8000),
        ..Image::default()
    };
    let bytes = write_executable("a", &image, &sources).unwrap();
    let loader = MemoryLoader::default().with("a.asm", SOURCE);
    assert_eq!(read_executable(&bytes, &mut SourceFinder::new(&loader, &mut SourceMap::default())), Ok(image));
}

/// The private sections that the release with version 1 wrote for an object and an executable. The source has two
/// bytes at `$1000`, and then one that is relocated to `$C000`.
const VERSION_1: [&[u8]; 2] = [
    b"\x01\x00\x01\x05a.asm=\x01\x04code\x00\x01\x80 \x01\x00\x00\x00\x00\x01\x00\x01\x01\x00\x00\x00\x00\x01\x00\x02\
      \x80\x80\x03\x00\x00\x00\x00\x00\x00",
    b"\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00",
];

#[test]
fn version_1_reads_as_having_no_banks() {
    let [object, executable] = VERSION_1.map(|bytes| extras::decode(bytes, 1).unwrap().1);
    assert_eq!((object.sections[0].name.as_str(), object.sections[0].address), ("code", Some(0x1000)));
    assert_eq!(object.relocated_rows, [((SectionId::new(0), 2), 0xC000)]);
    assert!(object.definitions.is_empty() && executable.banks.is_empty());
}

#[test]
fn a_later_version_is_refused() {
    let error = extras::decode(&[&[3], &VERSION_1[0][1..]].concat(), 1).err();
    assert_eq!(error, Some(ElfError::LaterVersion(3)));
}

#[test]
fn damage_never_panics_and_a_cut_is_always_noticed() {
    let (sources, sites) = sources();
    let user = foreign(".text", &[("third", elf::STB_GLOBAL, false)]);
    let library = archive(&[("a.o", &write_object(&sample(sites), &sources).unwrap())]);
    assert_eq!(select(&[("u.o", &user), ("l.a", &library)], SOURCE).unwrap().0.len(), 2);
    for index in 0..library.len() {
        let cut = select(&[("u.o", &user), ("l.a", &library[..index])], SOURCE);
        assert!(cut.is_err() || index == b"!<arch>\n".len(), "cut at {index}");
        for mask in [0x01, 0xFF] {
            let mut damaged = library.clone();
            damaged[index] ^= mask;
            let _ = select(&[("u.o", &user), ("l.a", &damaged)], SOURCE);
        }
    }
}

#[test]
fn an_archive_gives_only_what_is_needed_in_any_order() {
    let global = |name, is_defined| (name, elf::STB_GLOBAL, is_defined);
    let library = archive(&[
        ("c.o", &foreign(".text", &[global("c", true)])),
        ("unused.o", &foreign(".text", &[global("unused", true)])),
        ("b.o", &foreign(".text", &[global("b", true), global("c", false)])),
    ]);
    let user = foreign(".text", &[global("b", false), ("unused", elf::STB_WEAK, false)]);
    let (objects, _) = select(&[("l.a", &library), ("u.o", &user)], "").unwrap();
    assert_eq!(exports(&objects), ["l.a(b.o):b", "l.a(c.o):c", "the llvm-mos runtime:unused"]);
    assert_eq!(objects[3].symbols[0].value, Expression::Constant(0));
}

#[test]
fn a_strong_definition_wins_even_for_the_weak_ones_own_uses() {
    let [weak, strong] = [elf::STB_WEAK, elf::STB_GLOBAL].map(|binding| foreign(".text", &[("f", binding, true)]));
    let (objects, _) = select(&[("w.o", &weak), ("s.o", &strong), ("w2.o", &weak)], "").unwrap();
    assert_eq!(exports(&objects), ["s.o:f"]);
    assert_eq!(objects[0].sections[0].fixups[0].value, Expression::Import(ImportId::new(0), 0));
}

#[test]
fn llvm_mos_names_give_zero_page_and_the_order_of_start_up() {
    let names = [".zp.data", ".zpx", ".init.200", ".init.50", ".basic_header", ".call_main"];
    let files = names.map(|name| foreign(name, &[("__rc2", elf::STB_GLOBAL, false)]));
    let (objects, _) = select(&files.each_ref().map(|bytes| ("x.o", bytes.as_slice())), "").unwrap();
    let section = |index: usize| &objects[index].sections[0];
    assert_eq!((section(0).kind, section(1).kind), (SectionKind::ZeroPage, SectionKind::Bytes));
    assert!([4, 3, 2, 5].map(|index| &section(index).name).is_sorted());
    assert_eq!((section(6).size, &objects[6].symbols[0].value), (32, &Expression::Section(SectionId::new(0), 2)));
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    let error = |bytes: &[u8]| select(&[("f", bytes)], "").unwrap_err();
    assert_eq!(error(b"BC\xc0\xde...."), "f is LLVM bitcode, not machine code");
    assert_eq!(error(&archive(&[("m.o", b"BC\xc0\xde")])), "f(m.o) is LLVM bitcode, not machine code");
    assert_eq!(error(b"Uzna...."), "f is an object or library in cc65's own format, which rasterline does not read");
    let mut x86 = foreign(".text", &[]);
    x86[18..20].copy_from_slice(&[3, 0]);
    assert_eq!(error(&x86), "f is for another processor (ELF machine 3, not 6502)");
}
