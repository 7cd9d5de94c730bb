//! A project's own commands, run by the real tools and by the stand-ins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr, miette};
use serde::Deserialize;

use super::Arena;
use super::contest::{self, Entrant, Product, Step};

/// The JVM's start would swamp any mean that this tool was part of.
const LEFT_OUT_OF_MEAN: &str = "kickass";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Project {
    pub(super) folder: PathBuf,
    /// Each starts with a tool's name, is quoted as for a shell, and may end in `> FILE`.
    pub(super) commands: Vec<String>,
    /// Patterns for the outputs that must be the same whichever tool wrote them.
    pub(super) compared: Vec<String>,
    /// Patterns for the rest. Both kinds are removed before each round.
    #[serde(default)]
    pub(super) other_outputs: Vec<String>,
}

impl Project {
    fn tool(&self) -> &str {
        self.commands.first().and_then(|command| command.split(' ').next()).unwrap_or_default()
    }

    /// `start` gives the program and the first arguments for a tool's name, unless the tool is missing.
    fn entrant(&self, name: &str, start: impl Fn(&str) -> Option<(PathBuf, Vec<String>)>) -> Result<Option<Entrant>> {
        let mut steps = Vec::<Step>::new();
        for line in &self.commands {
            let words: Vec<String> = shlex::split(line).unwrap_or_default();
            let (tool, arguments, printed_to): (&str, &[String], Option<PathBuf>) = match &words[..] {
                [tool, arguments @ .., mark, file] if mark == ">" => (tool, arguments, Some(self.folder.join(file))),
                [tool, arguments @ ..] => (tool, arguments, None),
                [] => return Err(miette!("`{line}` is empty, or has a quote that is never closed")),
            };
            let Some((program, first)) = start(tool) else { return Ok(None) };
            let command = contest::command(&program, &self.folder, first.iter().chain(arguments));
            steps.push(Step { command, printed_to });
        }
        let folder: String = glob::Pattern::escape(&self.folder.to_string_lossy());
        let inside = |patterns: &[String]| patterns.iter().map(|pattern| format!("{folder}/{pattern}")).collect();
        let product = Product::Files { compared: inside(&self.compared), others: inside(&self.other_outputs) };
        Ok(Some(Entrant::with_steps(name, steps, product)))
    }

    pub(super) fn by_stand_ins(&self, arena: &Arena<'_>) -> Result<Entrant> {
        self.entrant("rasterline", |tool| Some((arena.rasterline.clone(), vec![tool.to_owned()])))?
            .ok_or_else(|| miette!("rasterline was not found"))
    }

    /// Returns the real tools' time as a multiple of ours, if they were found.
    pub(super) fn hold(&self, arena: &Arena<'_>, title: &str) -> Result<Option<f64>> {
        let theirs: Option<Entrant> = self.entrant(self.tool(), |tool| Some((arena.peer(tool)?, Vec::new())))?;
        let entrants: Vec<Entrant> = [self.by_stand_ins(arena)?].into_iter().chain(theirs).collect();
        Ok(contest::hold(title, entrants, arena.bench.rounds)?.get(1).copied())
    }
}

/// Holds a contest for each project that the file at `list` names.
pub(super) fn run(arena: &Arena<'_>, list: &Path) -> Result<()> {
    let text: String = std::fs::read_to_string(list).into_diagnostic()?;
    let projects: BTreeMap<String, Project> =
        toml::from_str(&text).into_diagnostic().wrap_err_with(|| format!("cannot read {}", list.display()))?;
    let mut ratios = Vec::<(f64, String)>::new();
    for (name, mut project) in projects {
        project.folder = super::absolute(&list.with_file_name(&project.folder))?;
        let ratio: Option<f64> = project.hold(arena, &name)?;
        ratios.extend(ratio.filter(|_| project.tool() != LEFT_OUT_OF_MEAN).map(|ratio| (ratio, name)));
    }
    if let Some((worst, name)) = ratios.iter().min_by(|one, other| one.0.total_cmp(&other.0)) {
        let mean: f64 = (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\nThe geometric mean of {} projects, without KickAssembler's, is {mean:.2}x.", ratios.len());
        println!("The worst is {name}, at {worst:.2}x.");
    }
    Ok(())
}
