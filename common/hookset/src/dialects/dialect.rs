//! What each client has to say about itself: tables where clients are alike, and code where they are not.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::entries::{self, OwnEntry, Wish};
pub(super) use super::rows::{EventRow, ToolRow, event, tool};
use crate::parts::Parts;
use crate::payload::Payload;
use crate::text::among;
use crate::{Ability, Output};

/// Gives a call an id where the client has none: the same before and after it, and also for a repeat of it.
pub(super) fn make_up_call_id(payload: &mut Payload) {
    if let Some(input) = payload.raw("tool_input").filter(|_| payload.raw("tool_use_id").is_none()) {
        let hash = |json: &str| xxhash_rust::xxh3::xxh3_64(json.as_bytes());
        let id = hash(input) ^ hash(payload.raw("tool_name").unwrap_or_default());
        payload.set("tool_use_id", format!("call_{id:016x}"));
    }
}

/// All that differs between clients.
pub(crate) trait Dialect {
    fn events(&self) -> &'static [EventRow];

    fn tools(&self) -> &'static [ToolRow];

    /// A regex for its names of MCP tools.
    fn mcp_pattern(&self) -> &'static str;

    /// Turns what it has sent into one of our payloads.
    fn translate(&self, payload: &mut Payload) -> Result<()> {
        super::inputs::translate(payload, self.tools());
        Ok(())
    }

    /// Gives the event our name, if the client has another for it.
    fn name_event(&self, payload: &mut Payload) {
        let sent = payload.word("hook_event_name").unwrap_or_default();
        if let Some(row) = self.events().iter().find(|row| among(sent, row.theirs)) {
            payload.set("hook_event_name", row.ours);
        }
    }

    /// Whether it obeys a reply to this translated payload that does that.
    fn can(&self, _payload: &Payload, event: &str, ability: Ability) -> bool {
        self.event(event).is_some_and(|row| row.can.contains(&ability))
    }

    /// A reply that [fits](crate::client::fit), in its form.
    fn render(&self, _payload: &Payload, event: &str, reply: Parts) -> Output {
        super::own_form::render(event, reply)
    }

    /// The hook's own error, in one line. It is to block nothing, unless the hook `protects`.
    fn render_error(&self, line: String, _protects: bool) -> Output {
        Output { code: 1, stdout: String::new(), stderr: line + "\n" }
    }

    /// Whether a reply can end the turn.
    fn ends_turns(&self) -> bool {
        false
    }

    /// Whether the reason for blocking a stop comes back as a prompt.
    fn echoes_blocked_stops(&self) -> bool {
        false
    }

    /// What to print at once, so that it goes on and takes the reply later. With nothing, it waits.
    fn announce_late_reply(&self, _timeout: Duration) -> String {
        String::new()
    }

    /// Whether a reply's terminal sequence reaches a terminal.
    fn has_terminal(&self) -> bool {
        false
    }

    /// A whole hooks file that starts the hook as it wishes.
    fn hooks_file(&self, wish: &Wish) -> Result<String> {
        let group = |entry: &OwnEntry| {
            let handler =
                json!({"type": "command", "command": wish.command_line(), "timeout": entry.timeout});
            json!({"matcher": entry.matcher, "hooks": [handler]})
        };
        entries::file(Value::Null, &self.own_entries(wish), group)
    }

    /// The entries that the hook needs, one for each of the client's events.
    fn own_entries(&self, wish: &Wish) -> Vec<OwnEntry> {
        entries::own_entries(self.events(), self.tools(), self.mcp_pattern(), wish)
    }

    fn event(&self, ours: &str) -> Option<&'static EventRow> {
        self.events().iter().find(|row| row.ours == ours)
    }
}
