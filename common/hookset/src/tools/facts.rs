//! The names of Claude Code's tools, and of their fields.

use super::TOOLS;

/// One of the client's own tools.
#[derive(Clone, Copy, Debug)]
pub struct ToolFacts {
    /// The name in payloads and matchers.
    pub name: &'static str,
    pub(crate) input_fields: &'static str,
    pub(crate) response_fields: &'static str,
}

impl ToolFacts {
    /// The fields of `tool_input`.
    pub fn input_fields(&self) -> impl Iterator<Item = &'static str> {
        self.input_fields.split_whitespace()
    }

    /// The fields of `tool_response`, if that is an object.
    pub fn response_fields(&self) -> impl Iterator<Item = &'static str> {
        self.response_fields.split_whitespace()
    }
}

/// Tools whose input has no type in [`tools`](crate::tools).
const UNTYPED_TOOLS: &str = "ClaudeDesign EndConversation LSP SendFeedback SendUserFile SendUserMessage SetGoal \
                             ShareOnboardingGuide SubagentHandback WaitForMcpServers";

/// Earlier names that still select a tool, each before today's.
const TOOL_ALIASES: &str = "Task=Agent KillShell=TaskStop KillBash=TaskStop ListPeers=ListAgents \
                            Brief=SendUserMessage ProposeGoal=SetGoal ListMcpResources=ListMcpResourcesTool \
                            ReadMcpResource=ReadMcpResourceTool ReadMcpResourceDir=ReadMcpResourceDirTool";

/// The name of every tool of the client's own.
pub fn tool_names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name).chain(UNTYPED_TOOLS.split_whitespace())
}

/// The earlier names by which a matcher or a rule still selects `tool`: `Task` for `Agent`.
pub fn tool_aliases(tool: &str) -> impl Iterator<Item = &'static str> {
    let pairs = TOOL_ALIASES.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.filter(move |(_, today)| *today == tool).map(|(earlier, _)| earlier)
}

/// Whether only earlier versions of the client have a tool of that name.
pub fn is_retired_tool(name: &str) -> bool {
    let retired = "MultiEdit LS NotebookRead TodoRead BashOutput TaskOutput SlashCommand";
    crate::text::among(name, retired)
}
