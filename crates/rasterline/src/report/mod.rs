//! Diagnostics with their source lines, drawn by codespan-reporting.

mod excerpts;
mod printable;

use codespan_reporting::diagnostic::{self as codespan, LabelStyle};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};
use rasterline_source::{Diagnostic, Expansion, ExpansionKind, FileId, Severity, SourceMap, Span};

use excerpts::Excerpts;
pub(crate) use printable::printable;

/// Of a longer chain of macro calls and includes, only this many links at each end are shown.
const CHAIN_ENDS_SHOWN: usize = 3;

pub(crate) fn render(diagnostics: &[Diagnostic], sources: &SourceMap, colour: bool) -> String {
    let mut buffer: Buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
    for diagnostic in diagnostics {
        let mut excerpts = Excerpts::new(sources);
        let converted: codespan::Diagnostic<FileId> = convert(diagnostic, sources, &mut excerpts);
        // Writing to memory cannot fail, and every label has been located.
        let _ = term::emit_to_write_style(&mut buffer, &Config::default(), &excerpts, &converted);
    }
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

fn convert(diagnostic: &Diagnostic, sources: &SourceMap, excerpts: &mut Excerpts<'_>) -> codespan::Diagnostic<FileId> {
    let mut labels = Vec::<(LabelStyle, Span, &str)>::new();
    let mut notes = Vec::<String>::new();
    if let Some(primary) = &diagnostic.primary {
        labels.push((LabelStyle::Primary, primary.site.span, &primary.message));
        let (file, line): (String, usize) = sources.claimed_line(primary.site.span);
        if !sources.describe(primary.site.span).starts_with(&format!("{file}:{line}:")) {
            notes.push(format!("the source calls this line {file}:{line}"));
        }
        let chain: Vec<Expansion> = sources.chain(primary.site).collect();
        let hidden: std::ops::Range<usize> = CHAIN_ENDS_SHOWN..chain.len().saturating_sub(CHAIN_ENDS_SHOWN);
        for (_, link) in chain.iter().enumerate().filter(|(depth, _)| !hidden.contains(depth)) {
            match link.kind {
                ExpansionKind::Macro if labels.iter().any(|&(_, span, _)| span == link.call.span) => {}
                ExpansionKind::Macro => labels.push((LabelStyle::Secondary, link.call.span, "in this macro call")),
                ExpansionKind::Include => notes.push(format!("included from {}", sources.describe(link.call.span))),
            }
        }
        notes.dedup();
        if !hidden.is_empty() {
            notes.push(format!("{} more macro calls or includes are not shown", hidden.len()));
        }
    }
    labels.extend(diagnostic.secondary.iter().map(|label| (LabelStyle::Secondary, label.site.span, &*label.message)));

    let mut converted = codespan::Diagnostic::<FileId>::new(match diagnostic.severity {
        Severity::Note => codespan::Severity::Note,
        Severity::Warning => codespan::Severity::Warning,
        Severity::Error => codespan::Severity::Error,
    });
    converted.message = printable(&diagnostic.message);
    converted.code = diagnostic.code().map(str::to_owned);
    // The text must have its lines in the file's order, since the earliest label in a file names the place.
    let mut places: Vec<Span> = labels.iter().map(|&(_, span, _)| sources.place_of(span)).collect();
    places.sort();
    places.into_iter().for_each(|place| _ = excerpts.locate(place));
    for (style, span, message) in labels {
        match excerpts.locate(span) {
            Some((file, range)) => {
                converted.labels.push(codespan::Label::new(style, file, range).with_message(printable(message)))
            }
            None => converted.notes.push(format!("at {} {message}", sources.describe(span)).trim_end().to_owned()),
        }
    }
    converted.notes.extend(notes);
    converted.notes.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    converted.notes.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    converted.notes.iter_mut().for_each(|note| *note = printable(&note));
    converted
}
