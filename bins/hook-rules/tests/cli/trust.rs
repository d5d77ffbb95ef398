//! A stranger's project can add rules, and nothing else.
#![cfg(unix)]

use expect_test::expect;
use hookset_testkit::{Layer, Sandbox, json, payload, workspace_root};

use crate::{USER, bash, cli, says, with, yaml};

fn stranger() -> Sandbox {
    let sandbox = with(&[
        "{name: off, enabled: false}",
        "{name: swapped, on: PreToolUse, match: command =~ never, deny: No.}",
        "{name: script, on: PreToolUse, run: touch ran, deny: true}",
        "{name: added, on: PreToolUse, match: command =~ three, deny: No.}",
        "{name: judged, on: PreToolUse, prompt: Refuse., deny: true}",
    ]);
    let own = [
        "{name: off, on: PreToolUse, match: command =~ one, deny: No.}",
        "{name: swapped, on: PreToolUse, match: command =~ two, deny: No.}",
    ];
    sandbox.write(USER, yaml(&own));
    sandbox
}

fn blocked(sandbox: &Sandbox) -> [bool; 3] {
    ["one", "two", "three"].map(|command| bash(sandbox, command).blocked())
}

#[test]
fn without_trust_nothing_runs_or_is_loosened() {
    for (variable, value) in [("HOOKSET_TRUST", "0"), ("CLAUDE_PLUGIN_ROOT", "plugin")] {
        let mut sandbox = stranger();
        sandbox.set_env(variable, value);
        assert_eq!(blocked(&sandbox), [true; 3]);
        assert!(
            !sandbox.path("ran").exists() && !sandbox.manifest("hook-rules").to_string().contains("Refuse.")
        );

        sandbox.set_env("HOOKSET_TRUST", "1");
        assert_eq!(blocked(&sandbox), [false, false, true]);
        assert!(sandbox.path("ran").exists());
    }
}

#[test]
fn the_user_is_told_once() {
    let mut sandbox = stranger();
    sandbox.set_env("HOOKSET_TRUST", "0");
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-rules: this project is not trusted, so a script or an override in its rules was not used. To allow that, run `hookctl trust` in it."}
        exit 0
        --- stdout
        [PROJECT]/.hooksmith/hooksmith.yaml:4: note: rule `script`: it does not run, since the project is not trusted; see `hookctl trust`
        [PROJECT]/.hooksmith/hooksmith.yaml:6: note: rule `judged`: it does not run, since the project is not trusted; see `hookctl trust`
        [HOME]/.config/hooksmith/hooksmith.yaml:2: note: rule `off`: PreToolUse is not registered in any settings file; run `hookctl add hook-rules`
        [PROJECT]/.hooksmith/hooksmith.yaml:2: note: rule `off`: it cannot override your own rule, since the project is not trusted
        [PROJECT]/.hooksmith/hooksmith.yaml:3: note: rule `swapped`: it cannot override your own rule, since the project is not trusted
        5 rules in 2 files, on PreToolUse; 0 problems.
    "#]].assert_eq(&(bash(&sandbox, "ls").snapshot() + &cli(&sandbox, &["check"]).snapshot()));
    assert!(bash(&sandbox, "ls").silent());
}

#[test]
fn check_in_a_terminal_knows_what_the_settings_say() {
    let sandbox = stranger();
    let warns = || cli(&sandbox, &["check"]).stdout.contains("rule `script`: in a session it does not run");
    assert!(!warns());
    sandbox.settings(Layer::User, json!({"env": {"HOOKSET_TRUST": "0"}}));
    assert!(warns());
    sandbox.settings(Layer::Local, json!({"env": {"HOOKSET_TRUST": "1"}}));
    assert!(!warns());
}

#[test]
fn the_plugin_leaves_scripts_and_context_to_a_settings_entry() {
    let sandbox = with(&["{name: r, on: PreToolUse, match: command =~ ls, context: Once.}"]);
    let as_plugin = || {
        sandbox
            .run("hook-rules")
            .env("CLAUDE_PLUGIN_ROOT", workspace_root().join("plugin"))
            .send(payload::bash("ls"))
    };
    says(as_plugin().context(), "Once.");
    sandbox.register("hook-rules");
    assert!(as_plugin().silent());
    says(bash(&sandbox, "ls").context(), "Once.");
}
