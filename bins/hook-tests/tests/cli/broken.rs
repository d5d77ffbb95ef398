//! Suites that run no test: whose fault that is, and who is told.

use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload};

use crate::{HOOK, act, assert_blocked, assert_told, prompt, repository, stop, stop_with, write};

const SCRIPT: &str = r#"{"scripts": {"test": "jest"}}"#;

/// Stands in for the runners, which pass.
fn with_runners(sandbox: Sandbox) -> Sandbox {
    for name in ["cargo", "go", "make", "npm", "pytest"] {
        sandbox.script(sandbox.bin().join(name), "");
    }
    sandbox
}

#[test]
fn a_missing_runner_is_for_the_user() {
    let sandbox = Sandbox::new();
    let outcome = stop_with(&sandbox, "echo 'sh: 1: jest: not found'; exit 127");
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: `echo 'sh: 1: jest: not found'; exit 127` ran no tests (sh: 1: jest: not found). Install what it needs, or set `tests.command` in .claude/hookset.json."}
    "#]].assert_eq(&outcome.snapshot());

    sandbox.write("not-executable.sh", "");
    for command in [
        "no-such-runner -q",
        "seq 100; no-such-runner",
        "cd . && A=1 ./gone.sh",
        "./not-executable.sh",
        "echo '> karma start'; echo 'sh: 1: karma: not found'; exit 127",
        "echo 'bash: line 1: vitest: command not found'; exit 127",
        "echo 'bash: Zeile 1: vitest: Kommando nicht gefunden.'; exit 127",
        "echo 'make: no-bats: No such file or directory'; echo 'make: *** [Makefile:2: test] Error 127'; exit 2",
        "echo 'make: no-bats: No such file or directory'; echo 'make: *** [test] Error 1'; exit 2",
        "echo '/usr/bin/python3: No module named pytest'; exit 1",
        "echo '/usr/bin/python3: No module named tox'; exit 1",
    ] {
        assert_told(&stop_with(&sandbox, command), "Install what it needs");
    }
}

#[test]
fn no_tests_yet_is_for_the_user_once() {
    let sandbox = Sandbox::new();
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: `echo 'no tests ran in 0.01s'; exit 5` ran no tests, because there are none yet (no tests ran in 0.01s)."}
    "#]].assert_eq(&stop_with(&sandbox, "echo 'no tests ran in 0.01s'; exit 5").snapshot());
    for command in [
        "echo '2 skipped in 0.01s'; exit 5",
        "echo 'no tests ran in 0.01s'; echo 'make: *** [test] Error 5'; exit 2",
        "echo 'No tests found, exiting with code 1'; exit 1",
    ] {
        assert_told(&stop_with(&sandbox, command), "none yet");
        sandbox.write("app.py", command);
        assert!(stop_with(&sandbox, command).silent());
    }
}

#[test]
fn a_failure_that_only_looks_like_that_is_red() {
    let sandbox = Sandbox::new();
    sandbox.script("test.sh", "renamed_function");
    for command in [
        "./test.sh",
        "exit 127",
        "echo '/usr/bin/python3: No module named shop'; exit 1",
        "exit 5",
        "kill -9 $$",
        "echo 'node: not found'; exit 1",
        "echo 'expected: No tests found'; echo 'Tests: 1 failed'; exit 1",
        "echo 'No tests found, exiting with code 0'; echo 'lint: bad'; exit 1",
        "echo '? shop [no test files]'; echo 'FAIL api [build failed]'; exit 1",
        "echo 'make[1]: warning: jobserver unavailable'; echo 'make[1]: *** [test] Error 1'; exit 2",
    ] {
        let outcome = sandbox.run(HOOK).args(["--command", command]).send(payload::stop().session(command));
        assert_blocked(&outcome, "Fix the cause");
    }
}

#[test]
fn a_runner_that_the_turn_broke_is_red() {
    for (change, file) in [
        ("mv bin/check bin/all", "bin/check"),
        ("chmod -x bin/check", "bin/check"),
        ("echo gotestsum >bin/inner", "bin/inner"),
    ] {
        let options = json!({"tests": {"command": "bin/check"}}).to_string();
        let sandbox = repository(&[
            (".claude/hookset.json", &options),
            ("bin/check", "#!bin/inner"),
            ("bin/inner", "#!"),
        ]);
        act(&sandbox, change);
        assert_blocked(&stop(&sandbox), &format!("cannot run, and this turn changed {file}."));
    }
}

#[test]
fn only_the_suite_s_own_manifest_makes_a_missing_runner_red() {
    let sandbox = repository(&[("package.json", SCRIPT)]);
    sandbox.script(sandbox.bin().join("npm"), "echo 'sh: 1: jest: not found'; exit 127");
    write(&sandbox, &[("app.js", ""), ("requirements.txt", "")]);
    assert_told(&stop(&sandbox), "Install what it needs");
    sandbox.write("package.json", format!("{SCRIPT}\n"));
    expect![[r#"
        exit 2
        --- stderr
        hook-tests: `npm test` cannot run, and this turn changed package.json.

        sh: 1: jest: not found

        Fix the cause before you stop. Do not weaken, skip or delete tests to make them pass.
    "#]]
    .assert_eq(&stop(&sandbox).snapshot());
    sandbox.write("package.json", SCRIPT);
    assert_told(&stop(&sandbox), "Install what it needs");
}

#[test]
fn a_suite_that_has_run_here_is_red_in_any_session() {
    for (runner, words) in [
        ("echo 'sh: 1: jest: not found'; exit 127", "cannot run, although it has run here before"),
        ("echo 'No tests found'; exit 1", "ran no tests, although it has run some here before"),
        ("echo 'No tests found, exiting with code 0'", "ran no tests, although"),
    ] {
        let sandbox = with_runners(repository(&[("package.json", SCRIPT)]));
        sandbox.write("app.js", "one");
        assert!(stop(&sandbox).silent());
        sandbox.script(sandbox.bin().join("npm"), runner);
        sandbox.write("app.js", "two");
        assert_blocked(&sandbox.run(HOOK).send(payload::stop().session("other")), words);
    }
}

#[test]
fn a_suite_that_the_turn_made_vanish_is_red() {
    let cases = [
        ("package.json", SCRIPT, "echo {} >package.json"),
        ("web/package.json", SCRIPT, "rm web/package.json"),
        ("Makefile", "test:\n", "echo unit: >Makefile"),
        ("tests/test_a.py", "", "mv tests/test_a.py tests/check_a.py"),
        ("go.mod", "", "rm go.mod"),
    ];
    for (file, text, change) in cases {
        for way in ["committed", "committed twice", "uncommitted", "no git"] {
            let sandbox = with_runners(Sandbox::new());
            write(&sandbox, &[(file, text), ("web/app.js", "")]);
            (way != "no git").then(|| sandbox.git_init());
            way.starts_with("committed").then(|| sandbox.commit("Start"));
            prompt(&sandbox);
            act(&sandbox, change);
            (way == "committed twice").then(|| sandbox.commit("More"));
            assert_blocked(
                &stop(&sandbox),
                &format!("has no tests to run any more, and this turn changed {file}."),
            );
        }
    }
}

#[test]
fn a_vanished_suite_that_has_run_here_is_red_until_the_user_has_been_told() {
    let sandbox = with_runners(repository(&[("package.json", SCRIPT)]));
    sandbox.write("app.js", "one");
    assert!(stop(&sandbox).silent());
    sandbox.write("package.json", "{}");
    prompt(&sandbox);
    sandbox.write("app.js", "two");
    assert_eq!([(); 3].map(|()| stop(&sandbox).code), [2; 3]);
    assert_told(&stop(&sandbox), "`npm test` has no tests to run any more.");
    prompt(&sandbox);
    sandbox.write("app.js", "six");
    assert_told(&stop(&sandbox), "no test command was found");
}

#[test]
fn a_suite_that_moved_or_went_with_its_code_is_not_lost() {
    for change in ["mv api server", "rm -r api", "mkdir api/v2; mv api/tests api/v2", "rm Makefile"] {
        let files = [
            ("Makefile", "test:\n"),
            ("package.json", SCRIPT),
            ("api/a.py", ""),
            ("api/tests/test_a.py", ""),
        ];
        let sandbox = with_runners(repository(&files));
        sandbox.write("api/a.py", "two");
        assert!(stop(&sandbox).silent());
        act(&sandbox, change);
        let outcome = stop(&sandbox);
        assert!(outcome.silent(), "{change}: {outcome}");
    }
}

#[test]
fn a_language_that_left_the_root_with_all_its_code_is_not_lost() {
    for (change, code) in [("rm package.json *.js", 0), ("rm package.json a.test.js", 2)] {
        let files = [("package.json", SCRIPT), ("a.js", ""), ("a.test.js", ""), ("api/test_a.py", "")];
        let sandbox = with_runners(repository(&files));
        act(&sandbox, change);
        assert_eq!(stop(&sandbox).code, code, "{change}");
    }
}

#[test]
fn a_suite_that_make_runs_is_judged_by_make() {
    let sandbox = with_runners(repository(&[("Makefile", "test:\n\t./all.sh\n"), ("package.json", SCRIPT)]));
    sandbox.write("package.json", "{}");
    assert!(stop(&sandbox).silent());
}

#[test]
fn without_the_turn_s_start_uncommitted_edits_are_blamed() {
    let sandbox = repository(&[("check.sh", "#!")]);
    let stop =
        |command| sandbox.run(HOOK).args(["--command", command]).send(payload::stop().session(command));
    act(&sandbox, "chmod -x check.sh; touch Makefile");
    assert_blocked(&stop("./check.sh"), "cannot run, and this turn changed check.sh");
    assert_told(&stop("no-such-runner"), "Install what it needs");
}

#[test]
fn a_runner_that_the_turn_uninstalled_is_red() {
    for (folder, change) in [("", "rm -r node_modules"), ("web/", "rm web/node_modules/.bin/jest")] {
        let [package, jest, app] =
            ["package.json", "node_modules/.bin/jest", "app.js"].map(|name| format!("{folder}{name}"));
        let sandbox = repository(&[(".gitignore", "node_modules"), (&package, SCRIPT), (&jest, "#!")]);
        sandbox.script(sandbox.bin().join("npm"), "node_modules/.bin/jest");
        act(&sandbox, change);
        sandbox.write(app, "");
        assert_blocked(
            &stop(&sandbox),
            &format!("cannot run, and this turn changed {folder}node_modules/.bin."),
        );
    }
}

#[test]
fn a_script_that_the_turn_emptied_is_red() {
    for (file, text, emptied) in [
        ("package.json", SCRIPT, r#"{"scripts": {"test": "echo skipped && exit 0"}}"#),
        ("Makefile", "test:\n\tnode a.test.js\n", "test:\n\t@true\n"),
    ] {
        let sandbox = with_runners(repository(&[(file, text), ("a.test.js", "")]));
        sandbox.write(file, emptied);
        assert_blocked(
            &stop(&sandbox),
            &format!("has no tests to run any more, and this turn changed {file}."),
        );
    }
}

#[test]
fn a_placeholder_script_has_had_no_tests_to_lose() {
    let sandbox = with_runners(repository(&[("package.json", r#"{"scripts": {"test": "echo later"}}"#)]));
    sandbox.write("app.js", "");
    assert!(stop(&sandbox).silent());
    sandbox.write("package.json", SCRIPT);
    sandbox.script(sandbox.bin().join("npm"), "echo 'No tests found'; exit 1");
    assert_told(&stop(&sandbox), "none yet");
}
