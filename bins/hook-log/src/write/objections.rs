//! Matching the notes of hooks that refused a call, or asked about it, with the calls.

use hookset::Result;
use hookset::client::Client;
use hookset::events::AnyEvent;
use hookset::objections::{self, CallKey, Objection};

/// Hooks that object to one call do so at about the same time. Without an id, that tells it from a repeat.
const SAME_CALL_MS: u64 = 3000;

/// The notes about one call. There is at least one.
pub(super) type Notes = Vec<Objection>;

/// Whether the client tells of refused calls at all.
pub(super) fn has_batches(client: Client) -> bool {
    !client.event_names("PostToolBatch").is_empty()
}

/// What is known once a call has ended: the notes about it, and about other calls that never ran.
pub(super) fn at_end_of(event: &AnyEvent, call: &CallKey) -> Result<(Option<Notes>, Vec<Notes>)> {
    let is_final =
        |note: &Objection| note.is_refusal && !(has_batches(event.client) && note.event == "PreToolUse");
    let mut calls = by_call(objections::take(event, |note| note.call == *call || is_final(note))?);
    // Without an id, a refusal is of an earlier try.
    let is_own =
        |notes: &Notes| notes[0].call == *call && !(call.id().is_empty() && notes.iter().any(is_final));
    let own = calls.iter().rposition(is_own);
    Ok((own.map(|own| calls.remove(own)), calls))
}

/// The notes about the calls with these ids.
pub(super) fn about(event: &AnyEvent, ids: &[&str]) -> Result<Vec<Notes>> {
    let is_wanted = |note: &Objection| ids.contains(&note.call.id());
    Ok(if ids.is_empty() { Vec::new() } else { by_call(objections::take(event, is_wanted)?) })
}

/// The calls that will never run, if `event` shows that their agent's turn is over.
pub(super) fn left_over(event: &AnyEvent) -> Result<Vec<Notes>> {
    Ok(by_call(match event.hook_event_name.as_str() {
        "SessionEnd" => objections::take(event, |_| true)?,
        "UserPromptSubmit" | "Stop" | "SubagentStop" => {
            objections::take(event, |note| note.agent_id == event.agent_id)?
        }
        _ => Vec::new(),
    }))
}

fn by_call(notes: Vec<Objection>) -> Vec<Notes> {
    let mut calls = Vec::<Notes>::new();
    for note in notes {
        let is_repeat = |other: &Objection| {
            note.call.id().is_empty()
                && (other.hook == note.hook || other.time.abs_diff(note.time) > SAME_CALL_MS)
        };
        match calls.iter_mut().rfind(|notes| notes[0].call == note.call) {
            Some(notes) if !notes.iter().any(is_repeat) => notes.push(note),
            _ => calls.push(vec![note]),
        }
    }
    calls
}
