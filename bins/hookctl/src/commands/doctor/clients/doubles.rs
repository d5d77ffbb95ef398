//! Programs that a client starts twice for one call. For Claude Code, the lint finds them.

use std::collections::BTreeSet;

use hookset::client::Client;
use hookset_claude::json::Node;

use super::entry::{InFile, takes, tools};
use crate::commands::doctor::exam::Exam;
use crate::commands::doctor::programs::Hook;
use crate::edit::{Placed, notes};
use crate::family;

pub(super) fn check(exam: &mut Exam, hooks: &[Hook<InFile>]) {
    let mut told = BTreeSet::new();
    for (index, Hook { name, place, entry: later, .. }) in hooks.iter().enumerate() {
        let is_double = |hook: &&Hook<InFile>| hook.name == *name && both_run(exam, name, &hook.entry, later);
        let Some(earlier) = hooks[..index].iter().find(is_double).filter(|_| told.insert(name)) else {
            continue;
        };
        let fix = if earlier.entry.is_user_wide() != later.is_user_wide() {
            "if you trust this project, run `hookctl trust`, and your own copy steps back".into()
        } else if family::has(name) && earlier.entry.found.file != later.found.file && later.is_imported() {
            format!("run `hookctl add {name} --client {}`, and these copies step back", exam.client)
        } else {
            "delete one of the two".into()
        };
        exam.sheet.problem(&format!("{name} runs twice, from {} and from {place}", earlier.place), &fix);
    }
}

fn both_run(exam: &Exam, name: &str, first: &InFile, second: &InFile) -> bool {
    let (is_ours, a, b) = (family::has(name), &first.found.entry, &second.found.entry);
    let is_alike = |key| a.written.get(key).map(Node::to_string) == b.written.get(key).map(Node::to_string);
    let is_merged = matches!(exam.client, Client::Gemini | Client::OpenCode)
        && ["name", "command", "args"].into_iter().all(is_alike);
    // The user's copy steps back for one that they trust or have added. A guard's is meant to stay.
    let is_added = |it: &InFile| !it.is_user_wide() && notes::of(&it.found.file).has_program(name);
    let is_settled = || {
        exam.project.is_listed() || family::PROTECTING.contains(&name) || is_added(first) || is_added(second)
    };
    (is_ours || first.found.label() == second.found.label())
        && !is_merged
        && a.event.eq_ignore_ascii_case(&b.event)
        && overlap(a, b)
        && !(first.is_user_wide() != second.is_user_wide() && is_settled())
        && !(is_ours && first.is_imported() && second.is_imported() && first.found.file != second.found.file)
}

fn overlap(a: &Placed, b: &Placed) -> bool {
    a.matcher == b.matcher
        || tools(a).any(|tool| takes(b, tool))
        || tools(b).any(|tool| takes(a, tool))
        || takes(a, "")
}
