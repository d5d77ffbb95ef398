//! The client that runs the hooks: its events, its tools and its files. So far that is Claude Code.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

mod claude_code;
mod fit;

pub use claude_code::facts::{
    CONTEXT_LIMIT, EventFacts, ToolFacts, VERSION, is_retired_tool, tool_aliases, tool_names,
};
pub use claude_code::files::{
    BASH_VARIABLE, FOLDER, PLUGIN_VARIABLE, PROJECT_VARIABLE, SESSION_FILES, SETTINGS_NAMES, SettingsLayer,
    is_named_like_settings, managed_settings_folder,
};
pub use claude_code::markers::Refusal;
pub use claude_code::transcript;
pub(crate) use fit::fit;

use crate::effects::Action;
pub use crate::events::EVENTS;
use crate::manifest::Entry;
use crate::payload::Payload;
use crate::reply::Parts;
pub use crate::tools::TOOLS;
use crate::{Ability, Output, Project, ToolClass, ToolClasses};

/// The variable that says whether a project is trusted. See [`Project::is_trusted`].
pub const TRUST_VARIABLE: &str = "HOOKSET_TRUST";

/// All that differs between clients. On our side of it, events and fields have Claude Code's names.
pub(crate) trait Client {
    /// What it has sent, as one of our payloads.
    fn payload(&self, sent: String) -> Result<Payload>;

    /// The class of the tool with this name, if it has one.
    fn class_of(&self, tool: &str) -> Option<ToolClass>;

    /// What a call of that tool does, if it touches files or runs a command.
    fn action<'a>(&self, tool: &'a str, input: &'a Value) -> Option<Action<'a>>;

    /// Whether it obeys a reply that does this on `event`. Only [`fit`] asks.
    fn can(&self, event: &str, ability: Ability) -> bool;

    /// A reply that [fits](fit), in its form.
    fn render(&self, event: &str, reply: Parts) -> Output;

    /// What to print at once, so that it goes on and takes the reply later.
    fn announce_late_reply(&self, timeout: Duration) -> String;

    /// Whether a reply's terminal sequence reaches a terminal.
    fn has_terminal(&self) -> bool;

    /// The matcher of an entry that takes these classes of tools on `event`.
    fn matcher(&self, event: &str, classes: ToolClasses) -> String;

    /// A whole settings file that has it start `command` as `entries` say.
    fn settings(&self, command: &str, entries: &[Entry]) -> Result<String>;

    /// See [`settings_files`].
    fn settings_files(&self, launch: &Project) -> Vec<(SettingsLayer, PathBuf)>;

    /// See [`config_folder`].
    fn config_folder(&self) -> Option<PathBuf>;

    /// See [`launch_folder`].
    fn launch_folder(&self) -> Option<PathBuf>;
}

/// The client that this process serves.
pub(crate) fn running() -> &'static impl Client {
    &claude_code::ClaudeCode
}

/// What a call of the tool `tool_name` does, if it touches files or runs a command.
pub fn action<'a>(tool_name: &'a str, input: &'a Value) -> Option<Action<'a>> {
    running().action(tool_name, input)
}

/// The settings files of a client that was launched in `launch`, weakest first. They need not exist.
pub fn settings_files(launch: &Project) -> Vec<(SettingsLayer, PathBuf)> {
    running().settings_files(launch)
}

/// The client's config folder: `CLAUDE_CONFIG_DIR`, or `.claude` in the home folder.
pub fn config_folder() -> Option<PathBuf> {
    running().config_folder()
}

/// The folder that the client was launched in, if it has started this process and says so.
pub fn launch_folder() -> Option<PathBuf> {
    running().launch_folder()
}
