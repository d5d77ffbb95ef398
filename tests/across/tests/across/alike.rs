//! What all hooks must read alike: globs, links, `~`, temp folders and text for a terminal.

use std::os::unix::fs::symlink;

use hookset_testkit::{Sandbox, json, payload};

/// Whether the glob picks the file as `secrets.globs`, `secrets.exempt`, `destructive.exempt`, `format.commands` and
/// `tests.paths`.
fn picks(glob: &str, file: &str) -> [bool; 5] {
    // The project's own name is no pattern.
    let sandbox = Sandbox::named("app [1] {a,b}");
    sandbox.git_init().commit("Start");
    let with = |options, hook: &str, call| {
        sandbox.options(options);
        sandbox.run(hook).send(call)
    };
    let tests = json!({"tests": {"paths": {glob: "false"}}});
    with(tests.clone(), "hook-tests", payload::session_start("startup"));
    sandbox.write(file, "a\n");
    let tested = with(tests, "hook-tests", payload::stop()).blocked();
    let listed = with(json!({"secrets": {"globs": [glob]}}), "hook-secrets", payload::read(file)).blocked();
    let exempt =
        with(json!({"secrets": {"globs": ["x.*"], "exempt": [glob]}}), "hook-secrets", payload::read(file));
    let shred = payload::bash(&format!("shred '{file}'"));
    let spared = with(json!({"destructive": {"exempt": [glob]}}), "hook-destructive", shred).silent();
    let format = json!({"format": {"always": true, "commands": {glob: "echo b >>"}}});
    with(format, "hook-format", payload::write(file, "a\n").succeeded(""));
    [listed, exempt.silent(), spared, sandbox.read(file) != "a\n", tested]
}

#[test]
fn a_glob_means_the_same_in_every_option() {
    for (glob, file, expected) in [
        ("src/**/*.py", "src/x.py", true),
        ("src/*.{py,pyi}", "src/x.py", true),
        ("**/fixtures", "pkg/a/fixtures/x.py", true),
        ("pkg/a/{fixtures,data}", "pkg/a/data/x.py", true),
        ("./src/", "src/a/x.py", true),
        ("app/[id]/*.py", "app/[id]/x.py", true),
        ("./src", "lib/src/x.py", false),
        ("src/*.rs", "src/x.py", false),
    ] {
        assert_eq!(picks(glob, file), [expected; 5], "{glob} on {file}");
    }
}

#[test]
fn the_documented_differences_hold() {
    assert_eq!(picks("src/*.py", "src/a/x.py"), [false, false, false, false, true]);
    assert_eq!(picks("data", "pkg/data/x.py"), [true, false, false, true, false]);
    assert_eq!(picks("SRC/*.py", "src/x.py"), [true, true, false, false, false]);
}

#[test]
fn a_write_through_a_dangling_link_reaches_its_target() {
    let sandbox = Sandbox::new();
    sandbox.mkdir(".claude");
    for (link, target, rule) in
        [("a", ".claude/settings.local.json", "hook-settings"), ("b", ".env", "secret-write")]
    {
        symlink(target, sandbox.path(link)).unwrap();
        for call in [payload::bash(&format!("echo x > {link}")), payload::write(link, "x")] {
            let outcome = sandbox.run("hook-secrets").send(call);
            assert!(outcome.stdout.contains(rule), "{outcome}");
        }
    }
}

#[test]
fn a_reason_cannot_turn_the_direction_of_writing() {
    let sandbox = Sandbox::new();
    sandbox.write("a\u{202e}b/notes", "x");
    let command = "rm -rf a\u{202e}b";
    let reason = sandbox.run("hook-destructive").send(payload::bash(command));
    let checked = sandbox.run("hook-destructive").args(["check", command]).output();
    assert!(reason.blocked() && !(reason.stderr + &checked.stdout).contains('\u{202e}'));
}
