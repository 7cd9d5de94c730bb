//! A case's snapshots against the stored ones.

use rasterline_rig::{Check, grouped};
use rasterline_source::Diagnostic;

use super::batch::{Findings, Plan};
use super::replay::Lead;
use crate::eval::{Failure, Interpreter, OrFailure, Sweep};
use crate::snapshot::{Comparison, Content, Likeness, Mismatch, NewVersion, Owner, Picture, SnapshotResult, Taken};
use crate::warnings::in_test_file;

/// A sweep that took more would bury the repository in files.
const MAX_CASES_WITH_SNAPSHOTS: u64 = 1024;
const MISMATCHES_SHOWN: usize = 4;
/// A report shows no more of one test's pictures than this.
pub(crate) const PICTURES_KEPT: usize = 12;

/// What became of some cases' snapshots.
#[derive(Default)]
pub(super) struct Snapshots {
    pub results: Vec<SnapshotResult>,
    /// Those that the host has yet to store.
    pub new_versions: Vec<NewVersion>,
    /// How many of the results have a picture that is the stored one, and how many have one that is not.
    pictures: [usize; 2],
}

impl Snapshots {
    fn add(&mut self, mut result: SnapshotResult) {
        let kept: &mut usize = &mut self.pictures[usize::from(result.mismatch.is_some())];
        *kept += usize::from(result.picture.is_some());
        if *kept > PICTURES_KEPT {
            (result.picture, result.mismatch) = (None, None);
        }
        self.results.push(result);
    }

    pub(super) fn merge(&mut self, later: Snapshots) {
        later.results.into_iter().for_each(|result| self.add(result));
        self.new_versions.extend(later.new_versions);
    }
}

/// Refuses a sweep that is too long for snapshots, at the first case that takes one.
pub(super) fn require_room(interpreter: &Interpreter<'_>, sweep: &Sweep) -> OrFailure<()> {
    let Some(first) = interpreter.snapshots.first().filter(|_| sweep.len() > MAX_CASES_WITH_SNAPSHOTS) else {
        return Ok(());
    };
    let message: String =
        format!("a sweep of more than {} cases cannot take snapshots", grouped(MAX_CASES_WITH_SNAPSHOTS));
    let diagnostic = Diagnostic::error(message).at(first.name.span).help("each case has its own files; use `expect`");
    Err(Box::new(Failure { diagnostic, is_runaway: true }))
}

impl Plan<'_> {
    pub(super) fn owner(&self, sweep: &Sweep, case: u64) -> Owner<'_> {
        Owner {
            path: &self.file.parsed.path,
            file: &self.file.parsed.tree,
            test: self.test,
            model: self.model,
            bindings: sweep.bindings(self.test, case),
        }
    }

    /// Only a case that passed gets here, so that `--update` never stores what a failed one saw.
    pub(super) fn compare_snapshots(
        &self,
        interpreter: &Interpreter<'_>,
        sweep: &Sweep,
        case: u64,
        findings: &mut Findings,
    ) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::<Diagnostic>::new();
        if interpreter.snapshots.is_empty() {
            return diagnostics;
        }
        let owner: Owner<'_> = self.owner(sweep, case);
        let is_accepted: bool = self.options.update;
        for taken in &interpreter.snapshots {
            let Comparison { name, compared, stored, likeness } = owner.compare(taken, self.host);
            if let Some((check, warning)) = doubt(taken, likeness, is_accepted)
                && !interpreter.rig.allows(check)
            {
                findings.warnings.push(in_test_file(warning.at(taken.name.span), &self.file.parsed.sources));
            }
            let mismatch: Option<Mismatch> =
                (likeness == Likeness::Different).then(|| Mismatch { stored, actual: taken.content.clone() });
            let fault: Option<&Mismatch> = mismatch.as_ref().filter(|_| !is_accepted);
            if let Some(mismatch) = fault.filter(|_| diagnostics.len() < MISMATCHES_SHOWN) {
                Lead::follow(&mut findings.lead, case, &interpreter.rig, taken, mismatch, diagnostics.len());
                diagnostics.push(mismatch.diagnostic(&name, &taken.name));
            }
            let is_new: bool = mismatch.is_some() || is_accepted && likeness != Likeness::Same;
            if is_new {
                let difference: Option<Picture> = fault.and_then(Mismatch::picture_of_difference);
                findings.snapshots.new_versions.push(NewVersion {
                    name: name.clone(),
                    bytes: owner.encode(taken),
                    is_accepted,
                    difference: difference.as_ref().map(Picture::to_png),
                });
            }
            let picture: Option<Picture> = match &taken.content {
                Content::Picture(picture) if self.options.keeps_pictures => Some(picture.clone()),
                _ => None,
            };
            findings.snapshots.add(SnapshotResult {
                name: if is_new { name } else { compared },
                mismatch: mismatch.filter(|_| picture.is_some()).map(Box::new),
                picture,
            });
        }
        diagnostics
    }
}

/// Why a snapshot may check less than it seems to.
fn doubt(taken: &Taken, likeness: Likeness, is_accepted: bool) -> Option<(Check, Diagnostic)> {
    let name: &str = &taken.name.text;
    let (check, message, help): (Check, String, &str) = match (&taken.content, likeness) {
        (Content::Picture(picture), Likeness::Different) => (
            Check::BlankSnapshot,
            format!("the new picture \"{name}\" is of colour {} throughout", picture.only_colour()?),
            "has the program drawn its screen by then?",
        ),
        (_, Likeness::Vague) if !is_accepted => (
            Check::VagueSnapshot,
            format!("the stored snapshot \"{name}\" has `--` for a byte that is partly set, and so takes any value"),
            "`--update` stores the bits that are set",
        ),
        _ => return None,
    };
    Some((check, check.warning(message).help(help)))
}
