//! `rasterline test --mutate`: its progress, and the changes that survive.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use rasterline_rig::{counted, grouped};
use rasterline_runner::Mutations;

use super::printer::progress_bar;
use crate::cli::console::Console;
use crate::{Result, Tests};

/// Where there is no terminal for a bar, a line tells of the progress this often.
const TIME_BETWEEN_LINES: Duration = Duration::from_secs(5);

/// Whether the tests, which pass, notice every change.
pub(super) fn run(tests: &Tests, scopes: &[String], console: Console) -> Result<bool> {
    let mut bar: Option<ProgressBar> = None;
    let mut last_line = Instant::now();
    let mutations: Mutations = tests.mutate(scopes, &mut |done, total| {
        let bar: &ProgressBar = bar.get_or_insert_with(|| {
            console.status(format_args!("trying {}", counted(total, "change")));
            progress_bar("changes", total)
        });
        bar.set_position(done);
        if bar.is_hidden() && last_line.elapsed() > TIME_BETWEEN_LINES {
            last_line = Instant::now();
            console.status(format_args!("tried {} of {}", grouped(done), grouped(total)));
        }
    })?;
    bar.iter().for_each(ProgressBar::finish_and_clear);
    mutations.survivors.iter().for_each(|problem| console.diagnostics(&problem.diagnostics, &problem.sources));
    console.print(mutations.summary() + "\n");
    Ok(mutations.survived == 0)
}
