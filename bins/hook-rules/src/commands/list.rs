//! `hook-rules list`

use std::io::Write;
use std::process::ExitCode;

use hookset::{Invocation, Result};
use serde::Serialize;

use super::{count, write_table};
use crate::rules::{FileLine, RuleSet};

hookset::choice! {
    #[derive(Default)]
    pub(crate) enum Shown {
        #[default]
        All = "all",
        Project = "project",
        User = "user",
        Pack = "pack",
    }
}

hookset::options! {
    pub(crate) struct Flags {
        /// Print a JSON array
        json: bool,
        /// Whose rules to show
        scope: Shown,
    }
}

#[derive(Default, Serialize)]
struct Row<'a> {
    name: &'a str,
    event: &'a str,
    matcher: &'a str,
    mechanism: &'a str,
    action: &'a str,
    scope: &'a str,
    enabled: bool,
    file: String,
    line: usize,
}

impl<'a> Row<'a> {
    fn at(name: &'a str, place: &FileLine) -> Self {
        let (scope, file) = (place.source.scope.word(), place.source.path.display().to_string());
        Self { name, scope, file, line: place.line, ..Self::default() }
    }
}

pub(crate) fn run(run: Invocation<(), Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let rules = RuleSet::load(&run.project);
    let whole = rules.rules.iter().map(|rule| Row {
        event: rule.event.name,
        matcher: &rule.matcher.text,
        mechanism: rule.mechanism.word(),
        action: rule.action.word(),
        enabled: rule.disabled_by.is_none() && !rules.needs_trust(rule),
        ..Row::at(&rule.name, rule.disabled_by.as_ref().unwrap_or(&rule.place))
    });
    let mut rows: Vec<Row> =
        whole.chain(rules.idle_switches.iter().map(|(name, place)| Row::at(name, place))).collect();
    rows.retain(|row| run.flags.scope == Shown::All || row.scope == run.flags.scope.word());
    rows.sort_by_key(|row| (row.event, row.name));
    if run.flags.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?;
        return Ok(ExitCode::SUCCESS);
    }

    let cells = rows.iter().map(|row| {
        let mark = if row.enabled { "" } else { "[disabled]" };
        [row.name, row.event, row.matcher, row.mechanism, row.action, row.scope, mark]
    });
    let head = ["NAME", "EVENT", "MATCHER", "TYPE", "ACTION", "SCOPE", ""];
    if !rows.is_empty() {
        write_table(
            out,
            &[head].into_iter().chain(cells).map(|row| row.map(String::from).into()).collect::<Vec<_>>(),
        )?;
        writeln!(out)?;
    }
    let disabled = rows.iter().filter(|row| !row.enabled).count();
    writeln!(out, "{}, {disabled} disabled.", count(rows.len(), "rule"))?;
    if rules.problems.iter().any(|problem| !problem.is_note)
        || rules.enabled().any(|rule| rules.needs_trust(rule))
    {
        writeln!(out, "Some rules do not work as written: see `hook-rules check`.")?;
    }
    Ok(ExitCode::SUCCESS)
}
