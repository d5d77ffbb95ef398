//! What a hook carries from one event to the next, where the client does not.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::client::Client;
use crate::parts::{Decision, Parts};
use crate::{Ability, Call, State, fingerprint};

/// A hook's block of the latest stop.
#[derive(Deserialize, Serialize)]
struct Block {
    /// The fingerprint of its reason's first line.
    line: u64,
    stop: Option<String>,
}

/// By hook.
fn blocks(call: &Call) -> State<BTreeMap<String, Block>> {
    State::new("stop-blocks", &[&call.session_id])
}

fn context(call: &Call, hook: &str) -> State<String> {
    State::new("context", &[&call.session_id, call.raw_field("tool_use_id").unwrap_or_default(), hook])
}

fn lines(text: &str) -> impl Iterator<Item = u64> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| fingerprint(line.as_bytes()))
}

/// `call` as Claude Code would have sent it, or `None` for a prompt that only hands the agent a hook's reason
/// for blocking its stop.
pub(crate) fn recall(call: Call) -> Result<Option<Call>> {
    if !call.client.dialect().echoes_blocked_stops() {
        return Ok(Some(call));
    }
    match call.hook_event_name.as_str() {
        "UserPromptSubmit" => {
            let known = blocks(&call).load();
            if !known.is_empty() {
                let prompt: String = call.field("prompt")?.unwrap_or_default();
                if lines(&prompt).any(|line| known.values().any(|block| block.line == line)) {
                    return Ok(None);
                }
                _ = fs::remove_file(blocks(&call).path());
            }
        }
        // There, a tool call makes it forget that a hook has blocked.
        "Stop"
            if call.client == Client::Gemini
                && blocks(&call).load().values().any(|block| block.stop != call.attempt()) =>
        {
            return call.with("stop_hook_active", true.into()).map(Some);
        }
        _ => {}
    }
    Ok(Some(call))
}

/// Keeps what [`recall`] needs of a reply, and has context that cannot go with a call follow it.
pub(crate) fn carry(call: &Call, hook: &str, reply: &mut Parts) {
    // With no place for state, the reply must still go out.
    match call.hook_event_name.as_str() {
        "Stop" if call.client.dialect().echoes_blocked_stops() => {
            let line = lines(&reply.reason).next().filter(|_| reply.decision == Decision::Block);
            if line.is_some() || blocks(call).path().exists() {
                _ = blocks(call).update(|blocks| match line {
                    Some(line) => blocks.insert(hook.into(), Block { line, stop: call.attempt() }),
                    None => blocks.remove(hook),
                });
            }
        }
        "PreToolUse" if !reply.context_after_call.is_empty() && reply.decision != Decision::Block => {
            _ = context(call, hook).update(|kept| kept.clone_from(&reply.context_after_call));
        }
        "PostToolUse" | "PostToolUseFailure" if !call.can_on("PreToolUse", Ability::Context) => {
            let state = context(call, hook);
            let kept = state.load();
            if !kept.is_empty() {
                _ = fs::remove_file(state.path());
                reply.add_context(if call.can(Ability::Context) { &kept } else { "" });
            }
        }
        _ => {}
    }
}
