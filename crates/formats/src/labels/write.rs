//! The label file that VICE's monitor loads with `-moncommands`.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use rasterline_object::{Address, Image, ImageSymbol, SymbolKind};

/// In VICE's monitor these names, in this letter case, stand for the registers, and no label may have one.
const VICE_REGISTERS: [&str; 8] = ["PC", "A", "X", "Y", "SP", "FL", "LIN", "CYC"];

/// One `al C:ADDRESS .NAME` line for each symbol that can be an address, by address.
///
/// VICE keeps one address for a name, so of several symbols with one name the best known keeps it and the others get
/// `__2`, `__3` and so on.
pub fn write_vice(image: &Image) -> String {
    let mut symbols: Vec<&ImageSymbol> = image.symbols.iter().collect();
    symbols.sort_by_key(|symbol| symbol.in_unnamed_scope);
    let mut written = HashSet::<(&str, Address)>::new();
    let mut uses = HashMap::<String, usize>::new();
    let mut lines = Vec::<(Address, bool, String)>::new();
    for symbol in symbols {
        let Ok(address) = Address::try_from(symbol.value) else { continue };
        if !written.insert((&symbol.name, address)) {
            continue;
        }
        let mut name: String = name_for_vice(&symbol.name);
        while let Some(count) = uses.get_mut(&name) {
            *count += 1;
            let _ = write!(name, "__{count}");
        }
        uses.insert(name.clone(), 1);
        lines.push((address, symbol.kind == SymbolKind::Label, name));
    }
    // Of several names for an address VICE shows the last, so labels come after constants.
    lines.sort();
    lines.iter().map(|(address, _, name)| format!("al C:{address:04x} .{name}\n")).collect()
}

/// Whether `text` is a list of symbols exactly as rasterline or one of its stand-ins writes it, with no line or comment
/// of anybody's own: for VICE, or in ACME's or BeebAsm's form.
pub fn is_untouched(text: &str) -> bool {
    let is_number = |text: &str| text.bytes().all(|digit| digit.is_ascii_hexdigit() || b"C:$-.".contains(&digit));
    let is_for_vice = |line: &str| match line.split(' ').collect::<Vec<&str>>()[..] {
        ["al", address, name] => is_number(address) && name.starts_with('.'),
        _ => false,
    };
    let is_acmes_value = |value: &str| match value.strip_prefix('$') {
        Some(digits) => u32::from_str_radix(digits, 16).is_ok_and(|number| format!("{number:x}") == digits),
        None => value.contains('.') && is_number(value),
    };
    let is_acmes = |line: &str| {
        let line: &str = line.trim_end_matches("\t; unused").trim_end_matches("\t; ?");
        line.starts_with('\t') && line.split_once("\t= ").is_some_and(|(_, value)| is_acmes_value(value))
    };
    let is_beebasms = |line: &str| line.starts_with("[{") && line.ends_with("}]");
    text.lines().all(|line| line.is_empty() || is_for_vice(line) || is_acmes(line) || is_beebasms(line))
}

/// The nearest name that VICE takes. Where it can, this is one that our reader turns back into `name`.
fn name_for_vice(name: &str) -> String {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_.@?:".contains(letter);
    let name: String = name.replace(|letter: char| !is_allowed(letter), "_");
    match name.as_bytes().first() {
        Some(b'.') => name.replacen('.', ":", 1),
        Some(b'0'..=b'9') | None => format!("_{name}"),
        _ if VICE_REGISTERS.contains(&name.as_str()) => name + ":",
        _ => name,
    }
}
