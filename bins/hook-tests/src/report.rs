//! All that the agent and the user are told. Commands and output can hold secrets, so all is redacted.

use std::collections::BTreeSet;

use hookset::manifest::ProjectCommand;
use hookset::{Project, text};
use hookset_secrets::Redactor;

use crate::options::Options;
use crate::runner::{End, Failure, Verdict};
use crate::suites::Suite;
use crate::{NAME, excerpt};

/// For the agent.
pub(crate) fn block(failures: &[(&Suite, Failure)], project: &Project, options: &Options) -> String {
    let redactor = Redactor::new(project);
    let mut reason = String::new();
    for (suite, failure) in failures {
        // Before the cut, which could leave half a secret that nothing would recognise.
        let excerpt = excerpt::of(&redactor.text(&failure.output), options.max_output);
        reason +=
            format!("{NAME}: {}.\n\n{excerpt}", redactor.text(&headline(suite, failure, project))).trim_end();
        reason += "\n\n";
    }
    reason + "Fix the cause before you stop. Do not weaken, skip or delete tests to make them pass."
}

/// For the user, when red tests do not block: after so many `blocks`, or never.
pub(crate) fn warning(failures: &[(&Suite, Failure)], project: &Project, blocks: Option<u32>) -> String {
    let headlines: Vec<_> =
        failures.iter().map(|(suite, failure)| headline(suite, failure, project)).collect();
    let headlines = safe(&headlines.join("; "), project);
    match blocks {
        None => format!("{NAME}: tests are red: {headlines}."),
        Some(blocks) => format!(
            "{NAME}: tests are still red after {blocks} blocked stop{}: {headlines}. \
             No stop is blocked until they have been green again.",
            if blocks == 1 { "" } else { "s" }
        ),
    }
}

/// For the user, after a turn that changed nothing.
pub(crate) fn reminder(red: &BTreeSet<String>, project: &Project) -> String {
    let line =
        |command: &String| format!("{NAME}: `{}` was still red when it last ran.", safe(command, project));
    red.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// For the user: what is neither plainly green nor red.
pub(crate) fn notes(verdicts: &[(&Suite, Verdict)], project: &Project) -> String {
    let note = |(Suite { command, .. }, verdict): &(&Suite, Verdict)| match verdict {
        Verdict::Green { on_rerun: true } => Some(format!("`{command}` failed, then passed on a rerun.")),
        Verdict::Missing(why) => Some(format!(
            "`{command}` ran no tests ({}). Install what it needs, or set `tests.command` in .claude/hookset.json.",
            why.trim()
        )),
        _ => None,
    };
    let notes = verdicts.iter().filter_map(note).map(|note| format!("{NAME}: {}", safe(&note, project)));
    notes.collect::<Vec<_>>().join("\n")
}

pub(crate) fn no_command() -> String {
    format!("{NAME}: no test command was found. Set `tests.command` in .claude/hookset.json.")
}

pub(crate) fn uncounted() -> String {
    format!("{NAME}: tests are still red. This stop is let through, because blocks cannot be counted.")
}

pub(crate) fn busy() -> String {
    format!("{NAME}: the tests were not run, because other sessions kept running theirs in this checkout.")
}

/// For a set-up tool.
pub(crate) fn findings(project: &Project, suites: &[Suite]) -> Vec<String> {
    let finding = |suite: &Suite| match suite.globs.join(", ").as_str() {
        "" => safe(&format!("test command: {}", suite.command), project),
        globs => safe(&format!("test command for {globs}: {}", suite.command), project),
    };
    if suites.is_empty() {
        vec!["no test command was found".into()]
    } else {
        suites.iter().map(finding).collect()
    }
}

/// For a set-up tool that lets the user change them.
pub(crate) fn commands(project: &Project, suites: &[Suite]) -> Vec<ProjectCommand> {
    let general = |line| ProjectCommand {
        purpose: "tests".into(),
        line,
        option: vec!["command".into()],
        optional: false,
    };
    let mut commands = Vec::new();
    for suite in suites {
        let line = safe(&suite.command, project);
        commands.extend(suite.globs.iter().map(|glob| ProjectCommand {
            purpose: format!("tests for {glob}"),
            line: line.clone(),
            option: vec!["paths".into(), glob.clone()],
            optional: true,
        }));
        commands.extend(suite.globs.is_empty().then(|| general(line)));
    }
    commands.extend(suites.is_empty().then(|| general(String::new())));
    commands
}

fn headline(suite: &Suite, failure: &Failure, project: &Project) -> String {
    let place = match project.name_of(&suite.folder) {
        folder if folder.is_empty() => String::new(),
        folder => format!(" in {folder}"),
    };
    let end = match failure.end {
        End::Timeout { seconds } => format!("timed out after {seconds} s and was ended"),
        End::Status(status) => status
            .code()
            .map_or(format!("was killed ({status})"), |code| format!("failed with exit code {code}")),
    };
    format!("`{}`{place} {end}", suite.command)
}

fn safe(line: &str, project: &Project) -> String {
    text::clip(&text::one_line(&Redactor::new(project).text(line)), 1000).into()
}
