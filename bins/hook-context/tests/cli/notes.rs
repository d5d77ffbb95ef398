use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload, token};

use crate::{context, context_with};

#[test]
fn notes_read_the_same_however_they_were_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("NOTES.md", "Café\nsecond\n");
    sandbox.write(".claude/context/current.md", " \n");
    let clean = context(&sandbox);
    sandbox.write("NOTES.md", "\u{feff}Café\r\nsecond\r\n");
    assert_eq!(context(&sandbox), clean);
    assert!(!clean.contains("current.md"));
}

#[test]
fn a_long_note_leaves_room_for_the_next() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "A long line of notes.\n".repeat(100));
    sandbox.write("b.md", "Short.");
    sandbox.write("NOTES.md", "Not asked for.");
    sandbox.options(json!({"context": {"notes": ["a.md", "b.md"], "max_chars": 180}}));
    expect![[r#"
        Project state (from hook-context)

        --- a.md ---
        A long line of notes.
        A long line of notes.
        A long line of notes.
        [truncated: read the file for the rest]

        --- b.md ---
        Short."#]]
    .assert_eq(&context(&sandbox));
}

#[test]
fn any_notes_fit_the_limit() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    for _ in 0..25 {
        for name in ["NOTES.md", ".claude/context/current.md"] {
            let text: String =
                (0..rng.usize(1..9000)).map(|_| ["a", "é", "🦀", " ", "\n"][rng.usize(..5)]).collect();
            sandbox.write(name, format!("{name}{text}"));
        }
        let limit = [rng.usize(1..300), rng.usize(300..10_000), 50_000][rng.usize(..3)];
        let context = context_with(&sandbox, &["--max-chars", &limit.to_string()]);
        assert!(context.encode_utf16().count() <= limit.min(10_000));
        assert!(limit < 300 || context.contains("--- .claude/context/current.md ---\n.claude"));
    }
}

#[test]
fn secrets_stay_out() {
    let (sandbox, value) = (Sandbox::new(), token::random(1, 24));
    sandbox.write(".env", format!("DB_PASSWORD={value}\n"));
    sandbox.write("NOTES.md", format!("Log in with {value}."));
    let run = sandbox.run("hook-context").args(["--notes", "NOTES.md", "--notes", ".env"]);
    expect![[r#"
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"Project state (from hook-context)\n\n--- NOTES.md ---\nLog in with [redacted: DB_PASSWORD].","hookEventName":"SessionStart"},"systemMessage":"hook-context: .env is an env file, and was left out of the notes"}
    "#]].assert_eq(&run.send(payload::session_start("clear")).snapshot());
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_and_a_fifo_are_refused() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(sandbox.write("~/diary.txt", "Private."), sandbox.path("NOTES.md")).unwrap();
    sandbox.program("mkfifo").arg(sandbox.mkdir(".claude/context").join("current.md")).output();
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-context: NOTES.md leads outside the project\nhook-context: [PROJECT]/.claude/context/current.md: not a regular file"}
    "#]]
        .assert_eq(&sandbox.run("hook-context").send(payload::session_start("startup")).snapshot());
}

#[test]
fn a_subagent_is_told_too_if_that_is_registered() {
    let sandbox = Sandbox::new();
    sandbox.write("NOTES.md", "For all.");
    let outcome = sandbox.run("hook-context").send(payload::event("SubagentStart").agent("a1"));
    assert!(outcome.context().unwrap().contains("For all."));
    assert!(sandbox.manifest("hook-context")["hooks"].get("SubagentStart").is_none());
}
