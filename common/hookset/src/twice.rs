//! Keeps a hook from running twice where a client reads two files that both start it.
//!
//! Of two entries, the client's own goes before an imported one, the project's before the user's, and else the first
//! to start. But a user-wide guard gives way to a project only if the user trusts it, and the client is sure
//! to read its file.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::client::{self, Client, SETTINGS_NAMES, USER_WIDE_FLAG};
use crate::parts::Parts;
use crate::{Call, State, fingerprint, paths, text};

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

    /// Whether another entry does the work.
    pub(crate) fn gives_way(&self) -> bool {
        (self.is_imported && self.has_own_twin())
            || (client::is_user_wide() && self.project_takes_over())
            || (self.is_imported && !self.protects && self.is_later_import())
    }

    /// Whether the client's own file of this scope starts this program. An entry without `--client` may be this one.
    fn has_own_twin(&self) -> bool {
        let client = self.call.client;
        let file = if client::is_user_wide() { client.user_file() } else { Some(self.own_file()) };
        file.is_some_and(|file| self.entries(&file, client).any(|entry| entry.contains("--client")))
    }

    fn project_takes_over(&self) -> bool {
        match self.call.client {
            Client::Claude => {
                self.twins().next().is_some() && (!self.protects || self.call.project().is_listed())
            }
            // These skip a project's file in silence, until the user has approved it there.
            _ => !self.protects && self.has_accepted_twin(),
        }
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
        let count = files.iter().filter(|file| self.is_in(file, Client::Claude)).count();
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

    /// The files of the project from which the client starts this program.
    fn twins(&self) -> impl Iterator<Item = PathBuf> {
        let client = self.call.client;
        let own = (client != Client::Claude).then(|| (self.own_file(), client));
        let claudes =
            self.claudes_files().filter(move |_| client == Client::Claude || client.runs_claude_settings());
        let files = own.into_iter().chain(claudes.map(|file| (file, Client::Claude)));
        files
            .filter(|(file, owner)| self.entries(file, *owner).any(|entry| !entry.contains(USER_WIDE_FLAG)))
            .map(|(file, _)| file)
    }

    /// Whether there is such a file, and the user has put the program there or trusts the project.
    fn has_accepted_twin(&self) -> bool {
        self.twins().any(|file| {
            self.read(State::<Value>::of_hooks_file(&file).path())["programs"][self.program].is_object()
                || self.call.project().is_listed()
        })
    }

    fn own_file(&self) -> PathBuf {
        self.launch().join(self.call.client.project_file())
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

    fn is_in_users_file(&self, owner: Client) -> bool {
        owner.user_file().is_some_and(|file| self.is_in(&file, owner))
    }

    fn is_in(&self, file: &Path, owner: Client) -> bool {
        self.entries(file, owner).next().is_some()
    }

    /// The entries in a file of `owner`'s that start this program on this event, as JSON.
    fn entries(&self, file: &Path, owner: Client) -> impl Iterator<Item = String> {
        let events = owner.event_names(&self.call.hook_event_name);
        // Where two of its events stand for ours, only the one that has come counts.
        let sent = events.iter().find(|event| event.eq_ignore_ascii_case(&self.call.fields().notes.event));
        // Copilot CLI lets a single file be switched off.
        let json =
            Some(self.read(file)).filter(|json| owner != Client::Copilot || json["disableAllHooks"] != true);
        let groups = sent.or(events.first()).and_then(|event| json?["hooks"][event].as_array());
        let handlers = groups.into_iter().flatten().flat_map(|group| match group["hooks"].as_array() {
            Some(handlers) => handlers.as_slice(),
            None => std::slice::from_ref(group),
        });
        let is_ours = |handler: &&Value| {
            let line = ["bash", "exec", "command"].into_iter().find_map(|key| handler[key].as_str());
            line.is_some_and(|line| self.is_started_by(line))
        };
        handlers.filter(is_ours).map(Value::to_string)
    }

    /// Whether a command names this program, and not by a name or path that leads nowhere on this machine.
    fn is_started_by(&self, line: &str) -> bool {
        let is_name = |word: &str| word.strip_suffix(".exe").unwrap_or(word) == self.program;
        let is_gone = || {
            let pieces = paths::possible_in(line).chain([line]).map(Path::new);
            let named: Vec<_> = pieces.filter(|it| it.ends_with(self.program)).collect();
            if named.is_empty() || line.contains(['$', '\\']) {
                false
            } else if named.iter().any(|it| it.is_absolute()) {
                !named.iter().any(|it| it.is_absolute() && it.exists())
            } else {
                named.iter().all(|it| *it == self.program) && which::which_global(self.program).is_err()
            }
        };
        line.split(|c: char| c.is_whitespace() || "/\\\"';".contains(c)).any(is_name) && !is_gone()
    }

    /// A JSON file, or null if it does not name this program. A process serves one call, and reads each file once.
    fn read(&self, file: &Path) -> &'static Value {
        static READ: Mutex<Vec<(PathBuf, &Value)>> = Mutex::new(Vec::new());
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, json)) = read.iter().find(|(known, _)| known == file) {
            return json;
        }
        let text = text::read(file).ok().flatten().filter(|text| text.contains(self.program));
        let json = Box::leak(Box::new(text.and_then(|text| text.parse().ok()).unwrap_or_default()));
        read.push((file.into(), json));
        json
    }
}
