//! Codex CLI. Its payloads are nearly ours. One key that it does not know voids a whole reply.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::entries::{self, OwnEntry, Wish};
use super::outputs::Ending;
use super::said::{self, Said};
use super::{inputs, outputs};
use crate::Ability::{Block, Context, Grant, UpdateInput, UpdateOutput};
use crate::Output;
use crate::object::Object;
use crate::parts::Parts;
use crate::payload::Payload;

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

    fn translate(&self, payload: &mut Payload) -> Result<()> {
        payload.rename("turn_id=prompt_id");
        let is_of_subagent = payload.raw("agent_id").is_some();
        payload.notes.is_ignored = is_of_subagent && payload.notes.event == "UserPromptSubmit";
        inputs::translate(payload, TOOLS);
        let tool = payload.word("tool_name").unwrap_or_default().to_owned();
        // A command's `cwd` is its own. Hooks are started in the session's.
        if tool == "Bash" || payload.raw("parent_tool_use_id").is_some() {
            payload.notes.session_folder = std::env::current_dir().ok();
        }
        let server = tool.strip_prefix("mcp__").and_then(|name| name.rsplit_once("__"));
        if let Some((server, tool)) = server {
            inputs::name_mcp_tool(payload, server, tool);
        }
        let Some(sent) = payload.raw("tool_response") else { return Ok(()) };
        let response = match Object::of(sent) {
            Some(result) if server.is_some() => mcp_parts(&result).unwrap_or_else(|| sent.into()),
            Some(_) => return Ok(()),
            None => outputs::response(payload, sent),
        };
        payload.set_raw("tool_response", response);
        if tool == "Bash" {
            outputs::set_ending(payload, Ending::Unknown);
        }
        Ok(())
    }

    fn render(&self, payload: &Payload, event: &str, reply: Parts) -> Output {
        let mut said = Said::of(payload, reply);
        said.replace_output_by_block();
        let (is_call, block) = (event == "PreToolUse", said.block());
        // A changed input counts only with an `allow`, which approves nothing else.
        let input = said.input.as_ref().filter(|_| block.is_none());
        let decision = block.map(|_| "deny").or(input.map(|_| "allow"));
        let specific = json!({
            "permissionDecision": decision.filter(|_| is_call),
            "permissionDecisionReason": block.filter(|_| is_call),
            "updatedInput": input,
            "additionalContext": said.context,
            "decision": said.permission,
        });
        let block = block.filter(|_| !is_call);
        said::printed(json!({
            "decision": block.map(|_| "block"),
            "reason": block,
            "systemMessage": said.message,
            "hookSpecificOutput": said::specific(event, specific),
        }))
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        entries::file(Value::Null, &self.own_entries(wish), |entry: &OwnEntry| {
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

/// An MCP result as a list of parts. The model gets structured content as text too.
fn mcp_parts(result: &Object) -> Option<String> {
    let parts = result.raw("content")?;
    let Some(structured) = result.raw("structuredContent") else { return Some(parts.into()) };
    let mut parts: Vec<Value> = serde_json::from_str(parts).ok()?;
    parts.push(json!({"type": "text", "text": structured}));
    Some(Value::from(parts).to_string())
}
