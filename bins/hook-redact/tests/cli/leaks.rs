//! What cannot be rewritten: a failed call's output, and prompts.

use expect_test::expect;
use hookset_testkit::{Outcome, Payload, Sandbox, json, payload, token};

use crate::{HOOK, assert_not_stored, jwt, planted, secret};

fn failure() -> Payload {
    payload::batch([(payload::bash("make"), format!("Exit code 1\nbad key {}", secret()).as_str())])
}

fn prompt(sandbox: &Sandbox, text: &str) -> Outcome {
    sandbox.run(HOOK).send(payload::prompt(text))
}

#[test]
fn a_leak_ends_the_turn_and_holds_the_conversation() {
    let sandbox = planted();
    let compaction = payload::event("PreCompact").with("trigger", "manual");
    let said = [failure(), payload::prompt("Go on."), compaction]
        .map(|event| sandbox.run(HOOK).send(event).snapshot());
    expect![[r#"
        exit 0
        --- stdout
        {"continue":false,"stopReason":"hook-redact: the turn was ended, because the output of a failed Bash call holds API_KEY.","systemMessage":"hook-redact: the turn was ended, because the output of a failed Bash call holds API_KEY. It has not been sent. Drop it with /rewind or /clear, or begin your next prompt with \"send anyway\". Until then, /btw, /recap and ! commands would send it."}
        exit 2
        --- stderr
        hook-redact: this prompt would send API_KEY, from a failed call's output. Drop it with /rewind or /clear, or begin your next prompt with "send anyway". If you have just rewound, send the prompt once more.
        exit 2
        --- stderr
        hook-redact: compacting would send API_KEY to the model. Drop it with /rewind or /clear, or begin your next prompt with "send anyway".
    "#]].assert_eq(&said.concat());
    assert!(sandbox.run(HOOK).arg("log").output().stdout.ends_with(" Bash: API_KEY\n"));
    assert_not_stored(&sandbox, &secret());

    assert!(sandbox.run(HOOK).send(payload::prompt("Go on.").session("cleared")).silent());
    assert!(prompt(&sandbox, "Why not send anyway?").blocked());
    assert!(prompt(&sandbox, "Send anyway, and go on.").silent());
    assert!(prompt(&sandbox, "Go on.").silent());
}

#[test]
fn only_a_fork_of_that_conversation_is_held_too() {
    let sandbox = planted();
    sandbox.run(HOOK).send(failure());
    for (fork, idle, held) in [("of-it", 0, true), ("of-an-old-one", 86_400, false)] {
        sandbox
            .run(HOOK)
            .send(payload::session_start("fork").session(fork).with("seconds_since_last_response", idle));
        assert_eq!(sandbox.run(HOOK).send(payload::prompt("Go on.").session(fork)).blocked(), held, "{fork}");
    }
}

#[test]
fn any_value_of_the_users_own_ends_the_turn() {
    let (sandbox, jwt) = (planted(), jwt());
    sandbox.write(".env.local", format!("DB_PASSWORD=hunter2\nPIN_SECRET=sunshine\nSERVICE_ROLE={jwt}\n"));
    for printed in ["hunter2", "PIN_SECRET=sunshine", &jwt, &secret()[..20]] {
        let failed = payload::batch([(payload::bash("make"), format!("Exit code 1\n{printed}").as_str())]);
        assert_eq!(sandbox.run(HOOK).send(failed).json()["continue"], false, "{printed}");
    }
}

#[test]
fn a_chosen_password_in_settings_ends_the_turn_unless_it_is_committed() {
    let sandbox = Sandbox::new();
    sandbox.write("compose.yml", "SA_PASSWORD: Passw0rd!2024\n");
    sandbox.git_init().commit("Start");
    sandbox.write(".mcp.json", r#"{"env": {"DB_PASSWORD": "winter_horse31"}}"#);
    let failed = |printed| sandbox.run(HOOK).send(payload::batch([(payload::bash("make"), printed)]));
    assert!(failed("Exit code 1\nPassw0rd!2024").silent());
    assert_eq!(failed("Exit code 1\nwinter_horse31").json()["continue"], false);
}

#[test]
fn doubt_or_the_models_own_words_end_no_turn() {
    let (sandbox, doubtful) = (planted(), format!("Exit code 1\nsunshine {}", jwt()));
    sandbox.write(".env.local", "DB_PASSWORD=sunshine\n");
    let own = token::github();
    let calls = [(payload::bash("make"), doubtful.as_str()), (payload::bash(&format!("check {own}")), &own)];
    assert!(sandbox.run(HOOK).send(payload::batch(calls)).silent());
}

#[test]
fn a_subagents_leak_stops_only_that_subagent() {
    let sandbox = planted();
    assert_eq!(sandbox.run(HOOK).send(failure().agent("a1")).json()["continue"], false);
    let returned = || payload::batch([(payload::tool("Agent", json!({})), "no output")]);
    let message = |to| payload::tool("SendMessage", json!({"to": to, "message": "Go on."}));
    let said = [returned(), message("a1")].map(|event| sandbox.run(HOOK).send(event).snapshot());
    expect![[r#"
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"hook-redact: subagent a1 was stopped, because the output of a failed Bash call holds API_KEY. It was not sent. That subagent cannot go on. Start another, and have it avoid that call.","hookEventName":"PostToolBatch"},"systemMessage":"hook-redact: subagent a1 was stopped, because the output of a failed Bash call holds API_KEY. It was not sent."}
        exit 2
        --- stderr
        hook-redact: this message would send API_KEY to the model. That subagent cannot go on. Start another, and have it avoid that call.
    "#]].assert_eq(&said.concat());
    for event in [returned(), message("a2"), payload::prompt("Go on.")] {
        assert!(sandbox.run(HOOK).send(event).silent());
    }
}

#[test]
fn a_secret_in_a_prompt_is_stopped_without_an_echo() {
    let sandbox = planted();
    let watched = format!("<task-notification>\n<event>{}</event>\n</task-notification>", secret());
    let said = [format!("Use {}", token::github()), watched].map(|text| prompt(&sandbox, &text).snapshot());
    expect![[r#"
        exit 2
        --- stdout
        {"decision":"block","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","suppressOriginalPrompt":true},"reason":"hook-redact: this prompt holds GitHub token, so it was not sent. Put the value in an env file and name its variable, or begin the prompt with \"send anyway\"."}
        --- stderr
        hook-redact: this prompt holds GitHub token, so it was not sent. Put the value in an env file and name its variable, or begin the prompt with "send anyway".
        exit 2
        --- stdout
        {"decision":"block","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","suppressOriginalPrompt":true},"reason":"hook-redact: a background task's output holds API_KEY, so it was not sent."}
        --- stderr
        hook-redact: a background task's output holds API_KEY, so it was not sent.
    "#]].assert_eq(&said.concat());
    assert!(prompt(&sandbox, &format!("send anyway: {}", token::github())).silent());
    assert!(prompt(&sandbox, "Set API_KEY=abc123 and use port 3000.").silent());
}
