//! The first stage: from a plan's inputs to objects.

use std::path::{Path, PathBuf};

use rasterline_asm::{Assembly, Clock, Options, Value};
use rasterline_dialects::{Job, Setup, assemble_detected, tass64};
use rasterline_formats::asset::warn_of_header;
use rasterline_formats::elf::FileKind;
use rasterline_source::{FileId, decode};

use crate::clock::clock;
use crate::{Built, Definition, Failure, Host, Input, Part, PartName, Plan, Result, cc65, hints, read};

/// ELF objects and archives, each with its path. They are opened when all are known.
pub(crate) type Binaries = Vec<(PathBuf, Vec<u8>)>;

/// Adds each source's object to `built`, and reads the other inputs. An error in one source does not stop the next.
pub(crate) fn assemble(
    plan: &Plan,
    inputs: &[Input],
    debug_information: bool,
    host: &dyn Host,
    built: &mut Built,
) -> Result<Binaries> {
    let clock: Clock = clock(host);
    let mut binaries = Binaries::new();
    for input in inputs {
        let files: Vec<FileId> = match input {
            Input::File(path) => match read_input(path, host, built)? {
                bytes if FileKind::of(&bytes).is_none() => vec![add_source(path, bytes, built)?],
                bytes => {
                    binaries.push((path.clone(), bytes));
                    continue;
                }
            },
            Input::Object(name) => {
                let Some(path) = cc65::find_object(name, &plan.placer, host) else { continue };
                let bytes: Vec<u8> = read_input(&path, host, built)?;
                binaries.push((path, bytes));
                continue;
            }
            Input::Source(paths) => {
                let add = |path: &PathBuf| add_source(path, read_input(path, host, built)?, built);
                paths.iter().map(add).collect::<Result<_>>()?
            }
            Input::Text { path, text } => vec![add_source(path, text.clone().into_bytes(), built)?],
        };
        // A stand-in searches only where its tool does.
        let main: Option<&FileId> = files.first().filter(|_| plan.stand_in.is_none());
        let last_resort: Option<PathBuf> =
            main.and_then(|&main| built.sources.file(main).path().parent()).map(Path::to_owned);
        let options = Options { debug_information, clock: clock.clone(), last_resort, ..options(plan, host) };
        add_object(plan, &files, options, host, built);
        built.main_files.extend(files);
    }
    hints::add(&mut built.diagnostics, inputs.len() - binaries.len(), plan, host);
    Ok(binaries)
}

fn read_input(path: &Path, host: &dyn Host, built: &mut Built) -> Result<Vec<u8>> {
    built.inputs.push(path.to_owned());
    read(path, host)
}

fn add_source(path: &Path, bytes: Vec<u8>, built: &mut Built) -> Result<FileId> {
    let text: Vec<u8> = decode(bytes).map_err(|cause| Failure::cannot("assemble", path, cause))?;
    Ok(built.sources.add(path, text))
}

fn options(plan: &Plan, host: &dyn Host) -> Options {
    let value = |definition: &Definition| match definition {
        Definition::Integer(value) => Value::integer(*value),
        Definition::Real(value) => Value::Real(*value),
        Definition::Text(text) => Value::text(text.as_bytes()),
    };
    let definitions = plan.settings.definitions.iter().map(|(name, definition)| (name.clone(), value(definition)));
    let guessed_folders: Vec<PathBuf> = folders_above(plan);
    Options {
        cpu: plan.settings.cpu,
        definitions: definitions.collect(),
        include_folders: [&plan.settings.include_folders[..], &guessed_folders].concat(),
        binary_folders: plan.settings.binary_folders.clone(),
        target: plan.settings.target.map(|target| target.name()),
        guessed_folders,
        index: plan.wants_index,
        lints: plan.settings.lints,
        binary_check: Some(warn_of_header),
        without_shortcut: host.variable("RASTERLINE_NO_SHORTCUT").is_some(),
        ..Options::default()
    }
}

/// Those that are not searched anyway.
fn folders_above(plan: &Plan) -> Vec<PathBuf> {
    let above = plan.first_path().ancestors().skip(2).take(plan.folders_above);
    let is_new = |folder: &PathBuf| !folder.as_os_str().is_empty() && !plan.settings.include_folders.contains(folder);
    above.map(Path::to_owned).filter(is_new).collect()
}

/// Assembles `files` as one source, in the chosen dialect or else in the one that it is written in.
fn add_object(plan: &Plan, files: &[FileId], options: Options, host: &dyn Host, built: &mut Built) {
    let job = Job {
        files,
        sources: &mut built.sources,
        loader: host.shared_loader(),
        options,
        environment: &|name| host.variable(name),
        stand_in_font: host.stand_in_font(),
    };
    let mut assembly: Assembly = match (&plan.stand_in, plan.settings.dialect, &plan.settings.flags) {
        _ if files.is_empty() => return,
        (Some(stand_in), ..) => stand_in.assemble(job),
        (None, dialect, Some(flags)) if dialect.is_none_or(|dialect| dialect == tass64::DIALECT) => flags.assemble(job),
        (None, Some(dialect), _) => dialect.assemble(job),
        (None, None, _) => assemble_detected(job, cc65::dialect_implied_by(plan)),
    };
    let asked = assembly.byproducts.files.drain(..).map(|(path, bytes)| Part { name: PartName::Asked(path), bytes });
    built.parts.extend(asked);
    built.indexes.extend(assembly.index);
    built.objects.extend(assembly.object);
    built.diagnostics.append(&mut assembly.diagnostics);
    built.inputs.append(&mut assembly.inputs);
    if built.printed.is_empty() {
        built.printed = assembly.printed;
    } else {
        built.printed.append(&mut assembly.printed);
    }
    built.byproducts = assembly.byproducts;
}
