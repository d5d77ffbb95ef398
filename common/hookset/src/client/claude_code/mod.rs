//! Claude Code.

use std::env;
use std::time::Duration;

use anyhow::Result;

mod entries;
pub(super) mod facts;
pub(super) mod files;
pub(super) mod markers;
pub(super) mod reply;
pub(super) mod tools;
pub mod transcript;
mod withheld;

use super::dialect::{Dialect, EventRow, ToolRow};
use super::wiring::Wish;
use crate::Ability;
use crate::payload::Payload;
use facts::EventFacts;

pub(super) struct ClaudeCode;

/// Its names are ours, so it has no tables.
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

    fn can(&self, _: &Payload, event: &str, ability: Ability) -> bool {
        // Of an event that is newer than this crate, the hook's author knows more.
        EventFacts::named(event).is_none_or(|facts| facts.can(ability))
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
