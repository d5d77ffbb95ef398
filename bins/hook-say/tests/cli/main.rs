//! hook-say, through its binary. Its engines here are `sh` scripts, or espeak-ng writing a file.
#![cfg(unix)]

use hookset_testkit::{Payload, Sandbox, eventually, payload};

mod engines;
mod messages;
mod timing;

const HOOK: &str = "hook-say";

/// Notes its argument in `~/heard`, and goes on talking while there is `~/hold`.
const VOICE: &str = r#"mkdir ~/talking || echo OVERLAP >>~/heard
printf '%s\n' "$1" >>~/heard
while [ -e ~/hold ]; do sleep 0.05; done
rmdir ~/talking"#;

fn with_voice() -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.script(sandbox.bin().join("voice"), VOICE);
    sandbox
        .write("~/.claude/hookset.json", r#"{"say": {"command": "voice '{message}'", "stale_after": 60}}"#);
    sandbox.write("~/heard", "");
    sandbox
}

fn notice(text: &str) -> Payload {
    payload::notification("permission_prompt", text)
}

fn send(sandbox: &Sandbox, args: &[&str], event: Payload) {
    let outcome = sandbox.run(HOOK).args(args).send(event);
    assert!(outcome.silent(), "{outcome}");
}

/// Waits for that many lines, and returns all that were spoken since this was last asked.
fn heard(sandbox: &Sandbox, count: usize) -> Vec<String> {
    eventually("it has spoken", || sandbox.read("~/heard").lines().count() >= count);
    let lines = sandbox.read("~/heard").lines().map(String::from).collect();
    sandbox.write("~/heard", "");
    lines
}
