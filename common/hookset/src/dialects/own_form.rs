//! A reply in our own form, which is Claude Code's.

use serde_json::{Map, Value};

use crate::parts::{Decision, Extra, Parts};
use crate::{Ability, Output};

impl Ability {
    /// The keys of `hookSpecificOutput` that carry it.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let keys = match self {
            Self::Block | Self::Feedback => "",
            Self::Ask | Self::Allow => "permissionDecision permissionDecisionReason",
            Self::Postpone => "permissionDecision",
            Self::Context => "additionalContext",
            Self::UpdateInput => "updatedInput",
            Self::UpdateOutput => "updatedToolOutput updatedMCPToolOutput classifierContext",
            Self::Grant => "decision",
            Self::Retry => "retry",
            Self::HidePrompt => "suppressOriginalPrompt",
            Self::Title => "sessionTitle",
            Self::Open => "initialUserMessage reloadSkills",
            Self::Watch => "watchPaths",
            Self::Elicit => "action content",
            Self::Worktree => "worktreePath",
            Self::Display => "displayContent",
        };
        keys.split_whitespace()
    }
}

/// A JSON object in the making.
#[derive(Default)]
struct Fields(Map<String, Value>);

impl Fields {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    fn set_some(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    fn set_text(&mut self, key: &str, text: String) {
        self.set_some(key, Some(text).filter(|text| !text.is_empty()));
    }
}

pub(crate) fn render(event: &str, reply: Parts) -> Output {
    let mut output = Output::default();
    if reply.is_empty() {
        return output;
    }
    let (mut general, mut specific) = (Fields::default(), Fields::default());
    general.set_text("systemMessage", reply.message);
    general.set_some("continue", reply.turn_end.is_some().then_some(false));
    general.set_some("stopReason", reply.turn_end);
    general.set_some("terminalSequence", reply.terminal_sequence);
    general.set_some("suppressOutput", reply.suppresses_output.then_some(true));
    specific.set_text("additionalContext", reply.context);
    reply.extras.into_iter().for_each(|extra| add(&mut specific, extra));

    let mut permission = |word: &str, reason: String| {
        specific.set("permissionDecision", word);
        specific.set_text("permissionDecisionReason", reason);
    };
    match reply.decision {
        Decision::Pass => {}
        Decision::Allow => permission("allow", reply.reason),
        Decision::Ask => permission("ask", reply.reason),
        Decision::Postpone => permission("defer", reply.reason),
        Decision::Block => {
            (output.code, output.stderr) = (2, format!("{}\n", reply.reason.trim_end()));
            // It hides a prompt only for a block that is in the JSON too.
            if specific.0.contains_key("suppressOriginalPrompt") {
                general.set("decision", "block");
                general.set("reason", reply.reason);
            }
        }
    }
    // From a command, it takes the worktree as a bare path.
    if let Some(Value::String(path)) = specific.0.get("worktreePath") {
        output.stdout = format!("{path}\n");
        return output;
    }
    if !specific.0.is_empty() {
        specific.set("hookEventName", event);
        general.set("hookSpecificOutput", specific.0);
    }
    if !general.0.is_empty() {
        output.stdout = serde_json::to_string(&general.0).unwrap_or_default() + "\n";
    }
    output
}

fn add(specific: &mut Fields, extra: Extra) {
    let mut decision = Fields::default();
    match extra {
        Extra::Input(input) => specific.set("updatedInput", input),
        Extra::Output(output) => specific.set("updatedToolOutput", output),
        Extra::ClassifierContext(text) => specific.set("classifierContext", text),
        Extra::Grant { updates, input } => {
            decision.set("behavior", "allow");
            decision
                .set_some("updatedPermissions", (!updates.is_empty()).then(|| serde_json::json!(updates)));
            decision.set_some("updatedInput", input);
            specific.set("decision", decision.0);
        }
        Extra::Refuse { message, interrupt } => {
            decision.set("behavior", "deny");
            decision.set_some("message", message);
            decision.set_some("interrupt", interrupt);
            specific.set("decision", decision.0);
        }
        Extra::Retry => specific.set("retry", true),
        Extra::HidePrompt => specific.set("suppressOriginalPrompt", true),
        Extra::Title(title) => specific.set("sessionTitle", title),
        Extra::FirstPrompt(prompt) => specific.set("initialUserMessage", prompt),
        Extra::ReloadSkills => specific.set("reloadSkills", true),
        Extra::Watch(paths) => specific.set("watchPaths", paths),
        Extra::Accept(content) => {
            specific.set("action", "accept");
            specific.set("content", content);
        }
        Extra::Decline => specific.set("action", "decline"),
        Extra::Cancel => specific.set("action", "cancel"),
        Extra::Worktree(folder) => specific.set("worktreePath", folder),
        Extra::Display(text) => specific.set("displayContent", text),
        Extra::Relayed { key, value, .. } => specific.set(&key, value),
    }
}
