//! What llvm-mos's objects expect of their linker script, as its script for the C64 gives it.

use std::collections::HashMap;

use rasterline_object::{
    AddressSize, BinaryOperator, Expression, Import, ImportId, Object, Section, SectionId, SectionKind,
};

use super::select::export;

const REGISTER_COUNT: u32 = 32;
const ZERO_PAGE: std::ops::RangeInclusive<u8> = 0x02..=0x8F;
/// The C stack grows down from I/O.
const STACK_TOP: i64 = 0xD000;

/// The pieces of code that run by falling into each other, in that order.
const STARTUP_ORDER: [&str; 8] =
    [".basic_header", START_ANCHOR, ".init", ".call_main", ".after_main", FINISH_ANCHOR, ".fini", ".fini_rts"];
const START_ANCHOR: &str = "._init";
const FINISH_ANCHOR: &str = "._fini";

/// The segments whose bounds the start-up code asks for, as `__NAME_start` and the like.
const SEGMENTS: [(&str, &str, SectionKind); 6] = [
    ("data", ".data", SectionKind::Bytes),
    ("bss", ".bss", SectionKind::Reserved),
    ("zp_data", ".zp.data", SectionKind::ZeroPage),
    ("zp_bss", ".zp.bss", SectionKind::ZeroPage),
    ("init_array", ".init_array", SectionKind::Bytes),
    ("fini_array", ".fini_array", SectionKind::Bytes),
];

/// Puts start-up code in order, and makes an object that defines those of the `missing` names that the script would.
pub(super) fn prepare<'a>(objects: &mut [Object], missing: impl Iterator<Item = &'a str>) -> Object {
    // Our own sections have no dot in front, and to our own programs none of this applies.
    let mut is_needed: bool = false;
    for object in objects {
        for section in object.sections.iter_mut().filter(|section| section.name.starts_with('.')) {
            is_needed = true;
            if section.kind == SectionKind::ZeroPage {
                object.zero_page_offered.extend(ZERO_PAGE);
            }
            if let Some(name) = startup_name(&section.name) {
                section.name = name;
            }
        }
    }
    let mut runtime = Runtime::default();
    runtime.object.name = "the llvm-mos runtime".to_owned();
    for name in missing.filter(|_| is_needed) {
        let value: Option<Expression> = runtime.define(name);
        runtime.object.symbols.extend(value.map(|value| export(name.to_owned(), value)));
    }
    runtime.object
}

/// The linker keeps the sections of `startup` together, in the order of their names.
fn startup_name(name: &str) -> Option<String> {
    let numbered: Option<(&str, u16)> =
        name.rsplit_once('.').and_then(|(stem, number)| Some((stem, number.parse::<u16>().ok()?)));
    let (stem, priority): (&str, u16) = numbered.unwrap_or((name, u16::MAX));
    let rank: usize = STARTUP_ORDER.iter().position(|&known| known == stem)?;
    Some(format!("startup.{rank}{stem}.{priority:05}"))
}

#[derive(Default)]
struct Runtime {
    object: Object,
    sections: HashMap<String, SectionId>,
}

impl Runtime {
    fn define(&mut self, name: &str) -> Option<Expression> {
        if let Some(number) = name.strip_prefix("__rc").and_then(|number| number.parse::<u32>().ok()) {
            self.object.zero_page_offered.extend(ZERO_PAGE);
            let registers: SectionId = self.section("zp.__rc", SectionKind::ZeroPage, REGISTER_COUNT);
            return (number < REGISTER_COUNT).then_some(Expression::Section(registers, number.into()));
        }
        let (anchor, kind): (String, SectionKind) = match name {
            "__stack" => return Some(Expression::Constant(STACK_TOP)),
            "_start" | "_init" => (startup_name(START_ANCHOR)?, SectionKind::Bytes),
            "_fini" => (startup_name(FINISH_ANCHOR)?, SectionKind::Bytes),
            "__heap_start" => (".heap".to_owned(), SectionKind::Reserved),
            _ => return self.segment_bound(name.strip_prefix("__")?),
        };
        Some(Expression::Section(self.section(&anchor, kind, 0), 0))
    }

    fn segment_bound(&mut self, name: &str) -> Option<Expression> {
        let (stem, section, kind) = SEGMENTS.into_iter().find(|(stem, ..)| name.starts_with(stem))?;
        let mut bound = |suffix: &str| {
            // An empty section makes sure that the segment exists.
            self.section(section, kind, 0);
            let name: String = format!("__{stem}_{suffix}__");
            self.object.imports.push(Import { name, address_size: AddressSize::Absolute, site: None });
            Expression::Import(ImportId::new(self.object.imports.len() - 1), 0)
        };
        Some(match &name[stem.len()..] {
            "_start" => bound("RUN"),
            "_load_start" => bound("LOAD"),
            "_size" => bound("SIZE"),
            "_end" => Expression::Binary(BinaryOperator::Add, Box::new(bound("RUN")), Box::new(bound("SIZE"))),
            _ => return None,
        })
    }

    fn section(&mut self, name: &str, kind: SectionKind, size: u32) -> SectionId {
        *self.sections.entry(name.to_owned()).or_insert_with(|| {
            self.object.sections.push(Section { size, ..Section::new(name, kind) });
            SectionId::new(self.object.sections.len() - 1)
        })
    }
}
