//! A tool's output with nothing in it. Given any shape but the tool's, Claude Code would send the original.

use serde_json::{Value, json};

use crate::events::PostToolUse;
use crate::{Call, Reply, ToolClass};

impl Reply<PostToolUse> {
    /// Shows the model `note` in place of all that the tool of `call` returned, even if that cannot be read.
    pub fn withhold_output(self, call: &Call, note: &str) -> Self {
        let tool: String = call.field("tool_name").ok().flatten().unwrap_or_default();
        let response = match tool.as_str() {
            "Bash" | "PowerShell" => json!({"stdout": note, "stderr": "", "interrupted": false}),
            "Read" => json!({
                "type": "text",
                "file": {"filePath": "", "content": note, "numLines": 1, "startLine": 1, "totalLines": 1},
            }),
            "Grep" => {
                json!({"mode": "content", "numFiles": 0, "filenames": [], "content": note, "numLines": 1})
            }
            _ => match call.field("tool_response") {
                Ok(Some(response)) if ToolClass::of(&tool) != Some(ToolClass::Mcp) => blanked(response, note),
                _ => note.into(),
            },
        };
        self.update_output(&response)
    }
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
