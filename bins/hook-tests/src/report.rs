//! All that the agent and the user are told. Commands and output can hold secrets, so all is redacted.

use hookset::manifest::ProjectCommand;
use hookset::{Project, options, text};
use hookset_secrets::Redactor;

use crate::idle::Idle;
use crate::ledger::Earlier;
use crate::options::Options;
use crate::result::{Blame, End, Failure, SuiteResult};
use crate::suites::Suite;
use crate::{NAME, excerpt};

pub(crate) struct Red<'a> {
    pub suite: &'a Suite,
    pub failure: &'a Failure,
    pub earlier: Option<Earlier>,
}

/// For the agent.
pub(crate) fn block(red: &[Red], project: &Project, options: &Options) -> String {
    let redactor = Redactor::new(project);
    let mut reason = String::new();
    for red in red {
        // Before the cut, which could leave half a secret that nothing would recognise.
        let excerpt = excerpt::of(&redactor.text(&red.failure.output), options.max_output);
        reason += format!("{NAME}: {}\n\n{excerpt}", redactor.text(&headline(red, project))).trim_end();
        reason += "\n\n";
    }
    let may_be_older = |red: &Red| {
        let is_blamed = matches!(red.failure.end, End::Broken(_, Blame::Changed(_)) | End::Lost(_));
        red.earlier.is_some_and(|it| it.is_red() || matches!(it, Earlier::NotKnownRed) && !is_blamed)
    };
    let has_older = red.iter().any(may_be_older);
    for broken in red.iter().filter(|red| has_older && matches!(red.earlier, Some(Earlier::Green))) {
        reason += &format!("{} passed before this turn, so fix that. ", safe_name(broken.suite, project));
    }
    reason += match has_older {
        true => {
            "If a failure has nothing to do with your task or your changes, leave it and tell the user. \
            Otherwise fix its cause."
        }
        false => "Fix the cause before you stop.",
    };
    reason + " Do not weaken, skip or delete tests to make them pass."
}

/// For the user, when red tests never block.
pub(crate) fn warning(red: &[Red], project: &Project) -> String {
    format!("{NAME}: tests are red: {}", headlines(red, project))
}

/// For the user, when red tests block no more. `blocks` is given if their number is why.
pub(crate) fn given_up(red: &[Red], project: &Project, blocks: Option<u32>) -> String {
    let after = blocks.map(|blocks| format!(" after {}", text::count(blocks as usize, "blocked stop")));
    format!(
        "{NAME}: tests are still red{}: {} In this session, no stop is blocked until they have been green again.",
        after.unwrap_or_default(),
        headlines(red, project)
    )
}

fn headlines(red: &[Red], project: &Project) -> String {
    safe(&red.iter().map(|red| headline(red, project)).collect::<Vec<_>>().join(" "), project)
}

/// For the user, after a turn that changed nothing.
pub(crate) fn reminder<'a>(red: impl Iterator<Item = &'a String>) -> String {
    red.map(|name| format!("{NAME}: {name} was still red when it last ran.")).collect::<Vec<_>>().join("\n")
}

/// For the user: what is neither plainly green nor red.
pub(crate) fn notes<'a>(
    verdicts: impl Iterator<Item = &'a (&'a Suite, SuiteResult)>,
    project: &Project,
) -> String {
    let note = |(suite, verdict): &(&Suite, SuiteResult)| {
        let what = match verdict {
            SuiteResult::Green { on_rerun: true } => "failed, then passed on a rerun.".into(),
            SuiteResult::Excused(Idle::NoTests(line)) => {
                format!("ran no tests, because there are none yet ({line}).")
            }
            SuiteResult::Excused(Idle::CannotStart(line)) => {
                let key = if suite.is_general() { "command" } else { "paths" };
                let key = suite
                    .name()
                    .filter(|name| name.contains(':'))
                    .map_or(key.into(), |name| format!("suites.{name}"));
                format!(
                    "ran no tests ({line}). Install what it needs, or set `tests.{key}` in {}.",
                    options::FILE
                )
            }
            _ => return None,
        };
        Some(format!("{NAME}: {}", safe(&format!("{} {what}", name(suite, project)), project)))
    };
    verdicts.filter_map(note).collect::<Vec<_>>().join("\n")
}

pub(crate) fn no_command() -> String {
    format!("{NAME}: no test command was found. Set `tests.command` in {}.", options::FILE)
}

pub(crate) fn uncounted() -> String {
    format!("{NAME}: tests are still red. This stop is let through, because blocks cannot be counted.")
}

pub(crate) fn busy() -> String {
    format!("{NAME}: the tests were not run, because other sessions kept running theirs in this checkout.")
}

/// For a set-up tool.
pub(crate) fn findings(project: &Project, suites: &[Suite]) -> Vec<String> {
    let finding = |suite: &Suite| {
        let scope = match (suite.name(), suite.globs().join(", ")) {
            (Some(name), _) if suites.len() > 1 || name.contains(':') => format!(" for {name}"),
            (_, globs) if globs.is_empty() => globs,
            (_, globs) => format!(" for {globs}"),
        };
        safe(
            &format!("test command{scope}: {}", if suite.is_off() { "none" } else { &suite.command }),
            project,
        )
    };
    if suites.is_empty() {
        vec!["no test command was found".into()]
    } else {
        suites.iter().map(finding).collect()
    }
}

/// For a set-up tool that lets the user change them.
pub(crate) fn commands(project: &Project, suites: &[Suite]) -> Vec<ProjectCommand> {
    let command = |purpose: &str, line: &str, option: &[&str]| ProjectCommand {
        purpose: purpose.into(),
        line: safe(line, project),
        option: option.iter().map(|&key| key.into()).collect(),
        optional: option != ["command"],
    };
    let mut commands = Vec::new();
    for suite @ Suite { command: line, .. } in suites {
        commands.extend(
            suite.globs().iter().map(|glob| command(&format!("tests for {glob}"), line, &["paths", glob])),
        );
        match suite.name() {
            Some(name) => commands.push(command(name, line, &["suites", name])),
            None => commands.extend(suite.is_general().then(|| command("tests", line, &["command"]))),
        }
    }
    commands.extend(suites.is_empty().then(|| command("tests", "", &["command"])));
    commands
}

/// For a set-up tool: the keys of `suites` that have no effect.
pub(crate) fn unknown_suites(options: &Options, suites: &[Suite]) -> Vec<String> {
    let names: Vec<_> = suites.iter().filter_map(Suite::name).collect();
    let known =
        if names.is_empty() { "none is in use".into() } else { format!("there are: {}", names.join(", ")) };
    let unknown = options.suites.keys().filter(|key| !names.contains(&key.as_str()));
    unknown.map(|key| format!("`tests.suites`: no suite that was found is called `{key}`; {known}")).collect()
}

pub(crate) fn safe_name(suite: &Suite, project: &Project) -> String {
    safe(&name(suite, project), project)
}

fn name(suite: &Suite, project: &Project) -> String {
    match project.name_of(&suite.folder).as_str() {
        "" => format!("`{}`", suite.command),
        folder => format!("`{}` in {folder}", suite.command),
    }
}

fn headline(red: &Red, project: &Project) -> String {
    let changed = |path: &String| format!(", and this turn changed {}", text::one_line(path));
    let end = match &red.failure.end {
        End::Timeout { seconds } => format!("timed out after {seconds} s and was ended"),
        End::Status(status) => status
            .code()
            .map_or(format!("was killed ({status})"), |code| format!("failed with exit code {code}")),
        End::Broken(Idle::CannotStart(_), Blame::RanBefore) => {
            "cannot run, although it has run here before".into()
        }
        End::Broken(Idle::CannotStart(_), Blame::Changed(path)) => format!("cannot run{}", changed(path)),
        End::Broken(Idle::NoTests(_), Blame::RanBefore) => {
            "ran no tests, although it has run some here before".into()
        }
        End::Broken(Idle::NoTests(_), Blame::Changed(path)) => format!("ran no tests{}", changed(path)),
        End::Lost(path) => {
            format!("has no tests to run any more{}", path.as_ref().map(changed).unwrap_or_default())
        }
    };
    let earlier = match red.earlier {
        Some(Earlier::Red) => " It was already red before this turn.",
        Some(Earlier::LastRed) => " Its last run failed too, but files have changed since.",
        _ => "",
    };
    format!("{} {end}.{earlier}", name(red.suite, project))
}

fn safe(line: &str, project: &Project) -> String {
    text::clip(&text::one_line(&Redactor::new(project).text(line)), 1000).into()
}
