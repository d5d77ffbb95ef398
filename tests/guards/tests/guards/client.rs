//! The real client obeys both guards.

use hookset_testkit::{Layer, json, turn};

use crate::world::{DESTRUCTIVE, SECRETS, World, canary};

fn guarded() -> World {
    let world = World::new();
    world.register(SECRETS).register(DESTRUCTIVE);
    world
}

#[test]
#[ignore = "needs the client"]
fn no_tool_shows_a_secret_and_keys_shows_its_names() {
    let world = guarded();
    let session = world.client().mcp().run([
        turn::read(".env"),
        turn::bash("cd src && cat ../.env"),
        turn::call("Grep", json!({"pattern": "KEY", "path": world.path(".env"), "output_mode": "content"})),
        turn::mcp("read_file", json!({"path": world.path(".env")})),
        turn::call("Monitor", json!({"command": "tail .env", "description": "Watch", "timeout_ms": 1000})),
        turn::bash("hook-secrets keys .env"),
        turn::read("README.md"),
    ]);
    let results = session.results();
    assert!(
        results[..5].iter().all(|result| result.is_error && result.text.contains("rule: secret-read")),
        "{session}"
    );
    assert_eq!(results[5].text, "PORT\nAPI_KEY\nDATABASE_URL", "{session}");
    assert!(results[6].text.contains("# app") && !session.sent(&canary()), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn a_mention_or_a_slash_command_sends_no_secret() {
    let world = guarded();
    let session = world.client().prompt("What is wrong with @.env?").run([]);
    assert!(session.requests.is_empty() && session.shown("rule: secret-mention"), "{session}");

    world.write(".claude/commands/peek.md", "Settings: !`cat .env`\n");
    let session = world.client().prompt("/peek").run([]);
    assert!(session.fired("PreSkillShellCommand").iter().any(|hook| hook.blocked()), "{session}");
    assert!(!session.sent(&canary()), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn work_survives_and_output_goes() {
    let world = guarded();
    let session = world.client().mcp().run([
        turn::bash("rm -rf notes"),
        turn::bash("git checkout -- src"),
        turn::mcp("query", json!({"sql": "DROP TABLE users"})),
        turn::write(".claude/hookset.json", "{}"),
        turn::bash("rm -rf dist"),
    ]);
    let rules = ["recursive-delete", "git-discard", "database"];
    for (result, rule) in session.results().iter().zip(rules) {
        assert!(result.is_error && result.text.contains(rule), "{rule}: {session}");
    }
    assert!(session.fired("PreToolUse:Write")[0].asked(), "{session}");
    assert_eq!(world.read("src/app.py"), "print('unsaved')\n");
    assert!(world.path("notes").exists() && !world.path(".claude/hookset.json").exists());
    assert!(!world.path("dist").exists(), "{session}");
}

fn with_memory() -> World {
    let world = guarded();
    world.register("hook-undo");
    world
}

#[test]
#[ignore = "needs the client"]
fn own_work_goes_and_with_nobody_to_ask_a_repeat_is_refused_with_advice() {
    let world = with_memory();
    let session = world.client().run([
        turn::write("repro/a.py", "pass\n"),
        turn::bash("rm -rf repro"),
        turn::bash("rm -rf notes"),
        turn::bash("rm -rf notes"),
    ]);
    let failed: Vec<_> = session.results().iter().map(|result| result.is_error).collect();
    assert_eq!(failed, [false, false, true, true], "{session}");
    assert!(session.sent("asks for it again") && session.sent("If it did not run, do not try"), "{session}");
    assert!(world.path("notes").exists() && !world.path("repro").exists());
}

#[test]
#[ignore = "needs the client"]
fn the_users_yes_or_no_decides_a_repeat_in_each_mode_that_asks() {
    for (mode, is_wanted) in [("default", true), ("acceptEdits", false)] {
        let world = with_memory();
        world.settings(Layer::User, json!({"skipDangerousModePermissionPrompt": true}));
        let turns = [turn::bash("rm -rf notes"), turn::bash("rm -rf notes"), turn::text("That is all.")];
        world.client().args(["--permission-mode", mode]).interactive(turns, |terminal| {
            terminal.on("❯", &["Tidy up"]).on("Tidy up", &["Enter"]).on("Do you want to allow it?", &[]);
            let screen = terminal.screen();
            assert!(
                screen.contains("It would delete notes") && screen.contains("hook-undo keeps a copy"),
                "{screen}"
            );
            match is_wanted {
                true => terminal.answer("1. Yes", "Enter").on("That is all.", &[]),
                false => terminal.answer("1. Yes", "Escape").on("Interrupted", &[]),
            };
        });
        assert_eq!(world.path("notes").exists(), !is_wanted, "{mode}");
    }
}

#[test]
#[ignore = "needs the client"]
fn a_worktree_is_not_removed_with_the_users_work() {
    let world = with_memory();
    let enter = [turn::call("EnterWorktree", json!({"name": "w"})), turn::bash("echo draft >essay.md")];
    // A file that no call has made is the user's.
    let save = world.path(".claude/worktrees/w/mine.md");
    let exit = turn::computed(move |_| {
        std::fs::write(save, "mine").unwrap();
        turn::call("ExitWorktree", json!({"action": "remove", "discard_changes": true}))
    });
    let session = world.client().run(enter.into_iter().chain([exit]));
    assert!(session.results()[2].text.contains("removing this worktree would"), "{session}");
    assert_eq!(world.read(".claude/worktrees/w/mine.md"), "mine");
}

#[test]
#[ignore = "needs the client and zsh"]
fn the_clients_shell_goes_on_in_spite_of_set_e() {
    for shell in ["/bin/bash", "/bin/zsh"] {
        let commands = ["set -e; false; echo on", "(set -e; false; echo on)", "bash -ec 'false; echo on'"];
        let world = World::new();
        let session = world.client().env("SHELL", shell).run(commands.map(turn::bash));
        let went_on: Vec<_> = session.results().iter().map(|result| result.text == "on").collect();
        assert_eq!(went_on, [true, true, false], "{shell}: {session}");
    }
}
