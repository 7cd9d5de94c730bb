//! The programs in a machine. This is the one place that translates between names, addresses and source lines.

use std::sync::{Arc, OnceLock};

use rasterline_formats::{crt, flat};
use rasterline_isa::{Cpu, Instruction, Mode, Opcode};
use rasterline_object::{Address, Image, ImageRow, ImageSymbol, RowKind, SymbolKind};
use rasterline_sim::Cartridge;
use rasterline_source::{Diagnostic, Location, Site, SourceMap, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cartridge;

/// How far after a label an address may be and still be named by it.
const NAMING_REACH: Address = 0x100;
const MEANINGS_SHOWN: usize = 6;

/// A program as the host read it.
#[derive(Clone, Default)]
pub struct Program {
    pub image: Image,
    /// What the image's sites point into.
    pub sources: SourceMap,
    /// If the program is a cartridge, the image's blocks are its ROMs.
    pub cartridge: Option<Arc<Cartridge>>,
}

impl Program {
    /// Works out the program's entry, where its cartridge or its BASIC line gives one.
    pub fn new(mut image: Image, sources: SourceMap, cartridge: Option<&crt::Cartridge>) -> Program {
        image.entry = match cartridge {
            Some(cartridge) => Some(cartridge::entry(cartridge)),
            None => image.entry.or_else(|| flat::basic_sys(&image)),
        };
        Program { image, sources, cartridge: cartridge.map(cartridge::plug_in) }
    }
}

/// All the programs in one machine.
#[derive(Default)]
pub struct Programs {
    parts: Vec<Arc<Program>>,
    /// By the last part of the name: the program and the symbol in it.
    by_name: OnceLock<FxHashMap<String, Vec<(usize, usize)>>>,
    /// By address, the best name for each.
    by_address: OnceLock<Vec<(Address, String)>>,
    zero_page_names: OnceLock<FxHashSet<Vec<u8>>>,
    instruction_rows: OnceLock<FxHashMap<Address, Vec<(usize, usize)>>>,
}

/// A user may write `main::loop` for `main.loop`.
fn with_dots(name: &str) -> String {
    name.replace("::", ".")
}

fn last_part(name: &str) -> &str {
    name.rsplit(['.', '@']).next().unwrap_or(name)
}

/// Whether `name` is what `full` is called from inside one of its scopes.
fn is_short_for(name: &str, full: &str) -> bool {
    full.strip_suffix(name).is_some_and(|scopes| scopes.ends_with(['.', '@']) || name.starts_with('@'))
}

/// Of two symbols whose whole name is `name`, one that is in no unnamed scope has the lower rank, and wins.
fn whole_name_rank(name: &str, symbol: &ImageSymbol) -> Option<u8> {
    (symbol.name == name).then_some(u8::from(symbol.in_unnamed_scope))
}

/// The first name in the operand of each instruction that addresses zero page.
fn zero_page_operands(program: &Program) -> impl Iterator<Item = &[u8]> {
    program.image.rows.iter().filter_map(|row| {
        let opcode: Opcode = opcode_of(row)?;
        let is_zero_page: bool = opcode.size() == 2 && !matches!(opcode.mode, Mode::Immediate | Mode::Relative);
        let words = program.sources.bytes(row.site.span).split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        words.filter(|word| !word.is_empty()).nth(1).filter(|_| is_zero_page)
    })
}

/// The opcode that a row begins with, if it is an instruction.
pub(crate) fn opcode_of(row: &ImageRow) -> Option<Opcode> {
    let RowKind::Instruction { cmos } = row.kind else { return None };
    Some(if cmos { Cpu::Wdc65c02 } else { Cpu::Nmos6510 }.decode(*row.bytes.first()?))
}

impl Programs {
    pub fn new(parts: Vec<Arc<Program>>) -> Programs {
        Programs { parts, ..Programs::default() }
    }

    pub fn of(program: Program) -> Programs {
        Programs::new(vec![Arc::new(program)])
    }

    pub fn parts(&self) -> &[Arc<Program>] {
        &self.parts
    }

    pub fn symbols(&self) -> impl Iterator<Item = &ImageSymbol> {
        self.parts.iter().flat_map(|part| &part.image.symbols)
    }

    /// Without sources, nothing says whether a small constant is the address of a variable.
    pub fn has_sources(&self) -> bool {
        self.parts.iter().any(|part| !part.image.rows.is_empty())
    }

    /// Where the first program that says so starts.
    pub fn entry(&self) -> Option<Address> {
        self.parts.iter().find_map(|part| part.image.entry)
    }

    fn candidates(&self, name: &str) -> impl Iterator<Item = (&Program, &ImageSymbol)> + Clone {
        let index: &FxHashMap<String, Vec<(usize, usize)>> = self.by_name.get_or_init(|| {
            let mut index: FxHashMap<String, Vec<(usize, usize)>> = FxHashMap::default();
            for (part, program) in self.parts.iter().enumerate() {
                for (place, symbol) in program.image.symbols.iter().enumerate() {
                    index.entry(last_part(&symbol.name).to_owned()).or_default().push((part, place));
                }
            }
            index
        });
        let places: &[(usize, usize)] = index.get(last_part(name)).map_or(&[], Vec::as_slice);
        places.iter().map(|&(part, place)| (&*self.parts[part], &self.parts[part].image.symbols[place]))
    }

    pub fn has_symbol(&self, name: &str) -> bool {
        self.candidates(name).any(|(_, symbol)| symbol.name == name)
    }

    /// The symbol with this whole name or, failing that, the one that is so called inside a scope.
    pub fn resolve(&self, name: &str) -> Result<&ImageSymbol, Box<Diagnostic>> {
        self.choose(name, |symbol| {
            whole_name_rank(name, symbol).or_else(|| is_short_for(name, &symbol.name).then_some(1))
        })
    }

    /// Of the symbols that could be meant by `name`, the one of the lowest rank. Several of that rank must agree.
    fn choose(&self, name: &str, rank: impl Fn(&ImageSymbol) -> Option<u8>) -> Result<&ImageSymbol, Box<Diagnostic>> {
        let best: Option<u8> = self.candidates(name).filter_map(|(_, symbol)| rank(symbol)).min();
        let meanings: Vec<(&Program, &ImageSymbol)> =
            self.candidates(name).filter(|(_, symbol)| best.is_some() && rank(symbol) == best).collect();
        match meanings.as_slice() {
            [] => Err(Box::new(self.unknown(name))),
            [(_, first), others @ ..] if others.iter().all(|(_, other)| other.value == first.value) => Ok(first),
            _ => Err(Box::new(ambiguous(name, &meanings))),
        }
    }

    /// The value of the symbol that [`Programs::resolve`] finds, which must be an address.
    pub fn address_of(&self, name: &str) -> Result<Address, Box<Diagnostic>> {
        let value: i64 = self.resolve(&with_dots(name))?.value;
        Address::try_from(value)
            .map_err(|_| Diagnostic::error(format!("`{name}` is {value}, which is not an address")).into())
    }

    /// Whether `name` has any meaning for [`Programs::address_of`], even an ambiguous one.
    pub fn knows(&self, name: &str) -> bool {
        let name: String = with_dots(name);
        self.candidates(&name).any(|(_, symbol)| symbol.name == name || is_short_for(&name, &symbol.name))
    }

    /// The value of the symbol whose whole name this is. `None` if there is no such symbol, or several that differ.
    pub fn value_of_whole_name(&self, name: &str) -> Option<i64> {
        let symbol: &ImageSymbol = self.choose(name, |symbol| whole_name_rank(name, symbol)).ok()?;
        Some(symbol.value)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let diagnostic: Diagnostic = Diagnostic::error(format!("unknown name `{name}`"));
        if !self.parts.is_empty() && self.symbols().next().is_none() {
            return diagnostic
                .help("the program has no labels; give its label file: `load \"game.prg\" labels \"game.sym\"`");
        }
        diagnostic.suggest(closest(name, self.symbols().flat_map(|symbol| [&symbol.name, last_part(&symbol.name)])))
    }

    /// Whether `symbol` is a label, or a constant that the program uses as a variable in zero page.
    pub fn is_address(&self, symbol: &ImageSymbol) -> bool {
        let find = || self.parts.iter().flat_map(|part| zero_page_operands(part)).map(<[u8]>::to_vec).collect();
        symbol.kind == SymbolKind::Label
            || symbol.value <= 0xFF
                && self.zero_page_names.get_or_init(find).contains(last_part(&symbol.name).as_bytes())
    }

    fn names(&self) -> &[(Address, String)] {
        self.by_address.get_or_init(|| {
            // A constant names an address only if it is large or used as one, or if that cannot be known.
            let has_sources: bool = self.has_sources();
            let is_address = |symbol: &&ImageSymbol| self.is_address(symbol) || symbol.value > 0xFF || !has_sources;
            let mut symbols: Vec<(Address, &ImageSymbol)> = self
                .symbols()
                .filter(is_address)
                .filter_map(|symbol| Some((Address::try_from(symbol.value).ok()?, symbol)))
                .collect();
            // Of two labels in a row the later is the better name: the earlier often marks the end of something.
            symbols.sort_by_cached_key(|&(address, symbol)| {
                let scopes: usize = symbol.name.matches(['.', '@']).count();
                let is_end: bool = symbol.name.to_lowercase().ends_with("end");
                let place =
                    std::cmp::Reverse(symbol.site.filter(|_| symbol.kind == SymbolKind::Label).map(|site| site.span));
                (
                    address,
                    symbol.kind != SymbolKind::Label,
                    symbol.in_unnamed_scope,
                    scopes,
                    is_end,
                    place,
                    &symbol.name,
                )
            });
            symbols.dedup_by_key(|(address, _)| *address);
            symbols.into_iter().map(|(address, symbol)| (address, symbol.name.clone())).collect()
        })
    }

    /// The label that is exactly at `address`.
    pub fn label_at(&self, address: Address) -> Option<&str> {
        self.label_before(address).filter(|&(_, distance)| distance == 0).map(|(name, _)| name)
    }

    /// A label on an operand names nothing beyond its own instruction.
    fn label_before(&self, address: Address) -> Option<(&str, Address)> {
        let is_spent = |start: Address| {
            let mut holders =
                (1..=2).flat_map(|back| self.rows_at(start.wrapping_sub(back)).map(move |(_, row)| (row, back)));
            holders
                .any(|(row, back)| row.size > back.into() && u32::from(address - start) >= row.size - u32::from(back))
        };
        let names: &[(Address, String)] = self.names();
        let earlier: &[(Address, String)] = &names[..names.partition_point(|(at, _)| *at <= address)];
        earlier.iter().rfind(|(start, _)| !is_spent(*start)).map(|(start, name)| (name.as_str(), address - start))
    }

    /// The label that `address` most likely belongs to, and how far after it that is.
    pub fn label_near(&self, address: Address) -> Option<(&str, Address)> {
        let (name, distance): (&str, Address) = self.label_before(address)?;
        let covers =
            |from: Address, size: u32| address - distance >= from && u32::from(address) < u32::from(from) + size;
        let is_same_object = || {
            self.parts.iter().any(|part| {
                part.image.blocks.iter().any(|block| covers(block.address, block.bytes.len() as u32))
                    || part.image.reservations.iter().any(|room| covers(room.address, room.size))
            })
        };
        (distance <= 1 || distance < NAMING_REACH && is_same_object()).then_some((name, distance))
    }

    /// `label` or `label+3`, where there is a label near enough.
    pub fn near_label(&self, address: Address) -> Option<String> {
        self.label_near(address)
            .map(|(name, distance)| if distance == 0 { name.to_owned() } else { format!("{name}+{distance}") })
    }

    /// For a message: `$0810 (main+2)`.
    pub fn describe(&self, address: Address) -> String {
        self.near_label(address).map_or_else(|| format!("${address:04x}"), |label| format!("${address:04x} ({label})"))
    }

    /// The label of a routine, or else its address.
    pub fn routine_name(&self, address: Address) -> String {
        self.near_label(address).unwrap_or_else(|| format!("${address:04x}"))
    }

    /// An instruction with labels in its operand.
    pub fn disassemble(&self, instruction: Instruction) -> String {
        instruction.text(|address| self.near_label(address))
    }

    /// The rows of the instructions that were assembled to run at `address`. Overlays give several.
    pub fn rows_at(&self, address: Address) -> impl Iterator<Item = (&Program, &ImageRow)> {
        let index: &FxHashMap<Address, Vec<(usize, usize)>> = self.instruction_rows.get_or_init(|| {
            let mut index: FxHashMap<Address, Vec<(usize, usize)>> = FxHashMap::default();
            for (part, program) in self.parts.iter().enumerate() {
                let rows = program.image.rows.iter().enumerate();
                for (place, row) in rows.filter(|(_, row)| matches!(row.kind, RowKind::Instruction { .. })) {
                    index.entry(row.run_address).or_default().push((part, place));
                }
            }
            index
        });
        let places = index.get(&address).into_iter().flatten();
        places.map(|&(part, place)| (&*self.parts[part], &self.parts[part].image.rows[place]))
    }

    /// The place in a source that made the byte at `address`, with the sources that it points into.
    pub fn site_at(&self, address: Address) -> Option<(Site, &SourceMap)> {
        self.parts.iter().rev().find_map(|program| {
            let holds_it = |row: &&ImageRow| u32::from(address.wrapping_sub(row.run_address)) < row.size;
            program.image.rows.iter().rfind(holds_it).map(|row| (row.site, &program.sources))
        })
    }

    /// `file:line` and the text of the line that made the instruction at `address`.
    pub fn source_line(&self, address: Address, opcode: u8) -> Option<(String, String)> {
        let (program, row): (&Program, &ImageRow) =
            self.rows_at(address).find(|(_, row)| row.bytes.first() == Some(&opcode))?;
        let location: Location = program.sources.location(row.site.span);
        let file = program.sources.file(location.file);
        Some((format!("{}:{}", file.path().display(), location.line), file.line(location.line - 1)))
    }
}

fn ambiguous(name: &str, meanings: &[(&Program, &ImageSymbol)]) -> Diagnostic {
    let mut diagnostic: Diagnostic = Diagnostic::error(format!("the name `{name}` is ambiguous"));
    for (program, symbol) in meanings.iter().take(MEANINGS_SHOWN) {
        let place: String =
            symbol.site.map(|site| format!(", at {}", program.sources.describe(site.span))).unwrap_or_default();
        diagnostic = diagnostic.note(format!("`{}` is ${:04x}{place}", symbol.name, symbol.value));
    }
    if meanings.len() > MEANINGS_SHOWN {
        diagnostic = diagnostic.note(format!("and {} more", meanings.len() - MEANINGS_SHOWN));
    }
    diagnostic.help(match meanings.iter().find(|(_, symbol)| symbol.name != name) {
        Some((_, scoped)) => format!("write it with its scope, as in `{}`", scoped.name),
        None => "give one of them another name, or use its address".to_owned(),
    })
}
