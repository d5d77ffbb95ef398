//! GitHub Copilot CLI. The spelling of an entry's event picks one of two forms of payload. Before a tool call
//! any exit code but 0 denies, and stderr reaches nobody.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, make_up_call_id, tool};
use super::entries::{self, OwnEntry, Wish};
use super::outputs::{Ending, Framed};
use super::said::{self, Said};
use super::{inputs, outputs};
use crate::Ability::{Allow, Ask, Block, Context, Grant, UpdateInput, UpdateOutput};
use crate::Output;
use crate::object::Object;
use crate::parts::{Decision, Parts};
use crate::payload::Payload;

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

/// The fields of the camelCase form.
const FIELDS: &str = "sessionId=session_id transcriptPath=transcript_path toolName=tool_name toolArgs=tool_input \
    toolInput=tool_input toolResult=tool_result agentId=agent_id agentType=agent_type parentAgentId=parent_agent_id \
    stopReason=stop_reason response=last_assistant_message customInstructions=custom_instructions";

/// That form names no event. The first row whose fields are all there tells it; `-` is one that we lack.
const SIGNS: &str = "hookName=PermissionRequest serverName=- transformedPrompt=- tool_result=PostToolUse \
    tool_name+error=PostToolUseFailure tool_name=PreToolUse stop_reason+agentName=SubagentStop stop_reason=Stop \
    agentName=SubagentStart errorContext=ErrorOccurred prompt=UserPromptSubmit source=SessionStart \
    reason=SessionEnd trigger=PreCompact";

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

    fn translate(&self, payload: &mut Payload) -> Result<()> {
        if payload.raw("sessionId").is_some() {
            payload.rename(FIELDS);
            let mut signs = SIGNS.split(' ').filter_map(|sign| sign.split_once('='));
            let found = signs.find(|(fields, _)| fields.split('+').all(|field| payload.raw(field).is_some()));
            if let Some((_, event)) = found.filter(|_| payload.notes.event.is_empty()) {
                payload.notes.event = event.into();
                payload.set("hook_event_name", event);
            }
        }
        // A subagent has a session of its own, with a prompt and a stop beside the events that are meant for it.
        let is_of_subagent = payload.raw("parent_agent_id").is_some();
        payload.rename("parent_agent_id=session_id");
        match payload.notes.event.as_str() {
            "-" => payload.notes.is_ignored = true,
            "UserPromptSubmit" | "Stop" => payload.notes.is_ignored = is_of_subagent,
            "SessionStart" if payload.word("source") == Some("new") => payload.set("source", "startup"),
            "ErrorOccurred" => {
                let details =
                    payload.raw("error").and_then(Object::of).and_then(|error| error.text("message"));
                payload.set("error_details", details);
                payload.set("error", "unknown");
                self.name_event(payload);
            }
            _ => {}
        }
        make_up_call_id(payload);
        translate_input(payload);
        translate_result(payload);
        Ok(())
    }

    fn render(&self, payload: &Payload, event: &str, reply: Parts) -> Output {
        let mut said = Said::of(payload, reply);
        // It has no field for the user, and nothing may put an objection at risk.
        let message = said.message.take().filter(|_| said.decision < Decision::Ask && said.output.is_none());
        let mut reply = match (event, said.permission.take()) {
            (_, Some(permission)) => permission,
            ("PreToolUse", _) => json!({
                "permissionDecision": match said.decision {
                    Decision::Pass => None,
                    Decision::Allow => Some("allow"),
                    Decision::Ask => Some("ask"),
                    Decision::Postpone | Decision::Block => Some("deny"),
                },
                "permissionDecisionReason": said.reason,
                "modifiedArgs": said.input.take().map(|input| arguments(payload, input)),
            }),
            _ => json!({
                "decision": said.block().map(|_| "block"),
                "reason": said.block(),
                "modifiedResult": said.output.as_ref().map(|text| json!({"resultType": "success", "textResultForLlm": text})),
            }),
        };
        reply["additionalContext"] = said.context.into();
        let mut output = said::printed(reply);
        output.stdout.insert_str(0, &message.map(progress).unwrap_or_default());
        output
    }

    fn render_error(&self, line: String, protects: bool) -> Output {
        let (code, stdout) = match protects {
            true => {
                (2, format!("{}\n", json!({"permissionDecision": "deny", "permissionDecisionReason": line})))
            }
            false => (0, progress(line.clone())),
        };
        Output { code, stdout, stderr: line + "\n" }
    }

    fn echoes_blocked_stops(&self) -> bool {
        true
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        entries::file(json!({"version": 1}), &self.own_entries(wish), |entry: &OwnEntry| {
            json!({
                "type": "command", "command": wish.command_line(), "matcher": entry.matcher,
                "timeoutSec": entry.timeout,
            })
        })
    }
}

fn translate_input(payload: &mut Payload) {
    inputs::unwrap_text(payload);
    if payload.word("tool_name").is_some_and(|name| crate::text::among(name, "Grep grep rg Glob glob")) {
        inputs::amend(payload, |input| {
            let Some(Ok(mut paths)) = input.raw("paths").map(serde_json::from_str::<Vec<String>>) else {
                return;
            };
            input.set("paths", paths.pop());
            if !paths.is_empty() {
                input.set("other_paths", paths);
            }
        });
    }
    inputs::translate(payload, TOOLS);
    let name = payload.word("tool_name").unwrap_or_default().to_owned();
    // In `server-tool` both may have hyphens. A tool's words are all kept, since guards go by them.
    let by_hyphen = || name.rsplit_once('-').filter(|(_, tool)| tool.contains('_')).or(name.split_once('-'));
    match name.split_once('/').or_else(by_hyphen).filter(|_| !name.starts_with("mcp__")) {
        Some((server, tool)) => inputs::name_mcp_tool(payload, server, tool),
        None if name == "Read" => inputs::amend(payload, |input| {
            let Some(Ok([first, last])) = input.raw("view_range").map(serde_json::from_str::<[i64; 2]>)
            else {
                return;
            };
            input.set("offset", first.max(1));
            if last >= first {
                input.set("limit", last.saturating_sub(first.max(1)).saturating_add(1).max(0));
            }
        }),
        None => {}
    }
}

fn translate_result(payload: &mut Payload) {
    let Some(result) = payload.raw("tool_result").and_then(Object::of) else { return };
    let text = result.raw("text_result_for_llm").or(result.raw("textResultForLlm"));
    let Some(mut printed) = text.and_then(Framed::of) else { return };
    let ending = matches!(payload.word("tool_name"), Some("Bash" | "PowerShell")).then(|| {
        let last = printed.take_last_line("<shellId: ", |rest| rest.contains(" exit code "));
        match last.and_then(|line| line.strip_suffix('>')?.rsplit(' ').next()?.parse().ok()) {
            Some(code) => Ending::Code(code),
            None if inputs::text(payload, "mode").is_some_and(|mode| mode == "async") => Ending::Background,
            None => Ending::Unknown,
        }
    });
    let response;
    (response, payload.notes.frame) = printed.response(payload);
    payload.set_raw("tool_response", response);
    payload.remove("tool_result");
    ending.into_iter().for_each(|ending| outputs::set_ending(payload, ending));
}

/// A patch is a bare string.
fn arguments(payload: &Payload, mut input: Value) -> Value {
    if payload.word("tool_name") == Some(inputs::PATCH_TOOL) { input["command"].take() } else { input }
}

/// A line that the interactive UI shows.
fn progress(message: String) -> String {
    format!("{}\n", json!({"type": "progress", "message": message}))
}
