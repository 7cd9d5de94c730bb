//! What there is to say about the search for a file that a source names.

use std::path::{Path, PathBuf};

use rasterline_source::{Diagnostic, Found, Lint, Loader, Severity, closest, find_file, host_path, portable};

pub fn warn_of_case(path: &Path) -> Diagnostic {
    Diagnostic::warning(Lint::PathCase, format!("the file's name has another letter case: {}", path.display()))
}

/// Says so if the search for `name` would end otherwise without the guessed ones among `folders`.
pub fn warn_of_guess(
    loader: &dyn Loader,
    name: &str,
    found: &Found,
    folders: &[&Path],
    guesses: &[PathBuf],
) -> Option<Diagnostic> {
    let holds_it = |folder: &&PathBuf| folder.join(host_path(name)).as_os_str().eq_ignore_ascii_case(&found.path);
    let guess: &Path = guesses.iter().find(holds_it)?;
    let mut certain: Vec<&Path> = folders.to_vec();
    certain.retain(|folder| !guesses.iter().any(|guess| guess == folder));
    let otherwise: String = match find_file(loader, name, &certain) {
        Ok(other) if other.bytes == found.bytes => return None,
        Ok(other) => format!("would take {} instead", other.path.display()),
        Err(_) => "would not find it".to_owned(),
    };
    let message: String = format!("`{name}` is taken from {}, a folder above the source", guess.display());
    let warning = Diagnostic::new(Severity::Warning, message)
        .note(format!("only a test looks there: from this working folder, `rasterline asm` {otherwise}"));
    Some(warning.help("name the folder with `-I`, or with `include` in rasterline.toml"))
}

pub fn not_found(loader: &dyn Loader, name: &str, folders: &[&Path]) -> Diagnostic {
    let shown = |folder: &&Path| match folder.as_os_str().is_empty() {
        true => "the working folder".to_owned(),
        false => portable(folder).display().to_string(),
    };
    let wanted: PathBuf = host_path(name);
    let inner: &Path = wanted.parent().unwrap_or(Path::new(""));
    let neighbours = folders.iter().flat_map(|folder| loader.list(&folder.join(inner)));
    Diagnostic::error(format!("cannot find `{name}`"))
        .note(format!("looked in {}", folders.iter().map(shown).collect::<Vec<String>>().join(", ")))
        .suggest(closest(name, neighbours.map(|neighbour| portable(inner.join(neighbour)).display().to_string())))
}
