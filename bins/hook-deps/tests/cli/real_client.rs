use hookset_testkit::{Session, json, turn};

use crate::project;

fn refusals(session: &Session) -> Vec<bool> {
    session.results().iter().map(|result| result.text.contains("hook-deps: before you change")).collect()
}

#[test]
#[ignore = "needs the client"]
fn the_model_must_read_first_and_again_after_compaction() {
    let sandbox = project();
    sandbox.register("hook-deps");
    let session = sandbox.client().run([
        turn::edit("billing/tax.py", "1", "2"),
        turn::bash("sed -i s/1/2/ billing/tax.py"),
        turn::bash("cd docs && cat ledger.md"),
        turn::edit("billing/tax.py", "1", "3"),
        turn::agent("Raise it.", [turn::edit("billing/tax.py", "3", "4"), turn::text("I may not.")]),
    ]);
    assert_eq!(refusals(&session), [true, true, false, false, false], "{session}");
    assert_eq!(sandbox.read("billing/tax.py"), "RATE = 3\n");

    sandbox.client().resume(&session).prompt("/compact").run([turn::text("The summary.")]);
    let session = sandbox.client().resume(&session).run([turn::edit("billing/tax.py", "3", "5")]);
    assert_eq!(refusals(&session).last(), Some(&true), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn context_mode_lets_the_edit_pass_and_sends_the_text() {
    let sandbox = project();
    sandbox.register("hook-deps").options(json!({"deps": {"mode": "context"}}));
    let session = sandbox.client().run([turn::edit("billing/tax.py", "1", "2")]);
    assert!(session.sent("Amounts are in cents."), "{session}");
    assert_eq!(sandbox.read("billing/tax.py"), "RATE = 2\n");
}

#[test]
#[ignore = "needs the client"]
fn a_subagents_compaction_forgets_its_own_reads_only() {
    let sandbox = project();
    sandbox.register("hook-deps");
    let flood = || turn::bash("seq 5500");
    let subagent = [
        turn::read("docs/ledger.md"),
        turn::edit("billing/tax.py", "1", "2"),
        flood().and(flood()),
        turn::text("<summary>Raise it.</summary>"),
        turn::bash("echo 'LATE = 1' >> billing/tax.py"),
        turn::text("I may not."),
    ];
    let session = sandbox.client().env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "0.4").run([
        turn::read("docs/ledger.md"),
        turn::agent("Raise it.", subagent),
        turn::bash("sed -i s/2/3/ billing/tax.py"),
    ]);
    assert!(session.sent("hook-deps: before you change"), "{session}");
    assert_eq!(sandbox.read("billing/tax.py"), "RATE = 3\n", "{session}");
}
