//! One HTML page with everything in it: no script, and no other file.

use std::fmt::{Result, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rasterline_rig::{Coverage, FileCoverage, LineCoverage, Profile, Share, grouped};

use super::chart::write_chart;
use super::{Renderer, escaped};
use crate::results::{Results, TestResult};
use crate::schedule::PICTURES_KEPT;
use crate::snapshot::{Content, Picture, SnapshotResult};

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n",
    include_str!("report.css"),
    "</style>\n",
);

pub fn html_report(results: &Results, render: Renderer<'_>) -> String {
    let mut page: String = HEAD.to_owned();
    write_page(&mut page, results, render).expect("writing to a string cannot fail");
    page
}

fn escaped_path(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

fn write_page(page: &mut String, results: &Results, render: Renderer<'_>) -> Result {
    let summary: String = results.summary();
    let verdict: &str = if results.is_success() { "pass" } else { "fail" };
    writeln!(page, "<title>rasterline: {summary}</title>")?;
    writeln!(page, r#"<h1>rasterline <span class="{verdict}">{summary}</span></h1>"#)?;
    page.push_str(
        r##"<nav><a href="#tests">Tests</a><a href="#coverage">Coverage</a><a href="#profile">Profile</a></nav>"##,
    );
    if !results.warnings.is_empty() {
        let text: String = results.warnings.iter().map(|problem| render(problem)).collect();
        write!(page, "\n<h2 id=\"warnings\">Warnings</h2>\n<pre>{}</pre>", escaped(text.trim_end()))?;
    }
    page.push_str("\n<h2 id=\"tests\">Tests</h2>\n");
    for (path, problems) in &results.broken_files {
        let text: String = escaped(problems.iter().map(render).collect::<String>().trim_end());
        writeln!(page, r#"<h3>{} <span class="fail">has errors</span></h3><pre>{text}</pre>"#, escaped_path(path))?;
    }
    let mut files: Vec<&[TestResult]> = results.tests.chunk_by(|first, second| first.file == second.file).collect();
    files.sort_by_key(|tests| tests.iter().all(|test| test.failure.is_none()));
    for tests in files {
        writeln!(page, "<h3>{}</h3>", escaped_path(&tests[0].file))?;
        tests.iter().try_for_each(|test| write_test(page, test, render))?;
    }
    results.coverage.iter().try_for_each(|coverage| write_coverage(page, coverage))?;
    results.profile.iter().try_for_each(|profile| write_profile(page, profile))?;
    page.write_str("</html>\n")
}

fn write_test(page: &mut String, test: &TestResult, render: Renderer<'_>) -> Result {
    let (class, word, open): (&str, &str, &str) =
        if test.failure.is_some() { ("fail", "FAIL", " open") } else { ("pass", "ok", "") };
    let heading: String = format!(
        r#"<b class="{class}">{word}</b> {} <small>{}</small>"#,
        escaped(&test.title()),
        escaped(&test.figures())
    );
    let mut pictures: Vec<&SnapshotResult> =
        test.snapshots.iter().filter(|snapshot| snapshot.picture.is_some()).collect();
    if test.failure.is_none() && test.chart.is_none() && pictures.is_empty() && test.printed.is_empty() {
        return writeln!(page, r#"<div class="row">{heading}</div>"#);
    }
    writeln!(page, "<details{open}><summary>{heading}</summary>")?;
    if !test.printed.is_empty() {
        writeln!(page, "<pre>{}</pre>", escaped(&test.printed.join("\n")))?;
    }
    if let Some(problem) = &test.failure {
        writeln!(page, "<pre>{}</pre>", escaped(render(problem).trim_end()))?;
    }
    test.failure_picture.iter().try_for_each(|png| write_figure(page, "The screen at the failure", png))?;
    pictures.sort_by_key(|snapshot| snapshot.mismatch.is_none());
    pictures.into_iter().take(PICTURES_KEPT).try_for_each(|snapshot| write_pictures(page, snapshot))?;
    if let Some(chart) = &test.chart {
        write_chart(page, chart)?;
    }
    page.write_str("</details>\n")
}

fn write_figure(page: &mut String, caption: &str, png: &[u8]) -> Result {
    let data: String = STANDARD.encode(png);
    write!(
        page,
        r#"<figure><img alt="{caption}" src="data:image/png;base64,{data}"><figcaption>{caption}</figcaption></figure>"#
    )
}

fn write_pictures(page: &mut String, snapshot: &SnapshotResult) -> Result {
    write!(page, r#"<h4>{}</h4><div class="pictures">"#, escaped_path(&snapshot.name.accepted()))?;
    let mut figure = |caption: &str, picture: &Picture| write_figure(page, caption, &picture.to_png());
    if let Some(Some(Ok(Content::Picture(stored)))) = snapshot.mismatch.as_ref().map(|mismatch| &mismatch.stored) {
        figure("Expected", stored)?;
    }
    let caption: &str = if snapshot.mismatch.is_some() { "Actual" } else { "As expected" };
    snapshot.picture.iter().try_for_each(|picture| figure(caption, picture))?;
    if let Some(difference) = snapshot.mismatch.as_ref().and_then(|mismatch| mismatch.picture_of_difference()) {
        figure("Difference", &difference)?;
    }
    page.write_str("</div>\n")
}

fn meter((covered, all): Share, noun: &str) -> String {
    format!(
        r#"<meter max="{}" value="{}"></meter> {covered} of {all} {noun}"#,
        all.max(1),
        if all == 0 { 1 } else { covered }
    )
}

fn write_coverage(page: &mut String, coverage: &Coverage) -> Result {
    page.push_str("<h2 id=\"coverage\">Coverage</h2>\n");
    if coverage.files.is_empty() {
        page.push_str(
            "<p>Coverage needs a program that is loaded from source, or from an ELF file with line tables.</p>\n",
        );
    }
    for (path, file) in &coverage.files {
        let lines: String = meter(file.line_share(), "lines");
        let branches: String = meter(file.branch_share(), "ways of branches");
        writeln!(page, "<details><summary>{} <small>{lines} {branches}</small></summary>", escaped_path(path))?;
        write_source(page, file)?;
        page.push_str("</details>\n");
    }
    Ok(())
}

/// A line's class, and what is said about its branches.
fn verdict_on(line: &LineCoverage) -> (&'static str, &'static str) {
    match line.branches.values().find(|count| count.taken == 0 || count.straight == 0) {
        _ if line.runs == 0 => ("missed", ""),
        Some(count) if count.taken > 0 => ("partial", "always taken"),
        Some(_) => ("partial", "never taken"),
        None => ("covered", ""),
    }
}

fn write_source(page: &mut String, file: &FileCoverage) -> Result {
    page.push_str(r#"<pre class="source">"#);
    let runs_width: usize = file.lines.values().map(|line| grouped(line.runs).len()).max().unwrap_or(0);
    for number in 1..=file.source.line_count() {
        let line: Option<&LineCoverage> = file.lines.get(&number);
        let (class, remark): (&str, &str) = line.map_or(("", ""), verdict_on);
        let runs: String = line.map(|line| grouped(line.runs)).unwrap_or_default();
        let remark: String = if remark.is_empty() { String::new() } else { format!("  <em>{remark}</em>") };
        let text: String = escaped(&file.source.line(number - 1));
        write!(
            page,
            r#"<div class="{class}"><u>{number:5}  {runs:>runs_width$}</u><span>{text}{remark}</span></div>"#
        )?;
    }
    page.write_str("</pre>\n")
}

fn write_profile(page: &mut String, profile: &Profile) -> Result {
    page.push_str("<h2 id=\"profile\">Profile</h2>\n<table class=\"profile\">\n");
    for (index, row) in profile.rows().iter().enumerate() {
        let tag: &str = if index == 0 { "th" } else { "td" };
        writeln!(page, "<tr>{}", row.iter().map(|cell| format!("<{tag}>{}", escaped(cell))).collect::<String>())?;
    }
    page.write_str("</table>\n")
}
