use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload};

use crate::{
    HOOK, SUITE, act, assert_blocked, assert_told, project, prompt, ran, start, stop, stop_runs, stop_with,
};

#[test]
fn red_tests_block_three_stops_and_then_only_warn_until_they_have_been_green() {
    let sandbox = project();
    sandbox.write("red", "expected 2, got 3\n");
    expect![[r#"
        exit 2
        --- stderr
        hook-tests: `echo run >>~/runs; ! cat red 2>/dev/null` failed with exit code 1.

        expected 2, got 3

        If a failure has nothing to do with your task or your changes, leave it and tell the user. Otherwise fix its cause. Do not weaken, skip or delete tests to make them pass.
    "#]]
    .assert_eq(&stop(&sandbox).snapshot());
    for _ in 0..2 {
        assert!(sandbox.run(HOOK).send(payload::stop().with("stop_hook_active", true)).blocked());
    }
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: tests are still red after 3 blocked stops: `echo run >>~/runs; ! cat red 2>/dev/null` failed with exit code 1. In this session, no stop is blocked until they have been green again."}
    "#]].assert_eq(&stop(&sandbox).snapshot());
    assert_eq!(ran(&sandbox).len(), 4);

    prompt(&sandbox);
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: `echo run >>~/runs; ! cat red 2>/dev/null` was still red when it last ran."}
    "#]].assert_eq(&stop(&sandbox).snapshot());
    assert!(ran(&sandbox).is_empty());

    prompt(&sandbox);
    sandbox.write("app.py", "two");
    let warned = stop(&sandbox);
    assert!(!warned.blocked() && warned.message().unwrap().contains("still red"), "{warned}");

    std::fs::remove_file(sandbox.path("red")).unwrap();
    assert!(stop_runs(&sandbox));
    sandbox.write("red", "");
    assert!(stop(&sandbox).blocked());
}

#[test]
fn each_session_has_its_own_count() {
    let sandbox = project();
    sandbox.write("red", "");
    let stop = |session| sandbox.run(HOOK).args(["--max-blocks", "1"]).send(payload::stop().session(session));
    assert_eq!([stop("a"), stop("a"), stop("b")].map(|outcome| outcome.code), [2, 0, 2]);
}

#[test]
fn undoing_everything_after_a_block_is_tested() {
    let sandbox = project();
    let red = sandbox.write("red", "");
    assert!(stop(&sandbox).blocked());
    ran(&sandbox);
    std::fs::remove_file(red).unwrap();
    assert!(stop_runs(&sandbox));
}

#[test]
fn undoing_everything_after_it_gave_up_is_green_again() {
    let sandbox = project();
    for _ in 0..2 {
        let red = sandbox.write("red", "");
        assert_eq!([(); 4].map(|()| stop(&sandbox).code), [2, 2, 2, 0]);
        std::fs::remove_file(red).unwrap();
        assert!(stop(&sandbox).silent());
    }
}

#[test]
fn warn_only_never_blocks() {
    let sandbox = project();
    sandbox.write("red", "");
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: tests are red: `echo run >>~/runs; ! cat red 2>/dev/null` failed with exit code 1."}
    "#]].assert_eq(&sandbox.run(HOOK).arg("--warn-only").send(payload::stop()).snapshot());
}

#[test]
fn a_flaky_suite_passes_on_a_rerun_and_a_broken_one_does_not() {
    let sandbox = Sandbox::new();
    let rerun =
        |command| sandbox.run(HOOK).args(["--reruns", "2", "--command", command]).send(payload::stop());
    assert!(rerun("echo run >>~/runs; false").blocked());
    assert_eq!(ran(&sandbox).len(), 3);
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: `! mkdir ~/once` failed, then passed on a rerun."}
    "#]]
    .assert_eq(&rerun("! mkdir ~/once").snapshot());
}

#[test]
fn it_waits_for_a_subagent_but_not_for_a_server() {
    let sandbox = project();
    prompt(&sandbox);
    sandbox.write("red", "");
    assert!(sandbox.run(HOOK).send(payload::stop().background("subagent")).silent());
    prompt(&sandbox);
    assert!(sandbox.run(HOOK).send(payload::stop().background("shell")).blocked());
}

#[test]
fn a_suite_that_was_red_before_the_turn_is_said_to_be() {
    let sandbox = project();
    let turn = |session: &str, file: &str| {
        assert!(sandbox.run(HOOK).send(payload::prompt("Go on.").session(session)).silent());
        ["one", "two"].map(|text| {
            sandbox.write(file, "");
            sandbox.write("app.py", [session, text].concat());
            sandbox.run(HOOK).send(payload::stop().session(session)).stderr
        })
    };
    assert!(turn("first", "red").iter().all(|reason| reason.contains("exit code 1.\n")));
    let [reason, again] = turn("second", "a.py");
    expect![[r#"
        hook-tests: `echo run >>~/runs; ! cat red 2>/dev/null` failed with exit code 1. It was already red before this turn.

        If a failure has nothing to do with your task or your changes, leave it and tell the user. Otherwise fix its cause. Do not weaken, skip or delete tests to make them pass.
    "#]].assert_eq(&reason);
    assert_eq!(reason, again);
    assert_eq!(turn("first", "b.py")[0], reason, "after an interruption");

    std::fs::remove_file(sandbox.path("red")).unwrap();
    assert!(turn("third", "red")[0].contains("1. Its last run failed too, but files have changed since.\n"));
}

#[test]
fn a_failure_from_before_the_turn_blocks_once_if_the_agent_leaves_it() {
    for user_edits in [false, true] {
        let sandbox = project();
        sandbox.write("red", "");
        assert!(sandbox.run(HOOK).send(payload::stop().session("earlier")).blocked());
        user_edits.then(|| sandbox.write("app.py", "the user's"));
        prompt(&sandbox);
        sandbox.write("README.md", "one");
        assert_blocked(&stop(&sandbox), "leave it and tell the user");
        assert_told(&stop(&sandbox), "tests are still red: ");
        prompt(&sandbox);
        sandbox.write("README.md", "two");
        assert_told(&stop(&sandbox), "tests are still red: ");
    }
}

#[test]
fn an_old_failure_excuses_no_new_one() {
    const OLD: &str = "FAILED test_1 in 0.31s\n";
    for (now, blocks) in [
        ("FAILED test_1 in 1.20s\ntest new_error ... ok\n", 1),
        ("FAILED test_1 in 0.31s\nFAILED test_2 in 0.31s\n", 3),
        ("FAILED test_total in 0.31s\n", 3),
    ] {
        let sandbox = project();
        sandbox.write("red", OLD);
        assert!(sandbox.run(HOOK).send(payload::stop().session("earlier")).blocked());
        prompt(&sandbox);
        sandbox.write("red", now);
        assert_eq!((0..9).take_while(|_| stop(&sandbox).blocked()).count(), blocks, "{now}");
    }
}

#[test]
fn a_prompt_after_a_block_does_not_make_the_agents_failure_an_old_one() {
    let sandbox = project();
    sandbox.write("red", "");
    for _ in 0..3 {
        assert!(stop(&sandbox).blocked());
        prompt(&sandbox);
    }
    assert_told(&stop(&sandbox), "after 3 blocked stops");
}

#[test]
fn beside_an_old_failure_a_suite_that_was_green_is_named() {
    let sandbox = project();
    sandbox.options(json!({"tests": {"paths": {"a": "test ! -s a", "b": "test ! -s b"}}}));
    sandbox.write("a", "");
    assert!(stop(&sandbox).silent());
    prompt(&sandbox);
    act(&sandbox, "echo 1 | tee a b");
    assert_blocked(&stop(&sandbox), "\n`test ! -s a` passed before this turn, so fix that. If a failure");
}

#[test]
fn a_suite_that_was_green_before_the_turn_must_be_fixed() {
    let sandbox = project();
    sandbox.write("app.py", "two");
    assert!(stop_runs(&sandbox));
    prompt(&sandbox);
    sandbox.write("red", "");
    for _ in 0..3 {
        assert_blocked(&stop(&sandbox), "Fix the cause before you stop.");
    }
    assert_told(&stop(&sandbox), "after 3 blocked stops");
}

#[test]
fn that_is_also_said_where_no_prompt_is_seen() {
    let sandbox = project();
    let stop = || sandbox.run(HOOK).arg("--warn-only").send(payload::stop()).stdout;
    sandbox.write("red", "");
    assert!(!stop().contains("already red"));
    sandbox.write("app.py", "two");
    assert!(stop().contains("already red"));
}

#[test]
fn trust_is_asked_for_only_when_tests_would_have_run() {
    for (has_tests, change) in [(false, "touch a.py"), (true, "touch src/a.py"), (true, "rm src/a.py")] {
        let mut sandbox = Sandbox::new();
        sandbox.set_env("HOOKSET_TRUST", "0");
        sandbox.write("src/a.py", "");
        act(&sandbox, "mkdir data; cd data; seq 1500 | xargs touch");
        has_tests.then(|| sandbox.write("go.mod", ""));
        act(&sandbox, "find . -exec touch -t 202001010000 {} +");
        prompt(&sandbox);
        assert!(stop(&sandbox).silent());
        prompt(&sandbox);
        act(&sandbox, change);
        assert_eq!(stop(&sandbox).stdout.contains("not trusted"), has_tests, "{change}");
    }
}

#[test]
fn the_lack_of_a_command_is_told_once() {
    let sandbox = Sandbox::new();
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: no test command was found. Set `tests.command` in .claude/hookset.json."}
    "#]].assert_eq(&stop(&sandbox).snapshot());
    assert!(stop(&sandbox).silent());
}

#[test]
fn nothing_runs_in_an_untrusted_project_not_even_git_s_filters() {
    let mut sandbox = Sandbox::new();
    sandbox.write("Makefile", "test:\n\techo run >>~/runs\n");
    sandbox.write(".gitattributes", "* filter=own\n");
    sandbox.git_init().commit("Start").git(&["config", "filter.own.clean", "echo run >>~/runs; cat"]);
    sandbox.write("Makefile", "test:\n\techo RUN >>~/runs\n");
    sandbox.set_env("HOOKSET_TRUST", "0");
    start(&sandbox);
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-tests: this project is not trusted, so its test suite was not used. To allow that, run `hookctl trust` in it."}
    "#]].assert_eq(&stop(&sandbox).snapshot());
    assert!(stop_with(&sandbox, "make test").silent());
    assert!(ran(&sandbox).is_empty());
}

#[test]
fn damaged_state_costs_a_run() {
    let sandbox = project();
    sandbox.write("app.py", "two");
    assert!(stop_runs(&sandbox));
    sandbox.files("~/.local/state").iter().for_each(|file| drop(sandbox.write(file, "{\"baseline\":[")));
    assert!(stop_runs(&sandbox));
    assert!(!stop_runs(&sandbox));
}

#[test]
fn with_no_place_for_its_count_it_blocks_once() {
    let sandbox = Sandbox::new();
    sandbox.options(json!({"tests": {"command": SUITE}}));
    sandbox.write("~/.local", "not a folder");
    sandbox.write("red", "");
    assert!(stop(&sandbox).blocked());
    assert_eq!(sandbox.run(HOOK).send(payload::stop().with("stop_hook_active", true)).code, 0);
}

#[test]
fn the_entry_allows_for_the_timeout() {
    let sandbox = Sandbox::new();
    let timeout = || sandbox.manifest(HOOK)["hooks"]["Stop"][0]["hooks"][0]["timeout"].clone();
    assert_eq!(timeout(), 660);
    sandbox.options(json!({"tests": {"timeout": 400}}));
    assert_eq!(timeout(), 860);
}
