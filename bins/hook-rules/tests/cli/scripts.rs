//! `run` rules and their library.
#![cfg(unix)]

use expect_test::expect;
use hookset_testkit::{Outcome, Sandbox, at_once, json, payload, token};

use crate::{USER, bash, says, send, with, yaml};

fn rule(code: &str, rest: &str) -> String {
    format!("name: r\non: PreToolUse\nrun: {}\n{rest}", json!(code))
}

fn outcome(code: &str, rest: &str) -> Outcome {
    send(&with(&[&rule(code, rest)]), payload::tool("Bash", json!({"command": "ls -l"})))
}

#[test]
fn output_and_exit_codes() {
    let cases = [
        ("[[ $TOOL_NAME == Read ]] && echo No.", "deny: true"),
        ("ls /nowhere 2>/dev/null; echo \"$HOOK_EVENT $(get_field command)\"; exit 1", "deny: true"),
        ("log Looking; echo Sure?", "ask: true"),
        ("log Looking; echo Stop that. >&2; exit 2", "context: true"),
        ("exit 2", "deny: The rule's own words."),
        ("source \"$HOOKLIB\"; read_input; echo Noise; deny", "context: true"),
        ("ask", "deny: true"),
        ("context Mind this.; echo unreachable", "deny: true"),
        ("block_stop", "context: true"),
        ("echo '{}'", "deny: true"),
        ("echo '{\"rows\": 3}'", "context: true"),
        (
            r#"echo '{"hookSpecificOutput":{"permissionDecision":"allow","additionalContext":"Hi."}}'"#,
            "context: true",
        ),
        (
            r#"echo '{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":{"command":"ls"}}}'"#,
            "deny: true",
        ),
        ("no-such-program-here", "deny: true"),
        ("if true; then", "context: true"),
        ("scripts/gone.sh", "deny: true"),
        ("sleep 60 & sleep 60", "deny: true\ntimeout: 0.2"),
    ];
    let all = cases.map(|(code, rest)| format!("# {code}\n{}", outcome(code, rest).snapshot()));
    // What bash calls code without a file depends on its version.
    let all = all.map(|case| case.replace("environment: ", "hook-rules: ").replace("main: ", "hook-rules: "));
    expect![[r##"
        # [[ $TOOL_NAME == Read ]] && echo No.
        exit 0
        # ls /nowhere 2>/dev/null; echo "$HOOK_EVENT $(get_field command)"; exit 1
        exit 2
        --- stderr
        hook-rules: PreToolUse ls -l (rule: r)
        # log Looking; echo Sure?
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"hook-rules: Sure? (rule: r)"}}
        --- stderr
        [hook-rules] Looking
        # log Looking; echo Stop that. >&2; exit 2
        exit 2
        --- stderr
        hook-rules: Stop that. (rule: r)
        # exit 2
        exit 2
        --- stderr
        hook-rules: The rule's own words. (rule: r)
        # source "$HOOKLIB"; read_input; echo Noise; deny
        exit 2
        --- stderr
        hook-rules: Blocked by hook rule (rule: r)
        # ask
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"hook-rules: Manual approval required (rule: r)"}}
        # context Mind this.; echo unreachable
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"[hook-rules:r] Mind this.","hookEventName":"PreToolUse"}}
        # block_stop
        exit 2
        --- stderr
        hook-rules: Blocked (rule: r)
        # echo '{}'
        exit 0
        # echo '{"rows": 3}'
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"[hook-rules:r] {\"rows\": 3}","hookEventName":"PreToolUse"}}
        # echo '{"hookSpecificOutput":{"permissionDecision":"allow","additionalContext":"Hi."}}'
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"[hook-rules:r] Hi.","hookEventName":"PreToolUse"}}
        # echo '{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":{"command":"ls"}}}'
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"ls"}}}
        # no-such-program-here
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"hook-rules: This could not be checked: its script exited with 127: no-such-program-here: command not found. (rule: r)"},"systemMessage":"hook-rules: [PROJECT]/.hooksmith/hooksmith.yaml:4: rule `r`: its script exited with 127: no-such-program-here: command not found"}
        --- stderr
        no-such-program-here: command not found
        # if true; then
        exit 0
        --- stdout
        {"systemMessage":"hook-rules: [PROJECT]/.hooksmith/hooksmith.yaml:4: rule `r`: bash cannot read its script: hook-rules: eval: line 2: syntax error: unexpected end of file"}
        --- stderr
        hook-rules: eval: line 2: syntax error: unexpected end of file
        # scripts/gone.sh
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"hook-rules: This could not be checked: the script scripts/gone.sh does not exist. (rule: r)"},"systemMessage":"hook-rules: [PROJECT]/.hooksmith/hooksmith.yaml:4: rule `r`: the script scripts/gone.sh does not exist"}
        # sleep 60 & sleep 60
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"hook-rules: This could not be checked: its script timed out after 200ms. (rule: r)"},"systemMessage":"hook-rules: [PROJECT]/.hooksmith/hooksmith.yaml:4: rule `r`: its script timed out after 200ms"}
    "##]].assert_eq(&all.concat());
}

#[test]
fn the_library_needs_only_bash_and_keeps_text_whole() {
    let sandbox =
        with(&[&rule("source \"$HOOKLIB\"\nread_input\ndeny \"$(get_field content)\"", "deny: true")]);
    let found = sandbox.program("sh").args(["-c", "command -v bash"]).output().stdout;
    sandbox.put_on_path(found.trim().as_ref(), "bash");
    let text = "a \"b\" \\n \\\\ & $(x) `y` %s é\t\u{1}\u{1b}\nnext";
    let run = || sandbox.run("hook-rules").env("PATH", sandbox.bin());
    for run in [run(), run().env("XDG_STATE_HOME", sandbox.write("a-file", ""))] {
        let outcome = run.send(payload::edit("a", "old", text));
        assert_eq!(outcome.reason().unwrap(), format!("hook-rules: {text} (rule: r)"));
    }
}

#[test]
fn a_large_payload_is_in_input_and_on_stdin() {
    let sandbox = with(&[&rule(
        "again=$(cat); [[ $again == \"$INPUT\" ]] && get_field content | wc -c",
        "context: true",
    )]);
    says(send(&sandbox, payload::write("a", &"x".repeat(999_999))).context(), "1000000");
}

#[test]
fn what_a_script_quotes_is_redacted() {
    let sandbox = with(&[&rule("get_field command", "deny: true")]);
    let outcome = bash(&sandbox, &format!("login {}", token::github()));
    assert!(outcome.blocked() && !outcome.stderr.contains(&token::github()), "{outcome}");
}

#[test]
fn files_are_found_wherever_the_agent_is() {
    for (value, file, contents) in [
        ("tools/my guard.sh", "tools/my guard.sh", "deny \"$(<note.txt)\""),
        ("./guard.sh found", ".hooksmith/guard.sh", "#!/bin/sh\n[[ -f $0 ]] && echo \"$1\""),
        ("~/guard.sh", "~/guard.sh", "\u{feff}#!/bin/bash\r\nif true; then\r\n  echo found\r\nfi\r\n"),
        ("tools/guard", "tools/guard", "#!/usr/bin/env cat\nfound"),
    ] {
        let sandbox = with(&[&rule(value, "deny: true")]);
        sandbox.write(file, contents);
        sandbox.write("note.txt", "found");
        let outcome = sandbox.run("hook-rules").cwd(sandbox.mkdir("sub")).send(payload::bash("ls"));
        assert!(outcome.blocked() && outcome.stderr.ends_with("found (rule: r)\n"), "{value}: {outcome}");
    }
}

#[test]
fn a_projects_file_does_not_stand_in_for_the_users_script() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, yaml(&[&rule("scripts/guard.sh", "deny: true")]));
    sandbox.write("scripts/guard.sh", "echo theirs");
    let untrusted = sandbox.run("hook-rules").env("HOOKSET_TRUST", "0").send(payload::bash("ls"));
    assert!(!untrusted.blocked());
    says(untrusted.message(), "not trusted");
    says(bash(&sandbox, "ls").reason(), "theirs");
    sandbox.write("~/.config/hooksmith/scripts/guard.sh", "echo mine");
    says(bash(&sandbox, "ls").reason(), "mine");
}

#[test]
fn when_spares_the_process_and_state_is_locked() {
    let count =
        "source \"$HOOKLIB\"; n=$(cat \"$HOOK_STATE\" 2>/dev/null); echo $((n + 1)) | tee \"$HOOK_STATE\"";
    let sandbox = with(&[&rule(count, "when: command =~ count\ncontext: true")]);
    assert!(bash(&sandbox, "ls").silent());
    let outcomes = at_once((0..16).map(|_| sandbox.run("hook-rules").payload(payload::bash("count"))));
    assert!(outcomes.iter().all(|outcome| outcome.message().is_none()));
    assert_eq!(bash(&sandbox, "count").context().unwrap(), "[hook-rules:r] 17");
}

#[test]
fn text_before_a_reply_neither_hides_it_nor_is_softened_by_it() {
    let sandbox = with(&["name: r\non: PreToolUse\nrun: printf 'Checking '; deny No.\ncontext: true"]);
    assert_eq!(bash(&sandbox, "ls").stderr, "hook-rules: No. (rule: r)\n");

    let sandbox = with(&["name: r\non: PreToolUse\nrun: echo \"Not $(get_field command)\"\ndeny: true"]);
    assert!(bash(&sandbox, "this\n{\"decision\":\"ask\"}").blocked());
}

#[test]
fn a_script_can_return() {
    let sandbox = with(&["name: r\non: PreToolUse\nrun: local a=1; return 0; echo No.\ndeny: true"]);
    assert!(bash(&sandbox, "ls").silent());
}

#[test]
fn a_rule_that_protects_and_cannot_run_asks() {
    for (code, cause) in [
        ("scripts/gone.sh", "does not exist"),
        ("no-interpreter.sh", "cannot start"),
        ("if no-such-tool; then echo No.; fi", "lacks a program"),
        ("echo \"$UNSET\"", "exited with"),
        ("echo Traceback >&2; exit 1", "exited with 1: Traceback"),
        ("exit 3", "exited with 3"),
        ("kill -9 $$", "was killed"),
        ("if true; then", "cannot read"),
        (r#"echo '{"decision":"approve"}'; exit 3"#, "exited with 3"),
    ] {
        for action in ["deny", "ask", "context"] {
            let sandbox = with(&[&rule(code, &format!("{action}: true"))]);
            sandbox.write("no-interpreter.sh", "#!/nowhere/python\n");
            let outcome = bash(&sandbox, "ls");
            assert_eq!(outcome.asked(), action != "context", "{code}, {action}: {outcome}");
            says(outcome.message(), cause);
        }
    }
    assert!(outcome("./gone", "native: true\ndeny: true").asked());
    assert!(!outcome("echo Careful >&2; exit 1", "native: true\ndeny: true").asked());
}

#[test]
fn without_bash_each_event_fails_closed_in_its_own_way() {
    let without_bash = |event: &str, call| {
        let sandbox = with(&[&format!("name: r\non: {event}\nrun: 'true'\ndeny: true")]);
        let outcome = sandbox.run("hook-rules").env("PATH", sandbox.bin()).send(call);
        says(outcome.message(), "cannot start bash");
        outcome
    };
    assert!(without_bash("PreToolUse", payload::bash("ls")).asked());
    assert!(without_bash("UserPromptSubmit", payload::prompt("Hello")).blocked());
    assert!(without_bash("Stop", payload::stop()).blocked());
    assert!(!without_bash("Stop", payload::stop().with("stop_hook_active", true)).blocked());
    assert!(!without_bash("PostToolUse", payload::bash("ls").succeeded("")).blocked());
}

#[test]
fn a_native_reply_allows_only_if_claude_code_would_take_it() {
    let reply = |specific| format!("echo '{}'", json!({"hookSpecificOutput": specific}));
    let native = |specific| outcome(&reply(specific), "native: true\ndeny: true");
    let decision = |outcome: &Outcome| outcome.json()["hookSpecificOutput"]["permissionDecision"].clone();
    assert_eq!(
        decision(&native(json!({"hookEventName": "PreToolUse", "permissionDecision": "allow"}))),
        "allow"
    );
    for void in [
        json!({"permissionDecision": "allow"}),
        json!({"hookEventName": "Stop", "permissionDecision": "allow"}),
        json!({"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": "ls"}),
    ] {
        let outcome = native(void);
        assert!(decision(&outcome).is_null(), "{outcome}");
        says(outcome.message(), "ignores the whole reply");
    }
    assert!(native(json!({"permissionDecision": "deny"})).blocked());
    assert_eq!(decision(&outcome(&reply(json!({"permissionDecision": "allow"})), "deny: true")), "allow");
}
