//! What `rasterline test` prints: a line for each test as it ends, then the failures, then the sum.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rasterline_rig::{Coverage, Programs, Share, counted};
use rasterline_runner::{Listener, Problem, Spectators, TestResult};
use rasterline_source::portable;

use super::audience::Audience;
use crate::TestReport;
use crate::cli::console::{Console, wants_colour};
use crate::report::printable;
use crate::testing::{failure_heading, result_line};

const TIME_BEFORE_PROGRESS: Duration = Duration::from_millis(300);

pub(super) struct Printer {
    console: Console,
    pub audience: Audience,
    colour: bool,
    file: Option<PathBuf>,
    last_news: Instant,
    /// Hidden unless standard error is a terminal, and gone when it is dropped.
    progress: Option<ProgressBar>,
}

impl Printer {
    pub(super) fn new(console: Console, audience: Audience) -> Printer {
        Printer {
            console,
            audience,
            colour: wants_colour(&io::stdout()),
            file: None,
            last_news: Instant::now(),
            progress: None,
        }
    }

    fn problem(&self, problem: &Problem) {
        self.console.diagnostics(&problem.diagnostics, &problem.sources);
    }

    pub(super) fn finish(&self, report: &TestReport, shows_profile: bool) {
        self.console.print("\n");
        report.all_warnings().for_each(|warnings| self.problem(warnings));
        report.results.broken_files.iter().flat_map(|(_, problems)| problems).for_each(|problem| self.problem(problem));
        for (test, problem) in report.failures() {
            self.console.status(failure_heading(test));
            self.problem(problem);
        }
        if let Some(profile) = report.results.profile.as_ref().filter(|_| shows_profile) {
            self.console.print(profile.text() + "\n");
        }
        report.results.coverage.iter().for_each(|coverage| self.console.print(coverage_lines(coverage)));
        report.updated.iter().for_each(|path| self.console.print(format!("updated {}\n", path.display())));
        if !report.unused.is_empty() {
            let list: String = report.unused.iter().map(|path| format!("  {}\n", portable(path).display())).collect();
            self.console.print(format!(
                "{}, which no test takes:\n{list}",
                counted(report.unused.len() as u64, "unused snapshot")
            ));
        }
        self.console.print(report.results.summary() + "\n");
    }
}

fn coverage_lines(coverage: &Coverage) -> String {
    if coverage.files.is_empty() {
        return "there is no coverage, since no test loads a program with its source\n".to_owned();
    }
    let share = |(covered, all): Share| format!("{covered} of {all}");
    let lines = coverage.files.iter().map(|(path, file)| {
        format!(
            "covered {}: {} lines, {} ways of branches\n",
            path.display(),
            share(file.line_share()),
            share(file.branch_share())
        )
    });
    lines.collect()
}

pub(super) fn progress_bar(title: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("        {msg} {wide_bar} {human_pos} of {human_len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_message(printable(title))
}

impl Listener for Printer {
    fn progress(&mut self, name: &str, cases_done: u64, cases: u64) {
        if self.last_news.elapsed() > TIME_BEFORE_PROGRESS {
            self.progress.get_or_insert_with(|| progress_bar(name, cases)).set_position(cases_done);
        }
    }

    fn test_finished(&mut self, test: &TestResult) {
        self.progress.take().iter().for_each(ProgressBar::finish_and_clear);
        self.last_news = Instant::now();
        if self.file.as_ref() != Some(&test.file) {
            self.console.print(format!("{}\n", self.file.insert(test.file.clone()).display()));
        }
        self.console.print_styled(&(result_line(test, self.colour) + "\n"));
    }

    fn spectators(&mut self, test: &TestResult, programs: &Programs) -> Spectators {
        self.audience.spectators(test, programs)
    }
}
