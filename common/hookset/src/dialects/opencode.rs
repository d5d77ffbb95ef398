//! OpenCode, which runs hooks through hookset's plugin, `bins/hookctl/src/plugin/hookset.js`.
//!
//! The plugin uses our names for events and fields, and OpenCode's for tools and their inputs. After a call it sends
//! the text that the model would get, with `exit_code` or `is_error`.

use anyhow::Result;
use serde_json::json;

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::inputs;
use super::outputs::{self, Ending};
use super::said::{self, Said};
use crate::Ability::{Block, Context, UpdateInput, UpdateOutput};
use crate::Output;
use crate::object::Object;
use crate::parts::Parts;
use crate::payload::Payload;

pub(super) struct OpenCode;

const EVENTS: &[EventRow] = &[
    // A plugin of version 1 cannot ask.
    event("PreToolUse", "PreToolUse", &[Block, UpdateInput]),
    event("PostToolUse", "PostToolUse", &[Context, UpdateOutput]),
    event("PostToolUseFailure", "PostToolUse", &[Context]),
    event("UserPromptSubmit", "UserPromptSubmit", &[Block, Context]),
    event("Stop", "Stop", &[Block]),
    event("SessionStart", "SessionStart", &[Context]),
    event("SessionEnd", "SessionEnd", &[]),
    // Only in version 1.
    event("Notification", "Notification", &[]),
    event("PostCompact", "PostCompact", &[]),
];

const TOOLS: &[ToolRow] = &[
    tool("bash shell", "Bash", "background=run_in_background"),
    tool("read", "Read", "filePath=file_path path=file_path"),
    tool("write", "Write", "filePath=file_path path=file_path"),
    tool(
        "edit",
        "Edit",
        "filePath=file_path path=file_path oldString=old_string newString=new_string replaceAll=replace_all",
    ),
    tool("apply_patch patch", "apply_patch Edit Write", "patchText=command"),
    tool("grep", "Grep", "include=glob"),
    tool("glob", "Glob", ""),
    tool("webfetch", "WebFetch", ""),
    tool("websearch", "WebSearch", ""),
    tool("read_mcp_resource opencode_read_mcp_resource", "ReadMcpResourceTool", ""),
    tool("task subagent", "Agent", "agent=subagent_type"),
];

impl Dialect for OpenCode {
    fn events(&self) -> &'static [EventRow] {
        EVENTS
    }

    fn tools(&self) -> &'static [ToolRow] {
        TOOLS
    }

    fn mcp_pattern(&self) -> &'static str {
        ".*_.*"
    }

    fn translate(&self, payload: &mut Payload) -> Result<()> {
        translate_input(payload);
        translate_response(payload)
    }

    fn render(&self, payload: &Payload, _: &str, reply: Parts) -> Output {
        let said = Said::of(payload, reply);
        said::printed(json!({
            "refusal": said.block(),
            "context": said.context,
            "message": said.message,
            "input": said.input,
            "output": said.output,
        }))
    }
}

fn translate_input(payload: &mut Payload) {
    inputs::translate(payload, TOOLS);
    match payload.word("tool_name").unwrap_or_default().to_owned().as_str() {
        "Bash" => inputs::enter_folder(payload, "workdir"),
        "Grep" => inputs::amend(payload, |input| input.set("output_mode", "content")),
        inputs::PATCH_TOOL => {}
        // In `server_tool` both may have underscores. A tool's words are all kept, since guards go by them.
        name => {
            if let Some((server, tool)) = name.split_once('_').filter(|_| !name.starts_with("mcp__")) {
                inputs::name_mcp_tool(payload, server, tool);
            }
        }
    }
}

fn translate_response(payload: &mut Payload) -> Result<()> {
    let Some(said) = payload.raw("tool_response") else { return Ok(()) };
    payload.set_raw("tool_response", outputs::response(payload, said));
    if payload.raw("is_error") == Some("true") {
        outputs::set_failure(payload, "");
    } else if payload.word("tool_name") == Some("Bash") {
        let input = payload.raw("tool_input").and_then(Object::of).unwrap_or_default();
        let ending = match payload.get("exit_code")? {
            Some(code) => Ending::Code(code),
            None if input.raw("run_in_background") == Some("true") => Ending::Background,
            None => Ending::Unknown,
        };
        outputs::set_ending(payload, ending);
    }
    Ok(())
}
