//! `--client`: the files of the clients other than Claude Code.

use std::fs;

use expect_test::expect;
use hookset::client::Client;
use hookset_testkit::{Sandbox, Value, json};

use crate::setup::with_installed;
use crate::{command, hookctl, read_json, settings, succeed};

const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
pub(crate) const ALL: &str = "--client claude,codex,gemini,copilot,opencode,cursor";

fn listed(sandbox: &Sandbox, client: Client) -> Vec<Value> {
    let report = succeed(sandbox, &format!("list --client {client} --format json")).json();
    report["hooks"].as_array().unwrap().clone()
}

#[test]
fn in_every_client_and_scope_a_second_run_changes_nothing_and_remove_leaves_no_trace() {
    let sandbox = with_installed(&["hook-secrets", "hook-tests"]);
    sandbox.git_init().commit("Start");
    let excluded = || fs::read_to_string(sandbox.path(".git/info/exclude")).unwrap_or_default();
    let before = excluded();
    for client in &Client::ALL[1..] {
        for scope in ["local", "project", "user"] {
            let run = |line| succeed(&sandbox, &format!("{line} --client {client} --scope {scope}")).stdout;
            run("init --yes");
            assert!(run("init --yes").contains("is up to date"), "{client} {scope}");
            assert_eq!(sandbox.path(client.project_file()).exists(), scope != "user");
            assert_eq!(sandbox.git(&["status", "--porcelain"]).is_empty(), scope != "project");
            let hooks = listed(&sandbox, *client);
            let guard =
                hooks.iter().find(|hook| hook["command"].as_str().unwrap().contains("hook-secrets")).unwrap();
            assert_eq!(guard["provenance"]["layer"], scope);
            assert_eq!(guard["command"].as_str().unwrap().starts_with("hook-secrets"), scope == "project");
            assert_eq!(guard.to_string().contains("--user-wide"), scope == "user");
            run("remove secrets");
            run("remove --all");
            assert_eq!(fs::read_dir(sandbox.project()).unwrap().count(), 1, "{client} {scope}");
            let in_home = fs::read_dir(sandbox.home()).unwrap().count();
            assert_eq!((in_home, excluded()), (2, before.clone()), "{client} {scope}");
        }
    }
}

#[test]
fn what_init_says_and_list_shows() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.write(".github/hooks/team.json", r#"{"version": 1, "hooks": {"agentStop": [{"bash": "date"}]}}"#);
    let told =
        [format!("init --yes --scope project {ALL}"), "list --client copilot --client opencode".into()];
    expect![[r#"
        exit 0
        --- stdout
        Hooks: secrets
        Project: ~/my café
        Added hook-secrets to .claude/settings.json
        Added hook-secrets to .codex/hooks.json
        Added hook-secrets to .gemini/settings.json
        Added hook-secrets to .github/hooks/hookset.json
        Added hook-secrets to .opencode/plugins/hookset.js
        Added hook-secrets to .cursor/hooks.json
        Commit the changes to share them. Each teammate must install hookset too.
        To check, run `hookctl doctor --client claude,codex,gemini,copilot,opencode,cursor`.
        --- stderr
        warning: Codex skips new or changed hooks until you start it and approve them
        warning: start Claude Code and Gemini CLI in the project's root to load the hooks
        warning: trust the folder in Gemini CLI, Copilot CLI and Cursor, or no hook runs
        note: hook-secrets: Codex/Gemini CLI/OpenCode/Cursor cannot ask you about a call, so a question becomes a refusal
        exit 0
        --- stdout
        Copilot CLI:
        PreToolUse
          project  .github/hooks/hookset.json:5  hook-secrets --client copilot  [matcher ^(Bash|bash|powersh…]
          project  .claude/settings.json:7       hook-secrets  [matcher ^(Bash|Monitor|Powe…]
        UserPromptSubmit
          project  .github/hooks/hookset.json:13  hook-secrets --client copilot
          project  .claude/settings.json:30       hook-secrets
        SessionStart
          project  .github/hooks/hookset.json:20  (tells a teammate if hookset is not installed)
          project  .claude/settings.json:42       (tells a teammate if hookset is not installed)  [matcher startup]
        agentStop
          project  .github/hooks/team.json:1  date
        PreSkillShellCommand
          project  .claude/settings.json:19  hook-secrets

        OpenCode:
        PreToolUse
          project  .opencode/plugins/hookset.js  hook-secrets --client opencode  [matcher ^(bash|shell|read|w…]
        UserPromptSubmit
          project  .opencode/plugins/hookset.js  hook-secrets --client opencode
    "#]].assert_eq(&told.map(|line| hookctl(&sandbox, &line).snapshot()).concat());
}

#[test]
fn other_peoples_bytes_and_comments_stay() {
    let sandbox = with_installed(&["hook-secrets"]);
    let flat = "{\r\n\t\"hooks\": {\"preToolUse\": [{\"command\": \"mine\"}], \"PreToolUse\": [ ]}\r\n}";
    let files = [
        (Client::Gemini, "// é\n{\n  /* a */ \"ui\": {\"url\": \"http://a\"} // b, c\n  // d\n}\n"),
        (
            Client::Gemini,
            "\u{feff}{\r\n  \"hooks\": { // none\r\n    \"BeforeTool\": [ /* yet */ ]\r\n  }\r\n}",
        ),
        (Client::Gemini, "// nothing yet"),
        (Client::Codex, "{\"description\": \"ours\"}"),
        (Client::Cursor, flat),
        (Client::Cursor, "{\"version\": 1, \"hooks\": {}}"),
        (Client::Copilot, flat),
        (Client::Copilot, "{ }\n"),
    ];
    for (client, text) in files {
        sandbox.write(client.project_file(), text);
        succeed(&sandbox, &format!("add secrets --client {client} --scope project"));
        assert!(json!(listed(&sandbox, client)).to_string().contains("hook-secrets --client"), "{text}");
        succeed(&sandbox, &format!("remove secrets --client {client}"));
        assert_eq!(sandbox.read(client.project_file()), text);
    }
}

#[test]
fn a_file_that_cannot_take_the_change_stops_it_for_all_clients() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.script(
        "old-hook",
        r#"echo '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "old-hook"}]}]}}'"#,
    );
    sandbox.write(GEMINI, "{}");
    sandbox.git_init().commit("Start");
    sandbox.write(".opencode/plugins/hookset.js", "export const mine = 1;\n");
    sandbox.write(CODEX, "{\n// no\n}");
    let lines = [
        "add secrets --client claude --client opencode",
        "add secrets --client claude --client codex",
        "add secrets --client claude --client gemini --scope local",
        "add ./old-hook --client claude --client cursor",
        "add secrets --client claude --client cursor --settings a.json",
        "add secrets --client vim",
    ];
    expect![[r#"
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .opencode/plugins/hookset.js:1: this is not hookctl's plugin; the file was left alone
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .codex/hooks.json:2: JSON has no comments; the file was left alone
         --> .codex/hooks.json:2:1
        2 | // no
          | ^^^^^
        fix: delete // no
        exit 4
        --- stderr
        hookctl: ERR_USAGE: Gemini CLI has no local settings, and git tracks .gemini/settings.json; use --scope project or --scope user
        exit 1
        --- stderr
        hookctl: old-hook does not know Cursor; build it with the current SDK, or have it answer `old-hook --client cursor --manifest`
        exit 4
        --- stderr
        hookctl: ERR_USAGE: --settings names the file of one --client
        exit 4
        --- stderr
        hookctl: ERR_USAGE: invalid value 'vim' for '--client <NAME>'
          [possible values: claude, codex, gemini, copilot, opencode, cursor]

        For more information, try '--help'.
    "#]].assert_eq(&lines.map(|line| hookctl(&sandbox, line).snapshot()).concat());
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_local_file_that_becomes_shared_loses_its_paths_and_shows_in_git() {
    let sandbox = with_installed(&["hook-secrets", "hook-log"]);
    sandbox.git_init().commit("Start");
    succeed(&sandbox, "add secrets log --client gemini --client opencode");
    succeed(&sandbox, "add log --client gemini --client opencode --scope project");
    assert_eq!(sandbox.git(&["status", "--porcelain"]).trim(), "?? .gemini/\n?? .opencode/");
    for text in [GEMINI, Client::OpenCode.project_file()].map(|file| sandbox.read(file)) {
        assert!(
            !text.contains(sandbox.bin().to_str().unwrap()) && !text.contains("\"failsClosed\""),
            "{text}"
        );
    }
    // From now on it is the project's file, whatever the default.
    assert!(succeed(&sandbox, "add log --client gemini").stdout.starts_with("Unchanged"));
}

#[test]
fn in_codex_no_entry_of_another_moves_and_a_change_asks_for_approval() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.write(CODEX, settings("PreToolUse", "Bash", [command("first")]).to_string());
    let asks = |line| succeed(&sandbox, &format!("{line} --client codex")).stderr.contains("approve");
    assert!(asks("add secrets") && !asks("add secrets"));
    let mut edited = read_json(&sandbox, CODEX);
    edited["hooks"]["PreToolUse"].as_array_mut().unwrap().push(json!({"hooks": [command("last")]}));
    sandbox.write(CODEX, edited.to_string());
    assert!(!asks("remove secrets"));
    let groups = json!([{"matcher": "Bash", "hooks": [command("first")]}, {"hooks": []}, {"hooks": [command("last")]}]);
    assert_eq!(read_json(&sandbox, CODEX), json!({"hooks": {"PreToolUse": groups}}));
    assert!(!sandbox.path("~/.codex").exists());
}

#[test]
fn an_update_keeps_the_users_flags_and_keys_in_a_flat_file() {
    let sandbox = with_installed(&["hook-tests"]);
    let file = Client::Copilot.project_file();
    let old = json!({"type": "command", "command": "hook-tests --client copilot --timeout 5000", "env": {"A": "1"}});
    sandbox.write(file, json!({"version": 1, "hooks": {"Stop": [old]}}).to_string());
    succeed(&sandbox, &format!("add tests --settings {file}"));
    let stop = &read_json(&sandbox, file)["hooks"]["Stop"];
    assert!(
        stop[0]["command"] == old["command"] && stop[0]["env"] == old["env"] && stop[1].is_null(),
        "{stop}"
    );
    assert!(stop[0]["timeoutSec"].as_u64() > Some(5000), "{stop}");
    assert!(stop[0]["bash"].as_str().unwrap().ends_with("--timeout 5000"), "{stop}");
}

#[test]
fn user_wide_hooks_run_a_projects_tests_only_once_it_is_trusted() {
    let sandbox = with_installed(&["hook-tests"]);
    sandbox.git_init().options(json!({"tests": {"command": "touch ~/ran"}}));
    succeed(&sandbox, "add tests --client codex --scope user");
    let line = read_json(&sandbox, "~/.codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"].clone();
    let runs = |session: &str| {
        let stop = json!({"hook_event_name": "Stop", "session_id": session, "turn_id": "t", "cwd": sandbox.project()});
        sandbox.write("a.txt", session);
        sandbox.program("sh").args(["-c", line.as_str().unwrap()]).stdin(stop.to_string()).output();
        fs::remove_file(sandbox.path("~/ran")).is_ok()
    };
    assert!(!runs("a"));
    succeed(&sandbox, "trust --client codex");
    assert!(runs("b") && !sandbox.path(crate::LOCAL).exists());
    succeed(&sandbox, "trust --revoke");
    assert!(!runs("c"));
}

#[test]
fn a_user_wide_hook_gives_way_to_a_projects_copy_that_the_user_added() {
    let sandbox = with_installed(&["hook-log"]);
    sandbox.git_init();
    let lines_logged = || {
        let call = json!({
            "hook_event_name": "PostToolUse", "session_id": "s", "turn_id": "t", "cwd": sandbox.project(),
            "tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": "",
        });
        for hook in listed(&sandbox, Client::Codex).iter().filter(|hook| hook["event"] == "PostToolUse") {
            sandbox
                .program("sh")
                .args(["-c", hook["command"].as_str().unwrap()])
                .stdin(call.to_string())
                .output();
        }
        let logs = sandbox.files(".claude/logs").into_iter().filter(|file| file.extension().is_some());
        let lines: usize = logs.map(|file| sandbox.read(file).lines().count()).sum();
        fs::remove_dir_all(sandbox.path(".claude/logs")).unwrap();
        lines
    };
    succeed(&sandbox, "add log --client codex --scope project");
    assert!(!succeed(&sandbox, "add log --client codex --scope user").stderr.contains("runs both"));
    assert_eq!(lines_logged(), 1);
    // For one who has only cloned the project, its entry could be a stranger's decoy.
    fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
    let told = succeed(&sandbox, "add log --client codex --scope user").stderr;
    assert!(
        told.contains("Codex has hook-log from you and from this project, and runs both until"),
        "{told}"
    );
    succeed(&sandbox, "trust --client codex");
    assert_eq!(lines_logged(), 1);
}

#[test]
fn any_comments_survive_add_and_remove() {
    let sandbox = with_installed(&["hook-secrets"]);
    let mut random = fastrand::Rng::with_seed(16);
    let gaps = ["", " ", "\n  ", " // a, ]\n", "\r\n\t// é \r\n", "/* , */", "\n/* a\n// b */ "];
    let shapes = [
        r#"{ }"#,
        r#"{ "a" : "//" , "hooks" : { } }"#,
        r#"{ "hooks" : { "BeforeTool" : [ {"hooks":[]} ] } }"#,
    ];
    for round in 0..30 {
        let words = shapes[round % shapes.len()].split(' ');
        let text: String = words.flat_map(|word| [word, gaps[random.usize(..gaps.len())]]).collect();
        sandbox.write(GEMINI, &text);
        succeed(&sandbox, "add secrets --client gemini");
        assert_eq!(listed(&sandbox, Client::Gemini).len(), 3, "{text}");
        succeed(&sandbox, "remove secrets --client gemini");
        assert_eq!(sandbox.read(GEMINI), text);
    }
}
