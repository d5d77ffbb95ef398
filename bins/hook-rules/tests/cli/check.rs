//! No rule dies in silence.

use expect_test::expect;
use hookset_testkit::{Layer, Sandbox, Value, json, payload, workspace_root};

use crate::{PROJECT, bash, cli, says, send, with, yaml};

const GOOD: &str = "name: good\non: PreToolUse Bash\nmatch: command =~ x\ndeny: No.";

#[test]
#[cfg(unix)]
fn every_kind_of_fault_has_its_file_and_line() {
    let sandbox = with(&[
        "name: syntax\non: PreToolUse\nmatch: command =~ x\ndeny: Blocked: no",
        "on: Stop",
        "name: event\non: PreToolUs\nmatch: command =~ x\ndeny: No.",
        "name: tool\non: PreToolUse bash\nmatch: command =~ x\ndeny: No.",
        "name: field\non: PreToolUse Bash\nmatch: comand =~ x\ndeny: No.",
        "name: pattern\non: PreToolUse\nmatch: command =~ (x\ndeny: No.",
        "name: digit\non: PreToolUse\nmatch: command =~ \\d\ndeny: No.",
        "name: form\non: PreToolUse\nmatch: command == x\ndeny: No.",
        "name: key\non: PreToolUse\nmatch: command =~ x\ndney: No.",
        "name: script\non: Stop\nrun: scripts/gone.sh\ndeny: true\ntimeout: soon",
        "name: inline\non: Stop\nrun: if true; then\ndeny: true",
        "name: asks\non: Stop\nmatch: runs =~ x\nask: Sure?",
        "name: worktree\non: WorktreeCreate\nprompt: x\ncontext: true",
        "name: huge\non: Stop\nmatch: cwd =~ (a{9999}){9999}\ndeny: No.",
        "name: unregistered\non: SessionEnd\nprompt: x\ncontext: true",
        GOOD,
        GOOD,
        "{name: idle, enabled: false}",
    ]);
    sandbox.write(".hooksmith/hooks/old.yaml", "id: a\nevent: Stop\nmechanism: regex\n");
    sandbox.write(".hooksmith/hooks/top.yaml", "rules: [\n");
    sandbox.write(".hooksmith/rules/astray.yaml", yaml(&[GOOD]));
    assert!(sandbox.program("mkfifo").arg(".hooksmith/hooks/pipe.yaml").output().silent());
    sandbox.settings(Layer::User, Sandbox::new().manifest("hook-rules"));
    let report = cli(&sandbox, &["check"]);
    expect![[r#"
        exit 1
        --- stdout
        hooksmith.yaml:5: bad YAML, so this rule is left out: mapping values are not allowed in this context
        hooksmith.yaml:6: a rule needs a `name`
        hooksmith.yaml:8: rule `event`: there is no event `PreToolUs`; did you mean `PreToolUse`?
        hooksmith.yaml:21: rule `pattern`: bad pattern: a `(` is not closed
        hooksmith.yaml:29: rule `form`: `match` must read `FIELD =~ PATTERN`
        hooksmith.yaml:34: rule `key`: there is no key `dney`; did you mean `deny`?
        hooksmith.yaml:31: rule `key`: it needs `deny`, `ask` or `context`
        hooksmith.yaml:39: rule `script`: `timeout` must be a number of seconds above 0
        hooks/old.yaml:1: this is hooksmith's first format: write a `rules:` list
        hooks/pipe.yaml:1: not a regular file
        hooks/top.yaml:1: bad YAML, so all rules of this file are left out: unclosed bracket '['
        hooksmith.yaml:64: rule `good`: it is hidden by the rule of this name at hooksmith.yaml:60
        hooksmith.yaml:12: rule `tool`: PreToolUse never has the tool_name `bash`; did you mean `Bash`?
        hooksmith.yaml:17: rule `field`: PreToolUse Bash has no field `comand`; did you mean `command`?
        hooksmith.yaml:25: rule `digit`: in a POSIX pattern `\d` is just the letter d; write [0-9]
        hooksmith.yaml:37: rule `script`: the script scripts/gone.sh does not exist
        hooksmith.yaml:42: rule `inline`: bash cannot read its script: line 2: syntax error: unexpected end of file
        hooksmith.yaml:45: rule `asks`: Stop cannot ask, so the message is only shown to you
        hooksmith.yaml:46: rule `asks`: Stop has no field `runs`
        hooksmith.yaml:49: rule `worktree`: WorktreeCreate is never registered, because a hook there replaces the client's own worktrees
        hooksmith.yaml:54: rule `huge`: the pattern is larger than the limit of 10 MiB once its counts are spelt out
        hooksmith.yaml:57: rule `unregistered`: SessionEnd is not registered; run `hookctl add hook-rules`
        hooksmith.yaml:68: note: rule `idle`: this switches off no rule, since none has its name
        rules/astray.yaml:1: note: this file is not read: rules go in hooksmith.yaml, hooks/ or one folder below that
        10 rules in 4 files, on PreToolUse, SessionEnd, Stop, WorktreeCreate; 22 problems.
    "#]].assert_eq(&report.snapshot().replace("[PROJECT]/.hooksmith/", ""));
    assert_eq!(cli(&sandbox, &["init"]).stdout, report.stdout);

    assert!(bash(&sandbox, "x").blocked());
    let start = send(&sandbox, payload::session_start("startup"));
    for part in ["hooksmith.yaml:5: bad YAML", "no field `comand`", "gone.sh does not exist", "… and 1 more"]
    {
        says(start.message(), part);
        says(start.context(), part);
    }
}

#[test]
fn a_key_that_is_given_twice_loses_nothing_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, yaml(&[GOOD]) + &yaml(&["name: a\nname: b\non: Stop\nprompt: x\ncontext: true"]));
    assert!(bash(&sandbox, "x").blocked());
    assert!(cli(&sandbox, &["check"]).stdout.contains(":7: rule `b`: `name` is replaced by a later one"));
}

#[test]
fn a_file_that_breaks_in_mid_session_is_reported_once() {
    let sandbox = with(&[GOOD]);
    assert!(send(&sandbox, payload::session_start("startup")).silent());
    sandbox.write(PROJECT, yaml(&["name: half", GOOD]));
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-rules: some rules do not work as written (see `hook-rules check`):\n[PROJECT]/.hooksmith/hooksmith.yaml:2: rule `half`: it needs `on`, such as `on: PreToolUse Bash`"}
    "#]].assert_eq(&bash(&sandbox, "ls").snapshot());
    assert!(bash(&sandbox, "ls").silent());
}

#[test]
fn a_new_rule_on_an_unregistered_event_is_reported_at_the_next_prompt() {
    let sandbox = with(&[GOOD]);
    sandbox.register("hook-rules");
    sandbox.write(PROJECT, yaml(&["{name: new, on: SessionEnd, prompt: x, context: true}"]));
    let unregistered = "hooksmith.yaml:2: rule `new`: SessionEnd is not registered";
    says(send(&sandbox, payload::prompt("Hello")).message(), unregistered);
    assert!(send(&sandbox, payload::prompt("Hello")).silent());
    says(send(&sandbox, payload::session_start("startup")).message(), unregistered);
}

#[test]
fn the_entries_are_compared_with_the_rules() {
    let judged = |text: &str| yaml(&[GOOD, &format!("name: judge\non: Stop\nprompt: {text}\ndeny: true")]);
    let sandbox = Sandbox::new();
    let mut all = cli(&sandbox, &["check"]).snapshot();
    sandbox.write(PROJECT, yaml(&[GOOD]));
    all += &cli(&sandbox, &["check"]).snapshot();
    sandbox.hook("PreToolUse", "Edit", json!({"type": "command", "command": "/bin/hook-rules"}));
    all += &cli(&sandbox, &["check"]).snapshot();
    sandbox.write(PROJECT, judged("Refuse untested work."));
    sandbox.register("hook-rules");
    all += &cli(&sandbox, &["check"]).snapshot();
    assert!(send(&sandbox, payload::session_start("startup")).silent());
    sandbox.write(PROJECT, judged("Refuse sloppy work."));
    all += &sandbox.normalize(&send(&sandbox, payload::session_start("startup")).message().unwrap());
    expect![[r#"
        exit 0
        --- stdout
        No rule files. Write [PROJECT]/.hooksmith/hooksmith.yaml, or run `hook-rules pack install starter`.
        exit 0
        --- stdout
        [PROJECT]/.hooksmith/hooksmith.yaml:3: note: rule `good`: PreToolUse is not registered in any settings file; run `hookctl add hook-rules`
        1 rule in 1 file, on PreToolUse; 0 problems.
        exit 1
        --- stdout
        [PROJECT]/.hooksmith/hooksmith.yaml:3: rule `good`: PreToolUse is registered only for `Edit`; run `hookctl add hook-rules`
        1 rule in 1 file, on PreToolUse; 1 problem.
        exit 0
        --- stdout
        2 rules in 1 file, on PreToolUse, Stop; 0 problems.
        hook-rules: some rules do not work as written (see `hook-rules check`):
        [PROJECT]/.hooksmith/hooksmith.yaml:7: rule `judge`: no model judges it until the settings have its present prompt; run `hookctl add hook-rules`
        [PROJECT]/.claude/settings.json:73: a model still judges a prompt that no rule here has; run `hookctl add hook-rules`"#]].assert_eq(&all);
}

#[test]
fn an_enabled_plugin_registers_the_events_of_its_hooks_file() {
    let hooks: Value =
        serde_json::from_str(&Sandbox::new().read(workspace_root().join("plugin/hooks/hooks.json"))).unwrap();
    let rule = |event: &hookset::client::EventFacts| {
        format!("{{name: {0}, on: {0}, run: echo $trigger, context: true}}", event.name)
    };
    let rules: Vec<String> = hookset::client::EVENTS.iter().map(rule).collect();
    let sandbox = with(&rules.iter().map(String::as_str).collect::<Vec<_>>());
    sandbox.settings(Layer::User, json!({"enabledPlugins": {"hook-rules@hookset": true}}));
    let installed =
        json!({"plugins": {"hook-rules@hookset": [{"installPath": workspace_root().join("plugin")}]}});
    sandbox.write("~/.claude/plugins/installed_plugins.json", installed.to_string());
    let report = cli(&sandbox, &["check"]).stdout;
    for event in hookset::client::EVENTS {
        let reported = ["not", "never"]
            .iter()
            .any(|word| report.contains(&format!(": {} is {word} registered", event.name)));
        assert_eq!(hooks["hooks"].get(event.name).is_none(), reported, "{}: {report}", event.name);
    }
}

#[test]
fn settings_under_which_no_rule_runs_are_a_problem() {
    for (layer, settings, cause) in [
        (Layer::User, json!({"disableAllHooks": true}), "no rule runs, since `disableAllHooks` is true"),
        (Layer::Local, json!({"disableAllHooks": true}), "no rule runs, since `disableAllHooks` is true"),
        (Layer::Project, json!({"model": 5}), "no rule runs: the client drops the whole file"),
    ] {
        let sandbox = with(&[GOOD]);
        sandbox.settings(Layer::Project, sandbox.manifest("hook-rules"));
        assert_eq!(cli(&sandbox, &["check"]).code, 0);
        sandbox.settings(layer, settings);
        let report = cli(&sandbox, &["check"]);
        assert!(report.code == 1 && report.stdout.contains(cause), "{report}");
        // If it runs nevertheless, the session has other settings.
        assert!(send(&sandbox, payload::session_start("startup")).silent());
    }
}
