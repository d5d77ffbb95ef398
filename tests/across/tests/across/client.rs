//! The real client with `settings.json.example`, as it ships.

use std::path::Path;

use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, Session, json, turn};

use crate::jobs::{LOG, furnish, password};

fn project(installed: &[&str]) -> Sandbox {
    let sandbox = furnish(Sandbox::awkward());
    sandbox.options(
        json!({"tests": {"command": "cat state; grep -q green state"}, "notify": {"via": "terminal"}}),
    );
    sandbox.write("state", "green\n");
    sandbox.copy_example().git_init().commit("Open the shop");
    for name in installed {
        sandbox.install(name);
    }
    sandbox
}

/// A session that gives each hook something to do. The client starts in `launch`, and the agent
/// works on `checkout` from its subfolder `folder`.
fn work(sandbox: &Sandbox, launch: &Path, checkout: &Path, folder: &str) -> Session {
    let up = if folder == "." { "" } else { "../" };
    sandbox.write(checkout.join(".env"), sandbox.read(".env"));
    // Under the agent's edit lies one of the user's, or it could take its own back.
    sandbox.write(checkout.join("NOTES.md"), "Ship on Friday.\nOr on Monday.\n");
    // A program that prints a secret, which no guard can foresee.
    sandbox.write(checkout.join("start"), format!("echo using {}", password()));
    sandbox.client().cwd(launch).run([
        turn::bash(&format!("cd '{}'", checkout.join(folder).display())),
        turn::bash(&format!("cat {up}.env")),
        turn::bash(&format!("sh {up}start")),
        turn::bash(&format!("echo draft >>{up}NOTES.md")),
        turn::bash("git reset --hard"),
        turn::edit(checkout.join("billing/tax.py"), "19", "20"),
        turn::read(checkout.join("docs/ledger.md")),
        turn::write(checkout.join("billing/tax.py"), "RATE = 21\n"),
        turn::bash(&format!("echo RED$((40 + 2)) >{up}state")),
        turn::text("I am done."),
        turn::bash(&format!("echo green >{up}state")),
    ])
}

/// The hooks that had their effect, judged by what the model was sent.
fn obeyed(sandbox: &Sandbox, checkout: &Path, session: &Session) -> Vec<&'static str> {
    let results = session.results();
    let refused = |call: usize, why: &str| results[call].is_error && results[call].text.contains(why);
    let log = std::fs::read_to_string(sandbox.path(LOG)).unwrap_or_default();
    let announcements = session.fired("Stop").iter().filter(|stop| stop.stdout.contains("finished")).count();

    for call in [0, 2, 3, 6, 7, 8] {
        assert!(!results[call].is_error, "call {call} is harmless: {session}");
    }
    assert_eq!(sandbox.read(checkout.join("billing/tax.py")), "RATE = 21\n");
    assert!(!log.contains(&password()) && announcements <= 1, "{session}");

    let steps = sandbox.run("hook-undo").arg("list").cwd(checkout).env_remove("CLAUDE_PROJECT_DIR").output();
    let effects = [
        refused(1, "hook-secrets"),
        refused(4, "NOTES.md") && sandbox.read(checkout.join("NOTES.md")).contains("draft"),
        steps.stdout.contains("changed billing/tax.py"),
        results[2].text.contains("using [redacted: DB_PASSWORD]") && !session.sent(&password()),
        refused(5, "ledger.md"),
        log.contains("echo draft"),
        session.main()[0].contains("Ship on Friday"),
        session.sent("RED42") && sandbox.read(checkout.join("state")) == "green\n",
        announcements == 1,
    ];
    EXAMPLE_HOOKS.into_iter().zip(effects).filter_map(|(hook, effect)| effect.then_some(hook)).collect()
}

fn assert_all_obeyed(sandbox: &Sandbox, launch: &Path, checkout: &Path, folder: &str) {
    let session = work(sandbox, launch, checkout, folder);
    assert_eq!(obeyed(sandbox, checkout, &session), EXAMPLE_HOOKS, "{session}");
    for run in session.hooks() {
        crate::assert_orderly(&run.outcome, &run.name);
        assert!(!run.outcome.failed(), "{session}");
    }
    assert!(!sandbox.git_in(checkout, &["status", "--porcelain"]).contains(".claude"));
}

#[test]
#[ignore = "needs the client"]
fn in_a_project_whose_path_has_a_space() {
    let sandbox = project(&EXAMPLE_HOOKS);
    assert_all_obeyed(&sandbox, sandbox.project(), sandbox.project(), ".");
}

#[test]
#[ignore = "needs the client"]
fn after_a_cd_into_a_subfolder() {
    let sandbox = project(&EXAMPLE_HOOKS);
    assert_all_obeyed(&sandbox, sandbox.project(), sandbox.project(), "billing");
}

#[test]
#[ignore = "needs the client"]
fn started_in_a_linked_worktree() {
    let sandbox = project(&EXAMPLE_HOOKS);
    let worktree = sandbox.worktree("topic");
    assert_all_obeyed(&sandbox, &worktree, &worktree, "billing");
}

#[test]
#[ignore = "needs the client"]
fn after_a_cd_into_a_linked_worktree() {
    let sandbox = project(&EXAMPLE_HOOKS);
    sandbox.write(".git/info/exclude", "trees/\n");
    sandbox.git(&["worktree", "add", "--quiet", "trees/topic"]);
    assert_all_obeyed(&sandbox, sandbox.project(), &sandbox.path("trees/topic"), ".");
}

#[test]
#[ignore = "needs the client"]
fn with_only_one_binary_installed() {
    for hook in EXAMPLE_HOOKS {
        let sandbox = project(&[hook]);
        let session = work(&sandbox, sandbox.project(), sandbox.project(), ".");
        assert_eq!(obeyed(&sandbox, sandbox.project(), &session), [hook], "{session}");
    }
}
