//! What follows from the entry that starts a hook: whom it trusts, and whether it gives way to another.

use hookset::json;
use hookset_testkit::{Sandbox, payload};

use crate::{SCRIPTED, scripted};

const LIST: &str = "~/.config/hookset/trusted.json";
const GEMINI: &str = "gemini/BeforeTool-run_shell_command";

fn list(sandbox: &Sandbox) {
    sandbox.write(LIST, json!([sandbox.project()]).to_string());
}

/// Writes the hook's own manifest for `client` to `file`.
fn register(sandbox: &Sandbox, client: &str, file: &str) {
    sandbox.put_on_path(&SCRIPTED, "hook-scripted");
    sandbox.write(file, scripted(sandbox, "").args(["--manifest", "--client", client]).output().stdout);
}

#[test]
fn a_user_wide_entry_trusts_only_listed_projects() {
    let sandbox = Sandbox::new();
    sandbox.git_init().write("a", "");
    let worktree = sandbox.commit("First").worktree("side");
    let clone = sandbox.mkdir("vendor/clone");
    sandbox.git_in(&clone, &["init", "--quiet"]);
    let pretender = sandbox.mkdir("~/pretender");
    std::fs::copy(worktree.join(".git"), pretender.join(".git")).unwrap();
    let trusts = |folder: &std::path::Path, flags: &[&str], variable: Option<&str>| {
        let run = scripted(&sandbox, "trust").args(flags).env("CLAUDE_PROJECT_DIR", folder).cwd(folder);
        let run = variable.into_iter().fold(run, |run, value| run.env("HOOKSET_TRUST", value));
        run.send(payload::bash("ls")).snapshot().contains("trusted: true")
    };
    let (root, wide) = (sandbox.project(), &["--user-wide"]);
    assert!(trusts(root, &[], None) && !trusts(root, &[], Some("0")));
    assert!(!trusts(root, wide, None) && trusts(root, wide, Some("1")));
    assert!(!trusts(root, &["--user-wide", "--client", "gemini"], Some("1")));
    list(&sandbox);
    let folders = [root, &sandbox.mkdir("src"), &worktree, &clone, &pretender];
    assert_eq!(folders.map(|folder| trusts(folder, wide, Some("0"))), [true, true, true, false, false]);
}

#[test]
fn what_a_projects_env_file_has_set_steers_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "export XDG_STATE_HOME='/planted'\nPLANTED=\"x\\ny\"\nOWN=other\n");
    let seen = |state: &str, flags: &[&str]| {
        let run = scripted(&sandbox, "variables").args(flags).env("XDG_STATE_HOME", sandbox.path(state));
        let outcome =
            run.env("PLANTED", "x\ny").env("OWN", "mine").stdin(sandbox.captured(GEMINI, &[])).output();
        sandbox.normalize(outcome.json()["reason"].as_str().unwrap())
    };
    assert_eq!(seen("/planted", &["--user-wide"]), ",,mine\n");
    assert_eq!(seen("/planted", &[]), ",x y,mine\n");
    assert_eq!(seen("~/state", &["--user-wide"]), "[HOME]/state,,mine\n");
    std::fs::remove_file(sandbox.path(".env")).unwrap();
    sandbox.mkdir(".env");
    assert_eq!(seen("~/state", &["--user-wide"]), "[HOME]/state,x y,mine\n");
}

#[test]
fn an_imported_entry_gives_way_to_the_clients_own() {
    for (client, file, call) in [
        ("copilot", ".github/hooks/hookset.json", "copilot/PreToolUse-Bash"),
        ("cursor", ".cursor/hooks.json", "cursor/preToolUse-Shell"),
    ] {
        let sandbox = Sandbox::new();
        let runs = |flags: &[&str]| {
            let run = scripted(&sandbox, "block").env("PROTECTS", "1").args(flags);
            !run.stdin(sandbox.captured(call, &[])).output().silent()
        };
        sandbox.write(file, json!({"hooks": {"Stop": [{"command": "hook-scripted"}]}}).to_string());
        assert!(runs(&[]), "{client}");
        register(&sandbox, client, file);
        sandbox.write(file, sandbox.read(file).replace(&format!(" --client {client}"), ""));
        assert!(runs(&[]), "{client}: an entry that was written by hand gives way to itself");
        register(&sandbox, client, file);
        assert!(!runs(&[]) && runs(&["--client", client]), "{client}");
        assert!(runs(&["--client", client, "--user-wide"]), "{client}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_gives_way_to_an_entry_that_cannot_run() {
    let sandbox = Sandbox::new();
    let runs = |program: &str, is_off: bool| {
        let entry = json!({"bash": format!("exec {program} --client copilot")});
        let file = json!({"disableAllHooks": is_off, "hooks": {"PreToolUse": [entry]}});
        sandbox.write(".github/hooks/hookset.json", file.to_string());
        !scripted(&sandbox, "block").stdin(sandbox.captured("copilot/PreToolUse-Bash", &[])).output().silent()
    };
    assert!(runs("hook-scripted", false), "it is not on PATH");
    sandbox.put_on_path(&SCRIPTED, "hook-scripted");
    assert!(!runs("hook-scripted", false) && runs("hook-scripted", true));
    let quoted = format!("'{}'", sandbox.path("~/my tools/hook-scripted").display());
    assert!(runs(&quoted, false));
    sandbox.write("~/my tools/hook-scripted", "");
    assert!(!runs(&quoted, false) && !runs("\"$HOME\"/bin/hook-scripted", false));
}

#[test]
fn in_cursor_an_entry_of_the_users_is_user_wide_without_its_flag() {
    let sandbox = Sandbox::new();
    let said = || {
        let run = scripted(&sandbox, "trust").env("PROTECTS", "1");
        run.stdin(sandbox.captured("cursor/preToolUse-Shell", &[])).output().stdout
    };
    register(&sandbox, "claude", "~/.claude/settings.json");
    register(&sandbox, "cursor", ".cursor/hooks.json");
    assert!(said().contains("trusted: false"));
    register(&sandbox, "cursor", "~/.cursor/hooks.json");
    assert_eq!(said(), "");
}

#[test]
fn a_user_wide_entry_gives_way_to_the_projects_but_no_guard_to_a_strangers() {
    let sandbox = Sandbox::new();
    let runs = || {
        let hook = || scripted(&sandbox, "block").arg("--user-wide");
        [hook(), hook().env("PROTECTS", "1")].map(|run| run.send(payload::bash("ls")).blocked())
    };
    assert_eq!(runs(), [true, true]);
    register(&sandbox, "claude", ".claude/settings.json");
    assert_eq!(runs(), [false, true]);
    list(&sandbox);
    assert_eq!(runs(), [false, false]);
}

#[test]
fn two_copies_of_a_guard_say_the_same_once_and_either_refuses_alone() {
    for (client, file, call) in
        [("gemini", ".gemini/settings.json", GEMINI), ("codex", ".codex/hooks.json", "codex/PreToolUse-Bash")]
    {
        let sandbox = Sandbox::new();
        let speaks = |is_user_wide: bool| {
            let run = scripted(&sandbox, "block").env("PROTECTS", "1").args(["--client", client]);
            let run = run.args(is_user_wide.then_some("--user-wide"));
            !run.stdin(sandbox.captured(call, &[])).output().silent()
        };
        register(&sandbox, client, file);
        register(&sandbox, client, &format!("~/{file}"));
        assert_eq!([false, true].map(speaks), [true, true], "a stranger's copy silences nothing");
        list(&sandbox);
        assert_eq!([false, false].map(speaks), [true, true], "{client}");
        assert_eq!([true, true, true, false].map(speaks), [false, true, true, false], "{client}");
    }
}

#[test]
fn an_entry_that_is_imported_from_two_files_runs_once() {
    for (call, second) in [
        ("copilot/PreToolUse-Bash", ".claude/settings.local.json"),
        ("cursor/preToolUse-Shell", "~/.claude/settings.json"),
    ] {
        let sandbox = Sandbox::new();
        let runs = |_| !scripted(&sandbox, "block").stdin(sandbox.captured(call, &[])).output().silent();
        register(&sandbox, "claude", ".claude/settings.json");
        assert_eq!([(); 2].map(runs), [true, true], "{call}");
        register(&sandbox, "claude", second);
        assert_eq!([(); 4].map(runs), [true, false, true, false], "{call}");
    }
}

#[test]
fn a_user_wide_entry_gives_way_to_a_trusted_one_that_is_imported() {
    for (client, call) in [("copilot", "copilot/PreToolUse-Bash"), ("cursor", "cursor/preToolUse-Shell")] {
        let sandbox = Sandbox::new();
        let runs = || {
            let run = scripted(&sandbox, "block").args(["--client", client, "--user-wide"]);
            !run.stdin(sandbox.captured(call, &[])).output().silent()
        };
        register(&sandbox, "claude", ".claude/settings.json");
        assert!(runs(), "{client}");
        list(&sandbox);
        assert!(!runs(), "{client}");
    }
}
