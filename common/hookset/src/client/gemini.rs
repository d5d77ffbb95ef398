//! Gemini CLI. It has its own names for events and tools, and JSON on stdout overrides the exit code.

use anyhow::Result;
use serde_json::{Value, json};

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use super::wiring::{self, Wired, Wish};
use crate::Ability::{Block, Context, UpdateInput, UpdateOutput};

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

    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        wiring::file(Value::Null, &self.wired(wish), |entry: &Wired| {
            let timeout = entry.timeout.map(|seconds| seconds.saturating_mul(1000));
            let handler = json!({"type": "command", "command": wish.command_line(), "timeout": timeout});
            json!({"matcher": entry.matcher, "hooks": [handler]})
        })
    }
}
