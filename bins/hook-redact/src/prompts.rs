//! Prompts, which can be stopped but not rewritten. Monitor's output arrives as one.

use hookset::events::UserPromptSubmit;
use hookset::{Answer, Call, Reply};
use hookset_secrets::{Found, Redactor, placeholders};

use crate::leaks::CONSENT;
use crate::{edited, held, leaks, shown};

pub(crate) fn check(call: UserPromptSubmit) -> Answer<UserPromptSubmit> {
    edited::settle(&call);
    let prompt = call.prompt.trim_start();
    let unsent = held::unsent(&call);
    if consents(prompt) && !call.is_from_system() {
        if unsent.is_some() {
            _ = held::mark(&call, true, |turn| turn.settled = true);
        }
        return Ok(Reply::pass());
    }
    // A person is stopped only for what is beyond doubt. A watched program's line costs little to lose.
    let watched = call.is_watched_output();
    let found = Redactor::new(call.project()).find(prompt.as_bytes());
    let secrets = Found::names(found.iter().filter(|find| watched || find.is_sure())).join(", ");
    let reason = match unsent {
        // Claude Code tells nobody of a rewind. It shows in the transcript once a prompt has been refused.
        Some(unsent) => format!(
            "this prompt would send {unsent}, from a failed call's output. {} If you have just rewound, send the \
             prompt once more.",
            leaks::ways_on()
        ),
        None if secrets.is_empty() => {
            let reply = shown::note(Reply::pass(), &call, placeholders(prompt).filter(|_| watched));
            return Ok(leaks::report_subagents(reply, &call));
        }
        None if call.is_task_notice() => {
            format!("a background task's output holds {secrets}, so it was not sent.")
        }
        None => format!(
            "this prompt holds {secrets}, so it was not sent. Put the value in an env file and name its variable, \
             or begin the prompt with \"{CONSENT}\"."
        ),
    };
    let reply = Reply::block(format!("hook-redact: {reason}"));
    Ok(if found.is_empty() { reply } else { reply.hide_prompt() })
}

pub(crate) fn refuse_unchecked(_: &Call, cause: &str) -> Reply<UserPromptSubmit> {
    Reply::block(format!("hook-redact: this prompt could not be checked, so it was not sent: {cause}."))
        .hide_prompt()
}

fn consents(prompt: &str) -> bool {
    prompt
        .trim_start_matches('"')
        .get(..CONSENT.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(CONSENT))
}
