//! What KickAssembler's own flags choose.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Symbols of the preprocessor.
    pub defines: Vec<String>,
    /// What `cmdLineVars` holds.
    pub variables: Vec<(String, String)>,
    /// Files that are read in place of others: the original, then its replacement.
    pub replacements: Vec<(PathBuf, PathBuf)>,
    /// Blocks that overlap are only a warning.
    pub allows_overlap: bool,
    /// Semicolons part the arguments of a pseudocommand, as in version 3.
    pub has_old_pseudocommands: bool,
    /// Nothing runs, so only mistakes of syntax and unknown names are found.
    pub only_parses: bool,
    /// With it, every file is a byproduct at its final path, and a failed assertion is no error.
    pub stand_in: Option<StandIn>,
}

/// Which files KickAssembler would write, and where.
#[derive(Clone, Debug, Default)]
pub struct StandIn {
    pub folder: PathBuf,
    /// The debug dump has whole paths.
    pub working_folder: PathBuf,
    /// The file of the default segment, if it is not named after the source.
    pub output: Option<PathBuf>,
    pub is_binary: bool,
    pub has_file_per_block: bool,
    /// The source may name files outside the folder.
    pub may_write_anywhere: bool,
    /// The folder for a symbol file, if one is wanted.
    pub symbol_folder: Option<PathBuf>,
    pub wants_vice_symbols: bool,
    pub wants_debug_dump: bool,
    pub byte_dump: Option<PathBuf>,
    pub shows_memory: bool,
}
