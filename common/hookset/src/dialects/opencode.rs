//! OpenCode, which runs hooks through hookset's plugin.

use super::dialect::{Dialect, EventRow, ToolRow, event, tool};
use crate::Ability::{Block, Context, UpdateInput, UpdateOutput};

pub(super) struct OpenCode;

const EVENTS: &[EventRow] = &[
    event("PreToolUse", "PreToolUse", &[Block, UpdateInput]),
    event("PostToolUse", "PostToolUse", &[Context, UpdateOutput]),
    event("PostToolUseFailure", "PostToolUse", &[Context]),
    event("UserPromptSubmit", "UserPromptSubmit", &[Block, Context]),
    event("Stop", "Stop", &[Block]),
    event("SessionStart", "SessionStart", &[Context]),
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
    tool("apply_patch", "apply_patch Edit Write", "patchText=command"),
    tool("grep", "Grep", "include=glob"),
    tool("glob", "Glob", ""),
    tool("webfetch", "WebFetch", ""),
    tool("task subagent", "Agent", ""),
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
}
