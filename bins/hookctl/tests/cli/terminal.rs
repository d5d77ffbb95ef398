//! The prompts, in a real terminal.

use std::thread;
use std::time::{Duration, Instant};

use hookset_testkit::{Sandbox, binary, payload};

use crate::setup::with_installed;
use crate::{LOCAL, USER, command, read_json, succeed};

/// hookctl in a tmux server of its own.
struct Terminal<'a>(&'a Sandbox);

impl<'a> Terminal<'a> {
    fn start(sandbox: &'a Sandbox, line: &str) -> Self {
        let terminal = Self(sandbox);
        let script = format!(
            "trap : INT; '{}' {line}; echo \"exit $?\"; trap '' INT; read -r _",
            binary("hookctl").display()
        );
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "30", "sh", "-c", &script]);
        terminal
    }

    fn tmux(&self, args: &[&str]) -> String {
        self.0.program("tmux").args(["-u", "-S"]).arg(self.0.temp().join("tmux")).args(args).output().stdout
    }

    /// Waits for `text`, and then presses the keys.
    fn on(&self, text: &str, keys: &[&str]) -> &Self {
        let (started, screen) = (Instant::now(), || self.tmux(&["capture-pane", "-p", "-S", "-"]));
        while !screen().contains(text) {
            assert!(started.elapsed() < Duration::from_secs(60), "no `{text}` in:\n{}", screen());
            thread::sleep(Duration::from_millis(50));
        }
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn init_asks_shows_the_change_and_writes_it() {
    let sandbox = with_installed(&["hook-secrets", "hook-redact", "hook-tests", "hook-say"]);
    sandbox.write("Makefile", "test:\n\ttrue\n");
    let terminal = Terminal::start(&sandbox, "init");
    terminal.on("[ ] hook-say", &["Space", "Enter"]).on("For whom?", &["Down", "Down", "Enter"]);
    terminal
        .on("make test", &[])
        .on("Change the commands?", &["Enter"])
        .on("Set the shell prefix?", &["y", "Enter"])
        .on("+++ ~/.claude/settings.json", &[]);
    terminal.on("Write ~/.claude/settings.json?", &[]);
    assert!(!sandbox.path(USER).exists());
    assert!(terminal.tmux(&["capture-pane", "-p", "-e"]).contains("\x1b[32m"), "a terminal gets colour");
    terminal.on("Write ", &["Enter"]).on("exit 0", &[]);

    let settings = read_json(&sandbox, USER);
    let wired = ["hook-secrets", "hook-redact", "hook-tests", "hook-say"]
        .map(|hook| settings["hooks"].to_string().contains(hook));
    assert_eq!(wired, [false, true, true, false]);
    assert!(
        settings["env"]["CLAUDE_CODE_SHELL_PREFIX"].is_string() && settings["env"]["HOOKSET_TRUST"] == "0"
    );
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
        Terminal::start(&sandbox, "init --scope local")
            .on("[x] hook-tests", &["Enter"])
            .on("without a prompt", &[])
            .on("Change the commands?", &["y", "Enter"])
            .on("tests for a [make a]:", &["Enter"])
            .on("tests for b [make b]:", &["touch \"é\"", "Enter"])
            .on("tests for c [make c]:", &["-", "Enter"])
            .on("Write .claude/settings.local.json and .claude/hookset.json?", &[answer, "Enter"])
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
    Terminal::start(&sandbox, "init --scope local")
        .on("[x] hook-tests", &["Enter"])
        .on("Change the commands?", &["y", "Enter"])
        .on("tests [none]:", &["echo mine; false", "Enter"])
        .on("Write .claude/hookset.json?", &["Enter"])
        .on("exit 0", &[]);
    assert!(sandbox.run("hook-tests").send(payload::stop()).stderr.contains("`echo mine; false` failed"));
}

#[test]
#[ignore = "needs tmux"]
fn init_writes_nothing_on_no() {
    let sandbox = with_installed(&["hook-secrets"]);
    let terminal = Terminal::start(&sandbox, "init --scope local");
    terminal.on("[x] hook-secrets", &["Enter"]).on("Write ", &["n", "Enter"]).on("Nothing was written.", &[]);
    assert!(!sandbox.path(LOCAL).exists());
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_gives_the_cursor_back() {
    let sandbox = with_installed(&["hook-secrets"]);
    let terminal = Terminal::start(&sandbox, "init");
    terminal.on("[x] hook-secrets", &["Enter"]).on("user ", &[]);
    // Between two keys the terminal itself turns Ctrl-C into a signal, so it may take several.
    for _ in (0..300).take_while(|_| !terminal.tmux(&["capture-pane", "-p"]).contains("exit 130")) {
        terminal.on("For whom?", &["C-c"]);
        thread::sleep(Duration::from_millis(200));
    }
    assert_eq!(terminal.tmux(&["display-message", "-p", "#{cursor_flag}"]).trim(), "1");
}

#[test]
#[ignore = "needs tmux"]
fn test_lists_the_commands_and_asks() {
    for (keys, end, is_run) in [(&["Enter"][..], "exit 6", false), (&["y", "Enter"], "exit 0", true)] {
        let sandbox = Sandbox::new();
        sandbox
            .hook("Stop", "", command("touch started"))
            .write("cases.yaml", "cases: [{event: Stop, expect: {}}]");
        Terminal::start(&sandbox, "test cases.yaml --claude-version 2.1.300")
            .on("  touch started", &[])
            .on("Run them?", keys)
            .on(end, &[]);
        assert_eq!(sandbox.path("started").exists(), is_run);
    }
}
