//! The lists in square brackets that describe a segment, a file or a disk.

use std::rc::Rc;

use rasterline_asm::Fallible;
use rasterline_formats::d64::sequential::{Disk, File};
use rasterline_formats::sid::Tune;
use rasterline_source::{Diagnostic, Name, Site, Span, closest};

use super::{DiskRequest, Effect, FileRequest, Machine};
use crate::segments::{Piece, Recipe, Segment};
use crate::values::Value;

/// Each is taken out as it is read, so those that remain are unknown.
pub(super) struct Parameters {
    given: Vec<(String, Span, Value)>,
    asked: Vec<&'static str>,
    site: Site,
}

impl Parameters {
    fn take<T>(&mut self, name: &'static str, convert: impl FnOnce(Value) -> Fallible<T>) -> Fallible<Option<T>> {
        self.asked.push(name);
        let Some(place) = self.given.iter().position(|given| given.0 == name) else { return Ok(None) };
        let (_, span, value) = self.given.remove(place);
        convert(value).map(Some).map_err(|error| error.at(span).into())
    }

    fn flag(&mut self, name: &'static str) -> Fallible<bool> {
        let truth =
            |value: Value| if let Value::Truth(truth) = value { Ok(truth) } else { Err(value.instead_of("a boolean")) };
        Ok(self.take(name, truth)?.unwrap_or(false))
    }

    fn number(&mut self, name: &'static str) -> Fallible<Option<i64>> {
        self.take(name, |value| match value {
            Value::Number(number) => Ok((number as i32).into()),
            Value::Character(_, code) => Ok(code.into()),
            _ => Err(value.instead_of("a number")),
        })
    }

    fn text(&mut self, name: &'static str) -> Fallible<Option<String>> {
        self.take(name, |value| match value {
            Value::Text(_) | Value::Number(_) => Ok(value.plain_text()),
            _ => Err(value.instead_of("a string")),
        })
    }

    fn required_text(&mut self, name: &'static str) -> Fallible<String> {
        self.text(name)?.ok_or_else(|| crate::error(format!("this needs the parameter `{name}`")))
    }

    /// The parts of a string between its commas.
    fn names(&mut self, name: &'static str) -> Fallible<Vec<String>> {
        Ok(self
            .text(name)?
            .unwrap_or_default()
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect())
    }

    fn check_all_are_known(&self) -> Fallible {
        let Some((name, span, _)) = self.given.first() else { return Ok(()) };
        let error: Diagnostic = match self.asked.contains(&name.as_str()) {
            true => Diagnostic::error(format!("`{name}` is given twice")),
            false => {
                Diagnostic::error(format!("there is no parameter `{name}` here")).suggest(closest(name, &self.asked))
            }
        };
        Err(error.at(*span).into())
    }
}

/// A name on a disk has the low byte of each character.
fn raw(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

impl Machine<'_, '_> {
    /// Takes the values of a list from the stack, and lets `read` make something of them. `None` if any of them waits.
    pub(super) fn with_parameters<T>(
        &mut self,
        list: u32,
        read: impl FnOnce(&mut Self, &mut Parameters) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        let names: &[(Name, Span)] = &self.program.parameters[list as usize];
        let mut parameters = Parameters { given: Vec::new(), asked: Vec::new(), site: self.site() };
        for (&(name, span), mut value) in names.iter().zip(self.pop_many(names.len())) {
            if matches!(value, Value::Label(_) | Value::Waiting { .. }) {
                let Some(number) = self.number(&value)?.known() else { return Ok(None) };
                value = Value::Number(number);
            }
            parameters.given.push((self.world.spelling(name).to_owned(), span, value));
        }
        self.spend(64)?;
        let made: T = read(self, &mut parameters)?;
        parameters.check_all_are_known().map(|()| Some(made))
    }

    pub(super) fn recipe(&mut self, parameters: &mut Parameters) -> Fallible<Recipe> {
        let site = Some(parameters.site);
        let short = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let mut loaded = Vec::<Piece>::new();
        for name in parameters.names("prgFiles")? {
            let file: Rc<Vec<u8>> = self.read(&name)?;
            let Some((address, bytes)) = file.split_first_chunk() else {
                fail!("`{name}` is too short to have a load address")
            };
            self.spend(bytes.len() / 16)?;
            loaded.push(Piece::new(short(&name), u16::from_le_bytes(*address).into(), bytes.to_vec(), site));
        }
        for name in parameters.names("sidFiles")? {
            let tune: Tune = self.read_tune(&name)?;
            loaded.push(Piece::new(short(&name), tune.load_address.into(), tune.bytes, site));
        }
        let (min, max, filler) = (parameters.number("min")?, parameters.number("max")?, parameters.number("fillByte")?);
        let filler: Option<u8> = parameters.flag("fill")?.then_some(filler.unwrap_or(0) as u8);
        if filler.is_some() && min.and(max).is_none() {
            fail!("`fill` needs both `min` and `max`");
        }
        let upstart: Option<i64> = match parameters.text("modify")?.as_deref() {
            None => None,
            Some("BasicUpstart") => {
                Some(parameters.number("_start")?.ok_or_else(|| crate::error("this modifier needs `_start`"))?)
            }
            Some(other) => fail!("the modifier `{other}` needs Java, so it cannot run here"),
        };
        let (segments, allows_overlap) = (parameters.names("segments")?, parameters.flag("allowOverlap")?);
        parameters.flag("hide")?;
        Ok(Recipe { segments, loaded, allows_overlap, min, max, filler, upstart, site })
    }

    pub(super) fn define_segment(&mut self, name: Name, list: u32) -> Fallible {
        let name: String = self.world.spelling(name).to_owned();
        let define = |machine: &mut Self, parameters: &mut Parameters| {
            let (start, start_after) = (parameters.number("start")?, parameters.text("startAfter")?);
            let alignment: Option<i64> = parameters.number("align")?;
            match (start, &start_after, alignment) {
                (Some(_), Some(_), _) => fail!("a segment has `start` or `startAfter`, but not both"),
                (Some(start @ ..0), ..) => fail!("an address cannot be negative, as {start} is"),
                (.., Some(size @ ..=0)) => fail!("an alignment must be positive, not {size}"),
                _ => {}
            }
            for (parameter, is_binary) in [("outPrg", false), ("outBin", true)] {
                if let Some(file) = parameters.text(parameter)? {
                    let (recipe, site) =
                        (Recipe { segments: vec![name.clone()], ..Recipe::default() }, parameters.site);
                    machine.add_effect(Effect::File(Box::new(FileRequest {
                        name: file,
                        is_binary,
                        has_file_per_block: false,
                        recipe,
                        site,
                    })))?;
                }
            }
            let segment = Segment {
                name,
                start_after,
                alignment,
                is_virtual: parameters.flag("virtual")?,
                is_hidden: parameters.flag("hide")?,
                destination: parameters.text("dest")?.unwrap_or_default(),
                recipe: machine.recipe(parameters)?,
                ..Segment::default()
            };
            machine.add_segment(segment, start)
        };
        self.with_parameters(list, define)?.map(drop).ok_or_else(|| self.needed_now("a segment's parameters"))
    }

    pub(super) fn request_file(&mut self, list: u32) -> Fallible {
        let request = |machine: &mut Self, parameters: &mut Parameters| {
            let is_binary: bool = match parameters.text("type")?.as_deref() {
                None | Some("prg") => false,
                Some("bin") => true,
                Some(other) => fail!("a file's type is `prg` or `bin`, not `{other}`"),
            };
            let (name, has_file_per_block) = (parameters.required_text("name")?, parameters.flag("mbfiles")?);
            let request = FileRequest {
                name,
                is_binary,
                has_file_per_block,
                recipe: machine.recipe(parameters)?,
                site: parameters.site,
            };
            machine.add_effect(Effect::File(Box::new(request)))
        };
        self.with_parameters(list, request).map(drop)
    }

    pub(super) fn request_disk(&mut self, first: u32, files: u32) -> Fallible {
        let mut entries = Vec::<Option<(File, Option<i64>, (Recipe, bool))>>::new();
        for list in (first + 1..=first + files).rev() {
            entries.push(self.with_parameters(list, |machine, parameters| {
                let file = File {
                    name: raw(&parameters.required_text("name")?),
                    file_type: file_type(parameters.text("type")?.as_deref().unwrap_or("prg"))?,
                    is_hidden: parameters.flag("hide")?,
                    interleave: 0,
                    bytes: Vec::new(),
                };
                Ok((
                    file,
                    parameters.number("interleave")?,
                    (machine.recipe(parameters)?, !parameters.flag("noStartAddr")?),
                ))
            })?);
        }
        let request = |machine: &mut Self, parameters: &mut Parameters| {
            let usual: i64 = parameters.number("interleave")?.unwrap_or(10);
            let with_interleave = |(file, interleave, contents): (File, Option<i64>, _)| {
                (File { interleave: interleave.unwrap_or(usual) as u8, ..file }, contents)
            };
            let (files, contents) = entries.into_iter().rev().flatten().map(with_interleave).unzip();
            let disk = Disk {
                name: raw(parameters.text("name")?.as_deref().unwrap_or("UNNAMED")),
                id: raw(parameters.text("id")?.as_deref().unwrap_or("   2A")),
                extended_map: match parameters.text("format")?.as_deref() {
                    None | Some("commodore") => None,
                    Some("speeddos") => Some(0xB0),
                    Some("dolphindos") => Some(0xC4),
                    Some(other) => fail!("a disk's format is `commodore`, `speeddos` or `dolphindos`, not `{other}`"),
                },
                keeps_files_whole: parameters.flag("dontSplitFilesOverDir")?,
                fills_directory_track: parameters.flag("storeFilesInDir")?,
                files,
            };
            let (name, shows_files) = (parameters.required_text("filename")?, parameters.flag("showInfo")?);
            machine.add_effect(Effect::Disk(Box::new(DiskRequest {
                name,
                disk,
                contents,
                shows_files,
                site: parameters.site,
            })))
        };
        self.with_parameters(first, request).map(drop)
    }
}

/// The byte in the directory for a type such as `prg`, or `prg<` if it is locked.
fn file_type(written: &str) -> Fallible<u8> {
    let (name, lock): (&str, u8) = written.strip_suffix('<').map_or((written, 0), |name| (name, 0x40));
    match ["del", "seq", "prg", "usr", "rel"].iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(code) => Ok(0x80 | lock | code as u8),
        None => fail!("a file's type on a disk is `del`, `seq`, `prg`, `usr` or `rel`, not `{written}`"),
    }
}
