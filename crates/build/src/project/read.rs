//! From a manifest to plans, with an error at whatever it says wrong.

use std::path::{Path, PathBuf};

use rasterline_dialects::Dialect;
use rasterline_isa::Cpu;
use rasterline_source::{Diagnostic, Level, Lint, SourceFile};
use toml::{Spanned, Value};

use super::Project;
use super::manifest::{self, DiskTable, Manifest, ProgramTable};
use crate::{
    ALL_LINTS, Definition, DiskContents, DiskEntry, Format, Input, Output, Plan, ProgramOutput, Settings, lint_levels,
};

type Checked<T> = std::result::Result<T, Box<Diagnostic>>;

pub(super) fn project(file: &SourceFile) -> Checked<Project> {
    Reader { file, root: file.path().parent().unwrap_or(file.path()) }.project()
}

struct Reader<'a> {
    file: &'a SourceFile,
    root: &'a Path,
}

impl Reader<'_> {
    fn project(&self) -> Checked<Project> {
        let written: Manifest = rasterline_link::read_versioned_toml(self.file, "manifest", manifest::VERSION)?;
        let whole_project =
            || vec![if self.root.as_os_str().is_empty() { PathBuf::from(".") } else { self.root.to_owned() }];
        Ok(Project {
            manifest: self.file.path().to_owned(),
            programs: written.programs.into_iter().map(|table| self.program(table)).collect::<Checked<_>>()?,
            disks: written.disks.into_iter().map(|table| self.disk(table)).collect(),
            tests: written.tests.map_or_else(whole_project, |tests| self.paths(&tests)),
        })
    }

    fn paths(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.root.join(path)).collect()
    }

    fn error<T>(&self, item: &Spanned<T>, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).at(self.file.span(item.span())))
    }

    /// The one of `choices` that is called `written`.
    fn choose<T: Copy>(
        &self,
        written: &Spanned<String>,
        what: &str,
        choices: &[T],
        name_of: impl Fn(T) -> &'static str,
    ) -> Checked<T> {
        choices.iter().copied().find(|&choice| name_of(choice) == written.get_ref()).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&choice| name_of(choice)).collect();
            let error: Box<Diagnostic> = self.error(written, format!("unknown {what} `{}`", written.get_ref()));
            Box::new(error.note(format!("the choices are {}", names.join(", "))))
        })
    }

    fn warnings(&self, written: &[Spanned<String>]) -> Checked<Vec<String>> {
        let names: Vec<&'static str> = Lint::ALL.map(Lint::name).into_iter().chain([ALL_LINTS]).collect();
        written.iter().map(|name| self.choose(name, "warning", &names, |name| name).map(str::to_owned)).collect()
    }

    fn definition(&self, value: &Spanned<Value>) -> Checked<Definition> {
        match value.get_ref() {
            Value::Integer(value) => Ok(Definition::Integer(*value)),
            Value::Boolean(value) => Ok(Definition::Integer((*value).into())),
            Value::Float(value) if value.is_finite() => Ok(Definition::Real(*value)),
            Value::String(text) => Ok(Definition::Text(text.clone())),
            _ => Err(self.error(value, "a symbol's value is a number, a string, `true` or `false`")),
        }
    }

    fn program(&self, table: ProgramTable) -> Checked<Plan> {
        if table.sources.get_ref().is_empty() {
            return Err(self.error(&table.sources, "a program needs at least one source"));
        }
        let in_root = |path: Option<PathBuf>| path.map(|path| self.root.join(path));
        let program = ProgramOutput {
            path: in_root(table.output),
            format: table.format.map(|name| self.choose(&name, "format", &Format::ALL, Format::name)).transpose()?,
            disk_files: Vec::new(),
            folder: self.root.to_owned(),
        };
        let reports: [Option<Output>; 3] = [
            in_root(table.labels).map(Output::Labels),
            in_root(table.listing).map(Output::Listing),
            in_root(table.map).map(Output::Map),
        ];
        let dialect = |name: Spanned<String>| self.choose(&name, "dialect", &Dialect::ALL, |dialect| dialect.name);
        let definitions = table.define.iter().map(|(name, value)| Ok((name.clone(), self.definition(value)?)));
        let settings = Settings {
            lints: lint_levels([
                (&self.warnings(&table.allow)?, Level::Allow),
                (&self.warnings(&table.deny)?, Level::Deny),
            ]),
            dialect: table.dialect.map(dialect).transpose()?,
            cpu: table.cpu.map(|name| self.choose(&name, "CPU", &Cpu::ALL, Cpu::name)).transpose()?,
            definitions: definitions.collect::<Checked<_>>()?,
            // Some dialects name files from the working folder, which for a project is its own.
            include_folders: [self.paths(&table.include), vec![self.root.to_owned()]].concat(),
        };
        let sources = self.paths(table.sources.get_ref()).into_iter().map(Input::File);
        Ok(Plan { settings, ..Plan::of(sources) }.making(program, in_root(table.layout), reports))
    }

    fn disk(&self, table: DiskTable) -> (PathBuf, DiskContents) {
        let entries = table.files.iter().map(|written| DiskEntry::parse(written, self.root));
        (self.root.join(table.output), DiskContents { title: table.title, id: table.id, entries: entries.collect() })
    }
}
