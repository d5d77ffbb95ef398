//! Keeps a hook from running twice where a client reads two files that both start it.

use std::env;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::client::{self, Client, SETTINGS_NAMES, USER_WIDE_FLAG};
use crate::parts::Parts;
use crate::{Call, State, fingerprint, text};

/// How long a claim waits for the other entry, which Copilot CLI may start only after a whole test run.
const CLAIM_SECONDS: u64 = 1000;
const GUARDS_CLAIM_SECONDS: u64 = 10;

/// The entry that has started this process.
pub(crate) struct Started<'a> {
    pub call: &'a Call,
    pub program: &'a str,
    /// Whether it is one of Claude Code's, which another client runs.
    pub is_imported: bool,
    pub protects: bool,
}

/// That one entry has done something, which another then need not do.
#[derive(Clone, Deserialize, Serialize)]
struct Claim {
    work: u64,
    is_user_wide: bool,
    second: u64,
}

impl Started<'_> {
    /// Whether it may be the user's entry for all projects. Cursor runs those of Claude Code without their flags.
    pub(crate) fn is_imported_from_user(&self) -> bool {
        self.is_imported
            && self.call.client == Client::Cursor
            && self.is_in_users_file(Client::Claude)
            && (self.protects || !self.has_accepted_twin())
    }

    /// Whether another entry does the work. No file of a project's makes a user-wide guard give way, unless
    /// the user trusts the project and the client is sure to read that file.
    pub(crate) fn gives_way(&self) -> bool {
        let client = self.call.client;
        let is_replaced = match client {
            _ if !client::is_user_wide() => {
                self.is_imported && self.names_client(&self.launch().join(client.project_file()))
            }
            Client::Cursor
                if self.is_imported && client.user_file().is_some_and(|file| self.names_client(&file)) =>
            {
                true
            }
            Client::Claude => {
                self.claudes_files().any(|file| self.starts(&file, client))
                    && (!self.protects || self.call.project().is_listed())
            }
            // These skip a project's file in silence, until the user has approved it there.
            _ => !self.protects && self.has_accepted_twin(),
        };
        is_replaced || self.is_imported && !self.protects && self.is_later_import()
    }

    /// Whether the other scope's copy of a guard has just given this reply to this call. Both judge every call, since
    /// neither can know that the client starts the other, but the agent is told once.
    pub(crate) fn repeats(&self, reply: &Parts) -> bool {
        let client = self.call.client;
        let has_twin = || match client::is_user_wide() {
            true => self.has_accepted_twin(),
            false => self.is_in_users_file(client),
        };
        self.protects
            && client != Client::Claude
            && !reply.is_empty()
            && has_twin()
            && self
                .comes_later(&format!("{reply:?}"), 1, |claim| claim.is_user_wide != client::is_user_wide())
    }

    /// Claude Code merges the same entry of several files. Those who import them start each, and alike.
    fn is_later_import(&self) -> bool {
        let users = Client::Claude.user_file().filter(|_| self.call.client == Client::Cursor);
        let mut files: Vec<_> = self.claudes_files().chain(users).collect();
        files.retain(|file| file.exists());
        if files.len() < 2 {
            return false;
        }
        let count = files.iter().filter(|file| !self.entries(file, Client::Claude).is_empty()).count();
        count > 1
            && self.comes_later(&format!("{:?}", Vec::from_iter(env::args_os().skip(1))), count - 1, |_| true)
    }

    /// Takes up a claim to `work` on this payload, or else leaves one for each of the `others`.
    fn comes_later(&self, work: &str, others: usize, counts: impl Fn(&Claim) -> bool) -> bool {
        let field = |name| self.call.raw_field(name).unwrap_or_default();
        // In Copilot CLI a later hook gets the output as an earlier one has rewritten it.
        let occasion = match self.protects || field("timestamp").is_empty() {
            true => fingerprint(self.call.fields().sent().as_bytes()),
            false => {
                fingerprint(["timestamp", "hook_event_name", "tool_use_id"].map(field).concat().as_bytes())
            }
        };
        let work = occasion ^ fingerprint(work.as_bytes());
        let lifetime = if self.protects { GUARDS_CLAIM_SECONDS } else { CLAIM_SECONDS };
        let second = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let taken =
            State::new("claims", &[&self.call.session_id, self.program]).update(|claims: &mut Vec<Claim>| {
                claims.retain(|claim| second.abs_diff(claim.second) <= lifetime);
                let found = claims.iter().position(|claim| claim.work == work && counts(claim));
                match found {
                    Some(at) => _ = claims.remove(at),
                    None => {
                        claims.retain(|claim| claim.work != work);
                        claims.extend(vec![
                            Claim { work, is_user_wide: client::is_user_wide(), second };
                            others
                        ]);
                    }
                }
                found.is_some()
            });
        taken.unwrap_or(false)
    }

    /// Whether a file of the project starts this program, and the user trusts the project or has put it there.
    fn has_accepted_twin(&self) -> bool {
        let client = self.call.client;
        let imported = self.claudes_files().filter(|_| client.runs_claude_settings());
        let own = (self.launch().join(client.project_file()), client);
        [own].into_iter().chain(imported.map(|file| (file, Client::Claude))).any(|(file, reader)| {
            self.starts(&file, reader) && (self.was_added_to(&file) || self.call.project().is_listed())
        })
    }

    fn launch(&self) -> PathBuf {
        client::launch_folder().unwrap_or_else(|| self.call.project().root().into())
    }

    /// The project's settings of Claude Code. In the home folder they are the user's.
    fn claudes_files(&self) -> impl Iterator<Item = PathBuf> {
        let (folder, users) = (self.launch().join(client::FOLDER), Client::Claude.user_file());
        SETTINGS_NAMES
            .iter()
            .map(move |name| folder.join(name))
            .filter(move |file| Some(file) != users.as_ref())
    }

    fn is_in_users_file(&self, reader: Client) -> bool {
        reader.user_file().is_some_and(|file| !self.entries(&file, reader).is_empty())
    }

    /// Whether the client's own `file` starts this program with `--client`. An entry without may be this very one.
    fn names_client(&self, file: &Path) -> bool {
        self.entries(file, self.call.client).iter().any(|entry| entry.contains("--client"))
    }

    fn starts(&self, file: &Path, reader: Client) -> bool {
        self.entries(file, reader).iter().any(|entry| !entry.contains(USER_WIDE_FLAG))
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
