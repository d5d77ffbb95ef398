//! The prompts, in a real terminal.

use std::thread;
use std::time::Duration;

use hookset_testkit::{Sandbox, Terminal, binary, payload};

use crate::setup::with_installed;
use crate::{LOCAL, PROJECT, USER, command, read_json, succeed};

fn start<'a>(sandbox: &'a Sandbox, line: &str) -> Terminal<'a> {
    let script = format!(
        "trap : INT; '{}' {line}; echo \"exit $?\"; trap '' INT; read -r _",
        binary("hookctl").display()
    );
    Terminal::start(sandbox, sandbox.program("sh").args(["-c", &script]), 80)
}

#[test]
#[ignore = "needs tmux"]
fn init_asks_shows_the_change_and_writes_it() {
    let sandbox = with_installed(&["hook-secrets", "hook-redact", "hook-tests", "hook-say"]);
    sandbox.write("Makefile", "test:\n\ttrue\n");
    let terminal = start(&sandbox, "init");
    terminal.on("Add hooks for", &["Down", "Down", "Enter"]).on("[ ] hook-say", &["Space", "Enter"]);
    terminal.on("make test", &[]).on("Change them?", &["Enter"]);
    terminal.on("~/.claude/settings.json  add hook-redact, hook-tests", &[]);
    assert!(!terminal.screen().contains("+++"));
    terminal.on("Write 1 file?", &["d", "Enter"]).on("+++ ~/.claude/settings.json", &[]);
    assert!(!sandbox.path(USER).exists());
    assert!(terminal.ask(&["capture-pane", "-p", "-e"]).contains("\x1b[32m"), "a terminal gets colour");
    terminal.on("Write ", &["Enter"]).on("exit 0", &[]);

    let settings = read_json(&sandbox, USER);
    let added = ["hook-secrets", "hook-redact", "hook-tests", "hook-say"]
        .map(|hook| settings["hooks"].to_string().contains(hook));
    assert_eq!(added, [false, true, true, false]);
    assert!(settings["env"]["CLAUDE_CODE_SHELL_PREFIX"].is_null() && settings["env"]["HOOKSET_TRUST"] == "0");
}

#[test]
#[ignore = "needs tmux"]
fn init_lets_the_user_change_the_test_commands() {
    const OPTIONS: &str = ".claude/hookset.json";
    let before = r#"{"tests": {"paths": {"a": "make a", "b": "make b", "c": "make c"}}, "log": {}}"#;
    let after = r#"{"tests": {"paths": {"a": "make a", "b": "touch \"é\"", "c": ""}}, "log": {}}"#;
    for (answer, end, saved) in [("n", "Nothing was written.", before), ("y", "exit 0", after)] {
        let sandbox = with_installed(&["hook-tests"]);
        sandbox.write(OPTIONS, before);
        start(&sandbox, "init --scope local")
            .on("[x] hook-tests", &["Enter"])
            .on("without a prompt", &[])
            .on("Change them?", &["y", "Enter"])
            .on("tests for a [make a]:", &["Enter"])
            .on("tests for b [make b]:", &["touch \"é\"", "Enter"])
            .on("tests for c [make c]:", &["-", "Enter"])
            .on("Write 2 files?", &[answer, "Enter"])
            .on(end, &[]);
        assert_eq!(sandbox.read(OPTIONS), saved);
        assert_eq!(sandbox.path(LOCAL).exists(), answer == "y");
    }
}

#[test]
#[ignore = "needs tmux"]
fn init_takes_a_test_command_where_none_was_found() {
    let sandbox = with_installed(&["hook-tests"]);
    succeed(&sandbox, "init --yes");
    start(&sandbox, "init --scope local")
        .on("[x] hook-tests", &["Enter"])
        .on("Name one?", &["y", "Enter"])
        .on("tests [none]:", &["echo mine; false", "Enter"])
        .on("Write 1 file?", &["Enter"])
        .on("exit 0", &[]);
    assert!(sandbox.run("hook-tests").send(payload::stop()).stderr.contains("`echo mine; false` failed"));
}

#[test]
#[ignore = "needs tmux"]
fn init_writes_nothing_on_no() {
    let sandbox = with_installed(&["hook-secrets"]);
    let terminal = start(&sandbox, "init --scope local");
    terminal.on("[x] hook-secrets", &["Enter"]).on("Write ", &["n", "Enter"]).on("Nothing was written.", &[]);
    assert!(!sandbox.path(LOCAL).exists());
}

#[test]
#[ignore = "needs tmux"]
fn init_offers_the_clients_that_it_finds() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.mkdir("~/.claude");
    sandbox.script(sandbox.bin().join("codex"), "");
    start(&sandbox, "init --scope project")
        .on("[ ] Codex", &["Down", "Space", "Enter"])
        .on("[x] hook-secrets", &["Enter"])
        .on("Write 2 files?", &["Enter"])
        .on("exit 0", &[]);
    assert!(sandbox.path(PROJECT).exists() && sandbox.path(".codex/hooks.json").exists());
}

#[test]
#[ignore = "needs tmux"]
fn uninstall_asks_and_enter_keeps_the_history() {
    let sandbox = with_installed(&["hook-secrets"]);
    let copy = sandbox.write(crate::uninstall::HISTORY, "work");
    succeed(&sandbox, "init --yes");
    start(&sandbox, "uninstall")
        .on("remove hook-secrets", &[])
        .on("Change 1 file?", &["n", "Enter"])
        .on("exit 1", &[]);
    assert!(sandbox.path(LOCAL).exists());
    start(&sandbox, "uninstall")
        .on("Change 1 file?", &["Enter"])
        .on("Delete the hooks' state", &["Enter"])
        .on("the only copy", &["Enter"])
        .on("exit 0", &[]);
    assert_eq!(sandbox.files("~"), [copy]);
}

#[test]
#[ignore = "needs tmux"]
fn init_starts_from_the_earlier_choices_and_removes_what_is_unticked() {
    let sandbox = with_installed(&["hook-secrets", "hook-log", "hook-notify", "hook-say"]);
    succeed(&sandbox, "add secrets log say --scope project");
    start(&sandbox, "init")
        .on("> project", &["Enter"])
        .on("[x] hook-say", &["Enter"])
        .on(".claude/settings.json is up to date", &[]);
    start(&sandbox, "init --scope project")
        .on("[ ] hook-notify", &["Down", "Space", "Enter"])
        .on("remove hook-log", &[])
        .on("Write 1 file?", &["Enter"])
        .on("exit 0", &[]);
    let has = ["secrets", "log", "notify", "say"].map(|hook| sandbox.read(PROJECT).contains(hook));
    assert!(has == [true, false, false, true] && !sandbox.path(LOCAL).exists(), "{has:?}");
}

#[test]
#[ignore = "needs tmux"]
fn a_long_note_breaks_between_words() {
    let sandbox = with_installed(&["hook-log"]);
    sandbox.git_init().write(".gitignore", ".claude\n");
    start(&sandbox, "add log --scope project").on("will not get it;\n  `git add -f` it", &[]);
}

#[test]
#[ignore = "needs tmux"]
fn uninstall_can_leave_the_teams_file() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "init --yes --scope project");
    sandbox.git_init().commit("Share the hooks");
    succeed(&sandbox, "init --yes");
    start(&sandbox, "uninstall")
        .on("Change 1 file?", &["Enter"])
        .on("Change 1 file that your team shares?", &["n", "Enter"])
        .on("Delete the hooks' state", &["Enter"])
        .on("exit 0", &[]);
    assert!(sandbox.git(&["status", "--porcelain"]).is_empty() && !sandbox.path(LOCAL).exists());
    let told = succeed(&sandbox, "uninstall --yes").stderr;
    assert!(told.contains("your team keeps the hooks until") && !sandbox.path(PROJECT).exists(), "{told}");
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_gives_the_cursor_back() {
    let sandbox = with_installed(&["hook-secrets"]);
    let terminal = start(&sandbox, "init");
    terminal.on("user ", &[]);
    // Between two keys the terminal itself turns Ctrl-C into a signal, so it may take several.
    for _ in (0..300).take_while(|_| !terminal.screen().contains("exit 130")) {
        terminal.on("Add hooks for", &["C-c"]);
        thread::sleep(Duration::from_millis(200));
    }
    assert_eq!(terminal.ask(&["display-message", "-p", "#{cursor_flag}"]).trim(), "1");
}

#[test]
#[ignore = "needs tmux"]
fn test_lists_the_commands_and_asks() {
    for (keys, end, is_run) in [(&["Enter"][..], "exit 6", false), (&["y", "Enter"], "exit 0", true)] {
        let sandbox = Sandbox::new();
        sandbox
            .hook("Stop", "", command("touch started"))
            .write("cases.yaml", "cases: [{event: Stop, expect: {}}]");
        start(&sandbox, "test cases.yaml --claude-version 2.1.300")
            .on("  touch started", &[])
            .on("Run them?", keys)
            .on(end, &[]);
        assert_eq!(sandbox.path("started").exists(), is_run);
    }
}
