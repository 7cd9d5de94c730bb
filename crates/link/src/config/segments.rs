//! Joins the sections of one name into a segment, in the order of their objects.

use rasterline_object::{Section, TableEntry};
use rasterline_source::{Diagnostic, Severity, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Config, Position, SegmentKind, SegmentRule, TableRule};
use crate::inputs::{Inputs, SectionKey};

/// Every object of ca65's has these, so one may be aligned or define symbols though it is empty.
const ALWAYS_THERE: [&str; 5] = ["CODE", "RODATA", "DATA", "BSS", "ZEROPAGE"];

pub(super) struct Segment<'a> {
    pub(super) rule: &'a SegmentRule,
    /// Each with its offset.
    pub(super) members: Vec<(SectionKey, u32)>,
    /// Each with its offset and its number of entries.
    pub(super) tables: Vec<(&'a TableRule, u32, usize)>,
    pub(super) size: u32,
    /// What its sections need.
    pub(super) alignment: u32,
    /// The rest is known when it has been placed, and written.
    pub(super) run: Option<u32>,
    pub(super) load: Option<u32>,
    pub(super) filler: u8,
    pub(super) in_file: Option<(String, usize)>,
}

impl Segment<'_> {
    fn add(&mut self, key: SectionKey, section: &Section) {
        let offset: u32 = self.size.checked_next_multiple_of(section.alignment).unwrap_or(u32::MAX);
        self.members.push((key, offset));
        self.size = offset.saturating_add(section.size);
        self.alignment = self.alignment.max(section.alignment);
    }
}

/// The segments that exist, in the configuration's order.
pub(super) fn gather<'a>(
    config: &'a Config,
    inputs: &Inputs<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Segment<'a>> {
    let empty = |rule: &'a SegmentRule| Segment {
        rule,
        members: Vec::new(),
        tables: Vec::new(),
        size: 0,
        alignment: 1,
        run: None,
        load: None,
        filler: 0,
        in_file: None,
    };
    let mut segments: Vec<Segment<'a>> = config.segments.iter().map(empty).collect();
    let by_name: FxHashMap<&str, usize> = config.segments.iter().map(|rule| rule.name.as_str()).zip(0..).collect();
    let mut entries = Vec::<(TableEntry<'_>, SectionKey)>::new();
    let mut reported = FxHashSet::<&str>::default();
    for (key, section) in inputs.sections() {
        if let Some(entry) = TableEntry::of_section(&section.name) {
            entries.push((entry, key));
        } else if let Some(&index) = by_name.get(section.name.as_str()) {
            segments[index].add(key, section);
            let has_data = || !section.fixups.is_empty() || section.bytes.iter().any(|&byte| byte != 0);
            if segments[index].rule.kind == SegmentKind::Room && has_data() && reported.insert(&section.name) {
                let message: String =
                    format!("{} has code or data, which is left out of the output", inputs.describe(key));
                let warning = Diagnostic::new(Severity::Warning, message).maybe_at(section.site);
                diagnostics.push(warning.also(segments[index].rule.span, "a segment of this type only reserves room"));
            }
        } else if section.size > 0 && reported.len() < 100 && reported.insert(&section.name) {
            let error = Diagnostic::error(format!("the configuration has no place for {}", inputs.describe(key)));
            let near: Option<&String> = closest(&section.name, config.segments.iter().map(|rule| &rule.name));
            diagnostics.push(error.maybe_at(section.site).help("add it to `SEGMENTS`").suggest(near));
        }
    }

    entries.sort();
    let is_wanted = |rule: &&TableRule| {
        inputs.objects().flat_map(|(_, object)| &object.imports).any(|import| import.name == rule.label)
    };
    for rule in config.tables.iter().filter(is_wanted) {
        let Some(&index) = by_name.get(rule.segment.as_str()) else {
            diagnostics.push(Diagnostic::error(format!(
                "the table `{}` is to go in `{}`, which `SEGMENTS` lacks",
                rule.label, rule.segment
            )));
            continue;
        };
        let mut keys: Vec<SectionKey> =
            entries.iter().filter(|(entry, _)| entry.table == rule.table).map(|&(_, key)| key).collect();
        if rule.is_decreasing {
            keys.reverse();
        }
        let segment: &mut Segment<'a> = &mut segments[index];
        segment.tables.push((rule, segment.size, keys.len()));
        keys.into_iter().for_each(|key| segment.add(key, inputs.section(key)));
    }

    segments.retain(|Segment { rule, members, tables, .. }| {
        // Another area may start where an absent segment would.
        let is_landmark: bool = rule.defines_symbols && matches!(rule.position, Position::Next);
        let exists: bool =
            !members.is_empty() || !tables.is_empty() || is_landmark || ALWAYS_THERE.contains(&rule.name.as_str());
        if !exists && !rule.is_optional {
            let warning = Diagnostic::new(Severity::Warning, format!("no object has the segment `{}`", rule.name));
            diagnostics.push(warning.at(rule.span).help("if that is as it should be, add `optional = yes`"));
        }
        exists
    });
    segments
}
