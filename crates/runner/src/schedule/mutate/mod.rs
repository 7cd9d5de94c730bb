//! Mutation testing: one small change at a time to the instructions that the tests reach, to see whether they notice.
//!
//! `survey` runs the sound program, `change` and `choice` say what to try, and `trial` tries it.

mod change;
mod choice;
mod survey;
mod trial;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use rasterline_rig::{Code, Count, Hits, Program, counted, grouped};
use rasterline_source::{Diagnostic, Site};

use super::batch::Plan;
use super::prepare::CheckedFile;
use super::{Choice, Options, choose, plan_all, pool};
use crate::host::{Host, Problem};
use crate::results::Results;
use change::Change;
use choice::Scope;
use survey::{Subject, Survey};
use trial::{Killers, Trials};

const TESTS_NAMED: usize = 3;

/// What came of the changes.
#[derive(Clone, Debug, Default)]
pub struct Mutations {
    pub tried: u64,
    pub survived: u64,
    /// Those that a comment calls equivalent, and that were not tried.
    pub accepted: u64,
    /// One for each instruction with a change that survived, by file and line.
    pub survivors: Vec<Problem>,
}

impl Mutations {
    /// `40 changes: 38 noticed, 2 survived`.
    pub fn summary(&self) -> String {
        let accepted: String = if self.accepted == 0 {
            String::new()
        } else {
            format!(", {} marked as equivalent", grouped(self.accepted))
        };
        format!(
            "{}: {} noticed, {} survived{accepted}",
            counted(self.tried + self.accepted, "change"),
            grouped(self.tried - self.survived),
            grouped(self.survived)
        )
    }
}

/// Tries changes on the tests that `options` chooses, which must pass. A shard is a share of the instructions, with all
/// the tests. `scopes` narrow it to files or routines. `progress` hears how many changes are done, and of how many.
pub fn mutate(
    paths: &[PathBuf],
    options: &Options,
    scopes: &[String],
    host: &dyn Host,
    progress: &mut (dyn FnMut(u64, u64) + Send),
) -> Result<Mutations, Problem> {
    let sound = Options { coverage: true, profile: false, shard: None, ..options.clone() };
    let threads: NonZeroUsize = options.threads.unwrap_or_else(|| host.cores());
    pool::with_large_stack(|| {
        let choices: Vec<Choice> = choose(paths, &sound, host, &mut 0, &mut Results::default());
        let (plans, setups) = plan_all(&choices, &sound, host);
        let setups: Vec<Hits> = setups.into_iter().map(|findings| findings.hits).collect();
        let Survey { stretches, mut subjects } = survey::survey(&plans, &setups, threads);
        narrow(&mut subjects, scopes, &choices)?;

        let mut mutations = Mutations::default();
        let mut jobs = Vec::<(&Subject, Vec<Change>)>::new();
        let shared =
            subjects.iter().enumerate().filter(|&(index, _)| options.shard.is_none_or(|shard| shard.has(index)));
        for (_, subject) in shared {
            let (file, code): &(usize, Code) = &subject.copies[0];
            let Count { straight, taken, modified, .. } = subject.count;
            let file: &CheckedFile = &choices[*file].file;
            let mut changes: Vec<Change> = Change::all_for(code, &file.programs, modified == straight + taken);
            let accepted: Vec<Change> = choice::accepted(code, &file.programs);
            mutations.accepted += changes.extract_if(.., |change| accepted.contains(change)).count() as u64;
            jobs.push((subject, changes));
        }

        let total: u64 = jobs.iter().map(|(_, changes)| changes.len() as u64).sum();
        progress(0, total);
        let trials = Trials { plans: &plans, stretches: &stretches };
        let work = |killers: &mut Killers, job: usize| {
            let (subject, changes): &(&Subject, Vec<Change>) = &jobs[job];
            let order: Vec<usize> = trials.order(subject);
            let survivors = changes.iter().copied().filter(|&change| trials.survives(subject, change, &order, killers));
            (job, survivors.collect::<Vec<Change>>())
        };
        pool::in_order(
            jobs.len(),
            || threads,
            work,
            |(job, survivors)| {
                let (subject, changes): &(&Subject, Vec<Change>) = &jobs[job];
                mutations.tried += changes.len() as u64;
                mutations.survived += survivors.len() as u64;
                if !survivors.is_empty() {
                    mutations.survivors.push(report(subject, &survivors, &choices, &trials));
                }
                progress(mutations.tried, total);
            },
        );
        Ok(mutations)
    })
    .map_err(|error| Problem::placeless(*error))?
}

/// Keeps the subjects in any of `scopes`. Having nothing to change is an error, since it would pass for a good result.
fn narrow(subjects: &mut Vec<Subject>, scopes: &[String], choices: &[Choice]) -> Result<(), Problem> {
    if subjects.is_empty() {
        let diagnostic =
            Diagnostic::error("there is nothing to change, since no test runs an instruction that it loaded");
        return Err(Problem::placeless(diagnostic.help("load the source, or a program that is not crunched")));
    }
    let mut is_wanted: Vec<bool> = vec![scopes.is_empty(); subjects.len()];
    for text in scopes {
        let by_file: Vec<Scope> = choices.iter().map(|choice| Scope::new(text, &choice.file.programs)).collect();
        let files: Vec<&CheckedFile> = choices.iter().map(|choice| -> &CheckedFile { &choice.file }).collect();
        if !by_file.iter().zip(&files).any(|(scope, file)| scope.is_known(file)) {
            return Err(Problem::placeless(choice::unknown(text, &files)));
        }
        let has = |subject: &Subject| {
            subject.copies.iter().any(|(file, code)| by_file[*file].has(code, &choices[*file].file))
        };
        let inside: Vec<usize> = (0..subjects.len()).filter(|&index| has(&subjects[index])).collect();
        if inside.is_empty() {
            let diagnostic = Diagnostic::error(format!("the tests reach no instruction in `{text}`"));
            return Err(Problem::placeless(diagnostic.help(choice::SCOPES)));
        }
        inside.into_iter().for_each(|index| is_wanted[index] = true);
    }
    let mut is_wanted = is_wanted.into_iter();
    subjects.retain(|_| is_wanted.next() == Some(true));
    Ok(())
}

fn report(subject: &Subject, survivors: &[Change], choices: &[Choice], trials: &Trials<'_, '_>) -> Problem {
    let (file, code): &(usize, Code) = &subject.copies[0];
    let file: &CheckedFile = &choices[*file].file;
    let program: &Program = &file.programs.parts()[code.part];
    let instruction: String = match code.site {
        Some(site) => {
            format!("`{}`", program.sources.snippet(site.span).split_whitespace().collect::<Vec<&str>>().join(" "))
        }
        None => format!(
            "`{}` at {} in {}",
            code.instruction.text(|address| file.programs.near_label(address)),
            file.programs.describe(code.instruction.address),
            file.program_paths[code.part].display()
        ),
    };
    // The one-line formats show no macro calls, so the message tells the uses apart.
    let call: Option<Site> = code.site.and_then(|site| survey::sites_of(site, program).skip(1).last());
    let usage: String =
        call.map(|call| format!(", as used at {},", program.sources.describe(call.span))).unwrap_or_default();
    let changes: Vec<String> = survivors.iter().map(|change| change.describe(code)).collect();
    let mut diagnostic = Diagnostic::error(format!("no test fails if {instruction}{usage} {}", changes.join(", or ")))
        .maybe_at(code.site)
        .note(format!("it is run by {}", tests_of(subject, trials)));
    if code.site.is_some() {
        let comment: String = choice::comment_for(survivors);
        diagnostic = diagnostic.help(format!("check what it does, or else comment it with `{comment}`"));
    }
    Problem { diagnostics: vec![diagnostic], sources: Arc::clone(&program.sources) }
}

/// The names of the first few tests that reach `subject`.
fn tests_of(subject: &Subject, trials: &Trials<'_, '_>) -> String {
    let reaching = subject.reached_by.iter().cloned().flatten();
    let mut plans: Vec<&Plan<'_>> = reaching.map(|index| &trials.plans[trials.stretches[index].plan].1).collect();
    plans.dedup_by(|one, other| std::ptr::eq(one.test, other.test));
    let names: Vec<String> =
        plans.iter().take(TESTS_NAMED).map(|plan| format!("\"{}\"", plan.test.name.text)).collect();
    match plans.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {}", names.join(", "), counted(more as u64, "more test")),
    }
}
