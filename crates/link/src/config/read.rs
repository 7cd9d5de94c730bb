//! From a configuration's blocks to its meaning.

use rasterline_object::TableEntry;
use rasterline_source::{Diagnostic, SourceFile, Span, closest};
use rustc_hash::FxHashMap;

use super::grammar::{self, Attribute, Entry, Formula, Named, Setting, Step};
use super::{Area, Config, OUTPUT_MARK, Position, SegmentKind, SegmentRule, SymbolRule, TableRule};
use crate::Diagnosed;

fn error<T>(span: Span, message: String) -> Diagnosed<T> {
    Err(Diagnostic::error(message).at(span).into())
}

/// Which of `words` the name is, in any letter case. `what` names them for the error.
fn choose(name: &str, span: Span, words: &[&'static str], what: &str) -> Diagnosed<&'static str> {
    words.iter().copied().find(|word| word.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let error = Diagnostic::error(format!("unknown {what} `{name}`")).at(span);
        Box::new(error.note(format!("there are {}", words.join(", "))).suggest(closest(name, words)))
    })
}

/// An entry whose attributes are all known, and each given once.
struct Attributes<'a>(&'a Entry);

impl<'a> Attributes<'a> {
    fn of(entry: &'a Entry, known: &[&'static str]) -> Diagnosed<Attributes<'a>> {
        for (index, attribute) in entry.content.iter().enumerate() {
            let name: &str = choose(&attribute.name, attribute.span, known, "attribute")?;
            if entry.content[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
                return error(attribute.span, format!("`{name}` is given twice"));
            }
        }
        Ok(Attributes(entry))
    }

    fn get(&self, name: &str) -> Option<&'a Attribute> {
        self.0.content.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    fn required<T>(&self, name: &str, read: impl FnOnce(&Self, &str) -> Diagnosed<Option<T>>) -> Diagnosed<T> {
        read(self, name)?
            .map_or_else(|| error(self.0.span, format!("`{}` needs the attribute `{name}`", self.0.name)), Ok)
    }

    fn formula(&self, name: &str) -> Diagnosed<Option<Formula>> {
        match self.get(name) {
            Some(Named { content: Setting::Formula(formula), .. }) => Ok(Some(formula.clone())),
            Some(other) => error(other.span, format!("`{name}` takes no string")),
            None => Ok(None),
        }
    }

    fn word(&self, name: &str) -> Diagnosed<Option<(String, Span)>> {
        let Some(Formula { steps, span }) = self.formula(name)? else { return Ok(None) };
        match steps.as_slice() {
            [Step::Symbol(word)] => Ok(Some((word.clone(), span))),
            _ => error(span, format!("`{name}` takes a name")),
        }
    }

    fn choice(&self, name: &str, words: &[&'static str]) -> Diagnosed<Option<&'static str>> {
        self.word(name)?.map(|(word, span)| choose(&word, span, words, &format!("value of `{name}`:"))).transpose()
    }

    fn flag(&self, name: &str) -> Diagnosed<bool> {
        if let Some(Formula { steps, .. }) = self.formula(name)?
            && let [Step::Number(number)] = steps[..]
        {
            return Ok(number != 0);
        }
        Ok(matches!(self.choice(name, &["yes", "no", "true", "false"])?, Some("yes" | "true")))
    }
}

/// The names that one kind of entry has had, with their numbers.
#[derive(Default)]
struct Names(FxHashMap<String, (usize, Span)>);

impl Names {
    fn add(&mut self, entry: &Entry, what: &str) -> Diagnosed {
        let Some((_, first)) = self.0.insert(entry.name.clone(), (self.0.len(), entry.span)) else { return Ok(()) };
        let error = Diagnostic::error(format!("there is already a {what} `{}`", entry.name));
        Err(error.at(entry.span).also(first, "first named here").into())
    }
}

#[derive(Default)]
struct Reader {
    config: Config,
    areas: Names,
    segments: Names,
    symbols: Names,
}

impl Config {
    pub fn parse(file: &SourceFile) -> Diagnosed<Config> {
        const BLOCKS: [&str; 6] = ["MEMORY", "SEGMENTS", "SYMBOLS", "FEATURES", "FILES", "FORMATS"];
        let mut reader = Reader::default();
        for block in grammar::parse(file)? {
            let read: fn(&mut Reader, &Entry) -> Diagnosed = match choose(&block.name, block.span, &BLOCKS, "block")? {
                "MEMORY" => Reader::area,
                "SEGMENTS" => Reader::segment,
                "SYMBOLS" => Reader::symbol,
                "FEATURES" => Reader::feature,
                "FILES" => Reader::file,
                // These are the options of formats, and a file that asks for one of those is refused.
                _ => |_, _| Ok(()),
            };
            block.content.iter().try_for_each(|entry| read(&mut reader, entry))?;
        }
        if reader.config.areas.is_empty() {
            return error(file.span(0..0), "this configuration has no memory area".to_owned());
        }
        Ok(reader.config)
    }
}

impl Reader {
    fn area(&mut self, entry: &Entry) -> Diagnosed {
        let attributes =
            Attributes::of(entry, &["start", "size", "type", "file", "define", "fill", "fillval", "bank"])?;
        self.areas.add(entry, "memory area")?;
        self.config.areas.push(Area {
            name: entry.name.clone(),
            span: entry.span,
            start: attributes.required("start", Attributes::formula)?,
            size: attributes.required("size", Attributes::formula)?,
            file: match attributes.get("file") {
                Some(Named { content: Setting::Text(name), .. }) => name.clone(),
                Some(other) => return error(other.span, format!("`file` takes a name in quotes, or `{OUTPUT_MARK}`")),
                None => OUTPUT_MARK.to_owned(),
            },
            is_read_only: attributes.choice("type", &["ro", "rw"])? == Some("ro"),
            is_filled: attributes.flag("fill")?,
            filler: attributes.formula("fillval")?,
            defines_symbols: attributes.flag("define")?,
            bank: attributes.formula("bank")?,
        });
        Ok(())
    }

    fn area_named(&self, (name, span): (String, Span)) -> Diagnosed<usize> {
        self.areas.0.get(&name).map(|&(index, _)| index).ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no memory area `{name}` above this line"));
            error.at(span).suggest(closest(&name, self.config.areas.iter().map(|area| &area.name))).into()
        })
    }

    fn segment(&mut self, entry: &Entry) -> Diagnosed {
        const KNOWN: [&str; 10] =
            ["load", "run", "type", "start", "offset", "align", "align_load", "define", "optional", "fillval"];
        let attributes = Attributes::of(entry, &KNOWN)?;
        self.segments.add(entry, "segment")?;
        let load: usize = self.area_named(attributes.required("load", Attributes::word)?)?;
        let run: usize = attributes.word("run")?.map_or(Ok(load), |name| self.area_named(name))?;
        let kind: SegmentKind = match attributes.choice("type", &["ro", "rw", "bss", "zp", "overwrite"])? {
            Some("rw") => SegmentKind::Writable,
            Some("bss" | "zp") => SegmentKind::Room,
            Some("overwrite") => SegmentKind::Overwrite,
            _ => SegmentKind::ReadOnly,
        };
        let position: Position =
            match (attributes.formula("align")?, attributes.formula("offset")?, attributes.formula("start")?) {
                (None, Some(offset), None) => Position::Offset(offset),
                (None, None, Some(start)) => Position::Start(start),
                _ if kind == SegmentKind::Overwrite => {
                    return error(entry.span, "a segment that overwrites needs either `start` or `offset`".to_owned());
                }
                (None, None, None) => Position::Next,
                (Some(alignment), None, None) => Position::Aligned(alignment),
                _ => {
                    return error(
                        entry.span,
                        "a segment can have only one of `align`, `offset` and `start`".to_owned(),
                    );
                }
            };
        let area: &Area = &self.config.areas[run];
        if area.is_read_only && matches!(kind, SegmentKind::Writable | SegmentKind::Room) {
            let message: String = format!("the segment `{}` is writable, but `{}` is read-only", entry.name, area.name);
            return Err(Diagnostic::error(message).at(entry.span).also(area.span, "this has `type = ro`").into());
        }
        self.config.segments.push(SegmentRule {
            name: entry.name.clone(),
            span: entry.span,
            load,
            run,
            kind,
            position,
            load_alignment: attributes.formula("align_load")?,
            filler: attributes.formula("fillval")?,
            defines_symbols: attributes.flag("define")?,
            is_optional: attributes.flag("optional")?,
        });
        Ok(())
    }

    fn symbol(&mut self, entry: &Entry) -> Diagnosed {
        let attributes = Attributes::of(entry, &["type", "value", "addrsize"])?;
        self.symbols.add(entry, "symbol")?;
        let value: Option<Formula> = match attributes
            .required("type", |attributes, name| attributes.choice(name, &["export", "import", "weak"]))?
        {
            "import" if attributes.get("value").is_some() => {
                return error(entry.span, "an import has no `value`".to_owned());
            }
            "import" => None,
            _ => Some(attributes.required("value", Attributes::formula)?),
        };
        self.config.symbols.push(SymbolRule { name: entry.name.clone(), span: entry.span, value });
        Ok(())
    }

    fn feature(&mut self, entry: &Entry) -> Diagnosed {
        if choose(&entry.name, entry.span, &["STARTADDRESS", "CONDES"], "feature")? == "STARTADDRESS" {
            self.config.start_address =
                Some(Attributes::of(entry, &["default"])?.required("default", Attributes::formula)?);
            return Ok(());
        }
        let attributes = Attributes::of(entry, &["type", "segment", "label", "count", "order", "import"])?;
        let table: u8 = match attributes.required("type", Attributes::formula)?.steps.as_slice() {
            &[Step::Number(number)] if number <= TableEntry::LAST_TABLE.into() => number as u8,
            _ => {
                let name: Option<&str> = attributes.choice("type", &TableEntry::NAMED_TABLES)?;
                TableEntry::NAMED_TABLES.iter().take_while(|&&other| Some(other) != name).count() as u8
            }
        };
        if self.config.tables.iter().any(|earlier| earlier.table == table) {
            return error(entry.span, "there is already a table of this type".to_owned());
        }
        self.config.tables.push(TableRule {
            table,
            segment: attributes.required("segment", Attributes::word)?.0,
            label: attributes.required("label", Attributes::word)?.0,
            count: attributes.word("count")?.map(|(name, _)| name),
            is_decreasing: attributes.choice("order", &["increasing", "decreasing"])? == Some("decreasing"),
        });
        Ok(())
    }

    fn file(&mut self, entry: &Entry) -> Diagnosed {
        match Attributes::of(entry, &["format"])?.choice("format", &["bin", "binary", "o65", "atari"])? {
            Some(format @ ("o65" | "atari")) => {
                error(entry.span, format!("the file format `{format}` is not supported"))
            }
            _ => Ok(()),
        }
    }
}
