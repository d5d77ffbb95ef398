use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload, token};

use crate::{HOOK, heard, notice, send, with_voice};

#[test]
fn each_event_has_its_text_and_some_have_none() {
    let sandbox = with_voice();
    for quiet in [
        payload::stop().background("subagent"),
        payload::subagent_stop("a1").with("agent_type", ""),
        payload::session_end(),
        notice(" "),
    ] {
        send(&sandbox, &[], quiet);
    }
    send(&sandbox, &["--on-stop", ""], payload::stop());
    for (event, text) in [
        (payload::stop(), "Task completed"),
        (payload::subagent_stop("a1"), "Subagent task completed"),
        (payload::event("StopFailure").with("error", "rate_limit"), "Task failed: rate limit"),
        (notice("Claude needs\nyou"), "Claude needs you"),
        (payload::bash("ls"), "Using Bash"),
        (payload::write("a", &"x".repeat(1 << 20)).succeeded(""), "Write completed"),
    ] {
        send(&sandbox, &[], event);
        assert_eq!(heard(&sandbox, 1), [text]);
    }
}

#[test]
fn variables_are_filled_everywhere_and_only_once() {
    let sandbox = with_voice();
    let template = "{message} {message} in {project} {sessionId} {other} {{toolName}} {";
    send(&sandbox, &["--message", template], notice("{project}").session("s1"));
    assert_eq!(heard(&sandbox, 1), ["{project} {project} in my café s1 {other} {} {"]);
    send(&sandbox, &["--message", "{timestamp}"], payload::stop());
    let shape = heard(&sandbox, 1)[0].replace(char::is_alphanumeric, "");
    assert_eq!(shape, " , :");
}

#[test]
fn a_secret_is_neither_spoken_nor_shown() {
    let sandbox = with_voice();
    let outcome = sandbox.run(HOOK).arg("--show").send(notice(&format!("Use {}", token::github())));
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-say: \"Use [redacted: GitHub token]\""}
    "#]]
    .assert_eq(&outcome.snapshot());
    assert!(heard(&sandbox, 1)[0].starts_with("Use [redacted"));
}

#[test]
fn tools_are_registered_on_request() {
    let sandbox = Sandbox::new();
    assert!(sandbox.manifest(HOOK)["hooks"].get("PreToolUse").is_none());
    sandbox.options(json!({"say": {"tools": "Bash|Edit"}}));
    assert_eq!(sandbox.manifest(HOOK)["hooks"]["PostToolUse"][0]["matcher"], "Bash|Edit");
}

#[test]
fn an_untrusted_project_s_command_is_not_run() {
    let sandbox = with_voice();
    sandbox.options(json!({"say": {"command": "voice foreign"}}));
    let outcome = sandbox.run(HOOK).env("HOOKSET_TRUST", "0").send(payload::stop());
    assert!(outcome.message().unwrap().contains("not trusted"), "{outcome}");
    assert_eq!(heard(&sandbox, 1), ["Task completed"]);
}

#[test]
fn a_turn_is_spoken_of_once() {
    let sandbox = with_voice();
    let idle = |prompt: &str| payload::notification("idle_prompt", prompt).with("prompt_id", prompt);
    send(&sandbox, &[], payload::stop().with("prompt_id", "first"));
    assert!(sandbox.run(HOOK).arg("--show").send(idle("first")).silent());
    assert_eq!(heard(&sandbox, 1), ["Task completed"]);

    send(&sandbox, &["--on-stop", ""], payload::stop().with("prompt_id", "second"));
    send(&sandbox, &[], idle("second"));
    assert_eq!(heard(&sandbox, 1), ["second"]);
}
