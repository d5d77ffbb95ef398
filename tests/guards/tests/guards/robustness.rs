//! Bad input, limits and odd files.

use expect_test::expect;
use hookset_testkit::{json, payload};

use crate::world::{DESTRUCTIVE, SECRETS, World};

#[test]
fn a_payload_that_is_not_the_clients_is_one_line_and_exit_1() {
    let world = World::new();
    let wrong_type = json!({"tool_name": "Bash", "tool_input": {"command": 5}}).to_string();
    for guard in [SECRETS, DESTRUCTIVE] {
        for input in ["", "nonsense", "[]", "{}", &wrong_type] {
            let outcome = world.run(guard).stdin(input).output();
            assert!(outcome.failed(), "{input}: {outcome}");
        }
        assert!(world.run(guard).send(payload::stop()).silent());
        assert!(
            world.run(guard).send(payload::tool("Novel", json!({"command": "rm -rf ~; cat .env"}))).silent()
        );
    }
}

#[test]
fn half_an_emoji_is_still_judged() {
    let payload = r#"{"tool_name": "Bash", "tool_input": {"command": "echo \ud83d; cat .env"}}"#;
    assert!(World::new().run(SECRETS).stdin(payload).output().blocked());
}

#[test]
fn past_a_limit_the_user_is_asked() {
    let world = World::new();
    let commands = [
        format!("echo {}", "x".repeat(4 << 20)),
        format!("{}true{}", "$(".repeat(100), ")".repeat(100)),
        "echo {1..200}{1..200}".into(),
    ];
    let reason = |command: &String| {
        let [secrets, destructive] = [SECRETS, DESTRUCTIVE].map(|guard| world.bash(guard, command));
        assert!(secrets.asked() && destructive.asked(), "{secrets}{destructive}");
        secrets.reason().unwrap() + "\n"
    };
    expect![[r#"
        hook-secrets: this command could not be checked: it is past the limit of 4 MiB in a command.
        Do you want to allow it? (rule: unreadable)
        hook-secrets: this command could not be checked: it is past the limit of 64 levels of nesting.
        Do you want to allow it? (rule: unreadable)
        hook-secrets: this command could not be checked: it is past the limit of 10000 paths from braces and globs.
        Do you want to allow it? (rule: unreadable)
    "#]].assert_eq(&commands.iter().map(reason).collect::<String>());
}

#[test]
fn past_a_limit_in_an_mcp_call_the_user_is_asked() {
    let world = World::new();
    for input in [json!({"sql": "a,".repeat(3 << 20)}), json!({"rows": vec![""; (1 << 20) + 1]})] {
        assert!(world.run(DESTRUCTIVE).send(payload::tool("mcp__shop__run", input)).asked());
    }
}

#[test]
fn a_command_that_does_not_parse_is_stopped_only_if_it_names_something_guarded() {
    let world = World::new();
    assert!(!world.stops("project", &payload::bash("echo \"unclosed; ls")));
    expect![[r#"
        hook-destructive: this command does not parse, and it seems that `git reset --hard` would discard changes to src/app.py.
        Do you want to allow it? (rule: git-discard)"#]]
        .assert_eq(&world.bash(DESTRUCTIVE, "echo \"unclosed; git reset --hard").reason().unwrap());
}

#[cfg(unix)]
#[test]
fn a_fifo_is_never_opened() {
    let world = World::new();
    let fifos = ["pipe.pem", ".env.pipe", "pipe.sql", "packages/.npmrc"];
    assert!(world.program("mkfifo").args(fifos).output().silent());
    for fifo in fifos {
        let command = format!("cat {fifo}; psql -f {fifo}; source {fifo}; rm -rf {fifo}");
        assert!(world.bash(DESTRUCTIVE, &command).silent());
        assert_eq!(world.bash(SECRETS, &command).blocked(), fifo != "pipe.sql");
        assert!(world.run(SECRETS).args(["keys", fifo]).output().failed());
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_the_command_would_follow_them() {
    let world = World::new();
    for (target, link) in [("../../Documents", "dist/docs"), ("loop", "loop"), ("../Documents", "out")] {
        std::os::unix::fs::symlink(target, world.path(link)).unwrap();
    }
    for (command, stopped) in
        [("rm -rf dist/docs out loop; cat loop", false), ("rm -rf dist/docs/", true), ("rm -rf out/*", true)]
    {
        assert_eq!(world.stops("project", &payload::bash(command)), stopped, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_name_stays_text_in_a_reason() {
    let world = World::new();
    world.write("a\n\x1b[2Jb/file", "");
    let reason = world.bash(DESTRUCTIVE, "rm -rf a?*b").reason().unwrap();
    assert!(reason.lines().count() == 2 && !reason.contains('\x1b'), "{reason:?}");
}
