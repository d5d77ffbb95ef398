//! The placeholders that a session has been shown.

use std::collections::BTreeSet;

use hookset::{Call, Event, Reply, State, Value, can};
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
pub(crate) fn by_filter<'a>(
    call: &'a Call,
    input: &'a Value,
    output: &'a Value,
) -> impl Iterator<Item = &'a str> {
    let from_shell = |placeholder: &&str| match input["command"].as_str() {
        Some(command) => !command.contains(placeholder),
        // Long and background output is read from a file elsewhere.
        None => input["file_path"].as_str().is_some_and(|path| call.project().relative(path).is_none()),
    };
    placeholders(output.as_str().unwrap_or_default()).filter(from_shell)
}
