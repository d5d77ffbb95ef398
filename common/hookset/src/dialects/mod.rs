//! What differs between clients: one file for each, and what they share. It lies below events and replies, which
//! [`client`](crate::client) joins it with.

use std::path::PathBuf;

pub(crate) mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod dialect;
pub(crate) mod entries;
mod gemini;
pub(crate) mod inputs;
pub(crate) mod known;
mod opencode;
mod outputs;
mod own_form;
mod rows;
mod said;
mod sender;

pub(crate) use claude_code::files::FOLDER;
use claude_code::files::PROJECT_VARIABLE;
pub(crate) use claude_code::tools::action;
use dialect::Dialect;
pub(crate) use known::{Client, is_user_wide, running};
pub(crate) use outputs::OUTCOME_UNKNOWN;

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
}

/// The folder that the client was launched in, if it has started this process and says so.
pub fn launch_folder() -> Option<PathBuf> {
    // The others would only pass on what they have inherited.
    let says = !matches!(running(), Client::Codex | Client::OpenCode);
    known::folder_in(PROJECT_VARIABLE).filter(|_| says)
}
