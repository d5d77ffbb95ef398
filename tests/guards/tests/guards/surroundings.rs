//! Verdicts that depend on where a session starts, what is set there, and how large the project is.

use hookset_testkit::{Sandbox, payload};

use crate::messages::level;
use crate::world::{DESTRUCTIVE, SECRETS, World, canary};

#[test]
fn a_sibling_packages_output_may_go_but_not_its_source() {
    let world = World::new();
    let web = world.path("packages/web");
    for (command, verdict) in [
        ("rm -rf ../../dist ../../node_modules ../api/dist", "allow"),
        ("find ../../src -name __pycache__ -exec rm -rf {} +", "allow"),
        ("rm -rf ../../src", "deny"),
        ("rm -rf ../../scripts/build", "deny"),
        ("find ../../src -maxdepth 1 -name '*.py' -delete", "deny"),
        ("rm -rf ~/clean/dist", "deny"),
    ] {
        let run = world.run(DESTRUCTIVE).env("CLAUDE_PROJECT_DIR", &web).cwd(&web);
        assert_eq!(level(&run.send(payload::bash(command))), verdict, "{command}");
    }
}

#[test]
fn a_search_of_the_environment_is_refused_if_it_would_find_a_secret() {
    let sandbox = Sandbox::new();
    let address = format!("postgres://app:{}@db/app", canary());
    for (name, value, verdict) in [
        ("MYTOOL_MODE", "fast", "allow"),
        ("MYTOOL_TOKEN", "abc", "deny"),
        ("MYTOOL_STORE", &address, "deny"),
    ] {
        let answer = sandbox.run(SECRETS).env(name, value).send(payload::bash("env | grep -i mytool"));
        assert_eq!(level(&answer), verdict, "{name}");
    }
}

#[test]
fn a_glob_with_very_many_matches_is_still_judged() {
    let sandbox = Sandbox::new();
    let first = sandbox.write("lib/a/0.js", "");
    for number in 1..10_100 {
        std::fs::hard_link(&first, first.with_file_name(format!("{number}.js"))).unwrap();
    }
    sandbox.write("lib/a/server.key", canary());
    for (guard, command, verdict) in [
        (DESTRUCTIVE, "ls */*/*.js", "allow"),
        (SECRETS, "wc -l lib/*/*.js", "allow"),
        (SECRETS, "ls */*/*.js; cat .env", "deny"),
        (SECRETS, "cat */*/*", "deny"),
        (DESTRUCTIVE, "rm */*/*.js", "deny"),
    ] {
        assert_eq!(level(&sandbox.run(guard).send(payload::bash(command))), verdict, "{command}");
    }
}

#[test]
fn what_git_tracks_is_known_from_every_form_of_its_index() {
    let forms: [&[&str]; 5] = [
        &["update-index", "--index-version=2"],
        &["update-index", "--skip-worktree", "a"],
        &["update-index", "--index-version=4"],
        &["update-index", "--split-index"],
        &["sparse-checkout", "set", "--sparse-index", "src"],
    ];
    let (sandbox, long) = (Sandbox::new(), "n".repeat(200));
    for file in
        ["a", "build/keep", "dist-tools/a", "dist.txt", &format!("{long}/{long}"), "out", "src/é/dist/a"]
    {
        sandbox.write(file, "tracked");
    }
    sandbox.git_init().commit("Start");
    for form in forms {
        sandbox.git(form);
        for (folder, verdict) in
            [("dist", "allow"), ("build", "deny"), ("src/é/dist", "deny"), ("target", "allow")]
        {
            sandbox.write(format!("{folder}/made"), "");
            let answer = sandbox.run(DESTRUCTIVE).send(payload::bash(&format!("rm -rf {folder}")));
            assert_eq!(level(&answer), verdict, "{folder} after {form:?}");
        }
    }
}
