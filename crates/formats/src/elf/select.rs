//! Decides which objects take part in a link: all that are named, and the members of archives that they need.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use goblin::archive::Archive;
use rasterline_object::{AddressSize, Expression, Object, Section, Symbol, SymbolKind};
use rasterline_source::portable;
use rustc_hash::{FxHashMap, FxHashSet};
use thiserror::Error;

use super::places::SourceFinder;
use super::read_object::{Relocatable, exported_names, read_object};
use super::{ElfError, FileKind, Result, runtime};

#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{name} {error}")]
pub struct InputError {
    /// A path, or `archive(member)`.
    pub name: String,
    pub error: ElfError,
}

#[derive(Clone)]
struct Member<'a> {
    name: String,
    /// The file that it is, or is in.
    path: &'a Path,
    bytes: &'a [u8],
    position: Position,
}

/// Which of the files it is or is in, counted from 1, and its offset in that.
type Position = (usize, u64);

/// Reads `files` and adds them to `assembled`. The order of archives matters only where two define one name.
pub fn select_objects(
    assembled: Vec<Object>,
    files: &[(PathBuf, Vec<u8>)],
    finder: &mut SourceFinder<'_>,
) -> std::result::Result<Vec<Object>, InputError> {
    let plain = |object: Object| Relocatable { object, weak_names: FxHashSet::default(), groups: Vec::new() };
    let mut chosen: Vec<Relocatable> = assembled.into_iter().map(plain).collect();
    let mut providers = FxHashMap::<String, Member<'_>>::default();
    let mut positions: Vec<Position> = vec![(0, 0); chosen.len()];
    for ((path, bytes), number) in files.iter().zip(1..) {
        let file = Member { name: portable(path).display().to_string(), path, bytes, position: (number, 0) };
        match FileKind::of(bytes) {
            Some(FileKind::Archive) => index_archive(&file, &mut providers)?,
            _ => {
                chosen.push(file.read(finder)?);
                positions.push(file.position);
            }
        }
    }
    let exports = |object: &Object| -> Vec<String> {
        object.symbols.iter().filter(|symbol| symbol.exported).map(|symbol| symbol.name.clone()).collect()
    };
    let mut defined: FxHashSet<String> = chosen.iter().flat_map(|input| exports(&input.object)).collect();
    let mut next: usize = 0;
    while let Some(input) = chosen.get(next) {
        let needed =
            input.object.imports.iter().map(|import| &import.name).filter(|name| !input.weak_names.contains(*name));
        for name in needed.cloned().collect::<Vec<String>>() {
            if let Some(member) = providers.remove(&name).filter(|_| !defined.contains(&name)) {
                let pulled: Relocatable = member.read(finder).map_err(|failure| InputError {
                    name: format!("{}, which defines `{name}`,", failure.name),
                    ..failure
                })?;
                defined.extend(exports(&pulled.object));
                chosen.push(pulled);
                positions.push(member.position);
            }
        }
        next += 1;
    }
    // ld65 links a library's members where the library stands, and in its order.
    if chosen.iter().any(|input| input.object.is_for_ld65) {
        let mut placed: Vec<(Position, Relocatable)> = positions.into_iter().zip(chosen).collect();
        placed.sort_by_key(|&(position, _)| position);
        chosen = placed.into_iter().map(|(_, input)| input).collect();
    }
    Ok(settle(chosen, &defined))
}

impl Member<'_> {
    fn blame(&self, error: ElfError) -> InputError {
        InputError { name: self.name.clone(), error }
    }

    fn check_kind(&self) -> Result<()> {
        match FileKind::of(self.bytes) {
            Some(FileKind::Object) => Ok(()),
            Some(FileKind::Executable) => Err(ElfError::Executable),
            Some(FileKind::LlvmBitcode) => Err(ElfError::LlvmBitcode),
            Some(FileKind::Cc65) => Err(ElfError::Cc65),
            Some(FileKind::Archive) | None => Err(ElfError::NotElf),
        }
    }

    fn read(&self, finder: &mut SourceFinder<'_>) -> std::result::Result<Relocatable, InputError> {
        finder.look_near(self.path);
        self.check_kind().and_then(|()| read_object(&self.name, self.bytes, finder)).map_err(|error| self.blame(error))
    }
}

fn index_archive<'a>(
    file: &Member<'a>,
    providers: &mut FxHashMap<String, Member<'a>>,
) -> std::result::Result<(), InputError> {
    if file.bytes.starts_with(b"!<thin>") {
        return Err(file.blame(ElfError::Unsupported("the thin kind of archive".to_owned())));
    }
    let archive = Archive::parse(file.bytes).map_err(|error| file.blame(ElfError::corrupt(error)))?;
    // Members start at even offsets, so whatever follows an odd length is the start of a lost one.
    let last_end =
        (0..archive.len()).filter_map(|index| archive.get_at(index)).map(|entry| entry.offset as usize + entry.size());
    if file.bytes.len() % 2 == 1 && last_end.max() != Some(file.bytes.len()) {
        return Err(file.blame(ElfError::corrupt("it ends inside a member")));
    }
    for (name, entry, indexed_names) in archive.summarize() {
        let bytes: Option<&[u8]> = file.bytes.get(entry.offset as usize..).and_then(|rest| rest.get(..entry.size()));
        let bytes: &[u8] = bytes.ok_or_else(|| file.blame(ElfError::corrupt(format!("it ends inside {name}"))))?;
        let position: Position = (file.position.0, entry.offset);
        let member = Member { name: format!("{}({name})", file.name), path: file.path, bytes, position };
        // Bitcode is an error only if it is needed, and then only the archive's index knows its names.
        let names: Result<Vec<String>> = match member.check_kind() {
            Err(ElfError::LlvmBitcode) if !indexed_names.is_empty() => {
                Ok(indexed_names.into_iter().map(str::to_owned).collect())
            }
            checked => checked.and_then(|()| exported_names(bytes)),
        };
        for name in names.map_err(|error| member.blame(error))? {
            if let Entry::Vacant(free) = providers.entry(name) {
                free.insert(member.clone());
            }
        }
    }
    Ok(())
}

/// Leaves one definition of each weak name and one copy of each group, so that the linker need know of neither.
fn settle(mut inputs: Vec<Relocatable>, defined: &FxHashSet<String>) -> Vec<Object> {
    let mut taken = FxHashSet::<String>::default();
    let mut required = FxHashSet::<&str>::default();
    for Relocatable { object, weak_names, .. } in &inputs {
        let exports = object.symbols.iter().filter(|symbol| symbol.exported).map(|symbol| &symbol.name);
        taken.extend(exports.filter(|name| !weak_names.contains(*name)).cloned());
        required.extend(
            object.imports.iter().map(|import| import.name.as_str()).filter(|name| !weak_names.contains(*name)),
        );
    }
    let imports = inputs.iter().flat_map(|input| &input.object.imports).map(|import| import.name.as_str());
    let mut missing: Vec<(String, bool)> = imports
        .filter(|name| !defined.contains(*name))
        .map(|name| (name.to_owned(), required.contains(name)))
        .collect();
    missing.sort();
    missing.dedup();

    let mut signatures = FxHashSet::<String>::default();
    for Relocatable { object, weak_names, groups } in &mut inputs {
        object.symbols.retain(|symbol| {
            !(symbol.exported && weak_names.contains(&symbol.name)) || taken.insert(symbol.name.clone())
        });
        for member in
            groups.drain(..).filter(|(signature, _)| !signatures.insert(signature.clone())).flat_map(|group| group.1)
        {
            let section: &mut Section = &mut object.sections[member.index()];
            *section = Section::new(std::mem::take(&mut section.name), section.kind);
            object.rows.retain(|row| row.section != member);
        }
    }
    let mut objects: Vec<Object> = inputs.into_iter().map(|input| input.object).collect();
    let mut supplied: Object = runtime::prepare(&mut objects, missing.iter().map(|(name, _)| name.as_str()));
    for (name, _) in missing.into_iter().filter(|&(_, is_required)| !is_required) {
        if !supplied.symbols.iter().any(|symbol| symbol.name == name) {
            supplied.symbols.push(export(name, Expression::Constant(0)));
        }
    }
    objects.extend((!supplied.symbols.is_empty()).then_some(supplied));
    objects
}

pub(super) fn export(name: String, value: Expression) -> Symbol {
    let kind = SymbolKind::Constant;
    Symbol {
        name,
        value,
        kind,
        address_size: AddressSize::Absolute,
        exported: true,
        in_unnamed_scope: false,
        defined_at: None,
        site: None,
    }
}
