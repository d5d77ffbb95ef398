//! `hook-rules check`

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use hookset::manifest::Description;
use hookset::{Invocation, Project, Result};

use super::count;
use crate::audit::{self, Depth};
use crate::rules::{RuleSet, files};
use crate::script::Locator;

pub(crate) fn run(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    let rules = RuleSet::load(&run.project);
    let problems = audit::problems(&run.project, &rules, Depth::Full);
    for problem in &problems {
        writeln!(out, "{problem}")?;
    }
    let faults = problems.iter().filter(|problem| !problem.is_note).count();
    if rules.files.is_empty() {
        let file = files::project_base(&run.project).join("hooksmith.yaml");
        writeln!(out, "No rule files. Write {}, or run `hook-rules pack install starter`.", file.display())?;
    } else {
        writeln!(out, "{}; {}.", summary(&rules), count(faults, "problem"))?;
    }
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Without the settings entries, which are the set-up tool's own subject.
pub(crate) fn describe(project: &Project, _: &(), description: &mut Description) -> Result<()> {
    let rules = RuleSet::load(project);
    let problems = audit::of_rules(&rules, Locator { project, trusted: rules.trusted }, Depth::Full);
    // What it stops is up to the rules: there may be none, and the example need not be blocked.
    description.protects = false;
    description.takes_other_events = true;
    description.findings.push(summary(&rules));
    description.problems.extend(problems.iter().filter(|problem| !problem.is_note).map(ToString::to_string));
    Ok(())
}

fn summary(rules: &RuleSet) -> String {
    let events = Vec::from_iter(rules.enabled().map(|rule| rule.event.name).collect::<BTreeSet<_>>());
    let on = if events.is_empty() { String::new() } else { format!(", on {}", events.join(", ")) };
    format!("{} in {}{on}", count(rules.enabled().count(), "rule"), count(rules.files.len(), "file"))
}
