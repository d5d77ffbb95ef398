//! Codex CLI. Its payloads are nearly ours. One key that it does not know voids a whole reply.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::wiring::{self, Wired, Wish};
use crate::Ability::{Block, Context, Grant, UpdateInput, UpdateOutput};

pub(super) struct Codex;

const EVENTS: &[EventRow] = &[
    // After `ask` it runs the call.
    event("PreToolUse", "PreToolUse", &[Block, Context, UpdateInput]),
    event("PostToolUse", "PostToolUse", &[Context, UpdateOutput]),
    event("PermissionRequest", "PermissionRequest", &[Grant]),
    event("UserPromptSubmit", "UserPromptSubmit", &[Block, Context]),
    event("Stop", "Stop", &[Block]),
    event("SubagentStart", "SubagentStart", &[Context]),
    event("SubagentStop", "SubagentStop", &[Block]),
    event("SessionStart", "SessionStart", &[Context]),
    event("SessionEnd", "SessionEnd", &[]),
    event("PreCompact", "PreCompact", &[]),
    event("PostCompact", "PostCompact", &[]),
    event("Interrupt", "Interrupt", &[]),
];

const TOOLS: &[ToolRow] = &[
    tool("Bash", "Bash", ""),
    tool("apply_patch", "apply_patch Edit Write", ""),
    tool("view_image", "Read", "path=file_path"),
    tool("read_mcp_resource", "ReadMcpResourceTool", ""),
    tool("spawn_agent collaborationspawn_agent", "Agent", "message=prompt"),
];

impl Dialect for Codex {
    fn events(&self) -> &'static [EventRow] {
        EVENTS
    }

    fn tools(&self) -> &'static [ToolRow] {
        TOOLS
    }

    fn mcp_pattern(&self) -> &'static str {
        "mcp__.*"
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        wiring::file(Value::Null, &self.wired(wish), |entry: &Wired| {
            // On `Stop` this would loop without end.
            let closes = match entry.event {
                "PreToolUse" => wish.protects,
                "PostToolUse" => wish.protects && wish.rewrites_output,
                _ => false,
            };
            let handler = json!({
                "type": "command", "command": wish.command_line(), "timeout": entry.timeout,
                "onFailure": closes.then_some("block"),
            });
            json!({"matcher": entry.matcher, "hooks": [handler]})
        })
    }
}
