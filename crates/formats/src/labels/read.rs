//! Tells label files apart, and reads any of them into symbols.

use std::collections::HashSet;
use std::ops::Range;

use rasterline_object::{ImageSymbol, SymbolKind};
use rasterline_source::{Diagnostic, Site, SourceFile};

use super::grammar::{self, Line, Parsed};
use super::ld65_debug::{self, Segment};

/// Each symbol repeats the names of all its scopes, so their depth must be bounded.
pub(super) const DEEPEST_SCOPE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelFormat {
    /// Also written by `ld65 -Ln`, and by most assemblers on request.
    Vice,
    Acme,
    Ld65Debug,
    Tass,
    Dasm,
    KickAssembler,
    BeebAsm,
}

impl LabelFormat {
    pub fn name(self) -> &'static str {
        match self {
            LabelFormat::Vice => "VICE",
            LabelFormat::Acme => "ACME",
            LabelFormat::Ld65Debug => "ld65 debug",
            LabelFormat::Tass => "64tass",
            LabelFormat::Dasm => "DASM",
            LabelFormat::KickAssembler => "KickAssembler",
            LabelFormat::BeebAsm => "BeebAsm",
        }
    }

    fn example(self) -> &'static str {
        match self {
            LabelFormat::Vice => "al C:0810 .start",
            LabelFormat::Acme | LabelFormat::Tass => "start = $0810",
            LabelFormat::Ld65Debug => "sym id=0,name=\"start\",scope=0,val=0x810,type=lab",
            LabelFormat::Dasm => "start 0810",
            LabelFormat::KickAssembler => ".label start=$810",
            LabelFormat::BeebAsm => "[{'start':2064L}]",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelFile {
    pub format: LabelFormat,
    /// Scopes are joined by `.`. A name appears twice only with two values or in two segments. Each site is in the
    /// label file.
    pub symbols: Vec<ImageSymbol>,
    /// Those that went to a file. Only ld65's debug file tells of any.
    pub segments: Vec<Segment>,
}

/// A line that is neither blank nor a comment, without the space around it.
pub(super) struct TextLine {
    pub(super) text: String,
    pub(super) offsets: Range<usize>,
    is_indented: bool,
}

/// Reads a label file of any format. A line that its format does not allow is an error, never skipped.
pub fn read(file: &SourceFile) -> Result<LabelFile, Box<Diagnostic>> {
    let lines: Vec<TextLine> = (0..file.line_count()).filter_map(|index| text_line(file, index)).collect();
    let Some(first) = lines.first() else {
        return Ok(LabelFile { format: LabelFormat::Vice, symbols: Vec::new(), segments: Vec::new() });
    };
    let format: LabelFormat = detect(first, &lines).ok_or_else(|| {
        Diagnostic::error("this is not a label file of a known format")
            .at(file.span(first.offsets.clone()))
            .note("known are those of VICE, ACME, ld65 (-Ln and .dbg), 64tass, DASM, KickAssembler (.sym) and BeebAsm")
    })?;
    let mut reader =
        Reader { file, format, symbols: Vec::new(), segments: Vec::new(), segment: None, seen: HashSet::new() };
    match format {
        LabelFormat::Vice => reader.read_lines(&lines, grammar::vice)?,
        LabelFormat::Acme => reader.read_lines(&lines, grammar::acme)?,
        LabelFormat::Tass => reader.read_lines(&lines, grammar::tass)?,
        LabelFormat::Dasm => reader.read_lines(&lines, grammar::dasm)?,
        LabelFormat::KickAssembler => reader.read_lines(&lines, grammar::kick_assembler)?,
        LabelFormat::BeebAsm => reader.read_beebasm(&lines)?,
        LabelFormat::Ld65Debug => ld65_debug::read(&lines, &mut reader)?,
    }
    Ok(LabelFile { format, symbols: reader.symbols, segments: reader.segments })
}

fn text_line(file: &SourceFile, index: usize) -> Option<TextLine> {
    let whole: Range<usize> = file.line_range(index);
    let raw: &[u8] = &file.text()[whole.clone()];
    let start: usize = whole.end - raw.trim_ascii_start().len();
    let text: String = file.line(index).trim_ascii_start().to_owned();
    let is_content: bool = !text.is_empty() && !text.starts_with([';', '#']) && !text.starts_with("//");
    is_content.then(|| TextLine {
        text,
        offsets: start..start + raw.trim_ascii().len(),
        is_indented: start > whole.start,
    })
}

fn detect(first: &TextLine, lines: &[TextLine]) -> Option<LabelFormat> {
    let has_acme_marks =
        |line: &TextLine| line.is_indented || line.text.starts_with("!addr") || line.text.contains("\t; ");
    let text: &str = &first.text;
    Some(match () {
        () if text.starts_with("--- Symbol List") => LabelFormat::Dasm,
        () if text.starts_with("version") && text.contains("major=") => LabelFormat::Ld65Debug,
        () if grammar::kick_assembler(text).is_ok() => LabelFormat::KickAssembler,
        () if grammar::acme(text).is_ok() && lines.iter().any(has_acme_marks) => LabelFormat::Acme,
        () if grammar::tass(text).is_ok() && !lines.iter().any(|line| line.text.starts_with("al C:")) => {
            LabelFormat::Tass
        }
        () if grammar::acme(text).is_ok() && grammar::tass(text).is_err() => LabelFormat::Acme,
        () if grammar::vice(text).is_ok() => LabelFormat::Vice,
        // BeebAsm prints its labels after whatever else the source printed.
        () if lines.iter().any(|line| line.text.starts_with("[{")) => LabelFormat::BeebAsm,
        () => return None,
    })
}

pub(super) struct Reader<'a> {
    file: &'a SourceFile,
    format: LabelFormat,
    symbols: Vec<ImageSymbol>,
    pub(super) segments: Vec<Segment>,
    /// The one of `segments` that the next symbol is a label in.
    pub(super) segment: Option<usize>,
    seen: HashSet<(String, i64, Option<usize>)>,
}

impl Reader<'_> {
    pub(super) fn error(&self, line: &TextLine, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).at(self.file.span(line.offsets.clone())))
    }

    pub(super) fn malformed(&self, line: &TextLine) -> Box<Diagnostic> {
        let message: String = format!("this line does not belong in a label file of the {} kind", self.format.name());
        Box::new(self.error(line, message).note(format!("a label there looks like `{}`", self.format.example())))
    }

    /// Where the file does not say what `kind` a symbol is, a value in zero page or beyond memory is a constant.
    pub(super) fn add(&mut self, line: &TextLine, name: String, value: i64, kind: Option<SymbolKind>, unnamed: bool) {
        let guess: SymbolKind =
            if (0x100..=0xFFFF).contains(&value) { SymbolKind::Label } else { SymbolKind::Constant };
        if self.seen.insert((name.clone(), value, self.segment)) {
            if let Some(index) = self.segment {
                self.segments[index].labels.push(self.symbols.len());
            }
            let site: Option<Site> = Some(self.file.span(line.offsets.clone()).into());
            self.symbols.push(ImageSymbol {
                name,
                value,
                kind: kind.unwrap_or(guess),
                in_unnamed_scope: unnamed,
                bank: None,
                site,
            });
        }
    }

    fn read_lines(
        &mut self,
        lines: &[TextLine],
        parse: fn(&str) -> Parsed<'_, Line<'_>>,
    ) -> Result<(), Box<Diagnostic>> {
        let mut scopes = Vec::<(&str, &TextLine)>::new();
        for line in lines {
            let (_, parsed) = parse(&line.text).map_err(|_| self.malformed(line))?;
            if let Line::Symbol { name, value } | Line::OpenScope { name, value: Some(value) } = parsed {
                let (name, unnamed): (String, bool) = self.plain_name(name);
                let path: Vec<&str> = scopes.iter().map(|&(scope, _)| scope).chain([name.as_str()]).collect();
                self.add(line, path.join("."), value, None, unnamed);
            }
            match parsed {
                Line::OpenScope { .. } if scopes.len() == DEEPEST_SCOPE => {
                    return Err(self.error(line, format!("scopes are nested more than {DEEPEST_SCOPE} deep")));
                }
                Line::OpenScope { name, .. } => scopes.push((name, line)),
                Line::CloseScope => drop(scopes.pop().ok_or_else(|| self.error(line, "this `}` closes nothing"))?),
                Line::Symbol { .. } | Line::Other => {}
            }
        }
        match (scopes.pop(), lines.last()) {
            (Some((_, line)), _) => Err(self.error(line, "the file ends before this scope does")),
            (None, Some(last)) if self.format == LabelFormat::Dasm && !last.text.starts_with("--- End") => {
                Err(self.error(last, "the file ends before `--- End of Symbol List.`"))
            }
            _ => Ok(()),
        }
    }

    /// A name with `.` between its scopes, and whether it is from a scope that has no name.
    fn plain_name(&self, name: &str) -> (String, bool) {
        match self.format {
            LabelFormat::Vice => (name.trim_end_matches(':').replace("::", ".").replace(':', "."), false),
            // DASM numbers its scopes: `12.loop`.
            LabelFormat::Dasm => {
                match name.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['.', '$']) {
                    Some(local) => (local.to_owned(), true),
                    None => (name.to_owned(), false),
                }
            }
            _ => (name.to_owned(), false),
        }
    }

    fn read_beebasm(&mut self, lines: &[TextLine]) -> Result<(), Box<Diagnostic>> {
        for line in lines.iter().filter(|line| line.text.starts_with("[{")) {
            let (_, labels) = grammar::beebasm(&line.text).map_err(|_| self.malformed(line))?;
            for (name, value) in labels {
                self.add(line, name.trim_start_matches('.').to_owned(), value, Some(SymbolKind::Label), false);
            }
        }
        Ok(())
    }
}
