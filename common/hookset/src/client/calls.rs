//! What a call tells about the client that sent it.

use crate::dialects::{self, Client, entries, inputs};
use crate::events::facts::EventFacts;
use crate::tools::facts::tool_names;
use crate::{Ability, Call, ToolClass, text};

/// Fields that show a payload to be about a tool call.
const OF_A_CALL: &str = "tool_name tool_input toolName toolArgs tool tool_call command";

impl Call {
    /// Whether the client that sent this call obeys a reply that does that. `can(Ability::Ask)` tells whether
    /// a question would be put to the user; where it would not, [`Reply::ask`](crate::Reply::ask) blocks.
    pub fn can(&self, ability: Ability) -> bool {
        self.can_on(&self.hook_event_name, ability)
    }

    pub(crate) fn can_on(&self, event: &str, ability: Ability) -> bool {
        match self.client {
            // Of an event that is newer than this crate, the hook's author knows more.
            Client::Claude => EventFacts::named(event).is_none_or(|facts| facts.can(ability)),
            other => other.dialect().can(self.fields(), event, ability),
        }
    }

    /// Whether Claude Code would have started an entry with this matcher. The others' are wider.
    pub(crate) fn is_matched_by(&self, matcher: &str) -> bool {
        let field = EventFacts::named(&self.hook_event_name).and_then(|facts| facts.matches_on);
        let sent =
            field.and_then(|field| self.fields().word(field)).filter(|_| self.client != Client::Claude);
        sent.zip(entries::alternatives(matcher)).is_none_or(|(sent, choices)| {
            let names = if sent == inputs::PATCH_TOOL { "apply_patch Edit Write" } else { sent };
            choices.iter().any(|choice| entries::takes(choice, names) || self.is_tool(sent, choice))
        })
    }

    /// What tells this try of a tool call from a repeat of it, and is the same for every hook that is asked
    /// about it: the call's id, or the time in a client that gives none.
    pub fn attempt(&self) -> Option<String> {
        let given = ["timestamp", "tool_use_id"].into_iter().find_map(|key| self.raw_field(key));
        given.map(|json| json.trim_matches('"').to_owned()).filter(|id| !id.is_empty())
    }

    /// After a tool call: whether the client tells a failure from a success. If not, `PostToolUse` only says
    /// that the call has finished.
    pub fn tells_outcome(&self) -> bool {
        self.raw_field(dialects::OUTCOME_UNKNOWN).is_none()
    }
}

/// Why a hook that protects cannot be sure what `call` is about, if it cannot.
pub(crate) fn doubt(call: &Call) -> Option<String> {
    let (payload, event) = (call.fields(), call.hook_event_name.as_str());
    // Claude Code may well get another event about its own tools.
    let is_only_new = || {
        let is_own = |tool| ToolClass::of(tool).is_some() || tool_names().any(|name| name == tool);
        call.client == Client::Claude
            && event.starts_with(|c: char| c.is_ascii_uppercase())
            && payload.word("tool_name").is_some_and(is_own)
    };
    match EventFacts::named(event) {
        Some(facts) if facts.asks_leave() => payload.notes.doubt.clone().or_else(|| inputs::doubt(payload)),
        None if OF_A_CALL.split(' ').any(|field| payload.raw(field).is_some()) && !is_only_new() => {
            Some(format!("`{}` is no known event of a tool call", text::clip(event, 60)))
        }
        _ => None,
    }
}
