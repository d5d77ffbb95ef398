//! The start of a session.

use hookset::Answer;
use hookset::events::SessionStart;
use hookset_secrets::Redactor;

use crate::output::with_problems;
use crate::{edited, held, shell};

pub(crate) fn start(call: SessionStart) -> Answer<SessionStart> {
    // First, since the search below can take seconds.
    let filtered = shell::install(&call);
    // Without a state folder, secrets are hidden all the same.
    _ = held::take_up(&call);
    _ = hookset::redacting::note(&call);
    // The secret files are found now, so that no call has to search for them.
    let redactor = Redactor::new(call.project());
    redactor.index();
    let reply = with_problems(edited::on_resume(&call), &redactor);
    Ok(match filtered {
        Ok(()) => reply,
        Err(error) => reply.tell_user(format!(
            "hook-redact: shell commands are not filtered, so a secret in a failed one ends the turn: {error:#}"
        )),
    })
}
