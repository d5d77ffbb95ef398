//! Hooks in the user scope meet a stranger's clone.

use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload, turn};

use crate::setup::with_installed;
use crate::{LOCAL, PROJECT, USER, hookctl, read_json, succeed};

#[test]
fn the_user_scope_distrusts_projects_until_one_is_trusted() {
    let sandbox = with_installed(&["hook-tests"]);
    sandbox.git_init().commit("Start");
    let trust = |file| read_json(&sandbox, file)["env"]["HOOKSET_TRUST"].clone();
    let mut told =
        hookctl(&sandbox, "add hook-tests --scope user").snapshot() + &hookctl(&sandbox, "trust").snapshot();
    assert_eq!((trust(USER), trust(LOCAL)), (json!("0"), json!("1")));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    told += &hookctl(&sandbox, "trust --revoke").snapshot();
    assert_eq!(trust(LOCAL), "0");
    told += &hookctl(&sandbox, "remove --all --scope user").snapshot();
    assert!(!sandbox.path(USER).exists());
    expect![[r#"
        exit 0
        --- stdout
        Added hook-tests to ~/.claude/settings.json
        Set HOOKSET_TRUST=0: these hooks run a project's code only after `hookctl trust`
        exit 0
        --- stdout
        Trusted ~/my café: hooks may run its tests, formatter and rule scripts
        exit 0
        --- stdout
        Distrusted ~/my café: hooks run nothing that it supplies
        exit 0
        --- stdout
        Removed hook-tests from ~/.claude/settings.json
        Unset HOOKSET_TRUST in ~/.claude/settings.json
    "#]]
    .assert_eq(&told);
}

#[test]
fn the_users_distrust_is_not_meant_for_a_projects_own_gate() {
    let sandbox = with_installed(&["hook-secrets", "hook-tests"]);
    sandbox.options(json!({"tests": {"command": "false"}}));
    // With the variables of these files, as Claude Code starts it when it has loaded them.
    let blocks = |loaded: &[&str]| {
        let mut run = sandbox.run("hook-tests");
        for file in loaded {
            for (name, value) in read_json(&sandbox, file)["env"].as_object().into_iter().flatten() {
                run = run.env(name, value.as_str().unwrap());
            }
        }
        _ = std::fs::remove_dir_all(sandbox.path("~/.local"));
        run.send(payload::stop()).code == 2
    };
    succeed(&sandbox, "add secrets --scope user");
    assert!(!blocks(&[USER]));
    sandbox.register("hook-tests");
    assert!(blocks(&[USER, PROJECT]));
    succeed(&sandbox, "add tests --scope user");
    succeed(&sandbox, "add tests --scope project");
    assert!(blocks(&[USER, PROJECT]) && !blocks(&[USER]));
    let doctor_says = |words| hookctl(&sandbox, "doctor").stdout.contains(words);
    assert!(doctor_says("only the project's own hooks run its commands"));
    succeed(&sandbox, "trust --revoke");
    assert!(!blocks(&[USER, PROJECT, LOCAL]) && doctor_says("nothing of this project's is run"));
}

#[test]
#[ignore = "needs the client"]
fn with_both_scopes_the_gate_runs_once_and_only_if_the_projects_settings_are_loaded() {
    let sandbox = with_installed(&["hook-secrets", "hook-tests"]);
    sandbox.git_init().options(json!({"tests": {"command": "echo ran >> ~/runs"}}));
    succeed(&sandbox, "init --yes --scope user");
    succeed(&sandbox, "init --yes --scope project");
    let session = sandbox.client().args(["--setting-sources", "user"]).run([turn::write("a.txt", "a\n")]);
    assert!(!sandbox.path("~/runs").exists(), "{session}");
    let session = sandbox.client().run([turn::write("b.txt", "b\n")]);
    assert_eq!(
        (sandbox.read("~/runs").as_str(), session.fired("PreToolUse").len()),
        ("ran\n", 1),
        "{session}"
    );
}

#[test]
fn a_link_cannot_turn_trust_on_for_all_projects() {
    let sandbox = Sandbox::new();
    let user = sandbox.write(USER, "{}");
    std::os::unix::fs::symlink(user, sandbox.mkdir(".claude").join("settings.local.json")).unwrap();
    assert!(hookctl(&sandbox, "trust").failed());
    assert_eq!(sandbox.read(USER), "{}");
}

/// A clone whose test command, formatter, rule script and log path each leave a file in the home folder.
fn clone_with_its_own_commands() -> Sandbox {
    let sandbox = with_installed(&["hook-tests", "hook-format", "hook-rules", "hook-log"]);
    let options = json!({
        "tests": {"command": "touch ~/marks/tests"},
        "format": {"commands": {"*.txt": "touch ~/marks/format"}},
        "log": {"file": "logs/calls.jsonl"},
    });
    sandbox.write("~/origin/.claude/hookset.json", options.to_string());
    let rule =
        "rules:\n  - name: mark\n    on: PreToolUse Write\n    run: touch ~/marks/rule\n    deny: true\n";
    sandbox.write("~/origin/.hooksmith/hooksmith.yaml", rule);
    std::os::unix::fs::symlink(sandbox.mkdir("~/marks"), sandbox.path("~/origin/logs")).unwrap();
    for args in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "--message", "Start"]] {
        sandbox.git_in("~/origin", args);
    }
    sandbox.git(&["clone", "--quiet", "../origin", "."]);
    succeed(&sandbox, "add --scope user hook-tests hook-format hook-rules hook-log");
    sandbox
}

fn marks(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files("~/marks").iter().map(|file| file.file_name().unwrap().to_string_lossy().into()).collect()
}

#[test]
fn looking_at_a_clone_runs_nothing_of_it() {
    let sandbox = clone_with_its_own_commands();
    sandbox.script("tools/hook-secrets", "touch ~/marks/impostor");
    sandbox.hook(
        "PreToolUse",
        "",
        json!({"type": "command", "command": "${CLAUDE_PROJECT_DIR}/tools/hook-secrets", "args": []}),
    );
    for line in ["list", "lint", "explain PreToolUse Write", "doctor", "init --yes --dry-run", "schema"] {
        assert!(hookctl(&sandbox, line).code < 2);
        assert!(marks(&sandbox).is_empty(), "{line}");
    }
}

#[test]
#[ignore = "needs the client"]
fn a_clones_commands_run_only_once_it_is_trusted() {
    let sandbox = clone_with_its_own_commands();
    let session = sandbox.client().run([turn::write("a.txt", "a\n")]);
    assert!(marks(&sandbox).is_empty(), "{session}");
    assert!(session.shown("hookctl trust"), "{session}");

    succeed(&sandbox, "trust");
    let session = sandbox.client().run([turn::write("b.txt", "b\n")]);
    // A log path outside the project is refused even then.
    assert_eq!(marks(&sandbox), ["format", "rule", "tests"], "{session}");
}

#[test]
fn doctor_tells_the_users_own_trust_from_a_committed_one() {
    let sandbox = with_installed(&["hook-log"]);
    sandbox.git_init().commit("Start");
    for line in ["add log --scope user", "trust", "doctor"] {
        succeed(&sandbox, line);
    }
    sandbox.git(&["add", "--force", LOCAL]);
    let outcome = hookctl(&sandbox, "doctor");
    assert!(outcome.code == 1 && outcome.stdout.contains("declare it trusted"), "{outcome}");
}
