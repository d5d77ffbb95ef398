//! What happened in one run of the client.

use std::fmt;

use serde_json::Value;

use super::request::holds;
use super::{Asker, Kind, Request, ToolResult};
use crate::Outcome;

/// A finished run of the client. It displays as an account of the run, so
/// `assert!(…, "{session}")` shows what the model was sent and what each hook answered.
#[derive(Clone, Debug)]
pub struct Session {
    /// Every request to the model, in order of arrival.
    pub requests: Vec<Request>,
    /// Every line of the client's `stream-json` output.
    pub events: Vec<Value>,
    /// The client's own exit code and output.
    pub outcome: Outcome,
}

/// One run of one hook, as the client reports it. It does not say which program that was: tell by
/// the output, or use a [probe](crate::Sandbox::probe).
#[derive(Clone, Debug)]
pub struct HookRun {
    /// The event and what was matched, such as `PreToolUse:Bash`, `SessionStart:compact` or `Stop`.
    pub name: String,
    /// What the hook answered.
    pub outcome: Outcome,
}

impl Session {
    pub(super) fn new(kind: Kind, requests: Vec<Request>, outcome: Outcome) -> Self {
        let events: Vec<Value> =
            outcome.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let finished = match kind {
            Kind::Claude => events.iter().any(|event| event["type"] == "result"),
            _ => outcome.code == 0,
        };
        assert!(finished, "the client did not finish: {outcome}");
        Self { requests, events, outcome }
    }

    /// The id of the session at the end of the run. `/clear` changes it.
    pub fn id(&self) -> &str {
        self.events.iter().rev().find_map(|event| event["session_id"].as_str()).expect("a session id")
    }

    /// Whether any request to the model, a subagent's included, contained `text`.
    pub fn sent(&self, text: &str) -> bool {
        self.requests.iter().any(|request| request.contains(text))
    }

    /// Whether the client's output, which is what the user sees, contained `text`. The raw reports
    /// of hooks do not count, so this tells whether the client took up a `systemMessage` (on any event
    /// but SessionStart, where print mode shows none).
    pub fn shown(&self, text: &str) -> bool {
        self.events.iter().any(|event| event["subtype"] != "hook_response" && holds(event, text))
    }

    /// The main agent's requests. Each but the first follows one turn of the script.
    pub fn main(&self) -> Vec<&Request> {
        self.requests.iter().filter(|request| request.asker == Asker::Main).collect()
    }

    /// The requests of the subagent that was started with this prompt.
    pub fn subagent(&self, prompt: &str) -> Vec<&Request> {
        self.requests.iter().filter(|request| request.asker == Asker::Subagent(prompt.into())).collect()
    }

    /// What the main agent was told about each of its calls, those before a resume included.
    pub fn results(&self) -> Vec<ToolResult> {
        self.main().last().map(|request| request.results()).unwrap_or_default()
    }

    /// Every hook run that the client reported, in order of finishing.
    pub fn hooks(&self) -> Vec<HookRun> {
        let run = |event: &Value| {
            let text = |field: &str| event[field].as_str().unwrap_or_default().to_owned();
            let code = event["exit_code"].as_i64().map_or(-1, |code| code as i32);
            let placeholders = self.outcome.placeholders.clone();
            HookRun {
                name: text("hook_name"),
                outcome: Outcome { code, stdout: text("stdout"), stderr: text("stderr"), placeholders },
            }
        };
        self.events.iter().filter(|event| event["subtype"] == "hook_response").map(run).collect()
    }

    /// What the hooks answered to an event, given as `PreToolUse` or as `PreToolUse:Bash`.
    pub fn fired(&self, name: &str) -> Vec<Outcome> {
        let named = |run: &HookRun| run.name == name || run.name.split(':').next() == Some(name);
        self.hooks().into_iter().filter(named).map(|run| run.outcome).collect()
    }
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for request in &self.requests {
            // A conversation opens with pages of the client's own instructions.
            writeln!(f, "=== request of {:?}\n{:.2000}", request.asker, request.news())?;
        }
        for run in self.hooks() {
            write!(f, "=== hook {}: {}", run.name, run.outcome)?;
        }
        writeln!(f, "=== client: exit {}\n{}", self.outcome.code, self.outcome.stderr)
    }
}
