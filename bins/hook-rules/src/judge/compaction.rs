//! The client takes no context on the events of a compaction, so it waits for the next event that does.

use hookset::{Call, Scope};

use super::answers::Answers;
use crate::rules::RuleSet;

pub(super) fn carry_context(call: &Call, rules: &RuleSet, answers: &mut Answers) {
    let is_compaction = |event: &str| matches!(event, "PreCompact" | "PostCompact");
    let waiting = || call.state::<Vec<String>>("rules-context", Scope::Agent);
    match call.hook_event_name.as_str() {
        event if is_compaction(event) && !answers.contexts.is_empty() && answers.denials.is_empty() => {
            let kept = waiting().update(|waiting| waiting.extend_from_slice(&answers.contexts));
            answers.contexts.retain(|_| kept.is_err());
        }
        "SessionStart" | "UserPromptSubmit" | "PreToolUse" | "PostToolUse"
            if answers.denials.is_empty()
                && rules.enabled().any(|rule| is_compaction(rule.event.name))
                && !waiting().load().is_empty() =>
        {
            answers.contexts.splice(..0, waiting().update(std::mem::take).unwrap_or_default());
        }
        _ => {}
    }
}
