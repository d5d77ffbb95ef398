//! One occurrence of an event, and its payload as the client would send it.

use std::path::{Component, Path, PathBuf};

use hookset::client::{self, EVENTS, EventFacts, TOOLS};
use serde_json::{Value, json};

/// The tools that a `tool_input` with no name is taken for: the first whose fields it fits.
const COMMON_TOOLS: [&str; 8] =
    ["Bash", "Read", "Write", "Edit", "NotebookEdit", "Grep", "WebFetch", "WebSearch"];

pub(crate) struct EventCall {
    pub event: &'static EventFacts,
    /// What matchers are compared with. With none, every matcher fits.
    pub subject: Option<String>,
    pub payload: Value,
}

pub(crate) fn event_named(name: &str) -> Result<&'static EventFacts, String> {
    EventFacts::named(name).ok_or_else(|| {
        match hookset::text::closest(name, EVENTS.iter().map(|event| event.name)) {
            Some(meant) => format!("there is no event `{name}`; did you mean `{meant}`?"),
            None => format!("there is no event `{name}`; `hookctl explain --help` lists them"),
        }
    })
}

impl EventCall {
    /// A call with exactly this payload.
    pub(crate) fn verbatim(event: &'static EventFacts, subject: Option<&str>, payload: Value) -> Self {
        let own = event.matches_on.and_then(|field| {
            let value = payload[field].as_str()?;
            Some(if field == "file_path" { hookset_claude::invocation::name_of(value) } else { value })
        });
        Self { event, subject: subject.or(own).map(String::from), payload }
    }

    /// A call whose payload has the `given` fields, and ordinary values in those that the client adds.
    pub(crate) fn filled(
        event: &'static EventFacts,
        subject: Option<&str>,
        given: &Value,
        cwd: &Path,
        session: &str,
    ) -> Self {
        let transcripts = client::config_folder().unwrap_or_default().join("projects");
        let mut payload = json!({
            "session_id": session,
            "transcript_path": transcripts.join(format!("{session}.jsonl")).to_string_lossy(),
            "cwd": cwd.to_string_lossy(),
            "hook_event_name": event.name,
        });
        if event.has_conversation() {
            payload["permission_mode"] = "default".into();
            payload["prompt_id"] = session.into();
        }
        for field in event.fields() {
            ordinary(field, session).into_iter().for_each(|value| payload[field] = value);
        }
        let guessed = || match event.has_tool() {
            true => tool_for(&given["tool_input"]),
            false => event.matcher_values().next(),
        };
        let named = event.matches_on.and_then(|field| given[field].as_str());
        if let Some((field, value)) = event.matches_on.zip(subject.or(named).or_else(guessed)) {
            payload[field] = value.into();
        }
        if payload["tool_name"] == "Bash" && payload.get("tool_response").is_some() {
            payload["tool_response"] =
                json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false});
        }
        for (field, value) in given.as_object().into_iter().flatten() {
            payload[field] = value.clone();
        }
        normalize_input(&mut payload, cwd);
        Self::verbatim(event, subject, payload)
    }
}

fn ordinary(field: &str, session: &str) -> Option<Value> {
    Some(match field {
        "tool_input" | "tool_response" => json!({}),
        "tool_use_id" => format!("toolu_{}", session.replace('-', "")).into(),
        "duration_ms" => 1.into(),
        "stop_hook_active" | "is_interrupt" => false.into(),
        "background_tasks" | "session_crons" | "tool_calls" | "permission_suggestions" => json!([]),
        "prompt" | "message" | "error" | "last_assistant_message" => "".into(),
        _ => return None,
    })
}

fn tool_for(input: &Value) -> Option<&'static str> {
    let given = input.as_object().filter(|given| !given.is_empty())?;
    let fits = |name: &&str| {
        let tool = TOOLS.iter().find(|tool| tool.name == *name);
        tool.is_some_and(|tool| given.keys().all(|key| tool.input_fields().any(|field| field == key)))
    };
    COMMON_TOOLS.into_iter().find(fits)
}

/// The client makes a file's path absolute, and drops a `cd` to where it already is.
fn normalize_input(payload: &mut Value, cwd: &Path) {
    if payload["tool_name"].as_str().is_none_or(|tool| tool.starts_with("mcp__")) {
        return;
    }
    for (field, value) in payload["tool_input"].as_object_mut().into_iter().flatten() {
        let Value::String(text) = value else { continue };
        match field.as_str() {
            "file_path" | "notebook_path" => *text = absolute(text, cwd).to_string_lossy().into(),
            "command" => *text = text.trim_start_matches(&format!("cd {} && ", cwd.display())).into(),
            _ => {}
        }
    }
}

/// With `~` and `..` resolved, but not symlinks.
fn absolute(path: &str, cwd: &Path) -> PathBuf {
    let mut absolute = PathBuf::new();
    for component in hookset::paths::absolute(path, cwd).components() {
        if component == Component::ParentDir { _ = absolute.pop() } else { absolute.push(component) }
    }
    absolute
}
