//! Programs that a client starts twice for one call. For Claude Code, the lint finds them.

use std::collections::BTreeSet;

use hookset::client::Client;

use super::entry::{InFile, takes, tools};
use crate::commands::doctor::exam::Exam;
use crate::commands::doctor::programs::Hook;
use crate::edit::{Placed, notes};
use crate::family;

pub(super) fn check(exam: &mut Exam, hooks: &[Hook<InFile>]) {
    let mut told = BTreeSet::new();
    for (index, later) in hooks.iter().enumerate() {
        let is_ours = family::has(&later.name);
        // The user's copy steps back for one that they trust or have added. A guard's is meant to stay.
        let is_added = |hook: &Hook<InFile>| {
            !hook.entry.is_user_wide() && notes::of(&hook.entry.found.file).has_program(&hook.name)
        };
        let is_settled = exam.project.is_listed() || family::PROTECTING.contains(&later.name.as_str());
        let is_double = |earlier: &&Hook<InFile>| {
            let [a, b] = [earlier, &later].map(|hook| &hook.entry.found.entry);
            let is_merged = matches!(exam.client, Client::Gemini | Client::OpenCode)
                && ["name", "command", "args"].iter().all(|key| {
                    a.written.get(key).map(ToString::to_string) == b.written.get(key).map(ToString::to_string)
                });
            let is_same = if is_ours {
                earlier.name == later.name
            } else {
                earlier.entry.found.label() == later.entry.found.label()
            };
            is_same
                && !is_merged
                && a.event.eq_ignore_ascii_case(&b.event)
                && overlap(a, b)
                && !(earlier.entry.is_user_wide() != later.entry.is_user_wide()
                    && (is_settled || is_added(earlier) || is_added(later)))
                && !(is_ours
                    && earlier.entry.is_imported()
                    && later.entry.is_imported()
                    && earlier.entry.found.file != later.entry.found.file)
        };
        let Some(earlier) = hooks[..index].iter().find(is_double).filter(|_| told.insert(&later.name)) else {
            continue;
        };
        let fix = match () {
            () if earlier.entry.is_user_wide() != later.entry.is_user_wide() => {
                "if you trust this project, run `hookctl trust`, and your own copy steps back".into()
            }
            () if is_ours
                && earlier.entry.found.file != later.entry.found.file
                && later.entry.is_imported() =>
            {
                format!(
                    "run `hookctl add {} --client {}`, and these copies step back",
                    later.name, exam.client
                )
            }
            () => "delete one of the two".into(),
        };
        exam.sheet.problem(
            &format!("{} runs twice, from {} and from {}", later.name, earlier.place, later.place),
            &fix,
        );
    }
}

fn overlap(a: &Placed, b: &Placed) -> bool {
    a.matcher == b.matcher
        || tools(a).any(|tool| takes(b, tool))
        || tools(b).any(|tool| takes(a, tool))
        || takes(a, "")
}
