//! The model, played from a script.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

use super::api::{Api, unique};
use super::request::holds;
use super::turn::{self, Part, Turn};
use super::{Asker, Kind, Request, calls};

/// The turns that are still to come, and the requests so far.
pub(super) struct Script {
    kind: Kind,
    cwd: PathBuf,
    main: VecDeque<Turn>,
    subagents: Vec<(String, VecDeque<Turn>)>,
    /// What to say to the client's own requests, by a text that they contain.
    answers: Vec<(String, String)>,
    requests: Vec<Request>,
}

impl Script {
    pub(super) fn new(
        kind: Kind,
        cwd: PathBuf,
        turns: impl IntoIterator<Item = Turn>,
        answers: Vec<(String, String)>,
    ) -> Self {
        let main = turns.into_iter().collect();
        Self { kind, cwd, main, subagents: Vec::new(), answers, requests: Vec::new() }
    }

    fn next(&mut self, api: Api, body: Value, arrived: Instant) -> (Request, Turn) {
        let messages = api.messages(&body);
        let opening = messages.iter().find(|message| message["role"] != "system").unwrap_or(&Value::Null);
        let subagent = self.subagents.iter_mut().find(|(prompt, _)| holds(opening, prompt));
        let (asker, turn) = if api != Api::Responses && body["tools"].as_array().is_none_or(Vec::is_empty) {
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
        let request = Request { asker, body, arrived, messages };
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
    let Some(api) = Api::at(http.url()) else {
        http.respond(Response::empty(404)).ok();
        return;
    };
    let mut bytes = Vec::new();
    if http.as_reader().read_to_end(&mut bytes).is_err() {
        return; // The client has cancelled the request.
    }
    let body = serde_json::from_slice(&bytes).expect("the client sends JSON");
    let (request, turn) = script.lock().unwrap().next(api, body, arrived);
    let blocks = blocks(turn, &request, script);

    let (kind, text) = api.answer(&request.body, blocks);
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
                let (tool, input) = calls::translate(script.lock().unwrap().kind, &tool, input);
                content
                    .push(json!({"type": "tool_use", "id": unique("toolu"), "name": tool, "input": input}));
            }
            Part::Subagent { prompt, turns } => script.lock().unwrap().subagents.push((prompt, turns.into())),
            Part::Computed(decide) => content.extend(blocks(decide(request), request, script)),
        }
    }
    content
}
