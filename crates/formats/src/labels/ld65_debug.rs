//! The symbols, scopes and segments of the file that `ld65 --dbgfile` writes.

use std::collections::HashMap;
use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till};
use nom::character::complete::{alpha1, char, space1};
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, separated_pair};
use rasterline_object::SymbolKind;
use rasterline_source::Diagnostic;

use super::grammar::{Parsed, signed_hex};
use super::read::{DEEPEST_SCOPE, Reader, TextLine};

/// Every segment is compared with every other.
const MOST_SEGMENTS: usize = 4096;

/// A segment that ld65 wrote to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub name: String,
    /// Where it runs. This is within memory, and not empty.
    pub addresses: Range<u32>,
    /// As ld65 was given it.
    pub file: String,
    pub offset: u32,
    /// The `bank` of its memory area.
    pub bank: Option<u32>,
    /// Indices into [`LabelFile::symbols`](super::LabelFile::symbols).
    pub labels: Vec<usize>,
}

/// A line: `KIND key=value,key="value"`.
struct Record<'a> {
    line: &'a TextLine,
    kind: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Record<'a> {
    fn parse(line: &'a TextLine) -> Parsed<'a, Record<'a>> {
        let quoted = delimited(char('"'), take_till(|letter| letter == '"'), char('"'));
        let attributes = separated_list1(char(','), separated_pair(alpha1, char('='), alt((quoted, is_not(",\"")))));
        let record =
            separated_pair(alpha1, space1, attributes).map(|(kind, attributes)| Record { line, kind, attributes });
        all_consuming(record).parse(&line.text)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
    }

    fn number(&self, key: &str) -> Option<u32> {
        let text: &str = self.get(key)?;
        text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
    }

    /// `None` unless it is a segment with bytes in a file, for addresses that the CPU has.
    fn segment(&self) -> Option<Segment> {
        let start: u32 = self.number("start").filter(|_| self.kind == "seg")?;
        let end: u32 = start.checked_add(self.number("size")?).filter(|&end| start < end && end <= 0x1_0000)?;
        Some(Segment {
            name: self.get("name")?.to_owned(),
            addresses: start..end,
            file: self.get("oname")?.to_owned(),
            offset: self.number("ooffs")?,
            bank: self.number("bank"),
            labels: Vec::new(),
        })
    }

    /// The kind and id of what encloses it. A cheap local's parent is a symbol, and a scope's is a scope.
    fn outer(&self) -> Option<(&'a str, &'a str)> {
        self.get("scope").map(|id| ("scope", id)).or_else(|| Some((self.kind, self.get("parent")?)))
    }
}

pub(super) fn read(lines: &[TextLine], reader: &mut Reader<'_>) -> Result<(), Box<Diagnostic>> {
    let parse = |line| Record::parse(line).map(|(_, record)| record).map_err(|_| reader.malformed(line));
    let records: Vec<Record<'_>> = lines.iter().map(parse).collect::<Result<_, _>>()?;
    if let Some(version) = records.first().filter(|version| version.get("major") != Some("2")) {
        return Err(reader.error(version.line, "only version 2 of ld65's debug file is known"));
    }
    let symbols = || records.iter().filter(|record| record.kind == "sym");
    if let Some(info) = records.iter().find(|record| record.kind == "info")
        && let Some(promised) = info.get("sym").and_then(|count| count.parse::<usize>().ok())
        && promised > symbols().count()
    {
        return Err(
            reader.error(info.line, format!("the file ends after {} of its {promised} symbols", symbols().count()))
        );
    }
    let by_id: HashMap<(&str, &str), &Record<'_>> =
        records.iter().filter_map(|record| Some(((record.kind, record.get("id")?), record))).collect();
    let mut segment_indices = HashMap::<&str, usize>::new();
    for record in &records {
        let Some((id, segment)) = record.get("id").zip(record.segment()) else { continue };
        if reader.segments.len() == MOST_SEGMENTS {
            return Err(reader.error(record.line, format!("there are more than {MOST_SEGMENTS} segments")));
        }
        segment_indices.insert(id, reader.segments.len());
        reader.segments.push(segment);
    }
    // An import has no value; the export that it refers to has its own record.
    for symbol in symbols().filter(|symbol| symbol.get("type") != Some("imp")) {
        let value: Option<(&str, i64)> =
            symbol.get("val").and_then(|text| all_consuming(preceded(tag("0x"), signed_hex)).parse(text).ok());
        let (_, value): (&str, i64) = value.ok_or_else(|| reader.malformed(symbol.line))?;
        let mut path: Vec<&str> = vec![symbol.get("name").ok_or_else(|| reader.malformed(symbol.line))?];
        let mut inner: &Record<'_> = symbol;
        while let Some(outer) = inner.outer() {
            inner = by_id.get(&outer).filter(|_| path.len() <= DEEPEST_SCOPE).ok_or_else(|| {
                reader.error(inner.line, format!("{} {} is missing, or encloses itself", outer.0, outer.1))
            })?;
            path.push(inner.get("name").unwrap_or_default());
        }
        let is_generated = |name: &str| name.starts_with("$anon-") || name.starts_with("LOCAL-MACRO_SYMBOL");
        if is_generated(path[0]) {
            continue;
        }
        let in_unnamed_scope: bool = path.iter().any(|name| is_generated(name));
        path.retain(|name| !name.is_empty() && !is_generated(name));
        path.reverse();
        let kind: SymbolKind = if symbol.get("type") == Some("lab") { SymbolKind::Label } else { SymbolKind::Constant };
        let segment: Option<&str> = symbol.get("seg").filter(|_| kind == SymbolKind::Label);
        reader.segment = segment.and_then(|id| segment_indices.get(id).copied());
        reader.add(symbol.line, path.join("."), value, Some(kind), in_unnamed_scope);
    }
    Ok(())
}
