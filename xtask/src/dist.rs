//! `cargo xtask dist`: the archive that a user downloads.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use flate2::Compression;
use flate2::write::GzEncoder;
use miette::IntoDiagnostic;
use tar::{Builder, EntryType, Header};

use crate::{release_binary, workspace};

const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "rasterline.bash"),
    ("elvish", "rasterline.elv"),
    ("fish", "rasterline.fish"),
    ("powershell", "_rasterline.ps1"),
    ("zsh", "_rasterline"),
];
/// The command stands in for each of these when it is called by that name.
const DROP_INS: [&str; 4] = ["acme", "beebasm", "ca65", "ld65"];

#[derive(Debug, clap::Args)]
pub(crate) struct Dist {
    /// Pack this build of the command, rather than make a release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Records no time or owner, so that the same files always give the same archive.
struct Archive {
    builder: Builder<GzEncoder<Vec<u8>>>,
    root: PathBuf,
}

impl Dist {
    pub(crate) fn run(self) -> miette::Result<()> {
        let binary: PathBuf = self.binary.map_or_else(release_binary, Ok)?;
        let version: String = output_of(&binary, &["--version"])?.trim().replace(' ', "-");
        let name: String = format!("{version}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
        let folder: PathBuf = self.out.unwrap_or_else(|| workspace("target/dist"));
        fs::create_dir_all(&folder).into_diagnostic()?;
        let path: PathBuf = folder.join(format!("{name}.tar.gz"));
        let encoder = GzEncoder::<Vec<u8>>::new(Vec::new(), Compression::best());
        let mut archive = Archive { builder: Builder::new(encoder), root: name.into() };

        let command: String = format!("rasterline{}", std::env::consts::EXE_SUFFIX);
        archive.add(Path::new(&command), &fs::read(&binary).into_diagnostic()?, 0o755).into_diagnostic()?;
        for tool in DROP_INS.into_iter().filter(|_| cfg!(unix)) {
            archive.add_link(&Path::new("drop-in").join(tool), "../rasterline").into_diagnostic()?;
        }
        for (shell, file) in COMPLETIONS {
            let script: String = output_of(&binary, &["completions", shell])?;
            archive.add(&Path::new("completions").join(file), script.as_bytes(), 0o644).into_diagnostic()?;
        }
        for item in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"] {
            archive
                .add_from_workspace(Path::new(item))
                .map_err(|error| miette::miette!("cannot pack {item}: {error}"))?;
        }
        archive
            .builder
            .into_inner()
            .and_then(GzEncoder::finish)
            .and_then(|bytes| fs::write(&path, bytes))
            .into_diagnostic()?;
        println!("wrote {}", path.display());
        Ok(())
    }
}

fn output_of(binary: &Path, arguments: &[&str]) -> miette::Result<String> {
    let output: Output = Command::new(binary)
        .args(arguments)
        .output()
        .map_err(|error| miette::miette!("cannot run {}: {error}", binary.display()))?;
    miette::ensure!(output.status.success(), "`rasterline {}` failed", arguments.join(" "));
    String::from_utf8(output.stdout).into_diagnostic()
}

fn header(kind: EntryType, size: usize, mode: u32) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size as u64);
    header.set_mode(mode);
    header.set_uid(0);
    header.set_gid(0);
    header
}

impl Archive {
    fn add(&mut self, path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
        self.builder.append_data(&mut header(EntryType::Regular, bytes.len(), mode), self.root.join(path), bytes)
    }

    fn add_link(&mut self, path: &Path, target: &str) -> io::Result<()> {
        self.builder.append_link(&mut header(EntryType::Symlink, 0, 0o777), self.root.join(path), target)
    }

    /// A file, or all that is in a folder.
    fn add_from_workspace(&mut self, relative: &Path) -> io::Result<()> {
        let path: PathBuf = workspace(&relative.to_string_lossy());
        if !path.is_dir() {
            return self.add(relative, &fs::read(path)?, 0o644);
        }
        let entries = fs::read_dir(path)?.map(|entry| Ok(relative.join(entry?.file_name())));
        let mut entries: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| self.add_from_workspace(entry))
    }
}
