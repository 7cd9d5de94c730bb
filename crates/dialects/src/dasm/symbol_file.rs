//! The symbol file, in the columns that debuggers and scripts read.

use rasterline_asm::{Assembler, Lookup, SymbolId, Value};
use rasterline_source::columns::{Columns, LOWER};

use super::operators::number;
use super::state::{Mention, Mentions, SymbolOrder, state};

const NAME_WIDTH: usize = 24;

pub(super) fn symbol_file(assembler: &mut Assembler, order: SymbolOrder) -> Vec<u8> {
    let mentions: Mentions = state(assembler).mentions.take().unwrap_or_default();
    let mut lines = Vec::<(i64, Vec<u8>, Vec<u8>)>::new();
    for (index, mention) in mentions.symbols.into_iter().enumerate() {
        let Some(Mention { reference, prefix, is_read }) = mention else { continue };
        let id = SymbolId::new(index);
        let is_formula: bool = state(assembler).formulas.contains_key(&id);
        let value: i64 = number(assembler.symbol_value(id)).filter(|_| !is_formula).unwrap_or(0);
        let mut line = Vec::<u8>::with_capacity(2 * NAME_WIDTH);
        if matches!(reference.lookup, Lookup::Current | Lookup::Regional) {
            line.decimal(prefix, 0);
            line.extend((reference.lookup == Lookup::Regional).then_some(b'$'));
        }
        line.text(assembler.names().bytes(reference.name));
        let name: Vec<u8> = line.to_ascii_lowercase();
        add_columns(&mut line, assembler.symbol_value(id), value, is_formula, is_read);
        lines.push((if order == SymbolOrder::Value { value } else { 0 }, name, line));
    }
    lines.sort_unstable();
    let key: &str = if order == SymbolOrder::Value { "address" } else { "symbol" };
    let mut file: Vec<u8> = format!("--- Symbol List (sorted by {key})\n").into_bytes();
    lines.iter().for_each(|(_, _, line)| file.text(line));
    file.text("--- End of Symbol List.\n");
    file
}

fn add_columns(line: &mut Vec<u8>, held: &Value, value: i64, is_formula: bool, is_read: bool) {
    line.pad_to(NAME_WIDTH);
    line.push(b' ');
    line.hexadecimal(value as u64, 4, LOWER);
    line.text(if held.is_settled() { b"     " } else { b" ????" });
    line.text(if matches!(held, Value::Text(_)) { b" str" } else { b"    " });
    line.text(match (is_formula, is_read) {
        (true, _) => b" eqm ( S)",
        (false, true) => b"     (R )",
        (false, false) => b"         ",
    });
    if let Value::Text(text) = held {
        line.text([b" \"", text.as_slice(), b"\""].concat());
    }
    line.push(b'\n');
}
