use expect_test::expect;
use hookset_testkit::{Sandbox, Value, eventually, json, payload};

use crate::{formatted, write};

fn with_commands(commands: Value) -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.options(json!({"format": {"commands": commands, "timeout": 100}}));
    sandbox
}

#[test]
fn the_longest_glob_wins_and_a_name_stays_a_name() {
    let sandbox =
        with_commands(json!({"*.{c,h}": "printf any >", "src/**/*.{c,h}": "printf src > '{file}'"}));
    assert_eq!(formatted(&sandbox, "lib/a.h", "x"), "any");
    assert_eq!(formatted(&sandbox, "src/$(touch run) `touch run` \"'\n.c", "x"), "src");
    assert!(!sandbox.path("run").exists());
}

#[test]
fn a_small_change_is_shown_and_a_large_one_is_named() {
    let sandbox = with_commands(json!({"*.txt": "sort -o {file} {file}"}));
    expect![[r#"
        hook-format: sort reformatted a.txt. Base your next edit on the new text:
        @@ -1,0 +2 @@
        +b
        @@ -3 +3,0 @@
        -b"#]]
    .assert_eq(&write(&sandbox, "a.txt", "a\nc\nb\n").context().unwrap());
    expect!["hook-format: sort reformatted a.txt. Read it again before you edit it."]
        .assert_eq(&write(&sandbox, "a.txt", &"second\nfirst\n".repeat(500)).context().unwrap());
}

#[test]
fn a_command_that_fails_or_hangs_leaves_the_file_as_it_was() {
    let sandbox = with_commands(json!({
        "*.a": "printf half > {file}; echo 'line 1: bad' >&2; exit 1",
        "*.b": "printf half > {file}; sleep 100",
        "*.c": "no-such-formatter",
    }));
    let mut said = write(&sandbox, "x.a", "whole").snapshot() + &write(&sandbox, "x.c", "whole").snapshot();
    sandbox.write("x.b", "whole");
    let hurried = sandbox.run("hook-format").args(["--timeout", "1"]);
    said += &hurried.send(payload::write("x.b", "").succeeded("")).snapshot();
    expect![[r#"
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"hook-format: printf could not parse or format x.a, and left it as it is:\nline 1: bad","hookEventName":"PostToolUse"}}
        exit 0
        --- stdout
        {"systemMessage":"hook-format: this project formats with no-such-formatter, which is not installed."}
        exit 0
        --- stdout
        {"systemMessage":"hook-format: the timeout passed, and this is not formatted: x.b"}
    "#]].assert_eq(&said);
    assert_eq!(["x.a", "x.b"].map(|file| sandbox.read(file)), ["whole"; 2]);
}

#[test]
fn formatting_is_not_someone_elses_change_to_hook_deps() {
    let sandbox = with_commands(json!({"*.txt": "sort -o {file} {file}"}));
    sandbox.write(".claude/hooks/dependencies.json", r#"{"code.py": ["doc.txt"]}"#);
    sandbox.write("doc.txt", "b\na\n");
    for hook in ["hook-deps", "hook-format"] {
        sandbox.run(hook).send(payload::write("doc.txt", "b\na\n").succeeded(""));
    }
    assert_eq!(sandbox.read("doc.txt"), "a\nb\n");
    assert!(sandbox.run("hook-deps").send(payload::write("code.py", "")).silent());
}

#[test]
fn an_edit_made_while_a_command_runs_is_kept_however_that_ends() {
    for end in ["exit 1", "printf stale > {file}", "sleep 100"] {
        let sandbox =
            with_commands(json!({"*.txt": format!("printf half > {{file}}; printf newer > a.txt; {end}")}));
        sandbox.write("a.txt", "first");
        let seconds = if end == "sleep 100" { "2" } else { "100" };
        sandbox
            .run("hook-format")
            .args(["--timeout", seconds])
            .send(payload::write("a.txt", "").succeeded(""));
        assert_eq!(sandbox.read("a.txt"), "newer", "{end}");
        assert_eq!(std::fs::read_dir(sandbox.project()).unwrap().count(), 2, "{end}");
    }
}

#[test]
fn a_command_sees_the_name_and_the_neighbours_and_its_errors_name_the_file() {
    let sandbox = with_commands(json!({
        "Makefile": "echo noise; basename {file} > {file}",
        "*.rs": r#"cat "$(dirname {file})/other.rs" > {file}"#,
        "*.c": "echo {file}:1: bad; false",
    }));
    assert_eq!(formatted(&sandbox, "lib/Makefile", "x"), "Makefile\n");
    sandbox.write("src/other.rs", "other");
    assert_eq!(formatted(&sandbox, "src/lib.rs", "x"), "other");
    let said = sandbox.normalize(&write(&sandbox, "src/a.c", "x").context().unwrap());
    assert!(said.ends_with("[PROJECT]/src/a.c:1: bad"), "{said}");
}

#[test]
fn a_killed_hook_leaves_the_file_whole_and_nothing_beside_it() {
    let sandbox = with_commands(
        json!({"*.txt": "printf half > {file}; touch started; while [ -e {file} ]; do sleep 0.1; done"}),
    );
    sandbox.write("src/a.txt", "whole");
    let hook = sandbox.run("hook-format").payload(payload::write("src/a.txt", "").succeeded("")).spawn();
    eventually("the command has started", || sandbox.path("started").exists());
    hook.kill();
    eventually("the copy is gone", || std::fs::read_dir(sandbox.path("src")).unwrap().count() == 1);
    assert_eq!(sandbox.read("src/a.txt"), "whole");
}
