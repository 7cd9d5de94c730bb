//! A `.cbmprj` file as a source: its settings are one statement, and each file of its build list is another.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rasterline_asm::directives::Include;
use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Outcome, Value};
use rasterline_object::{Address, BASIC_START};
use rasterline_source::{Diagnostic, SourceFile};
use roxmltree::{Document, Node};
use rustc_hash::FxHashSet;

use super::directives::GenerateTo;
use super::state::{notes, state};
use super::xml::{self, Reading};

/// The files to assemble, each with the place of its element.
type BuildList = Vec<(Range<usize>, String)>;

pub(super) struct Settings {
    target: Option<String>,
    start: Address,
    padding: u8,
    executable: Option<GenerateTo>,
}

impl Directive for Settings {
    fn run(&self, assembler: &mut Assembler) -> Outcome {
        if let Some(target) = &self.target {
            state(assembler).target.clone_from(target);
        }
        assembler.set_default_origin(self.start);
        assembler.set_gap_fill(self.padding);
        self.executable.as_ref().map_or(Ok(()), |executable| executable.run(assembler))
    }
}

/// The machine, as `ifdef TGT_…` names it. The file has it as a number, and spells it out only in a comment.
fn target(document: &Document<'_>) -> Option<String> {
    match xml::field(document.root_element(), "Target")? {
        "1" => Some("VIC20".to_owned()),
        "2" => Some("C64".to_owned()),
        "8" => Some("PETBV4".to_owned()),
        _ => {
            let mut comments = document.root().children().filter_map(|node| node.text());
            let name: &str = comments.find_map(|comment| comment.trim().strip_prefix("Project Target :"))?;
            Some(name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_uppercase())
        }
    }
}

fn read(text: &[u8]) -> Reading<(BuildList, Settings)> {
    let document: Document<'_> = xml::parse(text, "Project")?;
    let root: Node<'_, '_> = document.root_element();
    for (setting, what) in [("CrtBuildingCartridge", "builds a cartridge"), ("BatchMode", "builds in batch mode")] {
        if xml::flag(root, setting) == Some(true) {
            return Err(format!("{what}, which is not supported; assemble its sources by name"));
        }
    }
    let left_out: FxHashSet<&str> = xml::all(root, "SourceFile")
        .filter(|&file| xml::flag(file, "IncludeInBuild") == Some(false))
        .filter_map(|file| xml::field(file, "Name"))
        .collect();
    let listed = xml::all(root, "BuildList").take(1).flat_map(|list| xml::all(list, "FileName"));
    let build_list: Vec<(Range<usize>, String)> = listed
        .filter(|&file| !left_out.contains(xml::text(file)))
        .map(|file| (file.range(), xml::text(file).to_owned()))
        .collect();
    if build_list.is_empty() {
        return Err("has no source in its build list".to_owned());
    }
    let executable: Option<GenerateTo> = xml::field(root, "Executable").map(|name| GenerateTo(name.to_owned()));
    Ok((build_list, Settings { executable, ..settings(&document)? }))
}

fn settings(document: &Document<'_>) -> Reading<Settings> {
    Ok(Settings {
        target: target(document),
        start: xml::all(document.root(), "StartAddress").next().map_or(Ok(BASIC_START), xml::number)?,
        padding: xml::all(document.root(), "PaddingByte").next().map_or(Ok(0), xml::number)?,
        executable: None,
    })
}

/// The settings of the project beside the source, if exactly one lists it.
fn surroundings(assembler: &mut Assembler) -> Option<Settings> {
    let source: &SourceFile = assembler.sources().file(assembler.current_file());
    let own: PathBuf = source.path().file_name().filter(|_| !is_project(source.text()))?.into();
    let mut names: Vec<std::ffi::OsString> = assembler.neighbouring_files();
    names.retain(|name| Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cbmprj")));
    let mut owners = names.iter().filter_map(|name| {
        let bytes: Rc<Vec<u8>> = assembler.load_binary(name.as_encoded_bytes(), assembler.site().span).ok()?;
        let document: Document<'_> = xml::parse(&bytes, "Project").ok()?;
        let mut listed = xml::all(document.root(), "SourceFile").filter_map(|file| xml::field(file, "Name"));
        listed.any(|name| own.as_os_str().eq_ignore_ascii_case(name)).then(|| settings(&document).ok())?
    });
    owners.next().filter(|_| owners.next().is_none())
}

/// The editor can build one file of a project, and then still takes the project's machine and padding.
pub(super) fn adopt_surroundings(assembler: &mut Assembler) -> Outcome {
    if assembler.pass() == 1 {
        state(assembler).surroundings = surroundings(assembler).map(Rc::new);
    }
    state(assembler).surroundings.clone().map_or(Ok(()), |settings| settings.run(assembler))
}

/// No source can start as XML does.
pub(super) fn is_project(text: &[u8]) -> bool {
    text.starts_with(b"<")
}

pub(super) fn statement(parser: &mut Parser<'_>) -> Outcome<Statement> {
    let start: usize = parser.position();
    if start == 0 {
        parser.skip_line();
        let fault = |fault: String| Diagnostic::error(format!("this project {fault}")).at(parser.span_from(start));
        let (build_list, settings): (BuildList, Settings) = match read(parser.text()).map_err(fault) {
            Ok(both) => both,
            Err(error) => return Err(parser.assembler().stop(error)),
        };
        parser.seek(parser.position().min(build_list[0].0.start));
        notes(parser).build_list = build_list;
        return Ok(parser.directive(settings));
    }
    let list: &[(Range<usize>, String)] = &notes(parser).build_list;
    match list.get(list.partition_point(|(place, _)| place.start < start)).cloned() {
        Some((place, name)) if place.start == start => {
            parser.seek(place.end);
            if name.to_ascii_lowercase().ends_with(".bas") {
                return Err(parser.error_from(start, format!("`{name}` is a BASIC program, which is not supported")));
            }
            let name: ExprId = parser.literal(Value::text(name), start)?;
            Ok(parser.directive(Include { name }))
        }
        next => {
            parser.seek(next.map_or(usize::MAX, |(place, _)| place.start));
            Ok(Statement::Nothing)
        }
    }
}
