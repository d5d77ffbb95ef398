//! What Claude Code tells only by signs of its own, which it does not document.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::events::{BatchCall, PostToolUse, UserPromptSubmit};
use crate::{Call, Tool};

impl UserPromptSubmit {
    /// Whether this is no prompt of the user's, but word from a background task. It begins no turn of theirs.
    pub fn is_task_notice(&self) -> bool {
        self.prompt.trim_start().starts_with("<task-notification>")
    }

    /// Whether it is a [notice](Self::is_task_notice) that holds what a watched command has printed.
    pub fn is_watched_output(&self) -> bool {
        self.is_task_notice() && self.prompt.contains("<event>")
    }

    /// Whether the user wrote it, as far as the client tells: it is no notice, no timer's and not for a subagent.
    pub fn is_typed(&self) -> bool {
        matches!(self.source.as_deref(), None | Some("user" | "sdk"))
            && self.agent_id.is_none()
            && !self.is_task_notice()
    }

    /// Whether the client says that no person wrote it.
    pub fn is_from_system(&self) -> bool {
        self.source.as_deref() == Some("system")
    }
}

impl<T: Tool> PostToolUse<T> {
    /// Whether the call's command goes on in the background. Its effects are then still to come, and
    /// the model has not seen its output.
    pub fn is_background(&self) -> bool {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Response {
            background_task_id: Option<IgnoredAny>,
        }
        const KEY: &[u8] = br#""backgroundTaskId""#;
        // Most responses lack the key, and can be large.
        let has_key =
            |json: &&str| json.starts_with('{') && memchr::memmem::find(json.as_bytes(), KEY).is_some();
        let response = self.raw_field("tool_response").filter(has_key);
        let response = response.and_then(|json| serde_json::from_str::<Response>(json).ok());
        self.tool_name == "Monitor" || response.is_some_and(|response| response.background_task_id.is_some())
    }
}

impl Call {
    /// Whether the event comes of compacting the conversation, which happens in the middle of a turn. Beside
    /// `PreCompact` and `PostCompact` that fires a `SubagentStop` and a `SessionStart`.
    pub fn is_compaction(&self) -> bool {
        match self.hook_event_name.as_str() {
            "PreCompact" | "PostCompact" => true,
            "SubagentStop" => self.agent_type.as_deref() == Some(""),
            "SessionStart" => self.raw_field("source") == Some(r#""compact""#),
            _ => false,
        }
    }
}

/// Why a call never ran, with what the model was told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A hook, a permission rule or the user said no.
    Denied(String),
    /// The client found fault with its input.
    Invalid(String),
}

impl BatchCall {
    /// For a call that is known not to have run, as no other event told of its end: why it did not.
    pub fn refusal(&self) -> Refusal {
        // A permission rule can also stop a call while its input is checked, and only these words tell.
        const BY_RULE: &str = "your permission settings";
        let said = match &self.tool_response {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            response => response.as_str().unwrap_or_default().to_owned(),
        };
        match said.strip_prefix("<tool_use_error>").map(|error| error.replace("</tool_use_error>", "")) {
            Some(error) if error.contains(BY_RULE) => Refusal::Denied(error),
            Some(error) => Refusal::Invalid(error),
            None => Refusal::Denied(said),
        }
    }
}
