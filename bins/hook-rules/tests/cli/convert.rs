#![cfg(unix)]

use expect_test::expect;
use hookset_testkit::{Layer, Sandbox, json, payload};

use crate::{bash, cli, says, send};

#[test]
fn commands_stay_whole_and_skips_are_explained() {
    let sandbox = Sandbox::awkward();
    sandbox.script("guard.sh", r#"grep -q danger && { echo "$1|$2|$3" >&2; exit 2; }; echo chatter"#);
    let command = |text: &str| json!({"type": "command", "command": text});
    sandbox.hook(
        "PreToolUse",
        "Bash",
        command(r#""$CLAUDE_PROJECT_DIR"/guard.sh --level "a: b" "$UNSET" # note"#),
    );
    let exec = json!({"type": "command", "command": "${CLAUDE_PROJECT_DIR}/guard.sh", "args": ["it's", "$HOME", ""], "timeout": 5});
    sandbox.hook("PreToolUse", "Edit|mcp__.*", exec);
    sandbox.hook("PreToolUse", "Bash", json!({"type": "http", "url": "http://localhost/check"}));
    sandbox.hook("PreToolUse", "^(?!Read)", command("true"));
    sandbox.hook("SessionStart", "", command("echo one\necho two"));
    sandbox.hook("Stop", "", command("${CLAUDE_PLUGIN_ROOT}/x.sh"));
    sandbox.hook("Stop", "", json!({"type": "command", "command": "say done", "async": true}));
    let settings = sandbox.read(Layer::Project.path());

    expect![[r#"
        exit 0
        --- stdout
        Would write [PROJECT]/.hooksmith/hooks/pretooluse-bash-1.yaml
          rules:
            - name: pretooluse-bash-1
              on: PreToolUse Bash
              run: '"$CLAUDE_PROJECT_DIR"/guard.sh --level "a: b" "$UNSET" # note'
              native: true
              timeout: 600
              deny: true
        Would write [PROJECT]/.hooksmith/hooks/pretooluse-edit-mcp.yaml
          rules:
            - name: pretooluse-edit-mcp
              on: PreToolUse .*(Edit|mcp__.*).*
              run: '"${CLAUDE_PROJECT_DIR}"/guard.sh ''it''\''''s'' ''$HOME'' '''''
              native: true
              timeout: 5
              deny: true
        Skipped PreToolUse `http://localhost/check`: it is of type `http`, which only the client runs
        Skipped PreToolUse `true`: its matcher `^(?!Read)` is no POSIX pattern
        Would write [PROJECT]/.hooksmith/hooks/sessionstart.yaml
          rules:
            - name: sessionstart
              on: SessionStart
              run: "echo one\necho two"
              native: true
              timeout: 600
              context: true
        Skipped Stop `${CLAUDE_PLUGIN_ROOT}/x.sh`: it needs a plugin's variables
        Skipped Stop `say done`: a rule has nothing like its `async`
        3 hooks converted, 4 skipped. Run again with --apply to write them.
    "#]]
    .assert_eq(&cli(&sandbox, &["convert", "--scope", "project"]).snapshot());
    assert!(!sandbox.path(".hooksmith").exists());
    assert_eq!(cli(&sandbox, &["convert", "--scope", "project", "--apply"]).code, 0);
    assert_eq!(sandbox.read(Layer::Project.path()), settings);
    assert_eq!(cli(&sandbox, &["check"]).code, 0);

    assert!(bash(&sandbox, "ls").silent());
    says(bash(&sandbox, "danger").reason(), "--level|a: b| (rule");
    says(
        send(&sandbox, payload::tool("NotebookEdit", json!({"new_source": "danger"}))).reason(),
        "it's|$HOME| (rule",
    );
    says(send(&sandbox, payload::session_start("startup")).context(), "one\ntwo");

    let edited = sandbox.write(".hooksmith/hooks/sessionstart.yaml", "# mine");
    assert!(
        cli(&sandbox, &["convert", "--scope", "project", "--apply"])
            .stdout
            .contains("0 hooks converted, 7 skipped")
    );
    assert_eq!(sandbox.read(edited), "# mine");
}

#[test]
fn the_users_settings_are_the_default_and_names_do_not_clash() {
    let sandbox = Sandbox::new();
    assert!(cli(&sandbox, &["convert"]).failed());
    sandbox.write(Layer::User.path(), "{\n  \"hooks\": ,\n}");
    assert!(cli(&sandbox, &["convert"]).stderr.contains("settings.json:2: "));
    let settings =
        json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}).to_string();
    for layer in [Layer::User, Layer::Project] {
        sandbox.write(layer.path(), &settings);
    }
    cli(&sandbox, &["convert", "--apply", "--output-dir", "out"]);
    assert!(sandbox.path("out/stop.yaml").exists());
    cli(&sandbox, &["convert", "--apply"]);
    cli(&sandbox, &["convert", "--apply", "--scope", "project"]);
    assert!(cli(&sandbox, &["list"]).stdout.contains("2 rules, 0 disabled"));
}

#[test]
fn hooks_that_claude_code_rejects_are_named_and_left() {
    let sandbox = Sandbox::new();
    let group = |timeout| json!([{"hooks": [{"type": "command", "command": "true", "timeout": timeout}]}]);
    let hooks =
        json!({"Stop": group(json!("soon")), "Stopp": group(json!(5)), "SessionEnd": group(json!(5))});
    sandbox.write(Layer::User.path(), json!({"hooks": hooks}).to_string());
    let report = cli(&sandbox, &["convert"]).stdout;
    for part in ["there is no event `Stopp`", "Skipped Stop `true`: `timeout` must be", "1 hook converted"] {
        assert!(report.contains(part), "{report}");
    }
}
