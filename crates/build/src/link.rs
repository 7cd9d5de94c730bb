//! The second stage: from objects to an image.

use std::path::Path;

use rasterline_formats::crt::Cartridge;
use rasterline_formats::elf::{self, FileKind, SourceFinder};
use rasterline_link::{Config, Layout, Linked, Machine, SegmentRule};
use rasterline_object::{AddressSize, Assertion, BinaryOperator, Block, Expression, Import, ImportId, Object};
use rasterline_source::{Diagnostic, FileId, Severity, SourceFile, SourceMap};

use crate::assemble::{Binaries, assemble};
use crate::{
    Aim, Built, Destination, Failure, Format, Host, Input, Output, PackedFile, Part, PartName, Placer, Plan, Result,
    cc65, load, read_text, target_library,
};

/// Assembles and links `inputs`.
pub(crate) fn make_program(plan: &Plan, inputs: &[Input], host: &dyn Host, built: &mut Built) -> Result<()> {
    let has_sources: bool = inputs.iter().any(|input| !matches!(input, Input::Object(_)));
    let has_rows: bool = if has_sources { plan.needs_debug_information() } else { !plan.is_plain_ld65_link() };
    let mut linked: Option<Linked> = assemble_and_link(plan, inputs, has_rows, host, built)?;
    if !has_rows && linked.as_ref().is_some_and(|linked| !linked.diagnostics.is_empty()) {
        // Rows take time, so they are made only now that the linker has something to blame on a statement.
        *built = Built::default();
        linked = assemble_and_link(plan, inputs, true, host, built)?;
    }
    if let Some(Linked { image, map, mut diagnostics, .. }) = linked {
        built.diagnostics.append(&mut diagnostics);
        built.image = image;
        built.map = map;
    }
    if let Some(start) = plan.start.as_ref().filter(|_| !built.has_errors()) {
        built.image.entry = Some(start.in_image(&built.image, plan.first_path())?);
    }
    Ok(())
}

/// `None` if there was nothing to link, or a source had an error.
fn assemble_and_link(
    plan: &Plan,
    inputs: &[Input],
    debug_information: bool,
    host: &dyn Host,
    built: &mut Built,
) -> Result<Option<Linked>> {
    let binaries: Binaries = assemble(plan, inputs, debug_information, host, built)?;
    built.is_assembled = !built.has_errors();
    let mut linked: Linked = match (&plan.placer, inputs, &binaries[..]) {
        _ if !built.is_assembled => return Ok(None),
        (Placer::Unlinked, ..) => return Ok(None),
        (Placer::Ld65(options), ..) => options.link(plan, &binaries, debug_information, host, built)?,
        (_, [Input::Object(_)], [(path, bytes)]) if FileKind::of(bytes) == Some(FileKind::Executable) => {
            return take_as_linked(plan, path, bytes, host, built).map(|()| None);
        }
        _ => {
            let mut assembled: Vec<Object> = std::mem::take(&mut built.objects);
            assembled.extend((!plan.settings.imports.is_empty()).then(|| insisting_on(&plan.settings.imports)));
            let objects: Vec<Object> = select_objects(assembled, &binaries, true, host, &mut built.sources)?;
            let doubt: Option<Diagnostic> = cc65::idle_target(plan, &objects);
            let mut linked: Linked = link(plan, objects, host, built)?;
            linked.diagnostics.extend(doubt);
            linked
        }
    };
    plan.settings.lints.apply(&mut linked.diagnostics);
    Ok(Some(linked))
}

/// An object that needs each of `names`, and has nothing else.
fn insisting_on(names: &[String]) -> Object {
    let import = |name: &String| Import { name: name.clone(), address_size: AddressSize::Absolute, site: None };
    // It always holds, but the linker has to find the symbol to see that.
    let assertion = |index: usize| {
        let operands = (Expression::Import(ImportId::new(index), 0), Expression::Constant(1));
        let condition = Expression::Binary(BinaryOperator::Or, operands.0.into(), operands.1.into());
        Assertion { condition, severity: Severity::Error, message: String::new(), site: None }
    };
    Object {
        name: "the list of imports".to_owned(),
        imports: names.iter().map(import).collect(),
        assertions: (0..names.len()).map(assertion).collect(),
        ..Object::default()
    }
}

fn take_as_linked(plan: &Plan, path: &Path, bytes: &[u8], host: &dyn Host, built: &mut Built) -> Result<()> {
    if matches!(plan.placer, Placer::File(_)) || plan.outputs.iter().any(|output| matches!(output, Output::Map(_))) {
        return Err(Failure::Usage(format!("{} is linked already, so it takes no --layout or --map", path.display())));
    }
    load::executable(path, bytes, host, built)
}

/// `assembled`, then the objects among `binaries`, then the members of archives that any of them need.
pub(crate) fn select_objects(
    assembled: Vec<Object>,
    binaries: &Binaries,
    with_rows: bool,
    host: &dyn Host,
    sources: &mut SourceMap,
) -> Result<Vec<Object>> {
    if binaries.is_empty() {
        return Ok(assembled);
    }
    elf::select_objects(assembled, binaries, &mut SourceFinder::new(host, sources).with_statements(with_rows))
        .map_err(|failure| Failure::elf(failure.name, &failure.error))
}

fn read_layout(file: &SourceFile) -> std::result::Result<Layout, Box<Diagnostic>> {
    Layout::parse(file).map_err(|error| {
        let has_areas: bool = String::from_utf8_lossy(file.text()).lines().any(|line| line.starts_with("MEMORY"));
        if has_areas || Config::parse(file).is_ok() {
            Box::new(error.help("this looks like a configuration for ld65; give it a name that ends in `.cfg`"))
        } else {
            error
        }
    })
}

fn link(plan: &Plan, mut objects: Vec<Object>, host: &dyn Host, built: &mut Built) -> Result<Linked> {
    if let Some(name) = cc65::config_for(plan, &objects) {
        return cc65::link(plan, objects, &name, host, built);
    }
    if let Some(target) = plan.settings.target {
        target_library::supply(&mut objects, target, |_| false);
    }
    let layout: Layout = match &plan.placer {
        Placer::File(path) => {
            built.inputs.push(path.clone());
            let file: FileId = read_text(path, host, &mut built.sources)?;
            read_layout(built.sources.file(file)).map_err(|error| Failure::at(*error, &built.sources))?
        }
        Placer::Cartridge => Layout::for_cartridge(&objects),
        _ => Layout { machine: plan.machine, ..Layout::default() },
    };
    let mut linked: Linked = rasterline_link::link(&objects, &layout);
    if let Some(target) = plan.settings.target {
        target_library::explain_missing(&mut linked.diagnostics, target);
    }
    linked.diagnostics.splice(..0, layout.warnings.iter().cloned());
    built.parts.extend(cc65::take_own_header(&objects, &mut linked));
    let is_sound: bool = !linked.diagnostics.iter().any(Diagnostic::is_error);
    for (name, block) in linked.files.drain(..) {
        let rule: Option<&SegmentRule> = layout.segments.iter().find(|rule| rule.file.as_ref() == Some(&name));
        add_segment_file(name, &block, rule.and_then(|rule| rule.pack).filter(|_| is_sound), built)?;
    }
    if matches!(layout.machine, Machine::C64Cartridge | Machine::C64Ultimax)
        && let Some(Ok(cartridge)) = Cartridge::from_image(&linked.image)
    {
        built.parts.push(Part { name: PartName::Cartridge, bytes: cartridge.write("") });
    }
    Ok(linked)
}

/// Its name says whether it has a load address, as the program's own does.
fn add_segment_file(name: String, block: &Block, pack: Option<Aim>, built: &mut Built) -> Result<()> {
    let destination: Destination = match Format::of(Path::new(&name)) {
        Format::Raw => Destination::At(block.address),
        _ => Destination::LoadedAt(block.address),
    };
    let bytes: Vec<u8> = match pack {
        Some(aim) => {
            let packed = PackedFile::new(Path::new(&name), &block.bytes, destination, aim)
                .map_err(|reason| Failure::cannot("pack", Path::new(&name), reason))?;
            built.diagnostics.extend(packed.warning);
            built.savings.push(packed.savings);
            packed.bytes
        }
        None => [&destination.header()[..], &block.bytes].concat(),
    };
    built.parts.push(Part { name: PartName::Segments(name), bytes });
    Ok(())
}
