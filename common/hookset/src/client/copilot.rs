//! GitHub Copilot CLI. The spelling of an entry's event picks one of two forms of payload. Before a tool call
//! any exit code but 0 denies, and stderr reaches nobody.

use anyhow::Result;
use serde_json::json;

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::wiring::{self, Wired, Wish};
use crate::Ability::{Allow, Ask, Block, Context, Grant, UpdateInput, UpdateOutput};

pub(super) struct Copilot;

const EVENTS: &[EventRow] = &[
    event("PreToolUse", "PreToolUse", &[Block, Ask, Allow, Context, UpdateInput]),
    event("PostToolUse", "PostToolUse", &[Context, UpdateOutput]),
    // A command that fails counts as a success there.
    event("PostToolUseFailure", "PostToolUseFailure PostToolUse", &[Context]),
    event("PermissionRequest", "PermissionRequest", &[Grant]),
    event("UserPromptSubmit", "UserPromptSubmit", &[Block, Context]),
    event("Stop", "Stop", &[Block]),
    event("StopFailure", "ErrorOccurred", &[]),
    event("SubagentStart", "SubagentStart", &[Context]),
    event("SubagentStop", "SubagentStop", &[Block]),
    event("SessionStart", "SessionStart", &[Context]),
    event("SessionEnd", "SessionEnd", &[]),
    event("PreCompact", "PreCompact", &[]),
    event("Notification", "Notification", &[]),
];

const TOOLS: &[ToolRow] = &[
    tool("Bash bash", "Bash", ""),
    tool("powershell", "PowerShell", ""),
    tool("Read view", "Read", "path=file_path"),
    tool("Write create", "Write", "path=file_path file_text=content"),
    // A patch comes as `Edit` too, and may make a file.
    tool("Edit edit apply_patch", "Edit Write", "path=file_path old_str=old_string new_str=new_string"),
    tool("Grep grep rg", "Grep", "paths=path"),
    tool("Glob glob", "Glob", "paths=path"),
    tool("WebFetch web_fetch", "WebFetch", ""),
    tool("Agent task", "Agent", "agent_type=subagent_type"),
];

impl Dialect for Copilot {
    fn events(&self) -> &'static [EventRow] {
        EVENTS
    }

    fn tools(&self) -> &'static [ToolRow] {
        TOOLS
    }

    fn mcp_pattern(&self) -> &'static str {
        ".*-.*"
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        wiring::file(json!({"version": 1}), &self.wired(wish), |entry: &Wired| {
            json!({
                "type": "command", "command": wish.command_line(), "matcher": entry.matcher,
                "timeoutSec": entry.timeout,
            })
        })
    }
}
