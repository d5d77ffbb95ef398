//! The steps that hook-undo can take back.

use std::collections::HashMap;

use hookset::{Project, ToolClass};
use hookset_history::{By, Kind, State, Step, Store};
use hookset_secrets::Redactor;
use jiff::Timestamp;

use crate::clip::clip;
use crate::read::filter::Filter;
use crate::read::tally::entry;

const LONGEST_SUMMARY: usize = 300;

pub(super) struct StepRow {
    pub number: u64,
    /// The id of its call.
    pub call: String,
    pub ts: Option<Timestamp>,
    pub tool: String,
    pub summary: String,
    /// How many files, links and folders it changed.
    pub paths: usize,
    /// The names of those that are no folders.
    pub files: Vec<String>,
    pub is_reverted: bool,
}

/// The steps of each session, oldest first.
pub(super) fn by_session(
    project: &Project,
    filter: &Filter,
    redactor: &Redactor,
) -> HashMap<String, Vec<StepRow>> {
    let (records, mut sessions) = (Store::of(project).records(), HashMap::<_, Vec<_>>::new());
    for step in Step::all(&records) {
        let header = &step.latest().header;
        let ts = Timestamp::from_second(header.time).ok();
        if header.by != By::Undo && filter.takes_call(&header.session, &header.tool, ts) {
            let changes = step.changes();
            let summary = match ToolClass::of(&header.tool) {
                Some(ToolClass::Edits) => {
                    changes.iter().map(|(path, ..)| project.name_of(path)).collect::<Vec<_>>().join(", ")
                }
                _ => header.summary.clone(),
            };
            let is_file = |state: &Option<State>| state.is_some_and(|state| state.kind != Kind::Folder);
            let files = changes.iter().filter(|(_, before, after)| is_file(before) || is_file(after));
            entry(&mut sessions, &header.session).push(StepRow {
                number: step.number,
                call: header.call.clone(),
                ts,
                tool: header.tool.clone(),
                // History keeps commands as they were.
                summary: clip(&redactor.text(&summary), LONGEST_SUMMARY),
                paths: changes.len(),
                files: files.map(|(path, ..)| redactor.output(&project.name_of(path)).into_owned()).collect(),
                is_reverted: step.is_reverted,
            });
        }
    }
    sessions
}
