//! The output of a call that succeeded, which the client lets a hook rewrite.

use hookset::events::PostToolUse;
use hookset::{Answer, Call, Reply, Value, json, text};
use hookset_secrets::{Found, Redactor, placeholder};

use crate::{edited, named, shown};

pub(crate) fn hide(mut call: PostToolUse) -> Answer<PostToolUse> {
    let redactor = Redactor::new(call.project()).including(named::in_input(&call.cwd, &call.input));
    edited::after_call(&call, &redactor);
    let found = redactor.output_json(&mut call.response);
    if found.is_empty() || redactor.is_exempt_read(&call.tool_name, &call.input) {
        return Ok(Reply::pass());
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

/// Output that could not be checked is not sent. In any shape but the tool's, the client would send it.
pub(crate) fn withhold(call: &Call, cause: &str) -> Reply<PostToolUse> {
    let note = format!("hook-redact: this output was withheld, because it could not be checked: {cause}.");
    let tool: String = call.field("tool_name").ok().flatten().unwrap_or_default();
    let response = match tool.as_str() {
        "Bash" | "PowerShell" => json!({"stdout": note, "stderr": "", "interrupted": false}),
        "Read" => json!({
            "type": "text",
            "file": {"filePath": "", "content": note, "numLines": 1, "startLine": 1, "totalLines": 1},
        }),
        "Grep" => json!({"mode": "content", "numFiles": 0, "filenames": [], "content": note, "numLines": 1}),
        _ => match call.field("tool_response") {
            Ok(Some(response)) if !tool.starts_with("mcp__") => blanked(response, &note),
            _ => note.as_str().into(),
        },
    };
    Reply::<PostToolUse>::pass().update_output(&response).tell_user(note)
}

/// `value` with `note` for each text, but for the words that say which shape it has.
fn blanked(value: Value, note: &str) -> Value {
    let field = |(key, value): (String, Value)| match key.as_str() {
        "type" | "mode" | "status" if value.is_string() => (key, value),
        _ => (key, blanked(value, note)),
    };
    match value {
        Value::String(text) if !text.is_empty() => note.into(),
        Value::Array(items) => items.into_iter().take(1).map(|item| blanked(item, note)).collect(),
        Value::Object(fields) => fields.into_iter().map(field).collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_other_tool_keeps_its_shape() {
        let response =
            json!({"status": "completed", "count": 2, "content": [{"type": "text", "text": "raw"}]});
        let expected =
            json!({"status": "completed", "count": 2, "content": [{"type": "text", "text": "no"}]});
        assert_eq!(blanked(response, "no"), expected);
    }
}
