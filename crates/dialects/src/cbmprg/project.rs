//! A `.cbmprj` file as a source: its settings are one statement, and each file of its build list is another.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use rasterline_asm::directives::Include;
use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_formats::prg_studio::{Project, Settings, read_project, settings_for_source};
use rasterline_source::{Diagnostic, SourceFile};

use super::directives::GenerateTo;
use super::state::{notes, state};

pub(super) const EXTENSION: &str = "cbmprj";

fn apply(settings: &Settings, assembler: &mut Assembler) {
    if let Some(target) = &settings.target {
        state(assembler).target.clone_from(target);
    }
    assembler.set_default_origin(settings.start);
    assembler.set_gap_fill(settings.padding);
}

/// The first statement of a project.
struct Begin {
    settings: Settings,
    executable: Option<GenerateTo>,
}

impl Directive for Begin {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        apply(&self.settings, assembler);
        self.executable.as_ref().map_or(Ok(()), |executable| executable.run(assembler))
    }
}

/// The settings of the project beside the source, if exactly one lists it.
fn surroundings(assembler: &mut Assembler) -> Option<Settings> {
    let source: &SourceFile = assembler.sources().file(assembler.current_file());
    let own: OsString = source.path().file_name().filter(|_| !is_project(source.text()))?.into();
    let mut names: Vec<OsString> = assembler.neighbouring_files();
    names.retain(|name| Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)));
    let mut owners = names.iter().filter_map(|name| {
        settings_for_source(&assembler.load_binary(name.as_encoded_bytes(), assembler.site().span).ok()?, &own)
    });
    owners.next().filter(|_| owners.next().is_none())
}

/// The editor can build one file of a project, and then still takes the project's machine and padding.
pub(super) fn adopt_surroundings(assembler: &mut Assembler) {
    if assembler.pass() == 1 {
        state(assembler).surroundings = surroundings(assembler);
    }
    if let Some(settings) = state(assembler).surroundings.clone() {
        apply(&settings, assembler);
    }
}

/// No source can start as XML does.
pub(super) fn is_project(text: &[u8]) -> bool {
    text.starts_with(b"<")
}

pub(super) fn statement(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let start: usize = parser.position();
    if start == 0 {
        parser.skip_line();
        let fault = |fault: String| Diagnostic::error(format!("this project {fault}")).at(parser.span_from(start));
        let Project { build_list, executable, settings } = match read_project(parser.text()).map_err(fault) {
            Ok(project) => project,
            Err(error) => return Err(parser.assembler().stop(error)),
        };
        parser.seek(parser.position().min(build_list[0].0.start));
        notes(parser).build_list = build_list;
        return Ok(parser.directive(Begin { settings, executable: executable.map(GenerateTo) }));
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
