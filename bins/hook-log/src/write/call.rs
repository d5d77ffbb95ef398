//! A tool call, whichever event tells of it.

use hookset::client::Refusal;
use hookset::effects::Effects;
use hookset::events::{AnyEvent, BatchCall, PermissionDenied, PostToolUse, PostToolUseFailure};
use hookset::{Result, Value};

use crate::record::CallEnd;

#[derive(Default)]
pub(super) struct ToolCall {
    pub tool: String,
    pub id: String,
    pub input: Value,
    pub effects: Effects,
    /// Whether it got as far as having its effects.
    pub has_acted: bool,
    /// `None` while it is not over.
    pub outcome: Option<CallEnd>,
    pub duration_ms: Option<u64>,
    /// What it returned, or else the reason as a string.
    pub response: Option<Value>,
}

impl ToolCall {
    pub(super) fn of(event: &AnyEvent) -> Result<Option<Self>> {
        if let Some(call) = event.typed::<PostToolUse>()? {
            return Ok(Some(Self {
                effects: call.effects(),
                has_acted: true,
                tool: call.tool_name,
                id: call.tool_use_id,
                input: call.input,
                outcome: Some(if event.tells_outcome() { CallEnd::Succeeded } else { CallEnd::Finished }),
                duration_ms: call.duration_ms,
                response: Some(call.response),
            }));
        }
        if let Some(call) = event.typed::<PostToolUseFailure>()? {
            let effects = call.effects();
            return Ok(Some(Self {
                // A command can fail after its edit. A file tool that fails changes nothing.
                has_acted: !effects.runs.is_empty(),
                effects,
                tool: call.tool_name,
                id: call.tool_use_id,
                input: call.input,
                outcome: Some(CallEnd::Failed),
                duration_ms: call.duration_ms,
                response: Some(call.error.into()),
            }));
        }
        let Some(tool) = event.field("tool_name")? else { return Ok(None) };
        let (id, input) = (event.field("tool_use_id")?, event.field("tool_input")?);
        let call = Self::proposed(event, tool, id.unwrap_or_default(), input.unwrap_or_default());
        Ok(Some(match event.typed::<PermissionDenied>()? {
            Some(denial) => call.stopped(CallEnd::Denied, denial.reason),
            None => call,
        }))
    }

    /// A call of a batch that never ran. One that the client found invalid has failed.
    pub(super) fn refused(event: &AnyEvent, call: &BatchCall) -> Self {
        let proposed =
            Self::proposed(event, call.tool_name.clone(), call.tool_use_id.clone(), call.tool_input.clone());
        match call.refusal() {
            Refusal::Denied(reason) => proposed.stopped(CallEnd::Denied, reason),
            Refusal::Invalid(reason) => proposed.stopped(CallEnd::Failed, reason),
        }
    }

    fn proposed(event: &AnyEvent, tool: String, id: String, input: Value) -> Self {
        Self { effects: event.effects_of(&tool, &input), tool, id, input, ..Self::default() }
    }

    fn stopped(self, outcome: CallEnd, reason: String) -> Self {
        Self { outcome: Some(outcome), duration_ms: Some(0), response: Some(reason.into()), ..self }
    }
}
