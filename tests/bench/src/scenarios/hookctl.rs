use hookset_testkit::{EXAMPLE_HOOKS, Layer, Sandbox, Value, json, payload};

use crate::scenario::Scenario;

const CASES: usize = 1000;

pub(super) fn scenarios() -> Vec<Scenario> {
    vec![
        set_up("explain", "explain PreToolUse Bash").prints("hook-secrets").millis(10.0),
        set_up("explain, 100000 files", "explain PreToolUse Bash ls")
            .files(100_000)
            .prints("hook-secrets")
            .millis(10.0),
        set_up("lint", "lint").prints("No problems").millis(10.0),
        set_up("lint with a finding, 100000 files", "lint")
            .files(100_000)
            .setup(|sandbox| {
                _ = sandbox.hook("PreToolUse", "bash", json!({"type": "command", "command": "date"}))
            })
            .exits(1)
            .millis(10.0),
        Scenario::tenfold(1000, |entries| {
            hookctl(&format!("lint, {entries} entries"), "lint")
                .setup(move |sandbox| register_many(sandbox, entries))
                .prints("No problems")
        }),
        set_up("list", "list").prints("hook-notify"),
        set_up("doctor", "doctor").prints("No problems"),
        set_up("schema", "schema").prints("tests"),
        set_up("init", "init --yes --dry-run --scope user").prints("hook-log"),
        set_up("add", "add hook-secrets --scope user").before_each(forget_user).prints("Added"),
        set_up("remove", "remove --all --scope project --dry-run").prints("hook-log"),
        hookctl("trust", "trust").prints("Trusted"),
        hookctl("record, one capture", "capture .").payload(payload::bash("git status")),
        test("1000 cases", ""),
        test("1000 cases, one at a time", "--concurrency 1"),
    ]
}

fn hookctl(name: &str, line: &str) -> Scenario {
    Scenario::new("hookctl", name).args(line.split_whitespace())
}

/// In a project that has the hooks of the example.
fn set_up(name: &str, line: &str) -> Scenario {
    hookctl(name, line).needs(EXAMPLE_HOOKS).setup(|sandbox| add(sandbox, &EXAMPLE_HOOKS))
}

fn add(sandbox: &Sandbox, hooks: &[&str]) {
    let outcome = sandbox.program("hookctl").args(["add", "--scope", "project"]).args(hooks).output();
    assert!(outcome.code == 0, "{outcome}");
}

fn forget_user(sandbox: &Sandbox) {
    sandbox.write(Layer::User.path(), "{}");
}

fn register_many(sandbox: &Sandbox, entries: usize) {
    let group = |number| {
        let entry = json!({"type": "command", "command": format!("date -d @{number} >> \"$HOME\"/log")});
        json!({"matcher": format!("^(Bash|mcp__server{number}__.*)$"), "hooks": [entry]})
    };
    sandbox.settings(
        Layer::Project,
        json!({"hooks": {"PreToolUse": (0..entries).map(group).collect::<Value>()}}),
    );
}

/// Each case starts one guard, so the whole may cost three times as many starts of it.
fn test(name: &str, flags: &str) -> Scenario {
    let one_start = Scenario::new("hook-secrets", "one start").payload(payload::bash("git log -500"));
    hookctl(&format!("test, {name}"), &format!("test --ci --claude-version 2.1.358 cases.yaml {flags}"))
        .needs(["hook-secrets"])
        .setup(|sandbox| {
            add(sandbox, &["hook-secrets"]);
            let case = |number| {
                format!("  - tool_input: {{command: git log -{number}}}\n    expect: {{decision: pass}}\n")
            };
            sandbox.write("cases.yaml", format!("cases:\n{}", (0..CASES).map(case).collect::<String>()));
        })
        .prints("1000 passed")
        .times(3.0 * CASES as f64, one_start)
}
