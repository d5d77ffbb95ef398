//! The model APIs that the clients speak. The mock thinks in the Messages API, and translates at its edge.

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Api {
    Messages,
    Responses,
    Chat,
    Gemini { streams: bool },
}

impl Api {
    pub(super) fn at(url: &str) -> Option<Self> {
        Some(match url.split('?').next()? {
            "/v1/messages" => Self::Messages,
            "/v1/responses" => Self::Responses,
            "/v1/chat/completions" => Self::Chat,
            path if path.ends_with(":streamGenerateContent") => Self::Gemini { streams: true },
            path if path.ends_with(":generateContent") => Self::Gemini { streams: false },
            _ => return None,
        })
    }

    /// The conversation in a request, as the Messages API has it.
    pub(super) fn messages(self, body: &Value) -> Vec<Value> {
        match self {
            Self::Messages => each(&body["messages"]).cloned().collect(),
            Self::Responses => each(&body["input"]).map(from_responses).collect(),
            Self::Chat => each(&body["messages"]).map(from_chat).collect(),
            Self::Gemini { .. } => each(&body["contents"]).map(from_gemini).collect(),
        }
    }

    /// The content type and text of an answer with these blocks. A call whose input is a string is free-form.
    pub(super) fn answer(self, request: &Value, blocks: Vec<Value>) -> (&'static str, String) {
        let events = match self {
            Self::Messages if request["stream"] != true => {
                return ("application/json", message(request, blocks).to_string());
            }
            Self::Gemini { streams: false } => return ("application/json", gemini(&blocks).to_string()),
            Self::Messages => message_events(message(request, blocks)),
            Self::Responses => responses_events(&blocks),
            Self::Chat => chat_events(request, &blocks),
            Self::Gemini { .. } => vec![gemini(&blocks)],
        };
        let line = |event: &Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        let end = if self == Self::Chat { "data: [DONE]\n\n" } else { "" };
        ("text/event-stream", events.iter().map(line).collect::<String>() + end)
    }
}

/// An id that does not come again when a later run resumes the session.
pub(super) fn unique(prefix: &str) -> String {
    format!("{prefix}_{:024x}", fastrand::u128(..1 << 96))
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is_call(block: &Value) -> bool {
    block["type"] == "tool_use"
}

fn call(id: &Value) -> Value {
    json!({"type": "tool_use", "id": id})
}

fn result(id: &Value, content: &Value) -> Value {
    json!({"type": "tool_result", "tool_use_id": id, "content": content})
}

fn from_responses(item: &Value) -> Value {
    match (item.get("call_id"), item.get("output")) {
        (Some(id), Some(output)) => json!({"role": "user", "content": [result(id, output)]}),
        (Some(id), None) => json!({"role": "assistant", "content": [call(id)]}),
        _ => item.clone(),
    }
}

fn from_chat(message: &Value) -> Value {
    match (message.get("tool_call_id"), message["tool_calls"].as_array()) {
        (Some(id), _) => json!({"role": "user", "content": [result(id, &message["content"])]}),
        (_, Some(calls)) => {
            json!({"role": "assistant", "content": calls.iter().map(|each| call(&each["id"])).collect::<Value>()})
        }
        _ => message.clone(),
    }
}

fn from_gemini(content: &Value) -> Value {
    let block = |part: &Value| match (part.get("functionCall"), part.get("functionResponse")) {
        (Some(made), _) => call(&made["id"]),
        (_, Some(Value::Object(ended))) => {
            let response = &ended["response"];
            result(&ended["id"], response.get("error").unwrap_or(&response["output"]))
        }
        _ => part.clone(),
    };
    let role = if content["role"] == "model" { "assistant" } else { "user" };
    json!({"role": role, "content": each(&content["parts"]).map(block).collect::<Value>()})
}

fn message(request: &Value, blocks: Vec<Value>) -> Value {
    let stop_reason = if blocks.iter().any(is_call) { "tool_use" } else { "end_turn" };
    json!({
        "id": unique("msg"), "type": "message", "role": "assistant", "model": request["model"],
        "content": blocks, "stop_reason": stop_reason, "usage": {"input_tokens": 10, "output_tokens": 10},
    })
}

fn message_events(mut message: Value) -> Vec<Value> {
    let content = std::mem::replace(&mut message["content"], json!([]));
    let stop_reason = message["stop_reason"].take();
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, mut block) in each(&content).cloned().enumerate() {
        let delta = match block.get_mut("input") {
            Some(input) => {
                json!({"type": "input_json_delta", "partial_json": std::mem::replace(input, json!({})).to_string()})
            }
            None => json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))}),
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": message["usage"]}),
    );
    events.push(json!({"type": "message_stop"}));
    events
}

fn responses_events(blocks: &[Value]) -> Vec<Value> {
    let item = |block: &Value| {
        let (id, input) = (&block["id"], &block["input"]);
        let Some(name) = block["name"].as_str() else {
            let content = json!([{"type": "output_text", "text": block["text"]}]);
            return json!({"type": "message", "role": "assistant", "content": content});
        };
        if input.is_string() {
            return json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input});
        }
        let (namespace, name) = name.rsplit_once("__").map_or((None, name), |(all, name)| (Some(all), name));
        json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": input.to_string()})
    };
    let response =
        json!({"id": unique("resp"), "usage": {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}});
    let mut events = vec![json!({"type": "response.created", "response": response})];
    events
        .extend(blocks.iter().map(|block| json!({"type": "response.output_item.done", "item": item(block)})));
    events.push(json!({"type": "response.completed", "response": response}));
    events
}

fn chat_events(request: &Value, blocks: &[Value]) -> Vec<Value> {
    let id = unique("chat");
    let chunk = |delta: Value, finish: Option<&str>| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        json!({"id": id, "object": "chat.completion.chunk", "created": 1, "model": request["model"], "choices": [choice]})
    };
    let (calls, texts): (Vec<_>, Vec<_>) = blocks.iter().partition(|block| is_call(block));
    let said = texts.iter().map(|block| json!({"role": "assistant", "content": block["text"]}));
    let called = calls.iter().enumerate().map(|(index, block)| {
        let (name, input) = (&block["name"], &block["input"]);
        let (kind, call) = match input.is_string() {
            true => ("custom", json!({"name": name, "input": input})),
            false => ("function", json!({"name": name, "arguments": input.to_string()})),
        };
        json!({"role": "assistant", "tool_calls": [{"index": index, "id": block["id"], "type": kind, kind: call}]})
    });
    let end = chunk(json!({}), Some(if calls.is_empty() { "stop" } else { "tool_calls" }));
    said.chain(called).map(|delta| chunk(delta, None)).chain([end]).collect()
}

fn gemini(blocks: &[Value]) -> Value {
    let part = |block: &Value| match is_call(block) {
        true => json!({"functionCall": {"id": block["id"], "name": block["name"], "args": block["input"]}}),
        false => json!({"text": block["text"]}),
    };
    let content = json!({"role": "model", "parts": blocks.iter().map(part).collect::<Value>()});
    json!({"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": {"totalTokenCount": 20}})
}
