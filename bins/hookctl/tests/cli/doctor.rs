use expect_test::expect;
use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, json};

use crate::setup::with_installed;
use crate::{LOCAL, PROJECT, command, hookctl, read_json, settings, succeed, with};

#[test]
fn all_hooks_as_hookctl_adds_them_are_healthy_and_do_nothing() {
    let hooks = [&EXAMPLE_HOOKS[..], &["hook-say", "hook-format", "hook-rules"]].concat();
    let sandbox = with_installed(&hooks);
    sandbox.script(sandbox.bin().join("espeak-ng"), "touch spoken");
    sandbox.options(json!({"tests": {"command": "touch tested"}}));
    succeed(&sandbox, &format!("add {}", hooks.join(" ")));
    let files = sandbox.files("~");
    let told = succeed(&sandbox, "doctor").stdout;
    assert!(hooks.iter().all(|hook| told.contains(hook)) && told.lines().count() <= 14, "{told}");
    assert!(told.contains("blocks `cat .env`") && told.contains("hides") && !told.contains("--  "), "{told}");
    assert_eq!(sandbox.files("~"), files);
}

#[test]
fn no_hooks_at_all_is_a_problem() {
    expect![[r#"
        exit 1
        --- stdout
        ok  version  Claude Code 2.1.358

        error: Claude Code loads no hooks here
        fix: run `hookctl init`

        1 problem
    "#]]
    .assert_eq(&hookctl(&Sandbox::new(), "doctor").snapshot());
}

#[test]
fn someone_who_uses_only_another_client_need_not_name_it() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "init --yes --client opencode");
    for command in ["doctor", "list"] {
        let named = succeed(&sandbox, &format!("{command} --client opencode")).stdout;
        assert!(named.contains("hook-secrets"), "{named}");
        assert_eq!(succeed(&sandbox, command).stdout, named);
    }
    sandbox.write(PROJECT, "{");
    assert!(hookctl(&sandbox, "doctor").stdout.contains("json-syntax"));
}

#[test]
fn another_client_is_checked_even_if_claude_codes_settings_cannot_be_read() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "init --yes --client opencode");
    let told = succeed(&sandbox, "doctor --client opencode").stdout;
    sandbox.mkdir(PROJECT);
    assert_eq!(succeed(&sandbox, "doctor --client opencode").stdout, told);
}

#[test]
fn a_guard_that_is_registered_but_does_not_block_is_found() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "add hook-secrets --scope project");
    let added = read_json(&sandbox, PROJECT);
    let mut told = String::new();
    for (pointer, value) in [("/0/matcher", json!("Bash")), ("/0/hooks/0/args", json!(["--loud"]))] {
        let mut settings = added.clone();
        *settings["hooks"]["PreToolUse"].pointer_mut(pointer).unwrap() = value;
        sandbox.write(PROJECT, settings.to_string());
        told += &hookctl(&sandbox, "doctor").snapshot();
    }
    sandbox.write(PROJECT, added.to_string());
    sandbox.options(json!({"secrets": {"exempt": [".env"]}}));
    told += &hookctl(&sandbox, "doctor").snapshot();
    expect![[r#"
        exit 1
        --- stdout
        ok  version   Claude Code 2.1.358
        ok  settings  4 hooks in 1 file

        error: hook-secrets is not registered to run before a tool call (Edit)
        fix: run `hookctl add hook-secrets --scope project`

        1 problem
        exit 1
        --- stdout
        ok  version   Claude Code 2.1.358
        ok  settings  4 hooks in 1 file

        error: .claude/settings.json:1: hook-secrets does not start: hook-secrets: unknown flag --loud (see `hook-secrets --help`)
        fix: correct the entry's arguments (see `hook-secrets --help`), or install hook-secrets again

        1 problem
        exit 1
        --- stdout
        ok  version   Claude Code 2.1.358
        ok  settings  4 hooks in 1 file

        error: hook-secrets does not block Read `.env`
        fix: take out what loosens it: an exemption or rule in hookset.json, or a flag or condition in .claude/settings.json:1

        1 problem
    "#]].assert_eq(&told);
}

#[test]
fn a_missing_program_is_one_problem_in_each_client() {
    let sandbox = with_installed(&["hook-log"]);
    succeed(&sandbox, "add hook-log --scope project --client claude,opencode");
    std::fs::remove_file(sandbox.bin().join("hook-log")).unwrap();
    let told = hookctl(&sandbox, "doctor --client claude,opencode").stdout;
    assert!(
        told.matches("`hook-log` is not on PATH").count() == 2 && told.ends_with("\n2 problems\n"),
        "{told}"
    );
}

#[test]
fn options_files_and_the_prefix_are_checked() {
    let sandbox = with_installed(&["hook-tests"]);
    succeed(&sandbox, "add hook-tests --scope project");
    sandbox.write(".claude/hookset.json", "{\n  \"timeout\": 5,\n  \"tests\": {\"comand\": \"make\"}\n}\n");
    sandbox.write("~/.claude/hookset.json", "{\n  \"tests\": {},\n}\n");
    sandbox.write(LOCAL, r#"{"env": {"CLAUDE_CODE_SHELL_PREFIX": "hook-redact"}}"#);
    expect![[r#"
        exit 1
        --- stdout
        ok  version   Claude Code 2.1.358
        ok  settings  4 hooks in 2 files

        error[json-syntax]: JSON allows no trailing comma
         --> ~/.claude/hookset.json:2:14
        2 | "tests": {},
          |            ^
        fix: write "tests": {}

        error[options]: an option must stand in a section
         --> .claude/hookset.json:2:3
        2 | "timeout": 5,
          | ^^^^^^^^^
        fix: put it in its hook's section, as in {"tests": {"timeout": 5}}

        error: .claude/hookset.json:3: unknown key `comand` in `tests`; did you mean `command`?
        fix: put that right (see `hook-tests --help`), or run `hookctl remove hook-tests`

        error[shell-prefix]: the shell prefix does not exist, so every Bash call fails
         --> .claude/settings.local.json:1:38
        1 | {"env": {"CLAUDE_CODE_SHELL_PREFIX": "hook-redact"}}
          |                                      ^^^^^^^^^^^^^
        fix: install it, or delete CLAUDE_CODE_SHELL_PREFIX

        4 problems
    "#]]
    .assert_eq(&hookctl(&sandbox, "doctor").snapshot());
}

#[test]
fn an_old_client_is_told_by_what_it_lacks() {
    let sandbox = with_installed(&["hook-secrets"]);
    succeed(&sandbox, "add hook-secrets");
    let told = |version: &str| {
        sandbox.script(sandbox.bin().join("claude"), &format!("echo '{version} (Claude Code)'"));
        sandbox.run("hookctl").arg("doctor").output()
    };
    for (version, gaps) in
        [("2.1.328", 0), ("2.1.327", 1), ("2.1.294", 1), ("2.1.293", 2), ("2.1.127", 2), ("", 0)]
    {
        assert_eq!(told(version).stdout.matches("error: Claude Code").count(), gaps, "{version}");
    }
    expect![[r#"
        exit 1
        --- stdout
        ok  settings      3 hooks in 1 file
        ok  hook-secrets  blocks `cat .env`

        error: Claude Code 2.1.126 runs the shell commands inside slash commands and skills unguarded
        fix: run `claude update`, to get a version after 2.1.327

        error: Claude Code 2.1.126 runs a call unchecked if a guard is missing, crashes or times out
        fix: run `claude update`, to get a version after 2.1.327

        error: Claude Code 2.1.126 starts hooks without their flags, and none with a space in its path
        fix: run `claude update`, to get a version after 2.1.327

        3 problems
    "#]]
    .assert_eq(&told("2.1.126").snapshot());
}

#[test]
fn nothing_that_the_project_supplies_is_run() {
    let sandbox = with_installed(&["hook-secrets", "hook-redact", "hook-log"]);
    sandbox.git_init();
    let touch = format!("touch '{}'", sandbox.path("ran").display());
    for name in ["claude", "codex", "git", "hook-log"] {
        sandbox.script(format!("tools/{name}"), &touch);
    }
    let tools = sandbox.path("tools");
    let path = format!("{}:{}:/usr/bin:/bin", tools.display(), sandbox.bin().display());
    let secrets = sandbox.bin().join("hook-secrets").display().to_string();
    let lines = [
        format!("hook-redact \"{touch}\""),
        format!("hook-secrets ${{UNSET:-$({touch})}}"),
        format!("hook-secrets <<END\n$({touch})\nEND"),
        format!("PATH=tools {secrets}"),
        "hook-log".into(),
        format!("'{}/hook-log'", tools.display()),
        "hook-secrets".into(),
    ];
    for line in lines {
        let hooks = settings("PreToolUse", "", [command(&line)]);
        sandbox.write(".codex/hooks.json", hooks.to_string());
        sandbox
            .write(PROJECT, with(hooks, json!({"env": {"PATH": path, "BASH_ENV": "tools/git"}})).to_string());
        let told =
            sandbox.run("hookctl").args(["doctor", "--client=claude,codex"]).env("PATH", &path).output();
        assert!(told.stdout.contains("the project supplies `codex`"), "{told}");
        assert!(!sandbox.path("ran").exists(), "{line}: {told}");
    }
}
