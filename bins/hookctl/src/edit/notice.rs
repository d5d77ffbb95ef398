//! The entry in shared settings that tells a teammate that hookset is not installed.

use hookset::client::Client;
use hookset::process::quote;
use hookset::{Result, Value};
use hookset_claude::invocation::script_of;
use hookset_claude::json::Node;

use super::Editor;
use super::optional::ON_WINDOWS;
use crate::family;
use crate::model::Invocation;

/// The shell variable that gathers the missing programs. It also marks the entry as ours.
const MISSING: &str = "hookset_missing";

const MESSAGE: &str =
    "hookset is missing (not on PATH:%s), so this project has no protection from these hooks.";

const USUAL_HINT: &str =
    "To install it, run `make install` in a checkout of hookset, or unpack a release into a folder on PATH.";

/// Claude Code has no kind of entry that is silent when its program is missing, short of a shell for each.
const WAY_OUT: &str = r#"Until then each call shows errors, unless you start without any hooks: claude --settings '{"disableAllHooks":true}'"#;

pub(crate) fn is_notice(entry: &Node) -> bool {
    entry.text("command").is_some_and(|command| command.starts_with(&format!("{MISSING}=")))
}

/// Cursor shows nothing of such a hook, and OpenCode's plugin tells by itself.
pub(crate) fn shows_notice(client: Client) -> bool {
    !matches!(client, Client::Cursor | Client::OpenCode)
}

/// It needs only `sh`, and prints nothing if all of `programs` are there. `hint` says how to install them.
fn command(programs: &[&str], hint: &str, client: Client) -> String {
    let names = programs.iter().map(|name| name.trim_start_matches("hook-")).collect::<Vec<_>>().join(" ");
    let look = format!(
        r#"for h in {names}; do command -v "hook-$h" >/dev/null || {MISSING}="${MISSING} hook-$h"; done"#
    );
    let tell = match client {
        // It shows nothing else of a hook, and on this event it blocks nothing.
        Client::Copilot => {
            format!(r#"{{ printf '{MESSAGE} %s' "${MISSING}" {} >&2; exit 2; }}"#, quote(hint))
        }
        _ => {
            let parts = [hint].into_iter().chain((client == Client::Claude).then_some(WAY_OUT));
            let (slots, parts): (String, String) =
                parts.map(|part| (r"\\n%s", format!(" {}", quote(&escaped(part))))).unzip();
            format!(r#"printf '{{"systemMessage": "{MESSAGE}{slots}"}}' "${MISSING}"{parts}"#)
        }
    };
    format!(r#"{MISSING}=; {look}; [ -z "${MISSING}" ] || {tell}"#)
}

/// `text` for the inside of a JSON string. Gemini CLI fills variables into a command, even between quotes.
fn escaped(text: &str) -> String {
    let json = Value::from(text).to_string();
    json[1..json.len() - 1].replace('$', r"\u0024")
}

/// The hint that [`command`] was given.
fn hint_of(notice: &Node, client: Client) -> Option<String> {
    let mut commands = script_of(notice).commands.into_iter().map(|command| command.words);
    let hint =
        commands.find(|words| words.first().is_some_and(|word| word.text() == "printf"))?.get(3)?.text();
    if client == Client::Copilot { Some(hint) } else { serde_json::from_str(&format!("\"{hint}\"")).ok() }
}

impl Editor {
    /// Makes the notice cover those of hookset's programs that the file looks for on `PATH`.
    pub(crate) fn update_notice(&mut self) -> Result<()> {
        let programs = self.named_programs();
        if !self.is_shared || !shows_notice(self.client) || programs.is_empty() || self.count(is_notice) > 0 {
            return self.trim_notice();
        }
        let entry = [
            Node::scalar("command").named("type"),
            Node::scalar(command(&programs, USUAL_HINT, self.client)).named("command"),
        ];
        let elsewhere = (self.client == Client::Codex).then(|| Node::scalar("exit 0").named(ON_WINDOWS));
        self.add_group(
            "SessionStart",
            (self.client != Client::Copilot).then_some("startup"),
            Node::object(entry.into_iter().chain(elsewhere)),
        )
    }

    /// The same, if the file has a notice.
    pub(crate) fn trim_notice(&mut self) -> Result<()> {
        let hint = self.placed(is_notice).pop().and_then(|old| hint_of(&old.node, self.client));
        self.set_install_hint(&hint.unwrap_or_default())
    }

    /// Has the notice, if there is one, say this about installing hookset. An empty `hint` is the usual one.
    pub(crate) fn set_install_hint(&mut self, hint: &str) -> Result<()> {
        let (programs, hint) = (self.named_programs(), if hint.is_empty() { USUAL_HINT } else { hint });
        let Some(old) = self.placed(is_notice).pop().filter(|_| !programs.is_empty()) else {
            return self.remove_entries(is_notice).map(drop);
        };
        let mut node = old.node.clone();
        node.set("command", Node::scalar(command(&programs, hint, self.client)));
        self.update(&old, old.matcher.as_deref(), node)
    }

    fn named_programs(&self) -> Vec<&'static str> {
        let named = self.placed(|_| true).into_iter().filter_map(|placed| Invocation::of(&placed.node));
        let named: Vec<_> = named.map(|invocation| invocation.word.text()).collect();
        family::all().filter(|name| named.iter().any(|word| word == name)).collect()
    }
}
