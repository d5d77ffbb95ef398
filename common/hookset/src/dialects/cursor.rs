//! Cursor, from its documentation alone. Before a call, a reply with anything outside its schema blocks.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::entries::{self, OwnEntry, Wish};
use super::outputs::Ending;
use super::said::{self, Said};
use super::{inputs, outputs};
use crate::Ability::{self, Ask, Block, Context, UpdateInput, UpdateOutput};
use crate::Output;
use crate::object::Object;
use crate::parts::{Decision, Parts};
use crate::payload::Payload;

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

/// Events for one kind of tool, which hookset does not ask for but a user may. Each has our event, its tool and the
/// fields that make up the input.
const NARROW_EVENTS: [(&str, &str, &str, &str); 6] = [
    ("beforeShellExecution", "PreToolUse", "Shell", "command"),
    ("afterShellExecution", "PostToolUse", "Shell", "command"),
    ("beforeReadFile", "PreToolUse", "Read", "file_path"),
    ("afterFileEdit", "PostToolUse", "Write", "file_path edits"),
    ("beforeMCPExecution", "PreToolUse", "", ""),
    ("afterMCPExecution", "PostToolUse", "", ""),
];

const FIELDS: &str = "conversation_id=session_id generation_id=prompt_id error_message=error \
    subagent_type=agent_type output=tool_output result_json=tool_output";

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

    fn translate(&self, payload: &mut Payload) -> Result<()> {
        self.name_event(payload);
        payload.rename(FIELDS);
        let root = payload.get::<Vec<String>>("workspace_roots")?.and_then(|roots| roots.into_iter().next());
        if payload.word("cwd").is_none_or(str::is_empty) {
            payload.set("cwd", root.clone());
        }
        payload.notes.session_folder = root.map(Into::into);
        if let Ok(Some(duration)) = payload.get::<f64>("duration") {
            payload.set("duration_ms", duration as u64);
        }
        if let Some(count) = payload.get::<u64>("loop_count")? {
            payload.set("stop_hook_active", count > 0);
        }
        match (payload.notes.event.as_str(), payload.word("status").or(payload.word("failure_type"))) {
            ("sessionStart", _) => payload.set("source", "startup"),
            ("stop", Some("aborted")) => payload.set("hook_event_name", "Interrupt"),
            ("stop", Some("error")) => payload.set("hook_event_name", "StopFailure"),
            ("postToolUseFailure", Some("permission_denied")) => {
                payload.set("hook_event_name", "PermissionDenied");
                payload.rename("error=reason");
            }
            _ => {}
        }
        translate_input(payload);
        translate_output(payload);
        Ok(())
    }

    fn can(&self, payload: &Payload, event: &str, ability: Ability) -> bool {
        let is_mcp = || payload.raw("mcp_server").is_some();
        match payload.notes.event.as_str() {
            "beforeShellExecution" | "beforeMCPExecution" => matches!(ability, Block | Ask),
            "beforeReadFile" => ability == Block,
            sent if sent.starts_with("after") => false,
            "postToolUse" if event != "PreToolUse" => {
                ability == Context || ability == UpdateOutput && is_mcp()
            }
            _ => self.event(event).is_some_and(|row| row.can.contains(&ability)),
        }
    }

    fn render(&self, payload: &Payload, event: &str, reply: Parts) -> Output {
        let output = reply.output().cloned();
        let said = Said::of(payload, reply);
        let objection = said.reason.as_ref().filter(|_| said.decision >= Decision::Ask);
        let reply = match event {
            "PreToolUse" => json!({
                "permission": match said.decision {
                    Decision::Ask => Some("ask"),
                    Decision::Block => Some("deny"),
                    _ => said.input.as_ref().map(|_| "allow"),
                },
                "user_message": objection,
                "agent_message": objection.filter(|_| payload.notes.event != "beforeReadFile"),
                "updated_input": said.input,
            }),
            "UserPromptSubmit" => json!({"continue": objection.map(|_| false), "user_message": objection}),
            "Stop" | "SubagentStop" => json!({"followup_message": objection}),
            "PreCompact" => json!({"user_message": said.message}),
            _ => {
                json!({"additional_context": said.context, "updated_mcp_tool_output": output.map(mcp_result)})
            }
        };
        // Its log of hooks is the only place for a word to the user.
        Output {
            stderr: said.message.map(|message| message + "\n").unwrap_or_default(),
            ..said::printed(reply)
        }
    }

    // Nobody would see an error, and the call would run.
    fn render_error(&self, line: String, protects: bool) -> Output {
        Output { code: if protects { 2 } else { 1 }, stdout: String::new(), stderr: line + "\n" }
    }

    fn echoes_blocked_stops(&self) -> bool {
        true
    }

    // Not `failClosed`: with it, a hook that has no opinion blocks.
    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        entries::file(
            json!({"version": 1}),
            &self.own_entries(wish),
            |entry: &OwnEntry| json!({"command": wish.command_line(), "matcher": entry.matcher, "timeout": entry.timeout}),
        )
    }
}

fn translate_input(payload: &mut Payload) {
    if let Some((_, event, tool, fields)) = NARROW_EVENTS.iter().find(|row| row.0 == payload.notes.event) {
        payload.set("hook_event_name", *event);
        if tool.is_empty() {
            let name = payload.word("tool_name").unwrap_or_default().trim_start_matches("MCP:");
            payload.set("tool_name", format!("MCP:{name}"));
        } else {
            let given = fields.split(' ').filter_map(|field| Some((field, payload.raw(field)?)));
            payload.set_raw("tool_input", crate::object::joined(given));
            payload.set("tool_name", *tool);
        }
    }
    inputs::unwrap_text(payload);
    let sent = payload.word("tool_name").unwrap_or_default().to_owned();
    inputs::translate(payload, TOOLS);
    match sent.as_str() {
        "Shell" => inputs::enter_folder(payload, "working_directory"),
        "Write" if inputs::has(payload, "new_string") || inputs::has(payload, "edits") => {
            payload.set("tool_name", "Edit")
        }
        // What it shows by default is not documented.
        "Grep" if !inputs::has(payload, "output_mode") => {
            inputs::amend(payload, |input| input.set("output_mode", "content"))
        }
        "Delete" => {
            let path = inputs::text(payload, "file_path").filter(|path| !path.contains('\n'));
            let patch = path.map(|path| format!("*** Begin Patch\n*** Delete File: {path}\n*** End Patch"));
            payload.set("tool_input", json!({"command": patch.unwrap_or_default()}));
        }
        name => {
            if let Some(tool) = name.strip_prefix("MCP:") {
                inputs::name_mcp_tool(payload, inputs::SOME_SERVER, tool);
            }
        }
    }
}

/// The output is JSON in a string, or else plain text.
fn translate_output(payload: &mut Payload) {
    let Some(sent) = payload.raw("tool_output") else { return };
    let is_json = |json: &String| serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok();
    let inner = sent.starts_with("\"{").then(|| serde_json::from_str(sent).ok().filter(is_json)).flatten();
    let is_command = payload.word("tool_name") == Some("Bash");
    let json = inner.as_deref().unwrap_or(sent);
    let result = Object::of(json).unwrap_or_default();
    let code = result.raw("exitCode").and_then(|code| code.parse().ok());
    let response = match result.raw("output").or(result.raw("content")) {
        _ if is_command && result.raw("stdout").is_some()
            || payload.raw("mcp_server").is_some() && !result.is_empty() =>
        {
            json.into()
        }
        Some(text) => outputs::response(payload, text),
        None => outputs::response(payload, sent),
    };
    payload.set_raw("tool_response", response);
    payload.remove("tool_output");
    if is_command {
        outputs::set_ending(payload, code.map_or(Ending::Unknown, Ending::Code));
    }
}

/// An MCP result is an object.
fn mcp_result(response: Value) -> Value {
    match response {
        Value::String(text) => json!({"content": [{"type": "text", "text": text}]}),
        Value::Array(parts) => json!({"content": parts}),
        result => result,
    }
}
