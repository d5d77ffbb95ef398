//! The clients that run hooks: their events, their tools and their files.
//!
//! On our side of this module, events, tools and fields have Claude Code's names, whichever [`Client`] calls.

use std::path::PathBuf;

mod calls;
mod fit;
mod markers;
mod relay;
mod withheld;

pub(crate) use calls::doubt;
pub(crate) use fit::fit;
pub use markers::Refusal;

use crate::Project;
pub use crate::dialects::claude_code::files::{
    BASH_VARIABLE, FOLDER, PLUGIN_VARIABLE, PROJECT_VARIABLE, SESSION_FILES, SETTINGS_NAMES, SettingsLayer,
    config_folder, is_named_like_settings, managed_settings_folder,
};
pub(crate) use crate::dialects::claude_code::tools::matcher;
pub use crate::dialects::claude_code::tools::{action, is_tool_of_another_client};
pub use crate::dialects::claude_code::{CONTEXT_LIMIT, VERSION, transcript};
pub(crate) use crate::dialects::entries::Wish;
pub(crate) use crate::dialects::inputs::parts;
pub use crate::dialects::known::{Client, USER_WIDE_FLAG, running};
pub(crate) use crate::dialects::known::{VARIABLES, is_user_wide, set_running, set_user_wide};
pub use crate::dialects::{OWN_HOOKS_VARIABLE, TRUST_VARIABLE, launch_folder};
pub use crate::events::EVENTS;
pub use crate::events::facts::EventFacts;
pub use crate::tools::TOOLS;
pub use crate::tools::facts::{ToolFacts, is_retired_tool, tool_aliases, tool_names};
use hookset_effects::Shell;

impl Client {
    /// The shell in which it runs the agent's commands.
    pub fn shell(self) -> Shell {
        let named = |variable| {
            let shell = PathBuf::from(std::env::var_os(variable)?);
            ["zsh", "bash"]
                .into_iter()
                .find(|name| shell.file_name().is_some_and(|own| own.to_string_lossy().contains(name)))
        };
        match self {
            Self::Claude if named("CLAUDE_CODE_SHELL").or_else(|| named("SHELL")) == Some("zsh") => {
                Shell::PlainZsh
            }
            Self::Codex | Self::OpenCode | Self::Cursor if named("SHELL") == Some("zsh") => Shell::Zsh,
            _ => Shell::Bash,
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

/// The settings files of a Claude Code that was launched in `launch`, weakest first. They need not exist.
pub fn settings_files(launch: &Project) -> Vec<(SettingsLayer, PathBuf)> {
    launch.settings_files()
}
