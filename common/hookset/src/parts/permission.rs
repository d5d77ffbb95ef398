//! Lasting changes to the user's permissions, as offered and made in a `PermissionRequest`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One change to the permissions.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields of the variants explain themselves")]
pub enum Update {
    /// Add rules.
    AddRules { rules: Vec<Rule>, behavior: Behavior, destination: Destination },
    /// Replace all rules of that behaviour.
    ReplaceRules { rules: Vec<Rule>, behavior: Behavior, destination: Destination },
    /// Remove rules.
    RemoveRules { rules: Vec<Rule>, behavior: Behavior, destination: Destination },
    /// Switch the permission mode, for example to `acceptEdits`.
    SetMode { mode: String, destination: Destination },
    /// Open folders to the agent.
    AddDirectories { directories: Vec<PathBuf>, destination: Destination },
    /// Close folders to the agent.
    RemoveDirectories { directories: Vec<PathBuf>, destination: Destination },
    /// A change that is newer than this crate, as it came.
    #[serde(untagged)]
    Other(serde_json::Value),
}

/// A permission rule: `Bash(git *)` is the tool `Bash` with the content `git *`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    /// The tool.
    pub tool_name: String,
    /// Which of its calls; with none, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_content: Option<String>,
}

/// What a rule does with the calls that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Behavior {
    /// They run.
    Allow,
    /// They are refused.
    Deny,
    /// The user is asked.
    Ask,
}

/// Where a change is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    /// The user's `settings.json`.
    UserSettings,
    /// The project's `.claude/settings.json`.
    ProjectSettings,
    /// The project's `.claude/settings.local.json`.
    LocalSettings,
    /// This session's memory.
    Session,
    /// This run, as if given on the command line.
    CliArg,
}
