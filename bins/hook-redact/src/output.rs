//! The output of a call that succeeded, which the client lets a hook rewrite.

use hookset::events::PostToolUse;
use hookset::{Answer, Call, Reply, text};
use hookset_secrets::{Found, Redactor, placeholder};

use crate::{edited, named, shell, shown};

pub(crate) fn hide(mut call: PostToolUse) -> Answer<PostToolUse> {
    let redactor = Redactor::new(call.project()).including(named::in_input(&call.cwd, &call.input));
    edited::after_call(&call, &redactor);
    let found = redactor.output_json(&mut call.response);
    if found.is_empty() || redactor.is_exempt_read(&call.tool_name, &call.input) {
        // Where a batch follows, it tells of these, for failed commands too.
        let is_last = shell::is_filtered_without_batches(&call);
        let filtered = is_last.then(|| shown::by_filter(&call, &call.input, &call.response["stdout"]));
        return Ok(shown::note(Reply::pass(), &call, filtered.into_iter().flatten()));
    }
    let placeholders: Vec<String> = Found::names(&found).iter().map(|name| placeholder(name)).collect();
    let reply = Reply::<PostToolUse>::pass().update_output(&call.response);
    Ok(with_problems(shown::note(reply, &call, placeholders.iter().map(String::as_str)), &redactor))
}

pub(crate) fn with_problems<E: hookset::Event>(reply: Reply<E>, redactor: &Redactor) -> Reply<E> {
    let problems = redactor.problems().iter();
    problems
        .fold(reply, |reply, problem| reply.tell_user(format!("hook-redact: {}", text::one_line(problem))))
}

/// Output that could not be checked is not sent.
pub(crate) fn withhold(call: &Call, cause: &str) -> Reply<PostToolUse> {
    let note = format!("hook-redact: this output was withheld, because it could not be checked: {cause}.");
    Reply::<PostToolUse>::pass().withhold_output(call, &note).tell_user(note)
}
