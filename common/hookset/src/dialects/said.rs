//! A reply that fits, reduced to what clients other than Claude Code take.

use serde_json::Value;

use super::{inputs, outputs};
use crate::Output;
use crate::parts::{Decision, Extra, Parts};
use crate::payload::Payload;

/// Each is `None` if the reply has no such part.
#[derive(Default)]
pub(super) struct Said {
    pub decision: Decision,
    pub reason: Option<String>,
    pub context: Option<String>,
    pub message: Option<String>,
    pub turn_end: Option<String>,
    /// With the client's own keys.
    pub input: Option<Value>,
    /// The text in place of the tool's.
    pub output: Option<String>,
    /// The answer to a request for permission: a `behavior`, and perhaps a `message`.
    pub permission: Option<Value>,
}

impl Said {
    pub(super) fn of(payload: &Payload, reply: Parts) -> Self {
        let some = |text: String| Some(text).filter(|text| !text.is_empty());
        let mut said = Self {
            decision: reply.decision,
            reason: some(reply.reason),
            context: some(reply.context),
            message: some(reply.message),
            turn_end: reply.turn_end,
            ..Self::default()
        };
        for extra in reply.extras {
            match extra {
                Extra::Input(input) => said.input = Some(inputs::in_their_terms(payload, input)),
                Extra::Output(response) => said.output = Some(outputs::in_their_terms(payload, &response)),
                // A grant of another input must not become one of this input.
                Extra::Grant { input: None, .. } => {
                    said.permission = Some(serde_json::json!({"behavior": "allow"}))
                }
                Extra::Refuse { message, .. } => {
                    let message = message.unwrap_or_else(|| "A hook has refused this.".into());
                    said.permission = Some(serde_json::json!({"behavior": "deny", "message": message}));
                }
                _ => {}
            }
        }
        said
    }

    /// The reason, if it blocks.
    pub(super) fn block(&self) -> Option<&str> {
        (self.decision == Decision::Block).then(|| self.reason.as_deref().unwrap_or_default())
    }

    /// For a client in which a block's reason takes the place of the tool's output.
    pub(super) fn replace_output_by_block(&mut self) {
        if let Some(output) = self.output.take() {
            let parts: Vec<_> = [output].into_iter().chain(self.context.take()).collect();
            (self.decision, self.reason) = (Decision::Block, Some(parts.join("\n\n")));
        }
    }
}

/// Exit 0 with `reply`, less its own keys whose value is null. With no key left, nothing is printed.
pub(super) fn printed(reply: Value) -> Output {
    let stdout = without_nulls(reply).map(|reply| format!("{reply}\n")).unwrap_or_default();
    Output { stdout, ..Output::default() }
}

/// Only at the top, since deeper down there may be a tool's input.
pub(super) fn without_nulls(mut object: Value) -> Option<Value> {
    let fields = object.as_object_mut()?;
    fields.retain(|_, value| !value.is_null());
    (!fields.is_empty()).then_some(object)
}

/// A `hookSpecificOutput` with these keys, if any has a value.
pub(super) fn specific(event: &str, keys: Value) -> Option<Value> {
    let mut keys = without_nulls(keys)?;
    keys["hookEventName"] = event.into();
    Some(keys)
}
