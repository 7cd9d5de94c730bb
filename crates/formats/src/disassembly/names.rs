//! Gives addresses names that the classic dialect takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use rasterline_isa::{Instruction, Mnemonic, Mode};
use rasterline_object::{Address, Block, Image, ImageSymbol, SymbolKind};
use rasterline_source::Span;

use super::Code;

/// Words that mean something else in an operand or at the start of a line.
const RESERVED_WORDS: [&str; 7] = ["a", "x", "y", "pi", "dcb", "true", "false"];

pub(super) struct Names {
    program: Range<u32>,
    names: BTreeMap<Address, String>,
    /// For an address inside an instruction, where that instruction starts.
    anchors: HashMap<Address, Address>,
}

fn referenced_addresses(instruction: Instruction) -> impl Iterator<Item = Address> {
    let operand: Option<Address> = match instruction.opcode.mode {
        Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative => None,
        Mode::ZeroPageRelative => Some(instruction.operand & 0xFF),
        _ => Some(instruction.operand),
    };
    operand.into_iter().chain(instruction.branch_target())
}

fn legal_name(name: &str) -> String {
    let mut legal: String = name.replace(".@", "_").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let is_mnemonic: bool =
        Mnemonic::from_name(legal.as_bytes()).or(Mnemonic::from_other_spelling(legal.as_bytes())).is_some();
    let is_reserved: bool = is_mnemonic || RESERVED_WORDS.iter().any(|word| word.eq_ignore_ascii_case(&legal));
    if is_reserved || !legal.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        legal.insert(0, '_');
    }
    legal
}

impl Names {
    pub(super) fn choose(image: &Image, block: &Block, code: &Code, start: Option<Address>) -> Names {
        let mut chosen =
            Names { program: block.address.into()..block.end(), names: BTreeMap::new(), anchors: HashMap::new() };
        // Of the symbols at an address, a label beats a constant, and an outer one an inner one. Of two constants the
        // later wins: a program's own follow those that it includes, and VICE too shows the last in a label file.
        let mut symbols: Vec<&ImageSymbol> = image.symbols.iter().collect();
        symbols.sort_by_key(|symbol| {
            let is_constant: bool = symbol.kind == SymbolKind::Constant;
            let place: Option<Span> = symbol.site.filter(|_| is_constant).map(|site| site.span);
            (is_constant, symbol.in_unnamed_scope, symbol.name.contains('.'), Reverse(place))
        });
        let mut given = HashMap::<Address, &ImageSymbol>::new();
        for symbol in symbols {
            if let Ok(address) = Address::try_from(symbol.value) {
                given.entry(address).or_insert(symbol);
            }
        }
        let anchor_of = |address: Address| {
            let (&start, instruction) = code.range(..address).next_back()?;
            (address - start < instruction.opcode.size().into()).then_some(start)
        };
        let labels = given.iter().filter(|(_, symbol)| symbol.kind == SymbolKind::Label).map(|(&address, _)| address);
        let mut wanted: BTreeSet<Address> =
            labels.chain(start).filter(|&address| chosen.is_inside(address) && anchor_of(address).is_none()).collect();
        for address in code.values().copied().flat_map(referenced_addresses) {
            let anchor: Option<Address> = anchor_of(address);
            chosen.anchors.extend(anchor.map(|anchor| (address, anchor)));
            wanted.insert(anchor.unwrap_or(address));
        }
        let mut taken = HashSet::<String>::new();
        for address in wanted {
            let mut name: String = match given.get(&address) {
                Some(symbol) => legal_name(&symbol.name),
                None if !chosen.is_inside(address) => continue,
                None if Some(address) == start => "start".to_owned(),
                None => format!("{}_{address:04x}", if code.contains_key(&address) { "code" } else { "data" }),
            };
            while !taken.insert(name.clone()) {
                name = format!("{name}_{address:04x}");
            }
            chosen.names.insert(address, name);
        }
        chosen
    }

    fn is_inside(&self, address: Address) -> bool {
        self.program.contains(&address.into())
    }

    /// Whether the name of `address` is safe in an operand whose width depends on it. In a program that starts in zero
    /// page the labels depend on the widths in turn, and the assembler might settle on other ones.
    pub(super) fn is_steady(&self, address: Address) -> bool {
        self.program.start >= 0x100 || !self.is_inside(address)
    }

    /// The names that need a definition, since they are not in the program.
    pub(super) fn outside(&self) -> impl Iterator<Item = (Address, &str)> {
        self.names
            .iter()
            .filter(|&(&address, _)| !self.is_inside(address))
            .map(|(&address, name)| (address, name.as_str()))
    }

    pub(super) fn label(&self, address: Address) -> Option<&str> {
        self.names.get(&address).map(String::as_str)
    }

    pub(super) fn next_label(&self, after: Address) -> Option<Address> {
        self.names.range(after.checked_add(1)?..).next().map(|(&address, _)| address)
    }

    /// How an operand refers to `address`.
    pub(super) fn reference(&self, address: Address) -> Option<String> {
        match self.anchors.get(&address) {
            Some(&anchor) => Some(format!("{}+{}", self.label(anchor)?, address - anchor)),
            None => self.label(address).map(str::to_owned),
        }
    }
}
