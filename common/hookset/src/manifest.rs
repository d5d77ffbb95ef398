//! A hook's own settings entries, and what it says about itself.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One settings entry: when the client starts the hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The event's name.
    pub event: &'static str,
    /// The client's matcher. With none, the entry takes every call.
    pub matcher: Option<String>,
    /// The seconds after which the client ends the hook, if not its default.
    pub timeout: Option<u64>,
    /// If set, the entry is one of the client's own prompt hooks, and does not start this program.
    pub prompt: Option<String>,
}

impl Entry {
    /// An entry that starts the hook on every call of `event`.
    pub fn new(event: &'static str) -> Self {
        Self { event, matcher: None, timeout: None, prompt: None }
    }
}

/// What `--describe` prints, as JSON, for set-up tools.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Description {
    /// The program's name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// What it does, in a line.
    pub about: String,
    /// Whether it [protects](crate::Hook::protects), and so fails closed.
    pub protects: bool,
    /// Whether it has a handler for events that its manifest does not list, which users add by hand.
    pub takes_other_events: bool,
    /// A payload to try. A guard must block it.
    pub example: Value,
    /// What it found in this project, such as the test command.
    pub findings: Vec<String>,
    /// The commands that it will run in this project without asking.
    pub commands: Vec<ProjectCommand>,
    /// What is wrong with its options or files, each as `FILE:LINE: cause`.
    pub problems: Vec<String>,
    /// The names that it takes after `--client`. If there are none, it does not know `--user-wide` either.
    pub clients: Vec<String>,
    /// What it cannot do in the client that `--client` names, in sentences without a full stop.
    pub losses: Vec<String>,
    /// The events that it handles and that client lacks.
    pub missing_events: Vec<String>,
    /// Its section in `hookset.json`.
    pub section: String,
    /// The JSON schema of that section.
    pub schema: Value,
}

/// A command that a hook runs in a project, and the option that changes it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ProjectCommand {
    /// What it is for, such as `tests in backend`.
    pub purpose: String,
    /// The command line, without secrets. It is empty if there is none yet.
    pub line: String,
    /// The keys that lead to the option, from the hook's section.
    pub option: Vec<String>,
    /// Whether an empty text in that option switches it off.
    pub optional: bool,
}

/// One entry for each event, since the client starts a program once however many entries match.
pub(crate) fn merged(entries: impl IntoIterator<Item = Entry>) -> Vec<Entry> {
    let is_list = |matcher: &str| matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|".contains(c));
    let mut merged: Vec<Entry> = Vec::new();
    for entry in entries {
        let joins = |other: &&mut Entry| {
            let matchers = other.matcher.as_deref().zip(entry.matcher.as_deref());
            other.event == entry.event && matchers.is_none_or(|(a, b)| a == b || (is_list(a) && is_list(b)))
        };
        let Some(other) = merged.iter_mut().find(joins) else {
            merged.push(entry);
            continue;
        };
        other.timeout = other.timeout.max(entry.timeout);
        other.matcher = other.matcher.take().zip(entry.matcher).map(|(known, more)| {
            let new = more.split('|').filter(|name| !known.split('|').any(|known| known == *name));
            [known.as_str()].into_iter().chain(new).collect::<Vec<_>>().join("|")
        });
    }
    merged
}
