//! Entries that step aside when their program is not installed.
//!
//! Codex, Gemini CLI and Copilot CLI can take a missing program for a refusal, which would stop all work of a
//! teammate who has only cloned the project. They start a shell anyway, so the test costs nothing, and a program
//! that is there and fails still refuses.

use hookset::client::Client;
use hookset::process::quote;
use hookset_claude::json::Node;

use super::Editor;
use crate::family;
use crate::model::Invocation;

const TEST: &str = "command -v ";
const THEN: &str = "; exec ";

/// Copilot CLI runs this in the place of `command`, also in Claude Code's settings, which ignores it.
const COPILOTS_KEY: &str = "bash";

/// On Windows, where it has no bash, Codex runs this in the place of `command`.
pub(super) const ON_WINDOWS: &str = "commandWindows";

/// The entry without the test.
pub(super) fn unwrapped(mut entry: Node) -> Node {
    let line = |key| Some(entry.text(key)?.strip_prefix(TEST)?.split_once(THEN)?.1.to_owned());
    let has_copilots = line(COPILOTS_KEY).is_some();
    if let Some(line) = line("command") {
        if entry.text(ON_WINDOWS) == Some(&line) {
            entry = entry.without(ON_WINDOWS);
        }
        entry.set("command", Node::scalar(line));
    } else if has_copilots && entry.get("command").is_some() {
        return entry.without(COPILOTS_KEY);
    }
    entry
}

impl Editor {
    /// The entry with the test, if it needs one.
    pub(super) fn wrapped(&self, event: &str, mut entry: Node) -> Node {
        let Some(Invocation { word, name, .. }) = Invocation::of(&entry) else { return entry };
        let (program, is_ours) = (word.text(), family::has(&name));
        let is_on_path = self.is_shared && program == name;
        // One's own guard is meant to refuse when it is gone.
        let is_dispensable = is_ours && !family::GUARDS.contains(&name.as_str());
        let key = match self.client {
            Client::Claude if is_on_path && is_ours && event == "PreToolUse" => COPILOTS_KEY,
            Client::Copilot if is_on_path || is_dispensable => COPILOTS_KEY,
            // On Windows its shell is not bash.
            Client::Gemini if cfg!(windows) => return entry,
            Client::Codex if is_on_path && entry.get("onFailure").is_some() => "command",
            Client::Gemini if is_on_path || is_dispensable => "command",
            _ => return entry,
        };
        let args =
            entry.strings("args").unwrap_or_default().into_iter().map(|arg| format!(" {}", quote(arg)));
        let line = entry.text("command").unwrap_or_default().to_owned() + &args.collect::<String>();
        let program = quote(&program);
        // Variables or an interpreter come first, or the user has a line of their own.
        if !line.starts_with(&program) || entry.get(COPILOTS_KEY).is_some() {
            return entry;
        }
        // Of hookset's own in a shared file, the notice tells once.
        let otherwise = match is_on_path && is_ours {
            true => "exit 0".into(),
            false => format!("{{ echo {} >&2; exit 0; }}", quote(&format!("{name} is not installed"))),
        };
        if self.client == Client::Codex && entry.get(ON_WINDOWS).is_none() {
            entry.set(ON_WINDOWS, Node::scalar(line.as_str()));
        }
        entry.set(key, Node::scalar(format!("{TEST}{program} >/dev/null || {otherwise}{THEN}{line}")));
        entry
    }
}
