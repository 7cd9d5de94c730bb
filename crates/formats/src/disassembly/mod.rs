//! A program as classic source that assembles back to the same bytes.

mod names;
mod trace;
mod untouched;

use std::collections::BTreeMap;
use std::fmt::Write;

use rasterline_isa::{Cpu, Instruction, Mode};
use rasterline_object::{Address, Block, Image};

use crate::flat::start_address;
use names::Names;
pub use untouched::is_untouched;

const BYTES_PER_LINE: usize = 8;
/// A run of one byte that is this long becomes a `.fill`.
const SHORTEST_FILL: usize = 16;
const STATEMENT_WIDTH: usize = 31;
const INDENT: &str = "        ";

/// The instructions by address. No two share a byte.
type Code = BTreeMap<Address, Instruction>;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub cpu: Cpu,
    /// Addresses that are known to hold code, besides the program's start.
    pub entries: Vec<Address>,
    /// Take every byte that can be as part of an instruction, rather than follow the flow of control.
    pub linear: bool,
}

/// The image's symbols become labels, and other addresses that the code refers to get names of their own.
pub fn write(image: &Image, options: &Options) -> String {
    // The source cannot choose what fills its gaps, so it has none.
    let Some(block) = image.flatten() else { return String::new() };
    let code: Code = trace::find_code(image, &block, options);
    let names = Names::choose(image, &block, &code, start_address(image));
    let mut text = String::new();
    if options.cpu != Cpu::default() {
        let _ = writeln!(text, "{INDENT}.cpu \"{}\"\n", options.cpu);
    }
    let definitions: String = names.outside().map(|(address, name)| format!("{name} = {}\n", hex(address))).collect();
    let _ = writeln!(
        text,
        "{definitions}{}{INDENT}* = ${:04x}",
        if definitions.is_empty() { "" } else { "\n" },
        block.address
    );
    let mut offset: usize = 0;
    while offset < block.bytes.len() {
        let address = block.address + offset as Address;
        if let Some(name) = names.label(address) {
            let _ = writeln!(text, "{name}:");
        }
        let (statement, size, remark): (String, usize, String) = match code.get(&address) {
            Some(&instruction) => spell(instruction, &block.bytes[offset..], options.cpu, &names),
            None => data(&block, address, &code, &names),
        };
        let _ =
            writeln!(text, "{}", format!("{INDENT}{statement:<STATEMENT_WIDTH$} ; {address:04x}  {remark}").trim_end());
        if code.get(&address).is_some_and(|&instruction| trace::ends_flow(instruction))
            && offset + size < block.bytes.len()
        {
            text.push('\n');
        }
        offset += size;
    }
    text
}

fn hex(address: Address) -> String {
    if address < 0x100 { format!("${address:02x}") } else { format!("${address:04x}") }
}

fn byte_list(bytes: &[u8]) -> String {
    format!(".byte {}", bytes.iter().map(|byte| format!("${byte:02x}")).collect::<Vec<String>>().join(","))
}

/// An instruction that the assembler would encode otherwise, or refuse, is written as its bytes.
fn spell(instruction: Instruction, bytes: &[u8], cpu: Cpu, names: &Names) -> (String, usize, String) {
    let bytes: &[u8] = &bytes[..instruction.opcode.size().into()];
    let is_canonical: bool = cpu.encode(instruction.opcode.mnemonic, instruction.opcode.mode) == Some(bytes[0]);
    let wraps: bool = instruction.branch_target().is_some_and(|target| target.abs_diff(instruction.address) > 0x100);
    let is_branch: bool = instruction.opcode.mode == Mode::Relative;
    let text: String =
        instruction.text(|address| names.reference(address).filter(|_| is_branch || names.is_steady(address)));
    match is_canonical && !wraps {
        true => (text, bytes.len(), bytes.iter().map(|byte| format!("{byte:02x} ")).collect()),
        false => (byte_list(bytes), bytes.len(), text),
    }
}

/// One line of the data at `address`, which stops at the next label or instruction.
fn data(block: &Block, address: Address, code: &Code, names: &Names) -> (String, usize, String) {
    let next_code: Option<Address> = code.range(address..).next().map(|(&start, _)| start);
    let end: u32 = next_code.into_iter().chain(names.next_label(address)).map(u32::from).fold(block.end(), u32::min);
    let bytes: &[u8] = &block.bytes[usize::from(address - block.address)..(end - u32::from(block.address)) as usize];
    let run: usize = bytes.iter().take_while(|&&byte| byte == bytes[0]).count();
    if run >= SHORTEST_FILL {
        return (format!(".fill {run}, ${:02x}", bytes[0]), run, String::new());
    }
    let bytes: &[u8] = &bytes[..bytes.len().min(BYTES_PER_LINE)];
    (byte_list(bytes), bytes.len(), readable(bytes))
}

fn readable(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if (b' '..=b'~').contains(&byte) { char::from(byte) } else { '.' }).collect()
}
