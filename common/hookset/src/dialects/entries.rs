//! A hook's entries in the terms of a client other than Claude Code, and what is lost on the way.

use anyhow::Result;
use serde_json::{Value, json};

use super::known::{Client, USER_WIDE_FLAG};
use super::rows::{EventRow, ToolRow};
use crate::manifest::Entry;
use crate::text::among;
use crate::{Ability, process};

/// The seconds that Claude Code grants a hook, and that whoever waits for a gate counts on.
const STOP_TIMEOUT: u64 = 600;

/// How a hook wants to be started.
pub(crate) struct Wish<'a> {
    pub client: Client,
    pub program: &'a str,
    pub entries: &'a [Entry],
    pub is_user_wide: bool,
    pub protects: bool,
    pub rewrites_output: bool,
}

/// One entry, under one of the client's own events.
pub(crate) struct OwnEntry {
    pub event: &'static str,
    /// An anchored regex on the client's names of tools.
    pub matcher: Option<String>,
    /// In seconds.
    pub timeout: Option<u64>,
}

impl Wish<'_> {
    pub(super) fn args(&self) -> Vec<&'static str> {
        let client = ["--client", self.client.name()].into_iter().filter(|_| self.client != Client::Claude);
        client.chain(self.is_user_wide.then_some(USER_WIDE_FLAG)).collect()
    }

    pub(super) fn command_line(&self) -> String {
        format!("{} {}", process::quote(self.program), self.args().join(" "))
    }

    /// What the hook cannot do in the client, in sentences, and the events of its that the client lacks.
    pub(crate) fn losses(&self, events: &[EventRow]) -> (Vec<String>, Vec<String>) {
        let title = self.client.title();
        let (mut losses, mut missing) = (Vec::new(), Vec::new());
        for entry in self.entries {
            let loss = match events.iter().find(|row| row.ours == entry.event) {
                _ if entry.prompt.is_some() => "cannot have a model judge a call, so such rules do not run",
                None if missing.contains(&entry.event) => continue,
                None => {
                    missing.push(entry.event);
                    continue;
                }
                Some(row) => match row.ours {
                    "PreToolUse" if self.protects && !row.can.contains(&Ability::Ask) => {
                        "cannot ask you about a call, so a question becomes a refusal"
                    }
                    "PostToolUse" if self.rewrites_output && !row.can.contains(&Ability::UpdateOutput) => {
                        "lets no hook change the output of a command, a read or a search"
                    }
                    _ => continue,
                },
            };
            losses.extend(Some(format!("{title} {loss}")).filter(|loss| !losses.contains(loss)));
        }
        (losses, missing.into_iter().map(Into::into).collect())
    }
}

/// One entry for each event, since these clients start a program once for each entry that matches.
pub(super) fn own_entries(events: &[EventRow], tools: &[ToolRow], mcp: &str, wish: &Wish) -> Vec<OwnEntry> {
    type Names<'a> = Option<Vec<&'a str>>;
    let mut merged: Vec<(&'static str, Names, Option<u64>)> = Vec::new();
    for entry in wish.entries.iter().filter(|entry| entry.prompt.is_none()) {
        let Some(row) = events.iter().find(|row| row.ours == entry.event) else { continue };
        // What any other matcher is compared with differs between clients, so the hook applies it itself.
        let has_tool = row.ours.contains("ToolUse") || row.ours == "PermissionRequest";
        let names = entry.matcher.as_deref().filter(|_| has_tool).and_then(|ours| selected(ours, tools, mcp));
        if names.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        let timeout = entry.timeout.or(row.ours.ends_with("Stop").then_some(STOP_TIMEOUT));
        for event in row.theirs.split(' ') {
            let Some((_, known, longest)) = merged.iter_mut().find(|(known, ..)| *known == event) else {
                merged.push((event, names.clone(), timeout));
                continue;
            };
            *known = known.take().zip(names.clone()).map(|(known, more)| [known, more].concat());
            *longest = timeout.max(*longest);
        }
    }
    let matcher = |names: Vec<&str>| {
        let first = names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
        format!("^({})$", first.map(|(_, name)| *name).collect::<Vec<_>>().join("|"))
    };
    merged
        .into_iter()
        .map(|(event, names, timeout)| OwnEntry { event, matcher: names.map(matcher), timeout })
        .collect()
}

/// The client's names for the tools that a matcher of Claude Code's selects, or `None` for all.
fn selected<'a>(matcher: &'a str, tools: &[ToolRow], mcp: &'a str) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    for ours in alternatives(matcher)? {
        let rows = tools.iter().filter(|row| takes(ours, row.ours) || among(ours, row.theirs));
        names.extend(rows.flat_map(|row| row.theirs.split(' ')));
        names.extend((ours.starts_with("mcp__") || ours.starts_with(".*")).then_some(mcp));
    }
    Some(names)
}

/// The choices in a matcher that is a list of names, of which some may have `.*` in them.
pub(crate) fn alternatives(matcher: &str) -> Option<Vec<&str>> {
    let bare =
        if matcher == "^mcp__" { "mcp__.*" } else { matcher.trim_start_matches('^').trim_end_matches('$') };
    let bare = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(bare);
    let is_plain = |choice: &&str| {
        let mut pieces = choice.split(".*");
        !choice.is_empty()
            && pieces.all(|piece| piece.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c)))
    };
    let choices: Vec<_> = bare.split(['|', ',']).map(str::trim).collect();
    // Without an anchor at its end, a regex matches more than it spells.
    let is_whole = |choice: &&str| {
        matcher.ends_with('$') || choice.ends_with(".*") || !matcher.contains(['^', '(', '.'])
    };
    choices.iter().all(|choice| is_plain(choice) && is_whole(choice)).then_some(choices)
}

/// Whether one of a matcher's [`alternatives`] selects any of `names`.
pub(crate) fn takes(choice: &str, names: &str) -> bool {
    names.split(' ').any(|name| hookset_effects::matches_any(name, &choice.replace(".*", "*")))
}

/// `top` with the entries under `hooks`, each as `spell` gives it. Keys whose value is null are left out.
pub(super) fn file(
    mut top: Value,
    entries: &[OwnEntry],
    spell: impl Fn(&OwnEntry) -> Value,
) -> Result<String> {
    top["hooks"] = entries.iter().map(|entry| (entry.event, json!([spell(entry)]))).collect();
    drop_nulls(&mut top);
    Ok(serde_json::to_string_pretty(&top)?)
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
