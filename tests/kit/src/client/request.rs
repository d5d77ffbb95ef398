//! What the model was sent.

use std::time::Instant;

use serde_json::Value;

/// Who made a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Asker {
    /// The main agent. Compaction asks in its name too.
    Main,
    /// The subagent that was started with this prompt.
    Subagent(String),
    /// The client itself, for a `prompt` hook or the like.
    Client,
}

/// One request to the model. It holds the whole conversation so far.
#[derive(Clone, Debug)]
pub struct Request {
    /// Who made it.
    pub asker: Asker,
    /// The JSON body.
    pub body: Value,
    /// When it arrived.
    pub arrived: Instant,
    pub(super) messages: Vec<Value>,
}

/// What the model was told about one of its calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolResult {
    /// The text of the result.
    pub text: String,
    /// Whether the call failed or was refused. Only Claude Code says so.
    pub is_error: bool,
}

impl Request {
    /// Whether any string of the request contains `text`, the system prompt and the model's own
    /// earlier calls included.
    pub fn contains(&self, text: &str) -> bool {
        holds(&self.body, text)
    }

    /// The results of all calls so far, in the order of the calls.
    pub fn results(&self) -> Vec<ToolResult> {
        let blocks = || self.messages.iter().filter_map(|message| message["content"].as_array()).flatten();
        blocks()
            .filter(|block| block["type"] == "tool_use")
            .filter_map(|call| blocks().find(|block| block["tool_use_id"] == call["id"]))
            .map(|result| ToolResult {
                text: text_of(&result["content"]),
                is_error: result["is_error"] == true,
            })
            .collect()
    }

    /// All that came since the model's last turn: the prompt, results, and feedback from hooks.
    pub fn news(&self) -> String {
        let mut turns = self.messages.rsplit(|message| message["role"] == "assistant");
        turns.next().into_iter().flatten().map(text_of).collect::<Vec<_>>().join("\n")
    }
}

pub(super) fn holds(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| holds(item, text)),
        Value::Object(fields) => fields.values().any(|field| holds(field, text)),
        _ => false,
    }
}

/// The text of a message, a block, or a list of blocks.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(block) => block.get("text").or(block.get("content")).map(text_of).unwrap_or_default(),
        _ => String::new(),
    }
}
