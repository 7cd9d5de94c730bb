//! From an address to its label and its source line.
//!
//! A [`Located`] address takes only the labels and lines of what was there. A plain address takes those of any bank,
//! and always the same ones, which is what a stored snapshot needs.

use std::cmp::Reverse;
use std::sync::Arc;

use rasterline_isa::Instruction;
use rasterline_object::{Address, ImageRow, ImageSymbol, RowKind, SymbolKind};
use rasterline_sim::{Mapped, Region};
use rasterline_source::{ExpansionKind, Location, Site, SourceMap};
use rustc_hash::FxHashMap;

use super::intent::Aim;
use super::{Program, Programs, last_part, words};
use crate::banks::{Located, Memory, Occupant, Target, TenantId};
use crate::system::IO_AREA;

/// How far after a label an address may be and still be named by it.
const NAMING_REACH: Address = 0x100;
/// The same within code, where a loop may be unrolled.
const CODE_REACH: Address = 0x1000;

/// A symbol that can name an address.
pub(super) struct Name {
    address: Address,
    text: String,
    tenant: Option<TenantId>,
    is_label: bool,
}

/// Whether a label or a line of `tenant` can describe `occupant`.
fn suits(tenant: Option<TenantId>, occupant: Occupant) -> bool {
    tenant.is_none() || occupant == Occupant::Unknown || tenant == occupant.tenant()
}

impl Programs {
    /// `address`, with what `memory` has there.
    pub fn locate(&self, address: Address, memory: &Memory<'_>) -> Located {
        let is_disputed: bool = self.banks().is_disputed(address);
        Located {
            address,
            occupant: if is_disputed { self.banks().occupant(address, memory) } else { Occupant::Unknown },
        }
    }

    /// The same for an address that code refers to. A store reaches the RAM under a ROM, so its labels still count.
    pub fn locate_data(&self, address: Address, memory: &Memory<'_>) -> Located {
        match self.locate(address, memory) {
            Located { occupant: Occupant::System(_), .. } => address.into(),
            located => located,
        }
    }

    /// The same for a store that went to `region`. One to a chip takes no label of the RAM under that.
    pub(crate) fn locate_store(&self, address: Address, region: Region, memory: &Memory<'_>) -> Located {
        let is_to_chip: bool = matches!(region, Region::Io | Region::UnmodelledIo) && IO_AREA.contains(&address);
        if is_to_chip { Located::chip(address) } else { self.locate_data(address, memory) }
    }

    /// The same, more quickly, for an instruction that runs.
    pub fn locate_instruction(&self, address: Address, memory: &Memory<'_>) -> Located {
        match self.banks().is_disputed(address) {
            true => Located { address, occupant: self.banks().occupant_of_instruction(address, memory) },
            false => address.into(),
        }
    }

    fn names(&self) -> &[Name] {
        self.by_address.get_or_init(|| {
            // A constant names an address only if it is large or used as one, or if that cannot be known.
            let has_sources: bool = self.has_sources();
            let is_address = |symbol: &&ImageSymbol| self.is_address(symbol) || symbol.value > 0xFF || !has_sources;
            let mut symbols = Vec::<(Address, usize, &ImageSymbol)>::new();
            for (part, program) in self.parts.iter().enumerate() {
                let addresses = program.image.symbols.iter().filter(is_address);
                symbols.extend(addresses.filter_map(|symbol| Some((symbol.value.try_into().ok()?, part, symbol))));
            }
            // Of two labels in a row the later is the better name: the earlier often marks the end of something.
            // A label file has its constants before its variables.
            symbols.sort_by_cached_key(|&(address, _, symbol)| {
                let scopes: usize = symbol.name.matches(['.', '@']).count();
                let is_end: bool = symbol.name.to_lowercase().ends_with("end");
                let is_label: bool = symbol.kind == SymbolKind::Label;
                let place = Reverse(symbol.site.filter(|_| is_label || !has_sources).map(|site| site.span));
                (address, !is_label, symbol.in_unnamed_scope, scopes, is_end, place, &symbol.name)
            });
            let name = |(address, part, symbol): (Address, usize, &ImageSymbol)| Name {
                address,
                text: symbol.name.clone(),
                tenant: self.tenant_of(part, symbol),
                is_label: symbol.kind == SymbolKind::Label,
            };
            symbols.into_iter().map(name).collect()
        })
    }

    /// The names up to `address`, a slice for each address that has any, the nearest first.
    fn names_before(&self, address: Address) -> impl Iterator<Item = &[Name]> {
        let names: &[Name] = self.names();
        names[..names.partition_point(|name| name.address <= address)].chunk_by(|a, b| a.address == b.address).rev()
    }

    /// The labels that `tenant` has at `address`.
    fn labels_of(&self, tenant: TenantId, address: Address) -> impl Iterator<Item = &str> {
        let nearest = self.names_before(address).take(1).flatten();
        nearest
            .filter(move |name| (name.address, name.tenant) == (address, Some(tenant)))
            .map(|name| name.text.as_str())
    }

    /// The label that is exactly at an address.
    pub fn label_at(&self, place: impl Into<Located>) -> Option<&str> {
        self.label_before(place.into()).filter(|&(_, distance)| distance == 0).map(|(name, _)| name)
    }

    /// A label on an operand names nothing beyond its own instruction.
    fn label_before(&self, Located { address, occupant }: Located) -> Option<(&str, Address)> {
        let is_spent = |start: Address| {
            let rows_before = |back: Address| self.rows_at(Located { address: start.wrapping_sub(back), occupant });
            let mut holders = (1..=2).flat_map(|back| rows_before(back).map(move |(_, row)| (row, back)));
            holders
                .any(|(row, back)| row.size > back.into() && u32::from(address - start) >= row.size - u32::from(back))
        };
        let near = self.names_before(address).take_while(|same| address - same[0].address < NAMING_REACH);
        let is_chip: bool = occupant == Occupant::System(Mapped::Io) && IO_AREA.contains(&address);
        let is_under_chip =
            |name: &Name| is_chip && name.is_label && self.parts.iter().any(|part| part.has_room_at(name.address));
        let mut best =
            near.filter_map(|same| same.iter().find(|name| suits(name.tenant, occupant) && !is_under_chip(name)));
        best.find(|name| !is_spent(name.address)).map(|name| (name.text.as_str(), address - name.address))
    }

    /// The label that an address most likely belongs to, and how far after it that is.
    pub fn label_near(&self, place: impl Into<Located>) -> Option<(&str, Address)> {
        let place @ Located { address, occupant } = place.into();
        let (name, distance): (&str, Address) = self.label_before(place)?;
        let covers = |from: u32, size: u32| u32::from(address - distance) >= from && u32::from(address) < from + size;
        let is_same_object = || {
            let own = occupant.tenant().and_then(|tenant| self.banks().extent(tenant, address));
            own.is_some_and(|own| covers(own.start, own.len() as u32))
                || self.parts.iter().any(|part| {
                    part.image.blocks.iter().any(|block| covers(block.address.into(), block.bytes.len() as u32))
                        || part.image.reservations.iter().any(|room| covers(room.address.into(), room.size))
                })
        };
        (distance <= 1 || is_same_object()).then_some((name, distance))
    }

    /// `label` or `label+3`, where there is a label near enough.
    pub fn near_label(&self, place: impl Into<Located>) -> Option<String> {
        self.label_near(place)
            .map(|(name, distance)| if distance == 0 { name.to_owned() } else { format!("{name}+{distance}") })
    }

    /// The same for an instruction. One with a source follows a real label, however far back, and never a constant
    /// that happens to be near.
    pub(crate) fn label_of_code(&self, place: Located) -> Option<String> {
        let is_code = |name: &&Name| {
            let start = Located { address: name.address, ..place };
            name.is_label && suits(name.tenant, place.occupant) && self.rows_at(start).next().is_some()
        };
        let name: Option<&Name> = self.rows_at(place).next().and_then(|_| {
            let near = self.names_before(place.address).take_while(|same| place.address - same[0].address < CODE_REACH);
            near.flatten().find(is_code)
        });
        match name {
            Some(name) if name.address == place.address => Some(name.text.clone()),
            Some(name) => Some(format!("{}+{}", name.text, place.address - name.address)),
            None => self.near_label(place),
        }
    }

    /// For a message: `$0810 (main+2)`.
    pub fn describe(&self, place: impl Into<Located>) -> String {
        let place @ Located { address, .. } = place.into();
        self.near_label(place).map_or_else(|| format!("${address:04x}"), |label| format!("${address:04x} ({label})"))
    }

    /// The label of a routine, or else its address.
    pub fn routine_name(&self, place: impl Into<Located>) -> String {
        let place: Located = place.into();
        self.near_label(place).unwrap_or_else(|| format!("${:04x}", place.address))
    }

    /// An instruction of `occupant`'s, with labels in its operand: the one that its source names, its own, or else those
    /// of what `memory` has there.
    pub fn disassemble(&self, instruction: Instruction, occupant: Occupant, memory: &Memory<'_>) -> String {
        instruction.text(|address| {
            let from = Located { address: instruction.address, occupant };
            if let Some((label, _)) = self.has_banks().then(|| self.label_meant(from, address)).flatten() {
                return Some(label.to_owned());
            }
            if self.is_aimed_at_chip(from, address, memory) {
                return self.near_label(Located::chip(address));
            }
            let is_own: bool = occupant.tenant().is_some_and(|tenant| self.banks().extent(tenant, address).is_some());
            self.near_label(if is_own { Located { address, occupant } } else { self.locate_data(address, memory) })
        })
    }

    /// Whether the instruction at `from` means a chip by `address`. The banks may have been switched since it ran, so
    /// its source decides, if it has one: only a label means the RAM.
    fn is_aimed_at_chip(&self, from: Located, address: Address, memory: &Memory<'_>) -> bool {
        let may_be: bool = IO_AREA.contains(&address) && !IO_AREA.contains(&from.address) && memory.is_c64();
        may_be
            && match self.rows_at(from).next() {
                Some(_) => self.aim_of_store(from.address) == Aim::Other,
                None => memory.mapped(address) == Mapped::Io,
            }
    }

    /// The rows of the instructions that were assembled to run at a place.
    pub(crate) fn rows_at(
        &self,
        Located { address, occupant }: Located,
    ) -> impl Iterator<Item = (&Program, &ImageRow)> {
        let index: &FxHashMap<Address, Vec<(usize, usize)>> = self.instruction_rows.get_or_init(|| {
            let mut index = FxHashMap::<Address, Vec<(usize, usize)>>::default();
            for (part, program) in self.parts.iter().enumerate() {
                let rows = program.image.rows.iter().enumerate();
                for (place, row) in rows.filter(|(_, row)| matches!(row.kind, RowKind::Instruction { .. })) {
                    index.entry(row.run_address).or_default().push((part, place));
                }
            }
            index
        });
        index.get(&address).into_iter().flatten().filter_map(move |&(part, place)| {
            let row: &ImageRow = &self.parts[part].image.rows[place];
            suits(Some(self.banks().tenant_of(part, row.bank)), occupant).then_some((&*self.parts[part], row))
        })
    }

    /// The place in a source that made a byte, with the sources that it points into.
    pub fn site_at(&self, Located { address, occupant }: Located) -> Option<(Site, &Arc<SourceMap>)> {
        self.parts.iter().enumerate().rev().find_map(|(part, program)| {
            let holds_it = |row: &&ImageRow| {
                u32::from(address.wrapping_sub(row.run_address)) < row.size
                    && suits(Some(self.banks().tenant_of(part, row.bank)), occupant)
            };
            program.image.rows.iter().rfind(holds_it).map(|row| (row.site, &program.sources))
        })
    }

    /// `file:line` and the text of the line that made an instruction.
    pub fn source_line(&self, place: Located, opcode: u8) -> Option<(String, String)> {
        let (program, row): (&Program, &ImageRow) =
            self.rows_at(place).find(|(_, row)| row.bytes.first() == Some(&opcode))?;
        let location: Location = program.sources.location(row.site.span);
        let file = program.sources.file(location.file);
        Some((format!("{}:{}", file.path().display(), location.line), file.line(location.line - 1)))
    }

    /// `file:line` of an instruction, and of the outermost use of a macro if that is where it came from.
    pub(crate) fn source_place(&self, place: Located, opcode: u8) -> Option<String> {
        let (program, row): (&Program, &ImageRow) =
            self.rows_at(place).find(|(_, row)| row.bytes.first() == Some(&opcode))?;
        let text = |site: Site| {
            let location: Location = program.sources.location(site.span);
            format!("{}:{}", program.sources.file(location.file).path().display(), location.line)
        };
        let uses = program.sources.chain(row.site).filter(|link| link.kind == ExpansionKind::Macro);
        Some(text(row.site) + &uses.last().map(|link| format!(" (used at {})", text(link.call))).unwrap_or_default())
    }

    /// Whether the instruction at `from` meant to go to `target`, although `occupant` is there. It did if its source
    /// names only the target. If it names neither, it did if it came from outside to where the occupant has no label.
    pub(crate) fn was_aimed_at(&self, target: Target, from: Located, occupant: Occupant) -> bool {
        let labels = |tenant: Option<TenantId>| tenant.into_iter().flat_map(|id| self.labels_of(id, target.address));
        let is_named = |label: &str| {
            self.rows_at(from).any(|(program, row)| {
                let sites = std::iter::once(row.site).chain(program.sources.chain(row.site).map(|link| link.call));
                let mut all = sites.flat_map(|site| words(program.sources.bytes(site.span)));
                all.any(|word| word == last_part(label).as_bytes())
            })
        };
        let is_from_outside: bool = occupant.tenant().is_some() && from.occupant.tenant() != occupant.tenant();
        !labels(occupant.tenant()).any(is_named)
            && (labels(target.tenant).any(is_named) || is_from_outside && labels(occupant.tenant()).next().is_none())
    }
}
