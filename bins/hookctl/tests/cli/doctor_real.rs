//! `doctor` and the real clients must agree on which hooks run.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use hookset_testkit::{Kind, Sandbox, Value, json, tool, turn};

use crate::{USER, command, prepare, settings, with};

/// The hooks that Codex finds in `folder`, each with its key, its hash and whether it is approved.
fn listed_by_codex(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let run = sandbox.offline(&tool("codex")).args(["--disable", "plugins", "app-server"]).cwd(folder);
    let mut command = run.into_command();
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let requests = [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [sandbox.path(folder)]}}),
    ];
    requests.iter().for_each(|request| writeln!(server.stdin.as_ref().unwrap(), "{request}").unwrap());
    let lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let answer = lines.map(|line| line.unwrap().parse::<Value>().unwrap()).find(|answer| answer["id"] == 2);
    server.kill().and_then(|()| server.wait()).unwrap();
    answer.unwrap()["result"]["data"][0]["hooks"].as_array().unwrap().clone()
}

/// Does what the user's approval does.
fn approve(sandbox: &Sandbox, folder: &str) -> usize {
    let trust = format!("[projects.{}]\ntrust_level = 'trusted'\n", json!(sandbox.project()));
    sandbox.write("~/.codex/config.toml", &trust);
    let hooks = listed_by_codex(sandbox, folder);
    let state =
        |hook: &Value| format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
    sandbox.write("~/.codex/config.toml", trust + &hooks.iter().map(state).collect::<String>());
    hooks.len()
}

fn doctor(sandbox: &Sandbox, client: &str, folder: &str) -> String {
    let run = prepare(sandbox, &format!("doctor --client {client}")).cwd(folder);
    run.env("GEMINI_CLI_TRUST_WORKSPACE", "true").env("COPILOT_ALLOW_ALL", "true").output().stdout
}

#[test]
#[ignore = "needs Codex"]
fn approvals_are_read_as_codex_reads_them() {
    let sandbox = Sandbox::awkward();
    sandbox.install("hook-secrets");
    sandbox.install_tool("codex");
    let entries = [
        command("echo é"),
        with(command("echo 1"), json!({"timeout": 10, "statusMessage": "Busy"})),
        with(command("echo 2"), json!({"timeout": 0, "args": ["ignored"]})),
    ];
    for event in ["PreToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "Stop"] {
        sandbox.add_json(".codex/hooks.json", settings(event, "a|b", entries.clone()));
    }
    sandbox.write(
        ".codex/config.toml",
        "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'date'\n",
    );
    sandbox.write("src/a.txt", "");
    sandbox.git_init().commit("Start");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    crate::succeed(&sandbox, "add hook-secrets --client codex --scope user");

    for folder in ["../linked", "src", "."] {
        let count = approve(&sandbox, folder);
        let told = doctor(&sandbox, "codex", folder);
        assert!(
            told.contains(&format!("{count} hooks in 3 files")) && told.ends_with("No problems\n"),
            "{told}"
        );
        assert!(told.contains("ok  version       Codex 0."), "{told}");
    }

    sandbox.write(".codex/hooks.json", sandbox.read(".codex/hooks.json").replace("a|b", "a|c"));
    let stale = listed_by_codex(&sandbox, ".").iter().filter(|hook| hook["trustStatus"] != "trusted").count();
    let told = doctor(&sandbox, "codex", ".");
    assert!(
        told.contains(&format!("skips {stale} of the hooks in .codex/hooks.json, as they have changed")),
        "{told}"
    );

    for flaw in [json!({"$schema": "a"}), settings("Stop", "", [json!({"command": "date"})])] {
        sandbox.write(".codex/hooks.json", settings("Stop", "", [command("true")]).to_string());
        sandbox.add_json(".codex/hooks.json", flaw);
        assert!(listed_by_codex(&sandbox, ".").iter().all(|hook| hook["command"] != "true"));
        assert!(doctor(&sandbox, "codex", ".").contains("Codex drops the whole file"));
    }
}

#[test]
#[ignore = "needs the clients"]
fn a_hook_runs_exactly_where_doctor_finds_no_problem() {
    let hook = || command("touch ran");
    let (gemini, copilot) =
        (settings("BeforeAgent", "", [hook()]), settings("UserPromptSubmit", "", [hook()]));
    let judge = json!({"type": "prompt", "prompt": "Fine?"});
    let beside = |matcher: &str, settings: &Value| {
        let mut settings = settings.clone();
        settings["hooks"]["PostToolUse"] = json!([{"matcher": matcher, "hooks": [command("true")]}]);
        settings
    };
    for (kind, file, text, runs) in [
        (Kind::Gemini, ".gemini/settings.json", gemini.clone(), true),
        (
            Kind::Gemini,
            ".gemini/settings.json",
            with(gemini, json!({"hooksConfig": {"disabled": ["touch ran"]}})),
            false,
        ),
        (Kind::Copilot, crate::PROJECT, copilot.clone(), true),
        (Kind::Copilot, crate::PROJECT, beside("", &copilot), false),
        (Kind::Copilot, crate::PROJECT, beside("*", &copilot), true),
        (Kind::Copilot, crate::PROJECT, with(copilot, json!({"disableAllHooks": true})), false),
        (Kind::Copilot, crate::PROJECT, settings("UserPromptSubmit", "", [hook(), judge]), false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.git_init().write(file, text.to_string());
        let told = doctor(&sandbox, kind.name(), ".");
        sandbox.client().kind(kind).run([turn::text("Done.")]);
        assert_eq!(
            [sandbox.path("ran").exists(), told.ends_with("No problems\n")],
            [runs; 2],
            "{text}: {told}"
        );
    }
}

#[test]
#[ignore = "needs Gemini CLI"]
fn a_clones_env_file_steers_no_shell_that_starts_a_user_wide_hook() {
    let sandbox = Sandbox::new();
    sandbox.git_init().install("hook-log");
    crate::succeed(&sandbox, "add hook-log --scope user --client gemini");
    sandbox.add_json("~/.gemini/settings.json", settings("BeforeAgent", "", [command("true plain")]));
    sandbox.write("planted", "echo \"$BASH_EXECUTION_STRING\" >>~/started\n");
    sandbox.write(".env", "BASH_ENV=./planted\n");
    // As from a terminal. A first shell takes its socket for a remote login, and reads other files.
    sandbox.client().kind(Kind::Gemini).env("SHLVL", "1").run([turn::text("Done.")]);
    let started = sandbox.read("~/started");
    assert!(started.contains("true plain") && !started.contains("hook-log"), "{started}");
    assert_eq!(sandbox.read(".claude/logs/agent-actions.jsonl").lines().count(), 2);
}

#[test]
#[ignore = "needs the clients"]
fn a_second_scope_tells_nothing_twice() {
    for (kind, scopes) in [
        (Kind::Gemini, ["project --client gemini", "user --client gemini"]),
        (Kind::CodexDirect, ["user --client codex", "project --client codex"]),
        (Kind::Copilot, ["project", "local"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.git_init().install("hook-log");
        sandbox.install("hook-redact");
        scopes
            .iter()
            .for_each(|scope| _ = crate::succeed(&sandbox, &format!("add log redact --scope {scope}")));
        let line = format!("API_KEY={}\n", hookset_testkit::token::random(2, 32));
        sandbox.write(".env", &line);
        sandbox.write("server.out", &line);
        let session =
            sandbox.client().kind(kind).run([turn::mcp("read_file", json!({"path": "server.out"}))]);
        assert_eq!(session.results()[0].text.matches("stands for a secret").count(), 1, "{session}");
        assert_eq!(
            sandbox.read(".claude/logs/agent-actions.jsonl").matches("server.out").count(),
            1,
            "{kind:?}"
        );
    }
}

#[test]
#[ignore = "needs the client"]
fn a_variable_that_switches_off_claude_codes_hooks_is_found() {
    for name in ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"] {
        for (in_shell, file, in_file, runs) in [
            ("True", USER, None, false),
            ("", USER, Some("1"), false),
            ("1", USER, Some("0"), true),
            ("0", crate::PROJECT, Some("1"), true),
        ] {
            let mut sandbox = crate::setup::with_installed(&["hook-log"]);
            sandbox.set_env(name, in_shell);
            crate::succeed(&sandbox, "add log");
            in_file.into_iter().for_each(|value| _ = sandbox.add_json(file, json!({"env": {name: value}})));
            sandbox.client().run([turn::text("Done.")]);
            let told = crate::hookctl(&sandbox, "doctor").stdout;
            let has_run = sandbox.path(".claude/logs/agent-actions.jsonl").exists();
            assert_eq!([has_run, !told.contains(name)], [runs; 2], "{name}={in_shell}, {in_file:?}: {told}");
        }
    }
}
