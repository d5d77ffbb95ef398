//! How Claude Code treats each event.

use std::time::Duration;

use super::EVENTS;
use crate::Ability;
use crate::tools::facts::tool_names;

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

    /// Whether adding any hook here changes what the client does, even a hook with no opinion.
    pub fn is_changed_by_any_hook(&self) -> bool {
        matches!(self.name, "WorktreeCreate" | "WorktreeRemove" | "MessageDisplay")
    }
}
