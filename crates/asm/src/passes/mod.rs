//! The pass loop, which is the same for every schedule.
//!
//! Each [`Schedule`](crate::Schedule) has a file here that decides whether another pass is needed, and keeps what it
//! must know for that. The rest of the core reaches it only through the module `events`.

mod events;
pub(crate) mod forward;
mod once;
mod progress;
mod twice;
mod until_stable;
mod while_asked;
mod while_undefined;

use std::rc::Rc;

use rasterline_object::Object;
use rasterline_source::{Diagnostic, FileId, Loader, SourceMap};

use crate::index::Recorder;
use crate::symbols::Symbol;
use crate::{Assembler, Assembly, Byproducts, Encoding, Fallible, FrontEnd, Index, Options};
pub(crate) use progress::Progress;
pub(crate) use while_undefined::Fallback;

/// What a schedule makes of a pass that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Done,
    Again,
    /// More passes would only repeat earlier ones.
    Circling,
}

/// Assembles `files`, in order, as one source. What they include is added to `sources`.
pub fn assemble(
    front_end: Rc<dyn FrontEnd>,
    files: &[FileId],
    sources: &mut SourceMap,
    loader: Rc<dyn Loader>,
    options: Options,
) -> Assembly {
    let mut assembler = Assembler::new(front_end, loader, std::mem::take(sources), options);
    assembler.make_room(files);
    assembler.run_passes(files);
    let (object, byproducts): (Option<Object>, Byproducts) = assembler.finish(files);
    assembler.add_suggestions();
    let index: Option<Index> = assembler.recorder.take().map(|recorder| recorder.finish(&assembler));
    *sources = assembler.sources;
    Assembly {
        object,
        diagnostics: assembler.reports.all,
        printed: assembler.printed,
        inputs: assembler.files.inputs,
        byproducts,
        index,
        passes: assembler.symbols.pass,
    }
}

impl Assembler {
    /// The running pass, from 1.
    #[inline]
    pub fn pass(&self) -> u16 {
        self.symbols.pass
    }

    /// Growing the largest tables step by step would copy them again and again.
    fn make_room(&mut self, files: &[FileId]) {
        const MOST_COUNTED: usize = 1 << 20;
        let size: usize =
            files.iter().map(|&file| self.sources.file(file).text().len()).sum::<usize>().min(MOST_COUNTED);
        self.tree.statements.reserve(size / 64);
        self.tree.expressions.reserve(size / 64);
        self.symbols.all.reserve(size / 128);
        self.output.pending.reserve(size / 64);
    }

    fn run_passes(&mut self, files: &[FileId]) {
        let earlier_expansions: usize = self.sources.expansion_count();
        loop {
            // Definitions that last still refer to the expansions of the pass that made them.
            if !self.rules.definitions_last() {
                self.sources.truncate_expansions(earlier_expansions);
            }
            self.run_pass(files);
            match if self.progress.stopped || self.progress.is_last { Verdict::Done } else { self.pass_ended() } {
                Verdict::Done => break,
                Verdict::Again if self.pass() < self.rules.most_passes => {}
                Verdict::Again | Verdict::Circling => return self.report_unsettled(),
            }
            self.spend(self.symbols.all.len() / 2);
        }
        if let (Some((symbol, site)), false) = (self.progress.first_unknown, self.has_errors()) {
            let symbol: &Symbol = self.symbols.get(symbol);
            let mut error =
                Diagnostic::error(format!("`{}` is defined in terms of itself", self.names.text(symbol.key.name)))
                    .at(site);
            if let Some(definition) = symbol.site {
                error = error.also(definition, "defined here");
            }
            self.report(error);
        }
    }

    fn run_pass(&mut self, files: &[FileId]) {
        self.progress.begin_pass();
        self.reports.clear();
        self.output.begin_pass();
        self.lints = Default::default();
        self.linkage.begin_pass();
        self.symbols.begin_pass();
        self.record(Recorder::begin_pass);
        self.printed.clear();
        self.token_macros = Default::default();
        self.cpu = self.options.cpu.unwrap_or(self.rules.default_cpu);
        self.encoding = Encoding::UNCHANGED;
        if let Some(&first) = files.first() {
            self.flow.span = self.sources.file(first).span(0..0);
        }

        let front_end = Rc::<dyn FrontEnd>::clone(&self.front_end);
        let is_due: bool = self.pass() == 1 || !self.rules.definitions_last();
        let mut definitions = self.options.definitions.clone().into_iter().filter(|_| is_due);
        let started: Fallible = definitions.try_for_each(|(name, value)| self.predefine(name.as_bytes(), value));
        if let Err(error) = started.and_then(|()| front_end.begin_pass(self)) {
            self.stop(*error);
        }
        for &file in files {
            self.run_file(file);
        }
        self.repeat_losses();
        if !self.progress.stopped
            && let Err(error) = front_end.end_pass(self)
        {
            self.report(*error);
        }
    }
}
