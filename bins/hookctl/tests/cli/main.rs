//! hookctl, as a user meets it. The hooks in these tests are `sh` scripts.
#![cfg(unix)]

use hookset_testkit::{Outcome, Run, Sandbox, Value, json};

mod adding;
mod agreement;
mod clients;
mod doctor;
mod doctor_clients;
mod doctor_real;
mod doctor_secrets;
mod explain;
mod fixtures;
mod lint;
mod record;
mod setup;
mod teammate;
mod terminal;
mod trust;
mod uninstall;

const USER: &str = "~/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

/// hookctl with the words of `line`. Naming the version keeps it from asking an installed client.
fn prepare<'a>(sandbox: &'a Sandbox, line: &str) -> Run<'a> {
    sandbox
        .run("hookctl")
        .args(line.split_whitespace())
        .env("HOOKASSERT_CLAUDE_VERSION", hookset::client::VERSION)
}

fn hookctl(sandbox: &Sandbox, line: &str) -> Outcome {
    prepare(sandbox, line).output()
}

#[track_caller]
fn succeed(sandbox: &Sandbox, line: &str) -> Outcome {
    let outcome = hookctl(sandbox, line);
    assert_eq!(outcome.code, 0, "hookctl {line}: {outcome}");
    outcome
}

fn command(line: &str) -> Value {
    json!({"type": "command", "command": line})
}

/// `object` with further members.
fn with(mut object: Value, more: Value) -> Value {
    for (key, value) in more.as_object().expect("an object") {
        object[key] = value.clone();
    }
    object
}

/// Settings with one group.
fn settings(event: &str, matcher: &str, entries: impl IntoIterator<Item = Value>) -> Value {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": entries.into_iter().collect::<Value>()}]}})
}

fn read_json(sandbox: &Sandbox, path: &str) -> Value {
    sandbox.read(path).parse().expect("JSON")
}
