//! The Messages API, played from a script.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

use super::request::holds;
use super::turn::{self, Part, Turn};
use super::{Asker, Request};

/// The turns that are still to come, and the requests so far.
pub(super) struct Script {
    cwd: PathBuf,
    main: VecDeque<Turn>,
    subagents: Vec<(String, VecDeque<Turn>)>,
    /// What to say to the client's own requests, by a text that they contain.
    answers: Vec<(String, String)>,
    requests: Vec<Request>,
}

impl Script {
    pub(super) fn new(
        cwd: PathBuf,
        turns: impl IntoIterator<Item = Turn>,
        answers: Vec<(String, String)>,
    ) -> Self {
        Self { cwd, main: turns.into_iter().collect(), subagents: Vec::new(), answers, requests: Vec::new() }
    }

    fn next(&mut self, body: Value, arrived: Instant) -> (Request, Turn) {
        let subagent = self.subagents.iter_mut().find(|(prompt, _)| holds(&body["messages"][0], prompt));
        let (asker, turn) = if body["tools"].as_array().is_none_or(Vec::is_empty) {
            let answer = self.answers.iter().find(|(marker, _)| holds(&body, marker));
            (
                Asker::Client,
                Some(turn::text(answer.map_or(r#"{"ok": true, "reason": "Fine."}"#, |(_, text)| text))),
            )
        } else if let Some((prompt, turns)) = subagent {
            (Asker::Subagent(prompt.clone()), turns.pop_front())
        } else {
            (Asker::Main, self.main.pop_front())
        };
        let request = Request { asker, body, arrived };
        self.requests.push(request.clone());
        (request, turn.unwrap_or_else(|| turn::text("Done.")))
    }
}

/// A server on a Unix socket, which unlike a port can be reached from another network namespace.
pub(super) struct Mock {
    server: Arc<Server>,
    folder: TempDir,
    serving: JoinHandle<Vec<Request>>,
}

impl Mock {
    pub(super) fn start(script: Script) -> Self {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let server = Arc::new(listen(&folder.path().join("model")));
        let listener = Arc::clone(&server);
        let serving = thread::spawn(move || {
            let script = &Mutex::new(script);
            thread::scope(|scope| {
                for request in listener.incoming_requests() {
                    scope.spawn(move || answer(request, script));
                }
            });
            std::mem::take(&mut script.lock().unwrap().requests)
        });
        Self { server, folder, serving }
    }

    pub(super) fn socket(&self) -> PathBuf {
        self.folder.path().join("model")
    }

    pub(super) fn finish(self) -> Vec<Request> {
        self.server.unblock();
        self.serving.join().expect("no computed turn panics")
    }
}

#[cfg(unix)]
fn listen(socket: &Path) -> Server {
    Server::http_unix(socket).expect("a Unix socket")
}

#[cfg(not(unix))]
fn listen(_socket: &Path) -> Server {
    panic!("tests with the real client need Linux or macOS")
}

fn answer(mut http: tiny_http::Request, script: &Mutex<Script>) {
    let arrived = Instant::now();
    if http.url().split('?').next() != Some("/v1/messages") {
        http.respond(Response::empty(404)).ok();
        return;
    }
    let mut bytes = Vec::new();
    if http.as_reader().read_to_end(&mut bytes).is_err() {
        return; // The client has cancelled the request.
    }
    let body = serde_json::from_slice(&bytes).expect("the client sends JSON");
    let (request, turn) = script.lock().unwrap().next(body, arrived);
    let blocks = blocks(turn, &request, script);

    let stop_reason =
        if blocks.iter().any(|block| block["type"] == "tool_use") { "tool_use" } else { "end_turn" };
    let message = json!({
        "id": unique("msg"), "type": "message", "role": "assistant", "model": request.body["model"],
        "content": blocks, "stop_reason": stop_reason, "usage": {"input_tokens": 10, "output_tokens": 10},
    });
    let (kind, text) = match request.body["stream"] == true {
        true => ("text/event-stream", stream(message)),
        false => ("application/json", message.to_string()),
    };
    let header = Header::from_bytes("content-type", kind).expect("a valid header");
    http.respond(Response::from_string(text).with_header(header)).ok();
}

/// The content of a turn. The script is not locked while a computed turn runs.
fn blocks(turn: Turn, request: &Request, script: &Mutex<Script>) -> Vec<Value> {
    let mut content = Vec::new();
    for part in turn.0 {
        match part {
            Part::Text(text) => content.push(json!({"type": "text", "text": text})),
            Part::Call { tool, mut input } => {
                if let Some(Value::String(path)) =
                    input.get_mut("file_path").filter(|path| !holds(path, "~/"))
                {
                    *path = script.lock().unwrap().cwd.join(&*path).to_string_lossy().into_owned();
                }
                content
                    .push(json!({"type": "tool_use", "id": unique("toolu"), "name": tool, "input": input}));
            }
            Part::Subagent { prompt, turns } => script.lock().unwrap().subagents.push((prompt, turns.into())),
            Part::Computed(decide) => content.extend(blocks(decide(request), request, script)),
        }
    }
    content
}

/// An id that does not come again when a later run resumes the session.
fn unique(prefix: &str) -> String {
    format!("{prefix}_{:024x}", fastrand::u128(..1 << 96))
}

/// A message as server-sent events.
fn stream(mut message: Value) -> String {
    let content = std::mem::replace(&mut message["content"], json!([]));
    let stop_reason = message["stop_reason"].take();
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, mut block) in content.as_array().into_iter().flatten().cloned().enumerate() {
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
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
        .collect()
}
