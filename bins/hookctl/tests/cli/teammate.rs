//! Shared settings on the machine of someone who has not installed hookset.

use std::fs;

use expect_test::expect;
use hookset::client::Client;
use hookset_testkit::client::Kind;
use hookset_testkit::{EXAMPLE_HOOKS, Outcome, Sandbox, Value, turn};

use crate::clients::ALL;
use crate::setup::with_installed;
use crate::{PROJECT, hookctl, prepare, read_json, succeed};

fn shared_with_a_teammate(hooks: &[&str], clients: &str) -> Sandbox {
    let sandbox = with_installed(hooks);
    succeed(&sandbox, &format!("init --yes --scope project {clients}"));
    hooks.iter().for_each(|hook| fs::remove_file(sandbox.bin().join(hook)).unwrap());
    sandbox
}

/// Runs the first entry of an event as a client with a shell does.
fn start(sandbox: &Sandbox, client: Client, event: &str) -> Outcome {
    let item = &read_json(sandbox, client.project_file())["hooks"][event][0];
    let entry = item.get("hooks").map_or(item, |entries| &entries[0]);
    let line = entry.get("bash").or(entry.get("command")).and_then(Value::as_str).unwrap();
    sandbox.program("sh").args(["-c", line]).output()
}

#[test]
fn the_teammate_is_told_at_the_start_and_only_a_program_that_is_there_can_refuse() {
    let sandbox = shared_with_a_teammate(&["hook-secrets", "hook-log"], ALL);
    let clients = [Client::Claude, Client::Codex, Client::Gemini, Client::Copilot];
    let notices = || clients.map(|client| start(&sandbox, client, "SessionStart"));
    let guards = || clients.map(|client| start(&sandbox, client, client.event_names("PreToolUse")[0]));
    let [claude, codex, gemini, copilot] = notices();
    assert_eq!(codex.json(), gemini.json());
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage": "hookset is missing (not on PATH: hook-secrets hook-log), so this project has no protection from these hooks.\nTo install it, run `make install` in a checkout of hookset, or unpack a release into a folder on PATH.\nUntil then each call shows errors, unless you start without any hooks: claude --settings '{\"disableAllHooks\":true}'"}
        exit 0
        --- stdout
        {"systemMessage": "hookset is missing (not on PATH: hook-secrets hook-log), so this project has no protection from these hooks.\nTo install it, run `make install` in a checkout of hookset, or unpack a release into a folder on PATH."}
        exit 2
        --- stderr
        hookset is missing (not on PATH: hook-secrets hook-log), so this project has no protection from these hooks. To install it, run `make install` in a checkout of hookset, or unpack a release into a folder on PATH.
    "#]].assert_eq(&(claude.snapshot() + &codex.snapshot() + &copilot.snapshot()));
    assert!(guards().iter().all(Outcome::silent));

    for hook in ["hook-secrets", "hook-log"] {
        sandbox.script(sandbox.bin().join(hook), "exit 101");
    }
    assert!(notices().iter().all(Outcome::silent));
    assert_eq!(guards().map(|outcome| outcome.code), [101; 4]);
}

#[test]
fn the_notice_follows_the_hooks_in_the_file() {
    let sandbox = shared_with_a_teammate(&["hook-secrets", "hook-log"], "");
    succeed(&sandbox, "remove log --scope project");
    assert!(start(&sandbox, Client::Claude, "SessionStart").stdout.contains("PATH: hook-secrets)"));
    succeed(&sandbox, "remove secrets --scope project");
    assert!(!sandbox.path(PROJECT).exists());
}

#[test]
fn the_teams_own_install_hint_is_shown_as_written_and_outlasts_updates() {
    let hint = r#"Run `uv tool install "\\share\café.whl"`; it's 100%s $HOME $(touch ran)"#;
    let sandbox = with_installed(&["hook-secrets", "hook-log"]);
    assert_eq!(hookctl(&sandbox, "init --yes --install-hint a").code, 4);
    let init = format!("init --yes --scope project {ALL}");
    assert_eq!(prepare(&sandbox, &init).args(["--install-hint", hint]).output().code, 0);
    for line in [&format!("remove log --scope project {ALL}"), &init, "lint"] {
        succeed(&sandbox, line);
    }
    fs::remove_file(sandbox.bin().join("hook-log")).unwrap();
    for client in [Client::Claude, Client::Codex, Client::Gemini] {
        let told = start(&sandbox, client, "SessionStart").json();
        assert_eq!(told["systemMessage"].as_str().unwrap().lines().nth(1), Some(hint));
    }
    assert!(start(&sandbox, Client::Copilot, "SessionStart").stderr.trim_end().ends_with(hint));
    assert!(!sandbox.path("ran").exists());
}

#[test]
#[ignore = "needs the client"]
fn the_way_out_that_the_notice_names_ends_the_errors() {
    let sandbox = shared_with_a_teammate(&["hook-secrets"], "");
    let told = start(&sandbox, Client::Claude, "SessionStart").json();
    let told = told["systemMessage"].as_str().unwrap();
    let settings = told.split_once("claude --settings '").unwrap().1.trim_end_matches('\'');
    let session = sandbox.client().args(["--settings", settings]).run([turn::bash("echo fine")]);
    assert!(session.hooks().is_empty() && session.results()[0].text.contains("fine"), "{session}");
}

#[test]
#[ignore = "needs the client and tmux"]
fn claude_code_shows_the_notice_once_and_goes_on() {
    let sandbox = shared_with_a_teammate(&EXAMPLE_HOOKS, "");
    let session = sandbox.client().run([turn::bash("echo fine")]);
    let notices = session.hooks().into_iter().filter(|run| run.outcome.stdout.contains("hookset is missing"));
    assert!(notices.count() == 1 && session.results()[0].text.contains("fine"), "{session}");
    sandbox.client().interactive([turn::bash("echo fine"), turn::text("All done.")], |terminal| {
        terminal.on("hookset is missing", &[]).on("make install", &["Go on."]);
        terminal.on("Go on.", &["Enter"]).on("All done.", &[]);
    });
}

#[test]
#[ignore = "needs the clients"]
fn no_other_client_is_stopped_by_the_missing_programs() {
    let cases = [
        (Kind::Codex, "codex"),
        (Kind::Gemini, "gemini"),
        (Kind::Copilot, "copilot"),
        (Kind::Copilot, "claude"),
        (Kind::OpenCode, "opencode"),
    ];
    for (kind, file) in cases {
        let sandbox = shared_with_a_teammate(
            &["hook-secrets", "hook-redact", "hook-tests"],
            &format!("--client {file}"),
        );
        let session = sandbox.git_init().client().kind(kind).run([turn::bash("echo fi''ne")]);
        assert!(session.sent("fine"), "{kind:?} with the file of {file}: {session}");
        assert!(kind != Kind::Gemini || session.outcome.stderr.contains("hookset is missing"), "{session}");
    }
}

#[test]
#[ignore = "needs Gemini CLI"]
fn gemini_cli_fills_no_variable_into_the_hint() {
    let hint = "Run $GEMINI_PROJECT_DIR/setup, or ${HOME}/setup.";
    let sandbox = with_installed(&["hook-log"]);
    let init = prepare(&sandbox, "init --yes --scope project --client gemini,cursor");
    let warned = init.args(["--install-hint", hint]).output().stderr;
    assert!(warned.contains("Cursor cannot show the install hint"), "{warned}");
    fs::remove_file(sandbox.bin().join("hook-log")).unwrap();
    let session = sandbox.git_init().client().kind(Kind::Gemini).run([turn::text("Done.")]);
    assert!(session.outcome.stderr.contains(hint), "{session}");
}

#[test]
fn codex_needs_no_bash_on_windows() {
    let sandbox = with_installed(&["hook-secrets"]);
    for _ in 0..2 {
        succeed(&sandbox, "add secrets --scope project --client codex");
        let hooks = &read_json(&sandbox, Client::Codex.project_file())["hooks"];
        let lines =
            ["PreToolUse", "SessionStart"].map(|event| &hooks[event][0]["hooks"][0]["commandWindows"]);
        assert_eq!(lines, ["hook-secrets --client codex", "exit 0"]);
    }
}
