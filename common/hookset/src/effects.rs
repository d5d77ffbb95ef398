//! What a tool call would **do**: the programs it runs, the paths it reads, writes and deletes, and where
//! the contents go. A handler asks its event, as with [`PreToolUse::effects`](crate::events::PreToolUse::effects).

#[doc(inline)]
pub use hookset_effects::*;
use serde_json::Value;

use crate::{Call, dialects};

/// The effects of one call of any tool, given its `tool_name` and `tool_input`.
///
/// A tool that touches neither files nor programs, or that is not known, has none.
pub fn of_tool(tool_name: &str, input: &Value, place: &Place) -> Effects {
    dialects::action(tool_name, input).map(|action| of_action(&action, place)).unwrap_or_default()
}

/// As [`of_tool`], for a call that has run. `place` is where it ended, after the command's own `cd`.
pub fn of_finished_tool(tool_name: &str, input: &Value, place: &Place) -> Effects {
    dialects::action(tool_name, input).map(|action| of_finished_action(&action, place)).unwrap_or_default()
}

impl Call {
    /// The effects of a tool call that this event tells of, for a handler that has read the input already.
    pub fn effects_of(&self, tool_name: &str, input: &Value) -> Effects {
        let place = Place::new(&self.cwd).with_shell(self.client.shell());
        if let Some(section) = &self.fields().notes.section {
            return of_action(&Action::Patch(section), &place);
        }
        // After the call, Claude Code's `cwd` is where the command's own `cd` has led.
        let has_moved =
            self.client == dialects::Client::Claude && self.hook_event_name.starts_with("PostToolUse");
        (if has_moved { of_finished_tool } else { of_tool })(tool_name, input, &place)
    }
}
