//! The macro packages that `.macpack` names.

use rasterline_asm::Fallible;
use rasterline_asm::syntax::{Parser, Statement};
use rasterline_source::{ExpansionKind, FileId, Span};

use super::names;
use super::steps::act;
use super::symbols::Path;

/// A macro package has a name that no file has, so that an installed cc65 makes no difference to it.
static LIBRARY: &[(&str, &[u8])] = &[
    ("macpack apple2", concat!(include_str!("library/apple2.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack atari", concat!(include_str!("library/atari.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack cbm", concat!(include_str!("library/cbm.mac"), include_str!("library/scrcode.mac")).as_bytes()),
    ("macpack cpu", include_bytes!("library/cpu.mac")),
    ("macpack generic", include_bytes!("library/generic.mac")),
    ("macpack longbranch", include_bytes!("library/longbranch.mac")),
];

pub(super) fn file(name: &str) -> Option<&'static [u8]> {
    LIBRARY.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

pub(super) fn macro_package(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let name: Path = names::plain_name(parser)?;
    let package: String = parser.names().text(name.reference.name).to_lowercase();
    let span: Span = name.span;
    let built_in: String = format!("macpack {package}");
    let file_name: String = if file(&built_in).is_some() { built_in } else { package + ".mac" };
    act(parser, move |assembler| {
        let file: FileId = assembler.load_source(file_name.as_bytes(), span)?;
        assembler.enter_file(ExpansionKind::Include, file)
    })
}
