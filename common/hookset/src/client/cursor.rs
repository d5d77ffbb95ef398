//! Cursor, from its documentation alone. Before a call, a reply with anything outside its schema blocks.

use anyhow::Result;
use serde_json::json;

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::wiring::{self, Wired, Wish};
use crate::Ability::{Block, Context, UpdateInput};

pub(super) struct Cursor;

const EVENTS: &[EventRow] = &[
    event("PreToolUse", "preToolUse", &[Block, UpdateInput]),
    event("PostToolUse", "postToolUse", &[Context]),
    event("PostToolUseFailure", "postToolUseFailure postToolUse", &[]),
    event("UserPromptSubmit", "beforeSubmitPrompt", &[Block]),
    event("Stop", "stop", &[Block]),
    event("SubagentStart", "subagentStart", &[]),
    event("SubagentStop", "subagentStop", &[Block]),
    event("SessionStart", "sessionStart", &[Context]),
    event("SessionEnd", "sessionEnd", &[]),
    event("PreCompact", "preCompact", &[]),
];

// Only Shell's input is documented, so each likely name of a path is taken.
const PATH_KEYS: &str = "path=file_path target_file=file_path filePath=file_path contents=content";

const TOOLS: &[ToolRow] = &[
    tool("Shell", "Bash", ""),
    tool("Read", "Read", PATH_KEYS),
    tool("Write", "Write Edit", PATH_KEYS),
    // Whoever watches commands for what they delete must see this too.
    tool("Delete", "apply_patch Bash Edit Write", PATH_KEYS),
    tool("Grep", "Grep", "file_path=path"),
    tool("Task", "Agent", ""),
];

impl Dialect for Cursor {
    fn events(&self) -> &'static [EventRow] {
        EVENTS
    }

    fn tools(&self) -> &'static [ToolRow] {
        TOOLS
    }

    fn mcp_pattern(&self) -> &'static str {
        "MCP:.*"
    }

    // Not `failClosed`: with it, a hook that has no opinion blocks.
    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        wiring::file(
            json!({"version": 1}),
            &self.wired(wish),
            |entry: &Wired| json!({"command": wish.command_line(), "matcher": entry.matcher, "timeout": entry.timeout}),
        )
    }
}
