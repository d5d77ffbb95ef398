//! Lets other processes know that a hook which hides secrets runs in a session, and for which project.

use std::path::PathBuf;

use crate::{Call, Result, State};

fn mark(session_id: &str) -> State<Option<PathBuf>> {
    State::new("redacting", &[session_id])
}

/// Notes that a turn of this session ends when a call leaks a secret.
pub fn note(call: &Call) -> Result<()> {
    if call.client.event_names("PostToolBatch").is_empty() {
        return Ok(());
    }
    let project = call.project();
    mark(&call.session_id).update(|root| *root = project.main_root().or_else(|| Some(project.root().into())))
}

/// The project of a [noted](note) session, which the client does not tell the agent's commands.
pub fn session_root(session_id: &str) -> Option<PathBuf> {
    mark(session_id).load()
}

/// Whether a turn of this session ends when a call leaks a secret.
pub fn leak_ends_turn(call: &Call) -> bool {
    session_root(&call.session_id).is_some()
}
