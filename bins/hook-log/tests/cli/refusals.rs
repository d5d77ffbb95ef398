//! What the guards and hook-rules note, and what the log makes of it.

use expect_test::expect;
use hookset_testkit::{Payload, Sandbox, json, payload, token};

use crate::{LOG, bash, log};

const RULES: &str = r#"
rules:
  - {name: no-deploy, on: PreToolUse, match: command =~ deploy, deny: Not from here.}
  - {name: check-push, on: PreToolUse, match: command =~ push, ask: Push now?}
"#;

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_init().write(".hooksmith/hooksmith.yaml", RULES);
    sandbox.write(".env", format!("DB_PASSWORD={}\n", token::random(1, 24)));
    sandbox
}

fn propose(sandbox: &Sandbox, args: &[&str], call: &Payload) {
    for hook in ["hook-destructive", "hook-secrets", "hook-rules"] {
        sandbox.run(hook).args(args).send(call.clone());
    }
}

/// Each call's summary, outcome and rules.
fn fates(sandbox: &Sandbox) -> String {
    let fate = |line: serde_json::Value| {
        let asked = if line["asked"] == true { " asked" } else { "" };
        format!("{} {}{asked} {}\n", line["summary"], line["outcome"], line["rules"])
    };
    crate::calls(sandbox).into_iter().map(fate).collect()
}

#[test]
fn a_line_names_the_rules_that_refused_or_asked() {
    let sandbox = guarded();
    let calls =
        ["rm -rf ~", "cat .env; make deploy push", "make push", "make push again", "ls", "make push 3"]
            .map(bash);
    calls.iter().for_each(|call| propose(&sandbox, &[], call));
    log(&sandbox, &[], calls[2].clone().succeeded(""));
    log(&sandbox, &[], payload::batch(calls[..5].iter().map(|call| (call.clone(), "No."))));
    // A user's No can end the turn before its batch.
    log(&sandbox, &[], payload::prompt("Not now."));
    log(&sandbox, &[], payload::batch([(calls[5].clone(), "No.")]));
    expect![[r#"
        "make push" "succeeded" asked [{"hook":"hook-rules","rule":"check-push"}]
        "rm -rf ~" "denied" [{"hook":"hook-destructive","rule":"recursive-delete"}]
        "cat .env; make deploy push" "denied" [{"hook":"hook-rules","rule":"no-deploy"},{"hook":"hook-secrets","rule":"secret-read"}]
        "make push again" "denied" asked [{"hook":"hook-rules","rule":"check-push"}]
        "ls" "denied" null
        "make push 3" "denied" asked [{"hook":"hook-rules","rule":"check-push"}]
    "#]].assert_eq(&fates(&sandbox));

    let told = |args: &str| sandbox.run("hook-log").args(args.split(' ')).output();
    expect![[r#"
        RULE              HOOK              REFUSED  ASKED  APPROVED
        check-push        hook-rules              0      3         1
        recursive-delete  hook-destructive        1      0         0
        no-deploy         hook-rules              1      0         0
        secret-read       hook-secrets            1      0         0
        (other)           -                       1      -         -
    "#]]
    .assert_eq(told("stats").stdout.rsplit("\n\n").next().unwrap());
    assert_eq!(
        told("stats --json").json()["rules"][0],
        json!({"hook": "hook-rules", "rule": "check-push", "refused": 0, "asked": 3, "approved": 1})
    );
    let shown = told("show --rule check-push --outcome succeeded").stdout;
    assert!(shown.ends_with("make push  [asked and approved: check-push]\n") && shown.lines().count() == 1);
}

#[test]
fn a_question_that_is_still_open_is_no_denial() {
    let (sandbox, call) = (guarded(), bash("make push").agent("a1"));
    propose(&sandbox, &[], &call);
    for event in [bash("ls").succeeded(""), payload::stop(), payload::prompt("More."), call.succeeded("")] {
        log(&sandbox, &[], event);
    }
    expect![[r#"
        "ls" "succeeded" null
        "make push" "succeeded" asked [{"hook":"hook-rules","rule":"check-push"}]
    "#]]
    .assert_eq(&fates(&sandbox));
}

#[test]
fn only_an_objection_leaves_a_note_and_it_holds_no_secret() {
    let sandbox = guarded();
    let notes = || {
        let files =
            sandbox.files("~").into_iter().filter(|file| file.to_string_lossy().contains("objections."));
        files.map(|file| sandbox.read(sandbox.home().join(file))).collect::<String>()
    };
    propose(&sandbox, &[], &bash("ls"));
    log(&sandbox, &[], bash("ls").succeeded(""));
    assert_eq!(notes(), "");

    let secrets = [token::random(1, 24), token::github()];
    propose(&sandbox, &[], &payload::bash(&format!("deploy {}; rm -rf ~", secrets.join(" "))));
    let noted = notes();
    log(&sandbox, &[], payload::session_end());
    for text in [noted, sandbox.read(LOG)] {
        assert!(text.contains("no-deploy") && secrets.iter().all(|secret| !text.contains(secret)), "{text}");
    }
}

#[test]
fn calls_without_an_id_are_matched_by_their_input() {
    let (sandbox, copilot) = (guarded(), ["--client", "copilot"]);
    let call = |command: &str, second: u8| {
        let time = format!("2026-03-02T09:00:{second:02}.000Z");
        payload::bash(command).without("tool_use_id").with("timestamp", time)
    };
    let ended = |call: Payload| {
        let result = json!({"result_type": "success", "text_result_for_llm": "<shellId: 0 completed with exit code 0>"});
        call.with("hook_event_name", "PostToolUse").with("tool_result", result)
    };
    let commands = ["rm -rf ~; make deploy", "rm -rf ~; make deploy", "make push", "make push"];
    (0..).zip(commands).for_each(|(second, command)| propose(&sandbox, &copilot, &call(command, second)));
    log(&sandbox, &copilot, ended(call("make push", 5)));
    propose(&sandbox, &copilot, &call("make push more", 7));
    log(&sandbox, &copilot, payload::stop());
    expect![[r#"
        "rm -rf ~; make deploy" "denied" [{"hook":"hook-destructive","rule":"recursive-delete"},{"hook":"hook-rules","rule":"no-deploy"}]
        "rm -rf ~; make deploy" "denied" [{"hook":"hook-destructive","rule":"recursive-delete"},{"hook":"hook-rules","rule":"no-deploy"}]
        "make push" "denied" asked [{"hook":"hook-rules","rule":"check-push"}]
        "make push" "succeeded" asked [{"hook":"hook-rules","rule":"check-push"}]
        "make push more" "denied" asked [{"hook":"hook-rules","rule":"check-push"}]
    "#]].assert_eq(&fates(&sandbox));
}

#[test]
fn a_result_that_the_client_does_not_tell_is_finished_and_a_patch_is_its_files() {
    let (sandbox, codex) = (guarded(), ["--client", "codex"]);
    let patch =
        "*** Begin Patch\n*** Add File: src/b.py\n+x\n*** Update File: a.py\n@@\n-1\n+2\n*** End Patch";
    propose(&sandbox, &codex, &bash("make push"));
    log(&sandbox, &codex, bash("make test").responded("red".into()));
    log(
        &sandbox,
        &codex,
        payload::tool("apply_patch", json!({"command": patch})).responded("Success.".into()),
    );
    log(&sandbox, &[], bash("ls").succeeded(""));
    expect![[r#"
        "make push" "denied" [{"hook":"hook-rules","rule":"check-push"}]
        "make test" "finished" null
        "a.py, src/b.py" "succeeded" null
        "ls" "succeeded" null
    "#]]
    .assert_eq(&fates(&sandbox));

    let told = |args: &str| sandbox.run("hook-log").args(args.split(' ')).output();
    expect![[r#"
        1 in claude, 3 in codex

        TOOL         CALLS  FINISHED  FAILED  DENIED   TIME   MEAN  LONGEST
        Bash             3         1       0       1  24 ms  12 ms    12 ms
        apply_patch      1         0       0       0  12 ms  12 ms    12 ms
        all              4         1       0       1  36 ms  12 ms    12 ms

        RULE        HOOK        REFUSED  ASKED  APPROVED
        check-push  hook-rules        1      0         0
    "#]]
    .assert_eq(told("stats").stdout.split_once('\n').unwrap().1);
    assert_eq!(
        told("show --json --from codex --outcome finished --tool Bash").json()["summary"],
        "make test"
    );
    assert_eq!(told("show --json --from claude").json()["summary"], "ls");
    assert!(told("report").stdout.contains("Codex · "));
}
