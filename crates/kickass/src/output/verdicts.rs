//! What the source prints, with the verdicts of its assertions in their places.

use rasterline_source::{Diagnostic, Site};

use super::Finisher;
use crate::run::{AssertionId, Effect};
use crate::segments::SegmentId;

struct Verdict {
    /// As KickAssembler prints it.
    line: String,
    failure: Option<Diagnostic>,
    site: Site,
}

fn failure(name: &str, found: &str, expected: &str) -> Diagnostic {
    Diagnostic::error(format!("the assertion \"{name}\" fails"))
        .note(format!("expected {expected}"))
        .note(format!("   found {found}"))
}

impl Finisher<'_, '_> {
    /// It gives the last line, which counts the assertions. Only the stand-in prints those: elsewhere, one that holds
    /// is silent and one that fails is an error.
    pub(super) fn print_and_judge(&mut self) -> Option<String> {
        let is_stand_in: bool = self.world.settings.stand_in.is_some();
        let indent: &str = if is_stand_in { "  " } else { "" };
        let (mut made, mut failed): (usize, usize) = (0, 0);
        for effect in self.effects.clone() {
            let verdict: Verdict = match effect {
                Effect::Print(text) => {
                    self.world.print(&format!("{indent}{text}"));
                    continue;
                }
                Effect::Comparison { name, found, expected, is_met, site } => Verdict {
                    line: format!(
                        "{name}={found} ({expected}){}",
                        if *is_met { "" } else { " -- ERROR IN ASSERTION!!!" }
                    ),
                    failure: (!is_met).then(|| failure(name, found, expected)),
                    site: *site,
                },
                Effect::Assertion(id) => self.judge(*id),
                _ => continue,
            };
            made += 1;
            failed += usize::from(verdict.failure.is_some());
            match verdict.failure {
                _ if is_stand_in => self.world.print(&format!("{indent}{}", verdict.line)),
                Some(error) => self.world.report(error, verdict.site),
                None => {}
            }
        }
        let count: String = if failed == 0 { "0 failed".to_owned() } else { format!("{failed} FAILED!") };
        (is_stand_in && made > 0).then(|| format!("\nMade {made} asserts , {count}"))
    }

    fn judge(&self, id: AssertionId) -> Verdict {
        let assertion = &self.made.assertions[id.index()];
        let name: &str = &assertion.name;
        let code: Vec<String> = assertion.code.iter().map(|&segment| self.code_text(segment)).collect();
        let (verdict, failure): (String, Option<Diagnostic>) = match (&assertion.error, &code[..]) {
            (Some(message), _) => (format!("OK. | {message}"), None),
            (None, [found, expected]) if found == expected => (format!("OK. | {found}"), None),
            (None, [found, expected]) => {
                (format!("FAILED! | {found}  -- {expected}"), Some(failure(name, found, expected)))
            }
            (None, _) => {
                let verdict: &str = if code.is_empty() { "ERROR IN ASSERTION!" } else { "FAILED!" };
                (verdict.to_owned(), Some(failure(name, "none", "an error")))
            }
        };
        Verdict { line: format!("{name} -- {verdict}"), failure, site: assertion.site }
    }

    /// Such as `2000:a9,01; 3000:60`.
    fn code_text(&self, segment: SegmentId) -> String {
        let blocks =
            self.made.segments.get(segment).blocks.iter().filter_map(|&block| self.made.memory.contents(block));
        let text = |(start, bytes): (i64, Vec<u8>)| {
            format!("{start:04x}:{}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<String>>().join(","))
        };
        blocks.filter(|(_, bytes)| !bytes.is_empty()).map(text).collect::<Vec<String>>().join("; ")
    }
}
