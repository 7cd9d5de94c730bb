//! `rasterline new`

use std::path::PathBuf;
use std::process::ExitCode;

use rasterline_build::{Files, MANIFEST_NAME};
use rasterline_source::portable;

use super::console::Console;
use crate::{Error, Result, files};

const TEMPLATE: [(&str, &str); 6] = [
    (MANIFEST_NAME, include_str!("template/manifest.toml")),
    ("src/main.asm", include_str!("template/main.asm")),
    ("tests/main.t65", include_str!("template/main.t65.txt")),
    (".github/workflows/ci.yml", include_str!("template/ci.yml")),
    (".gitignore", "/build/\n*.snap.new\n*.new.png\n*.diff.png\n*.failed.png\n"),
    ("README.md", include_str!("template/readme.md")),
];

#[derive(Debug, clap::Args)]
pub(super) struct New {
    /// The folder to make; the program is named after it
    name: PathBuf,
}

impl New {
    pub(super) fn run(self, console: Console) -> Result<ExitCode> {
        if let Some(taken) =
            TEMPLATE.iter().map(|(path, _)| self.name.join(path)).find(|path| path.symlink_metadata().is_ok())
        {
            let message: String = format!("{} exists already", portable(taken).display());
            return Err(Error::input_with_help(message, "choose a name that is not in use"));
        }
        let folder: PathBuf = self.name.canonicalize().unwrap_or_else(|_| self.name.clone());
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let name: String =
            folder.file_name().unwrap_or("game".as_ref()).to_string_lossy().replace(|letter| !is_plain(letter), "-");
        let mut outputs = Files::default();
        for (path, text) in TEMPLATE {
            outputs.add(
                self.name.join(path),
                text.replace("{name}", &name).replace("{version}", env!("CARGO_PKG_VERSION")),
            );
        }
        files::write(&outputs, &[])?;
        console
            .status(format_args!("made {}; in it, run `rasterline build` and `rasterline test`", self.name.display()));
        Ok(ExitCode::SUCCESS)
    }
}
