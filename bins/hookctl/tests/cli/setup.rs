//! Setting hookset's own hooks up, and the command line as a whole.

use expect_test::expect;
use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, json, token, turn};

use crate::{LOCAL, PROJECT, USER, hookctl, prepare, read_json, succeed};

pub(crate) fn with_installed(hooks: &[&str]) -> Sandbox {
    let sandbox = Sandbox::awkward();
    hooks.iter().for_each(|hook| _ = sandbox.install(hook));
    sandbox
}

#[test]
fn init_takes_the_installed_defaults_and_tells_what_it_found() {
    let sandbox = with_installed(&["hook-tests", "hook-say"]);
    sandbox.write("Makefile", "test:\n\ttrue\n");
    expect![[r#"
        exit 4
        --- stderr
        hookctl: ERR_USAGE: there is no terminal to ask on; --yes takes the defaults
    "#]]
    .assert_eq(&hookctl(&sandbox, "init").snapshot());
    assert!(
        succeed(&sandbox, "init --yes --dry-run").stdout.contains("+++") && !sandbox.path(LOCAL).exists()
    );
    let told = succeed(&sandbox, "init --yes").stdout;
    assert!(told.contains("make test") && told.contains("Added hook-tests"), "{told}");
    assert!(told.contains("without a prompt") && told.contains(".claude/hookset.json"), "{told}");
    assert!(!sandbox.read(LOCAL).contains("hook-say") && !sandbox.path(".claude/hookset.json").exists());
    assert!(succeed(&sandbox, "init --yes").stdout.contains("is up to date"));
}

#[test]
fn guards_fail_closed_in_a_persons_own_settings_only() {
    let sandbox = with_installed(&["hook-secrets"]);
    let entry = |file| read_json(&sandbox, file)["hooks"]["PreToolUse"][0]["hooks"][0].clone();
    succeed(&sandbox, "add secrets --scope project");
    assert!(entry(PROJECT)["command"] == "hook-secrets" && !sandbox.read(PROJECT).contains("onFailure"));
    // Spelt as in the project's file, so that the client runs it once.
    succeed(&sandbox, "add hook-secrets");
    assert_eq!(
        (&entry(LOCAL)["command"], &entry(LOCAL)["onFailure"]),
        (&json!("hook-secrets"), &json!("block"))
    );
    succeed(&sandbox, "lint");
    let told = succeed(&sandbox, "add hook-secrets --scope user").stderr;
    assert_eq!(
        (&entry(USER)["command"], &entry(USER)["onFailure"]),
        (&json!("hook-secrets"), &json!("block"))
    );
    assert_eq!(told, "");
    succeed(&sandbox, "lint");
}

#[test]
fn init_fits_a_screen_and_shows_the_diff_on_request() {
    let sandbox = with_installed(&EXAMPLE_HOOKS);
    sandbox.write("Makefile", "test:\n\ttrue\n");
    expect![[r#"
        exit 0
        --- stdout
        Hooks: secrets, destructive, undo, redact, deps, log, context, tests, notify
        Project: ~/my café
          hook-undo  keeps steps for 7 days, in at most 2 GB
        hook-tests will run these commands without a prompt, even if Bash is denied:
          make  make test
        Change them with `hookctl init`, or under `tests` in .claude/hookset.json.
        Added 9 hooks to .claude/settings.json
        Commit the changes to share them. Each teammate must install hookset too.
        To check, run `hookctl doctor`.
        --- stderr
        warning: start Claude Code in the project's root to load the hooks
        note: restart open sessions, so that hook-redact filters their shell commands
    "#]]
    .assert_eq(&hookctl(&sandbox, "init --yes --scope project").snapshot());
    assert!(succeed(&sandbox, "init --yes --diff").stdout.contains("+++") && sandbox.path(LOCAL).exists());
}

#[test]
fn init_fits_a_screen_for_all_tested_clients() {
    let sandbox = with_installed(&EXAMPLE_HOOKS);
    sandbox.write("Makefile", "test:\n\ttrue\n");
    let told = succeed(&sandbox, "init --yes --scope project --client claude,codex,gemini,copilot,opencode");
    let told = sandbox.normalize(&(told.stdout + &told.stderr));
    let rows: usize = told.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
    assert!(rows <= 22 && !told.contains("no event"), "{rows} rows:\n{told}");
}

#[test]
fn init_updates_the_hooks_that_are_no_defaults_too() {
    let sandbox = with_installed(&["hook-secrets", "hook-format"]);
    sandbox.hook("PostToolUse", "Edit", json!({"type": "command", "command": "hook-format", "args": []}));
    let told = succeed(&sandbox, "init --yes --scope project").stdout;
    assert!(told.contains("Updated hook-format"), "{told}");
}

#[test]
fn init_tells_when_the_hooks_reach_fewer_than_it_seems() {
    let sandbox = with_installed(&["hook-tests"]);
    sandbox.git_init().write("Makefile", "test:\n\ttrue\n");
    let told = |line: &str, folder: &str| {
        let outcome = prepare(&sandbox, line).env("CLAUDE_PROJECT_DIR", sandbox.path(folder)).output();
        outcome.stdout + &outcome.stderr
    };
    assert!(told("init --yes", "~").contains("only for your home folder"));
    assert!(!told("init --yes --scope user", "~").contains("command"));
    assert!(told("init --yes --scope user", ".").contains("After `hookctl trust`, hook-tests will run"));
    sandbox.write(".gitignore", ".claude/\n");
    assert!(told("init --yes --scope project", ".").contains("git ignores .claude/settings.json"));
    assert!(!told("init --yes --scope user", ".").contains("After `hookctl trust`"));
    assert!(told("init --yes", ".").contains("the project already shares these hooks"));
}

#[test]
fn a_hook_runs_once_in_whatever_order_its_scopes_are_added() {
    let scopes = ["local", "project", "user"];
    for (first, second) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        let sandbox = with_installed(&["hook-log", "hook-secrets"]);
        let elsewhere = sandbox.mkdir("~/elsewhere");
        for scope in [first, second, 3 - first - second].map(|index| scopes[index]) {
            let folder = if scope == "user" { &elsewhere } else { sandbox.project() };
            let add = prepare(&sandbox, &format!("add log secrets --scope {scope}"));
            assert_eq!(add.env("CLAUDE_PROJECT_DIR", folder).output().code, 0);
            for event in ["PreToolUse", "PostToolUse"] {
                let firing =
                    &succeed(&sandbox, &format!("explain {event} Bash --format json")).json()["firing"];
                assert_eq!(firing.as_array().unwrap().len(), 1, "{first} {second} {scope}: {firing}");
            }
        }
    }
}

#[test]
fn the_users_guard_keeps_its_path_beside_a_copy_that_cannot_block() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.hook(
        "PreToolUse",
        "",
        json!({"type": "command", "command": "hook-secrets", "args": [], "async": true}),
    );
    succeed(&sandbox, "add secrets --scope user");
    let entry = &read_json(&sandbox, USER)["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(entry["command"], json!(sandbox.bin().join("hook-secrets")));
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_nothing_for_git() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.write(PROJECT, json!({"note": "a".repeat(100_000)}).to_string());
    sandbox.git_init().commit("Start");
    // A write past this limit ends the process with a signal.
    let line = r#"ulimit -c 0; ulimit -f 20; "$0" add secrets --scope project"#;
    let outcome = sandbox.program("sh").args(["-c", line]).arg(sandbox.install("hookctl")).output();
    assert!(outcome.code > 128, "{outcome}");
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn the_project_scope_of_the_home_folder_is_the_user_scope() {
    let sandbox = with_installed(&["hook-tests"]);
    prepare(&sandbox, "add tests --scope project").env("CLAUDE_PROJECT_DIR", sandbox.path("~")).output();
    assert_eq!(read_json(&sandbox, USER)["env"]["HOOKSET_TRUST"], "0");
}

#[test]
fn an_uninstalled_guard_is_reported_and_removed_with_no_state() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "add secrets --scope user");
    std::fs::remove_file(sandbox.bin().join("hook-secrets")).unwrap();
    std::fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
    let told = hookctl(&sandbox, "doctor").stdout;
    assert!(
        told.contains("blocks every time") && told.contains("`hookctl remove hook-secrets --scope user`"),
        "{told}"
    );
    succeed(&sandbox, "remove hook-secrets --scope user");
    assert_eq!(read_json(&sandbox, USER), json!({"env": {"HOOKSET_TRUST": "0"}}));
}

#[test]
fn flags_reach_the_manifest_and_events_added_by_hand_stay() {
    let sandbox = with_installed(&["hook-tests", "hook-log"]);
    sandbox.hook("Stop", "", json!({"type": "command", "command": "hook-tests --timeout 5000"}));
    sandbox.hook("PreCompact", "", json!({"type": "command", "command": "hook-log", "args": []}));
    succeed(&sandbox, "add hook-tests hook-log --scope project");
    let hooks = &read_json(&sandbox, PROJECT)["hooks"];
    let stop = &hooks["Stop"][0]["hooks"][0];
    assert!(
        stop["command"] == "hook-tests --timeout 5000" && stop["timeout"].as_u64() > Some(5000),
        "{stop}"
    );
    assert!(hooks["PreCompact"].is_array() && hooks["PostToolUse"].is_array());
    succeed(&sandbox, "lint");
}

#[test]
fn the_shell_prefix_comes_and_goes_with_its_program() {
    let sandbox = with_installed(&["hook-redact"]);
    assert_eq!(hookctl(&sandbox, "init --yes --shell-prefix --scope project").code, 4);
    assert_eq!(
        prepare(&sandbox, "init --yes --shell-prefix").env("CLAUDE_CODE_SHELL_PREFIX", "audit").output().code,
        4
    );
    succeed(&sandbox, "init --yes --shell-prefix");
    assert_eq!(
        read_json(&sandbox, LOCAL)["env"]["CLAUDE_CODE_SHELL_PREFIX"],
        json!(sandbox.bin().join("hook-redact"))
    );
    succeed(&sandbox, "remove hook-redact");
    assert!(!sandbox.path(LOCAL).exists());
}

#[test]
fn the_schema_has_a_section_for_each_installed_hook() {
    let schema = succeed(&with_installed(&["hook-tests"]), "schema").json();
    assert_eq!(schema["properties"]["tests"]["properties"]["command"]["type"], "string");
    assert!(schema["properties"].get("secrets").is_none());
}

#[test]
fn every_command_has_examples_and_no_mistake_exits_2() {
    let sandbox = Sandbox::new();
    expect![[r#"
        Set Claude Code hooks up safely, and prove that they fire

        Usage: hookctl <COMMAND>

        Commands:
          init         Choose hooks and a scope, see the change, and write it
          add          Add programs to a settings file, or update their entries
          remove       Take programs out of a settings file
          uninstall    Take hookset out of every file that hookctl wrote
          trust        Let hooks run this project's tests, formatter and rule scripts
          list         Show every hook in force, with its layer, file and line
          doctor       Lint, start hookset's hooks, and check that the guards block
          explain      Show which hooks an event starts, and why the others stay out
          lint         Find hooks that never run, or do not do what they seem to
          test         Run the hooks on the cases in fixture files
          record       Save the payloads that the client sends, to make fixtures of them
          schema       Print the JSON schema of hookset.json
          completions  Print a shell's completion script
          help         Print this message or the help of the given subcommand(s)

        Options:
          -h, --help     Print help
          -V, --version  Print version

        Examples:
          hookctl init                        Choose hooks for this project
          hookctl init --client codex         The same for another agent
          hookctl add hook-secrets ./my-hook  Add two programs
          hookctl doctor                      Check that everything works
          hookctl explain PreToolUse Bash     See which hooks a Bash call starts
    "#]]
    .assert_eq(&succeed(&sandbox, "--help").stdout);
    let script = succeed(&sandbox, "completions zsh").stdout;
    for command in
        "init add remove uninstall trust list doctor explain lint test record schema completions".split(' ')
    {
        assert!(
            succeed(&sandbox, &format!("{command} --help")).stdout.contains("Examples:")
                && script.contains(command)
        );
    }
    for line in [
        "",
        "lnt",
        "add",
        "explain Pretooluse",
        "lint --format xml",
        "lint --claude-version 2",
        "record --stop --events Stop",
        "test a --concurrency 0",
    ] {
        let outcome = hookctl(&sandbox, line);
        assert!(outcome.code == 4 && outcome.stderr.starts_with("hookctl: ERR_USAGE: "), "{line}: {outcome}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (sandbox, (_, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
    let outcome = prepare(&sandbox, "completions bash").stdout(writer).output();
    assert!(outcome.silent(), "{outcome}");
}

#[test]
#[ignore = "needs the client"]
fn the_client_obeys_what_init_wrote_even_with_another_path() {
    let sandbox = with_installed(&EXAMPLE_HOOKS);
    sandbox.git_init().write(".env", format!("KEY={}\n", token::github()));
    succeed(&sandbox, "init --yes --shell-prefix");
    succeed(&sandbox, "doctor");
    let session = sandbox
        .client()
        .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin")
        .run([turn::read(".env"), turn::bash("echo fine")]);
    let results = session.results();
    assert!(results[0].text.contains("hook-secrets") && results[1].text.contains("fine"), "{session}");
    assert!(!session.sent(&token::github()), "{session}");
}
