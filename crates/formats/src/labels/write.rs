//! The label file that VICE's monitor loads with `-moncommands`.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use rasterline_object::{Address, Image, ImageSymbol, SymbolKind};

/// One `al C:ADDRESS .NAME` line for each symbol that can be an address, by address.
///
/// VICE keeps one address for a name, so of several symbols with one name the best known keeps it and the others get
/// `__2`, `__3` and so on.
pub fn write_vice(image: &Image) -> String {
    let mut symbols: Vec<&ImageSymbol> = image.symbols.iter().collect();
    symbols.sort_by_key(|symbol| symbol.in_unnamed_scope);
    let mut written = HashSet::<(&str, Address)>::new();
    let mut uses = HashMap::<&str, usize>::new();
    let mut lines = Vec::<(Address, bool, String)>::new();
    for symbol in symbols {
        let Ok(address) = Address::try_from(symbol.value) else { continue };
        if !written.insert((&symbol.name, address)) {
            continue;
        }
        let count: &mut usize = uses.entry(&symbol.name).or_default();
        *count += 1;
        let mut name: String = symbol.name.replace(|letter: char| !is_allowed(letter), "_");
        if *count > 1 {
            let _ = write!(name, "__{count}");
        }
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
    let is_acmes = |line: &str| {
        let line: &str = line.trim_end_matches("\t; unused").trim_end_matches("\t; ?");
        line.starts_with('\t')
            && line.split_once("\t= ").is_some_and(|(_, value)| is_number(value) && value.contains(['$', '.']))
    };
    let is_beebasms = |line: &str| line.starts_with("[{") && line.ends_with("}]");
    text.lines().all(|line| line.is_empty() || is_for_vice(line) || is_acmes(line) || is_beebasms(line))
}

fn is_allowed(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.@?:".contains(letter)
}
