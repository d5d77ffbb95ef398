//! The commands for people.

use expect_test::expect;

use crate::world::{DESTRUCTIVE, SECRETS, World};

#[test]
fn check_shows_effects_and_the_verdict_and_runs_nothing() {
    let world = World::new();
    let check = |guard, command| world.run(guard).args(["check", command]).output().snapshot();
    expect![[r#"
        exit 2
        --- stdout
        runs     cd scripts
        runs     touch made
        runs     rm -rf build
        writes   [PROJECT]/scripts/made (if missing)
        deletes  [PROJECT]/scripts/build (recursively)
        verdict  deny

        hook-destructive: `rm -rf build` would delete scripts/build, which no build makes again.
        Remove what is committed with `git rm -r`. If the rest is only in the way, move it aside. Otherwise ask the user. (rule: recursive-delete)
    "#]]
    .assert_eq(&check(DESTRUCTIVE, "cd scripts && touch made && rm -rf build"));
    expect![[r#"
        exit 0
        --- stdout
        runs     grep -c KEY .env
        searches [PROJECT]/.env -> nowhere
        verdict  allow
    "#]]
    .assert_eq(&check(SECRETS, "grep -c KEY .env"));
    assert!(!world.path("scripts/made").exists());
    let short = world.run(SECRETS).env("DB_PASSWORD", "x9k").args(["check", "echo $DB_PASSWORD"]).output();
    assert!(short.code == 2 && !short.stdout.contains("x9k"), "{short}");
}

#[test]
fn keys_lists_names_and_no_values() {
    let world = World::new();
    let keys = |file| world.run(SECRETS).args(["keys", file]).output().snapshot();
    let listed: String =
        [".env", "credentials.json", "../.aws/credentials", "deploy.pem", ".env.missing", "src"]
            .map(keys)
            .concat();
    expect![[r#"
        exit 0
        --- stdout
        PORT
        API_KEY
        DATABASE_URL
        exit 0
        --- stdout
        client_secret
        exit 0
        --- stdout
        aws_secret_access_key
        exit 1
        --- stderr
        hook-secrets: deploy.pem holds no named values
        exit 1
        --- stderr
        hook-secrets: .env.missing: no such file
        exit 1
        --- stderr
        hook-secrets: src: not a regular file
    "#]]
    .assert_eq(&listed);
}

#[test]
fn keys_reads_a_file_as_people_save_it() {
    let world = World::new();
    world.write("my café/.env", "\u{feff}A=1\r\nexport B=\"two\r\nC=lines\"\r\n# D=4\r\n");
    assert_eq!(world.run(SECRETS).args(["keys", "my café/.env"]).output().stdout, "A\nB\n");
}

#[test]
fn manifests() {
    let world = World::new();
    expect![[r#"
        {"hooks":{"PreSkillShellCommand":[{"hooks":[{"args":[],"command":"hook-secrets","type":"command"}]}],"PreToolUse":[{"hooks":[{"args":[],"command":"hook-secrets","type":"command"}],"matcher":"^(Bash|Monitor|PowerShell|Read|Write|Edit|MultiEdit|NotebookEdit|Grep|WebFetch|ReadMcpResourceTool|Shell|Delete|mcp__.*|MCP:.*|.*-.*)$"}],"UserPromptSubmit":[{"hooks":[{"args":[],"command":"hook-secrets","type":"command"}]}]}}
        {"hooks":{"PreSkillShellCommand":[{"hooks":[{"args":[],"command":"hook-destructive","type":"command"}]}],"PreToolUse":[{"hooks":[{"args":[],"command":"hook-destructive","type":"command"}],"matcher":"^(Bash|Monitor|PowerShell|ExitWorktree|Shell|Delete|mcp__.*|MCP:.*|.*-.*)$"}],"UserPromptSubmit":[{"hooks":[{"args":[],"command":"hook-destructive","type":"command"}]}]}}
    "#]].assert_eq(&format!("{}\n{}\n", world.manifest(SECRETS), world.manifest(DESTRUCTIVE)));
}

#[test]
fn each_guard_blocks_its_own_example() {
    let world = World::new();
    for guard in [SECRETS, DESTRUCTIVE] {
        let example = world.run(guard).arg("--describe").output().json()["example"].to_string();
        assert!(world.run(guard).stdin(example).output().blocked(), "{guard}");
    }
}
