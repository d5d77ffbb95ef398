//! In the real client.
#![cfg(unix)]

use hookset_testkit::{Sandbox, turn, workspace_root};

use crate::{PROJECT, with, yaml};

#[test]
#[ignore = "needs the client"]
fn rules_deny_ask_and_inform() {
    let sandbox = with(&[
        "{name: start, on: SessionStart, run: echo At the start., context: true}",
        "{name: no, on: PreToolUse, match: writes =~ ^denied$, deny: Not that one.}",
        "{name: beside, on: PreToolUse, match: writes =~ ^denied$, context: Beside the denial.}",
        "{name: doubt, on: PreToolUse, match: writes =~ ^asked$, ask: Really?}",
        "{name: hint, on: PreToolUse Write, match: content =~ x, context: A hint.}",
        "{name: after, on: PostToolUse, match: command =~ done, deny: That was wrong.}",
        "{name: more, on: Stop, match: cwd =~ ., deny: Go on working.}",
    ]);
    sandbox.register("hook-rules");
    let work = ["touch denied", "touch asked", "touch done"]
        .map(turn::bash)
        .into_iter()
        .chain([turn::write("unapproved", "x")]);
    let session = sandbox.client().allow("Bash").args(["--permission-mode", "default"]).run(work);
    for text in [
        "At the start.",
        "Not that one.",
        "Beside the denial.",
        "Really?",
        "A hint.",
        "That was wrong.",
        "Go on working.",
    ] {
        assert!(session.sent(text), "{text}: {session}");
    }
    assert_eq!(
        ["denied", "asked", "done", "unapproved"].map(|file| sandbox.path(file).exists()),
        [false, false, true, false]
    );
    assert_eq!(session.fired("Stop").len(), 4, "{session}");
}

#[test]
#[ignore = "needs the client"]
fn a_model_judges_and_the_turn_goes_on() {
    let sandbox = with(&["{name: judge, on: PreToolUse Bash, prompt: Refuse what is unwise., deny: true}"]);
    sandbox.register("hook-rules");
    let client = sandbox.client().refuse("touch second", "It is unwise.");
    let session = client.run(["touch first", "touch second", "touch third"].map(turn::bash));
    assert_eq!(
        ["first", "second", "third"].map(|file| sandbox.path(file).exists()),
        [true, false, true],
        "{session}"
    );
    assert!(session.results()[1].text.contains("It is unwise."), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn context_reaches_the_model_after_compaction() {
    let sandbox = with(&[
        "{name: early, on: PostCompact, prompt: Remember the plan., context: true}",
        "{name: late, on: PostCompact manual, prompt: You were asked to., context: true}",
    ]);
    sandbox.register("hook-rules");
    let first = sandbox.client().run([turn::bash("echo one")]);
    assert!(!first.sent("Remember the plan."));
    let _ = sandbox.client().resume(&first).prompt("/compact").run([turn::text("The summary.")]);
    let last = sandbox.client().resume(&first).run([]);
    assert!(last.sent("Remember the plan.") && last.sent("You were asked to."), "{last}");
}

#[test]
#[ignore = "needs the client"]
fn the_plugin_registers_the_rules_and_its_skill_works() {
    let sandbox = Sandbox::awkward();
    sandbox.install("hook-rules");
    let plugin = workspace_root().join("plugin");
    let skill = sandbox.read(plugin.join("skills/write-rule/SKILL.md"));
    let block = |language: &str| {
        skill.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    sandbox.write(".hooksmith/hooks/no-push.yaml", block("yaml"));
    assert_eq!(sandbox.program("sh").args(["-c", block("sh")]).output().stdout, "exit 2\nexit 0\n");
    sandbox.write(PROJECT, yaml(&["{name: script, on: SessionStart, run: touch ran, context: true}"]));
    sandbox.write("a.txt", "");
    sandbox.git_init().commit("Start");

    let client = || sandbox.client().args(["--plugin-dir".as_ref(), plugin.as_os_str()]);
    let session = client().prompt("/hook-rules:write-rule").run([turn::bash("git push")]);
    assert!(session.sent("Write and test a rule") && session.sent("(rule: no-push)"), "{session}");
    assert!(session.hooks().iter().all(|run| matches!(run.outcome.code, 0 | 2)), "{session}");
    assert!(!sandbox.path("ran").exists());

    let session = client().env("HOOKSET_TRUST", "1").args(["--worktree", "side"]).run([]);
    assert!(sandbox.path(".claude/worktrees/side/ran").exists(), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn the_plugin_installs_from_the_marketplace() {
    let sandbox = with(&["{name: no, on: PreToolUse, match: runs =~ ^touch, deny: Not that.}"]);
    sandbox.install("hook-rules");
    sandbox.install_tool("claude");
    // From inside a session, so that these commands too reach nothing but the mock.
    let install = "claude plugin marketplace add ./ && claude plugin install hook-rules@hookset";
    let session =
        sandbox.client().run([turn::bash(&format!("cd '{}' && {install}", workspace_root().display()))]);
    assert!(!session.results()[0].is_error, "{session}");
    assert!(!crate::cli(&sandbox, &["check"]).stdout.contains("registered"));
    let session = sandbox.client().run([turn::bash("touch a")]);
    assert!(session.sent("Not that."), "{session}");
}
