//! Which files a build writes, and in which format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rasterline_formats::crt::Cartridge;
use rasterline_formats::{elf, flat, labels, listing};
use rasterline_link::{OUTPUT_MARK, OutputFile};
use rasterline_object::{Image, OutputFormat};

pub(crate) use rasterline_source::host_path;

use crate::disk::{self, Disk, DiskEntry};
use crate::files::Outputs;
use crate::{Assembler, Error, Program, Result, saved_files};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// The load address, then the bytes
    Prg,
    /// The bytes alone
    Raw,
    /// An executable with symbols and lines
    Elf,
    /// A 1541 disk
    D64,
    /// A C64 cartridge
    Crt,
    /// A BBC Micro disc, with the files that the source saves
    Ssd,
}

impl Format {
    /// The format that a file's extension names, or else PRG.
    pub(crate) fn of(path: &Path) -> Format {
        let extension: Vec<u8> = path.extension().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
        match extension.as_slice() {
            b"bin" | b"raw" | b"rom" => Format::Raw,
            b"elf" => Format::Elf,
            b"d64" => Format::D64,
            b"crt" => Format::Crt,
            b"ssd" => Format::Ssd,
            _ => Format::Prg,
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Format::Prg => "prg",
            Format::Raw => "bin",
            Format::Elf => "elf",
            Format::D64 => "d64",
            Format::Crt => "crt",
            Format::Ssd => "ssd",
        }
    }

    /// The file that is to be written to `path`, after which disks and cartridges are named.
    pub(crate) fn encode(self, program: &Program, path: &Path) -> Result<Vec<u8>> {
        let image: &Image = &program.image;
        if image.blocks.is_empty() && (self != Format::Ssd || image.saved_files.is_empty()) {
            return Err(Error::input("there is nothing to write: the program has no code or data"));
        }
        match self {
            Format::Prg => Ok(flat::write(image, OutputFormat::Prg)),
            Format::Raw => Ok(flat::write(image, OutputFormat::Raw)),
            Format::Elf => elf::write_executable(&disk::name_after(path), image, &program.sources)
                .map_err(|error| Error::elf(path.display(), &error)),
            Format::D64 => Disk::default().encode(path, Some(program.to_prg()), &Outputs::default(), &mut Vec::new()),
            Format::Ssd => saved_files::new_disc(program, path),
            Format::Crt => Cartridge::from_image(image)
                .map(|cartridge| cartridge.write(&disk::name_after(path)))
                .map_err(|error| Error::input(format!("cannot make {}: {error}", path.display()))),
        }
    }
}

/// How to link a program and what to write of it, as flags or a manifest say.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Request {
    /// The file to write [default: what the source names, or else its own name with .prg]
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    /// [default: by the output's extension, or else prg]
    #[arg(long, value_enum)]
    pub(crate) format: Option<Format>,
    /// Place segments as this TOML file, or this .cfg file for ld65, says
    #[arg(long, value_name = "FILE")]
    pub(crate) layout: Option<PathBuf>,
    /// Put this file on the D64 too
    #[arg(long = "disk-file", value_name = "[NAME=]FILE", value_parser = |text: &str| Ok::<DiskEntry, String>(text.into()))]
    pub(crate) disk_files: Vec<DiskEntry>,
    /// Write a label file for VICE's monitor
    #[arg(long, value_name = "FILE")]
    pub(crate) labels: Option<PathBuf>,
    /// Write a listing with addresses, bytes and cycles
    #[arg(long, value_name = "FILE")]
    pub(crate) listing: Option<PathBuf>,
    /// Write a memory map: a picture if the name ends in .svg, or else text
    #[arg(long, value_name = "FILE")]
    pub(crate) map: Option<PathBuf>,
    /// Write the files that the output depends on, for make and ninja
    #[arg(long, value_name = "FILE")]
    pub(crate) deps: Option<PathBuf>,
    /// Where the files that a source names go.
    #[arg(skip)]
    pub(crate) folder: PathBuf,
}

impl Request {
    fn chosen_format(&self) -> Option<Format> {
        self.format.or(self.output.as_deref().map(Format::of))
    }

    /// Makes `assembler` give what these outputs need, and no more.
    pub(crate) fn configure(&self, assembler: Assembler) -> Assembler {
        let shows_symbols: bool = self.labels.is_some() || self.listing.is_some() || self.map.is_some();
        Assembler {
            layout_file: self.layout.clone(),
            for_cartridge: self.chosen_format() == Some(Format::Crt),
            debug_information: shows_symbols || self.chosen_format() == Some(Format::Elf),
            ..assembler
        }
    }

    /// Adds every file that was asked for. Any that had to be read for them are added to `inputs`.
    pub(crate) fn add_outputs(
        &self,
        outputs: &mut Outputs,
        program: &Program,
        source: &Path,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<()> {
        if !self.disk_files.is_empty() && self.chosen_format() != Some(Format::D64) {
            return Err(Error::usage("--disk-file needs a D64: give `--format d64`, or an output that ends in .d64"));
        }
        self.add_program(outputs, program, source, inputs)?;
        program.side_files.iter().for_each(|(path, bytes)| outputs.add(self.folder.join(path), bytes.as_slice()));
        if let Some(path) = &self.deps {
            outputs.add(path, dependencies(outputs.paths(), inputs));
        }
        if let Some(path) = &self.labels {
            outputs.add(path, labels::write_vice(&program.image));
        }
        if let Some(path) = &self.listing {
            outputs.add(path, listing::write(&program.image, &program.sources));
        }
        self.add_map(outputs, program);
        Ok(())
    }

    pub(crate) fn add_map(&self, outputs: &mut Outputs, program: &Program) {
        if let Some(path) = &self.map {
            let is_picture: bool = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
            outputs
                .add(path, if is_picture { program.map.to_svg() } else { program.map.to_text(&program.image.symbols) });
        }
    }

    /// Adds the files of an ld65 configuration, and says whether that is all. The main one stays as it is unless its
    /// name or `--format` asks for something else.
    fn add_laid_out(&self, outputs: &mut Outputs, files: &[OutputFile], main_path: &Path) -> bool {
        let names_prg: bool = main_path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prg"));
        let format: Format = self.format.unwrap_or(match Format::of(main_path) {
            Format::Prg if !names_prg => Format::Raw,
            format => format,
        });
        for file in files {
            match (file.name == OUTPUT_MARK, format) {
                (false, _) => outputs.add(
                    self.folder.join(file.name.replace(OUTPUT_MARK, &main_path.to_string_lossy())),
                    file.bytes.as_slice(),
                ),
                (true, _) if file.bytes.is_empty() => {}
                (true, Format::Prg) => outputs.add(main_path, file.to_prg()),
                (true, Format::Raw) => outputs.add(main_path, file.bytes.as_slice()),
                (true, _) => {}
            }
        }
        files.iter().any(|file| !file.bytes.is_empty()) && matches!(format, Format::Prg | Format::Raw)
    }

    /// Adds the program's own files: those that its source names, and the output. With neither, the file is named
    /// after `source`.
    fn add_program(
        &self,
        outputs: &mut Outputs,
        program: &Program,
        source: &Path,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let image: &Image = &program.image;
        let named_by_source = |written: &str| self.folder.join(host_path(written));
        let output_or_default =
            |format: Format| self.output.clone().unwrap_or_else(|| source.with_extension(format.extension()));
        let only_fills_a_disc: bool =
            !image.saved_files.is_empty() && image.saved_files.iter().all(|file| file.disc_only);
        if self.chosen_format().map_or(only_fills_a_disc, |format| format == Format::Ssd) {
            let path: PathBuf = output_or_default(Format::Ssd);
            outputs.add(&path, Format::Ssd.encode(program, &path)?);
            return Ok(());
        }
        let main_path: PathBuf = output_or_default(self.format.unwrap_or(Format::Prg));
        let mut is_written: bool = self.add_laid_out(outputs, &program.laid_out, &main_path);
        for file in saved_files::on_host(image) {
            outputs.add(
                file.name.as_deref().map_or_else(|| output_or_default(Format::Raw), named_by_source),
                file.bytes.as_slice(),
            );
            is_written |= file.name.is_none() || self.chosen_format().is_none();
        }
        let (path, format): (PathBuf, Format) = match (self.chosen_format(), image.output.as_ref()) {
            _ if is_written => return Ok(()),
            (None, Some(named)) => {
                outputs.add(named_by_source(&named.path), flat::write(image, named.format));
                return Ok(());
            }
            (Some(format), Some(named)) if self.output.is_none() => (named_by_source(&named.path), format),
            (format, _) => (output_or_default(format.unwrap_or(Format::Prg)), format.unwrap_or(Format::Prg)),
        };
        let bytes: Vec<u8> = match format {
            Format::D64 => {
                let disk: Disk = Disk { entries: self.disk_files.clone(), ..Disk::default() };
                disk.encode(&path, Some(Format::Prg.encode(program, &path)?), outputs, inputs)?
            }
            _ => format.encode(program, &path)?,
        };
        outputs.add(path, bytes);
        Ok(())
    }
}

/// A rule that says that `targets` depend on `inputs`. Each input also gets an empty rule, so that make goes on when
/// one has been deleted.
pub(crate) fn dependencies<'a>(targets: impl Iterator<Item = &'a Path>, inputs: &[PathBuf]) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let mut seen: HashSet<&Path> = HashSet::new();
    let inputs: Vec<String> = inputs.iter().filter(|input| seen.insert(input)).map(|input| escape(input)).collect();
    let empty_rules: String = inputs.iter().map(|input| format!("{input}:\n")).collect();
    format!("{}: {}\n\n{empty_rules}", targets.map(escape).collect::<Vec<String>>().join(" "), inputs.join(" "))
}
