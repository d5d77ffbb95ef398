//! The client that runs the hooks: its events, its tools and its files. So far that is Claude Code.

mod claude_code;

pub use claude_code::facts::{
    CONTEXT_LIMIT, EventFacts, ToolFacts, VERSION, is_retired_tool, tool_aliases, tool_names,
};
pub use claude_code::files::{SettingsLayer, config_folder, settings_files};
pub use claude_code::markers::Refusal;
pub use claude_code::transcript;

pub use crate::events::EVENTS;
pub use crate::tools::TOOLS;
use crate::{ToolClass, ToolClasses};

/// The variable that says whether a project is trusted. See [`Project::is_trusted`](crate::Project::is_trusted).
pub const TRUST_VARIABLE: &str = "HOOKSET_TRUST";

/// All that differs between clients. Payloads, events and tools have Claude Code's names on our side of it.
pub(crate) trait Client {
    /// The class of the tool with this name, if it has one.
    fn class_of(&self, tool: &str) -> Option<ToolClass>;

    /// The matcher of an entry that takes these classes of tools on `event`.
    fn matcher(&self, event: &str, classes: ToolClasses) -> String;
}

/// The client that this process serves.
pub(crate) fn running() -> &'static impl Client {
    &claude_code::ClaudeCode
}
