mod files;
mod lines;
mod reading;
mod real_client;
mod refusals;
mod report;

use hookset_testkit::{Payload, Sandbox, Value, payload};

const LOG: &str = ".claude/logs/agent-actions.jsonl";

/// A command that is about to run, with an id of its own.
fn bash(command: &str) -> Payload {
    payload::bash(command).with("tool_use_id", format!("id of {command:.20}"))
}

fn log(sandbox: &Sandbox, args: &[&str], payload: Payload) {
    let outcome = sandbox.run("hook-log").args(args).send(payload);
    assert!(outcome.silent(), "{outcome}");
}

fn parse(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("damaged: {line}")))
        .collect()
}

/// The lines of all the log's files, oldest first.
fn lines(sandbox: &Sandbox) -> Vec<Value> {
    let files = (1..100).rev().map(|number| format!("{LOG}.{number}")).chain([LOG.into()]);
    files.filter(|file| sandbox.path(file).exists()).flat_map(|file| parse(&sandbox.read(file))).collect()
}

/// The lines that tell how a call ended.
fn calls(sandbox: &Sandbox) -> Vec<Value> {
    lines(sandbox).into_iter().filter(|line| line["outcome"].is_string()).collect()
}

fn column(lines: &[Value], key: &str) -> Vec<String> {
    lines.iter().map(|line| line[key].as_str().unwrap_or_default().to_owned()).collect()
}
