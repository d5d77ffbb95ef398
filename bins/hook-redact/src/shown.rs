//! The placeholders that a session has been shown.

use std::collections::BTreeSet;

use hookset::events::{BatchCall, PostToolBatch};
use hookset::{Call, Event, Reply, State, can};
use hookset_secrets::placeholders;

/// Not by checkout, since an agent moves between worktrees.
fn state(call: &Call) -> State<BTreeSet<String>> {
    State::new("placeholders", &[&call.session_id])
}

pub(crate) fn so_far(call: &Call) -> BTreeSet<String> {
    state(call).load()
}

/// Remembers that the agent gets these placeholders, and tells it what they are.
pub(crate) fn note<'a, E: Event + can::Context>(
    reply: Reply<E>,
    call: &Call,
    placeholders: impl Iterator<Item = &'a str>,
) -> Reply<E> {
    let mut placeholders = placeholders.peekable();
    let Some(&first) = placeholders.peek() else { return reply };
    _ = state(call).update(|shown| shown.extend(placeholders.map(String::from)));
    reply.context(format!(
        "hook-redact: a placeholder such as {first} stands for a secret that is hidden from you. The real value is \
         unchanged, and programs still get it. Never write a placeholder into a file or a command, and do not try \
         to reveal the value: refer to it by its variable, and edit around it."
    ))
}

/// Those that the shell filter has put in before any hook saw the output. In a file of the project or in the
/// agent's own command, such words are only text.
pub(crate) fn by_filter(call: &PostToolBatch) -> impl Iterator<Item = &str> {
    let from_shell = move |tool: &BatchCall, placeholder: &str| match tool.tool_input["command"].as_str() {
        Some(command) => !command.contains(placeholder),
        // Long and background output is read from a file elsewhere.
        None => {
            tool.tool_input["file_path"].as_str().is_some_and(|path| call.project().relative(path).is_none())
        }
    };
    call.tool_calls.iter().flat_map(move |tool| {
        placeholders(tool.tool_response.as_str().unwrap_or_default())
            .filter(move |placeholder| from_shell(tool, placeholder))
    })
}
