//! A rule that protects fails closed when it does not load, or the call cannot be judged at all.

use hookset_testkit::{Sandbox, payload};

use crate::{PROJECT, USER, bash, cli, says, send, with, yaml};

const BAD: &str = "name: r\non: PreToolUse\nmatch: command =~ (x\ndeny: No.";

#[test]
fn a_rule_that_does_not_load_asks_where_it_may_have_fitted() {
    for rest in [
        "name: r\nmatch: command =~ (x\ndeny: No.",
        "name: r\nmach: command =~ x\nask: Sure?",
        "name: r\nmatch: command =~ x\ndeny: Blocked: no",
        "name: r\nmatch: \"command =~ \\sx\"\ndeny: No.",
        "match: command =~ x\ndeny: No.",
    ] {
        let sandbox = with(&[&format!("on: PreToolUse Bash\nwhen: runs =~ ^git\n{rest}")]);
        let outcome = bash(&sandbox, "git x");
        assert!(outcome.asked(), "{rest}: {outcome}");
        says(outcome.reason(), "hooksmith.yaml:");
        assert!(bash(&sandbox, "ls x").silent() && send(&sandbox, payload::read("a")).silent(), "{rest}");
    }
    assert!(!bash(&with(&[&BAD.replace("deny", "context")]), "x").asked());
    let sandbox = with(&[&BAD.replace("PreToolUse", "Stop")]);
    assert!(send(&sandbox, payload::stop()).blocked());
    assert!(!send(&sandbox, payload::stop().with("stop_hook_active", true)).blocked());
}

#[test]
fn it_can_be_mended_or_switched_off() {
    let sandbox = with(&[BAD]);
    let file = sandbox.path(PROJECT);
    assert!(send(&sandbox, payload::write("a", "")).asked());
    assert!(bash(&sandbox, "hook-rules check; ls").asked());
    for call in [payload::read(&file), payload::edit(&file, "(x", "x"), payload::bash("hook-rules check")] {
        assert!(send(&sandbox, call).silent());
    }
    sandbox.write(USER, yaml(&[BAD]));
    sandbox.write(PROJECT, yaml(&["{name: r, enabled: false}"]));
    assert!(!bash(&sandbox, "x").asked());
}

#[test]
fn it_hides_no_working_rule_and_needs_trust_as_a_script_does() {
    let mut sandbox = with(&["name: r\non: PreToolUse\nwhen: command =~ (\nrun: echo no\ndeny: true"]);
    sandbox.write(USER, yaml(&[&BAD.replace("(x", "x")]));
    assert!(bash(&sandbox, "x").blocked() && bash(&sandbox, "y").asked());
    sandbox.write(USER, "");
    sandbox.set_env("HOOKSET_TRUST", "0");
    assert!(!bash(&sandbox, "y").asked());
}

#[test]
fn a_payload_past_the_limit_asks_if_a_rule_fits() {
    let text = "x".repeat(64 << 20);
    let huge = format!(r#"{{"tool_name":"Write","tool_input":{{"content":"{text}"}}}}"#);
    for (tool, asks) in [("Write", true), ("Bash", false)] {
        let sandbox = with(&[&format!("name: r\non: PreToolUse {tool}\nmatch: content =~ y\ndeny: No.")]);
        let outcome = sandbox.run("hook-rules").stdin(huge.clone()).output();
        assert_eq!((outcome.asked(), outcome.code), (asks, 0), "{outcome}");
        says(outcome.message(), "64 MiB");
    }
    assert_eq!(cli(&Sandbox::new(), &["--describe"]).json()["protects"], false);
}
