//! `!warn`, `!error` and `!serious`.

use std::fmt::Write;

use rasterline_asm::syntax::{Directive, ExprId, ExprList, Parser, Statement};
use rasterline_asm::{Assembler, Fallible, ScopeKind, Value, limits};
use rasterline_source::{Diagnostic, ExpansionKind, Lint, Severity, Site, SourceMap, Span};
use rustc_hash::FxHashSet;

use super::data;
use super::state::{Findings, Message, findings};
use crate::parsing::ended;

/// The bytes of a message that are shown.
const LONGEST: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Warning,
    Error,
    /// An error after which nothing more is read.
    Serious,
}

/// Keeps what each `!warn` said in the last pass that ran it. Sources print a value once by skipping it afterwards.
pub(super) fn report_warnings(assembler: &mut Assembler) {
    let pass: u16 = assembler.pass();
    let mut messages: Vec<Message> = std::mem::take(&mut findings(assembler).messages);
    let repeated: FxHashSet<Span> =
        messages.iter().filter(|message| message.pass == pass).map(|message| message.site.span).collect();
    messages.retain(|message| message.pass == pass || !repeated.contains(&message.site.span));
    for message in messages.iter().take(limits::REPORTS) {
        assembler.report(Diagnostic::warning(Lint::User, message.text.clone()).at(message.site));
    }
    findings(assembler).messages = messages;
}

fn context(assembler: &Assembler) -> String {
    match assembler.scope_kind() {
        ScopeKind::Unnamed => macro_context(assembler.site(), assembler.sources()),
        _ => None,
    }
    .unwrap_or_else(|| zone_context(zone_title(assembler).as_deref()))
}

fn zone_title(assembler: &Assembler) -> Option<String> {
    let ScopeKind::Zone(title) = assembler.scope_kind() else { return None };
    title.map(|title| assembler.names().text(title).into_owned())
}

fn zone_context(title: Option<&str>) -> String {
    format!("Zone {}", title.unwrap_or("<untitled>"))
}

fn macro_context(site: Site, sources: &SourceMap) -> Option<String> {
    let call: Site = sources.chain(site).find(|link| link.kind == ExpansionKind::Macro)?.call;
    let written = sources.bytes(call.span).iter().skip(1);
    let name = written.take_while(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
    Some(format!("Macro {}", name.map(|&byte| char::from(byte)).collect::<String>()))
}

/// Notes that the running statement has begun or ended a zone.
pub(super) fn note_zone(assembler: &mut Assembler) {
    let (site, title): (Site, Option<String>) = (assembler.site(), zone_title(assembler));
    findings(assembler).zones.insert(site.span, title);
}

impl Findings {
    /// What ACME's messages call the surroundings of `site`: its macro, or else the last zone above it in its file or
    /// in one that includes that.
    pub fn context_at(&self, site: Site, sources: &SourceMap) -> String {
        let zone_above = |Site { span, .. }: Site| {
            let (&start, title) =
                self.zones.iter().filter(|(start, _)| **start < span).max_by_key(|(start, _)| **start)?;
            (sources.file_of(start) == sources.file_of(span)).then_some(title.as_deref())
        };
        let mut places = std::iter::once(site).chain(sources.chain(site).map(|link| link.call));
        macro_context(site, sources).unwrap_or_else(|| zone_context(places.find_map(zone_above).flatten()))
    }
}

pub(super) fn message(parser: &mut Parser<'_>, kind: Kind) -> Fallible<Statement> {
    let parts: ExprList = data::text_items(parser)?.items;
    ended(parser, Say { kind, parts })
}

struct Say {
    kind: Kind,
    parts: ExprList,
}

fn append(text: &mut String, value: &Value) {
    let _ = match value {
        _ if text.len() > LONGEST => Ok(()),
        Value::Integer(number, _) => write!(text, "{number} (0x{number:x})"),
        Value::Real(number) => write!(text, "{number}"),
        Value::Text(part) => text.write_str(&String::from_utf8_lossy(&part[..part.len().min(LONGEST)])),
        Value::List(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate().take(LONGEST) {
                text.push_str(if index == 0 { "" } else { ", " });
                append(text, item);
            }
            text.write_char(']')
        }
        _ => text.write_str("<not known yet>"),
    };
}

impl Directive for Say {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        let mut text = String::new();
        for index in 0..self.parts.len() {
            let part: ExprId = assembler.item(self.parts, index);
            append(&mut text, &assembler.for_display(part));
        }
        assembler.spend(text.len() / 2);
        let site: Site = assembler.site();
        match self.kind {
            Kind::Error => Err(Diagnostic::error(text).into()),
            Kind::Serious => Err(assembler.stop(Diagnostic::error(text))),
            Kind::Warning => {
                // They are kept, so they count for much.
                assembler.spend(200);
                let message = Message { site, context: context(assembler), text, pass: assembler.pass() };
                findings(assembler).messages.push(message);
                Ok(())
            }
        }
    }
}

/// Warns that the running statement has no effect, because an earlier one has made the choice.
pub(super) fn ignored(assembler: &mut Assembler, reason: String) {
    assembler.report(Diagnostic::new(Severity::Warning, format!("this is ignored: {reason}")));
}
