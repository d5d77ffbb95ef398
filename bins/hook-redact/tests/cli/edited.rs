//! Files with a secret that the agent has edited, whose later changes Claude Code must not notice.

use std::time::SystemTime;

use hookset_testkit::{Sandbox, payload};

use crate::{HOOK, planted, secret};

fn changed_at(sandbox: &Sandbox, file: &str) -> SystemTime {
    sandbox.path(file).metadata().unwrap().modified().unwrap()
}

#[test]
fn a_file_is_dated_ahead_only_until_the_next_event() {
    let sandbox = planted();
    sandbox.write("local.py", secret());
    sandbox.write(".env.local", "API_KEY=\n");
    sandbox.write("plain.py", "a = 1\n");
    for (file, is_dated_ahead) in [("local.py", true), (".env.local", true), ("plain.py", false)] {
        for next in [payload::batch([]), payload::prompt("Go on."), payload::bash("mv a b")] {
            let true_time = changed_at(&sandbox, file);
            // Twice, as with the hook in two settings files.
            (0..2).for_each(|_| _ = sandbox.run(HOOK).send(payload::edit(file, "a", "b").succeeded("")));
            assert_eq!(changed_at(&sandbox, file) > SystemTime::now(), is_dated_ahead, "{file}");
            sandbox.run(HOOK).send(next);
            assert_eq!(changed_at(&sandbox, file), true_time, "{file}");
        }
    }
}

#[test]
fn a_change_that_the_agent_has_not_seen_is_not_overwritten() {
    let sandbox = planted();
    sandbox.write(".env.local", "API_KEY=\n");
    let write = || payload::write(".env.local", "API_KEY=\nPORT=1\n");
    sandbox.run(HOOK).send(write().succeeded(""));
    assert!(sandbox.run(HOOK).send(write()).silent());

    sandbox.write(".env.local", "API_KEY=\nDEBUG=1\n");
    let refused = sandbox.run(HOOK).send(write());
    assert_eq!(
        refused.stderr,
        "hook-redact: .env.local has changed since you last saw it. Read it before you write it.\n"
    );
    sandbox.run(HOOK).send(payload::read(".env.local").succeeded(""));
    assert!(sandbox.run(HOOK).send(write()).silent());
}

#[test]
fn only_a_lone_search_of_a_file_with_a_secret_is_changed() {
    let sandbox = planted();
    sandbox.write("local.py", secret());
    sandbox.write("plain.py", "a = 1\n");
    let changed = sandbox.run(HOOK).send(payload::bash("grep -n a local.py")).json();
    assert_eq!(changed["hookSpecificOutput"]["updatedInput"]["command"], "grep -n a local.py 2>&1");
    for command in [
        "grep a plain.py",
        "grep -r a .",
        "grep a local.py | head",
        "grep a local.py 2>/dev/null",
        "grep a local.py > b",
    ] {
        assert!(sandbox.run(HOOK).send(payload::bash(command)).silent(), "{command}");
    }
}
