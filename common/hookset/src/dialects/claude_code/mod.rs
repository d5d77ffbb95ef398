//! Claude Code.

use std::env;
use std::time::Duration;

use anyhow::Result;

mod entries;
pub(crate) mod files;
pub(crate) mod tools;
pub mod transcript;

use super::dialect::{Dialect, EventRow, ToolRow};
use super::entries::Wish;

/// The version of Claude Code that the events and tools were checked against.
pub const VERSION: &str = "2.1.358";

/// The most characters of context that the client hands to the model whole.
pub const CONTEXT_LIMIT: usize = 10_000;

pub(super) struct ClaudeCode;

/// Its names are ours, so it has no tables. What each event takes is declared with the event.
impl Dialect for ClaudeCode {
    fn events(&self) -> &'static [EventRow] {
        &[]
    }

    fn tools(&self) -> &'static [ToolRow] {
        &[]
    }

    fn mcp_pattern(&self) -> &'static str {
        "mcp__.*"
    }

    fn ends_turns(&self) -> bool {
        true
    }

    fn announce_late_reply(&self, timeout: Duration) -> String {
        format!("{{\"async\":true,\"asyncTimeout\":{}}}\n", timeout.as_millis())
    }

    fn has_terminal(&self) -> bool {
        env::var_os("CLAUDE_CODE_ENTRYPOINT").is_none_or(|entry| entry == "cli")
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        entries::settings(wish.program, &wish.args(), wish.entries)
    }
}
