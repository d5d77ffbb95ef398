//! Events about tool calls.

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::dialects::inputs;
use crate::effects::Effects;
use crate::payload::{Unreadable, parse_field};
use crate::permission::Update;
use crate::{Call, Tool, ToolClass};

tool_event! {
    /// A tool is about to run.
    PreToolUse can [Block, Ask, Allow, Postpone, Context, UpdateInput] {
        /// The same in every event about this call.
        tool_use_id: String,
        /// The server, for an MCP tool.
        mcp_server: Option<McpServer>,
    }
}

tool_event! {
    /// A tool has succeeded.
    PostToolUse can [Feedback, Context, UpdateOutput] {
        /// The same in every event about this call.
        tool_use_id: String,
        /// How long the tool ran.
        duration_ms: Option<u64>,
        /// The server, for an MCP tool.
        mcp_server: Option<McpServer>,
    } and
    /// The payload's `tool_response`.
    response
}

tool_event! {
    /// A tool has failed. What the model is told about that cannot be changed.
    PostToolUseFailure can [Feedback, Context] {
        /// The same in every event about this call.
        tool_use_id: String,
        /// What the model is told. For a command, its exit code and output.
        error: String,
        /// Whether the user stopped the tool.
        is_interrupt: bool,
        /// How long the tool ran.
        duration_ms: Option<u64>,
        /// The server, for an MCP tool.
        mcp_server: Option<McpServer>,
    }
}

tool_event! {
    /// The user is about to be asked whether a tool may run.
    PermissionRequest can [Grant] {
        /// The lasting permissions that the user would be offered.
        permission_suggestions: Vec<Update>,
        /// The server, for an MCP tool.
        mcp_server: Option<McpServer>,
    }
}

tool_event! {
    /// The client's auto mode has refused a call.
    PermissionDenied can [Retry] {
        /// The same in every event about this call.
        tool_use_id: String,
        /// Why.
        reason: String,
        /// The server, for an MCP tool.
        mcp_server: Option<McpServer>,
    }
}

tool_event! {
    /// A shell command in the text of a skill or slash command is about to run. No other tool event
    /// fires for it.
    PreSkillShellCommand can [Block] {
        /// Identifies the command; it names no call in the transcript.
        tool_use_id: String,
        /// The skill or slash command.
        command_name: String,
        /// Where that is defined, such as `projectSettings`.
        command_source: Option<String>,
        /// `user`, `claude` or `other`.
        invoked_by: String,
    }
}

event! {
    /// All calls of one model message are over, denied ones too. A block ends the turn.
    PostToolBatch can [Block, Context] {
        /// The calls.
        tool_calls: Vec<BatchCall>,
    }
}

/// One call of a [`PostToolBatch`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct BatchCall {
    /// The tool's name.
    pub tool_name: String,
    /// Its input.
    pub tool_input: Value,
    /// The same in every event about this call.
    pub tool_use_id: String,
    /// What the model will be told, after any hook has rewritten it.
    pub tool_response: Value,
}

/// The MCP server that a tool belongs to.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct McpServer {
    /// Its name.
    pub name: String,
    /// Where it is configured, such as `user`, `project` or `plugin`.
    pub source: String,
    /// Whether it is part of the app that started the session.
    pub built_in: bool,
}

pub(super) fn name(call: &Call, default: Option<&str>) -> Result<String> {
    let name = call.field("tool_name")?.or_else(|| default.map(String::from));
    Ok(name.ok_or_else(|| Unreadable(format!("{} needs `tool_name`", call.hook_event_name)))?)
}

fn object<T: DeserializeOwned>(call: &Call, field: &str) -> Result<T> {
    parse_field(field, call.raw_field(field).unwrap_or("{}"))
}

fn input<T: Tool>(call: &Call, tool_name: &str) -> Result<T> {
    let abridged = T::ABRIDGED.and_then(|make| inputs::without_content(call.fields()).map(make));
    let input = abridged.map_or_else(|| object(call, "tool_input"), Ok)?;
    let Some(json) = input.as_json() else { return Ok(input) };
    let Some(fields) = json.as_object() else { Err(Unreadable("`tool_input` must be an object".into()))? };
    // An MCP tool may give these names to anything.
    let mistyped = |key: &&str| fields.get(*key).is_some_and(|value| !value.is_string() && !value.is_null());
    match ["command", "file_path", "notebook_path"].into_iter().find(mistyped) {
        Some(key) if ToolClass::of(tool_name) != Some(ToolClass::Mcp) => {
            Err(Unreadable(format!("`tool_input.{key}` must be a string")))?
        }
        _ => Ok(input),
    }
}

fn effects(call: &Call, tool_name: &str, input: &impl Tool) -> Effects {
    match input.as_json() {
        Some(json) => call.effects_of(tool_name, json),
        None => call.effects_of(tool_name, &serde_json::json!(input)),
    }
}
