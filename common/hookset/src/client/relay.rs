//! Passing on what another hook has said to Claude Code.

use serde_json::Value;

use crate::events::AnyEvent;
use crate::parts::Extra;
use crate::{Ability, Reply};

impl Reply<AnyEvent> {
    /// Passes on one key of another hook's `hookSpecificOutput`, one of the [`keys`](Ability::keys) of `ability`.
    ///
    /// ```
    /// use hookset::{Ability, Hook, Reply, events::AnyEvent};
    ///
    /// let hook = Hook::new("relay").on(|_: AnyEvent| Ok(Reply::pass().relay(Ability::Retry, "retry", true.into())));
    /// assert!(hook.respond(r#"{"hook_event_name": "PermissionDenied"}"#).stdout.contains(r#""retry":true"#));
    /// assert_eq!(hook.respond(r#"{"hook_event_name": "Stop"}"#).code, 1);
    /// ```
    pub fn relay(self, ability: Ability, key: &str, value: Value) -> Self {
        let extra = match (key, value) {
            ("additionalContext", Value::String(text)) => return self.context(text),
            ("updatedInput", input) => Extra::Input(input),
            ("updatedToolOutput", output) => Extra::Output(output),
            ("decision", decision) if decision["behavior"] == "deny" => Extra::Refuse {
                message: decision["message"].as_str().map(String::from),
                interrupt: decision["interrupt"].as_bool(),
            },
            (_, value) => Extra::Relayed { ability, key: key.into(), value },
        };
        self.with(ability, extra)
    }
}
