//! What the user and the agent are told as a call ends.

use std::collections::BTreeMap;

use hookset::Call;
use hookset_history::{Gap, History, Record, Seen};

use crate::{loss, words};

#[derive(Default)]
pub(crate) struct Notice {
    pub losses: String,
    pub gaps: String,
    /// The losses, with those that were found when the agent could not be told.
    pub for_agent: String,
}

pub(crate) fn joined(first: &str, second: &str) -> String {
    [first, second].join("\n").trim().into()
}

/// A line for each step of this session that has lost something. It sets `has_judged` if history must remember that.
pub(crate) fn of_losses(history: &mut History, call: &Call, seen: &Seen, has_judged: &mut bool) -> String {
    let mut steps: BTreeMap<u64, Vec<&Record>> = BTreeMap::new();
    for record in seen.records.iter().filter(|record| record.header.session == call.session_id) {
        steps.entry(record.header.step.unwrap_or_default()).or_default().push(record);
    }
    let mut lines = Vec::new();
    for (step, records) in steps {
        let losses = loss::of(history.store(), &records);
        let key = format!("{} {:?} {:?}", records[0].header.turn, losses.deleted, losses.replaced);
        if losses.deleted.is_empty() && losses.replaced.is_empty() || !history.is_news(&key) {
            continue;
        }
        *has_judged = true;
        let parts = [("deleted", &losses.deleted), ("replaced", &losses.replaced)];
        let parts = parts.iter().filter(|(_, names)| !names.is_empty());
        let what = parts
            .map(|(verb, names)| format!("{verb} {}", words::some(names, 3)))
            .collect::<Vec<_>>()
            .join(", and ");
        let command = format!("`hook-undo revert {step}`");
        lines.push(match losses.unheld {
            0 => format!("hook-undo: step {step} {what}, which git cannot give back. To undo that, run {command}."),
            count => {
                let files = hookset::text::count(count, "file");
                format!("hook-undo: step {step} {what}. There is no copy of {files}; for any others, run {command}.")
            }
        });
    }
    lines.join("\n")
}

/// A line for each gap that has not been told yet.
pub(crate) fn of_gaps(history: &mut History, call: &Call, seen: &Seen) -> String {
    let mut lines = Vec::new();
    for (gap, (path, count)) in &seen.gaps {
        // These strike other files at each look.
        let is_passing = matches!(gap, Gap::Failed(_) | Gap::NoRoom | Gap::NoTime);
        let key = if is_passing { call.session_id.clone() } else { path.display().to_string() };
        if history.is_news(&format!("{gap:?} {key}")) {
            lines.push(format!(
                "hook-undo: {} See `hook-undo status`.",
                words::gap(call.project(), gap, path, *count)
            ));
        }
    }
    lines.join("\n")
}
