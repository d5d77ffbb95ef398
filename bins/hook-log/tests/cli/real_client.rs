use hookset_testkit::{Kind, Layer, Sandbox, json, turn};

use crate::{calls, column};

#[test]
#[ignore = "needs the client"]
fn every_call_of_a_headless_run_has_one_line() {
    let sandbox = Sandbox::awkward();
    sandbox.write("a.txt", "alpha");
    sandbox.write("ruled.txt", "");
    sandbox.hook("PreToolUse", "Write", json!({"type": "command", "command": "echo Not here. >&2; exit 2"}));
    sandbox.settings(Layer::User, json!({"permissions": {"deny": ["Read(./ruled.txt)", "Bash(rm *)"]}}));
    sandbox.register("hook-log").git_init().commit("Start");

    let session = sandbox.client().run([
        turn::read("a.txt").and(turn::read("ruled.txt")).and(turn::bash("sleep 0.1; exit 3")),
        turn::write("b.txt", "beta"),
        turn::edit("a.txt", "omega", "beta"),
        turn::agent("Tidy.", [turn::bash("rm a.txt"), turn::text("I may not.")]),
        turn::bash("echo last"),
    ]);

    let lines = calls(&sandbox);
    let mut calls: Vec<_> = column(&lines, "tool_name").into_iter().zip(column(&lines, "outcome")).collect();
    calls[..3].sort();
    let calls: Vec<_> = calls.iter().map(|(tool, outcome)| format!("{tool} {outcome}")).collect();
    let expected = "Bash failed, Read denied, Read succeeded, Write denied, Edit failed, Bash denied, \
        Agent succeeded, Bash succeeded";
    assert_eq!(calls.join(", "), expected, "{session}");
    assert!(lines.iter().all(|line| line["duration_ms"].is_u64()));
    assert!(lines[3]["error"].as_str().unwrap().contains("Not here.") && lines[5]["agent"] != "main");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
#[ignore = "needs the client"]
fn no_call_that_ran_is_taken_for_denied() {
    let sandbox = Sandbox::new();
    sandbox.mkdir("src");
    let session = sandbox.register("hook-log").client().mcp().run([
        turn::call("ToolSearch", json!({"query": "select:Monitor"})),
        turn::call("Monitor", json!({"description": "Watch", "command": "true", "timeout_ms": 5000})),
        turn::background_bash("true").and(turn::mcp("echo", json!({"text": "hello"}))),
        turn::agent("Write.", [turn::bash("cd src && echo 1 > a.txt"), turn::text("Wrote.")]),
        turn::background_agent("Idle.", [turn::text("Idled.")]),
    ]);
    let lines = calls(&sandbox);
    assert_eq!(column(&lines, "outcome"), ["succeeded"; 7], "{session}");
    assert_eq!(lines[4]["files"], json!(["src/a.txt"]));
}

#[test]
#[ignore = "needs the clients"]
fn other_clients_log_refusals_though_they_tell_of_none() {
    for (kind, file, failure) in [
        (Kind::Codex, ".codex/hooks.json", "finished"),
        (Kind::Gemini, ".gemini/settings.json", "failed"),
        (Kind::Copilot, ".github/hooks/hookset.json", "failed"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".env", "A=1\n");
        for hook in ["hook-secrets", "hook-log"] {
            sandbox.install(hook);
            sandbox.add_json(
                file,
                sandbox.run(hook).args(["--client", kind.name(), "--manifest"]).output().json(),
            );
        }
        let script = ["cat .env", "exit 3", "cat .env"].map(turn::bash);
        let session = sandbox.git_init().client().kind(kind).prompt("Look around.").run(script);

        let calls = calls(&sandbox);
        assert_eq!(column(&calls, "outcome"), ["denied", failure, "denied"], "{session}");
        assert_eq!(column(&calls, "summary"), ["cat .env", "exit 3", "cat .env"]);
        assert_eq!(column(&calls, "client"), [kind.name(); 3]);
        assert_eq!(calls[2]["rules"], json!([{"hook": "hook-secrets", "rule": "secret-read"}]));
        assert!(sandbox.run("hook-log").arg("report").output().stdout.contains("<h3>Look around.</h3>"));
    }
}
