//! A project: its settings, and the sources that it builds.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::ops::Range;

use rasterline_object::{Address, BASIC_START};
use roxmltree::{Document, Node};

use super::xml::{self, Reading};

#[derive(Debug)]
pub struct Project {
    /// The sources to assemble, each with the offsets of its element in the file. There is at least one.
    pub build_list: Vec<(Range<usize>, String)>,
    /// The name of the program's file.
    pub executable: Option<String>,
    pub settings: Settings,
}

/// What applies to each of a project's sources, even when it is built alone.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The machine, as `ifdef TGT_…` names it.
    pub target: Option<String>,
    pub start: Address,
    /// The byte that fills gaps in the program.
    pub padding: u8,
}

/// Reads a `.cbmprj` file.
pub fn read_project(bytes: &[u8]) -> Reading<Project> {
    let document: Document<'_> = xml::parse(bytes, "Project")?;
    let root: Node<'_, '_> = document.root_element();
    for (setting, what) in [("CrtBuildingCartridge", "builds a cartridge"), ("BatchMode", "builds in batch mode")] {
        if xml::flag(root, setting) == Some(true) {
            return Err(format!("{what}, which is not supported; assemble its sources by name"));
        }
    }
    let left_out: HashSet<&str> = xml::all(root, "SourceFile")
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
    let executable: Option<String> = xml::field(root, "Executable").map(str::to_owned);
    Ok(Project { build_list, executable, settings: settings(&document)? })
}

/// The settings in `bytes`, if they are a project that has the source `name`.
pub fn settings_for_source(bytes: &[u8], name: &OsStr) -> Option<Settings> {
    let document: Document<'_> = xml::parse(bytes, "Project").ok()?;
    let mut listed = xml::all(document.root(), "SourceFile").filter_map(|file| xml::field(file, "Name"));
    listed.any(|listed| name.eq_ignore_ascii_case(listed)).then(|| settings(&document).ok())?
}

fn settings(document: &Document<'_>) -> Reading<Settings> {
    Ok(Settings {
        target: target(document),
        start: xml::all(document.root(), "StartAddress").next().map_or(Ok(BASIC_START), xml::number)?,
        padding: xml::all(document.root(), "PaddingByte").next().map_or(Ok(0), xml::number)?,
    })
}

/// The file has the machine as a number, and spells it out only in a comment.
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
