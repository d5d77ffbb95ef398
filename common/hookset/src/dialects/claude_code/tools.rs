//! What Claude Code's tools are, by name.

use serde_json::Value;

use crate::dialects::inputs::PATCH_TOOL;
use crate::{ToolClass, ToolClasses};
use hookset_effects::{Action, among};

const MCP_PREFIX: &str = "mcp__";

// Cursor and Copilot CLI run these entries too, and do not translate every name in a regex.
const CURSORS_TOOLS: &str = "Shell|Delete";
const OTHERS_MCP: &str = "MCP:.*|.*-.*";

/// Whether a matcher in Claude Code's settings may name this tool for the sake of another client that runs them.
pub fn is_tool_of_another_client(name: &str) -> bool {
    CURSORS_TOOLS.split('|').any(|tool| tool == name)
}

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
        ToolClass::Worktrees => "ExitWorktree",
        ToolClass::Mcp => "",
    }
}

impl ToolClass {
    /// The class of the tool called `tool`. Many, such as those that keep a task list, have none.
    pub fn of(tool: &str) -> Option<Self> {
        if tool.starts_with(MCP_PREFIX) {
            return Some(Self::Mcp);
        }
        if tool == PATCH_TOOL {
            return Some(Self::Edits);
        }
        Self::ALL.into_iter().find(|class| among(tool, names(*class)))
    }
}

pub(crate) fn matcher(event: &str, classes: ToolClasses) -> String {
    // A Monitor call is over as soon as its command has started, so it has nothing to tell afterwards.
    let is_worth_a_start = |name: &&str| *name != "Monitor" || !event.starts_with("PostToolUse");
    let own = classes.iter().flat_map(|class| names(class).split_ascii_whitespace());
    let own = own.filter(is_worth_a_start).collect::<Vec<_>>().join("|");
    match classes.contains(ToolClass::Mcp) {
        false => own,
        true if own.is_empty() => format!("^{MCP_PREFIX}"),
        true if classes.contains(ToolClass::Shell) => {
            format!("^({own}|{CURSORS_TOOLS}|{MCP_PREFIX}.*|{OTHERS_MCP})$")
        }
        true => format!("^({own}|{MCP_PREFIX}.*|{OTHERS_MCP})$"),
    }
}

/// What a call of the tool `tool` does, if it touches files or runs a command.
pub fn action<'a>(tool: &'a str, input: &'a Value) -> Option<Action<'a>> {
    let text = |key: &str| input.get(key).and_then(Value::as_str).unwrap_or_default();
    Some(match tool {
        "Bash" | "Monitor" => Action::Shell { command: text("command"), own_shell: tool == "Bash" },
        "PowerShell" => Action::PowerShell(text("command")),
        "Read" => Action::Read(text("file_path")),
        "NotebookRead" => Action::Read(text("notebook_path")),
        "Write" => Action::Write(text("file_path")),
        "Edit" | "MultiEdit" => Action::Edit(text("file_path")),
        PATCH_TOOL => Action::Patch(text("command")),
        "NotebookEdit" => Action::Edit(text("notebook_path")),
        "Grep" => Action::Search {
            path: Some(text("path")).filter(|path| !path.is_empty()).unwrap_or("."),
            globs: globs(text("glob")),
            // By default it lists the files that match.
            shows_lines: text("output_mode") == "content",
        },
        "ReadMcpResourceTool" | "WebFetch" => Action::Mcp { server: "", tool, input },
        _ => {
            let name = tool.strip_prefix(MCP_PREFIX)?;
            let (server, tool) = name.rsplit_once("__").unwrap_or(("", name));
            Action::Mcp { server, tool, input }
        }
    })
}

/// The Grep tool takes several globs, parted by spaces or, outside braces, by commas.
fn globs(text: &str) -> Vec<String> {
    let each = text.split_whitespace().flat_map(|glob| glob.split(move |c| c == ',' && !glob.contains('{')));
    each.filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}
