//! One line of the log. Users keep these for ever: add keys, and never change what one means.

use std::borrow::Cow;

use hookset::Value;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The `agent` of a line that is no subagent's.
pub(crate) const MAIN_AGENT: &str = "main";

hookset::choice! {
    #[derive(Deserialize, Serialize, Hash)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum CallEnd {
        Succeeded = "succeeded",
        Finished = "finished",
        Failed = "failed",
        Denied = "denied",
    }
}

impl CallEnd {
    /// Whether the call is known to have gone wrong, or never ran.
    pub(crate) fn is_trouble(self) -> bool {
        matches!(self, Self::Failed | Self::Denied)
    }
}

/// A rule by which a call was refused, or asked about.
#[derive(Clone, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(default)]
pub(crate) struct Rule {
    pub hook: String,
    /// Empty if the hook names none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
}

/// The aliases read a raw payload, which is what some other loggers write.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Record<'a> {
    #[serde(serialize_with = "milliseconds", skip_serializing_if = "Option::is_none")]
    pub ts: Option<Timestamp>,
    #[serde(borrow, alias = "session_id", deserialize_with = "text_or_null")]
    pub session: Cow<'a, str>,
    #[serde(borrow, deserialize_with = "text_or_null")]
    pub tool_name: Cow<'a, str>,
    #[serde(borrow, deserialize_with = "text_or_null")]
    pub summary: Cow<'a, str>,
    #[serde(borrow, deserialize_with = "text_or_null")]
    pub cwd: Cow<'a, str>,
    #[serde(borrow, alias = "hook_event_name")]
    pub event: Cow<'a, str>,
    #[serde(borrow, deserialize_with = "text_or_null", skip_serializing_if = "str::is_empty")]
    pub client: Cow<'a, str>,
    #[serde(borrow, deserialize_with = "text_or_null", skip_serializing_if = "str::is_empty")]
    pub branch: Cow<'a, str>,
    #[serde(borrow, alias = "agent_id")]
    pub agent: Cow<'a, str>,
    #[serde(borrow, skip_serializing_if = "str::is_empty")]
    pub agent_type: Cow<'a, str>,
    // `outcome` must follow at once: see `Record::mark`.
    #[serde(borrow, skip_serializing_if = "str::is_empty")]
    pub tool_use_id: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<CallEnd>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    #[serde(borrow, skip_serializing_if = "str::is_empty")]
    pub error: Cow<'a, str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub asked: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub turn_ended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_input: Option<Value>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub tool_response: Option<Value>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
}

impl Record<'_> {
    /// Text that only the line with this call's outcome holds. Inside a string its quotes would be escaped.
    pub(crate) fn mark(tool_use_id: &str) -> String {
        format!(r#""tool_use_id":{},"outcome":"#, Value::from(tool_use_id))
    }

    /// The tool, or the event if the line is not about how a call ended.
    pub(crate) fn subject(&self) -> &str {
        match &*self.event {
            _ if self.outcome.is_some() => &self.tool_name,
            "UserPromptSubmit" => "Prompt",
            event => event,
        }
    }
}

/// Always three digits, so that times sort as text.
fn milliseconds<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{:.3}", time.unwrap_or_default()))
}

fn text_or_null<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Cow<'de, str>, D::Error> {
    // serde borrows a `Cow` only where it is a field's whole type.
    #[derive(Deserialize)]
    struct Text<'a>(#[serde(borrow)] Cow<'a, str>);
    Ok(Option::<Text>::deserialize(deserializer)?.map(|text| text.0).unwrap_or_default())
}
