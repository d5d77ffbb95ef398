//! What Claude Code's tools are, by name.

use crate::{ToolClass, ToolClasses};

const MCP_PREFIX: &str = "mcp__";

/// With spaces between them. MCP tools are known by their prefix.
fn names(class: ToolClass) -> &'static str {
    match class {
        ToolClass::Shell => "Bash Monitor PowerShell",
        ToolClass::Reads => "Read",
        ToolClass::Edits => "Write Edit MultiEdit NotebookEdit",
        ToolClass::Searches => "Grep",
        ToolClass::Fetches => "WebFetch ReadMcpResourceTool",
        ToolClass::Agents => "Agent",
        ToolClass::Messages => "SendMessage",
        ToolClass::Mcp => "",
    }
}

pub(super) fn class_of(tool: &str) -> Option<ToolClass> {
    if tool.starts_with(MCP_PREFIX) {
        return Some(ToolClass::Mcp);
    }
    ToolClass::ALL.into_iter().find(|class| names(*class).split_ascii_whitespace().any(|name| name == tool))
}

pub(super) fn matcher(event: &str, classes: ToolClasses) -> String {
    // A Monitor call is over as soon as its command has started, so it has nothing to tell afterwards.
    let is_worth_a_start = |name: &&str| *name != "Monitor" || !event.starts_with("PostToolUse");
    let own = classes.iter().flat_map(|class| names(class).split_ascii_whitespace());
    let own = own.filter(is_worth_a_start).collect::<Vec<_>>().join("|");
    match classes.contains(ToolClass::Mcp) {
        false => own,
        true if own.is_empty() => format!("^{MCP_PREFIX}"),
        true => format!("^({own}|{MCP_PREFIX}.*)$"),
    }
}
