//! hook-tests, through its binary. The test commands here are for `sh`.
#![cfg(unix)]

use std::fs;

use hookset_testkit::{Outcome, Sandbox, json, payload};

mod broken;
mod changes;
mod detection;
mod excerpts;
mod monorepo;
mod processes;
mod real_client;
mod real_runners;
mod several;
mod verdicts;

const HOOK: &str = "hook-tests";

/// Counts its runs outside the project, and is red while there is a file called `red`.
const SUITE: &str = "echo run >>~/runs; ! cat red 2>/dev/null";

/// A repository with one commit and [`SUITE`], in which a session has started.
fn project() -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.options(json!({"tests": {"command": SUITE}}));
    sandbox.write("app.py", "one");
    sandbox.git_init().commit("Start");
    start(&sandbox);
    sandbox
}

fn start(sandbox: &Sandbox) {
    let outcome = sandbox.run(HOOK).send(payload::session_start("startup"));
    assert!(outcome.silent(), "{outcome}");
}

fn prompt(sandbox: &Sandbox) {
    let outcome = sandbox.run(HOOK).send(payload::prompt("Go on."));
    assert!(outcome.silent(), "{outcome}");
}

fn stop(sandbox: &Sandbox) -> Outcome {
    sandbox.run(HOOK).send(payload::stop())
}

fn stop_with(sandbox: &Sandbox, command: &str) -> Outcome {
    sandbox.run(HOOK).args(["--command", command]).send(payload::stop())
}

/// A repository that holds `files`, in which a turn has begun. A file that starts with `#!` is a script.
fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::awkward();
    write(&sandbox, files);
    sandbox.git_init().commit("Start");
    prompt(&sandbox);
    sandbox
}

fn write(sandbox: &Sandbox, files: &[(&str, &str)]) {
    for (name, text) in files {
        match text.strip_prefix("#!") {
            Some(body) => sandbox.script(name, body),
            None => sandbox.write(name, text),
        };
    }
}

/// Does what the agent might, in a shell.
fn act(sandbox: &Sandbox, line: &str) {
    let outcome = sandbox.program("sh").args(["-c", line]).output();
    assert_eq!(outcome.code, 0, "{outcome}");
}

#[track_caller]
fn assert_blocked(outcome: &Outcome, words: &str) {
    assert!(outcome.blocked() && outcome.stderr.contains(words), "{outcome}");
}

#[track_caller]
fn assert_told(outcome: &Outcome, words: &str) {
    assert!(outcome.code == 0 && outcome.message().is_some_and(|told| told.contains(words)), "{outcome}");
}

/// What the suites have noted in `~/runs` since this was last asked.
fn ran(sandbox: &Sandbox) -> Vec<String> {
    let runs = fs::read_to_string(sandbox.path("~/runs")).unwrap_or_default();
    sandbox.write("~/runs", "");
    runs.lines().map(String::from).collect()
}

/// Whether a stop, which must be let through, runs the suite.
fn stop_runs(sandbox: &Sandbox) -> bool {
    let outcome = stop(sandbox);
    assert!(outcome.silent(), "{outcome}");
    !ran(sandbox).is_empty()
}
