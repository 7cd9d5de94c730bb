//! Tells a disassembly as it was written from one that somebody has worked on. Each statement's comment repeats its
//! bytes, so most edits show.

use rasterline_isa::{Address, Cpu, Instruction};

use super::{INDENT, STATEMENT_WIDTH, readable};

/// Whether nobody has added a line or a comment to `text`, or changed an instruction. Names may have changed.
pub fn is_untouched(text: &str) -> bool {
    text.lines().any(is_statement) && text.lines().all(|line| is_statement(line) || is_frame(line))
}

/// A blank line, a label, a definition, the origin or the CPU.
fn is_frame(line: &str) -> bool {
    let is_address = |digits: &str| Address::from_str_radix(digits, 16).is_ok();
    let is_name = |name: &str| name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
    match (line.strip_prefix(INDENT), line.split_once(" = $")) {
        (Some(directive), None) => directive.starts_with(".cpu \"") && directive.ends_with('"'),
        (Some(directive), Some((_, address))) => directive.starts_with("* = ") && is_address(address),
        (None, Some((name, address))) => is_name(name) && is_address(address),
        (None, None) => line.is_empty() || line.strip_suffix(':').is_some_and(is_name),
    }
}

fn is_statement(line: &str) -> bool {
    agrees_with_its_comment(line).unwrap_or(false)
}

/// `None` if `line` does not have the form of a statement.
fn agrees_with_its_comment(line: &str) -> Option<bool> {
    let (padded, comment): (&str, &str) = line.strip_prefix(INDENT)?.split_once(" ; ")?;
    let (address, remark): (&str, &str) = comment.split_once("  ").unwrap_or((comment, ""));
    let address = Address::from_str_radix(address, 16).ok()?;
    let statement: &str = Some(padded.trim_end()).filter(|_| padded.len() >= STATEMENT_WIDTH)?;
    Some(if statement.starts_with(".fill ") {
        remark.is_empty()
    } else if let Some(list) = statement.strip_prefix(".byte $") {
        let bytes: Vec<u8> = bytes_of(list, ",$")?;
        remark == readable(&bytes).trim_end() || spells(remark, address, &bytes)
    } else {
        spells(statement, address, &bytes_of(remark, " ")?)
    })
}

fn bytes_of(list: &str, separator: &str) -> Option<Vec<u8>> {
    list.split(separator).map(|byte| u8::from_str_radix(byte, 16).ok()).collect()
}

/// Whether `text` is the instruction that `bytes` are to any CPU, perhaps with names for its addresses.
fn spells(text: &str, address: Address, bytes: &[u8]) -> bool {
    let is_it = |instruction: Instruction| {
        let (plain, named): (String, String) = (instruction.text(|_| None), instruction.text(|_| Some("?".to_owned())));
        let around_names = named.split_once('?').zip(named.rsplit_once('?'));
        text == plain
            || around_names.is_some_and(|((before, _), (_, after))| {
                let operand: Option<&str> = text.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
                operand.is_some_and(|operand| operand.contains(',') || !operand.starts_with(['$', '#']))
            })
    };
    Cpu::ALL.into_iter().filter_map(|cpu| Instruction::decode(cpu, address, bytes)).any(is_it)
}
