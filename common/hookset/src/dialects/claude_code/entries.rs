//! A manifest as Claude Code's settings.

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::manifest::Entry;

#[derive(Serialize)]
struct Settings<'a> {
    #[serde(serialize_with = "in_order")]
    hooks: Vec<(&'a str, Vec<Group<'a>>)>,
}

#[derive(Serialize)]
struct Group<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'a str>,
    hooks: [Handler<'a>; 1],
}

#[derive(Serialize)]
struct Handler<'a> {
    #[serde(flatten)]
    kind: Kind<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<u64>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Kind<'a> {
    // With `args`, even none, the client starts the program without a shell.
    Command {
        command: &'a str,
        args: &'a [&'a str],
    },
    // Without the second field a refusal ends the turn, and the model cannot try another way.
    #[serde(rename_all = "camelCase")]
    Prompt {
        prompt: &'a str,
        continue_on_block: bool,
    },
}

fn in_order<S: Serializer>(events: &[(&str, Vec<Group>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(events.iter().map(|(event, groups)| (event, groups)))
}

/// A whole settings file that registers `command` by `entries`.
pub(super) fn settings(command: &str, args: &[&str], entries: &[Entry]) -> Result<String> {
    let mut hooks: Vec<(&str, Vec<Group>)> = Vec::new();
    for entry in entries {
        let kind = match &entry.prompt {
            Some(prompt) => Kind::Prompt { prompt, continue_on_block: true },
            None => Kind::Command { command, args },
        };
        let group =
            Group { matcher: entry.matcher.as_deref(), hooks: [Handler { kind, timeout: entry.timeout }] };
        match hooks.iter_mut().find(|(event, _)| *event == entry.event) {
            Some((_, groups)) => groups.push(group),
            None => hooks.push((entry.event, vec![group])),
        }
    }
    Ok(serde_json::to_string_pretty(&Settings { hooks })?)
}
