//! What all stages share: files, names, diagnostics and what is printed.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rasterline_asm::index::Include;
use rasterline_asm::{Fallible, Index, Options, Reports, limits, search};
use rasterline_source::{
    Diagnostic, FileId, Found, Interner, Loader, Name, Site, SourceMap, decode, find_file, portable,
};
use rustc_hash::FxHashMap;

use crate::{Settings, error};

pub(crate) struct World<'a> {
    pub(crate) main: FileId,
    pub(crate) sources: &'a mut SourceMap,
    pub(crate) options: &'a Options,
    pub(crate) settings: &'a Settings,
    pub(crate) names: Interner,
    pub(crate) reports: Reports,
    pub(crate) printed: String,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) index: Option<Index>,
    /// An error has hidden text that may have defined any name, so an unknown one is no error of its own.
    pub(crate) has_lost_text: bool,
    loader: Rc<dyn Loader>,
    /// By the file in whose folder the search began, and the name as written.
    binaries: FxHashMap<(FileId, String), Rc<Vec<u8>>>,
    texts: FxHashMap<PathBuf, FileId>,
    input_size: usize,
}

impl<'a> World<'a> {
    pub(crate) fn new(
        main: FileId,
        sources: &'a mut SourceMap,
        loader: Rc<dyn Loader>,
        options: &'a Options,
        settings: &'a Settings,
    ) -> World<'a> {
        World {
            main,
            sources,
            options,
            settings,
            names: Interner::default(),
            reports: Reports::default(),
            printed: String::new(),
            inputs: Vec::new(),
            index: options.index.then(Index::default),
            has_lost_text: false,
            loader,
            binaries: FxHashMap::default(),
            texts: FxHashMap::default(),
            input_size: 0,
        }
    }

    /// A diagnostic without a place is blamed on `site`.
    #[cold]
    pub(crate) fn report(&mut self, diagnostic: Diagnostic, site: impl Into<Site>) {
        self.reports.add(diagnostic, site.into(), self.options.lints);
    }

    pub(crate) fn spelling(&self, name: Name) -> &str {
        std::str::from_utf8(self.names.bytes(name)).unwrap_or_default()
    }

    pub(crate) fn path_of(&self, file: FileId) -> &Path {
        self.sources.file(file).path()
    }

    pub(crate) fn print(&mut self, line: &str) {
        self.printed.extend([line, "\n"]);
    }

    /// The source file that `importer` calls `name` at `site`.
    pub(crate) fn load_source(&mut self, name: &str, importer: FileId, site: Site) -> Fallible<FileId> {
        let Found { path, mut bytes, .. } = self.find(name, importer, site)?;
        let is_replaced = |(original, _): &&(PathBuf, PathBuf)| original.ends_with(&path) || path.ends_with(original);
        if let Some((_, other)) = self.settings.replacements.iter().find(is_replaced) {
            bytes = self
                .loader
                .read(other)
                .map_err(|cause| error(format!("cannot read {}: {cause}", portable(other).display())))?;
        }
        let file: FileId = match self.texts.get(&path) {
            Some(&file) => file,
            None => {
                let text: Vec<u8> = decode(bytes).map_err(|cause| error(format!("cannot import `{name}`: {cause}")))?;
                *self.texts.entry(path.clone()).or_insert(self.sources.add(&path, text))
            }
        };
        self.note_include(site, path, Some(file));
        Ok(file)
    }

    /// The bytes of the file that is called `name` at `site`, while `current` is the file that runs.
    pub(crate) fn load_binary(&mut self, name: &str, current: FileId, site: Site) -> Fallible<Rc<Vec<u8>>> {
        let key: (FileId, String) = (current, name.to_owned());
        if let Some(bytes) = self.binaries.get(&key) {
            return Ok(Rc::clone(bytes));
        }
        let found: Found = self.find(name, current, site)?;
        self.note_include(site, found.path, None);
        Ok(Rc::clone(self.binaries.entry(key).or_insert(Rc::new(found.bytes))))
    }

    fn note_include(&mut self, site: Site, path: PathBuf, file: Option<FileId>) {
        if let Some(index) = &mut self.index {
            index.includes.push(Include { span: site.span, path, file });
        }
    }

    /// KickAssembler looks beside `current`, in the working folder and in its `-libdir`s. Its users' editors run it in
    /// the main source's folder, so that is searched last.
    fn find(&mut self, name: &str, current: FileId, site: Site) -> Fallible<Found> {
        let folder_of = |file: FileId| self.sources.file(file).path().parent().unwrap_or(Path::new(""));
        let given = self.options.include_folders.iter().map(PathBuf::as_path);
        let mut folders = Vec::<&Path>::new();
        for folder in [folder_of(current), Path::new("")].into_iter().chain(given).chain([folder_of(self.main)]) {
            folders.extend((!folders.contains(&folder)).then_some(folder));
        }
        let loader: &dyn Loader = &*self.loader;
        // It joins folder and name as text, so a name that begins with a slash may be relative too.
        let relative: &str = name.trim_start_matches(['/', '\\']);
        let as_relative =
            |cause: io::Error| if relative == name { Err(cause) } else { find_file(loader, relative, &folders) };
        let found: Found = match find_file(loader, name, &folders).or_else(as_relative) {
            Ok(found) => found,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Err(search::not_found(loader, name, &folders).into());
            }
            Err(cause) => fail!("cannot read `{name}`: {cause}"),
        };
        let of_guess: Option<Diagnostic> =
            search::warn_of_guess(loader, name, &found, &folders, &self.options.guessed_folders);
        for warning in of_guess.into_iter().chain(found.wrong_case.then(|| search::warn_of_case(&found.path))) {
            self.report(warning, site);
        }
        if !self.inputs.contains(&found.path) {
            self.inputs.push(found.path.clone());
        }
        // A search costs something however small the file is.
        self.input_size += found.bytes.len().max(1024);
        if self.input_size > limits::INPUT_SIZE {
            fail!("the files come to more than the limit of {} MB", limits::INPUT_SIZE >> 20);
        }
        Ok(found)
    }
}
