//! The two files in which ACME lists global symbols.

use std::path::PathBuf;

use rasterline_asm::{Assembler, GlobalSymbol, Value, Width};
use rasterline_source::columns::{Columns, LOWER};
use rasterline_source::host_path;

#[derive(Clone, Debug, Default)]
pub struct SymbolList {
    /// The file that `!symbollist` named.
    pub file: Option<String>,
    /// The symbols that are numbers, in the order in which the source first mentions them.
    symbols: Vec<GlobalSymbol>,
}

impl SymbolList {
    pub(super) fn new(assembler: &Assembler, file: Option<String>) -> SymbolList {
        SymbolList {
            file,
            symbols: assembler.global_symbols().filter(|symbol| symbol.value.as_real().is_some()).collect(),
        }
    }

    /// The path and the bytes of the file that the source asked for.
    pub(super) fn as_file(&self) -> Option<(PathBuf, Vec<u8>)> {
        Some((host_path(self.file.as_ref()?), self.as_source()))
    }

    /// Writes the list as assignments that another source can include.
    pub fn as_source(&self) -> Vec<u8> {
        let mut text = Vec::<u8>::new();
        for GlobalSymbol { name, value, was_read, .. } in &self.symbols {
            let postfix: &str = match value.width() {
                Width::Word | Width::UnsureWord => "+2",
                Width::Long => "+3",
                _ => "",
            };
            ["\t", name, postfix, "\t= "].into_iter().for_each(|part| text.text(part));
            match *value {
                Value::Integer(number, _) => {
                    text.push(b'$');
                    text.hexadecimal((number as u32).into(), 1, LOWER);
                }
                _ => text.text(format!("{:.30}", value.as_real().unwrap_or_default())),
            }
            text.text(if value.width().is_unsure() { "\t; ?" } else { "" });
            text.text(if *was_read { "\n" } else { "\t; unused\n" });
        }
        text
    }

    /// Writes the list for VICE's monitor. That shows the last name that it is given for an address, so labels come
    /// last, and what the source never uses comes first.
    pub fn for_vice(&self) -> Vec<u8> {
        let rank = |symbol: &GlobalSymbol| if symbol.is_label { 2 } else { u8::from(symbol.was_read) };
        let group = |wanted: u8| {
            let mut text = Vec::<u8>::new();
            for symbol in self.symbols.iter().filter(|symbol| rank(symbol) == wanted) {
                let Some(value) = symbol.value.as_integer() else { continue };
                text.text("al C:");
                text.hexadecimal((value as u32).into(), 4, LOWER);
                [" .", &symbol.name, "\n"].into_iter().for_each(|part| text.text(part));
            }
            text
        };
        [0, 1, 2].map(group).join(&b'\n')
    }
}
