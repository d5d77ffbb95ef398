//! The clients that run hooks: their events, their tools and their files.
//!
//! On our side of this module, events, tools and fields have Claude Code's names, whichever [`Client`] calls.

use std::path::PathBuf;

mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod dialect;
mod fit;
mod gemini;
mod inputs;
mod known;
mod object;
mod opencode;
mod outputs;
mod said;
mod sender;
mod wiring;

pub use claude_code::facts::{
    CONTEXT_LIMIT, EventFacts, ToolFacts, VERSION, is_retired_tool, tool_aliases, tool_names,
};
pub use claude_code::files::{
    BASH_VARIABLE, FOLDER, PLUGIN_VARIABLE, PROJECT_VARIABLE, SESSION_FILES, SETTINGS_NAMES, SettingsLayer,
    config_folder, is_named_like_settings, managed_settings_folder, settings_files,
};
pub use claude_code::markers::Refusal;
pub use claude_code::tools::{action, is_tool_of_another_client};
pub(crate) use claude_code::tools::{class_of, matcher};
pub use claude_code::transcript;
pub(crate) use inputs::parts;
pub use known::{Client, USER_WIDE_FLAG, running};
pub(crate) use known::{is_user_wide, set_running, set_user_wide};
pub(crate) use sender::doubt;
pub(crate) use wiring::Wish;

pub use crate::events::EVENTS;
pub use crate::tools::TOOLS;
use dialect::Dialect;

/// The variable that says whether a project is trusted. See [`Project::is_trusted`](crate::Project::is_trusted).
pub const TRUST_VARIABLE: &str = "HOOKSET_TRUST";

/// The variable that a project's settings set for their own hooks, which shows that Claude Code has loaded them.
pub const OWN_HOOKS_VARIABLE: &str = "HOOKSET_PROJECT_HOOKS";

impl Client {
    pub(crate) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Claude => &claude_code::ClaudeCode,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
            Self::OpenCode => &opencode::OpenCode,
            Self::Cursor => &cursor::Cursor,
        }
    }

    /// Its own names for one of our events. There is none if it lacks the event.
    pub fn event_names(self, event: &str) -> Vec<&'static str> {
        match self {
            Self::Claude => EventFacts::named(event).map(|facts| facts.name).into_iter().collect(),
            _ => self.dialect().event(event).into_iter().flat_map(|row| row.theirs.split(' ')).collect(),
        }
    }
}

impl crate::Call {
    /// Whether the client that sent this call obeys a reply that does that. `can(Ability::Ask)` tells whether
    /// a question would be put to the user; where it would not, [`Reply::ask`](crate::Reply::ask) blocks.
    pub fn can(&self, ability: crate::Ability) -> bool {
        self.client.dialect().can(self.fields(), &self.hook_event_name, ability)
    }

    /// `reply` as the client can take it.
    pub(crate) fn fit(&self, reply: crate::reply::Parts) -> anyhow::Result<crate::reply::Parts> {
        fit::fit(self.client, self.fields(), &self.hook_event_name, reply)
    }

    /// Whether the tool that the client has sent is the one that Claude Code calls `name`.
    pub(crate) fn is_tool(&self, sent: &str, name: &str) -> bool {
        sent == name || self.client != Client::Claude && inputs::is_mcp_tool(sent, name)
    }

    /// Whether Claude Code would have started an entry with this matcher. The others' are wider.
    pub(crate) fn is_matched_by(&self, matcher: &str) -> bool {
        let field = EventFacts::named(&self.hook_event_name).and_then(|facts| facts.matches_on);
        let sent =
            field.and_then(|field| self.fields().word(field)).filter(|_| self.client != Client::Claude);
        sent.zip(wiring::alternatives(matcher)).is_none_or(|(sent, choices)| {
            let names = if sent == inputs::PATCH_TOOL { "apply_patch Edit Write" } else { sent };
            choices.iter().any(|choice| wiring::takes(choice, names) || self.is_tool(sent, choice))
        })
    }

    /// What tells this try of a tool call from a repeat of it, and is the same for every hook that is asked
    /// about it: the call's id, or the time in a client that gives none.
    pub fn attempt(&self) -> Option<String> {
        let given = ["timestamp", "tool_use_id"].into_iter().find_map(|key| self.raw_field(key));
        given.map(|json| json.trim_matches('"').to_owned()).filter(|id| !id.is_empty())
    }

    /// After a tool call: whether the client tells a failure from a success. If not, `PostToolUse` only says
    /// that the call has finished.
    pub fn tells_outcome(&self) -> bool {
        self.raw_field(dialect::OUTCOME_UNKNOWN).is_none()
    }
}

/// The folder that the client was launched in, if it has started this process and says so.
pub fn launch_folder() -> Option<PathBuf> {
    // The others would only pass on what they have inherited.
    let says = !matches!(running(), Client::Codex | Client::OpenCode);
    known::folder_in(PROJECT_VARIABLE).filter(|_| says)
}
