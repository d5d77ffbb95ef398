//! `hook-undo list`.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use hookset::{Invocation, Project, Result, json, text};
use hookset_history::{By, Step};
use hookset_secrets::Redactor;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Here, secrets};
use crate::options::Options;
use crate::words;

hookset::options! {
    pub(crate) struct Flags {
        /// Print each step as one line of JSON
        json: bool,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let here = Here::find(run.project, &run.options, None);
    let records = here.records()?;
    let steps = here.steps(&records);
    if steps.is_empty() {
        if !run.flags.json {
            writeln!(out, "There are no steps here.")?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let (redactor, _copies) = secrets::redactor(&here, &records);
    let zone = TimeZone::system();
    for step in &steps {
        let header = &step.latest().header;
        let time = Timestamp::from_second(header.time).unwrap_or_default();
        let [made, changed, deleted] = sorted(&here.project, step, !run.flags.json);
        if run.flags.json {
            let line = json!({
                "step": step.number, "time": time.to_string(), "session": header.session, "agent": header.agent,
                "turn": header.turn, "by": header.by, "tool": header.tool, "call": redactor.text(&header.summary),
                "tool_use_id": header.call, "made": made, "changed": changed, "deleted": deleted,
                "reverted": step.is_reverted,
            });
            writeln!(out, "{line}")?;
            continue;
        }
        let parts = [("made", made), ("changed", changed), ("deleted", deleted)];
        let parts = parts.iter().filter(|(_, names)| !names.is_empty());
        let what: Vec<_> = parts.map(|(verb, names)| format!("{verb} {}", words::some(names, 3))).collect();
        let time = zone.to_datetime(time).strftime("%b %d %H:%M");
        let session = text::one_line(text::head(&header.session, 8));
        writeln!(
            out,
            "{:>3}  {time}  {session:8}  {}  →  {}",
            step.number,
            call(step, &redactor),
            what.join("; ")
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The step's call in a few words.
pub(super) fn call(step: &Step, redactor: &Redactor) -> String {
    let header = &step.latest().header;
    let call = text::one_line(&format!("{} {}", header.tool, redactor.text(&header.summary)));
    let note = match header.by {
        _ if step.is_reverted => " (taken back)",
        By::Background => " (in the background)",
        By::Unfinished => " (never ended, so these changes may be yours)",
        _ => "",
    };
    format!("{}{note}", text::clip(&call, 60))
}

/// What the step made, changed and deleted. A repository stands for all in it, and if `is_brief` so does any folder.
fn sorted(project: &Project, step: &Step, is_brief: bool) -> [Vec<String>; 3] {
    let mut lists: [Vec<String>; 3] = Default::default();
    let mut told: Option<&Path> = None;
    for (path, before, after) in step.changes() {
        let repository = step.repositories().find(|whole| path.starts_with(whole));
        if told.is_some_and(|told| path.starts_with(told)) {
            continue;
        }
        let list = match (before, after) {
            _ if repository.is_some_and(|whole| whole != path) => 1,
            (None, _) => 0,
            (_, None) => 2,
            _ => 1,
        };
        let shown = repository.map_or(path, |whole| whole);
        told = (repository.is_some() || is_brief && list != 1).then_some(shown);
        let is_folder = repository.is_some() || after.or(before).is_some_and(|state| state.is_folder());
        lists[list].push(words::name(project, shown, is_folder));
    }
    lists[2].extend(step.lost_refs().map(ToString::to_string));
    lists
}
