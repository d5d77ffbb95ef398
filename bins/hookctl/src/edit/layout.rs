//! How the clients' files differ. All have a list for each event under `hooks`; OpenCode's plugin is read as if it had.

use std::path::Path;

use hookset::client::Client;
use hookset::{Result, Value, json};
use hookset_claude::invocation::script_of;
use hookset_claude::json::Node;
use hookset_claude::shell::Word;

use super::optional;
use crate::{plugin, ui};

/// An entry in a file of any client, by its place.
#[derive(Clone)]
pub(crate) struct Placed {
    /// As the client names it.
    pub event: String,
    /// Its place in the event's list.
    pub group: usize,
    /// Its place in its group, unless it stands in the event's list itself.
    pub index: Option<usize>,
    pub matcher: Option<String>,
    /// The entry without its matcher, and without the test whether its program is installed.
    pub node: Node,
    /// The entry as it stands in the file.
    pub written: Node,
}

/// The entries below `root`, which is a file's or a manifest's.
pub(crate) fn entries_in(root: &Node, client: Client) -> Vec<Placed> {
    let mut placed = Vec::new();
    for list in root.get("hooks").into_iter().flat_map(Node::members) {
        for (group, item) in list.items().iter().enumerate() {
            let matcher = item
                .get("matcher")
                .map(|matcher| matcher.as_str().map_or_else(|| matcher.to_string(), String::from));
            let place = |index, written: &Node, node| Placed {
                event: list.name().into(),
                group,
                index,
                matcher: matcher.clone(),
                node: optional::unwrapped(node),
                written: written.clone(),
            };
            match item.get("hooks") {
                Some(entries) => placed.extend(
                    entries
                        .items()
                        .iter()
                        .enumerate()
                        .map(|(index, entry)| place(Some(index), entry, entry.clone())),
                ),
                None if is_flat(client) => placed.push(place(None, item, item.without("matcher"))),
                None => {}
            }
        }
    }
    placed
}

/// Whether an event's list holds the entries themselves, each with its own matcher, and not groups of them.
pub(super) fn is_flat(client: Client) -> bool {
    matches!(client, Client::Copilot | Client::Cursor | Client::OpenCode)
}

pub(super) fn allows_comments(client: Client) -> bool {
    client == Client::Gemini
}

/// The entries of a manifest. OpenCode's plugin has no shell, and gets each command as words.
pub(super) fn asked(manifest: &Node, client: Client) -> Vec<Placed> {
    let mut entries = entries_in(manifest, client);
    for Placed { node, .. } in entries.iter_mut().filter(|_| client == Client::OpenCode) {
        let commands = script_of(node).commands;
        let mut words = commands.iter().take(1).flat_map(|command| &command.words).map(Word::text);
        let command = Node::scalar(words.next().unwrap_or_default()).named("command");
        let start = [command, Node::texts(words).named("args")];
        *node = Node::object(start.into_iter().chain(node.get("timeout").cloned()));
    }
    entries
}

/// The JSON to edit for a file with that text.
pub(super) fn json_of(client: Client, path: &Path, text: &str) -> Result<String> {
    if client != Client::OpenCode {
        return Ok(text.into());
    }
    let mut hooks = Node::object([]);
    for entry in plugin::read(&ui::path(path), text)? {
        let (node, _) = hookset_claude::json::parse(&serde_json::to_string(&entry)?);
        let earlier = hooks.get(&entry.event).map(Node::items).unwrap_or_default().to_vec();
        hooks.set(
            &entry.event,
            Node::array(earlier.into_iter().chain(node.map(|node| node.without("event")))),
        );
    }
    Ok(Node::object([hooks.named("hooks")]).to_string())
}

/// The plugin with these entries, if there are any, and with the line endings of the `old` one.
pub(super) fn plugin_of(entries: &[Placed], old: Option<&str>) -> Option<String> {
    let row = |placed: &Placed| {
        let mut row: Value = placed.written.to_value();
        row["event"] = json!(placed.event);
        serde_json::from_value(row).ok()
    };
    let rows: Vec<plugin::Entry> = entries.iter().filter_map(row).collect();
    let text = plugin::write(&rows).ok().filter(|_| !rows.is_empty())?;
    Some(if old.is_some_and(|old| old.contains("\r\n")) { text.replace('\n', "\r\n") } else { text })
}
