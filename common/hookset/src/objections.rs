//! Lets a logger know which hook refused a call or asked about it, and by which rule.
//!
//! No client passes that on, and most fire no event at all for a refused call. So [`Hook::run`](crate::Hook::run)
//! leaves a note in the state folder whenever it objects to a call, and only then.

use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::parts::{Citation, Decision, Parts};
use crate::{Call, Reply, State, fingerprint, summary, text};

/// How many notes a session keeps while nobody takes them.
const MOST_NOTES: usize = 100;
/// How many characters of a text are kept.
const LONGEST: usize = 2000;

/// One hook's objection to one call.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Objection {
    /// The program that objected.
    pub hook: String,
    /// The rules that it [cited](Reply::citing).
    pub rules: Vec<String>,
    /// Whether it refused the call. Otherwise the user was asked.
    pub is_refusal: bool,
    /// When, in milliseconds since 1970.
    pub time: i64,
    /// The event on which it did so.
    pub event: String,
    /// The subagent that made the call.
    pub agent_id: Option<String>,
    /// Its kind.
    pub agent_type: Option<String>,
    /// The tool.
    pub tool_name: String,
    /// What tells the call from others.
    pub call: CallKey,
    /// The call in a few words, without secrets. Only a hook that cites gives this and the reason.
    pub summary: String,
    /// What the hook said, without secrets.
    pub reason: String,
}

/// What the events about one call have in common.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub enum CallKey {
    /// The client's id of the call.
    Id(String),
    /// A hash of the tool and its input, where the client gives no id. A repeat has the same.
    Input(u64),
}

impl Default for CallKey {
    fn default() -> Self {
        Self::Input(0)
    }
}

impl CallKey {
    /// The key of the tool call that `call` is about.
    pub fn of(call: &Call) -> Self {
        let id: Option<String> = call.field("tool_use_id").ok().flatten();
        // An id that a repeat shares does not stand for one call.
        id.filter(|id| call.attempt().as_ref() == Some(id)).map(Self::Id).unwrap_or_else(|| {
            let [tool, input] =
                ["tool_name", "tool_input"].map(|key| call.raw_field(key).unwrap_or_default());
            Self::Input(fingerprint(tool.as_bytes()) ^ fingerprint(input.as_bytes()))
        })
    }

    /// The client's id, or nothing.
    pub fn id(&self) -> &str {
        if let Self::Id(id) = self { id } else { "" }
    }
}

impl<E> Reply<E> {
    /// Names the rules behind this block or question, for hook-log. On a reply that lets `call` pass, it says
    /// that the user was asked about these rules and has agreed. `hide` takes the secrets out of a text.
    pub fn citing(mut self, call: &Call, rules: Vec<String>, hide: impl Fn(&str) -> String) -> Self {
        let Some(tool) = proposed_tool(call) else { return self };
        let input: Value = call.field("tool_input").ok().flatten().unwrap_or_default();
        // Cut with room to spare, so that a secret in the part that is kept is whole when it is hidden.
        let quote = |text: &str| text::clip(&hide(text::head(text, 8 * LONGEST)), LONGEST).into_owned();
        let summary = quote(&summary::of_call(call, &tool, &input).unwrap_or_default());
        self.parts.citation = Some(Citation { rules, summary, reason: quote(&self.parts.reason) });
        self
    }
}

/// The tool of a call that is about to run.
fn proposed_tool(call: &Call) -> Option<String> {
    matches!(call.hook_event_name.as_str(), "PreToolUse" | "PreSkillShellCommand").then_some(())?;
    call.field("tool_name").ok()?
}

fn notes(call: &Call) -> State<Vec<Objection>> {
    State::new("objections", &[&call.session_id])
}

/// Notes `reply` if it objects to a call. A note that cannot be written must not change the verdict.
pub(crate) fn leave(hook: &str, call: &Call, reply: &Parts) {
    let objects = matches!(reply.decision, Decision::Ask | Decision::Block) || reply.citation.is_some();
    if !objects || call.session_id.is_empty() {
        return;
    }
    let Some(tool_name) = proposed_tool(call) else { return };
    let Citation { rules, summary, reason } = reply.citation.clone().unwrap_or_default();
    let note = Objection {
        hook: hook.into(),
        rules,
        is_refusal: reply.decision == Decision::Block,
        time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64,
        event: call.hook_event_name.clone(),
        agent_id: call.agent_id.clone(),
        agent_type: call.agent_type.clone(),
        call: CallKey::of(call),
        tool_name,
        summary,
        reason,
    };
    _ = notes(call).update(|notes| {
        // An id that we have made up is also that of an earlier try.
        let is_unique = call.attempt().is_some_and(|attempt| attempt == note.call.id());
        notes.retain(|old| !is_unique || old.call != note.call || old.hook != note.hook);
        notes.drain(..notes.len().saturating_sub(MOST_NOTES - 1));
        notes.push(note);
    });
}

/// Removes and returns the notes of `call`'s session that are `wanted`, oldest first.
pub fn take(call: &Call, wanted: impl Fn(&Objection) -> bool) -> Result<Vec<Objection>> {
    let notes = notes(call);
    if !notes.load().iter().any(&wanted) {
        return Ok(Vec::new());
    }
    notes.update(|notes| notes.extract_if(.., |note| wanted(note)).collect())
}
