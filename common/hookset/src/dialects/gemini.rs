//! Gemini CLI. It has its own names for events and tools, and JSON on stdout overrides the exit code.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, make_up_call_id, tool};
use super::entries::{self, OwnEntry, Wish};
use super::outputs::{Ending, Framed};
use super::said::{self, Said};
use super::{inputs, outputs};
use crate::Ability::{Block, Context, UpdateInput, UpdateOutput};
use crate::object::Object;
use crate::parts::Parts;
use crate::payload::Payload;
use crate::{Output, planted};

pub(super) struct Gemini;

// Not `PreCompress`, which comes before every request to the model.
const EVENTS: &[EventRow] = &[
    // A question hangs a headless run, and nothing tells a hook whether a run is one.
    event("PreToolUse", "BeforeTool", &[Block, UpdateInput]),
    event("PostToolUse", "AfterTool", &[Context, UpdateOutput]),
    event("PostToolUseFailure", "AfterTool", &[Context]),
    event("UserPromptSubmit", "BeforeAgent", &[Block, Context]),
    event("Stop", "AfterAgent", &[Block]),
    event("SessionStart", "SessionStart", &[Context]),
    event("SessionEnd", "SessionEnd", &[]),
    event("Notification", "Notification", &[]),
];

const TOOLS: &[ToolRow] = &[
    tool("run_shell_command", "Bash", "is_background=run_in_background"),
    tool("read_file", "Read", "start_line=offset"),
    tool("write_file", "Write", ""),
    tool("replace", "Edit", "allow_multiple=replace_all"),
    tool("grep_search", "Grep", "dir_path=path include_pattern=glob"),
    tool("glob", "Glob", "dir_path=path"),
    tool("web_fetch", "WebFetch", ""),
    tool("google_web_search", "WebSearch", ""),
    tool("invoke_agent", "Agent", "agent_name=subagent_type"),
    tool("read_mcp_resource", "ReadMcpResourceTool", ""),
];

impl Dialect for Gemini {
    fn events(&self) -> &'static [EventRow] {
        EVENTS
    }

    fn tools(&self) -> &'static [ToolRow] {
        TOOLS
    }

    fn mcp_pattern(&self) -> &'static str {
        "mcp_.*"
    }

    fn translate(&self, payload: &mut Payload) -> Result<()> {
        self.name_event(payload);
        payload.rename("prompt_response=last_assistant_message");
        if payload.word("notification_type") == Some("ToolPermission") {
            payload.set("notification_type", "permission_prompt");
        }
        make_up_call_id(payload);
        let mcp = payload.raw("mcp_context").and_then(Object::of);
        match mcp.and_then(|mcp| mcp.text("server_name").zip(mcp.text("tool_name"))) {
            Some((server, tool)) => inputs::name_mcp_tool(payload, &server, &tool),
            None => translate_input(payload),
        }
        translate_response(payload);
        Ok(())
    }

    fn render(&self, payload: &Payload, _: &str, reply: Parts) -> Output {
        let mut said = Said::of(payload, reply);
        said.replace_output_by_block();
        let specific = json!({"tool_input": said.input, "additionalContext": said.context});
        said::printed(json!({
            "decision": said.block().map(|_| "deny"),
            "reason": said.block(),
            "systemMessage": said.message,
            "continue": said.turn_end.as_ref().map(|_| false),
            "stopReason": said.turn_end,
            "hookSpecificOutput": said::specific(&payload.notes.event, specific),
        }))
    }

    fn ends_turns(&self) -> bool {
        true
    }

    fn echoes_blocked_stops(&self) -> bool {
        true
    }

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        entries::file(Value::Null, &self.own_entries(wish), |entry: &OwnEntry| {
            let timeout = entry.timeout.map(|seconds| seconds.saturating_mul(1000));
            let emptied = || planted::STARTING.split(' ').map(|name| (name, "")).collect::<Value>();
            let handler = json!({
                "type": "command", "command": wish.command_line(), "timeout": timeout,
                "env": wish.is_user_wide.then(emptied),
            });
            json!({"matcher": entry.matcher, "hooks": [handler]})
        })
    }
}

fn translate_input(payload: &mut Payload) {
    let sent = payload.word("tool_name").unwrap_or_default().to_owned();
    inputs::translate(payload, TOOLS);
    match sent.as_str() {
        "run_shell_command" => inputs::enter_folder(payload, "dir_path"),
        "grep_search" => inputs::amend(payload, |input| {
            let names_only = input.raw("names_only") == Some("true");
            input.set("output_mode", if names_only { "files_with_matches" } else { "content" });
        }),
        // The addresses are somewhere in the prompt.
        "web_fetch" => inputs::amend(payload, |input| {
            let prompt = input.text("prompt").unwrap_or_default();
            let url = prompt.split_whitespace().find(|word| word.contains("://"));
            url.filter(|_| input.raw("url").is_none()).into_iter().for_each(|url| input.set("url", url));
        }),
        name => {
            if let Some((server, tool)) = name.strip_prefix("mcp_").and_then(|name| name.split_once('_'))
                && !server.is_empty()
            {
                inputs::name_mcp_tool(payload, server, tool);
            }
        }
    }
}

fn translate_response(payload: &mut Payload) {
    let Some(sent) = payload.raw("tool_response").and_then(Object::of) else { return };
    // After an error, its message is all that the model gets.
    let error = sent.raw("error").and_then(Object::of);
    let Some(said) = error.as_ref().and_then(|error| error.raw("message")).or(sent.raw("llmContent")) else {
        return;
    };
    let has_failed = error.is_some();
    let printed = Framed::of(said).filter(|_| payload.word("tool_name") == Some("Bash") && !has_failed);
    let Some(mut printed) = printed else {
        payload.set_raw("tool_response", outputs::response(payload, said));
        if has_failed {
            outputs::set_failure(payload, "");
        }
        return;
    };
    let are_numbers = |rest: &str| rest.split(", ").all(|number| number.parse::<i32>().is_ok());
    printed.take_start(r"<untrusted_context>\n");
    printed.take_start("Output: ");
    printed.take_last_line("</untrusted_context>", str::is_empty);
    let has_ended = printed.take_last_line("Process Group PGID: ", are_numbers).is_some();
    printed.take_last_line("Background PIDs: ", are_numbers);
    let signal = printed.take_last_line("Signal: ", are_numbers);
    let code = printed.take_last_line("Exit Code: ", are_numbers).and_then(|code| code.parse().ok());
    let input = payload.raw("tool_input").and_then(Object::of).unwrap_or_default();
    let ending = match code {
        Some(code) => Ending::Code(code),
        None if has_ended && signal.is_none() => Ending::Code(0),
        None if input.raw("run_in_background") == Some("true") => Ending::Background,
        None => Ending::Unknown,
    };
    let response;
    (response, payload.notes.frame) = printed.response(payload);
    payload.set_raw("tool_response", response);
    outputs::set_ending(payload, ending);
}
