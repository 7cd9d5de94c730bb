//! The map and the label file, laid out as ld65's are, since scripts read them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use rasterline_object::{AddressSize, Object, Symbol, SymbolKind};
use rasterline_source::columns::{Columns, UPPER};
use rasterline_source::{Location, SourceMap};

use super::place::Plan;
use crate::inputs::{ObjectId, SectionKey};

/// A symbol that any object may import.
struct Global {
    value: i64,
    is_label: bool,
    size: AddressSize,
    owner: Option<ObjectId>,
}

fn globals(plan: &mut Plan<'_>) -> BTreeMap<String, Global> {
    let mut globals = BTreeMap::<String, Global>::new();
    for (name, value) in plan.symbols.defined.iter().filter(|(name, _)| !name.starts_with('.')) {
        let is_label: bool = ["_START__", "_LAST__", "_LOAD__", "_RUN__"].iter().any(|suffix| name.ends_with(suffix));
        globals.insert(name.clone(), Global { value: *value, is_label, size: AddressSize::Absolute, owner: None });
    }
    for (id, symbol, value) in valued_symbols(plan).into_iter().filter(|(_, symbol, _)| symbol.exported) {
        let is_label: bool = symbol.kind == SymbolKind::Label;
        globals.insert(symbol.name.clone(), Global { value, is_label, size: symbol.address_size, owner: Some(id) });
    }
    globals
}

/// The symbols of every object that have a value.
pub(super) fn valued_symbols<'a>(plan: &mut Plan<'a>) -> Vec<(ObjectId, &'a Symbol, i64)> {
    let all = plan.inputs.objects().flat_map(|(id, object)| object.symbols.iter().map(move |symbol| (id, symbol)));
    all.filter_map(|(id, symbol)| Some((id, symbol, plan.symbols.value_of(id, &symbol.value)?))).collect()
}

/// Every global, and then every other label that the objects have kept, without its scopes.
pub(super) fn labels(plan: &mut Plan<'_>) -> String {
    let mut text = Vec::<u8>::new();
    let mut add_line = |name: &str, value: i64| {
        text.text("al ");
        text.hexadecimal(value as u64, 6, UPPER);
        [" .", name, "\n"].into_iter().for_each(|part| text.text(part));
    };
    globals(plan).iter().for_each(|(name, global)| add_line(name, global.value));
    for (object, symbol, value) in valued_symbols(plan) {
        if symbol.kind == SymbolKind::Label && !symbol.exported && !is_export_in_scope(plan, object, symbol) {
            add_line(&for_monitor(short_name(symbol)), value);
        }
    }
    String::from_utf8(text).unwrap_or_default()
}

pub(super) fn short_name(symbol: &Symbol) -> &str {
    symbol.name.rsplit('.').next().unwrap_or_default()
}

/// Whether `symbol` is one of its object's exports again, under its full name.
pub(super) fn is_export_in_scope(plan: &Plan<'_>, object: ObjectId, symbol: &Symbol) -> bool {
    let export: Option<&(ObjectId, &Symbol)> = plan.symbols.exports.get(short_name(symbol));
    !symbol.exported && export.is_some_and(|&(owner, export)| owner == object && export.value == symbol.value)
}

/// The mark in the name of a macro's local label is not one that monitors take.
pub(super) fn for_monitor(name: &str) -> Cow<'_, str> {
    if name.contains('`') { name.replace('`', "__").into() } else { name.into() }
}

/// An object's name without its folders.
fn module_name(object: &Object) -> &str {
    object.name.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn heading(title: &str) -> String {
    format!("{title}\n{}\n", "-".repeat(title.len()))
}

pub(super) fn map(plan: &mut Plan<'_>, is_verbose: bool, sources: &SourceMap) -> String {
    let mut users = BTreeMap::<&str, String>::new();
    for (_, object) in plan.inputs.objects() {
        for import in &object.imports {
            let place =
                |Location { file, line, .. }: Location| format!("{}({line})", sources.file(file).path().display());
            let place: String = import.site.map(|site| place(sources.location(site.span))).unwrap_or_default();
            let _ = writeln!(users.entry(&import.name).or_default(), "    {:<25} {place}", module_name(object));
        }
    }
    let mut globals: Vec<(String, Global)> = globals(plan).into_iter().collect();
    globals.retain(|(name, _)| is_verbose || users.contains_key(name.as_str()));
    let exports = |globals: &[(String, Global)]| {
        let entry = |(name, Global { value, is_label, size, .. }): &(String, Global)| {
            let used: char = if users.contains_key(name.as_str()) { 'R' } else { ' ' };
            let kind: char = if *is_label { 'L' } else { 'E' };
            let size: char = if *size == AddressSize::ZeroPage { 'Z' } else { 'A' };
            format!("{name:<25} {value:06X} {used}{kind}{size}    ")
        };
        globals.chunks(2).map(|pair| pair.iter().map(entry).collect::<String>()).collect::<Vec<String>>().join("\n")
            + "\n"
    };
    let mut imports = String::new();
    for (name, global) in &globals {
        let owner: &str = global.owner.map_or("[linker generated]", |id| module_name(plan.inputs.object(id)));
        let _ = write!(imports, "{name} ({owner}):\n{}", users.get(name.as_str()).map_or("", String::as_str));
    }
    let by_name: String = exports(&globals);
    globals.sort_by_key(|(_, global)| global.value);
    let parts: [(&str, String); 5] = [
        ("Modules list:", modules(plan, is_verbose)),
        ("Segment list:", segments(plan, is_verbose)),
        ("Exports list by name:", by_name),
        ("Exports list by value:", exports(&globals)),
        ("Imports list:", imports),
    ];
    parts.map(|(title, body)| heading(title) + &body).join("\n\n") + "\n"
}

fn modules(plan: &Plan<'_>, is_verbose: bool) -> String {
    // The offset of each section in its segment, and the padding before it.
    let mut places = BTreeMap::<SectionKey, (u32, u32)>::new();
    for segment in &plan.segments {
        let mut end: u32 = 0;
        for &(key, offset) in &segment.members {
            places.insert(key, (offset, offset - end));
            end = offset.saturating_add(plan.inputs.section(key).size);
        }
    }
    let mut bodies: Vec<String> =
        plan.inputs.objects().map(|(_, object)| format!("{}:\n", module_name(object))).collect();
    for (key, (offset, padding)) in places {
        let rasterline_object::Section { name, size, alignment, .. } = plan.inputs.section(key);
        if is_verbose || *size > 0 {
            let body: &mut String = &mut bodies[plan.inputs.owner(key).index()];
            let _ = writeln!(
                body,
                "    {name:<17} Offs={offset:06X}  Size={size:06X}  Align={alignment:05X}  Fill={padding:04X}"
            );
        }
    }
    bodies.concat()
}

fn segments(plan: &Plan<'_>, is_verbose: bool) -> String {
    let shown = plan.segments.iter().filter(|segment| is_verbose || segment.size > 0);
    let mut rows: Vec<(u32, &str, u32, u32)> = shown
        .filter_map(|segment| Some((segment.run?, segment.rule.name.as_str(), segment.size, segment.alignment)))
        .collect();
    rows.sort_unstable();
    let mut text: String = format!("Name                   Start     End    Size  Align\n{}\n", "-".repeat(52));
    for (start, name, size, alignment) in rows {
        let last: u32 = start.saturating_add(size.saturating_sub(1));
        let _ = writeln!(text, "{name:<20}  {start:06X}  {last:06X}  {size:06X}  {alignment:05X}");
    }
    text
}
