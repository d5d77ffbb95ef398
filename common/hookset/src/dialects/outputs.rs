//! What another client's tool returned in the shape of Claude Code's, and a changed one as text again.

use serde_json::Value;

use crate::object::ends_in_escape;
use crate::payload::Payload;

/// A field of a translated payload: the client does not say whether the call succeeded.
pub(crate) const OUTCOME_UNKNOWN: &str = "outcome_unknown";

/// The response of a tool that returned `json`: a string, or a list of parts as MCP has them.
pub(super) fn response(payload: &Payload, json: &str) -> String {
    let tool = payload.word("tool_name").unwrap_or_default();
    let is_mcp = tool.starts_with("mcp__");
    let (before, after) = match tool {
        "Agent" if !json.starts_with('"') => (r#"{"status":"completed","content":"#, "}"),
        "Read" if !json.starts_with('"') && !json.contains(r#""text":"#) => {
            return r#"{"type":"image","file":{}}"#.into();
        }
        _ if is_mcp && !json.starts_with('"') => ("", ""),
        _ if !json.starts_with('"') => (r#"{"parts":"#, "}"),
        "Bash" | "PowerShell" => (r#"{"stdout":"#, r#","stderr":"","interrupted":false}"#),
        "Read" => (r#"{"type":"text","file":{"content":"#, "}}"),
        "Grep" | "Glob" => (r#"{"content":"#, "}"),
        "Write" | "Edit" | "WebSearch" => (r#"{"message":"#, "}"),
        "WebFetch" => (r#"{"result":"#, "}"),
        "Agent" => (r#"{"status":"completed","content":[{"type":"text","text":"#, "}]}"),
        "ReadMcpResourceTool" => (r#"{"contents":[{"text":"#, "}]}"),
        _ if is_mcp => (r#"[{"type":"text","text":"#, "}]"),
        _ => ("", ""),
    };
    [before, json, after].concat()
}

/// What a command printed, between the client's own words. All three are the inside of a JSON string.
pub(super) struct Framed<'a> {
    whole: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Framed<'a> {
    pub(super) fn of(json: &'a str) -> Option<Self> {
        let whole = json.strip_prefix('"')?.strip_suffix('"')?;
        Some(Self { whole, start: 0, end: whole.len() })
    }

    pub(super) fn take_start(&mut self, words: &str) {
        self.start += if self.whole[self.start..self.end].starts_with(words) { words.len() } else { 0 };
    }

    /// Takes off the last line if it starts with `words`, and gives the rest of that line. A command can print
    /// such a line too, and no hook sees what is taken off, so the rest must be one that `fits`.
    pub(super) fn take_last_line(&mut self, words: &str, fits: fn(&str) -> bool) -> Option<&'a str> {
        let inner = &self.whole[self.start..self.end];
        let tail = inner.ceil_char_boundary(inner.len().saturating_sub(200));
        let mut breaks = inner[tail..].rmatch_indices(r"\n").map(|(at, _)| tail + at);
        let at = breaks.find(|at| !ends_in_escape(&inner[..*at]));
        let rest = inner[at.map_or(0, |at| at + 2)..]
            .strip_prefix(words)
            .filter(|rest| fits(rest) && (at.is_some() || tail == 0))?;
        self.end = self.start + at.unwrap_or(0);
        Some(rest)
    }

    /// The response, and the words around it.
    pub(super) fn response(&self, payload: &Payload) -> (String, [String; 2]) {
        let plain = |part: &str| serde_json::from_str(&format!("\"{part}\"")).unwrap_or_default();
        let inner = &self.whole[self.start..self.end];
        let response = match payload.word("tool_name") {
            Some("Bash" | "PowerShell") => {
                [r#"{"stdout":""#, inner, r#"","stderr":"","interrupted":false}"#].concat()
            }
            _ => response(payload, &["\"", inner, "\""].concat()),
        };
        (response, [plain(&self.whole[..self.start]), plain(&self.whole[self.end..])])
    }
}

/// How a command ended, as far as the client tells.
pub(super) enum Ending {
    Code(i64),
    Background,
    Unknown,
}

/// For a client that tells of a command's end in one event, however it went.
pub(super) fn set_ending(payload: &mut Payload, ending: Ending) {
    match ending {
        Ending::Code(0) => {}
        Ending::Code(code) => set_failure(payload, &format!("Exit code {code}\n")),
        Ending::Unknown => payload.set(OUTCOME_UNKNOWN, true),
        Ending::Background => {
            if let Some(rest) = payload.raw("tool_response").and_then(|json| json.strip_prefix('{')) {
                payload.set_raw("tool_response", [r#"{"backgroundTaskId":"","#, rest].concat());
            }
        }
    }
}

/// Makes it a failure. The response stays, as the sign that it can still be changed.
pub(super) fn set_failure(payload: &mut Payload, heading: &str) {
    let said = text(&payload.get("tool_response").ok().flatten().unwrap_or_default());
    payload.set("hook_event_name", "PostToolUseFailure");
    payload.set("error", [heading, &said].concat());
}

/// A changed response as the model is to read it, between the client's words again.
pub(super) fn in_their_terms(payload: &Payload, response: &Value) -> String {
    let [before, after] = &payload.notes.frame;
    let text = [before, &*text(response), after].concat();
    if text.trim().is_empty() { "(no output)".into() } else { text }
}

fn text(response: &Value) -> String {
    fn gather<'a>(value: &'a Value, is_text: bool, texts: &mut Vec<&'a str>) {
        match value {
            Value::String(text) if is_text => texts.push(text),
            Value::Array(items) => items.iter().for_each(|item| gather(item, is_text, texts)),
            Value::Object(fields) => {
                for key in "stdout stderr file content contents parts resource text result message".split(' ')
                {
                    fields.get(key).into_iter().for_each(|value| gather(value, true, texts));
                }
            }
            _ => {}
        }
    }
    let mut texts = Vec::new();
    gather(response, true, &mut texts);
    if texts.is_empty() && !response.is_null() {
        return response.to_string();
    }
    texts.retain(|text| !text.is_empty());
    texts.join("\n")
}
