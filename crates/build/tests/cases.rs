//! A build needs no disk: every case in the workspace's `tests/data/cases` gives its reference answer from memory too.
//! Only this test reads the cases from the disk; the build gets them from a `MemoryLoader`, under names of its own.

#![expect(clippy::disallowed_methods, reason = "the cases themselves are on the disk")]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rasterline_build::{
    Built, Failure, Input, Ld65Options, MemoryHost, Output, Placer, Plan, ProgramOutput, Settings, build,
};
use rasterline_dialects::{Dialect, acme, beebasm};
use rasterline_object::OutputFormat;
use rasterline_source::MemoryLoader;

const SOURCE: &str = "in.asm";
const OUTPUT: &str = "out.bin";

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// As the reference assembler was run.
fn plan_for(dialect: Dialect) -> Plan {
    let settings = Settings { dialect: Some(dialect), ..Settings::default() };
    let plan = Plan { settings, ..Plan::of([Input::File(SOURCE.into())]) };
    match dialect.name {
        "acme" => Plan {
            stand_in: Some(Arc::new(acme::Settings { format: Some(OutputFormat::Raw), ..Default::default() })),
            outputs: vec![Output::Flat(Some((OUTPUT.into(), OutputFormat::Raw)))],
            ..plan
        },
        "beebasm" => Plan {
            stand_in: Some(Arc::new(beebasm::Settings { output_name: Some(OUTPUT.into()), ..Default::default() })),
            outputs: vec![Output::SavedFiles { default_name: Some(OUTPUT.into()), disc: None }],
            ..plan
        },
        "ca65" => Plan {
            placer: Placer::Ld65(Ld65Options {
                config: "link.cfg".into(),
                output: OUTPUT.into(),
                ..Default::default()
            }),
            outputs: vec![Output::LaidOut],
            ..plan
        },
        _ => plan.making(ProgramOutput { path: Some(OUTPUT.into()), ..ProgramOutput::default() }, None, []),
    }
}

/// The errors, each with the lines of the case that it points at, also through macro calls and includes.
fn errors(mut built: Built) -> Vec<(Vec<usize>, String)> {
    let Some(Failure::Source { diagnostics, sources }) = built.take_failure() else { return Vec::new() };
    let errors = diagnostics.into_iter().filter(|diagnostic| diagnostic.is_error());
    errors
        .map(|error| {
            let sites = error.primary.iter().chain(&error.secondary).map(|label| label.site);
            let sites = sites.flat_map(|site| sources.chain(site).map(|link| link.call).chain([site]));
            let places = sites.map(|site| sources.location(site.span));
            let own = places.filter(|place| sources.file(place.file).path() == Path::new(SOURCE));
            (own.map(|place| place.line).collect(), error.message)
        })
        .collect()
}

fn check(dialect: Dialect, case: &Path, neighbours: &MemoryLoader) -> Result<(), String> {
    let host = MemoryHost::new(neighbours.clone().with(SOURCE, fs::read(case).unwrap()));
    let built = build(&plan_for(dialect), &host);
    if let Ok(wanted) = fs::read_to_string(case.with_extension("err")) {
        let (line, words) = wanted.trim().split_once('\n').unwrap();
        let errors = errors(built);
        let line = line.trim().parse().unwrap();
        let is_rejected = errors.iter().any(|(lines, message)| lines.contains(&line) && message.contains(words));
        return if is_rejected { Ok(()) } else { Err(format!("wanted {wanted:?}, got {errors:?}")) };
    }
    let built = built.checked().map_err(|failure| match failure {
        Failure::Source { diagnostics, .. } => format!("{diagnostics:?}"),
        other => format!("{other:?}"),
    })?;
    let got: String =
        built.files.get(Path::new(OUTPUT)).unwrap_or_default().iter().map(|byte| format!("{byte:02x}")).collect();
    let wanted: String =
        fs::read_to_string(case.with_extension("hex")).unwrap().to_lowercase().split_whitespace().collect();
    if got == wanted { Ok(()) } else { Err(format!("wanted {wanted}, got {got}")) }
}

#[test]
fn every_case_builds_from_memory() {
    let mut failures = Vec::new();
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/cases")) {
        let dialect = Dialect::named(folder.file_name().unwrap().to_str().unwrap()).unwrap();
        let mut neighbours = MemoryLoader::default();
        let mut cases = Vec::new();
        for path in entries(&folder) {
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("asm") => cases.push(path),
                Some("hex" | "err") => {}
                _ => neighbours = neighbours.with(path.file_name().unwrap(), fs::read(&path).unwrap()),
            }
        }
        assert!(!cases.is_empty(), "{dialect} has no cases");
        let failed = |case: &PathBuf| Some(format!("{}: {}", case.display(), check(dialect, case, &neighbours).err()?));
        failures.extend(cases.iter().filter_map(failed));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
