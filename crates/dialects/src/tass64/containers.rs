//! 64tass's output formats.

use std::fmt::Write;

use super::findings::{Answer, Findings, Piece};
use super::settings::Query;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Container {
    #[default]
    Prg,
    Raw,
    /// Raw, from address 0.
    Flat,
    Nonlinear,
    AtariXex,
    AppleII,
    Pgx,
    Pgz,
    Cody,
    Wdc,
    IntelHex,
    MosHex,
    SRecord,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub container: Container,
    /// Addresses and lengths have three bytes where they would have two.
    pub has_long_addresses: bool,
    /// Only this section, with those inside it.
    pub section: Option<String>,
    /// An expression for the address at which it starts.
    pub start: Option<String>,
}

/// Bytes in a row, and the address of the first.
type Run = (u32, Vec<u8>);

const LONGEST_FILE: u64 = 64 << 20;

impl Program {
    /// How many bytes the format can address.
    pub fn memory_size(&self) -> i64 {
        use Container::*;
        match self.container {
            Flat | IntelHex | SRecord => 1 << 32,
            Pgx | Pgz | Wdc => 1 << 24,
            Prg | Raw | Nonlinear if self.has_long_addresses => 1 << 24,
            _ => 1 << 16,
        }
    }

    pub fn query(&self) -> Option<Query> {
        self.start.clone().map(Query::Address)
    }

    fn pieces<'a>(&self, findings: &'a Findings) -> Result<Vec<&'a Piece>, String> {
        let section: usize = self.section.as_deref().map_or(Ok(0), |name| findings.section_named(name))?;
        Ok(findings.pieces.iter().filter(|piece| findings.lies_in(piece.section, section)).collect())
    }

    pub fn write(&self, findings: &Findings) -> Result<Vec<u8>, String> {
        use Container::*;
        let pieces: Vec<&Piece> = self.pieces(findings)?;
        let start: Option<u32> = match self.query().and_then(|query| findings.answer(&query)) {
            Some(&Answer::Address(start)) => Some(start),
            _ => None,
        };
        let width: usize = if self.has_long_addresses { 3 } else { 2 };
        let blocks = |runs: Vec<Run>, header: &dyn Fn(u32, u32) -> Vec<u8>| {
            runs.into_iter()
                .flat_map(|(address, bytes)| [header(address, bytes.len() as u32), bytes])
                .collect::<Vec<Vec<u8>>>()
                .concat()
        };
        Ok(match self.container {
            IntelHex => intel_hex(&in_order(&pieces), start).into(),
            MosHex => mos_hex(&in_order(&pieces)).into(),
            SRecord => s_records(&in_order(&pieces), start, self.has_long_addresses).into(),
            Nonlinear => [
                blocks(flattened(&pieces), &|address, length| numbers(&[length, address], width)),
                numbers(&[0], width),
            ]
            .concat(),
            Pgz | Wdc => {
                let end: Option<u32> = if self.container == Wdc { Some(0) } else { start };
                let body: Vec<u8> = blocks(flattened(&pieces), &|address, length| numbers(&[address, length], 3));
                [b"Z".to_vec(), body, end.map_or_else(Vec::new, |end| numbers(&[end, 0], 3))].concat()
            }
            _ if pieces.is_empty() => Vec::new(),
            AtariXex => {
                let mut runs: Vec<Run> = in_order(&pieces);
                runs.extend(start.map(|start| (0x2E0, numbers(&[start], 2))));
                [vec![0xFF; 2], blocks(runs, &|address, length| numbers(&[address, address + length - 1], 2))].concat()
            }
            Prg | Raw | Flat | AppleII | Pgx | Cody => {
                let (address, bytes): Run = contiguous(flattened(&pieces), self.container == Flat)?;
                let header: Vec<u8> = match self.container {
                    Prg => numbers(&[address], width),
                    AppleII => numbers(&[address, bytes.len() as u32], 2),
                    Cody => numbers(&[address, address + bytes.len() as u32 - 1], 2),
                    Pgx => [b"PGX\x01", &address.to_le_bytes()[..]].concat(),
                    _ => Vec::new(),
                };
                [header, bytes].concat()
            }
        })
    }

    /// A line for each run of bytes, and for each gap between two.
    pub fn memory_map(&self, findings: &Findings) -> Result<String, String> {
        let line = |what: &str, start: u64, end: u64, name: &str| {
            let (range, size) = (format!("${start:04x}-${:04x}", end - 1), format!("${:04x}", end - start));
            format!("{}\n", format!("{what:<6}{:>10}   {range:<13} {size:<8} {name}", end - start).trim_end())
        };
        let extent = |piece: &Piece| {
            (u64::from(piece.address), u64::from(piece.address) + piece.bytes.len() as u64, piece.section)
        };
        let mut runs: Vec<(u64, u64, usize)> = self.pieces(findings)?.into_iter().map(extent).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let goes_on: bool = next.0 <= run.1 && next.2 == run.2;
            run.1 = if goes_on { run.1.max(next.1) } else { run.1 };
            goes_on
        });
        let mut text = String::new();
        let mut reached: Option<u64> = None;
        for (start, end, section) in runs {
            text.extend(reached.filter(|&reached| reached < start).map(|reached| line("Gap:", reached, start, "")));
            text += &line("Data:", start, end, if section == 0 { "" } else { &findings.sections[section].name });
            reached = reached.max(Some(end));
        }
        Ok(text)
    }
}

fn numbers(all: &[u32], width: usize) -> Vec<u8> {
    all.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width)).collect()
}

fn end_of((address, bytes): &Run) -> u64 {
    u64::from(*address) + bytes.len() as u64
}

/// As they were made, joined where one goes on from the last.
fn in_order(pieces: &[&Piece]) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for piece in pieces {
        match runs.last_mut() {
            Some(last) if end_of(last) == piece.address.into() => last.1.extend(&piece.bytes),
            _ => runs.push((piece.address, piece.bytes.clone())),
        }
    }
    runs
}

/// By address, with later bytes in the place of earlier ones.
fn flattened(pieces: &[&Piece]) -> Vec<Run> {
    let mut sorted: Vec<&Piece> = pieces.to_vec();
    sorted.sort_by_key(|piece| piece.address);
    let mut runs = Vec::<Run>::new();
    for piece in sorted {
        match runs.last_mut().filter(|last| end_of(last) >= piece.address.into()) {
            Some((start, bytes)) => {
                bytes.resize(bytes.len().max((piece.address - *start) as usize + piece.bytes.len()), 0)
            }
            None => runs.push((piece.address, vec![0; piece.bytes.len()])),
        }
    }
    for piece in pieces {
        let place: usize = runs.partition_point(|run| run.0 <= piece.address) - 1;
        let (start, bytes): &mut Run = &mut runs[place];
        bytes[(piece.address - *start) as usize..][..piece.bytes.len()].copy_from_slice(&piece.bytes);
    }
    runs
}

/// With zeros in the gaps.
fn contiguous(runs: Vec<Run>, is_from_zero: bool) -> Result<Run, String> {
    let start: u32 = runs.first().filter(|_| !is_from_zero).map_or(0, |run| run.0);
    if runs.last().is_some_and(|last| end_of(last) - u64::from(start) > LONGEST_FILE) {
        return Err(format!("the output would be larger than the limit of {} MB", LONGEST_FILE >> 20));
    }
    let mut all = Vec::<u8>::new();
    for (address, bytes) in runs {
        all.resize((address - start) as usize, 0);
        all.extend(bytes);
    }
    Ok((start, all))
}

/// The runs in parts of at most `length` bytes.
fn records(runs: &[Run], length: usize) -> impl Iterator<Item = (u32, &[u8])> {
    runs.iter().flat_map(move |(address, bytes)| {
        bytes.chunks(length).enumerate().map(move |(place, part)| (address + (place * length) as u32, part))
    })
}

/// A line of hexadecimal: `fields`, and what `check` makes of their sum.
fn record(text: &mut String, mark: &str, fields: &[&[u8]], check: fn(u16) -> Vec<u8>) {
    let bytes: Vec<u8> = fields.concat();
    *text += mark;
    for byte in bytes.iter().chain(&check(bytes.iter().map(|&byte| u16::from(byte)).sum())) {
        let _ = write!(text, "{byte:02X}");
    }
    text.push('\n');
}

fn intel_hex(runs: &[Run], start: Option<u32>) -> String {
    let mut text = String::new();
    let mut add = |kind: u8, address: u16, data: &[u8]| {
        record(&mut text, ":", &[&[data.len() as u8], &address.to_be_bytes(), &[kind], data], |sum| {
            vec![(sum as u8).wrapping_neg()]
        });
    };
    let mut bank: u32 = 0;
    for (address, data) in records(runs, 32) {
        let (first, rest): (&[u8], &[u8]) = data.split_at(data.len().min(0x1_0000 - usize::from(address as u16)));
        for (address, data) in [(address, first), (address.wrapping_add(first.len() as u32), rest)] {
            if !data.is_empty() {
                if std::mem::replace(&mut bank, address >> 16) != address >> 16 {
                    add(4, 0, &address.to_be_bytes()[..2]);
                }
                add(0, address as u16, data);
            }
        }
    }
    start.into_iter().for_each(|start| add(5, 0, &start.to_be_bytes()));
    add(1, 0, &[]);
    text
}

fn mos_hex(runs: &[Run]) -> String {
    let mut text = String::new();
    let mut add = |address: u16, data: &[u8]| {
        record(&mut text, ";", &[&[data.len() as u8], &address.to_be_bytes(), data], |sum| sum.to_be_bytes().into())
    };
    records(runs, 24).for_each(|(address, data)| add(address as u16, data));
    add(records(runs, 24).count() as u16, &[]);
    text
}

fn s_records(runs: &[Run], start: Option<u32>, is_long: bool) -> String {
    let width: usize = match runs.iter().map(end_of).max().unwrap_or(0) {
        0..=0x1_0000 if !is_long => 2,
        0..=0x100_0000 => 3,
        _ => 4,
    };
    let mut text = String::new();
    let mut add = |kind: usize, width: usize, address: u32, data: &[u8]| {
        let fields: [&[u8]; 3] = [&[(width + data.len() + 1) as u8], &address.to_be_bytes()[4 - width..], data];
        record(&mut text, &format!("S{kind}"), &fields, |sum| vec![!sum as u8]);
    };
    add(0, 2, 0, b"HDR");
    records(runs, 32).for_each(|(address, data)| add(width - 1, width, address, data));
    match records(runs, 32).count() as u32 {
        count @ 0..=0xFFFF => add(5, 2, count, &[]),
        count => add(6, 3, count, &[]),
    }
    add(11 - width, width, start.or(runs.first().map(|run| run.0)).unwrap_or(0), &[]);
    text
}
