//! Claude Code's events and tools.

use std::time::Duration;

use crate::Ability;
use crate::events::EVENTS;
use crate::tools::TOOLS;

/// The version of the client that these facts were checked against.
pub const VERSION: &str = "2.1.358";

/// The most characters of context that the client hands to the model whole.
pub const CONTEXT_LIMIT: usize = 10_000;

/// How the client treats one event.
#[derive(Clone, Copy, Debug)]
pub struct EventFacts {
    /// The name in settings and payloads.
    pub name: &'static str,
    /// The payload field that a matcher is compared with. With none, the matcher is ignored.
    pub matches_on: Option<&'static str>,
    /// What a reply can do, beyond what it can on every event.
    pub abilities: &'static [Ability],
    // One string, because a list of strings costs a relocation each at every start.
    pub(crate) fields: &'static str,
}

impl EventFacts {
    /// The facts about the event called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|event| event.name == name)
    }

    /// Whether a reply to this event can do that.
    pub fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }

    /// Whether the event is about one tool call.
    pub fn has_tool(&self) -> bool {
        self.matches_on == Some("tool_name")
    }

    /// The payload fields that this event has beyond the [common ones](crate::events::Common).
    pub fn fields(&self) -> impl Iterator<Item = &'static str> {
        self.fields.split_whitespace().map(|field| field.trim_start_matches("r#"))
    }

    /// Whether one malformed entry under this event makes the client drop the whole settings file.
    pub fn is_strict(&self) -> bool {
        matches!(self.name, "PreToolUse" | "PermissionRequest" | "PreSkillShellCommand")
    }

    /// The values that a matcher is compared with, the commonest first. None, if there is no closed set.
    pub fn matcher_values(&self) -> impl Iterator<Item = &'static str> {
        let values = match self.name {
            "Setup" => "init maintenance",
            "SessionStart" => "startup resume clear compact fork",
            "SessionEnd" => "other clear resume logout prompt_input_exit",
            "PreCompact" | "PostCompact" => "manual auto",
            "Interrupt" => "user session system",
            "ConfigChange" => "project_settings user_settings local_settings policy_settings skills",
            "InstructionsLoaded" => "session_start nested_traversal path_glob_match include compact",
            "DirectoryAdded" => "slash_command register_repo_root",
            "StopFailure" => {
                "server_error rate_limit overloaded authentication_failed oauth_org_not_allowed account_on_hold \
                 verification_required billing_error invalid_request model_not_found max_output_tokens \
                 cloud_credential_error unknown"
            }
            _ => "",
        };
        values.split_whitespace().chain(self.has_tool().then(tool_names).into_iter().flatten())
    }

    /// Whether a matcher with a comma, space or hyphen can be a list of names. Elsewhere it is a regex.
    pub fn takes_loose_lists(&self) -> bool {
        !matches!(self.name, "FileChanged" | "StopFailure")
    }

    /// How long the client waits for a command whose entry has no timeout.
    pub fn default_timeout(&self) -> Duration {
        Duration::from_millis(match self.name {
            "SessionEnd" => 1500,
            "UserPromptSubmit" => 30_000,
            _ => 600_000,
        })
    }

    /// Whether `onFailure: "block"` has an effect.
    pub fn blocks_on_failure(&self) -> bool {
        (self.can(Ability::Block) || self.can(Ability::Grant))
            && !matches!(self.name, "Stop" | "SubagentStop" | "TaskCompleted" | "TeammateIdle")
    }

    /// Whether the event asks leave for a tool call, a command or a prompt, so that a block is the safe answer.
    pub(crate) fn asks_leave(&self) -> bool {
        matches!(
            self.name,
            "PreToolUse" | "PreSkillShellCommand" | "UserPromptSubmit" | "UserPromptExpansion"
        )
    }

    /// Whether a reply's `permissionDecision` is obeyed.
    pub fn takes_permission_decision(&self) -> bool {
        self.can(Ability::Ask) || self.name == "PreSkillShellCommand"
    }

    /// Whether output that is not JSON is added to the model's context.
    pub fn takes_plain_context(&self) -> bool {
        matches!(self.name, "SessionStart" | "UserPromptSubmit" | "UserPromptExpansion")
    }

    /// Whether there is a conversation yet, which an entry of type `prompt` or `agent` needs.
    pub fn has_conversation(&self) -> bool {
        !matches!(self.name, "SessionStart" | "Setup")
    }

    /// Whether wiring any hook here changes what the client does, even a hook with no opinion.
    pub fn is_changed_by_any_hook(&self) -> bool {
        matches!(self.name, "WorktreeCreate" | "WorktreeRemove" | "MessageDisplay")
    }
}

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
