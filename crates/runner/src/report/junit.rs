//! JUnit XML: a suite for each file, and a case for each test on each machine.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Renderer;
use crate::host::Problem;
use crate::results::{Results, TestResult};

/// XML cannot hold these two even when they are escaped.
fn representable(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

fn unsuccessful(kind: NonSuccessKind, problems: &[Problem], render: Renderer<'_>) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    if let Some(first) = problems.iter().flat_map(|problem| &problem.diagnostics).find(|found| found.is_error()) {
        status.set_message(representable(&first.message));
    }
    status.set_description(representable(&problems.iter().map(render).collect::<String>()));
    status
}

fn case_of(test: &TestResult, render: Renderer<'_>) -> TestCase {
    let status: TestCaseStatus = match &test.failure {
        Some(problem) => unsuccessful(NonSuccessKind::Failure, std::slice::from_ref(problem), render),
        None => TestCaseStatus::success(),
    };
    let mut case = TestCase::new(representable(&test.title()), status);
    case.set_classname(test.file.to_string_lossy().as_ref()).set_time(test.duration);
    let output: String = [test.figures(), test.printed.join("\n")].join("\n");
    if !output.trim().is_empty() {
        case.set_system_out(representable(output.trim()));
    }
    if !test.warnings.is_empty() {
        case.set_system_err(representable(&test.warnings.iter().map(|problem| render(problem)).collect::<String>()));
    }
    case
}

pub fn junit_report(results: &Results, render: Renderer<'_>) -> String {
    let mut report = Report::new("rasterline");
    for (path, problems) in &results.broken_files {
        let mut case = TestCase::new("(the file)", unsuccessful(NonSuccessKind::Error, problems, render));
        case.set_classname(path.to_string_lossy().as_ref());
        let mut suite = TestSuite::new(path.to_string_lossy().as_ref());
        suite.add_test_case(case);
        report.add_test_suite(suite);
    }
    for tests in results.tests.chunk_by(|first, second| first.file == second.file) {
        let mut suite = TestSuite::new(tests[0].file.to_string_lossy().as_ref());
        suite.add_test_cases(tests.iter().map(|test| case_of(test, render)));
        suite.set_time(tests.iter().map(|test| test.duration).sum());
        report.add_test_suite(suite);
    }
    if results.found_nothing() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message("no tests were found");
        let mut suite = TestSuite::new("rasterline");
        suite.add_test_case(TestCase::new("(the run)", status));
        report.add_test_suite(suite);
    }
    report.to_string().expect("XML can be written to memory")
}
