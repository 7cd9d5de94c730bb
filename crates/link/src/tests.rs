//! Properties of placement, checked on the linked image alone. Messages are tested through the command.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rasterline_object::{
    AddressSize, Expression, Import, ImportId, Object, Overlap, Section, SectionId, SectionKind, Symbol, SymbolKind,
};

use crate::{Layout, Linked, Position, Region, SegmentRule, link};

fn section(name: &str, kind: SectionKind, size: u32) -> Section {
    let bytes = if kind == SectionKind::Bytes { vec![0xEA; size as usize] } else { Vec::new() };
    Section { size, bytes, ..Section::new(name, kind) }
}

fn symbol(name: String, value: Expression) -> Symbol {
    let (kind, address_size) = (SymbolKind::Label, AddressSize::Absolute);
    Symbol { name, value, kind, address_size, exported: true, in_unnamed_scope: false, defined_at: None, site: None }
}

/// An object with a label at the start of each section, named by its number.
fn object(sections: Vec<Section>) -> Object {
    let label = |index: usize| symbol(index.to_string(), Expression::Section(SectionId::new(index), 0));
    Object { symbols: (0..sections.len()).map(label).collect(), sections, ..Object::default() }
}

fn addresses(sections: Vec<Section>) -> Vec<i64> {
    let linked = link(&[object(sections)], &Layout::default());
    assert_eq!(linked.diagnostics, []);
    linked.image.symbols.iter().map(|symbol| symbol.value).collect()
}

fn code(name: &str, size: u32) -> Section {
    section(name, SectionKind::Bytes, size)
}

#[test]
fn code_comes_first_and_variables_last() {
    let variable = section("var.a", SectionKind::Reserved, 9);
    let table = Section { alignment: 256, ..code("table", 16) };
    let sections = vec![variable, table, code("text", 5), code("code", 3), code("table", 0)];
    assert_eq!(addresses(sections), [0x0910, 0x0900, 0x0804, 0x0801, 0x0910]);
}

#[test]
fn data_follows_fixed_code_rather_than_stretch_the_file() {
    let fixed = Section { address: Some(0xC000), ..code("code", 3) };
    assert_eq!(addresses(vec![code("text", 5), fixed]), [0xC003, 0xC000]);
}

#[test]
fn nothing_slips_in_front_of_aligned_code() {
    assert_eq!(addresses(vec![Section { alignment: 256, ..code("code", 3) }, code("text", 5)]), [0x0900, 0x0903]);
}

#[test]
fn graphics_avoid_the_character_rom() {
    let font = Section { alignment: 0x800, vic_bank: Some(0), ..code("font", 0x800) };
    assert_eq!(addresses(vec![code("code", 3), font]), [0x0801, 0x2000]);
}

#[test]
fn graphics_get_their_bank_even_if_source_order_would_fill_it() {
    let font = Section { alignment: 0x800, vic_bank: Some(0), ..code("font", 0x800) };
    assert_eq!(addresses(vec![code("code", 0x2000), code("music", 0x2000), font]), [0x0801, 0x4000, 0x3800]);
}

#[test]
fn zero_page_is_packed_when_source_order_would_waste_it() {
    let variable = |size| section("zp.v", SectionKind::ZeroPage, size);
    assert_eq!(addresses(vec![variable(1), variable(8), variable(4)]), [0x06, 0xF7, 0x02]);
}

#[test]
fn later_bytes_win_where_overlap_is_allowed() {
    let at = |address, bytes: &[u8]| Section {
        address: Some(address),
        bytes: bytes.to_vec(),
        overlap: Overlap::Allow,
        ..code("code", bytes.len() as u32)
    };
    let linked = link(&[object(vec![at(11, &[1, 1, 1, 1]), at(12, &[2]), at(10, &[3, 3])])], &Layout::default());
    assert_eq!(linked.image.flatten().unwrap().bytes, [3, 3, 2, 1, 1]);
}

#[test]
fn a_long_chain_of_exports_resolves_and_a_circle_is_an_error() {
    let chain = |last: Expression| {
        let import = |index: usize| Import { name: index.to_string(), address_size: AddressSize::Absolute, site: None };
        let next = |index: usize| symbol(index.to_string(), Expression::Import(ImportId::new(index + 1), 1));
        let symbols = (0..20_000).map(next).chain([symbol("20000".into(), last)]).collect();
        link(
            &[Object { imports: (0..=20_000).map(import).collect(), symbols, ..Object::default() }],
            &Layout::default(),
        )
    };
    assert_eq!(chain(Expression::Constant(0)).image.symbols[0].value, 20_000);
    let circle = chain(Expression::Import(ImportId::new(0), 0));
    let messages: Vec<&str> = circle.diagnostics.iter().map(|error| error.message.as_str()).collect();
    assert_eq!(messages, ["`20000` is defined in terms of itself"]);
}

fn any_section() -> impl Strategy<Value = Section> {
    let size = prop_oneof![1 => Just(0), 6 => 1..300_u32, 2 => 300..9000_u32];
    let alignment = prop::sample::select(vec![1, 1, 1, 2, 3, 64, 256, 0x800]);
    let address = prop::option::weighted(0.1, 0x0800..0xC000_u16);
    let block = prop::option::weighted(0.3, (0..300_u32, 1..200_u32));
    (0..10_usize, size, alignment, address, block, prop::option::weighted(0.15, 0..4_u8)).prop_map(
        |(choice, size, alignment, address, block, vic_bank)| {
            let names = ["code", "code", "data", "data.b", "high", "moved", "moved.b", "var.a", "var.b"];
            let Some(name) = names.get(choice) else { return section("zp.a", SectionKind::ZeroPage, size % 4) };
            let plain =
                section(name, if name.starts_with("var") { SectionKind::Reserved } else { SectionKind::Bytes }, size);
            let same_page = block.map(|(start, length)| (start.min(size)..(start + length).min(size), None));
            match address {
                Some(_) => Section { address, ..plain },
                None if name.starts_with("moved") || *name == "high" => Section { alignment, ..plain },
                None => Section { alignment, vic_bank, same_page: same_page.into_iter().collect(), ..plain },
            }
        },
    )
}

fn layout() -> Layout {
    let rule = |name: &str| SegmentRule { name: name.to_owned(), optional: true, ..SegmentRule::default() };
    let high = SegmentRule { load: Position::Within(vec![Region::inclusive(0x6000, 0x9FFF)]), ..rule("high") };
    let moved = SegmentRule { run: Some(Position::Within(vec![Region::inclusive(0xA000, 0xCFFF)])), ..rule("moved") };
    let reserved = vec![("music".to_owned(), Region::inclusive(0x3000, 0x33FF))];
    Layout { segments: vec![high, moved], reserved, ..Layout::default() }
}

/// Checks every section that got an address, whether or not all did.
fn check_constraints(sections: &[Section], linked: &Linked) {
    let mut owners: Vec<Option<usize>> = vec![None; 0x1_0000];
    for label in &linked.image.symbols {
        let index: usize = label.name.parse().unwrap();
        let (section, start) = (&sections[index], label.value as u32);
        let end = start + section.size;
        if let Some(address) = section.address {
            assert_eq!(start, address.into());
            continue;
        }
        let within = |first: u32, last: u32| first <= start && end <= last + 1;
        let avoids = |first: u32, last: u32| section.size == 0 || end <= first || start > last;
        assert_eq!(start % section.alignment, 0);
        assert!(avoids(0x3000, 0x33FF) && avoids(0xD000, 0xDFFF));
        assert!(match (section.name.as_str(), section.vic_bank.map(u32::from)) {
            ("zp.a", _) => within(0x02, 0x06) || within(0xF7, 0xFE),
            ("high", _) => within(0x6000, 0x9FFF),
            ("moved" | "moved.b", _) => within(0xA000, 0xCFFF),
            (_, Some(bank)) =>
                within(bank * 0x4000, bank * 0x4000 + 0x3FFF) && avoids(0x1000, 0x1FFF) && avoids(0x9000, 0x9FFF),
            _ => within(0x0801, 0x9FFF) || within(0xC000, 0xCFFF),
        });
        for (block, _) in section.same_page.iter().filter(|(block, _)| !block.is_empty()) {
            assert_eq!((start + block.start) / 256, (start + block.end - 1) / 256);
        }
        for other in sections.iter().filter(|other| other.size > 0) {
            assert!(other.address.is_none_or(|fixed| avoids(fixed.into(), u32::from(fixed) + other.size - 1)));
        }
        for owner in &mut owners[start as usize..end as usize] {
            assert_eq!(owner.replace(index), None, "section {index} lies on another");
        }
    }
    if linked.has_errors() {
        return;
    }
    assert_eq!(linked.image.symbols.len(), sections.len());
    // Copied sections' load addresses have no labels: no byte may be lost, or loaded where something else is to be.
    let loaded = linked.image.blocks.iter().flat_map(|block| u32::from(block.address)..block.end());
    let is_there_at_load =
        |owner: usize| !sections[owner].bytes.is_empty() && !sections[owner].name.starts_with("moved");
    assert!(loaded.clone().all(|address| owners[address as usize].is_none_or(is_there_at_load)));
    assert_eq!(loaded.count(), sections.iter().map(|section| section.bytes.len()).sum::<usize>());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6502), failure_persistence: None, ..Config::with_cases(400) })]

    #[test]
    fn placement_keeps_every_constraint_and_repeats_itself(sections in prop::collection::vec(any_section(), 1..30)) {
        let objects = [object(sections.clone())];
        let linked = link(&objects, &layout());
        check_constraints(&sections, &linked);
        let again = link(&objects, &layout());
        prop_assert_eq!((linked.image, linked.map, linked.diagnostics), (again.image, again.map, again.diagnostics));
    }

    #[test]
    fn what_fits_in_a_row_is_placed_in_a_row(sizes in prop::collection::vec(0..1900_u32, 1..20)) {
        let starts: Vec<i64> = (0..sizes.len()).map(|index| 0x0801 + i64::from(sizes[..index].iter().sum::<u32>())).collect();
        prop_assert_eq!(addresses(sizes.iter().map(|&size| code("code", size)).collect()), starts);
    }
}
