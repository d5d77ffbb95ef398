//! Keeps a hook from running twice where a client reads two files that both start it.

use std::path::Path;

use serde_json::Value;

use crate::client::{self, Client, SETTINGS_NAMES, USER_WIDE_FLAG};
use crate::{Call, State, text};

/// The entry that has started this process.
pub(crate) struct Started<'a> {
    pub call: &'a Call,
    pub program: &'a str,
    /// Whether it is one of Claude Code's, which another client runs.
    pub is_imported: bool,
    pub protects: bool,
}

impl Started<'_> {
    /// Whether it may be the user's entry for all projects. Cursor runs those of Claude Code without their flags.
    pub(crate) fn is_imported_from_user(&self) -> bool {
        self.is_imported
            && self.call.client == Client::Cursor
            && Client::Claude.user_file().is_some_and(|file| !self.entries(&file, Client::Claude).is_empty())
    }

    /// Whether another entry does the work. No file of a project's makes a user-wide guard give way, unless
    /// the user trusts the project and the client is sure to read that file.
    pub(crate) fn gives_way(&self) -> bool {
        let client = self.call.client;
        if !self.is_imported && !client::is_user_wide() {
            return false;
        }
        let project = self.call.project();
        let launch = client::launch_folder().unwrap_or_else(|| project.root().into());
        let starts = |file: &Path, reader| {
            self.entries(file, reader).iter().any(|entry| !entry.contains(USER_WIDE_FLAG))
        };
        let in_own_file = || starts(&launch.join(client.project_file()), client);
        let in_claudes = || {
            SETTINGS_NAMES.iter().any(|name| starts(&launch.join(client::FOLDER).join(name), Client::Claude))
        };
        let is_users_doing = || project.is_listed() || self.was_added_to(&launch.join(client.project_file()));
        match client {
            _ if !client::is_user_wide() => in_own_file(),
            Client::Cursor
                if self.is_imported
                    && client.user_file().is_some_and(|file| !self.entries(&file, client).is_empty()) =>
            {
                true
            }
            Client::Claude => in_claudes() && (!self.protects || project.is_listed()),
            // These skip a project's file in silence, until the user has approved it there.
            _ if self.protects => false,
            Client::Copilot if in_claudes() && project.is_listed() => true,
            _ => in_own_file() && is_users_doing(),
        }
    }

    /// Whether this user's hookctl has put the program in that file.
    fn was_added_to(&self, file: &Path) -> bool {
        let note = text::read(State::<Value>::of_hooks_file(file).path()).ok().flatten();
        note.and_then(|note| note.parse::<Value>().ok())
            .is_some_and(|note| note["programs"][self.program].is_object())
    }

    /// The entries in a file of `reader`'s that start this program on this event, as JSON.
    fn entries(&self, file: &Path, reader: Client) -> Vec<String> {
        let text = text::read(file).ok().flatten().filter(|text| text.contains(self.program));
        let Some(file) = text.and_then(|text| serde_json::from_str::<Value>(&text).ok()) else {
            return Vec::new();
        };
        let events = reader.event_names(&self.call.hook_event_name);
        // Where two of its events stand for ours, only the one that has come counts.
        let sent = events.iter().find(|event| event.eq_ignore_ascii_case(&self.call.fields().notes.event));
        let groups = sent.or(events.first()).and_then(|event| file["hooks"][event].as_array());
        let handlers = groups.into_iter().flatten().flat_map(|group| match group["hooks"].as_array() {
            Some(handlers) => handlers.as_slice(),
            None => std::slice::from_ref(group),
        });
        let is_ours = |handler: &&Value| {
            let line = ["bash", "exec", "command"].into_iter().find_map(|key| handler[key].as_str());
            let mut words =
                line.unwrap_or_default().split(|c: char| c.is_whitespace() || "/\\\"';".contains(c));
            words.any(|word| word.strip_suffix(".exe").unwrap_or(word) == self.program)
        };
        handlers.filter(is_ours).map(Value::to_string).collect()
    }
}
